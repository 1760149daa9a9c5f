//! `assert_close!`.

use std::fmt::{self, Debug, Write};

use half::f16;

use super::convert::Scalar;
use super::small_floats::{bf16, f8e4m3, f8e5m2};
use super::{Matrix2, Matrix3, Matrix4, Vector2, Vector3, Vector4};

/// Asserts that two floats are nearly equal, or two vectors, matrices, arrays, slices, `Vec`s or `Option`s of
/// them. It also compares a shader's structs, whose integers and `bool`s must be equal.
///
/// | tolerance | a component passes if it is within |
/// | --- | --- |
/// | `abs = 1e-6` | that distance of the expected one |
/// | `rel = 1e-4` | that fraction of the expected one's magnitude |
/// | `ulps = 4` | that many representable values of the expected one |
/// | none | `abs` and `rel` of 1e-6 and 1e-5 for `f32`, 1e-3 and 4e-3 for `f16`, 1e-14 and 1e-12 for `f64`, 8e-3 and 3e-2 for `bf16`; a `rel` of one step for the 8-bit floats |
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
    pub fn assert<F, A, E>(self, actual: &A, expected: &E, heading: fmt::Arguments)
    where
        A: Floats<F> + ?Sized,
        E: Floats<F> + ?Sized,
    {
        let mut comparison = Comparison { given: (self != Self::default()).then_some(self), ..Default::default() };
        comparison.parts(actual.shape(), expected.shape());
        let Comparison { failures, mut report, given, missed, .. } = comparison;
        let tolerance = given.or(missed).map_or(String::new(), |tolerance| format!("\n tolerance: {tolerance}"));
        if failures > SHOWN {
            _ = write!(report, "\n  and {} more", failures - SHOWN);
        }
        assert!(
            failures == 0,
            "{heading}\n    actual: {}\n  expected: {}{tolerance}{report}",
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

#[derive(Default)]
struct Comparison {
    /// Without one, each type of float has its own.
    given: Option<Tolerance>,
    /// The first tolerance that a float has missed.
    missed: Option<Tolerance>,
    path: Vec<Step>,
    failures: usize,
    report: String,
}

enum Step {
    Index(usize),
    Field(&'static str),
}

impl Comparison {
    fn parts(&mut self, actual: Shape, expected: Shape) {
        match (actual, expected) {
            (Shape::E4M3(actual), Shape::E4M3(expected)) => self.floats(actual, expected),
            (Shape::E5M2(actual), Shape::E5M2(expected)) => self.floats(actual, expected),
            (Shape::BF16(actual), Shape::BF16(expected)) => self.floats(actual, expected),
            (Shape::F16(actual), Shape::F16(expected)) => self.floats(actual, expected),
            (Shape::F32(actual), Shape::F32(expected)) => self.floats(actual, expected),
            (Shape::F64(actual), Shape::F64(expected)) => self.floats(actual, expected),
            (Shape::Exact(actual), Shape::Exact(expected)) if actual == expected => {}
            (Shape::List(actual), Shape::List(expected)) if actual.len() == expected.len() => {
                self.each((0..).map(Step::Index), actual, expected);
            }
            (Shape::Struct(names, actual), Shape::Struct(others, expected)) if names == others => {
                self.each(names.iter().copied().map(Step::Field), actual, expected);
            }
            (actual, expected) => self.fail(format_args!("{actual} instead of {expected}")),
        }
    }

    fn each(&mut self, steps: impl Iterator<Item = Step>, actual: Vec<Shape>, expected: Vec<Shape>) {
        for ((actual, expected), step) in actual.into_iter().zip(expected).zip(steps) {
            self.path.push(step);
            self.parts(actual, expected);
            self.path.pop();
        }
    }

    fn floats<F: CloseFloat>(&mut self, actual: F, expected: F) {
        let (a, e): (f64, f64) = (actual.into(), expected.into());
        if a == e || a.is_nan() && e.is_nan() {
            return;
        }
        let tolerance = self.given.unwrap_or(F::DEFAULT);
        if !a.is_finite() || !e.is_finite() {
            self.missed.get_or_insert(tolerance);
            return self.fail(format_args!("{actual:?} instead of {expected:?}"));
        }
        let (distance, ulps) = ((a - e).abs(), rank(actual).abs_diff(rank(expected)));
        let close = tolerance.abs.is_some_and(|abs| distance <= abs)
            || tolerance.rel.is_some_and(|rel| distance <= rel * e.abs())
            || tolerance.ulps.is_some_and(|most| ulps <= most);
        if !close {
            let relative = distance / e.abs();
            self.missed.get_or_insert(tolerance);
            self.fail(format_args!(
                "{actual:?} instead of {expected:?}: off by abs {distance:.2e}, rel {relative:.2e}, {ulps} ulps"
            ));
        }
    }

    fn fail(&mut self, what: fmt::Arguments) {
        self.failures += 1;
        if self.failures <= SHOWN {
            let spell = |step: &Step| match step {
                Step::Index(index) => format!("[{index}]"),
                Step::Field(name) => format!(".{name}"),
            };
            let path: String = self.path.iter().map(spell).collect();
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
trait CloseFloat: Scalar + Into<f64> {
    const DEFAULT: Tolerance;
}

/// The numbers of a value, nested as they are in it.
pub enum Shape {
    E4M3(f8e4m3),
    E5M2(f8e5m2),
    BF16(bf16),
    F16(f16),
    F32(f32),
    F64(f64),
    /// What must be equal, as it is printed: an integer, a `bool` or `None`.
    Exact(String),
    List(Vec<Shape>),
    Struct(&'static [&'static str], Vec<Shape>),
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::E4M3(_) | Self::E5M2(_) | Self::BF16(_) | Self::F16(_) | Self::F32(_) | Self::F64(_) => {
                f.write_str("a scalar")
            }
            Self::Exact(text) => f.write_str(text),
            Self::List(parts) => write!(f, "{} elements", parts.len()),
            Self::Struct(..) => f.write_str("a struct"),
        }
    }
}

impl Shape {
    pub fn of_struct(names: &'static [&'static str], fields: &[&dyn Compared]) -> Shape {
        Shape::Struct(names, fields.iter().map(|field| field.shape()).collect())
    }
}

/// What `assert_close!` can compare as a part of a value.
pub trait Compared: Debug {
    fn shape(&self) -> Shape;
}

/// What `assert_close!` compares. `F` is a type parameter so that a literal infers its type from the other
/// side.
#[diagnostic::on_unimplemented(
    message = "`assert_close!` compares floats of one type or a shader's structs, alone or in vectors, matrices and arrays, but not `{Self}` as `{F}`"
)]
pub trait Floats<F>: Compared {}

