//! C structs with the shader's layout, through which a test fills and reads the elements of a storage buffer.

use super::Emitter;
use super::names::Scope;
use super::types::number;
use crate::ir::{Id, Layout, Struct, Type};

impl Emitter<'_> {
    pub(super) fn stored_structs(&mut self) {
        for (id, layout, stride) in &self.plan.stored_structs {
            self.stored_struct(*id, layout, u64::from(*stride));
        }
    }

    /// All padding is spelled out, so that no ABI adds its own. The assertions say so if one does.
    fn stored_struct(&mut self, id: Id<Struct>, layout: &Layout, size: u64) -> String {
        let item = &self.module.types.structs[id];
        let wanted = format!("{}_{}_stored", self.prefix, item.name);
        let (name, is_new) = self.shared_name(format!("stored {id:?} {layout:?} {size}"), &wanted);
        if !is_new {
            return name;
        }
        let (names, mut scope) = (self.field_names(id).to_vec(), Scope::default());
        names.iter().for_each(|name| drop(scope.claim(name)));
        let mut padding = |bytes: u64| (bytes > 0).then(|| format!("char {}[{bytes}];", scope.claim("padding")));
        let (mut members, mut facts, mut end) = (Vec::new(), vec![format!("sizeof({name}) == {size}")], 0);
        for (index, offset, layout) in layout.fields_by_offset() {
            members.extend(padding(offset - end));
            members.push(self.stored_member(item.fields[index].ty, layout, &names[index]) + ";");
            facts.push(format!("offsetof({name}, {}) == {offset}", names[index]));
            end = offset + size_in_c(layout);
        }
        members.extend(padding(size - end));
        self.define_struct(&name, members);
        facts.into_iter().for_each(|fact| self.parts.types.line(format!("SR_ASSERT_LAYOUT({fact});")));
        name
    }

    /// The declaration of `declarator` as a value with this layout.
    fn stored_member(&mut self, ty: Type, layout: &Layout, declarator: &str) -> String {
        match (ty, layout) {
            (Type::Struct(id), _) => format!("{} {declarator}", self.stored_struct(id, layout, size_in_c(layout))),
            (_, &Layout::Plain(scalar, count)) => {
                let stored = if count == 1 { Type::Scalar(scalar) } else { Type::Vector(scalar, count) };
                format!("{} {declarator}", number(stored))
            }
            (_, &Layout::Matrix { scalar, rows, stride, row_major, .. }) => {
                if !row_major && stride == scalar.bytes() * u32::from(rows) {
                    return format!("{} {declarator}", number(ty));
                }
                let (lines, length) = (size_in_c(layout) / u64::from(stride), stride / scalar.bytes());
                format!("{} {declarator}[{lines}][{length}]", number(Type::Scalar(scalar)))
            }
            (_, &Layout::Array { ref element, stride, length }) => {
                let declarator = format!("{declarator}[{}]", length.unwrap_or(0));
                match (self.module.types.unarrayed(ty), u64::from(stride) - size_in_c(element)) {
                    (Type::Struct(id), _) => format!("{} {declarator}", self.stored_struct(id, element, stride.into())),
                    (ty, 0) => self.stored_member(ty, element, &declarator),
                    (ty, padding) => {
                        let value = self.stored_member(ty, element, "value");
                        format!("struct {{ {value}; char padding[{padding}]; }} {declarator}")
                    }
                }
            }
            (_, Layout::Struct(_)) => unreachable!("only a struct has fields"),
        }
    }
}

fn size_in_c(layout: &Layout) -> u64 {
    layout.size_in_c().expect("the plan has only layouts that C can express")
}
