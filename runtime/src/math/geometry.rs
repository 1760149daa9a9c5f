//! The built-in functions of whole vectors and matrices, by the formulas of GLSL.std.450.

use super::traits::{Float, Number};
use super::{Matrix2, Matrix3, Matrix4, Vector2, Vector3, Vector4};
use sealed::{Row, Square, Transpose};

/// The sum of the components' products, added from first to last. Integers wrap.
#[inline(always)]
pub fn dot<T: Number>(x: T, y: T) -> T::Scalar {
    x.dot(y)
}

/// The Euclidean length.
#[inline(always)]
pub fn length<T: Float<Scalar: Float>>(x: T) -> T::Scalar {
    x.length()
}

/// `length(p - q)`.
#[inline(always)]
pub fn distance<T: Float<Scalar: Float>>(p: T, q: T) -> T::Scalar {
    length(p.sub(q))
}

/// `x / length(x)`: so NaN for a zero vector.
#[inline(always)]
pub fn normalize<T: Float<Scalar: Float>>(x: T) -> T {
    x.div(T::splat(length(x)))
}

/// The cross product.
#[inline(always)]
pub fn cross<T: Float<Scalar = T>>(a: Vector3<T>, b: Vector3<T>) -> Vector3<T> {
    a.yzx() * b.zxy() - b.yzx() * a.zxy()
}

/// `normal` if `dot(reference, incident) < 0`, or else `-normal`.
#[inline(always)]
pub fn face_forward<T: Float<Scalar: Float>>(normal: T, incident: T, reference: T) -> T {
    T::select_all(reference.dot(incident).less_than(Float::constant(0.0)), normal, normal.neg())
}

/// The direction of `incident` after it bounces off a surface with the unit normal `normal`.
#[inline(always)]
pub fn reflect<T: Float<Scalar: Float>>(incident: T, normal: T) -> T {
    let cosine = normal.dot(incident);
    incident.sub(normal.mul(T::splat(cosine.add(cosine))))
}

/// The direction of `incident` after it enters a surface, where `eta` is the ratio of the indices
/// of refraction. Total reflection gives zero.
#[inline(always)]
pub fn refract<T: Float<Scalar: Float>>(incident: T, normal: T, eta: T::Scalar) -> T {
    let one = T::Scalar::constant(1.0);
    let cosine = normal.dot(incident);
    let k = one.sub(eta.mul(eta).mul(one.sub(cosine.mul(cosine))));
    let bent = incident.mul(T::splat(eta)).sub(normal.mul(T::splat(eta.mul(cosine).add(k.sqrt()))));
    T::select_all(k.less_than(Float::constant(0.0)), T::constant(0.0), bent)
}

/// The matrix with rows and columns exchanged.
#[inline(always)]
pub fn transpose<M: Transpose>(matrix: M) -> M::Output {
    matrix.transpose()
}

/// The determinant of a square matrix.
#[inline(always)]
pub fn determinant<M: Square>(matrix: M) -> M::Scalar {
    matrix.determinant()
}

/// The adjugate over the determinant: so infinities and NaNs for a singular matrix.
#[inline(always)]
pub fn inverse<M: Square>(matrix: M) -> M {
    matrix.inverse()
}

/// The matrix whose column `i` is `column * row[i]`.
#[inline(always)]
pub fn outer_product<C: Float, R: Row<C>>(column: C, row: R) -> R::Matrix {
    row.outer_product(column)
}

mod sealed {
    pub trait Transpose {
        type Output;
        fn transpose(self) -> Self::Output;
    }

    pub trait Square {
        type Scalar;
        fn determinant(self) -> Self::Scalar;
        fn inverse(self) -> Self;
    }

    pub trait Row<Column> {
        type Matrix;
        fn outer_product(self, column: Column) -> Self::Matrix;
    }
}

