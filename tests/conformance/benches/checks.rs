//! `cargo bench -p conformance --bench checks -- [FOLDER]`: what the checks cost in scalar Rust, in
//! release. With `BENCH_PROFILE=debug` the shaders are built as by `cargo test`.

use conformance::Result;
use conformance::bench::{self, RustBuilder};
use conformance::process::Scratch;
use conformance::rustc::Profile;
use spirv_to_rust::Translator;

const VARIANTS: [(&str, &str); 2] = [("unchecked", "options.unchecked()"), ("default", "options")];
const ROUNDS: usize = 15;

/// `x = x * 31 + word` over the output.
fn checksum(bytes: &[u8]) -> u32 {
    bytes.as_chunks().0.iter().fold(0, |sum: u32, &word| sum.wrapping_mul(31).wrapping_add(u32::from_le_bytes(word)))
}

fn main() -> Result {
    let scratch = Scratch::new()?;
    let is_debug = std::env::var_os("BENCH_PROFILE").is_some_and(|profile| profile == "debug");
    let rust = RustBuilder::new("", if is_debug { Profile::Debug } else { Profile::Release }, &scratch)?;
    let mut rows = vec![["Shader", "unchecked, ms", "default, ms", "ratio", "checksum"].map(String::from).into()];
    for benchmark in bench::chosen("main")? {
        let program = rust.build(&benchmark, Translator::new(), &VARIANTS)?;
        let contestants = VARIANTS.map(|(name, _)| program.contestant(name)).into();
        let timings =
            bench::time_in_turns(&benchmark, contestants, ROUNDS, &scratch).into_iter().collect::<Result<Vec<_>>>()?;
        let (unchecked, checked) = (&timings[0], &timings[1]);
        if unchecked.output != checked.output {
            return Err(format!("{}: the checks change the output", benchmark.name));
        }
        rows.push(vec![
            benchmark.name,
            format!("{:.0}", 1000.0 * unchecked.seconds),
            format!("{:.0}", 1000.0 * checked.seconds),
            format!("{:.2}", checked.seconds / unchecked.seconds),
            format!("{:08x}", checksum(&checked.output)),
        ]);
    }
    bench::print_table(&rows);
    Ok(())
}
