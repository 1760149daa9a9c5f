//! Turns blocks and branches into a tree of statements, and phis into assignments on the edges.

use super::builder::{Builder, Class, Form, mismatch};
use super::cfg::{self, Cfg};
use super::types::Kind;
use crate::error::{Error, Result, ensure};
use crate::ir::{Body, Case, Check, Decision, Expr, Id, Label, Local, StageOp, StmtKind, Type};
use crate::limits;
use crate::read::{self, Block, Instruction};
use rspirv::spirv::Op;
use std::collections::{HashMap, HashSet};

impl Builder<'_, '_> {
    pub(super) fn lower_body(&mut self, source: &read::Function) -> Result<()> {
        if source.blocks.is_empty() {
            return Err(Error::unsupported("a function that is imported from another module"));
        }
        self.lowering.count_work(source.blocks.len() as u64)?;
        let instructions = || source.params.iter().chain(source.blocks.iter().flat_map(|block| &block.instructions));
        let types: HashMap<u32, u32> = instructions().map(|inst| (inst.id, inst.ty)).collect();
        let is_wide = |id| {
            let ty = types.get(&id).map_or_else(|| self.value(id).map(|value| value.ty), |&ty| self.lowering.ty(ty));
            ty.is_ok_and(|ty| ty.ty.scalar().is_some_and(|scalar| scalar.bits() == 64))
        };
        let cfg = Cfg::new(&source.blocks, &is_wide)?;
        self.next_label = 2 * source.blocks.len() as u32;
        let mut tree = Tree {
            builder: self,
            blocks: &source.blocks,
            cfg: &cfg,
            loops: HashMap::new(),
            ahead: Vec::new(),
            edges: HashMap::new(),
        };
        tree.declare_phis()?;
        tree.sequence(0, 0)
    }
}

struct Tree<'t, 'l, 'a> {
    builder: &'t mut Builder<'l, 'a>,
    blocks: &'t [Block<'t>],
    cfg: &'t Cfg,
    /// The label of each loop that is open, by its header.
    loops: HashMap<usize, Label>,
    /// The blocks that follow the labeled statements that are open, the innermost last.
    ahead: Vec<usize>,
    /// By the labels of the edge's two ends.
    edges: HashMap<(u32, u32), Edge>,
}

/// Each phi that an edge sets, and the id of the value.
type Edge = Vec<(Id<Local>, u32)>;

