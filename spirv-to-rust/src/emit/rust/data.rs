//! Structs, and how the host reads them from bytes and writes them to bytes.

use super::Printer;
use crate::emit::code::{Code, Writer, code};
use crate::ir::{Expr, Id, Layout, Space, Struct, StructLayout, Type};
use crate::text::code_span;
use std::collections::{BTreeMap, BTreeSet};

/// Rust implements `Default` for arrays up to this length.
const LONGEST_DEFAULT: u32 = 32;

pub struct FieldItem<'a> {
    pub doc: String,
    pub name: &'a str,
    pub ty: Type,
    pub initial: Option<&'a Expr>,
}

/// A derived `PartialEq` is one chain of `&&`, which rustc follows by recursion.
const MOST_DERIVED_COMPARISONS: usize = 1000;

impl Printer<'_> {
    pub(super) fn structs(&self, out: &mut Writer) {
        let types = &self.module.types;
        let (mut blocks, mut elements) = (BTreeMap::new(), BTreeMap::new());
        for buffer in types.buffers.values() {
            match (buffer.content, types.elements(buffer.content), &*buffer.layout) {
                (Type::Struct(id), _, layout) => blocks.extend([(id, layout)]),
                (_, Some((Type::Struct(id), _)), Layout::Array { element, stride, .. }) => {
                    elements.extend([(id, (element, stride))])
                }
                _ => {}
            }
        }
        let stored = self.stored_structs();
        for (id, item) in types.structs.iter() {
            let fields = item.fields.iter().enumerate().map(|(index, field)| FieldItem {
                doc: format!("{}.", code_span(&item.field_label(index as u32))),
                name: &field.name,
                ty: field.ty,
                initial: None,
            });
            let doc = match &*item.source_name {
                "" => "A struct that has no name in the module.".into(),
                name => format!("The struct {}.", code_span(name)),
            };
            let fields: Vec<_> = fields.collect();
            let visibility = if item.is_private { "" } else { "pub " };
            self.struct_with(visibility, out, &doc, &item.name, &fields, types.is_copy(Type::Struct(id)));
            self.comparison(out, &item.name, &fields);
            if let Some(layouts) = self.module.struct_layouts.get(&id) {
                self.struct_layouts(out, item, layouts);
            }
            if stored.contains(&id) {
                self.codec(out, &item.name, &fields);
            }
            if let Some(layout) = blocks.get(&id) {
                self.layout_impl(out, "Block", &item.name, layout, None);
            }
            if let Some((layout, stride)) = elements.get(&id) {
                self.layout_impl(out, "Element", &item.name, layout, Some(**stride));
            }
        }
    }

    /// The structs that the host may read from bytes.
    fn stored_structs(&self) -> BTreeSet<Id<Struct>> {
        let types = &self.module.types;
        let in_bytes = self
            .module
            .globals
            .values()
            .filter(|global| global.layout.is_some() && !matches!(global.space, Space::Workgroup { .. }));
        let in_buffers = types.buffers.values().map(|buffer| buffer.content);
        types.structs_within(in_bytes.map(|global| global.ty).chain(in_buffers).collect())
    }

    /// A struct with public fields and the usual traits.
    pub(super) fn plain_struct(&self, out: &mut Writer, doc: &str, name: &str, fields: &[FieldItem], is_copy: bool) {
        self.struct_with("pub ", out, doc, name, fields, is_copy);
    }

    fn struct_with(
        &self,
        visibility: &str,
        out: &mut Writer,
        doc: &str,
        name: &str,
        fields: &[FieldItem],
        is_copy: bool,
    ) {
        let is_derived = fields.iter().all(|field| field.initial.is_none() && self.has_default(field.ty));
        let (copy, default) = (if is_copy { "Copy, " } else { "" }, if is_derived { ", Default" } else { "" });
        let is_wide = fields.len() > MOST_DERIVED_COMPARISONS;
        out.blank();
        out.line(format!("/// {doc}"));
        out.line(format!("#[derive(Clone, {copy}Debug{default}{})]", if is_wide { "" } else { ", PartialEq" }));
        if fields.is_empty() {
            return out.line(format!("{visibility}struct {name} {{}}"));
        }
        out.open(format!("{visibility}struct {name} {{"));
        for field in fields {
            out.line(format!("/// {}", field.doc));
            out.line(format!("pub {}: {},", field.name, self.ty(field.ty)));
        }
        out.close("}");
        if is_wide {
            out.blank();
            out.open(format!("impl ::core::cmp::PartialEq for {name} {{"));
            out.open("fn eq(&self, other: &Self) -> bool {");
            let equal = fields.iter().map(|field| format!("self.{0} == other.{0}", field.name).into());
            out.line(code!["!", Code::list("[", equal.collect(), "]"), ".contains(&false)"]);
            out.close("}");
            out.close("}");
        }
        if !is_derived {
            let value = |field: &FieldItem| {
                field.initial.map_or_else(|| self.zero(field.ty, false), |value| self.constant_value(value))
            };
            out.blank();
            out.open(format!("impl {} for {name} {{", self.rt("Default")));
            out.open("fn default() -> Self {");
            let values = fields.iter().map(|field| code![format!("{}: ", field.name), value(field)]);
            out.line(code!["Self ", Code::list("{ ", values.collect(), " }")]);
            out.close("}");
            out.close("}");
        }
    }

    fn has_default(&self, ty: Type) -> bool {
        let Type::Array(id) = ty else { return true };
        let array = self.module.types.arrays[id];
        // `Box::default` would build the array on the stack first.
        array.length.is_none_or(|length| {
            length <= LONGEST_DEFAULT && !self.module.types.is_boxed(ty) && self.has_default(array.element)
        })
    }

    pub(super) fn codec(&self, out: &mut Writer, name: &str, fields: &[FieldItem]) {
        for_fields("data", out, name, fields);
    }

    /// Lets `assert_close!` compare the struct, unless it holds a resource.
    pub(super) fn comparison(&self, out: &mut Writer, name: &str, fields: &[FieldItem]) {
        if !fields.iter().any(|field| self.module.types.has_handle(field.ty)) {
            for_fields("compared", out, name, fields);
        }
    }

    /// What `assert_layout!` compares the host's struct with.
    fn struct_layouts(&self, out: &mut Writer, item: &Struct, layouts: &[StructLayout]) {
        let describe = |it: &StructLayout| {
            let Layout::Struct(placed) = &*it.layout else { unreachable!("a struct has the layout of one") };
            let fields = item
                .fields
                .iter()
                .zip(placed)
                .map(|(field, (offset, layout))| format!("({:?}, {offset}, {})", field.name, layout.size()));
            let facts = vec![
                code!["fields: ", Code::table("&[", fields, "]")],
                format!("stride: {:?}", it.stride).into(),
                format!("padded_size: {}", it.padded_size()).into(),
            ];
            code!["rt::StructLayout ", Code::list("{ ", facts, " }")]
        };
        out.blank();
        out.open(format!("impl rt::LaidOut for {} {{", item.name));
        let all = Code::list("&[", layouts.iter().map(describe).collect(), "]");
        out.line(code!["const LAYOUTS: &[rt::StructLayout] = ", all, ";"]);
        out.close("}");
    }

    fn layout_impl(&self, out: &mut Writer, role: &str, name: &str, layout: &Layout, stride: Option<u32>) {
        out.blank();
        out.open(format!("impl {} for {name} {{", self.rt(role)));
        out.line(code![format!("const LAYOUT: {} = ", self.rt("Layout")), self.layout(layout), ";"]);
        if let Some(stride) = stride {
            out.line(format!("const STRIDE: u32 = {stride};"));
        }
        out.close("}");
    }

    pub(super) fn layout(&self, layout: &Layout) -> Code {
        let variant = |name: &str| format!("{}::{name}", self.rt("Layout"));
        match layout {
            Layout::Plain(..) => variant("Plain").into(),
            Layout::Matrix { stride, row_major, .. } => {
                format!("{} {{ stride: {stride}, row_major: {row_major} }}", variant("Matrix")).into()
            }
            Layout::Array { element, stride, .. } => {
                let fields = vec![format!("stride: {stride}").into(), code!["element: &", self.layout(element)]];
                code![variant("Array "), Code::list("{ ", fields, " }")]
            }
            Layout::Struct(fields) => {
                let fields =
                    fields.iter().map(|(offset, field)| code![format!("({offset}, "), self.layout(field), ")"]);
                code![variant("Struct"), Code::list("(&[", fields.collect(), "])")]
            }
        }
    }
}

/// Calls a macro of the runtime's that implements a trait field by field.
fn for_fields(macro_name: &str, out: &mut Writer, name: &str, fields: &[FieldItem]) {
    out.blank();
    let fields = Code::strict_list("{ ", fields.iter().map(|field| field.name.into()).collect(), " }");
    out.line(code![format!("{macro_name}!({name} "), fields, ");"]);
}
