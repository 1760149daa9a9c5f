//! An invocation's effects other than its outputs: discarding, and emitting geometry.

use super::Info;
use crate::check::current::{self, Group};
use crate::check::{Check, Site, report};

/// Vertices that a geometry shader emitted without ending the primitive in between.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Strip<Output> {
    /// The `gl_InvocationID` of the invocation that emitted it.
    pub invocation: u32,
    /// The vertex stream.
    pub stream: u32,
    /// The outputs at each `EmitVertex`. A point is a strip of one.
    pub vertices: Vec<Output>,
}

/// What the stages that make geometry have produced so far.
#[derive(Clone, Debug)]
pub(crate) struct Emitted<Output> {
    pub(crate) strips: Vec<Strip<Output>>,
    /// The strips that can still grow, by their index.
    open: Vec<usize>,
    vertices: u32,
    /// The vertices and primitives of a mesh, or the mesh workgroups that a task launches.
    pub(crate) counts: Option<[u32; 3]>,
}

#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct State<Output> {
    info: &'static Info,
    /// False for an invocation that a test made with `invocation()`, which belongs to no group.
    is_in_run: bool,
    is_helper: bool,
    /// Whether it is a helper invocation because of `OpKill`.
    is_killed: bool,
    is_discarded: bool,
    is_terminated: bool,
    pub(crate) emitted: Option<Box<Emitted<Output>>>,
}

#[doc(hidden)]
impl<Output> State<Output> {
    #[inline(always)]
    pub(crate) fn new(info: &'static Info, is_helper: bool) -> Self {
        Self {
            info,
            is_in_run: true,
            is_helper,
            is_killed: false,
            is_discarded: false,
            is_terminated: false,
            emitted: None,
        }
    }

    pub(crate) fn alone(info: &'static Info) -> Self {
        Self { is_in_run: false, ..Self::new(info, false) }
    }

    #[inline(always)]
    pub fn restart(&mut self) {
        (self.is_helper, self.is_killed, self.is_discarded, self.is_terminated) = (false, false, false, false);
    }

    /// Ends the invocation. Generated code then returns from every function, as [`Self::is_terminated`]
    /// tells it to.
    #[inline]
    pub fn discard(&mut self) {
        (self.is_discarded, self.is_terminated) = (true, true);
    }

    /// `OpKill`. In a quad, the pixel continues as a helper invocation for its neighbours' derivatives. On
    /// its own it ends.
    #[inline]
    pub fn kill(&mut self) {
        self.is_killed = self.is_in_run && current::group() != Group::Alone;
        if !self.is_killed {
            return self.discard();
        }
        self.demote();
        current::mark_killed();
    }

    #[inline(always)]
    pub fn is_killed(&self) -> bool {
        self.is_killed
    }

    #[inline]
    pub fn demote(&mut self) {
        (self.is_discarded, self.is_helper) = (true, true);
        if self.is_in_run {
            current::mark_helper(current::index());
        }
    }

    #[inline(always)]
    pub fn is_helper(&self) -> bool {
        self.is_helper
    }

    #[inline(always)]
    pub fn is_discarded(&self) -> bool {
        self.is_discarded
    }

    #[inline(always)]
    pub fn is_terminated(&self) -> bool {
        self.is_terminated
    }

    fn emitted(&mut self) -> &mut Emitted<Output> {
        self.emitted
            .get_or_insert_with(|| Box::new(Emitted { strips: vec![], open: vec![], vertices: 0, counts: None }))
    }

    pub fn emit_vertex(&mut self, stream: u32, output: Output, site: &Site) {
        let Info { max_vertices, point_output, .. } = *self.info;
        let invocation = if self.is_in_run { current::index() } else { 0 };
        let Emitted { strips, open, vertices, .. } = self.emitted();
        if *vertices >= max_vertices {
            return report(
                Check::Bounds,
                "",
                format_args!("the shader emits more than its {max_vertices} vertices"),
                site,
            );
        }
        *vertices += 1;
        match open.iter().find(|&&strip| strips[strip].stream == stream) {
            Some(&strip) => strips[strip].vertices.push(output),
            None => {
                open.extend((!point_output).then_some(strips.len()));
                strips.push(Strip { invocation, stream, vertices: vec![output] });
            }
        }
    }

    pub fn end_primitive(&mut self, stream: u32) {
        let Emitted { strips, open, .. } = self.emitted();
        open.retain(|&strip| strips[strip].stream != stream);
    }

    pub fn set_mesh_outputs(&mut self, vertices: u32, primitives: u32, site: &Site) {
        let Info { max_vertices, max_primitives, .. } = *self.info;
        for (count, limit, what) in [(vertices, max_vertices, "vertices"), (primitives, max_primitives, "primitives")] {
            if count > limit {
                report(
                    Check::Bounds,
                    "",
                    format_args!("the mesh has {count} {what}, but the shader declares {limit}"),
                    site,
                );
            }
        }
        self.emitted().counts = Some([vertices.min(max_vertices), primitives.min(max_primitives), 0]);
    }

    /// Ends the invocation of an any-hit or an intersection shader, whose outputs say what it has decided.
    pub fn end(&mut self) {
        self.is_terminated = true;
    }

    pub fn emit_mesh_tasks(&mut self, x: u32, y: u32, z: u32) {
        self.emitted().counts = Some([x, y, z]);
        self.is_terminated = true;
    }
}
