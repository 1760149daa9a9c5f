//! SIMD lanes: 16 or 32 invocations run at once, one in each lane of a set of registers. As in ISPC, they
//! are called a *gang*.
//!
//! `simd` has the primitive operations of each instruction set, and `gang` all that is made of them. So `gang` is
//! compiled once for each set, and so is a shader's own lanes code.

#![allow(missing_docs, reason = "only generated code calls it")]

mod launch;
mod lookup;
mod macros;
#[cfg(test)]
mod random;
mod simd;

/// With AVX2 on x86-64, and with NEON on AArch64.
#[path = "."]
mod baseline {
    pub(super) use super::simd::baseline as simd;
    pub mod gang;
}

#[cfg(target_arch = "x86_64")]
#[path = "."]
#[allow(clippy::duplicate_mod, reason = "it is compiled once for each instruction set")]
mod avx512 {
    pub(super) use super::simd::avx512 as simd;
    pub mod gang;
}

/// What generated code calls.
pub mod support {
    #[cfg(target_arch = "x86_64")]
    pub use super::avx512::gang::support as avx512;
    pub use super::baseline::gang::support::*;
    #[cfg(target_arch = "x86_64")]
    pub use super::launch::uses_avx512;
    pub use crate::{
        __for_each_instruction_set as for_each_instruction_set, __if_optimized as if_optimized, __varying as varying,
        __with_widest as with_widest,
    };
}
