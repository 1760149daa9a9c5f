//! The scheduler and the race check for shaders in C, which have no Rust types. Only the static library
//! calls it.

use std::ops::Range;

use crate::check::{Fault, Options, Site, current};
pub use crate::cooperative::component::{Component, Sum};
pub use crate::cooperative::product::Product;
pub use crate::cooperative::shape::{Shape, Use};
pub use crate::cooperative::value::Value;
use crate::exec::Info;
use crate::exec::ids::Ids;
pub use crate::exec::scheduler::Scope;
use crate::exec::worker::{Grid, Plan};
use crate::memory::path::Place;
use crate::memory::{Atomic, Workgroup};
use crate::race::{Class, Kind, detector};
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
pub fn set_options(options: Options) {
    options.make_current();
}

/// Where a fault happened.
pub fn site_of(fault: &Fault) -> &Site {
    fault.site()
}

/// Notes that the running invocation is a helper from now on, and whether `OpKill` has made it one.
pub fn demote(is_killed: bool) {
    current::mark_helper(current::index());
    if is_killed {
        current::mark_killed();
    }
}

/// Has the race checks watch the buffer at these addresses.
pub fn may_write(addresses: Range<usize>) {
    detector::watch(Class::Buffer, addresses);
}

/// C holds a scene by a plain pointer, and doesn't count its references.
#[cfg(feature = "ray-tracing")]
pub mod scenes {
    use std::sync::Arc;

    use crate::acceleration::query::RayQuery;
    use crate::acceleration::structure::AccelerationStructure;
    pub use crate::acceleration::structure::Scene;

    pub fn structure_of(scene: Option<Arc<Scene>>) -> AccelerationStructure {
        AccelerationStructure(scene)
    }

    pub fn scene_of(structure: AccelerationStructure) -> Option<Arc<Scene>> {
        structure.0
    }

    /// The one thing that a query owns.
    pub fn scene_in(query: &RayQuery) -> Option<&Arc<Scene>> {
        query.0.as_ref().map(|query| &query.scene)
    }
}

/// An access to one scalar. C has the bytes, so it says whether they change.
pub struct Access<'a> {
    pub action: Action,
    pub changes: bool,
    pub size: usize,
    pub name: &'a str,
    pub indices: &'a [u32],
    pub site: &'static Site,
}

/// What an [`Access`] does.
#[derive(Clone, Copy)]
pub enum Action {
    Read,
    Write,
    Atomic(Atomic),
}

impl Access<'_> {
    fn kind(&self) -> Kind {
        match self.action {
            Action::Read => Kind::Read,
            Action::Write => Kind::of_write(self.changes),
            Action::Atomic(atomic) => atomic.kind(self.changes, self.site),
        }
    }

    fn place(&self) -> Place<'_> {
        Place { name: self.name, start: 0, dims: &[], indices: self.indices, site: self.site, unbound_hint: "" }
    }

    /// Gives it to the race checks, as one at `offset` of workgroup memory.
    pub fn track_in_workgroup(&self, memory: &Workgroup, offset: usize) {
        memory.track((offset, self.size), self.kind(), &self.place());
    }

    /// The same for one at `address` of a buffer.
    pub fn track_in_buffer(&self, address: usize) {
        let place = self.place();
        detector::access(Class::Buffer, (address, self.size), self.kind(), self.site, &|conflict| {
            conflict.report(place.variable(), &place)
        });
    }
}
