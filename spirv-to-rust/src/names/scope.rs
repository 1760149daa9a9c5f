//! Hands out names that differ from one another and from Rust's keywords.

use std::collections::{HashMap, HashSet};

const KEYWORDS: [&str; 52] = [
    "Self", "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "crate", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro",
    "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return", "self", "static", "struct", "super",
    "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// Whether it is a keyword that Rust takes as a name after `r#`.
pub fn can_be_raw(name: &str) -> bool {
    KEYWORDS.contains(&name) && !matches!(name, "Self" | "self" | "super" | "crate")
}

#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Names that, like keywords, get an underscore.
    reserved: &'static [&'static str],
    taken: HashSet<String>,
    /// The last number that was tried for each name, so that many clashes stay cheap.
    suffixes: HashMap<String, usize>,
}

impl Scope {
    pub fn reserving(reserved: &'static [&'static str]) -> Scope {
        Scope { reserved, ..Scope::default() }
    }

    /// The wish itself if it is free, and else with the first free number from 2.
    pub fn claim(&mut self, wish: &str) -> String {
        self.claim_exactly(wish).unwrap_or_else(|| {
            let number = self.suffixes.entry(wish.into()).or_insert(1);
            loop {
                *number += 1;
                let name = format!("{wish}_{number}");
                if self.taken.insert(name.clone()) {
                    return name;
                }
            }
        })
    }

    fn claim_exactly(&mut self, wish: &str) -> Option<String> {
        let name =
            if KEYWORDS.contains(&wish) || self.reserved.contains(&wish) { format!("{wish}_") } else { wish.into() };
        self.taken.insert(name.clone()).then_some(name)
    }

    /// Claims a name for each wish. A numbered name never takes what another wish asks for.
    pub fn claim_all(&mut self, wishes: &[String]) -> Vec<String> {
        let exact: Vec<_> = wishes.iter().map(|wish| self.claim_exactly(wish)).collect();
        exact.into_iter().zip(wishes).map(|(name, wish)| name.unwrap_or_else(|| self.claim(wish))).collect()
    }

    pub fn release(&mut self, name: &str) {
        self.taken.remove(name);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_real_clash_gets_a_number() {
        let wishes = ["x", "loop", "x", "x_2", "Input"].map(String::from);
        assert_eq!(Scope::reserving(&["Input"]).claim_all(&wishes), ["x", "loop_", "x_3", "x_2", "Input_"]);
    }
}
