//! Packing, for scalars.

mod formats;

pub use formats::*;

use super::bitcast;

type Of<T> = T;
