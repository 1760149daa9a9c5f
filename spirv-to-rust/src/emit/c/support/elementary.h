/* The float transcendentals. Operation for operation they are the Rust runtime's
 * (math/elementary), which explains them, so both targets give the same bits. */

/* Adding this rounds to an integer, and leaves that integer in the low bits. */
#define SR_ROUND 12582912.0f
#define SR_ROUND_WIDE 6755399441055744.0
#define SR_PI 3.14159265358979323846
#define SR_FRAC_1_PI 0.318309886183790671538
#define SR_LOG2_E 1.44269504088896340736
#define SR_LN_2 0.693147180559945309417
#define SR_LN_2_HIGH 0.69314575f
#define SR_LN_2_LOW 1.4286068e-6f

/* With the limits first in each comparison, a NaN passes. */
#define SR_LIMIT(x, low, high) ((high) < (x) ? (high) : (low) > (x) ? (low) : (x))

SR_FUNCTION float sr_reduce_huge(float a, double phase) {
    static const uint32_t frac_1_pi[8] = {0x517cc1b7, 0x27220a94, 0xfe13abe8, 0xfa9a6ee0,
                                          0x6db14acc, 0x9e21c820, 0xff28b1d5, 0xef5de2b0};
    if (!(a < INFINITY)) return NAN;
    uint64_t significand = (sr_f32_bits(a) & 0x7fffff) | 0x800000, product[3];
    uint32_t first_bit = (sr_f32_bits(a) >> 23) - 151;
    for (uint32_t word = 0; word < 3; word++) {
        uint32_t at = first_bit / 32 + word;
        uint64_t pair = (uint64_t)frac_1_pi[at] << 32 | frac_1_pi[at + 1];
        product[word] = significand * (pair << first_bit % 32 >> 32);
    }
    uint64_t quarter = UINT64_C(1) << 62;
    uint64_t turns = (product[0] << 32) + product[1] + (product[2] >> 32) + (phase == 0.0 ? 0 : quarter);
    double angle = (double)(int64_t)(turns << 1) * (SR_PI / 18446744073709551616.0);
    return (float)((turns + quarter) >> 63 ? -angle : angle);
}

SR_COLD float sr_reduce_large(float a, double phase) {
    if (67108864.0f < a) return sr_reduce_huge(a, phase);
    double n = (double)a * SR_FRAC_1_PI + phase + SR_ROUND_WIDE - SR_ROUND_WIDE;
    double turns = n - phase;
    double r = (double)a - turns * 3.1415926814079285 - turns * -2.7818135228334233e-8;
    double odd = n * 0.5 - (n * 0.5 + SR_ROUND_WIDE - SR_ROUND_WIDE);
    return (float)(r * (odd * odd * -8.0 + 1.0));
}

SR_INLINE float sr_sine(float a, bool shifted) {
    float rounded = shifted ? a * (float)SR_FRAC_1_PI + 0.5f + SR_ROUND : a * (float)SR_FRAC_1_PI + SR_ROUND;
    float n = shifted ? rounded - SR_ROUND - 0.5f : rounded - SR_ROUND;
    float r = a - n * 3.1416016f - n * -8.908799e-6f - n * -1.1128863e-10f;
    r = sr_f32_from_bits(sr_f32_bits(r) ^ sr_f32_bits(rounded) << 31);
    if (400.0f < a) r = sr_reduce_large(a, shifted ? 0.5 : 0.0);
    float z = r * r;
    return r + r * z * (z * (z * (z * 2.6060677e-6f + -0.00019809771f) + 0.008333069f) + -0.1666666f);
}

SR_INLINE float sr_sin(float x) {
    return sr_f32_from_bits(sr_f32_bits(sr_sine(fabsf(x), false)) ^ (sr_f32_bits(x) & 0x80000000u));
}

SR_INLINE float sr_cos(float x) { return sr_sine(fabsf(x), true); }

SR_FUNCTION float sr_tan(float x) { return sr_sin(x) / sr_cos(x); }

