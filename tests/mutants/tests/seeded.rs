//! Damaged copies of the project's own fixtures never make the translator panic. Here it validates its
//! IR after every pass, so that is a panic too.

use std::path::Path;

#[test]
fn every_fixture_has_valid_ir_under_all_options() {
    let modules = mutants::find_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../end-to-end/shaders")).unwrap();
    assert!(modules.len() > 50);
    for path in modules {
        let module = std::fs::read(&path).unwrap();
        for variant in 0..4 {
            // Coverage refuses a module without lines.
            if let Err(error) = mutants::translate(&module, variant) {
                assert!(variant == 0 && error.to_string().contains("line information"), "{}: {error}", path.display());
            }
        }
    }
}

#[test]
fn every_mutant_is_translated_or_refused() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../end-to-end/shaders");
    let (mut accepted, mut refused) = (0, 0);
    for path in mutants::find_modules(&fixtures).unwrap() {
        let module = std::fs::read(&path).unwrap();
        for seed in 0..(100_000 / module.len() as u64).clamp(4, 40) {
            let mutant = mutants::mutate(&module, seed);
            match std::panic::catch_unwind(|| mutants::translate(&mutant, seed).is_ok()) {
                Ok(true) => accepted += 1,
                Ok(false) => refused += 1,
                Err(_) => panic!("seed {seed} of {} made the translator panic", path.display()),
            }
        }
    }
    assert!(accepted > 100 && refused > 100, "{accepted} mutants were accepted and {refused} refused");
}
