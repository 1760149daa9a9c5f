use super::super::support as lanes;
use super::super::value::{Varied, Varying, splat};
use super::{WIDTH, is_same, seeded, tests};
use crate::bits::*;
use crate::math::*;

tests!(
    i8s,
    u8s,
    i16s,
    u16s,
    i32s,
    u32s,
    i64s,
    u64s,
    small_quotients,
    halves,
    singles,
    doubles,
    transcendentals,
    bitcasts_and_packing
);

/// Checks that an expression gives the same for lanes as for scalars, or what follows `=>` does.
macro_rules! agree {
    (($($name:ident: $type:ty),+) { $($cases:tt)+ }) => {
        agree!(@cases ($($name: $type),+) $($cases)+)
    };
    (@cases $inputs:tt) => { () };
    (@cases $inputs:tt $both:expr; $($rest:tt)*) => { agree!(@cases $inputs $both => $both; $($rest)*) };
    (@cases ($($name:ident: $type:ty),+) $scalar:expr => $lanes:expr; $($rest:tt)*) => {{
        #[allow(unused_variables)]
        fn check() {
            let mut random = seeded();
            for _ in 0..100 {
                $(let $name: Varying<$type> = super::lanes(|_| random.any::<$type>());)+
                let result = $lanes;
                for lane in 0..WIDTH {
                    $(let $name: $type = $name.lane(lane);)+
                    let (actual, expected) = (result.lane(lane), $scalar);
                    assert!(is_same(actual, expected), "{} of {:?}: {actual:?}, not {expected:?}", stringify!($scalar), ($($name,)+));
                }
            }
        }
        check();
        agree!(@cases ($($name: $type),+) $($rest)*)
    }};
}

macro_rules! numbers {
    ($type:ty; $($to:ty)+) => {
        agree!((a: $type, b: $type) {
            (Vector2::new(a, b) + b) * a - Vector2::new(b, a);
            Vector4::new(div(a, b), rem(a, b), modulo(a, b), (-Vector2::splat(a)).x);
            Vector4::new(min(a, b), max(a, b), abs(a), sign(a));
            Vector3::new(equal(a, b), less_than(a, b), less_than_equal(a, b));
            select(less_than(a, b), a, b);
            $(convert::<$to>(a) => convert::<Varying<$to>>(a);)+
        })
    };
    ($type:ty) => { numbers!($type; i8 u8 i16 u16 i32 u32 i64 u64 f16 f32 f64) };
}

macro_rules! integers {
    ($($test:ident: $type:ty),+) => {$(
        fn $test() {
            numbers!($type);
            agree!((a: $type, b: $type) {
                Vector4::new(a & b, a | b, a ^ b, !a);
                Vector4::new(shl(a, b), shr(a, b), mul_high(a, b), saturating_add(a, b));
                Vector4::new(bit_reverse(a), bit_count(a), find_lsb(a), find_msb(a));
                Vector3::new(bit_field_extract(a, 3, 4), bit_field_extract(a, 5, 99), bit_field_insert(a, b, 2, 5));
                Vector4::new(a / 1, a / 7, a / 16, a / <$type>::MAX) => Vector4::new(a.div_by(1), a.div_by(7), a.div_by(16), a.div_by(<$type>::MAX));
                Vector4::new(a % 10, a % 8, a << 3, a >> 3) => Vector4::new(a.rem_by(10), a.rem_by(8), a << 3, a >> 3);
            });
        }
    )+};
}

integers!(i8s: i8, u8s: u8, i16s: i16, u16s: u16, i32s: i32, u32s: u32, i64s: i64, u64s: u64);

/// One below a multiple is where a quotient of floats would round up.
fn small_quotients() {
    let mut random = seeded();
    for bits in (1..=26).flat_map(|bits| [bits; 20]) {
        let b = super::lanes(|_| 1 + (random.below(1 << bits) >> random.below(bits)) as i32);
        let a = super::lanes(|lane| Ord::max(0, (1 << bits) / b.lane(lane) * b.lane(lane) - 1));
        let found = Vector3::new(div(a, b), rem(a, b), modulo(a, b));
        for lane in 0..WIDTH {
            let (a, b) = (a.lane(lane), b.lane(lane));
            assert_eq!(found.lane(lane), ivec3(a / b, a % b, a % b), "{a} / {b}");
        }
    }
}

macro_rules! floats {
    ($($test:ident: $type:ty),+) => {$(
        fn $test() {
            numbers!($type);
            agree!((a: $type, b: $type, c: $type, n: i32) {
                Vector4::new(floor(a), ceil(a), trunc(a), round(a));
                Vector4::new(sqrt(a), fma(a, b, c), nmin(a, b), modf_fract(a));
                Vector3::new(ldexp(a, n), frexp_significand(a), smoothstep(a, b, c));
                frexp_exponent(a);
                refract(Vector2::new(a, b), normalize(Vector2::new(b, c)), c);
            });
        }
    )+};
}

floats!(halves: f16, singles: f32, doubles: f64);

fn transcendentals() {
    agree!((a: f32, b: f32, h: f16) {
        Vector4::new(sin(a), cos(a), tan(a), atan2(a, b));
        Vector4::new(asin(a), acos(a), atan(a), pow(a, b));
        Vector4::new(exp(a), exp2(a), log(a), log2(a));
        Vector3::new(sinh(a), cosh(a), tanh(a));
        Vector3::new(asinh(a), acosh(a), atanh(a));
        Vector2::new(sin(h), pow(h, h));
        pow(a, b) => lanes::pow(a, b);
        pow(vec2(a, b), vec2(5.0, 1.0)) => lanes::pow(Vector2::new(a, b), splat(vec2(5.0, 1.0)));
        pow(vec2(a, b), vec2(2.2, 0.0)) => lanes::pow(Vector2::new(a, b), splat(vec2(2.2, 0.0)));
        pow(vec2(a, b), vec2(b, a)) => lanes::pow(Vector2::new(a, b), Vector2::new(b, a));
    });
}

fn bitcasts_and_packing() {
    agree!((v: Vec4, word: u32, bytes: I8Vec4, wide: U64Vec2) {
        bitcast::<I16Vec2>(bytes) => lanes::bitcast::<Varying<I16Vec2>>(bytes);
        bitcast::<u32>(bytes) => lanes::bitcast::<Varying<u32>>(bytes);
        bitcast::<I8Vec4>(word) => lanes::bitcast::<Varying<I8Vec4>>(word);
        bitcast::<UVec4>(wide) => lanes::bitcast::<Varying<UVec4>>(wide);
        bitcast::<I64Vec2>(v) => lanes::bitcast::<Varying<I64Vec2>>(v);
        bitcast::<I16Vec4>(wide.x) => lanes::bitcast::<Varying<I16Vec4>>(wide.x);
        uvec2(pack_snorm4x8(v), pack_unorm2x16(v.xy())) => Vector2::new(lanes::pack_snorm4x8(v), lanes::pack_unorm2x16(v.xy()));
        unpack_snorm4x8(word) => lanes::unpack_snorm4x8(word);
        unpack_half2x16(word) => lanes::unpack_half2x16(word);
        v * 2.0 => v * splat(2.0_f32);
    });
}
