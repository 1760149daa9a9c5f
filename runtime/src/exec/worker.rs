//! Spreading the groups of a run over threads, and running the invocations of each.
//!
//! Little here knows a shader's types, so it is compiled once.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::focus::{self, Focus};
use super::ids::Ids;
use super::scheduler::{self, Scheduler};
use super::turns::{Members, Turns};
use super::{Info, shuffle};
use crate::check::current::{self, DrawnQuad, Group};
use crate::check::{self, Options};
use crate::memory::{Workgroup, device};
use crate::race::detector::{self, Detector, GroupAt};
use crate::threads::jobs::{Jobs, distribute, on_new_threads};
use crate::threads::{StackSize, fiber};

/// A shader that needs at most this much stack can run on any thread's own. A larger one gets a fiber.
const SMALL_FRAMES: usize = 256 << 10;

/// Which groups a run has.
#[derive(Clone, Copy)]
pub(crate) enum Grid {
    /// One invocation.
    Single,
    /// One group of this many.
    Indexed(u32),
    Workgroups([u32; 3]),
    /// The quads that cover a target of this size.
    Quads([u32; 2]),
    /// The launch ids of a ray-tracing pipeline, each a group of one.
    #[cfg(feature = "ray-tracing")]
    Launch([u32; 3]),
    /// Jobs of a draw into a target of this `height`. Each job finds its own groups, of so many `invocations`.
    Drawn {
        jobs: u64,
        invocations: u32,
        height: u32,
    },
}

/// The groups of a draw that have run, while a race check may have to name one.
type DrawnGroups = Rc<RefCell<Vec<Group>>>;

/// A run, as far as it doesn't depend on the shader's types.
#[derive(Clone, Copy)]
pub(crate) struct Plan<'a> {
    pub(crate) info: &'static Info,
    pub(crate) options: &'a Options,
    pub(crate) grid: Grid,
    /// The least subgroup size that the stage works with.
    pub(crate) min_subgroup_size: u32,
    pub(crate) frame_bytes: usize,
}

impl Plan<'_> {
    /// The number of groups, or of a draw's jobs. It panics if the size or the options make the run impossible.
    #[track_caller]
    pub(crate) fn group_count(&self) -> u64 {
        self.options.require_fit(self.info.source);
        match self.grid {
            Grid::Single | Grid::Indexed(_) => 1,
            Grid::Drawn { jobs, .. } => jobs,
            Grid::Quads(size) => u64::from(size[0].div_ceil(2)) * u64::from(size[1].div_ceil(2)),
            #[cfg(feature = "ray-tracing")]
            Grid::Launch(size) => {
                let total = cell_count(size);
                assert!(total < 1 << 63, "a launch of {size:?} has too many invocations");
                total as u64
            }
            Grid::Workgroups(counts) => {
                let (base, size) = (self.options.base_workgroup, self.info.local_size);
                let ids_fit =
                    (0..3).all(|i| (u128::from(base[i]) + u128::from(counts[i])) * u128::from(size[i]) <= 1 << 32);
                let total = cell_count(counts);
                assert!(
                    ids_fit && total < 1 << 63,
                    "{counts:?} workgroups of {size:?} from {base:?} on are more than invocation ids can count"
                );
                assert!(
                    !self.info.derivative_quads || size[0] % 2 == 0 && size[1] % 2 == 0,
                    "derivative groups of 2×2 need an even workgroup width and height, not {size:?}"
                );
                total as u64
            }
        }
    }

    fn group_size(&self) -> [u32; 3] {
        match self.grid {
            Grid::Single => [1; 3],
            #[cfg(feature = "ray-tracing")]
            Grid::Launch(_) => [1; 3],
            Grid::Indexed(count) | Grid::Drawn { invocations: count, .. } => [count, 1, 1],
            Grid::Workgroups(_) => self.info.local_size,
            Grid::Quads(_) => [4, 1, 1],
        }
    }

    /// The id of the workgroup with this number.
    #[inline(always)]
    pub(crate) fn workgroup_id(&self, number: u64, counts: [u32; 3]) -> [u32; 3] {
        let (base, offset) = (self.options.base_workgroup, cell(number, counts));
        [base[0] + offset[0], base[1] + offset[1], base[2] + offset[2]]
    }

    pub(crate) fn group(&self, number: u64) -> Group {
        match self.grid {
            Grid::Single => Group::Alone,
            Grid::Indexed(_) | Grid::Drawn { .. } => Group::Indexed,
            Grid::Workgroups(counts) => {
                let id = self.workgroup_id(number, counts);
                Group::Workgroup { id, size: self.info.local_size, quads: self.info.derivative_quads }
            }
            #[cfg(feature = "ray-tracing")]
            Grid::Launch(size) => Group::Launch(cell(number, size)),
            Grid::Quads(size) => {
                let columns = u64::from(size[0].div_ceil(2));
                Group::Quad([(number % columns) as u32 * 2, (number / columns) as u32 * 2])
            }
        }
    }

    fn focus(&self) -> Option<focus::Target> {
        if let Grid::Single = self.grid { None } else { focus::target() }
    }

    /// For the race checks. `None` if the run is a single invocation.
    fn group_at(&self, count: u64, drawn: &DrawnGroups) -> Option<GroupAt> {
        match (self.grid, drawn.clone()) {
            (Grid::Single, _) => return None,
            (Grid::Drawn { .. }, drawn) => return Some(Box::new(move |position| drawn.borrow()[position as usize])),
            _ => {}
        }
        let (Plan { info, grid, .. }, options) = (*self, self.options.clone());
        Some(Box::new(move |position| {
            let plan = Plan { info, options: &options, grid, min_subgroup_size: 1, frame_bytes: 0 };
            plan.group(shuffle::nth(options.chosen_shuffle(), count, position))
        }))
    }

    /// Whether the run keeps state on one thread, or has a debugger, which can only mute breakpoints for all.
    fn needs_one_thread(&self) -> bool {
        let _options = self.options.enter();
        detector::spans_groups(self.info.source) || check::needs_one_thread() || self.focus().is_some()
    }

    /// Calls `work` once on each thread of the run. The fault of the earliest group is propagated to the
    /// caller, however many threads there are.
    #[track_caller]
    pub(crate) fn execute(&self, work: &(dyn Fn(&Worker) + Sync)) {
        let count = self.group_count();
        let threads = self.options.scalar_threads();
        let threads = if threads > 1 && self.needs_one_thread() { 1 } else { threads };
        distribute(count, threads, on_new_threads, &|jobs| self.run_worker(count, jobs, work));
    }

    fn run_worker(&self, count: u64, jobs: &Jobs, work: &dyn Fn(&Worker)) {
        let _options = self.options.enter();
        let invocations = self.group_size().iter().product();
        let subgroup_size = self.options.chosen_subgroup_size().max(self.min_subgroup_size);
        let drawn = DrawnGroups::default();
        let group_at = self.group_at(count, &drawn);
        let detector = Rc::new(Detector::new(self.info.source, invocations, subgroup_size, group_at));
        let _detector = detector.enter();
        let memory = Workgroup::new(&self.info.workgroup(), detector);
        let _cached = device::HandleCache::enter();
        work(&Worker { plan: self, count, jobs, memory, invocations, subgroup_size, drawn });
    }
}

