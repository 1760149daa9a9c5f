//! The built-in functions, as data. They repeat the Rust runtime's formulas operation for
//! operation, so that both targets give the same bits.

/// Functions that work component by component, in the notation of [`super::notation`].
pub const COMPONENTWISE: &[(&str, &str)] = &[
    ("equal(x, y)", "x == y"),
    ("not_equal(x, y)", "x != y"),
    ("less_than(x, y)", "x < y"),
    ("less_than_equal(x, y)", "x <= y"),
    ("greater_than(x, y)", "x > y"),
    ("greater_than_equal(x, y)", "x >= y"),
    ("select(condition, x, y)", "condition ? x : y"),
    ("min(x, y)", "x < y ? x : y"),
    ("max(x, y)", "x > y ? x : y"),
    ("clamp(x, low, high)", "min(max(x, low), high)"),
];

/// The same, for floats only.
pub const FLOAT: &[(&str, &str)] = &[
    ("div(x, y)", "x / y"),
    ("rem(x, y)", "x - y * trunc(x / y)"),
    ("modulo(x, y)", "x - y * floor(x / y)"),
    ("sign(x)", "0 < abs(x) ? copysign(1, x) : x"),
    ("is_nan(x)", "x != x"),
    ("is_inf(x)", "abs(x) == inf"),
    ("nmin(x, y)", "y != y || x == y && copysign(1, x) < 0 ? x : min(x, y)"),
    ("nmax(x, y)", "-nmin(-x, -y)"),
    ("nclamp(x, low, high)", "nmin(nmax(x, low), high)"),
    ("round(x)", "round_even(x)"),
    ("fract(x)", "x - floor(x)"),
    ("modf_fract(x)", "copysign(abs(x) == inf ? 0 : x - trunc(x), x)"),
    ("radians(x)", "x * 0.017453292519943295"),
    ("degrees(x)", "x * 57.29577951308232"),
    ("inverse_sqrt(x)", "1 / sqrt(x)"),
    ("mix(x, y, t)", "x * (1 - t) + y * t"),
    ("step(edge, x)", "x < edge ? 0 : 1"),
    ("smoothstep(low, high, x)", "t = clamp((x - low) / (high - low), 0, 1); t * t * (3 - 2 * t)"),
    (
        "quantize_to_f16(x)",
        "spread = x * 8193; rounded = spread - (spread - x);
         copysign(65520 <= abs(x) ? inf : abs(rounded) < 0.00006103515625 ? 0 : rounded, x)",
    ),
    ("to_fixed(x, low, scale)", "round(clamp(x != x ? 0 : x, low, 1) * scale)"),
];

/// Functions of whole vectors and matrices. A name may end in the length that its row is for.
pub const WHOLE: &[(&str, &str)] = &[
    ("any2(v)", "v.x || v.y"),
    ("any3(v)", "v.x || v.y || v.z"),
    ("any4(v)", "v.x || v.y || v.z || v.w"),
    ("all2(v)", "v.x && v.y"),
    ("all3(v)", "v.x && v.y && v.z"),
    ("all4(v)", "v.x && v.y && v.z && v.w"),
    ("dot1(a, b)", "a * b"),
    ("dot2(a, b)", "a.x * b.x + a.y * b.y"),
    ("dot3(a, b)", "a.x * b.x + a.y * b.y + a.z * b.z"),
    ("dot4(a, b)", "a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w"),
    ("length1(v)", "abs(v)"),
    ("length(v)", "sqrt(dot(v, v))"),
    ("distance(p, q)", "length(p - q)"),
    ("normalize(v)", "v / length(v)"),
    ("cross(a, b)", "[a.y * b.z - b.y * a.z, a.z * b.x - b.z * a.x, a.x * b.y - b.x * a.y]"),
    ("face_forward(normal, incident, reference)", "dot(reference, incident) < 0 ? normal : -normal"),
    ("reflect(incident, normal)", "cosine = dot(normal, incident); incident - normal * (cosine + cosine)"),
    (
        "refract(incident, normal, eta)",
        "cosine = dot(normal, incident); k = 1 - eta * eta * (1 - cosine * cosine);
         k < 0 ? zero(normal) : incident * eta - normal * (eta * cosine + sqrt(k))",
    ),
    ("determinant2(m)", "m.0.x * m.1.y - m.1.x * m.0.y"),
    ("determinant3(m)", "dot(m.0, cross(m.1, m.2))"),
    (
        "determinant4(m)",
        "u = m.0.xyz * m.1.w - m.1.xyz * m.0.w; v = m.2.xyz * m.3.w - m.3.xyz * m.2.w;
         dot(cross(m.0.xyz, m.1.xyz), v) + dot(cross(m.2.xyz, m.3.xyz), u)",
    ),
    ("inverse2(m)", "d = determinant(m); [[m.1.y, -m.0.y] / d, [-m.1.x, m.0.x] / d]"),
    ("inverse3(m)", "d = determinant(m); transpose([cross(m.1, m.2) / d, cross(m.2, m.0) / d, cross(m.0, m.1) / d])"),
    (
        "inverse4(m)",
        "a = m.0.xyz; b = m.1.xyz; c = m.2.xyz; d = m.3.xyz; s = cross(a, b); t = cross(c, d);
         u = a * m.1.w - b * m.0.w; v = c * m.3.w - d * m.2.w; whole = dot(s, v) + dot(t, u);
         transpose([extend(cross(b, v) + t * m.1.w, -dot(b, t)) / whole,
                    extend(cross(v, a) - t * m.0.w, dot(a, t)) / whole,
                    extend(cross(d, u) + s * m.3.w, -dot(d, s)) / whole,
                    extend(cross(u, c) - s * m.2.w, dot(c, s)) / whole])",
    ),
    ("pack_snorm4x8(v)", "word(i8(to_fixed(v, -1, 127)))"),
    ("pack_unorm4x8(v)", "word(u8(to_fixed(v, 0, 255)))"),
    ("pack_snorm2x16(v)", "word(i16(to_fixed(v, -1, 32767)))"),
    ("pack_unorm2x16(v)", "word(u16(to_fixed(v, 0, 65535)))"),
    ("pack_half2x16(v)", "word(f16(v))"),
    ("unpack_snorm4x8(bits)", "max(f32(as_i8(bits)) / 127, -1)"),
    ("unpack_unorm4x8(bits)", "f32(as_u8(bits)) / 255"),
    ("unpack_snorm2x16(bits)", "max(f32(as_i16(bits)) / 32767, -1)"),
    ("unpack_unorm2x16(bits)", "f32(as_u16(bits)) / 65535"),
    ("unpack_half2x16(bits)", "f32(as_f16(bits))"),
];

