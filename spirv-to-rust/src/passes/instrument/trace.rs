//! Makes the shader tell which lines it runs, and what they assign, call and return.
//!
//! [`jumps`] comes before the pass that tidies jumps away. [`lines`] must see only the source's own statements, so it
//! comes before the checks. [`values`] comes after them and after `terminate`. A check thus never takes a traced
//! value for a use, and nothing stands between a call and its `Leave`.

use super::{hoist, is_array_copy, needs_lines};
use crate::error::Result;
use crate::ir::{
    Body, Check, Expr, Function, Id, MemoryOp, Module, Op, Path, RayKind, SourceFile, Space, StageEffect, StageOp,
    Stmt, StmtKind, TraceEvent, Type,
};
use crate::text::printable;
use crate::tokens::{Comments, tokens};

type Line = Option<(u32, u32)>;

/// A struct or an array shows so many scalars, vectors and matrices at most.
const MOST_PARTS: usize = 8;

/// Reads the source, and marks its `break`s, `continue`s and bare `return`s. Other jumps are a compiler's own, and
/// have whatever line came last.
pub fn jumps(module: &mut Module) -> Result<()> {
    needs_lines(module, "`trace`")?;
    let text = |source: &SourceFile| {
        let on_disk = || Some(source.candidates(module.folder.as_deref()?).next()?.1);
        let text = source.text.clone().or_else(on_disk).unwrap_or_default();
        text.lines().map(|line| printable(line.replace('\t', " ").trim())).collect()
    };
    let files: Vec<Vec<String>> = module.sources.iter().map(text).collect();
    let starts_with_jump = |(file, line): (u32, u32)| {
        let text = files[file as usize].get(line as usize - 1).map_or("", String::as_str);
        tokens(text, Comments::Flat).first().is_some_and(|it| matches!(it.text, "break" | "continue" | "return"))
    };
    for function in module.functions.values_mut() {
        mark_jumps(&mut function.body, &mut None, &starts_with_jump);
    }
    module.traced_text = Some(files);
    Ok(())
}

/// `last` is the line of the statement before, in the order of the text and at any depth.
fn mark_jumps(body: &mut Body, last: &mut Line, is_written: &dyn Fn((u32, u32)) -> bool) {
    for mut stmt in std::mem::take(body) {
        let line = stmt.at.source_line();
        if is_bare_jump(&stmt) && line != *last && line.is_some_and(is_written) {
            body.push(TraceEvent::Reach.at(vec![], stmt.at));
        }
        *last = if matches!(stmt.kind, StmtKind::Loop { .. } | StmtKind::Block { .. }) { *last } else { line };
        stmt.bodies_mut().into_iter().for_each(|inner| mark_jumps(inner, last, is_written));
        body.push(stmt);
    }
}

fn is_bare_jump(stmt: &Stmt) -> bool {
    stmt.is_jump() && stmt.exprs().is_empty()
}

/// Marks all other lines.
pub fn lines(function: &mut Function) {
    mark_lines(&mut function.body, &mut None);
}

fn mark_lines(body: &mut Body, last: &mut Line) {
    let mut marked = None;
    for mut stmt in std::mem::take(body) {
        let line = stmt.at.source_line();
        if !matches!(stmt.kind, StmtKind::Loop { .. } | StmtKind::Block { .. }) {
            let is_silent = match &stmt.kind {
                // A phi has no line of its own and keeps the one before, which needn't have run.
                StmtKind::Assign(place, value) => line == *last && place.as_local().is_some() && value.args.is_empty(),
                StmtKind::Eval(Expr { op: Op::Trace(..), .. }) => true,
                _ => is_bare_jump(&stmt),
            };
            if line.is_some() && line != marked && !is_silent {
                body.push(TraceEvent::Reach.at(vec![], stmt.at));
                marked = line;
            }
            *last = line;
        }
        if !matches!(&stmt.kind, StmtKind::Loop { body, .. } if is_array_copy(body)) {
            for inner in stmt.bodies_mut() {
                mark_lines(inner, last);
                marked = None;
            }
        }
        body.push(stmt);
    }
}

pub fn values(function: &mut Function, module: &Module) {
    if !function.is_operation {
        let mut body = std::mem::take(&mut function.body);
        Tracer { function, module }.body(&mut body);
        function.body = body;
    }
}

struct Tracer<'a> {
    function: &'a mut Function,
    module: &'a Module,
}

