//! A test's C program.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use conformance::c;
use spirv_to_rust::Translator;
use tempfile::TempDir;

static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| c::library().unwrap());

pub struct Program {
    pub folder: TempDir,
    pub path: PathBuf,
}

pub fn in_package(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn cpp_compiler() -> Command {
    Command::new(std::env::var_os("CXX").unwrap_or("c++".into()))
}

impl Program {
    /// Each shader has a prefix, a path and options. The library is linked only if C says that it is needed.
    pub fn build(main: &str, shaders: &[(&str, &str, Translator)], flags: &[&str]) -> Program {
        let (folder, mut compiler) = (TempDir::new().unwrap(), c::compiler());
        compiler.args(flags).arg("-I.");
        let mut needs_library = flags.contains(&"-DSR_USE_LIBRARY");
        for (prefix, module, translator) in shaders {
            let source = translator.translate_file(in_package(module)).unwrap().c(Some(prefix)).unwrap();
            source.write(&folder).unwrap();
            needs_library |= source.needs_library();
            compiler.arg(format!("{prefix}.c"));
        }
        let main = in_package("tests/c").join(main);
        if main.extension().is_some_and(|extension| extension == "cpp") {
            c::compile(cpp_compiler().args(flags).args(["-I.", "-c", "-o", "main.o"]).arg(main), folder.path())
                .unwrap();
            compiler.args(["main.o", "-lstdc++"]);
        } else {
            compiler.arg(main);
        }
        let path = c::link(&mut compiler, needs_library.then(|| LIBRARY.as_path()), folder.path()).unwrap();
        Program { folder, path }
    }

    /// dispatch.c on one shader.
    pub fn dispatcher(module: &str, translator: Translator, flags: &[&str]) -> Program {
        Program::build("dispatch.c", &[("shader", module, translator)], flags)
    }

    /// Runs a command in the program's folder, and gives its output. It must not complain.
    pub fn output(&self, command: &mut Command) -> String {
        let output = command.current_dir(&self.folder).output().unwrap();
        let complaints = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && complaints.is_empty(), "{}: {complaints}", output.status);
        // On Windows, C ends each printed line with both characters.
        String::from_utf8(output.stdout).unwrap().replace("\r\n", "\n")
    }

    /// What dispatch.c prints, and the bytes that it leaves.
    pub fn dispatch(&self, groups: u32, bytes: &[u8]) -> (String, Vec<u8>) {
        let data = self.folder.path().join("data");
        std::fs::write(&data, bytes).unwrap();
        let printed = self.output(c::launcher(&self.path).args([groups.to_string(), bytes.len().to_string()]));
        (printed, std::fs::read(data).unwrap())
    }
}
