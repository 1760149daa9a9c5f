//! Collecting faults in place of stopping at the first.

use std::cell::RefCell;

use super::fault::{Fault, catch_collecting};
use super::{Check, Site};

thread_local! {
    /// Set within [`collect_faults`]. Runs then stay on this thread, so that the list is always the same.
    static COLLECTED: RefCell<Option<Vec<Fault>>> = const { RefCell::new(None) };
}

/// Runs `body` past its faults, and returns the first of each check at each line, in the order in which
/// they happened.
///
/// After a fault the shader goes on as it does with that check off. A fault that leaves no way on, such as a
/// loop that doesn't end, is the last in the list.
///
/// ```
/// let faults = shader_runtime::collect_faults(|| { /* shader.dispatch([4, 1, 1]) */ });
/// assert!(faults.is_empty());
/// ```
pub fn collect_faults<T>(body: impl FnOnce() -> T) -> Vec<Fault> {
    let _outer = Outer(COLLECTED.replace(Some(Vec::new())));
    let last = catch_collecting(body).err();
    COLLECTED.take().into_iter().flatten().chain(last).collect()
}

/// Puts the outer list back when it is dropped.
pub(super) struct Outer(Option<Vec<Fault>>);

impl Drop for Outer {
    fn drop(&mut self) {
        COLLECTED.set(self.0.take());
    }
}

/// Lets faults unwind until the result is dropped.
pub(super) fn suspend() -> Outer {
    Outer(COLLECTED.take())
}

pub(crate) fn is_collecting() -> bool {
    COLLECTED.with_borrow(Option::is_some)
}

/// Adds the fault that `make` gives to the list, unless its line has one of `check`.
pub(super) fn add(check: Check, site: &Site, make: impl FnOnce() -> Fault) {
    COLLECTED.with_borrow_mut(|list| {
        let list = list.get_or_insert_default();
        if !list.iter().any(|fault| fault.check() == check && fault.site().is_same_position(site)) {
            list.push(make());
        }
    });
}
