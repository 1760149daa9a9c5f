//! `assert_close!`.

use std::fmt::{self, Debug, Write};

use half::f16;

use super::convert::Scalar;
use super::{Matrix2, Matrix3, Matrix4, Vector2, Vector3, Vector4};

/// Asserts that two floats are nearly equal, or two vectors, matrices, arrays, slices or `Vec`s of
/// them.
///
/// | tolerance | a component passes if it is within |
/// | --- | --- |
/// | `abs = 1e-6` | that distance of the expected one |
/// | `rel = 1e-4` | that fraction of the expected one's magnitude |
/// | `ulps = 4` | that many representable values of the expected one |
/// | none | `abs` and `rel` of 1e-6 and 1e-5 for `f32`, 1e-3 and 4e-3 for `f16`, 1e-14 and 1e-12 for `f64` |
///
/// With several, passing one is enough. NaN is close only to NaN, and an infinity only to itself.
/// A message may follow, as in [`assert_eq!`].
///
/// ```
/// use shader_runtime::prelude::*;
///
/// assert_close!(0.1_f32 + 0.2, 0.3);
/// assert_close!(vec2(1.0, 100.0), vec2(1.0, 100.01), rel = 1e-3);
/// assert_close!(vec![0.5_f32, 0.0], [0.5, 1e-9], ulps = 4, abs = 1e-6, "in pass {}", 2);
/// ```
#[macro_export]
macro_rules! assert_close {
    (@with $tolerance:expr, $actual:expr, $expected:expr, $name:ident = $value:expr $(, $($rest:tt)*)?) => {
        $crate::assert_close!(@with $tolerance.$name($value), $actual, $expected, $($($rest)*)?)
    };
    (@with $tolerance:expr, $actual:expr, $expected:expr,) => {
        $tolerance.assert(&$actual, &$expected, ::core::format_args!("`{}` is not close to `{}`", ::core::stringify!($actual), ::core::stringify!($expected)))
    };
    (@with $tolerance:expr, $actual:expr, $expected:expr, $($message:tt)+) => {
        $tolerance.assert(&$actual, &$expected, ::core::format_args!($($message)+))
    };
    ($actual:expr, $expected:expr $(, $($rest:tt)*)?) => {
        $crate::assert_close!(@with $crate::generated::Tolerance::default(), $actual, $expected, $($($rest)*)?)
    };
}

/// How far from the expected value a float may be.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tolerance {
    abs: Option<f64>,
    rel: Option<f64>,
    ulps: Option<u64>,
}

impl Tolerance {
    /// The macro's `abs =`.
    pub fn abs(self, abs: impl Into<f64>) -> Self {
        Self { abs: Some(abs.into()), ..self }
    }

    /// The macro's `rel =`.
    pub fn rel(self, rel: impl Into<f64>) -> Self {
        Self { rel: Some(rel.into()), ..self }
    }

    /// The macro's `ulps =`.
    pub fn ulps(self, ulps: u32) -> Self {
        Self { ulps: Some(ulps.into()), ..self }
    }

    /// Panics with `heading` and the first components that are too far apart.
    #[track_caller]
    pub fn assert<F: CloseFloat, A, E>(self, actual: &A, expected: &E, heading: fmt::Arguments)
    where
        A: Floats<F> + ?Sized,
        E: Floats<F> + ?Sized,
    {
        let tolerance = if self == Self::default() { F::DEFAULT } else { self };
        let mut comparison = Comparison { tolerance, path: Vec::new(), failures: 0, report: String::new() };
        comparison.parts(actual.shape(), expected.shape());
        let Comparison { failures, mut report, .. } = comparison;
        if failures > SHOWN {
            _ = write!(report, "\n  and {} more", failures - SHOWN);
        }
        assert!(
            failures == 0,
            "{heading}\n    actual: {}\n  expected: {}\n tolerance: {tolerance}{report}",
            abridged(actual),
            abridged(expected),
        );
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.abs.map(|abs| format!("abs = {:e}", abs as f32)),
            self.rel.map(|rel| format!("rel = {:e}", rel as f32)),
            self.ulps.map(|ulps| format!("ulps = {ulps}")),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(" or "))
    }
}

fn abridged(value: &(impl Debug + ?Sized)) -> String {
    let mut text = format!("{value:?}");
    if text.len() > 240 {
        text.truncate(text.floor_char_boundary(240));
        text.push('…');
    }
    text
}

/// How many differences a message lists.
const SHOWN: usize = 8;

struct Comparison {
    tolerance: Tolerance,
    path: Vec<usize>,
    failures: usize,
    report: String,
}

