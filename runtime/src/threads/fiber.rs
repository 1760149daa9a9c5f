//! Fibers: calls of one function that take turns on one thread, each on a stack of its own.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::ptr;

use corosensei::stack::Stack;
use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::stacks::{MAX_STACKS, PooledStacks, StaggeredStack};
use crate::check::calls::Parked;

/// The stack space needed beyond the shader's frames, for the runtime's frames and a panic's backtrace.
/// Pages that are never touched cost nothing.
const STACK_RESERVE: usize = 192 << 10;
const MAX_STACK_BYTES: usize = 1 << 30;
/// Fibers are mostly resumed in order, and each stack is in other pages. Prefetching the stack of the fiber
/// this many places ahead hides the TLB miss.
const LOOK_AHEAD: usize = 4;

/// Why a fiber gave control back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pause {
    Suspended,
    /// Its call returned. Resuming it starts another.
    Finished,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Signal {
    Go,
    Quit,
}

/// The panic payload that unwinds a suspended call when its run ends.
struct Cancelled;

/// The memory of a stack. C reads it as an `sr_buffer`.
#[cfg(feature = "foreign")]
#[repr(C)]
pub struct StackRange {
    /// The lowest address.
    pub data: usize,
    /// In bytes.
    pub size: usize,
}

/// Tells an address sanitizer which stack is about to run, and replaces the argument by the stack that
/// ran until now.
#[cfg(feature = "foreign")]
pub type SwapStack = extern "C" fn(&mut StackRange);

#[cfg(feature = "foreign")]
thread_local! {
    /// What this thread calls before and after it resumes a fiber.
    pub static SWAP_STACK: Cell<Option<SwapStack>> = const { Cell::new(None) };
}

type FiberYielder = Yielder<Signal, Pause>;

thread_local! {
    /// What suspends the running fiber. It is null unless a fiber's call is running.
    static YIELDER: Cell<*const FiberYielder> = const { Cell::new(ptr::null()) };
}

pub(crate) struct Fibers<'a> {
    fibers: Vec<Coroutine<Signal, Pause, std::thread::Result<()>, &'a mut StaggeredStack>>,
    /// An address near the top of each fiber's stack, to prefetch.
    tops: Vec<usize>,
    /// The shader's calls in which each fiber is suspended.
    calls: Vec<Parked>,
    /// The hook to call at each switch, if there is one, and each fiber's stack.
    #[cfg(feature = "foreign")]
    sanitizer: Option<(SwapStack, Vec<StackRange>)>,
}

/// Makes `count` fibers, of which the `i`th calls `body(i)`, and passes them to `scheduler`. `frame_bytes`
/// is the stack space that `body` needs. Calls that are still suspended at the end are unwound.
pub(crate) fn with_fibers<T>(
    count: usize,
    frame_bytes: usize,
    body: &impl Fn(usize),
    scheduler: impl FnOnce(&mut Fibers) -> T,
) -> T {
    assert!(count <= MAX_STACKS, "at most {MAX_STACKS} invocations can run together, but the shader has {count}");
    let bytes = frame_bytes.saturating_add(STACK_RESERVE);
    assert!(
        bytes <= MAX_STACK_BYTES,
        "an invocation needs a stack of {bytes} bytes, but the limit is {MAX_STACK_BYTES}"
    );
    let mut pooled = PooledStacks::take(count, bytes);
    let _outer = RestoreYielder(YIELDER.replace(ptr::null()));
    let tops = pooled.stacks.iter().map(|stack| stack.base().get() - 8).collect();
    let mut fibers = Fibers {
        fibers: Vec::with_capacity(count),
        tops,
        calls: vec![Parked::default(); count],
        #[cfg(feature = "foreign")]
        sanitizer: SWAP_STACK.get().map(|swap| (swap, pooled.stacks.iter().map(range_of).collect())),
    };
    for (index, stack) in pooled.stacks.iter_mut().enumerate() {
        let calls = move |yielder: &FiberYielder, first| {
            panic::catch_unwind(AssertUnwindSafe(|| fiber_main(yielder, first, body, index)))
        };
        // SAFETY: `body` outlives this function, and `fibers`, which is never leaked, drives each
        // coroutine to completion when it is dropped.
        fibers.fibers.push(unsafe { Coroutine::with_stack_unchecked(stack, calls) });
    }
    scheduler(&mut fibers)
}

