//! Drawing with a vertex and a fragment shader together, as a GPU's fixed stages do it. Start at [`Draw`].

// The modules, from the lowest to the highest. Only `shaders` is generic, so the rest is compiled once.

// What passes between a shader and the fixed stages.
#[doc(hidden)]
pub(crate) mod ports;

// The parts of a draw's state, each with what it does.
mod assembly;
mod blend;
mod stencil;
mod vertex_input;

mod state;

// The fixed stages.
mod clip;
mod color;
mod coverage;
mod depth_stencil;
mod fragment_state;
pub(crate) mod fragments;
mod quad;
pub(crate) mod queue;
mod setup;
mod targets;
mod tile;
mod varyings;
mod vertices;

// Running the shaders, and the whole pipeline.
pub(crate) mod shaders;

mod pipeline;

pub use assembly::Topology;
pub use blend::{Blend, BlendFactor, BlendOp};
pub use shaders::{DepthOnly, FragmentShader, VertexShader};
pub use state::{Cull, Draw};
pub use stencil::{Stencil, StencilOp};
pub use vertex_input::{Attribute, VertexBuffer};

/// What generated code calls.
pub(crate) mod support {
    pub use super::fragments::Fragments;
    pub use super::ports::{BuiltIn, Connected, Port, PortReader, PortWriter, Ports};
    pub use super::shaders::{FragmentShader, Stage, VertexShader, shade_fragments, shade_vertices};
    pub use super::vertices::VertexWork;
    pub use crate::{__fragment_shader as fragment_shader, __vertex_shader as vertex_shader};
}
