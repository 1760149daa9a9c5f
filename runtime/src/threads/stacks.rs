//! A process-wide pool of stacks.
//!
//! A fresh stack costs two system calls and some page faults, and Linux allows a process about 65,000
//! mappings, of which a stack takes two. So stacks are reused, and a run waits while too many are in use.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use corosensei::stack::{DefaultStack, Stack, StackPointer};

pub(super) const MAX_STACKS: usize = 8192;
/// A stack for frames of up to this size is always kept. Most of it is never touched.
const SMALL_BYTES: usize = 2 << 20;
/// A stack in the pool keeps every page that it has touched. So the larger ones may have only this size together.
const MAX_LARGE_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct StackSize {
    /// The bytes that a call may well use.
    pub(crate) frames: usize,
    /// Further bytes that only rare builds touch, and which the pool therefore doesn't count.
    pub(crate) spare: usize,
}

struct Pool {
    /// The most recently used are near the end.
    free: Vec<StaggeredStack>,
    in_use: usize,
}

impl Pool {
    /// Up to `count` free stacks of this size.
    fn lend(&mut self, count: usize, size: StackSize) -> Vec<StaggeredStack> {
        self.in_use += count;
        let mut stacks = Vec::with_capacity(count);
        for i in (0..self.free.len()).rev() {
            if stacks.len() == count {
                break;
            }
            if self.free[i].size == size {
                stacks.push(self.free.swap_remove(i));
            }
        }
        self.free.truncate(MAX_STACKS.saturating_sub(self.in_use));
        stacks
    }

    /// Ends a loan of `count` stacks. Gives those that there is no room for, to be freed once the lock is released.
    fn put_back(&mut self, count: usize, mut stacks: Vec<StaggeredStack>) -> Vec<StaggeredStack> {
        self.in_use -= count;
        let bytes = stacks.first().map_or(0, |stack| stack.size.frames);
        if bytes <= SMALL_BYTES {
            self.free.append(&mut stacks);
            return stacks;
        }
        let mut surplus = stacks.split_off(stacks.len().min(MAX_LARGE_BYTES / bytes));
        self.free.append(&mut stacks);
        let is_large = |stack: &StaggeredStack| stack.size.frames > SMALL_BYTES;
        let mut total: usize = self.free.iter().filter(|stack| is_large(stack)).map(|stack| stack.size.frames).sum();
        surplus.extend(self.free.extract_if(.., |stack| {
            let is_surplus = is_large(stack) && total > MAX_LARGE_BYTES;
            total -= if is_surplus { stack.size.frames } else { 0 };
            is_surplus
        }));
        surplus
    }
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
    size: StackSize,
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
    /// Waits for `count` stacks of at least this size.
    pub(super) fn take(count: usize, size: StackSize) -> Self {
        let size = StackSize { frames: size.frames.next_power_of_two(), ..size };
        let bytes = size.frames + size.spare;
        let is_nested = NESTED_RUNS.replace(NESTED_RUNS.get() + 1) > 0;
        let must_wait = |pool: &mut Pool| !is_nested && pool.in_use > 0 && pool.in_use + count > MAX_STACKS;
        let mut pool = RETURNED.wait_while(pool(), must_wait).unwrap_or_else(PoisonError::into_inner);
        let mut pooled = Self { stacks: pool.lend(count, size), count };
        drop(pool);

        while pooled.stacks.len() < count {
            let stack = DefaultStack::new(bytes).unwrap_or_else(|error| {
                panic!("can't allocate stacks of {bytes} bytes for {count} invocations that run together: {error}")
            });
            pooled.stacks.push(StaggeredStack { stack, size, top_offset: pooled.stacks.len() * 7 % 48 * 64 });
        }
        pooled
    }
}

impl Drop for PooledStacks {
    fn drop(&mut self) {
        NESTED_RUNS.set(NESTED_RUNS.get() - 1);
        let surplus = pool().put_back(self.count, std::mem::take(&mut self.stacks));
        drop(surplus);
        RETURNED.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::{DefaultStack, Pool, StackSize, StaggeredStack};

    /// How many stacks a run has to allocate.
    fn run(pool: &mut Pool, count: usize, megabytes: usize) -> usize {
        let size = StackSize { frames: megabytes << 20, spare: 8 << 20 };
        let mut stacks = pool.lend(count, size);
        let missing = count - stacks.len();
        // Nothing runs on them, so they needn't have the size that they claim.
        stacks.resize_with(count, || StaggeredStack { stack: DefaultStack::new(4096).unwrap(), size, top_offset: 0 });
        pool.put_back(count, stacks);
        missing
    }

    #[test]
    fn the_stacks_of_gangs_are_reused() {
        let mut pool = Pool { free: Vec::new(), in_use: 0 };
        let runs = [(200, 2), (16, 8), (1, 64)];
        assert_eq!(runs.map(|(count, megabytes)| run(&mut pool, count, megabytes)), [200, 16, 1]);
        assert_eq!(runs.map(|(count, megabytes)| run(&mut pool, count, megabytes)), [0, 0, 0]);
    }

    #[test]
    fn large_stacks_make_room_for_later_ones() {
        let mut pool = Pool { free: Vec::new(), in_use: 0 };
        let kept = [(1, 1), (6, 64), (1, 512), (3, 32)].map(|(count, megabytes)| {
            run(&mut pool, count, megabytes);
            pool.free.iter().map(|stack| stack.size.frames >> 20).collect::<Vec<_>>()
        });
        assert_eq!(kept, [&[1][..], &[1, 64, 64, 64, 64], &[1, 64, 64, 64, 64], &[1, 64, 64, 32, 32, 32]]);
    }
}
