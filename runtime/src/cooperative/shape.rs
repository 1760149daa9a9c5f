//! The shape of a cooperative matrix, and which invocation holds which of its elements.
//!
//! That is the device's choice, so it follows no pattern that a shader would hit on by chance. It differs between
//! the uses, as on real devices, and `assert_portable` varies it. It doesn't depend on the component type.

use crate::check::{Check, current, device, report};
use crate::exec::scheduler::{self, Collective, LaneValues, Scope, Step};
use crate::memory::words::Bits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    A,
    B,
    Accumulator,
}

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub rows: usize,
    pub columns: usize,
    pub usage: Use,
    pub scope: Scope,
}

/// The elements that one invocation holds. A *position* counts all elements row by row, and a *rank* in the order
/// in which they are dealt out.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    shape: Shape,
    first_rank: usize,
    rank_step: usize,
    length: usize,
    is_by_columns: bool,
    is_backward: bool,
}

impl Shape {
    pub fn elements(self) -> usize {
        self.rows * self.columns
    }

    /// The share of the running invocation.
    #[inline]
    pub fn own_share(self) -> Share {
        let (lane, holders) = scheduler::place_in(self.scope);
        self.share(lane, holders)
    }

    /// If the elements don't divide evenly, the last lanes hold one fewer.
    #[inline]
    pub(super) fn share(self, lane: usize, holders: usize) -> Share {
        let variant = device::matrix_holders();
        let (least, rest) = (self.elements() / holders, self.elements() % holders);
        let (first_rank, rank_step) =
            if variant % 2 == 1 { (lane, holders) } else { (lane * least + lane.min(rest), 1) };
        let order = variant + [1, 0, 3][self.usage as usize];
        let length = least + usize::from(lane < rest);
        Share { shape: self, first_rank, rank_step, length, is_by_columns: order & 2 == 0, is_backward: order & 1 == 1 }
    }

    /// Waits for the other invocations of its scope.
    pub fn meet(self, step: &Step) {
        scheduler::take_part(self.scope, step, Collective::Exchange, Bits::default(), |lanes| {
            self.require_everyone(lanes, step);
            Bits::default()
        });
    }

    /// SPV_KHR_cooperative_matrix: "all the invocations in the Scope instance are active or none of them are".
    pub(super) fn require_everyone(self, lanes: &LaneValues, step: &Step) {
        if is_checked(step)
            && let Some(missing) = lanes.first_inactive()
        {
            let name = current::name_of(current::index() - lanes.lane as u32 + missing as u32);
            let scope = if self.scope == Scope::Subgroup { "subgroup" } else { "workgroup" };
            let message = format_args!("the whole {scope} must reach it together, but {name} doesn't");
            report(Check::NonUniformMatrix, "", message, step.site);
        }
    }
}

/// Whether every invocation must be seen to reach the operation.
#[inline(always)]
pub(super) fn is_checked(step: &Step) -> bool {
    step.site.source.checks & Check::NonUniformMatrix.bit() != 0
}

impl Share {
    #[inline]
    pub fn length(self) -> usize {
        self.length
    }

    /// The position of the element with this index. An empty share has some position for index 0.
    #[inline]
    pub fn position(self, index: usize) -> usize {
        let (Shape { rows, columns, .. }, last) = (self.shape, self.shape.elements() - 1);
        let rank = (self.first_rank + index * self.rank_step).min(last);
        let position = if self.is_by_columns { rank % rows * columns + rank / rows } else { rank };
        if self.is_backward { last - position } else { position }
    }

    #[inline]
    pub(super) fn positions(self) -> impl Iterator<Item = usize> {
        (0..self.length).map(move |index| self.position(index))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::device::{Device, Setting};

    #[test]
    fn each_element_has_one_holder() {
        for (variant, usage) in (0..4).flat_map(|variant| [Use::A, Use::B, Use::Accumulator].map(|it| (variant, it))) {
            let shape = Shape { rows: 6, columns: 10, usage, scope: Scope::Subgroup };
            for holders in [1, 4, 7, 32, 128] {
                let all = || (0..holders).flat_map(|lane| shape.share(lane, holders).positions()).collect::<Vec<_>>();
                let (mut positions, _) =
                    Device { settings: vec![Setting::MatrixHolders(variant)], lines: None }.run(all);
                positions.sort();
                assert_eq!(positions, Vec::from_iter(0..60), "{variant}, {usage:?}, {holders}");
            }
        }
    }
}