macro_rules! shapes {
    ($($matrix:ident $row:ident $columns:tt { $($field:ident)+ };)+) => {$(
        impl<C: Float> Row<C> for $row<C::Scalar> {
            type Matrix = $matrix<C>;

            #[inline(always)]
            fn outer_product(self, column: C) -> $matrix<C> {
                $matrix::new($(column.mul(C::splat(self.$field))),+)
            }
        }

        shapes!(@transpose $matrix<Vector2> { x y } Matrix2<$row> $columns);
        shapes!(@transpose $matrix<Vector3> { x y z } Matrix3<$row> $columns);
        shapes!(@transpose $matrix<Vector4> { x y z w } Matrix4<$row> $columns);
    )+};
    (@transpose $matrix:ident<$column:ident> { $($field:ident)+ } $result:ident<$row:ident> $columns:tt) => {
        impl<T: Copy> Transpose for $matrix<$column<T>> {
            type Output = $result<$row<T>>;

            #[inline(always)]
            fn transpose(self) -> Self::Output {
                $result::new($(shapes!(@row self $row $field $columns)),+)
            }
        }
    };
    (@row $matrix:ident $row:ident $field:ident { $($column:ident)+ }) => {
        $row::new($($matrix.$column.$field),+)
    };
}

shapes! {
    Matrix2 Vector2 { x_axis y_axis } { x y };
    Matrix3 Vector3 { x_axis y_axis z_axis } { x y z };
    Matrix4 Vector4 { x_axis y_axis z_axis w_axis } { x y z w };
}

impl<T: Float<Scalar = T>> Square for Matrix2<Vector2<T>> {
    type Scalar = T;

    #[inline(always)]
    fn determinant(self) -> T {
        let [a, b] = self.to_array();
        a.x.mul(b.y).sub(b.x.mul(a.y))
    }

    #[inline(always)]
    fn inverse(self) -> Self {
        let [a, b] = self.to_array();
        let determinant = self.determinant();
        Self::new(Vector2::new(b.y, a.y.neg()) / determinant, Vector2::new(b.x.neg(), a.x) / determinant)
    }
}

impl<T: Float<Scalar = T>> Square for Matrix3<Vector3<T>> {
    type Scalar = T;

    #[inline(always)]
    fn determinant(self) -> T {
        dot(self.x_axis, cross(self.y_axis, self.z_axis))
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn inverse(self) -> Self {
        let [a, b, c] = self.to_array();
        let determinant = self.determinant();
        transpose(Self::new(cross(b, c) / determinant, cross(c, a) / determinant, cross(a, b) / determinant))
    }
}

/// The twelve 2×2 minors of the first two columns and of the last two, as four vectors.
#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
fn minors<T: Float<Scalar = T>>(matrix: Matrix4<Vector4<T>>) -> [Vector3<T>; 4] {
    let [a, b, c, d] = matrix.to_array();
    [cross(a.xyz(), b.xyz()), cross(c.xyz(), d.xyz()), a.xyz() * b.w - b.xyz() * a.w, c.xyz() * d.w - d.xyz() * c.w]
}

impl<T: Float<Scalar = T>> Square for Matrix4<Vector4<T>> {
    type Scalar = T;

    #[inline(always)]
    fn determinant(self) -> T {
        let [s, t, u, v] = minors(self);
        dot(s, v).add(dot(t, u))
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn inverse(self) -> Self {
        let [a, b, c, d] = self.to_array();
        let [s, t, u, v] = minors(self);
        let determinant = dot(s, v).add(dot(t, u));
        transpose(Self::new(
            (cross(b.xyz(), v) + t * b.w).extend(dot(b.xyz(), t).neg()) / determinant,
            (cross(v, a.xyz()) - t * a.w).extend(dot(a.xyz(), t)) / determinant,
            (cross(d.xyz(), u) + s * d.w).extend(dot(d.xyz(), s).neg()) / determinant,
            (cross(u, c.xyz()) - s * c.w).extend(dot(c.xyz(), s)) / determinant,
        ))
    }
}
