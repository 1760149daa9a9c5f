//! The runtime's pure functions.

use crate::ir::{Scalar, Type};
use {Domain::*, LaneSupport::*, Range::*, Scalars::*, Signature::*};

operations! {
    /// A function that changes nothing and never faults.
    pub enum Builtin: Properties {
        // Comparisons and logic, for each component.
        Equal => row("equal", Test(2), Anything, Everywhere, Bounded, Cheap),
        NotEqual => row("not_equal", Test(2), Anything, Everywhere, Bounded, Cheap),
        LessThan => row("less_than", Test(2), Numbers, Everywhere, Bounded, Cheap),
        LessThanEqual => row("less_than_equal", Test(2), Numbers, Everywhere, Bounded, Cheap),
        GreaterThan => row("greater_than", Test(2), Numbers, Everywhere, Bounded, Cheap),
        GreaterThanEqual => row("greater_than_equal", Test(2), Numbers, Everywhere, Bounded, Cheap),
        IsNan => row("is_nan", Test(1), Floats, Everywhere, Bounded, Costly),
        IsInf => row("is_inf", Test(1), Floats, Everywhere, Bounded, Costly),
        Any => row("any", Reduction(1), Bools, Everywhere, Bounded, Cheap),
        All => row("all", Reduction(1), Bools, Everywhere, Bounded, Cheap),
        Select => row("select", Selection, Anything, Everywhere, Bounded, Cheap),

        // Integer arithmetic and bits.
        Div => row("div", Alike(2), Integers, NonZeroDivisor, Bounded, Costly),
        /// The remainder with the sign of the dividend.
        Rem => row("rem", Alike(2), Numbers, NonZeroDivisor, Unbounded, Costly),
        /// The remainder with the sign of the divisor.
        Modulo => row("modulo", Alike(2), Numbers, NonZeroDivisor, Unbounded, Costly),
        Shl => row("shl", Alike(2), Integers, ShiftWithinWidth, Bounded, Cheap),
        Shr => row("shr", Alike(2), Integers, ShiftWithinWidth, Bounded, Cheap),
        MulHigh => row("mul_high", Alike(2), Integers, Everywhere, Bounded, Costly),
        SaturatingAdd => row("saturating_add", Alike(2), Integers, Everywhere, Bounded, Costly),
        BitReverse => row("bit_reverse", Alike(1), Integers, Everywhere, Bounded, Costly),
        BitCount => row("bit_count", Alike(1), Integers, Everywhere, Bounded, Costly),
        FindLsb => row("find_lsb", Alike(1), Integers, Everywhere, Bounded, Costly),
        FindMsb => row("find_msb", Alike(1), Integers, Everywhere, Bounded, Costly),
        BitFieldExtract => row("bit_field_extract", BitField(1), Integers, FieldWithinWidth, Bounded, Costly),
        BitFieldInsert => row("bit_field_insert", BitField(2), Integers, FieldWithinWidth, Bounded, Costly),

        // Common functions.
        Abs => row("abs", Alike(1), Numbers, Everywhere, Bounded, Cheap),
        Sign => row("sign", Alike(1), Numbers, Everywhere, Bounded, Costly),
        Min => row("min", Alike(2), Numbers, Everywhere, Bounded, Cheap),
        Max => row("max", Alike(2), Numbers, Everywhere, Bounded, Cheap),
        Clamp => row("clamp", Alike(3), Numbers, OrderedBounds, Bounded, Cheap),
        NMin => row("nmin", Alike(2), Floats, Everywhere, Bounded, Costly),
        NMax => row("nmax", Alike(2), Floats, Everywhere, Bounded, Costly),
        NClamp => row("nclamp", Alike(3), Floats, OrderedBounds, Bounded, Costly),
        Round => row("round", Alike(1), Floats, Everywhere, Bounded, Costly),
        RoundEven => row("round_even", Alike(1), Floats, Everywhere, Bounded, Costly),
        Trunc => row("trunc", Alike(1), Floats, Everywhere, Bounded, Costly),
        Floor => row("floor", Alike(1), Floats, Everywhere, Bounded, Cheap),
        Ceil => row("ceil", Alike(1), Floats, Everywhere, Bounded, Cheap),
        Fract => row("fract", Alike(1), Floats, Everywhere, Bounded, Cheap),
        ModfFract => row("modf_fract", Alike(1), Floats, Everywhere, Bounded, Costly),
        Mix => row("mix", Alike(3), Floats, Everywhere, Unbounded, Cheap),
        Step => row("step", Alike(2), Floats, Everywhere, Bounded, Costly),
        SmoothStep => row("smoothstep", Alike(3), Floats, RisingEdges, Unbounded, Costly),
        Fma => row("fma", Alike(3), Floats, Everywhere, Unbounded, Cheap),
        FrexpSignificand => row("frexp_significand", Alike(1), Floats, Finite, Bounded, Costly),
        FrexpExponent => row("frexp_exponent", GivesExponent, Floats, Everywhere, Bounded, Costly),
        Ldexp => row("ldexp", TakesExponent, Floats, ExponentInRange, Unbounded, Costly),
        QuantizeToF16 => row("quantize_to_f16", Alike(1), Floats, Everywhere, Unbounded, Costly),

        // What `DenormFlushToZero` and `RoundingModeRTZ` make of other operations.
        FlushToZero => row("flush_to_zero", Alike(1), Floats, Everywhere, Bounded, Scalarized),
        AddTowardZero => row("add_toward_zero", Alike(2), Floats, Everywhere, Unbounded, Scalarized),
        MulTowardZero => row("mul_toward_zero", Alike(2), Floats, Everywhere, Unbounded, Scalarized),
        FmaTowardZero => row("fma_toward_zero", Alike(3), Floats, Everywhere, Unbounded, Scalarized),
        LdexpTowardZero => row("ldexp_toward_zero", TakesExponent, Floats, ExponentInRange, Bounded, Scalarized),
        /// Rounds toward zero to a value that an `f16` holds, so that a conversion to one is exact.
        TruncateToF16 => row("truncate_to_f16", Alike(1), Floats, Everywhere, Bounded, Scalarized),
        TruncateToF32 => row("truncate_to_f32", Alike(1), Floats, Everywhere, Bounded, Scalarized),

        // Angles and exponentials.
        Radians => row("radians", Alike(1), Floats, Everywhere, Bounded, Costly),
        Degrees => row("degrees", Alike(1), Floats, Everywhere, Unbounded, Costly),
        Sin => row("sin", Alike(1), Floats, Everywhere, Bounded, Inlinable),
        Cos => row("cos", Alike(1), Floats, Everywhere, Bounded, Inlinable),
        Tan => row("tan", Alike(1), Floats, Everywhere, Unbounded, Costly),
        Asin => row("asin", Alike(1), Floats, UpToOne, Unbounded, Costly),
        Acos => row("acos", Alike(1), Floats, UpToOne, Unbounded, Costly),
        Atan => row("atan", Alike(1), Floats, Everywhere, Bounded, Costly),
        Atan2 => row("atan2", Alike(2), Floats, NotBothZero, Bounded, Costly),
        Sinh => row("sinh", Alike(1), Floats, Everywhere, Unbounded, Costly),
        Cosh => row("cosh", Alike(1), Floats, Everywhere, Unbounded, Costly),
        Tanh => row("tanh", Alike(1), Floats, Everywhere, Unbounded, Costly),
        Asinh => row("asinh", Alike(1), Floats, Everywhere, Unbounded, Costly),
        Acosh => row("acosh", Alike(1), Floats, FromOne, Unbounded, Costly),
        Atanh => row("atanh", Alike(1), Floats, BelowOne, Unbounded, Costly),
        Pow => row("pow", Alike(2), Floats, RealPower, Unbounded, Inlinable),
        Exp => row("exp", Alike(1), Floats, Everywhere, Unbounded, Inlinable),
        Exp2 => row("exp2", Alike(1), Floats, Everywhere, Unbounded, Inlinable),
        Log => row("log", Alike(1), Floats, Positive, Unbounded, Inlinable),
        Log2 => row("log2", Alike(1), Floats, Positive, Unbounded, Inlinable),
        Sqrt => row("sqrt", Alike(1), Floats, NotNegative, Unbounded, Costly),
        InverseSqrt => row("inverse_sqrt", Alike(1), Floats, Positive, Unbounded, Costly),

        // Vectors and matrices.
        Dot => row("dot", Reduction(2), Numbers, Everywhere, Unbounded, Cheap),
        Length => row("length", Reduction(1), Floats, Everywhere, Unbounded, Costly),
        Distance => row("distance", Reduction(2), Floats, Everywhere, Unbounded, Costly),
        Cross => row("cross", Alike(2), Floats, Everywhere, Unbounded, Costly),
        Normalize => row("normalize", Alike(1), Floats, NonZeroVector, Unbounded, Costly),
        FaceForward => row("face_forward", Alike(3), Floats, Everywhere, Bounded, Costly),
        Reflect => row("reflect", Alike(2), Floats, Everywhere, Unbounded, Costly),
        Refract => row("refract", AlikeAndScalar(2), Floats, Everywhere, Unbounded, Costly),
        Transpose => row("transpose", Transposition, Floats, Everywhere, Bounded, Costly),
        OuterProduct => row("outer_product", ColumnAndRow, Floats, Everywhere, Unbounded, Costly),
        Determinant => row("determinant", Reduction(1), Floats, Everywhere, Unbounded, Costly),
        Inverse => row("inverse", Alike(1), Floats, Invertible, Unbounded, Costly),

        // Packing.
        PackSnorm4x8 => row("pack_snorm4x8", Fixed(&[VEC4], U32), Floats, Everywhere, Bounded, Separate),
        PackUnorm4x8 => row("pack_unorm4x8", Fixed(&[VEC4], U32), Floats, Everywhere, Bounded, Separate),
        PackSnorm2x16 => row("pack_snorm2x16", Fixed(&[VEC2], U32), Floats, Everywhere, Bounded, Separate),
        PackUnorm2x16 => row("pack_unorm2x16", Fixed(&[VEC2], U32), Floats, Everywhere, Bounded, Separate),
        PackHalf2x16 => row("pack_half2x16", Fixed(&[VEC2], U32), Floats, Everywhere, Bounded, Separate),
        UnpackSnorm4x8 => row("unpack_snorm4x8", Fixed(&[U32], VEC4), Integers, Everywhere, Bounded, Separate),
        UnpackUnorm4x8 => row("unpack_unorm4x8", Fixed(&[U32], VEC4), Integers, Everywhere, Bounded, Separate),
        UnpackSnorm2x16 => row("unpack_snorm2x16", Fixed(&[U32], VEC2), Integers, Everywhere, Bounded, Separate),
        UnpackUnorm2x16 => row("unpack_unorm2x16", Fixed(&[U32], VEC2), Integers, Everywhere, Bounded, Separate),
        UnpackHalf2x16 => row("unpack_half2x16", Fixed(&[U32], VEC2), Integers, Everywhere, Bounded, Separate),

        // Ballots, which are read without waiting for other invocations.
        BallotBitCount => row("ballot_bit_count", Fixed(&[BALLOT], U32), Integers, Everywhere, Bounded, Scalarized),
        BallotBitExtract => row("ballot_bit_extract", Fixed(&[BALLOT, U32], BOOL), Integers, Everywhere, Bounded, Scalarized),
        BallotFindLsb => row("ballot_find_lsb", Fixed(&[BALLOT], U32), Integers, Everywhere, Bounded, Scalarized),
        BallotFindMsb => row("ballot_find_msb", Fixed(&[BALLOT], U32), Integers, Everywhere, Bounded, Scalarized),
        InverseBallot => row("inverse_ballot", Fixed(&[BALLOT], BOOL), Integers, Everywhere, Bounded, LaneDependent),
        BallotInclusiveBitCount => row("ballot_inclusive_bit_count", Fixed(&[BALLOT], U32), Integers, Everywhere, Bounded, LaneDependent),
        BallotExclusiveBitCount => row("ballot_exclusive_bit_count", Fixed(&[BALLOT], U32), Integers, Everywhere, Bounded, LaneDependent),

        // No instruction lowers to these. They are steps in the C target's formulas for the others.
        CopySign => row("copysign", Alike(2), Floats, Everywhere, Bounded, Costly),
        ToFixed => row("to_fixed", Alike(3), Floats, Everywhere, Bounded, Costly),
    }
}

