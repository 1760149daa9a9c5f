//! Lets the compiler use wider SIMD registers than the target is sure to have.

#![cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "only a test at run time shows that AVX2 exists"))]

/// Runs `work`, which should be inlined. Without fused products, the results are the same either way.
#[inline(always)]
pub(super) fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("f16c") {
        #[target_feature(enable = "avx2,f16c")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has just been found to have both features.
        return unsafe { with_avx2(work) };
    }
    work()
}
