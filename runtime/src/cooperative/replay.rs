//! Does a load or a product once for a subgroup, although its invocations run one after the other.
//!
//! Between two stops, each invocation does the same operations on matrices in the same order. The first to run
//! notes each with its result, and the others find it there. That takes no switch of stacks, which would cost more
//! than the product itself. A shader that breaks the rule only gets slower, since the operands are compared too.

use std::cell::Cell;
use std::mem;

use super::component::{Component, Shared};
use super::value::Value;
use crate::check::current;
use crate::exec::scheduler::{self, Step};

/// After so many operations, an invocation lets the others catch up, so that the results' memory is used again.
const LONGEST_LEAD: usize = 192;

/// All that decides a result. The first number is odd for a load, and even for a product.
pub(super) type Operation = [u64; 4];

#[derive(Default)]
#[repr(align(64))]
pub struct Note<T> {
    /// The scheduler's round, which is never 0. Memory may have changed since an earlier one.
    round: u64,
    operation: Operation,
    result: Value<T>,
}

thread_local! {
    /// The round and the index of the invocation that has asked last, and how many operations it has done since.
    static ROUND: Cell<u64> = const { Cell::new(0) };
    static READER: Cell<u32> = const { Cell::new(0) };
    static PASSED: Cell<usize> = const { Cell::new(0) };
}

/// The result of the running invocation's next operation, if another has noted it.
#[inline(always)]
pub(super) fn recall<T: Component>(operation: Operation) -> Option<Value<T>> {
    let round = scheduler::round()?;
    if ROUND.get() != round || READER.get() != current::index() {
        start_reading(round);
    }
    let passed = PASSED.get();
    PASSED.set(passed + 1);
    let [a, b, c, d] = operation;
    T::with_shared(
        #[inline(always)]
        |shared| {
            let notes = shared.notes.try_borrow().ok()?;
            let Note { round: noted, operation: [w, x, y, z], result } = notes.get(passed)?;
            (*noted == round && *w == a && *x == b && *y == c && *z == d).then(|| result.clone())
        },
    )
}

#[cold]
fn start_reading(round: u64) {
    ROUND.set(round);
    READER.set(current::index());
    PASSED.set(0);
}

/// Does an operation that [`recall`] has just failed to find, and notes it. `compute` fills in `length` elements.
/// A shader that only loads never stops for the others, so its notes end.
#[inline(always)]
pub(super) fn perform<T: Component>(operation: Operation, length: usize, compute: impl FnOnce(&mut [T])) -> Value<T> {
    let slot = PASSED.get().wrapping_sub(1);
    let round = scheduler::round().filter(|_| slot < 4 * LONGEST_LEAD);
    // `compute` may report a fault, so nothing stays borrowed. If that unwinds, the round is over.
    let old = |shared: &Shared<T>| Some(mem::take(&mut shared.notes.borrow_mut().get_mut(slot)?.result));
    let mut result = round.and_then(|_| T::with_shared(old)).unwrap_or_default();
    compute(result.overwrite(length));
    if let Some(round) = round {
        T::with_shared(|shared| {
            let mut notes = shared.notes.borrow_mut();
            if notes.len() <= slot {
                notes.resize_with(slot + 1, Note::default);
            }
            let note = &mut notes[slot];
            (note.round, note.operation, note.result) = (round, operation, result.clone());
        });
    }
    result
}

/// Stops the running invocation at `step` if it is far ahead of the others. They will stop there too.
#[inline(always)]
pub(super) fn limit_lead(step: &Step) {
    if PASSED.get() >= LONGEST_LEAD {
        scheduler::let_others_catch_up(step);
    }
}
