//! Each test gives a pass some IR, and says what the IR must be afterwards. `inspect::dump` explains the notation.

mod control_flow;
mod invocations;
mod lanes;
mod values;

use super::manager::each_function;
use super::{declare, reconverge, summarize};
use crate::inspect::{dump, parse, validate};
use crate::ir::{Function, Module, Phase};

/// The module in `text`, with the summaries, steps and flags that `phase` promises.
fn module(phase: Phase, text: &str) -> Module {
    let mut module = parse::module(text);
    summarize::run(&mut module);
    if phase >= Phase::Ordered {
        reconverge::run(&mut module);
    }
    module.phase = phase;
    each_function(&mut module, declare::mark_mutable);
    validate::module(&module).unwrap_or_else(|problem| panic!("the test's own IR is invalid: {problem}"));
    module
}

/// Compares the module's last functions with `expected`, which has as many, whatever the spacing.
#[track_caller]
fn assert_ends_with(module: &Module, expected: &str) {
    validate::module(module).unwrap_or_else(|problem| panic!("the pass left invalid IR: {problem}"));
    let earlier = module.functions.len() - expected.matches("fn ").count();
    let found: String = module.functions.values().skip(earlier).map(|it| dump::function(it, module)).collect();
    assert!(parse::tokens(&found) == parse::tokens(expected), "the pass gave\n{found}");
}

#[track_caller]
fn check_module(phase: Phase, pass: impl FnOnce(&mut Module), before: &str, after: &str) {
    let mut module = module(phase, before);
    pass(&mut module);
    assert_ends_with(&module, after);
}

#[track_caller]
fn check(phase: Phase, pass: impl FnMut(&mut Function, &Module), before: &str, after: &str) {
    check_module(phase, |module| each_function(module, pass), before, after);
}

/// Checks that the pass leaves the last function of `text` as it is.
#[track_caller]
fn check_unchanged(phase: Phase, pass: impl FnMut(&mut Function, &Module), text: &str) {
    check(phase, pass, text, &text[text.rfind("fn ").expect("the text has a function")..]);
}
