//! The kinds of variable that a translation has only when it is asked for them.

use crate::error::{Error, ErrorKind};
use std::fmt;
use std::str::FromStr;

/// A kind of variable that gets a field only under [`Translator::enable`](crate::Translator::enable).
///
/// Tests spell out generated structs, as in `Shader { light }`, so those never gain a field by
/// themselves. Without its extension a variable has no field, and its functions are left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Extension {
    /// Acceleration structures, ray queries, and the payloads and attributes of the ray stages.
    RayTracing,
    /// Variables and structs that hold a cooperative matrix.
    CooperativeMatrix,
    /// Variables and structs that hold a bfloat16.
    Bfloat16,
    /// Variables and structs that hold a float of 8 bits.
    Float8,
    /// Variables that are declared with an untyped pointer.
    UntypedPointers,
}

impl Extension {
    /// Every extension, as `enable(all)` has them.
    #[doc(hidden)]
    pub const ALL: &[Extension] = &[
        Extension::RayTracing,
        Extension::CooperativeMatrix,
        Extension::Bfloat16,
        Extension::Float8,
        Extension::UntypedPointers,
    ];

    /// The extensions that a word of `enable(…)` or `--enable` stands for: one, or with `all` every one.
    #[doc(hidden)]
    pub fn named(word: &str) -> Result<Vec<Extension>, Error> {
        if word == "all" { Ok(Extension::ALL.into()) } else { Ok(vec![word.parse()?]) }
    }
}

/// The name in `enable(…)`.
impl fmt::Display for Extension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Extension::RayTracing => "ray_tracing",
            Extension::CooperativeMatrix => "cooperative_matrix",
            Extension::Bfloat16 => "bfloat16",
            Extension::Float8 => "float8",
            Extension::UntypedPointers => "untyped_pointers",
        })
    }
}

impl FromStr for Extension {
    type Err = Error;

    fn from_str(name: &str) -> Result<Extension, Error> {
        Extension::ALL.iter().copied().find(|extension| extension.to_string() == name).ok_or_else(|| {
            let known: String = Extension::ALL.iter().map(|extension| format!("`{extension}`, ")).collect();
            Error::new(ErrorKind::Option, format!("unknown extension `{name}`: there are {known}and `all` of them"))
        })
    }
}
