//! A prefix sum in two passes, at the subgroup sizes of several makers' GPUs.

use shader_runtime::prelude::*;

mod scan {
    shader_runtime::include_shader!("shaders/scan.comp.spv", strict);
}
mod offset {
    shader_runtime::include_shader!("shaders/offset.comp.spv", strict);
}

const BLOCK: usize = 128;

fn prefix_sum(values: &[u32], options: &Options) -> Vec<u32> {
    let blocks = values.len().div_ceil(BLOCK);
    let first = scan::Shader {
        numbers: Buffer::new(scan::Numbers { values: values.into() }),
        blocks: Buffer::new(scan::Blocks { totals: vec![0; blocks] }),
    };
    first.dispatch_with([blocks as u32, 1, 1], options);

    // `cast` hands the same memory to the next pass, as that shader's own type.
    let second = offset::Shader { sums: first.numbers.cast(), totals: first.blocks.cast() };
    second.dispatch_with([blocks as u32, 1, 1], options);
    second.sums.read().sums
}

fn assert_sums(length: u32, options: &Options) {
    let values: Vec<u32> = (0..length).map(|i| i * i % 97).collect();
    let expected: Vec<u32> = (1..=values.len()).map(|end| values[..end].iter().sum()).collect();
    assert_eq!(prefix_sum(&values, options), expected, "{length} values with {options:?}");
}

#[test]
fn it_works_at_every_makers_subgroup_size() {
    for size in [8, 32, 64] {
        for length in [1, 128, 129, 1500] {
            assert_sums(length, &Options::new().subgroup_size(size));
        }
    }
}

#[test]
fn it_does_not_depend_on_the_order_of_invocations() {
    for seed in 0..4 {
        assert_sums(700, &Options::new().shuffle(seed));
    }
}
