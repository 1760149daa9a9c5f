//! Runs two of glslang's tests: float16Fetch.frag, which has every image instruction on every
//! dimension, and the bit operations of bitops.int8int16.frag.

use shader_runtime::prelude::*;

mod fetch {
    shader_runtime::include_shader!("../../../shared/reference/float16Fetch.frag.spv");
}
mod bitops {
    shader_runtime::include_shader!("../../../shared/reference/bitops.int8int16.frag.spv");
}

const COLOR: Vec4 = vec4(0.25, 0.5, 0.75, 1.0);

fn shader(color: Vec4) -> fetch::Shader {
    let image = |shape: Shape| Image::solid(shape, Format::R16G16B16A16Sfloat, color).with_mips();
    let (line, square, cube) = (Shape::d1(8), Shape::d2(8, 8), Shape::cube(8));
    let (lines, squares, cubes) = (line.with_layers(2), square.with_layers(2), cube.with_layers(12));
    let (volume, buffer) = (Shape::d3(8, 8, 8), Shape::buffer(8));
    let (samples, layered_samples) = (square.with_samples(4), squares.with_samples(4));

    let mut shader = fetch::Shader::default();
    let sampled = [line, square, volume, square, cube, buffer, samples, lines, squares, cubes, layered_samples];
    for (binding, shape) in (0..).zip(sampled) {
        assert!(shader.bind(0, binding, 0, image(shape).sampled(Sampler::trilinear())));
    }
    for (binding, shape) in (11..).zip([line, square, square, cube, lines, squares, cubes]) {
        let depths = Image::solid(shape, Format::D32Sfloat, 0.5).with_mips();
        assert!(shader.bind(0, binding, 0, depths.sampled(Sampler::shadow(CompareOp::Less))));
    }
    let plain = [line, square, volume, square, cube, lines, squares, cubes, buffer, samples, layered_samples];
    for (binding, shape) in (0..).zip(plain) {
        // Pixels read back each other's sums, which a format that clamps keeps finite.
        assert!(
            shader.bind(1, binding, 0, Image::solid(shape, Format::R16G16B16A16Unorm, color))
                && shader.bind(2, binding, 0, image(shape))
        );
    }
    (shader.s, shader.s_shadow) = (Sampler::trilinear(), Sampler::shadow(CompareOp::Less));
    (shader.subpass, shader.subpass_ms) = (image(square), image(samples));
    shader
}

/// Coordinates that move by one texel from column to column.
fn input(x: u32) -> fetch::Input {
    let c4 = vec4(0.125 * (x + 1) as f32, 0.25, 0.5, 0.75);
    let f16c4 = F16Vec4::from(c4.to_array().map(f16::from_f32));
    let (c1, c2, c3, f16c1, f16c2, f16c3) = (c4.x, c4.xy(), c4.xyz(), f16c4.x, f16c4.xy(), f16c4.xyz());
    fetch::Input { c1, c2, c3, c4, f16c1, f16c2, f16c3, f16c4, ..Default::default() }
}

fn wide(texel: F16Vec4) -> Vec4 {
    texel.to_array().map(f32::from).into()
}

#[test]
fn helpers_add_up_their_texels() {
    let shader = shader(COLOR);
    let mut call = shader.invocation();
    call.input = input(0);
    assert_close!(wide(call.test_image_load()), COLOR * 11.0, abs = 1e-3);
    assert_eq!(wide(call.test_subpass_load()), COLOR * 2.0);
    assert_eq!(wide(call.test_texel_fetch()), COLOR * 9.0);
    assert_eq!((call.test_texture_query_levels(), call.test_texture_samples()), (13 * 4, 2 * 4));
}

#[test]
fn main_sums_lookups_and_stores_part_of_the_sum() {
    let render = |color| {
        let shader = shader(color);
        let frame = shader.render([3, 3], |x, _| input(x));
        (frame.pixel(0, 0).unwrap().frag_color, shader.i2d.get::<Vec4>([0, 0]))
    };
    // Without colour, only comparisons and sizes count. Each lookup of a solid image adds to that.
    let ((black, stored), (lit, _)) = (render(Vec4::splat(0.0)), render(COLOR));
    assert_eq!(stored, Vec4::splat(1.0));
    assert!(all(greater_than(lit, black)) && !any(is_inf(lit)), "{black:?}, {lit:?}");
}

#[test]
fn narrow_bit_operations_take_any_operands() {
    for (a, b) in (i8::MIN..=i8::MAX).flat_map(|a| [i8::MIN, -1, 0, 7, 8, i8::MAX].map(|b| (a, b))) {
        assert_eq!(catch(|| bitops::bit_ops8(a, b)), Ok(()));
        assert_eq!(catch(|| bitops::bit_ops16(i16::from(a) << 8, b.into())), Ok(()));
    }
}
