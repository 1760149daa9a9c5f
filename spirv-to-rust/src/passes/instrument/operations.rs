//! Puts the checks for undefined results and for NaNs around each operation that needs them.
//!
//! An operation becomes a call of a private function that has it and its checks. There is one such function
//! for each operator and types, so a checked shader is hardly longer than a plain one, and builds as quickly.

use super::{name_of, non_finite, undefined, variation};
use crate::ir::{
    Binary, Body, Builtin, Check, CheckedOp, Expr, Function, Id, Local, Location, MemoryOp, Module, Op, Operation,
    Scalar, Space, Stmt, StmtKind, Type, rewrite_bodies, walk_stmts,
};
use crate::names::type_name;
use crate::passes::dead_code::count_reads;
use std::collections::{HashMap, HashSet};

pub fn run(module: &mut Module, varies: bool) {
    let mut outliner = Outliner { module, varies, functions: HashMap::new(), added: Vec::new(), sites: HashMap::new() };
    for id in outliner.module.callees_first.clone() {
        let mut function = std::mem::replace(&mut outliner.module.functions[id], Function::new(Location::default()));
        outliner.function(id, &mut function);
        outliner.module.functions[id] = function;
    }
    let added = outliner.added;
    module.callees_first.splice(..0, added);
}

type Destinations = HashMap<Id<Local>, String>;

/// For each temporary, the source's variable that its value goes into.
fn destinations(function: &Function, module: &Module) -> Destinations {
    let mut stmts = Vec::new();
    walk_stmts(&function.body, &mut |stmt| stmts.push(stmt));
    let mut destinations = Destinations::new();
    for stmt in stmts.into_iter().rev() {
        if let Some(name) = destination(stmt, &destinations, function, module)
            && let Some(value) = stmt.exprs().pop()
        {
            value.walk(&mut |part| destinations.extend(part.as_local().map(|local| (local, name.clone()))));
        }
    }
    destinations
}

fn destination(stmt: &Stmt, known: &Destinations, function: &Function, module: &Module) -> Option<String> {
    match &stmt.kind {
        StmtKind::Assign(place, _) => {
            name_of(place, function, module).or_else(|| known.get(&place.root().as_local()?).cloned())
        }
        StmtKind::Eval(Expr {
            op: Op::Memory { op: MemoryOp::Store | MemoryOp::StoreMatrix(_), path, .. }, ..
        }) => Some(module.paths[*path].name.clone()),
        _ => None,
    }
}

struct Outliner<'a> {
    module: &'a mut Module,
    /// Whether `assert_portable` can vary the results.
    varies: bool,
    /// By `specialized`, which spells out the operation and its types.
    functions: HashMap<String, Id<Function>>,
    added: Vec<Id<Function>>,
    sites: HashMap<Operation, u32>,
}

