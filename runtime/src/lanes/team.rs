//! The scheduler of a workgroup's gangs.
//!
//! It is `exec::team` with a gang for each invocation. Masks already reconverge the lanes of one
//! gang, so a gang waits only at a workgroup's barrier, or for a subgroup that is wider than it.
//!
//! A stop must cost no more than a few operations on lanes. So gangs run in rounds, each notes where
//! it stops in one word, and positions matter only if those differ or lie inside calls and loops.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::ops::Range;

use super::simd::{WIDTH, Words};
use super::value::{Lanes, Mask, Varied};
use crate::check::current;
use crate::exec::team::{Position, Scope, Step, report_divergence};
use crate::threads::fiber::{self, Fibers};

/// What one gang brings to a group operation.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    /// The low and the high words of a scalar.
    pub(super) words: [Words; 2],
    /// Its active lanes: none, if it isn't at this operation.
    pub(super) active: u32,
}

/// Holds an [`Offer`] field by field. A copy of the whole would stall on the narrow store.
#[derive(Clone)]
pub(super) struct Slot {
    words: Cell<[Words; 2]>,
    active: Cell<u32>,
}

impl Slot {
    #[inline(always)]
    pub(super) fn get(&self) -> Offer {
        Offer { words: self.words.get(), active: self.active.get() }
    }

    #[inline(always)]
    fn set(&self, offer: Offer) {
        self.words.set(offer.words);
        self.active.set(offer.active);
    }
}

// A gang's stop is one of the first four, with the order of its step from the bit `ORDER` up.
const READY: u32 = 0;
const DONE: u32 = 1;
const IN_SUBGROUP: u32 = 2;
const IN_WORKGROUP: u32 = 4;
/// The step is in a call or a loop, so equal stops needn't be one meeting.
const DEEP: u32 = 8;
const ORDER: u32 = 4;

pub(super) struct Member {
    stop: Cell<u32>,
    step: Cell<Option<&'static Step>>,
    /// Its lanes at the workgroup's barrier, for a fault's message.
    active: Cell<Mask>,
    /// The order of a step that it has passed in this workgroup without waiting, or 0, and what it
    /// has left there for the gangs after it.
    note: Cell<(u32, u32)>,
    /// The calls and iterations that it is in.
    position: RefCell<Position>,
}

impl Member {
    /// Notes that the gang enters a call or an iteration.
    #[inline]
    pub(super) fn pass(&self, step: &Step) {
        self.position.borrow_mut().pass(step);
    }

    #[inline(always)]
    fn wait(&self, scope: Scope, step: &'static Step) {
        let scope = if scope == Scope::Subgroup { IN_SUBGROUP } else { IN_WORKGROUP };
        self.stop.set(step.order << ORDER | if step.depth == 0 { scope } else { scope | DEEP });
        self.step.set(Some(step));
        fiber::suspend();
    }

    /// Ends the gang's part in one workgroup, and says whether there is another.
    #[inline(always)]
    pub(super) fn wait_for_work(&self) -> bool {
        self.stop.set(DONE);
        self.position.borrow_mut().clear();
        fiber::suspend();
        self.note.take();
        self.stop.get() == DONE
    }

    fn step(&self) -> &'static Step {
        self.step.get().expect("a gang that waits has a step")
    }

    #[inline]
    fn is_plainly_with(&self, other: &Member) -> bool {
        std::ptr::eq(self, other) || self.stop.get() == other.stop.get() && self.stop.get() & DEEP == 0
    }

    /// Its whole position, while it waits.
    fn whereabouts(&self) -> std::cell::Ref<'_, Position> {
        self.position.borrow_mut().stop_at(self.step());
        self.position.borrow()
    }

    /// In structured order.
    #[inline]
    fn compare(&self, other: &Member) -> Ordering {
        if self.is_plainly_with(other) { Ordering::Equal } else { self.whereabouts().cmp(&other.whereabouts()) }
    }
}

pub(super) struct Team {
    members: Box<[Member]>,
    gangs_per_subgroup: usize,
    /// Gangs put their offers in one list, and read those to the meeting that has just ended from the other.
    slots: [Box<[Slot]>; 2],
    offering: Cell<bool>,
}

