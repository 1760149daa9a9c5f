//! `cargo bench -p benchmarks --bench barriers`: what a barrier costs, and whether memory grows with
//! the number of workgroups.

use std::time::Instant;

use peak_alloc::PeakAlloc;
use shader_runtime::prelude::*;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const BARRIERS: u32 = 100;
const INVOCATIONS: u32 = 1 << 16;

/// A function that runs so many workgroups of this width through so many barriers.
macro_rules! dispatcher {
    ($width:tt) => {{
        mod shader {
            shader_runtime::include_shader!("shaders/barriers.comp.spv", spec(0 = $width));
        }
        ($width, |groups, barriers, options| {
            let shader = shader::Shader { params: shader::Params { barriers }, data: Buffer::zeroed(4) };
            shader.dispatch_with([groups, 1, 1], options);
            assert_eq!(shader.data.read().total, groups * barriers);
        })
    }};
}

type Dispatcher = (u32, fn(u32, u32, &Options));

/// The most memory that the process has had resident, stacks included, where the system says.
fn peak_resident() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| Some(line.strip_prefix("VmHWM:")?.trim().into()))
}

fn main() {
    let dispatchers: [Dispatcher; 3] = [dispatcher!(64), dispatcher!(256), dispatcher!(1024)];
    println!("| Workgroup | ns an invocation and barrier, unchecked | default checks |\n| --- | --: | --: |");
    for (width, dispatch) in dispatchers {
        let [unchecked, checked] = [Options::new().unchecked(), Options::new()].map(|options| {
            let time = |_| {
                let start = Instant::now();
                dispatch(INVOCATIONS / width, BARRIERS, &options);
                start.elapsed()
            };
            (0..7).map(time).min().unwrap().as_nanos() as f64 / f64::from(INVOCATIONS * BARRIERS)
        });
        println!("| {width} | {unchecked:.1} | {checked:.1} |");
    }

    println!("\n| Workgroups of 1024 | peak heap, bytes | peak resident |\n| --- | --: | --: |");
    for groups in [10, 1000, 20_000] {
        HEAP.reset_peak_usage();
        dispatchers[2].1(groups, 1, &Options::new());
        println!("| {groups} | {} | {} |", HEAP.peak_usage(), peak_resident().unwrap_or_default());
    }
}
