use super::super::value::{Mask, Varied};
use super::{Random, SITE, WIDTH, is_same, lanes as of_lanes, seeded, tests};
use crate::generated::{ImageDim, ImageUse, TexelKind};
use crate::image::codec::Codec;
use crate::prelude::*;

tests!(
    sampling_gives_the_scalar_bits,
    neighbouring_lookups_give_the_scalar_bits,
    floats_are_read_and_written_alike,
    signed_integers_are_read_and_written_alike,
    unsigned_integers_are_read_and_written_alike,
);

const FLOAT_FORMATS: [Format; 19] = [
    Format::R8G8Unorm,
    Format::R16G16Sfloat,
    Format::R32G32Sfloat,
    Format::R8Unorm,
    Format::R16G16B16A16Sfloat,
    Format::R16Sfloat,
    Format::R32Sfloat,
    Format::R32G32B32A32Sfloat,
    Format::R8G8B8A8Unorm,
    Format::R8G8B8A8Unorm,
    Format::R8G8B8A8Srgb,
    Format::B8G8R8A8Srgb,
    Format::R8G8Snorm,
    Format::R16Unorm,
    Format::R5G6B5UnormPack16,
    Format::R32G32B32Sfloat,
    Format::B10G11R11UfloatPack32,
    Format::E5B9G9R9UfloatPack32,
    Format::D24UnormS8Uint,
];

/// An image of random bytes, and the declaration that fits it.
fn image(random: &mut Random, format: Format, kind: TexelKind) -> (Image, ImageUse) {
    let (width, height) = (random.pick(&[4, 5, 8]), random.pick(&[4, 7]));
    let (shape, dim, arrayed) = random.pick(&[
        (Shape::d1(width), ImageDim::D1, false),
        (Shape::d2(width, height), ImageDim::D2, false),
        (Shape::d2(width, height), ImageDim::D2, false),
        (Shape::d2(width, height).with_layers(3), ImageDim::D2, true),
        (Shape::d3(width, height, 3), ImageDim::D3, false),
        (Shape::cube(width), ImageDim::Cube, false),
        (Shape::cube(width).with_layers(12), ImageDim::Cube, true),
    ]);
    (filled(random, shape, format), ImageUse::new("image", None, dim, arrayed, false, kind))
}

fn filled(random: &mut Random, shape: Shape, format: Format) -> Image {
    let shape = shape.with_levels(random.pick(&[1, 3]));
    let texels: u32 = (0..shape.levels).map(|level| shape.extent(level).iter().product::<u32>() * shape.layers).sum();
    let bytes: Vec<u8> = (0..texels as usize * Codec::of(format).bytes).map(|_| random.next() as u8).collect();
    Image::try_from_bytes(shape, format, &bytes).unwrap()
}

fn sampler(random: &mut Random) -> Sampler {
    use AddressMode::*;
    let mut filter = || random.pick(&[Filter::Nearest, Filter::Linear, Filter::Linear]);
    let sampler = Sampler::nearest().mag_filter(filter()).min_filter(filter()).mip_filter(filter());
    let mut mode = || random.pick(&[Repeat, MirroredRepeat, ClampToEdge, ClampToBorder, MirrorClampToEdge]);
    sampler
        .address_uvw([mode(), mode(), mode()])
        .border(BorderColor::OpaqueWhite)
        .lod_bias(random.pick(&[0.0, 0.3]))
        .anisotropy(random.pick(&[1.0, 1.0, 4.0]))
        .compare(random.pick(&[CompareOp::Less, CompareOp::GreaterOrEqual]))
}

fn coordinate(random: &mut Random) -> f32 {
    if random.below(40) == 0 { random.any() } else { random.below(4000) as f32 / 1000.0 - 1.5 }
}

fn sampling_gives_the_scalar_bits() {
    let mut random = seeded();
    for round in 0..1500 {
        let format = random.pick(&FLOAT_FORMATS);
        let (image, usage) = image(&mut random, format, TexelKind::Float);
        let sampled = image.sampled(sampler(&mut random));
        let axes = if usage.dim == ImageDim::Cube { 3 } else { usage.dim.axes() };
        let at = of_lanes(|_| Vec4::from([(); 4].map(|()| coordinate(&mut random))));
        let step = |random: &mut Random| {
            Vec3::from([0, 1, 2].map(|axis| if axis < axes { coordinate(random) / 4.0 } else { 0.0 }))
        };
        let (dx, dy, number) =
            (of_lanes(|_| step(&mut random)), of_lanes(|_| step(&mut random)), of_lanes(|_| coordinate(&mut random)));
        let active = Mask::from_bits(random.next() as u32 | 1);

        let mut uniform = sampled.lookup(&usage, SITE);
        uniform.lod(random.pick(&[0.0, 0.75, 2.0]));
        if usage.dim != ImageDim::Cube {
            uniform.offset(random.pick(&[0, 0, -2]));
        }
        if round % 8 == 0 {
            uniform.grad(dx.lane(0), dy.lane(0));
        }
        let mut lanes = uniform.lanes(active);
        match round % 4 {
            0 => lanes.at(at),
            1 => lanes.at(at).lod(number),
            2 => lanes.at(at).grad(dx, dy).bias(number),
            _ => lanes.at(at).compare(number),
        };
        let colors = lanes.sample::<Vec4>();
        for lane in active.each() {
            let (actual, expected) = (colors.lane(lane), lanes.of_lane(lane).sample::<Vec4>());
            assert!(
                is_same(actual, expected),
                "round {round}, {sampled:?} at {:?}: {actual:?}, not {expected:?}",
                at.lane(lane)
            );
        }
    }
}

