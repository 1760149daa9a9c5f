//! Expressions: an operation and its operands.

use super::{
    Binary, Builtin, Check, CheckedOp, Constant, Function, Global, GroupOp, Id, ImageOp, LaneOp, Local, Location,
    MemoryOp, Path, RayOp, Scalar, Semantics, Signature, StageOp, TraceEvent, Type,
};

/// The operands of one statement may be evaluated in any order: none of them changes what
/// another reads, and at most one has an effect.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub op: Op,
    pub args: Vec<Expr>,
    pub ty: Type,
    /// See `ir::lanes`.
    pub is_varying: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// The bits of a scalar, zero-extended.
    Literal(u64),
    /// All zeros, of a type that is no scalar. Handles are unbound.
    Zero,
    Constant(Id<Constant>),
    Local(Id<Local>),
    Global(Id<Global>),
    /// A field, or an element that is known to be in range: `[composite]`.
    Part(u32),
    /// A checked element: `[vector, matrix of either kind or array, i32 or u32]`. `name` is for the fault.
    /// In lanes the index is uniform, and a mask follows it unless the array has no length.
    Index {
        name: Box<str>,
        at: Location,
    },
    /// Two to four components of `[vector]`.
    Swizzle(Vec<u8>),
    /// One operand for each field, element, column or component.
    Construct,
    /// A vector or a cooperative matrix with `[scalar]` in each component.
    Splat,
    /// `[vector, scalar]` as a vector that is one longer.
    Extend,
    /// `[number]`, or a vector of them. Integers wrap.
    Negate,
    /// Each bit of an integer, or a `bool`; or a vector of them.
    Not,
    Binary(Binary),
    /// `[bool, if true, if false]`, of any type. All three may be evaluated.
    Select,
    /// As `Select`, but only the chosen operand is evaluated. It occurs only in `Phase::Raised`.
    Conditional,
    /// Between numbers of one shape, as Rust's `as`; also from a scalar `bool` to an integer.
    Convert,
    /// Between scalars or vectors of one size.
    Bitcast,
    Builtin(Builtin),
    /// Operands for parameters that are `by_ref` are places, with distinct local roots.
    Call(Id<Function>, Location),
    /// `[memory, an i32 or u32 for each of the path's dims, the operation's operands]`.
    /// The memory is a place of a buffer type, `Workgroup` or `Device`.
    Memory {
        op: MemoryOp,
        path: Id<Path>,
        at: Location,
    },
    /// The memory that the workgroup shares, as the first operand of `Memory`.
    Workgroup,
    /// The memory from `[u64]` on, as the first operand of `Memory`.
    Device,
    /// Orders this invocation's accesses to memory.
    MemoryBarrier(Semantics),
    /// `[image or sampled image, one for each of the op's operands, the values to write]`.
    Image(Box<ImageOp>),
    /// `[image, sampler]` as one handle.
    Combine,
    /// The image of `[sampled image]`.
    ImageOf,
    Group(GroupOp),
    Stage(StageOp, Location),
    Ray(Box<RayOp>),
    /// Faults, unless the check is switched off. Each `{}` in `message` stands for an operand, a
    /// scalar, vector or matrix. `message` has no other braces.
    Report {
        check: Check,
        variable: Box<str>,
        message: Box<str>,
        at: Location,
    },
    /// It occurs only in functions that are `is_operation`.
    Checked(CheckedOp),
    /// Always faults: the named variable is read-only.
    WriteToReadOnly {
        variable: Box<str>,
        at: Location,
    },
    /// `debugPrintfEXT`, with scalars and vectors as operands.
    Print {
        format: Box<str>,
        at: Location,
    },
    /// Counts a visit to this entry of `Module::covered`.
    Cover(u32),
    /// Adds to the listing of `trace`, if this invocation is the one that is traced.
    Trace(TraceEvent, Location),
    /// The most iterations that a loop may take, a `u64`: this number unless the run sets another.
    LoopLimit(u64),
    /// Ends the workgroup if its run has failed on another thread.
    CancellationPoint,
    Lanes(LaneOp),
}

impl Expr {
    /// What a chain of `Part` and `Index` starts from. The chain is a *place* if that is a local,
    /// a global or a constant.
    pub fn root(&self) -> &Expr {
        match self.op {
            Op::Part(_) | Op::Index { .. } => self.args[0].root(),
            _ => self,
        }
    }

    pub fn is_place(&self) -> bool {
        matches!(self.root().op, Op::Local(_) | Op::Global(_) | Op::Constant(_))
    }

    /// Whether a place picks an element at run time, which can fault.
    pub fn is_indexed(&self) -> bool {
        self.any(&|step| matches!(step.op, Op::Index { .. }))
    }

    /// Whether each component of the result comes only from that component of each vector operand.
    pub fn is_componentwise(&self) -> bool {
        use Builtin::*;
        let Some((_, count)) = self.ty.shape() else { return false };
        let is_alike = |arg: &Expr| arg.ty.shape().is_some_and(|(_, own)| own == count || own == 1);
        self.args.iter().all(is_alike)
            && match self.op {
                Op::Negate | Op::Not | Op::Binary(_) | Op::Convert => true,
                Op::Bitcast => self.args[0].ty.with_scalar(Scalar::Bool) == self.ty.with_scalar(Scalar::Bool),
                Op::Builtin(Cross | Normalize | FaceForward | Reflect | Refract) => false,
                Op::Builtin(builtin) => !matches!(builtin.properties().signature, Signature::Fixed(..)),
                _ => false,
            }
    }

    pub fn mentions(&self, local: Id<Local>) -> bool {
        self.any(&|part| part.as_local() == Some(local))
    }

    pub fn as_local(&self) -> Option<Id<Local>> {
        match self.op {
            Op::Local(local) => Some(local),
            _ => None,
        }
    }

    pub fn as_literal(&self) -> Option<u64> {
        match self.op {
            Op::Literal(bits) => Some(bits),
            _ => None,
        }
    }

    /// Visits this expression and all inside it, outermost first.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        for arg in &self.args {
            arg.walk(visit);
        }
    }

    /// Visits all inside this expression and then itself.
    pub fn rewrite(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        for arg in &mut self.args {
            arg.rewrite(visit);
        }
        visit(self);
    }

    pub fn any(&self, test: &dyn Fn(&Expr) -> bool) -> bool {
        test(self) || self.args.iter().any(|arg| arg.any(test))
    }

    /// Moves the expression out, for a rewrite that is about to replace it.
    pub fn take(&mut self) -> Expr {
        std::mem::replace(self, Expr::new(Op::Zero, vec![], Type::Void))
    }
}
