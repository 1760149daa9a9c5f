//! Adds the code for the options that are off by default, as plain IR that every target can print.
//!
//! - Needs: summaries, and each statement to be one instruction of the module, whose operands are
//!   results of earlier statements. A check can then repeat an operand without repeating an effect.
//! - Leaves: summaries out of date.
//! - Order: before the passes that add statements of their own, which need no checks and have no
//!   lines to cover.

mod atomic_order;
mod coverage;
mod loop_limit;
mod non_finite;
mod operations;
mod relaxed;
mod shadows;
pub mod trace;
mod undefined;
mod uniform_index;
mod uniform_matrix;
mod variation;

pub use loop_limit::is_array_copy;

use super::manager::{on_functions, on_module};
use super::summarize;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Check, Expr, Function, Location, Module, Op, Stmt, StmtKind, Type};
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default)]
pub struct Instruments {
    pub checks: BTreeSet<Check>,
    pub allowed: Vec<(Check, String)>,
    /// What `pedantic` does besides switching checks on.
    pub is_pedantic: bool,
    pub loop_limit: u64,
    pub relaxed_precision: bool,
    pub coverage: bool,
    pub trace: bool,
    pub steps_through_source: bool,
}

pub fn run(module: &mut Module, instruments: &Instruments) -> Result<()> {
    module.checks = instruments.checks.iter().copied().collect();
    module.is_stepped_as_source = instruments.steps_through_source && !module.sources.is_empty();
    let is_on = |check| instruments.checks.contains(&check);
    // The first three must see only the source's own statements and loops.
    if instruments.trace {
        on_functions(module, "trace_lines", |function, _| trace::lines(function));
    }
    if instruments.coverage {
        on_module(module, "coverage", coverage::run)?;
    }
    if is_on(Check::LoopLimit) {
        on_functions(module, "loop_limit", |function, _| loop_limit::run(function, instruments.loop_limit));
    }
    if is_on(Check::AtomicOrder) {
        on_functions(module, "atomic_order", atomic_order::run);
    }
    if is_on(Check::NonUniformIndex) {
        on_module(module, "uniform_index", uniform_index::run);
    }
    if is_on(Check::NonUniformMatrix) {
        on_functions(module, "uniform_matrix", uniform_matrix::run);
    }
    for origin in shadows::Origin::ALL.into_iter().filter(|origin| is_on(origin.check())) {
        on_module(module, "shadows", |module| shadows::run(module, origin));
        on_module(module, "summarize", summarize::run);
    }
    // Before the checks on operations, so that they see what happens at 16 bits.
    if instruments.relaxed_precision {
        on_functions(module, "relaxed", relaxed::run);
    }
    Ok(())
}

/// Adds the checks on arithmetic. It comes after every pass that copies a function, since each operation
/// records the function that it is in.
pub fn check_operations(module: &mut Module, instruments: &Instruments) {
    module.outline.varies_arithmetic = instruments.is_pedantic;
    let checks = [Check::Undefined, Check::Nan, Check::NanFromInfinity, Check::NegativeRemainder];
    if checks.iter().any(|check| instruments.checks.contains(check)) {
        on_module(module, "operations", |module| operations::run(module, instruments.is_pedantic));
    }
}

/// Refuses `option` for a module without line information.
fn needs_lines(module: &Module, option: &str) -> Result<()> {
    if module.functions.values().any(|function| function.at.line != 0) {
        return Ok(());
    }
    let advice = "compile with debug information (`glslang -g`, `dxc -Zi`, `slangc -g2`, `naga -g`)";
    Err(Error::new(
        ErrorKind::Unsupported,
        format!("{option} needs line information, and the module has none: {advice}"),
    ))
}

/// A statement that faults. Each `{}` in `message` stands for one of `values`.
fn report(check: Check, variable: &str, message: &str, values: Vec<Expr>, at: Location) -> Stmt {
    let op = Op::Report { check, variable: variable.into(), message: message.into(), at };
    StmtKind::Eval(Expr::new(op, values, Type::Void)).at(at)
}

/// Evaluates `value` by a statement in `out`, and puts the temporary with the result in its place.
pub(super) fn hoist(value: &mut Expr, function: &mut Function, at: Location, out: &mut Vec<Stmt>) {
    let temporary = function.temporary(value.ty);
    out.push(StmtKind::Assign(temporary.clone(), std::mem::replace(value, temporary)).at(at));
}

/// The columns of a matrix, or else the value itself.
fn columns(value: &Expr) -> Vec<Expr> {
    if let Type::Matrix { .. } = value.ty { value.split() } else { vec![value.clone()] }
}

/// The source's name for a place, if its variable has one.
fn name_of(place: &Expr, function: &Function, module: &Module) -> Option<String> {
    (!function.describe(place.root(), module).is_empty()).then(|| function.describe(place, module))
}
