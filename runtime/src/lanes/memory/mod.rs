//! Loads and stores at an address for each lane.
//!
//! There are three paths. Scalars at neighbouring addresses take one inlined vector access. Any other
//! access in bounds is a gather or a scatter, out of line. The rest goes lane by lane to the scalar code,
//! which reports the fault.

mod vectors;
mod workgroup;

use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

pub use vectors::{At, each, same};
use vectors::{gather, load_nearby, locate, scatter, store_consecutive, within};
pub(super) use vectors::{gather_words, load_2x2, scatter_words};
pub use workgroup::Workgroup;

use super::convert::from_words;
use super::simd::{self, SetBits, WIDTH};
use super::value::{Components, Lane, Lanes, Mask, Uniform, Varied};
use crate::check::Site;
use crate::math::convert::Components as Value;
use crate::math::scalar::inline_fns;
use crate::math::traits::Compare;
use crate::memory::access::Memory;
use crate::memory::device::{self, Device};
use crate::memory::path::Path;
use crate::memory::words::{self, Sizes};
use crate::memory::{Atomic, AtomicValue, Buffer, address};

/// Bytes that lanes may access without the scalar code's checks.
#[derive(Clone, Copy, Default)]
pub struct Region<'a> {
    words: &'a [AtomicU32],
    length: usize,
}

/// A buffer, workgroup memory, or what device addresses point at.
pub trait LaneMemory: Sized {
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
        simd::outlined(
            #[inline(always)]
            move || {
                let offsets = locate(path, &indices);
                let gathered = self.with_region(
                    active,
                    false,
                    #[inline(always)]
                    |region, start| Some(gather(region.words, within::<T>(&offsets, start, region.length, active)?)),
                );
                match gathered {
                    Some(value) => value,
                    None => load_by_lane(self, path, &indices, active, site),
                }
            },
        )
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
        simd::outlined(
            #[inline(always)]
            move || {
                let Region { words, length } = self.region();
                let (lanes, lane) = (active.bits(), active.bits().trailing_zeros() as usize % WIDTH);
                // A single active lane is common, as under `if (id == 0)`, and takes a scalar store.
                if lanes & (lanes - 1) == 0 && T::SCALAR_BYTES >= 4 {
                    let offset = path.locate(std::array::from_fn(|at| indices[at].lane(lane)));
                    if words::fits::<T>(offset, length) {
                        return words::write(words, offset as usize, value.lane(lane));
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
                    store_by_lane(self, path, &indices, &value, active, site);
                }
            },
        )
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
        T: Value + Lane + AtomicValue,
    {
        let (Region { words, length }, mut old) = (self.region(), Lanes::zero());
        if T::BYTES == 4
            && let Some(offsets) = within::<T>(&locate(path, &indices), Lanes::zero(), length, active)
        {
            let (index, active) = (offsets >> 2, active.bits());
            if indices.iter().all(|at| !at.varies) {
                // A counter that all lanes share takes one atomic update.
                let word = &words[index.lane(active.trailing_zeros() as usize % WIDTH) as usize];
                Self::update(word, |first| {
                    let step = |sum: T, lane| {
                        old.set_lane(lane, sum);
                        sum.apply(operation, value.lane(lane))
                    };
                    SetBits(active).fold(T::from_raw(first.into()), step).to_raw() as u32
                });
                return old;
            }
            let index = simd::in_memory(&index.0);
            let mut update = |lane: usize| {
                let change = |old: u32| T::from_raw(old.into()).apply(operation, value.lane(lane)).to_raw() as u32;
                old.set_lane(lane, T::from_raw(Self::update(&words[index[lane] as usize], change).into()));
            };
            if active.count_ones() as usize == WIDTH {
                (0..WIDTH).for_each(update)
            } else {
                SetBits(active).for_each(&mut update)
            }
            return old;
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

    /// Changes a word atomically, and gives its old value.
    #[inline(always)]
    fn update(word: &AtomicU32, change: impl FnMut(u32) -> u32) -> u32 {
        word.update(SeqCst, SeqCst, change)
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
) -> T::Varying {
    let mut value = T::Varying::zero();
    for lane in active.each() {
        value.set_lane(lane, memory.with_lane(lane, |memory| memory.load(path, indices.map(|at| at.lane(lane)), site)));
    }
    value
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
        match &self.storage {
            Some(storage) => Region { words: &storage.words, length: self.fast_path_bytes },
            None => Region::default(),
        }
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
