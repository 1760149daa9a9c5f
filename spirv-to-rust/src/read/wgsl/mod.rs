//! Names WGSL's `let`s and corrects naga's lines, from the source that `naga -g` embeds.
//!
//! naga writes no name for a `let`. Its `OpLine`, here called a *mark*, gives the earliest place that
//! any of the instructions after it comes from, and that may be an earlier `let` whose value they only
//! use. So a mark never points past the right statement, and it is exact if it lies in a statement
//! that is no `let`. A `return` gets no mark.

mod matching;
mod syntax;

use super::{Function, Instruction, Spirv};
use crate::tokens::{Comments, Position, tokens};
use matching::Matcher;
use rspirv::spirv::Op;
use std::collections::{HashMap, HashSet};
use syntax::{Kind, Statement};

/// The instructions from one `OpLine` to the next.
struct Segment<'a> {
    instructions: Vec<Instruction<'a>>,
    /// The statement that the mark lies in.
    marked: Option<usize>,
}

/// `marks` has the word offset of each `OpLine`, in order, and the place that it names.
pub fn annotate(module: &mut Spirv, marks: &[(u32, Position)]) {
    let [source] = &module.sources[..] else { return };
    let tokens = tokens(source.text.as_deref().unwrap_or_default(), Comments::Nested);
    let written = syntax::functions(&tokens);
    let is_constant = |inst: &&Instruction| inst.ty != 0 && inst.op != Some(Op::Variable);
    let constants: HashSet<u32> = module.declarations.iter().filter(is_constant).map(|inst| inst.id).collect();
    for function in &mut module.functions {
        let Some(written) = written.get(module.annotations.name(function.header.id)) else { continue };
        let segments = segments(function, marks, &written.statements);
        let prologue = function.blocks.first().map_or(&[][..], |block| &block.instructions);
        let mut matcher = Matcher::new(&written.expressions, prologue, &segments, &module.annotations, &constants);
        let lets = find_lets(&written.statements, &segments, &mut matcher);
        let lines = lines(&written.statements, &segments, &lets);
        for found in lets {
            module.annotations.suggest_name(found.id, found.name);
        }
        // An entry point starts by putting each such parameter together from its inputs.
        let structs: Vec<_> = prologue.iter().filter(|inst| inst.op == Some(Op::CompositeConstruct)).collect();
        if function.params.is_empty() && structs.len() == written.plain_parameters.len() {
            let named = structs.into_iter().zip(&written.plain_parameters);
            named.for_each(|(inst, name)| module.annotations.suggest_name(inst.id, name));
        }
        function.header.at.line = written.line;
        for inst in function.blocks.iter_mut().flat_map(|block| &mut block.instructions) {
            inst.at.line = lines.get(&inst.at.word).copied().unwrap_or(inst.at.line);
        }
    }
}

fn segments<'a>(function: &Function<'a>, marks: &[(u32, Position)], statements: &[Statement]) -> Vec<Segment<'a>> {
    let mut by_start: Vec<usize> = (0..statements.len()).collect();
    by_start.sort_by_key(|&index| statements[index].start);
    let statement_at = |at: Position| {
        let (before, after) = by_start.split_at(by_start.partition_point(|&index| statements[index].start <= at));
        let around = before.last().filter(|&&index| at <= statements[index].end);
        // The test of a `for` is marked at the space before its condition. The file's start stands for no place.
        let next = after.first().filter(|&&index| statements[index].start.0 == at.0 && at != (1, 1));
        around.or(next).copied()
    };
    let mut marks = &marks[marks.partition_point(|&(word, _)| word < function.header.at.word)..];
    let mut segments = Vec::new();
    for inst in function.blocks.iter().flat_map(|block| &block.instructions) {
        while let Some(&(_, at)) = marks.first().filter(|&&(word, _)| word < inst.at.word) {
            segments.push(Segment { instructions: Vec::new(), marked: statement_at(at) });
            marks = &marks[1..];
        }
        if let Some(segment) = segments.last_mut() {
            segment.instructions.push(*inst);
        }
    }
    segments
}

struct Let<'a> {
    name: &'a str,
    id: u32,
    statement: usize,
    segment: usize,
}

/// Finds the instruction that computes each `let`. It is the last of a run of instructions that have
/// results. It comes after all that is known to belong to earlier statements, and before the first
/// mark of a later one.
fn find_lets<'a>(statements: &[Statement<'a>], segments: &[Segment], matcher: &mut Matcher) -> Vec<Let<'a>> {
    let (mut start, mut end, mut lets) = (0, 0, Vec::new());
    for (statement, written) in statements.iter().enumerate() {
        while let Some(segment) = segments.get(end).filter(|segment| segment.marked <= Some(statement)) {
            end += 1;
            if segment.marked.is_some_and(|marked| matches!(statements[marked].kind, Kind::Other | Kind::Exit)) {
                start = end;
            }
        }
        let Kind::Let { name, value } = written.kind else { continue };
        let runs = segments[start..end].iter().flat_map(|segment| segment.instructions.split(|inst| inst.id == 0));
        if let Some((id, segment)) = matcher.find(value, runs.filter_map(|run| Some(run.last()?.id))) {
            lets.push(Let { name, id, statement, segment });
            start = segment + 1;
        }
    }
    lets
}

/// The lines that naga has wrong, by the word offset of the instruction.
fn lines(statements: &[Statement], segments: &[Segment], lets: &[Let]) -> HashMap<u32, u32> {
    let last_segments: HashMap<usize, usize> = lets.iter().map(|found| (found.statement, found.segment)).collect();
    // First the segments whose statement is certain.
    let mut lets = lets.iter().peekable();
    let mut reached = None;
    let mut certain = Vec::new();
    for (index, segment) in segments.iter().enumerate() {
        let is_right = |marked: &usize| {
            statements[*marked].kind != Kind::Silent
                && Some(*marked) >= reached
                && last_segments.get(marked).is_none_or(|&last| index <= last)
        };
        let found = lets.next_if(|found| found.segment == index).map(|found| found.statement);
        certain.push(found.or(segment.marked.filter(is_right)));
        reached = reached.max(certain[index]);
    }
    let mut next_certain = vec![statements.len(); segments.len() + 1];
    for index in (0..segments.len()).rev() {
        next_certain[index] = certain[index].unwrap_or(next_certain[index + 1]);
    }
    // Any other segment belongs to the first statement whose code hasn't been seen yet.
    let mut lines = HashMap::new();
    let mut undone = 0;
    for (index, segment) in segments.iter().enumerate() {
        let first = |from: usize, to: usize, is_wanted: fn(Kind) -> bool| {
            (from.min(to)..statements.len().min(to + 1)).find(|&at| is_wanted(statements[at].kind))
        };
        let statement = certain[index].or_else(|| first(undone, next_certain[index], |kind| kind != Kind::Silent));
        let mut line = statement.filter(|_| statement != segment.marked).map(|at| statements[at].start.0);
        if let Some(done) = certain[index] {
            undone = done + 1;
        }
        let mut from = statement.unwrap_or(undone);
        for inst in &segment.instructions {
            if matches!(inst.op, Some(Op::Return | Op::ReturnValue | Op::Kill))
                && let Some(exit) = first(from, next_certain[index + 1], |kind| kind == Kind::Exit)
            {
                (line, from, undone) = (Some(statements[exit].start.0), exit + 1, exit + 1);
            }
            lines.extend(line.map(|line| (inst.at.word, line)));
        }
    }
    lines
}
