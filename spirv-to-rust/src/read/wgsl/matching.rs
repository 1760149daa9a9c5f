//! Decides whether an instruction computes a WGSL expression, by comparing the two as trees.

use super::Segment;
use super::syntax::{DEEPEST, Expression};
use crate::read::{Annotations, Instruction};
use rspirv::spirv::Op;
use std::cell::Cell;
use std::collections::{HashMap, HashSet};

/// The comparisons that one `let` may cost. Past them it gets no name.
const MOST_STEPS: u32 = 4096;

pub struct Matcher<'a> {
    expressions: &'a [Expression<'a>],
    annotations: &'a Annotations<'a>,
    constants: &'a HashSet<u32>,
    /// Each value that a statement computes, and its segment. Parameters, variables and what naga
    /// loads at the start of a function are not among them.
    definitions: HashMap<u32, (&'a Instruction<'a>, usize)>,
    /// The variable behind each of the values that naga prepares at the start of the function.
    prepared: HashMap<u32, u32>,
    /// What is stored in each variable that has no name. naga has one for each `&&` and `||`.
    stored: HashMap<u32, Vec<u32>>,
    /// The id of each `let` that has been found, by its expression.
    found: HashMap<usize, u32>,
    steps: Cell<u32>,
}

impl<'a> Matcher<'a> {
    pub fn new(
        expressions: &'a [Expression],
        prologue: &[Instruction],
        segments: &'a [Segment],
        annotations: &'a Annotations,
        constants: &'a HashSet<u32>,
    ) -> Matcher<'a> {
        let numbered = segments.iter().enumerate();
        let definitions =
            numbered.flat_map(|(at, segment)| segment.instructions.iter().map(move |inst| (inst.id, (inst, at))));
        let definitions = definitions.collect();
        let prepared = prologue.iter().filter(|inst| matches!(inst.op, Some(Op::Load | Op::AccessChain)));
        let prepared = prepared.filter_map(|inst| Some((inst.id, *inst.operands.first()?))).collect();
        let mut stored: HashMap<u32, Vec<u32>> = HashMap::new();
        for inst in segments.iter().flat_map(|segment| &segment.instructions) {
            if let (Some(Op::Store), &[variable, value, ..]) = (inst.op, inst.operands)
                && annotations.name(variable).is_empty()
            {
                stored.entry(variable).or_default().push(value);
            }
        }
        Matcher {
            expressions,
            annotations,
            constants,
            definitions,
            prepared,
            stored,
            found: HashMap::new(),
            steps: Cell::new(0),
        }
    }

    /// The candidate that computes `value`, and its segment. If several do, none is taken.
    pub fn find(&mut self, value: usize, candidates: impl Iterator<Item = u32>) -> Option<(u32, usize)> {
        self.steps.set(0);
        let in_time = |_: &u32| self.steps.get() < MOST_STEPS;
        let matching: Vec<_> = candidates.take_while(in_time).filter(|&id| self.computes(id, value, 0)).collect();
        let [id] = <[u32; 1]>::try_from(matching).ok().filter(|[id]| in_time(id))?;
        self.found.insert(value, id);
        Some((id, self.definitions.get(&id)?.1))
    }

    fn computes(&self, id: u32, value: usize, depth: usize) -> bool {
        if !self.step(depth) {
            return false;
        }
        let inst = self.definitions.get(&id).map(|&(inst, _)| inst);
        match (&self.expressions[value], inst) {
            (Expression::Constant, _) => self.constants.contains(&id),
            (&Expression::Let(value), _) => {
                self.found.get(&value).map_or_else(|| self.computes(id, value, depth + 1), |&found| found == id)
            }
            (Expression::Parameter(name) | Expression::Variable(name), None) => {
                let known = self.annotations.name(*self.prepared.get(&id).unwrap_or(&id));
                !self.constants.contains(&id) && (known == *name || known.is_empty())
            }
            (
                Expression::Variable(_) | Expression::Indirection(_) | Expression::Address(_) | Expression::Part(_),
                _,
            ) => self.is_part(id, value, depth),
            // One arm stores the right operand, and the other the constant that the left one decides on.
            (Expression::Operator("&&" | "||", operands), Some(inst)) if inst.op == Some(Op::Load) => {
                let stored = inst.operands.first().and_then(|variable| self.stored.get(variable));
                matches!(stored.map(Vec::as_slice), Some(&[right, decided])
                    if self.constants.contains(&decided) && self.computes(right, operands[1], depth + 1))
            }
            (Expression::Operator(operator, operands), Some(inst)) => {
                let is_operand = |&id: &u32, &value: &usize| self.is_operand(id, value, depth + 1);
                let (written, ids) = self.operator_of(inst);
                // naga puts the scalar of a product last.
                written.contains(operator)
                    && ids.len() == operands.len()
                    && (ids.iter().zip(operands).all(|(id, value)| is_operand(id, value))
                        || *operator == "*" && ids.iter().rev().zip(operands).all(|(id, value)| is_operand(id, value)))
            }
            (Expression::Call(name, arguments), Some(inst)) => {
                self.may_be_call(inst, name, arguments.len())
                    && arguments.iter().all(|&argument| self.takes(id, argument, 3, depth + 1))
            }
            // An expression that the parser couldn't read matches anything, unless it is the `let`'s whole value.
            (Expression::Unknown, _) => depth > 0,
            (Expression::Parameter(_) | Expression::Operator(..) | Expression::Call(..), _) => false,
        }
    }

    fn step(&self, depth: usize) -> bool {
        self.steps.set(if depth > 2 * DEEPEST { MOST_STEPS } else { self.steps.get().saturating_add(1) });
        self.steps.get() < MOST_STEPS
    }

    /// As [`Self::computes`], or with a scalar made into a vector.
    fn is_operand(&self, id: u32, value: usize, depth: usize) -> bool {
        let scalar = self.definitions.get(&id).and_then(|(inst, _)| splatted(inst));
        self.computes(id, value, depth) || scalar.is_some_and(|scalar| self.computes(scalar, value, depth))
    }

    /// Whether `id` and `value` start from the same value, and take as many members or elements in turn.
    fn is_part(&self, mut id: u32, mut value: usize, depth: usize) -> bool {
        let mut parts = 0;
        while self.step(depth) {
            match self.expressions[value] {
                Expression::Part(whole) => (value, parts) = (whole, parts + 1),
                Expression::Address(inner) | Expression::Indirection(inner) => value = inner,
                Expression::Let(inner) if !self.found.contains_key(&inner) => value = inner,
                _ => break,
            }
        }
        let is_memory = matches!(self.expressions[value], Expression::Variable(_) | Expression::Parameter(_));
        while let Some((inst, _)) = self.definitions.get(&id).filter(|_| self.step(depth)) {
            let [whole, indices @ ..] = inst.operands else { break };
            let taken = match inst.op {
                Some(Op::Load) if is_memory => 0,
                Some(Op::AccessChain | Op::CompositeExtract) => indices.len(),
                Some(Op::VectorShuffle | Op::VectorExtractDynamic) => 1,
                _ => break,
            };
            let Some(left) = usize::checked_sub(parts, taken) else { break };
            (id, parts) = (*whole, left);
        }
        parts == 0 && !(is_memory && self.definitions.contains_key(&id)) && self.computes(id, value, depth + 1)
    }

    /// Whether `argument` is an operand of `id`. One built-in function may be several instructions,
    /// so the search goes on for some `levels` within the segment.
    fn takes(&self, id: u32, argument: usize, levels: u32, depth: usize) -> bool {
        let Some(&(inst, segment)) = self.definitions.get(&id) else { return false };
        let is_near = |id: &u32| levels > 0 && self.definitions.get(id).is_some_and(|&(_, its)| its == segment);
        let operands = inst.rest(if inst.op == Some(Op::ExtInst) { 2 } else { 0 });
        operands.iter().any(|&id| self.is_operand(id, argument, depth))
            || operands.iter().filter(|id| is_near(id)).any(|&id| self.takes(id, argument, levels - 1, depth))
    }

    fn may_be_call(&self, inst: &Instruction, name: &str, arguments: usize) -> bool {
        let is_conversion = matches!(name, "bool" | "f16" | "f32" | "f64" | "i32" | "u32" | "i64" | "u64" | "bitcast");
        let is_constructor = ["vec", "mat", "array"].iter().any(|start| name.starts_with(start));
        match inst.op {
            Some(Op::FunctionCall) => inst.word(0).is_ok_and(|callee| {
                let callee = self.annotations.name(callee);
                callee == name || callee.strip_prefix("naga_").is_some_and(|helper| helper.starts_with(name))
            }),
            Some(Op::CompositeConstruct) => {
                // naga first makes columns of a matrix's scalars.
                let has_columns = name.starts_with("mat") && arguments >= 2 * inst.operands.len();
                !is_conversion
                    && (inst.operands.len() == arguments || has_columns || arguments == 1 && splatted(inst).is_some())
            }
            Some(Op::ConvertFToS | Op::ConvertFToU | Op::ConvertSToF | Op::ConvertUToF | Op::Bitcast)
            | Some(Op::FConvert | Op::SConvert | Op::UConvert) => is_conversion || is_constructor,
            Some(Op::Select) => is_conversion || name == "select",
            Some(Op::Load | Op::AccessChain | Op::CompositeExtract | Op::VectorShuffle) => false,
            // A conversion to the same type is no instruction, so it must not match whatever comes next.
            _ => !is_conversion && !is_constructor && self.operator_of(inst).0.is_empty(),
        }
    }

    /// The operators that naga writes as `inst`, and their operands.
    fn operator_of(&self, inst: &Instruction<'a>) -> (&'static [&'static str], &'a [u32]) {
        let operators: &[&str] = match inst.op.unwrap_or(Op::Nop) {
            Op::FAdd | Op::IAdd => &["+"],
            Op::FSub | Op::ISub | Op::FNegate | Op::SNegate => &["-"],
            Op::FMul | Op::IMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => &["*"],
            Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix => &["*"],
            Op::FDiv | Op::SDiv | Op::UDiv => &["/"],
            Op::FRem | Op::SRem | Op::SMod | Op::UMod => &["%"],
            Op::BitwiseAnd | Op::LogicalAnd => &["&", "&&"],
            Op::BitwiseOr | Op::LogicalOr => &["|", "||"],
            Op::BitwiseXor => &["^"],
            Op::Not | Op::LogicalNot => &["~", "!"],
            Op::ShiftLeftLogical => &["<<"],
            Op::ShiftRightLogical | Op::ShiftRightArithmetic => &[">>"],
            Op::IEqual | Op::FOrdEqual | Op::LogicalEqual => &["=="],
            Op::INotEqual | Op::FOrdNotEqual | Op::FUnordNotEqual | Op::LogicalNotEqual => &["!="],
            Op::SLessThan | Op::ULessThan | Op::FOrdLessThan => &["<"],
            Op::SLessThanEqual | Op::ULessThanEqual | Op::FOrdLessThanEqual => &["<="],
            Op::SGreaterThan | Op::UGreaterThan | Op::FOrdGreaterThan => &[">"],
            Op::SGreaterThanEqual | Op::UGreaterThanEqual | Op::FOrdGreaterThanEqual => &[">="],
            Op::FunctionCall => match inst.word(0).map(|callee| self.annotations.name(callee)) {
                Ok("naga_div") => return (&["/"], inst.rest(1)),
                Ok("naga_mod") => return (&["%"], inst.rest(1)),
                _ => &[],
            },
            _ => &[],
        };
        (operators, inst.operands)
    }
}

/// The scalar that `inst` repeats.
fn splatted(inst: &Instruction) -> Option<u32> {
    let (first, rest) = inst.operands.split_first().filter(|_| inst.op == Some(Op::CompositeConstruct))?;
    rest.iter().all(|other| other == first).then_some(*first)
}
