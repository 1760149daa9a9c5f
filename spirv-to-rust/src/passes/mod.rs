//! The passes, which decide everything that emitters print.

mod assemble;
#[cfg(feature = "c")]
pub mod c;
mod cancellation;
mod copies;
mod dead_code;
mod declare;
mod instrument;
mod interfaces;
mod jumps;
mod kill;
pub mod lanes;
mod lend;
mod mirrors;
mod nest;
mod origin;
mod peephole;
mod reconverge;
mod shared_bindings;
mod signatures;
mod summarize;
mod terminate;

pub use instrument::Instruments;

use crate::error::Result;
use crate::ir::{Function, Module, StmtKind, rewrite_bodies, walk_stmts};
use crate::{limits, names};

/// Takes a lowered module to the form that every target starts from.
pub fn prepare(module: &mut Module, instruments: &Instruments) -> Result<()> {
    each_function(module, |function, _| {
        jumps::tidy(function);
        mirrors::merge(function);
    });
    summarize::run(module);
    signatures::run(module);
    origin::run(module);
    instrument::run(module, instruments)?;
    kill::run(module);
    summarize::run(module);
    terminate::run(module);
    reconverge::run(module);
    // The passes above may have made a function into a method.
    summarize::run(module);
    each_function(module, |function, module| {
        declare::run(function, module);
        copies::propagate(function, module);
        dead_code::remove(function, module);
        nest::run(function, module, nest::Laziness::Eager);
        peephole::run(function, module);
        lend::run(function, module);
        if assemble::run(function, module) {
            peephole::run(function, module);
            declare::mark_mutable(function, module);
            copies::propagate(function, module);
        }
        jumps::tidy(function);
        declare::mark_mutable(function, module);
    });
    for function in module.functions.values() {
        let mut values = 0;
        walk_stmts(&function.body, &mut |stmt| values += u64::from(matches!(stmt.kind, StmtKind::Let(..))));
        limits::FUNCTION_VALUES.check(values)?;
    }
    interfaces::run(module);
    names::assign(module);
    shared_bindings::run(module);
    Ok(())
}

/// Recovers `&&`, `||`, `?:` and `while`, for targets that run one invocation at a time.
pub fn polish(module: &mut Module) {
    each_function(module, |function, module| {
        nest::run(function, module, nest::Laziness::Lazy);
        peephole::run(function, module);
        peephole::short_circuit(function, module);
        jumps::tidy(function);
        rewrite_bodies(&mut function.body, &mut |body| {
            for stmt in body {
                if let StmtKind::Loop { label, condition, body } = &mut stmt.kind {
                    *condition = jumps::take_loop_test(*label, body);
                }
            }
        });
        declare::mark_mutable(function, module);
    });
    cancellation::run(module, &module.callees_first.clone());
}

/// Lends each function that isn't left out to `pass`, callees first, beside the rest of the module.
pub fn each_function(module: &mut Module, mut pass: impl FnMut(&mut Function, &mut Module)) {
    for id in module.callees_first.clone() {
        if module.functions[id].left_out.is_none() {
            let mut function = std::mem::replace(&mut module.functions[id], Function::new(Default::default()));
            pass(&mut function, module);
            module.functions[id] = function;
        }
    }
}
