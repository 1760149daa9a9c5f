//! Finds the variables that the source declares in a loop, and that each iteration therefore starts without.
//!
//! SPIR-V has all variables at the start of their function. So this reads the source that the module embeds.

use super::super::is_array_copy;
use crate::ir::{Function, Id, Label, Local, Location, Module, Stmt, StmtKind};
use crate::tokens::{Comments, Token, tokens};
use std::collections::{BTreeMap, HashMap};

/// Each such variable, with the innermost loop around its declaration.
pub fn find(function: &Function, module: &Module) -> BTreeMap<Id<Local>, Label> {
    let mut uses = BTreeMap::new();
    survey(&function.body, &mut Vec::new(), function, &mut uses);
    let mut files = HashMap::new();
    let found = uses.into_iter().filter(|(_, (_, loops))| !loops.is_empty()).filter_map(|(id, (first, loops))| {
        let (file, line) = first.source_line()?;
        let text = module.sources[file as usize].text.as_deref()?;
        let declarations = files.entry(file).or_insert_with(|| declarations(&tokens(text, Comments::Flat)));
        let in_scope = declarations.get(function.locals[id].source_name.as_str())?.iter();
        let declaration = in_scope.rev().find(|it| (it.line..=it.last_line).contains(&line))?;
        Some((id, *loops.get(declaration.loops.checked_sub(1)?)?))
    });
    found.collect()
}

/// For each variable, where it is first mentioned, and the loops that are around all mentions.
type Uses = BTreeMap<Id<Local>, (Location, Vec<Label>)>;

fn survey(body: &[Stmt], loops: &mut Vec<Label>, function: &Function, uses: &mut Uses) {
    for stmt in body {
        for expr in stmt.exprs() {
            expr.walk(&mut |part| {
                if let Some(id) = part.as_local().filter(|&id| function.locals[id].is_variable) {
                    let (_, around) = uses.entry(id).or_insert_with(|| (stmt.at, loops.clone()));
                    around.truncate(around.iter().zip(&*loops).take_while(|(a, b)| a == b).count());
                }
            });
        }
        let own = match &stmt.kind {
            StmtKind::Loop { label, body, .. } if !is_array_copy(body) => Some(*label),
            _ => None,
        };
        loops.extend(own);
        stmt.bodies().into_iter().for_each(|inner| survey(inner, loops, function, uses));
        loops.pop_if(|last| Some(*last) == own);
    }
}

struct Declaration {
    line: u32,
    /// Where its block ends.
    last_line: u32,
    /// How many loops are around it.
    loops: usize,
}

/// The declarations of each name in GLSL, HLSL or Slang. Those in parentheses, such as a `for`'s own, count too.
fn declarations<'a>(tokens: &[Token<'a>]) -> HashMap<&'a str, Vec<Declaration>> {
    let mut found: HashMap<&str, Vec<Declaration>> = HashMap::new();
    // For each open block, the loops around it and what it has declared.
    let mut blocks: Vec<(usize, Vec<(&str, usize)>)> = vec![(0, Vec::new())];
    let (mut brackets, mut loop_heads, mut is_declaring) = (0_u32, 0, false);
    for pair in tokens.windows(2) {
        let (before, token) = (&pair[0], &pair[1]);
        let is_nested = blocks.len() > 1;
        let (loops, declared) = blocks.last_mut().expect("the file's own block stays open");
        match token.text {
            "(" | "[" => brackets += 1,
            ")" | "]" => brackets = brackets.saturating_sub(1),
            "for" | "while" | "do" => loop_heads += 1,
            ";" if brackets == 0 => (loop_heads, is_declaring) = (0, false),
            "{" => {
                let loops = *loops + std::mem::take(&mut loop_heads);
                blocks.push((loops, Vec::new()));
                is_declaring = false;
            }
            "}" if is_nested => {
                for (name, index) in blocks.pop().into_iter().flat_map(|block| block.1) {
                    found.entry(name).or_default()[index].last_line = token.at.0;
                }
            }
            name if token.is_name() => {
                let follows_type = before.is_name() && !matches!(before.text, "return" | "else" | "case" | "do")
                    || before.text == "]" && brackets == 0;
                if follows_type || before.text == "," && brackets == 0 && is_declaring {
                    let all = found.entry(name).or_default();
                    declared.push((name, all.len()));
                    all.push(Declaration { line: token.at.0, last_line: u32::MAX, loops: *loops });
                    is_declaring |= brackets == 0;
                }
            }
            _ => {}
        }
    }
    found
}
