//! What vertices and fragments are given.

use shader_runtime::draw::{Draw, Topology, VertexBuffer};
use shader_runtime::prelude::*;

use super::{FRAG, VERT, floats, pixels, vert};

mod given {
    shader_runtime::include_shader!("shaders/drawing/inputs.frag.spv");
}
mod level {
    shader_runtime::include_shader!("shaders/drawing/level.frag.spv");
}
mod offset {
    shader_runtime::include_shader!("shaders/drawing/offset.frag.spv", pedantic);
}
mod wide_vert {
    shader_runtime::include_shader!("shaders/drawing/wide.vert.spv");
}
mod wide_frag {
    shader_runtime::include_shader!("shaders/drawing/wide.frag.spv");
}

#[test]
fn interpolation_is_right_on_a_triangle_that_passes_behind_the_eye() {
    // A floor one below the eye, whose far corners lie on the grid. At the point that a pixel sees, w is 1 / y.
    let corners = [vec3(-48.0, 1.0, 32.0), vec3(0.0, 1.0, -20.0), vec3(48.0, 1.0, 32.0)];
    let vertices = corners
        .map(|it| vert::Input { position: vec4(it.x, it.y, it.z - 0.5, it.z), value: vec4(it.x, it.z, 0.0, 0.0) });
    let (targets, ids) = ([(); 2].map(|()| floats([16, 16])), Image::new([16, 16], Format::R8G8Sint));
    let by_hand = Image::new([16, 16], Format::R32G32Sfloat);
    let pass = Draw::new().color(0, &targets[0]).color(1, &targets[1]).color(2, &by_hand).color(3, &ids);
    pass.draw_indexed(VERT, &given::Shader {}, &vertices, &[0, 0, 0, 0, 1, 2]);

    for pixel @ [column, row] in pixels(&ids).filter(|&[_, row]| row >= 8) {
        let centre = vec2(column as f32, row as f32) + 0.5;
        let (x, w) = (centre.x / 8.0 - 1.0, 1.0 / (centre.y / 8.0 - 1.0));
        // Without perspective, each vertex's weight is that with it times its own w over the pixel's.
        let weights = inverse(mat3(corners[0], corners[1], corners[2])) * vec3(x * w, 1.0, w);
        let linear = (0..3).fold(Vec2::ZERO, |sum, at| sum + corners[at].xz() * (weights[at] * corners[at].z / w));
        let [interpolated, coordinates] = targets.each_ref().map(|target| target.get::<Vec4>(pixel));
        assert!(distance(interpolated.xy(), vec2(x * w, w)) < 1e-3 * w, "{interpolated:?} at {pixel:?}");
        assert!(
            distance(interpolated.zw(), linear) < 1e-3 * length(linear),
            "{interpolated:?} at {pixel:?}, not {linear:?}"
        );
        assert!(distance(coordinates, vec4(centre.x, centre.y, 1.0 - 0.5 / w, 1.0 / w)) < 1e-3, "{coordinates:?}");
        assert!(distance(by_hand.get::<Vec2>(pixel), interpolated.xy()) < 1e-4);
        assert_eq!(ids.get::<IVec2>(pixel), ivec2(1, 1));
    }
    assert_eq!(ids.get::<IVec2>([8, 7]), IVec2::ZERO, "the sky is above the horizon");
}

#[test]
fn a_lone_pixel_samples_the_level_that_its_helpers_give() {
    let levels = Image::from_positions(Shape::d2(64, 64).with_levels(7), Format::R32Sfloat, |at| at.level as f32);
    // It covers the centre of pixel (1, 1) alone, and a pixel spans eight texels.
    let corners = [vec2(1.25, 1.25), vec2(1.25, 2.0), vec2(2.0, 1.25)];
    let vertices =
        corners.map(|at| vert::Input { position: (at / 2.0 - 1.0).extend(0.0).extend(1.0), value: (at / 8.0).xyxy() });
    let target = Image::new([4, 4], Format::R32Sfloat);
    Draw::new().color(0, &target).draw(
        VERT,
        &level::Shader { levels: levels.sampled(Sampler::trilinear()) },
        &vertices,
    );
    for pixel in pixels(&target) {
        assert_close!(target.get::<f32>(pixel), if pixel == [1, 1] { 3.0 } else { 0.0 });
    }
}

#[test]
fn a_buffer_replaces_only_its_own_locations_of_typed_vertices() {
    let target = floats([2, 2]);
    let colors = VertexBuffer::new(&[9, 255, 0, 51], 0).attribute(1, Format::B8G8R8Unorm, 1);
    Draw::new().color(0, &target).vertex_buffer(colors).draw(VERT, FRAG, &super::cover(0.0, Vec4::ZERO));
    assert_eq!(target.get::<Vec4>([1, 1]), vec4(0.2, 0.0, 1.0, 1.0));
}

#[test]
fn every_width_and_shape_arrives_in_the_layer_of_its_instance() {
    let formats = [Format::R32G32B32A32Sfloat, Format::R32G32B32A32Uint, Format::R16G16Sfloat];
    let targets = formats.map(|format| Image::new(Shape::d2(3, 3).with_layers(2), format));
    let matrices = [0.0, 1.0, 2.0].map(|instance| mat2(vec2(0.5, instance), vec2(3.0, 4.0 + instance)));
    let pass = (0..).zip(&targets).fold(Draw::new(), |pass, (location, target)| pass.color(location, target));
    let pass = pass.per_instance(0, &matrices).per_instance(2, &[uvec2(0, 0), uvec2(u32::MAX, 1), uvec2(5, 6)]);
    pass.first_instance(1).instances(2).draw_buffers(&wide_vert::Shader {}, &wide_frag::Shader {}, 7..10);
    for (layer, numbers) in [(0, uvec2(u32::MAX, 1)), (1, uvec2(5, 6))] {
        let [floats, integers, halves] = targets.each_ref().map(|target| target.layer(layer));
        let instance = layer as f32 + 1.0;
        assert!(distance(floats.get([2, 2]), vec4(1.0, 4.0 + instance, -7.0, layer as f32)) < 1e-3);
        assert_eq!(integers.get::<UVec4>([2, 2]), uvec4(numbers.x, numbers.y, 0x7fa0_0001, layer + 1));
        assert_eq!(halves.get::<Vec2>([2, 2]), vec2(0.5, instance));
    }
}

#[test]
fn an_offset_counts_in_a_branch_that_part_of_the_quad_takes() {
    let target = Image::new([2, 2], Format::R32Sfloat);
    let columns = super::cover(0.0, Vec4::ZERO).map(|it| vert::Input { value: it.position + 1.0, ..it });
    Draw::new().color(0, &target).draw(VERT, &offset::Shader {}, &columns);
    assert_eq!(target.get::<f32>([0, 1]), 0.75);
}

#[test]
fn a_point_has_the_very_values_of_its_vertex() {
    let (target, value) = (floats([1, 1]), vec4(f32::INFINITY, f32::MIN, 1e-40, 0.1));
    Draw::new().color(0, &target).topology(Topology::PointList).draw(
        VERT,
        FRAG,
        &[vert::Input { position: Vec4::W, value }],
    );
    assert_eq!(target.get::<Vec4>([0, 0]), value);
}
