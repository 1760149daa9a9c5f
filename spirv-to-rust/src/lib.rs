//! Translates shaders, as SPIR-V or as source, to readable Rust and C that run on the CPU.
//!
//! Most users want `shader_runtime::include_shader!`, which calls this crate. Use the crate itself
//! from a build script, to keep the generated code in a file:
//!
//! ```no_run
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let out = std::path::PathBuf::from(std::env::var("OUT_DIR")?);
//! println!("cargo::rerun-if-changed=shaders/reduce.comp.spv");
//! spirv_to_rust::Translator::new()
//!     .spec("BLOCK", 64)
//!     .translate_file("shaders/reduce.comp.spv")?
//!     .write_rust(out.join("reduce.rs"))?;
//! # Ok(())
//! # }
//! ```
//!
//! The crate that depends on `shader-runtime` then has
//! `mod reduce { include!(concat!(env!("OUT_DIR"), "/reduce.rs")); }`.
//!
//! With the feature `c`, `Translation::c` gives the same module as C11.

mod blocks;
mod cache;
mod compile;
mod emit;
mod error;
mod extension;
mod files;
mod host;
#[cfg(feature = "validate-ir")]
mod inspect;
mod ir;
mod limits;
mod lower;
mod names;
mod passes;
mod read;
mod reflect;
mod sources;
mod specialization;
mod text;
mod tokens;
mod translation;
mod translator;

#[cfg(feature = "wgsl")]
pub use compile::wgsl::SourceMap;
pub use compile::{Language, Stage};
#[cfg(feature = "c")]
pub use emit::c::CSource;
pub use error::{Error, ErrorKind};
pub use extension::Extension;
pub use ir::Check;
pub use translation::Translation;
pub use translator::Translator;
#[doc(hidden)]
pub use {cache::Cache, emit::code::Line, reflect::EntryPoint, sources::SourceFile};
