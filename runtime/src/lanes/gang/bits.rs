//! Bit counts and bit fields in lanes.

use super::simd;
use super::value::{Lane, Lanes, Register, Varied};
use crate::bits::{Bits, clip};
use crate::math::traits::{Compare, Integer, Number};

type Uint = Lanes<u32>;

#[inline(always)]
fn count_ones(word: Uint) -> Uint {
    let pairs = word - (word >> 1 & 0x5555_5555);
    let nibbles = (pairs & 0x3333_3333) + (pairs >> 2 & 0x3333_3333);
    (((nibbles + (nibbles >> 4)) & 0x0f0f_0f0f) * 0x0101_0101) >> 24
}

#[inline(always)]
fn reversed(mut word: Uint) -> Uint {
    for (shift, lower) in [(16, 0xffff), (8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)] {
        word = word >> shift & lower | (word & lower) << shift;
    }
    word
}

/// All ones if there is none.
#[inline(always)]
fn highest_bit(word: Uint) -> Uint {
    Uint::spread(&31) - Lanes(simd::leading_zeros(word.0))
}

impl<T: Lane> Lanes<T> {
    /// Its low word, and its high word or else zero.
    #[inline(always)]
    fn words(self) -> [Uint; 2] {
        let [low, high] = self.to_words();
        [Lanes(low), if T::BITS > 32 { Lanes(high) } else { Uint::zero() }]
    }

    /// A count, or -1.
    #[inline(always)]
    fn from_count(count: Uint) -> Self {
        Self::from_words([count.0, simd::shr_signed(count.0, simd::splat(31))])
    }

    #[inline(always)]
    fn highest_bit(self) -> Self {
        let [low, high] = self.words();
        Self::from_count(high.equal(Uint::zero()).choose(highest_bit(low), highest_bit(high) + 32))
    }
}

impl<T: Lane + Bits> Bits for Lanes<T>
where
    Self: Integer,
{
    #[inline(always)]
    fn bit_reverse(self) -> Self {
        let [low, high] = self.words();
        let words =
            if T::BITS > 32 { [reversed(high).0, reversed(low).0] } else { [(reversed(low) >> (32 - T::BITS)).0; 2] };
        Self::from_words(words)
    }

    #[inline(always)]
    fn bit_count(self) -> Self {
        let [low, high] = self.words();
        Self::from_count(count_ones(low) + count_ones(high))
    }

    #[inline(always)]
    fn find_lsb(self) -> Self {
        (self & self.neg()).highest_bit()
    }

    #[inline(always)]
    fn find_msb(self) -> Self {
        if T::SIGNED { self ^ (self >> (T::BITS - 1)) } else { self }.highest_bit()
    }

    #[inline(always)]
    fn extract(self, offset: u64, count: u64) -> Self {
        match clip::<T>(offset, count) {
            Some((offset, _, above)) => self << above as u32 >> (above + offset) as u32,
            None => Self::zero(),
        }
    }

    #[inline(always)]
    fn insert(self, insert: Self, offset: u64, count: u64) -> Self {
        let field = Self(Register::splat(T::from_raw(0).insert(T::from_raw(!0), offset, count).to_lane_bits()));
        self & !field | insert << offset as u32 & field
    }
}
