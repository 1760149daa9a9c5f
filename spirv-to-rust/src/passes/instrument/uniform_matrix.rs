//! Checks that the invocations of a subgroup load and store a cooperative matrix at one place, and compute with the
//! same scalars.
//!
//! That they all reach the operation, the runtime checks where they meet.

use super::report;
use crate::ir::{
    Check, Expr, Function, GroupKind, GroupOp, MemoryOp, Module, Op, Scalar, Stmt, StmtKind, Type, expand_stmts,
};

pub fn run(function: &mut Function, module: &Module) {
    let mut body = std::mem::take(&mut function.body);
    expand_stmts(&mut body, &mut |stmt, out| {
        let (variable, operands) = uniform_operands(&stmt, function, module);
        for (name, operand) in operands.into_iter().filter(|(_, it)| !matches!(it.op, Op::Literal(_) | Op::Constant(_)))
        {
            // A NaN equals itself only as bits.
            let bits = operand.ty.with_scalar(Scalar::Uint(operand.ty.scalar().map_or(32, Scalar::bits)));
            let bits = vec![operand.clone().bitcast(bits)];
            let vote = GroupOp::call(GroupKind::SubgroupAllEqual, None, bits, Type::BOOL, stmt.at);
            let message = format!("the {name} is {{}} here, and differs in another invocation");
            let fault = report(Check::NonUniformMatrix, variable, &message, vec![operand.clone().widened()], stmt.at);
            let is_uniform = function.temporary(Type::BOOL);
            out.push(StmtKind::Assign(is_uniform.clone(), vote).at(stmt.at));
            out.push(StmtKind::when(is_uniform.not(), vec![fault]).at(stmt.at));
        }
        out.push(stmt);
    });
    function.body = body;
}

/// The variable that the statement accesses, if any, and its operands that must be uniform, with a word for each.
fn uniform_operands<'a>(
    stmt: &'a Stmt,
    function: &Function,
    module: &'a Module,
) -> (&'a str, Vec<(&'static str, &'a Expr)>) {
    match stmt.exprs().pop() {
        Some(Expr {
            op: Op::Memory { op: MemoryOp::LoadMatrix(_) | MemoryOp::StoreMatrix(_), path, .. },
            args,
            ..
        }) => {
            let path = &module.paths[*path];
            let address = args[0].args.first().filter(|_| args[0].op == Op::Device).map(|it| ("address", it));
            let indices = args[1..=path.dims.len()].iter().map(|index| ("index", index));
            let operands = address.into_iter().chain(indices).chain([("stride", &args[path.dims.len() + 1])]);
            (path.name.split('[').next().unwrap_or_default(), operands.collect())
        }
        Some(value) if stmt.assigned().is_some_and(|local| function.locals[local].must_be_uniform) => {
            ("", vec![("scalar", value)])
        }
        _ => ("", Vec::new()),
    }
}
