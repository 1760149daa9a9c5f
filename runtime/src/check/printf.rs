//! `debugPrintfEXT`.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError};

use half::f16;

use super::{InvocationId, PrimitiveId, Site, current};
use crate::math::convert::Components;

/// One call of `debugPrintfEXT`, as [`capture_printf`] collects it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Printout {
    /// The formatted message.
    pub text: String,
    /// The shader's source file, or the module's file if it has no line information.
    pub file: &'static str,
    /// The line of the call, if the module has line information.
    pub line: Option<u32>,
    /// The invocation that printed. `None` where only one was running.
    pub invocation: Option<InvocationId>,
    /// In a draw's fragment shader, the primitive that the pixel belongs to.
    pub primitive: Option<PrimitiveId>,
}

/// Where a thread's messages go: into a list, or else to standard output.
#[derive(Clone)]
pub(crate) struct Printer(Option<Arc<Mutex<Vec<Printout>>>>);

thread_local! {
    static PRINTER: RefCell<Printer> = const { RefCell::new(Printer(None)) };
}

/// Puts the outer printer back when it is dropped.
pub(crate) struct Entered(Printer);

impl Printer {
    pub(crate) fn current() -> Self {
        PRINTER.with_borrow(Self::clone)
    }

    pub(crate) fn enter(&self) -> Entered {
        Entered(PRINTER.replace(self.clone()))
    }
}

impl Drop for Entered {
    fn drop(&mut self) {
        PRINTER.set(Printer(self.0.0.take()));
    }
}

/// Runs `body`, and returns what shaders printed meanwhile instead of showing it.
///
/// ```
/// let printed = shader_runtime::capture_printf(|| { /* shader.dispatch([1, 1, 1]) */ });
/// assert!(printed.is_empty());
/// ```
pub fn capture_printf(body: impl FnOnce()) -> Vec<Printout> {
    let list = Arc::default();
    let _printer = Printer(Some(Arc::clone(&list))).enter();
    body();
    std::mem::take(&mut list.lock().unwrap_or_else(PoisonError::into_inner))
}

/// One component of an argument.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    Signed { value: i64, bits: u32 },
    Unsigned(u64),
    Float(f64),
}

/// A scalar or vector argument.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Printed(pub(crate) Vec<Number>);

impl<T: Components<Scalar: Into<Number>>> From<T> for Printed {
    fn from(value: T) -> Self {
        Self((0..T::COUNT).map(|i| value.component(i).into()).collect())
    }
}

macro_rules! numbers {
    ($($($scalar:ty),+ => |$value:ident| $number:expr;)+) => {$($(
        impl From<$scalar> for Number {
            #[allow(clippy::useless_conversion)]
            fn from($value: $scalar) -> Self {
                $number
            }
        }
    )+)+};
}

numbers! {
    i8, i16, i32, i64 => |value| Number::Signed { value: i64::from(value), bits: 8 * size_of_val(&value) as u32 };
    bool, u8, u16, u32, u64 => |value| Number::Unsigned(u64::from(value));
    f16, f32, f64 => |value| Number::Float(f64::from(value));
}

/// Prints a line, which a test's harness captures. Helper invocations print nothing.
#[doc(hidden)]
pub fn debug_printf(format: &str, arguments: &[Printed], site: &Site) {
    if current::is_helper() {
        return;
    }
    let (text, invocation, primitive) =
        (super::format::format(format, arguments), current::invocation(), current::primitive());
    match (Printer::current().0, invocation) {
        (Some(list), _) => {
            let printout = Printout { text, file: site.source.name, line: site.line_number(), invocation, primitive };
            list.lock().unwrap_or_else(PoisonError::into_inner).push(printout);
        }
        (None, Some(id)) => println!("{site}: {}: {}", current::name(id, primitive), text.trim_end_matches('\n')),
        (None, None) => println!("{site}: {}", text.trim_end_matches('\n')),
    }
}
