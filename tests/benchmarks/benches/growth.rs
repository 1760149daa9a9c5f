//! How the cost of a module grows with its size, and what the modules on the command line cost.
//!
//! Run it with `--profile dev`, since the macro is unoptimised in users' builds.

mod support;

use peak_alloc::PeakAlloc;
use std::path::Path;
use std::time::Instant;
use support::{UserCrate, compile, least, shader};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// The translator's seconds and its peak heap in megabytes, and the seconds of a whole `cargo test`.
fn costs(module: &Path, user: &UserCrate) -> [f64; 3] {
    let translate = |_| {
        HEAP.reset_peak_usage();
        let start = Instant::now();
        std::hint::black_box(spirv_to_rust::Translator::new().translate_file(module).unwrap().rust());
        start.elapsed().as_secs_f64()
    };
    let (seconds, megabytes) = (least((0..5).map(translate)), HEAP.peak_usage() as f64 / 1e6);
    [seconds, megabytes, least((0..2).map(|_| user.build_afresh(module)))]
}

fn print(name: &str, [translation, heap, build]: [f64; 3]) {
    println!("| {name} | {translation:.3} s | {heap:.1} MB | {build:.2} s |");
}

fn main() {
    let user = UserCrate::with_runtime();
    println!("| module | translation | its peak heap | `cargo test` |\n| --- | --: | --: | --: |");
    let shapes = [
        [("40 functions", 40, 2), ("400 functions", 400, 2)],
        [("a function of 400 lines", 1, 80), ("a function of 4,000 lines", 1, 800)],
    ];
    for sizes in shapes {
        let [small, large] = sizes.map(|(name, functions, blocks)| {
            let costs = costs(&compile(&shader(functions, blocks, 0), user.path()), &user);
            print(name, costs);
            costs
        });
        let [translation, heap, build] = [0, 1, 2].map(|index| large[index] / small[index]);
        println!("| ratio | {translation:.1} | {heap:.1} | {build:.1} |");
    }
    for module in support::arguments() {
        print(&module.file_name().unwrap_or_default().to_string_lossy(), costs(&module, &user));
    }
}
