//! Which assignment each read of a local sees, and what lies between two statements.
//!
//! Statements are numbered in the order in which they are written, each before those inside it.

use crate::ir::{Expr, Function, GroupKind, Id, Local, Location, Module, Op, Stmt, StmtKind, walk_exprs, walk_stmts};

/// A condition that takes more operations than this isn't computed a second time.
const MOST_OPERATIONS: usize = 64;

struct Numbered<'a> {
    stmt: &'a Stmt,
    /// It changes at each statement that may change what a read races with, or whether it finds a value.
    interval: usize,
    /// The number of the innermost loop around it.
    innermost_loop: Option<usize>,
}

pub struct Definitions<'a> {
    module: &'a Module,
    stmts: Vec<Numbered<'a>>,
    /// For each local, the statements that write it.
    writes: Vec<Vec<usize>>,
    is_traceable: Vec<bool>,
    /// While the function is surveyed: whether the local's last write is of the whole, and on every way to here.
    is_known: Vec<bool>,
    interval: usize,
}

impl<'a> Definitions<'a> {
    pub fn of(function: &'a Function, module: &'a Module) -> Self {
        let count = function.locals.len();
        let mut definitions = Definitions {
            module,
            stmts: Vec::new(),
            writes: vec![Vec::new(); count],
            is_traceable: function.locals.values().map(|local| !local.by_ref).collect(),
            is_known: vec![false; count],
            interval: 0,
        };
        definitions.survey(&function.body, None);
        definitions
    }

    fn survey(&mut self, body: &'a [Stmt], innermost_loop: Option<usize>) {
        let (module, mut assigned) = (self.module, Vec::new());
        for stmt in body {
            let (number, whole) = (self.stmts.len(), std::slice::from_ref(stmt));
            self.stmts.push(Numbered { stmt, interval: self.interval, innermost_loop });
            for expr in stmt.read_exprs() {
                expr.walk(&mut |part| {
                    self.interval += usize::from(ends_interval(part, module));
                    part.as_local()
                        .into_iter()
                        .for_each(|local| self.is_traceable[local.index()] &= self.is_known[local.index()]);
                });
            }
            module.written(stmt, &mut |local| {
                self.writes[local.index()].push(number);
                self.is_known[local.index()] = stmt.assigned() == Some(local);
                self.is_traceable[local.index()] &= stmt.assigned() == Some(local);
                assigned.push(local);
            });
            let is_loop = matches!(stmt.kind, StmtKind::Loop { .. });
            if is_loop {
                // The end of one iteration comes before the start of the next.
                walk_stmts(whole, &mut |inner| {
                    module.written(inner, &mut |local| self.is_known[local.index()] = false)
                });
                walk_exprs(whole, &mut |expr| self.interval += usize::from(ends_interval(expr, module)));
            }
            for inner in stmt.bodies() {
                self.survey(inner, if is_loop { Some(number) } else { innermost_loop });
            }
        }
        assigned.into_iter().for_each(|local| self.is_known[local.index()] = false);
    }

    pub fn count(&self) -> usize {
        self.stmts.len()
    }

    pub fn location(&self, number: usize) -> Location {
        self.stmts[number].stmt.at
    }

    /// Whether each read of the local sees the last assignment that is written before it, and no other.
    pub fn is_traceable(&self, local: Id<Local>) -> bool {
        self.is_traceable[local.index()]
    }

    pub fn are_in_one_interval(&self, first: usize, second: usize) -> bool {
        self.stmts[first].interval == self.stmts[second].interval
    }

    /// What `value` will be at the statement `from`, as an expression for before the earlier statement `to`.
    pub fn earlier(&self, value: &Expr, from: usize, to: usize) -> Option<Expr> {
        self.substitute(value, from, to, &mut 0)
    }

    fn substitute(&self, value: &Expr, from: usize, to: usize, operations: &mut usize) -> Option<Expr> {
        *operations += 1;
        let is_fixed = match value.op {
            Op::Global(id) => !self.module.globals[id].changes(),
            Op::Call(..) => false,
            ref op => self.module.effects(op) == crate::ir::Effects::NONE,
        };
        if !is_fixed
            || *operations > MOST_OPERATIONS
            || self.stmts[from].innermost_loop != self.stmts[to].innermost_loop
        {
            return None;
        }
        let Some(local) = value.as_local() else {
            let args =
                value.args.iter().map(|arg| self.substitute(arg, from, to, operations)).collect::<Option<_>>()?;
            return Some(Expr::new(value.op.clone(), args, value.ty));
        };
        let writes = &self.writes[local.index()];
        match writes[..writes.partition_point(|&write| write < from)].last() {
            Some(&write) if write >= to => match &self.stmts[write].stmt.kind {
                StmtKind::Assign(_, value) if self.is_traceable(local) => self.substitute(value, write, to, operations),
                _ => None,
            },
            _ => Some(value.clone()),
        }
    }
}

fn ends_interval(expr: &Expr, module: &Module) -> bool {
    match &expr.op {
        Op::Group(group) => matches!(group.kind, GroupKind::Barrier | GroupKind::SubgroupBarrier),
        Op::Memory { op: crate::ir::MemoryOp::Store, .. } => matches!(expr.args[0].op, Op::Workgroup | Op::Device),
        op => module.effects(op).writes,
    }
}
