//! Packing, for lanes.

#[path = "../math/pack/formats.rs"]
#[allow(clippy::duplicate_mod, reason = "its top says why")]
mod formats;

pub use formats::*;

use super::convert::bitcast;

type Of<T> = super::value::Lanes<T>;
