//! Operations with one right answer, and the answers that we chose where there is none.

use shader_runtime::math::*;

fn halves() -> impl Iterator<Item = f16> {
    (0..0x7c00).map(f16::from_bits)
}

#[test]
fn integer_division_is_total() {
    let (x, y) = (ivec4(-7, 7, 5, i32::MIN), ivec4(2, -2, 0, -1));
    assert_eq!(div(x, y), ivec4(-3, -3, -1, i32::MIN));
    assert_eq!(rem(x, y), ivec4(-1, 1, 5, 0));
    assert_eq!(modulo(x, y), ivec4(1, -1, 5, 0));
    assert_eq!((div(5_u8, 0), modulo(-5_i8, 0)), (255, -5));
}

#[test]
fn integers_wrap() {
    assert_eq!(u8vec2(200, 1) * 2 - 3, u8vec2(141, 255));
    assert_eq!(-uvec2(1, 0), uvec2(u32::MAX, 0));
    assert_eq!((abs(i8::MIN), sign(-9_i64)), (i8::MIN, -1));
    assert_eq!((shl(1_u32, 40), shr(-128_i8, 15), shr(128_u8, 7)), (256, -1, 1));
    assert_eq!((mul_high(u64::MAX, 2), mul_high(-1_i16, 2)), (1, -1));
    assert_eq!(dot(i8vec2(100, 100), i8vec2(1, 1)), -56);
}

#[test]
fn nan_and_zeros_have_defined_minima() {
    assert_eq!((max(f32::NAN, 0.0), clamp(f32::NAN, 1.0, 2.0)), (0.0, 1.0));
    assert_eq!((nmin(3.0, f32::NAN), nmin(f32::NAN, 3.0), nmax(3.0, f32::NAN)), (3.0, 3.0, 3.0));
    assert_eq!(bitcast::<UVec2>(nmin(vec2(0.0, -0.0), vec2(-0.0, 0.0))), UVec2::splat(1 << 31));
    assert_eq!(bitcast::<UVec2>(nmax(vec2(0.0, -0.0), vec2(-0.0, 0.0))), UVec2::splat(0));
}

#[test]
fn rounding_and_remainders() {
    assert_eq!(round(vec4(0.5, 1.5, -2.5, 1e30)), vec4(0.0, 2.0, -2.0, 1e30));
    assert_eq!((rem(-5.5, 2.0), modulo(-5.5, 2.0), fract(-0.25)), (-1.5, 0.5, 0.75));
    assert_eq!(modf_fract(vec2(-2.25, f32::INFINITY)), vec2(-0.25, 0.0));
    assert_eq!(sign(vec3(-1e-40, 0.0, 7.0)), vec3(-1.0, 0.0, 1.0));
}

#[test]
fn ldexp_undoes_frexp() {
    for x in [f64::MAX, -1.0, 0.0, 3e-320, f64::MIN_POSITIVE] {
        assert_eq!(ldexp(frexp_significand(x), frexp_exponent(x)), x);
    }
    assert_eq!((frexp_significand(8.0_f32), frexp_exponent(1e-45_f32)), (0.5, -148));
    assert_eq!(ldexp(vec3(1e-45, 1.0, 1.0), ivec3(149, i32::MAX, i32::MIN)), vec3(1.0, f32::INFINITY, 0.0));
}

#[test]
fn halves_round_after_every_step() {
    let [big, one] = [2048.0, 1.0].map(f16::from_f32);
    assert_eq!(dot(f16vec3(big, one, one), F16Vec3::splat(one)), big);
    let x = f16::from_bits(0x3c01);
    assert_eq!(fma(x, x, -(x * x)).to_f32(), 1.0 / 1_048_576.0);
}

#[test]
fn a_double_becomes_a_half_with_one_rounding() {
    for (low, high) in halves().zip(halves().skip(1)) {
        let tie = low.to_f64().midpoint(high.to_f64());
        let even = if low.to_bits() % 2 == 0 { low } else { high };
        assert_eq!(convert::<F16Vec3>(dvec3(tie.next_down(), tie, tie.next_up())), f16vec3(low, even, high));
    }
}

#[test]
fn quantizing_agrees_with_conversion() {
    for (low, high) in halves().zip(halves().skip(1).chain([f16::INFINITY])).skip(0x400) {
        let tie = low.to_f32().midpoint(high.to_f32().min(65536.0));
        let values = vec4(low.to_f32(), tie.next_down(), -tie, tie.next_up());
        assert_eq!(quantize_to_f16(values), convert(convert::<F16Vec4>(values)));
    }
    assert_eq!(quantize_to_f16(vec2(3e-5, -1e38)), vec2(0.0, f32::NEG_INFINITY));
    assert!(quantize_to_f16(f32::NAN).is_nan());
}

#[test]
fn conversions_saturate_and_bitcasts_regroup() {
    assert_eq!(convert::<I8Vec4>(vec4(f32::NAN, 1e9, -1e9, -1.9)), i8vec4(0, 127, -128, -1));
    assert_eq!((convert::<u64>(-1_i8), convert::<i32>(255_u8)), (u64::MAX, 255));
    assert_eq!(bitcast::<U64Vec2>(ivec4(-1, 2, 3, 4)), u64vec2(0x2_ffff_ffff, 0x4_0000_0003));
    assert_eq!(bitcast::<I8Vec4>(u16vec2(0x01ff, 0x0302)), i8vec4(-1, 1, 2, 3));
}

#[test]
fn packing_clamps_and_rounds() {
    assert_eq!(pack_unorm4x8(vec4(-1.0, 0.5, 2.0, f32::NAN)), 0x00ff_8000);
    assert_eq!(pack_snorm2x16(vec2(-2.0, f32::NAN)), 0x8001);
    assert_eq!(unpack_snorm4x8(0x007f_8180), vec4(-1.0, -1.0, 1.0, 0.0));
    assert_eq!(unpack_half2x16(pack_half2x16(vec2(0.5, -3.0))), vec2(0.5, -3.0));
}
