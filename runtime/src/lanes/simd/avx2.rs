//! The primitives in AVX2. This is the only unsafe code of lanes, and it rests on two arguments.
//!
//! **The instructions exist.** Safe functions here use AVX2, FMA and F16C without checking for them. They
//! are hidden from users, and reached only from generated lanes code and the runners around it, which start
//! only if [`is_available`]. A token type in each value could prove that to the compiler, but every
//! constant would then need one as a parameter.
//!
//! **A race is not undefined.** Shader memory is `AtomicU32`s, which other threads may be writing.
//! An intrinsic load or store would be a plain access, so these are written in assembly. Each does
//! to every aligned word what a relaxed load or store would, or to part of a word what a relaxed
//! read-modify-write would, and each stays within a slice that it has checked itself.

#![allow(unsafe_code)]

use std::arch::asm;
use std::arch::x86_64::*;
use std::sync::atomic::AtomicU32;

use bytemuck::{cast, cast_mut, cast_ref};

use super::{SetBits, WIDTH};

/// Sixteen lanes of 32 bits. As a mask, each is all zeros or all ones.
#[derive(Clone, Copy)]
pub struct Words([__m256i; 2]);

/// Sixteen lanes of 64 bits.
#[derive(Clone, Copy)]
pub struct Doubles([__m256d; 4]);

macro_rules! arrays {
    ($($register:ident: $element:ty),+) => {$(
        impl $register {
            crate::math::scalar::inline_fns! {
                pub fn from_array(lanes: [$element; WIDTH]) -> Self = Self(cast(lanes));
                pub fn as_array(&self) -> &[$element; WIDTH] = cast_ref(&self.0);
                pub fn as_mut_array(&mut self) -> &mut [$element; WIDTH] = cast_mut(&mut self.0);
            }
        }
    )+};
}

arrays!(Words: u32, Doubles: u64);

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
macro_rules! __vectorized {
    ($($function:item)+) => {
        $(#[target_feature(enable = "avx2,fma,f16c,bmi1,bmi2,lzcnt,popcnt")] $function)+
    };
}

/// Calls a function of [`__vectorized`], which as a pointer is `unsafe` for that reason alone.
#[inline(always)]
pub fn call<T>(function: unsafe fn(T), argument: T) {
    // SAFETY: the instructions exist.
    unsafe { function(argument) }
}

/// Runs `body` in a separate function that is compiled with AVX2. The closure and all that it calls must be
/// `#[inline(always)]`, or they are compiled without.
#[inline(always)]
pub fn outlined<R>(body: impl FnOnce() -> R) -> R {
    __vectorized! {
        #[inline(never)]
        fn vectorized<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
    }
    // SAFETY: the instructions exist.
    unsafe { vectorized(body) }
}

/// Defines safe wrappers around intrinsics. They are quick only when inlined into a function that has AVX2.
macro_rules! primitives {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)? $body:block)+) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name($($argument: $type),*) $(-> $result)? {
            __vectorized! { #[inline] fn vectorized($($argument: $type),*) $(-> $result)? $body }
            // SAFETY: the instructions exist.
            unsafe { vectorized($($argument),*) }
        }
    )+};
}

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
    equal(a, b) = _mm256_cmpeq_epi32;
    greater_signed(a, b) = _mm256_cmpgt_epi32;
}

on_floats! {
    select_reversed(if_false, if_true, mask) = _mm256_blendv_ps;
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
    equal_f32(a, b) = _mm256_cmp_ps::<_CMP_EQ_OQ>;
    less_f32(a, b) = _mm256_cmp_ps::<_CMP_LT_OQ>;
    less_equal_f32(a, b) = _mm256_cmp_ps::<_CMP_LE_OQ>;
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

/// `[$body for half in 0..2]`, without a closure.
macro_rules! halves {
    ($half:ident => $body:expr) => {
        [
            {
                let $half = 0;
                $body
            },
            {
                let $half = 1;
                $body
            },
        ]
    };
}

macro_rules! quarters {
    ($quarter:ident => $body:expr) => {
        [
            {
                let $quarter = 0;
                $body
            },
            {
                let $quarter = 1;
                $body
            },
            {
                let $quarter = 2;
                $body
            },
            {
                let $quarter = 3;
                $body
            },
        ]
    };
}

__vectorized! {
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
        assert!(words.len() >= count);
        min(index, splat((words.len() - count).min(i32::MAX as usize) as u32))
    }
}