/// The `F` of structs of the type `T`, which may hold numbers of every type.
pub struct Structs<T>(std::marker::PhantomData<T>);

/// Lets `assert_close!` compare a struct with these fields.
#[doc(hidden)]
#[macro_export]
macro_rules! __compared {
    ($name:ty { $($field:ident),* $(,)? }) => {
        impl $crate::generated::Floats<$crate::generated::Structs<Self>> for $name {}

        impl $crate::generated::Compared for $name {
            #[inline]
            fn shape(&self) -> $crate::generated::Shape {
                $crate::generated::Shape::of_struct(&[$(::core::stringify!($field)),*], &[$(&self.$field),*])
            }
        }
    };
}

macro_rules! floats {
    ($($float:ty, $variant:ident: $abs:literal, $rel:literal;)+) => {$(
        impl CloseFloat for $float {
            const DEFAULT: Tolerance = Tolerance { abs: Some($abs), rel: Some($rel), ulps: None };
        }

        impl Floats<$float> for $float {}

        impl Compared for $float {
            fn shape(&self) -> Shape {
                Shape::$variant(*self)
            }
        }
    )+};
}

floats! {
    f8e4m3, E4M3: 0.0, 0.125;
    f8e5m2, E5M2: 0.0, 0.25;
    bf16, BF16: 8e-3, 3e-2;
    f16, F16: 1e-3, 4e-3;
    f32, F32: 1e-6, 1e-5;
    f64, F64: 1e-14, 1e-12;
}

macro_rules! exact {
    ($($scalar:ty),+) => {$(
        impl Compared for $scalar {
            fn shape(&self) -> Shape {
                Shape::Exact(self.to_string())
            }
        }
    )+};
}

exact!(bool, i8, i16, i32, i64, u8, u16, u32, u64);

macro_rules! containers {
    ($([$($generics:tt)+] $container:ty: $value:ident => $shape:expr;)+) => {$(
        impl<F, $($generics)+> Floats<F> for $container where T: Floats<F> {}

        impl<$($generics)+> Compared for $container {
            fn shape(&self) -> Shape {
                let $value = self;
                $shape
            }
        }
    )+};
}

containers! {
    [T: Compared] [T]: list => Shape::List(list.iter().map(T::shape).collect());
    [T: Compared] Option<T>: option => option.as_ref().map_or(Shape::Exact("None".into()), T::shape);
    [T: Compared + ?Sized] &T: value => (**value).shape();
    [T: Compared + ?Sized] Box<T>: value => (**value).shape();
    [T: Compared] Vec<T>: list => list[..].shape();
    [T: Compared, const N: usize] [T; N]: list => list[..].shape();
    [T: Compared + Copy] Vector2<T>: vector => vector.to_array().shape();
    [T: Compared + Copy] Vector3<T>: vector => vector.to_array().shape();
    [T: Compared + Copy] Vector4<T>: vector => vector.to_array().shape();
    [T: Compared + Copy] Matrix2<T>: matrix => matrix.to_array().shape();
    [T: Compared + Copy] Matrix3<T>: matrix => matrix.to_array().shape();
    [T: Compared + Copy] Matrix4<T>: matrix => matrix.to_array().shape();
}