SR_FUNCTION float sr_arcsine(float a) {
    float z = 0.5f < a ? (1.0f - a) * 0.5f : a * a;
    float s = 0.5f < a ? sqrtf(z) : a;
    return s + s * z * (z * (z * (z * (z * 0.042211797f + 0.024152093f) + 0.04547604f) + 0.07495252f) + 0.16666754f);
}

SR_FUNCTION float sr_asin(float x) {
    float angle = sr_arcsine(fabsf(x));
    return copysignf(0.5f < fabsf(x) ? (float)(SR_PI / 2) - angle * 2.0f : angle, x);
}

SR_FUNCTION float sr_acos(float x) {
    float angle = sr_arcsine(fabsf(x));
    if (!(0.5f < fabsf(x))) return (float)(SR_PI / 2) - copysignf(angle, x);
    return x < 0.0f ? (float)SR_PI - angle * 2.0f : angle * 2.0f;
}

SR_FUNCTION float sr_atan2(float y, float x) {
    float run = fabsf(x), rise = fabsf(y);
    bool steep = run < rise;
    float q = run == rise ? (run == 0.0f ? 0.0f : 1.0f) : steep ? run / rise : rise / run;
    float z = q * q;
    float tail = z * (z * (z * 0.0029203598f + -0.01636652f) + 0.043209426f) + -0.075519934f;
    tail = z * (z * (z * (z * tail + 0.10665893f) + -0.14211024f) + 0.19993769f) + -0.33333153f;
    float angle = q + q * z * tail;
    if (steep) angle = (float)(SR_PI / 2) - angle;
    return copysignf(sr_f32_bits(x) >> 31 ? (float)SR_PI - angle : angle, y);
}

SR_FUNCTION float sr_atan(float x) { return sr_atan2(x, 1.0f); }

SR_INLINE float sr_scale(float x, float rounded) {
    uint32_t biased = sr_f32_bits(rounded) - sr_f32_bits(SR_ROUND - 254.0f);
    uint32_t half = (uint32_t)((int32_t)biased >> 1);
    return x * sr_f32_from_bits(half << 23) * sr_f32_from_bits((biased - half) << 23);
}

SR_INLINE float sr_exp2(float x) {
    x = SR_LIMIT(x, -160.0f, 130.0f);
    float rounded = x + SR_ROUND;
    float f = x - (rounded - SR_ROUND);
    float tail = f * (f * (f * 0.00015326461f + 0.0013390806f) + 0.009618506f) + 0.0555036f;
    tail = f * (f * tail + 0.24022648f) + (float)SR_LN_2;
    return sr_scale(f * tail + 1.0f, rounded);
}

SR_INLINE float sr_exp(float x) {
    x = SR_LIMIT(x, -110.0f, 90.0f);
    float rounded = x * (float)SR_LOG2_E + SR_ROUND;
    float n = rounded - SR_ROUND;
    float f = x - n * SR_LN_2_HIGH - n * SR_LN_2_LOW;
    float tail = f * (f * (f * (f * 0.0013820996f + 0.008368673f) + 0.041668262f) + 0.16666521f) + 0.49999994f;
    return sr_scale(f * f * tail + f + 1.0f, rounded);
}

/* m and e, as x and y, where the number is m 2^e and m is within a factor of sqrt(2) from 1. */
SR_INLINE sr_vec2 sr_split_normal(float x) {
    int32_t exponent = (int32_t)(sr_f32_bits(x) - sr_f32_bits(0.70710678118654752440f)) >> 23;
    return (sr_vec2){sr_f32_from_bits(sr_f32_bits(x) - ((uint32_t)exponent << 23)), (float)exponent};
}

SR_INLINE sr_vec2 sr_split(float x) {
    if (SR_LIKELY(FLT_MIN <= x && x < INFINITY)) return sr_split_normal(x);
    if (!(0.0f < x && x < 1.0f)) return (sr_vec2){1.0f, x == 0.0f ? -INFINITY : x < 0.0f ? NAN : x};
    sr_vec2 lifted = sr_split_normal(x * 16777216.0f);
    return (sr_vec2){lifted.x, lifted.y - 24.0f};
}

SR_INLINE float sr_log_near_one(float m) {
    float f = m - 1.0f;
    float s = f / (m + 1.0f);
    float z = s * s;
    return f - s * (f - z * (z * (z * 0.29870805f + 0.39977583f) + 0.66666776f));
}

