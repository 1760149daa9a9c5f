//! The scheduler of a workgroup's gangs.
//!
//! It works as `exec::scheduler` does, but each fiber runs a gang and not one invocation. Masks already
//! reconverge the lanes of one gang, so a gang waits only at a workgroup operation, or at one of a subgroup
//! wider than a gang.
//!
//! Waiting must cost no more than a few SIMD operations. So the gangs are resumed in rounds, and each
//! records where it stopped in one status word. Full positions are compared only if those words differ, or
//! are inside a call or a loop.

use std::cell::Cell;
use std::cmp::Ordering;
use std::ops::Range;

use super::attendance::Attendance;
use super::simd::{WIDTH, Words};
use super::value::{Lanes, Mask, Varied};
use crate::check::current;
use crate::exec::scheduler::{Position, Scope, Step, report_divergence};
use crate::threads::fiber::{self, Fibers};

/// One gang's operand for a collective operation.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    /// The low and the high words of a scalar.
    pub(super) words: [Words; 2],
    /// Its active lanes: none, if it isn't at this operation.
    pub(super) active: u32,
}

/// Holds an [`Operand`] in a cell for each field. Copying it whole would load `active` with a wide read
/// just after a narrow write, which stalls store forwarding.
#[derive(Clone)]
pub(super) struct OperandCell {
    words: Cell<[Words; 2]>,
    active: Cell<u32>,
}

impl OperandCell {
    #[inline(always)]
    pub(super) fn get(&self) -> Operand {
        Operand { words: self.words.get(), active: self.active.get() }
    }

    #[inline(always)]
    fn set(&self, operand: Operand) {
        self.words.set(operand.words);
        self.active.set(operand.active);
    }
}

// A gang's status word is one of the next four values. While it waits, the word also has its step's
// `order`, shifted left by `ORDER_SHIFT`, and perhaps `NESTED`.
const READY: u32 = 0;
const DONE: u32 = 1;
const IN_SUBGROUP: u32 = 2;
const IN_WORKGROUP: u32 = 4;
/// The step is in a call or a loop, so two gangs with equal status words may still be in different iterations.
const NESTED: u32 = 8;
const ORDER_SHIFT: u32 = 4;

pub(super) struct GangState {
    status: Cell<u32>,
    step: Cell<Option<&'static Step>>,
    /// Its lanes at the workgroup's barrier, for a fault's message.
    active: Cell<Mask>,
    /// The `order` of the scan for which it has posted a total in this workgroup, or 0, and that total.
    posted: Cell<(u32, u32)>,
    /// The calls and iterations that it is in.
    position: Position,
    pub(super) attendance: Attendance,
}

impl GangState {
    /// Notes that the gang enters a call or an iteration.
    #[inline(always)]
    pub(super) fn enter(&self, step: &Step) {
        self.position.enter(step);
    }

    #[inline(always)]
    fn wait(&self, scope: Scope, step: &'static Step) {
        let scope = if scope == Scope::Subgroup { IN_SUBGROUP } else { IN_WORKGROUP };
        self.status.set(step.order << ORDER_SHIFT | if step.depth == 0 { scope } else { scope | NESTED });
        self.step.set(Some(step));
        fiber::suspend();
    }

    /// Ends the gang's part in one workgroup, and says whether there is another.
    #[inline(always)]
    pub(super) fn wait_for_next_workgroup(&self) -> bool {
        self.status.set(DONE);
        self.position.clear();
        fiber::suspend();
        self.posted.take();
        self.status.get() == DONE
    }

    fn step(&self) -> &'static Step {
        self.step.get().expect("a gang that waits has a step")
    }

    /// Whether the status words alone show that both wait at the same position.
    #[inline]
    fn is_known_at_same_step(&self, other: &GangState) -> bool {
        std::ptr::eq(self, other) || self.status.get() == other.status.get() && self.status.get() & NESTED == 0
    }

    /// Its whole position, while it waits.
    fn full_position(&self) -> &Position {
        self.position.stop_at(self.step());
        &self.position
    }

    /// Compares the positions of two waiting gangs.
    #[inline]
    fn compare(&self, other: &GangState) -> Ordering {
        if self.is_known_at_same_step(other) {
            Ordering::Equal
        } else {
            self.full_position().compare(other.full_position())
        }
    }
}

pub(super) struct Scheduler {
    states: Box<[GangState]>,
    gangs_per_subgroup: usize,
    /// Double buffering: gangs write their operands to one list, and read those of the operation that has
    /// just completed from the other.
    operands: [Box<[OperandCell]>; 2],
    /// Which of the two lists is being written.
    pending_list: Cell<bool>,
}

