//! How much longer a release build of a shader of 3,000 statements takes with lanes.

mod support;

use support::{UserCrate, arithmetic, compile, shader};

fn main() {
    let user = UserCrate::with_features(&["lanes"]);
    user.cargo("build --release");
    println!("| shape | scalar | with lanes | ratio |\n| --- | --: | --: | --: |");
    // A block has seven statements.
    let shapes = [
        ("branches, loops and loads in 43 functions", shader(43, 10, 0)),
        ("the same in one function", shader(1, 430, 0)),
        ("vector arithmetic in 60 functions", arithmetic(60)),
    ];
    for (name, source) in shapes {
        compile(&source, user.path());
        let [scalar, lanes] = ["", ", lanes"].map(|option| {
            user.write(&format!(
                "mod shader {{ shader_runtime::include_shader!(\"shader.comp.spv\"{option}); }}
                pub fn run(points: shader_runtime::Buffer<[u8]>) {{
                    shader::Shader {{ points: points.cast() }}.dispatch([1, 1, 1]);
                }}"
            ));
            user.cargo("build --release")
        });
        println!("| {name} | {scalar:.1} s | {lanes:.1} s | {:.1} |", lanes / scalar);
    }
}
