//! Writes damaged modules that the translator still accepts whole, for the conformance runner to
//! show that they compile.

use std::error::Error;
use std::path::Path;

/// So many seeds are tried for each mutant that is asked for.
const TRIES: u64 = 50;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [seed, count, from, to] = &arguments[..] else { return Err("usage: mutants SEED COUNT FROM TO".into()) };
    let (first, count): (u64, u64) = (seed.parse()?, count.parse()?);
    let modules = mutants::find_modules(Path::new(from))?;
    std::fs::create_dir_all(to)?;
    let mut written = 0;
    for seed in (first..).take((count * TRIES) as usize) {
        let path = fastrand::Rng::with_seed(seed).choice(&modules).ok_or("there is no module")?;
        let module = std::fs::read(path)?;
        let mutant = mutants::mutate(&module, seed);
        let translate = |bytes| spirv_to_rust::Translator::new().enable_all().translate("mutant.spv", bytes).ok();
        // Damage that changes no output would only take the compiler's time.
        if let Some(translation) = translate(&mutant)
            && translation.left_out().is_empty()
            && translate(&module).is_none_or(|original| original.rust() != translation.rust())
        {
            std::fs::write(Path::new(to).join(format!("{seed}.spv")), mutant)?;
            written += 1;
        }
        if written == count {
            return Ok(());
        }
    }
    Err(format!("only {written} mutants were accepted").into())
}
