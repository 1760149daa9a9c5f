//! Function bodies. A jump is `break` or `continue` where C allows it, and else a `goto`.

use std::collections::BTreeSet;

use super::Emitter;
use super::names::Scope;
use super::types::literal;
use crate::emit::code::{Code, Writer, code};
use crate::ir::{Binary, Body, CFrame, Case, Expr, ForLoop, Id, Label, Local, Op, Stmt, StmtKind};

pub struct BodyWriter<'e, 'm> {
    pub emitter: &'e mut Emitter<'m>,
    pub out: Writer,
    frame: &'m CFrame,
    /// The variables that are visible. None hides another, since a C initializer would see the new one.
    scope: Scope,
    /// The loops and switches around the current statement. A switch is `None`, and a loop has its own
    /// label and that of the block which ends its body, if there is one.
    enclosing: Vec<Option<(Label, Option<Label>)>>,
    /// The labels that a `goto` has used.
    targets: BTreeSet<String>,
}

impl<'e, 'm> BodyWriter<'e, 'm> {
    pub fn new(emitter: &'e mut Emitter<'m>, out: Writer, scope: Scope, frame: &'m CFrame) -> Self {
        Self { emitter, out, frame, scope, enclosing: Vec::new(), targets: BTreeSet::new() }
    }

    pub fn body(&mut self, body: &[Stmt]) {
        self.statements(body);
        self.end_scope(body);
    }

    fn statements(&mut self, mut body: &[Stmt]) {
        while let Some(stmt) = body.first() {
            self.out.locate(Some(stmt.at));
            if let [Stmt { kind: StmtKind::Let(local, value), .. }, Stmt { kind: StmtKind::Loop { label, .. }, .. }, ..] =
                body
                && self.for_loop(*label).declares_counter
            {
                let start = self.declaration(*local, value);
                self.repeat(&body[1], Some(start));
                self.end_scope(&body[..1]);
                body = &body[2..];
            } else {
                self.stmt(stmt);
                body = &body[1..];
            }
        }
    }

    fn end_scope(&mut self, body: &[Stmt]) {
        for stmt in body {
            if let StmtKind::Let(local, _) = stmt.kind {
                // A loop's counter comes here twice, and by then its name may be another local's.
                self.scope.release(&std::mem::take(&mut self.emitter.function.locals[local.index()].name));
            }
        }
        self.out.locate(None);
    }

    /// A statement that comes from a line of the source stays on one line, for the debugger.
    fn fitted(stmt: &Stmt, code: Code) -> Code {
        if stmt.at.source_line().is_some() { code.flat().into() } else { code }
    }

    fn line(&mut self, stmt: &Stmt, code: Code) {
        self.out.line(Self::fitted(stmt, code));
    }

    fn stmt(&mut self, stmt: &Stmt) {
        let innermost = self.enclosing.iter().rev().find_map(|&around| around);
        match &stmt.kind {
            StmtKind::Let(local, value) => {
                let code = code!(self.declaration(*local, value), ";");
                self.line(stmt, code);
            }
            StmtKind::Assign(place, value) => {
                let code = code!(self.assignment(place, value), ";");
                self.line(stmt, code);
            }
            // A run in C has one thread, so no loop outlasts a fault.
            StmtKind::Eval(Expr { op: Op::CancellationPoint, .. }) => {}
            StmtKind::Eval(expr) => {
                let code = code!(self.emitter.expr(expr), ";");
                self.line(stmt, code);
            }
            StmtKind::If { condition, then, otherwise } => {
                let head = code!("if (", self.emitter.expr(condition), ") {");
                self.out.open(Self::fitted(stmt, head));
                self.branches(then, otherwise);
            }
            StmtKind::Switch { selector, cases, default } => self.switch(stmt, selector, cases, default),
            StmtKind::Loop { .. } => self.repeat(stmt, None),
            StmtKind::Block { label, body } => {
                self.out.locate(None);
                self.out.open("{");
                self.body(body);
                self.out.close("}");
                self.label(format!("end_{}", label.0));
            }
            StmtKind::Exit(label) if matches!(self.enclosing.last(), Some(Some((own, _))) if own == label) => {
                self.out.line("break;")
            }
            StmtKind::Exit(label) if innermost.is_some_and(|(_, block)| block == Some(*label)) => {
                self.out.line("continue;")
            }
            StmtKind::Exit(label) => self.goto(format!("end_{}", label.0)),
            StmtKind::Continue(label) if innermost.is_some_and(|(own, _)| own == *label) => self.out.line("continue;"),
            StmtKind::Continue(label) => self.goto(format!("next_{}", label.0)),
            StmtKind::Return(None) => self.out.line("return;"),
            StmtKind::Return(Some(value)) => {
                let code = code!("return ", self.emitter.expr(value), ";");
                self.line(stmt, code);
            }
        }
    }

