//! The primitives in AVX2. `x86` has the argument for their unsafe code.

#![allow(unsafe_code)]

use std::arch::asm;
use std::arch::x86_64::*;
use std::sync::atomic::AtomicU32;

use bytemuck::cast;

use super::arrays;
#[cfg(test)]
pub(crate) use super::plain_tests as tests;
use super::x86::{entrances, halves, load_each, primitives, quarters, store_each};
pub use crate::__with_avx2 as vectorized;

super::width!(16);

/// Sixteen lanes of 32 bits.
#[derive(Clone, Copy)]
pub struct Words(pub(super) [__m256i; 2]);

/// Sixteen lanes of 64 bits.
#[derive(Clone, Copy)]
pub struct Doubles([__m256d; 4]);

arrays!(Words: u32, Doubles: u64);
super::truths_as_words!();

/// Up to this length, an array with an index for each lane is quickest to access by visiting every element.
pub const FEW_ELEMENTS: usize = 8;

/// How many consecutive words [`pick_from_windows`] can choose among.
pub const WINDOW: usize = 8;
pub const PAIR_WINDOW: usize = 8;

/// How many consecutive words [`pick_from_block`] can choose among, and up to how many such choices are quicker than a gather.
pub const BLOCK: usize = 8;
pub const FEW_BLOCKS: usize = 4;

pub fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
        && is_x86_feature_detected!("f16c")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

