//! Each module uses only those below it. Unit tests may use anything.

use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A folder, and all its modules from the lowest to the highest.
const LAYERS: [(&str, &str); 4] = [
    (
        "src",
        "direct math bits scramble check threads race memory image acceleration bind exec cooperative draw rays lanes foreign portable debugger include repeat test_stack version",
    ),
    ("src/lanes", "random simd lookup macros launch gang"),
    (
        "src/lanes/gang",
        "simd value operators integers bits floats convert packing outline folds elements memory image attendance scheduler state group_ops ids run tile render draw",
    ),
    ("c/src", "abi statics status handles lookup exchange matrices scenes queries races run"),
];

/// In `gang`, `simd` is no file but stands for one instruction set.
const ALIAS: &str = "simd";

/// A module or an item, from its crate's folder down: `src`, `exec`, `ids`, `Ids`.
type Names = Vec<String>;

#[derive(Default)]
struct Sources {
    /// Each file's module.
    modules: Vec<Names>,
    /// A module, and a path that it spells.
    uses: Vec<(Names, Names)>,
    /// Each `macro_rules!`, as an item of the module that defines it.
    macros: Vec<Names>,
}

impl Sources {
    fn read(&mut self, path: &Path, module: &[String]) {
        if path.is_file() {
            self.modules.push(module.to_vec());
            return self.scan(fs::read_to_string(path).unwrap().parse().unwrap(), module);
        }
        for path in fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()) {
            match path.file_stem().unwrap().to_str().unwrap() {
                _ if path.is_file() && path.extension().is_none_or(|extension| extension != "rs") => {}
                "tests" => {}
                "lib" | "mod" => self.read(&path, module),
                name => self.read(&path, &[module, &[name.into()]].concat()),
            }
        }
    }

    /// It reads tokens, not a syntax tree, so that it also sees the paths inside macros.
    fn scan(&mut self, tokens: TokenStream, module: &[String]) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let before = |at: usize, back| at.checked_sub(back).map_or(String::new(), |at| word(&tokens[at]));
        for (at, token) in tokens.iter().enumerate() {
            let inside = |name| [module, &[name]].concat();
            match (before(at, 2).as_str(), before(at, 1).as_str(), token) {
                ("mod", "tests", _) | (_, "pub", TokenTree::Group(_)) => {}
                // A module that a macro is given, or writes, lies where that is called.
                (_, _, TokenTree::Group(_))
                    if (3..=5).any(|back| before(at, back) == "mod" && before(at, back - 1) == "$") => {}
                ("mod", name, TokenTree::Group(body)) => self.scan(body.stream(), &inside(name.into())),
                (.., TokenTree::Group(group)) => self.scan(group.stream(), module),
                ("macro_rules", "!", name) => self.macros.push(inside(word(name))),
                // An exported macro expands in a user's crate, and names `generated` on its behalf.
                (_, "$", _) if tokens.get(at + 3).is_some_and(|next| word(next) == "generated") => {}
                // The rest of a path that is already followed.
                _ if before(at, 3) == "super" && before(at, 1) == ":" => {}
                _ if word(token) == "crate" || word(token) == "super" => {
                    self.follow(&tokens[at..], module, module.to_vec())
                }
                _ => {}
            }
        }
    }

    /// Records the path that `tokens` start with, or each path of a `use` with braces.
    fn follow(&mut self, tokens: &[TokenTree], user: &[String], mut path: Names) {
        match tokens {
            [] => return,
            [TokenTree::Group(list), ..] if list.delimiter() == Delimiter::Brace => {
                let list: Vec<_> = list.stream().into_iter().collect();
                return list.split(|token| word(token) == ",").for_each(|tree| self.follow(tree, user, path.clone()));
            }
            [first, ..] => match word(first).as_str() {
                "crate" => path.truncate(1),
                "super" => drop(path.pop()),
                name => path.push(name.into()),
            },
        }
        match tokens {
            [_, a, b, rest @ ..] if word(a) == ":" && word(b) == ":" => self.follow(rest, user, path),
            _ => self.uses.push((user.to_vec(), path)),
        }
    }

    /// What breaks the order of the modules in `folder`.
    fn violations(&self, folder: &[String], order: &str) -> Vec<String> {
        let child = |path: &Names| path.strip_prefix(folder)?.first().cloned();
        let rank = |name: &str| order.split(' ').position(|listed| listed == name);
        let present: Vec<_> = self.modules.iter().filter_map(child).collect();
        let mut found = Vec::new();
        found.extend(
            present.iter().filter(|name| rank(name).is_none()).map(|name| format!("`{name}` is not in LAYERS")),
        );
        let missing = order.split(' ').filter(|&name| name != ALIAS && !present.iter().any(|present| present == name));
        found.extend(missing.map(|name| format!("`{name}` is in LAYERS, but doesn't exist")));
        for (user, path) in &self.uses {
            // An exported macro's path is at the crate's root, wherever it is defined.
            let is_at_root = path.len() == 2 && !self.modules.contains(path);
            let defined = self.macros.iter().find(|item| is_at_root && item.last() == path.last());
            let (Some(from), Some(to)) = (child(user), child(defined.unwrap_or(path))) else { continue };
            let problem = match (rank(&from), rank(&to)) {
                (Some(from), Some(to)) if to > from => "is in a higher layer",
                (Some(_), None) => "is in no layer: name the module that defines it",
                _ => continue,
            };
            found.push(format!("{} uses {}, which {problem}", user.join("/"), path[1..].join("::")));
        }
        found
    }
}

/// The text of an identifier or of a punctuation mark.
fn word(token: &TokenTree) -> String {
    if matches!(token, TokenTree::Group(_)) { String::new() } else { token.to_string() }
}

#[test]
fn each_module_uses_only_those_below_it() {
    let mut violations = Vec::new();
    for (folder, order) in LAYERS {
        let (root, inner) = folder.split_at(folder.find("src").unwrap() + "src".len());
        let mut sources = Sources::default();
        sources.read(&Path::new(env!("CARGO_MANIFEST_DIR")).join(root), &[root.into()]);
        let folder: Names = [root].into_iter().chain(inner.split('/').skip(1)).map(String::from).collect();
        violations.extend(sources.violations(&folder, order));
    }
    assert!(violations.is_empty(), "{}", violations.join("\n"));
}

#[test]
fn every_spelling_of_a_path_is_seen() {
    let violations = |low: &str| {
        let mut sources = Sources::default();
        for (name, text) in [("low", low), ("high", "use crate::low::A; macro_rules! __exported { () => {} }")] {
            let module = vec!["src".to_owned(), name.into()];
            sources.scan(text.parse().unwrap(), &module);
            sources.modules.push(module);
        }
        sources.violations(&["src".into()], "low high").len()
    };
    for wrong in [
        "use crate::high::B;",
        "use crate::{low::{self, A}, high};",
        "use super::high::*;",
        "mod inner { use super::super::high::B; }",
        "fn f(b: crate::high::B) {}",
        "macro_rules! m { () => { $crate::high::f() } }",
        "crate::__exported!();",
        "use crate::ReExported;",
        "use super::*;",
    ] {
        assert_eq!(violations(wrong), 1, "{wrong}");
    }
    assert_eq!(violations("pub(crate) mod inner { use super::*; } mod tests { use crate::high; } // crate::high"), 0);
}

#[test]
fn the_crate_root_lists_the_layers_in_order() {
    let root = include_str!("../src/lib.rs").lines();
    let declared = root.filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    assert_eq!(declared.collect::<Vec<_>>().join(" "), LAYERS[0].1);
}
