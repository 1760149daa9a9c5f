//! Keeps the shadows of one function up to date, and checks them at each use.

use super::super::{name_of, report};
use super::parts::Parts;
use super::{Context, Origin, copies, inactive_lanes, is_aggregate, is_data, loop_variables, survey};
use crate::ir::{
    Body, Expr, Function, Global, Id, Label, Local, Location, Module, Op, Scalar, Space, Stmt, StmtKind, Type,
    free_label,
};
use std::collections::{BTreeMap, HashMap};

pub fn add(function: &mut Function, has_shadow_params: bool, module: &mut Module, context: &mut Context) {
    let in_loops = match context.origin {
        Origin::LoopVariable => loop_variables::find(function, module),
        _ => BTreeMap::new(),
    };
    let is_unset = |function: &Function, id: Id<Local>| {
        context.origin == Origin::Local && function.locals[id].is_variable && !function.locals[id].is_shadow
    };
    let starts_undefined = |id| is_unset(function, id) || in_loops.contains_key(&id);
    let shadowed = survey::find(function, has_shadow_params, &starts_undefined, module, context);
    let unset: Vec<_> = shadowed.iter().copied().filter(|&id| is_unset(function, id)).collect();
    let shadows = shadowed.iter().map(|&id| (id, add_shadow(id, context.origin, function))).collect();
    let mut body = std::mem::take(&mut function.body);
    let Label(next_label) = free_label(&body);
    let at = body.first().map_or(function.at, |stmt| stmt.at);
    let (result, origins) = (None, HashMap::new());
    let mut pass = Pass { function, module, context, shadows, in_loops, result, origins, next_label, at };
    if has_shadow_params {
        pass.add_parameters();
    }
    let mut start = Vec::new();
    unset.into_iter().for_each(|id| pass.fill(id, &mut start));
    pass.body(&mut body);
    start.extend(body);
    function.body = start;
}

fn add_shadow(id: Id<Local>, origin: Origin, function: &mut Function) -> Expr {
    let Local { ty, is_variable, .. } = function.locals[id];
    // Unless it is set when the function starts, it must last from one iteration to the next as its local does.
    let is_variable = is_variable && origin != Origin::Local;
    let shadow = function.locals.add(Local { is_variable, is_shadow: true, ..Local::temporary(ty) });
    function.local(shadow)
}