const BOOL: Type = Type::BOOL;
const U32: Type = Type::U32;
const VEC2: Type = Type::Vector(Scalar::F32, 2);
const VEC4: Type = Type::Vector(Scalar::F32, 4);
const BALLOT: Type = Type::BALLOT;

pub struct Properties {
    pub name: &'static str,
    pub signature: Signature,
    /// What the first operand may be made of. For a `Selection` it is the other two.
    pub scalars: Scalars,
    pub domain: Domain,
    pub range: Range,
    pub lanes: LaneSupport,
}

const fn row(
    name: &'static str,
    signature: Signature,
    scalars: Scalars,
    domain: Domain,
    range: Range,
    lanes: LaneSupport,
) -> Properties {
    Properties { name, signature, scalars, domain, range, lanes }
}

/// How the types of the operands and the result belong together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signature {
    /// So many operands of the result's type.
    Alike(usize),
    /// As `Alike`, and then one of the result's component type.
    AlikeAndScalar(usize),
    /// As `Alike`, and then an offset and a count, which are scalar integers of any type.
    BitField(usize),
    /// So many operands of one type. The result has a `bool` for each component.
    Test(usize),
    /// So many operands of one type. The result has their component type.
    Reduction(usize),
    /// A `bool` for each component of the result, and then two operands of its type.
    Selection,
    /// An operand of the result's type, and then an `i32` for each component.
    TakesExponent,
    /// One operand. The result has an `i32` for each component.
    GivesExponent,
    /// A matrix whose rows are the result's columns.
    Transposition,
    /// A vector as long as the result's columns, and one as long as its rows.
    ColumnAndRow,
    /// The types of the operands, and of the result.
    Fixed(&'static [Type], Type),
}

