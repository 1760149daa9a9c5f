//! Counts how often each line of the source runs.

use super::needs_lines;
use crate::error::Result;
use crate::ir::{Body, Expr, Location, Module, Op, StmtKind, Type};
use std::collections::{BTreeSet, HashMap};

type Line = Option<(u32, u32)>;

pub fn run(module: &mut Module) -> Result<()> {
    needs_lines(module, "coverage")?;
    let mut counters = Counters::default();
    for function in module.functions.values_mut() {
        counters.body(&mut function.body, None);
    }
    let files: BTreeSet<u32> = counters.places.iter().map(|at| at.file).collect();
    let path = |file: u32| Some(module.sources[file as usize].find(module.folder.as_deref()?)?.0);
    module.covered_files = files.into_iter().map(|file| (file, path(file))).collect();
    module.covered = counters.places;
    Ok(())
}

#[derive(Default)]
struct Counters {
    places: Vec<Location>,
    /// The copies of a function share its counters.
    numbers: HashMap<Location, u32>,
}

impl Counters {
    /// Counts each statement that is on another line than the one before it, which is on `previous`.
    fn body(&mut self, body: &mut Body, mut previous: Line) {
        for mut stmt in std::mem::take(body) {
            let line = stmt.at.source_line();
            match &mut stmt.kind {
                StmtKind::Loop { body, .. } => self.body(body, None),
                StmtKind::Block { body, .. } => self.body(body, previous),
                _ => {
                    if line.is_some() && line != previous {
                        body.push(StmtKind::Eval(self.count(stmt.at)).at(stmt.at));
                        previous = line;
                    }
                    stmt.bodies_mut().into_iter().for_each(|inner| self.body(inner, previous));
                }
            }
            body.push(stmt);
        }
    }

    fn count(&mut self, at: Location) -> Expr {
        let number = self.numbers.entry(at).or_insert_with(|| {
            self.places.push(at);
            self.places.len() as u32 - 1
        });
        Expr::new(Op::Cover(*number), vec![], Type::Void)
    }
}