SR_INLINE float sr_log(float x) {
    sr_vec2 parts = sr_split(x);
    return parts.y * SR_LN_2_HIGH + (sr_log_near_one(parts.x) + parts.y * SR_LN_2_LOW);
}

SR_INLINE float sr_log2(float x) {
    sr_vec2 parts = sr_split(x);
    return sr_log_near_one(parts.x) * (float)SR_LOG2_E + parts.y;
}

SR_INLINE double sr_log2_wide(float x) {
    sr_vec2 parts = sr_split(x);
    double s = ((double)parts.x - 1.0) / ((double)parts.x + 1.0);
    double z = s * s;
    double tail = z * (z * 0.3407480385971 + 0.4116716009522) + 0.5770836075535;
    return s * (z * (z * tail + 0.9617966731815) + 2.88539008179) + (double)parts.y;
}

SR_INLINE double sr_exp2_wide(double x) {
    x = SR_LIMIT(x, -200.0, 200.0);
    double rounded = x + (SR_ROUND_WIDE + 1023.0);
    double f = x - (rounded - (SR_ROUND_WIDE + 1023.0));
    double tail = f * (f * (f * 1.519615609618e-5 + 0.0001546675613344) + 0.001333393505561) + 0.009618038132562;
    tail = f * (f * (f * tail + 0.05550410365993) + 0.2402265106656) + 0.6931471807045;
    uint64_t bits;
    double power;
    memcpy(&bits, &rounded, sizeof bits);
    bits <<= 52;
    memcpy(&power, &bits, sizeof power);
    return (f * tail + 1.0) * power;
}

SR_FUNCTION float sr_pow(float x, float y) {
    if (0.0f < y && y <= 8.0f && (float)(int)y == y) {
        double product = (double)x;
        for (int left = (int)y; left > 1; left--) product *= (double)x;
        return (float)product;
    }
    float size = (float)sr_exp2_wide((double)y * sr_log2_wide(fabsf(x)));
    if (SR_LIKELY(0.0f < x && size == size)) return size;
    if (y == 0.0f || fabsf(x) == 1.0f) size = 1.0f;
    if (truncf(y) != y) return x < 0.0f ? NAN : size;
    return truncf(y * 0.5f) != y * 0.5f ? copysignf(size, x) : size;
}

SR_INLINE float sr_odd_function(float x, double value) {
    return fabsf(x) < 1.0f / 4096.0f ? x : copysignf((float)value, x);
}

SR_FUNCTION float sr_sinh(float x) {
    double e = sr_exp2_wide((double)fabsf(x) * SR_LOG2_E);
    return sr_odd_function(x, e * 0.5 - 0.5 / e);
}

SR_FUNCTION float sr_cosh(float x) {
    double e = sr_exp2_wide((double)fabsf(x) * SR_LOG2_E);
    return (float)(e * 0.5 + 0.5 / e);
}

SR_FUNCTION float sr_tanh(float x) {
    double e = sr_exp2_wide((double)fabsf(x) * (2.0 * SR_LOG2_E));
    return sr_odd_function(x, (e - 1.0) / (e + 1.0));
}

SR_FUNCTION double sr_log_of_wide(double x) {
    float nearest = (float)(x * 0.5);
    double correction = x * 0.5 / (double)nearest - 1.0;
    return (sr_log2_wide(nearest) + 1.0) * SR_LN_2 + (correction < 1.0 ? correction : 1.0);
}

SR_FUNCTION float sr_asinh(float x) {
    double a = (double)fabsf(x);
    return sr_odd_function(x, sr_log_of_wide(a + sqrt(a * a + 1.0)));
}

SR_FUNCTION float sr_acosh(float x) {
    double a = (double)x;
    return x < 1.0f ? NAN : (float)sr_log_of_wide(a + sqrt(a * a - 1.0));
}

SR_FUNCTION float sr_atanh(float x) {
    double a = (double)fabsf(x);
    return sr_odd_function(x, sr_log_of_wide((a + 1.0) / (1.0 - a)) * 0.5);
}
