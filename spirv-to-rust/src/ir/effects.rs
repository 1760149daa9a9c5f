//! What an expression reads and changes: the facts on which code may be moved or dropped.

#![deny(clippy::wildcard_enum_match_arm)]

use super::{
    Access, CheckedOp, Expr, Global, Id, LaneOp as Lane, LaneSupport, Local, Module, Op, RayKind, StageEffect, Stmt,
    StmtKind,
};

/// What an operation does besides giving its result. Locals are not part of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// The result depends on state: a global that isn't bound, memory, an image or the pipeline.
    pub reads: bool,
    /// It changes state, waits for other invocations, or reports something.
    pub writes: bool,
    pub may_fault: bool,
    /// One invocation can't do it for others, even if all have the same operands.
    pub is_per_invocation: bool,
}

impl Effects {
    pub const NONE: Effects = Effects { reads: false, writes: false, may_fault: false, is_per_invocation: false };
    pub const READS: Effects = Effects { reads: true, ..Effects::NONE };
    pub const WRITES: Effects = Effects { writes: true, ..Effects::NONE };
    pub const FAULTS: Effects = Effects { may_fault: true, ..Effects::NONE };
    pub const PER_INVOCATION: Effects = Effects { is_per_invocation: true, ..Effects::NONE };

    /// Of a checked operation on memory or an image.
    fn of_access(access: Option<Access>) -> Effects {
        let (writes, is_atomic) = (access.is_some_and(Access::writes), access == Some(Access::Atomic));
        Effects { reads: true, writes, may_fault: true, is_per_invocation: is_atomic }
    }
}

impl std::ops::BitOr for Effects {
    type Output = Effects;

    fn bitor(self, other: Effects) -> Effects {
        Effects {
            reads: self.reads | other.reads,
            writes: self.writes | other.writes,
            may_fault: self.may_fault | other.may_fault,
            is_per_invocation: self.is_per_invocation | other.is_per_invocation,
        }
    }
}

impl Module {
    /// The effects of the operation itself, without its operands. Those of a call are from its callee's summary.
    ///
    /// Passes rely on a variable being written only by an assignment, a call or an operation on a ray query. Any other
    /// operation that is to change one must give the new value as its result.
    pub fn effects(&self, op: &Op) -> Effects {
        use Effects as E;
        match op {
            Op::Literal(_) | Op::Zero | Op::Constant(_) | Op::Local(_) | Op::LoopLimit(_) => E::NONE,
            Op::Part(_) | Op::Swizzle(_) | Op::Construct | Op::Splat | Op::Extend => E::NONE,
            Op::Negate | Op::Not | Op::Binary(_) | Op::Select | Op::Conditional | Op::Convert | Op::Bitcast => E::NONE,
            Op::Workgroup | Op::Device | Op::Combine | Op::ImageOf => E::NONE,
            Op::Builtin(builtin) if builtin.properties().lanes == LaneSupport::LaneDependent => E::PER_INVOCATION,
            Op::Builtin(_) => E::NONE,
            Op::Global(global) if self.globals[*global].space.is_bound() => E::NONE,
            Op::Global(_) => E::READS,
            Op::Index { .. } => E::FAULTS,
            Op::Call(callee, _) => self.functions[*callee].summary.effects,
            Op::Memory { op, .. } => E::of_access(op.access()),
            Op::Image(image) => E::of_access(image.action.properties().access),
            Op::MemoryBarrier(_) | Op::CancellationPoint => E::WRITES,
            Op::Checked(CheckedOp::Report { .. }) => E::FAULTS | E::PER_INVOCATION,
            Op::Checked(CheckedOp::IsVaried | CheckedOp::Fuses | CheckedOp::Flush | CheckedOp::Approximate(_)) => {
                E::NONE
            }
            Op::Cover(_) | Op::Trace(..) => E::WRITES | E::PER_INVOCATION,
            Op::Group(_) | Op::Report { .. } | Op::WriteToReadOnly { .. } | Op::Print { .. } => {
                E::WRITES | E::FAULTS | E::PER_INVOCATION
            }
            Op::Stage(op, _) => match op.properties().effect {
                StageEffect::Query => E::READS | E::PER_INVOCATION,
                StageEffect::Changes | StageEffect::Demotes | StageEffect::Terminates => {
                    E::READS | E::WRITES | E::PER_INVOCATION
                }
                StageEffect::ChangesOrFaults => E::READS | E::WRITES | E::FAULTS | E::PER_INVOCATION,
            },
            Op::Ray(op) => match op.kind() {
                RayKind::LooksUp => E::FAULTS,
                RayKind::AsksPipeline => E::READS,
                RayKind::ReadsQuery | RayKind::ReadsIntersection => E::READS | E::FAULTS,
                RayKind::ChangesQuery | RayKind::CallsShaders => E::READS | E::WRITES | E::FAULTS | E::PER_INVOCATION,
            },
            // No pass moves or drops lanes code, so nothing is gained by telling its operations apart.
            Op::Lanes(_) => E::READS | E::WRITES | E::FAULTS | E::PER_INVOCATION,
        }
    }

