//! Lists the layouts in which the host meets each struct, for `assert_layout!` and for C's stored structs.
//!
//! - Needs: the final globals and types.
//! - Leaves: `Module::struct_layouts`. A struct in no block or buffer keeps the layouts that lowering found declared.
//! - Order: any.

use crate::ir::{Id, Layout, Module, Space, Struct, StructLayout, Type, Types};
use std::collections::BTreeMap;
use std::sync::Arc;

type Found = BTreeMap<Id<Struct>, Vec<StructLayout>>;

pub fn run(module: &mut Module) {
    let mut found = Found::new();
    for buffer in module.types.buffers.values() {
        Search { types: &module.types, found: &mut found, is_in_buffer: true }.visit(
            buffer.content,
            &buffer.layout,
            None,
        );
    }
    for global in module.globals.values() {
        let block = match global.space {
            Space::Uniform { arrayed: true } => module.types.unarrayed(global.ty),
            Space::Uniform { arrayed: false } | Space::PushConstant => global.ty,
            _ => continue,
        };
        let mut search = Search { types: &module.types, found: &mut found, is_in_buffer: false };
        global.layout.iter().for_each(|layout| search.visit(block, layout, None));
    }
    module.struct_layouts.extend(found);
}

struct Search<'a> {
    types: &'a Types,
    found: &'a mut Found,
    is_in_buffer: bool,
}

impl Search<'_> {
    fn visit(&mut self, ty: Type, layout: &Arc<Layout>, stride: Option<u32>) {
        match (ty, &**layout) {
            (Type::Array(id), Layout::Array { element, stride, .. }) => {
                self.visit(self.types.arrays[id].element, element, Some(*stride));
            }
            (Type::Struct(id), Layout::Struct(fields)) => {
                let known = self.found.entry(id).or_default();
                if known.iter().any(|known| known.stride == stride && known.layout == *layout) {
                    return;
                }
                known.push(StructLayout { layout: layout.clone(), stride, is_in_buffer: self.is_in_buffer });
                for (field, (_, layout)) in self.types.structs[id].fields.iter().zip(fields) {
                    self.visit(field.ty, layout, None);
                }
            }
            _ => {}
        }
    }
}
