//! Statements and control flow.

use super::expr::wrapping;
use super::function::FunctionPrinter;
use super::{call, scopes};
use crate::emit::code::{Code, Writer, code};
use crate::ir::{Binary, Case, Expr, Id, Label, Local, Op, Stmt, StmtKind, Type, exits, walk_stmts};
use std::collections::{BTreeSet, HashSet};

/// With more loops than this in a function, each ends in `rt::repeat!()`, which keeps rustc's borrow
/// checker quick.
const FEW_LOOPS: usize = 32;

impl FunctionPrinter<'_> {
    pub(super) fn statements(&self, out: &mut Writer) {
        let mut labeled = HashSet::new();
        find_labeled(&self.function.body, None, &mut labeled);
        let mut loops = 0;
        walk_stmts(&self.function.body, &mut |stmt| loops += usize::from(matches!(stmt.kind, StmtKind::Loop { .. })));
        let has_many_loops = loops > FEW_LOOPS;
        let hidden = scopes::hidden(self.function, self.module);
        if !hidden.is_empty() {
            self.open_guard(&hidden, out);
        }
        let mut printer = BodyPrinter { f: self, out, labeled, has_many_loops, hidden, open: Vec::new() };
        printer.body(&self.function.body, true);
        let is_guarded = !printer.hidden.is_empty();
        if let Some(end) = scopes::end(self.function, self.module) {
            out.locate(Some(end));
        }
        if is_guarded {
            out.close("} _ => loop {} }");
        }
    }

    /// Declares temporaries where no debugger lists them. rustc gives the bindings of an `if let` guard a scope of
    /// their own in the debug information, which has no code, and yet the arm can use them.
    fn open_guard(&self, hidden: &BTreeSet<Id<Local>>, out: &mut Writer) {
        let tuple = |items: Vec<Code>| Code::join(items.into_iter().map(|item| code![item, ", "]).collect());
        let hidden = Vec::from_iter(hidden);
        let lets = hidden.chunks(scopes::GROUP).map(|group| {
            let names = group.iter().map(|id| format!("mut {}", self.names[id.index()]).into());
            let zeros = group.iter().map(|&&id| {
                let (ty, zero) =
                    (self.function.locals[id].ty, self.value(&Expr::zero(self.function.locals[id].ty)).code);
                if self.is_copied_by_component(ty) { code!["const { ", zero, " }"] } else { zero }
            });
            code!["let (", tuple(names.collect()), ") = (", tuple(zeros.collect()), ")"]
        });
        // It gets the line of the first statement, so that it adds no stop to a debugger's steps.
        out.locate(self.function.body.first().map(|first| first.at));
        out.open(code!["match () { _ if ", lets.reduce(|a, b| code![a, " && ", b]).expect("there are some"), " => {"]);
    }

    /// `place = value`, or `place += …` where that is the same and Rust's borrows allow it.
    pub fn assignment(&self, place: &Expr, value: &Expr) -> Code {
        let target = self.place(place).code;
        if self.is_copied_by_component(value.ty) && !place.is_indexed() {
            return self.assignment_by_component(target, value);
        }
        if let (&Op::Binary(op), [left, right]) = (&value.op, &value.args[..])
            && left == place
            && self.is_compound(op, place, right)
        {
            return code![target, format!(" {}= ", op.symbol()), self.inferred(right)];
        }
        code![target, " = ", self.inferred(value)]
    }

    /// A debug build would copy such a vector with wide loads, which stall just after its components were stored.
    fn is_copied_by_component(&self, ty: Type) -> bool {
        self.module.has_split_vectors && matches!(ty, Type::Vector(_, 3..)) && self.function.lanes.is_none()
    }

    fn assignment_by_component(&self, target: Code, value: &Expr) -> Code {
        call(self.printer.function_of(value.ty, "assign_to"), vec![self.inferred(value), code!["&mut ", target]])
    }

    fn is_compound(&self, op: Binary, place: &Expr, right: &Expr) -> bool {
        let has_operator = !op.is_comparison()
            && !matches!(op, Binary::AndThen | Binary::OrElse)
            && wrapping(op, place.ty).is_none()
            && [place.ty, right.ty].iter().all(|ty| ty.shape().is_some());
        // Taking an element of a vector or a matrix borrows it before the right side runs.
        let indexes = place.is_indexed() || place.any(&|step| matches!(step.ty, Type::Matrix { .. }));
        let root = place.root();
        let overlaps = right.any(&|part| part == root);
        has_operator && !(indexes && overlaps) && (root.as_local().is_some() || !self.module.calls_method(right))
    }
}

