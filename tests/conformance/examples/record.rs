//! `cargo run -p conformance --example record -- CASE.json`: runs a case on a CPU Vulkan driver.
//!
//! Each `"bytes": ""` in the file is replaced with what the driver gave. The case is then compared
//! with the driver's outputs, so a complete case is only confirmed.

#[path = "../benches/drivers/vulkan.rs"]
mod vulkan;

use std::path::{Path, PathBuf};

use conformance::case::{Bytes, Expected};
use conformance::{Case, compare};
use vulkan_driver::{Error, Job};

const BLANK: &str = r#""bytes": """#;

/// Each output that the case expects something of, with what the driver left in it.
fn outputs<'a>(case: &'a Case, job: &Job) -> Result<Vec<(&'a Expected, Vec<u8>)>, Error> {
    let mut outputs = Vec::new();
    for output in case.fragment.iter().flat_map(|fragment| &fragment.outputs) {
        let Some(expected) = &output.expect else { continue };
        if output.location != 0 {
            return Err("only the output at location 0 can be recorded".into());
        }
        outputs.push((expected, job.read_target(0)?));
    }
    for (index, binding) in case.bindings.iter().enumerate() {
        if let Some(expected) = &binding.expect {
            outputs.push((expected, job.read(index)?));
        }
    }
    Ok(outputs)
}

/// Writes the outputs into the blanks, which stand in the same order.
fn fill_blanks(path: &Path, outputs: &[(&Expected, Vec<u8>)]) -> Result<(), Error> {
    let mut text = std::fs::read_to_string(path)?;
    let is_blank = |expected: &Expected| matches!(&expected.bytes, Bytes::Hex(digits) if digits.is_empty());
    for (_, bytes) in outputs.iter().filter(|(expected, _)| is_blank(expected)) {
        if !text.contains(BLANK) || text.find("\"fragment\"") > text.find("\"bindings\"").or(Some(text.len())) {
            return Err(format!("write each blank as {BLANK}, and `fragment` before `bindings`").into());
        }
        let digits: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        text = text.replacen(BLANK, &format!(r#""bytes": "{digits}""#), 1);
    }
    Ok(std::fs::write(path, text)?)
}

fn main() -> Result<(), Error> {
    let path = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: record CASE.json")?);
    let (case, driver) = (Case::load(&path)?, vulkan::cpu_driver()?);
    let job = vulkan::job(&driver, &case)?;
    vulkan::run(&job, &case)?;
    fill_blanks(&path, &outputs(&case, &job)?)?;

    let case = Case::load(&path)?;
    for (expected, actual) in outputs(&case, &job)? {
        compare(&actual, &expected.bytes.get(0)?, &expected.ranges)?;
    }
    println!("{} gives the expected outputs", vulkan::short_name(&driver));
    Ok(())
}
