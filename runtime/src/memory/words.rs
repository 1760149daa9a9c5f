//! Scalars and vectors in little-endian memory made of 32-bit words.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::math::convert::{Components, Scalar};

/// The components of a scalar or vector of any type, each extended with zeros.
pub type Bits = [u64; 4];

#[inline(always)]
pub(crate) fn to_bits<T: Components>(value: T) -> Bits {
    let mut bits = [0; 4];
    let mut i = 0;
    while i < T::COUNT {
        bits[i] = value.component(i).to_raw();
        i += 1;
    }
    bits
}

#[inline(always)]
pub(crate) fn from_bits<T: Components>(bits: Bits) -> T {
    T::from_fn(|i| T::Scalar::from_raw(bits[i]))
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
    /// Flips the bits in `mask`. The others keep their values, even if another thread is writing them.
    fn flip(&self, mask: u32);
}

/// Relaxed atomics cost nothing on the usual processors, and keep a racy shader from being
/// undefined behaviour in the host.
impl Word for AtomicU32 {
    #[inline(always)]
    fn get(&self) -> u32 {
        self.load(Relaxed)
    }

    #[inline(always)]
    fn set(&self, value: u32) {
        self.store(value, Relaxed);
    }

    #[inline(always)]
    fn flip(&self, mask: u32) {
        self.fetch_xor(mask, Relaxed);
    }
}

/// Whether a `T` at `offset` is aligned and ends within `length` bytes.
#[inline(always)]
pub(crate) fn fits<T: Components>(offset: u64, length: usize) -> bool {
    offset & (T::SCALAR_BYTES as u64 - 1) == 0 && offset + T::BYTES as u64 <= length as u64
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
        _ => {
            let shift = offset % 4 * 8;
            word.flip((((word.get() as u64 >> shift ^ bits) & low_mask(size)) << shift) as u32);
        }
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

#[inline(always)]
pub(crate) fn read<T: Components, W: Word>(words: &[W], offset: usize) -> T {
    T::from_fn(
        #[inline(always)]
        |i| T::Scalar::from_raw(get(words, offset + i * T::SCALAR_BYTES, T::SCALAR_BYTES)),
    )
}

#[inline(always)]
pub(crate) fn write<T: Components, W: Word>(words: &[W], offset: usize, value: T) {
    let mut i = 0;
    while i < T::COUNT {
        set(words, offset + i * T::SCALAR_BYTES, T::SCALAR_BYTES, value.component(i).to_raw());
        i += 1;
    }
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
