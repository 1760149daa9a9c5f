//! The memory that the gangs of a workgroup share.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{At, LaneMemory, Region};
use crate::check::Site;
use crate::lanes::simd::{self, splat};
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
    pub(in crate::lanes) fn new(bytes: usize) -> Self {
        Self(Buffer::zeroed(bytes))
    }

    #[inline(always)]
    pub(in crate::lanes) fn clear(&self) {
        let (spans, rest) = self.region().words.as_chunks::<8>();
        rest.iter().for_each(|word| word.store(0, Relaxed));
        for pair in spans.chunks(2) {
            simd::store_spans([&pair[0], &pair[pair.len() - 1]], splat(0));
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
    type Scalar = Self;

    inline_fns! { fn region(&self) -> Region<'_> = self.0.region(); }

    #[inline(always)]
    fn look_ahead<T, const N: usize>(_: &[AtomicU32], _: &Path<T, N>, _: &[At; N]) {}

    #[inline(always)]
    fn update(word: &AtomicU32, mut change: impl FnMut(u32) -> u32) -> u32 {
        let old = word.load(Relaxed);
        word.store(change(old), Relaxed);
        old
    }

    fn with_lane<R>(&self, _: usize, access: impl FnOnce(&Self) -> R) -> R {
        access(self)
    }
}
