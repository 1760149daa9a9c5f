//! The primitives as safe loops over arrays. `avx2` says what each does.

use std::array::from_fn;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use half::f16;

pub use crate::__with_baseline as vectorized;
#[cfg(test)]
pub(crate) use crate::lanes::simd::plain_tests as tests;
use crate::lanes::simd::{arrays, truths_as_words, width};
use crate::math::scalar::inline_fns;

width!(super::PORTABLE_WIDTH);

#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Words([u32; WIDTH]);

#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Doubles([u64; WIDTH]);

arrays!(Words: u32, Doubles: u64);
truths_as_words!();

pub const FEW_ELEMENTS: usize = 4;
pub const WINDOW: usize = 8;
pub const PAIR_WINDOW: usize = 8;
pub const BLOCK: usize = 8;
pub const FEW_BLOCKS: usize = 1;

pub fn is_available() -> bool {
    cfg!(any(target_feature = "neon", portable_lanes))
}

/// Calls a function of `vectorized!`.
#[allow(unsafe_code)]
#[inline(always)]
pub fn call<T>(function: unsafe fn(T), argument: T) {
    // SAFETY: generated code passes a safe function. Its pointer has this type for x86-64's sake.
    unsafe { function(argument) }
}

#[inline(never)]
pub fn outlined<R>(body: impl FnOnce() -> R) -> R {
    body()
}

/// Each lane of the result from the same lane of the arguments, as `$view` sees them.
macro_rules! lanewise {
    ($from:ident as $view:expr => $to:ident as $store:expr; $($name:ident($($argument:ident),+) = $body:expr;)+) => {$(
        #[inline]
        pub fn $name($($argument: $from),+) -> $to {
            $to(from_fn(|lane| {
                $(let $argument = $view($argument.0[lane]);)+
                $store($body)
            }))
        }
    )+};
}

macro_rules! comparing {
    ($($name:ident: $from:ident as $view:expr, $operator:tt;)+) => {$(
        #[inline]
        pub fn $name(a: $from, b: $from) -> Truths {
            Truths(Words(from_fn(|lane| if $view(a.0[lane]) $operator $view(b.0[lane]) { !0 } else { 0 })))
        }
    )+};
}

comparing! {
    equal: Words as u32::from, ==;
    greater_signed: Words as u32::cast_signed, >;
    equal_f32: Words as f32::from_bits, ==;
    less_f32: Words as f32::from_bits, <;
    less_equal_f32: Words as f32::from_bits, <=;
    equal_64: Doubles as u64::from, ==;
    greater_signed_64: Doubles as u64::cast_signed, >;
    equal_f64: Doubles as f64::from_bits, ==;
    less_f64: Doubles as f64::from_bits, <;
    less_equal_f64: Doubles as f64::from_bits, <=;
}

lanewise! { Words as u32::from => Words as u32::from;
    and(a, b) = a & b;
    or(a, b) = a | b;
    xor(a, b) = a ^ b;
    add(a, b) = a.wrapping_add(b);
    sub(a, b) = a.wrapping_sub(b);
    mul(a, b) = a.wrapping_mul(b);
    mul_high(a, b) = ((u64::from(a) * u64::from(b)) >> 32) as u32;
    shl(a, count) = a.unbounded_shl(count);
    shr(a, count) = a.unbounded_shr(count);
    shr_signed(a, count) = (a as i32).unbounded_shr(count) as u32;
    min(a, b) = a.min(b);
    max(a, b) = a.max(b);
    min_signed(a, b) = (a as i32).min(b as i32) as u32;
    max_signed(a, b) = (a as i32).max(b as i32) as u32;
    leading_zeros(a) = a.leading_zeros();
    i32_to_f32(a) = (a as i32 as f32).to_bits();
    u32_to_f32(a) = (a as f32).to_bits();
    f16_to_f32(a) = f16::from_bits(a as u16).to_f32().to_bits();
}

lanewise! { Words as f32::from_bits => Words as f32::to_bits;
    add_f32(a, b) = a + b;
    sub_f32(a, b) = a - b;
    mul_f32(a, b) = a * b;
    div_f32(a, b) = a / b;
    min_f32(a, b) = if a < b { a } else { b };
    max_f32(a, b) = if a > b { a } else { b };
    fma_f32(a, b, c) = crate::math::fma(a, b, c);
    sqrt_f32(a) = a.sqrt();
    floor_f32(a) = a.floor();
    ceil_f32(a) = a.ceil();
    trunc_f32(a) = a.trunc();
    round_f32(a) = a.round_ties_even();
}

lanewise! { Words as f32::from_bits => Words as u32::from;
    f32_to_i32(a) = if a < 2_147_483_648.0 { a as i32 as u32 } else { 1 << 31 };
    f32_to_f16(a) = f16::from_f32(a).to_bits();
}

lanewise! { Doubles as f64::from_bits => Doubles as f64::to_bits;
    add_f64(a, b) = a + b;
    sub_f64(a, b) = a - b;
    mul_f64(a, b) = a * b;
    div_f64(a, b) = a / b;
    min_f64(a, b) = if a < b { a } else { b };
    max_f64(a, b) = if a > b { a } else { b };
    sqrt_f64(a) = a.sqrt();
}

lanewise! { Doubles as u64::from => Doubles as u64::from;
    and_64(a, b) = a & b;
    or_64(a, b) = a | b;
    xor_64(a, b) = a ^ b;
    add_64(a, b) = a.wrapping_add(b);
    sub_64(a, b) = a.wrapping_sub(b);
    mul_64(a, b) = a.wrapping_mul(b);
    shl_64(a, count) = if count < 64 { a << count } else { 0 };
    shr_64(a, count) = if count < 64 { a >> count } else { 0 };
}

