//! Names for parameters and locals.

use super::scope::can_be_raw;
use super::{Scope, snake_case};
use crate::ir::{Function, Id, Local, Stmt, StmtKind, walk_stmts};
use std::collections::{HashMap, HashSet};

/// The printed name of each local, by index. None hides another, and none is `is_taken`.
/// Temporaries are `t1`, `t2` and so on.
pub fn locals(function: &Function, is_taken: &dyn Fn(&str) -> bool) -> Vec<String> {
    name(function, snake_case, HashMap::new(), is_taken)
}

/// As `locals`, for a debugger that shows the source: a name keeps its case. If it `may_hide`, it
/// hides an earlier one that is no longer used, as the `i` of a second loop does.
pub fn locals_as_in_source(function: &Function, may_hide: bool, is_taken: &dyn Fn(&str) -> bool) -> Vec<String> {
    let (mut last_uses, mut position) = (HashMap::new(), 0);
    walk_stmts(&function.body, &mut |stmt| {
        position += 1;
        for expr in stmt.exprs().into_iter().filter(|_| may_hide) {
            expr.walk(&mut |part| last_uses.extend(part.as_local().map(|local| (local, position))));
        }
    });
    with_raw_keywords(name(function, unchanged, last_uses, is_taken), function)
}

/// Writes `r#type` for a local that has got `type_`, so that Rust's debug information has the source's name.
fn with_raw_keywords(mut names: Vec<String>, function: &Function) -> Vec<String> {
    for (name, Local { source_name, .. }) in names.iter_mut().zip(function.locals.values()) {
        if name.strip_suffix('_') == Some(source_name) && can_be_raw(source_name) {
            *name = format!("r#{source_name}");
        }
    }
    names
}

fn unchanged(name: &str) -> String {
    let is_identifier = name.trim_start_matches('_').starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    // These would be patterns.
    if is_identifier && !matches!(name, "Some" | "None" | "Ok" | "Err") { name.into() } else { snake_case(name) }
}

fn name(
    function: &Function,
    spell: fn(&str) -> String,
    last_uses: HashMap<Id<Local>, usize>,
    is_taken: &dyn Fn(&str) -> bool,
) -> Vec<String> {
    let wishes: Vec<String> = function.locals.values().map(|local| spell(&local.source_name)).collect();
    let mut namer = Namer {
        wished: wishes.iter().cloned().collect(),
        names: wishes,
        scope: Scope::default(),
        is_taken,
        temporaries: 0,
        last_uses,
        free_from: HashMap::new(),
        position: 0,
        line: (None, 0),
    };
    for (position, param) in function.params.iter().enumerate() {
        if namer.names[param.index()].is_empty() {
            namer.names[param.index()] = format!("arg{position}");
        }
        namer.declare(*param);
    }
    namer.body(&function.body);
    namer.names
}

struct Namer<'a> {
    /// Each local's wish, until it is declared.
    names: Vec<String>,
    wished: HashSet<String>,
    scope: Scope,
    is_taken: &'a dyn Fn(&str) -> bool,
    temporaries: usize,
    /// For each local that another may hide, the position of the last statement that uses it.
    last_uses: HashMap<Id<Local>, usize>,
    /// The same, by the name that it has got.
    free_from: HashMap<String, usize>,
    position: usize,
    /// The current line of the source, and its first position. A declaration may move up to there.
    line: (Option<(u32, u32)>, usize),
}

impl Namer<'_> {
    fn declare(&mut self, local: Id<Local>) {
        let wish = &self.names[local.index()];
        if self.free_from.get(wish).is_some_and(|&position| position < self.line.1) {
            self.scope.release(wish);
        }
        let mut passed_over = Vec::new();
        let name = loop {
            self.temporaries += usize::from(wish.is_empty());
            let name = self.scope.claim(&if wish.is_empty() { format!("t{}", self.temporaries) } else { wish.clone() });
            if !(self.is_taken)(&name) {
                if name == *wish || !self.wished.contains(&name) {
                    break name;
                }
                passed_over.push(name);
            }
        };
        passed_over.iter().for_each(|name| self.scope.release(name));
        self.free_from.insert(name.clone(), self.last_uses.get(&local).copied().unwrap_or(usize::MAX));
        self.names[local.index()] = name;
    }

    fn body(&mut self, body: &[Stmt]) {
        for stmt in body {
            self.position += 1;
            if stmt.at.source_line() != self.line.0 {
                self.line = (stmt.at.source_line(), self.position);
            }
            if let StmtKind::Let(local, _) = stmt.kind {
                self.declare(local);
            }
            stmt.bodies().into_iter().for_each(|inner| self.body(inner));
        }
        for stmt in body {
            if let StmtKind::Let(local, _) = stmt.kind {
                self.scope.release(&self.names[local.index()]);
            }
        }
    }
}