    /// How the operation itself accesses memory or texels that shaders can write, and in which
    /// variable. That is unknown behind an address, and for an image that is a parameter.
    pub fn access(&self, op: &Op) -> Option<(Access, Option<Id<Global>>)> {
        match op {
            Op::Memory { op, path, .. } | Op::Lanes(Lane::Access { op, path, .. }) => {
                Some((op.access()?, self.paths[*path].variable))
            }
            Op::Image(image) => Some((image.action.properties().access?, self.image_uses[image.image].variable)),
            Op::Literal(_) | Op::Zero | Op::Constant(_) | Op::Local(_) | Op::Global(_) | Op::LoopLimit(_) => None,
            Op::Part(_) | Op::Index { .. } | Op::Swizzle(_) | Op::Construct | Op::Splat | Op::Extend => None,
            Op::Negate | Op::Not | Op::Binary(_) | Op::Select | Op::Conditional | Op::Convert | Op::Bitcast => None,
            Op::Builtin(_) | Op::Call(..) | Op::Workgroup | Op::Device | Op::Combine | Op::ImageOf => None,
            Op::MemoryBarrier(_) | Op::Group(_) | Op::Stage(..) | Op::CancellationPoint => None,
            Op::Lanes(Lane::Broadcast | Lane::Any | Lane::Blend | Lane::FirstActive | Lane::AssumeUniform) => None,
            Op::Lanes(Lane::Extract | Lane::Insert | Lane::DivByLiteral | Lane::RemByLiteral | Lane::Builtin(_)) => {
                None
            }
            Op::Lanes(Lane::EachLane | Lane::CurrentLane | Lane::BlameFirstActive | Lane::Outlined) => None,
            Op::Lanes(Lane::InlinedLookup | Lane::Gather | Lane::Scatter | Lane::PickedIndex { .. }) => None,
            Op::Lanes(Lane::UniformIndex | Lane::VaryingIndex | Lane::BlockBreak) => None,
            Op::Report { .. } | Op::WriteToReadOnly { .. } | Op::Print { .. } | Op::Cover(_) | Op::Checked(_) => None,
            Op::Trace(..) | Op::Ray(_) => None,
        }
    }

    /// The locals that the operation itself may write: those that a call takes by reference, and a ray query.
    pub fn passed_by_ref<'a>(&'a self, expr: &'a Expr) -> impl Iterator<Item = Id<Local>> + 'a {
        let callee = if let Op::Call(callee, _) = expr.op { Some(&self.functions[callee]) } else { None };
        let changes_query = matches!(&expr.op, Op::Ray(op) if op.kind() == RayKind::ChangesQuery);
        let by_ref = callee.into_iter().flat_map(|callee| callee.by_ref()).chain([changes_query]);
        expr.args.iter().zip(by_ref).filter(|(_, by_ref)| *by_ref).filter_map(|(arg, _)| arg.root().as_local())
    }

    /// Visits the locals that a statement of scalar code itself writes, but for the one that it declares.
    pub fn written(&self, stmt: &Stmt, visit: &mut dyn FnMut(Id<Local>)) {
        for expr in stmt.exprs() {
            expr.walk(&mut |part| self.passed_by_ref(part).for_each(&mut *visit));
        }
        if let StmtKind::Assign(place, _) = &stmt.kind {
            place.root().as_local().into_iter().for_each(visit);
        }
    }

    /// Whether evaluating the expression changes anything, locals included.
    pub fn changes_anything(&self, expr: &Expr) -> bool {
        expr.any(&|part| self.effects(&part.op).writes || self.passed_by_ref(part).next().is_some())
    }

    /// Whether nobody can tell if the expression is evaluated, so that it may be dropped, skipped or
    /// repeated. That is never true of a call: it may not return, and a debugger can stop in it.
    pub fn is_speculatable(&self, expr: &Expr) -> bool {
        !expr.any(&|part| {
            let effects = self.effects(&part.op);
            effects.writes || effects.may_fault || matches!(part.op, Op::Call(..))
        })
    }

    pub fn calls_method(&self, expr: &Expr) -> bool {
        expr.any(&|part| matches!(part.op, Op::Call(callee, _) if self.functions[callee].summary.is_method))
    }
}