/// One gang's view of the scheduler. The slices that it needs are computed once, to keep waiting cheap.
pub(super) struct GangHandle<'a> {
    pub(super) state: &'a GangState,
    pub(super) gang: usize,
    pending_list: &'a Cell<bool>,
    /// Its own operand in each of the two lists.
    own: [&'a OperandCell; 2],
    /// The other gangs' operands, by scope and then by list.
    others: [[OtherOperands<'a>; 2]; 2],
    /// By scope, whether there is no other gang to wait for.
    is_alone: [bool; 2],
    /// The gangs before it in its subgroup, which run before it in every round.
    earlier_gangs: &'a [GangState],
}

/// The operands of the other gangs in a scope: those before this one, and those after it.
pub(super) type OtherOperands<'a> = [&'a [OperandCell]; 2];

impl<'a> GangHandle<'a> {
    pub(super) fn new(scheduler: &'a Scheduler, gang: usize) -> Self {
        let (mut others, mut is_alone) = ([[[&[][..]; 2]; 2]; 2], [true; 2]);
        for scope in [Scope::Subgroup, Scope::Workgroup] {
            let gangs = scheduler.gangs_in_scope(scope, gang);
            is_alone[scope as usize] = gangs.len() == 1;
            others[scope as usize] = scheduler
                .operands
                .each_ref()
                .map(|operands| [&operands[gangs.start..gang], &operands[gang + 1..gangs.end]]);
        }
        let own = scheduler.operands.each_ref().map(|operands| &operands[gang]);
        let earlier_gangs = &scheduler.states[scheduler.gangs_in_scope(Scope::Subgroup, gang).start..gang];
        Self {
            state: &scheduler.states[gang],
            gang,
            pending_list: &scheduler.pending_list,
            own,
            others,
            is_alone,
            earlier_gangs,
        }
    }

    /// Waits for the other gangs in `scope`. `active` are this one's lanes.
    #[inline(always)]
    pub(super) fn wait(&self, scope: Scope, active: Mask, step: &'static Step) {
        if !self.is_alone[scope as usize] {
            self.state.active.set(active);
            self.state.wait(scope, step);
        }
    }

    /// Lets a prefix scan avoid waiting, since it needs only the totals of earlier gangs. If they have all
    /// posted theirs for `step`, this posts `total` for the later ones. Otherwise it returns `false`, and
    /// the gang must [`exchange`](Self::exchange).
    ///
    /// Only a step outside all calls and loops can post: it runs once, so its `order` identifies the total.
    #[inline(always)]
    pub(super) fn try_post_total(&self, total: u32, step: &Step) -> bool {
        let is_free = step.depth == 0 && self.state.posted.get().0 == 0;
        let has_posted = is_free && self.earlier_gangs.iter().all(|gang| gang.posted.get().0 == step.order);
        if has_posted {
            self.state.posted.set((step.order, total));
        }
        has_posted
    }

    /// The totals that earlier gangs have posted for `step`.
    #[inline(always)]
    pub(super) fn posted_totals(&self, step: &'static Step) -> impl Iterator<Item = u32> {
        let earlier_gangs = if step.depth == 0 { self.earlier_gangs } else { &[] };
        earlier_gangs
            .iter()
            .map(|gang| gang.posted.get())
            .filter(|posted| posted.0 == step.order)
            .map(|posted| posted.1)
    }

    /// Waits for the other gangs in `scope`, gives them `operand`, and returns theirs.
    #[inline(always)]
    pub(super) fn exchange(&self, scope: Scope, operand: Operand, step: &'static Step) -> OtherOperands<'a> {
        if !self.is_alone[scope as usize] {
            self.own[usize::from(self.pending_list.get())].set(operand);
            if scope == Scope::Workgroup {
                self.state.active.set(Mask::from_bits(operand.active));
            }
            self.state.wait(scope, step);
        }
        self.others[scope as usize][usize::from(!self.pending_list.get())]
    }
}

impl Scheduler {
    pub(super) fn new(gangs: usize, subgroup_size: u32) -> Self {
        let nothing = OperandCell { words: Cell::new([Lanes::<u32>::zero().0; 2]), active: Cell::new(0) };
        let state = || GangState {
            status: Cell::new(READY),
            step: Cell::new(None),
            active: Cell::new(Mask::zero()),
            posted: Cell::default(),
            position: Position::default(),
            attendance: Attendance::default(),
        };
        Self {
            states: std::iter::repeat_with(state).take(gangs).collect(),
            gangs_per_subgroup: (subgroup_size as usize).div_ceil(WIDTH),
            operands: [vec![nothing.clone(); gangs].into(), vec![nothing; gangs].into()],
            pending_list: Cell::new(false),
        }
    }

    #[inline(always)]
    fn pending(&self) -> &[OperandCell] {
        &self.operands[usize::from(self.pending_list.get())]
    }

    #[inline(always)]
    fn published(&self) -> &[OperandCell] {
        &self.operands[usize::from(!self.pending_list.get())]
    }

    /// The gangs in the same `scope` as `gang`.
    #[inline(always)]
    fn gangs_in_scope(&self, scope: Scope, gang: usize) -> Range<usize> {
        let first = gang & !(self.gangs_per_subgroup - 1);
        match scope {
            Scope::Subgroup => first..(first + self.gangs_per_subgroup).min(self.states.len()),
            Scope::Workgroup => 0..self.states.len(),
        }
    }

    /// Lets the gangs return, which is far quicker than unwinding them.
    pub(super) fn shut_down(&self, fibers: &mut Fibers) {
        for (gang, state) in self.states.iter().enumerate() {
            if state.status.replace(READY) == DONE {
                fibers.resume_gang(gang);
            }
        }
    }

    /// Runs every gang of one workgroup to its end.
    #[inline(always)]
    pub(super) fn run(&self, fibers: &mut Fibers) {
        let mut resumes_all = true;
        loop {
            let (mut any_bits, mut all_bits) = (0, !0);
            for (gang, state) in self.states.iter().enumerate() {
                if resumes_all || state.status.get() == READY {
                    fibers.set_running(gang * WIDTH);
                    fibers.resume_gang(gang);
                }
                any_bits |= state.status.get();
                all_bits &= state.status.get();
            }
            if any_bits & IN_SUBGROUP != 0 && (any_bits != all_bits || any_bits & NESTED != 0) {
                (any_bits, all_bits) = self.run_diverged_subgroups(fibers);
            }
            resumes_all = any_bits == all_bits && any_bits & (NESTED | DONE) == 0;
            if resumes_all {
                self.pending_list.set(!self.pending_list.get());
            } else if any_bits == DONE {
                return;
            } else {
                self.complete_in_workgroup();
            }
        }
    }

    /// Completes the operations within each subgroup, earliest position first, until no gang waits for its
    /// subgroup. Returns the OR and the AND of the status words that the gangs then have.
    #[inline(always)]
    fn run_diverged_subgroups(&self, fibers: &mut Fibers) -> (u32, u32) {
        let waits = |state: &GangState| state.status.get() & IN_SUBGROUP != 0;
        let (mut any_bits, mut all_bits) = (0, !0);
        for (gang, state) in self.states.iter().enumerate() {
            while waits(state) {
                let gangs = self.gangs_in_scope(Scope::Subgroup, gang);
                let waiting = self.states[gangs.clone()].iter().filter(|state| waits(state));
                let earliest = waiting.min_by(|a, b| a.compare(b)).unwrap_or(state);
                self.complete(gangs.clone(), earliest, |state| waits(state) && state.compare(earliest).is_eq());
                for gang in gangs.filter(|&gang| self.states[gang].status.get() == READY) {
                    fibers.set_running(gang * WIDTH);
                    fibers.resume_gang(gang);
                }
            }
            any_bits |= state.status.get();
            all_bits &= state.status.get();
        }
        (any_bits, all_bits)
    }

    /// Completes a workgroup operation. As on a GPU, gangs that have returned don't count. It is a fault if
    /// the others wait at different operations.
    #[inline(never)]
    fn complete_in_workgroup(&self) {
        let mut waiting = self.states.iter().enumerate().filter(|(_, state)| state.status.get() != DONE);
        let Some((first, earliest)) = waiting.next() else { return };
        for (gang, state) in waiting.filter(|(_, state)| !state.is_known_at_same_step(earliest)) {
            if !state.full_position().is_same_place(earliest.full_position()) {
                let both = [(first, earliest), (gang, state)].map(|(gang, state)| {
                    ((gang * WIDTH) as u32 + state.active.get().bits().trailing_zeros(), state.step().site)
                });
                current::set_index(both[1].0);
                report_divergence(both);
            }
        }
        self.complete(0..self.states.len(), earliest, |state| state.status.get() != DONE);
    }

    /// Publishes the operands of the gangs that take part in the operation of `earliest`, and makes them
    /// ready to run.
    #[inline(always)]
    fn complete(&self, gangs: Range<usize>, earliest: &GangState, takes_part: impl Fn(&GangState) -> bool) {
        for gang in gangs {
            let (state, published) = (&self.states[gang], &self.published()[gang]);
            if !takes_part(state) {
                published.active.set(0);
                continue;
            }
            published.set(self.pending()[gang].get());
            // `takes_part` compares the remaining gangs with `earliest`, so its status changes last.
            if !std::ptr::eq(state, earliest) {
                state.status.set(READY);
            }
        }
        earliest.status.set(READY);
    }
}
