//! Loads and stores at an address for each lane.
//!
//! Scalars at neighbouring addresses take a few inlined vector accesses, and so do the words of a short table. Any other
//! access in bounds is a gather or a scatter. The rest goes lane by lane to the scalar code, which reports the fault.

mod atomics;
mod vectors;
mod workgroup;

use std::sync::atomic::AtomicU32;

pub use vectors::{At, each, same};
use vectors::{gather, load_from_table, load_nearby, locate, scatter, store_consecutive, within};
pub(super) use vectors::{gather_words, load_2x2, load_texel_pairs, scatter_words};
pub use workgroup::{Shared, Workgroup};

use super::convert::from_words;
use super::simd::{self, SetBits};
use super::value::{Components, Lane, Lanes, Mask, Uniform, Varied};
use crate::check::Site;
use crate::exec::fold::Foldable;
use crate::math::convert::Components as Value;
use crate::math::scalar::inline_fns;
use crate::math::traits::Compare;
use crate::memory::access::Memory;
use crate::memory::device::{self, Device};
use crate::memory::path::Path;
use crate::memory::words::Sizes;
use crate::memory::{Atomic, AtomicValue, Buffer, address};

/// Bytes that lanes may access without the scalar code's checks.
#[derive(Clone, Copy, Default)]
pub struct Region<'a> {
    words: &'a [AtomicU32],
    length: usize,
}

/// A buffer, workgroup memory, or what device addresses point at.
pub trait LaneMemory: Sized {
    /// Whether other threads may access it.
    const IS_SHARED: bool = true;

    /// The memory that all lanes access. It is empty for device addresses, which need [`Self::with_region`].
    fn region(&self) -> Region<'_>;

    /// Calls `access` with the memory of the active lanes and each one's offset in it, below 2³¹.
    #[inline(always)]
    fn with_region<R>(&self, _active: Mask, _write: bool, access: impl FnOnce(Region, Lanes<u32>) -> R) -> R {
        access(self.region(), Lanes::zero())
    }

    /// Calls `access` with one lane's memory.
    fn with_lane<R>(&self, lane: usize, access: impl FnOnce(&Self::Scalar) -> R) -> R;
    type Scalar: Memory;

    #[inline(always)]
    fn load_lanes<T, const N: usize>(
        &self,
        path: &Path<T, N>,
        indices: [At; N],
        active: Mask,
        site: &'static Site,
    ) -> T::Varying
    where
        T: Value + Uniform<Varying: Components>,
    {
        let Region { words, length } = self.region();
        if const { T::COUNT == 1 && T::BYTES <= 4 }
            && let Some(loaded) = load_nearby(&words[..length / 4], path, &indices, active)
        {
            Self::look_ahead(words, path, &indices);
            return from_words(&[loaded]);
        }
        if const { T::COUNT == 1 && T::BYTES == 4 }
            && let Some(loaded) = load_from_table(&words[..length / 4], path, &indices, active)
        {
            return from_words(&[loaded]);
        }
        let offsets = locate(path, &indices);
        let gathered = self.with_region(
            active,
            false,
            #[inline(always)]
            |region, start| Some(gather(region.words, within::<T>(&offsets, start, region.length, active)?)),
        );
        if let Some(value) = gathered {
            return value;
        }
        // Only this value has its address taken, so the others can stay in registers.
        let mut value = T::Varying::zero();
        load_by_lane(self, path, &{ indices }, active, site, &mut value);
        value
    }

    #[inline(always)]
    fn store_lanes<T, const N: usize>(
        &self,
        path: &Path<T, N>,
        indices: [At; N],
        value: T::Varying,
        active: Mask,
        site: &'static Site,
    ) where
        T: Value + Uniform<Varying: Components>,
    {
        let Region { words, length } = self.region();
        if const { T::COUNT == 1 && T::BYTES <= 4 } {
            let [bits, _] = value.component(0).to_words();
            if store_consecutive(&words[..length / 4], path, &indices, active, bits).is_some() {
                return Self::look_ahead(words, path, &indices);
            }
        }
        let offsets = locate(path, &indices);
        let scattered = self.with_region(
            active,
            true,
            #[inline(always)]
            |region, start| {
                scatter(region.words, within::<T>(&offsets, start, region.length, active)?, active, value);
                Some(())
            },
        );
        if scattered.is_none() {
            store_by_lane(self, path, &{ indices }, &{ value }, active, site);
        }
    }

    /// [`load_lanes`](Self::load_lanes) out of line, so that it is compiled once for each type and not at
    /// each use.
    #[inline(always)]
    fn load_apart<T, const N: usize>(
        &self,
        path: &Path<T, N>,
        indices: [At; N],
        active: Mask,
        site: &'static Site,
    ) -> T::Varying
    where
        T: Value + Uniform<Varying: Components>,
    {
        simd::outlined(
            #[inline(always)]
            || self.load_lanes(path, indices, active, site),
        )
    }

    /// [`store_lanes`](Self::store_lanes) out of line, so that it is compiled once for each type and not at
    /// each use.
    #[inline(always)]
    fn store_apart<T, const N: usize>(
        &self,
        path: &Path<T, N>,
        indices: [At; N],
        value: T::Varying,
        active: Mask,
        site: &'static Site,
    ) where
        T: Value + Uniform<Varying: Components>,
    {
        simd::outlined(
            #[inline(always)]
            || self.store_lanes(path, indices, value, active, site),
        );
    }

