//! The operations of a shader on memory of any kind.
//!
//! Each first tries a fast path (`try_load` and the like), which is generic and inlined into the shader. If
//! that declines, the access goes as raw bits to [`Memory::perform`], which makes every check and reports
//! faults.

use std::sync::atomic::AtomicU32;

use super::path::{Indices, Path, Place};
use super::words::{Bits, Sizes, from_bits, to_bits};
use super::{Atomic, AtomicValue, address};
use crate::check::{Check, Site, report};
use crate::math::convert::{Components, Scalar};
use crate::race::Kind;

/// What is done to the scalars at a place.
#[derive(Clone, Copy)]
pub enum Action<'a> {
    Load,
    Store(Bits),
    /// An atomic, with the function that computes the new value from the old.
    Atomic(Atomic, &'a dyn Fn(u64) -> u64),
}

/// An access to `count` scalars of `scalar_bytes` each.
pub struct Access<'a> {
    pub(crate) place: Place<'a>,
    pub(crate) scalar_bytes: usize,
    pub(crate) count: usize,
    pub(crate) action: Action<'a>,
}

impl Access<'_> {
    pub(crate) fn bytes(&self) -> usize {
        self.scalar_bytes * self.count
    }

    pub(crate) fn writes(&self) -> bool {
        !matches!(self.action, Action::Load | Action::Atomic(Atomic::Load, _))
    }

    /// The offset of each scalar, given that of the first.
    pub(crate) fn scalars(&self, offset: usize) -> impl Iterator<Item = usize> {
        (0..self.count).map(move |i| offset + i * self.scalar_bytes)
    }

    /// What the access is to its `i`th scalar, which holds `old`. `None` if the value that is read can't matter.
    #[inline]
    pub(super) fn kind(&self, i: usize, old: u64) -> Option<Kind> {
        let site = self.place.site;
        match self.action {
            Action::Load => (!site.discards(i)).then_some(Kind::Read),
            Action::Store(bits) => Some(Kind::of_write(bits[i] != old)),
            Action::Atomic(atomic, change) => Some(atomic.kind(change(old) != old, site)),
        }
    }
}

/// A buffer, workgroup memory, or what a device address points at.
pub trait Memory {
    /// The checked access. It returns what was read, and zeros if nothing could be.
    fn perform(&self, access: &Access) -> Bits;

    /// The address of the first byte.
    fn address_of_start(&self, place: &Place) -> u64;
    /// The number of bytes from there on.
    fn byte_length(&self, place: &Place) -> u64;

    /// The offset of its first byte in the buffer or the workgroup memory that it is a part of.
    #[inline(always)]
    fn offset_of_start(&self) -> u64 {
        0
    }

    /// Its words, and how many of their bytes can be read without a check.
    #[inline(always)]
    fn unwatched_words(&self) -> Option<(&[AtomicU32], usize)> {
        None
    }

    #[inline(always)]
    fn try_load<T: Components>(&self, _offset: u64, _site: &'static Site) -> Option<T> {
        None
    }

    /// [`Self::try_load`] of a scalar, as the low bits of the result. A debug build takes a value from one branch to the
    /// next through memory, and a wide integer far more quickly than any other.
    #[inline(always)]
    fn try_load_bits<T: Components>(&self, offset: u64, site: &'static Site) -> Option<u64> {
        #[allow(clippy::manual_map, reason = "in a debug build `map` is a call")]
        match self.try_load::<T>(offset, site) {
            Some(value) => Some(value.component(0).to_raw()),
            None => None,
        }
    }

    #[inline(always)]
    fn try_store<T: Components>(&self, _offset: u64, _value: T, _site: &'static Site) -> bool {
        false
    }

