//! Where a function's locals are declared, which decides its scopes in the debug information.

use crate::ir::{Function, Id, Local, Location, Module, Stmt, StmtKind, walk_exprs, walk_stmts};
use std::collections::{BTreeSet, HashMap};

/// Each `let` opens a scope inside those of the `let`s before it. LLVM recurses over them, and
/// overflows its stack between 2,000 and 3,000.
const DEEPEST: usize = 1000;
/// How many locals one `let` declares in a function that has too many.
pub const GROUP: usize = 256;

/// Whether the function has too many locals at once to give each a `let` of its own.
pub fn has_many_locals(function: &Function) -> bool {
    fn depth(body: &[Stmt]) -> usize {
        let (mut own, mut deepest) = (0, 0);
        for stmt in body {
            own += usize::from(matches!(stmt.kind, StmtKind::Let(..)));
            deepest = stmt.bodies().into_iter().map(|inner| own + depth(inner)).fold(deepest.max(own), usize::max);
        }
        deepest
    }
    depth(&function.body) > DEEPEST
}

/// The temporaries of a function that a debugger shows as its source, which lacks them.
pub fn hidden(function: &Function, module: &Module) -> BTreeSet<Id<Local>> {
    let mut temporaries = BTreeSet::new();
    if module.is_stepped_as_source && !function.is_operation && function.lanes.is_none() {
        walk_stmts(&function.body, &mut |stmt| temporaries.extend(temporary(stmt, function)));
    }
    temporaries
}

/// Where the code that leaves a function stands, unless that is the line of its last statement. It can be only if
/// every call runs that statement, or else a breakpoint there would stop the others too.
pub fn end(function: &Function, module: &Module) -> Option<Location> {
    let (last, others) = function.body.split_last().filter(|_| module.is_stepped_as_source)?;
    let mut has_other_ways = !last.bodies().is_empty();
    walk_stmts(others, &mut |stmt| has_other_ways |= matches!(stmt.kind, StmtKind::Return(_)));
    has_other_ways.then(|| Location { line: function.last_line.unwrap_or(function.at.line), ..function.at })
}

/// The temporary that a statement declares.
fn temporary(stmt: &Stmt, function: &Function) -> Option<Id<Local>> {
    match stmt.kind {
        StmtKind::Let(local, _) if function.locals[local].source_name.is_empty() => Some(local),
        _ => None,
    }
}

/// Cuts the body of a function with many locals into runs of statements, each with the locals that it declares.
pub fn groups(body: &[Stmt]) -> impl Iterator<Item = (&[Stmt], Vec<Id<Local>>)> {
    let declared = |stmt: &Stmt| if let StmtKind::Let(local, _) = stmt.kind { Some(local) } else { None };
    body.chunks(GROUP).map(move |stmts| (stmts, stmts.iter().filter_map(declared).collect()))
}

/// Cuts a body into runs of statements. A run of more than one comes from a single line of the source,
/// and has all the uses of its temporaries. It is printed as a block, so that a debugger doesn't list
/// those temporaries on later lines.
pub fn runs<'a>(body: &'a [Stmt], function: &Function) -> Vec<&'a [Stmt]> {
    let temporary = |stmt| temporary(stmt, function);
    let mut last_uses: HashMap<Id<Local>, usize> = HashMap::new();
    for (index, stmt) in body.iter().enumerate() {
        if !last_uses.is_empty() {
            walk_exprs(std::slice::from_ref(stmt), &mut |expr| {
                expr.as_local().and_then(|local| last_uses.get_mut(&local)).into_iter().for_each(|last| *last = index);
            });
        }
        last_uses.extend(temporary(stmt).filter(|_| stmt.at.line != 0).map(|local| (local, index)));
    }

    let (mut runs, mut start) = (Vec::new(), 0);
    while start < body.len() {
        let (mut next, mut last, mut fits) = (start, start, true);
        while next <= last && fits {
            let stmt = &body[next];
            last = temporary(stmt).and_then(|local| last_uses.get(&local)).map_or(last, |&end| end.max(last));
            fits = last == start || is_on_line_of(stmt, &body[start]);
            next += 1;
        }
        // The end of the body ends the temporaries anyway.
        let length = if fits && next < body.len() { next - start } else { 1 };
        let end = if fits { next } else { (next - 1).max(start + 1) };
        runs.extend(body[start..end].chunks(length));
        start = end;
    }
    runs
}

fn is_on_line_of(stmt: &Stmt, other: &Stmt) -> bool {
    let mut is = true;
    walk_stmts(std::slice::from_ref(stmt), &mut |inner| is &= inner.at.source_line() == other.at.source_line());
    is
}
