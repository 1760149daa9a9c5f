//! Running the entry points of every stage but the fragment stage.

use std::cell::{Cell, RefCell};

use super::program::{Invoker, Program, frame_bytes};
use super::state::Strip;
use super::worker::{Grid, Plan};
use crate::check::Options;
use crate::check::current::Group;
use crate::memory::{self, Data};
use crate::threads::Results;

/// What one workgroup of a task shader did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Task<Output> {
    /// Its `gl_WorkGroupID`.
    pub workgroup: [u32; 3],
    /// How many mesh workgroups it launches.
    pub mesh_workgroups: [u32; 3],
    /// Its outputs, which hold the payload.
    pub output: Output,
}

/// What one workgroup of a mesh shader made.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mesh<Output> {
    /// Its `gl_WorkGroupID`.
    pub workgroup: [u32; 3],
    /// How many entries of the per-vertex outputs count.
    pub vertex_count: u32,
    /// How many entries of the per-primitive outputs count.
    pub primitive_count: u32,
    /// Its outputs, with arrays of their declared length.
    pub output: Output,
}

pub(crate) fn plan<P: Program>(grid: Grid, options: &Options) -> Plan<'_> {
    Plan { info: P::INFO, options, grid, min_subgroup_size: P::MIN_SUBGROUP_SIZE, frame_bytes: frame_bytes::<P>() }
}

/// Runs a compute shader.
#[track_caller]
#[doc(hidden)]
pub fn dispatch<P: Program>(shader: &P::Shader, main: impl Fn(&mut P) + Sync, groups: [u32; 3], options: &Options) {
    options.refuse_lanes(P::INFO.source);
    plan::<P>(Grid::Workgroups(groups), options).execute(&|worker| {
        let invoker = Invoker::new(shader, &worker.memory, &main);
        worker.run_keeping(&|last, ids| invoker.run_after(last, ids), &mut |pending| pending.run());
    });
}

/// Runs one invocation of a vertex, tessellation evaluation or ray shader.
#[track_caller]
#[doc(hidden)]
pub fn run<P: Program>(
    shader: &P::Shader,
    main: impl Fn(&mut P) + Sync,
    input: P::Input,
    options: &Options,
) -> P::Output {
    run_single(shader, main, input, options).0
}

/// The output of one invocation, and whether it discarded.
#[track_caller]
pub(super) fn run_single<P: Program>(
    shader: &P::Shader,
    main: impl Fn(&mut P) + Sync,
    input: P::Input,
    options: &Options,
) -> (P::Output, bool) {
    let result = Results::new(None);
    plan::<P>(Grid::Single, options).execute(&|worker| {
        let invoker = Invoker::new(shader, &worker.memory, &main);
        let invoke = |ids: &_| {
            let (output, state) = invoker.run(input.clone(), ids, false);
            result.change(|result| *result = Some((output, state.is_discarded())));
        };
        worker.run(&invoke, &mut |pending| pending.run());
    });
    result.finish().expect("the one invocation has run")
}

/// Runs every invocation of a geometry shader on one primitive.
#[track_caller]
#[doc(hidden)]
pub fn run_geometry<P: Program>(
    shader: &P::Shader,
    main: impl Fn(&mut P) + Sync,
    input: P::Input,
    options: &Options,
) -> Vec<Strip<P::Output>> {
    let strips = Results::new(Vec::new());
    plan::<P>(Grid::Indexed(P::INFO.local_size[0]), options).execute(&|worker| {
        let invoker = Invoker::new(shader, &worker.memory, &main);
        let invoke = |ids: &_| {
            if let Some(emitted) = invoker.run(input.clone(), ids, false).1.emitted {
                strips.change(|strips| strips.extend(emitted.strips));
            }
        };
        worker.run(&invoke, &mut |pending| pending.run());
    });
    let mut strips = strips.finish();
    strips.sort_by_key(|strip| strip.invocation);
    strips
}

/// What a group whose invocations share their outputs has produced.
struct GroupResult<Output> {
    number: u64,
    workgroup: [u32; 3],
    counts: [u32; 3],
    output: Output,
}

#[track_caller]
fn run_with_shared_output<P: Program<Output: Data>>(
    shader: &P::Shader,
    main: impl Fn(&mut P) + Sync,
    grid: Grid,
    input: P::Input,
    options: &Options,
) -> Vec<GroupResult<P::Output>> {
    let blank = P::INFO.shared_output.map(|layout| memory::encode(&P::Output::default(), layout));
    let results = Results::new(Vec::new());
    plan::<P>(grid, options).execute(&|worker| {
        let invoker = Invoker::new(shader, &worker.memory, &main);
        // The specification takes the counts from the first invocation.
        let (counts, first_output) = (Cell::new(None), RefCell::new(None));
        let invoke = |ids: &super::ids::Ids| {
            let (output, state) = invoker.run(input.clone(), ids, false);
            if let Some(own) = state.emitted.and_then(|emitted| emitted.counts)
                && counts.get().is_none_or(|(index, _)| ids.index < index)
            {
                counts.set(Some((ids.index, own)));
            }
            if ids.index == 0 {
                first_output.replace(Some(output));
            }
        };
        worker.run(&invoke, &mut |pending| {
            let (number, workgroup) =
                (pending.number, if let Group::Workgroup { id, .. } = pending.group { id } else { [0; 3] });
            worker.memory.initialize(blank.as_deref().unwrap_or_default());
            pending.run();
            let mut output = first_output.take().unwrap_or_default();
            if let Some(layout) = P::INFO.shared_output {
                memory::decode(&mut output, &worker.memory.to_bytes(), layout)
                    .expect("workgroup memory holds the output");
            }
            let counts = counts.take().map_or([0; 3], |(_, counts)| counts);
            results.change(|results| results.push(GroupResult { number, workgroup, counts, output }));
        });
    });
    let mut results = results.finish();
    results.sort_unstable_by_key(|result| result.number);
    results
}

/// Runs a tessellation control shader on one patch.
#[track_caller]
#[doc(hidden)]
pub fn run_patch<P: Program<Output: Data>>(
    shader: &P::Shader,
    main: impl Fn(&mut P) + Sync,
    input: P::Input,
    options: &Options,
) -> P::Output {
    let mut patches = run_with_shared_output(shader, main, Grid::Indexed(P::INFO.local_size[0]), input, options);
    patches.pop().expect("the one patch has run").output
}

#[track_caller]
#[doc(hidden)]
pub fn dispatch_task<P: Program<Output: Data>>(
    shader: &P::Shader,
    main: impl Fn(&mut P) + Sync,
    groups: [u32; 3],
    input: P::Input,
    options: &Options,
) -> Vec<Task<P::Output>> {
    let task = |GroupResult { workgroup, counts, output, .. }| Task { workgroup, mesh_workgroups: counts, output };
    run_with_shared_output(shader, main, Grid::Workgroups(groups), input, options).into_iter().map(task).collect()
}

#[track_caller]
#[doc(hidden)]
pub fn dispatch_mesh<P: Program<Output: Data>>(
    shader: &P::Shader,
    main: impl Fn(&mut P) + Sync,
    groups: [u32; 3],
    input: P::Input,
    options: &Options,
) -> Vec<Mesh<P::Output>> {
    let mesh = |GroupResult { workgroup, counts: [vertex_count, primitive_count, _], output, .. }| Mesh {
        workgroup,
        vertex_count,
        primitive_count,
        output,
    };
    run_with_shared_output(shader, main, Grid::Workgroups(groups), input, options).into_iter().map(mesh).collect()
}
