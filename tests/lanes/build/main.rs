//! Translates a random program for each seed. `LANES_SEEDS=100..200` picks other seeds.

mod program;

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=LANES_SEEDS");
    let seeds = std::env::var("LANES_SEEDS").unwrap_or("0..8".into());
    let (first, end) = seeds.split_once("..").ok_or("LANES_SEEDS must be FIRST..END")?;
    let (out, mut tests) = (PathBuf::from(std::env::var("OUT_DIR")?), String::new());
    for seed in first.parse()?..end.parse()? {
        let (name, spirv) = (format!("seed_{seed}"), program::generate(seed)?);
        std::fs::write(out.join(format!("{name}.spv")), &spirv)?;
        let path = out.join(format!("{name}.rs"));
        spirv_to_rust::Translator::new().validate_ir().lanes(true).translate(&name, &spirv)?.write_rust(&path)?;
        writeln!(tests, "random_program!({name}, {path:?});")?;
    }
    Ok(std::fs::write(out.join("programs.rs"), tests)?)
}
