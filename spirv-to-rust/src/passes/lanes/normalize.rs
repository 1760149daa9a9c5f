//! Rewrites a function, without changing its meaning, so that masking has fewer cases.
//!
//! - The only `return` is the last statement.
//! - An `if` whose first arm ends in a jump has no second arm.
//! - A call is the whole value of a `let` or a whole statement, and what it takes by reference has no `Index`.
//! - An assignment changes nothing but its place. If that has an `Index`, each index is a local or
//!   a literal, and so is the value.
//! - An `if` that only copies scalars is a `Select` for each, which needs no mask.
//! - A loop has a counter of its own (see `counters`).

use crate::ir::{
    Body, Expr, Function, Location, Module, Op, Stmt, StmtKind, Type, expand_stmts, free_label, walk_stmts,
};
use crate::names::snake_case;
use crate::passes::declare::mark_mutable;

/// The parameters of the closures that emitters print.
const RESERVED: [&str; 3] = ["lane", "at", "change"];

pub fn run(scalar: &Function, module: &Module) -> Function {
    let mut function = scalar.clone();
    for local in function.locals.values_mut().filter(|local| RESERVED.contains(&&*snake_case(&local.source_name))) {
        local.source_name = format!("own_{}", snake_case(&local.source_name));
    }
    let mut body = std::mem::take(&mut function.body);
    merge_returns(&mut body, &mut function);
    expand_stmts(&mut body, &mut |stmt, out| {
        Splitter { function: &mut function, module, at: stmt.at, out }.statement(stmt);
    });
    function.body = body;
    super::counters::run(&mut function);
    mark_mutable(&mut function, module);
    function
}

/// Declares a temporary with this value, and gives the expression that names it.
pub fn declare_temporary(value: Expr, function: &mut Function, at: Location, out: &mut Body) -> Expr {
    let temporary = Expr { is_varying: value.is_varying, ..function.temporary(value.ty) };
    let id = temporary.as_local().expect("a temporary is a local");
    function.locals[id].is_varying = value.is_varying;
    out.push(StmtKind::Let(id, value).at(at));
    temporary
}

fn merge_returns(body: &mut Body, function: &mut Function) {
    let is_return = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Return(_));
    let mut returns = 0;
    walk_stmts(body, &mut |stmt| returns += usize::from(is_return(stmt)));
    let ends_well = function.result == Type::Void || body.last().is_some_and(is_return);
    if ends_well && returns == usize::from(body.last().is_some_and(is_return)) {
        return;
    }
    let (label, at, mut inner) = (free_label(body), function.at, std::mem::take(body));
    let result =
        (function.result != Type::Void).then(|| declare_temporary(Expr::zero(function.result), function, at, body));
    expand_stmts(&mut inner, &mut |stmt, out| match stmt.kind {
        StmtKind::Return(value) => {
            out.extend(result.clone().zip(value).map(|(result, value)| StmtKind::Assign(result, value).at(stmt.at)));
            out.push(StmtKind::Exit(label).at(stmt.at));
        }
        _ => out.push(stmt),
    });
    body.push(StmtKind::Block { label, body: inner }.at(at));
    body.extend(result.map(|result| StmtKind::Return(Some(result)).at(at)));
}

/// Whether it only copies scalar variables, as the search for a minimum does.
fn only_moves_scalars(body: &[Stmt]) -> bool {
    let is_scalar_local = |expr: &Expr| expr.as_local().is_some() && matches!(expr.ty, Type::Scalar(_));
    !body.is_empty()
        && body
            .iter()
            .all(|stmt| matches!(stmt.kind, StmtKind::Assign(..)) && stmt.exprs().into_iter().all(is_scalar_local))
}

/// Replaces one statement by several.
struct Splitter<'a> {
    function: &'a mut Function,
    module: &'a Module,
    at: Location,
    out: &'a mut Body,
}

impl Splitter<'_> {
    fn statement(&mut self, mut stmt: Stmt) {
        let mut after = Body::new();
        match &mut stmt.kind {
            StmtKind::Let(_, call @ Expr { op: Op::Call(..), .. })
            | StmtKind::Eval(call @ Expr { op: Op::Call(..), .. }) => {
                call.args.iter_mut().for_each(|arg| self.hoist_calls(arg));
                after = self.copy_indexed_references(call);
            }
            _ => stmt.exprs_mut().into_iter().for_each(|expr| self.hoist_calls(expr)),
        }
        match &mut stmt.kind {
            StmtKind::Assign(place, value) if place.is_indexed() || self.module.changes_anything(value) => {
                self.hoist(value);
                self.hoist_indices(place);
            }
            StmtKind::If { condition, then, otherwise } if otherwise.is_empty() && only_moves_scalars(then) => {
                let condition = declare_temporary(condition.take(), self.function, self.at, self.out);
                for Stmt { kind, at } in std::mem::take(then) {
                    let StmtKind::Assign(place, value) = kind else { unreachable!("it has only assignments") };
                    let chosen = Expr::new(Op::Select, vec![condition.clone(), value, place.clone()], place.ty);
                    self.out.push(StmtKind::Assign(place, chosen).at(at));
                }
                return;
            }
            StmtKind::If { condition, then, otherwise } => {
                if !then.last().is_some_and(Stmt::is_jump) && matches!(&otherwise[..], [only] if only.is_jump()) {
                    std::mem::swap(then, otherwise);
                    *condition = condition.take().not();
                }
                if then.last().is_some_and(Stmt::is_jump) {
                    after = std::mem::take(otherwise);
                }
            }
            _ => {}
        }
        self.out.push(stmt);
        self.out.append(&mut after);
    }

    /// Evaluates `value` by a statement of its own, unless it is a local or a literal already.
    fn hoist(&mut self, value: &mut Expr) {
        if !matches!(value.op, Op::Local(_) | Op::Literal(_)) {
            *value = declare_temporary(value.take(), self.function, self.at, self.out);
        }
    }

    fn hoist_indices(&mut self, place: &mut Expr) {
        if let [whole, indices @ ..] = &mut place.args[..] {
            self.hoist_indices(whole);
            indices.iter_mut().for_each(|index| self.hoist(index));
        }
    }

    fn hoist_calls(&mut self, expr: &mut Expr) {
        expr.rewrite(&mut |part| {
            if let Op::Call(..) = part.op {
                let mut copies_back = self.copy_indexed_references(part);
                self.hoist(part);
                self.out.append(&mut copies_back);
            }
        });
    }

    /// Passes a copy in place of each element, and gives the statements that copy it back.
    fn copy_indexed_references(&mut self, call: &mut Expr) -> Body {
        let Op::Call(callee, _) = call.op else { return Body::new() };
        let mut copies_back = Body::new();
        for (arg, by_ref) in call.args.iter_mut().zip(self.module.functions[callee].by_ref()) {
            if by_ref && arg.is_indexed() {
                self.hoist_indices(arg);
                let place = arg.clone();
                self.hoist(arg);
                copies_back.push(StmtKind::Assign(place, arg.clone()).at(self.at));
            }
        }
        copies_back
    }
}
