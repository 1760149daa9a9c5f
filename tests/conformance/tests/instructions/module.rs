//! Which instructions a module has, and which of them an entry point uses.
//!
//! It reads the words itself, since rspirv's parser refuses a module with an opcode that is newer than its grammar.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use rspirv::grammar::OperandKind::{self, *};
use rspirv::spirv::Op;

use crate::grammar;

const HEADER_WORDS: usize = 5;

pub struct Module(Vec<Instruction>);

struct Instruction {
    opcode: u32,
    operands: Vec<u32>,
    kinds: Vec<OperandKind>,
    /// The id of the function that it is part of.
    function: Option<u32>,
}

impl Instruction {
    fn is(&self, op: Op) -> bool {
        self.opcode == op as u32
    }

    fn operand(&self, kind: OperandKind) -> Option<u32> {
        self.kinds.iter().position(|&own| own == kind).map(|index| self.operands[index])
    }

    /// The operands that may be the ids of other instructions.
    fn references(&self) -> impl Iterator<Item = u32> {
        let may_refer = |index: usize| {
            let kind = self.kinds.get(index).or(self.kinds.last());
            let is_extended_opcode = self.is(Op::ExtInst) && index == 3;
            !is_extended_opcode && !matches!(kind, Some(IdResult | LiteralInteger | LiteralContextDependentNumber))
        };
        (0..self.operands.len()).filter(move |&index| may_refer(index)).map(|index| self.operands[index])
    }

    fn string(&self, index: usize) -> String {
        let bytes = self.operands[index..].iter().flat_map(|word| word.to_le_bytes());
        String::from_utf8_lossy(&bytes.take_while(|&byte| byte != 0).collect::<Vec<_>>()).into()
    }
}

impl Module {
    pub fn read(path: &Path) -> Module {
        let bytes = std::fs::read(path).unwrap_or_else(|error| panic!("can't read {}: {error}", path.display()));
        let words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        let (mut rest, mut function, mut instructions) = (&words[HEADER_WORDS..], None, Vec::new());
        while let Some(first) = rest.first() {
            let (opcode, length) = (first & 0xffff, first >> 16);
            let operands = rest.split_off(..length as usize).expect("the module is whole")[1..].to_vec();
            if opcode == Op::Function as u32 {
                function = Some(operands[1]);
            }
            instructions.push(Instruction { opcode, operands, kinds: grammar::operands(opcode), function });
        }
        Module(instructions)
    }

    /// The names of all its instructions.
    pub fn names(&self) -> BTreeSet<String> {
        self.0.iter().flat_map(|instruction| self.names_of(instruction)).collect()
    }

    /// The names of the instructions that an entry point uses. One that gives a value counts only if
    /// that value flows into a store, a branch, a call or another effect of a function that is called.
    pub fn used_by(&self, entry: &str) -> BTreeSet<String> {
        let definitions: HashMap<u32, usize> =
            self.0.iter().enumerate().filter_map(|(index, it)| Some((it.operand(IdResult)?, index))).collect();
        let gives_value =
            |it: &Instruction| it.operand(IdResultType).is_some_and(|ty| !self.0[definitions[&ty]].is(Op::TypeVoid));
        let is_effect = |it: &Instruction| it.is(Op::FunctionCall) || !gives_value(it);

        let entry_points = self.0.iter().filter(|it| it.is(Op::EntryPoint) && it.string(2) == entry);
        let mut pending: Vec<usize> = entry_points.map(|it| definitions[&it.operands[1]]).collect();
        let mut is_used = vec![false; self.0.len()];
        while let Some(index) = pending.pop() {
            let instruction = &self.0[index];
            if std::mem::replace(&mut is_used[index], true) {
                continue;
            }
            pending.extend(instruction.references().filter_map(|id| definitions.get(&id)));
            if instruction.is(Op::Function) {
                let body = (index..self.0.len()).take_while(|&next| self.0[next].function == instruction.function);
                pending.extend(body.filter(|&next| is_effect(&self.0[next])));
            }
        }
        // Modes, decorations and the like apply to the whole module.
        let used = self.0.iter().zip(is_used).filter(|(it, used)| *used || it.function.is_none() && !gives_value(it));
        used.flat_map(|(instruction, _)| self.names_of(instruction)).collect()
    }

    /// The opcode's name, and for `OpExtInst` that of the extended instruction too.
    fn names_of(&self, instruction: &Instruction) -> Vec<String> {
        let mut names = vec![grammar::name(instruction.opcode)];
        if let (true, &[_, _, set, number, ..]) = (instruction.is(Op::ExtInst), &instruction.operands[..]) {
            let import = self.0.iter().find(|it| it.operand(IdResult) == Some(set)).expect("the set is imported");
            names.extend(grammar::extended(&import.string(1)).find(|it| it.0 == number).map(|it| it.1));
        }
        names
    }
}
