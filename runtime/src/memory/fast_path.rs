//! The words of a buffer that can be accessed without the checked path.

#![allow(unsafe_code)]

use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use super::storage::Storage;

/// It points straight at the words. Going through the `Option`, the `Arc` and the `Box` would take four dependent loads
/// and tests at each access, which the compiler can't move out of a loop.
pub(crate) struct FastPath {
    /// Those of `_storage`, or none.
    words: *const [AtomicU32],
    /// How many of their bytes the buffer has.
    bytes: usize,
    _storage: Option<Arc<Storage>>,
}

// SAFETY: it stands for a shared reference to atomics.
unsafe impl Send for FastPath {}
// SAFETY: likewise.
unsafe impl Sync for FastPath {}

impl FastPath {
    pub(super) fn to(storage: Option<Arc<Storage>>) -> Self {
        let (words, bytes) = storage.as_ref().map_or((&[][..], 0), |storage| (&*storage.words, storage.length));
        Self { words, bytes, _storage: storage }
    }

    #[inline(always)]
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    #[inline(always)]
    pub(crate) fn words(&self) -> &[AtomicU32] {
        // SAFETY: the words are on the heap, and neither move nor end while the storage is shared.
        #[allow(clippy::transmute_ptr_to_ref, reason = "in a debug build `&*` is checked")]
        let words = unsafe { std::mem::transmute::<*const [AtomicU32], &[AtomicU32]>(self.words) };
        // SAFETY: a storage has a word for each four bytes. Knowing that, the compiler drops its own bounds checks.
        #[cfg(not(debug_assertions))]
        unsafe {
            std::hint::assert_unchecked(self.bytes / 4 <= words.len());
        }
        words
    }
}
