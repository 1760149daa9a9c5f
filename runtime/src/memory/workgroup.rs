//! The memory that a workgroup shares. One thread runs a whole workgroup, so it is plain cells.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::{Rc, Weak};

use super::access::{Access, Action, Memory};
use super::path::Place;
use super::words::{self, Bits, Sizes, Word};
use super::{Atomic, address};
use crate::check::{Check, Site, Source, device};
use crate::direct::DirectCell;
use crate::math::convert::{Components, Scalar};
use crate::race::{Class, Detector, Kind, Problem, Semantics, WorkgroupShadow};

/// What an entry point declares about its workgroup memory.
pub(crate) struct WorkgroupInfo {
    pub(crate) source: &'static Source,
    pub(crate) bytes: u32,
    /// The size of the smallest scalar in it.
    pub(crate) granule: u32,
    /// The offset and length of each variable with an initializer.
    pub(crate) initialized: &'static [(u32, u32)],
    pub(crate) has_subgroup_barriers: bool,
}

#[derive(Clone, Default)]
struct TrackedWord {
    value: Cell<u32>,
    /// The last epoch in which the word was settled (see `race`). During that epoch, its reads skip the
    /// race check.
    settled_in: Cell<u32>,
}

impl Word for TrackedWord {
    #[inline(always)]
    fn get(&self) -> u32 {
        self.value.read()
    }

    #[inline(always)]
    fn set(&self, value: u32) {
        self.value.write(value);
    }

    #[inline(always)]
    fn set_part(&self, at: usize, size: usize, value: u32) {
        let changed = (self.value.read() >> (8 * at) ^ value) & words::low_mask(size) as u32;
        self.value.write(self.value.read() ^ changed << (8 * at));
    }
}

struct State {
    cells: Box<[TrackedWord]>,
    /// The number of the current interval between barriers, from 1. It stays 0 if nothing is checked.
    epoch: Cell<u32>,
    /// Whether the shadow must hear of every atomic.
    tracks_atomics: bool,
    shadow: RefCell<WorkgroupShadow>,
    detector: Rc<Detector>,
    unset_word: u32,
    initialized: &'static [(u32, u32)],
}

/// A handle to one workgroup's memory.
#[derive(Clone)]
pub struct Workgroup(Rc<State>);

thread_local! {
    /// The running workgroup. Outside a run, it is the memory of the last `Invocation` that took a pointer
    /// into its own.
    static CURRENT: RefCell<Weak<State>> = const { RefCell::new(Weak::new()) };
}

/// The memory that `WORKGROUP_HANDLE` refers to on this thread.
pub(super) fn current_workgroup() -> Option<Workgroup> {
    CURRENT.with_borrow(Weak::upgrade).map(Workgroup)
}

/// Puts the outer current workgroup back when it is dropped.
pub(crate) struct Entered(Weak<State>);

impl Drop for Entered {
    fn drop(&mut self) {
        CURRENT.set(std::mem::take(&mut self.0));
    }
}

impl Workgroup {
    /// Memory for the groups of the run that `detector` checks.
    pub(crate) fn new(info: &WorkgroupInfo, detector: Rc<Detector>) -> Self {
        let bytes = info.bytes as usize;
        let shadow = WorkgroupShadow::new(&detector, info.source, bytes, info.granule, info.has_subgroup_barriers);
        Self(Rc::new(State {
            cells: vec![TrackedWord::default(); bytes.div_ceil(4)].into(),
            epoch: Cell::new(shadow.is_needed().into()),
            tracks_atomics: detector.finds_uninitialized || detector.records_atomics,
            shadow: RefCell::new(shadow),
            detector,
            unset_word: device::unset_word(),
            initialized: info.initialized,
        }))
    }

    /// Memory for an invocation outside a run.
    pub(crate) fn alone(info: &WorkgroupInfo) -> Self {
        let workgroup = Self::new(info, Rc::new(Detector::alone(info.source)));
        workgroup.begin_group();
        workgroup
    }

    pub(crate) fn enter(&self) -> Entered {
        Entered(CURRENT.replace(Rc::downgrade(&self.0)))
    }

    pub(crate) fn detector(&self) -> &Detector {
        &self.0.detector
    }

    pub(super) fn byte_len(&self) -> usize {
        self.0.cells.len() * 4
    }

    /// Clears the memory for the next workgroup.
    pub(crate) fn begin_group(&self) {
        let unset = self.0.unset_word;
        let mut rest = &*self.0.cells;
        while let [cell, others @ ..] = rest {
            cell.set(unset);
            rest = others;
        }
        self.0.detector.begin_group();
        for &(offset, length) in self.0.initialized {
            if unset != 0 {
                words::write_bytes(&self.0.cells, offset as usize, &vec![0; length as usize]);
            }
            self.mark_initialized(offset as usize, length as usize);
        }
        self.next_epoch();
    }

