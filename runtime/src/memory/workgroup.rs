//! The memory that a workgroup shares. One thread runs a whole workgroup, so it is plain cells.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::{Rc, Weak};

use super::access::{Access, Action, Memory};
use super::path::Place;
use super::words::{self, Bits, Sizes, Word};
use super::{Atomic, address};
use crate::check::{Check, Site, Source, current};
use crate::math::convert::{Components, Scalar};
use crate::race::{Clock, Problem, WorkgroupShadow};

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
        self.value.get()
    }

    #[inline(always)]
    fn set(&self, value: u32) {
        self.value.set(value);
    }

    #[inline(always)]
    fn flip(&self, mask: u32) {
        self.value.set(self.value.get() ^ mask);
    }
}

struct State {
    cells: Box<[TrackedWord]>,
    /// The number of the current interval between barriers, from 1. It stays 0 if nothing is checked.
    epoch: Cell<u32>,
    /// Whether atomics have to be checked for reading uninitialised memory.
    tracks_atomics: bool,
    shadow: RefCell<WorkgroupShadow>,
    clock: Clock,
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

/// Makes the current invocation's earlier writes visible to whoever sees its next atomic.
pub fn memory_barrier() {
    std::sync::atomic::fence(std::sync::atomic::Ordering::AcqRel);
    if let Some(workgroup) = current_workgroup() {
        workgroup.clock().fence();
    }
}

/// Puts the outer current workgroup back when it is dropped.
pub(crate) struct Entered(Weak<State>);

impl Drop for Entered {
    fn drop(&mut self) {
        CURRENT.set(std::mem::take(&mut self.0));
    }
}

impl Workgroup {
    /// Memory for groups of `invocations`, with the checks that are on now.
    pub(crate) fn new(info: &WorkgroupInfo, invocations: u32, subgroup_size: u32) -> Self {
        let races = invocations > 1 && info.source.is_on(Check::WorkgroupRace);
        Self::with_checks(info, Clock::new(invocations, subgroup_size), races, info.source.is_on(Check::Uninitialized))
    }

    /// Memory for an invocation outside a run. Uninitialised reads are always tracked, since the options
    /// may change from call to call.
    pub(crate) fn alone(info: &WorkgroupInfo) -> Self {
        let workgroup = Self::with_checks(info, Clock::new(1, 1), false, true);
        workgroup.begin_group();
        workgroup
    }

    fn with_checks(info: &WorkgroupInfo, clock: Clock, races: bool, uninitialized: bool) -> Self {
        let bytes = info.bytes as usize;
        Self(Rc::new(State {
            cells: vec![TrackedWord::default(); bytes.div_ceil(4)].into(),
            epoch: Cell::new((races || uninitialized).into()),
            tracks_atomics: uninitialized,
            shadow: RefCell::new(WorkgroupShadow::new(
                bytes,
                info.granule,
                races,
                uninitialized,
                info.has_subgroup_barriers,
            )),
            clock,
            initialized: info.initialized,
        }))
    }

    pub(crate) fn enter(&self) -> Entered {
        Entered(CURRENT.replace(Rc::downgrade(&self.0)))
    }

    pub(crate) fn clock(&self) -> &Clock {
        &self.0.clock
    }

    pub(super) fn byte_len(&self) -> usize {
        self.0.cells.len() * 4
    }

    /// Clears the memory for the next workgroup.
    pub(crate) fn begin_group(&self) {
        self.0.cells.iter().for_each(|cell| cell.set(0));
        self.0.clock.begin_group();
        for &(offset, length) in self.0.initialized {
            self.mark_initialized(offset as usize, length as usize);
        }
        self.barrier();
    }

    /// Sets the first bytes, before any invocation of the group has started.
    pub(crate) fn initialize(&self, bytes: &[u8]) {
        let bytes = &bytes[..bytes.len().min(self.byte_len())];
        words::write_bytes(&self.0.cells, 0, bytes);
        self.mark_initialized(0, bytes.len());
    }

    fn mark_initialized(&self, offset: usize, length: usize) {
        if length > 0 {
            self.0.shadow.borrow_mut().initialize(&self.0.clock, offset, length);
        }
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        words::to_bytes(&self.0.cells, self.byte_len())
    }

    /// Orders all accesses so far before all later ones.
    pub(crate) fn barrier(&self) {
        let State { cells, epoch, clock, .. } = &*self.0;
        clock.barrier();
        match epoch.get() {
            0 => {}
            u32::MAX => {
                cells.iter().for_each(|cell| cell.settled_in.set(0));
                epoch.set(1);
            }
            count => epoch.set(count + 1),
        }
    }

