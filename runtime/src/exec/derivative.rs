//! Differences across a quad, whose lanes are top left, top right, bottom left and bottom right.
//!
//! If a neighbour is inactive or missing, as in a function that is called on its own, the derivative is zero.

use super::scheduler::{Collective, LaneValues, Scope, Step, take_part};
use crate::check::{Check, current, report};
use crate::math::convert::Components;
use crate::math::traits::Number;
use crate::memory::words::{from_bits, to_bits};

/// The bits of a lane's number that give its column and its row in the quad.
const X: usize = 1;
const Y: usize = 2;

/// The difference along `axis`: in the invocation's own row or column if `fine`, else in the first.
fn difference<T: Components + Number>(lanes: &LaneValues, axis: usize, fine: bool) -> T {
    let first = lanes.lane & !if fine { axis } else { X | Y };
    match (lanes.get(first), lanes.get(first | axis)) {
        (Some(from), Some(to)) => from_bits::<T>(to).sub(from_bits(from)),
        _ => T::default(),
    }
}

fn width<T: Components + Number>(lanes: &LaneValues, fine: bool) -> T {
    difference::<T>(lanes, X, fine).abs().add(difference::<T>(lanes, Y, fine).abs())
}

/// Reports a derivative unless its whole quad takes it (SPIR-V, `OpDPdx`). A pixel that runs alone has no quad.
#[inline(always)]
fn check_quad(lanes: &LaneValues, step: &Step) {
    let first = lanes.lane & !(X | Y);
    let is_whole = lanes.is_active(first)
        && lanes.is_active(first | X)
        && lanes.is_active(first | Y)
        && lanes.is_active(first | X | Y);
    if (!is_whole || current::has_killed()) && lanes.subgroup_size.is_some() {
        report_missing(lanes, step);
    }
}

#[cold]
fn report_missing(lanes: &LaneValues, step: &Step) {
    for corner in 0..4 {
        let index = current::index() & !3 | corner;
        let problem = match lanes.get(lanes.lane & !3 | corner as usize) {
            _ if current::is_killed(index) => "has been discarded",
            None => "doesn't get here",
            Some(_) => continue,
        };
        let message = format_args!("it needs the whole quad, but {} {problem}", current::name_of(index));
        return report(Check::DivergentDerivative, "", message, step.site);
    }
}

macro_rules! derivatives {
    ($($name:ident: $pick:expr;)+) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn $name<T: Components + Number>(value: T, step: &Step) -> T {
            let pick: fn(&LaneValues) -> T = $pick;
            from_bits(take_part(Scope::Subgroup, step, Collective::Exchange, to_bits(value), |lanes| {
                check_quad(lanes, step);
                to_bits(pick(lanes))
            }))
        }
    )+};
}

derivatives! {
    dpdx: |lanes| difference(lanes, X, true);
    dpdy: |lanes| difference(lanes, Y, true);
    fwidth: |lanes| width(lanes, true);
    dpdx_coarse: |lanes| difference(lanes, X, false);
    dpdy_coarse: |lanes| difference(lanes, Y, false);
    fwidth_coarse: |lanes| width(lanes, false);
}
