//! The tests that the debuggers are pointed at. They also pass on their own.

use shader_runtime::ComputeShader;
use shader_runtime::draw::Draw;
use shader_runtime::prelude::*;
use shader_runtime::rays::{AccelerationStructure, Geometry, HitGroup, Instance, Pipeline};
use shader_runtime::small_floats::{bf16, f8e4m3, f8e5m2};

mod water {
    shader_runtime::include_shader!("shaders/water.frag.spv");
}
mod plain_vert {
    shader_runtime::include_shader!("../end-to-end/shaders/drawing/plain.vert.spv");
}
mod camera {
    shader_runtime::include_shader!("../end-to-end/shaders/rays/camera.rgen.spv", enable(ray_tracing));
}
mod mirror_hit {
    shader_runtime::include_shader!("../end-to-end/shaders/rays/mirror.rchit.spv", enable(ray_tracing));
}
mod level {
    shader_runtime::include_shader!("../end-to-end/shaders/drawing/level.frag.spv");
}
mod water_debug_info {
    shader_runtime::include_shader!("shaders/water_debug_info.frag.spv");
}
mod water_as_rust {
    shader_runtime::include_shader!("shaders/water.frag.spv", step = rust);
}
mod lights {
    shader_runtime::include_shader!("shaders/lights.frag.spv");
}
mod strict_lights {
    shader_runtime::include_shader!("shaders/lights.frag.spv", checks(nan, undefined));
}
mod hlsl {
    shader_runtime::include_shader!("shaders/ramp.hlsl.spv");
}
mod slang {
    shader_runtime::include_shader!("shaders/ramp.slang.spv");
}
mod sprites {
    shader_runtime::include_shader!("shaders/sprites.slang.spv");
}
mod naga {
    shader_runtime::include_shader!("shaders/ramp.wgsl.spv");
}
mod histogram {
    shader_runtime::include_shader!("../../examples/histogram/shaders/histogram.wgsl");
}
mod mirror {
    shader_runtime::include_shader!("shaders/mirror.comp.spv");
}
mod beside {
    shader_runtime::include_shader!("shaders/beside.spv");
}
mod stripped {
    shader_runtime::include_shader!("shaders/stripped.comp.spv");
}
mod scopes {
    shader_runtime::include_shader!("shaders/scopes.comp.spv");
}
mod tiles {
    shader_runtime::include_shader!("shaders/tiles.comp.spv", enable(all));
}
mod slope {
    shader_runtime::include_shader!("shaders/slope.frag.spv");
}
mod split {
    shader_runtime::include_shader!("shaders/split.comp.spv");
}

macro_rules! water_scenes {
    ($($scene:ident)+) => {$(
        #[test]
        fn $scene() {
            let out = $scene::Shader::default().run($scene::Input { gl_frag_coord: vec4(1.0, 3.0, 0.0, 1.0) });
            assert_close!(out.unwrap().color.xyz(), vec3(0.0, -1.8, -2.4));
        }
    )+};
}
water_scenes!(water water_debug_info water_as_rust);

#[test]
fn a_million_pixels() {
    // The whole target is rendered only when a debugger waits for one of its pixels.
    let size = if std::env::var_os("SHADER_FOCUS").is_some_and(|focus| !focus.is_empty()) { 1000 } else { 4 };
    let frame = water::Shader::default().render([size; 2], |_, _| Default::default());
    assert_close!(frame.pixel(0, 2).unwrap().color.z, -2.4);
}

/// Two triangles share the quads on a diagonal, and each has a value of its own.
#[test]
fn a_draw() {
    let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, 1.0]];
    let vertex = |(index, [x, y]): (u8, [f32; 2])| plain_vert::Input {
        position: vec4(x, y, 0.0, 1.0),
        value: Vec4::splat((index / 3).into()),
    };
    let levels = Image::solid([1, 1], Format::R32Sfloat, 0.5_f32).sampled(Sampler::linear());
    let (target, vertices) = (Image::new([8, 8], Format::R32Sfloat), Vec::from_iter((0..).zip(corners).map(vertex)));
    Draw::new().color(0, &target).draw(&plain_vert::Shader {}, &level::Shader { levels }, &vertices);
    assert_eq!(target.get::<f32>([3, 5]), 0.5);
}

#[test]
fn lights() {
    assert_eq!(lights::Shader::default().run(Default::default()).unwrap().color, 2.0);
}

#[test]
fn strict_lights() {
    assert_eq!(strict_lights::Shader::default().run(Default::default()).unwrap().color, 2.0);
}

macro_rules! ramp_scenes {
    ($($scene:ident)+) => {$(
        #[test]
        fn $scene() {
            let shader = $scene::Shader { values: Buffer::zeroed(16) };
            shader.dispatch([1, 1, 1]);
            assert_eq!(shader.values.read(), [0.0, 0.15625, 0.5, 0.84375]);
        }
    )+};
}
ramp_scenes!(hlsl slang naga);

fn mirror_of(length: u32) -> mirror::Shader {
    mirror::Shader { data: Buffer::new(mirror::Data { values: (0..length).collect() }) }
}

#[test]
fn mirror() {
    let shader = mirror_of(256);
    shader.dispatch([4, 1, 1]);
    assert_eq!(shader.data.read().values[64], 127);
}

#[test]
#[should_panic(expected = "the index is 70 but the length is 70")]
fn fault() {
    mirror_of(70).dispatch([2, 1, 1]);
}

