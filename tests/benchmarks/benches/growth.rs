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

/// A shader with a constant table of so many vectors.
fn table(length: usize) -> String {
    let entries: Vec<_> = (0..length).map(|n| format!("vec4({n}.1, {n}.2, {n}.3, {n}.4)")).collect();
    let head = "#version 450\nlayout(binding = 0) buffer Points { vec4 data[]; };";
    let main = "void main() { data[0] = TABLE[gl_GlobalInvocationID.x]; }";
    format!("{head}\nconst vec4 TABLE[] = vec4[]({});\n{main}\n", entries.join(",\n"))
}

/// The seconds of a debug test in which 200 workgroups each zero so many structs, as naga's tool has each do at its start.
fn zeroing(length: usize, user: &UserCrate) -> f64 {
    let wgsl = format!(
        "struct Cell {{ a: u32, b: u32, c: u32, d: u32 }}
        var<workgroup> cells: array<Cell, {length}>;
        @compute @workgroup_size(1) fn main() {{ cells = array<Cell, {length}>(); }}"
    );
    std::fs::write(user.path().join("cells.wgsl"), wgsl).unwrap();
    user.write(
        r#"#[cfg(test)] mod shader { shader_runtime::include_shader!("cells.wgsl"); }
        #[test] fn runs() {
            let start = std::time::Instant::now();
            shader::Shader::default().dispatch_with([200, 1, 1], &shader_runtime::Options::new().threads(1));
            std::fs::write("seconds", start.elapsed().as_secs_f64().to_string()).unwrap();
        }"#,
    );
    least((0..5).map(|_| {
        user.cargo("test");
        std::fs::read_to_string(user.path().join("seconds")).unwrap().parse().unwrap()
    }))
}

fn main() {
    let user = UserCrate::with_features(&["wgsl"]);
    println!("| module | translation | its peak heap | `cargo test` |\n| --- | --: | --: | --: |");
    let shapes = [
        [("40 functions", shader(40, 2, 0)), ("400 functions", shader(400, 2, 0))],
        [("a function of 400 lines", shader(1, 80, 0)), ("a function of 4,000 lines", shader(1, 800, 0))],
        [("a table of 3,000 vectors", table(3000)), ("a table of 30,000 vectors", table(30_000))],
    ];
    for sizes in shapes {
        let [small, large] = sizes.map(|(name, glsl)| {
            let costs = costs(&compile(&glsl, user.path()), &user);
            print(name, costs);
            costs
        });
        let [translation, heap, build] = [0, 1, 2].map(|index| large[index] / small[index]);
        println!("| ratio | {translation:.1} | {heap:.1} | {build:.1} |");
    }
    for module in support::arguments() {
        print(&module.file_name().unwrap_or_default().to_string_lossy(), costs(&module, &user));
    }
    let [few, many] = [100, 1000].map(|length| zeroing(length, &user));
    println!("zeroing 100 structs: {few:.3} s, 1,000 structs {many:.3} s, ratio {:.1}", many / few);
}
