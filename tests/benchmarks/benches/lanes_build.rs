//! How much longer a release build of a shader of 3,000 statements takes with lanes.

mod support;

use support::{UserCrate, compile, shader};

/// Sixty functions of fifty statements on vectors, which scalar code compiles most quickly.
fn arithmetic() -> String {
    let statement = |n: usize| {
        let [a, b, c] = [n, n / 2 + 1, n / 3 + 2].map(|index| ["a", "b", "c", "d"][index % 4]);
        match n % 5 {
            0 => format!("{a} = {a} * {b} + {c} * 0.{n};\n"),
            1 => format!("{a} = mix({a}, {c}.yzwx, 0.{n});\n"),
            2 => format!("{a}.x += dot({b}, max({a}, {c})) * 0.{n};\n"),
            3 => format!("if ({b}.y > 0.{n}) {a} -= {c};\n"),
            _ => format!("{a} = fract({a} + {b} * 0.{n});\n"),
        }
    };
    let function = |n: usize| {
        let body: String = (50 * n..50 * (n + 1)).map(statement).collect();
        format!("vec4 step{n}(vec4 a, vec4 b) {{\nvec4 c = a + b, d = a - b;\n{body}return a + b + c + d;\n}}\n")
    };
    let functions: String = (0..60).map(function).collect();
    let calls: String = (0..60).map(|n| format!("data[own] = step{n}(data[own], data[own + 1]);\n")).collect();
    let head = "#version 450\nlayout(binding = 0) buffer Points { vec4 data[]; };\n";
    format!("{head}{functions}void main() {{\nuint own = gl_GlobalInvocationID.x;\n{calls}}}\n")
}

fn main() {
    let user = UserCrate::with_features(&["lanes"]);
    user.cargo("build --release");
    println!("| shape | scalar | with lanes | ratio |\n| --- | --: | --: | --: |");
    // A block has seven statements.
    let shapes = [
        ("branches, loops and loads in 43 functions", shader(43, 10, 0)),
        ("the same in one function", shader(1, 430, 0)),
        ("vector arithmetic in 60 functions", arithmetic()),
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
