//! From faults and panics to `sr_status`.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ffi::c_char;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use shader_runtime::{Check, Options, catch, foreign};

use crate::abi::Status::{SR_CANCELLED, SR_INVALID, SR_OK};
use crate::abi::{CEnum, Status};

thread_local! {
    static MESSAGE: RefCell<String> = const { RefCell::new(String::new()) };
    /// Whether a panic will be returned as a message, and so needn't be printed.
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
}

/// The checks in a mask of `SR_CHECK`s.
pub fn checks(mask: u32) -> impl Iterator<Item = Check> {
    Status::ALL.iter().filter_map(move |status| status.get().filter(|_| mask >> status.value() & 1 == 1))
}

pub fn options(enable: u32, disable: u32) -> Options {
    checks(disable).fold(checks(enable).fold(Options::new(), Options::enable), Options::disable)
}

/// Runs one operation of a shader, and turns a fault or a panic into a status.
#[inline(always)]
pub fn guard(operation: impl FnOnce()) -> Status {
    panic::catch_unwind(AssertUnwindSafe(operation)).map_or_else(status_of, |()| SR_OK)
}

/// [`guard`], but a fault or a panic isn't printed, since C gets its message from `sr_message`.
#[inline(always)]
pub fn guard_quietly(call: impl FnOnce()) -> Status {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            // If the panic aborts, C never gets the message, so it is printed after all.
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
    // A payload that isn't text comes from the scheduler, which is cancelling an invocation.
    let Some(text) = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied())
    else {
        return SR_CANCELLED;
    };
    MESSAGE.set(text.into());
    match panic::catch_unwind(AssertUnwindSafe(|| catch(|| panic::resume_unwind(payload)))) {
        Ok(Err(fault)) => {
            Status::ALL.iter().copied().find(|status| status.get() == Some(fault.check())).unwrap_or(SR_INVALID)
        }
        _ => SR_INVALID,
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
