//! Every instruction that the translator accepts has a checked result (docs/cases.md).

mod elsewhere;
mod grammar;
mod module;
mod probe;
mod stages;

use std::collections::BTreeSet;
use std::fs;

use conformance::Case;
use conformance::case::find_files;
use conformance::process::workspace;

use elsewhere::{BY_TESTS, WITHOUT_MEANING};
use module::Module;

fn has_expected_output(case: &Case) -> bool {
    let mut attachments = case.fragment.iter().flat_map(|fragment| &fragment.outputs);
    attachments.any(|output| output.expect.is_some())
        || case.bindings.iter().any(|binding| binding.expect.is_some())
        || case.heap.values().any(|block| block.expect.is_some())
}

/// The names of the instructions that the cases use.
fn used_by_cases() -> BTreeSet<String> {
    let mut used = BTreeSet::new();
    for path in find_files(&workspace().join("tests/conformance/cases"), "json").unwrap() {
        let case = Case::load(&path).unwrap_or_else(|problem| panic!("{}: {problem}", path.display()));
        assert!(has_expected_output(&case), "{} expects no output", path.display());
        assert!(!case.oracles.is_empty(), "{} doesn't say where its outputs come from", path.display());
        used.extend(Module::read(&case.shader).used_by(&case.entry));
    }
    used
}

#[test]
fn every_accepted_instruction_has_a_checked_result() {
    let mut checked = used_by_cases();
    checked.extend(BY_TESTS.iter().flat_map(|test| test.instructions).map(|&name| name.into()));
    checked.extend(WITHOUT_MEANING.map(Into::into));

    let accepted = probe::accepted_instructions();
    let unchecked: Vec<_> = accepted.difference(&checked).collect();
    assert!(
        unchecked.is_empty(),
        "the translator accepts {unchecked:?}, but no case checks them.\n\
         Add a case under tests/conformance/cases that writes each one's result to an output: see docs/cases.md.\n\
         If no case can run one, test it in Rust and list that test in tests/conformance/tests/instructions/elsewhere.rs."
    );
    // This also fails if the probes stop telling accepted instructions from refused ones.
    let refused: Vec<_> = checked.difference(&accepted).collect();
    assert!(refused.is_empty(), "{refused:?} are in a case or in elsewhere.rs, but the translator refuses them");
}

#[test]
fn the_tests_that_stand_in_for_cases_exist() {
    for elsewhere::Test { instructions, module, file, name } in BY_TESTS {
        let package = workspace().join(file.split_once("/tests/").expect("a test is in a package's tests folder").0);
        let present = Module::read(&package.join(module)).names();
        for instruction in *instructions {
            assert!(present.contains(*instruction), "{module} has no {instruction}");
        }
        let source = fs::read_to_string(workspace().join(file)).unwrap().replace('\r', "");
        assert!(source.contains(&format!("#[test]\nfn {name}()")), "{file} has no test `{name}`, or ignores it");
        let parent = fs::read_to_string(workspace().join(file).with_file_name("mod.rs")).unwrap_or_default();
        assert!((source + &parent).contains(&format!("\"{module}\"")), "{file} doesn't include {module}");
    }
}

#[test]
fn a_result_that_nothing_uses_does_not_count() {
    let module = Module::read(&workspace().join("tests/conformance/shaders/unused.spv"));
    let used = module.used_by("main");
    assert!(used.contains("OpIAdd"));
    for name in ["OpISub", "OpIMul", "OpUDiv"] {
        assert!(module.names().contains(name) && !used.contains(name), "{name}");
    }
}
