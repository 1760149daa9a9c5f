//! The primitive operations, from which every built-in function is derived.
//!
//! Scalars implement them in `scalar`, and a vector has those of its components, be they scalars
//! or SIMD lanes. Users can't name the traits, so they are free to change.

use super::vector::for_each_vector;
use super::{Vector2, Vector3, Vector4};

/// Anything with components that can be compared and chosen between.
pub trait Compare: Copy {
    /// One truth value for each component.
    type Bool: Bitwise + Compare<Bool = Self::Bool>;
    fn equal(self, other: Self) -> Self::Bool;
    fn select(condition: Self::Bool, if_true: Self, if_false: Self) -> Self;
}

/// Integers and truth values.
pub trait Bitwise: Copy {
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn not(self) -> Self;
}

/// Integers and floats. Every operation is total.
pub trait Number: Compare {
    type Scalar: Number<Scalar = Self::Scalar>;
    fn splat(scalar: Self::Scalar) -> Self;
    /// The sum of the products of the components, from the first to the last.
    fn dot(self, other: Self) -> Self::Scalar;
    fn less_than(self, other: Self) -> Self::Bool;
    fn less_than_equal(self, other: Self) -> Self::Bool;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn div(self, other: Self) -> Self;
    fn rem(self, other: Self) -> Self;
    fn modulo(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn neg(self) -> Self;
    fn abs(self) -> Self;
    fn sign(self) -> Self;
}

/// Integers of any width.
pub trait Integer: Number + Bitwise {
    fn shl(self, count: Self) -> Self;
    fn shr(self, count: Self) -> Self;
    fn mul_high(self, other: Self) -> Self;
    fn saturating_add(self, other: Self) -> Self;
}

/// Floats of any width.
pub trait Float: Number {
    /// An `i32` for each component.
    type Exponent: Copy;
    /// `value`, rounded, in every component.
    fn constant(value: f64) -> Self;
    fn select_all(condition: <Self::Scalar as Compare>::Bool, if_true: Self, if_false: Self) -> Self;
    fn length(self) -> Self::Scalar;
    fn fma(self, factor: Self, addend: Self) -> Self;
    fn ldexp(self, exponent: Self::Exponent) -> Self;
    fn frexp_exponent(self) -> Self::Exponent;
    fn frexp_significand(self) -> Self;
    fn copysign(self, sign: Self) -> Self;
    fn floor(self) -> Self;
    fn ceil(self) -> Self;
    fn trunc(self) -> Self;
    fn round_even(self) -> Self;
    fn sqrt(self) -> Self;
}

/// Implements methods of a trait for a vector by calling them on each component.
///
/// An optimised build must inline them, or lanes would be compiled without AVX2. In a debug build, inlining
/// would only enlarge stack frames.
macro_rules! componentwise {
    ($trait:ident $vector:ident $fields:tt $($method:ident $arguments:tt -> $result:ty;)+) => {
        $(componentwise!(@method $trait $vector $fields $method $arguments $result);)+
    };
    (@method $trait:ident $vector:ident { $($field:ident)+ } $method:ident () $result:ty) => {
        #[cfg_attr(debug_assertions, inline)]
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method(self) -> $result {
            $vector { $($field: $trait::$method(self.$field)),+ }
        }
    };
    (@method $trait:ident $vector:ident { $($field:ident)+ } $method:ident ($other:ty) $result:ty) => {
        #[cfg_attr(debug_assertions, inline)]
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method(self, other: $other) -> $result {
            $vector { $($field: $trait::$method(self.$field, other.$field)),+ }
        }
    };
}
pub(crate) use componentwise;

macro_rules! vector_traits {
    ($vector:ident $length:literal { $first:ident $($rest:ident)+ }) => {
        vector_traits!($vector { $first $($rest)+ } $first { $($rest)+ });
    };
    ($vector:ident { $($field:ident)+ } $first:ident { $($rest:ident)+ }) => {
        impl<T: Compare> Compare for $vector<T> {
            type Bool = $vector<T::Bool>;

            componentwise!(Compare $vector { $($field)+ } equal(Self) -> Self::Bool;);

            #[cfg_attr(debug_assertions, inline)]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn select(condition: Self::Bool, if_true: Self, if_false: Self) -> Self {
                $vector { $($field: T::select(condition.$field, if_true.$field, if_false.$field)),+ }
            }
        }

        impl<T: Bitwise> Bitwise for $vector<T> {
            componentwise!(Bitwise $vector { $($field)+ }
                and(Self) -> Self; or(Self) -> Self; xor(Self) -> Self; not() -> Self;);
        }

        impl<T: Number<Scalar = T>> Number for $vector<T> {
            type Scalar = T;

            #[inline(always)]
            fn splat(scalar: T) -> Self {
                $vector { $($field: scalar),+ }
            }

            #[cfg_attr(debug_assertions, inline)]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn dot(self, other: Self) -> T {
                self.$first.mul(other.$first)$(.add(self.$rest.mul(other.$rest)))+
            }

            componentwise!(Number $vector { $($field)+ }
                less_than(Self) -> Self::Bool; less_than_equal(Self) -> Self::Bool;
                add(Self) -> Self; sub(Self) -> Self; mul(Self) -> Self; div(Self) -> Self;
                rem(Self) -> Self; modulo(Self) -> Self; min(Self) -> Self; max(Self) -> Self;
                neg() -> Self; abs() -> Self; sign() -> Self;);
        }

        impl<T: Integer<Scalar = T>> Integer for $vector<T> {
            componentwise!(Integer $vector { $($field)+ }
                shl(Self) -> Self; shr(Self) -> Self;
                mul_high(Self) -> Self; saturating_add(Self) -> Self;);
        }

        impl<T: Float<Scalar = T>> Float for $vector<T> {
            type Exponent = $vector<T::Exponent>;

            #[inline(always)]
            fn constant(value: f64) -> Self {
                Self::splat(T::constant(value))
            }

            #[inline(always)]
            fn length(self) -> T {
                self.dot(self).sqrt()
            }

            #[inline(always)]
            fn select_all(condition: T::Bool, if_true: Self, if_false: Self) -> Self {
                Self::select($vector::splat(condition), if_true, if_false)
            }

            #[cfg_attr(debug_assertions, inline)]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn fma(self, factor: Self, addend: Self) -> Self {
                $vector { $($field: self.$field.fma(factor.$field, addend.$field)),+ }
            }

            componentwise!(Float $vector { $($field)+ }
                ldexp(Self::Exponent) -> Self; frexp_exponent() -> Self::Exponent;
                frexp_significand() -> Self; copysign(Self) -> Self; floor() -> Self;
                ceil() -> Self; trunc() -> Self; round_even() -> Self; sqrt() -> Self;);
        }
    };
}

for_each_vector!(vector_traits);
