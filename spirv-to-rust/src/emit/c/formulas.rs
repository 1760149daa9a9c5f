//! How C computes each builtin. The formulas repeat the Rust runtime's operation for operation, so
//! that both targets give the same bits.

#![deny(clippy::wildcard_enum_match_arm)]

use crate::ir::{Binary, Builtin, Scalar};

/// The first text of a variant is the names of the parameters.
#[derive(Clone, Copy)]
pub enum Recipe {
    /// A formula for one component, in the notation of [`super::notation`]. Vectors apply it to each of theirs.
    Component(&'static str, &'static str),
    /// A formula in that notation for whole vectors or matrices.
    Whole(&'static str, &'static str),
    /// A C expression for one component of a primitive type. In it `$T` is the type, `$U` the unsigned
    /// type of that width, `$W` an unsigned type that C doesn't promote, `$N` the width, `$SIGNED` a
    /// truth value, `$MAX` the greatest value, and `$F` the C library's suffix for a float.
    Text(&'static str, &'static str),
    /// The support header has `sr_NAME` for `float`, and the C library has `NAME` for `double`.
    Elementary,
    /// The support header has `sr_NAME` for the only types that the builtin takes.
    Support,
    /// It builds its result from parts of its operands: see `helpers::of_whole_values`.
    Structural,
}
use Recipe::*;

