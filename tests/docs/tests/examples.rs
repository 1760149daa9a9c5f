//! The Rust blocks of the README and docs, which `build.rs` takes from the pages.
//!
//! Each test here gives one block the shaders and variables that its page leaves to the reader.
//! A block that no test here names gets a test of its own, with only the prelude in scope.

#![allow(unused, reason = "an example shows a value or a module without going on to use it")]
#![allow(clippy::unnecessary_operation, reason = "`include!` takes statements only in braces")]

use std::error::Error;
use std::fs;
use std::path::Path;

use shader_runtime::include_shader;
use shader_runtime::prelude::*;
use spirv_to_rust::Translator;

/// The block under a heading of a page: `example!("PAGE/HEADING")`, both in snake case.
macro_rules! example {
    ($name:literal) => {
        include!(concat!(env!("OUT_DIR"), "/examples/", $name, ".rs"));
    };
}

include!(concat!(env!("OUT_DIR"), "/without_context.rs"));

mod histogram {
    super::include_shader!("../../examples/histogram/shaders/histogram.wgsl");
}
mod pbr {
    super::include_shader!("../../examples/pbr/shaders/pbr.frag.spv");
}
mod reduce {
    super::include_shader!("shaders/reduce.comp.spv", strict);
}
mod water {
    super::include_shader!("shaders/water.frag.spv", strict);
}

/// A shader that adds up ones, for four workgroups of 32.
fn sums_of_ones() -> reduce::Shader {
    reduce::Shader { src: Buffer::new(reduce::Src { data: vec![1; 128] }), dst: Buffer::zeroed(16) }
}

#[test]
fn c_files() -> Result<(), Box<dyn Error>> {
    let out_dir = &Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("c-example-{}", std::process::id()));
    example!("c/files");
    assert!(fs::read_to_string(out_dir.join("reduce.h"))?.contains("reduce_dispatch"));
    Ok(fs::remove_dir_all(out_dir)?)
}

#[test]
fn checks_catching_a_fault() {
    include_shader!("../../examples/bugs/shaders/blur.comp.spv");
    let shader = Shader { row: Buffer::zeroed(256) };
    example!("checks/checks");
}

#[test]
fn checks_allowing_a_fault() {
    include_shader!("../../examples/bugs/shaders/blur.comp.spv");
    let shader = Shader { row: Buffer::zeroed(256) };
    example!("checks/allowing_a_fault");
}

#[test]
fn checks_switched_for_one_run() {
    let (shader, groups) = (sums_of_ones(), [4, 1, 1]);
    example!("checks/switching_checks_for_one_run");
    assert_eq!(shader.dst.read().sums, [32; 4]);
}

#[test]
fn drawing_with_typed_vertices() {
    mod vert {
        super::include_shader!("../end-to-end/shaders/drawing/plain.vert.spv");
    }
    mod frag {
        super::include_shader!("../end-to-end/shaders/drawing/plain.frag.spv");
    }
    let (vert, frag, vertices, indices) = (vert::Shader {}, frag::Shader {}, [vert::Input::default(); 3], [0, 1, 2]);
    example!("drawing/drawing");
}

#[test]
fn drawing_from_vertex_buffers() {
    include_shader!("../../examples/shadows/shaders/mesh.vert.spv");
    let (vert, bytes, depth) = (Shader::default(), [0; 48], Image::new([4, 4], Format::D16Unorm));
    example!("drawing/vertex_buffers_and_instances");
}

#[test]
fn rays_scenes() {
    let (positions, indices) = ([vec3(0.0, 0.0, 1.0), vec3(2.0, 0.0, 1.0), vec3(0.0, 2.0, 1.0)], [0, 1, 2]);
    let (low, high, object_to_world, lit) = (Vec3::ZERO, Vec3::ONE, Mat4::identity(), Buffer::zeroed(4));
    example!("rays/scenes_and_ray_queries");
    assert_eq!(lit.read().count, 61);
}

