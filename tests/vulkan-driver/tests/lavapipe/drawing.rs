//! Draws random scenes with random states. docs/drawing.md states the tolerances.

use fastrand::Rng;
use shader_runtime::draw::*;
use shader_runtime::prelude::*;
use vulkan_driver::vk::{self, FormatFeatureFlags as Features};
use vulkan_driver::{Driver, Job};

use crate::scene::{Places, SIZE, Scene, numbered};
use crate::{formats, rounds, to_vk};

macro_rules! fragment_shaders {
    ($($name:ident: $file:literal),+) => {$(
        mod $name {
            shader_runtime::include_shader!($file);

            /// Draws on both sides, and gives the driver's job.
            pub fn draw<'a>(driver: &'a super::Driver, scene: &super::Scene) -> super::Job<'a> {
                scene.draw_ours(&Shader {});
                let spirv = include_bytes!(concat!("../../", $file));
                let job = super::Job::drawing(driver, scene.theirs.clone(), spirv, &[]).unwrap();
                job.draw().unwrap();
                job
            }
        }
    )+};
}

fragment_shaders! {
    values: "shaders/values.frag.spv", two_sources: "shaders/two_sources.frag.spv", own_depth: "shaders/own_depth.frag.spv"
}

const TOPOLOGIES: [Topology; 6] = {
    use Topology::*;
    [TriangleList, TriangleStrip, TriangleFan, LineList, LineStrip, PointList]
};

fn pixels() -> impl Iterator<Item = [u32; 2]> {
    (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| [x, y]))
}

fn replacing() -> vk::PipelineColorBlendAttachmentState {
    vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)
}

/// Runs so many seeds a round. Each gives how many pixels it has drawn, or a difference.
fn for_seeds(count: usize, compare: impl Fn(&Driver, &mut Rng, usize) -> Result<usize, String>) {
    let (driver, mut drawn, mut problems) = (Driver::lavapipe().unwrap(), 0, Vec::new());
    for seed in 0..count * rounds() {
        match compare(&driver, &mut Rng::with_seed(seed as u64), seed) {
            Ok(pixels) => drawn += pixels,
            Err(problem) => problems.push(format!("seed {seed}: {problem}")),
        }
    }
    println!("{drawn} pixels in {} scenes on {}", count * rounds(), driver.name());
    assert!(problems.is_empty(), "{} scenes differ:\n{}", problems.len(), problems.join("\n"));
    assert!(drawn > 30 * count * rounds(), "the scenes are nearly empty");
}

