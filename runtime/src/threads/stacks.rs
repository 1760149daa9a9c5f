//! A process-wide pool of stacks.
//!
//! A fresh stack costs two system calls and some page faults, and Linux allows a process about 65,000
//! mappings, of which a stack takes two. So stacks are reused, and a run waits while too many are in use.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use corosensei::stack::{DefaultStack, Stack, StackPointer};

pub(super) const MAX_STACKS: usize = 8192;

struct Pool {
    free: Vec<StaggeredStack>,
    in_use: usize,
}

static POOL: Mutex<Pool> = Mutex::new(Pool { free: Vec::new(), in_use: 0 });
static RETURNED: Condvar = Condvar::new();

thread_local! {
    /// How many runs on this thread have stacks. A nested run must not wait for stacks, as that could deadlock.
    static NESTED_RUNS: Cell<usize> = const { Cell::new(0) };
}

fn pool() -> MutexGuard<'static, Pool> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A stack whose top is lowered by `top_offset`. Tops at the same offset in their pages would compete for
/// the same few cache sets.
pub(super) struct StaggeredStack {
    stack: DefaultStack,
    bytes: usize,
    top_offset: usize,
}

// SAFETY: the range lies within that of the inner stack and ends at its guard page. `top_offset` is a
// multiple of 64, so the base stays aligned, and is far less than any size that we ask for.
unsafe impl Stack for StaggeredStack {
    fn base(&self) -> StackPointer {
        StackPointer::new(self.stack.base().get() - self.top_offset).expect("a stack lies above its own size")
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
pub(super) struct PooledStacks {
    pub(super) stacks: Vec<StaggeredStack>,
    count: usize,
}

impl PooledStacks {
    /// Waits for `count` stacks of at least `bytes` each.
    pub(super) fn take(count: usize, bytes: usize) -> Self {
        let bytes = bytes.next_power_of_two();
        let is_nested = NESTED_RUNS.replace(NESTED_RUNS.get() + 1) > 0;
        let must_wait = |pool: &mut Pool| !is_nested && pool.in_use > 0 && pool.in_use + count > MAX_STACKS;
        let mut pool = RETURNED.wait_while(pool(), must_wait).unwrap_or_else(PoisonError::into_inner);
        pool.in_use += count;
        let mut pooled = Self { stacks: Vec::with_capacity(count), count };
        // The search starts at the end, where the most recently used stacks are.
        for i in (0..pool.free.len()).rev() {
            if pooled.stacks.len() == count {
                break;
            }
            if pool.free[i].bytes == bytes {
                pooled.stacks.push(pool.free.swap_remove(i));
            }
        }
        let room = MAX_STACKS.saturating_sub(pool.in_use);
        pool.free.truncate(room);
        drop(pool);

        while pooled.stacks.len() < count {
            let stack = DefaultStack::new(bytes).unwrap_or_else(|error| {
                panic!("can't allocate stacks of {bytes} bytes for {count} invocations that run together: {error}")
            });
            pooled.stacks.push(StaggeredStack { stack, bytes, top_offset: pooled.stacks.len() * 7 % 48 * 64 });
        }
        pooled
    }
}

impl Drop for PooledStacks {
    fn drop(&mut self) {
        NESTED_RUNS.set(NESTED_RUNS.get() - 1);
        // Large stacks are freed, since in the pool they would keep every page that they have touched.
        self.stacks.retain(|stack| stack.bytes <= 1 << 20);
        let mut pool = pool();
        pool.in_use -= self.count;
        pool.free.append(&mut self.stacks);
        RETURNED.notify_all();
    }
}