    /// Sets the first bytes, before any invocation of the group has started.
    pub(crate) fn initialize(&self, bytes: &[u8]) {
        let bytes = &bytes[..bytes.len().min(self.byte_len())];
        words::write_bytes(&self.0.cells, 0, bytes);
        self.mark_initialized(0, bytes.len());
    }

    fn mark_initialized(&self, offset: usize, length: usize) {
        if length > 0 {
            self.0.shadow.borrow_mut().initialize(&self.0.detector.clock, offset, length);
        }
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        words::to_bytes(&self.0.cells, self.byte_len())
    }

    /// A control barrier of the whole group.
    pub(crate) fn barrier(&self, semantics: Semantics) {
        self.0.detector.barrier(semantics);
        self.next_epoch();
    }

    fn next_epoch(&self) {
        let State { cells, epoch, .. } = &*self.0;
        match epoch.read() {
            0 => {}
            u32::MAX => {
                cells.iter().for_each(|cell| cell.settled_in.write(0));
                epoch.write(1);
            }
            count => epoch.write(count + 1),
        }
    }

    /// Performs an access that is known to be in bounds.
    pub(super) fn perform_at(&self, offset: usize, access: &Access) -> Bits {
        let (cells, size) = (&self.0.cells, access.scalar_bytes);
        let mut result = Bits::default();
        for (i, at) in access.scalars(offset).enumerate() {
            result[i] = words::get_unaligned(cells, at, size);
            if let Some(kind) = access.kind(i, result[i]) {
                self.track((at, size), kind, &access.place);
            }
            match access.action {
                Action::Load => {}
                Action::Store(bits) => words::set_unaligned(cells, at, size, bits[i]),
                Action::Atomic(_, change) => words::set_unaligned(cells, at, size, change(result[i])),
            }
        }
        result
    }

    /// Records an access to the scalar with this offset and size, and reports its problems.
    pub(crate) fn track(&self, bytes: (usize, usize), kind: Kind, place: &Place) {
        self.0.track(bytes, kind, place.site, &mut |problem| {
            match problem {
                Problem::Race(conflict) => conflict.report(place.variable(), place),
                Problem::Uninitialized => place.report(
                    Check::Uninitialized,
                    format_args!("`{place}` is read before the workgroup has written it"),
                ),
            }
            true
        });
        if kind.is_atomic() && self.0.detector.clock.heeds_atomics() {
            self.0.detector.clock.atomic(Class::Workgroup, bytes.0, kind.is_atomic_write());
        }
    }
}

impl State {
    /// Records an access, and gives each problem to `found`, which says whether to go on. Returns whether it did.
    fn track(
        &self,
        bytes @ (offset, size): (usize, usize),
        kind: Kind,
        site: &'static Site,
        found: &mut dyn FnMut(Problem) -> bool,
    ) -> bool {
        let epoch = self.epoch.read();
        if epoch == 0 {
            return true;
        }
        let is_settled = self.shadow.borrow_mut().access(&self.detector.clock, bytes, kind, site, found);
        // Only whole words are marked as settled, so an access to part of one marks nothing.
        if is_settled == Some(true) && (offset | size) & 3 == 0 {
            self.cells[offset / 4..(offset + size) / 4].iter().for_each(|cell| cell.settled_in.write(epoch));
        }
        is_settled.is_some()
    }

    /// Records a read of `count` scalars, or returns `false` if it has a problem. The checked path then finds
    /// the problem again, and reports it.
    #[inline(never)]
    fn try_track_read(&self, offset: usize, size: usize, count: usize, site: &'static Site) -> bool {
        let mut i = 0;
        while i < count {
            let at = offset + i * size;
            let is_fine = match size == 4 && at & 3 == 0 {
                _ if site.discards(i) => true,
                true => self.try_track_word_read(&self.cells[at / 4], at / 4, site),
                false => self.try_track(at, size, Kind::Read, site),
            };
            if !is_fine {
                return false;
            }
            i += 1;
        }
        true
    }

    /// The same for one word, which is in `cell`. It is most of what the default checks cost, so it has no loop
    /// and no way to panic.
    #[inline(never)]
    fn try_track_word_read(&self, cell: &TrackedWord, word: usize, site: &'static Site) -> bool {
        if site.discards(0) {
            return true;
        }
        let is_settled = match self.shadow.try_borrow_mut() {
            Ok(mut shadow) => shadow.read_fast(&self.detector.clock, word, site),
            Err(_) => None,
        };
        match is_settled {
            Some(true) => cell.settled_in.write(self.epoch.read()),
            Some(false) => {}
            None => return self.try_track(word * 4, 4, Kind::Read, site),
        }
        true
    }

    #[inline(never)]
    fn try_track_write(&self, offset: usize, size: usize, changes: bool, site: &'static Site) -> bool {
        let is_word = size == 4 && offset & 3 == 0;
        is_word && self.shadow.borrow_mut().write_fast(&self.detector.clock, offset / 4, changes, site)
            || self.try_track(offset, size, Kind::of_write(changes), site)
    }

