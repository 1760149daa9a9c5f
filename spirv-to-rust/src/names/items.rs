//! Names for types, constants, functions, entry points and globals.

use super::case::{pascal_case, snake_case, upper_case};
use super::scope::Scope;
use crate::ir::{Constant, Function, Module, Scalar, Space, Type, Types};
use std::collections::HashMap;

/// The API's types, and the modules and types that generated code names without a path.
const RESERVED_TYPES: &[&str] = &[
    "Shader",
    "Input",
    "Output",
    "Invocation",
    "rt",
    "left_out",
    "lanes",
    "core",
    "std",
    "shader_runtime",
    "translated",
    "f16",
];
const RESERVED_FUNCTIONS: &[&str] = &["is_discarded"];

pub fn assign(module: &mut Module) {
    let mut types = Scope::reserving(RESERVED_TYPES);
    structs(module, &mut types);
    entry_points(module, &mut types);
    let mut values = Scope::reserving(RESERVED_FUNCTIONS);
    functions(module, &mut values);
    constants(module, &mut values);
    globals(module);
}

fn or(name: String, fallback: impl FnOnce() -> String) -> String {
    if name.is_empty() { fallback() } else { name }
}

fn structs(module: &mut Module, scope: &mut Scope) {
    // A block without a name is called after its variable.
    let mut variables = HashMap::new();
    for global in module.globals.values().filter(|global| global.space.is_bound()) {
        let content = match module.types.unarrayed(global.ty) {
            Type::Buffer(id) => module.types.buffers[id].content,
            other => other,
        };
        variables.entry(content).or_insert_with(|| global.label());
    }
    let wishes = module.types.structs.iter().map(|(id, item)| {
        let is_per_vertex = item.fields.iter().any(|field| field.built_in == Some(crate::ir::BuiltIn::Position));
        let fallback = || match variables.get(&Type::Struct(id)) {
            _ if is_per_vertex => "GlPerVertex".into(),
            Some(variable) => pascal_case(variable),
            None => format!("Struct{}", id.index()),
        };
        or(pascal_case(&item.source_name), fallback)
    });
    let names = scope.claim_all(&wishes.collect::<Vec<_>>());
    for (item, name) in module.types.structs.values_mut().zip(names) {
        let wish = |index: usize| or(snake_case(&item.field_label(index as u32)), || format!("field{index}"));
        let names = Scope::default().claim_all(&(0..item.fields.len()).map(wish).collect::<Vec<_>>());
        item.fields.iter_mut().zip(names).for_each(|(field, name)| field.name = name);
        item.name = name;
    }
}

/// Adds a suffix to each name that stands more than once.
fn tell_apart(names: &mut [String], suffix: impl Fn(usize) -> String) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    names.iter().for_each(|name| *counts.entry(name.clone()).or_default() += 1);
    for (index, name) in names.iter_mut().enumerate().filter(|(_, name)| counts[name.as_str()] > 1) {
        *name = snake_case(&format!("{name} {}", suffix(index)));
    }
}

fn entry_points(module: &mut Module, scope: &mut Scope) {
    let mut entries: Vec<_> = module.interfaces.iter_mut().filter_map(|interface| interface.entry.as_mut()).collect();
    let mut wishes: Vec<_> = entries.iter().map(|entry| or(snake_case(&entry.source_name), || "main".into())).collect();
    tell_apart(&mut wishes, |index| entries[index].stage.name().into());
    entries.iter_mut().zip(scope.claim_all(&wishes)).for_each(|(entry, name)| entry.name = name);
}

fn functions(module: &mut Module, scope: &mut Scope) {
    let base = |id: crate::ir::Id<Function>| {
        // glslang writes `D_GGX(f1;f1;`, and calls the body of an HLSL entry point `@main(`.
        let written = module.functions[id].source_name.split('(').next().unwrap_or_default();
        let written = written.strip_prefix('@').map_or(written.into(), |entry| format!("{entry}_body"));
        or(snake_case(&written), || format!("function{}", id.index()))
    };
    let (copies, plain): (Vec<_>, Vec<_>) =
        module.functions.ids().partition(|&id| module.functions[id].specialized.is_some());
    let mut wishes: Vec<String> = plain.iter().map(|&id| base(id)).collect();
    tell_apart(&mut wishes, |index| {
        let function = &module.functions[plain[index]];
        let mut entries = module.interfaces.iter().filter_map(|interface| interface.entry.as_ref());
        if let Some(entry) = entries.find(|entry| entry.function == plain[index]) {
            return entry.stage.name().into();
        }
        let types = function.params.iter().map(|&param| suffix(function.locals[param].ty, &module.types));
        types.collect::<Vec<_>>().join(" ")
    });
    let mut names = scope.claim_all(&wishes);
    for &id in &copies {
        names.push(scope.claim(&snake_case(&format!(
            "{} {}",
            base(id),
            module.functions[id].specialized.as_deref().unwrap_or("")
        ))));
    }
    plain.into_iter().chain(copies).zip(names).for_each(|(id, name)| module.functions[id].name = name);
}

