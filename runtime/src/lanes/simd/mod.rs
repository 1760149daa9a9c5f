//! Registers of sixteen lanes, and the few dozen operations that everything else is made of.
//!
//! `avx2` has them for x86-64. `portable` has them as loops over arrays, which the compiler turns
//! into NEON on AArch64, and against which the tests check `avx2`.

#[cfg(target_arch = "x86_64")]
#[cfg_attr(portable_lanes, allow(dead_code))]
mod avx2;
#[cfg(any(test, not(target_arch = "x86_64"), portable_lanes))]
#[cfg_attr(test, allow(dead_code))]
mod portable;
#[cfg(all(test, target_arch = "x86_64"))]
mod tests;

#[cfg(all(target_arch = "x86_64", not(portable_lanes)))]
pub use avx2::*;
#[cfg(any(not(target_arch = "x86_64"), portable_lanes))]
pub use portable::*;

/// How many invocations run at once. Two AVX2 registers hide each other's latency; four would spill.
pub const WIDTH: usize = 16;

/// The numbers of the set bits, from the lowest.
#[derive(Clone, Copy)]
pub struct SetBits(pub u32);

impl Iterator for SetBits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lane = self.0.trailing_zeros() as usize % WIDTH;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}
