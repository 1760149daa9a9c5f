//! Where in the shader an invocation waits.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;

use crate::check::Site;
use crate::direct::DirectCell;
use crate::race::Semantics;

/// A point in the shader that the scheduler tracks: a collective operation, or a call or loop that contains
/// one.
#[derive(Debug)]
pub struct Step {
    /// How deeply it is nested in such calls and loops.
    pub(crate) depth: u32,
    /// Its number in program order, from 1. It is unique in the module.
    pub(crate) order: u32,
    pub(crate) site: &'static Site,
    /// Of a barrier.
    pub(super) semantics: Semantics,
}

impl Step {
    pub const fn new(depth: u32, order: u32, site: &'static Site) -> Self {
        Self { depth, order, site, semantics: Semantics::RELAXED }
    }

    pub const fn with(self, semantics: Semantics) -> Self {
        Self { semantics, ..self }
    }
}

/// How many entries of a [`Position`] are quick to reach.
const OUTER: usize = 6;

/// How far an invocation has come: the calls and loop iterations that it is in, outermost first, and then
/// the operation at which it waits. Each entry has the step's `order` in its upper half and the iteration
/// in its lower half, so an earlier position compares as less.
#[derive(Default)]
pub(crate) struct Position {
    length: Cell<usize>,
    outer: [Cell<u64>; OUTER],
    inner: RefCell<Vec<u64>>,
}

impl Position {
    #[inline(always)]
    pub(crate) fn clear(&self) {
        self.length.write(0);
    }

    #[inline(always)]
    pub(crate) fn is_nested(&self) -> bool {
        self.length.read() > 1
    }

    #[inline(always)]
    fn entry(&self, depth: usize) -> u64 {
        if depth < OUTER { self.outer[depth].read() } else { self.inner_entry(depth) }
    }

    #[cold]
    fn inner_entry(&self, depth: usize) -> u64 {
        self.inner.borrow()[depth - OUTER]
    }

    /// Makes this the last entry.
    #[inline(always)]
    fn end_with(&self, depth: usize, entry: u64) {
        if depth < OUTER && depth <= self.length.read() {
            self.outer[depth].write(entry);
        } else {
            self.extend_to(depth, entry);
        }
        self.length.write(depth + 1);
    }

    /// The entries that it skips are zero.
    #[cold]
    fn extend_to(&self, depth: usize, entry: u64) {
        let (kept, mut inner) = (self.length.get().min(depth), self.inner.borrow_mut());
        inner.truncate(kept.saturating_sub(OUTER));
        for at in kept..=depth {
            let entry = if at == depth { entry } else { 0 };
            self.outer.get(at).map_or_else(|| inner.push(entry), |outer| outer.set(entry));
        }
    }

    /// Enters a call or an iteration.
    #[inline(always)]
    pub(crate) fn enter(&self, step: &Step) {
        let (depth, order) = (step.depth as usize, step.order as u64);
        let entry = if depth < self.length.read() { self.entry(depth) } else { 0 };
        self.end_with(depth, if entry >> 32 == order { entry + 1 } else { order << 32 });
    }

    /// Records the collective operation at which the invocation waits.
    #[inline(always)]
    pub(crate) fn stop_at(&self, step: &Step) {
        self.end_with(step.depth as usize, (step.order as u64) << 32);
    }

    /// Compares the bits of the entries that are in `mask`.
    #[inline(always)]
    fn compare_bits(&self, other: &Position, mask: u64) -> Ordering {
        let (length, other_length, mut depth) = (self.length.read(), other.length.read(), 0);
        while depth < length && depth < other_length {
            let (own, others) = (self.entry(depth) & mask, other.entry(depth) & mask);
            if own != others {
                return own.cmp(&others);
            }
            depth += 1;
        }
        if length == other_length { Ordering::Equal } else { length.cmp(&other_length) }
    }

    #[inline]
    pub(crate) fn compare(&self, other: &Position) -> Ordering {
        self.compare_bits(other, !0)
    }

    /// Whether both reached the same operation through the same calls. The iterations of loops may differ.
    #[inline]
    pub(crate) fn is_same_place(&self, other: &Position) -> bool {
        matches!(self.compare_bits(other, !0 << 32), Ordering::Equal)
    }

    pub(super) fn to_vec(&self) -> Vec<u64> {
        (0..self.length.get()).map(|depth| self.entry(depth)).collect()
    }
}
