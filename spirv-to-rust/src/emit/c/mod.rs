//! C11 from the IR: a header and a source file for each module, and one support header for all.

mod bind;
mod cooperative;
mod expr;
mod formulas;
mod functions;
mod helpers;
mod interface;
mod lines;
mod memory;
mod names;
mod notation;
mod rays;
mod resources;
mod runs;
mod source;
mod statics;
mod stmt;
mod stored;
mod system_headers;
mod types;

use std::collections::{HashMap, HashSet};

use super::code::{Code, Writer, code};
use crate::error::Result;
use crate::ir::{CPlan, Function, Global, Id, Interface, LOCAL_SIZE, Module, Space, Struct, Type};
use names::{Scope, comment, string};
pub use source::CSource;
use source::SUPPORT_NAME;

/// The sections of the two files, which all grow as functions are written.
#[derive(Default)]
struct Parts {
    types: Writer,
    declarations: Writer,
    constants: Writer,
    statics: Writer,
    helpers: Writer,
    functions: Writer,
    interface: Writer,
}

struct LocalName {
    name: String,
    is_pointer: bool,
}

/// The names at file scope that have been handed out so far.
#[derive(Default)]
struct Names {
    scope: Scope,
    types: HashMap<Type, String>,
    fields: HashMap<Id<Struct>, Vec<String>>,
    constants: Vec<String>,
    coverage: String,
    /// The static function for each of the shader's.
    bodies: HashMap<Id<Function>, String>,
    helpers: HashSet<String>,
    /// Statics and helpers that are written once for each key.
    shared: HashMap<String, String>,
    outputs: source::Outputs,
}

/// The interface that is being written. Free functions are written before any.
#[derive(Default)]
struct CurrentInterface<'m> {
    ir: Option<&'m Interface>,
    prefix: String,
    fields: HashMap<Id<Global>, String>,
}

/// The function that is being written.
#[derive(Default)]
struct CurrentFunction<'m> {
    ir: Option<&'m Function>,
    locals: Vec<LocalName>,
}

struct Emitter<'m> {
    module: &'m Module,
    plan: &'m CPlan,
    prefix: String,
    parts: Parts,
    names: Names,
    interface: CurrentInterface<'m>,
    function: CurrentFunction<'m>,
}

pub fn emit(module: &Module, plan: &CPlan, prefix: Option<&str>) -> Result<CSource> {
    let prefix = prefix.map_or_else(|| Ok(names::default_prefix(&module.name)), names::checked_prefix)?;
    let (parts, names, interface, function) = Default::default();
    let mut emitter = Emitter { module, plan, prefix, parts, names, interface, function };
    emitter.write_module();
    Ok(emitter.finish())
}

