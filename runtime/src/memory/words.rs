//! Scalars and vectors in little-endian memory made of 32-bit words.

use std::sync::atomic::AtomicU32;

use crate::direct;
use crate::math::convert::{Components, Scalar};

/// The components of a scalar or vector of any type, each extended with zeros.
pub type Bits = [u64; 4];

#[inline(always)]
pub(crate) fn to_bits<T: Components>(value: T) -> Bits {
    [
        value.component(0).to_raw(),
        if T::COUNT > 1 { value.component(1).to_raw() } else { 0 },
        if T::COUNT > 2 { value.component(2).to_raw() } else { 0 },
        if T::COUNT > 3 { value.component(3).to_raw() } else { 0 },
    ]
}

#[inline(always)]
pub(crate) fn from_bits<T: Components>(bits: Bits) -> T {
    T::from_raws(bits[0], bits[1], bits[2], bits[3])
}

/// The sizes of a scalar or vector in memory.
pub(crate) trait Sizes: Components {
    const SCALAR_BYTES: usize = Self::Scalar::BITS as usize / 8;
    const BYTES: usize = Self::SCALAR_BYTES * Self::COUNT;
}

impl<T: Components> Sizes for T {}

/// Four bytes of shared, mutable memory.
pub(crate) trait Word {
    fn get(&self) -> u32;
    fn set(&self, value: u32);
    /// Sets `size` bytes from byte `at` on. The others keep their values, even if another thread is writing them.
    fn set_part(&self, at: usize, size: usize, value: u32);
}

/// Relaxed atomics cost nothing on the usual processors, and keep a racy shader from being
/// undefined behaviour in the host.
impl Word for AtomicU32 {
    #[inline(always)]
    fn get(&self) -> u32 {
        direct::load(self)
    }

    #[inline(always)]
    fn set(&self, value: u32) {
        direct::store(self, value);
    }

    #[inline(always)]
    fn set_part(&self, at: usize, size: usize, value: u32) {
        direct::store_part(self, at, size, value);
    }
}

/// Whether a `T` at `offset` is aligned and ends within `length` bytes. An offset is always below 2⁶³.
#[inline(always)]
pub(crate) fn fits<T: Components>(offset: u64, length: usize) -> bool {
    (offset.wrapping_add(T::BYTES as u64) <= length as u64) & (offset & const { T::SCALAR_BYTES as u64 - 1 } == 0)
}

/// The scalar of `size` bytes at `offset`, which is a multiple of the size.
#[inline(always)]
pub(crate) fn get<W: Word>(words: &[W], offset: usize, size: usize) -> u64 {
    let low = words[offset / 4].get() as u64;
    match size {
        4 => low,
        8 => low | (words[offset / 4 + 1].get() as u64) << 32,
        _ => low >> (offset % 4 * 8) & low_mask(size),
    }
}

/// Writes the scalar of `size` bytes at `offset`, which is a multiple of the size.
#[inline(always)]
pub(crate) fn set<W: Word>(words: &[W], offset: usize, size: usize, bits: u64) {
    let word = &words[offset / 4];
    match size {
        4 => word.set(bits as u32),
        8 => {
            word.set(bits as u32);
            words[offset / 4 + 1].set((bits >> 32) as u32);
        }
        _ => word.set_part(offset % 4, size, bits as u32),
    }
}

#[inline(always)]
pub(crate) fn low_mask(bytes: usize) -> u64 {
    u64::MAX >> (64 - 8 * bytes)
}

/// As [`get`], at any offset.
#[inline]
pub(crate) fn get_unaligned<W: Word>(words: &[W], offset: usize, size: usize) -> u64 {
    if offset & (size - 1) == 0 {
        return get(words, offset, size);
    }
    (0..size).fold(0, |bits, i| bits | get(words, offset + i, 1) << (8 * i))
}

/// As [`set`], at any offset.
#[inline]
pub(crate) fn set_unaligned<W: Word>(words: &[W], offset: usize, size: usize, bits: u64) {
    if offset & (size - 1) == 0 {
        return set(words, offset, size, bits);
    }
    (0..size).for_each(|i| set(words, offset + i, 1, bits >> (8 * i)));
}

/// The number of a 32-bit component's word. A debug build would check even a sum with 0.
macro_rules! word {
    ($offset:ident, 0) => {
        $offset >> 2
    };
    ($offset:ident, $index:tt) => {
        ($offset >> 2).wrapping_add($index)
    };
}

/// One component of the `$value` at `$offset`, in the low bits. The sizes are constants, so that a debug build has nothing
/// to decide.
macro_rules! component {
    ($value:ident, $words:ident, $offset:ident, $index:tt) => {
        if $index >= $value::COUNT {
            0
        } else if $value::SCALAR_BYTES == 4 {
            $words[word!($offset, $index)].get() as u64
        } else if $value::SCALAR_BYTES < 4 {
            let at = $offset.wrapping_add(const { $index * $value::SCALAR_BYTES });
            $words[at >> 2].get().wrapping_shr((at as u32 & 3) << 3) as u64
        } else {
            get($words, $offset + const { $index * 8 }, 8)
        }
    };
}

/// A scalar, in the low bits. The others may have any value.
#[inline(always)]
pub(crate) fn read_bits<T: Components, W: Word>(words: &[W], offset: usize) -> u64 {
    component!(T, words, offset, 0)
}

#[inline(always)]
pub(crate) fn read<T: Components, W: Word>(words: &[W], offset: usize) -> T {
    macro_rules! each {
        ($($index:tt)+) => { T::from_raws($(component!(T, words, offset, $index)),+) };
    }
    if T::COUNT == 1 { T::splat_raw(component!(T, words, offset, 0)) } else { each!(0 1 2 3) }
}

#[inline(always)]
pub(crate) fn write<T: Components, W: Word>(words: &[W], offset: usize, value: T) {
    macro_rules! components {
        ($($index:tt)+) => {$(
            if $index < T::COUNT && T::SCALAR_BYTES == 4 {
                words[word!(offset, $index)].set(value.component($index).to_raw() as u32);
            } else if $index < T::COUNT {
                set(words, offset + const { $index * T::SCALAR_BYTES }, T::SCALAR_BYTES, value.component($index).to_raw());
            }
        )+};
    }
    components!(0 1 2 3);
}

pub(crate) fn to_bytes<W: Word>(words: &[W], length: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(words.len() * 4);
    for word in words {
        bytes.extend_from_slice(&word.get().to_le_bytes());
    }
    bytes.truncate(length);
    bytes
}

pub(crate) fn write_bytes<W: Word>(words: &[W], offset: usize, bytes: &[u8]) {
    let (whole, rest) = bytes.as_chunks::<4>();
    for (i, word) in whole.iter().enumerate() {
        set_unaligned(words, offset + 4 * i, 4, u32::from_le_bytes(*word).into());
    }
    for (i, &byte) in rest.iter().enumerate() {
        set(words, offset + 4 * whole.len() + i, 1, byte.into());
    }
}
