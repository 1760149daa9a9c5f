//! Keeps the shadows of one function up to date, and checks them at each use.

use super::super::{columns, name_of, report};
use super::{Variants, copies, is_aggregate, is_data, maybe_unset, sources, with_shadow_params};
use crate::ir::{
    Binary, Body, Builtin, Check, Expr, Function, Id, Label, Local, Location, Module, Op, Scalar, Stmt, StmtKind, Type,
    free_label,
};
use std::collections::HashMap;

pub fn add(function: &mut Function, has_shadow_params: bool, module: &mut Module, variants: &mut Variants) {
    let maybe_unset = maybe_unset::find(function, has_shadow_params, module);
    let shadows = maybe_unset.iter().map(|&id| (id, function.temporary(function.locals[id].ty))).collect();
    let mut body = std::mem::take(&mut function.body);
    let Label(next_label) = free_label(&body);
    let at = body.first().map_or(function.at, |stmt| stmt.at);
    let mut pass = Pass { function, module, variants, shadows, result: None, origins: HashMap::new(), next_label, at };
    if has_shadow_params {
        pass.add_parameters();
    }
    let mut start = Vec::new();
    for id in maybe_unset {
        if pass.function.locals[id].is_variable {
            pass.unset(pass.shadows[&id].clone(), &mut start);
        }
    }
    pass.body(&mut body);
    start.extend(body);
    function.body = start;
}

struct Pass<'a> {
    function: &'a mut Function,
    module: &'a mut Module,
    variants: &'a mut Variants,
    shadows: HashMap<Id<Local>, Expr>,
    /// In a variant, the shadow of the result.
    result: Option<Expr>,
    /// The variable that each temporary was loaded from.
    origins: HashMap<Id<Local>, String>,
    next_label: u32,
    at: Location,
}

