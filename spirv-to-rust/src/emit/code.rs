//! Trees of text, and the one printer that lays them out for every target.
//!
//! It is not prettyplease because C needs it too, and each line must keep its place in the shader's source.

use crate::ir::Location;

const WIDTH: usize = 100;
/// Deeper lines still get this much room, or each token would take a line of its own.
const NARROWEST: usize = 48;
const INDENT: usize = 4;

/// A line of generated code.
#[derive(Clone, Debug)]
pub struct Line {
    /// How many levels deep it is.
    pub indent: usize,
    /// The text, without indentation.
    pub text: String,
    /// The index of the source file and the line that it was made from.
    pub at: Option<(u32, u32)>,
}

/// Text that stays on one line if it fits, and else breaks at its outermost lists first.
#[derive(Clone, Debug)]
pub struct Code {
    node: Node,
    width: usize,
}

#[derive(Clone, Debug)]
enum Node {
    Text(String),
    Join(Vec<Code>),
    /// An `if` and its arms. If one arm breaks onto lines of its own, both do.
    Arms(Vec<Code>),
    List {
        open: &'static str,
        items: Vec<Code>,
        close: &'static str,
        trailing_comma: bool,
    },
    Chain {
        first: Box<Code>,
        gap: &'static str,
        rest: Vec<Code>,
    },
}

impl<T: Into<String>> From<T> for Code {
    fn from(text: T) -> Code {
        let text = text.into();
        Code { width: text.len(), node: Node::Text(text) }
    }
}

/// Joins text and other code, without spaces.
macro_rules! code {
    ($($part:expr),* $(,)?) => {
        $crate::emit::code::Code::join(vec![$($crate::emit::code::Code::from($part)),*])
    };
}
pub(crate) use code;

impl Code {
    /// As [`Self::list`], with several of the short items on each line.
    pub fn table(open: &'static str, items: impl IntoIterator<Item = String>, close: &'static str) -> Code {
        let mut rows: Vec<String> = Vec::new();
        for item in items {
            match rows.last_mut().filter(|row| row.len() + item.len() < 96) {
                Some(row) => *row += &format!(", {item}"),
                None => rows.push(item),
            }
        }
        Code::list(open, rows.into_iter().map(Code::from).collect(), close)
    }

    pub fn join(parts: Vec<Code>) -> Code {
        Code { width: parts.iter().map(|part| part.width).sum(), node: Node::Join(parts) }
    }

    /// `if test { a } else { b }`, on one line or with each arm on a line of its own.
    pub fn choice(test: Code, a: Code, b: Code) -> Code {
        let arm = |value| Code::strict_list("{ ", vec![value], " }");
        let parts = vec![code!["if ", test, " "], arm(a), " else ".into(), arm(b)];
        Code { width: parts.iter().map(|part| part.width).sum(), node: Node::Arms(parts) }
    }

    /// Items between brackets, with commas. Spaces inside `"{ "` and `" }"` vanish when it breaks.
    pub fn list(open: &'static str, items: Vec<Code>, close: &'static str) -> Code {
        let inside: usize = items.iter().map(|item| item.width + 2).sum();
        let width = open.len() + inside.saturating_sub(2) + close.len();
        Code { width, node: Node::List { open, items, close, trailing_comma: true } }
    }

    /// A list that has no comma after its last item when it breaks.
    pub fn strict_list(open: &'static str, items: Vec<Code>, close: &'static str) -> Code {
        let mut list = Code::list(open, items, close);
        if let Node::List { trailing_comma, .. } = &mut list.node {
            *trailing_comma = false;
        }
        list
    }

    /// `self`, then `gap` or a line break, then `next`: for operators and method calls.
    pub fn chain(self, gap: &'static str, next: Code) -> Code {
        let width = self.width + gap.len() + next.width;
        let node = match self.node {
            Node::Chain { first, gap: before, mut rest } if before == gap => {
                rest.push(next);
                Node::Chain { first, gap, rest }
            }
            _ => Node::Chain { first: Box::new(self), gap, rest: vec![next] },
        };
        Code { node, width }
    }

    /// Keeps a finished chain from being continued, so that it breaks only as a last resort.
    pub fn sealed(self) -> Code {
        Code::join(vec![self])
    }

    /// The text on one line.
    pub fn flat(&self) -> String {
        let mut text = String::with_capacity(self.width);
        self.write_flat(&mut text);
        text
    }

