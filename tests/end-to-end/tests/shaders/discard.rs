//! After `OpKill`, a pixel goes on as a helper for its neighbours, has no effect, and ends.

use shader_runtime::prelude::*;

mod cutout {
    shader_runtime::include_shader!("shaders/discard/cutout.frag.spv", strict);
}
mod slope {
    shader_runtime::include_shader!("shaders/discard/slope.wgsl.spv");
}

/// The level that each pixel of two quads has sampled, and how many pixels have counted themselves.
fn render(mode: i32) -> (Vec<Option<f32>>, u32) {
    let levels = Image::from_positions(Shape::d2(8, 8).with_levels(4), Format::R32Sfloat, |at| at.level as f32);
    let shader = cutout::Shader {
        levels: levels.sampled(Sampler::trilinear()),
        counter: Buffer::zeroed(4),
        push: cutout::Push { mode },
    };
    let frame = shader.render([4, 2], |_, _| Default::default());
    (frame.pixels().map(|pixel| Some(pixel?.level)).collect(), shader.counter.read().survivors)
}

#[test]
fn neighbours_keep_their_level_wherever_the_discard_is() {
    let mut expected = vec![Some(2.0); 8];
    expected[0] = None;
    for mode in 0..4 {
        assert_eq!(render(mode), (expected.clone(), 7), "mode {mode}");
    }
}

#[test]
fn a_loop_that_only_a_discard_leaves_ends() {
    assert_eq!(render(4), (vec![None; 8], 0));
}

#[test]
fn wgsl_keeps_its_derivatives() {
    let frame = slope::Shader::default().render([2, 2], |_, _| Default::default());
    assert_eq!([0, 1].map(|x| frame.pixel(x, 0).map(|pixel| pixel.location0)), [None, Some(3.0)]);
}
