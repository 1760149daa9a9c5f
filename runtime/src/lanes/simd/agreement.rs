//! The primitives of each instruction set against the portable ones, so that an x86-64 machine tests them all.

use std::array::from_fn;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::lanes::random::Random;

/// Whether both are the same bits, or NaN.
fn same(a: &[u32], b: &[u32]) -> bool {
    a.iter()
        .zip(b)
        .all(|(&a, &b)| a == b || f32::from_bits(a).is_nan() && f32::from_bits(b).is_nan() && a >> 22 & 1 == 1)
}

/// Runs `$body` with each module's names, and checks that the words are the same.
macro_rules! agree {
    ($inputs:ident: $($body:expr;)+) => {$({
        let results = [agree!(@in tested $inputs $body), agree!(@in portable $inputs $body)];
        assert!(same(&results[0], &results[1]), "{} of {:x?}: {results:x?}", stringify!($body), $inputs);
    })+};
    (@in $module:ident $inputs:ident $body:expr) => {{
        use $module::*;
        let run: fn(Words, Words, Words) -> Words = $body;
        let [a, b, c] = $inputs.map(Words::from_array);
        *run(a, b, c).as_array()
    }};
}

fn inputs<const WIDTH: usize>(random: &mut Random) -> [[u32; WIDTH]; 3] {
    [(); 3].map(|()| from_fn(|_| if random.below(2) == 0 { random.any::<f32>().to_bits() } else { random.any() }))
}

/// Runs of words that start `step` apart.
fn spans<const N: usize, const COUNT: usize>(
    words: &[AtomicU32],
    first: usize,
    step: usize,
) -> [&[AtomicU32; N]; COUNT] {
    from_fn(|span| words[first + span * step..].first_chunk().unwrap())
}

macro_rules! of_instruction_set {
    ($($set:ident: $portable:path;)+) => {$(
        mod $set {
            use super::*;
            use crate::lanes::simd::$set as tested;
            use $portable as portable;

            tested::tests!(arithmetic_agrees, memory_agrees);

            fn seeded() -> Random {
                assert!(tested::is_available(), "the processor lacks the instructions");
                Random(1)
            }

            fn arithmetic_agrees() {
                let mut random = seeded();
                for _ in 0..300 {
                    let inputs = inputs(&mut random);
                    agree! { inputs:
                        |a, b, c| xor(and(a, b), or(b, c));
                        |a, b, c| sub(add(a, b), mul(b, c));
                        |a, b, _| mul_high(a, b);
                        |a, b, c| xor(shl(a, b), shr(a, c));
                        |a, b, _| shr_signed(a, b);
                        |a, b, c| sub(min(a, b), max(a, c));
                        |a, b, c| sub(min_signed(a, b), max_signed(a, c));
                        |a, b, c| select(xor_truths(equal(a, b), greater_signed(a, c)), c, leading_zeros(b));
                        |a, b, c| div_f32(add_f32(a, b), mul_f32(b, sub_f32(a, c)));
                        |a, b, c| min_f32(a, max_f32(b, c));
                        |a, b, c| fma_f32(a, b, sqrt_f32(c));
                        |a, b, _| sub_f32(floor_f32(a), ceil_f32(b));
                        |a, b, _| sub_f32(trunc_f32(a), round_f32(b));
                        |a, b, c| splat((bits(equal_f32(a, b)) ^ bits(less_f32(a, c)).rotate_left(3) ^ bits(less_equal_f32(b, c)).rotate_left(9)) % 1_000_003);
                        |a, b, c| truths_to_words(or_truths(and_truths(equal(a, b), from_bits(firsts(c)[0])), words_to_truths(shr_signed(c, splat(31)))));
                        |a, _, _| u32_to_f32(a);
                        |a, b, _| add(i32_to_f32(a), f32_to_i32(b));
                        |a, _, _| f16_to_f32(f32_to_f16(a));
                        |a, b, _| f64_to_f32(div_f64(add_f64(f32_to_f64(a), i32_to_f64(b)), sqrt_f64(f32_to_f64(b))));
                        |a, b, c| f64_to_i32(mul_f64(min_f64(f32_to_f64(a), f32_to_f64(b)), max_f64(f32_to_f64(c), splat_double(0))));
                        |a, b, c| f64_to_f32(select_doubles(greater_signed(a, b), shl_64(splat_double(1000), splat_double(52)), sub_f64(f32_to_f64(c), i32_to_f64(a))));
                        |a, b, c| {
                            let (x, y, count) = (join_doubles([a, b]), join_doubles([c, a]), join_doubles([and(b, splat(127)), splat(0)]));
                            let mixed = xor_64(add_64(mul_64(x, y), shl_64(x, count)), or_64(sub_64(x, y), shr_64(and_64(x, y), count)));
                            let [low, high] = split_doubles(select_doubles(or_truths(greater_signed_64(x, y), equal_64(x, y)), mixed, y));
                            and(sub(low, high), splat(!(1 << 30)))
                        };
                        |a, b, c| add(permute(a, b), permute_within_eight(a, c));
                        |a, b, _| splat(u32::from(any(equal(a, b))) + firsts(b).into_iter().fold(0, |all: u32, first| all.rotate_left(3) ^ first) / 2);
                        |a, _, _| look_up(&crate::image::codec::UNORM8, a);
                    }
                }
            }

            fn memory_agrees() {
                let mut random = seeded();
                for _ in 0..100 {
                    let inputs = inputs(&mut random);
                    agree! { inputs:
                        |a, b, c| {
                            let words: [AtomicU32; 64] = from_fn(|at| AtomicU32::new(at as u32));
                            let index = and(b, splat(63));
                            store_spans(spans(&words, 3, 17), a);
                            scatter(&words[10..], index, b);
                            scatter_four(&words[..30], index, [a, b, c, index]);
                            store_shorts(spans(&words, 30, 5), and(c, splat(0xffff)));
                            store_bytes(spans(&words, 1, 3), and(b, splat(0xff)));
                            let [p, q, r, s] = gather_four(&words, index);
                            let [t, u] = gather_two(&words, index);
                            let p = add(p, sub(t, mul(u, u)));
                            let [left, right] = pick_pairs(spans(&words, 5, 6), and(c, splat(7)));
                            let q = add(sub(q, mul(left, right)), pick_from_windows(spans(&words, 2, 15), and(a, splat(7))));
                            let r = add(r, pick_from_block(spans::<_, 1>(&words, 4, 0)[0], and(b, splat(7))));
                            let s = add(s, pick_from_blocks(spans(&words, 7, 5), and(c, splat(7))));
                            let spans = load_spans(spans(&words, 32, 7));
                            let all = words.iter().fold(0, |sum: u32, word| sum.wrapping_mul(31) ^ word.load(Relaxed));
                            // Clearing an exponent bit keeps the sum from passing for a NaN.
                            and(add(add(sub(mul(p, q), xor(r, s)), gather(&words, c)), add(spans, splat(all))), splat(!(1 << 30)))
                        };
                    }
                }
            }
        }
    )+};
}

of_instruction_set! {
    avx2: crate::lanes::simd::portable;
    avx512: crate::lanes::simd::wide::portable;
}
