//! Operators on lanes, so that generated code reads as the scalar code does. Integers wrap.

use std::ops;

use super::value::{Lane, Lanes, Varied};
use crate::math::scalar::inline_fns;
use crate::math::traits::{Bitwise, Integer, Number};
use crate::math::{Vector2, Vector3, Vector4};

macro_rules! binary {
    ($($bound:ident::$function:ident: $operator:ident $method:ident, $assign:ident $assign_method:ident;)+) => {$(
        impl<T: Lane> ops::$operator for Lanes<T> where Self: $bound {
            type Output = Self;
            inline_fns! { fn $method(self, other: Self) -> Self = $bound::$function(self, other); }
        }

        impl<T: Lane> ops::$operator<T> for Lanes<T> where Self: $bound {
            type Output = Self;
            inline_fns! { fn $method(self, other: T) -> Self = $bound::$function(self, Self::spread(&other)); }
        }

        impl<T: Lane> ops::$assign for Lanes<T> where Self: $bound {
            inline_fns! { fn $assign_method(&mut self, other: Self) -> () = *self = $bound::$function(*self, other); }
        }

        binary!(@vectors $bound $operator $method: Vector2 Vector3 Vector4);
    )+};
    (@vectors $bound:ident $operator:ident $method:ident: $($vector:ident)+) => {$(
        impl<T: Lane> ops::$operator<$vector<Self>> for Lanes<T> where Self: $bound {
            type Output = $vector<Self>;
            inline_fns! { fn $method(self, other: $vector<Self>) -> $vector<Self> = ops::$operator::$method($vector::splat(self), other); }
        }
    )+};
}

binary! {
    Number::add: Add add, AddAssign add_assign;
    Number::sub: Sub sub, SubAssign sub_assign;
    Number::mul: Mul mul, MulAssign mul_assign;
    Number::div: Div div, DivAssign div_assign;
    Bitwise::and: BitAnd bitand, BitAndAssign bitand_assign;
    Bitwise::or: BitOr bitor, BitOrAssign bitor_assign;
    Bitwise::xor: BitXor bitxor, BitXorAssign bitxor_assign;
}

impl<T: Lane> ops::Neg for Lanes<T>
where
    Self: Number,
{
    type Output = Self;
    inline_fns! { fn neg(self) -> Self = Number::neg(self); }
}

impl<T: Lane> ops::Not for Lanes<T>
where
    Self: Bitwise,
{
    type Output = Self;
    inline_fns! { fn not(self) -> Self = Bitwise::not(self); }
}

macro_rules! shifts {
    ($($operator:ident $method:ident, $assign:ident $assign_method:ident;)+) => {$(
        impl<T: Lane> ops::$operator<u32> for Lanes<T> where Self: Integer {
            type Output = Self;
            inline_fns! { fn $method(self, count: u32) -> Self = Integer::$method(self, Self::spread(&T::from_raw(count.into()))); }
        }

        impl<T: Lane> ops::$assign<u32> for Lanes<T> where Self: Integer {
            inline_fns! { fn $assign_method(&mut self, count: u32) -> () = *self = ops::$operator::$method(*self, count); }
        }
    )+};
}

shifts! {
    Shl shl, ShlAssign shl_assign;
    Shr shr, ShrAssign shr_assign;
}
