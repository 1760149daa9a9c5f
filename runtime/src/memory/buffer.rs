//! Storage buffers.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use super::access::{Access, Memory};
use super::codec::{Contents, View};
use super::fast_path::FastPath;
use super::path::Place;
use super::storage::Storage;
use super::words::{self, Bits, Sizes};
use super::{Atomic, device};
use crate::check::{Check, Options, Site};
use crate::math::convert::Components;
use crate::race::detector;

/// A storage buffer: shared bytes, and a type `T` through which the host sees them.
///
/// `T` is a block's generated struct, `[E]` for a runtime array, or a bare value. A clone is another
/// handle to the same bytes. The default is unbound: a shader that uses it faults.
///
/// ```
/// use shader_runtime::Buffer;
///
/// let numbers = Buffer::new(vec![1_u32, 2]);
/// numbers.write_bytes(4, &[7]);
/// assert_eq!(numbers.read(), [1, 7]);
/// assert_eq!(numbers.cast::<[u16]>().read(), [1, 0, 7, 0]);
/// ```
pub struct Buffer<T: ?Sized> {
    pub(crate) storage: Option<Arc<Storage>>,
    /// It is empty in a `Buffer` that is cloned during a run that watches it for races, which sends every access to
    /// the checked path. Other runs thus pay nothing for that check.
    pub(crate) fast_path: FastPath,
    view: PhantomData<fn(&T)>,
}

impl<T: ?Sized> Buffer<T> {
    /// A buffer that holds `contents`, laid out as the shader declares: a block's struct, or a
    /// `Vec` of elements.
    ///
    /// # Panics
    ///
    /// This and the other constructors panic at 4 GiB or more.
    #[track_caller]
    pub fn new<C: Contents<View = T>>(contents: C) -> Self
    where
        T: View<Contents = C>,
    {
        Self::from_bytes(T::to_bytes(&contents))
    }

    /// A buffer that holds a copy of `bytes`.
    #[track_caller]
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Self {
        let buffer = Self::zeroed(bytes.as_ref().len());
        buffer.write_bytes(0, bytes.as_ref());
        buffer
    }

    /// A buffer that holds the bytes of the host's own values, whatever their layout.
    #[cfg(feature = "bytemuck")]
    #[track_caller]
    pub fn from_slice<P: bytemuck::NoUninit>(values: &[P]) -> Self {
        Self::from_bytes(bytemuck::cast_slice(values))
    }

    /// A buffer of `byte_len` zero bytes.
    #[track_caller]
    pub fn zeroed(byte_len: usize) -> Self {
        Self::of(Some(Arc::new(Storage::zeroed(byte_len))))
    }

    fn of(storage: Option<Arc<Storage>>) -> Self {
        let unwatched = storage.as_ref().filter(|it| !detector::is_watching(it.addresses()));
        Self { fast_path: FastPath::to(unwatched.cloned()), storage, view: PhantomData }
    }

    /// Copies the contents out. A runtime array gets as many elements as fit.
    ///
    /// # Panics
    ///
    /// If the buffer is unbound, or too short for `T`.
    #[track_caller]
    pub fn read(&self) -> T::Contents
    where
        T: View,
    {
        // The value is decoded in place, since in a debug build each move of a large block takes more stack.
        let mut contents = T::blank();
        if let Err(needed) = T::decode(&mut contents, &self.to_bytes()) {
            panic!("`{}` takes {needed} bytes, but the buffer has {}", std::any::type_name::<T>(), self.byte_len())
        }
        contents
    }

    /// Overwrites the start of the buffer with `contents`, for every handle to it.
    ///
    /// # Panics
    ///
    /// If the buffer is unbound, or too short.
    #[track_caller]
    pub fn write(&self, contents: &T::Contents)
    where
        T: View,
    {
        self.write_bytes(0, &T::to_bytes(contents));
    }

    /// A copy of the bytes.
    ///
    /// # Panics
    ///
    /// If the buffer is unbound.
    #[track_caller]
    pub fn to_bytes(&self) -> Vec<u8> {
        let storage = self.bound();
        words::to_bytes(&storage.words, storage.length)
    }

    /// A copy of the bytes, as values of one of the host's own types.
    ///
    /// # Panics
    ///
    /// If the buffer is unbound, or doesn't hold a whole number of them.
    #[cfg(feature = "bytemuck")]
    #[track_caller]
    pub fn to_vec<P: bytemuck::AnyBitPattern>(&self) -> Vec<P> {
        let (bytes, size, name) = (self.to_bytes(), size_of::<P>(), std::any::type_name::<P>());
        let is_whole = size > 0 && bytes.len().is_multiple_of(size);
        assert!(is_whole, "a buffer of {} bytes is no whole number of `{name}`, which has {size}", bytes.len());
        bytes.chunks_exact(size).map(bytemuck::pod_read_unaligned).collect()
    }