lanewise! { Words as u32::from => Doubles as f64::to_bits;
    f32_to_f64(a) = f32::from_bits(a).into();
    i32_to_f64(a) = (a as i32).into();
}

lanewise! { Doubles as f64::from_bits => Words as u32::from;
    f64_to_f32(a) = (a as f32).to_bits();
    f64_to_i32(a) = if a < 2_147_483_648.0 { a as i32 as u32 } else { 1 << 31 };
}

inline_fns! {
    pub fn splat(value: u32) -> Words = Words([value; WIDTH]);
    pub fn splat_double(value: u64) -> Doubles = Doubles([value; WIDTH]);
    pub fn select(mask: Truths, if_true: Words, if_false: Words) -> Words =
        Words(from_fn(|lane| if (mask.0.0[lane] as i32) < 0 { if_true.0[lane] } else { if_false.0[lane] }));
    pub fn select_doubles(mask: Truths, if_true: Doubles, if_false: Doubles) -> Doubles =
        Doubles(from_fn(|lane| if (mask.0.0[lane] as i32) < 0 { if_true.0[lane] } else { if_false.0[lane] }));
    pub fn bits(mask: Truths) -> u32 = (0..WIDTH).fold(0, |bits, lane| bits | mask.0.0[lane] >> 31 << lane);
    pub fn any(mask: Truths) -> bool = mask.0.0.iter().fold(0, |all, lane| all | lane) >> 31 != 0;
    pub fn pick_pairs(windows: [&[AtomicU32; WINDOW + 1]; OCTETS], index: Words) -> [Words; 2] =
        [0, 1].map(|next| Words(from_fn(|lane| windows[lane / 8][index.0[lane] as usize % WINDOW + next].load(Relaxed))));
    pub fn firsts(a: Words) -> [u32; OCTETS] = from_fn(|octet| a.0[8 * octet]);
    pub fn permute(a: Words, index: Words) -> Words = Words(from_fn(|lane| a.0[index.0[lane] as usize % WIDTH]));
    pub fn permute_within_eight(a: Words, index: Words) -> Words =
        Words(from_fn(|lane| a.0[lane / 8 * 8 + index.0[lane] as usize % 8]));
    pub fn split_doubles(a: Doubles) -> [Words; 2] = [0, 32].map(|shift| Words(a.0.map(|lane| (lane >> shift) as u32)));
    pub fn join_doubles(words: [Words; 2]) -> Doubles =
        Doubles(from_fn(|lane| u64::from(words[0].0[lane]) | u64::from(words[1].0[lane]) << 32));
    pub fn pick_from_windows(windows: [&[AtomicU32; WINDOW]; OCTETS], index: Words) -> Words =
        Words(from_fn(|lane| windows[lane / 8][index.0[lane] as usize % WINDOW].load(Relaxed)));
    pub fn pick_from_block(block: &[AtomicU32; BLOCK], index: Words) -> Words = pick_from_blocks([block; OCTETS], index);
    pub fn pick_from_blocks(blocks: [&[AtomicU32; BLOCK]; OCTETS], index: Words) -> Words = pick_from_windows(blocks, index);
    pub fn scatter(words: &[AtomicU32], index: Words, value: Words) -> () =
        (0..WIDTH).for_each(|lane| words[(index.0[lane] as usize).min(words.len() - 1)].store(value.0[lane], Relaxed));
    pub fn prefetch(_words: &[AtomicU32], _offset: usize) -> () = ();
    pub fn load_spans(spans: [&[AtomicU32; 8]; OCTETS]) -> Words = Words(from_fn(|lane| spans[lane / 8][lane % 8].load(Relaxed)));
    pub fn store_spans(spans: [&[AtomicU32; 8]; OCTETS], value: Words) -> () =
        (0..WIDTH).for_each(|lane| spans[lane / 8][lane % 8].store(value.0[lane], Relaxed));
    pub fn store_shorts(to: [&[AtomicU32; 4]; OCTETS], value: Words) -> () = store_packed(to, value);
    pub fn store_bytes(to: [&[AtomicU32; 2]; OCTETS], value: Words) -> () = store_packed(to, value);
    pub fn look_up(table: &[f32; 256], index: Words) -> Words = Words(from_fn(|lane| table[index.0[lane] as u8 as usize].to_bits()));
    pub fn gather(words: &[AtomicU32], index: Words) -> Words =
        Words(from_fn(|lane| words[(index.0[lane] as usize).min(words.len() - 1)].load(Relaxed)));
    pub fn gather_two(words: &[AtomicU32], index: Words) -> [Words; 2] =
        from_fn(|word| gather(&words[word..words.len() - 1 + word], index));
    pub fn gather_four(words: &[AtomicU32], index: Words) -> [Words; 4] =
        from_fn(|word| gather(&words[word..words.len() - 3 + word], index));
}

#[inline]
fn store_packed<const N: usize>(to: [&[AtomicU32; N]; OCTETS], value: Words) {
    for (word, parts) in to.into_iter().flatten().zip(value.0.chunks(8 / N)) {
        word.store(parts.iter().rfold(0, |word, part| word << (4 * N) | part), Relaxed);
    }
}

#[inline]
pub fn scatter_four(words: &[AtomicU32], index: Words, value: [Words; 4]) {
    for lane in 0..WIDTH {
        let row = &words[(index.0[lane] as usize).min(words.len() - 4)..];
        row.iter().zip(&value).for_each(|(word, value)| word.store(value.0[lane], Relaxed));
    }
}
