//! What reaches the targets.

use fastrand::Rng;
use shader_runtime::draw::{Blend, DepthOnly, Draw, FragmentShader, Stencil, StencilOp};
use shader_runtime::prelude::*;

use super::{FRAG, VERT, cover, floats, pixels, vert};

mod early {
    shader_runtime::include_shader!("shaders/drawing/early.frag.spv");
}
mod late {
    shader_runtime::include_shader!("shaders/drawing/late.frag.spv");
}

const ONES: Vec4 = Vec4::splat(1.0);

#[test]
fn draws_add_up_and_blend_in_linear_light() {
    let target = Image::solid([1, 1], Format::B8G8R8A8Srgb, vec4(0.0, 0.0, 1.0, 0.0));
    let pass = Draw::new().color(0, &target).blend(0, Blend::alpha());
    pass.draw(VERT, FRAG, &cover(0.0, vec4(1.0, 0.0, 0.0, 0.5)));
    assert_eq!(target.to_bytes(), [188, 0, 188, 128]);
    pass.write_mask(0, [false, true, false, false]).draw(VERT, FRAG, &cover(0.0, ONES));
    assert_eq!(target.to_bytes(), [188, 255, 188, 128]);
}

#[test]
fn a_draw_to_one_level_of_one_face_leaves_the_rest() {
    let cube = Image::new(Shape::cube(6).with_levels(3), Format::R8Unorm);
    Draw::new().color(0, &cube.levels(1..).layer(4)).draw(VERT, FRAG, &cover(0.0, ONES));
    let expected = Image::from_positions(cube.shape(), Format::R8Unorm, |at| f32::from((at.level, at.layer) == (1, 4)));
    assert_eq!(cube.to_bytes(), expected.to_bytes());
}

/// Draws one triangle into a pixel whose depth is 0.5. It gives whether the colour is written, and the depth.
fn over_half(shader: &impl FragmentShader, depth: f32, value: Vec4) -> (bool, f32) {
    let (color, target) = (floats([1, 1]), Image::solid([1, 1], Format::D32Sfloat, 0.5_f32));
    Draw::new().color(0, &color).depth(&target, CompareOp::Less).draw(VERT, shader, &cover(depth, value));
    (color.get::<Vec4>([0, 0]) == value, target.get([0, 0]))
}

#[test]
fn only_early_tests_spare_a_hidden_fragment_its_effects_and_outlast_a_discard() {
    let (early, late) = (early::Shader { counter: Buffer::zeroed(4) }, late::Shader { counter: Buffer::zeroed(4) });
    assert_eq!([over_half(&early, 0.75, ONES), over_half(&late, 0.75, ONES)], [(false, 0.5); 2]);
    assert_eq!((early.counter.read().shaded, late.counter.read().shaded), (0, 1));
    assert_eq!([over_half(&early, 0.25, ONES), over_half(&late, 0.25, ONES)], [(true, 0.25); 2]);
    // The first value discards, and the second clears the sample mask.
    for value in [vec4(-1.0, 1.0, 1.0, 1.0), vec4(1.0, -1.0, 1.0, 1.0)] {
        assert_eq!([over_half(&early, 0.25, value), over_half(&late, 0.25, value)], [(false, 0.25), (false, 0.5)]);
    }
}

#[test]
fn depth_and_stencil_need_no_fragment_shader_and_keep_each_other() {
    let target = Image::solid([3, 3], Format::D16UnormS8Uint, 1.0_f32);
    target.stencil().fill(6_u32);
    let counting = Stencil::new(CompareOp::Always, 0).pass(StencilOp::IncrementAndClamp);
    let pass = Draw::new().depth(&target, CompareOp::Less).stencil(&target, counting).depth_bias(3.0, 0.0);
    pass.instances(2).draw(VERT, &DepthOnly, &cover(0.0, ONES));
    assert_eq!(target.to_bytes(), [3, 0, 7].repeat(9));
    target.fill(1.0_f32);
    assert_eq!(target.to_bytes(), [255, 255, 7].repeat(9));
}

#[test]
fn the_picture_has_the_same_bits_on_any_threads_and_in_any_order() {
    let mut rng = Rng::with_seed(1);
    let mut vector = || Vec4::from([(); 4].map(|()| rng.f32()));
    let vertex =
        |_| vert::Input { position: vector() * vec4(2.4, 2.4, 1.0, 1.0) - vec4(1.2, 1.2, 0.0, -0.6), value: vector() };
    let vertices: Vec<_> = (0..300).map(vertex).collect();
    let picture = |options: Options| {
        let (color, depth) = (floats([9, 150]), Image::solid([9, 150], Format::D32Sfloat, 1.0_f32));
        let pass = Draw::new().color(0, &color).blend(0, Blend::alpha()).depth(&depth, CompareOp::Less);
        pass.options(&options).draw(VERT, FRAG, &vertices);
        assert!(pixels(&color).filter(|&pixel| color.get::<Vec4>(pixel).w > 0.0).count() > 1000);
        [color.to_bytes(), depth.to_bytes()]
    };
    let plain = picture(Options::new());
    assert!(picture(Options::new().threads(3)) == plain && picture(Options::new().threads(2).shuffle(5)) == plain);
}

#[test]
fn draws_on_two_threads_keep_to_their_scissors() {
    let target = Image::new([6, 256], Format::R32Sfloat);
    let count_in = |left| {
        let pass = Draw::new().color(0, &target).blend(0, Blend::additive()).scissor([left, 0], [3, 256]);
        (0..20).for_each(|_| pass.draw(VERT, FRAG, &cover(0.0, ONES)));
    };
    std::thread::scope(|scope| (scope.spawn(|| count_in(0)), count_in(3)).1);
    assert!(pixels(&target).all(|pixel| target.get::<f32>(pixel) == 20.0));
}
