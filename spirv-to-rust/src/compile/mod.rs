//! From a shader's source to SPIR-V. All that follows is as for a `.spv`.
//!
//! WGSL and WESL are compiled in process, and the other languages by the user's own compiler.

mod external;
mod language;
#[cfg(feature = "wesl")]
mod wesl;
#[cfg(feature = "wgsl")]
pub mod wgsl;

pub use language::{Language, Stage};

use crate::cache::Cache;
use crate::error::{Error, ErrorKind, Result};
use crate::read::Spirv;
use crate::specialization::Specialization;
use crate::tokens::{Comments, tokens};
use crate::{host, limits, sources};
use std::path::{Path, PathBuf};

/// The options of a translation that only source has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SourceOptions {
    pub defines: Vec<(String, String)>,
    pub includes: Vec<PathBuf>,
    pub packages: Vec<(String, PathBuf)>,
    pub entry: Option<String>,
    pub stage: Option<Stage>,
    pub language: Option<Language>,
}

/// What a compiler is asked for.
pub struct Request<'a> {
    pub options: &'a SourceOptions,
    pub specializations: &'a [Specialization],
    pub cache: Option<&'a Cache>,
}

#[derive(Default)]
pub struct Compiled {
    pub bytes: Vec<u8>,
    /// Every file that it was made from.
    pub dependencies: Vec<PathBuf>,
    /// The environment variables that chose the compiler.
    pub variables: Vec<&'static str>,
    /// The values that are still to be set. WGSL's overrides are set before it is compiled.
    pub specializations: Vec<Specialization>,
    /// `None` for a module that came compiled.
    pub restore: Option<Restore>,
}

/// Gives a module back the files, lines and names of its source, and takes out what was added to compile it.
type Restore = Box<dyn Fn(&mut Spirv)>;

/// `path` is absolute.
pub fn compile(path: &Path, language: Language, request: &Request) -> Result<Compiled> {
    request.options.check()?;
    let text = read_source(path)?;
    match language {
        Language::Glsl | Language::Hlsl | Language::Slang => external::compile(path, text, language, request),
        Language::Wgsl if !needs_linking(&text) => compile_wgsl(path, text, request),
        Language::Wgsl | Language::Wesl => compile_wesl(path, request),
    }
}

/// Whether a `.wgsl` file uses what only WESL has.
fn needs_linking(text: &str) -> bool {
    let tokens = tokens(text, Comments::Nested);
    tokens.windows(2).any(|pair| matches!((pair[0].text, pair[1].text), (":", ":") | ("@", "if")))
        && !tokens.iter().any(|token| token.text == "#")
}

#[cfg(feature = "wgsl")]
fn compile_wgsl(path: &Path, text: String, request: &Request) -> Result<Compiled> {
    wgsl::compile(path, text, &wgsl::SourceMap::new(), request)
}

#[cfg(not(feature = "wgsl"))]
fn compile_wgsl(_: &Path, _: String, _: &Request) -> Result<Compiled> {
    Err(missing_feature("WGSL source", "wgsl"))
}

#[cfg(feature = "wesl")]
use wesl::compile as compile_wesl;

#[cfg(not(feature = "wesl"))]
fn compile_wesl(_: &Path, _: &Request) -> Result<Compiled> {
    Err(missing_feature("WESL source, or WGSL with imports or conditions,", "wesl"))
}

#[cfg(not(feature = "wesl"))]
fn missing_feature(what: &str, feature: &str) -> Error {
    let remedy = format!(
        "add `features = [\"{feature}\"]` to shader-runtime in Cargo.toml, or for the tool or a build script to spirv-to-rust"
    );
    Error::new(ErrorKind::Compiler, format!("{what} needs the feature `{feature}`: {remedy}"))
}

impl SourceOptions {
    /// Names and values become text in a compiler's input, where they must stay one name or one line.
    fn check(&self) -> Result<()> {
        let refuse = |problem: String| Err(Error::new(ErrorKind::Option, problem));
        let defined = self.defines.iter().map(|(name, _)| name);
        for name in defined.chain(self.packages.iter().map(|(name, _)| name)).chain(&self.entry) {
            if !matches!(tokens(name, Comments::Flat)[..], [token] if token.is_name() && token.text == name) {
                return refuse(format!("`{name}` is not an identifier"));
            }
        }
        for (name, value) in &self.defines {
            if value.contains(char::is_control) || value.ends_with('\\') {
                return refuse(format!("the value of `{name}` is not one line of text"));
            }
        }
        match self
            .includes
            .iter()
            .chain(self.packages.iter().map(|(_, folder)| folder))
            .find(|path| !host::is_folder(path))
        {
            Some(folder) => refuse(format!("there is no folder {}", folder.display())),
            None => Ok(()),
        }
    }
}

fn read_source(path: &Path) -> Result<String> {
    let bytes = crate::files::read_at_most(path, limits::SOURCE_BYTES)?;
    limits::SOURCE_BYTES.check(bytes.len() as u64)?;
    if bytes.contains(&0) {
        let problem = format!("{} has zero bytes, so it is UTF-16 or no text at all: save it as UTF-8", path.display());
        return Err(Error::new(ErrorKind::Compiler, problem));
    }
    Ok(sources::plain_text(&bytes))
}

/// The error for a shader that `compiler` refuses, with that compiler's own message.
fn refusal(compiler: &str, message: &str) -> Error {
    let hint = match message.contains(char::REPLACEMENT_CHARACTER) {
        true => "\nOutside its comments, a file must be ASCII or UTF-8.",
        false => "",
    };
    Error::new(ErrorKind::Compiler, format!("{compiler} can't compile it:")).with_details(format!("{message}{hint}"))
}
