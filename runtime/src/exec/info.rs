//! What generated code tells the runtime about an entry point.

use crate::check::Source;
use crate::memory::{Layout, WorkgroupInfo};

/// The facts about an entry point that the translator works out.
#[derive(Debug)]
pub struct Info {
    pub name: &'static str,
    pub source: &'static Source,
    /// For tessellation control, x is the number of output vertices; for geometry, of invocations.
    pub local_size: [u32; 3],
    /// Whether invocations wait for each other: the entry point can reach a barrier, a subgroup operation
    /// or a derivative.
    pub together: bool,
    pub subgroup_barriers: bool,
    /// Whether a compute shader's derivative groups are 2×2 squares, and not four consecutive invocations.
    pub derivative_quads: bool,
    /// An estimate of the stack that the deepest call chain needs in a debug build.
    pub stack_bytes: usize,
    pub workgroup_bytes: u32,
    /// The size of the smallest scalar in workgroup memory.
    pub workgroup_granule: u32,
    /// The offset and length of each workgroup variable with an initializer.
    pub workgroup_initialized: &'static [(u32, u32)],
    /// The layout of `Output` in the stages whose invocations share one: tessellation control, task and
    /// mesh. It is stored at the start of workgroup memory.
    pub shared_output: Option<&'static Layout>,
    pub max_vertices: u32,
    pub max_primitives: u32,
    pub point_output: bool,
}

impl Info {
    pub(crate) fn workgroup(&self) -> WorkgroupInfo {
        WorkgroupInfo {
            source: self.source,
            bytes: self.workgroup_bytes,
            granule: self.workgroup_granule,
            initialized: self.workgroup_initialized,
            has_subgroup_barriers: self.subgroup_barriers,
        }
    }
}