impl Outliner<'_> {
    fn function(&mut self, id: Id<Function>, function: &mut Function) {
        let (destinations, reads) = (destinations(function, self.module), count_reads(function));
        let mut body = std::mem::take(&mut function.body);
        rewrite_bodies(&mut body, &mut |body| {
            let (mut products, mut fused) = (variation::Products::default(), HashSet::new());
            for stmt in body.iter_mut() {
                let variable = destination(stmt, &destinations, function, self.module).unwrap_or_default();
                let operation = Operation { at: stmt.at, function: id, variable };
                let is_precise = stmt.assigned().is_some_and(|local| function.locals[local].is_precise);
                let plain = self.varies.then(|| stmt.clone_if_flat()).flatten();
                let product = plain.as_ref().filter(|_| !is_precise).and_then(|stmt| products.summed_in(stmt));
                for expr in stmt.exprs_mut() {
                    expr.rewrite(&mut |part| {
                        if !part.args.iter().any(|operand| is_shadow(operand, function, self.module)) {
                            self.outline(part, &operation, is_precise);
                        }
                    });
                }
                if let (Some((position, factors, product)), Some(Stmt { kind: StmtKind::Assign(_, sum), .. })) =
                    (product, &plain)
                    && let StmtKind::Assign(_, call) = &mut stmt.kind
                {
                    // The call computes the product again, so a temporary that only the sum reads can go.
                    let own = sum.args[position].as_local().filter(|local| reads[local.index()] == 1);
                    fused.extend(own.filter(|&local| function.locals[local].source_name.is_empty()));
                    *call = self.fuse(call, sum, position, &factors, &product);
                }
                products.note(plain.as_ref(), stmt, is_precise, self.module);
            }
            body.retain(|stmt| stmt.assigned().is_none_or(|local| !fused.contains(&local)));
        });
        function.body = body;
    }

    fn is_on(&self, check: Check) -> bool {
        self.module.checks.contains(&check)
    }

    fn hazards(&self, operation: &Expr) -> Vec<undefined::Hazard> {
        undefined::hazards(operation).into_iter().filter(|hazard| self.is_on(hazard.check)).collect()
    }

    fn outline(&mut self, operation: &mut Expr, site: &Operation, is_precise: bool) {
        let is_needed = self.is_on(Check::Nan) && non_finite::can_make(operation)
            || self.is_on(Check::NanFromInfinity) && non_finite::can_make_nan(operation)
            || self.varies && variation::is_variable(operation)
            || matches!(operation.op, Op::Builtin(_) | Op::Convert | Op::Binary(Binary::Rem))
                && !self.hazards(operation).is_empty();
        if !is_needed {
            return;
        }
        let site = &Operation { at: site.at.as_site(), ..site.clone() };
        let site = *self.sites.entry(site.clone()).or_insert_with(|| {
            self.module.operations.push(site.clone());
            self.module.operations.len() as u32 - 1
        });
        let mut template = operation.take();
        let is_precise = is_precise && self.varies && variation::may_fuse(&template);
        // The operator takes only a literal divisor.
        if template.op == Op::Binary(Binary::Rem) {
            template.op = Op::Builtin(Builtin::Rem);
        }
        let is_shift = matches!(template.op, Op::Builtin(Builtin::Shl | Builtin::Shr));
        let (name, ty) = (word_for(&template), template.ty);
        let (mut function, mut args) = (new_function(ty), Vec::new());
        for (position, mut operand) in template.args.iter_mut().enumerate() {
            // Lowering gives a shift's count the value's type, and the check needs it as it was.
            if is_shift && position == 1 && operand.op == Op::Convert {
                operand = &mut operand.args[0];
            }
            let parameter = add_parameter(&mut function, ["x", "y", "z", "w"][position], operand.ty);
            args.push(std::mem::replace(operand, parameter));
        }
        let name = format!("{}{name} {}", if is_precise { "precise " } else { "" }, self.types_of(&args));
        let callee = self.add(name, function, |this, function| this.checked_body(function, &template, is_precise));
        args.push(Expr::u32(site));
        *operation = Expr::new(Op::Call(callee, Location::default()), args, ty);
    }

    /// The types of some operands as words, or just one word if they are all alike.
    fn types_of(&self, operands: &[Expr]) -> String {
        let mut names: Vec<_> = operands.iter().map(|it| type_name(it.ty, &self.module.types).to_lowercase()).collect();
        if names.iter().all(|name| *name == names[0]) {
            names.truncate(1);
        }
        names.join(" ")
    }

    /// The function of this name. If it is new, it is `function` with the body that `fill` gives.
    fn add(
        &mut self,
        name: String,
        mut function: Function,
        fill: impl FnOnce(&Self, &mut Function) -> Body,
    ) -> Id<Function> {
        if let Some(&id) = self.functions.get(&name) {
            return id;
        }
        function.body = fill(self, &mut function);
        let id = self.module.functions.add(Function { specialized: Some(name.clone()), ..function });
        self.functions.insert(name, id);
        self.added.push(id);
        id
    }

    fn checked_body(&self, function: &mut Function, operation: &Expr, is_precise: bool) -> Body {
        let site = add_parameter(function, "operation", Type::U32);
        let (spelling, operands, result) = (spell(operation), &operation.args, add_result(function));
        let report = |check, message: String, values: &[Expr]| {
            let op = Op::Checked(CheckedOp::Report { check, message: message.into() });
            let values = values.iter().cloned().map(Expr::widened);
            StmtKind::Eval(Expr::new(op, [site.clone()].into_iter().chain(values).collect(), Type::Void))
        };
        let mut body = Vec::new();
        for undefined::Hazard { check, condition, reason } in self.hazards(operation) {
            body.push(when(condition.reduce(Builtin::Any), report(check, format!("`{spelling}` {reason}"), operands)));
        }
        body.push(StmtKind::Assign(result.clone(), operation.clone()));
        if self.varies && variation::is_variable(operation) {
            let is_varied = Expr::new(Op::Checked(CheckedOp::IsVaried), vec![site.clone()], Type::BOOL);
            body.push(when(
                is_varied,
                StmtKind::Assign(result.clone(), variation::varied(operation, is_precise, self.module)),
            ));
        }
        let is_half = operation.ty.scalar() == Some(Scalar::F16);
        let gives = |check| {
            let message = format!("`{spelling}` gives {{}}{}", if is_half { " at 16 bits" } else { "" });
            report(check, message, &[operands, std::slice::from_ref(&result)].concat())
        };
        let mut if_not_finite = Vec::new();
        if self.is_on(Check::Nan) && non_finite::can_make(operation) {
            if_not_finite.push(when(non_finite::are_finite(operands), gives(Check::Nan)));
        }
        if self.is_on(Check::NanFromInfinity) && non_finite::can_make_nan(operation) {
            if_not_finite
                .push(when(non_finite::is_nan_from_infinity(operands, &result), gives(Check::NanFromInfinity)));
        }
        if !if_not_finite.is_empty() {
            body.push(StmtKind::when(
                non_finite::are_finite(std::slice::from_ref(&result)).not(),
                located(if_not_finite),
            ));
        }
        body.push(StmtKind::Return(Some(result)));
        located(body)
    }

    /// One call in the place of `call`, which is the checked `sum`, and of `product`, which is the checked
    /// product of `factors` that the sum has at `position`.
    fn fuse(&mut self, call: &Expr, sum: &Expr, position: usize, factors: &[Expr], product: &Expr) -> Expr {
        let operands = [factors, std::slice::from_ref(&sum.args[1 - position])].concat();
        let order = if position == 0 { format!("mul {}", word_for(sum)) } else { format!("{} mul", word_for(sum)) };
        let name = format!("{order} {}", self.types_of(&operands));
        let callee = self.add(name, new_function(sum.ty), |this, function| {
            let [x, y, z] = [0, 1, 2].map(|at| add_parameter(function, ["x", "y", "z"][at], operands[at].ty));
            let sites = ["product", "sum"].map(|name| add_parameter(function, name, Type::U32));
            let (rounded, result) = (function.temporary(product.ty), add_result(function));
            let mut terms = vec![z.clone(), sites[1].clone()];
            terms.insert(position, rounded.clone());
            let fused = variation::fused(sum, position, [x.clone(), y.clone(), z]);
            let fuses = Expr::new(Op::Checked(CheckedOp::Fuses), vec![], Type::BOOL);
            let is_varied = Expr::new(Op::Checked(CheckedOp::IsVaried), vec![sites[1].clone()], Type::BOOL);
            let if_fused = StmtKind::Assign(result.clone(), variation::flushed(fused, this.module));
            located(vec![
                StmtKind::Assign(rounded, Expr { args: vec![x, y, sites[0].clone()], ..product.clone() }),
                StmtKind::Assign(result.clone(), Expr { args: terms, ..call.clone() }),
                when(is_varied, when(fuses, if_fused)),
                StmtKind::Return(Some(result)),
            ])
        });
        let sites = [product, call].map(|call| call.args[2].clone());
        Expr::new(Op::Call(callee, Location::default()), [&operands[..], &sites].concat(), sum.ty)
    }
}

