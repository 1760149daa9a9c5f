//! A summary of a module for people: its entry points, bindings and signatures.

use super::rust::{Fields, FunctionPrinter, Printer};
use crate::ir::{Constant, Function, Global, Module, RayRole, Space, Type};
use crate::text::printable;

pub fn list(module: &Module) -> String {
    let printer = Printer::new(module);
    let signature = |function: &Function, is_method| {
        FunctionPrinter::new(&printer, function, &Fields::new()).signature(is_method, true).flat()
    };
    let is_public = |function: &&Function| function.specialized.is_none() && function.left_out.is_none();
    let mut sections: Vec<(String, Vec<String>)> = Vec::new();
    for interface in &module.interfaces {
        let title = interface.entry.as_ref().map_or("no entry point".into(), |entry| {
            let size = entry.declared_size.map_or(String::new(), |size| format!(", local size {size:?}"));
            format!("entry point {} ({}{size}), in mod {}", entry.source_name, entry.stage.name(), entry.name)
        });
        let fields = interface.globals.iter().filter_map(|(id, name)| {
            let global = &module.globals[*id];
            let owner = match global.space {
                space if space.is_bound() => "shader",
                space if space.is_output() => "output",
                Space::Input => "input",
                Space::Private => "private",
                _ => return None,
            };
            Some(format!("{owner}.{name}: {}  // {}", printer.ty(global.ty), describe(global, module, str::to_string)))
        });
        let methods = interface.methods.iter().map(|&id| &module.functions[id]).filter(is_public);
        sections.push((title, fields.chain(methods.map(|method| signature(method, true))).collect()));
    }

    let free =
        module.functions.iter().filter(|&(id, function)| !function.summary.is_method && !module.is_entry_point(id));
    sections.push((
        "functions".into(),
        free.map(|(_, function)| function).filter(is_public).map(|function| signature(function, false)).collect(),
    ));
    let describe_constant = |constant: &Constant| {
        let start = format!("{}: {}", constant.name, printer.ty(constant.value.ty));
        match constant.value.ty.scalar() {
            Some(_) => format!("{start} = {}", printer.constant_value(&constant.value).flat()),
            None => start,
        }
    };
    let specialized = module
        .constants
        .values()
        .filter_map(|it| Some(format!("{}  // SpecId {}", it.spec_id.map(|_| describe_constant(it))?, it.spec_id?)));
    sections.push(("specialization constants".into(), specialized.collect()));
    let named = module.constants.values().filter(|constant| constant.is_public() && constant.spec_id.is_none());
    sections.push(("constants".into(), named.map(describe_constant).collect()));
    sections.push(("left out".into(), left_out(module)));
    sections.push(("notes".into(), module.advice.clone()));

    let mut text = String::new();
    for (index, (title, lines)) in sections.iter().enumerate() {
        if index < module.interfaces.len() || !lines.is_empty() {
            text += &format!("{}{}\n", if index == 0 { "" } else { "\n" }, printable(title));
            lines.iter().for_each(|line| text += &format!("  {}\n", printable(line)));
        }
    }
    text
}

/// Each function that is left out, with the reason.
pub fn left_out(module: &Module) -> Vec<String> {
    module
        .functions
        .values()
        .filter_map(|function| Some(format!("{}: {}", function.name, function.left_out.as_ref()?)))
        .collect()
}

/// A global's original name, what it is and where it is bound. `quote` is applied to the name.
pub fn describe(global: &Global, module: &Module, quote: fn(&str) -> String) -> String {
    let element = module.types.unarrayed(global.ty);
    let access = match (global.readable, global.writable) {
        _ if global.space != Space::Handle => None,
        (true, false) => Some("read-only"),
        (false, true) => Some("write-only"),
        (false, false) => Some("neither read nor written"),
        (true, true) => matches!(element, Type::Buffer(_)).then_some("read and written"),
    };
    let facts = [
        Some(kind(global, module).to_string()),
        global.image.map(|shape| {
            let (arrayed, multisampled) =
                (if shape.arrayed { " array" } else { "" }, if shape.multisampled { ", multisampled" } else { "" });
            format!("{}{arrayed}{multisampled}", shape.dim.name())
        }),
        global.binding.map(|(set, binding)| format!("set {set}, binding {binding}")),
        global.location.map(|(location, _)| format!("location {location}")),
        global.location.filter(|&(_, component)| component != 0).map(|(_, component)| format!("component {component}")),
        global.built_in.map(|built_in| format!("built-in {built_in:?}")),
        global.scheduler_id().map(|_| "set by each run".into()),
        access.map(String::from),
    ];
    let name = if global.module_name.is_empty() { global.label() } else { global.module_name.clone() };
    format!("{}: {}", quote(&name), facts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

pub fn kind(global: &Global, module: &Module) -> &'static str {
    match global.ray_role {
        Some(RayRole::Outgoing) => return "outgoing payload",
        Some(RayRole::Incoming) => return "incoming payload",
        Some(RayRole::Attributes) => return "hit attributes",
        Some(RayRole::OutputOf(input)) => return kind(&module.globals[input], module),
        Some(RayRole::Record) => return "shader record",
        Some(RayRole::Decision(decision)) => return decision.properties().2,
        None => {}
    }
    match (global.space, module.types.unarrayed(global.ty)) {
        (Space::Handle, Type::AccelerationStructure) => "acceleration structure",
        (Space::Handle, Type::Buffer(_)) => "storage buffer",
        (Space::Handle, Type::Sampler) => "sampler",
        (Space::Handle, _) => "image",
        (Space::Uniform { .. }, _) => "uniform",
        (Space::PushConstant, _) => "push constants",
        (Space::Input, _) => "input",
        (Space::Output | Space::SharedOutput { .. }, _) => "output",
        (Space::Private | Space::Shadow | Space::Workgroup { .. }, _) => "variable",
    }
}
