//! Runs passes. In tests and in fuzzing, it validates the IR after each.

use crate::ir::{Function, Module};

/// Runs a pass over the whole module.
pub fn on_module<T>(module: &mut Module, name: &str, pass: impl FnOnce(&mut Module) -> T) -> T {
    let result = pass(module);
    checkpoint(module, name);
    result
}

/// Runs a pass over each function that isn't left out, callees first.
pub fn on_functions(module: &mut Module, name: &str, pass: impl FnMut(&mut Function, &Module)) {
    on_module(module, name, |module| each_function(module, pass));
}

/// While `visit` has a function, the module has an empty one in its place. Nothing recurses, so no call leads there.
pub fn each_function(module: &mut Module, mut visit: impl FnMut(&mut Function, &Module)) {
    for id in module.callees_first.clone() {
        if module.functions[id].left_out.is_none() {
            let mut function = std::mem::replace(&mut module.functions[id], Function::new(Default::default()));
            visit(&mut function, module);
            module.functions[id] = function;
        }
    }
}

#[cfg(feature = "validate-ir")]
pub use crate::inspect::{checkpoint, function_checkpoint};

#[cfg(not(feature = "validate-ir"))]
pub fn checkpoint(_: &Module, _: &str) {}

#[cfg(not(feature = "validate-ir"))]
pub fn function_checkpoint(_: &Function, _: &Module, _: &str) {}
