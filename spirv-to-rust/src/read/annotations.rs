//! The names and decorations of ids and of struct members.

use super::Instruction;
use crate::error::Result;
use crate::limits;
use rspirv::spirv::{Decoration, Op};
use std::collections::HashMap;

/// An id, and one of its members.
type Target = (u32, Option<u32>);

#[derive(Default)]
pub struct Annotations<'a> {
    names: HashMap<Target, String>,
    /// The names that a later `OpName` has replaced.
    earlier_names: HashMap<u32, Vec<String>>,
    decorations: HashMap<Target, Decorations<'a>>,
    none: Decorations<'a>,
}

/// Each decoration once, with its operands.
#[derive(Clone, Default)]
pub struct Decorations<'a>(Vec<(Decoration, &'a [u32])>);

impl<'a> Decorations<'a> {
    pub fn has(&self, decoration: Decoration) -> bool {
        self.0.iter().any(|(known, _)| *known == decoration)
    }

    /// The decoration's first operand.
    pub fn get(&self, decoration: Decoration) -> Option<u32> {
        self.0.iter().find(|(known, _)| *known == decoration)?.1.first().copied()
    }

    fn add(&mut self, decoration: Decoration, operands: &'a [u32]) {
        if !self.has(decoration) {
            self.0.push((decoration, operands));
        }
    }
}

impl<'a> Annotations<'a> {
    /// Takes the instruction if it is an annotation.
    pub(super) fn read(&mut self, inst: &Instruction<'a>) -> Result<bool> {
        match inst.op {
            Some(Op::Name) => self.set_name((inst.word(0)?, None), &inst.string(1)?.0),
            Some(Op::MemberName) => self.set_name((inst.word(0)?, Some(inst.word(1)?)), &inst.string(2)?.0),
            Some(Op::Decorate | Op::DecorateId | Op::DecorateString) => {
                self.decorate((inst.word(0)?, None), inst.word(1)?, inst.rest(2));
            }
            Some(Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT) => {
                self.decorate((inst.word(0)?, Some(inst.word(1)?)), inst.word(2)?, inst.rest(3));
            }
            Some(Op::DecorationGroup) => {}
            Some(Op::GroupDecorate) => self.apply_group(inst.word(0)?, inst.rest(1).iter().map(|&id| (id, None))),
            Some(Op::GroupMemberDecorate) => {
                let targets = inst.rest(1).as_chunks().0.iter().map(|&[id, member]| (id, Some(member)));
                self.apply_group(inst.word(0)?, targets);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn set_name(&mut self, target: Target, name: &str) {
        let earlier = self.names.insert(target, name.chars().take(limits::NAME_LENGTH).collect());
        if let ((id, None), Some(earlier)) = (target, earlier) {
            self.earlier_names.entry(id).or_default().push(earlier);
        }
    }

    /// Lets `change` edit each name of each id.
    pub fn rename(&mut self, mut change: impl FnMut(u32, &mut String)) {
        self.names.iter_mut().filter(|((_, member), _)| member.is_none()).for_each(|((id, _), name)| change(*id, name));
        self.earlier_names.iter_mut().for_each(|(id, names)| names.iter_mut().for_each(|name| change(*id, name)));
    }

    /// Names an id that has no name yet.
    pub(super) fn suggest_name(&mut self, id: u32, name: &str) {
        if self.name(id).is_empty() {
            self.set_name((id, None), name);
        }
    }

    fn decorate(&mut self, target: Target, decoration: u32, operands: &'a [u32]) {
        if let Some(decoration) = Decoration::from_u32(decoration) {
            self.decorations.entry(target).or_default().add(decoration, operands);
        }
    }

    fn apply_group(&mut self, group: u32, targets: impl Iterator<Item = Target>) {
        let group = self.of(group).clone();
        for target in targets {
            let decorations = self.decorations.entry(target).or_default();
            group.0.iter().for_each(|&(decoration, operands)| decorations.add(decoration, operands));
        }
    }

    /// The id's name, or nothing.
    pub fn name(&self, id: u32) -> &str {
        self.names.get(&(id, None)).map_or("", String::as_str)
    }

    /// Every name that the id was given, in order.
    pub fn all_names(&self, id: u32) -> impl Iterator<Item = &str> {
        let earlier = self.earlier_names.get(&id).into_iter().flatten().map(String::as_str);
        earlier.chain([self.name(id)]).filter(|name| !name.is_empty())
    }

    pub fn member_name(&self, id: u32, member: usize) -> &str {
        self.names.get(&(id, Some(member as u32))).map_or("", String::as_str)
    }

    pub fn of(&self, id: u32) -> &Decorations<'a> {
        self.decorations.get(&(id, None)).unwrap_or(&self.none)
    }

    pub fn of_member(&self, id: u32, member: usize) -> &Decorations<'a> {
        self.decorations.get(&(id, Some(member as u32))).unwrap_or(&self.none)
    }
}
