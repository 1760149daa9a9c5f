//! Operations that wait for other invocations.

use crate::ir::{Expr, Location, Op, Semantics, Type};
use {GroupScope::*, GroupSignature::*};

#[derive(Clone, Debug, PartialEq)]
pub struct GroupOp {
    pub kind: GroupKind,
    /// Set exactly if the kind's signature is `Folding`.
    pub fold: Option<Fold>,
    pub step: Step,
}

impl GroupOp {
    /// The operation as an expression. `passes::reconverge` gives it its step.
    pub fn call(kind: GroupKind, fold: Option<Fold>, args: Vec<Expr>, ty: Type, at: Location) -> Expr {
        Expr::new(Op::Group(GroupOp { kind, fold, step: Step { at, ..Step::default() } }), args, ty)
    }
}

operations! {
    pub enum GroupKind: Properties {
        /// Notes a call or an iteration in the invocation's position: see `passes::reconverge`.
        Progress => row("progress", Invocation, Nothing),
        Barrier => row("barrier", Workgroup, Nothing),
        SubgroupBarrier => row("subgroup_barrier", Subgroup, Nothing),

        Dpdx => row("dpdx", Quad, Derivative { is_in_y: false }),
        DpdxCoarse => row("dpdx_coarse", Quad, Derivative { is_in_y: false }),
        Dpdy => row("dpdy", Quad, Derivative { is_in_y: true }),
        DpdyCoarse => row("dpdy_coarse", Quad, Derivative { is_in_y: true }),
        Fwidth => row("fwidth", Quad, Derivative { is_in_y: false }),
        FwidthCoarse => row("fwidth_coarse", Quad, Derivative { is_in_y: false }),
        QuadAll => row("quad_all", Quad, Vote(Type::BOOL)),
        QuadAny => row("quad_any", Quad, Vote(Type::BOOL)),
        QuadBroadcast => row("quad_broadcast", Quad, Exchange(1)),
        QuadSwap => row("quad_swap", Quad, Exchange(1)),

        SubgroupElect => row("subgroup_elect", Subgroup, Election),
        SubgroupAll => row("subgroup_all", Subgroup, Vote(Type::BOOL)),
        SubgroupAny => row("subgroup_any", Subgroup, Vote(Type::BOOL)),
        SubgroupAllEqual => row("subgroup_all_equal", Subgroup, Comparison),
        /// As `SubgroupAllEqual`. In a render, all quads count as one subgroup.
        DrawAllEqual => row("draw_all_equal", Subgroup, Comparison),
        SubgroupBallot => row("subgroup_ballot", Subgroup, Vote(Type::BALLOT)),
        SubgroupBroadcastFirst => row("subgroup_broadcast_first", Subgroup, Exchange(0)),
        SubgroupShuffle => row("subgroup_shuffle", Subgroup, Exchange(1)),
        SubgroupShuffleXor => row("subgroup_shuffle_xor", Subgroup, Exchange(1)),
        SubgroupShuffleUp => row("subgroup_shuffle_up", Subgroup, Exchange(1)),
        SubgroupShuffleDown => row("subgroup_shuffle_down", Subgroup, Exchange(1)),
        /// The numbers are the distance, and the cluster's size or else zero.
        SubgroupRotate => row("subgroup_rotate", Subgroup, Exchange(2)),
        SubgroupReduce => row("subgroup_reduce", Subgroup, Folding(0)),
        SubgroupInclusive => row("subgroup_inclusive", Subgroup, Folding(0)),
        SubgroupExclusive => row("subgroup_exclusive", Subgroup, Folding(0)),
        /// The number is the cluster's size.
        SubgroupClustered => row("subgroup_clustered", Subgroup, Folding(1)),

        WorkgroupBroadcast => row("workgroup_broadcast", Workgroup, Exchange(1)),
        WorkgroupReduce => row("workgroup_reduce", Workgroup, Folding(0)),
        WorkgroupInclusive => row("workgroup_inclusive", Workgroup, Folding(0)),
        WorkgroupExclusive => row("workgroup_exclusive", Workgroup, Folding(0)),

        /// It waits for nobody, but only a scheduler knows the answer.
        MatrixLength => row("length", Matrix, OfMatrixType(Type::U32)),
        /// Nor does this.
        MatrixPosition => row("position", Matrix, HeldElement),
        MatrixMeet => row("meet", Matrix, OfMatrixType(Type::Void)),
        MatrixGather => row("gather", Matrix, Gathering),
        /// As `MatrixGather` after a load, which has either made the value whole for all invocations or for none.
        MatrixComplete => row("complete", Matrix, Gathering),
        /// As `MatrixGather`, for a debugger or a trace. Some invocations may be missing.
        MatrixShow => row("show", Matrix, Gathering),
        MatrixMulAdd => row("mul_add", Matrix, MatrixProduct),
        MatrixSaturatingMulAdd => row("saturating_mul_add", Matrix, MatrixProduct),
    }
}

impl GroupKind {
    pub fn is_on_quad(self) -> bool {
        self.properties().scope == Quad
    }

    /// Whether invocations must agree on the iterations of the loops around it in order to meet there.
    /// A workgroup barrier waits for every invocation, wherever each is, so it needn't know them. Nor does an
    /// operation on a cooperative matrix, which all must reach in the same order.
    pub fn tracks_iterations(self) -> bool {
        self != GroupKind::Barrier && self.properties().scope != Matrix
    }
}

pub struct Properties {
    pub name: &'static str,
    pub scope: GroupScope,
    pub signature: GroupSignature,
}

const fn row(name: &'static str, scope: GroupScope, signature: GroupSignature) -> Properties {
    Properties { name, scope, signature }
}

/// Who takes part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupScope {
    /// It waits for nobody.
    Invocation,
    Quad,
    Subgroup,
    Workgroup,
    /// The scope of the cooperative matrix that is its first operand.
    Matrix,
}

/// What an operation takes and gives. A *value* is a scalar or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupSignature {
    Nothing,
    /// From no operand to a `bool`.
    Election,
    /// From a `bool` to this type.
    Vote(Type),
    /// From a value to a `bool`.
    Comparison,
    /// From a value and so many `u32`s to a value of the same type.
    Exchange(usize),
    /// As `Exchange`, with a [`Fold`].
    Folding(usize),
    /// From the `Op::Zero` of a cooperative matrix, which only names its type, to this type.
    OfMatrixType(Type),
    /// From that `Op::Zero` and the index of a held element to its place among all elements, row by row.
    HeldElement,
    /// From a cooperative matrix to the same matrix, whole.
    Gathering,
    /// From `a`, `b` and `c` to `a * b + c`. They are whole, and are read with the signedness of their types.
    MatrixProduct,
    /// From floats to floats. One that `is_in_y` changes its sign with the direction of y.
    Derivative {
        is_in_y: bool,
    },
}

/// A group operation's place in structured order. `passes::reconverge` sets `depth` and `order`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Step {
    /// How many calls and counted loops are around it.
    pub depth: u32,
    /// Unique in the module, from 1.
    pub order: u32,
    pub at: Location,
    /// Of a barrier.
    pub semantics: Semantics,
}

/// Generated code spells these out, so they have the runtime's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Add,
    Mul,
    Min,
    Max,
    And,
    Or,
    Xor,
}