impl Comparison {
    fn parts<F: CloseFloat>(&mut self, actual: Shape<F>, expected: Shape<F>) {
        match (actual, expected) {
            (Shape::Float(actual), Shape::Float(expected)) => self.floats(actual, expected),
            (Shape::List(actual), Shape::List(expected)) if actual.len() == expected.len() => {
                for (index, (actual, expected)) in actual.into_iter().zip(expected).enumerate() {
                    self.path.push(index);
                    self.parts(actual, expected);
                    self.path.pop();
                }
            }
            (actual, expected) => self.fail(format_args!("{actual} instead of {expected}")),
        }
    }

    fn floats<F: CloseFloat>(&mut self, actual: F, expected: F) {
        let (a, e): (f64, f64) = (actual.into(), expected.into());
        if a == e || a.is_nan() && e.is_nan() {
            return;
        }
        if !a.is_finite() || !e.is_finite() {
            return self.fail(format_args!("{actual:?} instead of {expected:?}"));
        }
        let (distance, ulps) = ((a - e).abs(), rank(actual).abs_diff(rank(expected)));
        let close = self.tolerance.abs.is_some_and(|abs| distance <= abs)
            || self.tolerance.rel.is_some_and(|rel| distance <= rel * e.abs())
            || self.tolerance.ulps.is_some_and(|most| ulps <= most);
        if !close {
            let relative = distance / e.abs();
            self.fail(format_args!(
                "{actual:?} instead of {expected:?}: off by abs {distance:.2e}, rel {relative:.2e}, {ulps} ulps"
            ));
        }
    }

    fn fail(&mut self, what: fmt::Arguments) {
        self.failures += 1;
        if self.failures <= SHOWN {
            let path: String = self.path.iter().map(|index| format!("[{index}]")).collect();
            _ = write!(self.report, "\n  {path}{}{what}", if path.is_empty() { "" } else { " is " });
        }
    }
}

/// A float's index among all values of its type in increasing order, with both zeros at 0.
fn rank<F: CloseFloat>(value: F) -> i64 {
    let (raw, sign) = (value.to_raw(), 1 << (F::BITS - 1));
    if raw & sign == 0 { raw as i64 } else { -((raw ^ sign) as i64) }
}

/// A float that can be compared.
pub trait CloseFloat: Scalar + Into<f64> {
    const DEFAULT: Tolerance;
}

/// The floats of a value, nested as they are in it.
pub enum Shape<F> {
    Float(F),
    List(Vec<Shape<F>>),
}

impl<F> fmt::Display for Shape<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Float(_) => f.write_str("a scalar"),
            Self::List(parts) => write!(f, "{} elements", parts.len()),
        }
    }
}

/// What `assert_close!` compares. `F` is a type parameter so that a literal infers its type from the other
/// side.
#[diagnostic::on_unimplemented(
    message = "`assert_close!` compares floats of one type, alone or in vectors, matrices and arrays, but not `{Self}` as `{F}`"
)]
pub trait Floats<F>: Debug {
    fn shape(&self) -> Shape<F>;
}

macro_rules! floats {
    ($($float:ty: $abs:literal, $rel:literal;)+) => {$(
        impl CloseFloat for $float {
            const DEFAULT: Tolerance = Tolerance { abs: Some($abs), rel: Some($rel), ulps: None };
        }

        impl Floats<$float> for $float {
            fn shape(&self) -> Shape<Self> {
                Shape::Float(*self)
            }
        }
    )+};
}

floats! {
    f16: 1e-3, 4e-3;
    f32: 1e-6, 1e-5;
    f64: 1e-14, 1e-12;
}

impl<F, T: Floats<F>> Floats<F> for [T] {
    fn shape(&self) -> Shape<F> {
        Shape::List(self.iter().map(T::shape).collect())
    }
}

macro_rules! containers {
    ($([$($generics:tt)+] $container:ty: $value:ident => $inner:expr;)+) => {$(
        impl<F, $($generics)+> Floats<F> for $container {
            fn shape(&self) -> Shape<F> {
                let $value = self;
                $inner.shape()
            }
        }
    )+};
}

containers! {
    [T: Floats<F> + ?Sized] &T: value => (**value);
    [T: Floats<F> + ?Sized] Box<T>: value => (**value);
    [T: Floats<F>] Vec<T>: list => list[..];
    [T: Floats<F>, const N: usize] [T; N]: list => list[..];
    [T: Floats<F> + Copy] Vector2<T>: vector => vector.to_array();
    [T: Floats<F> + Copy] Vector3<T>: vector => vector.to_array();
    [T: Floats<F> + Copy] Vector4<T>: vector => vector.to_array();
    [T: Floats<F> + Copy] Matrix2<T>: matrix => matrix.to_array();
    [T: Floats<F> + Copy] Matrix3<T>: matrix => matrix.to_array();
    [T: Floats<F> + Copy] Matrix4<T>: matrix => matrix.to_array();
}
