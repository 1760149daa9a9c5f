//! Instructions that need a stage or an input which cases lack. The expected values follow from the specification.

use shader_runtime::prelude::*;

mod streams {
    shader_runtime::include_shader!("shaders/streams.spv");
}
mod interpolated {
    shader_runtime::include_shader!("shaders/interpolated.frag.spv");
}

#[test]
fn each_stream_has_strips_of_its_own() {
    let strips = streams::Shader::default().run(Default::default());
    let numbers = |stream| -> Vec<Vec<u32>> {
        let own = strips.iter().filter(|strip| strip.stream == stream);
        own.map(|strip| strip.vertices.iter().map(|vertex| vertex.number).collect()).collect()
    };
    assert_eq!([0, 1].map(numbers), [vec![], vec![vec![1, 2], vec![3, 4]]]);
}

#[test]
fn an_input_is_interpolated_within_its_pixel() {
    let ramp = |x, y| interpolated::Input { ramp: 8.0 * x as f32 + 64.0 * y as f32 };
    let frame = interpolated::Shader::default().render([2, 2], ramp);
    // The only sample is at the centre, and so is the centroid of a pixel that is covered.
    let seen = |x, y| frame.pixel(x, y).unwrap().seen;
    assert_eq!(seen(1, 0), vec4(8.0, 8.0, 8.0 - 4.0 + 16.0, 8.0 + 3.5 - 32.0));
    assert_eq!(seen(0, 1), vec4(64.0, 64.0, 64.0 - 4.0 + 16.0, 64.0 + 3.5 - 32.0));
}