    fn write_flat(&self, out: &mut String) {
        match &self.node {
            Node::Text(text) => out.push_str(text),
            Node::Join(parts) | Node::Arms(parts) => parts.iter().for_each(|part| part.write_flat(out)),
            Node::List { open, items, close, .. } => {
                out.push_str(open);
                for (index, item) in items.iter().enumerate() {
                    out.push_str(if index == 0 { "" } else { ", " });
                    item.write_flat(out);
                }
                out.push_str(close);
            }
            Node::Chain { first, gap, rest } => {
                first.write_flat(out);
                for next in rest {
                    out.push_str(gap);
                    next.write_flat(out);
                }
            }
        }
    }
}

/// Collects lines.
#[derive(Debug, Default)]
pub struct Writer {
    lines: Vec<Line>,
    indent: usize,
    at: Option<(u32, u32)>,
}

impl Writer {
    /// Sets where the following lines come from.
    pub fn locate(&mut self, at: Option<Location>) {
        self.at = at.and_then(Location::source_line);
    }

    pub fn line(&mut self, code: impl Into<Code>) {
        self.start_line(self.indent);
        self.print(&code.into(), 0);
    }

    /// Writes a line, and indents those after it.
    pub fn open(&mut self, code: impl Into<Code>) {
        self.line(code);
        self.indent += 1;
    }

    pub fn close(&mut self, code: impl Into<Code>) {
        self.indent -= 1;
        self.line(code);
    }

    /// Writes a line such as `} else {`.
    pub fn reopen(&mut self, code: impl Into<Code>) {
        self.close(code);
        self.indent += 1;
    }

    /// Separates two items, unless this is the start of a block.
    pub fn blank(&mut self) {
        if self.lines.last().is_some_and(|last| !last.text.is_empty() && last.indent >= self.indent) {
            self.lines.push(Line { indent: 0, text: String::new(), at: None });
        }
    }

    /// Adds another writer's lines at the current depth.
    pub fn append(&mut self, other: Writer) {
        let indent = self.indent;
        self.lines.extend(other.lines.into_iter().map(|line| Line { indent: line.indent + indent, ..line }));
    }

    /// Makes the lines so far come from nowhere in the shader's source.
    pub fn forget_locations(&mut self) {
        self.lines.iter_mut().for_each(|line| line.at = None);
    }

    pub fn finish(self) -> Vec<Line> {
        self.lines
    }

    fn start_line(&mut self, indent: usize) {
        self.lines.push(Line { indent, text: String::new(), at: self.at });
    }

    fn current(&mut self) -> &mut Line {
        self.lines.last_mut().expect("printing starts with a line")
    }

    fn fits(&mut self, width: usize) -> bool {
        let line = self.current();
        line.text.len() + width <= WIDTH.saturating_sub(line.indent * INDENT).max(NARROWEST)
    }

    /// `after` is how much text must follow on the same line.
    fn print(&mut self, code: &Code, after: usize) {
        if self.fits(code.width + after) {
            return code.write_flat(&mut self.current().text);
        }
        self.print_broken(code, after);
    }

    fn print_broken(&mut self, code: &Code, after: usize) {
        let indent = self.current().indent;
        match &code.node {
            Node::Text(text) => self.current().text.push_str(text),
            Node::Join(parts) => {
                for (index, part) in parts.iter().enumerate() {
                    // What follows can't break before its first list.
                    let rest = &parts[index + 1..];
                    let texts = rest.iter().take_while(|part| matches!(part.node, Node::Text(_)));
                    let (count, width) = texts.fold((0, 0), |(count, width), part| (count + 1, width + part.width));
                    self.print(part, width + if count == rest.len() { after } else { 0 });
                }
            }
            Node::Arms(parts) => {
                self.print(&parts[0], 1);
                parts[1..].iter().for_each(|part| self.print_broken(part, 0));
            }
            Node::List { items, .. } if items.is_empty() => code.write_flat(&mut self.current().text),
            Node::List { open, items, close, trailing_comma } => {
                self.current().text.push_str(open.trim_end());
                let packed = items.iter().all(|item| item.width <= 12);
                for (index, item) in items.iter().enumerate() {
                    if packed && index > 0 && self.fits(item.width + 2) {
                        self.current().text.push(' ');
                    } else {
                        self.start_line(indent + 1);
                    }
                    self.print(item, 1);
                    if *trailing_comma || index + 1 < items.len() {
                        self.current().text.push(',');
                    }
                }
                self.start_line(indent);
                self.current().text.push_str(close.trim_start());
            }
            Node::Chain { first, rest, .. } => {
                self.print(first, 0);
                for next in rest {
                    self.start_line(indent + 1);
                    self.print(next, after);
                }
            }
        }
    }
}

/// The lines as the text of a file.
pub fn text(lines: &[Line]) -> String {
    let mut text = String::new();
    for line in lines {
        if !line.text.is_empty() {
            text.extend(std::iter::repeat_n(' ', line.indent * INDENT));
        }
        text.push_str(&line.text);
        text.push('\n');
    }
    text
}
