//! Tools for work on the translator, behind the feature `validate-ir`: a validator, and the IR as text.

pub mod dump;
#[cfg(test)]
pub mod parse;
pub mod validate;

use crate::ir::{Function, Module};

/// The environment variable that names the passes after which the IR is printed, with commas, or `all`.
const DUMP_AFTER: &str = "SPIRV_TO_RUST_DUMP";

/// Prints the module if that was asked for, and panics if it is to be validated and the pass has left it invalid.
pub fn checkpoint(module: &Module, pass: &str) {
    print_if_wanted(pass, module, || dump::module(module));
    if module.is_validated
        && let Err(problem) = validate::module(module)
    {
        panic!("the IR of {} is invalid after `{pass}`: {problem}", module.name);
    }
}

/// The same, for a function that a pass has made from one of the module's without adding it.
pub fn function_checkpoint(function: &Function, module: &Module, pass: &str) {
    print_if_wanted(pass, module, || dump::function(function, module));
    if module.is_validated
        && let Err(problem) = validate::function(function, module)
    {
        panic!("the IR of {} is invalid after `{pass}`: {problem}", module.name);
    }
}

fn print_if_wanted(pass: &str, module: &Module, text: impl FnOnce() -> String) {
    if crate::host::variable(DUMP_AFTER)
        .is_some_and(|wanted| wanted.to_string_lossy().split(',').any(|name| name == pass || name == "all"))
    {
        eprintln!("// After {pass}, in phase {:?}:\n{}", module.phase, text());
    }
}
