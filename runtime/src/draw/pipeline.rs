//! The draw calls: checking that the state and the shaders fit each other, and running the stages in turn.

use std::ops::Range;

use super::clip::{Clipper, LARGEST};
use super::fragment_state::FragmentState;
use super::fragments::Fragments;
use super::ports::{BuiltIn, Ports, word_count, word_of};
use super::setup::Setup;
use super::shaders::{FragmentShader, Stage, VertexShader};
use super::state::Draw;
use super::vertex_input::{Fetch, Reach};
use super::vertices::{VertexWork, Vertices};
use crate::check::{Options, trace};

/// Instances are drawn in turns of about so many vertices, which bounds the memory that their outputs take.
const VERTICES_AT_ONCE: usize = 1 << 20;

/// The most vertices of one instance. A count above it is a mistake, and would exhaust the memory.
const MOST_VERTICES: usize = 1 << 28;

/// Which vertices a call draws.
enum Call<'a> {
    Range(Range<u32>),
    /// With the number that is added to each.
    Indexed(&'a [u32], i32),
}

/// The shaders of a call, without their types.
struct Shaders<'a> {
    vertex: Stage,
    fragment: Stage,
    /// How many typed vertices the call has, if it takes any.
    typed: Option<usize>,
    shade_vertices: &'a dyn Fn(&VertexWork, &Options),
    shade_fragments: &'a dyn Fn(&Fragments, &Options),
}

impl Draw {
    /// Draws the vertices in their order. The draw sets their vertex and instance indices.
    ///
    /// # Panics
    ///
    /// Before it draws anything, if the shaders don't fit each other, the targets or the vertex buffers, or if the
    /// state is one that Vulkan forbids.
    #[track_caller]
    pub fn draw<V: VertexShader>(&self, vertex: &V, fragment: &impl FragmentShader, vertices: &[V::Input]) {
        self.call(vertex, fragment, Some(vertices), Call::Range(0..vertices.len().try_into().unwrap_or(u32::MAX)));
    }

    /// Draws the vertices that the indices name. Each is shaded once for each instance.
    ///
    /// # Panics
    ///
    /// As [`draw`](Self::draw) does, and if an index is past the vertices.
    #[track_caller]
    pub fn draw_indexed<V: VertexShader>(
        &self,
        vertex: &V,
        fragment: &impl FragmentShader,
        vertices: &[V::Input],
        indices: &[u32],
    ) {
        self.call(vertex, fragment, Some(vertices), Call::Indexed(indices, 0));
    }

    /// As [`draw`](Self::draw), for the vertices with these indices, whose inputs all come from
    /// [vertex buffers](Self::vertex_buffer). A shader without inputs needs none.
    #[track_caller]
    pub fn draw_buffers(&self, vertex: &impl VertexShader, fragment: &impl FragmentShader, vertices: Range<u32>) {
        self.call(vertex, fragment, None, Call::Range(vertices));
    }

    /// As [`draw_buffers`](Self::draw_buffers), for the vertices at `base_vertex` plus each index.
    #[track_caller]
    pub fn draw_buffers_indexed(
        &self,
        vertex: &impl VertexShader,
        fragment: &impl FragmentShader,
        indices: &[u32],
        base_vertex: i32,
    ) {
        self.call(vertex, fragment, None, Call::Indexed(indices, base_vertex));
    }

    #[track_caller]
    fn call<V: VertexShader, F: FragmentShader>(
        &self,
        vertex: &V,
        fragment: &F,
        typed: Option<&[V::Input]>,
        call: Call,
    ) {
        let shaders = Shaders {
            vertex: V::STAGE,
            fragment: F::STAGE,
            typed: typed.map(<[_]>::len),
            shade_vertices: &|work, options| vertex.shade_vertices(typed.unwrap_or_default(), work, options),
            shade_fragments: &|fragments, options| fragment.shade_fragments(fragments, options),
        };
        self.run_or_panic(&shaders, call);
    }

    #[track_caller]
    fn run_or_panic(&self, shaders: &Shaders, call: Call) {
        // In a scope, an allowed place need be in only one of the shaders.
        let options = self.options.clone().unwrap_or_else(Options::current);
        if let Err(problem) = options.scope(|| self.run(shaders, call, &Options::current())) {
            panic!("{problem}");
        }
    }

    fn run(&self, shaders: &Shaders, call: Call, options: &Options) -> Result<(), String> {
        let (vertex_name, vertex) = connected(shaders.vertex)?;
        let (source, fragment) = (shaders.fragment.source, connected(shaders.fragment)?);
        let is_observed = source.checks != 0 || source.is_traced;
        let state = FragmentState::new(self, (vertex_name, vertex.outputs), fragment, is_observed)?;
        let clipper = Clipper::new(self, state.framebuffer.viewport, vertex_name, vertex.outputs)?;
        if !(self.line_width > 0.0 && self.line_width <= LARGEST) {
            return Err(format!("the line width must be above 0 and at most {LARGEST}, but is {}", self.line_width));
        }
        let end = self
            .first_instance
            .checked_add(self.instances)
            .ok_or("the instances are more than their index can count")?;

        let (assembly, base_vertex) = match call {
            Call::Range(range) if range.len() > MOST_VERTICES => {
                return Err(format!("a draw may have {MOST_VERTICES} vertices, but this one has {}", range.len()));
            }
            Call::Range(range) => (self.topology.assemble(&Vec::from_iter(range.clone())), range.start),
            Call::Indexed(indices, base_vertex) => {
                let mut assembly = self.topology.assemble(indices);
                for index in &mut assembly.indices {
                    let sum = index.checked_add_signed(base_vertex);
                    *index =
                        sum.ok_or_else(|| format!("the index {index} plus the base {base_vertex} is no vertex"))?;
                }
                (assembly, base_vertex.cast_unsigned())
            }
        };
        let last_vertex = assembly.indices.iter().max().copied();
        let reach = Reach { last_vertex, base_vertex, instances: self.first_instance..end, typed: shaders.typed };
        let fetch = Fetch::new(&self.vertex_buffers, vertex_name, vertex.inputs, &reach)?;

        let (stride, point_size) = (word_count(vertex.outputs), word_of(vertex.outputs, BuiltIn::PointSize));
        let turn = VERTICES_AT_ONCE.div_ceil(assembly.indices.len().max(1));
        for first in reach.instances.step_by(turn) {
            let instances = first..first.saturating_add(turn as u32).min(end);
            let shade = |work: &VertexWork| trace::in_stage(true, &|| (shaders.shade_vertices)(work, options));
            let vertices = &Vertices::shade((&assembly.indices, instances.clone()), (&fetch, &clipper), stride, &shade);
            let setup = Setup { draw: self, clipper: &clipper, vertices, point_size };
            let fragments = Fragments::new(&state, setup, &assembly, instances)?;
            trace::in_stage(false, &|| (shaders.shade_fragments)(&fragments, options));
        }
        Ok(())
    }
}

/// A shader's name and its ports.
fn connected(Stage { source, ports }: Stage) -> Result<(&'static str, &'static Ports), String> {
    let ports = ports.map_err(|reason| format!("nothing can be drawn with {}: {reason}", source.name))?;
    Ok((source.name, ports))
}
