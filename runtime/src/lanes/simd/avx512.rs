//! The primitives in AVX-512, where a register has sixteen lanes. `avx2` says what each does, and `x86` has the
//! argument for their unsafe code.

#![allow(unsafe_code)]

use std::arch::asm;
use std::arch::x86_64::*;
use std::sync::atomic::AtomicU32;

use bytemuck::cast;

pub use super::avx2::prefetch;
use super::x86::{entrances, halves, load_each, primitives, quarters, store_each};
use super::{arrays, avx2};
pub use crate::__with_avx512 as vectorized;

super::width!(32);

#[derive(Clone, Copy)]
pub struct Words([__m512i; 2]);

#[derive(Clone, Copy)]
pub struct Doubles([__m512d; 4]);

#[derive(Clone, Copy)]
pub struct Truths(__mmask16, __mmask16);

arrays!(Words: u32, Doubles: u64);

pub const FEW_ELEMENTS: usize = 16;
pub const WINDOW: usize = 16;
pub const PAIR_WINDOW: usize = 15;
pub const BLOCK: usize = 32;
pub const FEW_BLOCKS: usize = 8;

/// The extensions that every processor with AVX-512 has had since the first Xeon.
pub fn is_available() -> bool {
    avx2::is_available()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512cd")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
}

#[doc(hidden)]
#[macro_export]
macro_rules! __with_avx512 {
    ($($function:item)+) => {$(
        #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx2,fma,f16c,bmi1,bmi2,lzcnt,popcnt")]
        $function
    )+};
}

entrances!();

#[cfg(test)]
macro_rules! tests {
    ($($name:ident),+ $(,)?) => { crate::lanes::simd::tests_with!([ignore = "needs AVX-512"] $($name),+); };
}
#[cfg(test)]
pub(crate) use tests;

/// Primitives that are one intrinsic, on the registers as `$view` sees them.
macro_rules! on_words {
    ($view:ident, $store:ident: $($name:ident($($argument:ident),+) = $intrinsic:expr;)+) => {
        primitives! {$(fn $name($($argument: Words),+) -> Words {
            Words(halves!(h => $store($intrinsic($($view($argument.0[h])),+))))
        })+}
    };
}

macro_rules! on_doubles {
    ($view:ident, $store:ident: $($name:ident($($argument:ident),+) = $intrinsic:expr;)+) => {
        primitives! {$(fn $name($($argument: Doubles),+) -> Doubles {
            Doubles(quarters!(q => $store($intrinsic($($view($argument.0[q])),+))))
        })+}
    };
}

macro_rules! comparing_words {
    ($view:ident: $($name:ident = $intrinsic:expr;)+) => {
        primitives! {$(fn $name(a: Words, b: Words) -> Truths {
            truths(halves!(h => $intrinsic($view(a.0[h]), $view(b.0[h]))))
        })+}
    };
}

macro_rules! comparing_doubles {
    ($view:ident: $($name:ident = $intrinsic:expr;)+) => {
        primitives! {$(fn $name(a: Doubles, b: Doubles) -> Truths {
            let masks = quarters!(q => $intrinsic($view(a.0[q]), $view(b.0[q])));
            truths(halves!(h => _mm512_kunpackb(masks[2 * h + 1].into(), masks[2 * h].into())))
        })+}
    };
}

#[inline(always)]
fn same<T>(register: T) -> T {
    register
}

on_words! { same, same:
    and(a, b) = _mm512_and_si512;
    or(a, b) = _mm512_or_si512;
    xor(a, b) = _mm512_xor_si512;
    add(a, b) = _mm512_add_epi32;
    sub(a, b) = _mm512_sub_epi32;
    mul(a, b) = _mm512_mullo_epi32;
    shl(a, count) = _mm512_sllv_epi32;
    shr(a, count) = _mm512_srlv_epi32;
    shr_signed(a, count) = _mm512_srav_epi32;
    min(a, b) = _mm512_min_epu32;
    max(a, b) = _mm512_max_epu32;
    min_signed(a, b) = _mm512_min_epi32;
    max_signed(a, b) = _mm512_max_epi32;
    leading_zeros(a) = _mm512_lzcnt_epi32;
}

