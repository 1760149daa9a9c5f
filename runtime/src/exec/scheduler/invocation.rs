//! What a running invocation asks of its scheduler.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ops::Range;
use std::ptr;

use super::position::Step;
use super::{Collective, Published, Scheduler, Scope, Status};
use crate::check::current::{self, Group};
use crate::direct::DirectCell;
use crate::exec::focus;
use crate::memory::words::Bits;
use crate::threads::fiber::Running;

thread_local! {
    /// Null unless a call of [`with_current`] has lent one.
    static SCHEDULER: Cell<*const Scheduler> = const { Cell::new(ptr::null()) };
}

/// Makes this the scheduler of the fibers that `run` starts, all of which it must also end.
pub(in crate::exec) fn with_current(scheduler: Option<&Scheduler>, run: impl FnOnce()) {
    struct Restore(*const Scheduler);

    impl Drop for Restore {
        fn drop(&mut self) {
            SCHEDULER.set(self.0);
        }
    }

    let _outer = Restore(SCHEDULER.replace(scheduler.map_or(ptr::null(), ptr::from_ref)));
    run();
}

/// Calls `then` with the running invocation's scheduler and fiber. `None` if it has no scheduler.
#[inline(always)]
fn with_scheduler<T>(then: impl FnOnce(&Scheduler, Running) -> T) -> Option<T> {
    let scheduler = SCHEDULER.get();
    if scheduler.addr() == 0 {
        return None;
    }
    // SAFETY: `with_current` has a reference to it until its fibers have ended, which `with_fibers` sees to.
    let scheduler = unsafe { &*scheduler };
    #[allow(clippy::manual_map, reason = "in a debug build `map` is a call")]
    match scheduler.fiber.get() {
        Some(running) => Some(then(scheduler, running)),
        None => None,
    }
}

/// Notes that the running invocation enters a call or an iteration.
#[inline]
pub fn progress(step: &Step) {
    with_scheduler(
        #[inline(always)]
        |scheduler, _| scheduler.invocations[scheduler.running.read()].position.enter(step),
    );
}

/// The values that a collective operation published, by lane, and the `lane` of the invocation that reads them.
pub(crate) struct LaneValues<'a> {
    /// Those of the whole group, of which the `members` of the operation's scope count.
    published: &'a [Published],
    members: Range<usize>,
    pub(crate) lane: usize,
    /// The subgroup size, or `None` for an invocation that is alone.
    pub(crate) subgroup_size: Option<usize>,
}

impl LaneValues<'_> {
    /// How many lanes there are, active or not.
    #[inline(always)]
    pub(crate) fn count(&self) -> usize {
        self.members.end - self.members.start
    }

    #[inline(always)]
    pub(crate) fn is_active(&self, lane: usize) -> bool {
        lane < self.count() && self.published[self.members.start + lane].is_active.read()
    }

    pub(crate) fn first_inactive(&self) -> Option<usize> {
        (0..self.count()).find(|&lane| !self.is_active(lane))
    }

    /// The value of `lane`, if it is active.
    #[inline(always)]
    pub(crate) fn get(&self, lane: usize) -> Option<Bits> {
        if self.is_active(lane) { Some(self.published[self.members.start + lane].value.read()) } else { None }
    }

    /// The value of the last active lane from `start` up to `end`, or else `otherwise` in each component.
    #[inline(always)]
    pub(crate) fn last_in(&self, start: usize, end: usize, otherwise: u64) -> Bits {
        let mut index = self.members.start + if end < self.count() { end } else { self.count() };
        while index > self.members.start + start {
            index -= 1;
            if self.published[index].is_active.read() {
                return self.published[index].value.read();
            }
        }
        [otherwise; 4]
    }
}

/// Waits at a barrier for the others in `scope`, if there are any.
///
/// The switch of stacks is inlined into the shader. Inside a call, it would cost two mispredicted returns
/// each time.
#[inline(always)]
pub(crate) fn wait_at_barrier(scope: Scope, step: &Step) {
    with_scheduler(
        #[inline(always)]
        |scheduler, running| {
            if scheduler.top_level_barrier.read() != step.order {
                scheduler.arrive(scope, step, &Collective::Barrier(step.semantics));
            }
            focus::while_others_run(running);
        },
    );
}

/// Takes part in the operation at `step` with the operand `value`. `pick` computes this invocation's result
/// from the published values.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn take_part(
    scope: Scope,
    step: &Step,
    collective: Collective,
    value: Bits,
    pick: impl Fn(&LaneValues) -> Bits,
) -> Bits {
    let together = with_scheduler(
        #[inline(always)]
        |scheduler, running| {
            let own = scheduler.running.read();
            let [x, y, z, w] = &scheduler.invocations[own].operand;
            x.write(value[0]);
            y.write(value[1]);
            z.write(value[2]);
            w.write(value[3]);
            scheduler.arrive(scope, step, &collective);
            focus::while_others_run(running);
            let (published, members) = (&*scheduler.published[scope as usize], scheduler.members(scope, own));
            pick(&LaneValues {
                published,
                lane: own - members.start,
                members,
                subgroup_size: Some(scheduler.subgroup_size),
            })
        },
    );
    match together {
        Some(result) => result,
        None => alone(value, &pick),
    }
}

#[cold]
fn alone(value: Bits, pick: &dyn Fn(&LaneValues) -> Bits) -> Bits {
    let published = &[Published { is_active: Cell::new(true), value: Cell::new(value) }];
    pick(&LaneValues { published, members: 0..1, lane: 0, subgroup_size: None })
}

/// The running invocation's lane, and the subgroup size if it isn't alone.
pub(crate) fn lane() -> Option<(usize, usize)> {
    with_scheduler(|scheduler, _| (scheduler.running.read() & (scheduler.subgroup_size - 1), scheduler.subgroup_size))
}

/// The running invocation's number among those of its `scope`, and how many they are.
#[inline]
pub(crate) fn place_in(scope: Scope) -> (usize, usize) {
    let place = with_scheduler(|scheduler, _| {
        let members = scheduler.members(scope, scheduler.running.read());
        (scheduler.running.read() - members.start, members.len())
    });
    place.unwrap_or((0, 1))
}

/// Ends the running invocation's part in this round, without waiting for anything.
#[cold]
pub(crate) fn let_others_catch_up(step: &Step) {
    with_scheduler(|scheduler, running| {
        scheduler.invocations[scheduler.running.get()].stopped_at.set(Some(step.site));
        scheduler.statuses[scheduler.running.get()].set(Status::Ready);
        scheduler.has_yielded.set(true);
        focus::while_others_run(running);
    });
}

/// Whether the earlier quads or vertices of a render or a draw have had this value at the operation that the
/// invocation has just passed.
pub(in crate::exec) fn is_as_in_earlier_groups(value: Bits) -> bool {
    let compare = |scheduler: &Scheduler, _: Running| {
        let position = scheduler.invocations[scheduler.running.get()].position.to_vec();
        *scheduler.draw_values.borrow_mut().entry(position).or_insert(value) == value
    };
    !matches!(current::group(), Group::Quad(_) | Group::Drawn(_) | Group::Vertex { .. })
        || with_scheduler(compare).unwrap_or(true)
}
