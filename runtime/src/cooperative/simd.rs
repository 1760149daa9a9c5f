//! Uses wider SIMD registers than the target is sure to have. Without fused products, the results are the same.

#![cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "only a test at run time shows that AVX2 exists"))]

use half::f16;
use half::slice::HalfFloatSliceExt;

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("f16c")
}

/// Runs `work`, which should be inlined.
#[inline(always)]
pub(super) fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        #[target_feature(enable = "avx2,f16c")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has just been found to have both features.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// Converts as many halves as there are floats. `half` would make a call for each eight, which costs as much as the
/// product of two small matrices.
#[inline(always)]
pub(super) fn widen(halves: &[f16], floats: &mut [f32]) {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() && floats.len().is_multiple_of(8) {
        use std::arch::x86_64::{_mm_loadu_si128, _mm256_cvtph_ps, _mm256_storeu_ps};
        for (halves, floats) in halves.as_chunks::<8>().0.iter().zip(floats.as_chunks_mut::<8>().0) {
            // SAFETY: the processor has the features, and each array has the eight numbers that are moved.
            unsafe { _mm256_storeu_ps(floats.as_mut_ptr(), _mm256_cvtph_ps(_mm_loadu_si128(halves.as_ptr().cast()))) };
        }
        return;
    }
    halves.convert_to_f32_slice(floats);
}
