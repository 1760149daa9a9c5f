//! The shape of a function's control flow: where each block goes in the tree of statements.
//!
//! A block that only one branch leads to is written at that branch. Any other *follows* a labeled
//! statement in its immediate dominator, and branches to it leave that statement. Declared merge
//! blocks and continue targets count as successors of their header, so they always follow the
//! whole construct: that is where invocations reconverge (2.11).

use crate::error::{Error, Result, ensure};
use crate::read::{Block, Instruction};
use rspirv::spirv::Op;
use std::collections::HashMap;

pub struct Cfg {
    indices: HashMap<u32, usize>,
    pub nodes: Vec<Node>,
}

#[derive(Clone, Default)]
pub struct Node {
    /// The merge block and the continue target, if it declares them.
    declared: Vec<usize>,
    successors: Vec<usize>,
    /// The position in reverse postorder, from 1; 0 if nothing leads here.
    pub rank: usize,
    /// Whether a later block branches back to it.
    pub repeats: bool,
    pub follows: bool,
    /// Whether a header declares it as the end of its construct.
    pub is_merge: bool,
    /// The blocks that follow in it, in order.
    pub followers: Vec<usize>,
}

impl Node {
    pub fn merge(&self) -> Option<usize> {
        self.declared.first().copied()
    }
}

/// The labels of an `OpSwitch`'s cases, each with its value. `wide` selectors have 64 bits.
pub fn cases<'a>(inst: &Instruction<'a>, wide: bool) -> impl Iterator<Item = (u64, u32)> + use<'a> {
    inst.rest(2).chunks_exact(if wide { 3 } else { 2 }).map(|case| match *case {
        [low, high, label] => (u64::from(high) << 32 | u64::from(low), label),
        _ => (case[0].into(), case[1]),
    })
}

impl Cfg {
    /// `is_wide` says whether an id has 64 bits.
    pub fn new(blocks: &[Block], is_wide: &dyn Fn(u32) -> bool) -> Result<Cfg> {
        let indices: HashMap<u32, usize> =
            blocks.iter().enumerate().map(|(index, block)| (block.label, index)).collect();
        ensure!(indices.len() == blocks.len(), "two blocks have one label");
        let mut cfg = Cfg { indices, nodes: Vec::new() };
        for block in blocks {
            let (last, others) = block.instructions.split_last().ok_or_else(|| Error::invalid("a block is empty"))?;
            let node = cfg.node(last, others.last(), is_wide).map_err(|error| last.blame(error))?;
            cfg.nodes.push(node);
        }
        let reached = cfg.postorder(|node| node.successors.clone());
        reached.iter().for_each(|&index| cfg.nodes[index].rank = 1);
        let ranks: Vec<usize> = cfg.nodes.iter().map(|node| node.rank).collect();
        // What is visited first ends up last.
        let mut order = cfg.postorder(|node| {
            node.declared.iter().chain(node.successors.iter().rev()).copied().filter(|&next| ranks[next] != 0).collect()
        });
        order.reverse();
        order.iter().enumerate().for_each(|(position, &index)| cfg.nodes[index].rank = position + 1);
        cfg.place(&order);
        Ok(cfg)
    }

    pub fn index(&self, label: u32) -> Result<usize> {
        self.indices
            .get(&label)
            .copied()
            .ok_or_else(|| Error::invalid(format_args!("%{label} is no block of this function")))
    }

    fn node(&self, last: &Instruction, before: Option<&Instruction>, is_wide: &dyn Fn(u32) -> bool) -> Result<Node> {
        let declared = match before {
            Some(merge) if merge.op == Some(Op::SelectionMerge) => vec![merge.word(0)?],
            Some(merge) if merge.op == Some(Op::LoopMerge) => vec![merge.word(0)?, merge.word(1)?],
            _ => vec![],
        };
        let mut successors = match last.op {
            Some(Op::Branch) => vec![last.word(0)?],
            Some(Op::BranchConditional) => vec![last.word(1)?, last.word(2)?],
            Some(Op::Switch) => cases(last, is_wide(last.word(0)?)).map(|case| case.1).chain([last.word(1)?]).collect(),
            _ => vec![],
        };
        let mut seen = std::collections::HashSet::new();
        successors.retain(|&label| seen.insert(label));
        let indices = |labels: Vec<u32>| labels.into_iter().map(|label| self.index(label)).collect::<Result<_>>();
        Ok(Node { declared: indices(declared)?, successors: indices(successors)?, ..Node::default() })
    }

    fn postorder(&self, next: impl Fn(&Node) -> Vec<usize>) -> Vec<usize> {
        let (mut order, mut seen) = (Vec::new(), vec![false; self.nodes.len()]);
        let mut stack = vec![(0, next(&self.nodes[0]).into_iter())];
        seen[0] = true;
        while let Some((index, rest)) = stack.last_mut() {
            match rest.find(|&next| !seen[next]) {
                Some(found) => {
                    seen[found] = true;
                    stack.push((found, next(&self.nodes[found]).into_iter()));
                }
                None => {
                    order.push(*index);
                    stack.pop();
                }
            }
        }
        order
    }

    fn place(&mut self, order: &[usize]) {
        let mut earlier = vec![Vec::new(); self.nodes.len()];
        for &index in order {
            let node = self.nodes[index].clone();
            if let Some(merge) = node.merge() {
                self.nodes[merge].is_merge = true;
            }
            for (position, &next) in node.declared.iter().chain(&node.successors).enumerate() {
                let is_declared = position < node.declared.len();
                if self.nodes[next].rank > node.rank {
                    self.nodes[next].follows |= is_declared || !earlier[next].is_empty();
                    earlier[next].push(index);
                } else if !is_declared {
                    self.nodes[next].repeats = true;
                }
            }
        }
        // Cooper, Harvey and Kennedy's algorithm; without back edges, one round is enough.
        let mut dominators = vec![0; self.nodes.len()];
        for &index in &order[1..] {
            let common = earlier[index].iter().rev().copied().reduce(|mut a, mut b| {
                while a != b {
                    if self.nodes[a].rank > self.nodes[b].rank { a = dominators[a] } else { b = dominators[b] }
                }
                a
            });
            dominators[index] = common.unwrap_or(0);
            if self.nodes[index].follows {
                self.nodes[dominators[index]].followers.push(index);
            }
        }
    }
}
