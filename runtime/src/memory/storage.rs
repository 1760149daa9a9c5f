//! The bytes of a buffer.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::access::{Access, Action};
use super::device;
use super::words::{self, Bits};
use crate::race::{Class, detector};

pub(crate) struct Storage {
    pub(crate) words: Box<[AtomicU32]>,
    pub(crate) length: usize,
    /// The upper half of its device address, once something has asked for it.
    pub(super) handle: OnceLock<u32>,
}

/// Locked during an atomic that spans two words.
static WIDE_ATOMICS: Mutex<()> = Mutex::new(());

impl Storage {
    #[track_caller]
    pub(super) fn zeroed(length: usize) -> Self {
        assert!(length < u32::MAX as usize, "a buffer must be smaller than 4 GiB, but this one has {length} bytes");
        let words = std::iter::repeat_with(AtomicU32::default).take(length.div_ceil(4)).collect();
        Self { words, length, handle: OnceLock::new() }
    }

    /// Replaces the scalar of `size` bytes at `offset` in one step, and returns what was there.
    #[inline(always)]
    pub(crate) fn update(&self, offset: usize, size: usize, change: impl Fn(u64) -> u64) -> u64 {
        if offset % 4 + size > 4 {
            let _only_one = WIDE_ATOMICS.lock().unwrap_or_else(PoisonError::into_inner);
            let old = words::get_unaligned(&self.words, offset, size);
            words::set_unaligned(&self.words, offset, size, change(old));
            return old;
        }
        let (shift, mask) = (offset % 4 * 8, words::low_mask(size));
        let part = |word: u32| u64::from(word) >> shift & mask;
        let replace = |word: u32| Some(word ^ (((part(word) ^ change(part(word))) & mask) << shift) as u32);
        let (Ok(word) | Err(word)) = self.words[offset / 4].fetch_update(SeqCst, SeqCst, replace);
        part(word)
    }

    /// Its place in the host's memory, by which the race checks know it.
    pub(crate) fn addresses(&self) -> Range<usize> {
        self.words.as_ptr().addr()..self.words.as_ptr().addr() + self.length
    }

    /// Tells the race checks of an access that is about to happen.
    fn track(&self, offset: usize, access: &Access) {
        let (place, size, start) = (&access.place, access.scalar_bytes, self.addresses().start);
        for (i, at) in access.scalars(offset).enumerate() {
            if let Some(kind) = access.kind(i, words::get_unaligned(&self.words, at, size)) {
                detector::access(Class::Buffer, (start + at, size), kind, place.site, &|conflict| {
                    conflict.report(place.variable(), place)
                });
            }
        }
    }

    /// Performs an access that is known to be in bounds.
    pub(super) fn perform_at(&self, offset: usize, access: &Access) -> Bits {
        if detector::watches_resources() || matches!(access.action, Action::Atomic(..)) && detector::heeds_atomics() {
            self.track(offset, access);
        }
        let size = access.scalar_bytes;
        let mut result = Bits::default();
        for (i, at) in access.scalars(offset).enumerate() {
            match access.action {
                Action::Load => result[i] = words::get_unaligned(&self.words, at, size),
                Action::Store(bits) => words::set_unaligned(&self.words, at, size, bits[i]),
                Action::Atomic(_, change) => result[i] = self.update(at, size, change),
            }
        }
        result
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        if let Some(&handle) = self.handle.get() {
            device::unregister(handle);
        }
    }
}