/// Forces the lanes into memory, to be read one by one. The compiler would otherwise extract each from its
/// register, which takes twice as long.
#[inline(always)]
pub fn in_memory(words: &Words) -> &[u32; WIDTH] {
    std::hint::black_box(words).as_array()
}

primitives! {
    fn splat(value: u32) -> Words {
        Words([_mm256_set1_epi32(value as i32); 2])
    }

    fn splat_double(value: u64) -> Doubles {
        Doubles([_mm256_set1_pd(f64::from_bits(value)); 4])
    }

    fn select_doubles(mask: Words, if_true: Doubles, if_false: Doubles) -> Doubles {
        let mask = split(mask);
        Doubles(quarters!(q => _mm256_blendv_pd(if_false.0[q], if_true.0[q], _mm256_castsi256_pd(_mm256_cvtepi32_epi64(mask[q])))))
    }

    /// A bit for each lane of a mask.
    fn bits(mask: Words) -> u32 {
        let [low, high] = halves!(h => _mm256_movemask_ps(_mm256_castsi256_ps(mask.0[h])) as u32);
        low | high << 8
    }

    fn any(mask: Words) -> bool {
        _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_or_si256(mask.0[0], mask.0[1]))) != 0
    }

    /// Lanes 0 and 8.
    fn firsts(a: Words) -> [u32; 2] {
        halves!(h => _mm256_cvtsi256_si32(a.0[h]) as u32)
    }

    /// For each lane, the lane of `a` that `index` names, modulo 16.
    fn permute(a: Words, index: Words) -> Words {
        let [low, high] = halves!(from => Words(halves!(h => _mm256_permutevar8x32_epi32(a.0[from], index.0[h]))));
        select_reversed(low, high, shl(index, splat(28)))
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

    fn shl_52(a: Doubles) -> Doubles {
        Doubles(quarters!(q => _mm256_castsi256_pd(_mm256_slli_epi64::<52>(_mm256_castpd_si256(a.0[q])))))
    }

    /// Prefetches the cache line at a byte offset, which may be out of bounds.
    fn prefetch(words: &[AtomicU32], offset: usize) {
        _mm_prefetch::<_MM_HINT_T0>(words.as_ptr().wrapping_byte_add(offset).cast());
    }

    /// Loads the first eight lanes from one span of words, and the other eight from a second.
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

    /// Stores values of `size` bytes, 1 or 2, side by side. Their lanes must have no other bits.
    fn store_packed(words: &[AtomicU32], size: usize, value: Words) {
        let (to, packed) = (words[..size * WIDTH / 4].as_ptr(), pack_halves(value));
        if size == 2 {
            // SAFETY: it writes the eight words of the slice.
            unsafe { asm!("vmovdqu [{}], {}", in(reg) to, in(ymm_reg) packed, options(nostack, preserves_flags)) }
        } else if size == 1 {
            let bytes = _mm_packus_epi16(_mm256_castsi256_si128(packed), _mm256_extracti128_si256::<1>(packed));
            // SAFETY: it writes the four words of the slice.
            unsafe { asm!("vmovdqu [{}], {}", in(reg) to, in(xmm_reg) bytes, options(nostack, preserves_flags)) }
        }
    }

    /// Stores `size` bytes, 1 or 2, at an offset that is a multiple of the size.
    fn store_part(words: &[AtomicU32], offset: usize, size: usize, value: u32) {
        let word = &words[offset / 4];
        if size == 2 {
            // SAFETY: it writes half of the word.
            unsafe { asm!("mov [{} + {}], {:x}", in(reg) word, in(reg) offset & 2, in(reg) value, options(nostack, preserves_flags)) }
        } else {
            // SAFETY: it writes a byte of the word.
            unsafe { asm!("mov [{} + {}], {:l}", in(reg) word, in(reg) offset & 3, in(reg) value, options(nostack, preserves_flags)) }
        }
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
        let index = in_memory(&index);
        Words(halves!(h => {
            let [low, high] = halves!(part => quarters!(q => {
                let word: __m256i;
                // SAFETY: each index is confined to the slice.
                unsafe {
                    asm!("vpbroadcastd {}, [{} + {} * 4]", out(ymm_reg) word, in(reg) words.as_ptr(),
                        in(reg) index[8 * h + 4 * part + q] as usize, options(pure, readonly, nostack, preserves_flags));
                }
                word
            }));
            let [low, high] = halves!(part => {
                let [a, b, c, d] = [low, high][part];
                _mm256_blend_epi32::<0xcc>(_mm256_blend_epi32::<0xaa>(a, b), _mm256_blend_epi32::<0xaa>(c, d))
            });
            _mm256_blend_epi32::<0xf0>(low, high)
        }))
    }

    /// The two words from each index on. An index too near the end reads the last two.
    fn gather_two(words: &[AtomicU32], index: Words) -> [Words; 2] {
        let index = clamp_index(words, index, 2);
        let index = in_memory(&index);
        let [low, high] = halves!(h => {
            // The pairs of lanes 0, 1, 4 and 5, and those of 2, 3, 6 and 7.
            let [outer, inner] = halves!(part => {
                let [a, b, c, d] = quarters!(q => {
                    let pair: __m256i;
                    // SAFETY: each index is confined so that two words lie in the slice.
                    unsafe {
                        asm!("vpbroadcastq {}, [{} + {} * 4]", out(ymm_reg) pair, in(reg) words.as_ptr(),
                            in(reg) index[8 * h + 2 * part + [0, 1, 4, 5][q]] as usize,
                            options(pure, readonly, nostack, preserves_flags));
                    }
                    pair
                });
                _mm256_castsi256_ps(_mm256_blend_epi32::<0xf0>(_mm256_blend_epi32::<0xcc>(a, b), _mm256_blend_epi32::<0xcc>(c, d)))
            });
            [_mm256_shuffle_ps::<0x88>(outer, inner), _mm256_shuffle_ps::<0xdd>(outer, inner)]
        });
        halves!(word => Words([_mm256_castps_si256(low[word]), _mm256_castps_si256(high[word])]))
    }

    /// The four words from each index on. An index too near the end reads the last four.
    fn gather_four(words: &[AtomicU32], index: Words) -> [Words; 4] {
        let index = clamp_index(words, index, 4);
        let index = in_memory(&index);
        let [low, high] = halves!(h => transpose(quarters!(q => {
            let rows: __m256i;
            let lane = 8 * h + q;
            // SAFETY: each index is confined so that four words lie in the slice.
            unsafe {
                asm!("vmovdqu {rows:x}, [{base} + {low} * 4]", "vinserti128 {rows}, {rows}, [{base} + {high} * 4], 1",
                    rows = out(ymm_reg) rows, base = in(reg) words.as_ptr(),
                    low = in(reg) index[lane] as usize, high = in(reg) index[lane + 4] as usize,
                    options(pure, readonly, nostack, preserves_flags));
            }
            rows
        })));
        quarters!(q => Words([low[q], high[q]]))
    }

    /// Stores four words from each index on, for the lanes in `active`, from the lowest.
    fn scatter_four(words: &[AtomicU32], index: Words, active: u32, value: [Words; 4]) {
        let index = clamp_index(words, index, 4);
        let rows: [[__m128i; 2]; 8] = cast(halves!(h => transpose(quarters!(q => value[q].0[h]))));
        for lane in SetBits(active) {
            let (at, row) = (index.as_array()[lane] as usize, rows[lane / 8 * 4 + lane % 4][lane / 4 % 2]);
            // SAFETY: each index is confined so that four words lie in the slice.
            unsafe { asm!("vmovdqu [{} + {} * 4], {}", in(reg) words.as_ptr(), in(reg) at, in(xmm_reg) row, options(nostack, preserves_flags)) }
        }
    }
}
