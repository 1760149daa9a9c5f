//! `cargo bench -p benchmarks --bench rays`: ray queries against 100,000 and a million triangles, here and on each CPU
//! driver that has them. All run on one thread if `LP_NUM_THREADS` is 1.

mod support;

use std::f32::consts::TAU;

use shader_runtime::prelude::*;
use shader_runtime::rays::{AccelerationStructure, Geometry, Instance};
use support::least_milliseconds;
use vulkan_driver::{Descriptor, Driver, Job, Placement, Primitives, vk};

mod queries {
    shader_runtime::include_shader!("shaders/rays.comp.spv", enable(ray_tracing));
}

const SIDE: u32 = 512;
const GROUPS: [u32; 3] = [SIDE * SIDE / 64, 1, 1];
const RUNS: usize = 5;

type Mesh = (Vec<Vec3>, Vec<u32>);

/// The `index`th of some points that are spread over a cube from -1 to 1.
fn scattered(index: u32) -> Vec3 {
    let mut random = fastrand::Rng::with_seed(index.into());
    vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0
}

/// A closed surface with ripples.
fn torus(triangles: u32) -> Mesh {
    let (around, across) = (triangles.isqrt(), triangles.isqrt() / 2 + 1);
    let position = |index: u32| {
        let (u, v) = ((index / across) as f32 / around as f32 * TAU, (index % across) as f32 / across as f32 * TAU);
        let radius = 0.35 + 0.03 * sin(9.0 * u) * sin(7.0 * v);
        vec3((0.7 + radius * cos(v)) * cos(u), (0.7 + radius * cos(v)) * sin(u), radius * sin(v))
    };
    let vertex = |i: u32, j: u32| i % around * across + j % across;
    let quad = |(i, j)| {
        [vertex(i, j), vertex(i + 1, j), vertex(i, j + 1), vertex(i, j + 1), vertex(i + 1, j), vertex(i + 1, j + 1)]
    };
    let indices =
        (0..around * across).flat_map(|index| quad((index / across, index % across))).take(3 * triangles as usize);
    ((0..around * across).map(position).collect(), indices.collect())
}

/// Loose triangles, whose total area is the same for any number of them.
fn cloud(triangles: u32) -> Mesh {
    let corner = |index: u32| scattered(index / 3) + scattered(!index) * 6.0 / (triangles as f32).sqrt();
    ((0..3 * triangles).map(corner).collect(), (0..3 * triangles).collect())
}

fn from_camera(index: u32) -> (Vec3, Vec3) {
    let pixel = (vec2((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32 * 2.0 - 1.0;
    let eye = vec3(0.3, -1.5, 3.0);
    (eye, pixel.extend(0.0) * 1.1 - eye)
}

/// No ray is near the one before.
fn at_random(index: u32) -> (Vec3, Vec3) {
    (scattered(index + (1 << 30)) * 1.2, scattered(index + (1 << 29)))
}

fn on_driver(driver: &Driver, (positions, indices): &Mesh, shader: &queries::Shader) -> f64 {
    let triangles = Primitives::Triangles(positions.iter().map(|&it| it.into()).collect(), indices.clone());
    let placement = Placement {
        geometries: vec![(triangles, vk::GeometryFlagsKHR::OPAQUE)],
        transform: [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]],
        custom_index: 0,
        mask: 0xff,
        hit_group: 0,
        flags: Default::default(),
    };
    let zeros = vec![0; shader.distances.to_bytes().len()];
    let descriptors =
        [Descriptor::Scene(vec![placement]), Descriptor::Storage(shader.rays.to_bytes()), Descriptor::Storage(zeros)];
    let job = Job::new(driver, include_bytes!("../shaders/rays.comp.spv"), &descriptors, &[]).unwrap();
    let time = least_milliseconds(RUNS, || job.dispatch(GROUPS).unwrap());
    let (ours, theirs) = (shader.distances.read().distances, Buffer::<[f32]>::from_bytes(job.read(2).unwrap()).read());
    // A ray may graze an edge.
    let different = ours.iter().zip(theirs).filter(|(ours, theirs)| (*ours - theirs).abs() > 1e-3).count();
    assert!(different <= ours.len() / 10_000, "the driver has other hits for {different} rays");
    time
}

fn main() {
    let drivers = Driver::all().unwrap_or_default();
    let driver = drivers.iter().find(|driver| driver.is_cpu() && driver.has_rays());
    println!("The driver is {}. Each run has {} rays.\n", driver.map_or("missing", Driver::name), SIDE * SIDE);
    println!("| Scene | rays | hits | build, ms | trace, ms | driver / ours | build, 10× | trace, 10× |");
    println!("| --- | --- | --: | --: | --: | --: | --: | --: |");
    for (name, make) in [("torus", torus as fn(u32) -> Mesh), ("cloud", cloud)] {
        let meshes = [100_000, 1_000_000].map(make);
        let [(small, build), (large, large_build)] = meshes.each_ref().map(|(positions, indices)| {
            let build = || AccelerationStructure::new([Instance::new([Geometry::triangles(positions, indices)])]);
            (build(), least_milliseconds(RUNS, || drop(build())))
        });
        for (kind, ray) in [("camera", from_camera as fn(u32) -> (Vec3, Vec3)), ("random", at_random)] {
            let rays = (0..SIDE * SIDE).map(ray).map(|(origin, direction)| queries::Ray {
                origin: origin.extend(1.0),
                direction: direction.extend(0.0),
            });
            let rays = Buffer::new(queries::Rays { rays: rays.collect() });
            let [(shader, trace), (_, large_trace)] = [&small, &large].map(|scene| {
                let shader = queries::Shader {
                    scene: scene.clone(),
                    rays: rays.clone(),
                    distances: Buffer::zeroed(4 * (SIDE * SIDE) as usize),
                };
                let time = least_milliseconds(RUNS, || shader.dispatch(GROUPS));
                (shader, time)
            });
            let hits =
                100 * shader.distances.read().distances.iter().filter(|&&t| t >= 0.0).count() as u32 / (SIDE * SIDE);
            let against_driver =
                driver.map_or(String::new(), |driver| format!("{:.2}", on_driver(driver, &meshes[0], &shader) / trace));
            let (build_growth, trace_growth) = (large_build / build, large_trace / trace);
            println!(
                "| {name} | {kind} | {hits}% | {build:.1} | {trace:.1} | {against_driver} | {build_growth:.1} | {trace_growth:.2} |"
            );
        }
    }
}
