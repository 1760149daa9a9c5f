//! What a shader tells the runtime under the option `trace`.

use crate::ir::{Expr, Location, Op, Stmt, StmtKind, Type};

#[derive(Clone, Debug, PartialEq)]
pub enum TraceEvent {
    /// The line starts to run.
    Reach,
    /// A call on the line begins.
    Enter,
    /// That call has ended.
    Leave,
    /// A variable has got a value. Each `{}` in the two texts stands for an operand: a scalar, a vector or a
    /// matrix.
    Assign { place: Box<str>, value: Box<str> },
    /// The function is about to give this value, which is written in the same way.
    Return { value: Box<str> },
}

impl TraceEvent {
    /// `at` must have a line.
    pub fn at(self, operands: Vec<Expr>, at: Location) -> Stmt {
        StmtKind::Eval(Expr::new(Op::Trace(self, at), operands, Type::Void)).at(at)
    }
}
