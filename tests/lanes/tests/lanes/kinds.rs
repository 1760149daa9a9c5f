//! Each kind of operation gives the same bits in lanes.

use shader_runtime::prelude::*;

use crate::agree;

mod subgroups {
    shader_runtime::include_shader!("shaders/subgroups.comp.spv", lanes);
}
mod memory {
    shader_runtime::include_shader!("shaders/memory.comp.spv", lanes);
}
mod large {
    shader_runtime::include_shader!("shaders/large.comp.spv", lanes);
}
mod textured {
    shader_runtime::include_shader!("shaders/textured.frag.spv", lanes);
}
mod cutout {
    shader_runtime::include_shader!("../end-to-end/shaders/discard/cutout.frag.spv", lanes);
}
mod origin {
    shader_runtime::include_shader!("../end-to-end/shaders/stages/origin.frag.spv", lanes);
}

fn noise(count: u32) -> Vec<u8> {
    (1..=count).flat_map(|index| (index.wrapping_mul(2_654_435_761) >> 3).to_le_bytes()).collect()
}

#[test]
fn subgroups_of_every_size() {
    for size in [1, 2, 4, 8, 16, 32, 64, 128] {
        let results = agree(Options::new().subgroup_size(size), |options| {
            let shader = subgroups::Shader { out: Buffer::zeroed(3 * 72 * 80) };
            shader.dispatch_with([3, 1, 1], options);
            shader.out.read().results
        });
        assert_eq!(results[0].sums.y, 0.0);
        assert_eq!(results[1].words[0], 2_654_435_761);
    }
}

#[test]
fn narrow_types_addresses_and_atomics() {
    for threads in [1, 2] {
        let [.., counts] = agree(Options::new().threads(threads), |options| {
            let words = Buffer::<[u32]>::from_bytes(noise(97));
            let params = memory::Params { words: words.device_address() };
            let shader = memory::Shader { params, items: Buffer::zeroed(96 * 32), counts: Buffer::zeroed(20) };
            shader.dispatch_with([2, 1, 1], options);
            [words.to_bytes(), shader.items.to_bytes(), shader.counts.to_bytes()]
        });
        assert_ne!(counts, [0; 20]);
    }
}

#[test]
fn a_textured_render_of_an_odd_size() {
    let image = Image::from_bytes(Shape::d2(16, 16), Format::R8G8B8A8Unorm, &noise(256)).with_mips();
    let samplers = [Sampler::trilinear(), Sampler::trilinear().address(AddressMode::MirroredRepeat)];
    let shader = textured::Shader { textures: samplers.map(|sampler| image.sampled(sampler)) };
    let input_at = |x, y| textured::Input {
        uv: vec2(x as f32, y as f32) * (0.01 * y as f32),
        layer: (x / 3 % 2) as i32,
        ..Default::default()
    };
    let pixels = agree(Options::new(), |options| {
        shader.render_with([19, 13], input_at, options).pixels().map(|pixel| pixel.copied()).collect::<Vec<_>>()
    });
    assert_eq!(pixels.iter().filter(|pixel| pixel.is_none()).count(), 3 * 13);
}

#[test]
fn operations_out_of_line() {
    let before = || Buffer::new(large::Data { values: (0..20).map(|index| Vec4::splat(index as f32 - 3.5)).collect() });
    let after = agree(Options::new(), |options| {
        let shader = large::Shader { data: before() };
        shader.dispatch_with([1, 1, 1], options);
        shader.data.read()
    });
    assert_ne!(after, before().read());
}

#[test]
fn samples_after_a_discard() {
    let levels = Image::from_positions(Shape::d2(8, 8).with_levels(4), Format::R32Sfloat, |at| at.level as f32);
    for mode in 0..=4 {
        let (_, survivors) = agree(Options::new(), |options| {
            let (levels, push) = (levels.sampled(Sampler::trilinear()), cutout::Push { mode });
            let shader = cutout::Shader { levels, counter: Buffer::zeroed(4), push };
            (shader.render_with([4, 4], |_, _| Default::default(), options), shader.counter.read().survivors)
        });
        assert_eq!(survivors, if mode == 4 { 0 } else { 15 });
    }
}

#[test]
fn the_origin_of_opengl() {
    let frame = agree(Options::new(), |options| {
        origin::Shader::default().render_with([5, 7], |_, _| Default::default(), options)
    });
    assert_eq!(frame.pixel(4, 0).unwrap().facts, vec3(4.0, 6.0, 1.0));
}