impl Tree<'_, '_, '_> {
    fn declare_phis(&mut self) -> Result<()> {
        for (block, _) in self.blocks.iter().zip(&self.cfg.nodes).filter(|(_, node)| node.rank != 0) {
            for phi in block.instructions.iter().filter(|inst| inst.op == Some(Op::Phi)) {
                if !self.copies_pointer(phi) {
                    self.declare_phi(phi, block.label).map_err(|error| phi.blame(error))?;
                }
            }
        }
        Ok(())
    }

    /// Whether the phi has one pointer to choose from, whose variable is then still known.
    fn copies_pointer(&self, phi: &Instruction) -> bool {
        let is_pointer = self.builder.lowering.ty(phi.ty).is_ok_and(|ty| matches!(ty.kind, Kind::Pointer { .. }));
        is_pointer && phi.operands.iter().step_by(2).all(|value| *value == phi.operands[0])
    }

    fn declare_phi(&mut self, phi: &Instruction, block: u32) -> Result<()> {
        self.builder.lowering.count_work(phi.operands.len() as u64)?;
        let local = self.builder.local_for(phi, self.builder.result_type(phi)?)?;
        for &[value, from] in phi.operands.as_chunks().0 {
            self.edges.entry((from, block)).or_default().push((local, value));
        }
        self.builder.bind(phi, Form::Expr(self.builder.function.local(local)))
    }

    /// Writes a block and all that it dominates.
    fn sequence(&mut self, first: usize, depth: usize) -> Result<()> {
        let mut next = Some(first);
        while let Some(index) = next {
            limits::NESTING.check(depth as u64).map_err(|error| error.at(self.builder.at))?;
            let node = &self.cfg.nodes[index];
            next = if node.repeats {
                self.repeated(index, depth)?
            } else {
                self.with_followers(index, &node.followers, depth)?
            };
        }
        Ok(())
    }

    /// Writes a loop, and gives the block that goes after it.
    fn repeated(&mut self, header: usize, depth: usize) -> Result<Option<usize>> {
        let nodes = &self.cfg.nodes;
        let end = nodes[header].merge().map(|merge| nodes[merge].rank).filter(|&rank| rank > nodes[header].rank);
        let followers = &nodes[header].followers;
        let (inside, outside) =
            followers.split_at(followers.partition_point(|&next| end.is_none_or(|end| nodes[next].rank < end)));
        let label = Label(outside.first().copied().unwrap_or(self.blocks.len() + header) as u32);
        let at = self.blocks[header].instructions[0].at;

        self.loops.insert(header, label);
        self.ahead.extend(outside.iter().rev());
        let depth = depth + outside.len().max(1);
        let body = self.nested(|tree| {
            tree.with_followers(header, inside, depth)?.map_or(Ok(()), |next| tree.sequence(next, depth))
        })?;
        self.loops.remove(&header);
        self.follow(vec![StmtKind::Loop { label, condition: None, body }.at(at)], outside, depth)
    }

    /// Writes a block inside a labeled statement for each follower, and gives the block that goes next.
    fn with_followers(&mut self, index: usize, followers: &[usize], depth: usize) -> Result<Option<usize>> {
        let Some(&first) = followers.first() else { return self.block(index, depth) };
        // `passes::jumps` usually removes the first labeled statement, so that one isn't counted.
        let depth = depth + followers.len() - 1;
        limits::NESTING.check(depth as u64)?;
        self.ahead.extend(followers.iter().rev());
        let body =
            self.nested(|tree| tree.block(index, depth)?.map_or(Ok(()), |next| tree.sequence(next, depth + 1)))?;
        let at = body.first().map_or(self.builder.at, |stmt| stmt.at);
        self.follow(vec![StmtKind::Block { label: Label(first as u32), body }.at(at)], followers, depth)
    }

    /// Writes all followers but the last, which it gives. `inner` ends where the first starts.
    fn follow(&mut self, mut inner: Body, followers: &[usize], depth: usize) -> Result<Option<usize>> {
        for pair in followers.windows(2) {
            let at = inner[0].at;
            self.ahead.pop();
            inner.extend(self.nested(|tree| tree.sequence(pair[0], depth + 1))?);
            inner = vec![StmtKind::Block { label: Label(pair[1] as u32), body: inner }.at(at)];
        }
        self.builder.body.extend(inner);
        Ok(followers.last().and_then(|_| self.ahead.pop()))
    }

    fn nested(&mut self, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<Body> {
        let outer = std::mem::take(&mut self.builder.body);
        fill(self)?;
        Ok(std::mem::replace(&mut self.builder.body, outer))
    }

    /// Writes a block's own instructions, and gives the block that goes on in the same body.
    fn block(&mut self, index: usize, depth: usize) -> Result<Option<usize>> {
        let Some((last, others)) = self.blocks[index].instructions.split_last() else { return Ok(None) };
        for inst in others {
            let op = match inst.op {
                Some(Op::Phi) if self.copies_pointer(inst) => Some(Op::CopyObject),
                Some(Op::Phi | Op::SelectionMerge | Op::LoopMerge) => continue,
                op => op,
            };
            self.builder.instruction(&Instruction { op, ..*inst }).map_err(|error| inst.blame(error))?;
        }
        self.builder.at = last.at;
        self.terminator(index, last, depth).map_err(|error| last.blame(error))
    }

    fn terminator(&mut self, from: usize, inst: &Instruction, depth: usize) -> Result<Option<usize>> {
        let builder = &mut *self.builder;
        let result = builder.function.result;
        match inst.op {
            Some(Op::Branch) => return self.branch(from, inst.word(0)?),
            Some(Op::BranchConditional) if inst.word(1)? == inst.word(2)? => return self.branch(from, inst.word(1)?),
            Some(Op::BranchConditional) => return self.conditional(from, inst, depth),
            Some(Op::Switch) => return self.switch(from, inst, depth).map(|()| None),
            Some(Op::ReturnValue) => {
                let value = builder.operand_as(inst, 0, result)?;
                builder.push(StmtKind::Return(Some(value)));
                return Ok(None);
            }
            Some(Op::Return) => ensure!(result == Type::Void, "the function must give a value"),
            // `OpKill` has no successor. If the pixel goes on as a helper, it does so at the next merge block.
            Some(Op::Kill) => {
                builder.stage_operation(StageOp::Kill, inst)?;
                if let Some(&merge) = self.ahead.iter().rfind(|&&block| self.cfg.nodes[block].is_merge) {
                    builder.push(StmtKind::Exit(Label(merge as u32)));
                    return Ok(None);
                }
            }
            Some(Op::TerminateInvocation) => builder.stage_operation(StageOp::Discard, inst)?,
            Some(Op::EmitMeshTasksEXT) => builder.stage_operation(StageOp::EmitMeshTasks, inst)?,
            Some(Op::IgnoreIntersectionKHR) => builder.end_any_hit(inst, Decision::IsIgnored)?,
            Some(Op::TerminateRayKHR) => builder.end_any_hit(inst, Decision::IsTerminated)?,
            Some(Op::Unreachable) => builder.report(Check::Unreachable, "the shader reached OpUnreachable"),
            None if inst.opcode == Instruction::ABORT => {
                builder.report(Check::Assertion, "the shader aborted (OpAbortKHR)")
            }
            _ => {
                builder.instruction(inst)?;
                return Err(Error::invalid("a block doesn't end with a branch"));
            }
        }
        builder.push(StmtKind::Return((result != Type::Void).then(|| Expr::zero(result))));
        Ok(None)
    }

    /// Writes an edge. Gives the target if it is to be written in place, and else jumps to it.
    fn branch(&mut self, from: usize, label: u32) -> Result<Option<usize>> {
        self.set_phis(from, label)?;
        let to = self.cfg.index(label)?;
        if self.cfg.nodes[to].rank <= self.cfg.nodes[from].rank {
            let label =
                self.loops.get(&to).ok_or_else(|| Error::invalid("a loop is entered other than through its header"))?;
            self.builder.push(StmtKind::Continue(*label));
        } else if self.cfg.nodes[to].follows {
            self.builder.push(StmtKind::Exit(Label(to as u32)));
        } else {
            return Ok(Some(to));
        }
        Ok(None)
    }

    /// All phis of a block change at once, so a value that reads an earlier one is saved first.
    fn set_phis(&mut self, from: usize, label: u32) -> Result<()> {
        let (mut assignments, mut assigned) = (Vec::new(), HashSet::new());
        for (phi, id) in self.edges.remove(&(self.blocks[from].label, label)).unwrap_or_default() {
            let place = self.builder.function.local(phi);
            let value = self.builder.expr(id)?;
            let value = self.builder.coerce(value, place.ty)?;
            if value != place {
                let is_stale = value.any(&|part| part.as_local().is_some_and(|local| assigned.contains(&local)));
                assignments
                    .push(StmtKind::Assign(place, if is_stale { self.builder.materialize(value) } else { value }));
                assigned.insert(phi);
            }
        }
        assignments.into_iter().for_each(|assignment| self.builder.push(assignment));
        Ok(())
    }

    fn arm(&mut self, from: usize, inst: &Instruction, label: u32, depth: usize) -> Result<Body> {
        self.builder.at = inst.at;
        self.nested(|tree| tree.branch(from, label)?.map_or(Ok(()), |next| tree.sequence(next, depth + 1)))
    }

    fn conditional(&mut self, from: usize, inst: &Instruction, depth: usize) -> Result<Option<usize>> {
        let condition = self.builder.operand_as(inst, 0, Type::BOOL)?;
        let (then, otherwise) = (inst.word(1)?, inst.word(2)?);
        // Without a merge block of its own, this is a way out of a loop or a switch.
        let is_selection = self.blocks[from]
            .instructions
            .iter()
            .rev()
            .nth(1)
            .is_some_and(|merge| merge.op == Some(Op::SelectionMerge));
        if !is_selection {
            let (from_rank, nodes) = (self.cfg.nodes[from].rank, &self.cfg.nodes);
            let distance = |label| {
                self.cfg
                    .index(label)
                    .map(|to| &nodes[to])
                    .map(|to| (to.follows && to.rank > from_rank).then_some(to.rank))
            };
            let (condition, leave, stay) = if distance(then)? >= distance(otherwise)? {
                (condition, then, otherwise)
            } else {
                (condition.not(), otherwise, then)
            };
            let leave = self.arm(from, inst, leave, depth)?;
            self.builder.at = inst.at;
            self.builder.push(StmtKind::when(condition, leave));
            return self.branch(from, stay);
        }
        let (then, otherwise) = (self.arm(from, inst, then, depth)?, self.arm(from, inst, otherwise, depth)?);
        self.builder.body.push(StmtKind::If { condition, then, otherwise }.at(inst.at));
        Ok(None)
    }

    fn switch(&mut self, from: usize, inst: &Instruction, depth: usize) -> Result<()> {
        let selector = self.builder.operand_in(inst, 0, Class::Integer)?;
        let Type::Scalar(scalar) = selector.ty else { return Err(mismatch()) };
        let (mut groups, mut positions, mut seen) = (Vec::new(), HashMap::new(), HashSet::new());
        for (value, label) in cfg::cases(inst, scalar.bits() == 64) {
            ensure!(seen.insert(scalar.truncate(value)), "the value {value} has two cases");
            if label != inst.word(1)? {
                let position = *positions.entry(label).or_insert(groups.len());
                groups.resize(groups.len().max(position + 1), (label, Vec::new()));
                groups[position].1.push(scalar.truncate(value));
            }
        }
        let mut cases = Vec::new();
        for (label, values) in groups {
            cases.push(Case { values, body: self.arm(from, inst, label, depth)? });
        }
        let default = self.arm(from, inst, inst.word(1)?, depth)?;
        if cases.is_empty() {
            self.builder.body.extend(default);
        } else {
            self.builder.body.push(StmtKind::Switch { selector, cases, default }.at(inst.at));
        }
        Ok(())
    }
}
