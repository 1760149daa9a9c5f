//! How much longer a shader of 1,000 lines of arithmetic takes to build with `strict` and with `pedantic`.

mod support;

use support::{UserCrate, arithmetic, compile};

fn main() {
    let user = UserCrate::with_runtime();
    compile(&arithmetic(20), user.path());
    println!("| build | plain, s | strict / plain | pedantic / plain |\n| --- | --: | --: | --: |");
    for command in ["build", "build --release"] {
        user.cargo(command);
        let mut best = [f64::INFINITY; 3];
        for _ in 0..3 {
            for (best, option) in best.iter_mut().zip(["", ", strict", ", pedantic"]) {
                user.write(&format!(
                    "mod shader {{ shader_runtime::include_shader!(\"shader.comp.spv\"{option}); }}
                    pub fn run(points: shader_runtime::Buffer<[u8]>) {{
                        shader::Shader {{ points: points.cast() }}.dispatch([1, 1, 1]);
                    }}"
                ));
                *best = best.min(user.cargo(command));
            }
        }
        let [plain, strict, pedantic] = best;
        println!("| `cargo {command}` | {plain:.2} | {:.1} | {:.1} |", strict / plain, pedantic / plain);
    }
}
