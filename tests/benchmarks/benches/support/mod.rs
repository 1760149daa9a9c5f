//! Timing, and for the benchmarks of build time shaders of any size and crates of a user's. Those need glslang.

#![allow(dead_code, reason = "each benchmark uses a part")]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

/// The body of a function: `blocks` times five lines, with a branch, a loop and a buffer access in each.
fn body(blocks: usize, salt: usize) -> String {
    let block = |n: usize| {
        format!(
            "    vec3 p{n} = normalize(sum * {}.5 + data[index + {n}u].xyz);
    float d{n} = max(dot(p{n}, sum), 0.0);
    if (d{n} > 0.5) sum += mix(p{n}, sum.zyx, d{n}); else sum -= p{n};
    for (int i = 0; i < 3; i++)
        sum = clamp(sum * d{n} + sin(p{n}), -1.0, 1.0);\n",
            n + salt
        )
    };
    (0..blocks).map(block).collect()
}

/// A compute shader whose `main` calls each of `functions` helpers. `salt` changes its constants.
pub fn shader(functions: usize, blocks: usize, salt: usize) -> String {
    let helper = |n| format!("vec3 step{n}(vec3 sum, uint index) {{\n{}    return sum;\n}}\n", body(blocks, n + salt));
    let helpers: String = (0..functions).map(helper).collect();
    let calls: String = (0..functions).map(|n| format!("    sum = step{n}(sum, gl_GlobalInvocationID.x);\n")).collect();
    let head = "#version 450\nlayout(binding = 0) buffer Points { vec4 data[]; };\n";
    format!("{head}{helpers}void main() {{\n    vec3 sum = vec3(1.0);\n{calls}    data[0].xyz = sum;\n}}\n")
}

/// Compiles GLSL to `shader.comp.spv` in `folder`.
pub fn compile(source: &str, folder: &Path) -> PathBuf {
    std::fs::write(folder.join("shader.comp"), source).unwrap();
    seconds(&mut glslang(folder));
    folder.join("shader.comp.spv")
}

/// The command that compiles `shader.comp` in `folder`.
pub fn glslang(folder: &Path) -> Command {
    let mut command = Command::new("glslang");
    command.current_dir(folder).args(["-V", "-g", "shader.comp", "-o", "shader.comp.spv"]);
    command
}

/// How long a command takes. It must succeed.
pub fn seconds(command: &mut Command) -> f64 {
    let start = Instant::now();
    let output = command.output().unwrap_or_else(|error| panic!("can't run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    start.elapsed().as_secs_f64()
}

/// How long the quickest of so many runs takes.
pub fn least_milliseconds(runs: usize, mut run: impl FnMut()) -> f64 {
    least((0..runs).map(|_| {
        let start = Instant::now();
        run();
        start.elapsed().as_secs_f64() * 1e3
    }))
}

pub fn least(times: impl Iterator<Item = f64>) -> f64 {
    times.fold(f64::INFINITY, f64::min)
}

/// The absolute paths on the command line, as the shell that ran cargo meant them.
pub fn arguments() -> Vec<PathBuf> {
    let shell = PathBuf::from(std::env::var_os("PWD").unwrap_or_default());
    std::env::args_os().skip(1).filter(|argument| argument != "--bench").map(|path| shell.join(path)).collect()
}

/// A library crate with one dependency, outside the workspace.
pub struct UserCrate(tempfile::TempDir);

impl UserCrate {
    pub fn new(dependency: &str) -> UserCrate {
        let this = UserCrate(tempfile::tempdir().unwrap());
        let package = "[package]\nname = \"user\"\nedition = \"2024\"\n[lib]\npath = \"lib.rs\"\ndoctest = false";
        std::fs::write(this.path().join("Cargo.toml"), format!("{package}\n[dependencies]\n{dependency}\n")).unwrap();
        this.write("");
        this.cargo("fetch");
        this
    }

    pub fn with_runtime() -> UserCrate {
        UserCrate::with_features(&[])
    }

    pub fn with_features(features: &[&str]) -> UserCrate {
        UserCrate::with_runtime_at(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../runtime"), features)
    }

    pub fn with_runtime_at(runtime: &Path, features: &[&str]) -> UserCrate {
        UserCrate::new(&format!("shader-runtime = {{ path = {runtime:?}, features = {features:?} }}"))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, code: &str) {
        std::fs::write(self.path().join("lib.rs"), code).unwrap();
    }

    /// The seconds that a cargo command takes.
    pub fn cargo(&self, command: &str) -> f64 {
        seconds(
            Command::new(env!("CARGO"))
                .args(command.split(' '))
                .current_dir(self.path())
                .env("CARGO_TARGET_DIR", "target"),
        )
    }

    /// The seconds for `cargo test` of the module's `main`, with neither the macro's cache nor rustc's for this crate.
    pub fn build_afresh(&self, module: &Path) -> f64 {
        let test = "#[test] fn links() { std::hint::black_box(shader::Invocation::main as fn(_)); }";
        self.write(&format!("#[cfg(test)] mod shader {{ shader_runtime::include_shader!({module:?}); }}\n{test}"));
        let _ = std::fs::remove_dir_all(self.path().join("target/debug/incremental"));
        self.empty_cache();
        self.cargo("test")
    }

    /// Makes the macro translate each shader again, the next time that the crate is built.
    pub fn empty_cache(&self) {
        for build in self.path().join("target/debug/build").read_dir().into_iter().flatten() {
            let _ = std::fs::remove_dir_all(build.unwrap().path().join("out/cache"));
        }
    }
}

/// So many functions of fifty statements on vectors, which scalar code compiles most quickly.
pub fn arithmetic(count: usize) -> String {
    let statement = |n: usize| {
        let [a, b, c] = [n, n / 2 + 1, n / 3 + 2].map(|index| ["a", "b", "c", "d"][index % 4]);
        match n % 5 {
            0 => format!("{a} = {a} * {b} + {c} * 0.{n};\n"),
            1 => format!("{a} = mix({a}, {c}.yzwx, 0.{n});\n"),
            2 => format!("{a}.x += dot({b}, max({a}, {c})) * 0.{n};\n"),
            3 => format!("if ({b}.y > 0.{n}) {a} -= {c};\n"),
            _ => format!("{a} = fract({a} + {b} * 0.{n});\n"),
        }
    };
    let function = |n: usize| {
        let body: String = (50 * n..50 * (n + 1)).map(statement).collect();
        format!("vec4 step{n}(vec4 a, vec4 b) {{\nvec4 c = a + b, d = a - b;\n{body}return a + b + c + d;\n}}\n")
    };
    let functions: String = (0..count).map(function).collect();
    let calls: String = (0..count).map(|n| format!("data[own] = step{n}(data[own], data[own + 1]);\n")).collect();
    let head = "#version 450\nlayout(binding = 0) buffer Points { vec4 data[]; };\n";
    format!("{head}{functions}void main() {{\nuint own = gl_GlobalInvocationID.x;\n{calls}}}\n")
}