    /// Performs each active lane's atomic, from the lowest lane to the highest.
    #[inline(always)]
    fn atomic_lanes<T, const N: usize>(
        &self,
        path: &Path<T, N>,
        indices: [At; N],
        operation: Atomic,
        value: Lanes<T>,
        active: Mask,
        site: &'static Site,
    ) -> Lanes<T>
    where
        T: Value + Lane + AtomicValue + Foldable,
    {
        let Region { words, length } = self.region();
        if T::BYTES == 4
            && let Some(offsets) = within::<T>(&locate(path, &indices), Lanes::zero(), length, active)
        {
            let index = offsets >> 2;
            return match indices.iter().any(|at| at.varies) {
                true => atomics::on_each_word(words, index, Self::IS_SHARED, operation, value, active),
                false => atomics::on_one_word(
                    &words[active.first(index) as usize],
                    Self::IS_SHARED,
                    operation,
                    value,
                    active,
                ),
            };
        }
        atomic_by_lane(self, path, &{ indices }, operation, &{ value }, active, site)
    }

    /// Prefetches the bytes that later gangs will probably access. The processor's own prefetcher misses
    /// that pattern when barriers or long strides interrupt it.
    #[inline(always)]
    fn look_ahead<T, const N: usize>(words: &[AtomicU32], path: &Path<T, N>, indices: &[At; N]) {
        const AHEAD: usize = 1024;
        let mut offset = AHEAD;
        for (dim, at) in path.dims.iter().zip(indices) {
            offset = offset.wrapping_add((at.lane(0) as usize).wrapping_mul(dim.stride as usize));
        }
        simd::prefetch(words, offset);
    }
}

/// Uniform accesses: all active lanes have the same address and value, so one scalar access serves them all.
pub trait Once: Memory {
    #[inline(always)]
    fn load_once<T: Value, const N: usize>(
        &self,
        path: &Path<T, N>,
        indices: [u32; N],
        active: Mask,
        site: &'static Site,
    ) -> T {
        match self.try_load(path.locate(indices), site) {
            Some(value) => value,
            None => as_first_lane(active.bits(), move || self.load(path, indices, site)),
        }
    }

    #[inline(always)]
    fn store_once<T: Value, const N: usize>(
        &self,
        path: &Path<T, N>,
        indices: [u32; N],
        value: T,
        active: Mask,
        site: &'static Site,
    ) {
        if !self.try_store(path.locate(indices), value, site) {
            as_first_lane(active.bits(), move || self.store(path, indices, value, site));
        }
    }
}

impl<M: Memory> Once for M {}

/// Makes a checked access, whose fault is attributed to the first active lane.
#[cold]
#[inline(never)]
fn as_first_lane<R>(active: u32, access: impl FnOnce() -> R) -> R {
    super::value::enter_first_lane(active);
    access()
}

#[cold]
#[inline(never)]
fn load_by_lane<T: Value + Uniform, const N: usize>(
    memory: &impl LaneMemory,
    path: &Path<T, N>,
    indices: &[At; N],
    active: Mask,
    site: &'static Site,
    value: &mut T::Varying,
) {
    for lane in active.each() {
        value.set_lane(lane, memory.with_lane(lane, |memory| memory.load(path, indices.map(|at| at.lane(lane)), site)));
    }
}

#[cold]
#[inline(never)]
fn store_by_lane<T: Value + Uniform, const N: usize>(
    memory: &impl LaneMemory,
    path: &Path<T, N>,
    indices: &[At; N],
    value: &T::Varying,
    active: Mask,
    site: &'static Site,
) {
    for lane in active.each() {
        memory.with_lane(lane, |memory| memory.store(path, indices.map(|at| at.lane(lane)), value.lane(lane), site));
    }
}

#[inline(never)]
fn atomic_by_lane<T: Value + Lane + AtomicValue, const N: usize>(
    memory: &impl LaneMemory,
    path: &Path<T, N>,
    indices: &[At; N],
    operation: Atomic,
    value: &Lanes<T>,
    active: Mask,
    site: &'static Site,
) -> Lanes<T> {
    active.collect(|lane| {
        memory.with_lane(lane, |memory| {
            memory.atomic(path, indices.map(|at| at.lane(lane)), operation, value.lane(lane), site)
        })
    })
}

impl<T: ?Sized> LaneMemory for Buffer<T> {
    type Scalar = Self;

    #[inline(always)]
    fn region(&self) -> Region<'_> {
        Region { words: self.fast_path.words(), length: self.fast_path.bytes() }
    }

    fn with_lane<R>(&self, _: usize, access: impl FnOnce(&Self) -> R) -> R {
        access(self)
    }
}

/// Device addresses take the vector paths only if all active lanes point into one buffer.
impl LaneMemory for Lanes<u64> {
    type Scalar = Device;

    inline_fns! { fn region(&self) -> Region<'_> = Region::default(); }

    #[inline(always)]
    fn with_region<R>(&self, active: Mask, write: bool, access: impl FnOnce(Region, Lanes<u32>) -> R) -> R {
        let [start, upper] = self.to_words().map(Lanes::<u32>);
        let address = self.lane(SetBits(active.bits()).next().unwrap_or(0));
        let is_same_buffer = upper.equal(Lanes::spread(&((address >> 32) as u32))) & (start >> 31).equal(Lanes::zero());
        let refused = (active & !is_same_buffer).any() || write && address::read_only(address) == address;
        device::with_storage(address::split(address).0, |storage| {
            let region =
                storage.filter(|_| !refused).map(|storage| Region { words: &storage.words, length: storage.length });
            simd::outlined(
                #[inline(always)]
                || access(region.unwrap_or_default(), start),
            )
        })
    }

    fn with_lane<R>(&self, lane: usize, access: impl FnOnce(&Device) -> R) -> R {
        access(&device::device(self.lane(lane)))
    }
}
