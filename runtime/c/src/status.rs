//! From faults and panics to `sr_status`.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ffi::c_char;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use shader_runtime::{Check, Options, catch, foreign};

pub type Status = u32;
pub const OK: Status = 0;
const INVALID: Status = 32;
const CANCELLED: Status = 34;

/// The check of each status, from 1 on.
const CHECKS: [Check; 13] = [
    Check::Bounds,
    Check::Unbound,
    Check::DeviceAddress,
    Check::ReadOnly,
    Check::Unreachable,
    Check::WorkgroupRace,
    Check::BarrierDivergence,
    Check::Assertion,
    Check::Uninitialized,
    Check::TexelRange,
    Check::Undefined,
    Check::Nan,
    Check::LoopLimit,
];

thread_local! {
    static MESSAGE: RefCell<String> = const { RefCell::new(String::new()) };
    /// Whether a panic will be returned as a message, and so needn't be printed.
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
}

/// The checks in a mask of `SR_CHECK`s.
pub fn checks(mask: u32) -> impl Iterator<Item = Check> {
    (1..).zip(CHECKS).filter(move |(status, _)| mask >> status & 1 == 1).map(|(_, check)| check)
}

pub fn options(enable: u32, disable: u32) -> Options {
    checks(disable).fold(checks(enable).fold(Options::new(), Options::enable), Options::disable)
}

/// Runs one operation of a shader.
#[inline(always)]
pub fn guard(operation: impl FnOnce()) -> Status {
    panic::catch_unwind(AssertUnwindSafe(operation)).map_or_else(status_of, |()| OK)
}

/// Runs what may fault or panic without printing either.
#[inline(always)]
pub fn guard_quietly(call: impl FnOnce()) -> Status {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            // Where a panic aborts, nothing returns its message.
            if !IS_QUIET.get() || cfg!(panic = "abort") {
                print(info);
            }
        }));
    });
    let outer = IS_QUIET.replace(true);
    let status = guard(call);
    IS_QUIET.set(outer);
    status
}

#[cold]
fn status_of(payload: Box<dyn Any + Send>) -> Status {
    // Only the scheduler unwinds without a text, to end an invocation.
    let Some(text) = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied())
    else {
        return CANCELLED;
    };
    MESSAGE.set(text.into());
    match panic::catch_unwind(AssertUnwindSafe(|| catch(|| panic::resume_unwind(payload)))) {
        Ok(Err(fault)) => {
            (1..).zip(CHECKS).find(|&(_, check)| check == fault.check()).map_or(INVALID, |(status, _)| status)
        }
        _ => INVALID,
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_message(message: *mut c_char, capacity: usize) {
    let out = unsafe { std::slice::from_raw_parts_mut(message.cast::<u8>(), capacity) };
    MESSAGE.with_borrow(|text| {
        let length = text.floor_char_boundary(capacity - 1);
        out[..length].copy_from_slice(&text.as_bytes()[..length]);
        out[length] = 0;
    });
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_set_checks(enable: u32, disable: u32) {
    foreign::set_options(&options(enable, disable));
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
