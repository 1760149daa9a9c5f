//! Damaged copies of the project's own fixtures never make the translator panic.

use std::path::Path;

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
