//! The accesses to one piece of memory that a later one could race with, and which of them conflict.
//!
//! A *history* is a few slots, each with the last access of some kinds. Where accesses don't conflict with
//! each other, as reads don't, two are kept: if they are by different invocations, then at least one is not by
//! the invocation that writes next, and shows the race.

use std::collections::HashMap;
use std::fmt;

use super::clock::Order;
use super::{Class, Clock};
use crate::check::current::{self, Group};
use crate::check::{Check, Site, allow, report};

/// What an access does. A *silent* one stores the value that is already there, so a read gets the same before
/// and after it, and it conflicts only as a read does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Read,
    Write,
    SilentWrite,
    /// These five are atomics that may meet others in any order: a load, and a read-modify-write or a store
    /// that hands something over.
    Poll,
    Update,
    SilentUpdate,
    Replace,
    SilentReplace,
    /// These three are atomics that hand nothing over, and so need a barrier as plain accesses do.
    Load,
    Store,
    SilentStore,
}

impl Kind {
    pub(super) const ALL: [Kind; 11] = {
        use Kind::*;
        [Read, Write, SilentWrite, Poll, Update, SilentUpdate, Replace, SilentReplace, Load, Store, SilentStore]
    };

    #[inline(always)]
    pub(crate) fn of_write(changes: bool) -> Kind {
        if changes { Kind::Write } else { Kind::SilentWrite }
    }

    /// The kind of an atomic. One that doesn't `read` stores its operand, whatever was there.
    pub(crate) fn of_atomic((reads, writes): (bool, bool), changes: bool, site: &Site) -> Kind {
        match (site.needs_barrier, reads, changes) {
            (true, true, false) => Kind::Load,
            (true, false, true) => Kind::Store,
            (true, false, false) => Kind::SilentStore,
            _ if !writes => Kind::Poll,
            (_, true, true) => Kind::Update,
            (_, true, false) => Kind::SilentUpdate,
            (_, false, true) => Kind::Replace,
            (_, false, false) => Kind::SilentReplace,
        }
    }

    /// Memory that nothing has written may hold anything, so no store to it is silent.
    #[inline(always)]
    pub(super) fn on_unset_memory(self) -> Kind {
        match self {
            Kind::SilentWrite => Kind::Write,
            Kind::SilentStore => Kind::Store,
            Kind::SilentReplace => Kind::Replace,
            other => other,
        }
    }

    #[inline(always)]
    pub(crate) fn is_atomic(self) -> bool {
        !matches!(self, Kind::Read | Kind::Write | Kind::SilentWrite)
    }

    pub(crate) fn is_atomic_write(self) -> bool {
        self.is_atomic() && !matches!(self, Kind::Poll | Kind::Load)
    }

    /// Whether it needs the memory to have a value.
    #[inline(always)]
    pub(super) fn reads(self) -> bool {
        matches!(self, Kind::Read | Kind::Poll | Kind::Load | Kind::Update | Kind::SilentUpdate)
    }

    #[inline(always)]
    fn changes(self) -> bool {
        matches!(self, Kind::Write | Kind::Update | Kind::Replace | Kind::Store)
    }

    fn needs_barrier(self) -> bool {
        matches!(self, Kind::Load | Kind::Store | Kind::SilentStore)
    }

    /// Its first slot, and whether it has a second.
    #[inline(always)]
    fn slots(self) -> (usize, bool) {
        match self {
            Kind::Write => (WRITE, false),
            Kind::Read | Kind::SilentWrite => (READS, true),
            Kind::Store => (3, false),
            Kind::Update | Kind::Replace => (4, true),
            Kind::Load | Kind::SilentStore => (6, true),
            Kind::Poll | Kind::SilentUpdate | Kind::SilentReplace => (8, false),
        }
    }

    /// What it did, and what it does.
    fn verbs(self) -> [&'static str; 2] {
        match self {
            Kind::Read => ["read it", "reads it"],
            Kind::Write | Kind::SilentWrite => ["wrote it", "writes it"],
            Kind::Poll | Kind::Load => ["read it atomically", "reads it atomically"],
            Kind::Update | Kind::SilentUpdate => ["updated it atomically", "updates it atomically"],
            Kind::Replace | Kind::SilentReplace | Kind::Store | Kind::SilentStore => {
                ["wrote it atomically", "writes it atomically"]
            }
        }
    }
}

pub(super) const WRITE: usize = 0;
pub(super) const READS: usize = 1;
/// The length of a history without atomics, and of one with them.
pub(super) const PLAIN_SLOTS: usize = 3;
pub(super) const ALL_SLOTS: usize = 9;

/// An access.
#[derive(Clone, Copy)]
pub(super) struct Event {
    pub(super) time: u64,
    pub(super) invocation: u32,
    pub(super) kind: Kind,
    pub(super) site: Option<&'static Site>,
}

impl Event {
    /// Stands for no access, and happens before everything.
    pub(super) const NONE: Event = Event { time: 0, invocation: 0, kind: Kind::Read, site: None };
}

/// An earlier access that the current one conflicts with.
#[derive(Clone, Copy)]
pub(crate) struct Conflict {
    check: Check,
    class: Class,
    pub(super) earlier: Event,
    later: Event,
    /// The group that made the earlier access, unless it is the current one.
    pub(super) group: Option<Group>,
}

