//! Larger stacks for tests whose shaders have very large structs.
//!
//! Arrays in generated structs are stored inline, so a large struct can overflow a test's stack of 2 MiB.
//! The test harness reads that size from `RUST_MIN_STACK` when it starts its first thread, so only code
//! that runs before `main` can raise it.

#![allow(unsafe_code)]

const VARIABLE: &str = "RUST_MIN_STACK";

/// Gives the threads of a test program at least `$bytes` of stack. It does nothing outside `cfg(test)`.
#[doc(hidden)]
#[macro_export]
macro_rules! __requires_test_stack {
    ($bytes:literal) => {
        #[cfg(test)]
        const _: () = {
            extern "C" fn before_main() {
                // SAFETY: a test program has one thread until its `main` starts more.
                unsafe { $crate::generated::raise_stack_size($bytes) }
            }

            // SAFETY: on each system, the loader calls the functions in this section before `main`.
            #[used]
            #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs"))]
            #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
            #[cfg_attr(not(any(target_vendor = "apple", windows)), unsafe(link_section = ".init_array"))]
            static BEFORE_MAIN: extern "C" fn() = before_main;
        };
    };
}

/// # Safety
///
/// No other thread may be running, since this changes the environment.
pub unsafe fn raise_stack_size(bytes: usize) {
    if std::env::var(VARIABLE).ok().and_then(|size| size.parse().ok()) < Some(bytes) {
        // SAFETY: the caller has no other thread.
        unsafe { std::env::set_var(VARIABLE, bytes.to_string()) };
    }
}