comparing_words! { same:
    equal = _mm512_cmpeq_epi32_mask;
    greater_signed = _mm512_cmpgt_epi32_mask;
}

on_words! { _mm512_castsi512_ps, _mm512_castps_si512:
    add_f32(a, b) = _mm512_add_ps;
    sub_f32(a, b) = _mm512_sub_ps;
    mul_f32(a, b) = _mm512_mul_ps;
    div_f32(a, b) = _mm512_div_ps;
    min_f32(a, b) = _mm512_min_ps;
    max_f32(a, b) = _mm512_max_ps;
    fma_f32(a, b, c) = _mm512_fmadd_ps;
    sqrt_f32(a) = _mm512_sqrt_ps;
    floor_f32(a) = _mm512_roundscale_ps::<{ _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC }>;
    ceil_f32(a) = _mm512_roundscale_ps::<{ _MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC }>;
    trunc_f32(a) = _mm512_roundscale_ps::<{ _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC }>;
    round_f32(a) = _mm512_roundscale_ps::<{ _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC }>;
}

comparing_words! { _mm512_castsi512_ps:
    equal_f32 = _mm512_cmp_ps_mask::<_CMP_EQ_OQ>;
    less_f32 = _mm512_cmp_ps_mask::<_CMP_LT_OQ>;
    less_equal_f32 = _mm512_cmp_ps_mask::<_CMP_LE_OQ>;
}

on_words! { same, _mm512_castps_si512:
    i32_to_f32(a) = _mm512_cvtepi32_ps;
    u32_to_f32(a) = _mm512_cvtepu32_ps;
}

on_words! { _mm512_castsi512_ps, same: f32_to_i32(a) = _mm512_cvttps_epi32; }

on_doubles! { same, same:
    add_f64(a, b) = _mm512_add_pd;
    sub_f64(a, b) = _mm512_sub_pd;
    mul_f64(a, b) = _mm512_mul_pd;
    div_f64(a, b) = _mm512_div_pd;
    min_f64(a, b) = _mm512_min_pd;
    max_f64(a, b) = _mm512_max_pd;
    sqrt_f64(a) = _mm512_sqrt_pd;
}

on_doubles! { _mm512_castpd_si512, _mm512_castsi512_pd:
    and_64(a, b) = _mm512_and_epi64;
    or_64(a, b) = _mm512_or_epi64;
    xor_64(a, b) = _mm512_xor_epi64;
    add_64(a, b) = _mm512_add_epi64;
    sub_64(a, b) = _mm512_sub_epi64;
    mul_64(a, b) = _mm512_mullo_epi64;
    shl_64(a, count) = _mm512_sllv_epi64;
    shr_64(a, count) = _mm512_srlv_epi64;
}

comparing_doubles! { same:
    equal_f64 = _mm512_cmp_pd_mask::<_CMP_EQ_OQ>;
    less_f64 = _mm512_cmp_pd_mask::<_CMP_LT_OQ>;
    less_equal_f64 = _mm512_cmp_pd_mask::<_CMP_LE_OQ>;
}

comparing_doubles! { _mm512_castpd_si512:
    equal_64 = _mm512_cmpeq_epi64_mask;
    greater_signed_64 = _mm512_cmpgt_epi64_mask;
}

vectorized! {
    #[inline]
    fn octets(a: Words) -> [__m256i; 4] {
        let [low, high] = halves!(h => split(a.0[h]));
        [low[0], low[1], high[0], high[1]]
    }

    #[inline]
    fn from_octets(octets: [__m256i; 4]) -> Words {
        Words(halves!(h => join([octets[2 * h], octets[2 * h + 1]])))
    }

    #[inline]
    fn split(a: __m512i) -> [__m256i; 2] {
        [_mm512_castsi512_si256(a), _mm512_extracti64x4_epi64::<1>(a)]
    }

    #[inline]
    fn join([low, high]: [__m256i; 2]) -> __m512i {
        _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)
    }

    #[inline]
    fn lane_ids() -> Words {
        Words::from_array(LANE_IDS)
    }

    /// Transposes the 4×4 words in each 128-bit quarter.
    #[inline]
    fn transpose([a, b, c, d]: [__m512i; 4]) -> [__m512i; 4] {
        let low = [_mm512_unpacklo_epi32(a, b), _mm512_unpacklo_epi32(c, d)];
        let high = [_mm512_unpackhi_epi32(a, b), _mm512_unpackhi_epi32(c, d)];
        [
            _mm512_unpacklo_epi64(low[0], low[1]),
            _mm512_unpackhi_epi64(low[0], low[1]),
            _mm512_unpacklo_epi64(high[0], high[1]),
            _mm512_unpackhi_epi64(high[0], high[1]),
        ]
    }

    #[inline]
    fn clamp_index(words: &[AtomicU32], index: Words, count: usize) -> Words {
        min(index, splat(avx2::last_index(words, count)))
    }
}

