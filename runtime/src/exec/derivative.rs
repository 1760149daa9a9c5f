//! Differences across a quad, whose lanes are top left, top right, bottom left and bottom right.
//!
//! A missing neighbour gives zero, so a helper that is called alone sees a constant field.

use super::team::{Meeting, Outcome, Scope, Step, meet};
use crate::math::convert::Components;
use crate::math::traits::Number;
use crate::memory::words::{from_bits, to_bits};

/// The bits of a lane that say which column and which row it is in.
const X: usize = 1;
const Y: usize = 2;

/// The difference along `axis`: in the invocation's own row or column if `fine`, else in the first.
fn difference<T: Components + Number>(met: &Outcome, axis: usize, fine: bool) -> T {
    let first = met.lane & !if fine { axis } else { X | Y };
    match (met.get(first), met.get(first | axis)) {
        (Some(from), Some(to)) => from_bits::<T>(to).sub(from_bits(from)),
        _ => T::default(),
    }
}

fn width<T: Components + Number>(met: &Outcome, fine: bool) -> T {
    difference::<T>(met, X, fine).abs().add(difference::<T>(met, Y, fine).abs())
}

macro_rules! derivatives {
    ($($name:ident: $pick:expr;)+) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn $name<T: Components + Number>(value: T, step: &Step) -> T {
            let pick: fn(&Outcome) -> T = $pick;
            from_bits(meet(Scope::Subgroup, step, Meeting::Exchange, to_bits(value), &|met| to_bits(pick(met))))
        }
    )+};
}

derivatives! {
    dpdx: |met| difference(met, X, true);
    dpdy: |met| difference(met, Y, true);
    fwidth: |met| width(met, true);
    dpdx_coarse: |met| difference(met, X, false);
    dpdy_coarse: |met| difference(met, Y, false);
    fwidth_coarse: |met| width(met, false);
}
