//! Runs the same shaders on the runtime and on lavapipe, with seeded random images, samplers and scenes.

mod drawing;
mod queries;
mod rays;
mod sampler;
mod scene;
mod texture;

use fastrand::Rng;
use shader_runtime::prelude::*;
use vulkan_driver::vk::{self, FormatFeatureFlags as Features, ImageViewType as View};
use vulkan_driver::{Descriptor, Driver, Job};

use sampler::RandomSampler;
use texture::RandomTexture;

/// The invocations of each shader's one workgroup.
const INVOCATIONS: usize = 32;
/// What sample.glsl writes for each of them.
const RESULTS: [&str; 4] = ["textureLod", "textureGradOffset", "texelFetch", "textureGather"];

/// A variant of sample.glsl.
struct Variant {
    view: View,
    spirv: &'static [u8],
    run: fn(SampledImage, &[u8]) -> Vec<u8>,
}

macro_rules! variants {
    ($($name:ident: $file:literal, $view:ident;)+) => {$(
        mod $name {
            use super::{Buffer, INVOCATIONS, RESULTS, View};
            shader_runtime::include_shader!($file);

            pub const VARIANT: super::Variant = super::Variant {
                view: View::$view,
                spirv: include_bytes!(concat!("../../", $file)),
                run: |source, queries| {
                    let results = Buffer::<[u8]>::zeroed(INVOCATIONS * RESULTS.len() * 16);
                    let mut shader = Shader::default();
                    shader.bind(0, 0, 0, &source);
                    shader.bind(0, 1, 0, Buffer::<[u8]>::from_bytes(queries));
                    shader.bind(0, 2, 0, &results);
                    shader.dispatch([1, 1, 1]);
                    results.to_bytes()
                },
            };
        }
    )+};
}

variants! {
    d1: "shaders/d1.comp.spv", TYPE_1D;
    d1_array: "shaders/d1_array.comp.spv", TYPE_1D_ARRAY;
    d2: "shaders/d2.comp.spv", TYPE_2D;
    d2_array: "shaders/d2_array.comp.spv", TYPE_2D_ARRAY;
    d3: "shaders/d3.comp.spv", TYPE_3D;
    cube: "shaders/cube.comp.spv", CUBE;
    cube_array: "shaders/cube_array.comp.spv", CUBE_ARRAY;
    shadow: "shaders/shadow.comp.spv", TYPE_2D;
    signed: "shaders/signed.comp.spv", TYPE_2D;
    unsigned: "shaders/unsigned.comp.spv", TYPE_2D;
}

mod store {
    shader_runtime::include_shader!("shaders/store.comp.spv");
}

fn to_vk(format: Format) -> vk::Format {
    vk::Format::from_raw(format.to_vk() as i32)
}

/// The formats of core Vulkan 1.0 with which the driver can do this.
fn formats(driver: &Driver, needed: Features) -> Vec<Format> {
    let is_core = |format: &Format| format.to_vk() < 1000 && !format.name().starts_with("R64");
    let all = Format::ALL.iter().copied().filter(is_core);
    all.filter(|&format| driver.format_features(to_vk(format)).contains(needed)).collect()
}

/// How many times each test goes through its combinations.
fn rounds() -> usize {
    std::env::var("ROUNDS").map_or(2, |rounds| rounds.parse().expect("ROUNDS is a number"))
}

fn has_depth(format: Format) -> bool {
    format.name().starts_with(['D', 'X'])
}

fn is_integer(format: Format) -> bool {
    format.name().contains("INT") && !has_depth(format)
}

fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|word| f32::from_le_bytes(*word)).collect()
}

