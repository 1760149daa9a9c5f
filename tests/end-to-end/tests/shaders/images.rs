//! A value for each image instruction, worked out from textures whose texels are a formula.

use shader_runtime::prelude::*;

mod instructions {
    shader_runtime::include_shader!("shaders/images/instructions.frag.spv");
}

mod dimensions {
    shader_runtime::include_shader!("shaders/images/dimensions.frag.spv");
}

const SIDE: f32 = 16.0;
const UV: Vec2 = vec2(0.375, 0.625);

/// Each texel holds its column, row and level, or for a multisampled image its sample.
fn ramp(shape: Shape) -> Image {
    let texel = |at: Position| vec4(at.x as f32, at.y as f32, (at.level + at.sample) as f32, 1.0);
    Image::from_positions(shape, Format::R16G16B16A16Sfloat, texel)
}

/// What linear filters make of the ramp, away from its edges.
fn filtered(uv: Vec2, lod: f32, offset: Vec2) -> Vec4 {
    let in_level = |level: f32| (uv * SIDE / level.exp2() - 0.5 + offset).extend(level).extend(1.0);
    in_level(lod.floor()) * (1.0 - lod.fract()) + in_level(lod.floor() + 1.0) * lod.fract()
}

/// The depth of a texel in any level.
fn depth(x: u32, y: u32) -> f32 {
    (x + 16 * y) as f32 / 256.0
}

fn shader() -> instructions::Shader {
    let shape = Shape::d2(16, 16).with_levels(5);
    let depths = Image::from_positions(shape, Format::D32Sfloat, |at| depth(at.x, at.y));
    instructions::Shader {
        ramp: ramp(shape).sampled(Sampler::trilinear()),
        shadow: depths.sampled(Sampler::shadow(CompareOp::Less)),
        samples: ramp(Shape::d2(2, 2).with_samples(4)).into(),
        target: ramp(Shape::d2(5, 3)),
    }
}

/// The top left pixel of a quad whose steps are two texels wide and one high: level 1.
fn shade(shader: &instructions::Shader, reference: f32) -> instructions::Output {
    let input = |x: f32, y: f32| instructions::Input { uv: UV + vec2(2.0 * x, y) / SIDE, reference };
    let [top_left, ..] = shader.run_quad([input(0.0, 0.0), input(1.0, 0.0), input(0.0, 1.0), input(1.0, 1.0)]);
    top_left.unwrap()
}

fn wide(texel: F16Vec4) -> Vec4 {
    texel.to_array().map(f32::from).into()
}

fn narrow(at: Vec2) -> F16Vec2 {
    at.to_array().map(f16::from_f32).into()
}

#[test]
fn implicit_samples_take_their_level_from_the_quad() {
    let output = shade(&shader(), 0.0);
    assert_eq!(output.implicit, filtered(UV, 1.0, Vec2::splat(0.0)));
    assert_eq!(output.biased, filtered(UV, 0.25, vec2(-1.0, 0.0)));
    assert_eq!(output.clamped, filtered(UV, 2.0, Vec2::splat(0.0)));
    assert_eq!(output.projected, filtered(UV / 2.0, 0.0, Vec2::splat(0.0)));
}

#[test]
fn explicit_samples_take_a_level_or_gradients() {
    let shader = shader();
    let mut call = shader.invocation();
    assert_eq!(wide(call.at_level(narrow(UV), f16::from_f32(0.5))), filtered(UV, 0.5, vec2(1.0, -1.0)));
    let four_texels = vec2(0.6, 0.8) * 4.0 / SIDE;
    assert_close!(wide(call.with_gradients(UV, vec2(0.01, 0.0), four_texels)), filtered(UV, 2.0, Vec2::splat(0.0)));
    assert_eq!(wide(call.projected_at_level(vec4(1.5, 2.5, 9.0, 4.0), 1.0)), filtered(UV, 1.0, Vec2::splat(0.0)));
}

