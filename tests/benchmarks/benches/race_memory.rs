//! `cargo bench -p benchmarks --bench race_memory`: the memory that the search for races on buffers takes.

use peak_alloc::PeakAlloc;
use shader_runtime::prelude::*;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

mod strict {
    shader_runtime::include_shader!("shaders/double.comp.spv", strict);
}
mod pedantic {
    shader_runtime::include_shader!("shaders/double.comp.spv", pedantic);
}

const GROUPS: u32 = 1000;
const WRITTEN: usize = GROUPS as usize * 256 * 16;

/// How far the heap grows while the module's shader runs, with a source buffer of this size.
macro_rules! growth {
    ($module:ident, $read_only:expr) => {{
        let shader = $module::Shader { source: Buffer::zeroed($read_only), target: Buffer::zeroed(WRITTEN) };
        let before = HEAP.current_usage();
        HEAP.reset_peak_usage();
        shader.dispatch([GROUPS, 1, 1]);
        HEAP.peak_usage() - before
    }};
}

fn main() {
    println!("| written, MB | read-only, MB | strict / written | pedantic / written |\n| --: | --: | --: | --: |");
    for read_only in [WRITTEN, 16 * WRITTEN] {
        let [strict, pedantic] =
            [growth!(strict, read_only), growth!(pedantic, read_only)].map(|bytes| bytes as f64 / WRITTEN as f64);
        println!("| {:.1} | {:.1} | {strict:.2} | {pedantic:.2} |", WRITTEN as f64 / 1e6, read_only as f64 / 1e6);
    }
}
