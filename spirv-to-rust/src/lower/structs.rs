//! Structs, as the source has them.
//!
//! A compiler may write one struct once for each layout, store a `bool` as an integer, split a
//! matrix into its columns, or wrap a value in a struct. The IR has none of that.

use super::types::{Kind, Member, SpvType};
use super::{Lowering, layouts, source_names, wrappers};
use crate::error::{Result, ensure};
use crate::ir::{BuiltIn, Field, Id, Layout, Scalar, Struct, StructLayout, Type};
use crate::limits;
use crate::read::{Instruction, Spirv};
use rspirv::spirv::{Decoration, Op};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// What is needed to merge the copies of a struct.
pub struct Structs {
    interned: HashMap<(String, Vec<Field>), Id<Struct>>,
    /// The struct name, member index and member name of each member that is made of `bool`s.
    bools: HashSet<(String, usize, String)>,
}

impl Structs {
    pub fn new(spirv: &Spirv) -> Structs {
        let (mut made_of_bools, mut bools) = (HashSet::new(), HashSet::new());
        for inst in &spirv.declarations {
            let name = source_names::of_struct(spirv.annotations.name(inst.id), spirv.generator);
            match (inst.op, inst.operands) {
                (Some(Op::TypeBool), _) => drop(made_of_bools.insert(inst.id)),
                (Some(Op::TypeVector | Op::TypeArray), [element, ..]) if made_of_bools.contains(element) => {
                    made_of_bools.insert(inst.id);
                }
                (Some(Op::TypeStruct), members) if !name.is_empty() => {
                    for (index, _) in members.iter().enumerate().filter(|(_, ty)| made_of_bools.contains(ty)) {
                        bools.insert((name.into(), index, spirv.annotations.member_name(inst.id, index).into()));
                    }
                }
                _ => {}
            }
        }
        Structs { interned: HashMap::new(), bools }
    }
}

/// A field with its offset and layout.
type Placed = (Field, u32, Option<Arc<Layout>>);

