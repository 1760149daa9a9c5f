//! Finds uses of local variables that nothing has written.
//!
//! A local that may hold such a value gets a *shadow* of its own type, with 1 in each scalar that
//! is unset. Copying an unset value is no fault, and copies its shadow: compilers load a whole
//! vector to take two components, and copy `out` arguments back whether or not they were written.
//! Any other use of a scalar, a vector or a matrix is checked.
//!
//! Signatures are API. So a call that must pass shadows goes to a private *variant* of the callee,
//! which has a parameter for the shadow of each parameter and of a struct or array result.

mod maybe_unset;
mod shadows;

use crate::ir::{Builtin, Expr, Function, Id, Module, Op, Type};
use std::collections::HashMap;

pub fn run(module: &mut Module) {
    let mut variants = Variants::new();
    // Callers first, so that a function is still untouched when its variant is made.
    let mut callers_first = Vec::new();
    for id in module.callees_first.clone().into_iter().rev() {
        for (id, has_shadow_params) in
            [(id, false)].into_iter().chain(variants.get(&id).map(|&variant| (variant, true)))
        {
            callers_first.push(id);
            let mut function = std::mem::replace(&mut module.functions[id], Function::new(Default::default()));
            shadows::add(&mut function, has_shadow_params, module, &mut variants);
            module.functions[id] = function;
        }
    }
    module.callees_first = callers_first.into_iter().rev().collect();
}

/// For each function that is called with shadows, its variant that takes them.
type Variants = HashMap<Id<Function>, Id<Function>>;

fn with_shadow_params(id: Id<Function>, module: &mut Module, variants: &mut Variants) -> Id<Function> {
    *variants.entry(id).or_insert_with(|| {
        let original = &module.functions[id];
        let specialized = Some(format!("{} unset", original.specialized.as_deref().unwrap_or("maybe")));
        module.functions.add(Function { specialized, ..original.clone() })
    })
}

/// Whether values of the type can have a shadow.
fn is_data(ty: Type, module: &Module) -> bool {
    ty != Type::Void && !module.types.has_handle(ty)
}

/// Whether a value may leave a function partly unset. Its other parts may be all that is used.
fn is_aggregate(ty: Type, module: &Module) -> bool {
    matches!(ty, Type::Struct(_) | Type::Array(_)) && is_data(ty, module)
}

/// Whether the operation only moves this operand, or parts of it, into its result.
#[deny(clippy::wildcard_enum_match_arm)]
fn copies(op: &Op, position: usize) -> bool {
    match op {
        Op::Part(_) | Op::Swizzle(_) | Op::Construct | Op::Splat | Op::Extend => true,
        Op::Index { .. } => position == 0,
        Op::Select | Op::Conditional | Op::Builtin(Builtin::Select) => position > 0,
        Op::Literal(_) | Op::Zero | Op::Constant(_) | Op::Local(_) | Op::Global(_) | Op::LoopLimit(_) => false,
        Op::Negate | Op::Not | Op::Binary(_) | Op::Convert | Op::Bitcast | Op::Builtin(_) | Op::Call(_) => false,
        Op::Memory { .. } | Op::Workgroup | Op::Device | Op::MemoryBarrier | Op::Group(_) | Op::Stage(..) => false,
        Op::Image(_) | Op::Combine | Op::ImageOf | Op::CancellationPoint | Op::Lanes(_) => false,
        Op::Report { .. } | Op::WriteToReadOnly { .. } | Op::Print { .. } | Op::Cover(_) => false,
    }
}

/// Visits the innermost expressions whose values `value` only copies.
fn sources<'a>(value: &'a Expr, visit: &mut dyn FnMut(&'a Expr)) {
    if !(0..value.args.len()).any(|position| copies(&value.op, position)) {
        return visit(value);
    }
    let copied = value.args.iter().enumerate().filter(|(position, _)| copies(&value.op, *position));
    copied.for_each(|(_, operand)| sources(operand, visit));
}
