//! Drawing with a vertex and a fragment shader together, as a GPU's fixed stages do it. Start at [`Draw`].

// Only `shaders` knows a shader's types, so the rest is compiled once.

// What passes between a shader and the fixed stages.
#[doc(hidden)]
pub(crate) mod ports;

// A draw's state, and its parts, each with what it does.
mod assembly;
mod blend;
mod state;
mod stencil;
mod vertex_input;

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
mod pipeline;
pub(crate) mod shaders;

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
