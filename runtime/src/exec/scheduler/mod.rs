//! The scheduler of one group of invocations, each of which runs in a fiber.
//!
//! An invocation runs until it reaches a *collective* operation, which needs the others: a barrier, a
//! subgroup operation or a derivative. Once all invocations of a subgroup have stopped, those at the
//! earliest [`Position`] are the active ones, and their operation completes. The rest keep waiting, so the
//! earlier ones can catch up with them. That gives maximal reconvergence (SPV_KHR_maximal_reconvergence).

mod invocation;
mod position;

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Range;

pub use invocation::progress;
pub(crate) use invocation::{LaneValues, lane, let_others_catch_up, place_in, take_part, wait_at_barrier};
pub(super) use invocation::{is_as_in_earlier_groups, with_current};
pub(crate) use position::Position;
pub use position::Step;

use super::fold::Fold;
use super::{focus, shuffle};
use crate::check::{Check, Site, Source, allow, current, report};
use crate::direct::DirectCell;
use crate::memory::Workgroup;
use crate::memory::words::Bits;
use crate::race::Semantics;
use crate::threads::fiber::{Fibers, Pause, RunningSlot};

#[derive(Clone, Copy)]
enum Status {
    Ready,
    WaitsForSubgroup,
    WaitsForWorkgroup,
    Done,
}

/// What the scheduler does once the active invocations have reached a collective operation.
#[derive(Clone, Copy)]
pub(crate) enum Collective {
    /// It publishes their operands as they are, and each invocation reads those that it needs.
    Exchange,
    /// It orders their memory accesses.
    Barrier(Semantics),
    /// It publishes the inclusive scan of their operands, which starts anew in each cluster.
    Scan { scan: fn(&[Published], Fold, usize), fold: Fold, cluster: usize },
}

struct InvocationState {
    position: Position,
    collective: Cell<Collective>,
    /// Its operand for the operation at which it waits. Copied whole, it would go through the stack, and stall.
    operand: [Cell<u64>; 4],
    /// In a debug build, where it last stopped, for the debugger scripts. `None` until it starts.
    stopped_at: Cell<Option<&'static Site>>,
}

/// What an operation has published for one invocation.
#[derive(Clone, Default)]
pub(crate) struct Published {
    pub(crate) is_active: Cell<bool>,
    pub(crate) value: Cell<Bits>,
}

pub(crate) struct Scheduler {
    invocations: Box<[InvocationState]>,
    /// Kept outside `invocations`, so that a top-level barrier touches only this small array.
    statuses: Box<[Cell<Status>]>,
    subgroup_size: usize,
    memory: Workgroup,
    needs_uniform_barriers: bool,
    /// The first invocation to reach the pending workgroup barrier, and that barrier's site.
    first_at_barrier: Cell<Option<(usize, &'static Site)>>,
    /// The `order` of that barrier if it is outside all calls and loops, or else 0. A later invocation that reaches
    /// the same barrier can't have diverged, so it suspends without any bookkeeping.
    top_level_barrier: Cell<u32>,
    /// The index of the invocation that runs.
    running: Cell<usize>,
    fiber: RunningSlot,
    /// By scope, the values of the last operation of each subgroup or of the workgroup. They stay valid until every
    /// invocation that took part has stopped again.
    published: [Box<[Published]>; 2],
    /// The first value that any group of a render or a draw has had at some positions.
    draw_values: RefCell<BTreeMap<Vec<u64>, Bits>>,
    /// Whether an invocation has stopped in this round although it is ready to go on.
    has_yielded: Cell<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Subgroup,
    Workgroup,
}

thread_local! {
    /// Counts *rounds*, in which each ready invocation of one subgroup runs to its next stop. All of them start a
    /// round from the same place. It is even while no scheduler runs.
    static ROUND: Cell<u64> = const { Cell::new(0) };
}

/// A number for the current round, unless the invocation is alone.
#[inline(always)]
pub(crate) fn round() -> Option<u64> {
    Some(ROUND.get()).filter(|round| round % 2 == 1)
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        ROUND.set(ROUND.get().next_multiple_of(2));
    }
}