/// Compares one random combination, and describes the first difference.
fn compare_sampling(driver: &Driver, format: Format, rng: &mut Rng) -> Option<String> {
    let name = format.name();
    let compares = has_depth(format) && rng.bool();
    let variant = match name {
        _ if compares => shadow::VARIANT,
        _ if has_depth(format) => d2::VARIANT,
        _ if name.contains("UINT") => unsigned::VARIANT,
        _ if name.contains("SINT") => signed::VARIANT,
        _ if name.contains("BLOCK") => rng.choice([d2::VARIANT, d2_array::VARIANT, cube::VARIANT])?,
        _ => {
            let flat = [d1::VARIANT, d1_array::VARIANT, d2::VARIANT, d2_array::VARIANT, d3::VARIANT];
            rng.choice(flat.into_iter().chain([cube::VARIANT, cube_array::VARIANT]).collect::<Vec<_>>())?
        }
    };
    let texture = RandomTexture::new(format, variant.view, rng);
    let sampler = RandomSampler::new(driver.format_features(to_vk(format)), &texture, compares, rng);
    let queries = queries::random(&texture, rng);

    let ours = floats(&(variant.run)(texture.ours.sampled(sampler.ours.clone()), &queries));
    let descriptors = [
        Descriptor::Sampled(texture.theirs.clone(), sampler.theirs),
        Descriptor::Storage(queries.clone()),
        Descriptor::Storage(vec![0; 4 * ours.len()]),
    ];
    let job = Job::new(driver, variant.spirv, &descriptors, &[]).unwrap();
    job.dispatch([1, 1, 1]).unwrap();
    let theirs = floats(&job.read(2).unwrap());

    let differs = |&i: &usize| {
        let blends = sampler.blends && i / 4 % RESULTS.len() < 2;
        let tolerance = texture.decoding_error + if blends { texture.filtering_error } else { 0.0 };
        ours[i].is_nan() || theirs[i].is_nan() || (ours[i] - theirs[i]).abs() > tolerance
    };
    let at = (0..ours.len()).find(differs)? / 4;
    Some(format!(
        "{} gives {:?}, but the driver {:?}\n  {:?} with {:?}\n  {:?}\n  query {:?}",
        RESULTS[at % RESULTS.len()],
        &ours[4 * at..][..4],
        &theirs[4 * at..][..4],
        texture.ours,
        texture.theirs.swizzle,
        sampler.ours,
        &floats(&queries)[at / RESULTS.len() * queries::WORDS..][..queries::WORDS],
    ))
}

#[test]
#[ignore = "needs lavapipe"]
fn sampling_agrees_in_every_format() {
    let driver = Driver::lavapipe().unwrap();
    let formats = formats(&driver, Features::SAMPLED_IMAGE);
    assert!(formats.len() > 80, "{} samples only {formats:?}", driver.name());
    let trials = formats.iter().cycle().take(rounds() * formats.len()).zip(0..);
    let problems: Vec<String> = trials
        .filter_map(|(&format, seed)| {
            Some(format!("seed {seed}: {}", compare_sampling(&driver, format, &mut Rng::with_seed(seed))?))
        })
        .collect();
    println!("{} formats on {}", formats.len(), driver.name());
    assert!(problems.is_empty(), "{} combinations differ:\n{}", problems.len(), problems.join("\n"));
}

#[test]
#[ignore = "needs lavapipe"]
fn stores_give_the_same_texels() {
    let driver = Driver::lavapipe().unwrap();
    let mut formats = formats(&driver, Features::STORAGE_IMAGE);
    formats.retain(|format| !is_integer(*format));
    assert!(formats.len() > 15, "{} stores only {formats:?}", driver.name());
    let mut problems = Vec::new();
    for (format, seed) in formats.into_iter().zip(0..) {
        let mut rng = Rng::with_seed(seed);
        // Vulkan lets a float format round either way, so these fit all of them exactly.
        let is_float = format.name().contains("FLOAT");
        let mut value = || if is_float { f32::from(rng.i8(-31..=31)) / 8.0 } else { rng.f32() * 2.5 - 1.25 };
        let values: Vec<u8> = (0..4 * INVOCATIONS).flat_map(|_| value().to_le_bytes()).collect();
        let image = Image::new([INVOCATIONS as u32, 1], format);
        let theirs = texture::upload(&image, View::TYPE_2D);
        let descriptors = [Descriptor::StorageImage(theirs), Descriptor::Storage(values.clone())];
        let job = Job::new(&driver, include_bytes!("../../shaders/store.comp.spv"), &descriptors, &[]).unwrap();
        job.dispatch([1, 1, 1]).unwrap();

        let mut shader = store::Shader::default();
        shader.bind(0, 0, 0, &image);
        shader.bind(0, 1, 0, Buffer::<[u8]>::from_bytes(values));
        shader.dispatch([1, 1, 1]);
        let theirs = Image::from_bytes(image.shape(), format, &job.read(0).unwrap());
        // The driver scales in `f32`, which may miss the nearest of 2¹⁶ steps by one.
        let texels = (0..INVOCATIONS as u32).map(|x| [&image, &theirs].map(|image| image.get::<Vec4>([x, 0])));
        let wrong = texels.filter(|&[ours, theirs]| any(greater_than(abs(ours - theirs), Vec4::splat(1.0 / 32000.0))));
        problems.extend(wrong.map(|[ours, theirs]| format!("{format}: {ours:?}, but the driver {theirs:?}")));
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}
