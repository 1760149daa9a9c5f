//! Races on storage buffers, within one run on one thread.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use super::Clock;
use super::history::{Conflict, Event, History};
use crate::check::Check;
use crate::check::current::{self, Group};
use crate::memory::access::{Access, Action};
use crate::memory::storage::Storage;
use crate::memory::{Workgroup, words};

/// A workgroup or quad that has accessed a buffer.
struct Visitor {
    start: u64,
    group: Group,
    /// What it did before this time, it handed on with a fence and an atomic.
    released_before: u64,
    has_used_an_atomic: bool,
}

struct Watch {
    /// For its clock.
    workgroup: Workgroup,
    visitors: Vec<Visitor>,
    /// By the storage's address and the offset of a word, or of a smaller scalar.
    histories: HashMap<(usize, usize), History>,
}

thread_local! {
    static WATCHING: Cell<bool> = const { Cell::new(false) };
    static WATCH: RefCell<Option<Watch>> = const { RefCell::new(None) };
}

pub(crate) fn watching() -> bool {
    WATCHING.get()
}

/// Looks for races on this thread until it is dropped. It sees accesses through device addresses,
/// and through the handles that are cloned meanwhile.
pub(crate) struct Watching(Option<Watch>);

impl Watching {
    /// With `None`, it suspends an outer watch instead.
    pub(crate) fn enter(workgroup: Option<Workgroup>) -> Self {
        WATCHING.set(workgroup.is_some());
        Self(WATCH.replace(workgroup.map(|workgroup| Watch { workgroup, visitors: vec![], histories: HashMap::new() })))
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        WATCHING.set(self.0.is_some());
        WATCH.set(self.0.take());
    }
}

/// Records an access that is about to happen, and reports a race.
#[inline]
pub(in crate::memory) fn observe(storage: &Storage, offset: usize, access: &Access) {
    if watching()
        && !current::is_helper()
        && let Some(Err((conflict, group))) =
            WATCH.with_borrow_mut(|watch| Some(watch.as_mut()?.record(storage, offset, access)))
    {
        access.place.report(Check::BufferRace, format_args!("{}", conflict.describe(group, access)));
    }
}

impl Watch {
    fn record(&mut self, storage: &Storage, offset: usize, access: &Access) -> Result<(), (Conflict, Group)> {
        let clock = self.workgroup.clock();
        if self.visitors.last().is_none_or(|visitor| visitor.start != clock.group_start()) {
            let (start, group) = (clock.group_start(), current::group());
            self.visitors.push(Visitor { start, group, released_before: 0, has_used_an_atomic: false });
        }
        if let (Action::Atomic(..), Some(visitor)) = (access.action, self.visitors.last_mut()) {
            clock.atomic();
            visitor.released_before = clock.last_fence().unwrap_or(0);
            visitor.has_used_an_atomic = true;
            return Ok(());
        }

        let event = clock.event(access.place.site);
        let is_past = |earlier: &Event| is_past(&self.visitors, clock, earlier, &event);
        let size = access.scalar_bytes;
        for (i, scalar) in access.scalars(offset).enumerate() {
            for part in (scalar..scalar + size).step_by(4) {
                let history = self.histories.entry((std::ptr::from_ref(storage).addr(), part)).or_default();
                let outcome = match access.action {
                    Action::Store(bits) => {
                        history.write(event, bits[i] != words::get_unaligned(&storage.words, scalar, size), is_past)
                    }
                    _ => history.read(event, is_past),
                };
                outcome.map_err(|conflict| (conflict, visitor_at(&self.visitors, conflict.event.time).group))?;
            }
        }
        Ok(())
    }
}

fn visitor_at(visitors: &[Visitor], time: u64) -> &Visitor {
    &visitors[visitors.partition_point(|visitor| visitor.start <= time) - 1]
}

fn is_past(visitors: &[Visitor], clock: &Clock, earlier: &Event, later: &Event) -> bool {
    if earlier.site.is_none() || earlier.time >= clock.group_start() {
        return clock.orders(earlier, later);
    }
    earlier.time < visitor_at(visitors, earlier.time).released_before
        && visitor_at(visitors, later.time).has_used_an_atomic
}
