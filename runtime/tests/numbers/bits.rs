//! The bit operations against loops over single bits.

use shader_runtime::bits::*;
use shader_runtime::math::*;

/// A value as its bits, lowest first.
fn spell(value: u64, width: usize) -> Vec<bool> {
    (0..width).map(|bit| value >> bit & 1 == 1).collect()
}

fn join(width: usize, bit: impl Fn(usize) -> bool) -> u64 {
    (0..width).fold(0, |value, at| value | u64::from(bit(at)) << at)
}

macro_rules! against_loops {
    ($($name:ident: $int:ty, $values:expr, $fields_per_value:expr;)+) => {$(
        #[test]
        fn $name() {
            const WIDTH: usize = <$int>::BITS as usize;
            let signed = <$int>::MIN != 0;
            let position = |found: Option<usize>| found.map_or(!0, |at| at as $int);
            let fields: Vec<_> = (0..=WIDTH).flat_map(|offset| (0..=WIDTH - offset).map(move |count| (offset, count))).collect();
            let mut fields = fields.iter().cycle();
            for raw in $values {
                let (value, bits) = (raw as $int, spell(raw, WIDTH));
                let negative = signed && bits[WIDTH - 1];
                assert_eq!(bit_reverse(value), join(WIDTH, |at| bits[WIDTH - 1 - at]) as $int);
                assert_eq!(bit_count(value), bits.iter().filter(|&&bit| bit).count() as $int);
                assert_eq!(find_lsb(value), position(bits.iter().position(|&bit| bit)));
                assert_eq!(find_msb(value), position(bits.iter().rposition(|&bit| bit != negative)));

                let other = raw.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(20);
                for &(offset, count) in fields.by_ref().take($fields_per_value) {
                    let fill = signed && count > 0 && bits[offset + count - 1];
                    let (mut extracted, mut inserted) = (0_u64, 0_u64);
                    let mut at = 0;
                    while at < WIDTH {
                        let inside = at >= offset && at < offset + count;
                        extracted |= ((if at < count { bits[offset + at] } else { fill }) as u64) << at;
                        inserted |= (if inside { other >> (at - offset) & 1 } else { bits[at] as u64 }) << at;
                        at += 1;
                    }
                    assert_eq!(bit_field_extract(value, offset as u8, count as i64), extracted as $int);
                    assert_eq!(bit_field_insert(value, other as $int, offset as i16, count as u32), inserted as $int);
                }
            }
        }
    )+};
}

fn scattered() -> impl Iterator<Item = u64> {
    let powers = (0..64).flat_map(|bit| [1 << bit, !(1 << bit), (1 << bit) - 1, !0 << bit]);
    powers.chain((1..500_u64).map(|seed| seed.wrapping_mul(0xd134_2543_de82_ef95)))
}

// 45 and 153 are all the fields that 8 and 16 bits have.
against_loops! {
    every_u8: u8, 0..256_u64, 45;
    every_i8: i8, 0..256_u64, 45;
    every_u16: u16, 0..65_536_u64, 153;
    every_i16: i16, 0..65_536_u64, 153;
    some_u32: u32, scattered(), 100;
    some_i32: i32, scattered(), 100;
    some_u64: u64, scattered(), 100;
    some_i64: i64, scattered(), 100;
}

#[test]
fn a_field_ends_at_the_top_of_its_type() {
    assert_eq!(bit_field_extract(0xf0_u8, 6, 9), 3);
    assert_eq!(bit_field_extract(-1_i8, 8, 1), 0);
    assert_eq!(bit_field_extract(-1_i32, -1_i8, 4), 0);
    assert_eq!(bit_field_insert(0_u8, 0xff, 6, u64::MAX), 0xc0);
    assert_eq!(bit_field_insert(5_u64, 0xff, 64, 1), 5);
}

#[test]
fn vectors_work_by_component() {
    assert_eq!(find_msb(i16vec3(0, -2, 256)), i16vec3(-1, 0, 8));
    assert_eq!(bit_field_insert(u8vec2(0, 255), u8vec2(3, 0), 1, 2), u8vec2(6, 249));
}
