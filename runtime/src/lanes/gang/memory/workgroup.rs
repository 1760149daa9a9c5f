//! The memory that the gangs of a workgroup share.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::super::simd::{self, WIDTH, splat};
use super::{At, LaneMemory, Region};
use crate::check::Site;
use crate::math::convert::Components as Value;
use crate::math::scalar::inline_fns;
use crate::memory::access::{Access, Memory};
use crate::memory::path::{Path, Place};
use crate::memory::words::{self, Bits, Sizes};
use crate::memory::{Atomic, Buffer};

/// Workgroup memory, without the scalar code's search for races. One thread runs a whole
/// workgroup, so its atomics need no lock.
#[derive(Clone)]
pub struct Workgroup(Buffer<()>);

impl Workgroup {
    pub(crate) fn new(bytes: usize) -> Self {
        Self(Buffer::zeroed(bytes))
    }

    #[inline(always)]
    pub(crate) fn clear(&self) {
        let (whole, rest) = self.region().words.as_chunks::<WIDTH>();
        rest.iter().for_each(|word| word.store(0, Relaxed));
        for words in whole {
            simd::store_spans(std::array::from_fn(|octet| &words.as_chunks().0[octet]), splat(0));
        }
    }
}

impl Memory for Workgroup {
    inline_fns! {
        fn perform(&self, access: &Access) -> Bits = self.0.perform_with(access, || false);
        fn address_of_start(&self, place: &Place) -> u64 = self.0.address_of_start(place);
        fn byte_length(&self, place: &Place) -> u64 = self.0.byte_length(place);
    }

    #[inline(always)]
    fn try_load<T: Value>(&self, offset: u64, site: &'static Site) -> Option<T> {
        self.0.try_load(offset, site)
    }

    #[inline(always)]
    fn try_store<T: Value>(&self, offset: u64, value: T, site: &'static Site) -> bool {
        self.0.try_store(offset, value, site)
    }

    #[inline(always)]
    fn try_atomic<T: Value>(&self, offset: u64, _: Atomic, change: impl Fn(u64) -> u64) -> Option<u64> {
        let Region { words, length } = self.region();
        if !words::fits::<T>(offset, length) {
            return None;
        }
        let old = words::get(words, offset as usize, T::BYTES);
        words::set(words, offset as usize, T::BYTES, change(old));
        Some(old)
    }
}

impl LaneMemory for Workgroup {
    const IS_SHARED: bool = false;
    type Scalar = Self;

    inline_fns! { fn region(&self) -> Region<'_> = self.0.region(); }

    #[inline(always)]
    fn look_ahead<T, const N: usize>(_: &[AtomicU32], _: &Path<T, N>, _: &[At; N]) {}

    fn with_lane<R>(&self, _: usize, access: impl FnOnce(&Self) -> R) -> R {
        access(self)
    }
}

/// The same memory with its size as a constant, so that the compiler can drop most bounds checks.
#[derive(Clone, Copy)]
pub struct Shared<'a, const BYTES: usize> {
    words: &'a [AtomicU32],
    memory: &'a Workgroup,
}

impl Workgroup {
    #[inline(always)]
    pub fn sized<const BYTES: usize>(&self) -> Shared<'_, BYTES> {
        Shared { words: &self.region().words[..BYTES.div_ceil(4)], memory: self }
    }
}

impl<const BYTES: usize> Memory for Shared<'_, BYTES> {
    inline_fns! {
        fn perform(&self, access: &Access) -> Bits = self.memory.perform(access);
        fn address_of_start(&self, place: &Place) -> u64 = self.memory.address_of_start(place);
        fn byte_length(&self, place: &Place) -> u64 = self.memory.byte_length(place);
    }

    #[inline(always)]
    fn try_load<T: Value>(&self, offset: u64, _: &'static Site) -> Option<T> {
        if words::fits::<T>(offset, BYTES) { Some(words::read(self.region().words, offset as usize)) } else { None }
    }

    #[inline(always)]
    fn try_store<T: Value>(&self, offset: u64, value: T, _: &'static Site) -> bool {
        let fits = words::fits::<T>(offset, BYTES);
        if fits {
            words::write(self.region().words, offset as usize, value);
        }
        fits
    }

    #[inline(always)]
    fn try_atomic<T: Value>(&self, offset: u64, kind: Atomic, change: impl Fn(u64) -> u64) -> Option<u64> {
        self.memory.try_atomic::<T>(offset, kind, change)
    }
}

impl<const BYTES: usize> LaneMemory for Shared<'_, BYTES> {
    const IS_SHARED: bool = false;
    type Scalar = Workgroup;

    inline_fns! { fn region(&self) -> Region<'_> = Region { words: &self.words[..BYTES.div_ceil(4)], length: BYTES }; }

    #[inline(always)]
    fn look_ahead<T, const N: usize>(_: &[AtomicU32], _: &Path<T, N>, _: &[At; N]) {}

    fn with_lane<R>(&self, _: usize, access: impl FnOnce(&Workgroup) -> R) -> R {
        access(self.memory)
    }
}