    /// Overwrites the bytes from `offset` on, for every handle to the buffer.
    ///
    /// # Panics
    ///
    /// If the buffer is unbound, or too short.
    #[track_caller]
    pub fn write_bytes(&self, offset: usize, bytes: &[u8]) {
        let Storage { words, length, .. } = &**self.bound();
        let fits = offset.checked_add(bytes.len()).is_some_and(|end| end <= *length);
        assert!(fits, "can't write {} bytes at offset {offset} of a buffer of {length} bytes", bytes.len());
        words::write_bytes(words, offset, bytes);
    }

    /// The size in bytes: 0 if the buffer is unbound.
    pub fn byte_len(&self) -> usize {
        self.storage.as_ref().map_or(0, |storage| storage.length)
    }

    /// The same memory, seen as another type: that of the next pass, for instance.
    pub fn cast<U: ?Sized>(&self) -> Buffer<U> {
        Buffer::of(self.storage.clone())
    }

    /// The address of the first byte, for a shader's buffer references. Add to it for later bytes.
    ///
    /// An address doesn't keep its buffer alive: once every handle is dropped, its use is a fault.
    ///
    /// # Panics
    ///
    /// If the buffer is unbound.
    #[track_caller]
    pub fn device_address(&self) -> u64 {
        device::register(self.bound())
    }

    #[track_caller]
    fn bound(&self) -> &Arc<Storage> {
        self.storage.as_ref().expect("the buffer is unbound: make one with `Buffer::new` or `Buffer::from_bytes`")
    }

    fn bound_at(&self, place: &Place) -> Option<&Arc<Storage>> {
        if self.storage.is_none() {
            let hint = place.unbound_hint;
            place.report(Check::Unbound, format_args!("the shader uses `{place}`, but no buffer is bound there{hint}"));
        }
        self.storage.as_ref()
    }

    /// As [`Memory::perform`]. An access out of bounds is no fault if `is_robust` says so.
    pub(crate) fn perform_with(&self, access: &Access, is_robust: fn() -> bool) -> Bits {
        let Some(storage) = self.bound_at(&access.place) else { return Bits::default() };
        match access.place.offset_within(access.bytes(), storage.length) {
            Some(offset) => return storage.perform_at(offset, access),
            None if is_robust() => {}
            None => access.place.report_outside(access.bytes(), storage.length),
        }
        Bits::default()
    }
}

impl<T: ?Sized> Memory for Buffer<T> {
    fn perform(&self, access: &Access) -> Bits {
        self.perform_with(access, Options::has_robust_buffers)
    }

    fn address_of_start(&self, place: &Place) -> u64 {
        self.bound_at(place).map_or(0, device::register)
    }

    fn byte_length(&self, place: &Place) -> u64 {
        self.bound_at(place).map_or(0, |storage| storage.length as u64)
    }

    #[inline(always)]
    fn unwatched_words(&self) -> Option<(&[AtomicU32], usize)> {
        self.storage.is_some().then(|| (self.fast_path.words(), self.fast_path.bytes()))
    }

    #[inline(always)]
    fn try_load<V: Components>(&self, offset: u64, _: &'static Site) -> Option<V> {
        if !words::fits::<V>(offset, self.fast_path.bytes()) {
            return None;
        }
        Some(words::read(self.fast_path.words(), offset as usize))
    }

    #[inline(always)]
    fn try_load_bits<V: Components>(&self, offset: u64, _: &'static Site) -> Option<u64> {
        if !words::fits::<V>(offset, self.fast_path.bytes()) {
            return None;
        }
        Some(words::read_bits::<V, _>(self.fast_path.words(), offset as usize))
    }

    #[inline(always)]
    fn try_store<V: Components>(&self, offset: u64, value: V, _: &'static Site) -> bool {
        if !words::fits::<V>(offset, self.fast_path.bytes()) {
            return false;
        }
        words::write(self.fast_path.words(), offset as usize, value);
        true
    }

    #[inline(always)]
    fn try_atomic<V: Components>(&self, offset: u64, _: Atomic, change: impl Fn(u64) -> u64) -> Option<u64> {
        match &self.storage {
            Some(storage) if words::fits::<V>(offset, self.fast_path.bytes()) && !detector::heeds_atomics() => {
                Some(storage.update(offset as usize, V::BYTES, change))
            }
            _ => None,
        }
    }
}

impl<T: ?Sized> Default for Buffer<T> {
    fn default() -> Self {
        Self::of(None)
    }
}

impl<T: ?Sized> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        self.cast()
    }
}

/// Buffers are equal if they hold the same bytes, or are both unbound.
impl<T: ?Sized> PartialEq for Buffer<T> {
    fn eq(&self, other: &Self) -> bool {
        match (&self.storage, &other.storage) {
            (Some(a), Some(b)) => Arc::ptr_eq(a, b) || self.to_bytes() == other.to_bytes(),
            (a, b) => a.is_none() && b.is_none(),
        }
    }
}

impl<T: ?Sized> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.storage {
            Some(storage) => write!(f, "Buffer({} bytes)", storage.length),
            None => f.write_str("Buffer(unbound)"),
        }
    }
}
