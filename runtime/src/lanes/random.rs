//! Seeded, awkward values for the tests of lanes.

use crate::math::convert::{Components, Scalar};
use crate::math::{convert, f16};

pub(super) struct Random(pub(super) u64);

/// A scalar that tests can draw and compare.
pub(super) trait EdgeCases: Scalar {
    fn draw(random: &mut Random) -> Self;

    fn is_same(self, other: Self) -> bool {
        self == other
    }
}

impl Random {
    pub(super) fn next(&mut self) -> u64 {
        self.0 += 1;
        crate::scramble::scramble(self.0)
    }

    pub(super) fn below(&mut self, limit: usize) -> usize {
        self.next() as usize % limit
    }

    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub(super) fn any<T: Components<Scalar: EdgeCases>>(&mut self) -> T {
        T::from_fn(|_| T::Scalar::draw(self))
    }
}

macro_rules! integers {
    ($($integer:ty)+) => {$(
        impl EdgeCases for $integer {
            fn draw(random: &mut Random) -> Self {
                match random.below(4) {
                    0 => random.pick(&[0, 1, 2, !0, Self::MIN, Self::MAX]),
                    1 => (random.next() as i64 >> random.below(64)) as Self,
                    2 => random.below(70) as Self,
                    _ => random.next() as Self,
                }
            }
        }
    )+};
}

integers!(i8 u8 i16 u16 i32 u32 i64 u64);

macro_rules! floats {
    ($($float:ty)+) => {$(
        impl EdgeCases for $float {
            fn draw(random: &mut Random) -> Self {
                let size = match random.below(4) {
                    0 => random.pick(&[0.0, 0.5, 1.0, 2.5, 1e-40, 2147483648.0, 4294967296.0, f64::INFINITY, f64::NAN]),
                    1 => return Self::from_raw(random.next()),
                    2 => (random.next() >> random.below(64)) as f64 / 1024.0,
                    _ => random.below(4000) as f64 / 1000.0,
                };
                convert(size * random.pick(&[1.0, -1.0]))
            }

            fn is_same(self, other: Self) -> bool {
                self.to_raw() == other.to_raw() || self.is_nan() && other.is_nan()
            }
        }
    )+};
}

floats!(f16 f32 f64);

impl EdgeCases for bool {
    fn draw(random: &mut Random) -> Self {
        random.below(2) == 0
    }
}

pub(super) fn is_same<T: Components<Scalar: EdgeCases>>(a: T, b: T) -> bool {
    (0..T::COUNT).all(|index| a.component(index).is_same(b.component(index)))
}
