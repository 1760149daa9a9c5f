//! What an expression reads and changes: the facts on which code may be moved or dropped.

use crate::ir::{Expr, Id, ImageAction, Local, MemoryOp, Module, Op, StageOp, Stmt, StmtKind};

impl Module {
    /// Whether the operation itself, without its operands, changes something other than a local.
    pub fn has_effect(&self, op: &Op) -> bool {
        match op {
            Op::Call(callee) => self.functions[*callee].summary.has_effect,
            Op::Memory { op, .. } => matches!(op, MemoryOp::Store | MemoryOp::Atomic(_) | MemoryOp::CompareExchange),
            Op::Image(image) => !matches!(image.action, ImageAction::Texel(_) | ImageAction::Query(_)),
            Op::Stage(op, _) => !matches!(op, StageOp::IsHelper | StageOp::IsKilled | StageOp::IsTerminated),
            Op::MemoryBarrier | Op::Group(_) | Op::Report { .. } | Op::WriteToReadOnly { .. } => true,
            Op::Print { .. } | Op::Cover(_) | Op::CancellationPoint | Op::Lanes(_) => true,
            _ => false,
        }
    }

    /// Whether the operation itself reads what an effect, or a write to a global, can change.
    pub fn reads_state(&self, op: &Op) -> bool {
        match op {
            Op::Call(callee) => self.functions[*callee].summary.reads_state,
            Op::Global(global) => !self.globals[*global].space.is_bound(),
            Op::Memory { .. } | Op::Image(_) | Op::Stage(..) => true,
            _ => false,
        }
    }

    /// The locals that the operation itself may write: those that a call takes by reference.
    pub fn lent<'a>(&'a self, expr: &'a Expr) -> impl Iterator<Item = Id<Local>> + 'a {
        let callee = if let Op::Call(callee) = expr.op { Some(&self.functions[callee]) } else { None };
        let by_ref = callee.into_iter().flat_map(|callee| callee.by_ref());
        expr.args.iter().zip(by_ref).filter(|(_, by_ref)| *by_ref).filter_map(|(arg, _)| arg.root().as_local())
    }

    /// Visits the locals that a statement itself writes, but for the one that it declares.
    pub fn written(&self, stmt: &Stmt, visit: &mut dyn FnMut(Id<Local>)) {
        stmt.exprs().into_iter().for_each(|expr| expr.walk(&mut |part| self.lent(part).for_each(&mut *visit)));
        if let StmtKind::Assign(place, _) = &stmt.kind {
            place.root().as_local().into_iter().for_each(visit);
        }
    }

    /// Whether evaluating the expression changes anything, locals included.
    pub fn changes_anything(&self, expr: &Expr) -> bool {
        expr.any(&|part| self.has_effect(&part.op) || self.lent(part).next().is_some())
    }

    pub fn calls_method(&self, expr: &Expr) -> bool {
        expr.any(&|part| matches!(part.op, Op::Call(callee) if self.functions[callee].summary.is_method))
    }
}

impl Expr {
    pub fn may_fault(&self) -> bool {
        self.any(&|part| matches!(part.op, Op::Index { .. } | Op::Call(_) | Op::Memory { .. } | Op::Image(_)))
    }

    pub fn mentions(&self, local: Id<Local>) -> bool {
        self.any(&|part| part.as_local() == Some(local))
    }
}