/// The first operand is made of `scalar`s, and has `length` components or columns.
pub fn of_builtin(builtin: Builtin, scalar: Scalar, length: u8) -> Recipe {
    use Builtin::*;
    let (is_float, is_signed) = (scalar.is_float(), matches!(scalar, Scalar::Int(_)));
    match builtin {
        Equal => Component("x, y", "x == y"),
        NotEqual => Component("x, y", "x != y"),
        LessThan => Component("x, y", "x < y"),
        LessThanEqual => Component("x, y", "x <= y"),
        GreaterThan => Component("x, y", "x > y"),
        GreaterThanEqual => Component("x, y", "x >= y"),
        IsNan => Component("x", "x != x"),
        IsInf => Component("x", "abs(x) == inf"),
        Any if length == 2 => Whole("v", "v.x || v.y"),
        Any if length == 3 => Whole("v", "v.x || v.y || v.z"),
        Any => Whole("v", "v.x || v.y || v.z || v.w"),
        All if length == 2 => Whole("v", "v.x && v.y"),
        All if length == 3 => Whole("v", "v.x && v.y && v.z"),
        All => Whole("v", "v.x && v.y && v.z && v.w"),
        Select => Component("condition, x, y", "condition ? x : y"),
        Div if is_signed => Text("x, y", "($T)(y == 0 ? -1 : y == -1 ? ($T)(0 - ($W)x) : x / y)"),
        Div => Text("x, y", "($T)(y == 0 ? $MAX : x / y)"),
        Rem if is_float => Component("x, y", "x - y * trunc(x / y)"),
        Rem if is_signed => Text("x, y", "($T)(y == 0 ? x : y == -1 ? 0 : x % y)"),
        Rem => Text("x, y", "($T)(y == 0 ? x : x % y)"),
        Modulo if is_float => Component("x, y", "x - y * floor(x / y)"),
        Modulo if is_signed => {
            Text("x, y", "($T)(y == 0 ? x : y == -1 ? 0 : x % y != 0 && (x < 0) != (y < 0) ? x % y + y : x % y)")
        }
        Modulo => Text("x, y", "($T)(y == 0 ? x : x % y)"),
        Shl => Text("x, count", "($T)(($W)x << (count & ($N - 1)))"),
        Shr => Text("x, count", "($T)(x >> (count & ($N - 1)))"),
        MulHigh => Text("x, y", "($T)sr_mul_high((uint64_t)x, (uint64_t)y, $N, $SIGNED)"),
        SaturatingAdd if is_signed => {
            Text("x, y", "($T)(y > 0 && x > $MAX - y ? $MAX : y < 0 && x < -$MAX - 1 - y ? -$MAX - 1 : x + y)")
        }
        SaturatingAdd => Text("x, y", "($T)(x > $MAX - y ? $MAX : x + y)"),
        BitReverse => Text("x", "($T)sr_bit_reverse(($U)x, $N)"),
        BitCount => Text("x", "($T)sr_bit_count(($U)x)"),
        FindLsb => Text("x", "($T)sr_find_lsb(($U)x)"),
        FindMsb if is_signed => Text("x", "($T)sr_find_msb(($U)(x < 0 ? ~x : x))"),
        FindMsb => Text("x", "($T)sr_find_msb(x)"),
        BitFieldExtract => Text("x, offset, count", "($T)sr_bit_field_extract(($U)x, offset, count, $N, $SIGNED)"),
        BitFieldInsert => {
            Text("x, insert, offset, count", "($T)sr_bit_field_insert(($U)x, ($U)insert, offset, count, $N)")
        }
        Abs if is_float => Text("x", "fabs$F(x)"),
        Abs if is_signed => Text("x", "x < 0 ? ($T)(0 - ($W)x) : x"),
        Abs => Text("x", "x"),
        Sign if is_float => Component("x", "0 < abs(x) ? copysign(1, x) : x"),
        Sign if is_signed => Text("x", "($T)((x > 0) - (x < 0))"),
        Sign => Text("x", "($T)(x != 0)"),
        Min => Component("x, y", "x < y ? x : y"),
        Max => Component("x, y", "x > y ? x : y"),
        Clamp => Component("x, low, high", "min(max(x, low), high)"),
        NMin => Component("x, y", "y != y || x == y && copysign(1, x) < 0 ? x : min(x, y)"),
        NMax => Component("x, y", "-nmin(-x, -y)"),
        NClamp => Component("x, low, high", "nmin(nmax(x, low), high)"),
        Round => Component("x", "round_even(x)"),
        RoundEven => Text("x", "rint$F(x)"),
        Trunc => Text("x", "trunc$F(x)"),
        Floor => Text("x", "floor$F(x)"),
        Ceil => Text("x", "ceil$F(x)"),
        Fract => Component("x", "x - floor(x)"),
        ModfFract => Component("x", "copysign(abs(x) == inf ? 0 : x - trunc(x), x)"),
        Mix => Component("x, y, t", "x * (1 - t) + y * t"),
        Step => Component("edge, x", "x < edge ? 0 : 1"),
        SmoothStep => Component("low, high, x", "t = clamp((x - low) / (high - low), 0, 1); t * t * (3 - 2 * t)"),
        Fma => Text("a, b, c", "fma$F(a, b, c)"),
        FrexpSignificand => Text("x", "frexp$F(x, &(int){0})"),
        FrexpExponent => Text("x", "x != 0 && isfinite(x) ? ilogb$F(x) + 1 : 0"),
        Ldexp => Text("x, exponent", "ldexp$F(x, exponent)"),
        QuantizeToF16 => Component(
            "x",
            "spread = x * 8193; rounded = spread - (spread - x);
             copysign(65520 <= abs(x) ? inf : abs(rounded) < 0.00006103515625 ? 0 : rounded, x)",
        ),
        FlushToZero if scalar == Scalar::F16 => Component("x", "abs(x) < 0.00006103515625 ? copysign(0, x) : x"),
        FlushToZero => Text("x", "isnormal(x) || !isfinite(x) ? x : x * 0"),
        AddTowardZero => Text("x, y", "sr_toward_zero$F(SR_SUM, x, y, 0)"),
        MulTowardZero => Text("x, y", "sr_toward_zero$F(SR_PRODUCT, x, y, 0)"),
        FmaTowardZero => Text("x, y, z", "sr_toward_zero$F(SR_FUSED, x, y, z)"),
        LdexpTowardZero => Text("x, exponent", "sr_toward_zero$F(SR_SCALED, x, exponent, 0)"),
        TruncateToF16 => Text("x", "($T)sr_truncate(x, 11, -24, 65504)"),
        TruncateToF32 => Text("x", "($T)sr_truncate(x, FLT_MANT_DIG, -149, FLT_MAX)"),
        Radians => Component("x", "x * 0.017453292519943295"),
        Degrees => Component("x", "x * 57.29577951308232"),
        Sqrt => Text("x", "sqrt$F(x)"),
        InverseSqrt => Component("x", "1 / sqrt(x)"),
        Dot if length == 1 => Whole("a, b", "a * b"),
        Dot if length == 2 => Whole("a, b", "a.x * b.x + a.y * b.y"),
        Dot if length == 3 => Whole("a, b", "a.x * b.x + a.y * b.y + a.z * b.z"),
        Dot => Whole("a, b", "a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w"),
        Length if length == 1 => Whole("v", "abs(v)"),
        Length => Whole("v", "sqrt(dot(v, v))"),
        Distance => Whole("p, q", "length(p - q)"),
        Cross => Whole("a, b", "[a.y * b.z - b.y * a.z, a.z * b.x - b.z * a.x, a.x * b.y - b.x * a.y]"),
        Normalize => Whole("v", "v / length(v)"),
        FaceForward => Whole("normal, incident, reference", "dot(reference, incident) < 0 ? normal : -normal"),
        Reflect => Whole("incident, normal", "cosine = dot(normal, incident); incident - normal * (cosine + cosine)"),
        Refract => Whole(
            "incident, normal, eta",
            "cosine = dot(normal, incident); k = 1 - eta * eta * (1 - cosine * cosine);
             k < 0 ? zero(normal) : incident * eta - normal * (eta * cosine + sqrt(k))",
        ),
        Determinant if length == 2 => Whole("m", "m.0.x * m.1.y - m.1.x * m.0.y"),
        Determinant if length == 3 => Whole("m", "dot(m.0, cross(m.1, m.2))"),
        Determinant => Whole(
            "m",
            "u = m.0.xyz * m.1.w - m.1.xyz * m.0.w; v = m.2.xyz * m.3.w - m.3.xyz * m.2.w;
             dot(cross(m.0.xyz, m.1.xyz), v) + dot(cross(m.2.xyz, m.3.xyz), u)",
        ),
        Inverse if length == 2 => Whole("m", "d = determinant(m); [[m.1.y, -m.0.y] / d, [-m.1.x, m.0.x] / d]"),
        Inverse if length == 3 => {
            Whole("m", "d = determinant(m); transpose([cross(m.1, m.2) / d, cross(m.2, m.0) / d, cross(m.0, m.1) / d])")
        }
        Inverse => Whole(
            "m",
            "a = m.0.xyz; b = m.1.xyz; c = m.2.xyz; d = m.3.xyz; s = cross(a, b); t = cross(c, d);
             u = a * m.1.w - b * m.0.w; v = c * m.3.w - d * m.2.w; whole = dot(s, v) + dot(t, u);
             transpose([extend(cross(b, v) + t * m.1.w, -dot(b, t)) / whole,
                        extend(cross(v, a) - t * m.0.w, dot(a, t)) / whole,
                        extend(cross(d, u) + s * m.3.w, -dot(d, s)) / whole,
                        extend(cross(u, c) - s * m.2.w, dot(c, s)) / whole])",
        ),
        PackSnorm4x8 => Whole("v", "word(i8(to_fixed(v, -1, 127)))"),
        PackUnorm4x8 => Whole("v", "word(u8(to_fixed(v, 0, 255)))"),
        PackSnorm2x16 => Whole("v", "word(i16(to_fixed(v, -1, 32767)))"),
        PackUnorm2x16 => Whole("v", "word(u16(to_fixed(v, 0, 65535)))"),
        PackHalf2x16 => Whole("v", "word(f16(v))"),
        UnpackSnorm4x8 => Whole("bits", "max(f32(as_i8(bits)) / 127, -1)"),
        UnpackUnorm4x8 => Whole("bits", "f32(as_u8(bits)) / 255"),
        UnpackSnorm2x16 => Whole("bits", "max(f32(as_i16(bits)) / 32767, -1)"),
        UnpackUnorm2x16 => Whole("bits", "f32(as_u16(bits)) / 65535"),
        UnpackHalf2x16 => Whole("bits", "f32(as_f16(bits))"),
        CopySign => Text("x, sign", "copysign$F(x, sign)"),
        ToFixed => Component("x, low, scale", "round(clamp(x != x ? 0 : x, low, 1) * scale)"),
        Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | Pow | Exp
        | Exp2 | Log | Log2 => Elementary,
        BallotBitCount
        | BallotBitExtract
        | BallotFindLsb
        | BallotFindMsb
        | InverseBallot
        | BallotInclusiveBitCount
        | BallotExclusiveBitCount => Support,
        Transpose | OuterProduct => Structural,
    }
}

