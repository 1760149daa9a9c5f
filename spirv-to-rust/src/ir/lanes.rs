//! What only `passes::lanes` makes: code that runs a *gang* of 16 or 32 invocations at once.
//!
//! An expression or a local that `is_varying` has a value of its type for each lane. A *mask* is a
//! varying `bool`. Conditions are uniform, so control flow is as in scalar code.

use super::{Builtin, Expr, Function, Global, Id, Location, MemoryOp, Module, Op, Path, Type};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LaneOp {
    /// `[uniform value]` in every lane.
    Broadcast,
    /// `[mask]`: whether it has any lane.
    Any,
    /// `[mask, for its lanes, for the others]`.
    Blend,
    /// `[mask, varying value]`: the value in the mask's first lane.
    FirstActive,
    /// `[varying value]`, in which all lanes are known to agree, as a uniform one.
    AssumeUniform,
    /// `[varying value, lane]`: the value in that lane.
    Extract,
    /// `[varying place, lane, uniform value]`: sets that lane.
    Insert,
    /// `[mask, place]`, where lanes may pick different elements on the way to the place.
    Gather,
    /// `[mask, such a place, varying value]`.
    Scatter,
    /// `[varying i32 or u32]` as an index in the place of a `Gather` or a `Scatter`. The elements that its indices can
    /// pick are numbered through, and this index counts steps of `stride` there. It `wraps` unless it is the first.
    PickedIndex {
        stride: u32,
        wraps: bool,
    },
    /// `[varying integer, positive literal]`, and likewise the next.
    DivByLiteral,
    RemByLiteral,
    /// The version of a builtin that the runtime's `lanes` module has.
    Builtin(Builtin),
    /// `[mask, uniform expression]`, which is evaluated for each lane of the mask in turn.
    EachLane,
    /// The number of the lane that the `EachLane` around it has come to, a `u32`.
    CurrentLane,
    /// `[mask]`: makes its first lane the invocation that a fault in the next uniform operation names.
    BlameFirstActive,
    /// As `Op::Memory`, with a mask after the operands. Unless it is varying, it is done once.
    Access {
        op: MemoryOp,
        path: Id<Path>,
        at: Location,
    },
    /// `[u32]` as an index of a varying `Access`, whose indices may each be uniform or varying.
    UniformIndex,
    VaryingIndex,
    /// `[sample, fetch or read]`, with its commonest case in line.
    InlinedLookup,
    /// `[operation]`, as a call of a function that all of its kind share. It is quicker to compile.
    Outlined,
    /// Does nothing, but ends LLVM's basic block.
    BlockBreak,
}

impl Expr {
    /// An operation on lanes with a uniform result.
    pub fn lanes(op: LaneOp, args: Vec<Expr>, ty: Type) -> Expr {
        Expr::new(Op::Lanes(op), args, ty)
    }

    /// The same operation, with a result for each lane.
    pub fn varying(self) -> Expr {
        Expr { is_varying: true, ..self }
    }

    /// The value in every lane, unless it is varying already.
    pub fn broadcast(self) -> Expr {
        let ty = self.ty;
        if self.is_varying { self } else { Expr::lanes(LaneOp::Broadcast, vec![self], ty).varying() }
    }
}

/// Set on a function for gangs. Its last parameter is the mask of the lanes that call it.
#[derive(Clone, Copy, Debug)]
pub struct InLanes {
    pub result_varies: bool,
    /// It becomes part of each caller. So do all that it calls in lanes.
    pub is_inlined: bool,
}

/// The lanes code of a module.
#[derive(Clone, Debug)]
pub struct Lanes {
    /// A copy of the scalar module, with the functions for gangs added.
    pub module: Module,
    /// For each interface, unless its stage has no lanes.
    pub gangs: Vec<Option<Gang>>,
}

/// The lanes code of an entry point.
#[derive(Clone, Debug)]
pub struct Gang {
    /// Callees first, so the entry point is the last.
    pub functions: Vec<Id<Function>>,
    /// The inputs, outputs and private globals that they use, and whether each is varying.
    pub globals: BTreeMap<Id<Global>, bool>,
    /// Whether it is also compiled for AVX-512.
    pub has_avx512: bool,
    /// A rough count of its operations after inlining, by which the runtime sizes its stack.
    pub cost: usize,
}
