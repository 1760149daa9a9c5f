//! Registers of lanes, and the few dozen operations that everything else is made of.
//!
//! `avx2` and `avx512` have them for x86-64. `portable` has them as loops over arrays, which the compiler turns
//! into NEON on AArch64, and against which the tests check the other two.
//!
//! On x86-64 a value is two registers, which hide each other's latency; four would spill. That is 16 lanes in AVX2, and 32 in
//! AVX-512.

#[cfg(all(test, target_arch = "x86_64"))]
mod agreement;
#[cfg(target_arch = "x86_64")]
#[cfg_attr(portable_lanes, allow(dead_code))]
pub mod avx2;
#[cfg(target_arch = "x86_64")]
pub mod avx512;
#[cfg(any(test, not(target_arch = "x86_64"), portable_lanes))]
#[cfg_attr(test, allow(dead_code, unused_imports))]
pub mod portable;
#[cfg(all(test, target_arch = "x86_64"))]
#[path = "."]
#[allow(dead_code, unused_imports, clippy::duplicate_mod)]
mod wide {
    const PORTABLE_WIDTH: usize = super::avx512::WIDTH;
    pub mod portable;
}
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(all(target_arch = "x86_64", not(portable_lanes)))]
pub use avx2 as baseline;
#[cfg(any(not(target_arch = "x86_64"), portable_lanes))]
pub use portable as baseline;

#[cfg(any(test, not(target_arch = "x86_64"), portable_lanes))]
const PORTABLE_WIDTH: usize = 16;

/// Gives the registers of an instruction set their views as arrays.
macro_rules! arrays {
    ($($register:ident: $element:ty),+) => {$(
        impl $register {
            crate::math::scalar::inline_fns! {
                pub fn from_array(lanes: [$element; WIDTH]) -> Self = Self(bytemuck::cast(lanes));
                pub fn as_array(&self) -> &[$element; WIDTH] = bytemuck::cast_ref(&self.0);
                pub fn as_mut_array(&mut self) -> &mut [$element; WIDTH] = bytemuck::cast_mut(&mut self.0);
            }
        }
    )+};
}
use arrays;

/// `Truths` for an instruction set without mask registers: each lane is all zeros or all ones.
macro_rules! truths_as_words {
    () => {
        /// A truth value for each lane.
        #[derive(Clone, Copy)]
        pub struct Truths(Words);

        crate::math::scalar::inline_fns! {
            pub fn and_truths(a: Truths, b: Truths) -> Truths = Truths(and(a.0, b.0));
            pub fn or_truths(a: Truths, b: Truths) -> Truths = Truths(or(a.0, b.0));
            pub fn xor_truths(a: Truths, b: Truths) -> Truths = Truths(xor(a.0, b.0));
            pub fn truths_to_words(a: Truths) -> Words = a.0;
            // Each lane must be all zeros or all ones.
            pub fn words_to_truths(a: Words) -> Truths = Truths(a);
        }

        /// The inverse of [`bits`].
        #[inline(always)]
        pub fn from_bits(bits: u32) -> Truths {
            let own = shl(splat(1), Words::from_array(LANE_IDS));
            equal(and(splat(bits), own), own)
        }
    };
}
use truths_as_words;

/// Defines all that follows from the number of lanes.
macro_rules! width {
    ($width:expr) => {
        /// How many invocations run at once.
        pub const WIDTH: usize = $width;
        /// How many *octets* there are. Those are eight consecutive lanes, which often have neighbouring addresses.
        pub const OCTETS: usize = WIDTH / 8;

        pub const LANE_IDS: [u32; WIDTH] = {
            let (mut ids, mut lane) = ([0; WIDTH], 0);
            while lane < WIDTH {
                ids[lane] = lane as u32;
                lane += 1;
            }
            ids
        };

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
    };
}
use width;

#[doc(hidden)]
#[macro_export]
macro_rules! __with_baseline {
    ($($function:item)+) => { $($function)+ };
}

/// Makes tests of these functions, each with the attributes in the brackets.
#[cfg(test)]
macro_rules! tests_with {
    (@one [$($attribute:meta)?] $name:ident $test:path) => {
        #[test]
        $(#[$attribute])?
        fn $name() {
            // Unoptimised lanes need a larger stack than a test has.
            let thread = std::thread::Builder::new().stack_size(16 << 20).spawn($test);
            assert!(thread.unwrap().join().is_ok());
        }
    };
    ($attributes:tt $($name:ident),+) => {
        mod run {
            $(crate::lanes::simd::tests_with!(@one $attributes $name super::$name);)+
        }
    };
}
#[cfg(test)]
pub(crate) use tests_with;

/// For an instruction set that every machine which runs the tests has.
#[cfg(test)]
macro_rules! plain_tests {
    ($($name:ident),+ $(,)?) => { crate::lanes::simd::tests_with!([] $($name),+); };
}
#[cfg(test)]
pub(crate) use plain_tests;
