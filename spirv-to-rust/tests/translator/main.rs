//! The translator from outside: the tool, the library, and what they make of bad input.

mod cache;
mod compilers;
mod dump;
mod files;
#[cfg(feature = "wgsl")]
mod growth;
mod limits;
mod looks;
mod options;
mod tool;
#[cfg(feature = "wesl")]
mod wgsl;
mod words;

use spirv_to_rust::Translator;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A fixture of the end-to-end tests.
fn fixture(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../tests/end-to-end/shaders").join(name)
}

/// Why the bytes are refused.
fn refusal(bytes: &[u8]) -> String {
    Translator::new().translate("x.spv", bytes).map(drop).unwrap_err().to_string()
}

/// The tool's exit status, standard output and standard error.
fn tool(folder: &Path, arguments: &[&str]) -> (i32, String, String) {
    tool_with(folder, arguments, &[])
}

fn tool_with(folder: &Path, arguments: &[&str], variables: &[(&str, &str)]) -> (i32, String, String) {
    let mut tool = Command::new(env!("CARGO_BIN_EXE_spirv-to-rust"));
    let output = tool.current_dir(folder).args(arguments).envs(variables.iter().copied()).output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, errors)
}

/// A temporary folder of source files.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        let root = if cfg!(windows) { self.0.path().into() } else { self.0.path().canonicalize().unwrap() };
        root.join(name).components().collect()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// The text with `FOLDER` for the folder's path.
    fn anonymous(&self, text: &str) -> String {
        let root = self.path("").display().to_string();
        text.replace(&root, "FOLDER").replace(&root.replace('\\', "/"), "FOLDER").replace("FOLDER\\", "FOLDER/")
    }

    #[cfg(feature = "wesl")]
    fn refusal(&self, translator: Translator, name: &str) -> String {
        self.anonymous(&translator.translate_file(self.path(name)).unwrap_err().to_string())
    }
}
