//! Logical time, and which accesses of a run are ordered.
//!
//! There are two answers. The *exact* order is the memory model's, with a relation for each storage class. It
//! is kept only for [`Check::MemorySemantics`](crate::check::Check). The *lenient* order, which the race
//! checks themselves use, is the same relation for a shader whose barriers and atomics do all that they might
//! be meant to:
//! - Every barrier covers all memory, and a memory barrier has the widest scope.
//! - All atomics are on one location, and each of them acquires.
//! - Between groups, a whole group counts as one invocation.

use std::cell::{Cell, RefCell};

use super::happens_before::HappensBefore;
use super::history::{Event, Kind};
use super::{Class, MemoryScope, Semantics};
use crate::check::{Site, current};
use crate::direct::{DirectCell, Local};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Ordered,
    OnlyLeniently,
    Unordered,
}

/// The groups of a run that has shadow memory for buffers or images.
#[derive(Default)]
struct Groups {
    /// When each started, in the order in which they ran.
    starts: Vec<u64>,
    /// Those that have released anything, each with the time of the last memory barrier that an atomic followed.
    releases: Vec<(u64, u64)>,
    current_has_acquired: bool,
}

/// Time on one thread. It advances at every barrier and atomic. It is never reset, so the shadow memory
/// needn't be cleared between workgroups.
pub(crate) struct Clock {
    now: Cell<u64>,
    group_start: Cell<u64>,
    last_barrier: Cell<u64>,
    last_fence: Cell<u64>,
    /// The index of the running invocation.
    invocation: Local<Cell<u32>>,
    subgroup_shift: u32,
    always_heeds_atomics: bool,
    lenient: RefCell<HappensBefore>,
    /// By [`Class`], or else empty.
    exact: Box<[RefCell<HappensBefore>]>,
    groups: Option<RefCell<Groups>>,
}

impl Clock {
    pub(super) fn new(invocations: u32, subgroup_size: u32, is_exact: bool, spans_groups: bool) -> Self {
        let relation = |spans_groups| RefCell::new(HappensBefore::new(invocations, subgroup_size, spans_groups));
        let classes = Class::ALL.into_iter().filter(|_| is_exact);
        Self {
            now: Cell::new(1),
            group_start: Cell::new(1),
            last_barrier: Cell::new(1),
            last_fence: Cell::new(0),
            invocation: current::index_cell(),
            subgroup_shift: subgroup_size.ilog2(),
            always_heeds_atomics: is_exact || spans_groups,
            lenient: relation(false),
            exact: classes.map(|class| relation(spans_groups && class != Class::Workgroup)).collect(),
            groups: spans_groups.then(RefCell::default),
        }
    }

    fn tick(&self) -> u64 {
        self.now.set(self.now.read() + 1);
        self.now.read()
    }

    fn each_exact(&self, semantics: Semantics, change: impl Fn(&mut HappensBefore, Semantics)) {
        for (relation, class) in self.exact.iter().zip(Class::ALL) {
            change(&mut relation.borrow_mut(), semantics.for_class(class));
        }
    }

    /// Memory that starts out defined was written at [`Self::group_start`], before all that the group does.
    pub(super) fn begin_group(&self) {
        self.group_start.set(self.tick());
        let now = self.tick();
        self.last_barrier.set(now);
        let group = self.groups.as_ref().map_or(0, |groups| {
            let mut groups = groups.borrow_mut();
            groups.starts.push(now);
            groups.current_has_acquired = false;
            groups.starts.len() as u64 - 1
        });
        self.lenient.borrow_mut().restart(group, now);
        self.exact.iter().for_each(|relation| relation.borrow_mut().restart(group, now));
    }

    pub(super) fn barrier(&self, semantics: Semantics) {
        let now = self.tick();
        self.last_barrier.set(now);
        self.lenient.borrow_mut().restart(0, now);
        if [Class::Buffer, Class::Image]
            .iter()
            .any(|&class| semantics.for_class(class).releases_to(MemoryScope::Device))
        {
            self.last_fence.set(now);
        }
        self.each_exact(semantics, |relation, semantics| relation.barrier(semantics, now));
    }

    pub(super) fn subgroup_barrier(&self, subgroup: usize, semantics: Semantics) {
        let (now, is_fence) = (self.tick(), semantics.releases_to(MemoryScope::Workgroup));
        if is_fence {
            self.last_fence.set(now);
        }
        let scope = if is_fence { MemoryScope::Workgroup } else { MemoryScope::Subgroup };
        self.lenient.borrow_mut().subgroup_barrier(subgroup, Semantics::of_all_memory(scope), now);
        self.each_exact(semantics, |relation, semantics| relation.subgroup_barrier(subgroup, semantics, now));
    }

