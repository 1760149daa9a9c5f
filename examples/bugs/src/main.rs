//! Prints the reports for four planted bugs. `tests/bugs.rs` explains each, and checks its fix.

use shader_runtime::{assert_portable, prelude::*};

mod blur {
    shader_runtime::include_shader!("shaders/blur.comp.spv");
}
mod specular {
    shader_runtime::include_shader!("shaders/specular.frag.spv", checks(nan));
}
mod fog {
    shader_runtime::include_shader!("shaders/fog.frag.spv", relaxed_precision, checks(nan));
}
mod sprite {
    shader_runtime::include_shader!("shaders/sprite.frag.spv", pedantic);
}

fn show<T>(title: &str, run: impl FnOnce() -> T) {
    match catch(run) {
        Ok(_) => println!("{title}: no fault\n"),
        Err(fault) => println!("{title}:\n{fault}\n"),
    }
}

fn main() {
    show("A missing barrier", || blur::Shader { row: Buffer::zeroed(64 * 4) }.dispatch([1, 1, 1]));
    show("A NaN at roughness 0", || {
        let shader = specular::Shader { material: specular::Material { roughness: 0.0 } };
        shader.render([8, 8], |x, y| specular::Input { ndot_h: (x * y) as f32 / 49.0 })
    });
    show("A mediump overflow", || fog::Shader::default().run(fog::Input { to_camera: vec3(0.0, 0.0, 300.0) }));

    // It panics, as a test does, and so prints the report itself.
    println!("The floor of a quotient:");
    _ = std::panic::catch_unwind(|| assert_portable(|| assert_eq!(sprite::sheet_cell(21.0, 7.0), vec2(0.0, 3.0))));
}