impl Tracer<'_> {
    fn body(&mut self, body: &mut Body) {
        for mut stmt in std::mem::take(body) {
            // The zero that an invocation returns once it has ended is no value of the source's.
            let is_way_out = match &stmt.kind {
                StmtKind::If { condition, .. } => matches!(condition.op, Op::Stage(StageOp::IsTerminated, _)),
                StmtKind::Return(_) => body.last().is_some_and(ends_invocation),
                _ => false,
            };
            if is_way_out {
                body.push(stmt);
                continue;
            }
            stmt.bodies_mut().into_iter().for_each(|inner| self.body(inner));
            if stmt.at.line == 0 { body.push(stmt) } else { self.stmt(stmt, body) }
        }
    }

    fn stmt(&mut self, mut stmt: Stmt, out: &mut Body) {
        let at = stmt.at;
        let is_call = |part: &Expr| match &part.op {
            Op::Call(id, _) => !self.module.functions[*id].is_operation,
            op => matches!(op, Op::Ray(op) if op.kind() == RayKind::CallsShaders),
        };
        let calls = stmt.exprs().into_iter().any(|expr| expr.any(&is_call));
        out.extend(calls.then(|| TraceEvent::Enter.at(vec![], at)));
        let mut operands = Vec::new();
        let event = match &mut stmt.kind {
            StmtKind::Assign(place, value) => {
                self.place(place, &mut operands).filter(|name| !name.is_empty()).map(|name| {
                    // To read an element again would repeat the check of its index.
                    if place.is_indexed() {
                        hoist(value, self.function, at, out);
                    }
                    let value = if place.is_indexed() { value } else { place };
                    TraceEvent::Assign { place: name.into(), value: self.value(value, &mut operands).into() }
                })
            }
            StmtKind::Eval(Expr {
                op: Op::Memory { op: MemoryOp::Store | MemoryOp::StoreMatrix(_), path, .. },
                args,
                ..
            }) => {
                let value = args.last().expect("a store has a value");
                operands.extend_from_slice(&args[1..=self.module.paths[*path].dims.len()]);
                let place = self.path(*path).into();
                Some(TraceEvent::Assign { place, value: self.value(value, &mut operands).into() })
            }
            StmtKind::Return(Some(value)) => {
                hoist(value, self.function, at, out);
                let event = TraceEvent::Return { value: self.value(value, &mut operands).into() };
                out.push(event.at(std::mem::take(&mut operands), at));
                None
            }
            _ => None,
        };
        out.push(stmt);
        out.extend(calls.then(|| TraceEvent::Leave.at(vec![], at)));
        out.extend(event.map(|event| event.at(operands, at)));
    }

    /// How the source spells a place, unless the source lacks its variable. Its indices go to `operands`.
    fn place(&self, place: &Expr, operands: &mut Vec<Expr>) -> Option<String> {
        let Some(whole) = place.args.first() else {
            return match place.op {
                Op::Global(id) if self.module.globals[id].space == Space::Shadow => None,
                Op::Global(id) if self.module.globals[id].is_anonymous_block() => Some(String::new()),
                _ => Some(literally(&self.function.describe(place, self.module))).filter(|name| !name.is_empty()),
            };
        };
        let start = self.place(whole, operands)?;
        let step = match place.op {
            Op::Part(index) => literally(&self.module.types.describe_part(whole.ty, index)),
            _ => {
                operands.push(place.args[1].clone());
                "[{}]".into()
            }
        };
        Some((start + &step).trim_start_matches('.').into())
    }

    fn path(&self, id: Id<Path>) -> String {
        let path = &self.module.paths[id];
        let block = path.variable.map(|id| &self.module.globals[id]).filter(|global| global.is_anonymous_block());
        let member = block.and_then(|block| path.name.strip_prefix(&block.label())?.strip_prefix('.'));
        // A name of the module's own may have brackets too, and those come before the path's.
        let name = literally(member.unwrap_or(&path.name));
        let pieces: Vec<&str> = name.rsplitn(path.dims.len() + 1, "[]").collect();
        pieces.into_iter().rev().collect::<Vec<_>>().join("[{}]")
    }

    /// The text for a value that is cheap to repeat. Its parts go to `operands`.
    fn value(&self, value: &Expr, operands: &mut Vec<Expr>) -> String {
        self.parts(value, operands.len() + MOST_PARTS, operands, &mut (4 * MOST_PARTS))
    }

    /// Adds no more than brings `operands` to `most`. `steps` bounds the parts that have no operand.
    fn parts(&self, value: &Expr, most: usize, operands: &mut Vec<Expr>, steps: &mut usize) -> String {
        let types = &self.module.types;
        if value.ty.scalar().is_some() || matches!(value.ty, Type::Cooperative(_)) {
            operands.push(value.clone());
            return "{}".into();
        }
        let Some(count) = types.part_count(value.ty) else { return "…".into() };
        let mut texts = Vec::new();
        for (index, part) in (0..count).filter_map(|index| Some((index, value.clone().part(index, types)?))) {
            if operands.len() >= most || *steps == 0 {
                texts.push("…".into());
                break;
            }
            *steps -= 1;
            let text = self.parts(&part, most, operands, steps);
            texts.push(match value.ty {
                Type::Struct(id) => format!("{}: {text}", literally(&types.structs[id].field_label(index))),
                _ => text,
            });
        }
        match value.ty {
            Type::Struct(_) if texts.is_empty() => "{ }".into(),
            Type::Struct(_) => format!("{{{}}}", texts.join(", ")),
            _ => format!("[{}]", texts.join(", ")),
        }
    }
}

fn ends_invocation(stmt: &Stmt) -> bool {
    match &stmt.kind {
        StmtKind::Eval(Expr { op: Op::Stage(op, _), .. }) => op.properties().effect == StageEffect::Terminates,
        StmtKind::Eval(Expr { op: Op::Report { check, .. }, .. }) => *check == Check::Unreachable,
        _ => false,
    }
}

/// A name in which nothing stands for an operand.
fn literally(name: &str) -> String {
    printable(name).replace(['{', '}'], "\u{fffd}")
}
