//! A draw gives the same bits in lanes.

use fastrand::Rng;
use shader_runtime::draw::{Draw, FragmentShader};
use shader_runtime::prelude::*;

use crate::agree;

macro_rules! shaders {
    ($($name:ident: $file:literal,)+) => {$(
        mod $name {
            shader_runtime::include_shader!(concat!("../end-to-end/shaders/drawing/", $file, ".spv"), lanes);
        }
    )+};
}

shaders! {
    vert: "plain.vert", plain: "plain.frag", inputs: "inputs.frag", level: "level.frag", late: "late.frag",
    table: "table.frag", tally: "tally.frag", wide_vert: "wide.vert", wide_frag: "wide.frag",
}

const SIZE: [u32; 2] = [23, 70];

/// Overlapping triangles of all sizes, some of them clipped.
fn triangles() -> Vec<vert::Input> {
    let mut rng = Rng::with_seed(2);
    let mut vector = || Vec4::from([(); 4].map(|()| rng.f32() * 2.0 - 1.0));
    let triangle = |number: i32| {
        let (centre, size) =
            (vector() * vec4(1.0, 1.0, 0.3, 0.0) + vec4(0.0, 0.0, 0.5, 1.0), 1.5 / (1 + number % 9) as f32);
        [(); 3].map(|()| vert::Input { position: centre + vector() * size, value: vector() + 0.6 })
    };
    (0..90).flat_map(triangle).collect()
}

fn targets(formats: &[Format], options: &Options) -> (Draw, Vec<Image>) {
    let images: Vec<_> = formats.iter().map(|&format| Image::new(SIZE, format)).collect();
    ((0..).zip(&images).fold(Draw::new().options(options), |pass, (at, image)| pass.color(at, image)), images)
}

fn agree_on_triangles(shader: &impl FragmentShader, formats: &[Format]) {
    let pictures = agree(Options::new().threads(2), |options| {
        let ((pass, images), depth) = (targets(formats, options), Image::solid(SIZE, Format::D24UnormS8Uint, 1.0_f32));
        pass.depth(&depth, CompareOp::Less).draw(&vert::Shader {}, shader, &triangles());
        images.iter().chain([&depth]).map(Image::to_bytes).collect::<Vec<_>>()
    });
    assert!(pictures[0].iter().filter(|&&byte| byte != 0).count() > 500);
}

#[test]
fn every_kind_of_input_and_target() {
    use Format::*;
    agree_on_triangles(&inputs::Shader {}, &[R32G32B32A32Sfloat, R32G32B32A32Sfloat, R32G32Sfloat, R8G8Sint]);
    for format in [R8G8B8A8Unorm, B8G8R8A8Srgb, R5G6B5UnormPack16, R16G16Unorm, A2B10G10R10UnormPack32] {
        agree_on_triangles(&plain::Shader {}, &[format]);
    }
    agree(Options::new(), |options| {
        let (pass, images) = targets(&[R32G32B32A32Sfloat, R32G32B32A32Uint, R16G16Sfloat], options);
        let vertex = wide_vert::Input { matrix: mat2(vec2(0.5, 1.5), vec2(2.5, 3.5)), ..Default::default() };
        pass.draw(&wide_vert::Shader {}, &wide_frag::Shader {}, &[vertex; 3]);
        images.iter().map(Image::to_bytes).collect::<Vec<_>>()
    });
}

#[test]
fn mip_levels_discards_and_atomics() {
    let texture =
        Image::from_fn([32, 32], Format::R8G8B8A8Unorm, |x, y| Vec4::splat((x * y % 7) as f32 / 6.0)).with_mips();
    for sampler in [Sampler::trilinear(), Sampler::linear()] {
        agree_on_triangles(&level::Shader { levels: texture.sampled(sampler) }, &[Format::R32Sfloat]);
    }
    let counting = late::Shader { counter: Buffer::zeroed(4) };
    agree_on_triangles(&counting, &[Format::R8G8B8A8Unorm]);
    let shaded = agree(Options::new(), |options| {
        let shader = late::Shader { counter: Buffer::zeroed(4) };
        targets(&[Format::R8Unorm], options).0.draw(&vert::Shader {}, &shader, &triangles());
        shader.counter.read().shaded
    });
    assert_eq!(counting.counter.read().shaded, 2 * shaded);
}

#[test]
fn the_fragments_of_a_pixel_take_turns_in_a_critical_section() {
    agree(Options::new(), |options| {
        let shader = tally::Shader { tally: Buffer::zeroed(4 * 9), push: tally::Push { row_length: 3 } };
        Draw::new().viewport([0.0; 2], [3.0; 2]).options(options).draw(&vert::Shader {}, &shader, &triangles());
        shader.tally.read().digits
    });
}

#[test]
fn a_fault_names_the_same_primitive_and_pixel() {
    let fault = agree(Options::new().threads(2), |options| {
        let (pass, shader) =
            (targets(&[Format::R32Sfloat], options).0, table::Shader { table: Buffer::zeroed(4 * 21) });
        catch(|| pass.draw(&vert::Shader {}, &shader, &triangles())).unwrap_err().to_string()
    });
    assert!(fault.contains(") of primitive "), "{fault}");
}