    fn declaration(&mut self, local: Id<Local>, value: &Expr) -> Code {
        let name = self.scope.claim_variable(&self.emitter.function.locals[local.index()].name, &self.emitter.prefix);
        let ty = self.emitter.ty(value.ty);
        self.emitter.function.locals[local.index()].name = name.clone();
        if !self.frame.static_locals.contains(&local) {
            return code!(ty, " ", name, " = ", self.emitter.initializer(value));
        }
        self.out.line(format!("static SR_THREAD_LOCAL {ty} {name};"));
        match value.op {
            Op::Zero => format!("memset(&{name}, 0, sizeof {name})").into(),
            _ => code!(name, " = ", self.emitter.expr(value)),
        }
    }

    fn assignment(&mut self, place: &Expr, value: &Expr) -> Code {
        let (operator, value) = match value.op {
            Op::Binary(op) if is_compound(op, place, value) => (op.symbol(), &value.args[1]),
            _ => ("", value),
        };
        code!(self.emitter.place(place), " ", operator, "= ", self.emitter.expr(value))
    }

    fn for_loop(&self, label: Label) -> ForLoop {
        self.frame.for_loops.get(&label).copied().unwrap_or_default()
    }

    /// A loop, with the declaration of its counter.
    fn repeat(&mut self, stmt: &Stmt, start: Option<Code>) {
        let StmtKind::Loop { label, condition, body } = &stmt.kind else { unreachable!("the statement is a loop") };
        let (rest, steps) = body.split_at(body.len() - self.for_loop(*label).steps);
        // A jump to the end of a block that comes last is a `continue`.
        let (first, block) = match rest {
            [first @ .., Stmt { kind: StmtKind::Block { label, body }, .. }] => (first, Some((*label, body))),
            _ => (rest, None),
        };
        let step = |step: &Stmt| self.assignment(step.exprs()[0], step.exprs()[1]);
        let steps = steps.iter().map(step).reduce(|first, second| code!(first, ", ", second));
        let head = match (condition.as_ref().map(|condition| self.emitter.expr(condition)), steps) {
            (Some(test), Some(steps)) => code!("for (", start.unwrap_or("".into()), "; ", test, "; ", steps, ") {"),
            (Some(test), None) => code!("while (", test, ") {"),
            (None, _) => "for (;;) {".into(),
        };
        self.out.open(Self::fitted(stmt, head));
        self.enclosing.push(Some((*label, block.map(|block| block.0))));
        self.statements(first);
        if let Some((label, body)) = block {
            self.body(body);
            self.label(format!("end_{}", label.0));
        }
        self.end_scope(first);
        self.enclosing.pop();
        self.label(format!("next_{}", label.0));
        self.out.close("}");
        self.label(format!("end_{}", label.0));
    }

    fn branches<'s>(&mut self, mut then: &'s [Stmt], mut otherwise: &'s [Stmt]) {
        while let [stmt @ Stmt { kind: StmtKind::If { condition, then: next, otherwise: rest }, at }] = otherwise {
            self.body(then);
            let head = code!("} else if (", self.emitter.expr(condition), ") {");
            self.out.locate(Some(*at));
            self.out.reopen(Self::fitted(stmt, head));
            (then, otherwise) = (next, rest);
        }
        self.body(then);
        if !otherwise.is_empty() {
            self.out.reopen("} else {");
            self.body(otherwise);
        }
        self.out.close("}");
    }

    fn switch(&mut self, stmt: &Stmt, selector: &Expr, cases: &[Case], default: &Body) {
        let scalar = selector.ty.scalar().expect("a selector is an integer");
        let head = code!("switch (", self.emitter.expr(selector), ") {");
        self.out.open(Self::fitted(stmt, head));
        self.out.locate(None);
        self.enclosing.push(None);
        let labels =
            |case: &Case| case.values.iter().map(|&bits| format!("case {}: ", literal(scalar, bits))).collect();
        let arms = cases.iter().map(|case| (labels(case), &case.body));
        // clang warns of a constant that no case matches.
        let is_constant = !selector.any(&|part| matches!(part.op, Op::Local(_) | Op::Global(_)));
        for (labels, body) in
            arms.chain((is_constant || !default.is_empty()).then(|| (String::from("default: "), default)))
        {
            self.out.open(labels + "{");
            self.body(body);
            if !body.last().is_some_and(Stmt::is_jump) {
                self.out.line("break;");
            }
            self.out.close("}");
        }
        self.enclosing.pop();
        self.out.close("}");
    }

    fn goto(&mut self, label: String) {
        self.out.line(format!("goto {label};"));
        self.targets.insert(label);
    }

    fn label(&mut self, label: String) {
        if self.targets.remove(&label) {
            self.out.line(format!("{label}:;"));
        }
    }
}

/// Whether `place = value` can be written `place op= right`.
fn is_compound(op: Binary, place: &Expr, value: &Expr) -> bool {
    let is_native = value.args.iter().all(|arg| super::expr::is_native(op, arg.ty));
    is_native && value.args[0] == *place && place.ty != crate::ir::Type::BOOL
}
