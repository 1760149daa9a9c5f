//! WGSL means what it says.

use shader_runtime::draw::{Cull, Draw};
use shader_runtime::prelude::*;
use shader_runtime::rays::{AccelerationStructure, Geometry, Instance};

mod plain {
    shader_runtime::include_shader!("shaders/plain.wgsl", spec(gain = 2.5));
}
mod wide {
    shader_runtime::include_shader!(
        "shaders/plain.wgsl",
        entry = "sum",
        spec(RADIUS = 2, 7 = -0.1, SHARP = true),
        strict
    );
}
mod tinted {
    shader_runtime::include_shader!("shaders/tinted.wgsl");
}
mod from_glsl {
    shader_runtime::include_shader!("../end-to-end/shaders/drawing/plain.frag.spv");
}
mod rays {
    shader_runtime::include_shader!("shaders/rays.wgsl", enable(ray_tracing), pedantic);
}
mod own_size {
    shader_runtime::include_shader!("shaders/own_size.wgsl");
}

#[test]
fn constants_that_nothing_uses_are_kept_and_untyped_ones_are_i32_or_f32() {
    assert_eq!((plain::LIMIT, plain::ALSO_77, plain::TINT), (77_u32, 77_u32, vec3(0.5, 0.25, 1.0)));
    assert_eq!((plain::MAX_TAPS, plain::HALF, plain::CORNER), (16_i32, 0.5_f32, ivec2(1, -1)));
    assert_eq!((plain::WEIGHTS, plain::TURN), ([0.25_f32, 0.5, 0.25], mat2(Vec2::Y, -Vec2::X)));
}

#[test]
fn an_override_is_set_by_name_or_id_and_others_follow_it() {
    assert_eq!((plain::WIDTH, plain::sum::LOCAL_SIZE, plain::amplified(3.0)), (3, [3, 1, 1], 7.5));
    assert_eq!((wide::WIDTH, wide::LOCAL_SIZE, wide::GAIN, wide::amplified(2.0)), (5, [5, 1, 1], -0.1, -0.4));
}

#[test]
fn workgroup_memory_starts_as_zero() {
    let shader = wide::Shader { sums: Buffer::zeroed(20) };
    shader.dispatch([1, 1, 1]);
    assert_eq!(shader.sums.read(), [2; 5]);
}

#[test]
fn a_line_after_an_override_keeps_its_number() {
    let fault = catch(|| wide::Shader { sums: Buffer::zeroed(4) }.dispatch([1, 1, 1])).unwrap_err();
    assert!(fault.to_string().starts_with("plain.wgsl:51: "), "{fault}");
}

#[test]
fn a_pointer_is_a_reference_whatever_the_callers_do() {
    let mut state = 1;
    assert_eq!((plain::next(&mut state), plain::peek(&mut state), plain::once(1)), (3, 6, 3));
}

#[test]
fn y_is_not_flipped() {
    let output = plain::corner::Shader::default().run(plain::corner::Input { at: vec2(0.25, 0.5) });
    assert_eq!(output.gl_position, vec4(0.25, 0.5, 0.0, 1.0));
}

#[test]
fn a_division_by_zero_is_the_dividend() {
    assert_eq!(wide::ratio(8, 0), 8 + 4);
}

#[test]
fn a_constant_of_the_shader_wins_over_the_generated_one() {
    assert_eq!(own_size::LOCAL_SIZE, 4);
}

#[test]
fn a_draw_with_y_up_is_webgpus_picture_with_a_fragment_shader_of_any_language() {
    let (target, tint) = (Image::new([4, 4], Format::R32G32B32A32Sfloat), vec4(0.1, 0.2, 0.3, 0.4));
    let (pass, vert) = (Draw::new().color(0, &target).y_up().cull(Cull::Back), tinted::vs::Shader {});
    let vertices = [tinted::vs::Input { tint, ..Default::default() }; 3];
    pass.draw(&vert, &tinted::fs::Shader {}, &vertices);
    assert_eq!([[2, 0], [2, 3]].map(|pixel| target.get::<Vec4>(pixel)), [vec4(0.1, 0.2, 2.5, 0.5), Vec4::ZERO]);
    pass.draw(&vert, &from_glsl::Shader {}, &vertices);
    assert_eq!(target.get::<Vec4>([2, 0]), tint);
}

#[test]
fn a_ray_query_confirms_a_triangle_and_generates_a_hit() {
    let triangle =
        Geometry::triangles(&[vec3(-1.0, -1.0, 4.0), vec3(-1.0, 3.0, 4.0), vec3(1.0, -1.0, 4.0)], &[0, 1, 2]);
    let cube = Geometry::boxes(&[[vec3(9.0, -1.0, 2.0), vec3(11.0, 1.0, 3.0)]]);
    let scene =
        AccelerationStructure::new([Instance::new([triangle.opaque(false)]).custom_index(5), Instance::new([cube])]);
    let shader = rays::Shader { scene, hits: Buffer::zeroed(48) };
    shader.dispatch([1, 1, 1]);
    assert_eq!(shader.hits.read(), [vec4(1.0, 4.0, 5.0, 0.5), vec4(2.0, 2.5, 0.0, 0.0), Vec4::ZERO]);
}