/// The negation of an integer, which wraps.
pub const NEGATION: Recipe = Text("x", "($T)(0 - ($W)x)");

/// For an operator that can overflow on integers, which C leaves undefined, the version that wraps.
pub fn wrapping(op: Binary) -> Option<Recipe> {
    use Binary::*;
    match op {
        Add => Some(Text("x, y", "($T)(($W)x + ($W)y)")),
        Sub => Some(Text("x, y", "($T)(($W)x - ($W)y)")),
        Mul => Some(Text("x, y", "($T)(($W)x * ($W)y)")),
        Shl => Some(of_builtin(Builtin::Shl, Scalar::U32, 1)),
        Div | Rem | Shr | And | Or | Xor | Eq | Ne | Lt | Le | Gt | Ge | AndThen | OrElse => None,
    }
}

/// From a float to the integer type `to`. A NaN gives zero, and `$LIMIT` is the float after `$MAX`.
pub fn saturating_conversion(to: Scalar) -> Recipe {
    if let Scalar::Int(_) = to {
        Text("x", "x >= $LIMIT ? $MAX : x >= -$LIMIT ? ($T)x : x < 0 ? -$MAX - 1 : 0")
    } else {
        Text("x", "x >= $LIMIT ? $MAX : x > 0 ? ($T)x : 0")
    }
}