#[test]
fn comparisons_are_filtered() {
    // In level 1, `UV` is midway between columns 2 and 3 and rows 4 and 5. Three of those lie deeper.
    let (shader, reference) = (shader(), depth(2, 4));
    let output = shade(&shader, reference);
    assert_eq!((output.lit, output.projected_lit), (0.75, 0.75));
    let mut call = shader.invocation();
    assert_eq!(call.lit_at_level(UV.extend(depth(2, 5)), 1.0).to_f32(), 0.25);
    assert_eq!(call.projected_lit_at_level(UV.extend(depth(3, 4)).extend(1.0) * 2.0, 1.0).to_f32(), 0.5);
}

#[test]
fn gathers_go_round_the_footprint_from_the_bottom_left() {
    // The footprint is columns 5 and 6 and rows 9 and 10.
    let shader = shader();
    let mut call = shader.invocation();
    assert_eq!(wide(call.gather_green(narrow(UV))), vec4(10.0, 10.0, 9.0, 9.0));
    assert_eq!(wide(call.gather_cross(UV)), vec4(5.0 - 2.0, 5.0 + 1.0, 5.0, 5.0));
    assert_eq!(wide(call.gather_at_level(UV, 2.0)), vec4(1.0, 2.0, 2.0, 1.0));
    assert_eq!(wide(call.gather_lit(UV, depth(7, 9), ivec2(2, 0))), vec4(1.0, 1.0, 1.0, 0.0));
    assert_eq!(shade(&shader, 0.0).gathered, vec4(2.0, 3.0, 3.0, 2.0));
}

#[test]
fn texels_are_fetched_read_and_written() {
    let shader = shader();
    let mut call = shader.invocation();
    assert_eq!(wide(call.fetch(ivec2(3, 1), 2)), vec4(3.0, 2.0, 2.0, 1.0));
    assert_eq!(wide(call.fetch_sample(ivec2(1, 0), 3)), vec4(1.0, 0.0, 3.0, 1.0));
    let texel = call.load(ivec2(4, 2));
    assert_eq!(wide(texel), vec4(4.0, 2.0, 0.0, 1.0));
    call.store(ivec2(0, 1), texel);
    assert_eq!(shader.target.get::<Vec4>([0, 1]), wide(texel));
}

#[test]
fn queries_describe_the_image() {
    let shader = shader();
    let mut call = shader.invocation();
    assert_eq!((call.size_of_level(3), call.size_of_target()), (ivec2(16 >> 3, 16 >> 3), ivec2(5, 3)));
    assert_eq!((call.count_levels(), call.count_samples()), (5, 4));
    let mut shader = shader.clone();
    shader.ramp = shader.ramp.image().sampled(Sampler::trilinear().lod_range(0.0, 2.5));
    assert_eq!(shade(&shader, 0.0).lod, vec2(2.5, (2.0_f32 * 8.0).log2()));
}

#[test]
fn sparse_samples_report_a_missing_level() {
    let (shader, reference) = (shader(), depth(2, 4));
    let output = shade(&shader, reference);
    assert_eq!((output.sparse_implicit, output.sparse_lit), (filtered(UV, 1.0, Vec2::splat(0.0)), vec2(0.75, 1.0)));

    shader.ramp.image().levels(1..2).set_resident(false);
    shader.shadow.image().levels(1..2).set_resident(false);
    let output = shade(&shader, reference);
    assert_eq!((output.sparse_implicit, output.sparse_lit), (Vec4::splat(0.0), vec2(0.0, 0.0)));
    let mut call = shader.invocation();
    let [present, half] = [0.0, 0.5].map(|lod| call.sparse_at_level(UV, lod));
    assert_eq!((present.resident, wide(present.texel)), (true, filtered(UV, 0.0, Vec2::splat(0.0))));
    assert_eq!((half.resident, wide(half.texel)), (false, wide(present.texel) / 2.0));
    let [present, absent] = [0.0, 1.0].map(|lod| call.sparse_lit_at_level(UV.extend(depth(6, 9)), lod));
    assert_eq!((present.resident, present.texel.x.to_f32(), absent.resident), (true, 0.5, false));
}