/// Compares accesses to one class of memory with their histories.
pub(super) struct Judge {
    class: Class,
    /// For a store that changed a value, by its location, time and invocation, the silent stores of that value
    /// that nothing orders after it. Whoever comes after one of them reads the same value in any order.
    repeats: HashMap<(usize, u64, u32), Vec<Event>>,
    /// The time from which they are kept.
    repeats_since: u64,
}

impl Judge {
    pub(super) fn new(class: Class) -> Self {
        Self { class, repeats: HashMap::new(), repeats_since: 0 }
    }

    /// Gives each conflict of `access` to `found`, which says whether to go on. Returns `false` if it didn't.
    #[inline(always)]
    pub(super) fn examine(
        &mut self,
        clock: &Clock,
        location: usize,
        history: &[Event],
        access: &Event,
        found: &mut dyn FnMut(Conflict) -> bool,
    ) -> bool {
        let mut slot = 0;
        while slot < history.len() {
            let earlier = &history[slot];
            if earlier.kind.changes() || access.kind.changes() {
                let order = clock.order(self.class, earlier, access);
                if !matches!(order, Order::Ordered)
                    && let Some(check) = self.verdict(clock, location, earlier, access, order)
                    && !found(Conflict { check, class: self.class, earlier: *earlier, later: *access, group: None })
                {
                    return false;
                }
            }
            slot += 1;
        }
        true
    }

    /// The check that two accesses fail, if any. One changes the value, and they aren't ordered exactly.
    #[inline(never)]
    fn verdict(
        &mut self,
        clock: &Clock,
        location: usize,
        earlier: &Event,
        later: &Event,
        order: Order,
    ) -> Option<Check> {
        // After a barrier they matter only if the store's group is an earlier one, or the barrier is too weak.
        let since = if self.class == Class::Workgroup && !clock.is_exact() {
            clock.last_barrier()
        } else {
            clock.group_start()
        };
        if self.repeats_since != since && !self.repeats.is_empty() {
            self.repeats.clear();
        }
        self.repeats_since = since;
        let write = (location, earlier.time, earlier.invocation);
        match (earlier.kind, later.kind) {
            (Kind::Write, Kind::SilentWrite) | (Kind::Store, Kind::SilentStore) => {
                let repeats = self.repeats.entry(write).or_default();
                if repeats.last().is_none_or(|last| last.invocation != later.invocation) {
                    repeats.push(*later);
                }
                return None;
            }
            (Kind::Write | Kind::Store, kind) if !kind.changes() => {
                let mut repeats = self.repeats.get(&write).into_iter().flatten().rev();
                if repeats.any(|repeat| clock.order(self.class, repeat, later) == Order::Ordered) {
                    return None;
                }
            }
            _ => {}
        }
        match (earlier.kind.is_atomic(), later.kind.is_atomic(), order) {
            (true, true, _) => {
                // No barrier could stand between workgroups, or between two runs of one store.
                let could_be_ordered = earlier.time >= clock.group_start() && earlier.site != later.site;
                let needs_order = earlier.kind.needs_barrier() || later.kind.needs_barrier();
                (order == Order::Unordered && could_be_ordered && needs_order).then_some(Check::AtomicOrder)
            }
            (_, _, Order::OnlyLeniently) => Some(Check::MemorySemantics),
            (false, false, _) => Some(self.class.race_check()),
            _ => Some(Check::AtomicRace),
        }
    }

    /// The slot that `access` goes into. `None` if those that are there show more races.
    #[inline(always)]
    pub(super) fn slot_for(&self, clock: &Clock, history: &[Event], access: &Event) -> Option<usize> {
        let (first, has_second) = access.kind.slots();
        if !has_second || matches!(clock.order(self.class, &history[first], access), Order::Ordered) {
            return Some(first);
        }
        let (kept, second) = (&history[first], &history[first + 1]);
        let is_better = clock.distance(kept, access) >= clock.distance(kept, second)
            || matches!(clock.order(self.class, second, access), Order::Ordered);
        if is_better { Some(first + 1) } else { None }
    }
}

impl Class {
    /// The check for two plain accesses.
    pub(super) fn race_check(self) -> Check {
        match self {
            Class::Workgroup => Check::WorkgroupRace,
            Class::Buffer => Check::BufferRace,
            Class::Image => Check::ImageRace,
        }
    }
}

impl Conflict {
    /// Reports it as a fault of the current access, which is to `place` in `variable`.
    #[cold]
    pub(crate) fn report(&self, variable: &str, place: &dyn fmt::Display) {
        let Conflict { check, class, earlier, later, group } = *self;
        let Some(site) = later.site else { return };
        if earlier.site.is_some_and(|earlier| allow::is_allowed(check, variable, earlier)) {
            return;
        }
        let message = fmt::from_fn(|f| {
            let memory = ["workgroup memory", "buffers", "images"][class as usize];
            match check {
                Check::MemorySemantics => write!(
                    f,
                    "what orders these accesses to `{place}` doesn't release and acquire {memory} for both invocations"
                )?,
                _ => write!(f, "nothing orders these accesses to `{place}`")?,
            }
            for (event, group, tense) in [(earlier, group, 0), (later, None, 1)] {
                let name = group.unwrap_or_else(current::group).name_of(event.invocation);
                let name = name.map_or("this invocation".into(), |name| name.to_string());
                let site = event.site.map(|site| format!("{site}: ")).unwrap_or_default();
                write!(f, "\n    {site}{name} {}", event.kind.verbs()[tense])?;
            }
            Ok(())
        });
        report(check, variable, format_args!("{message}"), site);
    }
}
