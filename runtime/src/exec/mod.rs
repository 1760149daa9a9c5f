//! Running invocations: alone, in quads and in workgroups.
//!
//! Generated functions are plain `fn`s. Where an entry point can reach a barrier, a subgroup operation or a
//! derivative, each invocation runs in a fiber, and those operations suspend it until the group's
//! `scheduler` has brought the other invocations there too.

#[doc(hidden)]
mod ballot;
mod compute;
#[doc(hidden)]
pub(crate) mod derivative;
mod focus;
#[doc(hidden)]
pub(crate) mod fold;
pub(crate) mod fragment;
#[doc(hidden)]
pub(crate) mod group_ops;
#[doc(hidden)]
pub(crate) mod ids;
#[doc(hidden)]
mod info;
#[doc(hidden)]
pub(crate) mod program;
#[doc(hidden)]
pub(crate) mod scheduler;
pub(crate) mod shuffle;
pub(crate) mod stages;
pub(crate) mod state;
mod turns;
pub(crate) mod worker;

pub use compute::ComputeShader;
pub use fragment::Frame;
pub(crate) use info::Info;
pub use stages::{Mesh, Task};
pub use state::Strip;

/// What generated code calls.
pub(crate) mod support {
    pub use super::ballot::*;
    pub use super::compute::{ComputeShader, indirect_groups};
    pub use super::derivative::*;
    pub use super::focus::returned;
    pub use super::fold::Fold;
    pub use super::fragment::{Frame, render, run_fragment, run_quad};
    pub use super::group_ops::*;
    pub use super::ids::{Ids, Window};
    pub use super::info::Info;
    pub use super::program::{Program, invocation};
    pub use super::scheduler::{Step, progress};
    pub use super::stages::{Mesh, Task, dispatch, dispatch_mesh, dispatch_task, run, run_geometry, run_patch};
    pub use super::state::{State, Strip};
    pub use crate::__compute_shader as compute_shader;
}
