//! The shader's calls that are under way, for a fault to list.
//!
//! Generated code notes only the calls of functions that may fault, as `called_at(SITE).returns(f(x))`.

use std::cell::{Cell, RefCell};
use std::fmt;

use super::Site;
use crate::direct::DirectCell;

/// A call on the way to a fault, as [`Fault::callers`](super::Fault::callers) lists it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Caller(&'static Site);

impl Caller {
    /// The source file that has the call, or the module's file if it has no line information.
    pub fn file(&self) -> &str {
        self.0.source.name
    }

    /// The line of the call, if the module has line information.
    pub fn line(&self) -> Option<u32> {
        self.0.line_number()
    }

    /// The function that makes the call.
    pub fn function(&self) -> &str {
        self.0.function
    }
}

impl fmt::Display for Caller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line() {
            Some(_) => write!(f, "{}, in `{}`", self.0, self.function()),
            None => self.0.fmt(f),
        }
    }
}

impl fmt::Debug for Caller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A fault below more calls than this lists none.
const CAPACITY: usize = 128;

pub(crate) struct Stack {
    depth: Cell<usize>,
    sites: [Cell<Option<&'static Site>>; CAPACITY],
}

thread_local! {
    static STACK: Stack = const { Stack { depth: Cell::new(0), sites: [const { Cell::new(None) }; CAPACITY] } };
    /// In a ray-tracing pipeline, the calls within the shaders that wait for the running one, outermost first.
    static IN_OUTER_SHADERS: RefCell<Vec<Caller>> = const { RefCell::new(Vec::new()) };
}

/// Lends the thread's calls to a scheduler.
pub(crate) fn with_stack<T>(then: impl FnOnce(&Stack) -> T) -> T {
    STACK.with(then)
}

/// A call that is under way, and how many were before it.
pub struct Call(usize);

/// Notes a call that is about to be made.
#[inline]
pub fn called_at(site: &'static Site) -> Call {
    STACK.with(|stack| {
        let depth = stack.depth.read();
        if depth < CAPACITY {
            stack.sites[depth].write(Some(site));
        }
        stack.depth.write(depth + 1);
        Call(depth)
    })
}

impl Call {
    #[inline]
    pub fn returns<T>(self, result: T) -> T {
        set_depth(self.0);
        result
    }
}

#[inline]
fn set_depth(depth: usize) {
    STACK.with(|stack| stack.depth.write(depth));
}

/// Forgets the calls that a fault is about to unwind.
pub(super) fn clear() {
    set_depth(0);
}

/// The calls that have led to the running function, which has `site`, innermost first.
pub(super) fn leading_to(site: &Site) -> Vec<Caller> {
    let mut callers = within_shader(site);
    IN_OUTER_SHADERS.with_borrow(|outer| callers.extend(outer.iter().rev()));
    callers
}

fn within_shader(site: &Site) -> Vec<Caller> {
    let (mut callers, mut function) = (Vec::new(), site.function_id);
    STACK.with(|stack| {
        for call in stack.sites.get(..stack.depth.get()).unwrap_or_default().iter().rev().filter_map(Cell::get) {
            // Nothing recurses. So a call in the function itself hasn't begun: its arguments are being computed.
            if call.function_id != function {
                callers.push(Caller(call));
                function = call.function_id;
            }
        }
    });
    callers
}

/// The calls of a shader that waits for another, which it has called at some site.
#[cfg(feature = "ray-tracing")]
pub(crate) struct Waiting {
    own: Parked,
    outer_count: usize,
}

#[cfg(feature = "ray-tracing")]
impl Waiting {
    pub(crate) fn at(site: &'static Site) -> Self {
        let mut waiting = Self { own: Parked::default(), outer_count: IN_OUTER_SHADERS.with_borrow(Vec::len) };
        IN_OUTER_SHADERS
            .with_borrow_mut(|outer| outer.extend(within_shader(site).into_iter().rev().chain([Caller(site)])));
        with_stack(|stack| waiting.own.park(stack));
        waiting
    }
}

#[cfg(feature = "ray-tracing")]
impl Drop for Waiting {
    fn drop(&mut self) {
        IN_OUTER_SHADERS.with_borrow_mut(|outer| outer.truncate(self.outer_count));
        if !std::thread::panicking() {
            with_stack(|stack| self.own.resume(stack));
        }
    }
}

/// The calls of an invocation that waits while others run.
#[derive(Clone, Default)]
pub(crate) struct Parked {
    depth: usize,
    sites: Vec<Option<&'static Site>>,
}

impl Parked {
    /// Takes the thread's calls.
    #[inline(always)]
    pub(crate) fn park(&mut self, stack: &Stack) {
        self.depth = stack.depth.read();
        if self.depth != 0 {
            self.copy_from(stack);
        }
    }

    /// Gives them back.
    #[inline(always)]
    pub(crate) fn resume(&self, stack: &Stack) {
        if self.depth != 0 {
            self.copy_to(stack);
        }
    }

    #[inline(never)]
    fn copy_from(&mut self, stack: &Stack) {
        self.sites.clear();
        self.sites.extend(stack.sites.iter().take(self.depth).map(Cell::get));
        stack.depth.set(0);
    }

    #[inline(never)]
    fn copy_to(&self, stack: &Stack) {
        stack.sites.iter().zip(&self.sites).for_each(|(slot, &site)| slot.set(site));
        stack.depth.set(self.depth);
    }
}
