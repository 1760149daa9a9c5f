//! Positions in a shader's source. Faults carry their own, since a panic's location would be the macro call.

use std::fmt;

use super::allow::Outline;
use super::{Check, Options};

/// A source file of a shader, or the module's own file where it has no line information.
#[doc(hidden)]
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    pub(crate) name: &'static str,
    /// The opt-in checks that the translation switched on, as bits.
    pub(crate) checks: u64,
    /// Whether a panic aborts the program, so that nothing can catch a fault.
    pub(crate) aborts: bool,
    /// Code from version 0.1.0 has none.
    pub(crate) outline: Option<&'static Outline>,
    /// Whether it was translated with `trace`.
    pub(crate) is_traced: bool,
}

/// Makes a `&Source`. As a macro, it sees whether the user's crate is built with `-C panic=abort`, which
/// the runtime may not be.
#[doc(hidden)]
#[macro_export]
macro_rules! __source {
    ($name:literal, $checks:expr $(, $outline:expr)? $(,)?) => {
        &$crate::generated::Source::new($name, &$checks).aborting(::core::cfg!(panic = "abort"))$(.part_of(&$outline))?
    };
}

impl Source {
    pub const fn new(name: &'static str, checks: &[Check]) -> Self {
        Self { name, checks: Check::bits(checks), aborts: cfg!(panic = "abort"), outline: None, is_traced: false }
    }

    pub const fn aborting(self, aborts: bool) -> Self {
        Self { aborts: self.aborts || aborts, ..self }
    }

    pub const fn part_of(self, outline: &'static Outline) -> Self {
        Self { outline: Some(outline), ..self }
    }

    pub const fn traced(&self) -> Self {
        Self { is_traced: true, ..*self }
    }

    /// Whether `check` is on for code from this file, under this thread's current options.
    pub(crate) fn is_on(&self, check: Check) -> bool {
        Options::with_current(|options| options.is_on(check, self))
    }
}

/// Where an operation stands in a shader, and what the translator knows of it that only the checks need.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub(crate) source: &'static Source,
    /// The line, or the word offset if `is_word`.
    position: u32,
    is_word: bool,
    /// The function's name in the source. It is empty in code from version 0.1.0 that has lines.
    pub(crate) function: &'static str,
    /// Tells overloads apart.
    pub(crate) function_id: u32,
    /// A bit for each component of a read whose value can't matter.
    pub(crate) discarded: u8,
    is_in_buffer: bool,
    /// An atomic load or store that hands nothing over, and so needs a barrier as a plain access does.
    pub(crate) needs_barrier: bool,
}

/// The `discarded` of a read of which nothing matters.
const ALL_COMPONENTS: u8 = 0b1111;

impl Site {
    pub const fn line(source: &'static Source, line: u32) -> Self {
        Self {
            source,
            position: line,
            is_word: false,
            function: "",
            function_id: 0,
            discarded: 0,
            is_in_buffer: false,
            needs_barrier: false,
        }
    }

    pub const fn word(source: &'static Source, function: &'static str, word: u32) -> Self {
        Self { is_word: true, function, ..Self::line(source, word) }
    }

    pub const fn within(self, function: &'static str, function_id: u32) -> Self {
        Self { function, function_id, ..self }
    }

    pub const fn discarding(self, components: u8) -> Self {
        Self { discarded: components, ..self }
    }

    /// For an index into a uniform buffer, which is otherwise like any other array.
    pub const fn in_buffer(self) -> Self {
        Self { is_in_buffer: true, ..self }
    }

    pub const fn needing_barrier(self) -> Self {
        Self { needs_barrier: true, ..self }
    }

    /// Whether the value that is read for this component can't matter.
    #[inline(always)]
    pub fn discards(&self, component: usize) -> bool {
        self.discarded as u32 >> component & 1 != 0
    }

    pub(crate) fn line_number(&self) -> Option<u32> {
        (!self.is_word).then_some(self.position)
    }

    /// Whether both have one line, or without lines are one instruction.
    pub(crate) fn is_same_position(&self, other: &Site) -> bool {
        (self.position, self.is_word, self.source.name) == (other.position, other.is_word, other.source.name)
    }

    /// Whether `check` is on here. It reads a thread-local, so it belongs on slow paths.
    pub(crate) fn is_on(&self, check: Check) -> bool {
        // Vulkan wants a descriptor to be bound even if what is read from it is thrown away.
        let is_spared = self.discarded == ALL_COMPONENTS && check != Check::Unbound
            || self.is_in_buffer && check == Check::Bounds && Options::has_robust_buffers();
        !is_spared && self.source.is_on(check)
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { source, position, function, .. } = self;
        match self.is_word {
            false => write!(f, "{}:{position}", source.name),
            true => write!(f, "{} (`{function}`, word {position})", source.name),
        }
    }
}
