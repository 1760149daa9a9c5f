//! What the debugger scripts need to know of a module and can't learn from Rust's debug information: the
//! source's names, the constants, and the types of what lies in bytes. It is JSON, which
//! `runtime/debugger/shader_debugger/description.py` reads.

use super::{Fields, FunctionPrinter, Printer};
use crate::emit::listing;
use crate::ir::{Expr, Function, Global, Id, Layout, Local, Module, Op, Scalar, Space, StmtKind, Type, walk_stmts};
use crate::text::printable;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::{Display, Write};

/// Larger constants aren't described.
const MOST_CONSTANT_BYTES: u64 = 1 << 20;

pub fn description(module: &Module) -> String {
    let mut describer = Describer { printer: Printer::new(module), types: Vec::new(), numbers: HashMap::new() };
    let entries = module.interfaces.iter().map(|interface| {
        let globals = interface.globals.iter().filter_map(|(id, field)| describer.global(&module.globals[*id], field));
        (interface.entry.as_ref().map_or("", |entry| &entry.name), list(globals))
    });
    let entries = object(entries);
    let constants = describer.constants();
    let structs = module.types.structs.values().map(|item| {
        let fields = (0..).zip(&item.fields).map(|(index, field)| (&*field.name, text(&item.field_label(index))));
        (&*item.name, object([("name", text(&item.source_name)), ("fields", object(fields))]))
    });
    object([
        ("entries", entries),
        ("constants", constants),
        ("structs", object(structs)),
        ("locals", object(module.functions.values().filter_map(|it| Some((&*it.name, describer.locals(it)?))))),
        ("types", list(describer.types)),
    ])
}