/// Lanes that lie close together, mostly inside the image, take the quick paths that random ones miss.
fn neighbouring_lookups_give_the_scalar_bits() {
    let mut random = seeded();
    for round in 0..1200 {
        let format = random.pick(&FLOAT_FORMATS[..11]);
        let (shape, dim) = match round % 4 {
            0 => (Shape::d3(16, 5, 4), ImageDim::D3),
            1 => (Shape::cube(16), ImageDim::Cube),
            _ => (Shape::d2(random.pick(&[21, 32]), 9), ImageDim::D2),
        };
        let (image, usage) =
            (filled(&mut random, shape, format), ImageUse::new("image", None, dim, false, false, TexelKind::Float));
        let mode = random.pick(&[AddressMode::Repeat, AddressMode::ClampToEdge, AddressMode::ClampToBorder]);
        let sampler = random.pick(&[Sampler::linear as fn() -> _, Sampler::linear, Sampler::nearest])();
        let sampled = image.sampled(sampler.address_uvw([mode; 3]).compare(CompareOp::Less));
        let corner =
            Vec3::from([(); 3].map(|()| random.below(500) as f32 / 1000.0 + 0.1)) + random.pick(&[0.0, 0.0, 0.0, 1.0]);
        let step = random.pick(&[0.0, 0.01, 0.03, 0.06]);
        let at = of_lanes(|lane| corner + vec3((lane % 8) as f32, (lane / 8) as f32, (lane % 2) as f32) * step);
        let texel = of_lanes(|lane| convert::<IVec2>(at.lane(lane).xy() * vec2(16.0, 4.0)));
        let (active, wanted) = (Mask::from_bits(random.pick(&[!0, !0, 0x0ff2])), random.pick(&[15, 15, 7, 1, 10]));

        let mut uniform = sampled.lookup(&usage, SITE);
        uniform.lod(random.pick(&[0.0, 0.0, 0.5])).level(random.pick(&[0, 0, 1])).offset(random.pick(&[0, 0, 1]));
        if random.below(5) == 0 {
            uniform.compare(0.5);
        }
        let mut lanes = uniform.component(random.below(4) as i32).lanes(active);
        lanes.at(at).texel(texel).wanted(wanted);
        if random.below(3) == 0 {
            let least = random.pick(&[0.0, 0.8, 1.0, 1.7]);
            lanes.lod(of_lanes(|lane| least + (lane % 3) as f32 / 8.0));
        }
        let found = [
            lanes.sample::<Vec4>(),
            lanes.sample_inlined::<Vec4>(),
            lanes.fetch_inlined::<Vec4>(),
            lanes.gather::<Vec4>(),
        ];
        for lane in active.each() {
            let scalar = lanes.of_lane(lane);
            for (found, expected) in
                found.iter().zip([scalar.sample::<Vec4>(), scalar.sample(), scalar.fetch(), scalar.gather()])
            {
                let agrees =
                    |index: usize| wanted >> index & 1 == 0 || is_same(found.lane(lane)[index], expected[index]);
                assert!((0..4).all(agrees), "round {round}, {sampled:?}: {:?}, not {expected:?}", found.lane(lane));
            }
        }
    }
}

macro_rules! storage {
    ($($test:ident: $scalar:ty, $kind:ident, $formats:expr;)+) => {$(
        fn $test() {
            let mut random = seeded();
            for round in 0..400 {
                let format = random.pick(&$formats);
                let (copy, _) = image(&mut Random(random.0), format, TexelKind::$kind);
                let (image, usage) = image(&mut random, format, TexelKind::$kind);
                // In every other round most images have all the texels, in a level that the lanes share.
                let is_tame = round % 2 == 0;
                let (limits, least) = if is_tame { ([4, 4, random.pick(&[1, 3])], 0) } else { ([6, 5, 3], -1) };
                let texel = of_lanes(|_| IVec3::from(limits.map(|limit| random.below(limit) as i32 + least)));
                let level = of_lanes(|_| if is_tame { 0 } else { random.pick(&[0, 0, 0, 1, 5]) });
                let values = of_lanes(|_| random.any::<Vector4<$scalar>>());

                let uniform = image.lookup(&usage, SITE);
                let mut lanes = uniform.lanes(!Mask::zero());
                if !is_tame {
                    lanes.level(level);
                }
                lanes.texel(texel).write(values);
                let (read, inlined) = (lanes.read::<Vector4<$scalar>>(), lanes.read_inlined::<Vector4<$scalar>>());
                let mut scalar = copy.lookup(&usage, SITE);
                for lane in 0..WIDTH {
                    scalar.texel(texel.lane(lane)).level(level.lane(lane)).write(values.lane(lane));
                }
                assert_eq!(image.to_bytes(), copy.to_bytes(), "{format}");
                for lane in 0..WIDTH {
                    let expected = scalar.texel(texel.lane(lane)).level(level.lane(lane)).read();
                    assert!(is_same(read.lane(lane), expected) && is_same(inlined.lane(lane), expected), "{format}");
                }
            }
        }
    )+};
}

storage! {
    floats_are_read_and_written_alike: f32, Float, FLOAT_FORMATS;
    signed_integers_are_read_and_written_alike: i32, Int, [Format::R8G8Sint, Format::R16G16B16A16Sint, Format::R32Sint];
    unsigned_integers_are_read_and_written_alike: u32, Uint, [Format::R8Uint, Format::A2B10G10R10UintPack32, Format::R32Uint, Format::R32G32B32A32Uint];
}
