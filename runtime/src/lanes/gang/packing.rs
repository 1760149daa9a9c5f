//! Packing, for lanes.

#[path = "../../math/pack/formats.rs"]
#[allow(clippy::duplicate_mod, reason = "it is compiled once for scalars and once for lanes")]
mod formats;

pub use formats::*;

use super::convert::bitcast;

type Of<T> = super::value::Lanes<T>;
