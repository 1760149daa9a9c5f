//! What only `passes::lanes` makes: code that runs a *gang* of sixteen invocations at once.
//!
//! An expression or a local that `is_varying` has a value of its type for each lane. A *mask* is a
//! varying `bool`. Conditions are uniform, so control flow is as in scalar code.

use super::{Expr, Function, Global, Id, Location, MemoryOp, Module, Op, Path};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub enum LaneOp {
    /// `[uniform value]` in every lane.
    Spread,
    /// The function of this name in the runtime's lanes.
    Function(&'static str),
    /// The method of this name on the first operand.
    Method(&'static str),
    /// `[mask, uniform expression]`, which is evaluated for each lane of the mask in turn.
    EachLane,
    /// `[operation]`, as a call of a function that all of its kind share. It is quicker to compile.
    Apart,
    /// The lane whose turn it is.
    Turn,
    /// As `Op::Memory`, with a mask after the operands. Unless it is varying, it is done once.
    Access { op: MemoryOp, path: Id<Path>, at: Location },
}

impl Expr {
    /// The same operation, with a result for each lane.
    pub fn varying(self) -> Expr {
        Expr { is_varying: true, ..self }
    }

    /// The value in every lane, unless it is varying already.
    pub fn spread(self) -> Expr {
        let ty = self.ty;
        if self.is_varying { self } else { Expr::new(Op::Lanes(LaneOp::Spread), vec![self], ty).varying() }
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
}
