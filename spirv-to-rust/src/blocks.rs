//! The blocks of a source file and what they declare, since SPIR-V keeps neither.

use crate::SourceFile;
use crate::tokens::{Comments, tokens};
use std::collections::{BTreeMap, HashMap};

pub struct Declaration {
    pub line: u32,
    /// Where its block ends.
    pub last_line: u32,
    /// How many loops are around it.
    pub loops: usize,
}

#[derive(Default)]
pub struct Blocks<'a> {
    /// Those in parentheses, such as a `for`'s own, count too.
    declarations: HashMap<&'a str, Vec<Declaration>>,
    /// From a line that opens a block to the line that closes the outermost such block.
    ends: BTreeMap<u32, u32>,
}

struct Open<'a> {
    line: u32,
    loops: usize,
    /// Each name, with its index among the declarations of that name.
    declared: Vec<(&'a str, usize)>,
}

impl<'a> Blocks<'a> {
    /// There are none unless the module embeds the text.
    pub fn of(source: &'a SourceFile) -> Blocks<'a> {
        let mut found = Blocks::default();
        let mut blocks = vec![Open { line: 0, loops: 0, declared: Vec::new() }];
        let (mut brackets, mut loop_heads, mut is_declaring) = (0_u32, 0, false);
        // How many names the open block had declared before the latest parentheses.
        let mut before_parentheses = 0;
        for pair in tokens(source.text.as_deref().unwrap_or_default(), Comments::Flat).windows(2) {
            let (before, token, line) = (&pair[0], &pair[1], pair[1].at.0);
            let is_nested = blocks.len() > 1;
            let Open { loops, declared, .. } = blocks.last_mut().expect("the file's own block stays open");
            match token.text {
                "(" | "[" => {
                    before_parentheses = if brackets == 0 { declared.len() } else { before_parentheses };
                    brackets += 1;
                }
                ")" | "]" => brackets = brackets.saturating_sub(1),
                "for" | "while" | "do" => loop_heads += 1,
                ";" if brackets == 0 => (loop_heads, is_declaring) = (0, false),
                "{" => {
                    // Parameters and a loop's counter belong to the block that follows them.
                    let own = if before.text == ")" { before_parentheses.min(declared.len()) } else { declared.len() };
                    let (loops, declared) = (*loops + std::mem::take(&mut loop_heads), declared.split_off(own));
                    blocks.push(Open { line, loops, declared });
                    is_declaring = false;
                }
                "}" if is_nested => {
                    let block = blocks.pop().expect("it is nested");
                    found.ends.insert(block.line, line);
                    for (name, index) in block.declared {
                        found.declarations.entry(name).or_default()[index].last_line = line;
                    }
                }
                name if token.is_name() => {
                    let is_keyword =
                        matches!(before.text, "return" | "else" | "case" | "do" | "if" | "while" | "switch");
                    let follows_type = before.is_name() && !is_keyword || before.text == "]" && brackets == 0;
                    if follows_type || before.text == "," && brackets == 0 && is_declaring {
                        let all = found.declarations.entry(name).or_default();
                        declared.push((name, all.len()));
                        all.push(Declaration { line, last_line: u32::MAX, loops: *loops });
                        is_declaring |= brackets == 0;
                    }
                }
                _ => {}
            }
        }
        found
    }

    /// What the name means on a line.
    pub fn declaration(&self, name: &str, line: u32) -> Option<&Declaration> {
        self.declarations.get(name)?.iter().rev().find(|it| (it.line..=it.last_line).contains(&line))
    }

    /// The last line of the first block that opens on or after a line.
    pub fn end_of_next(&self, line: u32) -> Option<u32> {
        self.ends.range(line..).next().map(|(_, &end)| end)
    }
}
