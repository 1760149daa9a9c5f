//! A rough count of the operations on lanes in a piece of code.

use crate::ir::{Binary, Expr, LaneOp, LaneSupport, Op, Stmt, StmtKind, Type, walk_stmts};

/// The cost, for each component, of what the runtime does by a call or a long sequence.
const CALL: usize = 8;

pub fn of_body(body: &[Stmt]) -> usize {
    let mut cost = 0;
    walk_stmts(body, &mut |stmt| {
        stmt.exprs().into_iter().for_each(|expr| expr.walk(&mut |part| cost += of_operation(part)));
        if let StmtKind::Assign(place, _) = &stmt.kind {
            cost += scalars(place.ty);
        }
    });
    cost
}

/// The cost of the operation itself, without its operands.
#[deny(clippy::wildcard_enum_match_arm)]
pub fn of_operation(expr: &Expr) -> usize {
    use LaneOp::*;
    let width = || expr.args.iter().map(|arg| scalars(arg.ty)).max().unwrap_or(1);
    match &expr.op {
        Op::Binary(Binary::Div | Binary::Rem) => 4 * width(),
        Op::Binary(_) | Op::Negate | Op::Not | Op::Select | Op::Conditional | Op::Convert | Op::Bitcast => width(),
        Op::Builtin(builtin) if builtin.properties().lanes == LaneSupport::Cheap => width(),
        Op::Builtin(_) => CALL * width(),
        Op::Index { .. } | Op::Call(..) | Op::Memory { .. } | Op::Image(_) | Op::Group(_) => 2 * CALL,
        Op::Lanes(Broadcast | CurrentLane | PickedIndex { .. } | Outlined) => 0,
        Op::Lanes(Blend) => width(),
        Op::Lanes(Any | FirstActive | AssumeUniform | Extract | Insert | DivByLiteral | RemByLiteral) => 1,
        Op::Lanes(Builtin(_) | BlameFirstActive | UniformIndex | VaryingIndex | BlockBreak) => 1,
        Op::Lanes(InlinedLookup | EachLane | Gather | Scatter | Access { .. }) => 2 * CALL,
        Op::Literal(_) | Op::Zero | Op::Constant(_) | Op::Local(_) | Op::Global(_) | Op::LoopLimit(_) => 0,
        Op::Part(_) | Op::Swizzle(_) | Op::Construct | Op::Splat | Op::Extend => 0,
        Op::Workgroup | Op::Device | Op::MemoryBarrier(_) | Op::Combine | Op::ImageOf | Op::Stage(..) => 0,
        Op::Checked(_) => 0,
        Op::Report { .. } | Op::WriteToReadOnly { .. } | Op::Print { .. } | Op::Cover(_) | Op::CancellationPoint => 0,
        Op::Trace(..) | Op::Ray(_) => 0,
    }
}

fn scalars(ty: Type) -> usize {
    match ty {
        Type::Void | Type::Scalar(_) => 1,
        Type::Vector(_, components) => components.into(),
        Type::Matrix { columns, rows, .. } => usize::from(columns * rows),
        _ => 4 * CALL,
    }
}
