//! The accesses to one piece of memory that a later one could race with.

use std::fmt;

use crate::check::Site;
use crate::check::current::{self, Group};

/// A read or a write. The default stands for no access, and happens before everything.
#[derive(Clone, Copy, Default)]
pub(crate) struct Event {
    pub(super) time: u64,
    pub(super) invocation: u32,
    pub(super) site: Option<&'static Site>,
}

/// The earlier of two accesses that race.
#[derive(Clone, Copy)]
pub(crate) struct Conflict {
    pub(super) event: Event,
    wrote: bool,
}

/// The last write and two reads. Two are enough: if they are by different invocations, then at least one is
/// not by the invocation that writes next, and shows the race.
#[derive(Clone, Copy, Default)]
pub(super) struct History {
    pub(super) write: Event,
    /// The write left the value as it was, so a read gets the same before and after it.
    pub(super) write_is_silent: bool,
    pub(super) reads: [Event; 2],
}

impl History {
    /// Records a read, unless it races. `is_ordered` says whether an event happens before it.
    #[inline(always)]
    pub(super) fn read(&mut self, read: Event, is_ordered: impl Fn(&Event) -> bool) -> Result<(), Conflict> {
        if !is_ordered(&self.write) && !self.write_is_silent {
            return Err(Conflict { event: self.write, wrote: true });
        }
        let slot = if is_ordered(&self.reads[0]) { 0 } else { 1 };
        self.reads[slot] = read;
        Ok(())
    }

    /// Records a write, unless it races. `changes` is false for a silent store.
    #[inline(always)]
    pub(super) fn write(
        &mut self,
        write: Event,
        changes: bool,
        is_ordered: impl Fn(&Event) -> bool,
    ) -> Result<(), Conflict> {
        if changes {
            if !is_ordered(&self.write) {
                return Err(Conflict { event: self.write, wrote: true });
            }
            for read in &self.reads {
                if !is_ordered(read) {
                    return Err(Conflict { event: *read, wrote: false });
                }
            }
        } else if self.write.invocation == write.invocation && self.write.time == write.time {
            // An invocation that repeats its own store must not turn the record of the first into a silent one.
            return Ok(());
        }
        (self.write, self.write_is_silent) = (write, !changes);
        Ok(())
    }
}

impl Conflict {
    /// Both sides of the race on `place`. The earlier access was made in `group`. The later one is the
    /// current invocation's, at `site`.
    pub(crate) fn describe(
        &self,
        group: Group,
        place: impl fmt::Display,
        writes: bool,
        site: &Site,
    ) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            let name =
                |group: Group, index| group.invocation_id(index).map_or("this invocation".into(), |id| id.to_string());
            let does = if writes { "writes" } else { "reads" };
            let did = if self.wrote { "wrote" } else { "read" };
            write!(f, "nothing orders these accesses to `{place}`")?;
            if let Some(site) = self.event.site {
                write!(f, "\n    {site}: {} {did} it", name(group, self.event.invocation))?;
            }
            write!(f, "\n    {site}: {} {does} it", name(current::group(), current::index()))
        })
    }
}