/// How an overload's name spells a parameter's type.
fn suffix(ty: Type, types: &Types) -> String {
    match ty {
        Type::Array(id) => {
            format!("{} array{}", suffix(types.arrays[id].element, types), types.arrays[id].length.unwrap_or(0))
        }
        Type::Vector(..) | Type::Matrix { .. } => type_name(ty, types).to_lowercase(),
        _ => type_name(ty, types),
    }
}

/// The name of a type that is no array, as the runtime spells it.
pub fn type_name(ty: Type, types: &Types) -> String {
    let prefix = |scalar| match scalar {
        Scalar::Bool => "B".into(),
        Scalar::I32 => "I".into(),
        Scalar::U32 => "U".into(),
        Scalar::F32 => String::new(),
        Scalar::F64 => "D".into(),
        other => type_name(Type::Scalar(other), types).to_uppercase(),
    };
    match ty {
        Type::Void => "()".into(),
        Type::BOOL => "bool".into(),
        Type::Scalar(Scalar::Int(bits)) => format!("i{bits}"),
        Type::Scalar(Scalar::Uint(bits)) => format!("u{bits}"),
        Type::Scalar(Scalar::Float(kind)) => kind.name().into(),
        Type::Vector(scalar, components) => format!("{}Vec{components}", prefix(scalar)),
        Type::Matrix { scalar, columns, rows } if columns == rows => format!("{}Mat{columns}", prefix(scalar)),
        Type::Matrix { scalar, columns, rows } => format!("{}Mat{columns}x{rows}", prefix(scalar)),
        Type::Struct(id) => types.structs[id].name.clone(),
        Type::Cooperative(_) => "CooperativeMatrix".into(),
        Type::Array(_) => "Array".into(),
        Type::Image => "Image".into(),
        Type::Sampler => "Sampler".into(),
        Type::SampledImage => "SampledImage".into(),
        Type::AccelerationStructure => "AccelerationStructure".into(),
        Type::RayQuery => "RayQuery".into(),
        Type::Buffer(_) => "Buffer".into(),
    }
}

/// A constant's name, unless another has it too.
pub fn of_constant(source_name: &str, spec_id: Option<u32>) -> String {
    or(upper_case(source_name), || spec_id.map_or("TABLE".into(), |id| format!("SPEC{id}")))
}

fn constants(module: &mut Module, scope: &mut Scope) {
    // Specialization constants choose first, and aliases last.
    for rank in 0..3 {
        let rank_of = |constant: &Constant| u8::from(constant.spec_id.is_none()) + u8::from(constant.is_alias);
        let mut constants: Vec<_> = module.constants.values_mut().filter(|it| rank_of(it) == rank).collect();
        let wishes = constants.iter().map(|constant| of_constant(&constant.source_name, constant.spec_id));
        let names = scope.claim_all(&wishes.collect::<Vec<_>>());
        constants.iter_mut().zip(names).for_each(|(constant, name)| constant.name = name);
    }
}

fn globals(module: &mut Module) {
    // The fields of `Shader`, `Input`, `Output`, the private state and the shadows; then the workgroup's variables.
    let owner = |space: Space| match space {
        _ if space.is_bound() => 0,
        Space::Input => 1,
        _ if space.is_output() => 2,
        Space::Private => 3,
        Space::Shadow => 4,
        _ => 5,
    };
    for interface in &mut module.interfaces {
        let is_ray_stage = interface.rays.is_some();
        for group in 0..=5 {
            let mut fields: Vec<_> =
                interface.globals.iter_mut().filter(|(id, _)| owner(module.globals[*id].space) == group).collect();
            let wishes = fields.iter().map(|(id, _)| {
                let global = &module.globals[*id];
                match (global.label(), module.types.unarrayed(global.ty)) {
                    (label, Type::Struct(id)) if label == "variable" && matches!(group, 1 | 2) => {
                        snake_case(&module.types.structs[id].name)
                    }
                    (label, _) if is_ray_stage && global.built_in.is_some() && label.starts_with("gl_") => {
                        // glslang names a transform after its first use, even if that is of its transpose.
                        let suffixes = ["3x4EXT", "EXT", "KHR", "NV"];
                        snake_case(suffixes.iter().find_map(|it| label.strip_suffix(it)).unwrap_or(&label))
                    }
                    (label, _) => snake_case(&label),
                }
            });
            let names = Scope::default().claim_all(&wishes.collect::<Vec<_>>());
            fields.iter_mut().zip(names).for_each(|((_, field), name)| *field = name);
        }
    }
}