/// Collects the loops and blocks that a jump must name. `nearest` is what a bare `break` would leave.
fn find_labeled(body: &[Stmt], nearest: Option<Label>, labeled: &mut HashSet<Label>) {
    for stmt in body {
        let nearest = match stmt.kind {
            StmtKind::Exit(label) | StmtKind::Continue(label) => {
                labeled.extend((nearest != Some(label)).then_some(label));
                continue;
            }
            StmtKind::Loop { label, .. } => Some(label),
            StmtKind::Block { .. } => None,
            _ => nearest,
        };
        stmt.bodies().into_iter().for_each(|inner| find_labeled(inner, nearest, labeled));
    }
}

/// Whether the value may take no instruction to compute.
fn is_free(value: &Expr) -> bool {
    matches!(value.op, Op::Local(_) | Op::Literal(_) | Op::Constant(_) | Op::Zero | Op::Part(_) | Op::Convert)
}

/// The word for a loop's label.
const LOOP: &str = "outer";

struct BodyPrinter<'a> {
    f: &'a FunctionPrinter<'a>,
    out: &'a mut Writer,
    labeled: HashSet<Label>,
    has_many_loops: bool,
    /// The temporaries that are declared at the start of the function.
    hidden: BTreeSet<Id<Local>>,
    /// The loops and blocks around, each with the word for its label.
    open: Vec<(Label, &'static str)>,
}

