//! Statements and structured control flow.

use super::{Expr, Id, Local, Location};

pub type Body = Vec<Stmt>;

/// Names a `Block` or a `Loop`. Unique in its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Label(pub u32);

#[derive(Clone, Debug, PartialEq)]
pub struct Stmt {
    pub kind: StmtKind,
    pub at: Location,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StmtKind {
    /// Declares a local, visible to the end of the body. These occur from `Phase::Declared` on.
    Let(Id<Local>, Expr),
    /// A place, and its new value.
    Assign(Expr, Expr),
    /// Evaluated for its effect.
    Eval(Expr),
    If {
        condition: Expr,
        then: Body,
        otherwise: Body,
    },
    /// Runs one body. Nothing falls through, and a jump never targets the switch itself.
    Switch {
        selector: Expr,
        cases: Vec<Case>,
        default: Body,
    },
    /// Repeats until a jump leaves it. A `condition` is tested before each iteration, and occurs
    /// only in `Phase::Raised`.
    Loop {
        label: Label,
        condition: Option<Expr>,
        body: Body,
    },
    Block {
        label: Label,
        body: Body,
    },
    /// Goes to the end of an enclosing block or loop, where diverged invocations rejoin.
    Exit(Label),
    /// Starts the next iteration of an enclosing loop.
    Continue(Label),
    /// The body of a function with a result never falls off its end.
    Return(Option<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// Bits, as in `Op::Literal`. No value stands in two cases.
    pub values: Vec<u64>,
    pub body: Body,
}

/// Writes an accessor once for `&` and `&mut`.
macro_rules! accessors {
    ($exprs:ident, $bodies:ident, $iter:ident $(, $mutable:tt)?) => {
        /// The statement's own expressions, without those of its bodies.
        pub fn $exprs(& $($mutable)? self) -> Vec<& $($mutable)? Expr> {
            match & $($mutable)? self.kind {
                StmtKind::Assign(place, value) => vec![place, value],
                StmtKind::Let(_, expr)
                | StmtKind::Eval(expr)
                | StmtKind::If { condition: expr, .. }
                | StmtKind::Switch { selector: expr, .. }
                | StmtKind::Loop { condition: Some(expr), .. }
                | StmtKind::Return(Some(expr)) => vec![expr],
                StmtKind::Loop { condition: None, .. } | StmtKind::Block { .. } => vec![],
                StmtKind::Exit(_) | StmtKind::Continue(_) | StmtKind::Return(None) => vec![],
            }
        }

        pub fn $bodies(& $($mutable)? self) -> Vec<& $($mutable)? Body> {
            match & $($mutable)? self.kind {
                StmtKind::If { then, otherwise, .. } => vec![then, otherwise],
                StmtKind::Switch { cases, default, .. } => {
                    cases.$iter().map(|case| & $($mutable)? case.body).chain([default]).collect()
                }
                StmtKind::Loop { body, .. } | StmtKind::Block { body, .. } => vec![body],
                StmtKind::Let(..) | StmtKind::Assign(..) | StmtKind::Eval(_) => vec![],
                StmtKind::Exit(_) | StmtKind::Continue(_) | StmtKind::Return(_) => vec![],
            }
        }
    };
}

impl Stmt {
    accessors!(exprs, bodies, iter);
    accessors!(exprs_mut, bodies_mut, iter_mut, mut);

    /// The local that the statement assigns as a whole.
    pub fn assigned(&self) -> Option<Id<Local>> {
        if let StmtKind::Assign(place, _) = &self.kind { place.as_local() } else { None }
    }

    /// Its own expressions, but for a local that it assigns as a whole.
    pub fn read_exprs(&self) -> impl Iterator<Item = &Expr> {
        self.exprs().into_iter().skip(self.assigned().is_some().into())
    }

    /// A copy, unless it has bodies.
    pub fn clone_if_flat(&self) -> Option<Stmt> {
        self.bodies().is_empty().then(|| self.clone())
    }

    pub fn is_jump(&self) -> bool {
        matches!(self.kind, StmtKind::Exit(_) | StmtKind::Continue(_) | StmtKind::Return(_))
    }
}

impl StmtKind {
    pub fn at(self, at: Location) -> Stmt {
        Stmt { kind: self, at }
    }

    /// An `if` without an `else`.
    pub fn when(condition: Expr, then: Body) -> StmtKind {
        StmtKind::If { condition, then, otherwise: vec![] }
    }
}

/// The lowest label from which on none is in use.
pub fn free_label(body: &[Stmt]) -> Label {
    let mut free = 0;
    walk_stmts(body, &mut |stmt| {
        if let StmtKind::Loop { label, .. } | StmtKind::Block { label, .. } = stmt.kind {
            free = free.max(label.0 + 1);
        }
    });
    Label(free)
}

/// Whether a jump at any depth goes to the end of the block or the loop `label`.
pub fn exits(body: &[Stmt], label: Label) -> bool {
    let mut found = false;
    walk_stmts(body, &mut |stmt| found |= matches!(stmt.kind, StmtKind::Exit(target) if target == label));
    found
}

/// Visits each statement at any depth, in order, before those inside it.
pub fn walk_stmts<'a>(body: &'a [Stmt], visit: &mut dyn FnMut(&'a Stmt)) {
    for stmt in body {
        visit(stmt);
        for inner in stmt.bodies() {
            walk_stmts(inner, visit);
        }
    }
}

/// Visits each expression at any depth.
pub fn walk_exprs<'a>(body: &'a [Stmt], visit: &mut dyn FnMut(&'a Expr)) {
    walk_stmts(body, &mut |stmt| stmt.exprs().into_iter().for_each(|expr| expr.walk(visit)));
}

/// Visits each body at any depth, the inner ones first.
pub fn rewrite_bodies(body: &mut Body, visit: &mut dyn FnMut(&mut Body)) {
    for stmt in body.iter_mut() {
        for inner in stmt.bodies_mut() {
            rewrite_bodies(inner, visit);
        }
    }
    visit(body);
}

/// Hands each statement at any depth to `expand`, which pushes what replaces it.
pub fn expand_stmts(body: &mut Body, expand: &mut dyn FnMut(Stmt, &mut Body)) {
    rewrite_bodies(body, &mut |body| {
        for stmt in std::mem::take(body) {
            expand(stmt, body);
        }
    });
}

/// Visits each expression at any depth, operands first.
pub fn rewrite_exprs(body: &mut Body, visit: &mut dyn FnMut(&mut Expr)) {
    rewrite_bodies(body, &mut |body| {
        body.iter_mut().flat_map(Stmt::exprs_mut).for_each(|expr| expr.rewrite(visit));
    });
}