/// Integer primitives, in C. `$T` is the type, `$U` its unsigned twin, `$W` an unsigned type that
/// C doesn't promote, `$N` the width, `$SIGNED` a truth value and `$MAX` the greatest value.
pub const INTEGER: &[(&str, &str)] = &[
    ("add(x, y)", "($T)(($W)x + ($W)y)"),
    ("sub(x, y)", "($T)(($W)x - ($W)y)"),
    ("mul(x, y)", "($T)(($W)x * ($W)y)"),
    ("neg(x)", "($T)(0 - ($W)x)"),
    ("shl(x, count)", "($T)(($W)x << (count & ($N - 1)))"),
    ("shr(x, count)", "($T)(x >> (count & ($N - 1)))"),
    ("mul_high(x, y)", "($T)sr_mul_high((uint64_t)x, (uint64_t)y, $N, $SIGNED)"),
    ("bit_reverse(x)", "($T)sr_bit_reverse(($U)x, $N)"),
    ("bit_count(x)", "($T)sr_bit_count(($U)x)"),
    ("find_lsb(x)", "($T)sr_find_lsb(($U)x)"),
    ("bit_field_extract(x, offset, count)", "($T)sr_bit_field_extract(($U)x, offset, count, $N, $SIGNED)"),
    ("bit_field_insert(x, insert, offset, count)", "($T)sr_bit_field_insert(($U)x, ($U)insert, offset, count, $N)"),
];

pub const SIGNED: &[(&str, &str)] = &[
    ("div(x, y)", "($T)(y == 0 ? -1 : y == -1 ? ($T)(0 - ($W)x) : x / y)"),
    ("rem(x, y)", "($T)(y == 0 ? x : y == -1 ? 0 : x % y)"),
    ("modulo(x, y)", "($T)(y == 0 ? x : y == -1 ? 0 : x % y != 0 && (x < 0) != (y < 0) ? x % y + y : x % y)"),
    ("abs(x)", "x < 0 ? ($T)(0 - ($W)x) : x"),
    ("sign(x)", "($T)((x > 0) - (x < 0))"),
    ("find_msb(x)", "($T)sr_find_msb(($U)(x < 0 ? ~x : x))"),
    ("saturating_add(x, y)", "($T)(y > 0 && x > $MAX - y ? $MAX : y < 0 && x < -$MAX - 1 - y ? -$MAX - 1 : x + y)"),
];

pub const UNSIGNED: &[(&str, &str)] = &[
    ("div(x, y)", "($T)(y == 0 ? $MAX : x / y)"),
    ("rem(x, y)", "($T)(y == 0 ? x : x % y)"),
    ("modulo(x, y)", "($T)(y == 0 ? x : x % y)"),
    ("abs(x)", "x"),
    ("sign(x)", "($T)(x != 0)"),
    ("find_msb(x)", "($T)sr_find_msb(x)"),
    ("saturating_add(x, y)", "($T)(x > $MAX - y ? $MAX : x + y)"),
];

/// Primitives of `float` and `double`, in C. `$F` is the C library's suffix for the type.
pub const NATIVE_FLOAT: &[(&str, &str)] = &[
    ("abs(x)", "fabs$F(x)"),
    ("copysign(x, sign)", "copysign$F(x, sign)"),
    ("floor(x)", "floor$F(x)"),
    ("ceil(x)", "ceil$F(x)"),
    ("trunc(x)", "trunc$F(x)"),
    ("round_even(x)", "rint$F(x)"),
    ("sqrt(x)", "sqrt$F(x)"),
    ("fma(a, b, c)", "fma$F(a, b, c)"),
    ("ldexp(x, exponent)", "ldexp$F(x, exponent)"),
    ("frexp_significand(x)", "frexp$F(x, &(int){0})"),
    ("frexp_exponent(x)", "x != 0 && isfinite(x) ? ilogb$F(x) + 1 : 0"),
];

/// The support header has these for `float`, as `sr_NAME`, and the C library for `double`.
pub const ELEMENTARY: &[&str] = &[
    "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "exp",
    "exp2", "log", "log2", "pow",
];

/// The parameters and the body of the row called `name`.
pub fn find(table: &[(&'static str, &'static str)], name: &str) -> Option<(Vec<&'static str>, &'static str)> {
    table.iter().find_map(|&(signature, body)| {
        let parameters = signature.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')')?;
        Some((parameters.split(", ").collect(), body))
    })
}
