//! The scheduler and the race check for shaders in C, which have no Rust types. Only the static library
//! calls it.

use crate::check::{Options, Site};
use crate::exec::Info;
use crate::exec::ids::Ids;
use crate::exec::worker::{Grid, Plan};
use crate::memory::Workgroup;
use crate::memory::access::{Access, Action, Memory};
use crate::memory::path::{Dim, Place};
pub use crate::memory::workgroup::AccessKind;
pub use crate::threads::fiber::{SWAP_STACK, StackRange, SwapStack};

/// Which groups a run has.
#[derive(Clone, Copy)]
pub enum Groups {
    Single,
    Indexed(u32),
    Workgroups([u32; 3]),
    Pixels([u32; 2]),
}

/// What the scheduler calls, always on the thread that started the run.
pub trait Host: Sync {
    fn start(&self, memory: &Workgroup);
    fn begin_group(&self, number: u64);
    fn invoke(&self, ids: &Ids);
    fn end_group(&self);
}

/// Runs every invocation of `groups` through `host`, on this thread.
pub fn run(info: &'static Info, groups: Groups, options: Options, host: &impl Host) {
    let grid = match groups {
        Groups::Single => Grid::Single,
        Groups::Indexed(count) => Grid::Indexed(count),
        Groups::Workgroups(counts) => Grid::Workgroups(counts),
        Groups::Pixels(size) => Grid::Quads(size),
    };
    let plan = Plan { info, options: &options.threads(1), grid, min_subgroup_size: 1, frame_bytes: info.stack_bytes };
    plan.execute(&|worker| {
        host.start(&worker.memory);
        worker.run(&|ids| host.invoke(ids), &mut |pending| {
            host.begin_group(pending.number);
            pending.run();
            host.end_group();
        });
    });
}

/// Makes `options` this thread's current ones until the next call, since C has no scope to end.
pub fn set_options(options: &Options) {
    std::mem::forget(options.enter());
}

/// Repeats an access that [`Workgroup::try_track`] has declined, this time reporting its fault.
pub fn check_access(
    memory: &Workgroup,
    kind: AccessKind,
    offset: usize,
    size: usize,
    (name, indices): (&str, &[u32]),
    site: &'static Site,
) {
    // C has the real bytes, and the runtime's copy starts as zeros. So storing 1 stands for a write that
    // changes them.
    let action = match kind {
        AccessKind::Read => Action::Load,
        AccessKind::Write { changes } => Action::Store([changes.into(); 4]),
        AccessKind::Atomic(atomic) => Action::Atomic(atomic, &|old| old),
    };
    let dims: &[Dim] = &[];
    let place = Place { name, start: offset as u32, dims, indices, site, unbound_hint: "" };
    memory.perform(&Access { place, scalar_bytes: size, count: 1, action });
}