fn is_shadow(value: &Expr, function: &Function, module: &Module) -> bool {
    match value.op {
        Op::Local(id) => function.locals[id].is_shadow,
        Op::Global(id) => module.globals[id].space == Space::Shadow,
        Op::Part(_) | Op::Index { .. } | Op::Swizzle(_) => is_shadow(&value.args[0], function, module),
        _ => false,
    }
}

fn new_function(result: Type) -> Function {
    Function { source_name: "checked".into(), result, is_operation: true, ..Function::new(Location::default()) }
}

fn add_parameter(function: &mut Function, name: &str, ty: Type) -> Expr {
    let id = function.locals.add(Local { source_name: name.into(), ..Local::temporary(ty) });
    function.params.push(id);
    function.local(id)
}

fn add_result(function: &mut Function) -> Expr {
    let id = function.locals.add(Local { source_name: "result".into(), ..Local::temporary(function.result) });
    function.local(id)
}

fn located(stmts: Vec<StmtKind>) -> Body {
    stmts.into_iter().map(|stmt| stmt.at(Location::default())).collect()
}

fn when(condition: Expr, then: StmtKind) -> StmtKind {
    StmtKind::when(condition, located(vec![then]))
}

/// What a function's name calls the operation.
fn word_for(operation: &Expr) -> String {
    match operation.op {
        Op::Binary(op) => format!("{op:?}").to_lowercase(),
        Op::Builtin(builtin) => builtin.name().into(),
        _ => format!("{} from", type_name(operation.ty, &Default::default()).to_lowercase()),
    }
}

/// The operation as a shader would write it, with `{}` for each operand.
fn spell(operation: &Expr) -> String {
    let symbol = match operation.op {
        Op::Binary(op) => op.symbol(),
        Op::Builtin(Builtin::Div) => "/",
        Op::Builtin(Builtin::Rem | Builtin::Modulo) if operation.ty.is_integer() => "%",
        Op::Builtin(Builtin::Shl) => "<<",
        Op::Builtin(Builtin::Shr) => ">>",
        Op::Builtin(builtin) => return format!("{}({})", builtin.name(), vec!["{}"; operation.args.len()].join(", ")),
        _ => {
            let scalar = operation.ty.scalar().map_or(Type::Void, Type::Scalar);
            return format!("{{}} as {}", type_name(scalar, &Default::default()));
        }
    };
    format!("{{}} {symbol} {{}}")
}
