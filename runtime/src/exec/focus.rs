//! Support for debuggers: stopping in just one invocation of many, and at a `return`.
//!
//! A conditional breakpoint costs a round trip to the debugger for each invocation. Instead, an
//! environment variable names the invocation, and the debugger scripts switch breakpoints in
//! shaders off and on when [`mute`] and [`unmute`] are called. An optimised build leaves it out.

use std::cell::Cell;
use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::ids::Ids;
use crate::check::current;
use crate::direct;
use crate::threads::fiber::Running;

const VARIABLE: &str = "SHADER_FOCUS";
pub(super) const IS_SUPPORTED: bool = cfg!(debug_assertions);

/// A pixel, a vertex or a global invocation id.
pub(super) type Target = [u32; 3];

/// Whether any run has had a focus. It is quicker to ask than a thread-local.
static HAS_FOCUSED: AtomicU32 = AtomicU32::new(0);

thread_local! {
    static TARGET_IS_RUNNING: Cell<bool> = const { Cell::new(false) };
}

/// What the environment names, as `x`, `x,y` or `x,y,z`.
pub(super) fn target() -> Option<Target> {
    let text = IS_SUPPORTED.then(|| std::env::var(VARIABLE).ok())?.filter(|text| !text.is_empty())?;
    let numbers: Result<Vec<u32>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[x]) => Some([x, 0, 0]),
        Ok(&[x, y]) => Some([x, y, 0]),
        Ok(&[x, y, z]) => Some([x, y, z]),
        _ => panic!("{VARIABLE} must be one to three numbers with commas between, not `{text}`"),
    }
}

/// Until it is dropped, breakpoints in shaders are off except while the target invocation runs.
pub(super) struct Focus(Target);

impl Focus {
    pub(super) fn on(target: Target) -> Self {
        HAS_FOCUSED.store(1, Relaxed);
        mute();
        Self(target)
    }

    pub(super) fn run(&self, ids: &Ids, invoke: &mut dyn FnMut(&Ids)) {
        if !current::is_at(self.0) {
            return invoke(ids);
        }
        set_running(true);
        invoke(ids);
        set_running(false);
    }
}

impl Drop for Focus {
    fn drop(&mut self) {
        TARGET_IS_RUNNING.set(false);
        unmute();
    }
}

/// Suspends the running fiber. If its invocation is the target, breakpoints are off while the others run.
#[inline(always)]
pub(super) fn while_others_run(running: Running) {
    let is_target = IS_SUPPORTED && direct::load(&HAS_FOCUSED) != 0 && TARGET_IS_RUNNING.get();
    if is_target {
        set_running(false);
    }
    running.suspend();
    if is_target {
        set_running(true);
    }
}

fn set_running(is_running: bool) {
    TARGET_IS_RUNNING.set(is_running);
    if is_running { unmute() } else { mute() }
}

/// Gives a `return` an instruction of its own in a debug build. Without one, a debugger reaches
/// that line only when no variable is in scope any more.
#[inline]
pub fn returned<T>(value: T) -> T {
    value
}

// The debugger scripts break on these three. Their bodies differ so that the compiler can't merge them.

#[inline(never)]
pub(super) fn group_has_ended() {
    black_box("ended");
}

#[inline(never)]
fn mute() {
    black_box("mute");
}

#[inline(never)]
fn unmute() {
    black_box("unmute");
}