impl Pass<'_> {
    fn add_parameters(&mut self) {
        let params = self.function.params.iter().filter_map(|id| Some((self.shadows.get(id)?, id)));
        let mut shadows: Vec<_> =
            params.map(|(shadow, &id)| (shadow.clone(), self.function.locals[id].by_ref)).collect();
        if is_aggregate(self.function.result, self.module) {
            self.result = Some(self.function.temporary(self.function.result));
            shadows.extend(self.result.clone().map(|result| (result, true)));
        }
        for (id, by_ref) in shadows.into_iter().filter_map(|(shadow, by_ref)| Some((shadow.as_local()?, by_ref))) {
            self.function.locals[id].by_ref = by_ref;
            self.function.params.push(id);
        }
    }

    fn assign(&self, place: Expr, value: Option<Expr>) -> Stmt {
        let value = value.unwrap_or_else(|| Expr::zero(place.ty));
        StmtKind::Assign(place, value).at(self.at)
    }

    /// Marks all of a shadow as unset.
    fn unset(&mut self, place: Expr, out: &mut Body) {
        let (ty, types) = (place.ty, &self.module.types);
        let count = types.part_count(ty).unwrap_or(0);
        match (ty, types.elements(ty)) {
            (Type::Scalar(_) | Type::Vector(..), _) => out.push(self.assign(place, Some(Expr::number(ty, 1)))),
            (Type::Array(_), Some((element, _))) => {
                let (index, label) = (self.function.temporary(Type::U32), Label(self.next_label));
                self.next_label += 1;
                let is_done = index.clone().compare(Binary::Ge, Expr::u32(count));
                let mut body = vec![StmtKind::when(is_done, vec![StmtKind::Exit(label).at(self.at)]).at(self.at)];
                let step = Op::Index { name: "".into(), at: self.at };
                self.unset(Expr::new(step, vec![place, index.clone()], element), &mut body);
                body.push(self.assign(index.clone(), Some(index.clone().binary(Binary::Add, Expr::u32(1)))));
                out.extend([self.assign(index, None), StmtKind::Loop { label, condition: None, body }.at(self.at)]);
            }
            _ => {
                let parts: Vec<_> = (0..count).filter_map(|index| place.clone().part(index, types)).collect();
                parts.into_iter().for_each(|part| self.unset(part, out));
            }
        }
    }

    fn body(&mut self, body: &mut Body) {
        for mut stmt in std::mem::take(body) {
            self.at = stmt.at;
            match &mut stmt.kind {
                StmtKind::Assign(place, value) => {
                    let shadow = self.evaluate(place, body);
                    if let (Some(target), Some(origin)) = (place.as_local(), shadow.as_ref().and(self.origin(value))) {
                        self.origins.insert(target, origin);
                    }
                    self.store(shadow, value, body);
                }
                StmtKind::Return(Some(value)) => self.store(self.result.clone(), value, body),
                _ => stmt.exprs_mut().into_iter().for_each(|expr| self.store(None, expr, body)),
            }
            stmt.bodies_mut().into_iter().for_each(|inner| self.body(inner));
            body.push(stmt);
        }
    }

    /// Follows the assignment of `value` to a place whose shadow is `place`. If there is no shadow, the
    /// value counts as used, and is checked.
    fn store(&mut self, place: Option<Expr>, value: &mut Expr, out: &mut Body) {
        if let Op::Call(callee) = value.op {
            return self.call(callee, value, place, out);
        }
        match (place, self.evaluate(value, out)) {
            (Some(place), shadow) => out.push(self.assign(place, shadow)),
            (None, Some(shadow)) if !is_aggregate(value.ty, self.module) => out.push(self.check(value, &shadow)),
            (None, _) => {}
        }
    }

    /// Checks the operands that `value` uses, and gives its shadow unless all of it is set.
    fn evaluate(&mut self, value: &mut Expr, out: &mut Body) -> Option<Expr> {
        if let Some(local) = value.as_local() {
            return self.shadows.get(&local).cloned();
        }
        let mut shadows = Vec::new();
        for (position, operand) in value.args.iter_mut().enumerate() {
            if copies(&value.op, position) {
                shadows.push(self.evaluate(operand, out));
            } else {
                self.store(None, operand, out);
                shadows.push(None);
            }
        }
        shadows.iter().any(Option::is_some).then(|| {
            let operands = value.args.iter().zip(shadows).enumerate().map(|(position, (operand, shadow))| {
                shadow.unwrap_or_else(|| {
                    if copies(&value.op, position) { Expr::zero(operand.ty) } else { operand.clone() }
                })
            });
            Expr::new(value.op.clone(), operands.collect(), value.ty)
        })
    }

    /// `result` is the shadow of the place that the result goes to.
    fn call(&mut self, callee: Id<Function>, call: &mut Expr, result: Option<Expr>, out: &mut Body) {
        let shadows: Vec<_> = call.args.iter_mut().map(|argument| self.evaluate(argument, out)).collect();
        let gives_aggregate = is_aggregate(call.ty, self.module);
        out.extend(result.clone().map(|result| self.assign(result, None)));
        if shadows.iter().all(Option::is_none) && !(gives_aggregate && result.is_some()) {
            return;
        }
        let arguments = call.args.iter().map(|argument| argument.ty).zip(shadows);
        let mut passed: Vec<_> = arguments.filter(|(ty, _)| is_data(*ty, self.module)).collect();
        passed.extend(gives_aggregate.then_some((call.ty, result)));
        for (ty, shadow) in passed {
            // A place, since the variant may take it by reference.
            call.args.push(shadow.unwrap_or_else(|| {
                let spare = self.function.temporary(ty);
                out.push(self.assign(spare.clone(), None));
                spare
            }));
        }
        call.op = Op::Call(with_shadow_params(callee, self.module, self.variants));
    }

    fn check(&self, value: &Expr, shadow: &Expr) -> Stmt {
        let is_unset = columns(shadow).into_iter().map(|column| column.convert(Scalar::Bool).reduce(Builtin::Any));
        let is_unset = is_unset.reduce(|any, next| any.binary(Binary::Or, next)).unwrap_or(Expr::bool(false));
        let (message, values) = match value.ty {
            Type::Vector(..) => (
                "these components are used, but nothing has written them: {}",
                vec![shadow.clone().convert(Scalar::Bool)],
            ),
            _ => ("the value is used, but nothing has written it", vec![]),
        };
        let variable = self.origin(value).unwrap_or_default();
        StmtKind::when(is_unset, vec![report(Check::Uninitialized, &variable, message, values, self.at)]).at(self.at)
    }

    /// The variable that a value which may be unset comes from.
    fn origin(&self, value: &Expr) -> Option<String> {
        let mut origin = value.is_place().then(|| name_of(value, self.function, self.module)).flatten();
        sources(value, &mut |source| {
            if let Some(local) = source.as_local().filter(|local| origin.is_none() && self.shadows.contains_key(local))
            {
                origin = name_of(source, self.function, self.module).or_else(|| self.origins.get(&local).cloned());
            }
        });
        origin
    }
}