impl Lowering<'_> {
    pub(super) fn declare_struct(&mut self, inst: &Instruction) -> Result<SpvType> {
        let (written_name, generator) = (self.spirv.annotations.name(inst.id), self.spirv.generator);
        let name = source_names::of_struct(written_name, generator);
        let (mut members, mut fields) = self.members(inst, name)?;
        self.extensions
            .require(inst, &if name.is_empty() { "a struct".into() } else { format!("the struct `{name}`") })?;
        if name != written_name {
            fields = join_columns(&mut members, fields);
        }
        let unwrapped = match &fields[..] {
            [(field, 0, layout)] => {
                let is_struct = matches!(field.ty, Type::Struct(_));
                wrappers::recognize(written_name, &field.source_name, is_struct, generator)
                    .and_then(|wrapper| Some((wrapper, wrappers::unwrap(wrapper, field.ty, layout.as_ref())?)))
            }
            _ => None,
        };
        let (wrapper, inner) = unwrapped.unzip();
        let (ty, layout) = inner.unwrap_or_else(|| {
            let layout: Option<Vec<_>> =
                fields.iter().map(|(_, offset, layout)| Some((*offset, layout.clone()?))).collect();
            let key = (name.to_string(), fields.into_iter().map(|(field, ..)| field).collect());
            let add =
                |(name, fields): &(String, Vec<Field>)| self.module.types.add_struct(name.clone(), fields.clone());
            let id = *self.structs.interned.entry(key).or_insert_with_key(add);
            let layout = layout.map(|fields| Arc::new(Layout::Struct(fields)));
            if self.spirv.annotations.of_member(inst.id, 0).has(Decoration::Offset) {
                let declared = layout.clone().map(|layout| StructLayout { layout, stride: None, is_in_buffer: false });
                declared.into_iter().for_each(|it| self.module.struct_layouts.entry(id).or_default().push(it));
            }
            self.module.types.structs[id].is_private |= self.spirv.internal.contains(&inst.id);
            (Type::Struct(id), layout)
        });
        let depth = members.iter().map(|member| member.ty.depth).max().unwrap_or(0) + 1;
        let parts = members.iter().map(|member| member.ty.parts).sum::<u64>() + 1;
        Ok(SpvType { id: inst.id, ty, layout, depth, parts, kind: Kind::Struct { members, wrapper } })
    }

    /// The members of the struct that the source calls `name`, and a field for each.
    fn members(&mut self, inst: &Instruction, name: &str) -> Result<(Vec<Member>, Vec<Placed>)> {
        let annotations = &self.spirv.annotations;
        let (mut members, mut fields, mut end, mut parts) = (Vec::new(), Vec::new(), 0u64, 1);
        limits::STRUCT_MEMBERS.check(inst.operands.len() as u64)?;
        for (index, &id) in inst.operands.iter().enumerate() {
            let (ty, decorations) = (self.ty(id)?, annotations.of_member(inst.id, index));
            ensure!(ty.ty != Type::Void, "a member has no type");
            parts += ty.parts;
            limits::TYPE_PARTS.check(parts)?;
            self.count_work(ty.parts / 16)?;
            let layout = ty.layout.as_ref().map(|layout| layouts::of_member(layout, &ty, decorations));
            let packed = end.next_multiple_of(layout.as_deref().map_or(1, Layout::alignment).into());
            let declared = decorations.get(Decoration::Offset);
            let offset = declared.map_or(packed, u64::from);
            end = offset + layout.as_ref().map_or(0, |layout| layout.size());
            limits::TYPE_BYTES.check(end)?;

            let source_name = annotations.member_name(inst.id, index).to_string();
            let is_stored = declared.is_some() || name != annotations.name(inst.id);
            let is_bool = is_stored && self.structs.bools.contains(&(name.into(), index, source_name.clone()));
            let field_type = if is_bool { self.as_bools(ty.ty) } else { ty.ty };
            let built_in = decorations.get(Decoration::BuiltIn).and_then(BuiltIn::from_u32);
            let field = Field { source_name, name: String::new(), ty: field_type, built_in };
            fields.push((field, offset as u32, layout.clone()));
            members.push(Member { ty, offset: offset as u32, layout, field: index as u32, column: None });
        }
        Ok((members, fields))
    }

    /// The type with `bool` for the 32-bit integers that stand in for it in memory.
    fn as_bools(&mut self, ty: Type) -> Type {
        match (ty, ty.shape()) {
            (Type::Array(id), _) => {
                let array = self.module.types.arrays[id];
                let element = self.as_bools(array.element);
                self.module.types.array(element, array.length)
            }
            (_, Some((Scalar::I32 | Scalar::U32, _))) => ty.with_scalar(Scalar::Bool),
            _ => ty,
        }
    }
}

/// Makes a matrix `m` of each run of fields `m_col0`, `m_col1` and so on.
fn join_columns(members: &mut [Member], fields: Vec<Placed>) -> Vec<Placed> {
    let (mut joined, mut start) = (Vec::new(), 0);
    while start < fields.len() {
        let matrix = matrix_at(&fields[start..]);
        let count = matrix.as_ref().map_or(1, |(_, columns)| *columns);
        for (member, column) in members[start..start + count].iter_mut().zip(0..) {
            (member.field, member.column) = (joined.len() as u32, matrix.is_some().then_some(column));
        }
        joined.push(matrix.map_or_else(|| fields[start].clone(), |(field, _)| field));
        start += count;
    }
    joined
}

/// The matrix whose columns come first among the fields, and how many they are.
fn matrix_at(fields: &[Placed]) -> Option<(Placed, usize)> {
    let [(first, offset, Some(layout)), (_, next, _), ..] = fields else { return None };
    let (prefix, stride) = (first.source_name.strip_suffix("col0")?, next.checked_sub(*offset)?);
    let Layout::Plain(scalar @ Scalar::Float(_), rows @ 2..) = **layout else { return None };
    let is_column = |&((field, at, own), column): &(&Placed, u64)| {
        field.source_name == format!("{prefix}col{column}")
            && (field.ty, own.as_ref()) == (Type::Vector(scalar, rows), Some(layout))
            && u64::from(*at) == u64::from(*offset) + column * u64::from(stride)
    };
    let columns = fields.iter().zip(0..4).take_while(is_column).count() as u8;
    let (source_name, ty) = (prefix.trim_end_matches('_').into(), Type::Matrix { scalar, columns, rows });
    let layout = Arc::new(Layout::Matrix { scalar, columns, rows, stride, row_major: false });
    (columns > 1).then(|| ((Field { source_name, ty, ..first.clone() }, *offset, Some(layout)), columns.into()))
}
