//! Functions: their docs, their signatures, and the names inside them.

use super::{Printer, call, scopes};
use crate::emit::code::{Code, Writer, code};
use crate::ir::{Function, Global, Id, Interface, Local, Location, Module, Space, Type};
use crate::names;
use crate::text::code_span;
use std::collections::{HashMap, HashSet};

/// What the statements and expressions of one function are printed with.
pub struct FunctionPrinter<'a> {
    pub printer: &'a Printer<'a>,
    pub module: &'a Module,
    pub function: &'a Function,
    /// Whether its locals are declared in groups, ahead of their values. No local then hides another.
    pub has_many_locals: bool,
    /// The name of each local, by index.
    pub names: Vec<String>,
    hiding: HashSet<String>,
    params: HashSet<Id<Local>>,
    fields: &'a Fields<'a>,
}

/// The name of each global's field, in the interface that a method is printed for.
pub type Fields<'a> = HashMap<Id<Global>, &'a str>;

pub fn fields(interface: &Interface) -> Fields<'_> {
    interface.globals.iter().map(|(id, name)| (*id, name.as_str())).collect()
}

impl Printer<'_> {
    pub(super) fn free_functions(&self, out: &mut Writer) {
        let fields = Fields::new();
        for (id, function) in self.module.functions.iter().filter(|(_, function)| !function.summary.is_method) {
            let is_called = || self.module.functions.values().any(|caller| caller.summary.callees.contains(&id));
            if !self.module.is_entry_point(id) || is_called() {
                FunctionPrinter::new(self, function, &fields).print(out, false);
            }
        }
    }
}

impl<'a> FunctionPrinter<'a> {
    pub fn new(printer: &'a Printer<'a>, function: &'a Function, fields: &'a Fields<'a>) -> FunctionPrinter<'a> {
        // In a `let`, a constant's name would be a pattern. Constants have no lower-case letter.
        let is_constant =
            |name: &str| !name.contains(|c: char| c.is_ascii_lowercase()) && printer.values.contains(name);
        let has_many_locals = scopes::has_many_locals(function);
        let names = match printer.module.is_stepped_as_source {
            true => names::locals_as_in_source(function, !has_many_locals, &is_constant),
            false => names::locals(function, &is_constant),
        };
        let (hiding, params) = (names.iter().cloned().collect(), function.params.iter().copied().collect());
        FunctionPrinter { printer, module: printer.module, function, has_many_locals, names, hiding, params, fields }
    }

    /// For a function whose callees are in another module than the printer's.
    pub fn within(self, module: &'a Module) -> FunctionPrinter<'a> {
        FunctionPrinter { module, ..self }
    }

    /// The runtime's function `name`, with a path if a local or an item has taken the name.
    pub fn rt(&self, name: &str) -> String {
        if self.hiding.contains(name) { format!("rt::{name}") } else { self.printer.rt(name) }
    }

    /// How to call one of the shader's functions.
    pub fn callee(&self, callee: &Function) -> String {
        match (callee.summary.is_method, self.hiding.contains(&callee.name)) {
            (false, _) if callee.lanes.is_some() => format!("Self::{}", callee.name),
            (true, _) => format!("self.{}", callee.name),
            (false, true) => format!("self::{}", callee.name),
            (false, false) => callee.name.clone(),
        }
    }

    pub fn global(&self, id: Id<Global>) -> String {
        format!("self.{}.{}", owner(self.module.globals[id].space), self.fields[&id])
    }

    pub fn site(&self, at: Location) -> Code {
        self.printer.site(at, self.function).into()
    }

    /// Whether the local is a reference in Rust.
    pub fn is_reference(&self, id: Id<Local>) -> bool {
        let local = &self.function.locals[id];
        local.by_ref || is_shared(local) && self.params.contains(&id)
    }

    /// `fn name(params) -> result`. With `is_summary` it lacks `mut`, which is no part of the function's type.
    pub fn signature(&self, is_method: bool, is_summary: bool) -> Code {
        let params = self.function.params.iter().map(|&id| {
            let (local, name) = (&self.function.locals[id], &self.names[id.index()]);
            let ty = self.printer.ty_as(local.ty, local.is_varying);
            Code::from(match local {
                Local { by_ref: true, .. } => format!("{name}: &mut {ty}"),
                Local { mutable: true, .. } if !is_summary => format!("mut {name}: {ty}"),
                _ if is_shared(local) => format!("{name}: &{ty}"),
                _ => format!("{name}: {ty}"),
            })
        });
        let params = is_method.then(|| "&mut self".into()).into_iter().chain(params).collect();
        let result = match self.function.result {
            Type::Void => String::new(),
            ty => format!(" -> {}", self.printer.ty_as(ty, self.function.lanes.is_some_and(|it| it.result_varies))),
        };
        code![format!("fn {}", self.function.name), Code::list("(", params, ")"), result]
    }

    pub fn print(&self, out: &mut Writer, is_method: bool) {
        let function = self.function;
        out.blank();
        out.line(format!("/// {}.", self.description()));
        if let Some(reason) = &function.left_out {
            return self.printer.left_out_function(out, self.signature(is_method, true), reason);
        }
        // Each return across a switch of stacks is mispredicted, so a function that waits is best inlined into its caller.
        if function.summary.waits {
            out.line("#[inline]");
        }
        out.locate(Some(function.at));
        let visibility = if function.specialized.is_some() { "" } else { "pub " };
        out.open(code![visibility, self.signature(is_method, false), " {"]);
        if function.specialized.is_none() {
            // It gets the line of the first statement, so that it adds no stop to a debugger's steps.
            out.locate(Some(function.body.first().map_or(function.at, |first| first.at)));
            out.line(code![call(self.rt("require_checks"), vec![self.printer.file(function.at).into()]), ";"]);
        }
        self.statements(out);
        out.close("}");
        out.locate(None);
    }

    fn description(&self) -> String {
        let function = self.function;
        if function.is_operation {
            return "One operation, with its checks".into();
        }
        let mut text = match function.source_name.split('(').next().unwrap_or_default() {
            "" => "A function that has no name in the module".into(),
            name => code_span(name),
        };
        if function.at.line != 0 {
            text += &format!(", at {}", code_span(&function.at.describe(&self.module.sources)));
        }
        if let Some(targets) = function.specialized.as_ref().filter(|targets| !targets.is_empty()) {
            text += &format!(", specialised for {}", code_span(targets));
        }
        text
    }
}

/// The field of `Invocation` that has the globals of a space.
pub fn owner(space: Space) -> &'static str {
    match space {
        Space::Input => "input",
        Space::Output => "output",
        Space::Private => "private",
        Space::Shadow => "shadows",
        _ => "shader",
    }
}

/// Whether a parameter is passed as `&T`: copying a handle would cost an atomic count.
pub fn is_shared(param: &Local) -> bool {
    param.ty.is_handle() && !param.by_ref && !param.mutable
}
