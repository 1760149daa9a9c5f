//! Calling a shader of any type, straight from the line of the shader that needs it.
//!
//! A debugger steps over the runtime, and over all that the runtime calls. So it only gets from `traceRayEXT` into
//! the hit shader if no function of ours stands between them, and a trait object's method would.

#![allow(unsafe_code)]

use std::marker::PhantomData;

/// An entry point, and an invocation that is ready for it.
pub struct Entry<'a> {
    main: unsafe fn(*mut ()),
    invocation: *mut (),
    borrow: PhantomData<&'a mut ()>,
}

impl<'a> Entry<'a> {
    pub(super) fn new<P>(main: fn(&mut P), invocation: &'a mut P) -> Self {
        // SAFETY: a reference and a raw pointer to sized types are ABI-compatible, and the result is `unsafe` to call.
        let main = unsafe { std::mem::transmute::<fn(&mut P), unsafe fn(*mut ())>(main) };
        Self { main, invocation: std::ptr::from_mut(invocation).cast(), borrow: PhantomData }
    }

    /// The function may be called with the pointer, for as long as the invocation is borrowed.
    pub fn into_parts(self) -> (unsafe fn(*mut ()), *mut ()) {
        (self.main, self.invocation)
    }

    pub(super) fn run(self) {
        // SAFETY: they belong together, and `self` still borrows the invocation.
        unsafe { (self.main)(self.invocation) }
    }
}

/// Runs the shaders of an instruction of `rays::calls`, and gives its result.
///
/// Its variables are bound in guards, which no debugger lists. A `let` would also open a scope, and lldb would stop
/// at a breakpoint once for each scope on the line.
#[doc(hidden)]
#[macro_export]
#[collapse_debuginfo(yes)]
macro_rules! __call_shaders {
    ($instruction:expr $(,)?) => {
        match () {
            _ if let mut _calls = $instruction => loop {
                match () {
                    _ if let ::core::option::Option::Some(_entry) = _calls.next_shader()
                        && let (_main, _invocation) = $crate::generated::Entry::into_parts(_entry) =>
                    // SAFETY: they are the parts of one entry, and nothing else uses `_calls` meanwhile.
                    unsafe { _main(_invocation) },
                    _ => break _calls.result(),
                }
            },
            _ => ::core::unreachable!(),
        }
    };
}
