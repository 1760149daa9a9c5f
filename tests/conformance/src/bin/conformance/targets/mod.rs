//! The ways to run a unit.

mod c;
mod rust;

use conformance::Result;

use crate::Settings;
use crate::report::Report;
use crate::unit::Unit;

/// Reports each case, and each unit without one, exactly once. An error means that nothing can run.
pub type Target = fn(&[Unit], &Settings, &Report) -> Result;

pub fn named(name: &str) -> Result<Target> {
    match name {
        "rust" => Ok(|units, settings, report| rust::run(&rust::SCALAR, units, settings, report)),
        "c" => Ok(c::run),
        "lanes" => Ok(|units, settings, report| rust::run(&rust::LANES, units, settings, report)),
        _ => Err(format!("unknown target `{name}`")),
    }
}
