//! The bytes of a uniform block or of push constants, for an untyped pointer that views them as another type.
//!
//! The host gives these as typed values, so the bytes are picked out of their fields at run time. Padding isn't
//! kept, and a read of it is a fault.

use super::builder::{Builder, mismatch};
use super::bytes::Bytes;
use crate::error::Result;
use crate::ir::{self, Binary, Builtin, Check, Expr, Layout, Scalar, Space, StmtKind, Type};

impl Builder<'_, '_> {
    /// Where a part of a uniform block or of push constants lies in that block.
    pub(super) fn bytes_of(&self, place: &Expr) -> Option<Bytes> {
        let ir::Op::Global(id) = place.root().op else { return None };
        let global = &self.lowering.module.globals[id];
        let is_arrayed = global.space == (Space::Uniform { arrayed: true });
        match place.args.first() {
            None if is_arrayed => None,
            Some(whole) if !is_arrayed || !whole.args.is_empty() => {
                let index = if let ir::Op::Part(index) = place.op { Expr::u32(index) } else { place.args[1].clone() };
                self.part_of_bytes(&self.bytes_of(whole)?, whole.ty, index).ok()
            }
            _ => {
                Some(Bytes { variable: Some(id), ..Bytes::new(place.clone(), global.label(), global.layout.clone()?) })
            }
        }
    }

    /// The scalar or the vector at `bytes`, whose memory is a typed value.
    pub(super) fn load_from_value(&mut self, bytes: &Bytes, ty: Type) -> Result<Expr> {
        let block = self.bytes_of(&bytes.memory).ok_or_else(mismatch)?.layout;
        let (scalar, count) = ty.shape().ok_or_else(mismatch)?;
        let (unit, whole) = (Scalar::Uint(8 * block.granule().min(scalar.bytes()) as u8), Scalar::Uint(scalar.bits()));
        let start = self.offset_within_value(bytes);
        let mut components = Vec::new();
        for component in 0..u32::from(count) {
            let mut bits = Expr::literal(whole, 0);
            for offset in (0..scalar.bytes()).step_by(unit.bytes() as usize) {
                let at = start.clone().binary(Binary::Add, Expr::u32(component * scalar.bytes() + offset));
                let piece = self.unit_of_block(bytes, &block, at, unit)?.convert(whole);
                bits = bits.binary(Binary::Or, piece.binary(Binary::Shl, Expr::literal(whole, (8 * offset).into())));
            }
            components.push(bits.bitcast(Type::Scalar(scalar)));
        }
        Ok(Expr::join(components, ty))
    }

    /// A `u32`, which lies past the end of any block if an index is past the end of its array.
    fn offset_within_value(&mut self, bytes: &Bytes) -> Expr {
        let wide = |number: u32| Expr::literal(Scalar::Uint(64), number.into());
        let mut offset = wide(bytes.offset);
        for (dim, index) in bytes.dims.iter().zip(&bytes.indices) {
            let index = index.clone().convert(Scalar::U32).convert(Scalar::Uint(64));
            let is_inside = index.clone().compare(Binary::Lt, wide(dim.length.unwrap_or(u32::MAX)));
            let step = is_inside.select(index.binary(Binary::Mul, wide(dim.stride)), wide(u32::MAX));
            offset = offset.binary(Binary::Add, step);
        }
        self.materialize(Expr::builtin(Builtin::Min, vec![offset, wide(1 << 31)], Type::U64).convert(Scalar::U32))
    }

    /// The `unit` at `offset` of the block that `bytes` lie in. It is a fault if no field holds it.
    fn unit_of_block(&mut self, bytes: &Bytes, block: &Layout, offset: Expr, unit: Scalar) -> Result<Expr> {
        let found =
            Found { unit: self.function.temporary(Type::Scalar(unit)), is_found: self.function.temporary(Type::BOOL) };
        let offset = self.materialize(offset);
        self.push(StmtKind::Assign(found.unit.clone(), Expr::literal(unit, 0)));
        self.push(StmtKind::Assign(found.is_found.clone(), Expr::bool(false)));
        self.find_unit(bytes.memory.clone(), block, offset.clone(), &found)?;
        let message = "an untyped pointer reads byte {} of the block, which none of its fields holds";
        self.report_if(found.is_found.not(), Check::Bounds, &bytes.name, message, vec![offset]);
        Ok(found.unit)
    }

    /// Sets `found` if `offset` lies in `place`. An offset before its start has wrapped around, and so lies outside.
    fn find_unit(&mut self, place: Expr, layout: &Layout, offset: Expr, found: &Found) -> Result<()> {
        self.lowering.count_work(8)?;
        let split = |stride: u32| [Binary::Div, Binary::Rem].map(|op| offset.clone().binary(op, Expr::u32(stride)));
        let is_below = |value: &Expr, end: u32| value.clone().compare(Binary::Lt, Expr::u32(end));
        let (is_inside, part, part_layout, rest) = match *layout {
            Layout::Struct(ref fields) => {
                return (0..).zip(fields).try_for_each(|(index, (start, field))| {
                    let part = place.clone().part(index, self.types()).ok_or_else(mismatch)?;
                    let offset = self.materialize(offset.clone().binary(Binary::Sub, Expr::u32(*start)));
                    self.find_unit(part, field, offset, found)
                });
            }
            Layout::Plain(scalar, 1) => {
                let own = Scalar::Uint(scalar.bits());
                let bits = if place.ty.is_float() { place.bitcast(Type::Scalar(own)) } else { place.convert(own) };
                let shift = offset.clone().binary(Binary::Mul, Expr::u32(8)).convert(own);
                let unit = Expr::builtin(Builtin::Shr, vec![bits, shift], Type::Scalar(own));
                let unit = unit.convert(found.unit.ty.scalar().ok_or_else(mismatch)?);
                let then = [(&found.unit, unit), (&found.is_found, Expr::bool(true))];
                let then = then.map(|(place, value)| StmtKind::Assign(place.clone(), value).at(self.at));
                self.push(StmtKind::when(is_below(&offset, scalar.bytes()), then.into()));
                return Ok(());
            }
            Layout::Plain(scalar, count) => {
                let [index, rest] = split(scalar.bytes());
                (is_below(&index, count.into()), self.element(place, index)?, Layout::Plain(scalar, 1), rest)
            }
            Layout::Array { ref element, stride, length } => {
                let [index, rest] = split(stride);
                (is_below(&index, length.unwrap_or(0)), self.element(place, index)?, Layout::clone(element), rest)
            }
            Layout::Matrix { scalar, columns, rows, stride, row_major } => {
                let [line, rest] = split(stride.max(1));
                let [within, rest] =
                    [Binary::Div, Binary::Rem].map(|op| rest.clone().binary(op, Expr::u32(scalar.bytes())));
                let (column, row) = if row_major { (within, line) } else { (line, within) };
                let is_inside = is_below(&column, columns.into()).binary(Binary::And, is_below(&row, rows.into()));
                (is_inside, self.element(self.element(place, column)?, row)?, Layout::Plain(scalar, 1), rest)
            }
        };
        let then = self.nested(|builder| {
            let rest = builder.materialize(rest);
            builder.find_unit(part, &part_layout, rest, found)
        })?;
        self.push(StmtKind::when(is_inside, then));
        Ok(())
    }
}

/// The temporaries that a search of a block fills.
struct Found {
    unit: Expr,
    is_found: Expr,
}
