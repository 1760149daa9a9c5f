//! Puts the checks for undefined results and for NaNs around each operation that needs them.

use super::{hoist, name_of, non_finite, report, undefined};
use crate::ir::{
    Body, Builtin, Check, Expr, Function, Id, Local, Location, MemoryOp, Module, Op, Scalar, Stmt, StmtKind, Type,
    expand_stmts, walk_stmts,
};
use std::collections::HashMap;

pub fn run(function: &mut Function, module: &Module) {
    let destinations = destinations(function, module);
    let mut body = std::mem::take(&mut function.body);
    expand_stmts(&mut body, &mut |mut stmt, out| {
        let variable = destination(&stmt, &destinations, function, module).unwrap_or_default();
        let mut guard = Guard { function, module, variable, at: stmt.at, out };
        stmt.exprs_mut().into_iter().for_each(|expr| expr.rewrite(&mut |operation| guard.surround(operation)));
        out.push(stmt);
    });
    function.body = body;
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
        StmtKind::Eval(Expr { op: Op::Memory { op: MemoryOp::Store, path, .. }, .. }) => {
            Some(module.paths[*path].name.clone())
        }
        _ => None,
    }
}

/// Writes the checks that go before one statement.
struct Guard<'a> {
    function: &'a mut Function,
    module: &'a Module,
    variable: String,
    at: Location,
    out: &'a mut Body,
}

impl Guard<'_> {
    fn surround(&mut self, operation: &mut Expr) {
        let is_on = |check| self.module.checks.contains(&check);
        let watches_operands = is_on(Check::Undefined) && !undefined::hazards(operation).is_empty();
        let watches_result = is_on(Check::Nan) && non_finite::can_make(operation);
        if !(watches_operands || watches_result) {
            return;
        }
        // The checks repeat the operands.
        for operand in &mut operation.args {
            if !self.module.is_speculatable(operand) {
                hoist(operand, self.function, self.at, self.out);
            }
        }
        let (spelling, mut values) = (spell(operation), operation.args.clone());
        for (condition, reason) in watches_operands.then(|| undefined::hazards(operation)).into_iter().flatten() {
            let fault = self.report(Check::Undefined, &format!("`{spelling}` {reason}"), values.clone());
            self.out.push(self.when(condition.reduce(Builtin::Any), fault));
        }
        if watches_result {
            let operands_are_finite = non_finite::are_finite(&values);
            hoist(operation, self.function, self.at, self.out);
            values.push(operation.clone());
            let is_half = operation.ty.scalar() == Some(Scalar::F16);
            let message = format!("`{spelling}` gives {{}}{}", if is_half { " at 16 bits" } else { "" });
            let fault = self.when(operands_are_finite, self.report(Check::Nan, &message, values));
            self.out.push(self.when(non_finite::are_finite(std::slice::from_ref(operation)).not(), fault));
        }
    }

    fn report(&self, check: Check, message: &str, values: Vec<Expr>) -> Stmt {
        report(check, &self.variable, message, values, self.at)
    }

    fn when(&self, condition: Expr, then: Stmt) -> Stmt {
        StmtKind::when(condition, vec![then]).at(self.at)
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
            return format!("{{}} as {}", crate::names::type_name(scalar, &Default::default()));
        }
    };
    format!("{{}} {symbol} {{}}")
}