crate::math::scalar::inline_fns! {
    fn truths(masks: [__mmask16; 2]) -> Truths = Truths(masks[0], masks[1]);
    fn masks(truths: Truths) -> [__mmask16; 2] = [truths.0, truths.1];
    pub fn and_truths(a: Truths, b: Truths) -> Truths = Truths(a.0 & b.0, a.1 & b.1);
    pub fn or_truths(a: Truths, b: Truths) -> Truths = Truths(a.0 | b.0, a.1 | b.1);
    pub fn xor_truths(a: Truths, b: Truths) -> Truths = Truths(a.0 ^ b.0, a.1 ^ b.1);
    pub fn bits(mask: Truths) -> u32 = u32::from(mask.0) | u32::from(mask.1) << 16;
    pub fn from_bits(bits: u32) -> Truths = Truths(bits as u16, (bits >> 16) as u16);
    pub fn any(mask: Truths) -> bool = mask.0 | mask.1 != 0;
}

primitives! {
    fn splat(value: u32) -> Words {
        Words([_mm512_set1_epi32(value as i32); 2])
    }

    fn splat_double(value: u64) -> Doubles {
        Doubles([_mm512_set1_pd(f64::from_bits(value)); 4])
    }

    fn select(mask: Truths, if_true: Words, if_false: Words) -> Words {
        Words(halves!(h => _mm512_mask_blend_epi32(masks(mask)[h], if_false.0[h], if_true.0[h])))
    }

    fn select_doubles(mask: Truths, if_true: Doubles, if_false: Doubles) -> Doubles {
        Doubles(quarters!(q => _mm512_mask_blend_pd((masks(mask)[q / 2] >> (q % 2 * 8)) as u8, if_false.0[q], if_true.0[q])))
    }

    fn truths_to_words(a: Truths) -> Words {
        Words(halves!(h => _mm512_movm_epi32(masks(a)[h])))
    }

    fn words_to_truths(a: Words) -> Truths {
        truths(halves!(h => _mm512_movepi32_mask(a.0[h])))
    }

    fn firsts(a: Words) -> [u32; OCTETS] {
        quarters!(q => _mm256_cvtsi256_si32(octets(a)[q]) as u32)
    }

    fn permute(a: Words, index: Words) -> Words {
        Words(halves!(h => permute_two(a.0, index.0[h])))
    }

    fn permute_within_eight(a: Words, index: Words) -> Words {
        let index = or(and(index, splat(7)), and(lane_ids(), splat(8)));
        Words(halves!(h => _mm512_permutexvar_epi32(index.0[h], a.0[h])))
    }

    fn mul_high(a: Words, b: Words) -> Words {
        Words(halves!(h => {
            let even = _mm512_srli_epi64::<32>(_mm512_mul_epu32(a.0[h], b.0[h]));
            let odd = _mm512_mul_epu32(_mm512_srli_epi64::<32>(a.0[h]), _mm512_srli_epi64::<32>(b.0[h]));
            _mm512_mask_blend_epi32(0xaaaa, even, odd)
        }))
    }

    fn f16_to_f32(a: Words) -> Words {
        Words(halves!(h => _mm512_castps_si512(_mm512_cvtph_ps(_mm512_cvtepi32_epi16(a.0[h])))))
    }

    fn f32_to_f16(a: Words) -> Words {
        Words(halves!(h => _mm512_cvtepu16_epi32(_mm512_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(_mm512_castsi512_ps(a.0[h])))))
    }

    fn f32_to_f64(a: Words) -> Doubles {
        Doubles(quarters!(q => _mm512_cvtps_pd(_mm256_castsi256_ps(octets(a)[q]))))
    }

    fn f64_to_f32(a: Doubles) -> Words {
        from_octets(quarters!(q => _mm256_castps_si256(_mm512_cvtpd_ps(a.0[q]))))
    }

    fn i32_to_f64(a: Words) -> Doubles {
        Doubles(quarters!(q => _mm512_cvtepi32_pd(octets(a)[q])))
    }

    fn f64_to_i32(a: Doubles) -> Words {
        from_octets(quarters!(q => _mm512_cvttpd_epi32(a.0[q])))
    }

    fn split_doubles(a: Doubles) -> [Words; 2] {
        halves!(word => {
            let index = add(add(lane_ids(), lane_ids()), splat(word)).0[0];
            Words(halves!(h => permute_two(cast([a.0[2 * h], a.0[2 * h + 1]]), index)))
        })
    }

    fn join_doubles(words: [Words; 2]) -> Doubles {
        let interleaved = add(shr(lane_ids(), splat(1)), shl(and(lane_ids(), splat(1)), splat(4)));
        Doubles(quarters!(q => cast(permute_two([words[0].0[q / 2], words[1].0[q / 2]], interleaved.0[q % 2]))))
    }

    /// For each of sixteen lanes, the one of 32 that `index` names.
    fn permute_two(both: [__m512i; 2], index: __m512i) -> __m512i {
        _mm512_permutex2var_epi32(both[0], index, both[1])
    }

    fn load(words: &[AtomicU32; 16]) -> __m512i {
        let loaded;
        // SAFETY: it reads the sixteen words of the array.
        unsafe { asm!("vmovdqu32 {}, [{}]", out(zmm_reg) loaded, in(reg) words, options(pure, readonly, nostack, preserves_flags)) };
        loaded
    }

    fn load_spans(spans: [&[AtomicU32; 8]; OCTETS]) -> Words {
        Words(halves!(h => join(avx2::load_spans([spans[2 * h], spans[2 * h + 1]]).0)))
    }

    fn store_spans(spans: [&[AtomicU32; 8]; OCTETS], value: Words) {
        _ = halves!(h => avx2::store_spans([spans[2 * h], spans[2 * h + 1]], avx2::Words(split(value.0[h]))));
    }

    fn store_shorts(to: [&[AtomicU32; 4]; OCTETS], value: Words) {
        // SAFETY: it writes the four words of the array.
        _ = quarters!(q => unsafe { asm!("vpmovdw [{}], {}", in(reg) to[q], in(ymm_reg) octets(value)[q], options(nostack, preserves_flags)) });
    }

    fn store_bytes(to: [&[AtomicU32; 2]; OCTETS], value: Words) {
        // SAFETY: it writes the two words of the array.
        _ = quarters!(q => unsafe { asm!("vpmovdb [{}], {}", in(reg) to[q], in(ymm_reg) octets(value)[q], options(nostack, preserves_flags)) });
    }

    /// Eight permutations of two registers each are quicker than sixteen loads.
    fn look_up(table: &[f32; 256], index: Words) -> Words {
        let table: &[[f32; WIDTH]; 8] = bytemuck::cast_ref(table);
        let by_bit = |bit: u32, [clear, set]: [Words; 2]| select(words_to_truths(shl(index, splat(31 - bit))), set, clear);
        by_bit(7, halves!(a => by_bit(6, halves!(b => by_bit(5, halves!(c => permute(Words(cast(table[4 * a + 2 * b + c])), index)))))))
    }

    fn gather(words: &[AtomicU32], index: Words) -> Words {
        Words(halves!(h => join(avx2::gather(words, avx2::Words(split(index.0[h]))).0)))
    }

    fn gather_two(words: &[AtomicU32], index: Words) -> [Words; 2] {
        let pairs = halves!(h => avx2::gather_two(words, avx2::Words(split(index.0[h]))));
        halves!(word => Words(halves!(h => join(pairs[h][word].0))))
    }

    fn gather_four(words: &[AtomicU32], index: Words) -> [Words; 4] {
        let index = clamp_index(words, index, 4);
        let [low, high] = halves!(h => {
            let (a, b, c, d);
            // SAFETY: it reads sixteen indices, and each is confined so that four words lie in the slice.
            unsafe {
                load_each!(words, &index.0[h],
                    [0 "vbroadcasti32x4 {a}, "], [1 "vbroadcasti32x4 {b}, "], [2 "vbroadcasti32x4 {c}, "], [3 "vbroadcasti32x4 {d}, "],
                    [4 "vinserti32x4 {a}, {a}, " + ", 1"], [5 "vinserti32x4 {b}, {b}, " + ", 1"],
                    [6 "vinserti32x4 {c}, {c}, " + ", 1"], [7 "vinserti32x4 {d}, {d}, " + ", 1"],
                    [8 "vinserti32x4 {a}, {a}, " + ", 2"], [9 "vinserti32x4 {b}, {b}, " + ", 2"],
                    [10 "vinserti32x4 {c}, {c}, " + ", 2"], [11 "vinserti32x4 {d}, {d}, " + ", 2"],
                    [12 "vinserti32x4 {a}, {a}, " + ", 3"], [13 "vinserti32x4 {b}, {b}, " + ", 3"],
                    [14 "vinserti32x4 {c}, {c}, " + ", 3"], [15 "vinserti32x4 {d}, {d}, " + ", 3"];
                    a = out(zmm_reg) a, b = out(zmm_reg) b, c = out(zmm_reg) c, d = out(zmm_reg) d);
            }
            transpose([a, b, c, d])
        });
        quarters!(q => Words([low[q], high[q]]))
    }

    fn scatter(words: &[AtomicU32], index: Words, value: Words) {
        let index = clamp_index(words, index, 1);
        // SAFETY: it reads sixteen indices and values, and each index is confined to the slice.
        _ = halves!(h => unsafe { store_each!(words, &index.0[h], &value.0[h]) });
    }

    fn scatter_four(words: &[AtomicU32], index: Words, value: [Words; 4]) {
        let index = clamp_index(words, index, 4);
        let rows: [[[__m128i; 4]; 4]; 2] = cast(halves!(h => transpose(quarters!(q => value[q].0[h]))));
        for lane in 0..WIDTH {
            let (at, row) = (index.as_array()[lane] as usize, rows[lane / 16][lane % 4][lane / 4 % 4]);
            // SAFETY: each index is confined so that four words lie in the slice.
            unsafe { asm!("vmovdqu [{} + {} * 4], {}", in(reg) words.as_ptr(), in(reg) at, in(xmm_reg) row, options(nostack, preserves_flags)) }
        }
    }
}

