//! What the debugger scripts need to know of a module and can't learn from Rust's debug information: the
//! source's names, the constants, and the types of what lies in bytes. It is JSON, which
//! `runtime/debugger/shader_debugger/description.py` reads.

use super::{Fields, FunctionPrinter, Printer};
use crate::emit::listing;
use crate::ir::{Expr, Function, Global, Id, Layout, Local, Module, Op, RayRole, Scalar, Space, Type};
use crate::text::printable;
use std::collections::{HashMap, HashSet};
use std::fmt::{Display, Write};

/// Larger constants aren't described.
const MOST_CONSTANT_BYTES: u64 = 1 << 20;

pub fn description(module: &Module) -> String {
    let mut describer = Describer { printer: Printer::new(module), types: Vec::new(), numbers: HashMap::new() };
    let entries = module.interfaces.iter().map(|interface| {
        // Of two with one name, the first is the source's. A payload's input is only what it started as.
        let mut globals = Vec::from_iter(&interface.globals);
        globals.sort_by_key(|(id, _)| module.globals[*id].ray_role == Some(RayRole::Incoming));
        let globals = globals.into_iter().filter_map(|(id, field)| describer.global(&module.globals[*id], field));
        (interface.entry.as_ref().map_or("", |entry| &entry.name), list(globals))
    });
    let entries = object(entries);
    let mains = module.interfaces.iter().flat_map(|interface| &interface.entry);
    let constants = describer.constants();
    let structs = module.types.structs.values().map(|item| {
        let fields = (0..).zip(&item.fields).map(|(index, field)| (&*field.name, text(&item.field_label(index))));
        (&*item.name, object([("name", text(&item.source_name)), ("fields", object(fields))]))
    });
    let globals = global_names(module);
    let locals = module.functions.values().filter_map(|it| Some((&*it.name, describer.locals(it, &globals)?)));
    object([
        ("entries", entries),
        ("mains", list(mains.map(|entry| text(&module.functions[entry.function].name)))),
        ("constants", constants),
        ("structs", object(structs)),
        ("locals", object(locals)),
        ("types", list(describer.types)),
    ])
}

/// Those of constants, globals and their members, since the source may name a block's members alone.
fn global_names(module: &Module) -> HashSet<String> {
    let mut names: HashSet<String> = module.constants.values().map(|it| it.source_name.clone()).collect();
    for global in module.globals.values() {
        names.insert(global.label());
        let content = if let Type::Buffer(id) = global.ty { module.types.buffers[id].content } else { global.ty };
        if let Type::Struct(id) = content {
            names.extend(module.types.structs[id].fields.iter().map(|field| field.source_name.clone()));
        }
    }
    names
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

    /// The locals whose name in Rust doesn't say what the source means by it: Rust calls them otherwise, or another
    /// local or one of `globals` has their name. Each has both names and its scope. A parameter that a check has
    /// added has no name in the source.
    fn locals(&self, function: &Function, globals: &HashSet<String>) -> Option<String> {
        let names = FunctionPrinter::new(&self.printer, function, &Fields::new()).names;
        let name_of = |id: Id<Local>| names[id.index()].trim_start_matches("r#");
        let named = || function.locals.iter().filter(|(_, local)| !local.source_name.is_empty());
        let renamed = named().filter(|&(id, local)| local.source_name != name_of(id));
        let renamed: HashSet<_> = renamed.map(|(_, local)| &local.source_name).collect();
        let unclear = named().filter(|(_, it)| renamed.contains(&it.source_name) || globals.contains(&it.source_name));
        let added = function.params.iter().map(|&id| (id, &function.locals[id])).filter(|(_, local)| local.is_shadow);
        let rows = unclear.chain(added).map(|(id, local)| {
            let (first, last) = local.scope.unwrap_or((0, u32::MAX));
            list([text(name_of(id)), text(&local.source_name), first.to_string(), last.to_string()])
        });
        let rows: Vec<String> = rows.collect();
        (!rows.is_empty()).then(|| list(rows))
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
