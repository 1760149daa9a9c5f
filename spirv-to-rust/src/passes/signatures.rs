//! Decides which pointer parameters stay references.
//!
//! glslang passes `in`, `out` and `inout` alike, by pointer. One stays a reference if it is written,
//! and either a caller reads it afterwards or there is no caller. The others become values.
//! In WGSL source they all stay references.
//!
//! - Needs: `Phase::Lowered`, without the copies that `debug_copies` removes.
//! - Leaves: the final `Local::by_ref` of the source's parameters.
//! - Order: before `instrument`. Signatures are API, so no option may change one.

use crate::ir::{Expr, Function, Id, Local, Module, Op, Stmt, StmtKind, walk_stmts};
use std::collections::{HashMap, HashSet};

pub fn run(module: &mut Module) {
    if module.has_written_pointers {
        return;
    }
    let order = module.callees_first.clone();
    for &id in &order {
        let function = &module.functions[id];
        let mut written = HashSet::new();
        walk_stmts(&function.body, &mut |stmt| module.written(stmt, &mut |local| _ = written.insert(local)));
        keep_references(&mut module.functions[id], |_, param| written.contains(&param));
    }

    // For each function that is called, the positions of the parameters whose changes are seen.
    let mut observed: HashMap<Id<Function>, HashSet<usize>> = HashMap::new();
    for &id in order.iter().rev() {
        if let Some(positions) = observed.get(&id) {
            keep_references(&mut module.functions[id], |position, _| positions.contains(&position));
        }
        let function = &module.functions[id];
        let mut reads = Reads::default();
        reads.body(&function.body, None);
        for call in &reads.calls {
            let seen = call
                .arguments
                .iter()
                .filter(|argument| function.locals[argument.local].by_ref || reads.is_read_after(call, argument));
            observed.entry(call.callee).or_default().extend(seen.map(|argument| argument.position));
        }
    }
}

fn keep_references(function: &mut Function, keep: impl Fn(usize, Id<Local>) -> bool) {
    for (position, &param) in function.params.iter().enumerate() {
        function.locals[param].by_ref &= keep(position, param);
    }
}

/// When each local is read, counting statements in the order that they are written.
#[derive(Default)]
struct Reads {
    clock: usize,
    times: HashMap<Id<Local>, Vec<usize>>,
    calls: Vec<Call>,
}

struct Call {
    callee: Id<Function>,
    time: usize,
    /// When the outermost loop around it starts.
    loop_start: Option<usize>,
    arguments: Vec<Argument>,
}

struct Argument {
    position: usize,
    local: Id<Local>,
    /// When the body that holds the call last set the whole local.
    set_at: Option<usize>,
}

impl Reads {
    fn body(&mut self, body: &[Stmt], loop_start: Option<usize>) {
        let mut set_at = HashMap::new();
        for stmt in body {
            self.clock += 1;
            for expr in stmt.read_exprs() {
                expr.walk(&mut |part| self.note(part, loop_start, &set_at));
            }
            set_at.extend(stmt.assigned().map(|local| (local, self.clock)));
            let start = matches!(stmt.kind, StmtKind::Loop { .. }).then_some(self.clock);
            stmt.bodies().into_iter().for_each(|inner| self.body(inner, loop_start.or(start)));
        }
    }

    fn note(&mut self, expr: &Expr, loop_start: Option<usize>, set_at: &HashMap<Id<Local>, usize>) {
        match expr.op {
            Op::Local(local) => self.times.entry(local).or_default().push(self.clock),
            Op::Call(callee, _) => {
                let arguments = expr.args.iter().enumerate().filter_map(|(position, arg)| {
                    let local = arg.root().as_local()?;
                    Some(Argument { position, local, set_at: set_at.get(&local).copied() })
                });
                self.calls.push(Call { callee, time: self.clock, loop_start, arguments: arguments.collect() });
            }
            _ => {}
        }
    }

    fn is_read_after(&self, call: &Call, argument: &Argument) -> bool {
        let times = &self.times[&argument.local];
        let in_next_iteration = call.loop_start.is_some_and(|start| {
            let first_read = times[times.partition_point(|&time| time < start)];
            argument.set_at.is_none_or(|set_at| first_read <= set_at)
        });
        times.last() > Some(&call.time) || in_next_iteration
    }
}
