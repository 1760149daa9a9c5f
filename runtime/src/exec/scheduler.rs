//! The scheduler of one group of invocations, each of which runs in a fiber.
//!
//! An invocation runs until it reaches a *collective* operation, which needs the others: a barrier, a
//! subgroup operation or a derivative. Once all invocations of a subgroup have stopped, those at the
//! earliest [`Position`] are the active ones, and their operation completes. The rest keep waiting, so the
//! earlier ones can catch up with them. That gives maximal reconvergence (SPV_KHR_maximal_reconvergence).

use std::cell::{Cell, Ref, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::{focus, shuffle};
use crate::check::current::{self, Group};
use crate::check::{Check, Site, Source, allow, report};
use crate::memory::Workgroup;
use crate::memory::words::Bits;
use crate::race::Semantics;
use crate::threads::fiber::{self, Fibers, Pause};

/// A point in the shader that the scheduler tracks: a collective operation, or a call or loop that contains
/// one.
#[derive(Debug)]
pub struct Step {
    /// How deeply it is nested in such calls and loops.
    pub(crate) depth: u32,
    /// Its number in program order, from 1. It is unique in the module.
    pub(crate) order: u32,
    pub(crate) site: &'static Site,
    /// Of a barrier.
    semantics: Semantics,
}

impl Step {
    pub const fn new(depth: u32, order: u32, site: &'static Site) -> Self {
        Self { depth, order, site, semantics: Semantics::RELAXED }
    }

    pub const fn with(self, semantics: Semantics) -> Self {
        Self { semantics, ..self }
    }
}

/// How far an invocation has come: the calls and loop iterations that it is in, outermost first, and then
/// the operation at which it waits. Each entry has the step's `order` in its upper half and the iteration
/// in its lower half, so an earlier position compares as less.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position(Vec<u64>);

impl Position {
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    fn entry(&mut self, step: &Step) -> &mut u64 {
        let depth = step.depth as usize;
        if self.0.len() != depth + 1 {
            self.0.resize(depth + 1, 0);
        }
        &mut self.0[depth]
    }

    /// Enters a call or an iteration.
    #[inline]
    pub(crate) fn enter(&mut self, step: &Step) {
        let (entry, order) = (self.entry(step), u64::from(step.order));
        *entry = if *entry >> 32 == order { *entry + 1 } else { order << 32 };
    }

    /// Records the collective operation at which the invocation waits.
    #[inline]
    pub(crate) fn stop_at(&mut self, step: &Step) {
        *self.entry(step) = u64::from(step.order) << 32;
    }

    /// Whether both reached the same operation through the same calls. The iterations of loops may differ.
    #[inline]
    pub(crate) fn is_same_place(&self, other: &Position) -> bool {
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(|(a, b)| (a ^ b) >> 32 == 0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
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
    Scan { combine: fn(Bits, Bits) -> Bits, cluster: usize },
}

struct InvocationState {
    position: RefCell<Position>,
    collective: Cell<Collective>,
    /// Its operand for the operation at which it waits.
    operand: Cell<Bits>,
    /// In a debug build, where it last stopped, for the debugger scripts. `None` until it starts.
    stopped_at: Cell<Option<&'static Site>>,
}

/// A value for each invocation, or `None` for one that was inactive.
type Values = Box<[Option<Bits>]>;

pub(crate) struct Scheduler {
    invocations: Box<[InvocationState]>,
    /// Kept outside `invocations`, so that a top-level barrier touches only this small array.
    statuses: Box<[Cell<Status>]>,
    subgroup_size: usize,
    memory: Workgroup,
    needs_uniform_barriers: bool,
    /// The first invocation to reach the pending workgroup barrier, and that barrier's site.
    first_at_barrier: Cell<Option<(usize, &'static Site)>>,
    /// The values that the last operation of each subgroup published, and below those of the workgroup.
    /// They stay valid until every invocation that took part has stopped again.
    subgroup_results: RefCell<Values>,
    workgroup_results: RefCell<Values>,
    /// The first value that any group of a render or a draw has had at some positions.
    draw_values: RefCell<BTreeMap<Position, Bits>>,
    /// Whether an invocation has stopped in this round although it is ready to go on.
    has_yielded: Cell<bool>,
}

thread_local! {
    static SCHEDULER: RefCell<Option<Rc<Scheduler>>> = const { RefCell::new(None) };
    /// The `order` of the pending workgroup barrier, if it is outside all calls and loops. A later
    /// invocation that reaches the same barrier can't have diverged, so it suspends without any
    /// bookkeeping.
    static TOP_LEVEL_BARRIER: Cell<Option<u32>> = const { Cell::new(None) };
    /// Counts *rounds*, in which each ready invocation of one subgroup runs to its next stop. All of them start a
    /// round from the same place. It is even while no scheduler runs.
    static ROUND: Cell<u64> = const { Cell::new(0) };
}

/// Restores the previous scheduler when it is dropped.
pub(super) struct Entered(Option<Rc<Scheduler>>);

pub(super) fn enter(scheduler: Option<Rc<Scheduler>>) -> Entered {
    Entered(SCHEDULER.replace(scheduler))
}

impl Drop for Entered {
    fn drop(&mut self) {
        SCHEDULER.set(self.0.take());
        TOP_LEVEL_BARRIER.set(None);
        ROUND.set(ROUND.get().next_multiple_of(2));
    }
}

/// Calls `then` with the running invocation's scheduler and index. `None` if it has no scheduler.
#[inline(always)]
fn with_scheduler<T>(then: impl FnOnce(&Scheduler, usize) -> T) -> Option<T> {
    if !fiber::is_in_fiber() {
        return None;
    }
    SCHEDULER.with_borrow(|scheduler| Some(then(scheduler.as_ref()?, current::index() as usize)))
}

/// Notes that the running invocation enters a call or an iteration.
pub fn progress(step: &Step) {
    with_scheduler(|scheduler, own| scheduler.invocations[own].position.borrow_mut().enter(step));
}

/// The values that a collective operation published, by lane, and the `lane` of the invocation that reads them.
pub(crate) struct LaneValues<'a> {
    pub(crate) values: &'a [Option<Bits>],
    pub(crate) lane: usize,
    /// The subgroup size, or `None` for an invocation that is alone.
    pub(crate) subgroup_size: Option<usize>,
}

impl LaneValues<'_> {
    /// The value of `lane`, if it is active.
    pub(crate) fn get(&self, lane: usize) -> Option<Bits> {
        *self.values.get(lane)?
    }

    /// The value of the last active lane in `lanes`.
    pub(crate) fn last_in(&self, lanes: Range<usize>) -> Option<Bits> {
        self.values[lanes.start..lanes.end.min(self.values.len())].iter().rev().find_map(|value| *value)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Subgroup,
    Workgroup,
}

/// Waits at a barrier for the others in `scope`, if there are any.
///
/// The switch of stacks is inlined into the shader. Inside a call, it would cost two mispredicted returns
/// each time.
#[inline(always)]
pub(crate) fn wait_at_barrier(scope: Scope, step: &Step) {
    if TOP_LEVEL_BARRIER.get() == Some(step.order) || arrive(scope, step, Collective::Barrier(step.semantics), None) {
        focus::while_others_run(fiber::suspend);
    }
}

/// Records that the running invocation is about to wait. Returns `false` if it is alone.
fn arrive(scope: Scope, step: &Step, collective: Collective, value: Option<&Bits>) -> bool {
    with_scheduler(|scheduler, own| scheduler.arrive(own, scope, step, collective, value)).is_some()
}

/// Takes part in the operation at `step` with the operand `value`. `pick` computes this invocation's result
/// from the published values.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn take_part(
    scope: Scope,
    step: &Step,
    collective: Collective,
    value: Bits,
    pick: &dyn Fn(&LaneValues) -> Bits,
) -> Bits {
    if arrive(scope, step, collective, Some(&value)) {
        focus::while_others_run(fiber::suspend);
    }
    read_result(scope, value, pick)
}

fn read_result(scope: Scope, value: Bits, pick: &dyn Fn(&LaneValues) -> Bits) -> Bits {
    let together = with_scheduler(|scheduler, own| {
        let (results, lanes) = scheduler.results(scope, own);
        pick(&LaneValues {
            lane: own - lanes.start,
            values: &results[lanes],
            subgroup_size: Some(scheduler.subgroup_size),
        })
    });
    together.unwrap_or_else(|| pick(&LaneValues { values: &[Some(value)], lane: 0, subgroup_size: None }))
}

/// The running invocation's lane, and the subgroup size if it isn't alone.
pub(crate) fn lane() -> Option<(usize, usize)> {
    with_scheduler(|scheduler, own| (own & (scheduler.subgroup_size - 1), scheduler.subgroup_size))
}

/// The running invocation's number among those of its `scope`, and how many they are.
#[inline]
pub(crate) fn place_in(scope: Scope) -> (usize, usize) {
    let place = |scheduler: &Scheduler, own| {
        let members = scheduler.members(scope, own);
        (own - members.start, members.len())
    };
    with_scheduler(place).unwrap_or((0, 1))
}

/// A number for the current round, unless the invocation is alone.
#[inline(always)]
pub(crate) fn round() -> Option<u64> {
    Some(ROUND.get()).filter(|round| round % 2 == 1)
}

/// Ends the running invocation's part in this round, without waiting for anything.
#[cold]
pub(crate) fn let_others_catch_up(step: &Step) {
    let stop = |scheduler: &Scheduler, own: usize| {
        scheduler.invocations[own].stopped_at.set(Some(step.site));
        scheduler.statuses[own].set(Status::Ready);
        scheduler.has_yielded.set(true);
    };
    if with_scheduler(stop).is_some() {
        focus::while_others_run(fiber::suspend);
    }
}

/// Whether the earlier quads or vertices of a render or a draw have had this value at the operation that the
/// invocation has just passed.
pub(super) fn is_as_in_earlier_groups(value: Bits) -> bool {
    let compare = |scheduler: &Scheduler, own: usize| {
        let position = scheduler.invocations[own].position.borrow().clone();
        *scheduler.draw_values.borrow_mut().entry(position).or_insert(value) == value
    };
    !matches!(current::group(), Group::Quad(_) | Group::Drawn(_) | Group::Vertex { .. })
        || with_scheduler(compare).unwrap_or(true)
}

impl Scheduler {
    pub(super) fn new(count: usize, subgroup_size: usize, memory: Workgroup, source: &Source) -> Self {
        let invocation = || InvocationState {
            position: RefCell::default(),
            collective: Cell::new(Collective::Exchange),
            operand: Cell::default(),
            stopped_at: Cell::new(None),
        };
        Self {
            invocations: std::iter::repeat_with(invocation).take(count).collect(),
            statuses: vec![Cell::new(Status::Ready); count].into(),
            subgroup_size,
            memory,
            needs_uniform_barriers: source.is_on(Check::NonUniformBarrier),
            first_at_barrier: Cell::new(None),
            subgroup_results: RefCell::new(vec![None; count].into()),
            workgroup_results: RefCell::new(vec![None; count].into()),
            draw_values: RefCell::default(),
            has_yielded: Cell::new(false),
        }
    }

    fn subgroup(&self, first: usize) -> Range<usize> {
        first..(first + self.subgroup_size).min(self.invocations.len())
    }

    #[inline]
    fn members(&self, scope: Scope, own: usize) -> Range<usize> {
        match scope {
            Scope::Subgroup => self.subgroup(own & !(self.subgroup_size - 1)),
            Scope::Workgroup => 0..self.invocations.len(),
        }
    }

    fn results(&self, scope: Scope, own: usize) -> (Ref<'_, Values>, Range<usize>) {
        let results = if scope == Scope::Subgroup { &self.subgroup_results } else { &self.workgroup_results };
        (results.borrow(), self.members(scope, own))
    }

    #[inline(always)]
    fn arrive(&self, own: usize, scope: Scope, step: &Step, collective: Collective, value: Option<&Bits>) {
        let invocation = &self.invocations[own];
        invocation.position.borrow_mut().stop_at(step);
        invocation.collective.set(collective);
        if focus::IS_SUPPORTED {
            invocation.stopped_at.set(Some(step.site));
        }
        if let Some(value) = value {
            invocation.operand.set(*value);
        }
        if scope == Scope::Subgroup {
            return self.statuses[own].set(Status::WaitsForSubgroup);
        }
        match self.first_at_barrier.get() {
            None => {
                self.first_at_barrier.set(Some((own, step.site)));
                TOP_LEVEL_BARRIER.set((step.depth == 0).then_some(step.order));
            }
            Some((first, site)) => {
                if !self.invocations[first].position.borrow().is_same_place(&invocation.position.borrow()) {
                    report_divergence([(first as u32, site), (own as u32, step.site)]);
                }
            }
        }
    }

    /// Runs every invocation of one group to its end.
    pub(super) fn run(&self, fibers: &mut Fibers, mut seed: Option<u64>) {
        self.statuses.iter().for_each(|status| status.set(Status::Ready));
        for invocation in &self.invocations {
            invocation.position.borrow_mut().clear();
            if focus::IS_SUPPORTED {
                invocation.stopped_at.set(None);
            }
        }
        let subgroups = self.invocations.len().div_ceil(self.subgroup_size) as u64;
        loop {
            for place in 0..subgroups {
                let subgroup = shuffle::nth(seed, subgroups, place) as usize;
                self.run_subgroup(fibers, subgroup, seed.map(|seed| seed ^ place));
            }
            // An invocation that has returned no longer counts, as on a GPU.
            let Some((first, site)) = self.first_at_barrier.take() else { return };
            TOP_LEVEL_BARRIER.set(None);
            if self.needs_uniform_barriers {
                self.check_uniformity(fibers, first, site);
            }
            let collective = self.invocations[first].collective.get();
            self.memory.barrier(if let Collective::Barrier(semantics) = collective {
                semantics
            } else {
                Semantics::RELAXED
            });
            let waits = |index: usize| self.statuses[index].get() == Status::WaitsForWorkgroup;
            self.complete(0..self.invocations.len(), &self.workgroup_results, collective, waits);
            seed = seed.map(crate::scramble::scramble);
        }
    }

    /// Reports a workgroup barrier, at which `first` waits, unless every invocation is at the same dynamic
    /// instance of it (SPIR-V, `OpControlBarrier`). Those at other barriers have been reported as divergent.
    fn check_uniformity(&self, fibers: &mut Fibers, first: usize, site: &Site) {
        let own = self.invocations[first].position.borrow();
        for (index, (invocation, status)) in self.invocations.iter().zip(&self.statuses).enumerate() {
            let other = invocation.position.borrow();
            let problem = match status.get() {
                Status::Done => "has ended without reaching it",
                // A barrier outside all loops isn't noted in every position.
                _ if own.0.len() > 1 && own.is_same_place(&other) && *own != *other => "is in another iteration",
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
        let lanes = self.subgroup(subgroup * self.subgroup_size);
        let waits = |index: usize| self.statuses[index].get() == Status::WaitsForSubgroup;
        loop {
            ROUND.set((ROUND.get() + 1) | 1);
            for place in 0..lanes.len() as u64 {
                self.run_invocation(fibers, lanes.start + shuffle::nth(seed, lanes.len() as u64, place) as usize);
            }
            if self.has_yielded.take() {
                continue;
            }
            let mut waiting = lanes.clone().filter(|&index| waits(index)).map(|index| &self.invocations[index]);
            let Some(mut earliest) = waiting.next() else { return };
            let mut are_converged = true;
            for invocation in waiting {
                let order = invocation.position.cmp(&earliest.position);
                are_converged &= order.is_eq();
                if order.is_lt() {
                    earliest = invocation;
                }
            }
            if let Collective::Barrier(semantics) = earliest.collective.get() {
                self.memory.detector().subgroup_barrier(subgroup, semantics);
            }
            let is_active =
                |index| waits(index) && (are_converged || self.invocations[index].position == earliest.position);
            self.complete(lanes.clone(), &self.subgroup_results, earliest.collective.get(), is_active);
        }
    }

    /// Runs an invocation to its next stop, if it is ready.
    #[inline(always)]
    fn run_invocation(&self, fibers: &mut Fibers, index: usize) {
        let status = &self.statuses[index];
        if status.get() == Status::Ready {
            // The status and the site are set beforehand, so that a top-level barrier needn't. Any other
            // operation overwrites them.
            status.set(Status::WaitsForWorkgroup);
            if focus::IS_SUPPORTED
                && let Some((_, site)) = self.first_at_barrier.get()
            {
                self.invocations[index].stopped_at.set(Some(site));
            }
            current::set_index(index as u32);
            if fibers.resume(index) == Pause::Finished {
                status.set(Status::Done);
            }
        }
    }

    /// Completes an operation among `lanes`: publishes its values, and makes the active invocations ready
    /// to run.
    #[inline(always)]
    fn complete(
        &self,
        lanes: Range<usize>,
        results: &RefCell<Values>,
        collective: Collective,
        is_active: impl Fn(usize) -> bool,
    ) {
        let (mut results, mut so_far) = (results.borrow_mut(), None);
        for (lane, index) in lanes.enumerate() {
            let is_active = is_active(index);
            if is_active {
                self.statuses[index].set(Status::Ready);
            }
            let operand = || is_active.then(|| self.invocations[index].operand.get());
            match collective {
                Collective::Barrier(_) => {}
                Collective::Exchange => results[index] = operand(),
                Collective::Scan { combine, cluster } => {
                    if lane & (cluster - 1) == 0 {
                        so_far = None;
                    }
                    results[index] = operand().map(|operand| so_far.map_or(operand, |so_far| combine(so_far, operand)));
                    so_far = results[index].or(so_far);
                }
            }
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
