//! `debugPrintfEXT` and coverage.

use std::process::Command;

use super::*;

mod printf {
    shader_runtime::include_shader!("shaders/checks/printf.comp.spv");
}
mod covered {
    shader_runtime::include_shader!("shaders/checks/covered.comp.spv", coverage);
}
mod includes {
    shader_runtime::include_shader!("shaders/checks/includes/main.comp.spv", coverage);
}
mod includes_uncounted {
    shader_runtime::include_shader!("shaders/checks/includes/main.comp.spv");
}

/// Runs one test of this binary in a process of its own, and gives its output.
fn run_test(name: &str, configure: impl FnOnce(&mut Command) -> &mut Command) -> String {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = configure(command.args(["--exact", &format!("checks::tools::{name}")])).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(text.contains("1 passed"), "{text}");
    text
}

#[test]
fn a_test_collects_what_the_shader_prints() {
    let shader = printf::Shader::default();
    let printed = capture_printf(|| shader.dispatch([2, 1, 1]));
    let lines: Vec<_> = printed.iter().map(|printout| (printout.text.as_str(), printout.line)).collect();
    assert_eq!(lines, [("id 1 is at 1.0, 0.5", Some(7)), ("id 3 is at 3.0, 0.5", Some(7))]);
    assert!(matches!(printed[1].invocation, Some(InvocationId::Compute { global: [3, 0, 0], .. })));

    assert_eq!(capture_printf(|| shader.dispatch_with([64, 1, 1], &Options::new().threads(3))).len(), 64);
    // For the next test.
    shader.dispatch(ONE_GROUP);
}

#[test]
fn other_printouts_go_into_the_captured_output() {
    let line = "printf.comp:7: invocation (1, 0, 0) of workgroup (0, 0, 0), global (1, 0, 0): id 1 is at 1.0, 0.5";
    let test = "a_test_collects_what_the_shader_prints";
    assert!(run_test(test, |command| command.arg("--show-output")).contains(line));
    assert!(!run_test(test, |command| command.env_remove("RUST_TEST_NOCAPTURE")).contains(line));
}

/// How a report names a file of this package's `shaders/checks`. The path is that of the system which ran
/// the macro, and under Wine that isn't the system which runs the test.
fn source_path(file: &str) -> String {
    let package = env!("CARGO_MANIFEST_DIR");
    let path = format!("{package}/shaders/checks/{file}");
    match (cfg!(windows), package.starts_with('/')) {
        (true, true) => path,
        (true, false) => path.replace('/', "\\"),
        (false, _) => std::fs::canonicalize(path).unwrap().display().to_string(),
    }
}

/// The record of `covered.comp` after so many dispatches.
fn expected_lcov(runs: u32) -> String {
    let lines = [(6, 4), (7, 4), (8, 1), (10, 4), (11, 0), (13, 10), (14, 6)];
    let lines: String = lines.iter().map(|(line, hits)| format!("DA:{line},{}\n", hits * runs)).collect();
    format!("SF:{}\n{lines}LF:7\nLH:6\nend_of_record\n", source_path("covered.comp"))
}

#[test]
fn coverage_counts_each_line() {
    covered::Shader { data: Buffer::zeroed(16) }.dispatch(ONE_GROUP);
    let lcov = shader_runtime::coverage_lcov();
    assert!(lcov.contains(&expected_lcov(1)), "{lcov}");
}

#[test]
fn coverage_is_merged_over_processes() {
    let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("shaders-{}.lcov", std::process::id()));
    for _ in 0..2 {
        run_test("coverage_counts_each_line", |command| command.env("SHADER_COVERAGE", &file));
    }
    assert_eq!(std::fs::read_to_string(&file).unwrap(), expected_lcov(2));
    std::fs::remove_file(file).unwrap();
}

#[test]
fn a_fault_tells_files_of_one_name_apart() {
    let shader = includes_uncounted::Shader { b: Buffer::new(includes_uncounted::B { d: vec![0, 1] }) };
    assert!(report(Check::Bounds, || shader.dispatch(ONE_GROUP)).starts_with("b/common.glsl:2"));
}

#[test]
fn coverage_has_a_record_for_each_included_file() {
    includes::Shader { b: Buffer::zeroed(8) }.dispatch(ONE_GROUP);
    let lcov = shader_runtime::coverage_lcov();
    for (file, hits) in [("a/common.glsl", 1), ("b/common.glsl", 0), ("include/util.glsl", 1)] {
        let record = format!("SF:{}\nDA:2,{hits}\n", source_path(&format!("includes/{file}")));
        assert!(lcov.contains(&record), "{lcov}");
    }
}

#[test]
#[ignore = "needs genhtml"]
fn genhtml_finds_every_source() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("html-{}", std::process::id()));
    let file = folder.with_extension("lcov");
    run_test("coverage_has_a_record_for_each_included_file", |command| command.env("SHADER_COVERAGE", &file));
    let output = Command::new("genhtml").arg(&file).arg("-o").arg(&folder).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(printed.contains("b/common.glsl") && printed.contains("(4 of 5 lines)"), "{printed}");
    std::fs::remove_dir_all(folder).and(std::fs::remove_file(file)).unwrap();
}
