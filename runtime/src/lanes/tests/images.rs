use super::{Random, WIDTH, is_same};
use crate::check::{Site, Source};
use crate::generated::{ImageDim, ImageUse, TexelKind};
use crate::image::codec::Codec;
use crate::lanes::value::{Mask, Varied};
use crate::prelude::*;

const SITE: &Site = &Site::line(&Source::new("test.frag", &[]), 1);

const FLOAT_FORMATS: [Format; 12] = [
    Format::R8G8B8A8Unorm,
    Format::R8G8B8A8Unorm,
    Format::R8G8B8A8Srgb,
    Format::B8G8R8A8Srgb,
    Format::R8G8Snorm,
    Format::R16Unorm,
    Format::R5G6B5UnormPack16,
    Format::R16G16B16A16Sfloat,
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
    let shape = shape.with_levels(random.pick(&[1, 3]));
    let texels: u32 = (0..shape.levels).map(|level| shape.extent(level).iter().product::<u32>() * shape.layers).sum();
    let bytes: Vec<u8> = (0..texels as usize * Codec::of(format).bytes).map(|_| random.next() as u8).collect();
    (Image::try_from_bytes(shape, format, &bytes).unwrap(), ImageUse::new("image", None, dim, arrayed, false, kind))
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

#[test]
fn sampling_gives_the_scalar_bits() {
    let mut random = Random::for_lanes();
    for round in 0..1500 {
        let format = random.pick(&FLOAT_FORMATS);
        let (image, usage) = image(&mut random, format, TexelKind::Float);
        let sampled = image.sampled(sampler(&mut random));
        let axes = if usage.dim == ImageDim::Cube { 3 } else { usage.dim.axes() };
        let at = random.lanes(|random| Vec4::from([(); 4].map(|()| coordinate(random))));
        let step = |random: &mut Random| {
            Vec3::from([0, 1, 2].map(|axis| if axis < axes { coordinate(random) / 4.0 } else { 0.0 }))
        };
        let (dx, dy, number) = (random.lanes(step), random.lanes(step), random.lanes(coordinate));
        let active = Mask::from_bits(random.next() as u32 | 1);

        let mut uniform = sampled.lookup(&usage, SITE);
        uniform.lod(random.pick(&[0.0, 0.75, 2.0]));
        if usage.dim != ImageDim::Cube {
            uniform.offset(random.pick(&[0, 0, -2]));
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

macro_rules! storage {
    ($($test:ident: $scalar:ty, $kind:ident, $formats:expr;)+) => {$(
        #[test]
        fn $test() {
            let mut random = Random::for_lanes();
            for _ in 0..200 {
                let format = random.pick(&$formats);
                let (copy, _) = image(&mut Random(random.0), format, TexelKind::$kind);
                let (image, usage) = image(&mut random, format, TexelKind::$kind);
                let texel = random.lanes(|random| IVec3::from([6, 5, 3].map(|limit| random.below(limit) as i32 - 1)));
                let level = random.lanes(|random| random.pick(&[0, 0, 0, 1, 5]));
                let values = random.lanes(Random::any::<Vector4<$scalar>>);

                let uniform = image.lookup(&usage, SITE);
                let mut lanes = uniform.lanes(!Mask::zero());
                lanes.texel(texel).level(level).write(values);
                let read = lanes.read::<Vector4<$scalar>>();
                let mut scalar = copy.lookup(&usage, SITE);
                for lane in 0..WIDTH {
                    scalar.texel(texel.lane(lane)).level(level.lane(lane)).write(values.lane(lane));
                }
                assert_eq!(image.to_bytes(), copy.to_bytes(), "{format}");
                for lane in 0..WIDTH {
                    assert!(is_same(read.lane(lane), scalar.texel(texel.lane(lane)).level(level.lane(lane)).read()), "{format}");
                }
            }
        }
    )+};
}

storage! {
    floats_are_read_and_written_alike: f32, Float, FLOAT_FORMATS;
    signed_integers_are_read_and_written_alike: i32, Int, [Format::R8G8Sint, Format::R16G16B16A16Sint, Format::R32Sint];
    unsigned_integers_are_read_and_written_alike: u32, Uint, [Format::R8Uint, Format::A2B10G10R10UintPack32, Format::R32G32B32A32Uint];
}
