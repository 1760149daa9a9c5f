//! The passes, which decide everything that emitters print.
//!
//! Each module here starts with what its pass needs, what it leaves, and why it stands where it does.

#[cfg(feature = "c")]
pub mod c;
mod cancellation;
mod cooperative;
mod copy_elision;
mod copy_propagation;
mod dead_code;
mod debug_copies;
mod declare;
mod discarded_reads;
mod drawing;
mod instrument;
mod interfaces;
mod jumps;
mod kill;
pub mod lanes;
mod manager;
mod nest;
mod origin;
mod outline;
mod peephole;
mod ray_stages;
mod reconverge;
mod resources;
mod shared_bindings;
mod signatures;
mod source_scopes;
mod split_vectors;
mod stack_size;
mod struct_layouts;
mod struct_literals;
mod summarize;
mod terminate;
#[cfg(test)]
mod tests;

pub use instrument::Instruments;

use crate::error::Result;
use crate::ir::{Module, Phase, StmtKind, walk_stmts};
use crate::{limits, names};
use manager::{checkpoint, on_functions, on_module};

/// Takes a lowered module to `Phase::Prepared`.
pub fn prepare(module: &mut Module, instruments: &Instruments) -> Result<()> {
    checkpoint(module, "lower");
    on_module(module, "outline", outline::lines);
    add_behaviour(module, instruments)?;
    simplify(module);
    for function in module.functions.values() {
        let mut values = 0;
        walk_stmts(&function.body, &mut |stmt| values += u64::from(matches!(stmt.kind, StmtKind::Let(..))));
        limits::FUNCTION_VALUES.check(values)?;
    }
    on_module(module, "source_scopes", source_scopes::run);
    on_module(module, "interfaces", interfaces::run);
    on_module(module, "resources", resources::run);
    on_module(module, "drawing", drawing::run);
    on_module(module, "stack_size", stack_size::run);
    on_module(module, "struct_layouts", struct_layouts::run);
    module.phase = Phase::Prepared;
    on_module(module, "names", names::assign);
    on_module(module, "shared_bindings", shared_bindings::run);
    on_module(module, "outline", |module| outline::finish(module, &instruments.allowed))
}

/// The passes that add to what the code does. They rely on each statement being one instruction of the module.
fn add_behaviour(module: &mut Module, instruments: &Instruments) -> Result<()> {
    if instruments.trace {
        on_module(module, "trace_jumps", instrument::trace::jumps)?;
    }
    on_functions(module, "jumps", |function, _| jumps::tidy(function));
    on_functions(module, "debug_copies", |function, _| debug_copies::remove(function));
    on_module(module, "summarize", summarize::run);
    on_module(module, "signatures", signatures::run);
    on_module(module, "origin", origin::run);
    on_functions(module, "discarded_reads", |function, module| {
        discarded_reads::run(function, module, instruments.is_pedantic)
    });
    instrument::run(module, instruments)?;
    on_functions(module, "cooperative", cooperative::run);
    on_module(module, "last_meetings", cooperative::drop_last_meetings);
    on_module(module, "kill", kill::run);
    instrument::check_operations(module, instruments);
    on_module(module, "summarize", summarize::run);
    on_module(module, "terminate", terminate::run);
    if instruments.trace {
        on_functions(module, "trace_values", instrument::trace::values);
    }
    on_module(module, "ray_stages", ray_stages::run);
    on_module(module, "reconverge", reconverge::run);
    // `terminate` may have made a function into a method.
    on_module(module, "summarize", summarize::run);
    Ok(())
}

/// The passes that make the code read like its source. None changes what it does.
fn simplify(module: &mut Module) {
    on_module(module, "declare", declare::run);
    on_functions(module, "copy_propagation", copy_propagation::run);
    on_functions(module, "dead_code", dead_code::remove);
    on_functions(module, "nest", |function, module| nest::run(function, module, nest::Laziness::Eager));
    on_functions(module, "peephole", peephole::run);
    on_functions(module, "copy_elision", copy_elision::run);
    on_functions(module, "struct_literals", |function, module| {
        // A literal may turn out to be a plain copy of another struct.
        if struct_literals::run(function, module) {
            peephole::run(function, module);
            declare::mark_mutable(function, module);
            copy_propagation::run(function, module);
        }
    });
    on_functions(module, "jumps", |function, _| jumps::tidy(function));
    on_functions(module, "mark_mutable", declare::mark_mutable);
}

/// Takes a prepared module to `Phase::Raised`. Lanes branch off before, since they evaluate both sides of a choice.
pub fn raise(module: &mut Module) {
    if module.is_stepped_as_source {
        on_module(module, "split_vectors", split_vectors::run);
    }
    module.phase = Phase::Raised;
    on_functions(module, "nest", |function, module| {
        nest::run(function, module, nest::Laziness::Lazy);
        declare::mark_mutable(function, module);
    });
    on_functions(module, "peephole", peephole::run);
    on_functions(module, "short_circuit", peephole::short_circuit);
    on_functions(module, "jumps", |function, _| jumps::tidy(function));
    on_functions(module, "loop_conditions", |function, _| jumps::recover_loop_conditions(function));
    on_module(module, "cancellation", |module| cancellation::run(module, &module.callees_first.clone()));
}
