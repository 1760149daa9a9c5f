//! Lanes against the scalar code, on awkward values.

mod images;
mod memory;
mod numbers;

use super::simd::{self, WIDTH, tests};
use super::value::{Uniform, Varied};
use crate::check::{Site, Source};
use crate::lanes::random::{Random, is_same};

const SITE: &Site = &Site::line(&Source::new("test.frag", &[]), 1);

/// Every test starts here, so none runs an instruction that the processor lacks.
fn seeded() -> Random {
    assert!(simd::is_available() || !cfg!(target_arch = "x86_64"), "the processor lacks the instructions");
    Random(1)
}

/// Makes a value for each lane, given its number.
fn lanes<T: Uniform>(mut value: impl FnMut(usize) -> T) -> T::Varying {
    let mut lanes = T::Varying::zero();
    (0..WIDTH).for_each(|lane| lanes.set_lane(lane, value(lane)));
    lanes
}
