//! What the conformance runner needs to know to call generated code that it has never seen.

use crate::ir::{Interface, Module, Space, Type};
use crate::names::type_name;

/// An entry point as generated code has it.
#[derive(Clone, Debug)]
pub struct EntryPoint {
    /// Its name in the module.
    pub name: String,
    /// The name of its submodule.
    pub module: String,
    /// `compute`, `fragment` and so on.
    pub stage: &'static str,
    /// The location, the first component, the path in `Output`, the scalar type and the component count.
    pub outputs: Vec<(u32, u32, String, String, u32)>,
    /// The size in bytes of each uniform block, by set and binding, and of the push constants.
    pub block_sizes: Vec<(Option<(u32, u32)>, usize)>,
}

pub fn entry_points(module: &Module) -> Vec<EntryPoint> {
    module.interfaces.iter().filter_map(|interface| entry_point(interface, module)).collect()
}

fn entry_point(interface: &Interface, module: &Module) -> Option<EntryPoint> {
    let entry = interface.entry.as_ref()?;
    let (mut outputs, mut block_sizes) = (Vec::new(), Vec::new());
    for (global, name) in interface.globals.iter().map(|(id, name)| (&module.globals[*id], name)) {
        match (global.space, &global.layout, global.location) {
            (Space::Uniform { .. }, Some(layout), _) if global.binding.is_some() => {
                block_sizes.push((global.binding, layout.size() as usize))
            }
            (Space::PushConstant, Some(layout), _) => block_sizes.push((None, layout.size() as usize)),
            (Space::Output, _, Some((location, component))) => {
                // An array takes a location for each element.
                let parts = match module.types.elements(global.ty) {
                    Some((element, Some(length))) if matches!(global.ty, Type::Array(_)) => {
                        (0..length.min(64)).map(|index| (format!("{name}[{index}]"), element)).collect()
                    }
                    _ => vec![(name.clone(), global.ty)],
                };
                outputs.extend(parts.into_iter().zip(u64::from(location)..).filter_map(|((path, ty), location)| {
                    let (scalar, count) = ty.shape()?;
                    Some((
                        location as u32,
                        component,
                        path,
                        type_name(Type::Scalar(scalar), &module.types),
                        count.into(),
                    ))
                }));
            }
            _ => {}
        }
    }
    Some(EntryPoint {
        name: entry.source_name.clone(),
        module: entry.name.clone(),
        stage: entry.stage.name(),
        outputs,
        block_sizes,
    })
}
