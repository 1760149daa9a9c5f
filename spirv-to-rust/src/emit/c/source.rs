//! The files that a module becomes.

use std::collections::HashMap;
use std::path::Path;

use crate::error::Result;
use crate::files::{cant_write, write_whole};

/// The name of the header that all translated shaders share.
pub const SUPPORT_NAME: &str = "shader_runtime.h";

const SUPPORT: &str = concat!(
    "/* The support header of spirv-to-rust ",
    env!("CARGO_PKG_VERSION"),
    ", for the C that it writes. MIT or Apache-2.0. */\n\n",
    "#ifndef SR_SHADER_RUNTIME_H\n#define SR_SHADER_RUNTIME_H\n\n",
    "#define SR_VERSION \"",
    env!("CARGO_PKG_VERSION"),
    "\"\n#define SR_VERSION_MAJOR ",
    env!("CARGO_PKG_VERSION_MAJOR"),
    "\n#define SR_VERSION_MINOR ",
    env!("CARGO_PKG_VERSION_MINOR"),
    "\n#define SR_VERSION_PATCH ",
    env!("CARGO_PKG_VERSION_PATCH"),
    "\n\n",
    include_str!("support/api.h"),
    "\n",
    include_str!("support/exceptions.h"),
    "\n/* ==== The rest is for translated shaders only. ==== */\n#ifdef SR_IMPLEMENTATION\n\n",
    include_str!("support/compiler.h"),
    "\n",
    include_str!("support/elementary.h"),
    "\n",
    include_str!("support/rounding.h"),
    "\n",
    include_str!("support/bits.h"),
    "\n",
    include_str!("support/sites.h"),
    "\n",
    include_str!("support/allow.h"),
    "\n",
    include_str!("support/faults.h"),
    "\n",
    include_str!("support/library.h"),
    "\n",
    include_str!("support/print.h"),
    "\n",
    include_str!("support/races.h"),
    "\n",
    include_str!("support/memory.h"),
    "\n",
    include_str!("support/matrices.h"),
    "\n",
    include_str!("support/rays.h"),
    "\n",
    include_str!("support/bind.h"),
    "\n",
    include_str!("support/ids.h"),
    "\n",
    include_str!("support/run.h"),
    "\n#endif\n#endif\n",
);

/// The lines of a shader's header that refuse the support header of another version.
pub fn version_check(prefix: &str) -> [String; 3] {
    let [major, minor, patch] =
        [env!("CARGO_PKG_VERSION_MAJOR"), env!("CARGO_PKG_VERSION_MINOR"), env!("CARGO_PKG_VERSION_PATCH")];
    [
        format!(
            "#if !defined(SR_VERSION) || SR_VERSION_MAJOR != {major} || SR_VERSION_MINOR != {minor} || SR_VERSION_PATCH != {patch}"
        ),
        format!(
            "#error \"{prefix}.h needs version {} of {SUPPORT_NAME}: translate all shaders with one version of spirv-to-rust\"",
            env!("CARGO_PKG_VERSION")
        ),
        "#endif".into(),
    ]
}

/// The C name of each output, by the names that Rust has for its entry point and for itself.
pub type Outputs = HashMap<(String, String), String>;

/// A module as C.
#[derive(Clone, Debug)]
pub struct CSource {
    pub(super) prefix: String,
    pub(super) header: String,
    pub(super) source: String,
    pub(super) needs_library: bool,
    pub(super) outputs: Outputs,
}

impl CSource {
    /// What each public name starts with, before an underscore. It names the files too.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    /// The name and the text of `PREFIX.h`, `PREFIX.c` and the support header, `shader_runtime.h`.
    pub fn files(&self) -> impl Iterator<Item = (String, &str)> {
        let [header, source] = ["h", "c"].map(|extension| format!("{}.{extension}", self.prefix));
        [(header, &*self.header), (source, &self.source), (SUPPORT_NAME.into(), SUPPORT)].into_iter()
    }

    /// Writes the [`files`](Self::files) into a folder, which is created if need be. If one can't
    /// be written, none is replaced.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<()> {
        let folder = folder.as_ref();
        std::fs::create_dir_all(folder).map_err(|error| cant_write(folder, error))?;
        let files: Vec<_> = self.files().map(|(name, text)| (folder.join(name), text)).collect();
        write_whole(&files.iter().map(|(path, text)| (path.as_path(), *text)).collect::<Vec<_>>())
    }

    /// Whether the shader has images, ray queries, barriers, subgroups or derivatives, and so links the static
    /// library of the package `shader-runtime-c`.
    pub fn needs_library(&self) -> bool {
        self.needs_library
    }

    #[doc(hidden)]
    pub fn output_name(&self, entry: &str, output: &str) -> &str {
        &self.outputs[&(entry.into(), output.into())]
    }
}