fn cell_count(size: [u32; 3]) -> u128 {
    size.into_iter().map(u128::from).product()
}

/// The position of the cell with this number in a grid in which x runs fastest.
#[inline(always)]
fn cell(number: u64, [width, height, _]: [u32; 3]) -> [u32; 3] {
    let (width, height) = (u64::from(width), u64::from(height));
    [(number % width) as u32, (number / width % height) as u32, (number / width / height) as u32]
}

/// One thread of a run.
pub(crate) struct Worker<'a> {
    plan: &'a Plan<'a>,
    count: u64,
    /// A job is a group's position in the order of the run. A shuffle maps it to the group's number.
    jobs: &'a Jobs,
    pub(crate) memory: Workgroup,
    invocations: u32,
    subgroup_size: u32,
    drawn: DrawnGroups,
}

/// Runs some invocations.
type Invoke<'a> = &'a dyn Fn(&Members, Turns);

/// Runs the invocations of a group, in an order that a shuffle picks by the group's number.
type RunGroup<'a> = &'a mut dyn FnMut(Group, u64);

/// Does a job of a draw, and hands each group that it finds to the second argument, which runs it.
pub(crate) type DrawJob<'a> = &'a mut dyn FnMut(u64, &mut dyn FnMut(Group));

/// The next group to run. A stage can prepare its inputs before it calls `run`, and collect its outputs after.
pub(crate) struct PendingGroup<'a> {
    pub(crate) number: u64,
    pub(crate) group: Group,
    run: &'a mut dyn FnMut(),
}

impl PendingGroup<'_> {
    /// Runs each of the group's invocations to its end.
    pub(crate) fn run(self) {
        (self.run)();
    }
}