#[cfg(feature = "foreign")]
fn range_of(stack: &impl Stack) -> StackRange {
    StackRange { data: stack.limit().get(), size: stack.base().get() - stack.limit().get() }
}

/// A fiber calls `body` again each time that it is resumed after finishing, which is cheaper than a new
/// coroutine. `body` is generic so that it is inlined: a switch of stacks spoils the processor's prediction
/// of returns, so each frame that is returned through afterwards costs a misprediction.
fn fiber_main(yielder: &FiberYielder, mut signal: Signal, body: &impl Fn(usize), index: usize) {
    let _clear_yielder = RestoreYielder(ptr::null());
    while signal == Signal::Go {
        YIELDER.set(yielder);
        body(index);
        YIELDER.set(ptr::null());
        signal = yielder.suspend(Pause::Finished);
    }
}

struct RestoreYielder(*const FiberYielder);

impl Drop for RestoreYielder {
    fn drop(&mut self) {
        YIELDER.set(self.0);
    }
}

impl Fibers<'_> {
    /// Runs a fiber until it suspends or its call returns. A panic in it is propagated to the caller.
    #[inline]
    pub(crate) fn resume(&mut self, index: usize) -> Pause {
        if let Some(&top) = self.tops.get(index + LOOK_AHEAD) {
            prefetch(top);
        }
        self.calls[index].resume();
        let result = self.switch(index, Signal::Go);
        self.calls[index].park();
        match result {
            CoroutineResult::Yield(pause) => pause,
            CoroutineResult::Return(Err(payload)) => panic::resume_unwind(payload),
            CoroutineResult::Return(Ok(())) => unreachable!("a fiber quits only when told to"),
        }
    }

    /// Runs `body` as if a suspended fiber did, so that a fault lists that fiber's calls.
    pub(crate) fn in_calls_of(&mut self, index: usize, body: impl FnOnce()) {
        self.calls[index].resume();
        body();
        self.calls[index].park();
    }

    #[inline(always)]
    fn switch(&mut self, index: usize, signal: Signal) -> CoroutineResult<Pause, std::thread::Result<()>> {
        #[cfg(feature = "foreign")]
        if let Some((swap, stacks)) = &mut self.sanitizer {
            swap(&mut stacks[index]);
            let result = self.fibers[index].resume(signal);
            swap(&mut stacks[index]);
            return result;
        }
        self.fibers[index].resume(signal)
    }
}

#[inline(always)]
fn prefetch(_address: usize) {
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither reads nor faults.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(ptr::without_provenance(_address));
    }
}

impl Drop for Fibers<'_> {
    fn drop(&mut self) {
        // A call with C frames can't be unwound. It catches the panic and may suspend again, so `Quit` is
        // repeated.
        for index in 0..self.fibers.len() {
            while !self.fibers[index].done() {
                self.switch(index, Signal::Quit);
            }
        }
    }
}

/// Whether a fiber's call is running.
#[inline]
pub(crate) fn is_in_fiber() -> bool {
    !YIELDER.get().is_null()
}

/// Gives control back to the scheduler, until it resumes this fiber. Unwinds if the run ends first.
#[inline(always)]
pub(crate) fn suspend() {
    let yielder = YIELDER.replace(ptr::null());
    // SAFETY: `YIELDER` is set only by the running fiber, to the yielder that `fiber_main` holds for as
    // long as that fiber lives, and is cleared whenever control leaves the fiber.
    let signal = unsafe { yielder.as_ref() }.expect("only a fiber can suspend").suspend(Pause::Suspended);
    YIELDER.set(yielder);
    if signal == Signal::Quit {
        panic::resume_unwind(Box::new(Cancelled));
    }
}
