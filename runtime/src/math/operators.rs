//! Operators on vectors: component by component, with a scalar allowed on either side.

use std::ops;

use half::f16;

use super::traits::{Bitwise, Number};
use super::vector::for_each_vector;
use super::{Vector2, Vector3, Vector4};

macro_rules! binary {
    ($vector:ident $fields:tt $($bound:ident::$function:ident: $operator:ident $method:ident, $assign:ident $assign_method:ident;)+) => {
        $(binary!(@one $vector $fields $bound $function $operator $method $assign $assign_method);)+
    };
    (@one $vector:ident { $($field:ident)+ } $bound:ident $function:ident $operator:ident $method:ident $assign:ident $assign_method:ident) => {
        impl<T: $bound> ops::$operator for $vector<T> {
            type Output = Self;

            #[cfg_attr(debug_assertions, inline)]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method(self, other: Self) -> Self {
                $vector { $($field: $bound::$function(self.$field, other.$field)),+ }
            }
        }

        impl<T: $bound> ops::$operator<T> for $vector<T> {
            type Output = Self;

            #[cfg_attr(debug_assertions, inline)]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method(self, other: T) -> Self {
                $vector { $($field: $bound::$function(self.$field, other)),+ }
            }
        }

        impl<T: $bound> ops::$assign for $vector<T> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = ops::$operator::$method(*self, other);
            }
        }

        impl<T: $bound> ops::$assign<T> for $vector<T> {
            #[inline(always)]
            fn $assign_method(&mut self, other: T) {
                *self = ops::$operator::$method(*self, other);
            }
        }
    };
}

macro_rules! operators {
    ($vector:ident $length:literal $fields:tt) => {
        binary!($vector $fields
            Number::add: Add add, AddAssign add_assign;
            Number::sub: Sub sub, SubAssign sub_assign;
            Number::mul: Mul mul, MulAssign mul_assign;
            Number::div: Div div, DivAssign div_assign;
            Bitwise::and: BitAnd bitand, BitAndAssign bitand_assign;
            Bitwise::or: BitOr bitor, BitOrAssign bitor_assign;
            Bitwise::xor: BitXor bitxor, BitXorAssign bitxor_assign;
        );

        impl<T: Number<Scalar = T>> ops::Neg for $vector<T> {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Number::neg(self)
            }
        }

        impl<T: Bitwise> ops::Not for $vector<T> {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                Bitwise::not(self)
            }
        }
    };
}

for_each_vector!(operators);

/// `scalar op vector`. The orphan rule forbids a generic impl, so each scalar type is named.
macro_rules! scalar_on_the_left {
    ($operators:tt for $($scalar:ty),+) => { $(scalar_on_the_left!(@scalar $scalar, $operators);)+ };
    (@scalar $scalar:ty, [$($operator:ident $method:ident $function:path),+]) => {$(
        scalar_on_the_left!(@one $scalar, $operator $method $function, Vector2 { x y });
        scalar_on_the_left!(@one $scalar, $operator $method $function, Vector3 { x y z });
        scalar_on_the_left!(@one $scalar, $operator $method $function, Vector4 { x y z w });
    )+};
    (@one $scalar:ty, $operator:ident $method:ident $function:path, $vector:ident { $($field:ident)+ }) => {
        impl std::ops::$operator<$vector<$scalar>> for $scalar {
            type Output = $vector<$scalar>;

            #[cfg_attr(debug_assertions, inline)]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method(self, other: $vector<$scalar>) -> $vector<$scalar> {
                $vector { $($field: $function(self, other.$field)),+ }
            }
        }
    };
}

scalar_on_the_left!([Add add Number::add, Sub sub Number::sub, Mul mul Number::mul]
    for f16, f32, f64, i8, i16, i32, i64, u8, u16, u32, u64);
scalar_on_the_left!([Div div Number::div] for f16, f32, f64);
scalar_on_the_left!([BitAnd bitand Bitwise::and, BitOr bitor Bitwise::or, BitXor bitxor Bitwise::xor]
    for bool, i8, i16, i32, i64, u8, u16, u32, u64);