impl BodyPrinter<'_> {
    /// At the `tail` of the function, a value needs no `return`.
    fn body(&mut self, body: &[Stmt], tail: bool) {
        if self.f.has_many_locals {
            return self.body_with_grouped_lets(body, tail);
        }
        let runs = if self.hidden.is_empty() { scopes::runs(body, self.f.function) } else { body.chunks(1).collect() };
        for (index, run) in runs.iter().enumerate() {
            self.out.locate(Some(run[0].at));
            match run {
                [stmt] => self.stmt(stmt, tail && index + 1 == runs.len()),
                _ => self.scope(run),
            }
        }
    }

    fn body_with_grouped_lets(&mut self, body: &[Stmt], tail: bool) {
        for (stmts, mut locals) in scopes::groups(body) {
            locals.retain(|local| !self.hidden.contains(local));
            self.out.locate(Some(stmts[0].at));
            let (names, types) = locals.iter().map(|&id| self.binding(id)).unzip();
            match locals[..] {
                [] => {}
                [only] => self.out.line(self.declaration(only) + ";"),
                _ => {
                    let [names, types] =
                        [names, types].map(|items: Vec<String>| items.into_iter().map(Code::from).collect());
                    self.out.line(code!["let ", Code::list("(", names, "): "), Code::list("(", types, ");")]);
                }
            }
            for stmt in stmts {
                self.out.locate(Some(stmt.at));
                match &stmt.kind {
                    StmtKind::Let(id, value) => self.initialize(*id, value),
                    _ => self.stmt(stmt, tail && body.last().is_some_and(|last| std::ptr::eq(last, stmt))),
                }
            }
        }
    }

    /// Gives its first value to a local that has been declared without one.
    fn initialize(&mut self, id: Id<Local>, value: &Expr) {
        self.out.line(code![format!("{} = ", self.f.names[id.index()]), self.f.inferred(value), ";"]);
    }

    /// Statements of one line in a block. The source's variables among them are declared outside it.
    fn scope(&mut self, stmts: &[Stmt]) {
        let f = self.f;
        let variable = |stmt: &Stmt| match stmt.kind {
            StmtKind::Let(id, _) if !f.function.locals[id].source_name.is_empty() => Some(id),
            _ => None,
        };
        if let [before @ .., Stmt { kind: StmtKind::Let(id, value), .. }] = stmts
            && before.iter().all(|stmt| variable(stmt).is_none())
        {
            self.out.open(code![self.declaration(*id), " = {"]);
            before.iter().for_each(|stmt| self.stmt(stmt, false));
            self.out.line(f.inferred(value));
            return self.out.close("};");
        }
        stmts.iter().filter_map(variable).for_each(|id| self.out.line(self.declaration(id) + ";"));
        self.out.open("{");
        for stmt in stmts {
            match (variable(stmt), &stmt.kind) {
                (Some(id), StmtKind::Let(_, value)) => self.initialize(id, value),
                _ => self.stmt(stmt, false),
            }
        }
        self.out.close("}");
    }

    /// `let name: Type`.
    fn declaration(&self, id: Id<Local>) -> String {
        let (pattern, ty) = self.binding(id);
        format!("let {pattern}: {ty}")
    }

    /// The pattern that declares a local, and its type.
    fn binding(&self, id: Id<Local>) -> (String, String) {
        let (f, local) = (self.f, &self.f.function.locals[id]);
        let mutability = if local.mutable { "mut " } else { "" };
        (format!("{mutability}{}", f.names[id.index()]), f.printer.ty_as(local.ty, local.is_varying))
    }

    fn stmt(&mut self, stmt: &Stmt, tail: bool) {
        match &stmt.kind {
            StmtKind::Let(id, value) if self.hidden.contains(id) && self.f.is_copied_by_component(value.ty) => {
                self.out
                    .line(code![self.f.assignment_by_component(self.f.names[id.index()].clone().into(), value), ";"]);
            }
            StmtKind::Let(id, value) if self.hidden.contains(id) => self.initialize(*id, value),
            StmtKind::If { .. } => self.branches(stmt, tail),
            StmtKind::Switch { selector, cases, default } => self.switch(selector, cases, default, tail),
            StmtKind::Loop { label, condition, body } => {
                self.open.push((*label, LOOP));
                let name = if self.labeled.contains(label) {
                    format!("{}: ", self.label(self.open.len() - 1))
                } else {
                    String::new()
                };
                self.out.open(match condition {
                    Some(condition) => code![name, "while ", self.f.condition(condition), " {"],
                    None => code![name, "loop {"],
                });
                self.close(body, stmt);
            }
            StmtKind::Block { label, body } => {
                let word = match (body.first().map(|first| &first.kind), self.open.last()) {
                    (Some(StmtKind::Switch { .. } | StmtKind::Block { .. }), _) => "case",
                    (_, Some(&(_, LOOP))) => "iteration",
                    _ => "block",
                };
                self.open.push((*label, word));
                self.out.open(format!("{}: {{", self.label(self.open.len() - 1)));
                self.close(body, stmt);
            }
            StmtKind::Return(Some(value)) if tail && self.f.module.is_stepped_as_source && is_free(value) => {
                self.out.line(code!["rt::returned(", self.f.inferred(value), ")"]);
            }
            StmtKind::Return(Some(value)) if tail => self.out.line(self.f.inferred(value)),
            _ => {
                let code = self.simple(stmt);
                self.out.line(code![code, ";"]);
            }
        }
    }

    /// Prints the body of the innermost loop or block. A loop's way back belongs to its first line.
    fn close(&mut self, body: &[Stmt], owner: &Stmt) {
        self.body(body, false);
        if let StmtKind::Loop { label, condition, .. } = &owner.kind {
            self.out.locate(Some(owner.at));
            // A loop that has no exit may stand where a value is due, so it can't be given one.
            if self.has_many_loops && (condition.is_some() || exits(body, *label)) {
                self.out.line("rt::repeat!();");
            }
        }
        self.out.close("}");
        self.open.pop();
    }

    /// A statement without bodies, and without its semicolon.
    fn simple(&self, stmt: &Stmt) -> Code {
        let f = self.f;
        match &stmt.kind {
            StmtKind::Let(id, value) => code![self.declaration(*id), " = ", f.inferred(value)],
            StmtKind::Assign(place, value) => f.assignment(place, value),
            StmtKind::Eval(call) if matches!(call.op, Op::Call(..)) || f.module.effects(&call.op).writes => {
                f.value(call).code
            }
            StmtKind::Eval(value) => code!["let _ = ", f.value(value).code],
            StmtKind::Exit(label) => self.jump("break", *label),
            StmtKind::Continue(label) => self.jump("continue", *label),
            StmtKind::Return(Some(value)) => code!["return ", f.inferred(value)],
            _ => "return".into(),
        }
    }

    fn label(&self, depth: usize) -> String {
        let word = self.open[depth].1;
        match self.open[..depth].iter().filter(|(label, other)| *other == word && self.labeled.contains(label)).count()
        {
            0 => format!("'{word}"),
            outer => format!("'{word}_{}", outer + 1),
        }
    }

    fn jump(&self, keyword: &str, target: Label) -> Code {
        match self.open.iter().rposition(|(label, _)| *label == target) {
            Some(depth) if depth + 1 < self.open.len() || self.open[depth].1 != LOOP => {
                format!("{keyword} {}", self.label(depth)).into()
            }
            _ => keyword.into(),
        }
    }

    fn branches(&mut self, mut stmt: &Stmt, tail: bool) {
        let mut is_first = true;
        while let StmtKind::If { condition, then, otherwise } = &stmt.kind {
            self.out.locate(Some(stmt.at));
            match std::mem::take(&mut is_first) {
                true => self.out.open(code!["if ", self.f.condition(condition), " {"]),
                false => self.out.reopen(code!["} else if ", self.f.condition(condition), " {"]),
            }
            self.body(then, tail);
            match &otherwise[..] {
                [next @ Stmt { kind: StmtKind::If { .. }, .. }] => stmt = next,
                [] => break,
                _ => {
                    self.out.reopen("} else {");
                    self.body(otherwise, tail);
                    break;
                }
            }
        }
        self.out.close("}");
    }

    fn switch(&mut self, selector: &Expr, cases: &[Case], default: &[Stmt], tail: bool) {
        self.out.open(code!["match ", self.f.condition(selector), " {"]);
        for case in cases {
            let value = |&bits: &u64| self.f.inferred(&Expr::new(Op::Literal(bits), vec![], selector.ty));
            let pattern = case.values.iter().map(value).reduce(|left, right| left.chain(" ", code!["| ", right]));
            self.arm(pattern.unwrap_or_else(|| "_".into()), &case.body, tail);
        }
        self.arm("_".into(), default, tail);
        self.out.close("}");
    }

    fn arm(&mut self, pattern: Code, body: &[Stmt], tail: bool) {
        if let Some(first) = body.first() {
            self.out.locate(Some(first.at));
        }
        match body {
            [] => self.out.line(code![pattern, " => {}"]),
            [Stmt { kind: StmtKind::Return(Some(value)), .. }] if tail => {
                self.out.line(code![pattern, " => ", self.f.inferred(value), ","])
            }
            [only] if only.is_jump() || matches!(only.kind, StmtKind::Assign(..)) => {
                let code = self.simple(only);
                self.out.line(code![pattern, " => ", code, ","]);
            }
            _ => {
                self.out.open(code![pattern, " => {"]);
                self.body(body, tail);
                self.out.close("}");
            }
        }
    }
}
