//! Works out layouts, and the type through which the host sees each buffer.

use super::Lowering;
use super::types::{Kind, SpvType};
use crate::ir::{Buffer, Field, Layout, Type, Types};
use crate::read::Decorations;
use rspirv::spirv::Decoration;
use std::collections::HashMap;
use std::sync::Arc;

/// The layout of a scalar, a vector or a matrix without padding.
pub fn packed(ty: Type) -> Option<Layout> {
    match ty {
        Type::Matrix { scalar, columns, rows } => {
            Some(Layout::Matrix { scalar, columns, rows, stride: scalar.bytes() * u32::from(rows), row_major: false })
        }
        _ => ty.shape().map(|(scalar, components)| Layout::Plain(scalar, components)),
    }
}

/// The layout of any value without padding, whatever the module declares. Handles have none.
pub fn packed_throughout(ty: Type, types: &Types) -> Option<Arc<Layout>> {
    Some(Arc::new(match ty {
        Type::Array(id) => {
            let element = packed_throughout(types.arrays[id].element, types)?;
            Layout::Array { stride: element.size().max(1) as u32, element, length: types.arrays[id].length }
        }
        Type::Struct(id) => {
            let (mut fields, mut end) = (Vec::new(), 0);
            for field in &types.structs[id].fields {
                let layout = packed_throughout(field.ty, types)?;
                fields.push((end as u32, layout.clone()));
                end += layout.size();
            }
            Layout::Struct(fields)
        }
        _ => packed(ty)?,
    }))
}

/// The distance between elements where the module declares none.
pub fn packed_stride(element: &Layout) -> u32 {
    element.size().max(1).next_multiple_of(element.alignment().into()).try_into().unwrap_or(u32::MAX)
}

/// Applies a member's `MatrixStride` and `RowMajor`, which reach through arrays (2.18.1).
pub fn of_member(layout: &Arc<Layout>, ty: &SpvType, decorations: &Decorations) -> Arc<Layout> {
    match (&**layout, &ty.kind, decorations.get(Decoration::MatrixStride)) {
        (&Layout::Matrix { scalar, columns, rows, .. }, Kind::Sequence(_), Some(stride)) => {
            Arc::new(Layout::Matrix { scalar, columns, rows, stride, row_major: decorations.has(Decoration::RowMajor) })
        }
        (&Layout::Array { ref element, stride, length }, Kind::Sequence(inner), Some(_)) => {
            Arc::new(Layout::Array { element: of_member(element, inner, decorations), stride, length })
        }
        _ => layout.clone(),
    }
}

/// The stride of an array of these in std430. `None` unless this is a scalar, a vector, or a matrix in std430's layout.
fn std430_stride(layout: &Layout) -> Option<u32> {
    match *layout {
        Layout::Plain(scalar, count) => Some(scalar.bytes() * u32::from(count).next_power_of_two()),
        Layout::Matrix { scalar, columns, rows, stride, row_major: false } => {
            (std430_stride(&Layout::Plain(scalar, rows)) == Some(stride)).then(|| stride * u32::from(columns))
        }
        _ => None,
    }
}

/// The runtime's `Buffer::new` finds a layout from the Rust type alone. So a struct that lies in buffers
/// with two layouts is copied, and each copy has one.
#[derive(Default)]
pub struct HostLayouts {
    /// The layout that each struct has been given: one as an array's element, with the stride, and one as a whole buffer.
    taken: HashMap<(Type, bool), (Option<u32>, Arc<Layout>)>,
    buffers: HashMap<(Type, Arc<Layout>), Type>,
}

impl Lowering<'_> {
    /// The handle type for a buffer that holds `ty`. `name` is for a struct that may be needed.
    pub(super) fn buffer_type(&mut self, ty: Type, layout: &Arc<Layout>, name: &str) -> Type {
        if let Some(&known) = self.host_layouts.buffers.get(&(ty, layout.clone())) {
            return known;
        }
        let types = &mut self.module.types;
        let mut claim = |ty, stride: Option<u32>, layout: &Arc<Layout>| {
            let wish = (stride, layout.clone());
            *self.host_layouts.taken.entry((ty, stride.is_some())).or_insert_with(|| wish.clone()) == wish
        };
        let fits = match (ty, &**layout) {
            (Type::Array(id), Layout::Array { stride, element, .. }) => match types.arrays[id].element {
                item @ Type::Struct(_) => claim(item, Some(*stride), element),
                _ => std430_stride(element) == Some(*stride),
            },
            (Type::Struct(_), _) => claim(ty, None, layout),
            _ => std430_stride(layout).is_some(),
        };
        let buffer = match ty {
            _ if fits => Buffer { content: ty, layout: layout.clone() },
            Type::Struct(id) => {
                let original = types.structs[id].clone();
                Buffer {
                    content: Type::Struct(types.add_struct(original.source_name, original.fields)),
                    layout: layout.clone(),
                }
            }
            _ => {
                let field = Field { source_name: "data".into(), name: String::new(), ty, built_in: None };
                let layout = Arc::new(Layout::Struct(vec![(0, layout.clone())]));
                Buffer { content: Type::Struct(types.add_struct(format!("{name} buffer"), vec![field])), layout }
            }
        };
        let handle = Type::Buffer(types.buffers.add(buffer));
        self.host_layouts.buffers.insert((ty, layout.clone()), handle);
        handle
    }
}
