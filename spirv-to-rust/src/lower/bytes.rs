//! Positions in buffers and workgroup memory. Composites are split here, by their layout.

use super::builder::{Builder, mismatch};
use crate::error::Result;
use crate::ir::{self, Dim, Expr, Global, Id, Layout, MemoryOp, Path, Scalar, StmtKind, Type};
use crate::limits;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Bytes {
    /// The first operand of `Op::Memory`, or for `Target::InValue` the place of a block.
    pub memory: Expr,
    pub variable: Option<Id<Global>>,
    pub name: String,
    pub offset: u32,
    pub dims: Vec<Dim>,
    pub indices: Vec<Expr>,
    /// Of what lies here. The column of a row-major matrix is an array of scalars.
    pub layout: Arc<Layout>,
    pub read_only: bool,
    /// The id of the type that an access chain has led to, or 0.
    pub led_to: u32,
    /// The offset at which a variable in workgroup memory ends, and another may start.
    pub end: Option<u32>,
}

impl Bytes {
    pub fn new(memory: Expr, name: String, layout: Arc<Layout>) -> Bytes {
        Bytes {
            memory,
            variable: None,
            name,
            offset: 0,
            dims: vec![],
            indices: vec![],
            layout,
            read_only: false,
            led_to: 0,
            end: None,
        }
    }

    pub fn field(mut self, name: &str, offset: u32, layout: Arc<Layout>) -> Result<Bytes> {
        limits::TYPE_BYTES.check(u64::from(self.offset) + u64::from(offset))?;
        self.name.push_str(name);
        Ok(Bytes { offset: self.offset + offset, layout, ..self })
    }

    pub fn element(mut self, index: Expr) -> Result<Bytes> {
        let scalars = |scalar| Arc::new(Layout::Plain(scalar, 1));
        let (length, stride, layout) = match *self.layout {
            Layout::Plain(scalar, count) => {
                if let Some(component) = index.as_literal().filter(|&component| component < count.into()) {
                    let name = [".x", ".y", ".z", ".w"][component as usize];
                    return self.field(name, component as u32 * scalar.bytes(), scalars(scalar));
                }
                (Some(count.into()), scalar.bytes(), scalars(scalar))
            }
            Layout::Matrix { scalar, columns, rows, stride, row_major: false } => {
                (Some(columns.into()), stride, Arc::new(Layout::Plain(scalar, rows)))
            }
            Layout::Matrix { scalar, columns, rows, stride, row_major: true } => {
                let column = Layout::Array { element: scalars(scalar), stride, length: Some(rows.into()) };
                (Some(columns.into()), scalar.bytes(), Arc::new(column))
            }
            Layout::Array { ref element, stride, length } => (length, stride, element.clone()),
            Layout::Struct(_) => return Err(mismatch()),
        };
        // The type through which an untyped pointer looks may be longer than the variable.
        let room = self.end.map(|end| end.saturating_sub(self.offset).div_ceil(stride.max(1)).max(1));
        let length = length.into_iter().chain(room).min();
        self.name.push_str("[]");
        self.dims.push(Dim { length, stride });
        self.indices.push(index);
        Ok(Bytes { layout, ..self })
    }

    /// The type in which the scalar or vector here is stored.
    pub fn stored_type(&self) -> Option<Type> {
        let Layout::Plain(scalar, count) = *self.layout else { return None };
        Some(Type::of(if scalar == Scalar::Bool { Scalar::U32 } else { scalar }, count))
    }
}

impl Builder<'_, '_> {
    /// An operation on the `ty` at `bytes`.
    pub(super) fn access(&mut self, bytes: &Bytes, op: MemoryOp, ty: Type, operands: Vec<Expr>, result: Type) -> Expr {
        let path = Path {
            name: bytes.name.clone(),
            offset: bytes.offset,
            dims: bytes.dims.clone(),
            ty,
            variable: bytes.variable,
        };
        let paths = &mut self.lowering.module.paths;
        let path = *self.lowering.paths.entry(path).or_insert_with_key(|path| paths.add(path.clone()));
        let args = [bytes.memory.clone()].into_iter().chain(bytes.indices.iter().cloned()).chain(operands).collect();
        Expr::new(ir::Op::Memory { op, path, at: self.at }, args, result)
    }

    /// The part of the `ty` at `bytes` that an index from `for_each_part` leads to.
    pub(super) fn part_of_bytes(&self, bytes: &Bytes, ty: Type, index: Expr) -> Result<Bytes> {
        let (Layout::Struct(fields), Type::Struct(_), Some(number)) = (&*bytes.layout, ty, index.as_literal()) else {
            return bytes.clone().element(index);
        };
        let (offset, layout) = fields.get(number as usize).ok_or_else(mismatch)?.clone();
        bytes.clone().field(&self.types().describe_part(ty, number as u32), offset, layout)
    }

    pub(super) fn load_bytes(&mut self, bytes: &Bytes, ty: Type) -> Result<Expr> {
        if let Some(stored) = bytes.stored_type() {
            let value = match bytes.memory.ty {
                Type::Void | Type::Buffer(_) => self.access(bytes, MemoryOp::Load, stored, vec![], stored),
                _ => self.load_from_value(bytes, stored)?,
            };
            return self.coerce(value, ty);
        }
        self.build_parts(ty, &mut |builder, index, part| {
            let bytes = builder.part_of_bytes(bytes, ty, index)?;
            builder.load_bytes(&bytes, part)
        })
    }

    /// `value` must be cheap to repeat.
    pub(super) fn store_bytes(&mut self, bytes: &Bytes, value: Expr) -> Result<()> {
        if self.refuse_write(bytes) {
            return Ok(());
        }
        if let Some(stored) = bytes.stored_type() {
            let value = self.coerce(value, stored)?;
            let store = self.access(bytes, MemoryOp::Store, stored, vec![value], Type::Void);
            self.push(StmtKind::Eval(store));
            return Ok(());
        }
        self.for_each_part(value.ty, &mut |builder, index, _| {
            let bytes = builder.part_of_bytes(bytes, value.ty, index.clone())?;
            let part = builder.part_at(value.clone(), index)?;
            builder.store_bytes(&bytes, part)
        })
    }

    /// If the memory is read-only, adds the fault that takes the place of a write.
    pub(super) fn refuse_write(&mut self, bytes: &Bytes) -> bool {
        if bytes.read_only {
            self.perform(ir::Op::WriteToReadOnly { variable: bytes.name.as_str().into(), at: self.at }, vec![]);
        }
        bytes.read_only
    }
}
