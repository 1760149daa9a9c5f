//! A plain mistake, which no check can know of. docs/debugging.md finds it in a debugger.

use shader_runtime::prelude::*;

mod broken {
    shader_runtime::include_shader!("shaders/peak.comp.spv");
}
mod fixed {
    shader_runtime::include_shader!("shaders/peak.comp.spv", spec(FIXED = true));
}

/// The tile is padded with zeros, which are louder than any of the levels.
#[test]
fn the_peak_of_negative_levels() {
    let levels = Buffer::new(broken::Levels { peak: f32::NAN, decibels: vec![-9.0, -3.0, -6.0] });
    broken::Shader { levels: levels.clone() }.dispatch([1, 1, 1]);
    assert_eq!(levels.read().peak, 0.0);

    fixed::Shader { levels: levels.cast() }.dispatch([1, 1, 1]);
    assert_eq!(levels.read().peak, -3.0);
}