    /// Performs an access that is known to be in bounds.
    pub(super) fn perform_at(&self, offset: usize, access: &Access) -> Bits {
        let (state, size, site) = (&*self.0, access.scalar_bytes, access.place.site);
        let mut result = Bits::default();
        for (i, at) in access.scalars(offset).enumerate() {
            let old = words::get_unaligned(&state.cells, at, size);
            let (new, outcome) = match access.action {
                Action::Load => (old, state.track_read(at, size, site)),
                Action::Store(bits) => (bits[i], state.track_write(at, size, bits[i] != old, site)),
                Action::Atomic(kind, change) => (change(old), state.track_atomic(at, size, kind)),
            };
            match outcome {
                Ok(()) => {}
                Err(Problem::Uninitialized) => {
                    let message = format_args!("`{}` is read before the workgroup has written it", access.place);
                    access.place.report(Check::Uninitialized, message);
                }
                Err(Problem::Race(conflict)) => access.report_race(Check::WorkgroupRace, &conflict, current::group()),
            }
            words::set_unaligned(&state.cells, at, size, new);
            result[i] = old;
        }
        result
    }
}

impl State {
    #[inline(always)]
    fn track_read(&self, offset: usize, size: usize, site: &'static Site) -> Result<(), Problem> {
        let epoch = self.epoch.get();
        // Only whole words are marked as settled, so an access to part of one marks nothing.
        if epoch != 0 && self.shadow.borrow_mut().read(&self.clock, offset, size, site)? && (offset | size) & 3 == 0 {
            let mut word = offset / 4;
            while word < (offset + size) / 4 {
                self.cells[word].settled_in.set(epoch);
                word += 1;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn track_write(&self, offset: usize, size: usize, changes: bool, site: &'static Site) -> Result<(), Problem> {
        if self.epoch.get() == 0 {
            return Ok(());
        }
        self.shadow.borrow_mut().write(&self.clock, offset, size, changes, site)
    }

    fn track_atomic(&self, offset: usize, size: usize, kind: Atomic) -> Result<(), Problem> {
        self.clock.atomic();
        let was_initialized = self.shadow.borrow_mut().initialize(&self.clock, offset, size);
        if was_initialized || kind == Atomic::Exchange { Ok(()) } else { Err(Problem::Uninitialized) }
    }

    /// Records a read, or returns `false` if it has a problem. That read isn't recorded, so the checked
    /// path finds the problem again and reports it.
    #[inline(never)]
    fn try_track_read(&self, offset: usize, size: usize, site: &'static Site) -> bool {
        let word = offset / 4;
        let is_word = size == 4 && offset & 3 == 0;
        let fast = if is_word { self.shadow.borrow_mut().read_fast(&self.clock, word, site) } else { None };
        let Some(is_settled) = fast else { return self.try_track_any_read(offset, size, site) };
        if is_settled {
            self.cells[word].settled_in.set(self.epoch.get());
        }
        true
    }

    #[inline(never)]
    fn try_track_any_read(&self, offset: usize, size: usize, site: &'static Site) -> bool {
        self.track_read(offset, size, site).is_ok()
    }

    #[inline(never)]
    fn try_track_write(&self, offset: usize, size: usize, changes: bool, site: &'static Site) -> bool {
        self.track_write(offset, size, changes, site).is_ok()
    }
}

impl Memory for Workgroup {
    fn perform(&self, access: &Access) -> Bits {
        let offset = access.place.offset_within(access.bytes(), self.byte_len());
        offset.map(|offset| self.perform_at(offset, access)).unwrap_or_default()
    }

    fn address_of_start(&self, _: &Place) -> u64 {
        CURRENT.set(Rc::downgrade(&self.0));
        address::WORKGROUP_ADDRESS
    }

    fn byte_length(&self, _: &Place) -> u64 {
        self.byte_len() as u64
    }

    #[inline(always)]
    fn try_load<T: Components>(&self, offset: u64, site: &'static Site) -> Option<T> {
        let state = &*self.0;
        let cells = &*state.cells;
        if !words::fits::<T>(offset, cells.len() * 4) {
            return None;
        }
        let (offset, epoch) = (offset as usize, state.epoch.get());
        let value = words::read(cells, offset);
        let mut settled = cells[(offset + T::BYTES - 1) / 4].settled_in.get() >= epoch;
        let mut checked = 0;
        while checked + T::SCALAR_BYTES < T::BYTES || checked + 4 < T::BYTES {
            settled &= cells[(offset + checked) / 4].settled_in.get() >= epoch;
            checked += 4;
        }
        if settled || state.try_track_read(offset, T::BYTES, site) { Some(value) } else { None }
    }

    #[inline(always)]
    fn try_store<T: Components>(&self, offset: u64, value: T, site: &'static Site) -> bool {
        let state = &*self.0;
        if !words::fits::<T>(offset, state.cells.len() * 4) {
            return false;
        }
        let mut i = 0;
        while i < T::COUNT && state.epoch.get() != 0 {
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
        let needs_tracking =
            matches!(kind, Atomic::Exchange) || state.tracks_atomics || state.clock.last_fence().is_some();
        if !words::fits::<T>(offset, state.cells.len() * 4) || needs_tracking && state.epoch.get() != 0 {
            return None;
        }
        let old = words::get(&state.cells, offset as usize, T::BYTES);
        words::set(&state.cells, offset as usize, T::BYTES, change(old));
        Some(old)
    }
}

/// What an access does to one scalar.
#[cfg(feature = "foreign")]
#[derive(Clone, Copy)]
pub enum AccessKind {
    Read,
    Write { changes: bool },
    Atomic(Atomic),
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
        self.0.cells[word].settled_in.get() >= self.0.epoch.get()
    }

    /// Records an access to one scalar. On `false`, the caller must repeat it through `foreign::check_access`.
    #[inline]
    pub fn try_track(&self, kind: AccessKind, offset: usize, size: usize, site: &'static Site) -> bool {
        match kind {
            AccessKind::Read => self.0.try_track_read(offset, size, site),
            AccessKind::Write { changes } => self.0.try_track_write(offset, size, changes, site),
            AccessKind::Atomic(atomic) => self.try_atomic::<u8>(offset as u64, atomic, |old| old).is_some(),
        }
    }
}

impl fmt::Debug for Workgroup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Workgroup({} bytes)", self.byte_len())
    }
}