impl Emitter<'_> {
    fn write_module(&mut self) {
        let module = self.module;
        let prefixes = interface_prefixes(module, &self.prefix);
        for prefix in &prefixes {
            let shadows = module.globals.values().any(|global| global.space == Space::Shadow).then_some("Shadows");
            for name in ["Shader", "Input", "InputAt", "Output", "Private", "Invocation"].into_iter().chain(shadows) {
                self.names.scope.claim(&format!("{prefix}_{name}"));
            }
        }
        self.constants(false);
        self.coverage();
        self.parts.declarations.blank();
        let reserved = self.reserve_interface_names(&prefixes);
        for &id in module.callees_first.iter().filter(|&&id| !module.functions[id].summary.is_method) {
            self.function(id, module.functions[id].specialized.is_none() && !module.is_entry_point(id));
        }
        reserved.iter().for_each(|name| self.names.scope.release(name));
        for (index, prefix) in prefixes.iter().enumerate() {
            self.interface.prefix = prefix.clone();
            self.write_interface(index);
        }
        // These choose their names last, so that they change none of release 0.1.0.
        self.parts.declarations.blank();
        self.constants(true);
        self.local_sizes(&prefixes);
        self.stored_structs();
    }

    /// Keeps helpers from taking the names of the functions that every interface has.
    fn reserve_interface_names(&mut self, prefixes: &[String]) -> Vec<String> {
        let mut names = Vec::new();
        for (interface, prefix) in self.module.interfaces.iter().zip(prefixes) {
            self.interface.prefix = prefix.clone();
            names.extend(interface.entry.iter().flat_map(|entry| self.claim_run_names(entry.stage)));
            let common = [
                "init_shader",
                "init_input",
                "init_invocation",
                "bind_buffer",
                "bind_image",
                "push_constants",
                "release",
            ];
            let common = common.into_iter().chain(self.module.has_rays.then_some("bind_acceleration_structure"));
            names.extend(common.map(|name| self.names.scope.claim(&format!("{prefix}_{name}"))));
        }
        names
    }

    /// A scalar is a macro, so that it can size an array.
    fn constants(&mut self, aliases: bool) {
        let all = self.module.constants.values().zip(&self.plan.constants);
        for (constant, value) in all.filter(|(constant, _)| constant.is_alias == aliases) {
            let name = self.names.scope.claim(&format!("{}_{}", self.prefix.to_uppercase(), constant.name));
            let (ty, initializer) = (self.ty(value.ty), self.initializer(value));
            if matches!(value.ty, Type::Scalar(_)) && !types::is_emulated(value.ty) {
                let text = initializer.flat();
                let text = if text.starts_with(['-', '(']) { format!("({text})") } else { text };
                self.parts.declarations.line(format!("#define {name} {text}"));
            } else {
                self.parts.declarations.line(format!("extern const {ty} {name};"));
                self.parts.constants.line(code!(format!("const {ty} {name} = "), initializer, ";"));
            }
            self.names.constants.push(name);
        }
    }

    fn local_sizes(&mut self, prefixes: &[String]) {
        for (interface, prefix) in self.module.interfaces.iter().zip(prefixes) {
            let size = interface.entry.as_ref().and_then(|entry| entry.declared_size);
            for (axis, size) in ["X", "Y", "Z"].into_iter().zip(size.into_iter().flatten()) {
                let wanted = format!("{}_{LOCAL_SIZE}_{axis}", prefix.to_uppercase());
                // A constant of the shader's own with that name wins.
                if self.names.scope.claim(&wanted) == wanted {
                    self.parts.declarations.line(format!("#define {wanted} {size}u"));
                }
            }
        }
    }

    fn coverage(&mut self) {
        let module = self.module;
        if module.covered.is_empty() {
            return;
        }
        self.names.coverage = self.names.scope.claim(&format!("{}_coverage", self.prefix));
        let declaration = format!("sr_line_count {}[{}]", self.names.coverage, module.covered.len());
        let entry = |at: &crate::ir::Location| {
            let file = at.source_line().map_or(&module.name, |(file, _)| &module.sources[file as usize].name);
            Code::from(format!("{{{}, {}, 0}}", string(file), at.line))
        };
        self.parts.declarations.line(format!("extern {declaration};"));
        self.parts.constants.line(code!(
            declaration,
            " = ",
            Code::list("{", module.covered.iter().map(entry).collect(), "}"),
            ";"
        ));
    }

    fn finish(self) -> CSource {
        let Emitter {
            module,
            plan: &CPlan { needs_library, buffer_granule, .. },
            prefix,
            parts,
            names: Names { outputs, .. },
            ..
        } = self;
        let origin = comment(&format!("Translated from {} by spirv-to-rust. Don't edit it.", module.name));
        let guard = format!("SR_TRANSLATED_{prefix}_H");

        let mut header = Writer::default();
        header.line(&origin);
        if needs_library {
            header.line(comment("It needs the static library shader_runtime_c."));
        }
        header.blank();
        system_headers::forwarding(&prefix).into_iter().flatten().for_each(|line| header.line(line));
        let start = [format!("#ifndef {guard}"), format!("#define {guard}"), format!("#include \"{SUPPORT_NAME}\"")];
        start.into_iter().chain(source::version_check(&prefix)).for_each(|line| header.line(line));
        header.blank();
        ["#ifdef __cplusplus", "extern \"C\" {", "#endif"].into_iter().for_each(|line| header.line(line));
        for part in [parts.types, parts.declarations] {
            header.blank();
            header.append(part);
        }
        header.blank();
        ["#ifdef __cplusplus", "}", "#endif", "#endif"].into_iter().for_each(|line| header.line(line));

        let mut source = Writer::default();
        source.line(origin);
        source.blank();
        source.line("#define SR_IMPLEMENTATION");
        if needs_library {
            source.line("#define SR_USE_LIBRARY 1");
        }
        buffer_granule.into_iter().for_each(|bytes| source.line(format!("#define SR_WATCH_BUFFERS {bytes}")));
        source.line(format!("#include \"{prefix}.h\""));
        for part in [parts.constants, parts.statics, parts.helpers, parts.functions, parts.interface] {
            source.blank();
            source.append(part);
        }
        let source = lines::place(&source.finish(), &module.sources, &format!("{prefix}.c"));
        CSource {
            prefix,
            header: super::code::text(&header.finish()),
            source: super::code::text(&source),
            needs_library,
            outputs,
        }
    }
}

/// The prefix of each interface. With several entry points, it includes the entry point's name.
fn interface_prefixes(module: &Module, prefix: &str) -> Vec<String> {
    let mut scope = Scope::default();
    let own = |interface: &Interface| match &interface.entry {
        Some(entry) if module.interfaces.len() > 1 => scope.claim(&format!("{prefix}_{}", entry.name)),
        _ => prefix.into(),
    };
    module.interfaces.iter().map(own).collect()
}
