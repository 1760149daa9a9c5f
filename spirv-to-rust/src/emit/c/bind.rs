//! Binding by set and binding number, and copying values between bytes and C's own layout.

use std::collections::BTreeMap;

use super::Emitter;
use super::names::string;
use crate::emit::code::Writer;
use crate::ir::{Global, Layout, Scalar, Space, Type};

/// Which way a value is copied.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    FromBytes,
    ToBytes,
}

/// A value in C, and where it lies in the variable `bytes`, which has `size` of them.
pub struct Transfer<'a> {
    pub place: String,
    pub ty: Type,
    pub layout: &'a Layout,
    pub offset: String,
    pub depth: usize,
}

impl<'a> Transfer<'a> {
    pub fn whole(place: String, ty: Type, layout: &'a Layout) -> Self {
        Transfer { place, ty, layout, offset: String::new(), depth: 0 }
    }
}

/// ` + bytes`, unless there are none.
pub fn plus(bytes: u64) -> String {
    if bytes == 0 { String::new() } else { format!(" + {bytes}") }
}

impl Emitter<'_> {
    pub(super) fn transfer(&mut self, out: &mut Writer, direction: Direction, value: Transfer) {
        let Transfer { place, ty, layout, offset, depth } = value;
        let copy = |place: &str, offset: &str, size: &str| match direction {
            Direction::FromBytes => format!("memcpy(&{place}, bytes{offset}, {size});"),
            Direction::ToBytes => format!("memcpy(bytes{offset}, &{place}, {size});"),
        };
        let components = |count: u8| {
            (0..count).map(move |i| {
                (u64::from(i), if count == 1 { String::new() } else { format!(".{}", &"xyzw"[i.into()..][..1]) })
            })
        };
        let index = format!("i{depth}");
        match *layout {
            Layout::Plain(_, count) if ty.scalar() == Some(Scalar::Bool) => {
                for (i, field) in components(count) {
                    let at = format!("bytes{offset}{}", plus(4 * i));
                    out.line(match direction {
                        Direction::FromBytes => format!("{place}{field} = memcmp({at}, &(uint32_t){{0}}, 4) != 0;"),
                        Direction::ToBytes => format!("memcpy({at}, &(uint32_t){{{place}{field}}}, 4);"),
                    });
                }
            }
            Layout::Plain(..) => out.line(copy(&place, &offset, &layout.size().to_string())),
            Layout::Matrix { scalar, columns, rows, stride, row_major } => {
                let (column, size) = (format!("{place}.at[{index}]"), scalar.bytes());
                out.open(format!("for (size_t {index} = 0; {index} < {columns}; {index}++) {{"));
                if row_major {
                    for (row, field) in components(rows) {
                        let at = format!("{offset}{} + {index} * {size}", plus(row * u64::from(stride)));
                        out.line(copy(&format!("{column}{field}"), &at, &size.to_string()));
                    }
                } else {
                    out.line(copy(
                        &column,
                        &format!("{offset} + {index} * {stride}"),
                        &(size * u32::from(rows)).to_string(),
                    ));
                }
                out.close("}");
            }
            Layout::Array { ref element, stride, length } => {
                let (count, place) = match length {
                    Some(length) => (length.to_string(), format!("{place}.at[{index}]")),
                    None => {
                        let first_end = format!("({}{offset})", element.size());
                        out.line(format!("{place}.count = 0;"));
                        out.line(format!(
                            "if (size >= {first_end}) (void)SR_GROW(slot, {place}, (size - {first_end}) / {} + 1);",
                            stride.max(1)
                        ));
                        (format!("{place}.count"), format!("{place}.items[{index}]"))
                    }
                };
                let (ty, _) = self.module.types.elements(ty).expect("the layout is an array's");
                out.open(format!("for (size_t {index} = 0; {index} < {count}; {index}++) {{"));
                let offset = format!("{offset} + {index} * {stride}");
                self.transfer(out, direction, Transfer { place, ty, layout: element, offset, depth: depth + 1 });
                out.close("}");
            }
            Layout::Struct(ref fields) => {
                for (field, (start, layout)) in (0..).zip(fields) {
                    let place = format!("{place}.{}", self.member(ty, field));
                    let ty = self.module.types.part(ty, field).expect("the layout is this struct's");
                    let offset = format!("{offset}{}", plus((*start).into()));
                    self.transfer(out, direction, Transfer { place, ty, layout, offset, depth });
                }
            }
        }
    }

    /// Writes the `bind_` functions, `push_constants` and `release`.
    pub(super) fn binding_functions(&mut self, fields: &[(&Global, String, &str)]) {
        let shader = format!("{}_Shader *shader", self.interface.prefix);
        let mut by_binding: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for field in fields.iter().filter(|(global, ..)| global.space != Space::PushConstant) {
            by_binding.entry(field.0.binding).or_default().push(field);
        }
        let mut out = Writer::default();
        for (binding, fields) in by_binding {
            let Some((set, binding)) = binding else { continue };
            out.open(format!("if (slot->set == {set}u && slot->binding == {binding}u) {{"));
            for (global, place, name) in fields {
                self.fill(&mut out, global, place, &string(name));
            }
            out.line("return sr_slot_result(slot);");
            out.close("}");
        }
        out.line("return sr_no_such_binding(slot);");
        let fill = self.private_function("sr_status", "bind", &format!("{shader}, sr_slot *slot"), out);

        let slot = format!("{shader}, uint32_t set, uint32_t binding, uint32_t element");
        let mut out = Writer::default();
        out.line(format!("return {fill}(shader, &(sr_slot){{set, binding, element, &buffer, NULL}});"));
        let about = "Binds a storage buffer, which stays the caller's, or copies a uniform block's bytes.";
        self.public_function(about, "sr_status", "bind_buffer", &format!("{slot}, sr_buffer buffer"), out);

        let mut out = Writer::default();
        out.line(format!(
            "return {fill}(shader, &(sr_slot){{set, binding, element, NULL, &(sr_sampled_image){{image, sampler}}}});"
        ));
        let about = "Binds an image, a sampler or both. The other may be NULL.";
        self.public_function(
            about,
            "sr_status",
            "bind_image",
            &format!("{slot}, sr_image image, sr_sampler sampler"),
            out,
        );

        if fields.iter().any(|(global, ..)| self.module.types.has_rays(global.ty)) {
            let mut out = Writer::default();
            out.line(format!("return {fill}(shader, &(sr_slot){{set, binding, element, .structure = &structure}});"));
            let about = "Binds an acceleration structure, which stays the caller's.";
            let parameters = format!("{slot}, sr_acceleration_structure structure");
            self.public_function(about, "sr_status", "bind_acceleration_structure", &parameters, out);
        }

        let mut out = Writer::default();
        let blocks = || {
            fields
                .iter()
                .filter(|field| field.0.space == Space::PushConstant)
                .filter_map(|field| Some((field, field.0.layout.as_deref()?)))
        };
        out.line("const unsigned char *bytes = data;");
        out.line("sr_slot slot[1] = {0};");
        for ((_, _, name), layout) in blocks() {
            out.line(format!(
                "if (!sr_has_push_constants(data ? size : 0, {}, {})) return SR_INVALID;",
                layout.size(),
                string(name)
            ));
        }
        for ((global, place, _), layout) in blocks() {
            self.transfer(&mut out, Direction::FromBytes, Transfer::whole(place.clone(), global.ty, layout));
        }
        out.line("return slot->has_failed ? SR_INVALID : SR_OK;");
        let parameters = format!("{shader}, const void *data, size_t size");
        self.public_function(
            "Copies the push constants from an engine's bytes.",
            "sr_status",
            "push_constants",
            &parameters,
            out,
        );

        let mut out = Writer::default();
        for (global, place, _) in fields {
            self.free(&mut out, place, global.ty, 0);
        }
        let about = "Frees what binding has allocated, which it does only for arrays without a length.";
        self.public_function(about, "void", "release", &shader, out);
    }

    fn fill(&mut self, out: &mut Writer, global: &Global, place: &str, name: &str) {
        let is_array = matches!(
            (global.space, global.ty),
            (Space::Uniform { arrayed: true }, _) | (Space::Handle, Type::Array(_))
        );
        let (ty, test, place) = match self.module.types.elements(global.ty).filter(|_| is_array) {
            None => (global.ty, format!("sr_slot_is_in(slot, 0, {name})"), place.into()),
            Some((ty, Some(length))) => {
                (ty, format!("sr_slot_is_in(slot, {length}, {name})"), format!("{place}.at[slot->element]"))
            }
            Some((ty, None)) => (
                ty,
                format!("SR_GROW(slot, {place}, (size_t)slot->element + 1)"),
                format!("{place}.items[slot->element]"),
            ),
        };
        let kind = match (ty, &global.layout) {
            (Type::Buffer(_), _) => "buffer",
            (Type::Image, _) => "image",
            (Type::Sampler, _) => "sampler",
            (Type::SampledImage, _) => "sampled_image",
            (Type::AccelerationStructure, _) => "acceleration_structure",
            (_, Some(layout)) if global.space != Space::Handle => {
                out.open(format!("if ({test} && sr_slot_has_block(slot, {}, {name})) {{", layout.size()));
                out.line("const unsigned char *bytes = slot->buffer->data;");
                if self.module.types.is_unsized(ty) {
                    out.line("size_t size = bytes ? slot->buffer->size : 0;");
                }
                self.transfer(out, Direction::FromBytes, Transfer::whole(place, ty, layout));
                return out.close("}");
            }
            _ => return out.line(format!("(void)SR_CANT_BIND(slot, \"`%s` must be set through its field\", {name});")),
        };
        out.line(format!("if ({test}) sr_fill_{kind}(slot, &{place}, {name});"));
    }

    fn free(&mut self, out: &mut Writer, place: &str, ty: Type, depth: usize) {
        let types = &self.module.types;
        match (ty, types.elements(ty)) {
            _ if !types.is_unsized(ty) => {}
            (Type::Struct(id), _) => {
                for (index, field) in (0..).zip(&types.structs[id].fields) {
                    let place = format!("{place}.{}", self.member(ty, index));
                    self.free(out, &place, field.ty, depth);
                }
            }
            (_, Some((element, length))) => {
                let (count, items) =
                    length.map_or((format!("{place}.count"), "items"), |length| (length.to_string(), "at"));
                if types.is_unsized(element) {
                    out.open(format!("for (size_t i{depth} = 0; i{depth} < {count}; i{depth}++) {{"));
                    self.free(out, &format!("{place}.{items}[i{depth}]"), element, depth + 1);
                    out.close("}");
                }
                if length.is_none() {
                    out.line(format!("SR_FREE({place});"));
                }
            }
            _ => {}
        }
    }
}
