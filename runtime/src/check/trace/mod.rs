//! Recording what one invocation does, line by line.

mod listing;

use std::cell::{Cell, RefCell};
use std::fmt;

use super::{Fault, Source, catch, current, options};
use listing::Listing;

/// One invocation's run, as [`trace`] returns it. It displays as an annotated listing of the shader's source.
#[derive(Clone)]
#[must_use = "a fault ends the listing instead of failing the test: print it, or look at `fault()`"]
pub struct Trace {
    invocation: [u32; 3],
    listing: Listing,
    fault: Option<Fault>,
}

impl Trace {
    /// The fault that ended the run, in whichever invocation it was.
    pub fn fault(&self) -> Option<&Fault> {
        self.fault.as_ref()
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.listing.is_empty() {
            write!(f, "invocation {:?} ran no line", self.invocation)?;
        }
        self.listing.fmt(f)?;
        self.fault.iter().try_for_each(|fault| write!(f, "\nfault: {fault}"))
    }
}

/// The same text as `Display`.
impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

thread_local! {
    /// The invocation that is traced. Runs then stay on this thread.
    static INVOCATION: Cell<Option<[u32; 3]>> = const { Cell::new(None) };
    static LISTING: RefCell<Listing> = const { RefCell::new(Listing::new()) };
}

/// Runs `body`, and lists the lines that one invocation runs, with the values that they assign and return.
///
/// `invocation` is a pixel or a global invocation id, and `[0, 0, 0]` for a helper or for `run`. In a draw,
/// a pixel is `[x, y, 0]` and a vertex is `[index, instance, 1]`. A fault of any
/// invocation ends `body` and the listing. Runs take place on this thread and without a shuffle, whatever their
/// options say. Of a long run, the listing keeps the start and the end.
///
/// ```
/// let steps = shader_runtime::trace([7, 7, 0], || { /* shader.render([16, 16], input_at) */ });
/// println!("{steps}");
/// assert!(steps.fault().is_none());
/// ```
///
/// # Panics
///
/// If `body` runs a shader that was translated without the option `trace`. Of a draw's two shaders, only the
/// traced one needs it.
pub fn trace<T>(invocation: [u32; 3], body: impl FnOnce() -> T) -> Trace {
    let _outer = Outer(INVOCATION.replace(Some(invocation)), LISTING.replace(Listing::new()));
    let _noting = options::note_helpers();
    let fault = catch(body).err();
    Trace { invocation, listing: LISTING.replace(Listing::new()), fault }
}

/// Puts the outer trace back when it is dropped.
struct Outer(Option<[u32; 3]>, Listing);

impl Drop for Outer {
    fn drop(&mut self) {
        INVOCATION.set(self.0);
        LISTING.with_borrow_mut(|listing| std::mem::swap(listing, &mut self.1));
    }
}

pub(super) fn is_tracing() -> bool {
    INVOCATION.get().is_some()
}

/// Runs one stage of a draw. If the trace is of the other stage, this one needn't have the option.
pub(crate) fn in_stage(is_vertex_stage: bool, body: &dyn Fn()) {
    let is_other_stage =
        INVOCATION.get().is_some_and(|[.., plane]| (plane == current::VERTEX_PLANE) != is_vertex_stage);
    let _outer = is_other_stage.then(|| Outer(INVOCATION.take(), LISTING.replace(Listing::new())));
    body();
}

/// Refuses to run a shader in a trace that would show nothing of it.
#[track_caller]
pub(super) fn require_option(source: &Source) {
    assert!(
        source.is_traced || !is_tracing(),
        "{} can't be traced, since it was translated without the option: add `trace` to its include_shader!",
        source.name
    );
}

/// Forgets the calls that a fault is about to unwind.
pub(super) fn leave_all_calls() {
    LISTING.with_borrow_mut(|listing| listing.depth = 0);
}

/// A line of a shader that has the option `trace`. Generated code tells it what happens there.
#[doc(hidden)]
pub struct TracedLine {
    source: &'static Source,
    number: u32,
    text: &'static str,
}

impl TracedLine {
    pub const fn new(source: &'static Source, number: u32, text: &'static str) -> Self {
        Self { source, number, text }
    }

    pub fn reach(&'static self) {
        self.record(&|_| {});
    }

    pub fn enter(&'static self) {
        self.record(&|listing| listing.depth += 1);
    }

    pub fn leave(&self) {
        if is_traced_invocation() {
            LISTING.with_borrow_mut(|listing| listing.depth = listing.depth.saturating_sub(1));
        }
    }

    /// Each `{}` in the two texts stands for the next of the `operands`.
    pub fn assign(&'static self, place: &str, value: &str, operands: &[&dyn fmt::Debug]) {
        self.record(&|listing| {
            let operands = &mut operands.iter();
            listing.note(filled(place, operands) + " =", filled(value, operands));
        });
    }

    pub fn returns(&'static self, value: &str, operands: &[&dyn fmt::Debug]) {
        self.record(&|listing| listing.note("→".into(), filled(value, &mut operands.iter())));
    }

    fn record(&'static self, then: &dyn Fn(&mut Listing)) {
        // After `discard`, a pixel may go on for its neighbours' derivatives, but to its source it has ended.
        if is_traced_invocation() && !current::is_killed(current::index()) {
            LISTING.with_borrow_mut(|listing| {
                listing.reach(self);
                then(listing);
            });
        }
    }
}

fn is_traced_invocation() -> bool {
    INVOCATION.get().is_some_and(current::is_at)
}

fn filled(text: &str, operands: &mut std::slice::Iter<&dyn fmt::Debug>) -> String {
    let mut pieces = text.split("{}");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.zip(operands).fold(first, |text, (piece, operand)| format!("{text}{operand:?}{piece}"))
}
