//! Makes the C compiler count the lines of the shader's source, with as few `#line`s as will do.

use super::names::string;
use crate::emit::code::Line;
use crate::ir::SourceFile;

/// Statements of one source line share a line of C up to this width.
const JOINED_WIDTH: usize = 110;
/// A gap of so many lines is left blank, where a longer one takes a directive.
const LONGEST_GAP: u32 = 1;
/// C11 6.10.4.
const LAST_LINE: u32 = i32::MAX as u32;

/// Puts `#line` wherever the compiler's own count would miss a line's place in the shader's source,
/// and where the file `own_name` goes on with lines of its own.
pub fn place(lines: &[Line], sources: &[SourceFile], own_name: &str) -> Vec<Line> {
    let bare = |text| Line { indent: 0, text, at: None };
    let mut out: Vec<Line> = Vec::new();
    // Where the compiler takes the next line to be, unless that is in the C file.
    let mut counted: Option<(u32, u32)> = None;
    for mut line in join(lines) {
        line.at = line.at.filter(|at| at.1 <= LAST_LINE);
        let starts_item = line.indent == 0 && !matches!(line.text.as_str(), "" | "}");
        match (line.at, counted) {
            (Some((file, number)), Some((current, next))) if file == current => match number.checked_sub(next) {
                Some(gap @ ..=LONGEST_GAP) => out.extend((0..gap).map(|_| bare(String::new()))),
                _ => out.push(bare(format!("#line {number}"))),
            },
            (Some((file, number)), _) => {
                out.push(bare(format!("#line {number} {}", string(&sources[file as usize].name))))
            }
            (None, Some(_)) if starts_item => {
                out.push(bare(format!("#line {} {}", out.len() + 2, string(own_name))));
                counted = None;
            }
            (None, _) => {}
        }
        counted = line.at.or(counted).map(|(file, number)| (file, number + 1));
        out.push(line);
    }
    out
}

/// Joins what comes from one line of the source: statements in a row, or a block with its contents.
fn join(mut lines: &[Line]) -> Vec<Line> {
    let mut out: Vec<Line> = Vec::new();
    while let Some(first) = lines.first() {
        let count = joinable(lines);
        let texts: Vec<&str> = lines[..count].iter().map(|line| &*line.text).collect();
        out.push(Line { text: texts.join(" "), ..first.clone() });
        lines = &lines[count..];
    }
    out
}

/// How many of the first lines can be one. They end at the depth at which they began.
fn joinable(lines: &[Line]) -> usize {
    let (first, mut width, mut count) = (&lines[0], 0, 1);
    for (index, line) in lines.iter().enumerate().take_while(|_| first.at.is_some() && first.indent > 0) {
        width += line.text.len() + 1;
        let closes = index > 0 && line.indent < lines[index - 1].indent;
        if width > JOINED_WIDTH || line.indent < first.indent || !(line.at == first.at || closes && line.at.is_none()) {
            break;
        }
        if line.indent == first.indent && lines.get(index + 1).is_none_or(|next| next.indent <= line.indent) {
            count = index + 1;
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_statement_is_counted_as_its_source_line() {
        let lines = [
            (0, "void f(void) {", 7),
            (1, "int a = 1;", 8),
            (1, "int b = 2;", 8),
            (1, "if (a) {", 10),
            (2, "return;", 10),
            (1, "}", 0),
            (1, "b++;", 9),
            (0, "}", 0),
            (0, "int own;", 0),
        ];
        let lines = lines.map(|(indent, text, at)| Line { indent, text: text.into(), at: (at > 0).then_some((0, at)) });
        let placed = place(&lines, &SourceFile::label_all(vec![("a\".frag".into(), None)]), "a.c");
        let expected = "#line 7 \"a\\\".frag\"\nvoid f(void) {\n    int a = 1; int b = 2;\n\n    if (a) { return; }\n\
            #line 9\n    b++;\n}\n#line 10 \"a.c\"\nint own;\n";
        assert_eq!(crate::emit::code::text(&placed), expected);
    }
}
