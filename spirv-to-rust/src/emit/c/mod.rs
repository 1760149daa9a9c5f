//! C11 from the IR: a header and a source file for each module, and one support header for all.

mod bind;
mod effects;
mod expr;
mod formulas;
mod functions;
mod helpers;
mod interface;
mod lines;
mod loops;
mod memory;
mod names;
mod notation;
mod runs;
mod source;
mod statics;
mod stmt;
mod system_headers;
mod types;

use std::collections::{HashMap, HashSet};

use super::code::{Code, Writer, code};
use crate::error::Result;
use crate::ir::{Function, Global, Id, Interface, Module, Struct, Type, walk_exprs};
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

struct Emitter<'m> {
    module: &'m Module,
    prefix: String,
    parts: Parts,
    needs_library: bool,
    /// The functions that can reach a fault.
    faulting: HashSet<Id<Function>>,
    outputs: source::Outputs,

    file_scope: Scope,
    type_names: HashMap<Type, String>,
    field_names: HashMap<Id<Struct>, Vec<String>>,
    constant_names: Vec<String>,
    coverage_name: String,
    body_names: HashMap<Id<Function>, String>,
    helper_names: HashSet<String>,
    shared_names: HashMap<String, String>,

    /// Of the interface that is being written.
    interface: Option<&'m Interface>,
    interface_prefix: String,
    global_fields: HashMap<Id<Global>, String>,
    init_input_name: String,
    start_name: String,

    /// Of the function that is being written.
    function_name: String,
    locals: Vec<LocalName>,
}

pub fn emit(module: &Module, prefix: Option<&str>) -> Result<CSource> {
    let prefix = prefix.map_or_else(|| Ok(names::default_prefix(&module.name)), names::checked_prefix)?;
    let mut emitter = Emitter::new(module, prefix);
    emitter.write_module();
    Ok(emitter.finish())
}

impl<'m> Emitter<'m> {
    fn new(module: &'m Module, prefix: String) -> Self {
        Emitter {
            module,
            prefix,
            parts: Parts::default(),
            needs_library: false,
            faulting: HashSet::new(),
            outputs: HashMap::new(),
            file_scope: Scope::default(),
            type_names: HashMap::new(),
            field_names: HashMap::new(),
            constant_names: Vec::new(),
            coverage_name: String::new(),
            body_names: HashMap::new(),
            helper_names: HashSet::new(),
            shared_names: HashMap::new(),
            interface: None,
            interface_prefix: String::new(),
            global_fields: HashMap::new(),
            init_input_name: String::new(),
            start_name: String::new(),
            function_name: String::new(),
            locals: Vec::new(),
        }
    }

    fn write_module(&mut self) {
        let module = self.module;
        let prefixes = interface_prefixes(module, &self.prefix);
        for prefix in &prefixes {
            for name in ["Shader", "Input", "InputAt", "Output", "Private", "Invocation"] {
                self.file_scope.claim(&format!("{prefix}_{name}"));
            }
        }
        for &id in &module.callees_first {
            let mut may_fault = false;
            walk_exprs(&module.functions[id].body, &mut |expr| may_fault |= self.may_fault(expr));
            self.faulting.extend(may_fault.then_some(id));
        }
        self.constants();
        self.coverage();
        self.parts.declarations.blank();
        let reserved = self.reserve_interface_names(&prefixes);
        for &id in module.callees_first.iter().filter(|&&id| !module.functions[id].summary.is_method) {
            self.function(id, module.functions[id].specialized.is_none() && !module.is_entry_point(id));
        }
        reserved.iter().for_each(|name| self.file_scope.release(name));
        for (interface, prefix) in module.interfaces.iter().zip(prefixes) {
            self.interface_prefix = prefix;
            self.write_interface(interface);
        }
    }

    /// Keeps helpers from taking the names of the functions that every interface has.
    fn reserve_interface_names(&mut self, prefixes: &[String]) -> Vec<String> {
        let mut names = Vec::new();
        for (interface, prefix) in self.module.interfaces.iter().zip(prefixes) {
            self.interface_prefix = prefix.clone();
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
            names.extend(common.map(|name| self.file_scope.claim(&format!("{prefix}_{name}"))));
        }
        names
    }

    /// A scalar is a macro, so that it can size an array.
    fn constants(&mut self) {
        let mut values: Vec<crate::ir::Expr> = Vec::new();
        for constant in self.module.constants.values() {
            let name = self.file_scope.claim(&format!("{}_{}", self.prefix.to_uppercase(), constant.name));
            // C's constants can't be made of other constants.
            let mut value = constant.value.clone();
            value.rewrite(&mut |part| {
                if let crate::ir::Op::Constant(earlier) = part.op {
                    *part = values[earlier.index()].clone();
                }
            });
            let (ty, initializer) = (self.ty(value.ty), self.initializer(&value));
            if matches!(value.ty, Type::Scalar(_)) && value.ty != helpers::F16 {
                let text = initializer.flat();
                let text = if text.starts_with(['-', '(']) { format!("({text})") } else { text };
                self.parts.declarations.line(format!("#define {name} {text}"));
            } else {
                self.parts.declarations.line(format!("extern const {ty} {name};"));
                self.parts.constants.line(code!(format!("const {ty} {name} = "), initializer, ";"));
            }
            self.constant_names.push(name);
            values.push(value);
        }
    }

    fn coverage(&mut self) {
        let module = self.module;
        if module.covered.is_empty() {
            return;
        }
        self.coverage_name = self.file_scope.claim(&format!("{}_coverage", self.prefix));
        let declaration = format!("sr_line_count {}[{}]", self.coverage_name, module.covered.len());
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
        let Emitter { module, prefix, parts, needs_library, outputs, .. } = self;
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

/// With several entry points, each one's names go on with its own.
fn interface_prefixes(module: &Module, prefix: &str) -> Vec<String> {
    let mut scope = Scope::default();
    let own = |interface: &Interface| match &interface.entry {
        Some(entry) if module.interfaces.len() > 1 => scope.claim(&format!("{prefix}_{}", entry.name)),
        _ => prefix.into(),
    };
    module.interfaces.iter().map(own).collect()
}
