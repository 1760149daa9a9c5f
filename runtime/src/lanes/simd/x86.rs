//! What the primitives in AVX2 and in AVX-512 share. They are the only unsafe code of lanes, and it rests on two arguments.
//!
//! **The instructions exist.** Safe functions here use their instruction set without checking for them. They
//! are hidden from users, and reached only from generated lanes code and the runners around it, which start
//! only if `is_available`. A token type in each value could prove that to the compiler, but every
//! constant would then need one as a parameter.
//!
//! **A race is not undefined.** Shader memory is `AtomicU32`s, which other threads may be writing.
//! An intrinsic load or store would be a plain access, so these are written in assembly. Each does
//! to every aligned word what a relaxed load or store would, or to part of a word what a relaxed
//! read-modify-write would, and each stays within a slice that it has checked itself.

/// Defines the ways into functions that have the instruction set of the module's `vectorized!`.
macro_rules! entrances {
    () => {
        /// Calls a function of `vectorized!`, which as a pointer is `unsafe` for that reason alone.
        #[inline(always)]
        pub fn call<T>(function: unsafe fn(T), argument: T) {
            // SAFETY: the instructions exist.
            unsafe { function(argument) }
        }

        /// Runs `body` in a separate function that is compiled with the instruction set. The closure and all that it calls must be
        /// `#[inline(always)]`, or they are compiled without.
        #[inline(always)]
        pub fn outlined<R>(body: impl FnOnce() -> R) -> R {
            vectorized! {
                #[inline(never)]
                fn vectorized<R>(body: impl FnOnce() -> R) -> R {
                    body()
                }
            }
            // SAFETY: the instructions exist.
            unsafe { vectorized(body) }
        }
    };
}

/// Defines safe wrappers around intrinsics. They are quick only when inlined into a function that has them.
macro_rules! primitives {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)? $body:block)+) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name($($argument: $type),*) $(-> $result)? {
            vectorized! { #[inline] fn vectorized($($argument: $type),*) $(-> $result)? $body }
            // SAFETY: the instructions exist.
            unsafe { vectorized($($argument),*) }
        }
    )+};
}

/// `[$body for half in 0..2]`, without a closure.
macro_rules! halves {
    ($half:ident => $body:expr) => {
        [
            {
                let $half = 0;
                $body
            },
            {
                let $half = 1;
                $body
            },
        ]
    };
}

macro_rules! quarters {
    ($quarter:ident => $body:expr) => {
        [
            {
                let $quarter = 0;
                $body
            },
            {
                let $quarter = 1;
                $body
            },
            {
                let $quarter = 2;
                $body
            },
            {
                let $quarter = 3;
                $body
            },
        ]
    };
}

/// One block of assembly with a load for each `[lane "instruction" + "last operands" "next instruction"]`. It takes
/// the indices from memory, since extracting each from its register takes twice as long.
macro_rules! load_each {
    ($words:expr, $indices:expr, $([$lane:literal $load:literal $(+ $rest:literal)? $($next:literal)?]),+; $($operands:tt)+) => {
        asm!(
            $(
                concat!("mov {index:e}, [{indices} + 4 * ", $lane, "]"),
                concat!($load, "[{words} + 4 * {index}]" $(, $rest)?),
                $($next,)?
            )+
            words = in(reg) $words.as_ptr(), indices = in(reg) $indices, index = out(reg) _, $($operands)+,
            options(pure, readonly, nostack, preserves_flags),
        )
    };
}

/// Likewise a store of one word for each of sixteen lanes.
macro_rules! store_each {
    ($words:expr, $indices:expr, $values:expr) => {
        store_each!($words, $indices, $values, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($words:expr, $indices:expr, $values:expr, $($lane:literal)+) => {
        asm!(
            $(
                concat!("mov {index:e}, [{indices} + 4 * ", $lane, "]"),
                concat!("mov {value:e}, [{values} + 4 * ", $lane, "]"),
                "mov [{words} + 4 * {index}], {value:e}",
            )+
            words = in(reg) $words.as_ptr(), indices = in(reg) $indices, values = in(reg) $values,
            index = out(reg) _, value = out(reg) _, options(nostack, preserves_flags),
        )
    };
}

pub(super) use {entrances, halves, load_each, primitives, quarters, store_each};