    #[inline(always)]
    fn try_atomic<T: Components>(&self, _offset: u64, _kind: Atomic, _change: impl Fn(u64) -> u64) -> Option<u64> {
        None
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn load<T: Components, const N: usize>(
        &self,
        path: &Path<T, N>,
        indices: impl Indices<N>,
        site: &'static Site,
    ) -> T {
        if const { T::COUNT == 1 } {
            return T::splat_raw(match self.try_load_bits::<T>(indices.locate(path), site) {
                Some(bits) => bits,
                None => checked_load(self, path, indices.to_array(), site).component(0).to_raw(),
            });
        }
        match &self.try_load::<T>(indices.locate(path), site) {
            Some(value) => *value,
            None => checked_load(self, path, indices.to_array(), site),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store<T: Components, const N: usize>(
        &self,
        path: &Path<T, N>,
        indices: impl Indices<N>,
        value: T,
        site: &'static Site,
    ) {
        if !self.try_store(indices.locate(path), value, site) {
            checked_store(self, path, indices.to_array(), value, site);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn atomic<T: Components + Scalar + AtomicValue, const N: usize>(
        &self,
        path: &Path<T, N>,
        indices: impl Indices<N>,
        operation: Atomic,
        value: T,
        site: &'static Site,
    ) -> T {
        update(
            self,
            path,
            indices,
            operation,
            #[inline(always)]
            move |old| T::from_raw(old).apply(operation, value).to_raw(),
            site,
        )
    }

    #[inline]
    fn compare_exchange<T: Components + Scalar, const N: usize>(
        &self,
        path: &Path<T, N>,
        indices: [u32; N],
        expected: T,
        value: T,
        site: &'static Site,
    ) -> T {
        // There is no `Atomic` for it. `Xor` stands in, since the checks only ask whether an atomic reads
        // and writes.
        let exchange = move |old| if old == expected.to_raw() { value.to_raw() } else { old };
        update(self, path, indices, Atomic::Xor, exchange, site)
    }

    fn array_length<const N: usize>(
        &self,
        path: &Path<(), N>,
        indices: [u32; N],
        stride: u32,
        site: &'static Site,
    ) -> u32 {
        let room = self.byte_length(&path.place(&indices, site)).saturating_sub(path.locate(indices));
        room.checked_div(stride.into()).unwrap_or(0) as u32
    }

    fn address<const N: usize>(&self, path: &Path<(), N>, indices: [u32; N], site: &'static Site) -> u64 {
        let place = path.place(&indices, site);
        address::add_offset(self.address_of_start(&place), place.displacement())
    }
}

#[inline(always)]
fn update<M: Memory + ?Sized, T: Components + Scalar, const N: usize>(
    memory: &M,
    path: &Path<T, N>,
    indices: impl Indices<N>,
    kind: Atomic,
    change: impl Fn(u64) -> u64 + Copy,
    site: &'static Site,
) -> T {
    T::from_raw(match memory.try_atomic::<T>(indices.locate(path), kind, change) {
        Some(old) => old,
        None => checked(memory, path, indices.to_array(), Action::Atomic(kind, &{ change }), site)[0],
    })
}

#[cold]
#[inline(never)]
fn checked_load<M: Memory + ?Sized, T: Components, const N: usize>(
    memory: &M,
    path: &Path<T, N>,
    indices: [u32; N],
    site: &'static Site,
) -> T {
    from_bits(checked(memory, path, indices, Action::Load, site))
}

#[cold]
#[inline(never)]
fn checked_store<M: Memory + ?Sized, T: Components, const N: usize>(
    memory: &M,
    path: &Path<T, N>,
    indices: [u32; N],
    value: T,
    site: &'static Site,
) {
    checked(memory, path, indices, Action::Store(to_bits(value)), site);
}

#[cold]
fn checked<M: Memory + ?Sized, T: Components, const N: usize>(
    memory: &M,
    path: &Path<T, N>,
    indices: [u32; N],
    action: Action,
    site: &'static Site,
) -> Bits {
    memory.perform(&Access {
        place: path.place(&indices, site),
        scalar_bytes: T::SCALAR_BYTES,
        count: T::COUNT,
        action,
    })
}

/// A store to a buffer that the shader declares `NonWritable`.
pub fn write_to_read_only(name: &str, site: &Site) {
    let variable = name.split('[').next().unwrap_or_default();
    report(Check::ReadOnly, variable, format_args!("the shader declares `{name}` read-only"), site);
}
