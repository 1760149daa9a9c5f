//! The rows of a trace, and their text.

use std::collections::VecDeque;
use std::fmt;

use super::TracedLine;

/// A long listing keeps this many rows at each end.
const ROWS_AT_EACH_END: usize = 500;
/// A row shows this many values at most.
const MOST_NOTES: usize = 16;
/// A longer row doesn't push the values of its neighbours to the right.
const WIDEST_ALIGNED: usize = 80;

#[derive(Clone)]
struct Row {
    line: &'static TracedLine,
    depth: usize,
    /// What each value is, such as `phase =`, and the value.
    notes: Vec<(String, String)>,
    has_more: bool,
}

impl Row {
    fn code(&self) -> String {
        let (TracedLine { source, number, text }, indent) = (self.line, 2 * self.depth);
        format!("{:indent$}{}:{number}  {text}", "", source.name).trim_end().into()
    }
}

#[derive(Clone)]
pub(super) struct Listing {
    rows: VecDeque<Row>,
    /// The first rows, once there are too many for `rows`.
    start: Vec<Row>,
    left_out: u64,
    /// How many calls the invocation is in.
    pub(super) depth: usize,
}

impl Listing {
    pub(super) const fn new() -> Self {
        Self { rows: VecDeque::new(), start: Vec::new(), left_out: 0, depth: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Starts a row for the line, unless the last row is for it.
    pub(super) fn reach(&mut self, line: &'static TracedLine) {
        let key = |line: &TracedLine| (line.number, line.source.name);
        if self.rows.back().is_none_or(|row| row.depth != self.depth || key(row.line) != key(line)) {
            self.push(line);
        }
    }

    fn push(&mut self, line: &'static TracedLine) {
        self.rows.push_back(Row { line, depth: self.depth, notes: Vec::new(), has_more: false });
        if self.rows.len() > ROWS_AT_EACH_END {
            let oldest = self.rows.pop_front();
            if self.start.len() < ROWS_AT_EACH_END { self.start.extend(oldest) } else { self.left_out += 1 }
        }
    }

    /// Adds a value to the last row. A second value for one place starts another row, as in a loop on one line.
    pub(super) fn note(&mut self, label: String, value: String) {
        if let Some(row) = self.rows.back().filter(|row| row.notes.iter().any(|(earlier, _)| *earlier == label)) {
            self.push(row.line);
        }
        let row = self.rows.back_mut().expect("a line is reached before it has values");
        if row.notes.len() < MOST_NOTES { row.notes.push((label, value)) } else { row.has_more = true }
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows: Vec<&Row> = self.start.iter().chain(&self.rows).collect();
        let mut lines = Vec::new();
        for block in rows.chunk_by(|a, b| a.depth == b.depth) {
            let widths = block.iter().filter(|row| !row.notes.is_empty()).map(|row| row.code().chars().count());
            let width = widths.filter(|&width| width <= WIDEST_ALIGNED).max().unwrap_or(0);
            lines.extend(block.iter().map(|row| {
                let notes = row.notes.iter().map(|(label, value)| format!("{label} {value}"));
                let notes: Vec<String> = notes.chain(row.has_more.then(|| "…".into())).collect();
                format!("{:width$}    {}", row.code(), notes.join(", ")).trim_end().to_owned()
            }));
        }
        if self.left_out > 0 {
            lines.insert(self.start.len(), format!("… the trace is cut here: {} steps are left out …", self.left_out));
        }
        f.write_str(&lines.join("\n"))
    }
}
