/* Arithmetic under RoundingModeRTZ. */

#include <fenv.h>

/* The operations. They are no enum, since the static library mirrors each of those. */
#define SR_SUM 0
#define SR_PRODUCT 1
#define SR_FUSED 2
#define SR_SCALED 3

/* The float next to `x` toward zero that has so many digits, of which the last is worth 2^least or more. */
SR_FUNCTION double sr_truncate(double x, int digits, int least, double largest) {
    if (x == 0 || !isfinite(x)) return x;
    int last = ilogb(x) + 1 - digits < least ? least : ilogb(x) + 1 - digits;
    return fabs(x) > largest ? copysign(largest, x) : ldexp(trunc(ldexp(x, -last)), last);
}

/* `volatile` keeps the arithmetic between the two changes of the processor's mode. */
SR_APART double sr_toward_zero(int operation, volatile double x, volatile double y, volatile double z) {
    int outer = fegetround();
    fesetround(FE_TOWARDZERO);
    volatile double result = operation == SR_SUM       ? x + y
                             : operation == SR_PRODUCT ? x * y
                             : operation == SR_FUSED   ? fma(x, y, z)
                                                       : ldexp(x, (int)y);
    fesetround(outer);
    return result;
}

/* Rounding toward zero twice gives what rounding once does. */
SR_FUNCTION float sr_toward_zerof(int operation, double x, double y, double z) {
    return (float)sr_truncate(sr_toward_zero(operation, x, y, z), FLT_MANT_DIG, -149, FLT_MAX);
}