#[test]
fn rays_stages_and_pipelines() {
    macro_rules! shaders {
        ($($name:ident: $file:literal,)+) => {$(
            mod $name {
                super::include_shader!($file, enable(ray_tracing));
            }
            let mut $name = $name::Shader::default();
        )+};
    }
    shaders! {
        camera: "../../examples/rays/shaders/camera.rgen.spv",
        sky: "../../examples/rays/shaders/sky.rmiss.spv",
        unblocked: "../../examples/rays/shaders/unblocked.rmiss.spv",
        surface: "../../examples/rays/shaders/surface.rchit.spv",
        sphere: "../../examples/rays/shaders/sphere.rint.spv",
        cutout: "../end-to-end/shaders/rays/cutout.rahit.spv",
        material: "../end-to-end/shaders/rays/factorial.rcall.spv",
    }
    example!("rays/a_stage_alone");
    camera.scene = shader_runtime::rays::AccelerationStructure::new([]);
    (camera.picture, camera.camera.target) = (Image::new([64, 64], Format::R32G32B32A32Sfloat), Vec3::Z);
    example!("rays/pipelines");
    assert_close!(camera.picture.get::<Vec4>([0, 63]), vec4(0.75, 0.82, 0.9, 1.0));
}

#[test]
fn checks_capturing_printouts() {
    include_shader!("../end-to-end/shaders/checks/printf.comp.spv");
    let shader = Shader::default();
    example!("checks/debugprintfext");
}

#[test]
fn helpers_functions() {
    example!("helpers/functions");
    example!("helpers/functions_2");
}

#[test]
fn host_items() {
    example!("host/layouts");
    example!("host/constants");
}

#[test]
fn host_passes() {
    let (pixel_count, bins, counts) = (1, Buffer::<[u32]>::zeroed(32), Buffer::new([0_u32, 1, 1, 1]));
    let settings = histogram::Settings { pixel_count, tint: Vec3::ONE, brightest: 1.0 };
    let mut first = histogram::Shader { settings, pixels: Buffer::zeroed(16), ..Default::default() };
    let mut second = first.clone();
    example!("host/passes");
    assert_eq!(bins.read()[0], 3);
}

#[test]
fn images_binding() {
    include_shader!("shaders/blit.comp.spv");
    let mut shader = Shader::default();
    example!("images/images_and_samplers");
    // The shader reads the last mip level, which is the mean of the chessboard.
    assert_close!(shader.target.get::<Vec4>([3, 5]), Vec4::splat(0.5), abs = 0.01);
}

#[test]
fn images_golden() {
    let frame = water::Shader::default().render([4, 4], |_, _| water::Input::default());
    example!("images/golden_images");
}

/// This excerpt of generated code is compiled but not run, since only the runtime may start lanes.
mod lanes_how_it_works {
    use shader_runtime::generated::lanes::{self, Mask, Varied, Varying};
    use shader_runtime::prelude::*;

    fn mandelbrot(mut z: Varying<Vec2>, c: Varying<Vec2>, mut i: Varying<u32>, mut active_6: Mask, max_iter: u32) {
        let mut i_2: u32 = 0;
        example!("lanes/how_it_works");
    }
}

#[test]
fn numbers_assert_close() {
    let out = water::Output { color: vec4(0.2, 0.2, 0.2, 1.0) };
    let (weights, pass) = ([0.25_f32, 0.75_f32.next_up()], 1);
    example!("numbers/assert_close");
}

#[test]
fn running_options() {
    let shader = sums_of_ones();
    example!("running/options");
    assert_eq!(shader.dst.read().sums, [32; 4]);
}

#[test]
fn tool_a_build_script() -> Result<(), Box<dyn Error>> {
    example!("tool/a_build_script");
    assert!(fs::read_to_string(Path::new(env!("OUT_DIR")).join("reduce.rs"))?.contains("BLOCK: u32 = 64"));
    Ok(())
}

#[test]
fn debugging_a_trace_is_as_the_pages_show_it() {
    let mut printed = String::new();
    macro_rules! println {
        ($text:literal) => {
            printed = format!($text)
        };
    }
    example!("debugging/a_trace");
    for page in [include_str!("../../../README.md"), include_str!("../../../docs/debugging.md")] {
        assert!(page.replace('\r', "").contains(&format!("```text\n{printed}\n```")), "{printed}");
    }
}
