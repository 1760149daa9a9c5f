//! What `include_shader!` says to the compiler and to cargo.

use std::fs;
use std::path::Path;
use std::process::Command;

#[test]
fn mistakes_get_messages_that_say_what_to_do() {
    trybuild::TestCases::new().compile_fail("tests/messages/*.rs");
}

#[test]
fn a_path_may_be_built_from_the_environment() {
    mod built {
        shader_runtime::include_shader!(concat!(env!("OUT_DIR"), "/built.spv"), spec(SCALE = 7));
    }
    mod absolute {
        shader_runtime::include_shader!(std::concat!(env!("CARGO_MANIFEST_DIR"), r"/shaders/", "two.comp.spv"));
    }
    assert_eq!((built::answer(), absolute::answer()), (7, 2));
}

#[test]
fn only_a_changed_module_causes_a_rebuild() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let user = Path::new(env!("CARGO_TARGET_TMPDIR")).join("user");
    let manifest = format!(
        "[workspace]\n[package]\nname = \"user\"\nedition = \"2021\"\n[lib]\npath = \"lib.rs\"\ndoctest = false\n\
         [dependencies]\nshader-runtime.path = {:?}\n",
        package.join("../../runtime")
    );
    let code =
        r#"shader_runtime::include_shader!("shader.spv"); #[test] fn show() { println!("answer {}", answer()) }"#;
    fs::create_dir_all(&user).unwrap();
    fs::write(user.join("Cargo.toml"), manifest).unwrap();
    fs::write(user.join("lib.rs"), code).unwrap();
    fs::copy(package.join("../../Cargo.lock"), user.join("Cargo.lock")).unwrap();

    let use_module = |name| fs::write(user.join("shader.spv"), fs::read(package.join("shaders").join(name)).unwrap());
    // Whether it compiled anything, and what the test printed.
    let cargo_test = || {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["test", "--offline", "--color=never", "--", "--nocapture"]);
        // The workspace has built most of the dependencies there.
        cargo.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap());
        let output = cargo.current_dir(&user).env("CARGO_TERM_QUIET", "false").output().unwrap();
        let [printed, log] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.success(), "{log}");
        (log.contains("Compiling"), printed.split_once("answer ").unwrap().1[..1].to_owned())
    };
    for (module, answer) in [("one.comp.spv", "1"), ("two.comp.spv", "2")] {
        use_module(module).unwrap();
        assert_eq!(cargo_test(), (true, answer.into()));
        assert_eq!(cargo_test(), (false, answer.into()));
    }
}
