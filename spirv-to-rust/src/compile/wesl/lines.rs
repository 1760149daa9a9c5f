//! Carries each statement's file and line through the linker, which reprints what it links.
//!
//! Each statement gets an attribute that names its place. The printer starts a line with it, where it is read off again.

use crate::compile::wgsl::SourceMap;
use crate::tokens::{Comments, tokens};
use std::path::PathBuf;
use wesl::syntax::{
    Attribute, Attributes, CompoundStatement, CustomAttribute, GlobalDeclaration, Span, Statement, TranslationUnit,
};

const MARKER: &str = "spirv_to_rust_at_";

/// `file` is the number by which [`extract`] will know the module's file.
pub fn mark(module: &mut TranslationUnit, text: &str, file: usize) {
    let marker = Marker { text, file, line_ends: text.match_indices('\n').map(|(at, _)| at).collect() };
    for declaration in &mut module.global_declarations {
        let span = declaration.span();
        match declaration.node_mut() {
            GlobalDeclaration::Void => {}
            GlobalDeclaration::Declaration(it) => marker.add(&mut it.attributes, span),
            GlobalDeclaration::TypeAlias(it) => marker.add(&mut it.attributes, span),
            GlobalDeclaration::ConstAssert(it) => marker.add(&mut it.attributes, span),
            GlobalDeclaration::Struct(it) => {
                marker.add(&mut it.attributes, span);
                for member in &mut it.members {
                    let span = member.span();
                    marker.add(&mut member.attributes, span);
                }
            }
            GlobalDeclaration::Function(it) => {
                marker.add(&mut it.attributes, span);
                marker.block(&mut it.body);
            }
        }
    }
}

struct Marker<'a> {
    text: &'a str,
    file: usize,
    line_ends: Vec<usize>,
}

impl Marker<'_> {
    fn block(&self, block: &mut CompoundStatement) {
        for statement in &mut block.statements {
            let span = statement.span();
            if let Some(attributes) = self.inside(statement.node_mut()) {
                self.add(attributes, span);
            }
        }
    }

    /// Marks what the statement holds, and gives its own attributes.
    fn inside<'a>(&self, statement: &'a mut Statement) -> Option<&'a mut Attributes> {
        Some(match statement {
            Statement::Void => return None,
            Statement::Assignment(it) => &mut it.attributes,
            Statement::Increment(it) => &mut it.attributes,
            Statement::Decrement(it) => &mut it.attributes,
            Statement::Break(it) => &mut it.attributes,
            Statement::Continue(it) => &mut it.attributes,
            Statement::Return(it) => &mut it.attributes,
            Statement::Discard(it) => &mut it.attributes,
            Statement::FunctionCall(it) => &mut it.attributes,
            Statement::ConstAssert(it) => &mut it.attributes,
            Statement::Declaration(it) => &mut it.attributes,
            Statement::Compound(it) => {
                self.block(it);
                &mut it.attributes
            }
            Statement::For(it) => {
                self.block(&mut it.body);
                &mut it.attributes
            }
            Statement::While(it) => {
                self.block(&mut it.body);
                &mut it.attributes
            }
            Statement::If(it) => {
                self.block(&mut it.if_clause.body);
                for clause in &mut it.else_if_clauses {
                    self.add(&mut clause.attributes, clause.expression.span());
                    self.block(&mut clause.body);
                }
                it.else_clause.iter_mut().for_each(|clause| self.block(&mut clause.body));
                &mut it.attributes
            }
            Statement::Switch(it) => {
                it.clauses.iter_mut().for_each(|clause| self.block(&mut clause.body));
                &mut it.attributes
            }
            Statement::Loop(it) => {
                self.block(&mut it.body);
                if let Some(continuing) = &mut it.continuing {
                    self.block(&mut continuing.body);
                    continuing.break_if.iter_mut().for_each(|it| self.add(&mut it.attributes, it.expression.span()));
                }
                &mut it.attributes
            }
        })
    }

    /// A span starts at the first attribute, which may stand on an earlier line than what it belongs to.
    fn add(&self, attributes: &mut Attributes, span: Span) {
        let start = attributes.last().map_or(span.start, |last| last.span().end);
        let rest = self.text.get(start..span.end).unwrap_or_default();
        let skipped = attributes.last().and_then(|_| Some(tokens(rest, Comments::Nested).first()?.at.0 as usize - 1));
        let line = self.line_ends.partition_point(|&end| end < start) + 1 + skipped.unwrap_or(0);
        let name = format!("{MARKER}{}_{line}", self.file);
        attributes.insert(0, Attribute::Custom(CustomAttribute { name, arguments: None }).into());
    }
}

/// The file and the line that a marker names.
fn place(attribute: &str) -> Option<(usize, u32)> {
    let (file, line) = attribute.strip_prefix(MARKER)?.split_once('_')?;
    Some((file.parse().ok()?, line.parse().ok()?))
}

/// The printed module without its markers, and what they said. A line without one has the place of the one before it.
pub fn extract(printed: &str, files: &[PathBuf]) -> (String, SourceMap) {
    let (mut text, mut map, mut current) = (String::new(), SourceMap::new(), (0, 1));
    for (mut line, number) in printed.lines().zip(1..) {
        let (first, rest) = line.trim_start().split_once(' ').unwrap_or((line.trim_start(), ""));
        if let Some(place) = first.strip_prefix('@').and_then(place) {
            (current, line) = (place, rest);
        }
        map.insert(number, &files[current.0], current.1);
        text.extend([line, "\n"]);
    }
    (text, map)
}