    #[inline(never)]
    fn try_track(&self, offset: usize, size: usize, kind: Kind, site: &'static Site) -> bool {
        self.track((offset, size), kind, site, &mut |_| false)
    }
}

impl Memory for Workgroup {
    fn perform(&self, access: &Access) -> Bits {
        let Some(offset) = access.place.offset_within(access.bytes(), self.byte_len()) else {
            access.place.report_outside(access.bytes(), self.byte_len());
            return Bits::default();
        };
        self.perform_at(offset, access)
    }

    fn address_of_start(&self, _: &Place) -> u64 {
        CURRENT.set(Rc::downgrade(&self.0));
        address::WORKGROUP_ADDRESS
    }

    fn byte_length(&self, _: &Place) -> u64 {
        self.byte_len() as u64
    }

    #[inline(always)]
    fn try_load_bits<T: Components>(&self, offset: u64, site: &'static Site) -> Option<u64> {
        if T::BYTES != 4 {
            return self.try_load::<T>(offset, site).map(|value| value.component(0).to_raw());
        }
        let state = &*self.0;
        let cells = &*state.cells;
        if (offset & 3 != 0) | (offset >> 2 >= cells.len() as u64) {
            return None;
        }
        let cell = &cells[(offset >> 2) as usize];
        if cell.settled_in.read() < state.epoch.read() && !state.try_track_word_read(cell, (offset >> 2) as usize, site)
        {
            return None;
        }
        Some(cell.value.read() as u64)
    }

    #[inline(always)]
    fn try_load<T: Components>(&self, offset: u64, site: &'static Site) -> Option<T> {
        let state = &*self.0;
        let cells = &*state.cells;
        if !words::fits::<T>(offset, cells.len() * 4) {
            return None;
        }
        let (offset, epoch) = (offset as usize, state.epoch.read());
        let mut settled = cells[(offset + T::BYTES - 1) / 4].settled_in.read() >= epoch;
        let mut checked = 0;
        while checked + T::SCALAR_BYTES < T::BYTES || checked + 4 < T::BYTES {
            settled &= cells[(offset + checked) / 4].settled_in.read() >= epoch;
            checked += 4;
        }
        if !settled && !state.try_track_read(offset, T::SCALAR_BYTES, T::COUNT, site) {
            return None;
        }
        Some(words::read(cells, offset))
    }

    #[inline(always)]
    fn try_store<T: Components>(&self, offset: u64, value: T, site: &'static Site) -> bool {
        let state = &*self.0;
        if !words::fits::<T>(offset, state.cells.len() * 4) {
            return false;
        }
        let mut i = 0;
        while i < T::COUNT && state.epoch.read() != 0 {
            let at = offset as usize + i * T::SCALAR_BYTES;
            let changes = words::get(&state.cells, at, T::SCALAR_BYTES) != value.component(i).to_raw();
            if !state.try_track_write(at, T::SCALAR_BYTES, changes, site) {
                return false;
            }
            i += 1;
        }
        words::write(&state.cells, offset as usize, value);
        true
    }

    #[inline(always)]
    fn try_atomic<T: Components>(&self, offset: u64, kind: Atomic, change: impl Fn(u64) -> u64) -> Option<u64> {
        let state = &*self.0;
        let cells = &*state.cells;
        let is_tracked = (state.tracks_atomics || matches!(kind, Atomic::Exchange)) && state.epoch.read() != 0;
        if is_tracked || state.detector.clock.heeds_atomics() || !words::fits::<T>(offset, cells.len() << 2) {
            return None;
        }
        if T::BYTES == 4 {
            let cell = &cells[(offset >> 2) as usize].value;
            let old = cell.read() as u64;
            cell.write(change(old) as u32);
            return Some(old);
        }
        let old = words::read::<T, _>(cells, offset as usize).component(0).to_raw();
        words::write(cells, offset as usize, T::splat_raw(change(old)));
        Some(old)
    }
}

/// The race check alone, for C code, which keeps the bytes itself.
#[cfg(feature = "foreign")]
impl Workgroup {
    /// The number of the current interval between barriers, from 1. It stays 0 if nothing is checked.
    pub fn epoch(&self) -> &Cell<u32> {
        &self.0.epoch
    }

    /// Whether reads of this word can skip the race check until the next barrier.
    #[inline]
    pub fn is_settled(&self, word: usize) -> bool {
        self.0.cells[word].settled_in.read() >= self.0.epoch.read()
    }

    /// Records a read of `count` scalars. On `false`, the caller must repeat it as a `foreign::Access`.
    #[inline]
    pub fn try_track_read(&self, offset: usize, size: usize, count: usize, site: &'static Site) -> bool {
        self.0.try_track_read(offset, size, count, site)
    }

    /// The same for a write of one scalar.
    #[inline]
    pub fn try_track_write(&self, offset: usize, size: usize, changes: bool, site: &'static Site) -> bool {
        self.0.try_track_write(offset, size, changes, site)
    }
}

impl fmt::Debug for Workgroup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Workgroup({} bytes)", self.byte_len())
    }
}
