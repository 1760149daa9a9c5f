//! Lists the places at which a fault can be allowed, and gives each function its depth.
//!
//! - Needs: for [`lines`], `Phase::Lowered`, where each line still has a statement. [`finish`] needs `Phase::Prepared`.
//! - Leaves: `Module::outline` and `Function::depth`.
//! - Order: first and last. A function without a name in the source goes by the one that `names` gives it.

use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Check, Module, Outline, walk_stmts};
use std::collections::BTreeSet;

pub fn lines(module: &mut Module) {
    let mut lines = BTreeSet::new();
    for function in module.functions.values() {
        lines.extend(function.at.source_line());
        walk_stmts(&function.body, &mut |stmt| lines.extend(stmt.at.source_line()));
    }
    for (file, line) in lines {
        let runs = module.outline.lines.entry(file).or_default();
        match runs.last_mut() {
            Some((_, last)) if *last + 1 == line => *last = line,
            _ => runs.push((line, line)),
        }
    }
}

pub fn finish(module: &mut Module, allowed: &[(Check, String)]) -> Result<()> {
    for id in module.callees_first.clone().into_iter().rev() {
        let (depth, callees) = (module.functions[id].depth, module.functions[id].summary.callees.clone());
        for callee in callees {
            module.functions[callee].depth = module.functions[callee].depth.max(depth + 1);
        }
    }
    module.outline.names = names(module);
    module.outline.allowed = allowed.into();
    match allowed.iter().find(|(_, place)| !has(place, module)) {
        None => Ok(()),
        Some((check, place)) => Err(Error::new(
            ErrorKind::Option,
            format!(
                "`{}` is allowed at {place:?}, which names nothing in the shader: \
                 give a line that has code, as in \"blur.comp:48\", or the name of a variable or a function",
                check.name()
            ),
        )),
    }
}

fn names(module: &Module) -> BTreeSet<String> {
    let mut labels: Vec<String> = module.globals.values().map(|global| global.label()).collect();
    labels.extend(module.constants.values().map(|constant| constant.source_name.clone()));
    labels.extend(module.paths.values().map(|path| path.name.clone()));
    for item in module.types.structs.values() {
        labels.extend((0..item.fields.len() as u32).map(|index| item.field_label(index)));
    }
    for function in module.functions.values().filter(|function| !function.is_operation) {
        labels.push(function.label().into());
        labels.extend(function.locals.values().map(|local| local.source_name.clone()));
    }
    let parts = labels.iter().flat_map(|label| label.split(['.', '[', ']']));
    parts.filter(|name| Outline::is_name(name)).map(String::from).collect()
}

/// The runtime answers the same question for the places that a run allows.
fn has(place: &str, module: &Module) -> bool {
    let Some((file, Ok(line))) = place.rsplit_once(':').map(|(file, line)| (file, line.parse::<u32>())) else {
        return place.split('.').all(|name| module.outline.names.contains(name));
    };
    module.outline.lines.iter().any(|(&index, runs)| {
        let label = &module.sources[index as usize].label;
        label.rsplit('/').zip(file.rsplit('/')).all(|(a, b)| a == b)
            && runs.iter().any(|&(first, last)| (first..=last).contains(&line))
    })
}
