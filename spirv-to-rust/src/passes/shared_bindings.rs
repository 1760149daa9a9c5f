//! Writes the hint that a fault shows if a variable is unbound and another one shares its binding.
//!
//! A device has one descriptor for all the variables at a binding, while `Shader` has a field for each.
//!
//! - Needs: `Phase::Prepared`.
//! - Leaves: `Global::shared_binding`.
//! - Order: after `names`, since the hint names the fields.

use crate::ir::Module;
use std::collections::BTreeMap;

/// A hint names no more of the others than this.
const MOST_NAMED: usize = 4;

pub fn run(module: &mut Module) {
    for interface in &module.interfaces {
        let mut bindings: BTreeMap<(u32, u32), Vec<_>> = BTreeMap::new();
        for field in interface.globals.iter().filter(|(id, _)| module.globals[*id].space.is_bound()) {
            module.globals[field.0].binding.into_iter().for_each(|at| bindings.entry(at).or_default().push(field));
        }
        for ((set, binding), fields) in bindings.into_iter().filter(|(_, fields)| fields.len() > 1) {
            for (id, name) in &fields {
                let others = fields.iter().filter(|(other, _)| other != id).take(MOST_NAMED);
                let others = others.map(|(_, other)| format!("`{other}`")).collect::<Vec<_>>().join(", ");
                module.globals[*id].shared_binding.get_or_insert(format!(
                    "; `{name}` shares set {set}, binding {binding} with {others}: \
                     setting a field sets only that one, and `bind` fills them all"
                ));
            }
        }
    }
}
