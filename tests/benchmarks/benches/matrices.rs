//! `cargo bench -p benchmarks --bench matrices`: a product of two 256×256 matrices of halves, through cooperative
//! matrices and through plain tiles, here and on each CPU driver that has cooperative matrices. All run on one
//! thread if `LP_NUM_THREADS` is 1. With `--profile dev` it measures a debug build.

mod support;

use shader_runtime::prelude::*;
use support::least_milliseconds;
use vulkan_driver::{Descriptor, Driver, Job, Program};

const SIZE: u32 = 256;
const RUNS: usize = if cfg!(debug_assertions) { 2 } else { 25 };

/// Makes the product of two buffers in a third.
type Product = fn([&Buffer<()>; 3]);

/// The tile, the subgroup size, and the product.
macro_rules! cooperative {
    ($tile:tt, $subgroup:tt) => {{
        mod shader {
            shader_runtime::include_shader!("shaders/cooperative_product.comp.spv", spec(0 = $subgroup, TILE = $tile));
        }
        ($tile, $subgroup, |[left, right, product]| {
            let shader = shader::Shader { left: left.cast(), right: right.cast(), product: product.cast() };
            shader.dispatch_with([SIZE / $tile, SIZE / $tile, 1], &Options::new().subgroup_size($subgroup));
        })
    }};
}

mod tiled {
    shader_runtime::include_shader!("shaders/tiled_product.comp.spv");
}

/// Small whole numbers, whose products and sums are exact in any order.
fn factor(seed: u32) -> Vec<f16> {
    (0..SIZE * SIZE).map(|at| f16::from(((at + seed).wrapping_mul(0x9e37_79b9) >> 28) as i8 - 8)).collect()
}

fn main() {
    let [left, right] = [1, 7].map(|seed| Buffer::new(factor(seed)).cast());
    let zeros = || Buffer::<()>::zeroed(4 * (SIZE * SIZE) as usize);
    let plain = tiled::Shader { left: left.cast(), right: right.cast(), product: zeros().cast() };
    let plain_time = least_milliseconds(RUNS, || plain.dispatch([SIZE / 16, SIZE / 16, 1]));
    let expected = plain.product.to_bytes();
    println!("The plain tiled product takes {plain_time:.1} ms.\n");

    let drivers = Driver::all().unwrap_or_default();
    let driver = drivers.iter().find(|driver| driver.is_cpu() && driver.has_cooperative_matrices());
    println!("The driver is {}.\n", driver.map_or("missing", Driver::name));
    let on_driver = |driver: &Driver, tile: u32| {
        let spirv = include_bytes!("../shaders/cooperative_product.comp.spv");
        let program =
            Program { spirv, entry: "main", constants: &[(0, 8), (1, tile)], push_constants: &[], target: None };
        let buffers = [&left, &right, &zeros()].map(|buffer| Descriptor::Storage(buffer.to_bytes()));
        let job = Job::with_slots(driver, program, &buffers, &[[0, 0, 0], [0, 1, 0], [0, 2, 0]]).unwrap();
        let time = least_milliseconds(RUNS, || job.dispatch([SIZE / tile, SIZE / tile, 1]).unwrap());
        assert!(job.read(2).unwrap() == expected, "the driver has another product");
        time
    };

    println!("| Tile | subgroup | ms | plain / ours | driver / ours |\n| --- | --: | --: | --: | --: |");
    let products: [(u32, u32, Product); 4] =
        [cooperative!(16, 8), cooperative!(16, 32), cooperative!(8, 8), cooperative!(8, 32)];
    for (tile, subgroup, multiply) in products {
        let product = zeros();
        let time = least_milliseconds(RUNS, || multiply([&left, &right, &product]));
        assert!(product.to_bytes() == expected, "the products differ");
        let against_driver = driver.map_or(String::new(), |driver| format!("{:.2}", on_driver(driver, tile) / time));
        println!("| {tile}×{tile}×{tile} | {subgroup} | {time:.1} | {:.1} | {against_driver} |", plain_time / time);
    }
}