impl Signature {
    /// How many operands, from the first, always have one type.
    pub const fn leading_operands(self) -> usize {
        match self {
            Alike(count) | AlikeAndScalar(count) | BitField(count) | Test(count) | Reduction(count) => count,
            Selection | TakesExponent | GivesExponent | Transposition | ColumnAndRow | Fixed(..) => 1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalars {
    Bools,
    Integers,
    Floats,
    Numbers,
    Anything,
}

impl Scalars {
    pub fn contains(self, scalar: Scalar) -> bool {
        match self {
            Bools => scalar == Scalar::Bool,
            Integers => scalar.is_integer(),
            Floats => scalar.is_float(),
            Numbers => scalar != Scalar::Bool,
            Anything => true,
        }
    }
}

/// The operands for which SPIR-V or GLSL.std.450 defines the result. `Check::Undefined` reports the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Everywhere,
    /// The second operand is not zero, and a signed quotient doesn't overflow.
    NonZeroDivisor,
    ShiftWithinWidth,
    FieldWithinWidth,
    /// The second operand is at most the third.
    OrderedBounds,
    /// The first operand is less than the second.
    RisingEdges,
    Finite,
    ExponentInRange,
    NotNegative,
    Positive,
    /// |x| ≤ 1.
    UpToOne,
    /// |x| < 1.
    BelowOne,
    /// x ≥ 1.
    FromOne,
    NotBothZero,
    /// The base is positive, or it is zero and the exponent is positive.
    RealPower,
    NonZeroVector,
    Invertible,
}

/// Whether `Check::Nan` must look at a result that is a float.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Range {
    /// It is finite whenever the operands are, or else it only reads a float from bits.
    Bounded,
    /// Finite operands can give a NaN or an infinity.
    Unbounded,
}

/// How the runtime applies the function to all lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneSupport {
    /// The generic function takes lanes too, at an instruction or two for each component.
    Cheap,
    /// The generic function takes lanes too, but it is a call or a long sequence.
    Costly,
    /// As `Costly`, and the runtime's `lanes` module has a version for `f32` that is inlined.
    Inlinable,
    /// The runtime's `lanes` module has a function of the same name.
    Separate,
    /// The scalar function is called for each lane.
    Scalarized,
    /// As `Scalarized`, even for uniform operands: the result depends on the invocation's place in its subgroup.
    LaneDependent,
}
