//! A process-wide pool of stacks.
//!
//! A fresh stack costs two system calls and some page faults, and Linux allows a process about
//! 65,000 mappings, of which a stack takes two. So stacks are reused, and a run waits while too
//! many are out.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use corosensei::stack::{DefaultStack, Stack, StackPointer};

pub(super) const MAX_STACKS: usize = 8192;

struct Pool {
    free: Vec<StaggeredStack>,
    lent: usize,
}

static POOL: Mutex<Pool> = Mutex::new(Pool { free: Vec::new(), lent: 0 });
static RETURNED: Condvar = Condvar::new();

thread_local! {
    /// A run inside another must not wait for the stacks that its own thread holds.
    static LOANS: Cell<usize> = const { Cell::new(0) };
}

fn pool() -> MutexGuard<'static, Pool> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A stack whose top is set back a little. Tops at the same offset in their pages would compete
/// for the same few cache sets.
pub(super) struct StaggeredStack {
    stack: DefaultStack,
    bytes: usize,
    setback: usize,
}

// SAFETY: the range lies within that of the inner stack and ends at its guard page. The setback is
// a multiple of 64, so the base stays aligned, and far less than any size that we ask for.
unsafe impl Stack for StaggeredStack {
    fn base(&self) -> StackPointer {
        StackPointer::new(self.stack.base().get() - self.setback).expect("a stack lies above its own size")
    }

    fn limit(&self) -> StackPointer {
        self.stack.limit()
    }

    #[cfg(windows)]
    fn teb_fields(&self) -> corosensei::stack::StackTebFields {
        self.stack.teb_fields()
    }

    #[cfg(windows)]
    fn update_teb_fields(&mut self, stack_limit: usize, guaranteed_stack_bytes: usize) {
        self.stack.update_teb_fields(stack_limit, guaranteed_stack_bytes);
    }
}

/// Stacks that go back to the pool when this is dropped.
pub(super) struct Loan {
    pub(super) stacks: Vec<StaggeredStack>,
    count: usize,
}

impl Loan {
    /// Waits for `count` stacks of at least `bytes` each.
    pub(super) fn take(count: usize, bytes: usize) -> Self {
        let bytes = bytes.next_power_of_two();
        let is_nested = LOANS.replace(LOANS.get() + 1) > 0;
        let must_wait = |pool: &mut Pool| !is_nested && pool.lent > 0 && pool.lent + count > MAX_STACKS;
        let mut pool = RETURNED.wait_while(pool(), must_wait).unwrap_or_else(PoisonError::into_inner);
        pool.lent += count;
        let mut loan = Self { stacks: Vec::with_capacity(count), count };
        // From the end, where the most recently used are.
        for i in (0..pool.free.len()).rev() {
            if loan.stacks.len() == count {
                break;
            }
            if pool.free[i].bytes == bytes {
                loan.stacks.push(pool.free.swap_remove(i));
            }
        }
        let room = MAX_STACKS.saturating_sub(pool.lent);
        pool.free.truncate(room);
        drop(pool);

        while loan.stacks.len() < count {
            let stack = DefaultStack::new(bytes).unwrap_or_else(|error| {
                panic!("can't allocate stacks of {bytes} bytes for {count} invocations that run together: {error}")
            });
            loan.stacks.push(StaggeredStack { stack, bytes, setback: loan.stacks.len() * 7 % 48 * 64 });
        }
        loan
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        LOANS.set(LOANS.get() - 1);
        // A large stack would keep the pages that it has touched.
        self.stacks.retain(|stack| stack.bytes <= 1 << 20);
        let mut pool = pool();
        pool.lent -= self.count;
        pool.free.append(&mut self.stacks);
        RETURNED.notify_all();
    }
}