/// Compiles functions with AVX2 and the other features that lanes use. Generated code wraps its functions
/// in it.
#[doc(hidden)]
#[macro_export]
macro_rules! __with_avx2 {
    ($($function:item)+) => {
        $(#[target_feature(enable = "avx2,fma,f16c,bmi1,bmi2,lzcnt,popcnt")] $function)+
    };
}

entrances!();

macro_rules! on_integers {
    ($($name:ident($($argument:ident),+) = $intrinsic:expr;)+) => {
        primitives! {$(fn $name($($argument: Words),+) -> Words {
            Words([$intrinsic($($argument.0[0]),+), $intrinsic($($argument.0[1]),+)])
        })+}
    };
}

macro_rules! on_floats {
    ($($name:ident($($argument:ident),+) = $intrinsic:expr;)+) => {
        primitives! {$(fn $name($($argument: Words),+) -> Words {
            Words([
                _mm256_castps_si256($intrinsic($(_mm256_castsi256_ps($argument.0[0])),+)),
                _mm256_castps_si256($intrinsic($(_mm256_castsi256_ps($argument.0[1])),+)),
            ])
        })+}
    };
}

macro_rules! on_wide_integers {
    ($($name:ident($($argument:ident),+) = $intrinsic:expr;)+) => {
        primitives! {$(fn $name($($argument: Doubles),+) -> Doubles {
            Doubles(quarters!(q => _mm256_castsi256_pd($intrinsic($(_mm256_castpd_si256($argument.0[q])),+))))
        })+}
    };
}

macro_rules! comparing_words {
    ($($name:ident = $intrinsic:expr;)+) => {
        primitives! {$(fn $name(a: Words, b: Words) -> Truths {
            Truths(Words(halves!(h => cast($intrinsic(cast(a.0[h]), cast(b.0[h]))))))
        })+}
    };
}

macro_rules! comparing_doubles {
    ($($name:ident($a:ident, $b:ident) = $compare:expr;)+) => {
        primitives! {$(fn $name(a: Doubles, b: Doubles) -> Truths {
            Truths(split_doubles(Doubles(quarters!(q => { let ($a, $b) = (a.0[q], b.0[q]); $compare })))[0])
        })+}
    };
}

macro_rules! on_doubles {
    ($($name:ident($($argument:ident),+) = $intrinsic:expr;)+) => {
        primitives! {$(fn $name($($argument: Doubles),+) -> Doubles {
            Doubles([
                $intrinsic($($argument.0[0]),+),
                $intrinsic($($argument.0[1]),+),
                $intrinsic($($argument.0[2]),+),
                $intrinsic($($argument.0[3]),+),
            ])
        })+}
    };
}

on_integers! {
    and(a, b) = _mm256_and_si256;
    or(a, b) = _mm256_or_si256;
    xor(a, b) = _mm256_xor_si256;
    add(a, b) = _mm256_add_epi32;
    sub(a, b) = _mm256_sub_epi32;
    mul(a, b) = _mm256_mullo_epi32;
    shl(a, count) = _mm256_sllv_epi32;
    shr(a, count) = _mm256_srlv_epi32;
    shr_signed(a, count) = _mm256_srav_epi32;
    min(a, b) = _mm256_min_epu32;
    max(a, b) = _mm256_max_epu32;
    min_signed(a, b) = _mm256_min_epi32;
    max_signed(a, b) = _mm256_max_epi32;
}

on_floats! {
    add_f32(a, b) = _mm256_add_ps;
    sub_f32(a, b) = _mm256_sub_ps;
    mul_f32(a, b) = _mm256_mul_ps;
    div_f32(a, b) = _mm256_div_ps;
    min_f32(a, b) = _mm256_min_ps;
    max_f32(a, b) = _mm256_max_ps;
    fma_f32(a, b, c) = _mm256_fmadd_ps;
    sqrt_f32(a) = _mm256_sqrt_ps;
    floor_f32(a) = _mm256_floor_ps;
    ceil_f32(a) = _mm256_ceil_ps;
    trunc_f32(a) = _mm256_round_ps::<{ _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC }>;
    round_f32(a) = _mm256_round_ps::<{ _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC }>;
}

on_doubles! {
    add_f64(a, b) = _mm256_add_pd;
    sub_f64(a, b) = _mm256_sub_pd;
    mul_f64(a, b) = _mm256_mul_pd;
    div_f64(a, b) = _mm256_div_pd;
    min_f64(a, b) = _mm256_min_pd;
    max_f64(a, b) = _mm256_max_pd;
    sqrt_f64(a) = _mm256_sqrt_pd;
}

on_wide_integers! {
    and_64(a, b) = _mm256_and_si256;
    or_64(a, b) = _mm256_or_si256;
    xor_64(a, b) = _mm256_xor_si256;
    add_64(a, b) = _mm256_add_epi64;
    sub_64(a, b) = _mm256_sub_epi64;
    mul_64(a, b) = multiply_wide;
    shl_64(a, count) = _mm256_sllv_epi64;
    shr_64(a, count) = _mm256_srlv_epi64;
}

comparing_words! {
    equal = _mm256_cmpeq_epi32;
    greater_signed = _mm256_cmpgt_epi32;
    equal_f32 = _mm256_cmp_ps::<_CMP_EQ_OQ>;
    less_f32 = _mm256_cmp_ps::<_CMP_LT_OQ>;
    less_equal_f32 = _mm256_cmp_ps::<_CMP_LE_OQ>;
}

comparing_doubles! {
    equal_f64(a, b) = _mm256_cmp_pd::<_CMP_EQ_OQ>(a, b);
    less_f64(a, b) = _mm256_cmp_pd::<_CMP_LT_OQ>(a, b);
    less_equal_f64(a, b) = _mm256_cmp_pd::<_CMP_LE_OQ>(a, b);
    equal_64(a, b) = cast(_mm256_cmpeq_epi64(cast(a), cast(b)));
    greater_signed_64(a, b) = cast(_mm256_cmpgt_epi64(cast(a), cast(b)));
}

vectorized! {
    #[inline]
    fn by_sign(signs: Words, if_negative: Words, otherwise: Words) -> Words {
        Words(halves!(h => cast(_mm256_blendv_ps(cast(otherwise.0[h]), cast(if_negative.0[h]), cast(signs.0[h])))))
    }

    #[inline]
    fn multiply_wide(a: __m256i, b: __m256i) -> __m256i {
        let (a_high, b_high) = (_mm256_srli_epi64::<32>(a), _mm256_srli_epi64::<32>(b));
        let crossed = _mm256_add_epi64(_mm256_mul_epu32(a_high, b), _mm256_mul_epu32(a, b_high));
        _mm256_add_epi64(_mm256_mul_epu32(a, b), _mm256_slli_epi64::<32>(crossed))
    }

    #[inline]
    fn split(a: Words) -> [__m128i; 4] {
        let [low, high] = a.0;
        [_mm256_castsi256_si128(low), _mm256_extracti128_si256::<1>(low), _mm256_castsi256_si128(high), _mm256_extracti128_si256::<1>(high)]
    }

    #[inline]
    fn join(parts: [__m128i; 4]) -> Words {
        Words(halves!(h => _mm256_set_m128i(parts[2 * h + 1], parts[2 * h])))
    }

    /// Transposes the 4×4 words in each 128-bit half.
    #[inline]
    fn transpose([a, b, c, d]: [__m256i; 4]) -> [__m256i; 4] {
        let low = [_mm256_unpacklo_epi32(a, b), _mm256_unpacklo_epi32(c, d)];
        let high = [_mm256_unpackhi_epi32(a, b), _mm256_unpackhi_epi32(c, d)];
        [
            _mm256_unpacklo_epi64(low[0], low[1]),
            _mm256_unpackhi_epi64(low[0], low[1]),
            _mm256_unpacklo_epi64(high[0], high[1]),
            _mm256_unpackhi_epi64(high[0], high[1]),
        ]
    }

    /// The low 16 bits of each lane, side by side. The high 16 must be zero.
    #[inline]
    fn pack_halves(a: Words) -> __m256i {
        _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi32(a.0[0], a.0[1]))
    }

    /// `index`, clamped so that `count` words from it on lie within `words`.
    #[inline]
    fn clamp_index(words: &[AtomicU32], index: Words, count: usize) -> Words {
        min(index, splat(last_index(words, count)))
    }
}

