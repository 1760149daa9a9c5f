//! Checks that an index which picks a descriptor, and lacks `NonUniform`, is the same for a whole subgroup
//! (Vulkan, "Runtime SPIR-V Validation").

use super::report;
use crate::ir::{Check, GroupKind, GroupOp, GroupScope, Module, Op, StmtKind, Type, expand_stmts, walk_exprs};
use crate::passes::manager::each_function;

pub fn run(module: &mut Module) {
    // A device may put any pixels of a draw into one subgroup. But a shader that looks at its subgroup can make
    // an index uniform in each, with another value in the next.
    let mut kind = GroupKind::DrawAllEqual;
    for function in module.functions.values() {
        walk_exprs(&function.body, &mut |expr| {
            if matches!(&expr.op, Op::Group(group) if group.kind.properties().scope == GroupScope::Subgroup) {
                kind = GroupKind::SubgroupAllEqual;
            }
        });
    }
    each_function(module, |function, module| {
        let mut body = std::mem::take(&mut function.body);
        expand_stmts(&mut body, &mut |stmt, out| {
            for expr in stmt.exprs() {
                expr.walk(&mut |part| {
                    let Op::Index { name, at } = &part.op else { return };
                    if matches!(part.args[0].op, Op::Global(_)) && module.uniform_indices.contains(&at.word) {
                        let (index, is_uniform) = (part.args[1].clone(), function.temporary(Type::BOOL));
                        let vote = GroupOp::call(kind, None, vec![index.clone()], Type::BOOL, *at);
                        let message = "it is {} here and differs in another invocation, but lacks `NonUniform`";
                        let fault = report(Check::NonUniformIndex, name, message, vec![index], *at);
                        out.push(StmtKind::Assign(is_uniform.clone(), vote).at(stmt.at));
                        out.push(StmtKind::when(is_uniform.not(), vec![fault]).at(stmt.at));
                    }
                });
            }
            out.push(stmt);
        });
        function.body = body;
    });
}
