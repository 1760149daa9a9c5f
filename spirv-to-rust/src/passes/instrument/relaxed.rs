//! Evaluates what is decorated with `RelaxedPrecision` at 16 bits, the least that SPIR-V allows (section 2.14).
//!
//! Types stay as they are. Float arithmetic is done in `f16`, so that the steps inside `length` or
//! `normalize` overflow as they do on a phone. Any other relaxed result or variable is narrowed and
//! widened again.

use super::hoist;
use crate::ir::{Builtin, Expr, Function, Location, Module, Op, Scalar, Stmt, StmtKind, Type, expand_stmts};

pub fn run(function: &mut Function, module: &Module) {
    let mut body = std::mem::take(&mut function.body);
    expand_stmts(&mut body, &mut |mut stmt, out| {
        if let StmtKind::Assign(place, value) = &mut stmt.kind
            && let Some(wide @ (Scalar::F32 | Scalar::I32 | Scalar::U32)) = value.ty.scalar()
            && is_relaxed(place, function, module)
        {
            let mut narrower = Narrower { function, at: stmt.at, out };
            narrower.narrow(value, wide);
            narrower.convert(value, wide);
        }
        out.push(stmt);
    });
    function.body = body;
}

fn is_relaxed(place: &Expr, function: &Function, module: &Module) -> bool {
    match place.root().op {
        Op::Local(local) => function.locals[local].relaxed,
        Op::Global(global) => module.globals[global].relaxed,
        _ => false,
    }
}

struct Narrower<'a> {
    function: &'a mut Function,
    at: Location,
    out: &'a mut Vec<Stmt>,
}

impl Narrower<'_> {
    /// Makes `value` give 16 bits in place of the scalar `wide`.
    fn narrow(&mut self, value: &mut Expr, wide: Scalar) {
        let narrow = match wide {
            Scalar::I32 => Scalar::Int(16),
            Scalar::U32 => Scalar::Uint(16),
            _ => Scalar::F16,
        };
        let is_f32 = |operand: &Expr| operand.ty.scalar() == Some(Scalar::F32);
        let is_arithmetic =
            matches!(value.op, Op::Binary(_) | Op::Builtin(_)) && value.op != Op::Builtin(Builtin::QuantizeToF16);
        // Integer operands stay whole: `bitCount` and `unpackHalf2x16` give less precision than they take.
        if !(is_arithmetic && wide == Scalar::F32 && value.args.iter().any(is_f32)) {
            return self.convert(value, narrow);
        }
        value.args.iter_mut().filter(|operand| is_f32(operand)).for_each(|operand| self.convert(operand, narrow));
        value.ty = value.ty.with_scalar(narrow);
    }

    fn convert(&mut self, value: &mut Expr, to: Scalar) {
        let Type::Matrix { .. } = value.ty else {
            *value = value.take().convert(to);
            return;
        };
        hoist(value, self.function, self.at, self.out);
        let columns = value.split().into_iter().map(|column| column.convert(to)).collect();
        *value = Expr::join(columns, value.ty.with_scalar(to));
    }
}
