//! Column-major matrices and their operators.

use std::fmt;
use std::ops::{Add, Index, IndexMut, Mul, MulAssign, Neg, Sub};

use half::f16;

use super::traits::{Float, Number};
use super::vector::{out_of_range, sequence};
use super::{Vector2, Vector3, Vector4};

/// Implements an operator by one expression.
macro_rules! operator {
    (<$generic:ident: $bound:path> $operator:ident::$method:ident($a:ident: $left:ty $(, $b:ident: $right:ty)?) -> $result:ty = $body:expr) => {
        impl<$generic: $bound> $operator$(<$right>)? for $left {
            type Output = $result;

            #[cfg_attr(debug_assertions, inline)]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method(self $(, $b: $right)?) -> $result {
                let $a = self;
                $body
            }
        }
    };
}

macro_rules! matrix {
    ($name:ident $length:literal $row:ident { $($column:ident $index:literal $field:ident)+ }) => {
        #[doc = concat!("A matrix of ", $length, " columns, each a vector `V`. [`Mat", $length, "`] and the like are its aliases.")]
        ///
        /// `m[i]` is a column. `*` is the product of linear algebra, with a matrix, a vector or a
        /// scalar. The default is all zeros.
        #[derive(Clone, Copy, Default, PartialEq)]
        #[repr(C)]
        pub struct $name<V> {
            $(#[doc = concat!("Column ", $index, ".")] pub $column: V,)+
        }

        impl<V: Copy> $name<V> {
            /// The matrix with these columns.
            #[inline(always)]
            pub const fn new($($column: V),+) -> Self {
                Self { $($column),+ }
            }

            /// The columns, in order.
            #[inline(always)]
            pub const fn to_array(self) -> [V; $length] {
                [$(self.$column),+]
            }
        }

        impl<T: Float<Scalar = T>> $name<$row<T>> {
            /// The identity matrix.
            pub fn identity() -> Self {
                let mut matrix = Self { $($column: $row::splat(T::constant(0.0))),+ };
                $(matrix.$column.$field = T::constant(1.0);)+
                matrix
            }
        }

        impl<V, C: Into<V>> From<[C; $length]> for $name<V> {
            #[inline(always)]
            fn from([$($column),+]: [C; $length]) -> Self {
                Self { $($column: $column.into()),+ }
            }
        }

        impl<T, V: Into<[T; ROWS]>, const ROWS: usize> From<$name<V>> for [[T; ROWS]; $length] {
            fn from(matrix: $name<V>) -> Self {
                [$(matrix.$column.into()),+]
            }
        }

        impl<V, Right> MulAssign<Right> for $name<V>
        where
            Self: Copy + Mul<Right, Output = Self>,
        {
            #[inline(always)]
            fn mul_assign(&mut self, right: Right) {
                *self = *self * right;
            }
        }

        sequence!($name $length { $($column $index)+ });
        operator!(<V: Float> Add::add(a: $name<V>, b: Self) -> Self = $name { $($column: a.$column.add(b.$column)),+ });
        operator!(<V: Float> Sub::sub(a: $name<V>, b: Self) -> Self = $name { $($column: a.$column.sub(b.$column)),+ });
        operator!(<V: Float> Neg::neg(a: $name<V>) -> Self = $name { $($column: a.$column.neg()),+ });
        products!($name $row Vector2 { $($column $field)+ });
        products!($name $row Vector3 { $($column $field)+ });
        products!($name $row Vector4 { $($column $field)+ });
    };
}

/// The products with `$name<$vector<T>>` on the left, and that of a vector with it.
macro_rules! products {
    ($name:ident $row:ident $vector:ident { $first:ident $first_field:ident $($column:ident $field:ident)+ }) => {
        operator!(<T: Float<Scalar = T>> Mul::mul(m: $name<$vector<T>>, s: T) -> Self =
            $name::new(m.$first * s, $(m.$column * s),+));
        operator!(<T: Float<Scalar = T>> Mul::mul(m: $name<$vector<T>>, v: $row<T>) -> $vector<T> =
            m.$first * v.$first_field $(+ m.$column * v.$field)+);
        operator!(<T: Float<Scalar = T>> Mul::mul(v: $vector<T>, m: $name<$vector<T>>) -> $row<T> =
            $row::new(v.dot(m.$first), $(v.dot(m.$column)),+));
        operator!(<T: Float<Scalar = T>> Mul::mul(a: $name<$vector<T>>, b: Matrix2<$row<T>>) -> Matrix2<$vector<T>> =
            Matrix2::new(a * b.x_axis, a * b.y_axis));
        operator!(<T: Float<Scalar = T>> Mul::mul(a: $name<$vector<T>>, b: Matrix3<$row<T>>) -> Matrix3<$vector<T>> =
            Matrix3::new(a * b.x_axis, a * b.y_axis, a * b.z_axis));
        operator!(<T: Float<Scalar = T>> Mul::mul(a: $name<$vector<T>>, b: Matrix4<$row<T>>) -> Matrix4<$vector<T>> =
            Matrix4::new(a * b.x_axis, a * b.y_axis, a * b.z_axis, a * b.w_axis));
    };
}

matrix!(Matrix2 2 Vector2 { x_axis 0 x y_axis 1 y });
matrix!(Matrix3 3 Vector3 { x_axis 0 x y_axis 1 y z_axis 2 z });
matrix!(Matrix4 4 Vector4 { x_axis 0 x y_axis 1 y z_axis 2 z w_axis 3 w });

macro_rules! aliases {
    ($($matrix:ident<$vector:ident> $columns:tt: $half:ident $new_half:ident, $single:ident $new_single:ident, $double:ident $new_double:ident;)+) => {$(
        aliases!($half $new_half = $matrix<$vector<f16>> $columns);
        aliases!($single $new_single = $matrix<$vector<f32>> $columns);
        aliases!($double $new_double = $matrix<$vector<f64>> $columns);
    )+};
    ($alias:ident $new:ident = $matrix:ident<$vector:ident<$scalar:ident>> { $($column:ident)+ }) => {
        #[doc = concat!("GLSL's `", stringify!($new), "`. The number of columns comes first in the name.")]
        pub type $alias = $matrix<$vector<$scalar>>;

        #[doc = concat!("The [`", stringify!($alias), "`] with these columns.")]
        #[inline(always)]
        pub const fn $new($($column: $vector<$scalar>),+) -> $alias {
            $matrix { $($column),+ }
        }
    };
}

aliases! {
    Matrix2<Vector2> { x_axis y_axis }: F16Mat2 f16mat2, Mat2 mat2, DMat2 dmat2;
    Matrix2<Vector3> { x_axis y_axis }: F16Mat2x3 f16mat2x3, Mat2x3 mat2x3, DMat2x3 dmat2x3;
    Matrix2<Vector4> { x_axis y_axis }: F16Mat2x4 f16mat2x4, Mat2x4 mat2x4, DMat2x4 dmat2x4;
    Matrix3<Vector2> { x_axis y_axis z_axis }: F16Mat3x2 f16mat3x2, Mat3x2 mat3x2, DMat3x2 dmat3x2;
    Matrix3<Vector3> { x_axis y_axis z_axis }: F16Mat3 f16mat3, Mat3 mat3, DMat3 dmat3;
    Matrix3<Vector4> { x_axis y_axis z_axis }: F16Mat3x4 f16mat3x4, Mat3x4 mat3x4, DMat3x4 dmat3x4;
    Matrix4<Vector2> { x_axis y_axis z_axis w_axis }: F16Mat4x2 f16mat4x2, Mat4x2 mat4x2, DMat4x2 dmat4x2;
    Matrix4<Vector3> { x_axis y_axis z_axis w_axis }: F16Mat4x3 f16mat4x3, Mat4x3 mat4x3, DMat4x3 dmat4x3;
    Matrix4<Vector4> { x_axis y_axis z_axis w_axis }: F16Mat4 f16mat4, Mat4 mat4, DMat4 dmat4;
}
