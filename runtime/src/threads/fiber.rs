//! Fibers: calls of one function that take turns on one thread, each on a stack of its own.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::ptr;

use corosensei::stack::Stack;
use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::stacks::{MAX_STACKS, PooledStacks, StackSize, StaggeredStack};
use crate::check::calls::{self, Parked};
use crate::check::current;
use crate::direct::{DirectCell, Local};

/// The stack space needed beyond the shader's frames, for the runtime's frames and a panic's backtrace.
/// Pages that are never touched cost nothing.
const STACK_RESERVE: usize = 192 << 10;
const MAX_STACK_BYTES: usize = 1 << 30;
/// Fibers are mostly resumed in order, and each stack is in other pages. Prefetching the stack of the fiber
/// this many places ahead hides the TLB miss.
#[cfg(not(debug_assertions))]
const LOOK_AHEAD: usize = 4;

/// Why a fiber gave control back.
#[derive(Clone, Copy)]
// corosensei passes a value of more than a word by its address, which spares a debug build a checked copy.
#[cfg_attr(debug_assertions, repr(align(16)))]
pub(crate) enum Pause {
    Suspended,
    /// Its call returned. Resuming it starts another.
    Finished,
}

#[derive(Clone, Copy)]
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

struct Fiber<'a> {
    coroutine: Coroutine<Signal, Pause, std::thread::Result<()>, &'a mut StaggeredStack>,
    /// The shader's calls in which it is suspended.
    calls: Parked,
}

pub(crate) struct Fibers<'a> {
    fibers: Box<[Fiber<'a>]>,
    /// An address near the top of each fiber's stack, to prefetch and for the debugger scripts.
    #[cfg_attr(debug_assertions, allow(dead_code))]
    tops: Vec<usize>,
    /// The thread's calls, and the index of its running invocation.
    calls: &'a calls::Stack,
    index: Local<Cell<u32>>,
    /// The hook to call at each switch, if there is one, and each fiber's stack.
    #[cfg(feature = "foreign")]
    sanitizer: Option<(SwapStack, Vec<StackRange>)>,
}

/// Makes `count` fibers, of which the `i`th calls `body(i)`, and passes them to `scheduler`. `size`
/// is the stack space that `body` needs. Calls that are still suspended at the end are unwound.
pub(crate) fn with_fibers<T>(
    count: usize,
    size: StackSize,
    body: &impl Fn(usize),
    scheduler: impl FnOnce(&mut Fibers) -> T,
) -> T {
    assert!(count <= MAX_STACKS, "at most {MAX_STACKS} invocations can run together, but the shader has {count}");
    let bytes = size.frames.saturating_add(STACK_RESERVE);
    assert!(
        bytes <= MAX_STACK_BYTES,
        "an invocation needs a stack of {bytes} bytes, but the limit is {MAX_STACK_BYTES}"
    );
    let mut pooled = PooledStacks::take(count, StackSize { frames: bytes, ..size });
    let _outer = RestoreYielder(YIELDER.replace(ptr::null()));
    let tops = pooled.stacks.iter().map(|stack| stack.base().get() - 8).collect();
    #[cfg(feature = "foreign")]
    let sanitizer = SWAP_STACK.get().map(|swap| (swap, pooled.stacks.iter().map(range_of).collect()));
    let fibers = pooled.stacks.iter_mut().enumerate().map(|(index, stack)| {
        let calls = move |yielder: &FiberYielder, first| {
            panic::catch_unwind(AssertUnwindSafe(|| fiber_main(yielder, first, body, index)))
        };
        // SAFETY: `body` outlives this function, and `Fibers`, which is never leaked, drives each
        // coroutine to completion when it is dropped.
        Fiber { coroutine: unsafe { Coroutine::with_stack_unchecked(stack, calls) }, calls: Parked::default() }
    });
    calls::with_stack(|calls| {
        scheduler(&mut Fibers {
            fibers: fibers.collect(),
            tops,
            calls,
            index: current::index_cell(),
            #[cfg(feature = "foreign")]
            sanitizer,
        })
    })
}

#[cfg(feature = "foreign")]
fn range_of(stack: &impl Stack) -> StackRange {
    StackRange { data: stack.limit().get(), size: stack.base().get() - stack.limit().get() }
}

/// A fiber calls `body` again each time that it is resumed after finishing, which is cheaper than a new coroutine.
fn fiber_main(yielder: &FiberYielder, first: Signal, body: &impl Fn(usize), index: usize) {
    let _clear_yielder = RestoreYielder(ptr::null());
    YIELDER.set(yielder);
    let mut goes_on = matches!(first, Signal::Go);
    while goes_on {
        body(index);
        goes_on = RunningSlot::of_thread().wait_for_next_call();
    }
}

