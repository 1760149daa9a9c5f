//! Checks the rules that are written on the IR's types, and the promises of the module's [`Phase`].
//!
//! A failure is a bug of the translator, whatever the input was: lowering must refuse all that it
//! can't make valid.

/// Fails with the formatted problem unless the condition holds.
macro_rules! require {
    ($condition:expr, $($problem:tt)+) => {
        if !$condition {
            return Err(format!($($problem)+));
        }
    };
}

mod operations;
mod statements;
#[cfg(test)]
mod tests;
mod varying;

use super::dump;
use crate::ir::{Expr, Function, Module, Op, Phase, Type, walk_exprs};
use std::collections::HashSet;

type Verdict<T = ()> = Result<T, String>;

pub fn module(module: &Module) -> Verdict {
    for (id, constant) in module.constants.iter() {
        constant_expression(&constant.value, id.index(), module)?;
    }
    for global in module.globals.values() {
        if let Some(initial) = &global.initial {
            require!(initial.ty == global.ty, "`{}` starts with a value of another type", global.label());
            constant_expression(initial, module.constants.len(), module)?;
        }
    }
    module.functions.values().try_for_each(|it| function(it, module))?;
    call_order(module)?;
    steps(module)
}

/// The problem comes with the function's text.
pub fn function(function: &Function, module: &Module) -> Verdict {
    let verdict = statements::check(function, module).and_then(|()| varying::check(function, module));
    verdict.map_err(|problem| format!("{problem}\n{}", dump::function(function, module)))
}

/// It may name the first `earlier` constants.
fn constant_expression(value: &Expr, earlier: usize, module: &Module) -> Verdict {
    match value.op {
        Op::Literal(_) | Op::Zero | Op::Construct => {}
        Op::Splat if matches!(value.ty, Type::Cooperative(_)) => {}
        Op::Constant(id) => require!(id.index() < earlier, "a constant names a later one"),
        _ => return Err(format!("a constant has the operation {:?}", value.op)),
    }
    operations::check(value, &Function::new(Default::default()), module)?;
    value.args.iter().try_for_each(|part| constant_expression(part, earlier, module))
}

fn call_order(module: &Module) -> Verdict {
    let mut earlier = HashSet::new();
    for &id in &module.callees_first {
        let mut is_in_order = true;
        walk_exprs(&module.functions[id].body, &mut |expr| {
            is_in_order &= !matches!(expr.op, Op::Call(callee, _) if !earlier.contains(&callee));
        });
        require!(is_in_order && earlier.insert(id), "function {id:?} is misplaced in `callees_first`");
    }
    let scalar = module.functions.values().filter(|function| function.lanes.is_none());
    require!(scalar.count() == earlier.len(), "a function is missing from `callees_first`");
    Ok(())
}

/// A function for gangs shares the steps of its scalar original.
fn steps(module: &Module) -> Verdict {
    let mut orders = Vec::new();
    for function in module.functions.values().filter(|function| function.lanes.is_none()) {
        walk_exprs(&function.body, &mut |expr| {
            orders.extend(if let Op::Group(group) = &expr.op { Some(group.step.order) } else { None });
        });
    }
    let mut taken = HashSet::from([0]);
    let are_ordered = module.phase < Phase::Ordered || orders.into_iter().all(|order| taken.insert(order));
    require!(are_ordered, "a group operation has no step of its own");
    Ok(())
}
