//! Shadow memory for a workgroup's memory: a [`History`] for each *granule*, which is a word, or less if
//! the memory has smaller scalars.

use std::ops::Range;

use super::Clock;
use super::history::{Conflict, Event, History};
use crate::check::Site;

/// What is wrong with an access.
pub(crate) enum Problem {
    Race(Conflict),
    Uninitialized,
}

pub(crate) struct WorkgroupShadow {
    granules: Box<[History]>,
    granule_shift: u32,
    finds_races: bool,
    finds_uninitialized: bool,
    has_subgroup_barriers: bool,
    /// Whether [`Self::read_fast`] applies.
    has_fast_path: bool,
}

impl WorkgroupShadow {
    /// `granule` is the size of the smallest scalar in the memory.
    pub(crate) fn new(bytes: usize, granule: u32, races: bool, uninitialized: bool, subgroup_barriers: bool) -> Self {
        let granule_shift = granule.clamp(1, 4).ilog2();
        let length = if races || uninitialized { bytes.next_multiple_of(4) >> granule_shift } else { 0 };
        Self {
            granules: vec![History::default(); length].into(),
            granule_shift,
            finds_races: races,
            finds_uninitialized: uninitialized,
            has_subgroup_barriers: subgroup_barriers,
            has_fast_path: granule_shift == 2 && races && !uninitialized && !subgroup_barriers,
        }
    }

    #[inline(always)]
    fn indices(&self, offset: usize, size: usize) -> Range<usize> {
        offset >> self.granule_shift..((offset + size - 1) >> self.granule_shift) + 1
    }

    /// Records a read, and returns whether these bytes are now [settled](Self::settle).
    #[inline(always)]
    pub(crate) fn read(
        &mut self,
        clock: &Clock,
        offset: usize,
        size: usize,
        site: &'static Site,
    ) -> Result<bool, Problem> {
        let event = clock.event(site);
        let Range { start: mut index, end } = self.indices(offset, size);
        let mut settled = true;
        while index < end {
            let history = &mut self.granules[index];
            if self.finds_uninitialized && history.write.time < clock.group_start() {
                return Err(Problem::Uninitialized);
            }
            if self.finds_races {
                let kept = history.reads[1];
                if let Err(conflict) = history.read(event, |earlier| clock.happens_before(earlier, &event)) {
                    return Err(Problem::Race(conflict));
                }
                settled &= Self::settle(history, kept, clock, self.has_subgroup_barriers);
            }
            index += 1;
        }
        Ok(settled)
    }

    /// A quicker [`Self::read`] for the common case: one word that was last written before a barrier, in a
    /// shader without subgroup barriers or the check for uninitialised reads. `None` in any other case.
    #[inline(always)]
    pub(crate) fn read_fast(&mut self, clock: &Clock, word: usize, site: &'static Site) -> Option<bool> {
        let history = self.granules.get_mut(word).filter(|_| self.has_fast_path)?;
        if history.write.time >= clock.last_barrier() {
            return None;
        }
        let (event, first) = (clock.event(site), history.reads[0]);
        let is_second = first.time >= clock.last_barrier() && first.invocation != event.invocation;
        history.reads[is_second as usize] = event;
        Some(is_second)
    }

    /// Whether the granule is *settled*, which means that reads needn't be recorded until the next barrier.
    /// That is so if no read can race with the recorded write, and the two recorded reads would expose any
    /// new write.
    ///
    /// `replaced` is the second read that was just overwritten. It is put back if it makes the better pair.
    #[inline(always)]
    fn settle(history: &mut History, replaced: Event, clock: &Clock, subgroup_barriers: bool) -> bool {
        let [first, second] = &mut history.reads;
        let is_recent = |event: &Event| event.time >= clock.last_barrier();
        let are_independent = |a: &Event, b: &Event| match subgroup_barriers {
            true => clock.subgroup_of(a) != clock.subgroup_of(b),
            false => a.invocation != b.invocation,
        };
        if is_recent(&replaced) && !are_independent(first, second) && are_independent(first, &replaced) {
            *second = replaced;
        }
        is_recent(second) && are_independent(first, second) && (!is_recent(&history.write) || history.write_is_silent)
    }

    /// Records a write of one scalar.
    #[inline(always)]
    pub(crate) fn write(
        &mut self,
        clock: &Clock,
        offset: usize,
        size: usize,
        changes: bool,
        site: &'static Site,
    ) -> Result<(), Problem> {
        let event = clock.event(site);
        let Range { start: mut index, end } = self.indices(offset, size);
        while index < end {
            let history = &mut self.granules[index];
            let changes = changes || history.write.time < clock.group_start();
            let is_ordered = |earlier: &Event| clock.happens_before(earlier, &event) || !self.finds_races;
            if let Err(conflict) = history.write(event, changes, is_ordered) {
                return Err(Problem::Race(conflict));
            }
            index += 1;
        }
        Ok(())
    }

    /// Marks bytes as initialised, without a write that could race. Returns whether they all were already.
    pub(crate) fn initialize(&mut self, clock: &Clock, offset: usize, size: usize) -> bool {
        let mut were_initialized = true;
        let indices = self.indices(offset, size);
        for history in self.granules.get_mut(indices).unwrap_or_default() {
            if history.write.time < clock.group_start() {
                history.write = Event { time: clock.group_start(), ..Event::default() };
                were_initialized = false;
            }
        }
        were_initialized
    }
}
