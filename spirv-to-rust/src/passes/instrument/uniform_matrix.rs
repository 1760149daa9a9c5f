//! Checks that the invocations of a subgroup load and store a cooperative matrix at one place.
//!
//! That they all reach the operation, the runtime checks where they meet.

use super::report;
use crate::ir::{Check, Expr, Function, GroupKind, GroupOp, MemoryOp, Module, Op, StmtKind, Type, expand_stmts};

pub fn run(function: &mut Function, module: &Module) {
    let mut body = std::mem::take(&mut function.body);
    expand_stmts(&mut body, &mut |stmt, out| {
        if let Some(Expr {
            op: Op::Memory { op: MemoryOp::LoadMatrix(_) | MemoryOp::StoreMatrix(_), path, at },
            args,
            ..
        }) = stmt.exprs().pop()
        {
            let path = &module.paths[*path];
            let address = args[0].args.first().filter(|_| args[0].op == Op::Device).map(|it| ("address", it));
            let indices = args[1..=path.dims.len()].iter().map(|index| ("index", index));
            let operands = address.into_iter().chain(indices).chain([("stride", &args[path.dims.len() + 1])]);
            for (name, operand) in
                operands.filter(|(_, operand)| !matches!(operand.op, Op::Literal(_) | Op::Constant(_)))
            {
                let is_uniform = function.temporary(Type::BOOL);
                let vote = GroupOp::call(GroupKind::SubgroupAllEqual, None, vec![operand.clone()], Type::BOOL, *at);
                let message = format!("the {name} is {{}} here, and differs in another invocation");
                let variable = path.name.split('[').next().unwrap_or_default();
                let fault = report(Check::NonUniformMatrix, variable, &message, vec![operand.clone()], *at);
                out.push(StmtKind::Assign(is_uniform.clone(), vote).at(stmt.at));
                out.push(StmtKind::when(is_uniform.not(), vec![fault]).at(stmt.at));
            }
        }
        out.push(stmt);
    });
    function.body = body;
}
