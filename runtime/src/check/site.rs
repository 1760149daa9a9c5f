//! Positions in a shader's source. Faults carry their own, since a panic's location would be the macro call.

use std::fmt;

use super::{Check, Options};

/// A source file of a shader, or the module's own file where it has no line information.
#[doc(hidden)]
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    pub(crate) name: &'static str,
    /// The opt-in checks that the translation switched on, as bits.
    pub(crate) checks: u32,
    /// Whether a panic aborts the program, so that nothing can catch a fault.
    pub(crate) aborts: bool,
}

/// Makes a `&Source`. As a macro, it sees whether the user's crate is built with `-C panic=abort`, which
/// the runtime may not be.
#[doc(hidden)]
#[macro_export]
macro_rules! __source {
    ($name:literal, $checks:expr $(,)?) => {
        &$crate::generated::Source::new($name, &$checks).aborting(::core::cfg!(panic = "abort"))
    };
}

impl Source {
    pub const fn new(name: &'static str, checks: &[Check]) -> Self {
        Self { name, checks: Check::bits(checks), aborts: cfg!(panic = "abort") }
    }

    pub const fn aborting(self, aborts: bool) -> Self {
        Self { aborts: self.aborts || aborts, ..self }
    }

    /// Whether `check` is on for code from this file, under this thread's current options.
    pub(crate) fn is_on(&self, check: Check) -> bool {
        Options::with_current(|options| options.is_on(check, self))
    }
}

/// Where an operation stands in a shader.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub(crate) source: &'static Source,
    /// The line, or the word offset if `function` is given.
    position: u32,
    function: Option<&'static str>,
}

impl Site {
    pub const fn line(source: &'static Source, line: u32) -> Self {
        Self { source, position: line, function: None }
    }

    pub const fn word(source: &'static Source, function: &'static str, word: u32) -> Self {
        Self { source, position: word, function: Some(function) }
    }

    pub(crate) fn line_number(&self) -> Option<u32> {
        self.function.is_none().then_some(self.position)
    }

    /// Whether `check` is on here. It reads a thread-local, so it belongs on slow paths.
    pub(crate) fn is_on(&self, check: Check) -> bool {
        self.source.is_on(check)
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { source, position, function } = self;
        match function {
            None => write!(f, "{}:{position}", source.name),
            Some(function) => write!(f, "{} (`{function}`, word {position})", source.name),
        }
    }
}