/// Compares what values.frag is given. In all but `may_differ` pixels, the fragments must be the same, and their
/// values within `tolerance`.
fn compare_fragments(driver: &Driver, mut scene: Scene, may_differ: usize, tolerance: f32) -> Result<usize, String> {
    let one = vk::BlendFactor::ONE;
    let adding = replacing().blend_enable(true).src_color_blend_factor(one).dst_color_blend_factor(one);
    scene.change(|draw| draw.blend(0, Blend::additive()));
    for blend in [adding.src_alpha_blend_factor(one).dst_alpha_blend_factor(one)].into_iter().chain([replacing(); 4]) {
        scene.color(Image::new(SIZE, Format::R32G32B32A32Sfloat), blend);
    }
    let job = values::draw(driver, &scene);
    let theirs =
        [0, 1, 2, 3, 4].map(|at| Image::from_bytes(SIZE, Format::R32G32B32A32Sfloat, &job.read_target(at).unwrap()));
    let (mut drawn, mut different) = (0, Vec::new());
    // Mesa 22 ends a wide line where its middle leaves the viewport, and Mesa 26 draws it up to the border.
    let vk::Viewport { x, y, width, height, .. } = scene.theirs.viewport;
    let is_near = |at: u32, ends: [f32; 2]| ends.iter().any(|end| (at as f32 + 0.5 - end).abs() < 2.0);
    let is_at_border = |[column, row]: [u32; 2]| is_near(column, [x, x + width]) || is_near(row, [y, y + height]);
    let leaves_viewport = scene.has_lines() && scene.places == Places::Anywhere;
    for pixel in pixels().filter(|&pixel| !(leaves_viewport && is_at_border(pixel))) {
        let [ours, theirs] = [&scene.colors[..], &theirs].map(|all| {
            let mut values: Vec<f32> = all.iter().flat_map(|image| image.get::<[f32; 4]>(pixel)).collect();
            // Vulkan leaves `gl_PointCoord` undefined for other primitives.
            if scene.topology != Topology::PointList {
                values[14..16].fill(0.0);
            }
            // The driver's `noperspective` values aren't linear where it clips at w < 0, and may be NaNs.
            if scene.places == Places::Anywhere {
                [10, 11, 16, 17].into_iter().for_each(|index| values[index] = 0.0);
            }
            values
        });
        let report = format!("{:?} at {pixel:?}:\n  ours   {ours:?}\n  theirs {theirs:?}", scene.topology);
        let is_close = |(ours, theirs): (&f32, &f32)| (ours - theirs).abs() <= tolerance * ours.abs().max(1.0);
        if ours[..8] != theirs[..8] || !ours.iter().zip(&theirs).all(is_close) {
            different.push(report);
        }
        drawn += usize::from(ours[0] > 0.0);
    }
    match different.len() {
        count if count > may_differ => Err(format!("{count} pixels differ, first {}", different[0])),
        _ => Ok(drawn),
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn on_the_grid_the_same_pixels_get_the_same_inputs() {
    for_seeds(60, |driver, rng, seed| {
        compare_fragments(driver, Scene::new(rng, TOPOLOGIES[seed % 6], Places::OnGrid), 0, 2e-4)
    });
}

#[test]
#[ignore = "needs lavapipe"]
fn clipping_leaves_the_same_pieces() {
    for_seeds(30, |driver, rng, seed| {
        let mut scene = Scene::new(rng, TOPOLOGIES[seed % 6], Places::Anywhere);
        // Mesa 22 and 26 disagree on clipped lines if the depth is clamped. Ours are those of 22.
        if rng.u8(..4) == 0 && !scene.has_lines() {
            scene.change(Draw::depth_clamp);
            scene.theirs.rasterization.depth_clamp_enable = vk::TRUE;
        }
        // The driver also cuts at the viewport, and rounds the new vertices. That moves edges, and tilts slivers.
        compare_fragments(driver, scene, 8, 2e-2)
    });
}

#[test]
#[ignore = "needs lavapipe"]
fn blending_agrees_in_every_format() {
    use BlendFactor::*;
    const FACTORS: [BlendFactor; 19] = [
        Zero,
        One,
        SrcColor,
        OneMinusSrcColor,
        DstColor,
        OneMinusDstColor,
        SrcAlpha,
        OneMinusSrcAlpha,
        DstAlpha,
        OneMinusDstAlpha,
        ConstantColor,
        OneMinusConstantColor,
        ConstantAlpha,
        OneMinusConstantAlpha,
        SrcAlphaSaturate,
        Src1Color,
        OneMinusSrc1Color,
        Src1Alpha,
        OneMinusSrc1Alpha,
    ];
    const OPS: [BlendOp; 5] = [BlendOp::Add, BlendOp::Subtract, BlendOp::ReverseSubtract, BlendOp::Min, BlendOp::Max];
    let mut formats = formats(&Driver::lavapipe().unwrap(), Features::COLOR_ATTACHMENT_BLEND);
    formats.retain(|format| !format.name().contains("INT") && !format.name().contains("SCALED"));
    assert!(formats.len() > 25, "the driver blends only {formats:?}");
    for_seeds(60, |driver, rng, seed| {
        let (format, mut scene) =
            (formats[seed % formats.len()], Scene::new(rng, Topology::TriangleList, Places::OnGrid));
        // One triangle, so that errors don't add up.
        scene.change(|draw| draw.instances(1).cull(Cull::None));
        scene.theirs.call = scene.theirs.call.instance_count(1).index_count(3);
        scene.theirs.indices = None;
        scene.theirs.rasterization.cull_mode = vk::CullModeFlags::NONE;

        let [source, destination, source_alpha, destination_alpha] = [(); 4].map(|()| numbered(rng, &FACTORS));
        let [op, alpha_op] = [(); 2].map(|()| if rng.bool() { (BlendOp::Add, 0) } else { numbered(rng, &OPS) });
        let blend =
            Blend::new(source.0, destination.0, op.0).with_alpha(source_alpha.0, destination_alpha.0, alpha_op.0);
        let (mask, constant) = (if rng.bool() { 15 } else { rng.u32(1..16) }, [(); 4].map(|()| rng.f32() * 1.5 - 0.25));
        let components = [0, 1, 2, 3].map(|component| mask >> component & 1 != 0);
        scene.change(|draw| draw.blend(0, blend).blend_constant(constant.into()).write_mask(0, components));
        scene.theirs.blend_constant = constant;
        let state = vk::PipelineColorBlendAttachmentState {
            blend_enable: vk::TRUE,
            src_color_blend_factor: vk::BlendFactor::from_raw(source.1),
            dst_color_blend_factor: vk::BlendFactor::from_raw(destination.1),
            color_blend_op: vk::BlendOp::from_raw(op.1),
            src_alpha_blend_factor: vk::BlendFactor::from_raw(source_alpha.1),
            dst_alpha_blend_factor: vk::BlendFactor::from_raw(destination_alpha.1),
            alpha_blend_op: vk::BlendOp::from_raw(alpha_op.1),
            color_write_mask: vk::ColorComponentFlags::from_raw(mask),
        };
        let before = Image::from_fn(SIZE, format, |_, _| [(); 4].map(|()| rng.f32() * 1.5 - 0.25));
        scene.color(Image::from_bytes(SIZE, format, &before.to_bytes()), state);
        let theirs = Image::from_bytes(SIZE, format, &two_sources::draw(driver, &scene).read_target(0).unwrap());

        let tolerance = blending_error(format);
        for pixel in pixels() {
            let [before, ours, theirs] = [&before, &scene.colors[0], &theirs].map(|image| image.get::<Vec4>(pixel));
            if !all(less_than_equal(abs(ours - theirs), max(abs(ours), Vec4::splat(1.0)) * tolerance)) {
                return Err(format!(
                    "{format}, {blend:?}, {constant:?} turn {before:?} into {ours:?}, but the driver into {theirs:?}"
                ));
            }
        }
        Ok(pixels().filter(|&pixel| before.get::<Vec4>(pixel) != theirs.get(pixel)).count())
    });
}

/// Two and a half steps of the format's coarsest component. The driver may blend in the format's own precision.
fn blending_error(format: Format) -> f32 {
    let name = format.name();
    let widths = name.split('_').next().unwrap().split(char::is_alphabetic).flat_map(str::parse::<i32>);
    let bits = match widths.min().unwrap() {
        32 => 20,
        bits if name.contains("FLOAT") => bits - 6,
        bits if name.contains("SNORM") || name.contains("SRGB") => bits - 1,
        bits => bits,
    };
    2.5 / 2_f32.powi(bits)
}

const COMPARISONS: [CompareOp; 8] = {
    use CompareOp::*;
    [Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always]
};

fn random_stencil(rng: &mut Rng) -> (Stencil, vk::StencilOpState) {
    use StencilOp::*;
    let ops = [Keep, Zero, Replace, IncrementAndClamp, DecrementAndClamp, Invert, IncrementAndWrap, DecrementAndWrap];
    let ([pass, fail, depth_fail], compare) = ([(); 3].map(|()| numbered(rng, &ops)), numbered(rng, &COMPARISONS));
    let [compare_mask, write_mask] = [(); 2].map(|()| if rng.bool() { 255 } else { rng.u8(..) });
    let reference = rng.choice([0, 1, 2, 254, 255]).unwrap();
    let ours = Stencil::new(compare.0, reference).pass(pass.0).fail(fail.0).depth_fail(depth_fail.0);
    let theirs = vk::StencilOpState {
        fail_op: vk::StencilOp::from_raw(fail.1),
        pass_op: vk::StencilOp::from_raw(pass.1),
        depth_fail_op: vk::StencilOp::from_raw(depth_fail.1),
        compare_op: vk::CompareOp::from_raw(compare.1),
        compare_mask: compare_mask.into(),
        write_mask: write_mask.into(),
        reference: reference.into(),
    };
    (ours.compare_mask(compare_mask).write_mask(write_mask), theirs)
}

/// Gives the scene a target for depth and stencil, of a random format, and one for colour.
fn add_depth(scene: &mut Scene, rng: &mut Rng, (compare, number): (CompareOp, i32)) -> Image {
    let formats = [Format::D16Unorm, Format::D32Sfloat, Format::D24UnormS8Uint, Format::D32SfloatS8Uint];
    let (format, depth) = (rng.choice(formats).unwrap(), rng.choice([0.0, 0.4, 1.0]).unwrap());
    let image = Image::solid(SIZE, format, depth);
    scene.change(|draw| draw.depth(&image, compare));
    scene.theirs.depth_stencil = Some((to_vk(format), vk::ClearDepthStencilValue { depth, stencil: 0 }));
    let tests = scene.theirs.tests.depth_test_enable(true).depth_write_enable(true);
    scene.theirs.tests = tests.depth_compare_op(vk::CompareOp::from_raw(number));
    scene.color(Image::new(SIZE, Format::R32G32B32A32Sfloat), replacing());
    image
}

fn compare_depths(ours: &Image, job: &Job, tolerance: f32) -> Result<(), String> {
    let (format, bytes) = match ours.format() {
        Format::D16Unorm => (Format::D16Unorm, 2),
        Format::D24UnormS8Uint => (Format::X8D24UnormPack32, 4),
        _ => (Format::D32Sfloat, 4),
    };
    let theirs = job.read_depth_stencil(vk::ImageAspectFlags::DEPTH).unwrap();
    let theirs = Image::from_bytes(SIZE, format, &theirs[..bytes * pixels().count()]);
    let tolerance = tolerance + if bytes == 2 { 1.0 / 65000.0 } else { 0.0 };
    let mut depths = pixels().map(|pixel| (pixel, ours.get::<f32>(pixel), theirs.get::<f32>(pixel)));
    match depths.find(|(_, ours, theirs)| (ours - theirs).abs() > tolerance) {
        Some((pixel, ours, theirs)) => Err(format!("the {format} at {pixel:?} is {ours}, but the driver's {theirs}")),
        None => Ok(()),
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn depth_and_stencil_tests_keep_the_same_fragments() {
    for_seeds(50, |driver, rng, _| {
        let (mut scene, compare) =
            (Scene::new(rng, Topology::TriangleList, Places::Level), numbered(rng, &COMPARISONS));
        let (depth, writes) = (add_depth(&mut scene, rng, compare), rng.u8(..4) > 0);
        scene.change(|draw| draw.depth_write(writes));
        scene.theirs.tests.depth_write_enable = writes.into();
        let has_stencil = depth.format().name().contains("S8");
        if has_stencil {
            let ([front, back], first) = ([(); 2].map(|()| random_stencil(rng)), rng.choice([0, 1, 254]).unwrap());
            depth.stencil().fill(first);
            scene.change(|draw| draw.stencil(&depth, front.0).back_stencil(back.0));
            scene.theirs.tests = scene.theirs.tests.stencil_test_enable(true).front(front.1).back(back.1);
            scene.theirs.depth_stencil.as_mut().unwrap().1.stencil = first;
        }
        let job = if rng.bool() { own_depth::draw(driver, &scene) } else { two_sources::draw(driver, &scene) };
        let theirs = Image::from_bytes(SIZE, Format::R32G32B32A32Sfloat, &job.read_target(0).unwrap());
        let differs = |&pixel: &[u32; 2]| distance(scene.colors[0].get::<Vec4>(pixel), theirs.get(pixel)) > 1e-6;
        if let Some(pixel) = pixels().find(differs) {
            return Err(format!("{compare:?} in {} keeps another fragment at {pixel:?}", depth.format()));
        }
        if has_stencil {
            let theirs = job.read_depth_stencil(vk::ImageAspectFlags::STENCIL).unwrap();
            if let Some((pixel, _)) =
                pixels().zip(theirs).find(|&(at, theirs)| depth.stencil().get::<u32>(at) != theirs.into())
            {
                return Err(format!("the stencil differs at {pixel:?}"));
            }
        }
        compare_depths(&depth, &job, 2e-7)?;
        Ok(pixels().filter(|&pixel| theirs.get::<Vec4>(pixel) != Vec4::ZERO).count())
    });
}

#[test]
#[ignore = "needs lavapipe"]
fn depth_bias_agrees() {
    for_seeds(20, |driver, rng, _| {
        let mut scene = Scene::new(rng, Topology::TriangleStrip, Places::OnGrid);
        let depth = add_depth(&mut scene, rng, (CompareOp::Always, 7));
        // For a normalized format, Vulkan leaves the size of a step to the driver.
        let steps = if depth.format().name().contains("SFLOAT") { 64.0 } else { 0.0 };
        let (constant, slope) = (f32::from(rng.i8(..)) * steps, rng.f32() * 4.0 - 2.0);
        let limit = rng.choice([0.0, 0.0, 0.02, -0.02]).unwrap();
        scene.change(|draw| draw.depth_bias(constant, slope).depth_bias_clamp(limit).depth_clamp());
        let state = scene.theirs.rasterization.depth_bias_enable(true).depth_bias_clamp(limit).depth_clamp_enable(true);
        scene.theirs.rasterization = state.depth_bias_constant_factor(constant).depth_bias_slope_factor(slope);
        compare_depths(&depth, &two_sources::draw(driver, &scene), 1e-4)?;
        Ok(pixels().filter(|&pixel| scene.colors[0].get::<Vec4>(pixel) != Vec4::ZERO).count())
    });
}