#[test]
fn beside() {
    let shader = beside::Shader { data: Buffer::zeroed(8) };
    shader.dispatch([1, 1, 1]);
    assert_eq!(shader.data.cast::<[u32]>().read(), [0, 1]);
}

#[test]
fn stripped() {
    let shader = stripped::Shader { set0_binding0: Buffer::zeroed(8) };
    shader.dispatch([1, 1, 1]);
    assert_eq!(shader.set0_binding0.cast::<[u32]>().read(), [1, 2]);
}

#[test]
fn sparks() {
    let shader = sprites::move_sparks::Shader {
        sparks: Buffer::new(vec![sprites::Spark::default(); 64]),
        entry_point_params: sprites::EntryPointParams { dt: 0.5 },
        ..Default::default()
    };
    shader.dispatch([1, 1, 1]);
    assert_eq!(shader.sparks.read()[63].age, 0.5);
}

#[test]
#[should_panic(expected = "exposure.wgsl:19")]
fn histogram() {
    let settings = histogram::Settings { pixel_count: 1, tint: Vec3::ONE, brightest: 0.5 };
    histogram::Shader { settings, pixels: Buffer::new(vec![Vec4::ONE]), bins: Buffer::zeroed(32) }.dispatch([1, 1, 1]);
}

/// Each of them ends with `cells[me] = cells[(me + 1) % 4] + bias`.
macro_rules! blend_scenes {
    ($($scene:ident($($arguments:tt)+) $prepare:expr;)+) => {$(
        mod $scene {
            shader_runtime::include_shader!($($arguments)+);
        }

        #[test]
        fn $scene() {
            let cells = Buffer::<[u32]>::zeroed(4 << 20);
            cells.write(&vec![5, 6, 7, 8]);
            let mut shader = $scene::Shader::default();
            shader.bind(0, 0, 0, &cells);
            (shader.args.bias, shader.args.scale) = (10, vec2(0.5, 2.0));
            $prepare(&mut shader);
            shader.dispatch([1, 1, 1]);
            assert_eq!(cells.to_bytes()[..16], [16_u32, 17, 18, 15].map(u32::to_le_bytes).concat());
        }
    )+};
}

fn light_up(shader: &mut dyn ComputeShader) {
    let turn = mat2(vec2(1.0, 2.0), vec2(3.0, 4.0));
    let light = blend_glsl::Light { base_color: vec3(0.25, 0.5, 1.0), range: f16::from_f32(0.1), mode: -2, turn };
    shader.bind(0, 1, 0, (&Buffer::new(blend_glsl::Scene { lights: [Default::default(), light] })).into());
    shader.bind(0, 2, 0, Image::new([16, 8], Format::R8G8B8A8Srgb).sampled(Sampler::linear()).into());
}

blend_scenes! {
    blend_glsl("shaders/blend.comp.spv") light_up;
    blend_slang("shaders/blend.slang.spv") |_| {};
    blend_naga("shaders/blend.wgsl.spv") |_| {};
    blend_glsl_checked("shaders/blend.comp.spv", pedantic, coverage, trace, relaxed_precision) light_up;
    blend_slang_checked("shaders/blend.slang.spv", pedantic, coverage, trace) |_| {};
    blend_wgsl_checked("shaders/blend.wgsl", pedantic, coverage, trace) |_| {};
}

#[test]
fn slope() {
    let frame = slope::Shader::default().render([4, 2], |_, _| slope::Input { uv: Vec2::ONE, ..Default::default() });
    assert_eq!(frame.pixel(3, 1).unwrap().color.x, 2.5);
}

#[test]
#[should_panic(expected = "divergent barrier")]
fn split() {
    split::Shader::default().dispatch([1, 1, 1]);
}

#[test]
fn scopes() {
    let shader = scopes::Shader { limits: scopes::Limits { count: 3 }, data: Buffer::zeroed(4) };
    shader.dispatch([1, 1, 1]);
    assert_eq!(shader.data.read().total, 47);
}

#[test]
fn tiles() {
    let data = Buffer::new(tiles::Data {
        halves: std::array::from_fn(|at| f16::from(at as u8 + 1)),
        wide: [1.5, -65536.0].map(bf16::from_f32),
        precise_bytes: [-448.0, 0.005859375].map(f8e4m3::from_f32),
        ranged_bytes: [57344.0, f32::INFINITY].map(f8e5m2::from_f32),
    });
    let shader = tiles::Shader { data };
    shader.dispatch([1, 1, 1]);
    assert_eq!(shader.data.read().halves[15].to_f32(), -16.0);
}

/// The ray of launch id 1 bounces once, from instance 1 to instance 2.
#[test]
fn rays() {
    let wall = |z: f32| Geometry::triangles(&[vec3(-9.0, -9.0, z), vec3(90.0, 0.0, z), vec3(-9.0, 9.0, z)], &[0, 1, 2]);
    let scene = AccelerationStructure::new(
        [(1, 1.0), (2, -1.0)].map(|(index, z)| Instance::new([wall(z)]).custom_index(index)),
    );
    let camera = camera::Shader { scene: scene.clone(), pixels: Buffer::zeroed(32), ray: Default::default() };
    let mirror = mirror_hit::Shader { scene, mirror: mirror_hit::Mirror { limit: 2 } };
    Pipeline::new(&camera).hit_group(HitGroup::new().closest_hit(&mirror)).trace([2, 1, 1]);
    assert_eq!(camera.pixels.read().pixels[1].x, 21.0);
}
