//! Does a load or a product once for a subgroup, although its invocations run one after the other.
//!
//! Between two stops, each invocation does the same operations on matrices in the same order. The first to run
//! notes each with its result, and the others find it there. That takes no switch of stacks, which would cost more
//! than the product itself. A shader that breaks the rule only gets slower, since the operands are compared too.

use std::cell::RefCell;

use super::value::{AnyValue, Value};
use crate::check::current;
use crate::exec::scheduler::{self, Step};
use crate::math::convert::Scalar;

/// After so many operations, an invocation lets the others catch up, which frees the results.
const MOST_ENTRIES: usize = 256;

/// What decides a result.
pub(super) enum Operation {
    /// The host's address of the first element, the bytes between lines, the shape, and the layout.
    Load([usize; 5]),
    /// The step's `order`, and the operands.
    MulAdd(u32, [AnyValue; 3]),
}

struct Log {
    entries: Vec<(Operation, AnyValue)>,
    /// The scheduler's round that the entries are of. Memory may have changed since an earlier one.
    round: u64,
    /// The index of the invocation that has asked last, and how many entries it has passed.
    reader: u32,
    passed: usize,
}

thread_local! {
    static LOG: RefCell<Log> = const { RefCell::new(Log { entries: Vec::new(), round: 0, reader: 0, passed: 0 }) };
}

/// The result of the running invocation's next operation, if another has noted it and `is_same` accepts it.
#[inline(always)]
pub(super) fn recall<T: Scalar>(is_same: impl FnOnce(&Operation) -> bool) -> Option<Value<T>> {
    let (round, reader) = (scheduler::round()?, current::index());
    LOG.with_borrow_mut(|log| {
        if log.round != round {
            log.entries.clear();
        }
        if log.round != round || log.reader != reader {
            (log.round, log.reader, log.passed) = (round, reader, 0);
        }
        let (_, result) = log.entries.get(log.passed).filter(|(operation, _)| is_same(operation))?;
        let result = result.typed()?;
        log.passed += 1;
        Some(result)
    })
}

/// Notes the result of an operation that [`recall`] has just failed to find.
pub(super) fn note<T: Scalar>(operation: Operation, result: &Value<T>) {
    if scheduler::round().is_some() {
        LOG.with_borrow_mut(|log| {
            log.entries.truncate(log.passed);
            if log.passed < 2 * MOST_ENTRIES {
                log.entries.push((operation, result.erased()));
                log.passed += 1;
            }
        });
    }
}

/// Stops the running invocation at `step` if it is far ahead of the others. They will stop there too.
#[inline(always)]
pub(super) fn limit_lead(step: &Step) {
    if LOG.with_borrow(|log| log.passed >= MOST_ENTRIES) {
        scheduler::let_others_catch_up(step);
    }
}