struct Pass<'a> {
    function: &'a mut Function,
    module: &'a mut Module,
    context: &'a mut Context,
    shadows: HashMap<Id<Local>, Expr>,
    /// The variables that each iteration of a loop starts without.
    in_loops: BTreeMap<Id<Local>, Label>,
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
        if self.context.returns_shadow(self.function.result, self.module) {
            let result = self.function.locals.add(Local { is_shadow: true, ..Local::temporary(self.function.result) });
            self.result = Some(self.function.local(result));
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

    fn parts(&mut self) -> Parts<'_> {
        Parts { function: self.function, types: &self.module.types, next_label: &mut self.next_label, at: self.at }
    }

    /// Marks all of a local as undefined, if it has a shadow.
    fn fill(&mut self, id: Id<Local>, out: &mut Body) {
        if let Some(shadow) = self.shadows.get(&id).cloned() {
            self.parts().fill(shadow, out);
        }
    }

    fn body(&mut self, body: &mut Body) {
        for mut stmt in std::mem::take(body) {
            self.at = stmt.at;
            let chosen =
                (self.context.origin == Origin::InactiveLane).then(|| inactive_lanes::chosen_by(&stmt, self.module));
            let (mut at_start, mut after) = (Body::new(), Body::new());
            match (&mut stmt.kind, chosen.flatten()) {
                (StmtKind::Assign(place, value), _) => self.assignment(place, value, body),
                (StmtKind::Return(Some(value)), _) => self.store(self.result.clone(), value, body),
                // These only check an index or show a value.
                (StmtKind::Eval(place @ Expr { op: Op::Index { .. }, .. }), _) => drop(self.evaluate(place, body)),
                (StmtKind::Eval(Expr { op: Op::Report { .. }, .. }), _) => {}
                (StmtKind::If { condition, .. }, Some(chosen)) => {
                    if let Some(mut is_undefined) = self.evaluate(condition, body) {
                        super::super::hoist(&mut is_undefined, self.function, self.at, body);
                        let mut then = Body::new();
                        chosen.into_iter().for_each(|local| self.fill(local, &mut then));
                        after.push(StmtKind::when(is_undefined, then).at(self.at));
                    }
                }
                (&mut StmtKind::Loop { label, .. }, _) => {
                    let own: Vec<_> =
                        self.in_loops.iter().filter(|(_, its)| **its == label).map(|(id, _)| *id).collect();
                    own.into_iter().for_each(|id| self.fill(id, &mut at_start));
                }
                _ => stmt.exprs_mut().into_iter().for_each(|expr| self.store(None, expr, body)),
            }
            for inner in stmt.bodies_mut() {
                self.body(inner);
                inner.splice(..0, at_start.drain(..));
            }
            body.push(stmt);
            body.append(&mut after);
        }
    }

    fn assignment(&mut self, place: &mut Expr, value: &mut Expr, out: &mut Body) {
        let shadow = self.evaluate(place, out);
        if let (Some(target), Some(origin)) = (place.as_local(), shadow.as_ref().and(self.origin(value))) {
            self.origins.insert(target, origin);
        }
        // A payload may pass on parts that its reader ignores.
        let is_taken_whole = |global: &Global| global.space == Space::Output && global.ray_role.is_none();
        let is_output = matches!(place.root().op, Op::Global(id) if is_taken_whole(&self.module.globals[id]));
        if shadow.is_none() && is_output && is_aggregate(value.ty, self.module) {
            if let Some(shadow) = self.evaluate(value, out) {
                self.check(value, shadow, out);
            }
        } else {
            self.store(shadow, value, out);
        }
    }

    /// Follows the assignment of `value` to a place whose shadow is `place`. If there is no shadow, the
    /// value counts as used, and is checked.
    fn store(&mut self, place: Option<Expr>, value: &mut Expr, out: &mut Body) {
        if let Op::Call(callee, at) = value.op {
            return self.call(callee, at, value, place, out);
        }
        match (place, self.evaluate(value, out)) {
            (Some(place), shadow) => out.push(self.assign(place, shadow)),
            (None, Some(shadow)) if !is_aggregate(value.ty, self.module) => self.check(value, shadow, out),
            (None, _) => {}
        }
    }

    /// Checks the operands that `value` uses, and gives its shadow unless all of it is defined.
    fn evaluate(&mut self, value: &mut Expr, out: &mut Body) -> Option<Expr> {
        match value.op {
            Op::Local(local) => return self.shadows.get(&local).cloned(),
            Op::Global(id) => {
                return self.context.globals.get(&id).map(|&id| Expr { op: Op::Global(id), ..value.clone() });
            }
            _ => {}
        }
        let mut shadows = Vec::new();
        for position in 0..value.args.len() {
            if self.context.passes_on(value, position) {
                shadows.push(self.evaluate(&mut value.args[position], out));
            } else {
                self.store(None, &mut value.args[position], out);
                shadows.push(None);
            }
        }
        let is_computed = |position: usize| shadows[position].is_some() && !copies(&value.op, position);
        if self.context.origin == Origin::InactiveLane
            && (inactive_lanes::reads_one_lane(&value.op) || (0..shadows.len()).any(is_computed))
        {
            return Some(inactive_lanes::shadow_of(value, shadows, self.function, self.at, out));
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
    fn call(&mut self, callee: Id<Function>, at: Location, call: &mut Expr, result: Option<Expr>, out: &mut Body) {
        let shadows: Vec<_> = call.args.iter_mut().map(|argument| self.evaluate(argument, out)).collect();
        let returns_shadow = self.context.returns_shadow(call.ty, self.module);
        out.extend(result.clone().map(|result| self.assign(result, None)));
        if shadows.iter().all(Option::is_none) && !(returns_shadow && result.is_some()) {
            return;
        }
        let arguments = call.args.iter().map(|argument| argument.ty).zip(shadows);
        let mut passed: Vec<_> = arguments.filter(|(ty, _)| is_data(*ty, self.module)).collect();
        passed.extend(returns_shadow.then_some((call.ty, result)));
        for (ty, shadow) in passed {
            // A place, since the variant may take it by reference.
            call.args.push(shadow.unwrap_or_else(|| {
                let spare = self.function.temporary(ty);
                out.push(self.assign(spare.clone(), None));
                spare
            }));
        }
        call.op = Op::Call(self.context.variant_of(callee, self.module), at);
    }

    fn check(&mut self, value: &Expr, shadow: Expr, out: &mut Body) {
        let origin = self.context.origin;
        let (message, values) = match value.ty {
            Type::Vector(..) => (
                format!("these components are used, but {}: {{}}", origin.problem("them")),
                vec![shadow.clone().convert(Scalar::Bool)],
            ),
            Type::Struct(_) | Type::Array(_) => {
                (format!("it is output, but {}", origin.problem("a part of it")), vec![])
            }
            _ => (format!("the value is used, but {}", origin.problem("it")), vec![]),
        };
        let fault = report(origin.check(), &self.origin(value).unwrap_or_default(), &message, values, self.at);
        let is_undefined = self.parts().any(shadow, out);
        out.push(StmtKind::when(is_undefined, vec![fault]).at(self.at));
    }

    /// The variable that a value which may be undefined comes from.
    fn origin(&self, value: &Expr) -> Option<String> {
        let mut origin = value.is_place().then(|| name_of(value, self.function, self.module)).flatten();
        self.context.sources(value, &mut |source| {
            if let Some(local) = source.as_local().filter(|local| origin.is_none() && self.shadows.contains_key(local))
            {
                origin = name_of(source, self.function, self.module).or_else(|| self.origins.get(&local).cloned());
            }
        });
        origin
    }
}