/// The last index from which `count` words lie within `words`.
#[inline(always)]
pub(super) fn last_index(words: &[AtomicU32], count: usize) -> u32 {
    assert!(words.len() >= count);
    (words.len() - count).min(i32::MAX as usize) as u32
}

primitives! {
    fn splat(value: u32) -> Words {
        Words([_mm256_set1_epi32(value as i32); 2])
    }

    fn splat_double(value: u64) -> Doubles {
        Doubles([_mm256_set1_pd(f64::from_bits(value)); 4])
    }

    fn select(mask: Truths, if_true: Words, if_false: Words) -> Words {
        by_sign(mask.0, if_true, if_false)
    }

    fn select_doubles(mask: Truths, if_true: Doubles, if_false: Doubles) -> Doubles {
        let mask = split(mask.0);
        Doubles(quarters!(q => _mm256_blendv_pd(if_false.0[q], if_true.0[q], _mm256_castsi256_pd(_mm256_cvtepi32_epi64(mask[q])))))
    }

    /// A bit for each lane of a mask.
    fn bits(mask: Truths) -> u32 {
        let [low, high] = halves!(h => _mm256_movemask_ps(_mm256_castsi256_ps(mask.0.0[h])) as u32);
        low | high << 8
    }

    fn any(mask: Truths) -> bool {
        _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_or_si256(mask.0.0[0], mask.0.0[1]))) != 0
    }

    /// The first lane of each octet.
    fn firsts(a: Words) -> [u32; 2] {
        halves!(h => _mm256_cvtsi256_si32(a.0[h]) as u32)
    }

    /// For each lane, the lane of `a` that `index` names, modulo [`WIDTH`].
    fn permute(a: Words, index: Words) -> Words {
        let [low, high] = halves!(from => Words(halves!(h => _mm256_permutevar8x32_epi32(a.0[from], index.0[h]))));
        by_sign(shl(index, splat(28)), high, low)
    }

    /// For each lane, the lane of its own eight that `index` names, modulo 8.
    fn permute_within_eight(a: Words, index: Words) -> Words {
        Words(halves!(h => _mm256_permutevar8x32_epi32(a.0[h], index.0[h])))
    }

    fn mul_high(a: Words, b: Words) -> Words {
        Words(halves!(h => {
            let even = _mm256_srli_epi64::<32>(_mm256_mul_epu32(a.0[h], b.0[h]));
            let odd = _mm256_mul_epu32(_mm256_srli_epi64::<32>(a.0[h]), _mm256_srli_epi64::<32>(b.0[h]));
            _mm256_blend_epi32::<0b1010_1010>(even, odd)
        }))
    }

    fn i32_to_f32(a: Words) -> Words {
        Words(halves!(h => _mm256_castps_si256(_mm256_cvtepi32_ps(a.0[h]))))
    }

    /// The upper and the lower 16 bits each convert exactly, so only their sum rounds.
    fn u32_to_f32(a: Words) -> Words {
        fma_f32(i32_to_f32(shr(a, splat(16))), splat(65536_f32.to_bits()), i32_to_f32(and(a, splat(0xffff))))
    }

    /// Truncates. What doesn't fit gives `i32::MIN`.
    fn f32_to_i32(a: Words) -> Words {
        Words(halves!(h => _mm256_cvttps_epi32(_mm256_castsi256_ps(a.0[h]))))
    }

    /// The upper half of each lane must be zero.
    fn f16_to_f32(a: Words) -> Words {
        let packed = pack_halves(a);
        let packed = [_mm256_castsi256_si128(packed), _mm256_extracti128_si256::<1>(packed)];
        Words(halves!(h => _mm256_castps_si256(_mm256_cvtph_ps(packed[h]))))
    }

    fn f32_to_f16(a: Words) -> Words {
        Words(halves!(h => _mm256_cvtepu16_epi32(_mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(_mm256_castsi256_ps(a.0[h])))))
    }

    fn f32_to_f64(a: Words) -> Doubles {
        let parts = split(a);
        Doubles(quarters!(q => _mm256_cvtps_pd(_mm_castsi128_ps(parts[q]))))
    }

    fn f64_to_f32(a: Doubles) -> Words {
        join(quarters!(q => _mm_castps_si128(_mm256_cvtpd_ps(a.0[q]))))
    }

    fn i32_to_f64(a: Words) -> Doubles {
        let parts = split(a);
        Doubles(quarters!(q => _mm256_cvtepi32_pd(parts[q])))
    }

    /// Truncates. What doesn't fit gives `i32::MIN`.
    fn f64_to_i32(a: Doubles) -> Words {
        join(quarters!(q => _mm256_cvttpd_epi32(a.0[q])))
    }

    /// The low and the high words.
    fn split_doubles(a: Doubles) -> [Words; 2] {
        let [low, high] = halves!(h => {
            let [first, second] = halves!(part => _mm256_castpd_ps(a.0[2 * h + part]));
            let parts = [_mm256_shuffle_ps::<0x88>(first, second), _mm256_shuffle_ps::<0xdd>(first, second)];
            halves!(word => _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_castps_si256(parts[word])))
        });
        halves!(word => Words([low[word], high[word]]))
    }

    fn join_doubles(words: [Words; 2]) -> Doubles {
        let [low, high] = halves!(word => split(words[word]));
        let widened = |part: usize| Doubles(quarters!(q => _mm256_castsi256_pd(_mm256_cvtepu32_epi64([low, high][part][q]))));
        or_64(widened(0), shl_64(widened(1), splat_double(32)))
    }

    /// It reads the exponent of the nearest float. Clearing the ninth bit below each set one keeps that from rounding up.
    fn leading_zeros(a: Words) -> Words {
        let exponent = shr(i32_to_f32(and(a, xor(shr(a, splat(8)), splat(!0)))), splat(23));
        min_signed(max_signed(sub(splat(158), exponent), splat(0)), splat(32))
    }

    /// Each octet picks from a window of words of its own. `index` counts modulo [`WINDOW`].
    fn pick_from_windows(windows: [&[AtomicU32; WINDOW]; 2], index: Words) -> Words {
        permute_within_eight(load_spans(windows), index)
    }

    /// All lanes pick from the same words. `index` counts modulo [`BLOCK`].
    fn pick_from_block(block: &[AtomicU32; BLOCK], index: Words) -> Words {
        pick_from_windows([block; 2], index)
    }

    /// Each octet picks from a block of its own.
    fn pick_from_blocks(blocks: [&[AtomicU32; BLOCK]; OCTETS], index: Words) -> Words {
        pick_from_windows(blocks, index)
    }

    /// The word that [`pick_from_windows`] gives, and the next. `index` is below [`PAIR_WINDOW`].
    fn pick_pairs(windows: [&[AtomicU32; WINDOW + 1]; 2], index: Words) -> [Words; 2] {
        halves!(next => pick_from_windows(halves!(h => windows[h][next..].first_chunk().expect("it has one to spare")), index))
    }

    /// Prefetches the cache line at a byte offset, which may be out of bounds.
    fn prefetch(words: &[AtomicU32], offset: usize) {
        _mm_prefetch::<_MM_HINT_T0>(words.as_ptr().wrapping_byte_add(offset).cast());
    }

    /// Loads each octet from a span of words of its own.
    fn load_spans(spans: [&[AtomicU32; 8]; 2]) -> Words {
        Words(halves!(h => {
            let loaded;
            // SAFETY: it reads the eight words of the array.
            unsafe { asm!("vmovdqu {}, [{}]", out(ymm_reg) loaded, in(reg) spans[h], options(pure, readonly, nostack, preserves_flags)) };
            loaded
        }))
    }

    fn store_spans(spans: [&[AtomicU32; 8]; 2], value: Words) {
        _ = halves!(h => {
            // SAFETY: it writes the eight words of the array.
            unsafe { asm!("vmovdqu [{}], {}", in(reg) spans[h], in(ymm_reg) value.0[h], options(nostack, preserves_flags)) }
        });
    }

    /// Stores the 16-bit values of each octet side by side. Their lanes must have no other bits.
    fn store_shorts(to: [&[AtomicU32; 4]; OCTETS], value: Words) {
        let packed = pack_halves(value);
        let packed = [_mm256_castsi256_si128(packed), _mm256_extracti128_si256::<1>(packed)];
        // SAFETY: it writes the four words of the array.
        _ = halves!(h => unsafe { asm!("vmovdqu [{}], {}", in(reg) to[h], in(xmm_reg) packed[h], options(nostack, preserves_flags)) });
    }

    /// Likewise for bytes.
    fn store_bytes(to: [&[AtomicU32; 2]; OCTETS], value: Words) {
        let packed = pack_halves(value);
        let bytes = _mm_packus_epi16(_mm256_castsi256_si128(packed), _mm256_extracti128_si256::<1>(packed));
        // SAFETY: it writes the two words of each array.
        unsafe { asm!("vmovlps [{}], {2}", "vmovhps [{}], {2}", in(reg) to[0], in(reg) to[1], in(xmm_reg) bytes, options(nostack, preserves_flags)) }
    }

    /// The entry of `table` for the lowest byte of each lane.
    fn look_up(table: &[f32; 256], index: Words) -> Words {
        let index = and(index, splat(0xff));
        // SAFETY: a byte indexes within the table.
        Words(halves!(h => unsafe { _mm256_i32gather_epi32::<4>(table.as_ptr().cast(), index.0[h]) }))
    }

    /// The word at each index. An index past the end reads the last.
    ///
    /// It uses separate loads. `vpgatherdd` is slower on AMD's processors, and on Intel's since the fix for
    /// Downfall.
    fn gather(words: &[AtomicU32], index: Words) -> Words {
        let index = clamp_index(words, index, 1);
        Words(halves!(h => {
            let gathered;
            // SAFETY: it reads eight indices, and each is confined to the slice.
            unsafe {
                load_each!(words, &index.0[h],
                    [0 "vpbroadcastd {all}, "], [1 "vpbroadcastd {one}, " "vpblendd {all}, {all}, {one}, 2"],
                    [2 "vpbroadcastd {one}, " "vpblendd {all}, {all}, {one}, 4"],
                    [3 "vpbroadcastd {one}, " "vpblendd {all}, {all}, {one}, 8"],
                    [4 "vpbroadcastd {one}, " "vpblendd {all}, {all}, {one}, 16"],
                    [5 "vpbroadcastd {one}, " "vpblendd {all}, {all}, {one}, 32"],
                    [6 "vpbroadcastd {one}, " "vpblendd {all}, {all}, {one}, 64"],
                    [7 "vpbroadcastd {one}, " "vpblendd {all}, {all}, {one}, 128"];
                    all = out(ymm_reg) gathered, one = out(ymm_reg) _);
            }
            gathered
        }))
    }

    /// The two words from each index on. An index too near the end reads the last two.
    fn gather_two(words: &[AtomicU32], index: Words) -> [Words; 2] {
        let index = clamp_index(words, index, 2);
        let [low, high] = halves!(h => {
            // The pairs of lanes 0, 1, 4 and 5, and those of 2, 3, 6 and 7.
            let (outer, inner);
            // SAFETY: it reads eight indices, and each is confined so that two words lie in the slice.
            unsafe {
                load_each!(words, &index.0[h],
                    [0 "vpbroadcastq {outer}, "], [1 "vpbroadcastq {one}, " "vpblendd {outer}, {outer}, {one}, 12"],
                    [2 "vpbroadcastq {inner}, "], [3 "vpbroadcastq {one}, " "vpblendd {inner}, {inner}, {one}, 12"],
                    [4 "vpbroadcastq {one}, " "vpblendd {outer}, {outer}, {one}, 48"],
                    [5 "vpbroadcastq {one}, " "vpblendd {outer}, {outer}, {one}, 192"],
                    [6 "vpbroadcastq {one}, " "vpblendd {inner}, {inner}, {one}, 48"],
                    [7 "vpbroadcastq {one}, " "vpblendd {inner}, {inner}, {one}, 192"];
                    outer = out(ymm_reg) outer, inner = out(ymm_reg) inner, one = out(ymm_reg) _);
            }
            [_mm256_shuffle_ps::<0x88>(outer, inner), _mm256_shuffle_ps::<0xdd>(outer, inner)]
        });
        halves!(word => Words([_mm256_castps_si256(low[word]), _mm256_castps_si256(high[word])]))
    }

    /// The four words from each index on. An index too near the end reads the last four.
    fn gather_four(words: &[AtomicU32], index: Words) -> [Words; 4] {
        let index = clamp_index(words, index, 4);
        let [low, high] = halves!(h => {
            let (a, b, c, d);
            // SAFETY: it reads eight indices, and each is confined so that four words lie in the slice.
            unsafe {
                load_each!(words, &index.0[h],
                    [0 "vmovdqu {a:x}, "], [1 "vmovdqu {b:x}, "], [2 "vmovdqu {c:x}, "], [3 "vmovdqu {d:x}, "],
                    [4 "vinserti128 {a}, {a}, " + ", 1"], [5 "vinserti128 {b}, {b}, " + ", 1"],
                    [6 "vinserti128 {c}, {c}, " + ", 1"], [7 "vinserti128 {d}, {d}, " + ", 1"];
                    a = out(ymm_reg) a, b = out(ymm_reg) b, c = out(ymm_reg) c, d = out(ymm_reg) d);
            }
            transpose([a, b, c, d])
        });
        quarters!(q => Words([low[q], high[q]]))
    }

    /// Stores each lane at its index, from the lowest. An index past the end writes the last word.
    fn scatter(words: &[AtomicU32], index: Words, value: Words) {
        let index = clamp_index(words, index, 1);
        // SAFETY: it reads sixteen indices and values, and each index is confined to the slice.
        unsafe { store_each!(words, &index, &value) }
    }

    /// Stores four words from each index on, from the lowest lane. An index too near the end writes the last four.
    fn scatter_four(words: &[AtomicU32], index: Words, value: [Words; 4]) {
        let index = clamp_index(words, index, 4);
        let rows: [[__m128i; 2]; 8] = cast(halves!(h => transpose(quarters!(q => value[q].0[h]))));
        for lane in 0..WIDTH {
            let (at, row) = (index.as_array()[lane] as usize, rows[lane / 8 * 4 + lane % 4][lane / 4 % 2]);
            // SAFETY: each index is confined so that four words lie in the slice.
            unsafe { asm!("vmovdqu [{} + {} * 4], {}", in(reg) words.as_ptr(), in(reg) at, in(xmm_reg) row, options(nostack, preserves_flags)) }
        }
    }
}
