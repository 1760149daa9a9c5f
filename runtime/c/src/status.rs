//! From faults and panics to `sr_status`.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char};
use std::panic::{self, AssertUnwindSafe};
use std::ptr;
use std::sync::Once;
use std::sync::atomic::Ordering::Relaxed;

use shader_runtime::{Options, catch, foreign};

use crate::abi::Status::{SR_CANCELLED, SR_INVALID, SR_OK};
use crate::abi::{CEnum, CFault, COptions, CSite, Status};
use crate::statics::{HAS_LATER_HEADER, allowed, checks};

thread_local! {
    static MESSAGE: RefCell<String> = const { RefCell::new(String::new()) };
    /// The site of the latest fault, and its variable if it can be allowed.
    static FAULT: RefCell<(*const CSite, Option<CString>)> = const { RefCell::new((ptr::null(), None)) };
    /// Whether the scheduler has found that fault while no invocation was running.
    pub static IS_OF_SCHEDULER: Cell<bool> = const { Cell::new(false) };
    /// Whether a panic will be returned as a message, and so needn't be printed.
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
}

fn switched(enable: u32, disable: u32) -> Options {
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
            // The header adds the rest, since it knows the calls.
            MESSAGE.set(fault.summary());
            let variable = fault.place().and_then(|_| CString::new(fault.variable().unwrap_or_default()).ok());
            FAULT.set((CSite::of(foreign::site_of(&fault)), variable));
            IS_OF_SCHEDULER.set(false);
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
    foreign::set_options(switched(enable, disable));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_set_options(options: &COptions) {
    HAS_LATER_HEADER.store(true, Relaxed);
    let own = switched(options.enable, options.disable).robust_buffers(options.robust_buffers);
    let own = if options.shuffle == 0 { own } else { own.shuffle(options.shuffle) };
    let places = unsafe { allowed(options.allowed, options.allowed_count) };
    foreign::set_options(places.fold(own, |own, (check, place)| own.allow(check, place)));
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_fault(fault: &mut CFault) {
    FAULT.with_borrow(|(site, variable)| {
        let variable = variable.as_ref().map_or(ptr::null(), |variable| variable.as_ptr());
        *fault = CFault { site: *site, variable, is_of_running_invocation: !IS_OF_SCHEDULER.get() };
    });
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