impl Worker<'_> {
    /// Takes groups until there are none left. `each_group` prepares one, runs it and collects its
    /// results; `invoke` runs one of its invocations.
    pub(crate) fn run(&self, invoke: &impl Fn(&Ids), each_group: &mut dyn FnMut(PendingGroup)) {
        self.run_keeping(&|(), ids| invoke(ids), each_group);
    }

    /// Likewise, but `invoke` can keep something for a later invocation on the same stack.
    pub(crate) fn run_keeping<T: Default>(
        &self,
        invoke: &impl Fn(&mut T, &Ids),
        each_group: &mut dyn FnMut(PendingGroup),
    ) {
        self.run_with(&|members, turns| members.take_turns(turns, invoke), each_group);
    }

    fn run_with(&self, invoke: Invoke, each_group: &mut dyn FnMut(PendingGroup)) {
        self.run_jobs(invoke, &mut |number, run_group| {
            let group = self.plan.group(number);
            self.memory.begin_group();
            each_group(PendingGroup { number, group, run: &mut || run_group(group, number) });
        });
    }

    /// Takes jobs of a draw until there are none left.
    pub(crate) fn draw(&self, invoke: &impl Fn(&Ids), each_job: DrawJob) {
        self.draw_with(&|members, turns| members.take_turns(turns, &|(), ids| invoke(ids)), each_job);
    }

    fn draw_with(&self, invoke: Invoke, each_job: DrawJob) {
        let is_watched = detector::watches_resources();
        self.run_jobs(invoke, &mut |job, run_group| {
            let mut number = job << 32;
            each_job(job, &mut |group| {
                if is_watched {
                    self.drawn.borrow_mut().push(group);
                    self.memory.begin_group();
                }
                run_group(group, number);
                number += 1;
            });
        });
    }

    fn run_jobs(&self, invoke: Invoke, each_job: &mut dyn FnMut(u64, RunGroup)) {
        let first = self.plan.group(0);
        let local_ids: Vec<_> = (0..self.invocations).map(|index| first.local_id(index)).collect();
        let group = Cell::new(Ids::alone(self.plan.group_size(), self.subgroup_size));
        let members = Members { group, local_ids: &local_ids, focus: self.plan.focus().map(Focus::on) };
        let count = self.invocations as usize;
        let one_by_one = |seed| invoke(&members, Turns::OneByOne(seed, &current::index_cell()));

        // A draw's vertices run one by one, but its scheduler compares their indices of descriptors.
        let together = self.plan.info.together && (count > 1 || matches!(self.plan.grid, Grid::Drawn { .. }));
        let (subgroup_size, source) = (self.subgroup_size as usize, self.plan.info.source);
        let scheduler = together.then(|| Scheduler::new(count, subgroup_size, self.memory.clone(), source));
        let stack = StackSize { frames: self.plan.frame_bytes, spare: 0 };
        scheduler::with_current(scheduler.as_ref(), || {
            if let Some(scheduler) = &scheduler {
                let in_fiber = |index| invoke(&members, Turns::OfFiber(index));
                fiber::with_fibers(count, stack, &in_fiber, |fibers| {
                    self.run_groups(&members.group, each_job, &mut |seed| scheduler.run(fibers, seed));
                });
            } else if self.plan.frame_bytes > SMALL_FRAMES {
                let current_seed = Cell::new(None);
                fiber::with_fibers(1, stack, &|_| one_by_one(current_seed.get()), |fibers| {
                    self.run_groups(&members.group, each_job, &mut |seed| {
                        current_seed.set(seed);
                        fibers.resume(0);
                    });
                });
            } else {
                self.run_groups(&members.group, each_job, &mut |seed| one_by_one(seed));
            }
        });
    }

    fn run_groups(
        &self,
        ids: &Cell<Ids>,
        each_job: &mut dyn FnMut(u64, RunGroup),
        run_invocations: &mut dyn FnMut(Option<u64>),
    ) {
        let seed = self.plan.options.chosen_shuffle();
        let _memory = self.memory.enter();
        let mut run_group = |group, number| {
            match (group, self.plan.grid) {
                (Group::Workgroup { id, .. }, Grid::Workgroups(workgroups)) => {
                    ids.set(Ids { workgroup: id, workgroups, ..ids.get() })
                }
                // The debugger scripts know an invocation by its workgroup.
                #[cfg(feature = "ray-tracing")]
                (Group::Launch(id), Grid::Launch(workgroups)) => {
                    ids.set(Ids { workgroup: id, workgroups, ..ids.get() })
                }
                (Group::Quad(corner), Grid::Quads([_, height]))
                | (Group::Drawn(DrawnQuad { corner, .. }), Grid::Drawn { height, .. }) => {
                    ids.set(Ids { quad: Some(corner), height, ..ids.get() })
                }
                _ => {}
            }
            let _group = current::enter(group);
            run_invocations(seed.map(|seed| crate::scramble::scramble(seed) ^ number));
            if focus::IS_SUPPORTED {
                focus::group_has_ended();
            }
        };
        self.jobs.for_each(|job| each_job(shuffle::nth(seed, self.count, job), &mut run_group));
    }
}