struct RestoreYielder(*const FiberYielder);

impl Drop for RestoreYielder {
    fn drop(&mut self) {
        YIELDER.set(self.0);
    }
}

impl Fibers<'_> {
    /// Makes the invocation at this index of the group the running one.
    #[inline(always)]
    pub(crate) fn set_running(&self, index: usize) {
        self.index.write(index as u32);
    }

    /// Runs a fiber until it suspends or its call returns. A panic in it is propagated to the caller.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn resume(&mut self, index: usize) -> Pause {
        #[cfg(not(debug_assertions))]
        if let Some(&top) = self.tops.get(index + LOOK_AHEAD) {
            prefetch(top);
        }
        self.fibers[index].calls.resume(self.calls);
        let result = self.switch(index, Signal::Go);
        self.fibers[index].calls.park(self.calls);
        pause_of(result)
    }

    /// Likewise for the few fibers of gangs, which are never suspended in a call that a fault would list.
    #[cfg(feature = "lanes")]
    #[inline(always)]
    pub(crate) fn resume_gang(&mut self, gang: usize) {
        pause_of(self.fibers[gang].coroutine.resume(Signal::Go));
    }

    /// Runs `body` as if a suspended fiber did, so that a fault lists that fiber's calls.
    pub(crate) fn in_calls_of(&mut self, index: usize, body: impl FnOnce()) {
        self.fibers[index].calls.resume(self.calls);
        body();
        self.fibers[index].calls.park(self.calls);
    }

    #[inline(always)]
    fn switch(&mut self, index: usize, signal: Signal) -> CoroutineResult<Pause, std::thread::Result<()>> {
        #[cfg(feature = "foreign")]
        if let Some((swap, stacks)) = &mut self.sanitizer {
            swap(&mut stacks[index]);
            let result = self.fibers[index].coroutine.resume(signal);
            swap(&mut stacks[index]);
            return result;
        }
        self.fibers[index].coroutine.resume(signal)
    }
}

#[inline(always)]
fn pause_of(result: CoroutineResult<Pause, std::thread::Result<()>>) -> Pause {
    match result {
        CoroutineResult::Yield(pause) => pause,
        CoroutineResult::Return(Err(payload)) => panic::resume_unwind(payload),
        CoroutineResult::Return(Ok(())) => unreachable!("a fiber quits only when told to"),
    }
}

#[cfg(not(debug_assertions))]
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
            while !self.fibers[index].coroutine.done() {
                self.switch(index, Signal::Quit);
            }
        }
    }
}

/// The fiber whose call is running.
#[derive(Clone, Copy)]
pub(crate) struct Running<'a>(&'a Cell<*const FiberYielder>);

/// Where a thread notes its running fiber.
pub(crate) struct RunningSlot(Local<Cell<*const FiberYielder>>);

impl RunningSlot {
    #[inline(always)]
    pub(crate) fn of_thread() -> Self {
        Self(Local::of(&YIELDER))
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> Option<Running<'_>> {
        if self.0.read().addr() == 0 { None } else { Some(Running(&self.0)) }
    }

    #[inline(always)]
    fn expected(&self) -> Running<'_> {
        match self.get() {
            Some(running) => running,
            None => unreachable!("only a fiber can suspend"),
        }
    }

    /// Ends the running fiber's call as a return would, and says whether there is a next one. A body that loops over
    /// this is quicker than one that returns: a switch of stacks spoils the processor's prediction of returns, so each
    /// frame that is returned through afterwards costs a misprediction.
    #[inline(always)]
    pub(crate) fn wait_for_next_call(&self) -> bool {
        matches!(self.expected().pause(Pause::Finished), Signal::Go)
    }
}

impl Running<'_> {
    #[inline(always)]
    fn pause(self, pause: Pause) -> Signal {
        let yielder = self.0.read();
        self.0.write(ptr::null());
        // SAFETY: `YIELDER` is set only by the running fiber, to the yielder that `fiber_main` holds for as
        // long as that fiber lives, and is cleared whenever control leaves the fiber.
        let signal = unsafe { &*yielder }.suspend(pause);
        self.0.write(yielder);
        signal
    }

    /// Gives control back to the scheduler, until it resumes this fiber. Unwinds if the run ends first.
    #[inline(always)]
    pub(crate) fn suspend(self) {
        if let Signal::Quit = self.pause(Pause::Suspended) {
            panic::resume_unwind(Box::new(Cancelled));
        }
    }
}

/// [`Running::suspend`].
#[cfg(feature = "lanes")]
#[inline(always)]
pub(crate) fn suspend() {
    RunningSlot::of_thread().expected().suspend();
}
