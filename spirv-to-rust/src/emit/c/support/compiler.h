#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "compile translated shaders without -ffast-math"
#endif
#if FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "translated shaders need floats without excess precision (on x86: -msse2 -mfpmath=sse)"
#endif
_Static_assert(sizeof(int) == 4 && -1 >> 1 == -1, "translated shaders need a 32-bit int and arithmetic shifts");

/* Each operation rounds by itself. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

/* These warnings would be about the shader's source, which is translated as it stands. */
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wunused"
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-value"
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wunused-but-set-parameter"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wself-assign"
#pragma GCC diagnostic ignored "-Wbitwise-instead-of-logical"
#pragma GCC diagnostic ignored "-Wxor-used-as-pow"
#pragma GCC diagnostic ignored "-Wdiv-by-zero"
#pragma GCC diagnostic ignored "-Wbool-compare"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wint-in-bool-context"
#pragma GCC diagnostic ignored "-Wconstant-logical-operand"
#pragma GCC diagnostic ignored "-Wswitch-bool"
#pragma GCC diagnostic ignored "-Wswitch-outside-range"
/* And these about `{0}`. */
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif

/* A debugger steps over an SR_INLINE function. */
#if defined(__clang__)
#define SR_INLINE static inline __attribute__((always_inline, nodebug))
#elif defined(__GNUC__)
#define SR_INLINE static inline __attribute__((always_inline, artificial))
#else
#define SR_INLINE static inline
#endif
#ifdef __OPTIMIZE__
#define SR_LARGE static inline
#else
#define SR_LARGE SR_INLINE
#endif
#define SR_FUNCTION static inline
#ifdef __GNUC__
#define SR_APART static __attribute__((noinline))
#define SR_COLD static __attribute__((cold, noinline))
#define SR_LIKELY(condition) __builtin_expect(!!(condition), 1)
#else
#define SR_APART static
#define SR_COLD static
#define SR_LIKELY(condition) (condition)
#endif

/* A float that rounds to any narrower format as the double would: if it is inexact it is odd, and so no tie. */
SR_FUNCTION float sr_round_to_odd(double value) {
    float nearest = (float)value;
    if ((double)nearest == value || !isfinite(nearest)) return nearest;
    return sr_f32_from_bits((sr_f32_bits(nearest) - (fabs((double)nearest) > fabs(value))) | 1);
}

SR_FUNCTION sr_f16 sr_f64_to_f16(double value) { return sr_f32_to_f16(sr_round_to_odd(value)); }
SR_FUNCTION sr_f8e4m3 sr_f64_to_f8e4m3(double value) { return sr_f32_to_f8e4m3(sr_round_to_odd(value)); }
SR_FUNCTION sr_f8e5m2 sr_f64_to_f8e5m2(double value) { return sr_f32_to_f8e5m2(sr_round_to_odd(value)); }

/* MinGW's fma and fmaf don't round once. A type twice as wide holds the product exactly. Knuth's TwoSum gives the
   error of the sum, and an inexact sum is made odd, as above. */
#if defined(__MINGW32__) && defined(__x86_64__)
__extension__ typedef unsigned __int128 sr_quad_bits;
#define SR_DEFINE_FMA(name, narrow, wide, wide_bits)                                                \
    SR_FUNCTION narrow name(narrow a, narrow b, narrow c) {                                         \
        wide product = (wide)a * b;                                                                 \
        union { wide value; wide_bits bits; } sum = {product + c};                                  \
        wide added = sum.value - product, error = (product - (sum.value - added)) + (c - added);    \
        if (error < 0 || error > 0) sum.bits = (sum.bits - ((error < 0) != (sum.value < 0))) | 1;   \
        return (narrow)sum.value;                                                                   \
    }
SR_DEFINE_FMA(sr_mingw_fmaf, float, double, uint64_t)
SR_DEFINE_FMA(sr_mingw_fma, double, __float128, sr_quad_bits)
#define fmaf(a, b, c) sr_mingw_fmaf(a, b, c)
#define fma(a, b, c) sr_mingw_fma(a, b, c)
#endif
