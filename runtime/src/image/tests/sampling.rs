use super::*;
use crate::memory::Atomic;

#[test]
fn address_modes_wrap_as_specified() {
    let expected = [
        (AddressMode::Repeat, [2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0]),
        (AddressMode::MirroredRepeat, [2, 2, 1, 0, 0, 1, 2, 2, 1, 0, 0]),
        (AddressMode::ClampToEdge, [0, 0, 0, 0, 0, 1, 2, 2, 2, 2, 2]),
        (AddressMode::ClampToBorder, [9, 9, 9, 9, 0, 1, 2, 9, 9, 9, 9]),
        (AddressMode::MirrorClampToEdge, [2, 2, 1, 0, 0, 1, 2, 2, 2, 2, 2]),
    ];
    for (mode, texels) in expected {
        let texture = numbered([3]).sampled(Sampler::nearest().address(mode).border(BorderColor::Float([9.0; 4])));
        let got = (-4..7).map(|i| lookup(&texture).at((i as f32 + 0.5) / 3.0).sample::<f32>() as i32);
        assert_eq!(got.collect::<Vec<_>>(), texels, "{mode:?}");
    }
}

#[test]
fn levels_blend_and_clamp() {
    let image = numbered(Shape::d2(4, 4).with_levels(3));
    let red = |sampler, lod| lookup(&image.sampled(sampler)).at(vec2(0.0, 0.0)).lod(lod).sample::<f32>();
    assert_eq!(red(Sampler::nearest().mip_filter(Filter::Linear), 1.25), 12500.0);
    assert_eq!(red(Sampler::nearest(), 0.5), 0.0);
    assert_eq!(red(Sampler::nearest().lod_bias(1.0), 0.0), 10000.0);
    assert_eq!(red(Sampler::nearest().lod_range(0.0, 1.0), 9.0), 10000.0);
    assert_eq!(red(Sampler::nearest(), 9.0), 20000.0);
}

#[test]
fn reductions_ignore_texels_without_weight() {
    let red = |reduction, y| {
        lookup(&numbered([2, 2]).sampled(Sampler::linear().reduction(reduction))).at(vec2(0.5, y)).sample::<f32>()
    };
    assert_eq!([red(Reduction::Min, 0.5), red(Reduction::Max, 0.5), red(Reduction::Max, 0.25)], [0.0, 11.0, 1.0]);
}

#[test]
fn reductions_hold_between_levels_and_under_either_filter() {
    let sampler = Sampler::nearest().mag_filter(Filter::Linear).mip_filter(Filter::Linear).reduction(Reduction::Max);
    let texture = numbered(Shape::d2(2, 2).with_levels(2)).sampled(sampler);
    let red = |lod| lookup(&texture).at(vec2(0.4, 0.4)).lod(lod).sample::<f32>();
    assert_eq!([red(0.0), red(0.25)], [11.0, 10000.0]);
}

#[test]
fn unnormalized_coordinates_count_texels_of_the_first_level() {
    let sampler = Sampler::linear().address(AddressMode::ClampToEdge).unnormalized();
    let texture = numbered(Shape::d2(4, 4).with_levels(3)).sampled(sampler);
    assert_eq!([vec2(1.75, 2.5), vec2(9.0, -3.0)].map(|at| lookup(&texture).at(at).sample::<f32>()), [21.25, 3.0]);
}

#[test]
fn one_level_still_has_two_filters() {
    let texture = numbered([2]).sampled(Sampler::nearest().min_filter(Filter::Linear));
    assert_eq!([0.0, 1.0].map(|lod| lookup(&texture).at(0.375).lod(lod).sample::<f32>()), [0.0, 0.25]);
}

#[test]
fn an_infinite_texel_spreads_only_where_it_has_weight() {
    let image = Image::from_fn([2], Format::R32Sfloat, |x, _| [f32::INFINITY, 1.0][x as usize]);
    let texture = image.sampled(Sampler::linear());
    assert_eq!([0.5, 0.75].map(|u| lookup(&texture).at(u).sample::<f32>()), [f32::INFINITY, 1.0]);
}

#[test]
fn anisotropy_samples_a_finer_level_along_the_longer_axis() {
    let stripes = Image::from_fn([16, 16], Format::R32Sfloat, |_, y| (y % 2) as f32).with_mips();
    let red = |sampler| {
        let (dx, dy) = (vec2(0.25, 0.0), vec2(0.0, 1.0 / 16.0));
        lookup(&stripes.sampled(sampler)).at(vec2(0.5, 1.5 / 16.0)).grad(dx, dy).sample::<f32>()
    };
    assert_eq!([red(Sampler::trilinear()), red(Sampler::trilinear().anisotropy(4.0))], [0.5, 1.0]);
}