// These are made of primitives, since as one each the compiler would not inline them behind many conditions.

#[inline(always)]
pub fn pick_from_windows(windows: [&[AtomicU32; WINDOW]; OCTETS], index: Words) -> Words {
    let index = or(and(index, splat(15)), and(shl(Words::from_array(LANE_IDS), splat(1)), splat(16)));
    Words(halves!(h => permute_two([load(windows[2 * h]), load(windows[2 * h + 1])], index.0[h])))
}

#[inline(always)]
fn load_block(block: &[AtomicU32; BLOCK]) -> [__m512i; 2] {
    halves!(h => load(&block.as_chunks().0[h]))
}

#[inline(always)]
pub fn pick_from_block(block: &[AtomicU32; BLOCK], index: Words) -> Words {
    permute(Words(load_block(block)), index)
}

#[inline(always)]
pub fn pick_from_blocks(blocks: [&[AtomicU32; BLOCK]; OCTETS], index: Words) -> Words {
    let [even, odd] = halves!(odd => Words(halves!(h => permute_two(load_block(blocks[2 * h + odd]), index.0[h]))));
    select(from_bits(0xff00_ff00), odd, even)
}

/// The compiler loads the windows only once.
#[inline(always)]
pub fn pick_pairs(windows: [&[AtomicU32; WINDOW + 1]; OCTETS], index: Words) -> [Words; 2] {
    let windows = quarters!(q => windows[q].first_chunk().expect("it has one to spare"));
    halves!(next => pick_from_windows(windows, add(index, splat(next))))
}
