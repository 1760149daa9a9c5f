//! The operations that subgroups and workgroups reduce and scan with.

use half::f16;

use crate::math::convert::Scalar;
use crate::math::traits::{Bitwise, Number};

/// How values are combined: always from the lowest lane to the highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Add,
    Mul,
    Min,
    Max,
    And,
    Or,
    Xor,
}

pub trait Foldable: Scalar {
    fn fold(self, fold: Fold, other: Self) -> Self;
    fn identity(fold: Fold) -> Self;
}

impl Foldable for bool {
    fn fold(self, fold: Fold, other: Self) -> Self {
        match fold {
            Fold::And | Fold::Mul | Fold::Min => self & other,
            Fold::Or | Fold::Max => self | other,
            Fold::Xor | Fold::Add => self ^ other,
        }
    }

    fn identity(fold: Fold) -> Self {
        matches!(fold, Fold::And | Fold::Mul | Fold::Min)
    }
}

macro_rules! integers {
    ($($integer:ty)+) => {$(
        impl Foldable for $integer {
            #[inline(always)]
            fn fold(self, fold: Fold, other: Self) -> Self {
                match fold {
                    Fold::Add => Number::add(self, other),
                    Fold::Mul => Number::mul(self, other),
                    Fold::Min => Number::min(self, other),
                    Fold::Max => Number::max(self, other),
                    Fold::And => self.and(other),
                    Fold::Or => self.or(other),
                    Fold::Xor => self.xor(other),
                }
            }

            #[inline]
            fn identity(fold: Fold) -> Self {
                match fold {
                    Fold::Add | Fold::Or | Fold::Xor => 0,
                    Fold::Mul => 1,
                    Fold::Min => Self::MAX,
                    Fold::Max => Self::MIN,
                    Fold::And => !0,
                }
            }
        }
    )+};
}
integers!(i8 u8 i16 u16 i32 u32 i64 u64);

macro_rules! floats {
    ($($float:ty)+) => {$(
        impl Foldable for $float {
            #[inline(always)]
            fn fold(self, fold: Fold, other: Self) -> Self {
                match fold {
                    Fold::Add => Number::add(self, other),
                    Fold::Mul => Number::mul(self, other),
                    // OpGroupNonUniformFMin: of a NaN and a number, the number is chosen.
                    Fold::Min | Fold::Max if self.is_nan() => other,
                    Fold::Min | Fold::Max if other.is_nan() => self,
                    Fold::Min => Number::min(self, other),
                    Fold::Max => Number::max(self, other),
                    Fold::And | Fold::Or | Fold::Xor => Self::from_raw(self.to_raw().fold(fold, other.to_raw())),
                }
            }

            #[inline]
            fn identity(fold: Fold) -> Self {
                match fold {
                    Fold::Mul => Self::from(1_u8),
                    Fold::Min => Self::INFINITY,
                    Fold::Max => Self::NEG_INFINITY,
                    _ => Self::from_raw(u64::identity(fold)),
                }
            }
        }
    )+};
}
floats!(f16 f32 f64);
