//! Shadow memory for storage buffers, which all groups of a run share.

use std::collections::HashMap;

use super::clock::Clock;
use super::history::{Conflict, Event, History};
use crate::check::Site;
use crate::check::current::{self, Group};

/// A workgroup or quad that has accessed a buffer.
struct GroupRecord {
    start: u64,
    group: Group,
    /// The group's accesses before this time are released: a fence and then an atomic followed them.
    released_before: u64,
    /// Any atomic is taken to acquire all that earlier groups have released.
    has_used_an_atomic: bool,
}

/// The accesses to all buffers during one run, on one thread.
#[derive(Default)]
pub(crate) struct BufferShadow {
    /// In the order in which they ran.
    groups: Vec<GroupRecord>,
    histories: HashMap<Location, History>,
}

/// A number that identifies a buffer, and the offset in it of a word or of a smaller scalar.
type Location = (usize, usize);

/// A race's error is the earlier access, and the group that made it.
type Outcome = Result<(), (Conflict, Group)>;

impl BufferShadow {
    /// The record of the current group, which its first access adds.
    fn current_group(&mut self, clock: &Clock) -> &mut GroupRecord {
        if self.groups.last().is_none_or(|record| record.start != clock.group_start()) {
            let (start, group) = (clock.group_start(), current::group());
            self.groups.push(GroupRecord { start, group, released_before: 0, has_used_an_atomic: false });
        }
        self.groups.last_mut().expect("the current group has a record")
    }

    pub(crate) fn atomic(&mut self, clock: &Clock) {
        let record = self.current_group(clock);
        clock.atomic();
        record.released_before = clock.last_fence().unwrap_or(0);
        record.has_used_an_atomic = true;
    }

    /// Records a read, or with `changes` a write, and whether that changes the value.
    #[inline]
    pub(crate) fn access(
        &mut self,
        clock: &Clock,
        at: Location,
        changes: Option<bool>,
        site: &'static Site,
    ) -> Outcome {
        self.current_group(clock);
        let (event, history) = (clock.event(site), self.histories.entry(at).or_default());
        let is_ordered = |earlier: &Event| is_ordered(&self.groups, clock, earlier, &event);
        let outcome = match changes {
            Some(changes) => history.write(event, changes, is_ordered),
            None => history.read(event, is_ordered),
        };
        outcome.map_err(|conflict| (conflict, group_at(&self.groups, conflict.event.time).group))
    }
}

fn group_at(groups: &[GroupRecord], time: u64) -> &GroupRecord {
    &groups[groups.partition_point(|record| record.start <= time) - 1]
}

/// The clock orders the accesses within a group. Between groups, only a release and an acquire do.
fn is_ordered(groups: &[GroupRecord], clock: &Clock, earlier: &Event, later: &Event) -> bool {
    if earlier.site.is_none() || earlier.time >= clock.group_start() {
        return clock.happens_before(earlier, later);
    }
    earlier.time < group_at(groups, earlier.time).released_before && group_at(groups, later.time).has_used_an_atomic
}