// The loops over invocations are `while`s, since in a debug build a `for` makes four calls at each turn.
impl Scheduler {
    pub(super) fn new(count: usize, subgroup_size: usize, memory: Workgroup, source: &Source) -> Self {
        let invocation = || InvocationState {
            position: Position::default(),
            collective: Cell::new(Collective::Exchange),
            operand: Default::default(),
            stopped_at: Cell::new(None),
        };
        Self {
            invocations: std::iter::repeat_with(invocation).take(count).collect(),
            statuses: vec![Cell::new(Status::Ready); count].into(),
            subgroup_size,
            memory,
            needs_uniform_barriers: source.is_on(Check::NonUniformBarrier),
            first_at_barrier: Cell::new(None),
            top_level_barrier: Cell::new(0),
            running: Cell::new(0),
            fiber: RunningSlot::of_thread(),
            published: [(); 2].map(|()| vec![Published::default(); count].into()),
            draw_values: RefCell::default(),
            has_yielded: Cell::new(false),
        }
    }

    #[inline(always)]
    fn members(&self, scope: Scope, own: usize) -> Range<usize> {
        let (first, count) = (own & !(self.subgroup_size - 1), self.statuses.len());
        match scope {
            Scope::Subgroup if first + self.subgroup_size < count => first..first + self.subgroup_size,
            Scope::Subgroup => first..count,
            Scope::Workgroup => 0..count,
        }
    }

    /// Records that the running invocation is about to wait.
    #[inline]
    fn arrive(&self, scope: Scope, step: &Step, collective: &Collective) {
        let own = self.running.read();
        let invocation = &self.invocations[own];
        invocation.position.stop_at(step);
        invocation.collective.write(*collective);
        if focus::IS_SUPPORTED {
            invocation.stopped_at.write(Some(step.site));
        }
        if let Scope::Subgroup = scope {
            return self.statuses[own].write(Status::WaitsForSubgroup);
        }
        match self.first_at_barrier.read() {
            None => {
                self.first_at_barrier.write(Some((own, step.site)));
                self.top_level_barrier.write(if step.depth == 0 { step.order } else { 0 });
            }
            Some((first, site)) => {
                if !self.invocations[first].position.is_same_place(&invocation.position) {
                    report_divergence([(first as u32, site), (own as u32, step.site)]);
                }
            }
        }
    }

    /// Runs every invocation of one group to its end.
    pub(super) fn run(&self, fibers: &mut Fibers, mut seed: Option<u64>) {
        let (invocations, statuses, mut index) = (&*self.invocations, &*self.statuses, 0);
        while index < statuses.len() {
            statuses[index].write(Status::Ready);
            invocations[index].position.clear();
            if focus::IS_SUPPORTED {
                invocations[index].stopped_at.write(None);
            }
            index += 1;
        }
        let subgroups = invocations.len().div_ceil(self.subgroup_size) as u64;
        loop {
            for place in 0..subgroups {
                let subgroup = shuffle::nth(seed, subgroups, place) as usize;
                self.run_subgroup(fibers, subgroup, seed.map(|seed| seed ^ place));
            }
            // An invocation that has returned no longer counts, as on a GPU.
            let Some((first, site)) = self.first_at_barrier.take() else { return };
            self.top_level_barrier.set(0);
            if self.needs_uniform_barriers {
                self.check_uniformity(fibers, first, site);
            }
            let collective = invocations[first].collective.get();
            self.memory.barrier(if let Collective::Barrier(semantics) = collective {
                semantics
            } else {
                Semantics::RELAXED
            });
            self.complete(Scope::Workgroup, 0..invocations.len(), collective, None);
            seed = seed.map(crate::scramble::scramble);
        }
    }

    /// Reports a workgroup barrier, at which `first` waits, unless every invocation is at the same dynamic
    /// instance of it (SPIR-V, `OpControlBarrier`). Those at other barriers have been reported as divergent.
    fn check_uniformity(&self, fibers: &mut Fibers, first: usize, site: &Site) {
        let own = &self.invocations[first].position;
        for (index, (invocation, status)) in self.invocations.iter().zip(&self.statuses).enumerate() {
            let other = &invocation.position;
            let problem = match status.get() {
                Status::Done => "has ended without reaching it",
                // A barrier outside all loops isn't noted in every position.
                _ if own.is_nested() && own.is_same_place(other) && own.compare(other).is_ne() => {
                    "is in another iteration"
                }
                _ => continue,
            };
            let name = current::name_of(index as u32);
            let message = format_args!("all invocations must reach it together, but {name} {problem}");
            current::set_index(first as u32);
            return fibers.in_calls_of(first, || report(Check::NonUniformBarrier, "", message, site));
        }
    }

