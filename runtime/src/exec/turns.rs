//! The order in which one call of a stage's code runs invocations.

use std::cell::Cell;

use super::focus::{self, Focus};
use super::ids::Ids;
use super::shuffle;
use crate::direct::DirectCell;
use crate::threads::fiber::RunningSlot;

/// What the invocations on one thread share.
pub(crate) struct Members<'a> {
    /// The ids of the current group.
    pub(super) group: Cell<Ids>,
    pub(super) local_ids: &'a [[u32; 3]],
    pub(super) focus: Option<Focus>,
}

#[derive(Clone, Copy)]
pub(crate) enum Turns<'a> {
    /// Each invocation of the current group, in the order of this seed. Its index goes in the cell.
    OneByOne(Option<u64>, &'a Cell<u32>),
    /// In a fiber, the invocation at this index of one group after another.
    OfFiber(usize),
}

impl Members<'_> {
    /// The loop is compiled with the stage's code, so that an invocation costs no call.
    #[inline(always)]
    pub(super) fn take_turns<T: Default>(&self, turns: Turns, invoke: &impl Fn(&mut T, &Ids)) {
        let mut kept = T::default();
        let (count, mut position, fiber) = (self.local_ids.len(), 0, RunningSlot::of_thread());
        loop {
            let index = match turns {
                Turns::OneByOne(..) if position == count => return,
                Turns::OneByOne(seed, running) => {
                    let index = match seed {
                        None => position,
                        _ => shuffle::nth(seed, count as u64, position as u64) as usize,
                    };
                    running.write(index as u32);
                    index
                }
                Turns::OfFiber(_) if position > 0 && !fiber.wait_for_next_call() => return,
                Turns::OfFiber(index) => index,
            };
            position += 1;
            let own = Ids { index: index as u32, local: self.local_ids[index], ..self.group.read() };
            match &self.focus {
                Some(focus) if focus::IS_SUPPORTED => focus.run(&own, &mut |ids| invoke(&mut kept, ids)),
                _ => invoke(&mut kept, &own),
            }
        }
    }
}
