//! Passing the accesses to storage buffers on to the race check, while a run has that check on.

use std::cell::{Cell, RefCell};
use std::sync::atomic::AtomicU32;

use super::access::{Access, Action};
use super::words;
use super::workgroup::Workgroup;
use crate::check::Check;
use crate::check::current::{self, Group};
use crate::race::{BufferShadow, Conflict};

struct Tracker {
    /// Only its clock is used.
    workgroup: Workgroup,
    shadow: BufferShadow,
}

thread_local! {
    /// Whether `TRACKER` has a value. A plain flag is quicker to read.
    static IS_TRACKING: Cell<bool> = const { Cell::new(false) };
    static TRACKER: RefCell<Option<Tracker>> = const { RefCell::new(None) };
}

pub(super) fn is_tracking() -> bool {
    IS_TRACKING.get()
}

/// Looks for races on this thread until it is dropped. It sees the accesses through device addresses,
/// and through the `Buffer`s that are cloned meanwhile: older ones keep their unchecked fast path.
pub(crate) struct Tracking(Option<Tracker>);

impl Tracking {
    /// With `None`, it instead suspends the tracking of an enclosing run.
    pub(crate) fn enter(workgroup: Option<Workgroup>) -> Self {
        IS_TRACKING.set(workgroup.is_some());
        Self(TRACKER.replace(workgroup.map(|workgroup| Tracker { workgroup, shadow: BufferShadow::default() })))
    }
}

impl Drop for Tracking {
    fn drop(&mut self) {
        IS_TRACKING.set(self.0.is_some());
        TRACKER.set(self.0.take());
    }
}

/// Records an access that is about to happen at the byte `offset` of `buffer`, and reports a race.
#[inline]
pub(super) fn track(buffer: &[AtomicU32], offset: usize, access: &Access) {
    if is_tracking()
        && !current::is_helper()
        && let Some(Err((conflict, group))) =
            TRACKER.with_borrow_mut(|tracker| Some(tracker.as_mut()?.record(buffer, offset, access)))
    {
        access.report_race(Check::BufferRace, &conflict, group);
    }
}

impl Tracker {
    fn record(&mut self, buffer: &[AtomicU32], offset: usize, access: &Access) -> Result<(), (Conflict, Group)> {
        let (clock, size) = (self.workgroup.clock(), access.scalar_bytes);
        if let Action::Atomic(..) = access.action {
            self.shadow.atomic(clock);
            return Ok(());
        }
        for (i, scalar) in access.scalars(offset).enumerate() {
            let changes = match access.action {
                Action::Store(bits) => Some(bits[i] != words::get_unaligned(buffer, scalar, size)),
                _ => None,
            };
            for part in (scalar..scalar + size).step_by(4) {
                self.shadow.access(clock, (buffer.as_ptr().addr(), part), changes, access.place.site)?;
            }
        }
        Ok(())
    }
}
