//! Shadow memory for a workgroup's memory: a history for each *granule*, which is a word, or less if
//! the memory has smaller scalars.

use std::ops::Range;

use super::history::{ALL_SLOTS, Conflict, Event, Judge, Kind, PLAIN_SLOTS, READS, WRITE};
use super::sites::Sites;
use super::{Class, Clock, Detector};
use crate::check::{Check, Site, Source, allow};

/// What is wrong with an access.
pub(crate) enum Problem {
    Race(Box<Conflict>),
    Uninitialized,
}

pub(crate) struct WorkgroupShadow {
    /// The histories, one after the other.
    events: Box<[Event]>,
    slots: usize,
    granule_shift: u32,
    judge: Judge,
    /// Only if races are allowed somewhere.
    sites: Option<Box<Sites>>,
    finds_races: bool,
    finds_uninitialized: bool,
    /// How far apart two readers must be, so that no barrier but the workgroup's orders a write after both. It
    /// is out of reach if not even that one is sure to.
    settling_distance: u32,
    /// Whether [`Self::read_fast`] and [`Self::write_fast`] apply.
    has_fast_path: bool,
}

impl WorkgroupShadow {
    /// `granule` is the size of the smallest scalar in the memory.
    pub(crate) fn new(
        detector: &Detector,
        source: &Source,
        bytes: usize,
        granule: u32,
        subgroup_barriers: bool,
    ) -> Self {
        let (races, granule_shift) = (detector.watches_workgroup, granule.clamp(1, 4).ilog2());
        let uninitialized = detector.finds_uninitialized;
        let slots = if detector.records_atomics { ALL_SLOTS } else { PLAIN_SLOTS };
        let length = if races || uninitialized { bytes.next_multiple_of(4) >> granule_shift } else { 0 };
        let is_plain = !detector.records_atomics;
        let has_exempt_sites = races && is_plain && allow::is_allowed_somewhere(Check::WorkgroupRace, source);
        Self {
            events: vec![Event::NONE; length * slots].into(),
            slots,
            granule_shift,
            judge: Judge::new(Class::Workgroup),
            sites: has_exempt_sites.then(|| Box::new(Sites::new(Some(Check::WorkgroupRace)))),
            finds_races: races,
            finds_uninitialized: uninitialized,
            settling_distance: if is_plain { 1 + u32::from(subgroup_barriers) } else { u32::MAX },
            has_fast_path: granule_shift == 2 && races && is_plain && !(uninitialized || has_exempt_sites),
        }
    }

    /// Whether accesses need to be recorded at all.
    pub(crate) fn is_needed(&self) -> bool {
        self.finds_races || self.finds_uninitialized
    }

    #[inline(always)]
    fn granules(&self, offset: usize, size: usize) -> Range<usize> {
        offset >> self.granule_shift..((offset + size - 1) >> self.granule_shift) + 1
    }

    /// Records an access, and gives each problem to `found`, which says whether to go on.
    ///
    /// Returns `None` if it didn't, and otherwise whether the bytes are now *settled*, which means that reads
    /// needn't be recorded until the next barrier. That is so if no read can race with the recorded write, and
    /// the two recorded reads would expose any new write.
    pub(crate) fn access(
        &mut self,
        clock: &Clock,
        (offset, size): (usize, usize),
        kind: Kind,
        site: &'static Site,
        found: &mut dyn FnMut(Problem) -> bool,
    ) -> Option<bool> {
        let is_exempt = self.sites.as_mut().is_some_and(|sites| sites.entry(site).is_exempt);
        let is_recorded = self.finds_races && !is_exempt && (self.slots == ALL_SLOTS || !kind.is_atomic());
        let Range { start: mut granule, end } = self.granules(offset, size);
        let (mut event, mut is_settled) = (clock.event(kind, site), is_recorded);
        while granule < end {
            let history = &mut self.events[granule * self.slots..][..self.slots];
            let is_unset = history[WRITE].time < clock.group_start();
            event.kind = if is_unset { kind.on_unset_memory() } else { kind };
            if is_unset && self.finds_uninitialized && kind.reads() && !found(Problem::Uninitialized) {
                return None;
            }
            if is_recorded {
                if !self
                    .judge
                    .examine(clock, granule, history, &event, &mut |conflict| found(Problem::Race(Box::new(conflict))))
                {
                    return None;
                }
                if let Some(slot) = self.judge.slot_for(clock, history, &event) {
                    history[slot] = event;
                }
                let (first, second, barrier) = (&history[READS], &history[READS + 1], clock.last_barrier());
                is_settled &= history[WRITE].time < barrier
                    && first.time >= barrier
                    && second.time >= barrier
                    && clock.distance(first, second) >= self.settling_distance
                    && !(is_unset && self.finds_uninitialized);
            }
            if is_unset && !matches!(kind, Kind::Read | Kind::Load) {
                history[WRITE].time = history[WRITE].time.max(clock.group_start());
            }
            granule += 1;
        }
        Some(is_settled)
    }

    /// A quicker [`Self::access`] for the common read: of one word that was last written before a barrier, with
    /// the default checks. `None` in any other case.
    #[inline(always)]
    pub(crate) fn read_fast(&mut self, clock: &Clock, word: usize, site: &'static Site) -> Option<bool> {
        let barrier = clock.last_barrier();
        let (events, start) = (&mut *self.events, word * PLAIN_SLOTS);
        if !self.has_fast_path || events[start + WRITE].time >= barrier {
            return None;
        }
        let (event, first) = (clock.event(Kind::Read, site), &mut events[start + READS]);
        if (first.time < barrier) | (first.invocation == event.invocation) {
            *first = event;
            return Some(false);
        }
        let difference = first.invocation ^ event.invocation;
        events[start + READS + 1] = event;
        Some(self.settling_distance == 1 || clock.spans_subgroups(difference))
    }

    /// The same for a write to a word that no other invocation has touched since the last barrier.
    #[inline(always)]
    pub(crate) fn write_fast(&mut self, clock: &Clock, word: usize, changes: bool, site: &'static Site) -> bool {
        if !self.has_fast_path {
            return false;
        }
        let (event, barrier) = (clock.event(Kind::Write, site), clock.last_barrier());
        let (events, start) = (&mut *self.events, word * PLAIN_SLOTS);
        let (write, first, second) = (&events[start + WRITE], &events[start + READS], &events[start + READS + 1]);
        let is_ordered = ((write.time < barrier) | (write.invocation == event.invocation))
            & ((first.time < barrier) | (first.invocation == event.invocation))
            & ((second.time < barrier) | (second.invocation == event.invocation));
        if is_ordered && (changes || write.time < clock.group_start()) {
            events[start + WRITE] = event;
        } else if is_ordered {
            events[start + READS] = Event { kind: Kind::SilentWrite, ..event };
        }
        is_ordered
    }

    /// Marks bytes as initialised, without a write that could race.
    pub(crate) fn initialize(&mut self, clock: &Clock, offset: usize, size: usize) {
        for granule in self.granules(offset, size) {
            if let Some(write) = self.events.get_mut(granule * self.slots + WRITE) {
                write.time = write.time.max(clock.group_start());
            }
        }
    }
}
