//! Bit operations on integers of every width, scalars or vectors.
//!
//! Each returns the type that it is given. Signedness comes from that type, and the offset and
//! count of a field may be of any integer types.
//!
//! ```
//! use shader_runtime::{bits::*, math::u8vec2};
//!
//! assert_eq!(bit_field_extract(0b0110_0000_i8, 4_u64, 3_i16), -2);
//! assert_eq!(bit_reverse(u8vec2(1, 6)), u8vec2(128, 96));
//! ```

use num_traits::{AsPrimitive, PrimInt};

use crate::math::traits::componentwise;
use crate::math::vector::for_each_vector;
use crate::math::{Vector2, Vector3, Vector4};
pub(crate) use sealed::Bits;

mod sealed {
    /// An integer or a vector of integers. A field's `offset` and `count` may reach past the width.
    pub trait Bits: Copy {
        fn bit_reverse(self) -> Self;
        fn bit_count(self) -> Self;
        fn find_lsb(self) -> Self;
        fn find_msb(self) -> Self;
        fn extract(self, offset: u64, count: u64) -> Self;
        fn insert(self, insert: Self, offset: u64, count: u64) -> Self;
    }
}

/// The bits in the opposite order.
#[inline(always)]
pub fn bit_reverse<T: Bits>(value: T) -> T {
    value.bit_reverse()
}

/// How many bits are set.
#[inline(always)]
pub fn bit_count<T: Bits>(value: T) -> T {
    value.bit_count()
}

/// The position of the lowest set bit, or -1 (all bits set) if there is none.
#[inline(always)]
pub fn find_lsb<T: Bits>(value: T) -> T {
    value.find_lsb()
}

/// The position of the highest set bit, or of a negative number's highest clear bit; -1 (all bits
/// set) if there is none.
#[inline(always)]
pub fn find_msb<T: Bits>(value: T) -> T {
    value.find_msb()
}

/// The `count` bits from bit `offset` up, extended with the highest of them if `T` is signed.
///
/// A field ends at the top of the type at the latest, and an empty one is 0. A negative `offset` or
/// `count` counts as too large.
#[inline(always)]
pub fn bit_field_extract<T: Bits>(
    base: T,
    offset: impl PrimInt + AsPrimitive<u64>,
    count: impl PrimInt + AsPrimitive<u64>,
) -> T {
    base.extract(offset.as_(), count.as_())
}

/// `base`, with its `count` bits from bit `offset` up replaced by the lowest bits of `insert`.
///
/// A field ends at the top of the type at the latest. A negative `offset` or `count` counts as too
/// large.
#[inline(always)]
pub fn bit_field_insert<T: Bits>(
    base: T,
    insert: T,
    offset: impl PrimInt + AsPrimitive<u64>,
    count: impl PrimInt + AsPrimitive<u64>,
) -> T {
    base.insert(insert, offset.as_(), count.as_())
}

/// The offset and count of the part of a field that lies inside a `T`, and the bits above it.
#[inline]
pub(crate) fn clip<T>(offset: u64, count: u64) -> Option<(usize, usize, usize)> {
    let room = (size_of::<T>() as u64 * 8).checked_sub(offset)?;
    let count = count.min(room);
    (count > 0).then_some((offset as usize, count as usize, (room - count) as usize))
}

impl<T: PrimInt + 'static> Bits for T
where
    u32: AsPrimitive<T>,
{
    #[inline]
    fn bit_reverse(self) -> T {
        self.reverse_bits()
    }

    #[inline]
    fn bit_count(self) -> T {
        self.count_ones().as_()
    }

    #[inline]
    fn find_lsb(self) -> T {
        if self.is_zero() { !self } else { self.trailing_zeros().as_() }
    }

    #[inline]
    fn find_msb(self) -> T {
        let bits = if self < T::zero() { !self } else { self };
        if bits.is_zero() { !bits } else { (size_of::<T>() as u32 * 8 - 1 - bits.leading_zeros()).as_() }
    }

    #[inline]
    fn extract(self, offset: u64, count: u64) -> T {
        match clip::<T>(offset, count) {
            Some((offset, _, above)) => self << above >> (above + offset),
            None => T::zero(),
        }
    }

    #[inline]
    fn insert(self, insert: T, offset: u64, count: u64) -> T {
        let Some((offset, count, _)) = clip::<T>(offset, count) else { return self };
        let field = !(!T::zero() << (count - 1) << 1) << offset;
        self & !field | insert << offset & field
    }
}

macro_rules! vector {
    ($vector:ident $length:literal { $($field:ident)+ }) => {
        impl<T: Bits> Bits for $vector<T> {
            componentwise!(Bits $vector { $($field)+ }
                bit_reverse() -> Self; bit_count() -> Self; find_lsb() -> Self; find_msb() -> Self;);

            #[inline(always)]
            fn extract(self, offset: u64, count: u64) -> Self {
                $vector { $($field: self.$field.extract(offset, count)),+ }
            }

            #[inline(always)]
            fn insert(self, insert: Self, offset: u64, count: u64) -> Self {
                $vector { $($field: self.$field.insert(insert.$field, offset, count)),+ }
            }
        }
    };
}

for_each_vector!(vector);
