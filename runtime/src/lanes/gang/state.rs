//! What generated code keeps for a running gang: its link to the scheduler, and which lanes are discarded
//! or helpers.

use super::scheduler::GangHandle;
use super::value::{Mask, Varied};
use crate::check::current;
use crate::exec::scheduler::{Scope, Step};
use crate::math::scalar::inline_fns;

/// Its methods for subgroup operations and derivatives are in `group_ops`.
#[derive(Clone, Copy)]
pub struct State<'a> {
    pub(super) handle: &'a GangHandle<'a>,
    /// Whether the workgroup's gangs wait for each other. It is a constant once generated code is inlined.
    pub(super) has_fibers: bool,
    /// How many invocations a subgroup operation spans. In a render it is 4, whatever `gl_SubgroupSize` says.
    pub(super) subgroup_width: u32,
    pub(super) subgroup_size: u32,
    is_helper: Mask,
    is_killed: Mask,
    is_discarded: Mask,
    is_terminated: Mask,
}

impl<'a> State<'a> {
    #[inline(always)]
    pub(super) fn new(handle: &'a GangHandle<'a>, has_fibers: bool, subgroup_width: u32, subgroup_size: u32) -> Self {
        let none = Mask::zero();
        Self {
            handle,
            has_fibers,
            subgroup_width,
            subgroup_size,
            is_helper: none,
            is_killed: none,
            is_discarded: none,
            is_terminated: none,
        }
    }

    inline_fns! {
        pub fn is_helper(&self) -> Mask = self.is_helper;
        pub fn is_killed(&self) -> Mask = self.is_killed;
        pub fn is_terminated(&self) -> Mask = self.is_terminated;
        pub fn is_discarded(&self) -> Mask = self.is_discarded;
        pub fn progress(&self, _: Mask, step: &'static Step) -> () = if self.has_fibers { self.handle.state.enter(step) };
        pub fn subgroup_barrier(&self, active: Mask, step: &'static Step) -> () =
            if self.has_fibers { self.handle.wait(Scope::Subgroup, active, step) };
    }

    #[inline(always)]
    pub fn barrier(&self, active: Mask, step: &'static Step) {
        self.handle.state.attendance.take(self.handle.gang, active.bits(), step);
        if self.has_fibers {
            self.handle.wait(Scope::Workgroup, active, step);
        }
    }

    /// Ends the `active` lanes. Generated code then takes them out of every mask.
    #[inline(always)]
    pub fn discard(&mut self, active: Mask) {
        self.is_discarded |= active;
        self.is_terminated |= active;
    }

    #[inline(always)]
    pub fn kill(&mut self, active: Mask) {
        self.is_killed |= active;
        self.demote(active);
    }

    #[inline(always)]
    pub fn demote(&mut self, active: Mask) {
        self.is_discarded |= active;
        self.is_helper |= active;
        current::mark_helpers(active.bits());
    }
}