struct Describer<'a> {
    printer: Printer<'a>,
    /// Each type once, after those that it contains.
    types: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl Describer<'_> {
    fn global(&mut self, global: &Global, field: &str) -> Option<String> {
        let types = &self.printer.module.types;
        let mut facts = match global.space {
            Space::Shadow => return None,
            Space::Workgroup { offset } | Space::SharedOutput { offset } => {
                vec![("offset", offset.to_string()), ("type", self.ty(global.ty, Some(global.layout.as_ref()?)))]
            }
            space => vec![("owner", text(super::function::owner(space))), ("field", text(field))],
        };
        if let Type::Buffer(id) = types.unarrayed(global.ty) {
            facts.push(("type", self.ty(types.buffers[id].content, Some(&types.buffers[id].layout))));
        }
        let kind = match global.space {
            Space::Workgroup { .. } => "workgroup memory",
            Space::Private => "private",
            _ if global.built_in.is_some() => "built-in",
            _ => listing::kind(global, self.printer.module),
        };
        facts.extend([("name", text(&global.label())), ("kind", text(kind))]);
        facts.extend(global.is_anonymous_block().then(|| ("is_anonymous", true.to_string())));
        Some(object(facts))
    }

    fn constants(&mut self) -> String {
        let module = self.printer.module;
        let shown = module
            .constants
            .values()
            .filter(|constant| constant.is_public() && module.types.bytes(constant.value.ty) <= MOST_CONSTANT_BYTES);
        list(shown.map(|constant| {
            let name = if constant.source_name.is_empty() { &constant.name } else { &constant.source_name };
            let mut bytes = String::new();
            hexadecimal(&constant.value, module, &mut bytes);
            object([("name", text(name)), ("type", self.ty(constant.value.ty, None)), ("bytes", text(&bytes))])
        }))
    }

    /// The locals that Rust calls otherwise than the source does, and those that the source calls the same. Each has
    /// both names, and the first and the last line that use it. A parameter that a check has added has no name there.
    fn locals(&self, function: &Function) -> Option<String> {
        let names = FunctionPrinter::new(&self.printer, function, &Fields::new()).names;
        let name_of = |id: Id<Local>| names[id.index()].trim_start_matches("r#");
        let mut lines: BTreeMap<Id<Local>, (u32, u32)> = BTreeMap::new();
        lines.extend(function.params.iter().map(|&param| (param, (function.at.line, function.at.line))));
        walk_stmts(&function.body, &mut |stmt| {
            let mut note = |local| {
                let line = stmt.at.line;
                let (first, last) = lines.entry(local).or_insert((line, line));
                (*first, *last) = (line.min(*first), line.max(*last));
            };
            // A variable that starts as zero may be declared far above the line that the source declares it on.
            if let StmtKind::Let(local, value) = &stmt.kind
                && !matches!(value.op, Op::Zero | Op::Literal(0))
            {
                note(*local);
            }
            stmt.exprs().iter().for_each(|expr| expr.walk(&mut |part| part.as_local().into_iter().for_each(&mut note)));
        });
        let is_renamed = |&(id, local): &(Id<Local>, &Local)| match &*local.source_name {
            "" => local.is_shadow && function.params.contains(&id),
            written => written != name_of(id),
        };
        let renamed: HashSet<&str> = function.locals.iter().filter(is_renamed).map(|it| &*it.1.source_name).collect();
        let listed = function
            .locals
            .iter()
            .filter(|it| is_renamed(it) || !it.1.source_name.is_empty() && renamed.contains(&*it.1.source_name));
        let rows = listed.map(|(id, local)| {
            let (first, last) = lines.get(&id).copied().unwrap_or_default();
            list([text(name_of(id)), text(&local.source_name), first.to_string(), last.to_string()])
        });
        (!renamed.is_empty()).then(|| list(rows))
    }

    /// The number of a type that lies in bytes. Without a layout, its parts follow one another with no padding.
    fn ty(&mut self, ty: Type, layout: Option<&Layout>) -> String {
        let types = &self.printer.module.types;
        match (ty, layout) {
            (Type::Vector(scalar, count), _) => self.vector(scalar, count, scalar.bytes()),
            (Type::Matrix { scalar, columns, rows }, _) => {
                let (column_stride, row_stride) = match layout {
                    Some(&Layout::Matrix { stride, row_major: true, .. }) => (scalar.bytes(), stride),
                    Some(&Layout::Matrix { stride, .. }) => (stride, scalar.bytes()),
                    _ => (u32::from(rows) * scalar.bytes(), scalar.bytes()),
                };
                let column = self.vector(scalar, rows, row_stride);
                self.sequence("matrix", column, Some(columns.into()), column_stride.into())
            }
            (Type::Array(id), _) => {
                let array = types.arrays[id];
                let (element, stride) = match layout {
                    Some(Layout::Array { element, stride, .. }) => (Some(&**element), u64::from(*stride)),
                    _ => (None, types.bytes(array.element)),
                };
                let element = self.ty(array.element, element);
                self.sequence("array", element, array.length, stride)
            }
            (Type::Struct(id), _) => {
                let mut end = 0;
                let fields = types.structs[id].fields.iter().enumerate().map(|(index, field)| {
                    let (offset, layout) = match layout {
                        Some(Layout::Struct(placed)) => (placed[index].0.into(), Some(&*placed[index].1)),
                        _ => (end, None),
                    };
                    end = offset + types.bytes(field.ty);
                    list([text(&field.name), offset.to_string(), self.ty(field.ty, layout)])
                });
                let fields = list(fields);
                self.number(object([("struct", text(&types.structs[id].name)), ("fields", fields)]))
            }
            _ => self.number(text(&self.printer.ty(ty))),
        }
    }

    fn vector(&mut self, scalar: Scalar, count: u8, stride: u32) -> String {
        let component = self.ty(Type::Scalar(scalar), None);
        self.sequence("vector", component, Some(count.into()), stride.into())
    }

    fn sequence(&mut self, kind: &str, element: String, count: Option<u32>, stride: u64) -> String {
        let count = count.map_or("null".into(), |count| count.to_string());
        self.number(object([("kind", text(kind)), ("of", element), ("count", count), ("stride", stride.to_string())]))
    }

    fn number(&mut self, described: String) -> String {
        let add = |described: &String| {
            self.types.push(described.clone());
            self.types.len() - 1
        };
        self.numbers.entry(described).or_insert_with_key(add).to_string()
    }
}

/// Appends the bytes of a constant, without padding.
fn hexadecimal(value: &Expr, module: &Module, out: &mut String) {
    let (start, size) = (out.len(), module.types.bytes(value.ty) as usize);
    match value.op {
        Op::Literal(bits) => bits.to_le_bytes()[..size].iter().for_each(|byte| _ = write!(out, "{byte:02x}")),
        Op::Constant(id) => hexadecimal(&module.constants[id].value, module, out),
        _ => value.args.iter().for_each(|part| hexadecimal(part, module, out)),
    }
    out.extend(std::iter::repeat_n('0', start + 2 * size - out.len()));
}

fn text(text: &str) -> String {
    format!("\"{}\"", printable(text).replace('\\', "\\\\").replace('"', "\\\""))
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(","))
}

fn object<'a>(members: impl IntoIterator<Item = (&'a str, impl Display)>) -> String {
    let members: Vec<String> = members.into_iter().map(|(name, value)| format!("{}:{value}", text(name))).collect();
    format!("{{{}}}", members.join(","))
}
