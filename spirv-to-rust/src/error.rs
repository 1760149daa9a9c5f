//! What can go wrong in a translation.

use crate::ir::{Location, SourceFile};
use crate::text::printable;
use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

const INVALID: &str = "invalid SPIR-V: ";

/// Why a module was not translated. Its text names the file and the cause.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    /// The lines that follow the message, such as a compiler's own.
    details: String,
    at: Option<Location>,
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file can't be read or written.
    Io,
    /// The input is not a SPIR-V shader, or breaks the rules of SPIR-V.
    Invalid,
    /// The input needs something that the translator lacks.
    Unsupported,
    /// The input is past a limit on size or nesting.
    Limit,
    /// An option doesn't fit the module.
    Option,
    /// The source's compiler refuses it, or is missing.
    Compiler,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error { kind, message: message.into(), details: String::new(), at: None }
    }

    pub(crate) fn invalid(problem: impl fmt::Display) -> Error {
        Error::new(ErrorKind::Invalid, format!("{INVALID}{problem}"))
    }

    pub(crate) fn unsupported(what: impl fmt::Display) -> Error {
        Error::new(ErrorKind::Unsupported, format!("{what} is not supported"))
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The text, without the verdict that the module is invalid.
    pub(crate) fn problem(&self) -> &str {
        self.message.strip_prefix(INVALID).unwrap_or(&self.message)
    }

    pub(crate) fn followed_by(mut self, text: impl fmt::Display) -> Error {
        self.message = format!("{}{text}", self.message);
        self
    }

    pub(crate) fn with_details(self, details: String) -> Error {
        Error { details, ..self }
    }

    /// Says which variable it is about, if that has a name.
    pub(crate) fn about(mut self, variable: &str) -> Error {
        if !variable.is_empty() {
            self.message = format!("in `{variable}`, {}", self.message);
        }
        self
    }

    /// Sets the position, unless there already is one.
    pub(crate) fn at(mut self, at: Location) -> Error {
        self.at.get_or_insert(at);
        self
    }

    /// Says which instruction was at fault, if it is the module that is wrong.
    pub(crate) fn within(mut self, instruction: &str, at: Location) -> Error {
        if self.kind == ErrorKind::Invalid && self.at.is_none() {
            self.message = format!("{}, in {instruction}", self.message);
        }
        self.at(at)
    }

    /// Writes the position into the text.
    pub(crate) fn placed(mut self, sources: &[SourceFile]) -> Error {
        if let Some(at) = self.at.take() {
            let word = at.source_line().map_or(String::new(), |_| format!(" (word {})", at.word));
            self.message = format!("{}{word}: {}", at.describe(sources), self.message);
        }
        self
    }

    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Error {
        self.message = format!("{file}: {}", self.message);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.message))?;
        self.details.lines().try_for_each(|line| write!(f, "\n{}", printable(&line.replace('\t', " "))))
    }
}

impl std::error::Error for Error {}

/// Fails as invalid SPIR-V unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($problem:tt)+) => {
        if !$condition {
            return Err($crate::error::Error::invalid(format_args!($($problem)+)));
        }
    };
}
pub(crate) use ensure;