#[test]
fn sparse_gathers_and_fetches_report_a_missing_region() {
    let shader = shader();
    for (resident, column) in [(true, 6.0), (false, 0.0)] {
        shader.ramp.image().set_region_resident([6, 8], [2, 4], resident);
        shader.shadow.image().set_region_resident([6, 8], [2, 4], resident);
        shader.target.set_region_resident([2, 1], [1, 1], resident);
        let mut call = shader.invocation();
        let unpack = |sparse: instructions::Sparse| (sparse.resident, wide(sparse.texel));
        let one = f32::from(u8::from(resident));
        assert_eq!(unpack(call.sparse_gather(UV)), (resident, vec4(5.0, column, column, 5.0)));
        assert_eq!(unpack(call.sparse_gather_lit(UV, depth(5, 9))), (resident, vec4(1.0, one, one, 0.0)));
        assert_eq!(unpack(call.sparse_fetch(ivec2(7, 11), 0)), (resident, vec4(7.0, 11.0, 0.0, 1.0) * one));
        assert_eq!(unpack(call.sparse_fetch(ivec2(8, 11), 0)), (true, vec4(8.0, 11.0, 0.0, 1.0)));
        assert_eq!(unpack(call.sparse_load(ivec2(2, 1))), (resident, vec4(2.0, 1.0, 0.0, 1.0) * one));
    }
}

#[test]
fn separate_images_and_samplers_are_picked_and_passed() {
    let layers = [2, 4, 8].map(|side| ramp(Shape::d2(side, side)));
    let shader = dimensions::Shader { layers, filters: [Sampler::nearest(), Sampler::linear()], ..Default::default() };
    let mut call = shader.invocation();
    assert_eq!(call.pick(2, 1, UV), vec4(8.0 * UV.x - 0.5, 8.0 * UV.y - 0.5, 0.0, 1.0));
    assert_eq!(call.pick(0, 0, UV), vec4(0.0, 1.0, 0.0, 1.0));
}

#[test]
fn rectangles_buffers_and_cube_arrays_have_their_own_coordinates() {
    let faces = Image::from_positions(Shape::cube(2).with_layers(12), Format::R32Sfloat, |at| at.layer as f32);
    let shader = dimensions::Shader {
        rectangle: ramp(Shape::d2(8, 8)).sampled(Sampler::linear()),
        table: ramp(Shape::buffer(9)).into(),
        probes: faces.sampled(Sampler::linear()),
        ..Default::default()
    };
    let mut call = shader.invocation();
    assert_eq!(call.look_up(8).x, 8.0);
    assert_eq!(call.in_texels(vec2(3.0, 6.25)), vec4(2.5, 5.75, 0.0, 1.0));
    assert_eq!(call.probe(vec3(0.0, -1.0, 0.0), 1.0).x, 6.0 + 3.0);
    // On the edge between +X and +Z.
    assert_eq!(call.probe(vec3(1.0, 0.0, 1.0), 0.0).x, (0.0 + 4.0) / 2.0);
}

#[test]
fn subpass_inputs_follow_the_pixel_and_helpers_write_nothing() {
    let (previous, counts) = (ramp(Shape::d2(3, 3).with_samples(2)), Image::new([6, 6], Format::R32Uint));
    let shader = dimensions::Shader { previous, counts, ..Default::default() };
    let frame = shader.render([3, 3], |_, _| Default::default());
    assert_eq!(frame.pixel(2, 1).unwrap().color, vec4(2.0, 1.0, 1.0, 1.0) + 1.0);
    assert_eq!([[0, 0], [3, 3], [4, 3]].map(|at| shader.counts.get::<u32>(at)), [9, 7, 0]);
}

#[test]
#[should_panic(expected = "`ramp`: set 0, binding 0 needs a 2D image with float texels, but has a cube image of 4x4")]
fn an_image_of_another_dimension_is_named() {
    let shader = instructions::Shader { ramp: ramp(Shape::cube(4)).sampled(Sampler::linear()), ..shader() };
    shader.invocation().count_levels();
}
