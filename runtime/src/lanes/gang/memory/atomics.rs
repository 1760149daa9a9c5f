//! Atomics on whole words that are known to be in bounds. The lanes take effect from the lowest to the highest.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed, Ordering::SeqCst};

use super::super::folds::{combine, from_previous, prefix_folds};
use super::super::simd::{self, SetBits, WIDTH, Words};
use super::super::value::{Lane, Lanes, Mask, Register, Varied};
use crate::exec::fold::{Fold, Foldable};
use crate::memory::{Atomic, AtomicValue};

/// Changes a word, and gives its old value. Only memory that `is_shared` between threads needs a lock.
#[inline(always)]
fn update<T: Lane>(word: &AtomicU32, is_shared: bool, mut change: impl FnMut(T) -> T) -> T {
    let mut change = |old: u32| change(T::from_raw(old.into())).to_raw() as u32;
    if !is_shared {
        let old = word.load(Relaxed);
        word.store(change(old), Relaxed);
        return T::from_raw(old.into());
    }
    // Most searches for a minimum or a maximum change nothing, and so needn't lock.
    let (Ok(old) | Err(old)) = word.try_update(SeqCst, SeqCst, |old| Some(change(old)).filter(|&new| new != old));
    T::from_raw(old.into())
}

#[inline(always)]
fn perform<T: Lane + AtomicValue>(word: &AtomicU32, is_shared: bool, operation: Atomic, operand: T) -> T {
    match operation {
        Atomic::Add if is_shared && !T::IS_FLOAT => T::from_raw(word.fetch_add(operand.to_raw() as u32, SeqCst).into()),
        _ => update(word, is_shared, |old: T| old.apply(operation, operand)),
    }
}

#[inline(always)]
pub(super) fn on_each_word<T: Lane + AtomicValue>(
    words: &[AtomicU32],
    index: Lanes<u32>,
    is_shared: bool,
    operation: Atomic,
    value: Lanes<T>,
    active: Mask,
) -> Lanes<T> {
    // Reading the indices from memory is twice as quick as extracting each from its register.
    let (index, mut old) = (std::hint::black_box(&index), Lanes::zero());
    macro_rules! each {
        ($lanes:expr) => {
            for lane in $lanes {
                old.set_lane(lane, perform(&words[index.lane(lane) as usize], is_shared, operation, value.lane(lane)));
            }
        };
    }
    // A loop of known length is unrolled.
    if active.all() {
        each!(0..WIDTH)
    } else {
        each!(SetBits(active.bits()))
    }
    old
}

/// A counter that all lanes share takes one atomic update.
#[inline(always)]
pub(super) fn on_one_word<T: Lane + AtomicValue + Foldable>(
    word: &AtomicU32,
    is_shared: bool,
    operation: Atomic,
    value: Lanes<T>,
    active: Mask,
) -> Lanes<T> {
    let Some(fold) = fold_of(operation).filter(|_| !T::IS_FLOAT) else {
        let mut old = Lanes::zero();
        let mut step = |sum: T, lane| {
            old.set_lane(lane, sum);
            sum.apply(operation, value.lane(lane))
        };
        update(word, is_shared, |first| SetBits(active.bits()).fold(first, &mut step));
        return old;
    };
    let (identity, last) = (simd::splat(T::identity(fold).to_raw() as u32), WIDTH as u32 - 1);
    let sums = prefix_folds::<T>(fold, Words::select(active.0, value.to_words()[0], identity), last, identity);
    let first = perform(word, is_shared, operation, T::from_raw(sums.get(WIDTH - 1)));
    Lanes::wrap(combine::<T>(fold, simd::splat(first.to_raw() as u32), from_previous(sums, last, identity)))
}

#[inline(always)]
fn fold_of(operation: Atomic) -> Option<Fold> {
    match operation {
        Atomic::Add => Some(Fold::Add),
        Atomic::Min => Some(Fold::Min),
        Atomic::Max => Some(Fold::Max),
        Atomic::And => Some(Fold::And),
        Atomic::Or => Some(Fold::Or),
        Atomic::Xor => Some(Fold::Xor),
        Atomic::Load | Atomic::Exchange | Atomic::Sub => None,
    }
}