#[test]
fn a_cube_has_no_seams() {
    let mut random = noise(3);
    let image = Image::from_positions(Shape::cube(3), Format::R32Sfloat, |_| (random() % 256) as f32);
    let texture = image.sampled(Sampler::linear());
    let red = |direction: [f32; 3]| lookup(&texture).at(Vec3::from(direction)).sample::<f32>();
    for case in 0..3 * 4 * 9 {
        // Two directions just either side of an edge, from one corner to the other.
        let (axis, signs, along) = (case % 3, case / 3 % 4, (case / 12) as f32 / 4.0 - 1.0);
        let [a, b] = [signs & 1, signs >> 1].map(|bit| 1.0 - 2.0 * bit as f32);
        let mut sides = [[along, a * 1.0001, b], [along, a, b * 1.0001]];
        sides.iter_mut().for_each(|side| side.rotate_right(axis));
        assert!((red(sides[0]) - red(sides[1])).abs() < 0.1, "{sides:?}");
    }
}

#[test]
fn the_fast_path_gives_the_same_bits() {
    let mut random = noise(4);
    let bytes: Vec<u8> = (0..5 * 3 * 2 * 4).map(|_| random() as u8).collect();
    let modes = [AddressMode::Repeat, AddressMode::MirroredRepeat, AddressMode::ClampToBorder];
    for (format, mode) in [Format::R8G8B8A8Unorm, Format::R8G8B8A8Srgb].into_iter().cycle().zip(modes) {
        let image = Image::from_bytes(Shape::d2(5, 3).with_layers(2), format, &bytes);
        let swapped = image.swizzled([Swizzle::G, Swizzle::R, Swizzle::B, Swizzle::A]);
        let [fast, general] = [image, swapped].map(|image| image.sampled(Sampler::linear().address(mode)));
        for _ in 0..500 {
            let at = Vec3::from([(); 3].map(|()| (random() % 4000) as f32 / 1000.0 - 1.5));
            let [fast, general] = [&fast, &general].map(|t| lookup(t).at(at).offset(ivec2(1, -2)).sample::<Vec4>());
            assert_eq!(fast, vec4(general.y, general.x, general.z, general.w));
        }
    }
}

#[test]
fn any_coordinate_gives_a_texel() {
    let wild = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -3e9, 0.0];
    let shapes = [Shape::d1(3), Shape::d2(3, 2).with_layers(2), Shape::d3(2, 3, 2), Shape::cube(2).with_layers(12)];
    let modes = [AddressMode::Repeat, AddressMode::MirroredRepeat, AddressMode::MirrorClampToEdge];
    let mut random = noise(5);
    for shape in shapes {
        let image = Image::solid(shape, Format::R8G8B8A8Unorm, Vec4::splat(1.0)).with_mips();
        for round in 0..600 {
            let sampler = [Sampler::trilinear().anisotropy(4.0), Sampler::nearest()][round % 2].clone();
            let texture = image.sampled(sampler.address(modes[round % 3]));
            let mut any = || Vec4::from([(); 4].map(|()| wild[random() as usize % wild.len()]));
            let mut lookup = lookup(&texture);
            lookup.at(any()).grad(any(), any()).bias(any().x).min_lod(any().x).offset(i32::MAX);
            assert_eq!([lookup.sample::<Vec4>(), lookup.gather::<Vec4>()], [Vec4::splat(1.0); 2]);
        }
    }
}

#[test]
fn residency_follows_the_texels_that_are_read() {
    let image = numbered(Shape::d2(4, 4).with_levels(2));
    image.set_region_resident([2, 0], [2, 2], false);
    image.levels(1..).set_resident(false);
    let texture = image.sampled(Sampler::trilinear());
    let code = |u, lod| lookup(&texture).at(vec2(u, 0.25)).lod(lod).sample_residency() != 0;
    assert_eq!([code(0.25, 0.0), code(0.5, 0.0), code(0.25, 0.5)], [false, true, true]);
    assert_eq!(lookup(&texture).texel(ivec2(3, 1)).fetch::<Vec4>(), vec4(0.0, 0.0, 0.0, 1.0));
    lookup(&texture).texel(ivec2(3, 1)).write(5.0);
    image.set_resident(true);
    assert_eq!(image.get::<f32>([3, 1]), 13.0);
}

#[test]
fn atomics_count_across_threads() {
    let narrow = SampledImage::from(Image::new([1], Format::R32Uint));
    let wide = SampledImage::from(Image::new([1], Format::R64Uint));
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                let (narrow, wide) = (lookup(&narrow), lookup(&wide));
                for _ in 0..10_000 {
                    narrow.atomic(Atomic::Add, 1u32);
                    wide.atomic(Atomic::Add, 1u64 << 31);
                }
            });
        }
    });
    assert_eq!((narrow.image.get::<u32>([0]), wide.image.get::<u64>([0])), (20_000, 20_000 << 31));
}
