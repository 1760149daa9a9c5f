//! A product of 4-bit weights and 16-bit inputs through cooperative matrices, against a plain loop.

use shader_runtime::{assert_portable, prelude::*};

mod layer {
    shader_runtime::include_shader!("shaders/layer.comp.spv", pedantic);
}
use layer::Block;

const ROWS: usize = 32;
const DEPTH: usize = layer::DEPTH as usize;

fn weights() -> Vec<Block> {
    let block = |at: usize| Block {
        scale: f16::from_f32(0.01 * (at % 7 + 1) as f32),
        nibbles: std::array::from_fn(|pair| (31 * at + 57 * pair) as u8),
    };
    (0..ROWS * DEPTH / 32).map(block).collect()
}

fn inputs(columns: usize) -> Vec<f16> {
    (0..DEPTH * columns).map(|at| f16::from_f32(sin(at as f32))).collect()
}

fn by_the_shader(blocks: &[Block], inputs: &[f16], columns: usize) -> Vec<f32> {
    let shader = layer::Shader {
        weights: Buffer::new(layer::Weights { blocks: blocks.into() }),
        inputs: Buffer::new(layer::Inputs { values: inputs.into() }),
        outputs: Buffer::new(layer::Outputs { values: vec![0.0; ROWS * columns] }),
        batch: layer::Batch { columns: columns as u32 },
    };
    shader.dispatch([ROWS as u32 / 16, 1, 1]);
    shader.outputs.read().values
}

fn by_a_loop(blocks: &[Block], inputs: &[f16], columns: usize) -> Vec<f32> {
    let mut outputs = vec![0.0; ROWS * columns];
    for row in 0..ROWS {
        for k in 0..DEPTH {
            let block = &blocks[(row * DEPTH + k) / 32];
            let bits = block.nibbles[k % 32 / 2] >> (4 * (k % 2)) & 15;
            let weight = block.scale * f16::from(bits as i8 - 8);
            for column in 0..columns {
                outputs[row * columns + column] += weight.to_f32() * inputs[k * columns + column].to_f32();
            }
        }
    }
    outputs
}

#[test]
fn the_low_half_of_a_byte_comes_first() {
    let weights = [0, 1].map(|which| layer::dequantize(f16::from_f32(0.5), 0xf0, which).to_f32());
    assert_eq!(weights, [-4.0, 3.5]);
}

/// That is at each subgroup size, whichever invocation holds an element, and in either order of the sums.
#[test]
fn it_matches_a_plain_loop_on_every_device() {
    let (blocks, inputs) = (weights(), inputs(48));
    let expected = by_a_loop(&blocks, &inputs, 48);
    assert_portable(|| assert_close!(by_the_shader(&blocks, &inputs, 48), expected, abs = 1e-5));
}

/// A GPU would give wrong numbers without a word.
#[test]
#[should_panic(expected = "is misaligned: it has a stride of 40 bytes")]
fn a_batch_of_20_is_a_fault() {
    by_the_shader(&weights(), &inputs(20), 20);
}