/// One gang's place in its team, with all that it needs at a stop worked out beforehand.
pub(super) struct Seat<'a> {
    pub(super) member: &'a Member,
    pub(super) gang: usize,
    offering: &'a Cell<bool>,
    /// In each of the team's two lists.
    own: [&'a Slot; 2],
    /// For each scope and each list.
    others: [[Others<'a>; 2]; 2],
    is_alone: [bool; 2],
    /// The gangs before it in its subgroup, which run before it in every round.
    elders: &'a [Member],
}

/// The offers of the other gangs in a scope: those before this one, and those after it.
pub(super) type Others<'a> = [&'a [Slot]; 2];

impl<'a> Seat<'a> {
    pub(super) fn new(team: &'a Team, gang: usize) -> Self {
        let (mut others, mut is_alone) = ([[[&[][..]; 2]; 2]; 2], [true; 2]);
        for scope in [Scope::Subgroup, Scope::Workgroup] {
            let fellows = team.fellows(scope, gang);
            is_alone[scope as usize] = fellows.len() == 1;
            others[scope as usize] =
                team.slots.each_ref().map(|slots| [&slots[fellows.start..gang], &slots[gang + 1..fellows.end]]);
        }
        let own = team.slots.each_ref().map(|slots| &slots[gang]);
        let elders = &team.members[team.fellows(Scope::Subgroup, gang).start..gang];
        Self { member: &team.members[gang], gang, offering: &team.offering, own, others, is_alone, elders }
    }

    /// Waits for the other gangs in `scope`. `active` are this one's lanes.
    #[inline(always)]
    pub(super) fn wait(&self, scope: Scope, active: Mask, step: &'static Step) {
        if !self.is_alone[scope as usize] {
            self.member.active.set(active);
            self.member.wait(scope, step);
        }
    }

    /// For an operation that needs nothing of the gangs after this one: leaves a note for them in
    /// place of an offer, if all before it have done so. Else the gang must [`meet`](Self::meet).
    /// A step outside all calls and loops comes only once, so its order tells which a note is for.
    #[inline(always)]
    pub(super) fn pass_with_note(&self, word: u32, step: &Step) -> bool {
        let is_free = step.depth == 0 && self.member.note.get().0 == 0;
        let passes = is_free && self.elders.iter().all(|elder| elder.note.get().0 == step.order);
        if passes {
            self.member.note.set((step.order, word));
        }
        passes
    }

    /// What the gangs before this one have left at `step`.
    #[inline(always)]
    pub(super) fn notes(&self, step: &'static Step) -> impl Iterator<Item = u32> {
        let elders = if step.depth == 0 { self.elders } else { &[] };
        elders.iter().map(|elder| elder.note.get()).filter(|note| note.0 == step.order).map(|note| note.1)
    }

    /// Waits likewise, with an offer.
    #[inline(always)]
    pub(super) fn meet(&self, scope: Scope, offer: Offer, step: &'static Step) -> Others<'a> {
        if !self.is_alone[scope as usize] {
            self.own[usize::from(self.offering.get())].set(offer);
            if scope == Scope::Workgroup {
                self.member.active.set(Mask::from_bits(offer.active));
            }
            self.member.wait(scope, step);
        }
        self.others[scope as usize][usize::from(!self.offering.get())]
    }
}

impl Team {
    pub(super) fn new(gangs: usize, subgroup_size: u32) -> Self {
        let nothing = Slot { words: Cell::new([Lanes::<u32>::zero().0; 2]), active: Cell::new(0) };
        let member = || Member {
            stop: Cell::new(READY),
            step: Cell::new(None),
            active: Cell::new(Mask::zero()),
            note: Cell::default(),
            position: RefCell::default(),
        };
        Self {
            members: std::iter::repeat_with(member).take(gangs).collect(),
            gangs_per_subgroup: (subgroup_size as usize).div_ceil(WIDTH),
            slots: [vec![nothing.clone(); gangs].into(), vec![nothing; gangs].into()],
            offering: Cell::new(false),
        }
    }

    #[inline(always)]
    fn offers(&self) -> &[Slot] {
        &self.slots[usize::from(self.offering.get())]
    }

    #[inline(always)]
    fn outcomes(&self) -> &[Slot] {
        &self.slots[usize::from(!self.offering.get())]
    }

    /// The gangs in the same `scope` as `gang`.
    #[inline(always)]
    fn fellows(&self, scope: Scope, gang: usize) -> Range<usize> {
        let first = gang & !(self.gangs_per_subgroup - 1);
        match scope {
            Scope::Subgroup => first..(first + self.gangs_per_subgroup).min(self.members.len()),
            Scope::Workgroup => 0..self.members.len(),
        }
    }

    /// Lets the gangs return, which is far quicker than unwinding them.
    pub(super) fn dismiss(&self, fibers: &mut Fibers) {
        for (gang, member) in self.members.iter().enumerate() {
            if member.stop.replace(READY) == DONE {
                fibers.resume(gang);
            }
        }
    }

    /// Runs every gang of one workgroup to its end.
    #[inline(always)]
    pub(super) fn run(&self, fibers: &mut Fibers) {
        let mut all_go_on = true;
        loop {
            let (mut in_some, mut in_all) = (0, !0);
            for (gang, member) in self.members.iter().enumerate() {
                if all_go_on || member.stop.get() == READY {
                    current::set_index((gang * WIDTH) as u32);
                    fibers.resume(gang);
                }
                in_some |= member.stop.get();
                in_all &= member.stop.get();
            }
            if in_some & IN_SUBGROUP != 0 && (in_some != in_all || in_some & DEEP != 0) {
                (in_some, in_all) = self.run_subgroups_apart(fibers);
            }
            all_go_on = in_some == in_all && in_some & (DEEP | DONE) == 0;
            if all_go_on {
                self.offering.set(!self.offering.get());
            } else if in_some == DONE {
                return;
            } else {
                self.conclude_in_workgroup();
            }
        }
    }

    /// Runs each subgroup, earliest position first, until none of its gangs waits within it. Gives
    /// the bits that some of the stops then have, and those that all have.
    #[inline(always)]
    fn run_subgroups_apart(&self, fibers: &mut Fibers) -> (u32, u32) {
        let waits = |member: &Member| member.stop.get() & IN_SUBGROUP != 0;
        let (mut in_some, mut in_all) = (0, !0);
        for (gang, member) in self.members.iter().enumerate() {
            while waits(member) {
                let fellows = self.fellows(Scope::Subgroup, gang);
                let waiting = self.members[fellows.clone()].iter().filter(|member| waits(member));
                let leader = waiting.min_by(|a, b| a.compare(b)).unwrap_or(member);
                self.conclude(fellows.clone(), leader, |member| waits(member) && member.compare(leader).is_eq());
                for gang in fellows.filter(|&gang| self.members[gang].stop.get() == READY) {
                    current::set_index((gang * WIDTH) as u32);
                    fibers.resume(gang);
                }
            }
            in_some |= member.stop.get();
            in_all &= member.stop.get();
        }
        (in_some, in_all)
    }

    /// Lets all go on who haven't returned, as on a GPU. It is a fault if they are at different places.
    #[inline(never)]
    fn conclude_in_workgroup(&self) {
        let mut waiting = self.members.iter().enumerate().filter(|(_, member)| member.stop.get() != DONE);
        let Some((first, leader)) = waiting.next() else { return };
        for (gang, member) in waiting.filter(|(_, member)| !member.is_plainly_with(leader)) {
            if !member.whereabouts().is_same_place(&leader.whereabouts()) {
                let both = [(first, leader), (gang, member)].map(|(gang, member)| {
                    ((gang * WIDTH) as u32 + member.active.get().bits().trailing_zeros(), member.step().site)
                });
                current::set_index(both[1].0);
                report_divergence(both);
            }
        }
        self.conclude(0..self.members.len(), leader, |member| member.stop.get() != DONE);
    }

    /// Publishes the offers of the gangs that are with `leader`, and lets them go on.
    #[inline(always)]
    fn conclude(&self, gangs: Range<usize>, leader: &Member, is_there: impl Fn(&Member) -> bool) {
        for gang in gangs {
            let (member, outcome) = (&self.members[gang], &self.outcomes()[gang]);
            if !is_there(member) {
                outcome.active.set(0);
                continue;
            }
            outcome.set(self.offers()[gang].get());
            // The others are still to be compared with the leader.
            if !std::ptr::eq(member, leader) {
                member.stop.set(READY);
            }
        }
        leader.stop.set(READY);
    }
}
