//! What `include_shader!` says to the compiler and to cargo.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

#[test]
fn mistakes_get_messages_that_say_what_to_do() {
    trybuild::TestCases::new().compile_fail("tests/messages/*.rs");
}

#[test]
#[ignore = "needs glslang and slangc"]
fn source_goes_through_the_users_compilers() {
    let code = include_str!("with_compilers/runs.rs").replace(r#"env!("SHADERS")"#, &format!("{:?}", env!("SHADERS")));
    let (ran, _, log) = User::new("compiled", &code).cargo(&["run"]);
    assert!(ran, "{log}");
}

#[test]
#[ignore = "needs glslang and slangc"]
fn a_compilers_error_is_one_error_with_its_message() {
    trybuild::TestCases::new().compile_fail("tests/with_compilers/refused.rs");
}

/// trybuild passes on the environment of its process, so the test runs itself again with another.
#[test]
fn a_missing_compiler_is_one_error() {
    const MISSING: &str = "no-such-slangc";
    if std::env::var_os("SLANGC").is_some_and(|name| name == MISSING) {
        return trybuild::TestCases::new().compile_fail("tests/without_compilers/missing.rs");
    }
    let mut again = Command::new(std::env::current_exe().unwrap());
    let output = again.args(["--exact", "a_missing_compiler_is_one_error"]).env("SLANGC", MISSING).output().unwrap();
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("1 passed"),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn the_macro_works_inside_a_function() {
    shader_runtime::include_shader!("shaders/two.comp.spv");
    assert_eq!(answer(), 2);
}

/// A user's package, with one source file.
struct User(PathBuf);

impl User {
    fn new(name: &str, code: &str) -> User {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let manifest = format!(
            "[workspace]\n[package]\nname = \"{name}\"\nedition = \"2021\"\n[[bin]]\nname = \"{name}\"\n\
             path = \"main.rs\"\n[dependencies]\nshader-runtime.path = {:?}\n",
            in_package("../../runtime")
        );
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        fs::write(folder.join("main.rs"), code).unwrap();
        fs::copy(in_package("../../Cargo.lock"), folder.join("Cargo.lock")).unwrap();
        User(folder)
    }

    fn use_module(&self, path: &str) {
        fs::write(self.0.join("shader.spv"), fs::read(in_package(path)).unwrap()).unwrap();
    }

    /// The files of the macro's cache that name this package, and when they were written.
    fn cache_entries(&self) -> Vec<(PathBuf, SystemTime)> {
        let inside = |folder: PathBuf| folder.read_dir().into_iter().flatten().flatten().map(|file| file.path());
        let all = inside(target_folder().join("debug/build")).flat_map(|build| inside(build.join("out/cache")));
        let name = format!("{:?}", self.0.canonicalize().unwrap());
        let start = |path: &PathBuf| {
            let mut bytes = Vec::new();
            let _ = fs::File::open(path).and_then(|file| file.take(4096).read_to_end(&mut bytes));
            String::from_utf8_lossy(&bytes).into_owned()
        };
        let own = all.filter(|path| start(path).contains(&name));
        own.map(|path| (path.clone(), path.metadata().unwrap().modified().unwrap())).collect()
    }

    /// Whether cargo succeeded, what the program printed, and the log.
    fn cargo(&self, arguments: &[&str]) -> (bool, String, String) {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["--offline", "--color=never"]).args(arguments).env("CARGO_TARGET_DIR", target_folder());
        let output = cargo.current_dir(&self.0).env("CARGO_TERM_QUIET", "false").output().unwrap();
        let [printed, log] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        (output.status.success(), printed, log)
    }
}

fn in_package(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The workspace has built most of the dependencies there.
fn target_folder() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap()
}

#[test]
fn only_a_changed_module_causes_a_rebuild() {
    let code = r#"shader_runtime::include_shader!("shader.spv"); fn main() { print!("{}", answer()) }"#;
    let user = User::new("rebuilt", code);
    for (module, answer) in [("shaders/one.comp.spv", "1"), ("shaders/two.comp.spv", "2")] {
        user.use_module(module);
        for is_changed in [true, false] {
            let (_, printed, log) = user.cargo(&["run"]);
            assert_eq!((log.contains("Compiling"), &*printed), (is_changed, answer), "{log}");
        }
    }
}

/// A translation would replace the entry. So while the entry keeps its time, there has been none.
#[test]
fn an_edit_beside_a_shader_does_not_translate_it_again() {
    let code = |options: &str| {
        format!(r#"shader_runtime::include_shader!("shader.spv", {options}); fn main() {{ print!("{{}}", answer()) }}"#)
    };
    let user = User::new("cached", "");
    user.use_module("shaders/one.comp.spv");
    fs::write(user.0.join("one.comp"), "edited since").unwrap();
    let build = |options| {
        fs::write(user.0.join("main.rs"), code(options)).unwrap();
        let (_, printed, log) = user.cargo(&["run"]);
        assert!(log.contains("Compiling") && log.contains("shader.spv is out of date: one.comp differs"), "{log}");
        assert_eq!(printed, "1");
        user.cache_entries()
    };
    user.cache_entries().iter().for_each(|(path, _)| fs::remove_file(path).unwrap());
    let first = build("");
    assert_eq!((first.len(), &build("")), (1, &first));
    assert_eq!(build("strict").len(), 2);
}

#[test]
fn an_edit_to_the_source_of_a_module_gives_a_warning() {
    let user = User::new("stale", r#"shader_runtime::include_shader!("shader.spv"); fn main() { answer(); }"#);
    user.use_module("shaders/one.comp.spv");
    let source = fs::read_to_string(in_package("shaders/one.comp")).unwrap();
    for (text, is_stale) in [(source.replace('\n', "\r\n"), false), (source.replace('1', "3"), true)] {
        fs::write(user.0.join("one.comp"), text).unwrap();
        let (built, _, log) = user.cargo(&["build"]);
        assert_eq!((built, log.contains("shader.spv is out of date: one.comp differs")), (true, is_stale), "{log}");
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs glslang"]
fn only_changed_source_causes_a_rebuild_and_only_new_source_is_compiled() {
    use std::os::unix::fs::PermissionsExt;

    let code = r#"shader_runtime::include_shader!("a.glsl", include("lib")); fn main() { print!("{}", answer()) }"#;
    let user = User::new("recompiled", code);
    let write = |name: &str, text: &str| fs::write(user.0.join(name), text).unwrap();
    for folder in ["lib", ".cargo"] {
        fs::create_dir_all(user.0.join(folder)).unwrap();
    }
    let [counter, runs] = ["counter", "runs"].map(|name| user.0.join(name));
    write("counter", &format!("#!/bin/sh\necho >>'{}'\nexec glslangValidator \"$@\"\n", runs.display()));
    fs::set_permissions(&counter, fs::Permissions::from_mode(0o755)).unwrap();
    write(".cargo/config.toml", &format!("env.GLSLANG = {{ value = {counter:?}, force = true }}"));
    write("runs", "");
    write("a.glsl", "#include \"value.h\"\nint answer() { return VALUE; }");
    for (file, text, expected) in [
        ("lib/value.h", "#define VALUE 1", ("1", true, 1)),
        ("lib/other.h", "#define VALUE 9", ("1", false, 1)),
        ("main.rs", code, ("1", true, 1)),
        ("lib/value.h", "#define VALUE 2", ("2", true, 2)),
        ("lib/value.h", "#define VALUE 1", ("1", true, 2)),
    ] {
        write(file, text);
        let (_, printed, log) = user.cargo(&["run"]);
        assert_eq!((&*printed, log.contains("Compiling"), fs::read(&runs).unwrap().len()), expected, "{file}: {log}");
    }
}

#[test]
fn a_user_without_the_features_compiles_none_of_their_crates() {
    let (_, crates, log) = User::new("lean", "fn main() {}").cargo(&["tree", "--prefix=none"]);
    assert!(crates.contains("rspirv"), "{log}");
    assert!(!["naga", "wesl", "wgsl", "glam", "bytemuck"].iter().any(|name| crates.contains(name)), "{crates}");
}

#[test]
fn a_fault_is_printed_before_a_panic_aborts() {
    let code = r#"
        use shader_runtime::prelude::*;
        mod shader { shader_runtime::include_shader!("shader.spv"); }
        fn main() {
            let shader = shader::Shader { state: Buffer::zeroed(260), source: Buffer::zeroed(256) };
            _ = catch(|| shader.dispatch_with([64, 1, 1], &Options::new().threads(2)));
        }"#;
    let user = User::new("aborting", code);
    user.use_module("../end-to-end/shaders/checks/chain.comp.spv");
    let (built, _, log) = user.cargo(&["rustc", "--", "-Cpanic=abort"]);
    assert!(built, "{log}");
    let output = Command::new(target_folder().join("debug/aborting")).output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && complaint.contains("chain.comp:12"), "{complaint}");
}

#[test]
fn a_crate_that_forbids_unsafe_code_gets_its_larger_test_stack() {
    let code = r#"
        #![forbid(unsafe_code)]
        mod shader { shader_runtime::include_shader!("shader.spv"); }
        fn main() {}
        #[test] fn fits() { assert_eq!(shader::Fields::default().cej[7], 0.0); }"#;
    let user = User::new("safe", code);
    user.use_module("../end-to-end/shaders/sizes/arrays.comp.spv");
    let (_, printed, log) = user.cargo(&["test"]);
    assert!(printed.contains("1 passed"), "{log}");
}

#[test]
fn code_of_another_version_says_so() {
    let code = spirv_to_rust::Translator::new().translate_file(in_package("shaders/one.comp.spv")).unwrap().rust();
    let user = User::new("outdated", &(code.replace(env!("CARGO_PKG_VERSION"), "0.0.9") + "fn main() {}"));
    let (built, _, log) = user.cargo(&["build"]);
    assert!(!built && log.contains("this code was generated for shader-runtime 0.0.9, but the crate"), "{log}");
}
