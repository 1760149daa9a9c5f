//! Which accesses in a workgroup happen before which.

use std::cell::Cell;

use super::history::Event;
use crate::check::{Site, current};

/// The times at which one invocation released its accesses, and acquired those of others.
#[derive(Clone, Copy, Default)]
struct SyncTimes {
    last_fence: u64,
    /// The last fence that an atomic followed: the accesses before it are released.
    released_before: u64,
    /// The time of that atomic.
    released_at: u64,
    last_atomic: u64,
}

/// Logical time on one thread. It advances at every barrier, fence and atomic. It is never reset, so the
/// shadow memory needn't be cleared between workgroups.
pub(crate) struct Clock {
    now: Cell<u64>,
    group_start: Cell<u64>,
    last_barrier: Cell<u64>,
    last_fence: Cell<u64>,
    subgroup_shift: u32,
    /// The time of each subgroup's last barrier.
    subgroup_barriers: Box<[Cell<u64>]>,
    sync_times: Box<[Cell<SyncTimes>]>,
}

impl Clock {
    pub(crate) fn new(invocations: u32, subgroup_size: u32) -> Self {
        Self {
            now: Cell::new(1),
            group_start: Cell::new(1),
            last_barrier: Cell::new(1),
            last_fence: Cell::new(0),
            subgroup_shift: subgroup_size.ilog2(),
            subgroup_barriers: vec![Cell::new(0); invocations.div_ceil(subgroup_size) as usize].into(),
            sync_times: vec![Cell::default(); invocations as usize].into(),
        }
    }

    fn tick(&self) -> u64 {
        self.now.set(self.now.get() + 1);
        self.now.get()
    }

    pub(crate) fn begin_group(&self) {
        self.barrier();
        self.group_start.set(self.now.get());
    }

    pub(crate) fn barrier(&self) {
        self.last_barrier.set(self.tick());
    }

    pub(crate) fn subgroup_barrier(&self, subgroup: usize) {
        self.subgroup_barriers[subgroup].set(self.tick());
    }

    /// A memory barrier of the current invocation.
    pub(crate) fn fence(&self) {
        let now = self.tick();
        self.last_fence.set(now);
        self.update_sync_times(|times| times.last_fence = now);
    }

    /// An atomic of the current invocation. It releases what came before the invocation's last
    /// fence, and acquires what others have released. That is more than the memory model promises,
    /// so a correct lock is never called a race.
    pub(crate) fn atomic(&self) {
        let now = self.tick();
        self.update_sync_times(|times| {
            if times.released_before != times.last_fence {
                (times.released_before, times.released_at) = (times.last_fence, now);
            }
            times.last_atomic = now;
        });
    }

    fn update_sync_times(&self, change: impl FnOnce(&mut SyncTimes)) {
        if let Some(cell) = self.sync_times.get(current::index() as usize) {
            let mut times = cell.get();
            change(&mut times);
            cell.set(times);
        }
    }

    /// The time of the current group's last fence, if it has had one.
    #[inline(always)]
    pub(crate) fn last_fence(&self) -> Option<u64> {
        let time = self.last_fence.get();
        if time > self.group_start.get() { Some(time) } else { None }
    }

    #[inline(always)]
    pub(super) fn group_start(&self) -> u64 {
        self.group_start.get()
    }

    #[inline(always)]
    pub(super) fn last_barrier(&self) -> u64 {
        self.last_barrier.get()
    }

    #[inline(always)]
    pub(super) fn subgroup_of(&self, event: &Event) -> usize {
        (event.invocation >> self.subgroup_shift) as usize
    }

    /// An access by the current invocation.
    #[inline(always)]
    pub(super) fn event(&self, site: &'static Site) -> Event {
        Event { time: self.now.get(), invocation: current::index(), site: Some(site) }
    }

    /// Whether `earlier` happens before `later`, which is the current access. Accesses of earlier groups
    /// always do.
    #[inline(always)]
    pub(super) fn happens_before(&self, earlier: &Event, later: &Event) -> bool {
        earlier.time < self.last_barrier.get()
            || earlier.invocation == later.invocation
            || earlier.time != later.time && self.is_synchronized(earlier, later)
    }

    /// Whether a subgroup barrier, or a release and an acquire, lie between two invocations' accesses.
    fn is_synchronized(&self, earlier: &Event, later: &Event) -> bool {
        let subgroup = self.subgroup_of(later);
        let last_subgroup_barrier = self.subgroup_barriers.get(subgroup).map_or(0, Cell::get);
        if subgroup == self.subgroup_of(earlier) && earlier.time < last_subgroup_barrier {
            return true;
        }
        let times = |event: &Event| self.sync_times.get(event.invocation as usize).map(Cell::get).unwrap_or_default();
        let (releaser, acquirer) = (times(earlier), times(later));
        earlier.time < releaser.released_before && releaser.released_at < acquirer.last_atomic
    }
}
