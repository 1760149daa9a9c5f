//! Gets the names of WGSL's `let`s, which naga doesn't write, from the embedded source.

use crate::ir::{Function, SourceFile, StmtKind, Type, walk_stmts};
use std::collections::HashMap;

/// The lines of each embedded file.
pub fn lines(sources: &[SourceFile]) -> Vec<Vec<&str>> {
    sources.iter().map(|source| source.text.as_deref().unwrap_or_default().lines().collect()).collect()
}

/// Names the last value that is computed on each line that is one `let`.
pub fn name_lets(function: &mut Function, lines: &[Vec<&str>]) {
    let mut last_values = HashMap::new();
    walk_stmts(&function.body, &mut |stmt| {
        if let StmtKind::Assign(place, _) = &stmt.kind {
            last_values.extend(stmt.at.source_line().zip(place.as_local()));
        }
    });
    for ((file, line), id) in last_values {
        let local = &mut function.locals[id];
        let text = lines.get(file as usize).and_then(|lines| lines.get(line as usize - 1));
        if let Some(name) = text.and_then(|text| bound_name(text, matches!(local.ty, Type::Scalar(_))))
            && local.source_name.is_empty()
            && !local.is_variable
        {
            local.source_name = name.into();
        }
    }
}

/// The name in `let NAME = value;`, if the last instruction of the line gives that value.
fn bound_name(line: &str, is_scalar: bool) -> Option<&str> {
    let code = line.split("//").next()?.trim();
    let (binding, value) = code.strip_prefix("let ")?.split_once('=')?;
    let value = value.trim().strip_suffix(';').filter(|value| !value.contains(';') && !value.starts_with('&'))?;
    // Taking a part makes no statement, so the last one would be that of the whole.
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_member = value
        .rsplit_once('.')
        .is_some_and(|(_, last)| last.starts_with(char::is_alphabetic) && last.chars().all(is_word));
    let name = binding.split(':').next()?.trim();
    (is_scalar || !(is_member || value.ends_with(']')))
        .then_some(name)
        .filter(|name| name.len() <= crate::limits::NAME_LENGTH)
}

#[cfg(test)]
mod tests {
    use super::bound_name;

    #[test]
    fn only_a_line_that_is_one_whole_let_gives_a_name() {
        assert_eq!(bound_name("  let lit: vec3f = base * 0.5; // dim", false), Some("lit"));
        assert_eq!(bound_name("let depth = 2.0 * p.z;", true), Some("depth"));
        for line in [
            "let x = f(a).x;",
            "let x = f(a)[0];",
            "let p = &a[i].b;",
            "let a = f(); let b = g();",
            "let a = f(",
            "var a = b;",
        ] {
            assert_eq!(bound_name(line, false), None, "{line}");
        }
    }
}
