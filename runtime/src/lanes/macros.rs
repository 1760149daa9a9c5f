//! What expands in a user's crate.

/// `Some($start)`, or `None` if the calling crate has debug assertions, since its lanes code isn't compiled
/// then.
#[doc(hidden)]
#[macro_export]
macro_rules! __if_optimized {
    ($start:expr) => {
        match () {
            #[cfg(debug_assertions)]
            () => ::std::option::Option::None,
            #[cfg(not(debug_assertions))]
            () => ::std::option::Option::Some($start),
        }
    };
}

/// Compiles a shader's module `gang` once for each instruction set. In each, `lanes` is the runtime for that set.
#[doc(hidden)]
#[macro_export]
macro_rules! __for_each_instruction_set {
    (mod $gang:ident { use super::*; use rt::lanes::{self, $($imports:tt)*}; $($items:tt)* }) => {
        mod $gang {
            use super::*;

            pub mod baseline {
                use super::*;
                use $crate::generated::lanes::{self, $($imports)*};
                $($items)*
            }

            #[cfg(target_arch = "x86_64")]
            pub mod avx512 {
                use super::*;
                use $crate::generated::lanes::avx512::{self as lanes, $($imports)*};
                $($items)*
            }
        }
    };
}

/// Calls `$run` of the runtime for the widest instruction set that there is. It gets the `start` of a module of
/// [`__for_each_instruction_set`] in place of the module.
#[doc(hidden)]
#[macro_export]
macro_rules! __with_widest {
    ($run:ident($shader:expr, $main:path, $gang:ident, $($rest:expr),+ $(,)?)) => {
        match () {
            #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
            () if $crate::generated::lanes::uses_avx512() => {
                let start = ::std::option::Option::Some($gang::avx512::start as _);
                $crate::generated::lanes::avx512::$run($shader, $main, start, $($rest),+)
            }
            () => {
                let start = $crate::__if_optimized!($gang::baseline::start as _);
                $crate::generated::lanes::$run($shader, $main, start, $($rest),+)
            }
        }
    };
}

/// Defines `Varying<T>` for a generated struct `T`: an unnamed struct with the same fields, each of them
/// varying.
#[doc(hidden)]
#[macro_export]
macro_rules! __varying {
    ($uniform:ident: $clone:ident $(+ $copy:ident)? { $($field:ident: $type:ty),* $(,)? }) => {
        #[cfg(not(debug_assertions))]
        const _: () = {
            use $crate::generated::lanes;
            $crate::__varying!(@struct lanes $uniform [$clone $(, $copy)?] { $($field: $type),* });
        };
        #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
        const _: () = {
            use $crate::generated::lanes::avx512 as lanes;
            $crate::__varying!(@struct lanes $uniform [$clone $(, $copy)?] { $($field: $type),* });
        };
    };
    (@struct $lanes:ident $uniform:ident [$($traits:tt)*] { $($field:ident: $type:ty),* }) => {
        #[derive($($traits)*)]
        pub struct __Varying {
            $(pub $field: $lanes::Varying<$type>),*
        }

        impl $lanes::Uniform for $uniform {
            type Varying = __Varying;
        }

        $crate::__varying!(@varied $lanes [] $uniform, $uniform => __Varying { $($field)* });
    };
    (@varied $lanes:ident [$($generics:tt)*] $make:ident, $uniform:ty => $varying:ty { $($field:ident)* }) => {
        #[allow(unused_variables)]
        impl<$($generics)*> $lanes::Varied for $varying {
            type Uniform = $uniform;

            #[inline(always)]
            fn zero() -> Self {
                Self { $($field: $lanes::Varied::zero()),* }
            }

            #[inline(always)]
            fn spread(value: &$uniform) -> Self {
                Self { $($field: $lanes::Varied::spread(&value.$field)),* }
            }

            #[inline(always)]
            fn lane(&self, lane: usize) -> $uniform {
                $make { $($field: $lanes::Varied::lane(&self.$field, lane)),* }
            }

            #[inline(always)]
            fn set_lane(&mut self, lane: usize, value: $uniform) {
                $($lanes::Varied::set_lane(&mut self.$field, lane, value.$field);)*
            }

            #[inline(always)]
            fn blend(&mut self, mask: $lanes::Mask, value: &Self) {
                $($lanes::Varied::blend(&mut self.$field, mask, &value.$field);)*
            }
        }
    };
}
