//! Raising and catching faults.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fmt;
use std::panic::{self, AssertUnwindSafe};

use super::{Caller, Check, InvocationId, PrimitiveId, Site, allow, calls, collect, current, trace};

/// A mistake that a shader made, as [`catch`] returns it.
///
/// Uncaught, a fault is a panic whose payload is this type's `Display` text, as a `String`.
#[derive(Clone, PartialEq, Eq)]
pub struct Fault(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    check: Check,
    site: Site,
    variable: String,
    message: String,
    invocation: Option<InvocationId>,
    primitive: Option<PrimitiveId>,
    callers: Vec<Caller>,
    /// The place that allows it, unless the shader can't go on after it.
    place: Option<String>,
    near_miss: Option<String>,
}

impl Fault {
    /// A fault of the invocation that this thread is running.
    fn new(check: Check, variable: &str, message: fmt::Arguments, site: &Site, can_go_on: bool) -> Self {
        let fault = Self(Box::new(Details {
            check,
            site: *site,
            variable: variable.to_owned(),
            message: message.to_string(),
            invocation: current::invocation(),
            primitive: current::primitive(),
            callers: calls::leading_to(site),
            place: allow::place_of(site, variable).filter(|_| can_go_on),
            near_miss: allow::near_miss(check, site.source),
        }));
        announce(&fault.to_string());
        fault
    }

    pub(crate) fn site(&self) -> &Site {
        &self.0.site
    }

    /// The check that found the mistake.
    pub fn check(&self) -> Check {
        self.0.check
    }

    /// The shader's source file, or the module's file if it has no line information.
    pub fn file(&self) -> &str {
        self.0.site.source.name
    }

    /// The line in [`file`](Self::file), if the module has line information.
    pub fn line(&self) -> Option<u32> {
        self.0.site.line_number()
    }

    /// The variable or resource concerned, if there is one.
    pub fn variable(&self) -> Option<&str> {
        Some(self.0.variable.as_str()).filter(|name| !name.is_empty())
    }

    /// What happened, with the values involved.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The invocation that made the mistake. `None` where only one was running.
    pub fn invocation(&self) -> Option<InvocationId> {
        self.0.invocation
    }

    /// In a draw's fragment shader, the primitive that the pixel belongs to.
    pub fn primitive(&self) -> Option<PrimitiveId> {
        self.0.primitive
    }

    /// The function in which the mistake was made, by its name in the source.
    pub fn function(&self) -> Option<&str> {
        Some(self.0.site.function).filter(|name| !name.is_empty())
    }

    /// The calls that led to that function, innermost first. In a ray-tracing pipeline they go on with the
    /// `traceRayEXT` or the like that started its shader.
    pub fn callers(&self) -> &[Caller] {
        &self.0.callers
    }

    /// The start of the `Display` text: what happened, where, and in which invocation. It lacks the calls and
    /// the advice, which later versions may word differently.
    pub fn summary(&self) -> String {
        let Details { check, site, message, invocation, primitive, .. } = &*self.0;
        let variable = self.variable().map(|variable| format!("{} `{variable}`", check.preposition()));
        let colon = if message.is_empty() { "" } else { ": " };
        let invocation = invocation.map(|invocation| format!("\n  in {}", current::name(invocation, *primitive)));
        format!("{site}: {check}{}{colon}{message}{}", variable.unwrap_or_default(), invocation.unwrap_or_default())
    }

    /// The place that [`Options::allow`](super::Options::allow) takes to allow this fault, if any does.
    pub fn place(&self) -> Option<&str> {
        self.0.place.as_deref()
    }

