//! `dispatch`: a gang is some consecutive invocations of a workgroup.

use std::cell::Cell;

use super::ids::Ids;
use super::memory::Workgroup;
use super::scheduler::{GangHandle, Scheduler};
use super::simd::{self, WIDTH};
use super::state::State;
use super::value::Mask;
use crate::check::Options;
use crate::check::current::{self, Group};
use crate::exec::Info;
use crate::exec::ids::Ids as ScalarIds;
use crate::exec::program::Program;
use crate::exec::stages::{self, plan};
use crate::exec::worker::{Grid, Plan};
use crate::lanes::launch::{gang_stack, in_parallel, on_own_stack, use_lanes};
use crate::threads::StackSize;
use crate::threads::fiber::{self, Fibers};

/// One gang of a compute shader, as generated code needs it.
pub struct Gang<'a, P: Program> {
    pub shader: &'a P::Shader,
    pub workgroup: &'a Workgroup,
    pub ids: &'a Ids<'a>,
    pub state: State<'a>,
    pub active: Mask,
}

/// What the gangs on one thread share.
struct ThreadState<'a> {
    workgroup: Workgroup,
    gangs: Vec<(Ids<'a>, GangHandle<'a>)>,
    subgroup_size: u32,
}

/// The gangs that one call of generated code loops over. Usually those are all gangs of one workgroup. If
/// gangs wait for each other, each has a fiber, which loops over that same gang of one workgroup after
/// another.
///
/// The loop is in the generated function so that a fiber never returns from it between workgroups: after a
/// switch of stacks, a return is mispredicted.
pub struct Gangs<'a, P: Program> {
    shader: &'a P::Shader,
    thread: &'a ThreadState<'a>,
    first: usize,
    started: usize,
}

impl<'a, P: Program> Iterator for Gangs<'a, P> {
    type Item = Gang<'a, P>;

    #[inline(always)]
    fn next(&mut self) -> Option<Gang<'a, P>> {
        let (ThreadState { workgroup, gangs, subgroup_size }, has_fibers) =
            (self.thread, const { needs_fibers(P::INFO) });
        let gang = if has_fibers { self.first } else { self.started };
        let (ids, handle) = gangs.get(gang)?;
        if !has_fibers {
            current::set_index((gang * WIDTH) as u32);
        } else if self.started > 0 && !handle.state.wait_for_next_workgroup() {
            return None;
        }
        self.started = if has_fibers { 1 } else { gang + 1 };
        if P::INFO.together {
            handle.state.attendance.begin_workgroup(ids.present.bits());
        }
        let state = State::new(handle, has_fibers, *subgroup_size, *subgroup_size);
        Some(Gang { shader: self.shader, workgroup, ids, state, active: ids.present })
    }
}

/// Whether the gangs of a workgroup wait for each other, each on a stack of its own.
const fn needs_fibers(info: &Info) -> bool {
    let [x, y, z] = info.local_size;
    info.together && x * y * z > WIDTH as u32
}

// The generated function that runs gangs. It is `unsafe` only because `vectorized!` gives it
// `#[target_feature]`.
type StartGangs<P> = Option<unsafe fn(Gangs<P>)>;

/// Runs a compute shader in lanes, or else as `exec` does.
#[track_caller]
pub fn dispatch<P: Program>(
    shader: &P::Shader,
    main: impl Fn(&mut P) + Sync,
    start: StartGangs<P>,
    groups: [u32; 3],
    options: &Options,
) {
    let (true, Some(start)) = (use_lanes(start.is_some(), P::INFO, options), start) else {
        return stages::dispatch(shader, main, groups, options);
    };
    // The ballot functions read the size from the options.
    let options = options.clone().subgroup_size(options.chosen_subgroup_size().max(P::MIN_SUBGROUP_SIZE));
    let plan = plan::<P>(Grid::Workgroups(groups), &options);
    run_workgroups(&plan, gang_stack::<P>(WIDTH), groups, &|thread, first| {
        simd::call(start, Gangs { shader, thread, first, started: 0 });
    });
}

#[track_caller]
fn run_workgroups(plan: &Plan, stack: StackSize, groups: [u32; 3], start: &(dyn Fn(&ThreadState, usize) + Sync)) {
    let (info, subgroup_size) = (plan.info, plan.options.chosen_subgroup_size());
    in_parallel(plan.group_count(), plan.options, &|jobs| {
        let (first, current_id) = (plan.group(0), Cell::new([0; 3]));
        let shared = ScalarIds { workgroups: groups, ..ScalarIds::alone(info.local_size, subgroup_size) };
        let invocations: Vec<_> = (0..info.local_size.iter().product())
            .map(|index| ScalarIds { index, local: first.local_id(index), ..shared })
            .collect();
        let (scheduler, chunks) =
            (Scheduler::new(invocations.len().div_ceil(WIDTH), subgroup_size), invocations.chunks(WIDTH));
        let gangs =
            chunks.enumerate().map(|(gang, chunk)| (Ids::new(chunk, &current_id), GangHandle::new(&scheduler, gang)));
        let thread = ThreadState {
            workgroup: Workgroup::new(info.workgroup_bytes as usize),
            gangs: gangs.collect(),
            subgroup_size,
        };
        let each_workgroup = |mut fibers: Option<&mut Fibers>| {
            simd::outlined(
                #[inline(always)]
                || {
                    jobs.for_each(
                        #[inline(always)]
                        |number| {
                            let id = plan.workgroup_id(number, groups);
                            current_id.set(id);
                            current::move_to(Group::Workgroup {
                                id,
                                size: info.local_size,
                                quads: info.derivative_quads,
                            });
                            thread.workgroup.clear();
                            match &mut fibers {
                                Some(fibers) => scheduler.run(fibers),
                                None => start(&thread, 0),
                            }
                        },
                    );
                },
            );
        };
        let _group = current::enter(first);
        if needs_fibers(info) {
            fiber::with_fibers(thread.gangs.len(), stack, &|gang| start(&thread, gang), |fibers| {
                each_workgroup(Some(fibers));
                scheduler.shut_down(fibers);
            });
        } else {
            on_own_stack(stack, &|| each_workgroup(None));
        }
    });
}
