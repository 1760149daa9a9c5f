//! Prints a module as Rust.

mod cooperative;
mod data;
mod debugger;
mod drawing;
mod expr;
mod function;
mod gang;
mod interface;
mod lanes;
mod large_tables;
mod left_out;
mod literal;
mod rays;
mod resources;
mod runners;
mod scopes;
mod stmt;
mod tables;

pub use debugger::description;
pub use function::{Fields, FunctionPrinter};

use super::code::{Code, Line, Writer, code};
use crate::ir::{LOCAL_SIZE, Lanes, Module, Type};
use crate::names;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use tables::Tables;

/// Shaders have unused variables and odd arithmetic, and those are no fault of the user's crate.
const ALLOWED_LINTS: [&str; 12] = [
    "warnings",
    "unused",
    "missing_docs",
    "nonstandard_style",
    "unreachable_pub",
    "unused_qualifications",
    "unconditional_panic",
    "invalid_nan_comparisons",
    "unused_comparisons",
    "clippy::all",
    "clippy::pedantic",
    "clippy::nursery",
];

/// The module as items for the user's `mod`. `runtime` is the path of the runtime crate.
pub fn emit(module: &Module, lanes: Option<&Lanes>, runtime: &str) -> Vec<Line> {
    let printer = Printer { lanes, ..Printer::new(module) };
    let mut items = Writer::default();
    printer.structs(&mut items);
    printer.varying_structs(&mut items);
    printer.free_functions(&mut items);
    printer.interfaces(&mut items);
    printer.left_out_reasons(&mut items);

    let mut out = Writer::default();
    out.line("#[allow(unused_imports)]");
    out.line("pub use self::translated::*;");
    out.blank();
    out.line(format!("/// {} as Rust.", crate::text::code_span(&module.name)));
    for advice in &module.advice {
        out.line("///");
        out.line(format!("/// {advice}"));
    }
    out.line(code!["#[allow", Code::list("(", ALLOWED_LINTS.map(Code::from).into(), ")]")]);
    out.open("mod translated {");
    out.line(format!("use {runtime}::generated::{{self as rt, *}};"));
    out.blank();
    out.line(format!("rt::requires_runtime_version!({:?});", env!("CARGO_PKG_VERSION")));
    if module.has_rays {
        out.line("rt::requires_ray_tracing!();");
    }
    if let Some(bytes) = module.test_stack_bytes {
        out.line(format!("rt::requires_test_stack!({bytes});"));
    }
    // The functions have said by now which constants they use.
    printer.constants(&mut out);
    out.blank();
    out.append(items);
    printer.tables(&mut out);
    out.close("}");
    out.finish()
}

/// What all the items of one module are printed with.
pub struct Printer<'a> {
    pub module: &'a Module,
    lanes: Option<&'a Lanes>,
    /// The module's own items, which hide the runtime's of the same name.
    types: HashSet<&'a str>,
    values: HashSet<&'a str>,
    /// Why functions are left out, sorted and each once.
    reasons: Vec<&'a str>,
    tables: RefCell<Tables>,
}

impl<'a> Printer<'a> {
    pub fn new(module: &'a Module) -> Printer<'a> {
        let types = module.types.structs.values().map(|item| item.name.as_str()).collect();
        let functions = module
            .functions
            .values()
            .filter(|function| !function.summary.is_method)
            .map(|function| function.name.as_str());
        let values: HashSet<&str> = functions
            .chain(module.constants.values().map(|constant| constant.name.as_str()))
            .chain([LOCAL_SIZE])
            .collect();
        let reasons: BTreeSet<&str> =
            module.functions.values().filter_map(|function| function.left_out.as_deref()).collect();
        Printer {
            module,
            lanes: None,
            types,
            reasons: reasons.into_iter().collect(),
            tables: RefCell::new(Tables::new(&values, module)),
            values,
        }
    }

    /// The runtime's type, trait or function `name`, with a path if the shader has taken the name.
    pub fn rt(&self, name: &str) -> String {
        if self.types.contains(name) || self.values.contains(name) { format!("rt::{name}") } else { name.into() }
    }

    pub fn ty(&self, ty: Type) -> String {
        let types = &self.module.types;
        match ty {
            Type::Struct(id) => types.structs[id].name.clone(),
            Type::Array(id) => match (self.ty(types.arrays[id].element), types.arrays[id].length) {
                (element, None) => format!("{}<{element}>", self.rt("Vec")),
                (element, Some(length)) if types.is_boxed(ty) => format!("{}<[{element}; {length}]>", self.rt("Box")),
                (element, Some(length)) => format!("[{element}; {length}]"),
            },
            Type::Buffer(id) => match types.buffers[id].content {
                Type::Array(array) if types.arrays[array].length.is_none() => {
                    format!("{}<[{}]>", self.rt("Buffer"), self.ty(types.arrays[array].element))
                }
                content => format!("{}<{}>", self.rt("Buffer"), self.ty(content)),
            },
            Type::Cooperative(matrix) => self.cooperative_type(matrix),
            Type::Scalar(_) if !ty.is_small_float() => names::type_name(ty, types),
            _ => self.rt(&names::type_name(ty, types)),
        }
    }
}

/// `name(args)`.
pub fn call(name: impl Into<Code>, args: Vec<Code>) -> Code {
    code![name.into(), Code::list("(", args, ")")]
}

/// A string literal, in which no character of the module's can do anything.
pub fn string(text: &str) -> Code {
    format!("{text:?}").into()
}
