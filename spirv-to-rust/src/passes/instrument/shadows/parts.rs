//! Statements that go through all the parts of a shadow.

use super::super::columns;
use crate::ir::{Binary, Body, Builtin, Expr, Function, Label, Location, Op, Scalar, StmtKind, Type, Types};

/// Whether any scalar is 1 in the shadow of a scalar, a vector or a matrix.
pub fn any(shadow: &Expr) -> Expr {
    let each = columns(shadow).into_iter().map(|column| column.convert(Scalar::Bool).reduce(Builtin::Any));
    each.reduce(|any, next| any.binary(Binary::Or, next)).unwrap_or(Expr::bool(false))
}

pub struct Parts<'a> {
    pub function: &'a mut Function,
    pub types: &'a Types,
    pub next_label: &'a mut u32,
    pub at: Location,
}

impl Parts<'_> {
    /// Marks all of a shadow as undefined.
    pub fn fill(&mut self, shadow: Expr, out: &mut Body) {
        self.each(shadow, out, &|part| StmtKind::Assign(part.clone(), Expr::number(part.ty, 1)));
    }

    /// Whether any part of a shadow is undefined. Statements that find it out are added to `out`.
    pub fn any(&mut self, mut shadow: Expr, out: &mut Body) -> Expr {
        if shadow.ty.scalar().is_some() {
            return any(&shadow);
        }
        if !shadow.is_place() {
            super::super::hoist(&mut shadow, self.function, self.at, out);
        }
        let found = self.function.temporary(Type::BOOL);
        out.push(StmtKind::Assign(found.clone(), Expr::bool(false)).at(self.at));
        self.each(shadow, out, &|part| StmtKind::Assign(found.clone(), found.clone().binary(Binary::Or, any(&part))));
        found
    }

    /// Adds the statement that `visit` gives for each scalar or vector in `place`.
    fn each(&mut self, place: Expr, out: &mut Body, visit: &dyn Fn(Expr) -> StmtKind) {
        let (at, types) = (self.at, self.types);
        let count = types.part_count(place.ty).unwrap_or(0);
        match (place.ty, types.elements(place.ty)) {
            (Type::Scalar(_) | Type::Vector(..), _) => out.push(visit(place).at(at)),
            (Type::Array(_) | Type::Cooperative(_), Some((element, _))) => {
                let mut count = Expr::u32(count);
                if let Type::Cooperative(matrix) = place.ty {
                    count = matrix.length(at);
                    super::super::hoist(&mut count, self.function, at, out);
                }
                let (index, label) = (self.function.temporary(Type::U32), Label(*self.next_label));
                *self.next_label += 1;
                let is_done = index.clone().compare(Binary::Ge, count);
                let mut body = vec![StmtKind::when(is_done, vec![StmtKind::Exit(label).at(at)]).at(at)];
                let step = Op::Index { name: "".into(), at };
                self.each(Expr::new(step, vec![place, index.clone()], element), &mut body, visit);
                body.push(StmtKind::Assign(index.clone(), index.clone().binary(Binary::Add, Expr::u32(1))).at(at));
                out.push(StmtKind::Assign(index, Expr::u32(0)).at(at));
                out.push(StmtKind::Loop { label, condition: None, body }.at(at));
            }
            _ => (0..count)
                .filter_map(|index| place.clone().part(index, types))
                .for_each(|part| self.each(part, out, visit)),
        }
    }
}