    /// A memory barrier of the current invocation.
    pub(super) fn fence(&self, semantics: Semantics) {
        let (now, invocation) = (self.tick(), current::index());
        self.last_fence.set(now);
        self.lenient.borrow_mut().fence(invocation, Semantics::of_all_memory(MemoryScope::Workgroup), now);
        self.each_exact(semantics, |relation, semantics| relation.fence(invocation, semantics, now));
    }

    /// Whether an atomic can order anything now. If not, the clock needn't hear of it.
    #[inline(always)]
    pub(crate) fn heeds_atomics(&self) -> bool {
        (self.last_fence.read() > self.last_barrier.read()) | self.always_heeds_atomics
    }

    /// An atomic of the current invocation on `location`, which is an address or an offset in workgroup memory.
    pub(crate) fn atomic(&self, class: Class, location: usize, writes: bool) {
        let (now, invocation, last_fence) = (self.tick(), current::index(), self.last_fence.read());
        if last_fence > self.last_barrier.read() {
            let mut lenient = self.lenient.borrow_mut();
            lenient.atomic(invocation, 0, MemoryScope::Workgroup, true, now);
            lenient.fence(invocation, Semantics::acquire(MemoryScope::Workgroup), now);
        }
        if let Some(groups) = &self.groups {
            let Groups { starts, releases, current_has_acquired } = &mut *groups.borrow_mut();
            *current_has_acquired = true;
            if last_fence > self.group_start.read() {
                let group = starts.len() as u64 - 1;
                releases.pop_if(|last| last.0 == group);
                releases.push((group, last_fence));
            }
        }
        let widest = if class == Class::Workgroup { MemoryScope::Workgroup } else { MemoryScope::Device };
        self.exact.iter().for_each(|relation| relation.borrow_mut().atomic(invocation, location, widest, writes, now));
    }

    #[inline(always)]
    pub(super) fn group_start(&self) -> u64 {
        self.group_start.read()
    }

    #[inline(always)]
    pub(super) fn last_barrier(&self) -> u64 {
        self.last_barrier.read()
    }

    pub(super) fn is_exact(&self) -> bool {
        !self.exact.is_empty()
    }

    /// An access by the current invocation.
    #[inline(always)]
    pub(super) fn event(&self, kind: Kind, site: &'static Site) -> Event {
        Event { time: self.now.read(), invocation: self.invocation.read(), kind, site: Some(site) }
    }

    /// How many groups ran before the one that made an access to a buffer or an image.
    pub(super) fn group_of(&self, event: &Event) -> u64 {
        let position = |groups: &RefCell<Groups>| groups.borrow().starts.partition_point(|&start| start <= event.time);
        self.groups.as_ref().map_or(0, position).saturating_sub(1) as u64
    }

    /// How far apart two invocations are, from 0 for the same one to 3 for those of different groups. `later`
    /// is of the current group.
    #[inline]
    pub(super) fn distance(&self, earlier: &Event, later: &Event) -> u32 {
        let difference = earlier.invocation ^ later.invocation;
        match earlier.time < self.group_start.read() {
            true => 3,
            false => u32::from(difference != 0) + u32::from(self.spans_subgroups(difference)),
        }
    }

    /// Whether two invocations whose indices differ in these bits are of different subgroups.
    #[inline(always)]
    pub(super) fn spans_subgroups(&self, difference: u32) -> bool {
        difference >> self.subgroup_shift != 0
    }

    /// Whether `earlier` happens before `later`, which is the current access to memory of `class`.
    #[inline(always)]
    pub(super) fn order(&self, class: Class, earlier: &Event, later: &Event) -> Order {
        let is_plain = match earlier.time < self.group_start.read() {
            // Each group has workgroup memory of its own.
            true => earlier.time == 0 || matches!(class, Class::Workgroup),
            false => {
                earlier.invocation == later.invocation
                    || earlier.time < self.last_barrier.read() && self.exact.is_empty()
            }
        };
        if is_plain { Order::Ordered } else { self.look_up_order(class, earlier, later) }
    }

    fn look_up_order(&self, class: Class, earlier: &Event, later: &Event) -> Order {
        let group = if class == Class::Workgroup { 0 } else { self.group_of(earlier) };
        let holds_in =
            |relation: &RefCell<HappensBefore>| relation.borrow().is_before(earlier, group, later.invocation);
        let exact = self.exact.get(class as usize);
        if exact.is_some_and(holds_in) {
            return Order::Ordered;
        }
        let is_lenient = match &self.groups {
            Some(groups) if earlier.time < self.group_start.read() => {
                let Groups { releases, current_has_acquired, .. } = &*groups.borrow();
                let release = releases.binary_search_by_key(&group, |release| release.0);
                *current_has_acquired
                    && release.is_ok_and(|at| earlier.time < releases[at].1 || earlier.kind.is_atomic())
            }
            _ => holds_in(&self.lenient),
        };
        match (is_lenient, exact) {
            (true, None) => Order::Ordered,
            (true, Some(_)) => Order::OnlyLeniently,
            (false, _) => Order::Unordered,
        }
    }
}
