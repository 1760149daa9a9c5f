//! Cooperative matrices (SPV_KHR_cooperative_matrix).
//!
//! Each invocation *holds* some elements of a matrix, and `Op::Index` counts only those. Its value has room for all
//! the others too, and is *whole* if they are right. A write to an element ends that, until the invocations *gather*
//! the matrix. Products take whole operands, and there is no other arithmetic: lowering writes loops for it.

use super::{Expr, GroupKind, GroupOp, Location, Scalar, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CooperativeMatrix {
    pub scalar: Scalar,
    pub rows: u16,
    pub columns: u16,
    pub usage: MatrixUse,
    /// Whether a workgroup shares it, and not a subgroup.
    pub is_of_workgroup: bool,
}

/// In SPIR-V's order. Generated code spells these out, so they have the runtime's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum MatrixUse {
    A,
    B,
    Accumulator,
}

/// How a matrix lies in memory: in *lines* of adjacent elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MatrixLines {
    pub are_columns: bool,
    /// The bytes that a stride of 1 stands for.
    pub stride_unit: u32,
}

impl CooperativeMatrix {
    pub fn elements(self) -> u32 {
        u32::from(self.rows) * u32::from(self.columns)
    }

    /// Whether `a * b + c` can be a `result`.
    pub fn can_multiply([a, b, c]: [CooperativeMatrix; 3], result: CooperativeMatrix) -> bool {
        let is = |matrix: CooperativeMatrix, usage, rows, columns| {
            CooperativeMatrix { scalar: matrix.scalar, usage, rows, columns, ..result } == matrix
        };
        is(a, MatrixUse::A, result.rows, a.columns)
            && is(b, MatrixUse::B, a.columns, result.columns)
            && [c, result].into_iter().all(|sum| is(sum, MatrixUse::Accumulator, result.rows, result.columns))
    }

    /// How many elements the running invocation holds.
    pub fn length(self, at: Location) -> Expr {
        GroupOp::call(GroupKind::MatrixLength, None, vec![Expr::zero(Type::Cooperative(self))], Type::U32, at)
    }
}

impl Expr {
    /// One of the operations whose signature is `GroupSignature::Gathering`, on this matrix.
    pub fn gathered(self, kind: GroupKind, at: Location) -> Expr {
        let ty = self.ty;
        GroupOp::call(kind, None, vec![self], ty, at)
    }

    /// If this place is an element of a cooperative matrix, that matrix.
    pub fn cooperative_whole(&self) -> Option<(&Expr, CooperativeMatrix)> {
        match (&self.op, self.args.first()?) {
            (super::Op::Index { .. }, whole @ &Expr { ty: Type::Cooperative(matrix), .. }) => Some((whole, matrix)),
            _ => None,
        }
    }
}
