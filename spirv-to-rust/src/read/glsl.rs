//! Corrects glslang's lines, from the source that it embeds.
//!
//! Where code uses a constant that is computed from specialization constants, glslang visits that constant's
//! expression, and gives the next instructions the line of its declaration. No code runs on such a line.

use super::{Generator, Spirv};
use crate::tokens::{Comments, Token, tokens};
use rspirv::spirv::Op;
use std::collections::HashSet;

/// The module must have the texts and the lines of the files as they were written.
pub fn correct_lines(module: &mut Spirv) {
    let computed = module
        .declarations
        .iter()
        .filter(|inst| matches!(inst.op, Some(Op::SpecConstantOp | Op::SpecConstantComposite)));
    let names: HashSet<&str> = computed.flat_map(|inst| module.annotations.all_names(inst.id)).collect();
    if module.generator != Generator::Glslang || names.is_empty() {
        return;
    }
    let mut declarations = HashSet::new();
    for (file, source) in (0..).zip(&module.sources) {
        let tokens = tokens(source.text.as_deref().unwrap_or_default(), Comments::Flat);
        // After `#line`, a token's position isn't the line that the module gives it.
        if tokens.windows(2).any(|pair| (pair[0].text, pair[1].text) == ("#", "line")) {
            continue;
        }
        // A line that has another statement too keeps its code.
        let mut others = HashSet::new();
        for statement in tokens.split_inclusive(|token| matches!(token.text, ";" | "{" | "}")) {
            let lines = statement.iter().map(|token| (file, token.at.0));
            if declares_one_of(statement, &names) { declarations.extend(lines) } else { others.extend(lines) }
        }
        declarations.retain(|line| !others.contains(line));
    }
    for function in &mut module.functions {
        let mut last = function.header.at;
        for inst in function.blocks.iter_mut().flat_map(|block| &mut block.instructions) {
            if declarations.contains(&(inst.at.file, inst.at.line)) {
                (inst.at.file, inst.at.line) = (last.file, last.line);
            }
            last = inst.at;
        }
    }
}

/// Whether it has `const TYPE NAME =`. Directives may come before that, since they end in no semicolon.
fn declares_one_of(statement: &[Token], names: &HashSet<&str>) -> bool {
    statement.windows(4).any(|it| it[0].text == "const" && names.contains(it[2].text) && it[3].text == "=")
}
