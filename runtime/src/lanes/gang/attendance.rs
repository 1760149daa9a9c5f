//! Finds lanes of one gang that come to different barriers. The scheduler finds gangs that do.
//!
//! A lane may miss a barrier because it has returned. It has diverged only if it turns up at another one later.

use std::cell::Cell;

use super::simd::{SetBits, WIDTH};
use crate::check::current;
use crate::exec::scheduler::{Step, report_divergence};

#[derive(Default)]
pub(super) struct Attendance {
    /// The lanes at the last barrier.
    present: Cell<u32>,
    /// For each of the others, the first barrier that it has missed, and a lane that was there.
    missed: [Cell<Option<(&'static Step, usize)>>; WIDTH],
    /// Whether lanes have come to one barrier in different iterations. That is allowed, and from then on nothing is known of
    /// who meets whom.
    is_out_of_step: Cell<bool>,
}

impl Attendance {
    #[inline(always)]
    pub(super) fn begin_workgroup(&self, lanes: u32) {
        self.present.set(lanes);
        self.is_out_of_step.set(false);
    }

    #[inline(always)]
    pub(super) fn take(&self, gang: usize, lanes: u32, step: &'static Step) {
        if lanes != self.present.get() {
            self.note_change(gang, lanes, step);
        }
    }

    #[cold]
    #[inline(never)]
    fn note_change(&self, gang: usize, lanes: u32, step: &'static Step) {
        let (before, Some(witness)) = (self.present.get(), SetBits(lanes).next()) else { return };
        self.present.set(lanes);
        if let Some(late) = SetBits(lanes & !before).next()
            && let Some((missed, other)) = self.missed[late].get()
            && !self.is_out_of_step.replace(true)
            && missed.order != step.order
        {
            let mut both =
                [(other, missed), (late, step)].map(|(lane, step)| ((gang * WIDTH + lane) as u32, step.site));
            both.sort_by_key(|&(invocation, _)| invocation);
            current::set_index(both[1].0);
            report_divergence(both);
        }
        SetBits(before & !lanes).for_each(|lane| self.missed[lane].set(Some((step, witness))));
    }
}