    /// Unwinds with this fault. Inside [`catch`] the panic hook stays silent, unless the panic aborts.
    pub(crate) fn throw(self) -> ! {
        let (text, aborts) = (self.to_string(), self.0.site.source.aborts);
        IN_FLIGHT.set(Some(self));
        calls::clear();
        trace::leave_all_calls();
        if CATCHING.get() && !aborts {
            panic::resume_unwind(Box::new(text))
        }
        panic::panic_any(text)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary())?;
        if let Some(function) = self.function().filter(|_| self.line().is_some()) {
            write!(f, "\n  in `{function}`")?;
        }
        for calls in self.callers().chunk_by(|a, b| a == b) {
            write!(f, "\n  called from {}", calls[0])?;
            if calls.len() > 1 {
                write!(f, ", {} times", calls.len())?;
            }
        }
        if let Some(complaint) = &self.0.near_miss {
            write!(f, "\n  {complaint}")?;
        }
        match self.place() {
            Some(place) => write!(f, "\n  to allow it: Options::new().allow(Check::{:?}, {place:?})", self.check()),
            None => f.write_str("\n  no `allow` can help: the shader has no value to go on with"),
        }
    }
}

/// The same text as `Display`, so that `unwrap()` shows the report.
impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Fault {}

thread_local! {
    /// The fault behind the latest panic. The payload has only its text, since the panic hook prints only
    /// strings.
    static IN_FLIGHT: RefCell<Option<Fault>> = const { RefCell::new(None) };
    static CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// Runs `body`, and returns the fault that ends it, if one does. Other panics pass through.
///
/// ```
/// let result = shader_runtime::catch(|| 6 * 7);
/// assert_eq!(result, Ok(42));
/// ```
pub fn catch<T>(body: impl FnOnce() -> T) -> Result<T, Fault> {
    let _collector = collect::suspend();
    catch_collecting(body)
}

/// As [`catch`], but faults that are being collected don't end `body`.
pub(super) fn catch_collecting<T>(body: impl FnOnce() -> T) -> Result<T, Fault> {
    intercept(body).map_err(|failure| match failure {
        Failure::Fault(fault) => fault,
        Failure::Panic(payload) => panic::resume_unwind(payload),
    })
}

/// Why some work ended early, in a form that can cross threads.
pub(crate) enum Failure {
    Fault(Fault),
    Panic(Box<dyn Any + Send>),
}

impl Failure {
    /// Goes on unwinding, on this thread.
    pub(crate) fn resume(self) -> ! {
        match self {
            Failure::Fault(fault) => fault.throw(),
            Failure::Panic(payload) => panic::resume_unwind(payload),
        }
    }
}

/// Runs `body`, and returns any fault or panic. A fault is not printed.
pub(crate) fn intercept<T>(body: impl FnOnce() -> T) -> Result<T, Failure> {
    let outer = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(body));
    CATCHING.set(outer);
    result.map_err(|payload| match IN_FLIGHT.take() {
        Some(fault) if payload.downcast_ref() == Some(&fault.to_string()) => Failure::Fault(fault),
        _ => Failure::Panic(payload),
    })
}

/// Faults if `check` is on at `site` and isn't allowed there, and otherwise returns. `variable` may be empty.
#[cold]
#[inline(never)]
pub fn report(check: Check, variable: &str, message: fmt::Arguments, site: &Site) {
    let is_endless = check == Check::LoopLimit;
    // A helper invocation has extrapolated inputs and its results are dropped, so only an endless loop is a
    // fault there.
    if !site.is_on(check) || current::is_helper() && !is_endless || allow::is_allowed(check, variable, site) {
        return;
    }
    // An invocation that runs alone has no lanes beside it on any device.
    if check == Check::InactiveLane && current::group() == current::Group::Alone {
        return;
    }
    let fault = || Fault::new(check, variable, message, site, true);
    if collect::is_collecting() && !is_endless { collect::add(check, site, fault) } else { fault().throw() }
}

/// Faults, whatever the options say.
#[cold]
#[inline(never)]
pub fn raise(check: Check, variable: &str, message: fmt::Arguments, site: &Site) -> ! {
    Fault::new(check, variable, message, site, false).throw()
}

/// The debugger scripts break here, while the shader's frames are still on the stack.
#[inline(never)]
fn announce(report: &str) {
    std::hint::black_box(report);
}