    /// Runs a subgroup until each of its invocations has returned or waits for the workgroup.
    fn run_subgroup(&self, fibers: &mut Fibers, subgroup: usize, seed: Option<u64>) {
        let (Range { start, end }, statuses) =
            (self.members(Scope::Subgroup, subgroup * self.subgroup_size), &*self.statuses);
        loop {
            ROUND.set((ROUND.get() + 1) | 1);
            let (mut place, mut some_wait) = (start, false);
            while place < end {
                let index = match seed {
                    None => place,
                    _ => start + shuffle::nth(seed, (end - start) as u64, (place - start) as u64) as usize,
                };
                let status = &statuses[index];
                if let Status::Ready = status.read() {
                    self.run_invocation(fibers, index, status);
                }
                some_wait |= matches!(status.read(), Status::WaitsForSubgroup);
                place += 1;
            }
            if self.has_yielded.take() {
                continue;
            } else if !some_wait {
                return;
            }
            let (earliest, are_converged) = self.earliest_waiting(start..end);
            if let Collective::Barrier(semantics) = earliest.collective.get() {
                self.memory.detector().subgroup_barrier(subgroup, semantics);
            }
            let only_at = if are_converged { None } else { Some(&earliest.position) };
            self.complete(Scope::Subgroup, start..end, earliest.collective.get(), only_at);
        }
    }

    /// Of the invocations that wait for their subgroup, the one at the earliest position, and whether all are there.
    fn earliest_waiting(&self, Range { start: mut index, end }: Range<usize>) -> (&InvocationState, bool) {
        let (invocations, statuses) = (&*self.invocations, &*self.statuses);
        while !matches!(statuses[index].read(), Status::WaitsForSubgroup) {
            index += 1;
        }
        let (mut earliest, mut are_converged) = (&invocations[index], true);
        while index < end {
            if let Status::WaitsForSubgroup = statuses[index].read() {
                match invocations[index].position.compare(&earliest.position) {
                    Ordering::Less => (earliest, are_converged) = (&invocations[index], false),
                    Ordering::Equal => {}
                    Ordering::Greater => are_converged = false,
                }
            }
            index += 1;
        }
        (earliest, are_converged)
    }

    /// Runs an invocation to its next stop.
    #[inline(always)]
    fn run_invocation(&self, fibers: &mut Fibers, index: usize, status: &Cell<Status>) {
        // The status and the site are set beforehand, so that a top-level barrier needn't. Any other
        // operation overwrites them.
        status.write(Status::WaitsForWorkgroup);
        if focus::IS_SUPPORTED
            && let Some((_, site)) = self.first_at_barrier.read()
        {
            self.invocations[index].stopped_at.write(Some(site));
        }
        self.running.write(index);
        fibers.set_running(index);
        if let Pause::Finished = fibers.resume(index) {
            status.write(Status::Done);
        }
    }

    /// Completes an operation among the `members` that wait for `scope`, or those of them that are `only_at` one
    /// position: publishes its values, and makes them ready to run.
    fn complete(&self, scope: Scope, members: Range<usize>, collective: Collective, only_at: Option<&Position>) {
        let (invocations, statuses, published) =
            (&*self.invocations, &*self.statuses, &*self.published[scope as usize]);
        let (has_values, mut index) = (!matches!(collective, Collective::Barrier(_)), members.start);
        while index < members.end {
            let is_active = match (statuses[index].read(), scope, only_at) {
                (Status::WaitsForSubgroup, Scope::Subgroup, Some(at)) => {
                    invocations[index].position.compare(at).is_eq()
                }
                (Status::WaitsForSubgroup, Scope::Subgroup, None)
                | (Status::WaitsForWorkgroup, Scope::Workgroup, _) => true,
                _ => false,
            };
            if is_active {
                statuses[index].write(Status::Ready);
            }
            if has_values {
                published[index].is_active.write(is_active);
                let [x, y, z, w] = &invocations[index].operand;
                published[index].value.write([x.read(), y.read(), z.read(), w.read()]);
            }
            index += 1;
        }
        if let Collective::Scan { scan, fold, cluster } = collective {
            scan(&published[members], fold, cluster);
        }
    }
}

/// Reports that two invocations, of which the second is running, wait at different barriers.
#[cold]
pub(crate) fn report_divergence(waiting: [(u32, &Site); 2]) {
    if allow::is_allowed(Check::BarrierDivergence, "", waiting[0].1) {
        return;
    }
    let [first, second] = waiting.map(|(index, site)| format!("\n    {site}: {} waits here", current::name_of(index)));
    let how = if waiting[0].1 == waiting[1].1 {
        "came to a barrier through different calls"
    } else {
        "wait at different barriers"
    };
    report(Check::BarrierDivergence, "", format_args!("invocations {how}{first}{second}"), waiting[1].1);
}
