//! Operations on an invocation's state in the pipeline.

use StageEffect::*;

operations! {
    /// None of these leaves the function. Whoever makes one that `Terminates` puts a return after it, and
    /// `passes::terminate` adds the returns of the callers.
    pub enum StageOp: Properties {
        /// Discards the pixel, and ends its invocation.
        Discard => row("discard", 0, Terminates),
        /// Discards the pixel. It goes on as a helper if it has a quad, and else ends: see `passes::kill`.
        Kill => row("kill", 0, Terminates),
        Demote => row("demote", 0, Demotes),
        IsHelper => row("is_helper", 0, Query),
        /// Whether `Kill` has made it a helper.
        IsKilled => row("is_killed", 0, Query),
        /// Whether an operation that `Terminates` has ended the invocation.
        IsTerminated => row("is_terminated", 0, Query),
        /// Ends an any-hit or an intersection shader.
        End => row("end", 0, Terminates),
        /// `[stream]`; takes a copy of the outputs.
        EmitVertex => row("emit_vertex", 1, ChangesOrFaults),
        /// `[stream]`
        EndPrimitive => row("end_primitive", 1, Changes),
        /// `[vertices, primitives]`
        SetMeshOutputs => row("set_mesh_outputs", 2, ChangesOrFaults),
        /// `[x, y, z]`
        EmitMeshTasks => row("emit_mesh_tasks", 3, Terminates),
    }
}

pub struct Properties {
    pub name: &'static str,
    /// How many operands it takes, each a `u32`.
    pub arity: usize,
    pub effect: StageEffect,
}

const fn row(name: &'static str, arity: usize, effect: StageEffect) -> Properties {
    Properties { name, arity, effect }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StageEffect {
    /// Gives a `bool` and changes nothing. The others give nothing.
    Query,
    Changes,
    ChangesOrFaults,
    /// Makes the invocation a helper, whether or not it is in a quad.
    Demotes,
    /// May end the invocation.
    Terminates,
}
