//! Collecting results from several threads.

use std::sync::{Mutex, PoisonError};

/// Where the threads of a run leave their results.
pub(crate) struct Results<T>(Mutex<T>);

impl<T> Results<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    pub(crate) fn change(&self, change: impl FnOnce(&mut T)) {
        change(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner));
    }

    pub(crate) fn finish(self) -> T {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
