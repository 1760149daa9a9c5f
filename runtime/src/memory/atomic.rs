//! Atomic operations, as functions from the old value to the new.

use half::f16;

use crate::check::Site;
use crate::race::Kind;

/// An atomic read-modify-write. A store is an `Exchange` whose result is dropped.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Load,
    Exchange,
    Add,
    Sub,
    Min,
    Max,
    And,
    Or,
    Xor,
}

impl Atomic {
    /// What it is to the race checks, if it `changes` the value or doesn't.
    pub(crate) fn kind(self, changes: bool, site: &Site) -> Kind {
        Kind::of_atomic((self != Atomic::Exchange, self != Atomic::Load), changes, site)
    }
}

/// A type that atomics work on.
pub trait AtomicValue: Copy {
    /// What `operation` leaves in memory that held `self`.
    fn apply(self, operation: Atomic, operand: Self) -> Self;
}

macro_rules! integers {
    ($($t:ty)*) => {$(
        impl AtomicValue for $t {
            #[inline(always)]
            fn apply(self, operation: Atomic, operand: Self) -> Self {
                match operation {
                    Atomic::Load => self,
                    Atomic::Exchange => operand,
                    Atomic::Add => self.wrapping_add(operand),
                    Atomic::Sub => self.wrapping_sub(operand),
                    Atomic::Min => self.min(operand),
                    Atomic::Max => self.max(operand),
                    Atomic::And => self & operand,
                    Atomic::Or => self | operand,
                    Atomic::Xor => self ^ operand,
                }
            }
        }
    )*};
}
integers!(i8 u8 i16 u16 i32 u32 i64 u64);

macro_rules! floats {
    ($($t:ty)*) => {$(
        impl AtomicValue for $t {
            #[inline(always)]
            fn apply(self, operation: Atomic, operand: Self) -> Self {
                match operation {
                    Atomic::Load => self,
                    Atomic::Exchange => operand,
                    Atomic::Add => self + operand,
                    Atomic::Sub => self - operand,
                    // SPV_EXT_shader_atomic_float_min_max: a number wins over a NaN.
                    Atomic::Min => if operand < self || self.is_nan() { operand } else { self },
                    Atomic::Max => if operand > self || self.is_nan() { operand } else { self },
                    Atomic::And => <$t>::from_bits(self.to_bits() & operand.to_bits()),
                    Atomic::Or => <$t>::from_bits(self.to_bits() | operand.to_bits()),
                    Atomic::Xor => <$t>::from_bits(self.to_bits() ^ operand.to_bits()),
                }
            }
        }
    )*};
}
floats!(f16 f32 f64);
