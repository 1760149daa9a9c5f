//! What doesn't fit is a panic that names both sides, before anything is drawn.

use shader_runtime::draw::{Blend, BlendFactor, BlendOp, DepthOnly, Draw, Stencil, VertexBuffer};
use shader_runtime::prelude::*;

use super::{FRAG, VERT, cover};

mod mismatched {
    shader_runtime::include_shader!("shaders/drawing/mismatched.frag.spv");
}
mod cells {
    shader_runtime::include_shader!("shaders/drawing/cells.frag.spv");
}
mod wide {
    shader_runtime::include_shader!("shaders/drawing/wide.vert.spv");
}
mod no_varyings {
    shader_runtime::include_shader!("shaders/drawing/bindless.vert.spv");
}

const SIZE: [u32; 2] = [2, 2];

/// The message of a draw that starts with one good target, which must stay blank.
#[track_caller]
fn refusal(draw: impl FnOnce(Draw)) -> String {
    let target = Image::new(SIZE, Format::R8G8B8A8Unorm);
    let message = crate::panic_of(|| draw(Draw::new().color(0, &target)));
    assert_eq!(target.to_bytes(), [0; 16]);
    message
}

#[track_caller]
fn with_state(state: impl FnOnce(Draw) -> Draw) -> String {
    refusal(|pass| state(pass).draw(VERT, FRAG, &cover(0.0, Vec4::splat(1.0))))
}

#[test]
fn a_varying_needs_an_output_of_its_location_and_type() {
    assert_eq!(
        refusal(|pass| pass.draw(VERT, &mismatched::Shader {}, &[])),
        "the input `counts` (ivec4 at location 1) of mismatched.frag isn't fed by plain.vert, \
         whose output `linear_value` (vec4 at location 1) has another type"
    );
    assert_eq!(
        refusal(|pass| pass.draw_buffers(&no_varyings::Shader::default(), FRAG, 0..3)),
        "the input `value` (vec4 at location 0) of plain.frag isn't fed by bindless.vert, \
         which writes to no location"
    );
}

#[test]
fn a_target_must_fit_its_output() {
    let image = |format| Image::new(SIZE, format);
    assert_eq!(
        with_state(|pass| pass.color(0, &image(Format::R32Uint))),
        "the target at location 0, which is in R32_UINT, has unsigned integer texels, \
         which don't fit the output `color` (vec4 at location 0) of plain.frag"
    );
    assert_eq!(
        refusal(|pass| pass.draw(VERT, &cells::Shader::default(), &[])),
        "the target at location 0, which is in R8G8B8A8_UNORM, needs green from cells.frag, which writes \
         `cell` (float at location 0); `write_mask` leaves a component as it is"
    );
    let only_red = |pass: Draw| pass.write_mask(0, [true, false, false, false]).blend(0, Blend::alpha());
    assert!(
        refusal(|pass| only_red(pass).draw(VERT, &cells::Shader::default(), &[])).contains("needs alpha for its blend")
    );
    assert!(refusal(|pass| pass.draw(VERT, &DepthOnly, &[])).contains("has no output of `DepthOnly`"));

    let dual = Blend::new(BlendFactor::One, BlendFactor::Src1Color, BlendOp::Add);
    let multisampled = Image::new(Shape::d2(2, 2).with_samples(4), Format::R8G8B8A8Unorm);
    for (message, part) in [
        (with_state(|pass| pass.blend(0, dual)), "needs a second source's red for its blend"),
        (with_state(|pass| pass.color(1, &image(Format::R8Unorm))), "location 1, which is in R8_UNORM, has no output"),
        (with_state(|pass| pass.color(0, &multisampled)), "is multisampled, but a draw has only one sample"),
        (with_state(|pass| pass.color(0, &image(Format::D16Unorm))), "can't hold colours"),
        (with_state(|pass| pass.color(1, &Image::default())), "the target at location 1 is unbound"),
        (with_state(|pass| pass.depth(&image(Format::R32Sfloat), CompareOp::Less)), "R32_SFLOAT, which has no depth"),
        (with_state(|pass| pass.depth(&Image::new([2, 3], Format::D16Unorm), CompareOp::Less)), "they need one size"),
        (
            with_state(|pass| pass.stencil(&image(Format::D32Sfloat), Stencil::new(CompareOp::Less, 0))),
            "has no stencil",
        ),
    ] {
        assert!(message.contains(part), "{message}");
    }
}

#[test]
fn nothing_is_read_past_the_vertices() {
    let vertices = cover(0.0, Vec4::splat(1.0));
    let indexed = |last| refusal(|pass| pass.draw_indexed(VERT, FRAG, &vertices, &[0, 1, 2, 0, 1, last]));
    assert_eq!(indexed(3), "the indices have 3, but there are only 3 vertices");
    assert_eq!(
        indexed(u32::MAX),
        "the indices have 4294967295, but there are only 3 vertices, and only a strip or a fan restarts"
    );
    let below = refusal(|pass| pass.draw_buffers_indexed(VERT, FRAG, &[2, 1, 0], -1));
    assert_eq!(below, "the index 0 plus the base -1 is no vertex");
    assert_eq!(
        with_state(|pass| pass.per_instance(1, &[Vec4::ZERO; 2]).instances(3)),
        "the input `value` (vec4 at location 1) of plain.vert ends at byte 48 for instance 2, \
         but its vertex buffer has only 32 bytes"
    );
    let buffer = |format| VertexBuffer::new(&[0; 64], usize::MAX).attribute(0, format, 0);
    assert!(with_state(|pass| pass.vertex_buffer(buffer(Format::R8Unorm))).contains("for vertex 2"));
    assert!(
        with_state(|pass| pass.vertex_buffer(buffer(Format::R8Sint))).contains("its attribute, which is in R8_SINT")
    );
    assert!(refusal(|pass| pass.draw_buffers(VERT, FRAG, 0..3)).contains("has no attribute in any vertex buffer"));
}

#[test]
fn a_state_that_vulkan_forbids_is_refused() {
    let depth = Image::new(SIZE, Format::D16Unorm);
    let in_layers = |_| {
        Draw::new().depth(&depth, CompareOp::Less).instances(2).draw(
            &wide::Shader {},
            &DepthOnly,
            &[Default::default(); 3],
        )
    };
    for (message, part) in [
        (with_state(|_| Draw::new()), "a draw needs a target, or else a viewport"),
        (with_state(|pass| pass.viewport([0.0; 2], [f32::NAN, 1.0])), "a viewport needs an area"),
        (with_state(|pass| pass.viewport([0.0; 2], [1e9, 1.0])), "must lie within ±65536"),
        (with_state(|pass| pass.depth_range(-1.0, 1.0)), "the depth range must lie within 0 and 1"),
        (with_state(|pass| pass.line_width(0.0)), "the line width must be above 0"),
        (with_state(|pass| pass.blend(1, Blend::alpha())), "for location 1, but no target there"),
        (with_state(|pass| pass.first_instance(2).instances(u32::MAX)), "more than their index can count"),
        (refusal(|pass| pass.draw_buffers(VERT, FRAG, 0..u32::MAX)), "this one has 4294967295"),
        (refusal(in_layers), "primitive 0 of instance 1 goes to layer 1, but the draw has only 1"),
    ] {
        assert!(message.contains(part), "{message}");
    }
}
