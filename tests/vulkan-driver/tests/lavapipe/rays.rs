//! Random rays through random scenes, as ray queries and in a pipeline.

use fastrand::Rng;
use shader_runtime::prelude::*;
use shader_runtime::rays::{AccelerationStructure, Geometry, HitGroup, Instance, Pipeline};
use vulkan_driver::vk::{
    GeometryFlagsKHR as GeometryFlags, GeometryInstanceFlagsKHR as InstanceFlags, ShaderStageFlags as Stage,
};
use vulkan_driver::{Descriptor, Driver, Job, Placement, Primitives, Record};

macro_rules! shaders {
    ($($name:ident: $file:literal;)+) => {$(
        mod $name {
            shader_runtime::include_shader!($file, enable(ray_tracing));
            pub const SPIRV: &[u8] = include_bytes!(concat!("../../", $file));
        }
    )+};
}

shaders! {
    query: "shaders/rays/query.comp.spv";
    launch: "shaders/rays/launch.rgen.spv";
    miss: "shaders/rays/miss.rmiss.spv";
    closest: "shaders/rays/closest.rchit.spv";
    choose: "shaders/rays/choose.rahit.spv";
    sphere: "shaders/rays/sphere.rint.spv";
    scale: "shaders/rays/scale.rcall.spv";
}

const RAYS: usize = 2048;
const TERMINATE_ON_FIRST_HIT: u32 = 4;
const SKIP_CLOSEST_HIT_SHADER: u32 = 8;
/// Instances of triangles use the groups below this, and those of boxes as many after it.
const GROUPS_OF_A_KIND: u32 = 12;

fn point(rng: &mut Rng, reach: f32) -> Vec3 {
    vec3(rng.f32() * 2.0 - 1.0, rng.f32() * 2.0 - 1.0, rng.f32() * 2.0 - 1.0) * reach
}

fn random_instance(rng: &mut Rng) -> Placement {
    let has_boxes = rng.u8(..3) == 0;
    let mut geometry = || {
        let primitives = if has_boxes {
            // Each fits its sphere in common.glsl.
            Primitives::Boxes(Vec::from_iter((0..rng.i32(1..27)).map(|n| {
                let center = convert::<Vec3>(ivec3(n % 3, n / 3 % 3, n / 9)) - 1.0;
                [-1.0, 1.0].map(|side| (center + side * (0.25 + 0.0625 * (n % 5) as f32)).into())
            })))
        } else {
            let positions = Vec::from_iter((0..rng.u32(3..40)).map(|_| point(rng, 1.5).into()));
            // A window that slides over the positions gives triangles that share edges, and none twice.
            let indices = (0..positions.len() as u32 - 2).flat_map(|first| [first, first + 1, first + 2]).collect();
            Primitives::Triangles(positions, indices)
        };
        let opacity = if rng.bool() { GeometryFlags::OPAQUE } else { GeometryFlags::empty() };
        (primitives, opacity | GeometryFlags::NO_DUPLICATE_ANY_HIT_INVOCATION)
    };
    // Two geometries of boxes would have the same spheres, and then either may be the closest.
    let mut geometries = vec![geometry(), geometry(), geometry()];
    geometries.truncate(if has_boxes { 1 } else { rng.usize(1..=3) });
    // Half of the transforms are mirrors.
    let row = |axis: usize| {
        let mut row: [f32; 4] = point(rng, 0.35).extend(rng.f32() * 4.0 - 2.0).into();
        row[axis] += if rng.bool() { 1.2 } else { -1.2 };
        row
    };
    Placement {
        geometries,
        transform: [0, 1, 2].map(row),
        custom_index: rng.u32(..1 << 24),
        mask: if rng.bool() { 0xff } else { rng.u8(..) },
        hit_group: u32::from(has_boxes) * GROUPS_OF_A_KIND + rng.u32(..4),
        flags: InstanceFlags::from_raw(rng.u32(..4) | [0, 0, 4, 8][rng.usize(..4)]),
    }
}

fn to_ours(placement: &Placement) -> Instance {
    let geometries = placement.geometries.iter().map(|(primitives, flags)| {
        let geometry = match primitives {
            Primitives::Triangles(positions, indices) => {
                Geometry::triangles(&Vec::from_iter(positions.iter().map(|&it| it.into())), indices)
            }
            Primitives::Boxes(boxes) => Geometry::boxes(&Vec::from_iter(boxes.iter().map(|it| it.map(Into::into)))),
        };
        geometry.opaque(flags.contains(GeometryFlags::OPAQUE))
    });
    let [x, y, z] = placement.transform.map(Vec4::from);
    let instance = Instance::new(geometries).transform(transpose(mat4(x, y, z, vec4(0.0, 0.0, 0.0, 1.0))));
    let instance = instance.custom_index(placement.custom_index).mask(placement.mask).hit_group(placement.hit_group);
    let setters: [fn(Instance) -> Instance; 4] =
        [Instance::facing_cull_disable, Instance::flip_facing, Instance::force_opaque, Instance::force_no_opaque];
    (0..4).filter(|bit| placement.flags.as_raw() >> bit & 1 == 1).fold(instance, |instance, bit| setters[bit](instance))
}

fn random_ray(rng: &mut Rng) -> query::Ray {
    let mut pick = |choices: &[u32]| choices[rng.usize(..choices.len())];
    let opacity = pick(&[0, 0, 0, 0x1, 0x2, 0x2, 0x40, 0x80]);
    let culling = pick(&[0, 0, 0, 0, 0x10, 0x20, 0x100, 0x200, 0x210, 0x220]);
    let flags = opacity | culling | pick(&[0, 0, 0, 0, 0, 0, TERMINATE_ON_FIRST_HIT, SKIP_CLOSEST_HIT_SHADER]);
    let origin = point(rng, 4.0);
    query::Ray {
        origin,
        direction: (point(rng, 2.0) - origin) * (0.2 + rng.f32()),
        tmin: if rng.bool() { 0.0 } else { rng.f32() },
        tmax: if rng.bool() { 1e4 } else { 1.0 + rng.f32() },
        flags,
        mask: if rng.bool() { 0xff } else { rng.u32(..) },
        offset: rng.u32(..4),
        stride: rng.u32(..3),
    }
}

/// What doesn't depend on the order of candidates: whole numbers, and floats.
fn comparable(ray: &query::Ray, result: &query::Result) -> (Vec<u32>, Vec<Vec4>) {
    let it = result;
    if ray.flags & TERMINATE_ON_FIRST_HIT != 0 && it.kind != 0 {
        return (vec![1], vec![]);
    }
    let refused = if it.kind == 0 && ray.flags & SKIP_CLOSEST_HIT_SHADER == 0 { it.refused } else { 0 };
    let numbers =
        vec![it.kind, it.instance, it.custom_index, it.geometry, it.primitive, it.is_front, it.record, refused];
    (numbers, vec![it.place, it.object_origin, it.object_direction, it.to_world, it.to_object])
}

/// `run` gives the bytes of our results and of the driver's.
fn compare(run: impl Fn(&Driver, AccelerationStructure, &Buffer<query::Rays>, &[Descriptor]) -> [Vec<u8>; 2]) {
    let driver = Driver::lavapipe().unwrap();
    let (mut problems, mut kinds, mut refusals) = (Vec::new(), [0; 3], 0);
    let scenes = 8 * super::rounds();
    for seed in 0..scenes as u64 {
        let rng = &mut Rng::with_seed(seed);
        let placements = Vec::from_iter((0..rng.u32(1..10)).map(|_| random_instance(rng)));
        let rays = Vec::from_iter((0..RAYS).map(|_| random_ray(rng)));
        let (scene, buffer) = (
            AccelerationStructure::new(placements.iter().map(to_ours)),
            Buffer::new(query::Rays { rays: rays.clone() }),
        );
        let descriptors = [
            Descriptor::Scene(placements),
            Descriptor::Storage(buffer.to_bytes()),
            Descriptor::Storage(blank_results().to_bytes()),
        ];
        let [ours, theirs] = run(&driver, scene, &buffer, &descriptors)
            .map(|bytes| Buffer::<query::Results>::from_bytes(bytes).read().results);
        for (index, ray) in rays.iter().enumerate() {
            let (ours, theirs) = (&ours[index], &theirs[index]);
            let ((numbers, floats), (their_numbers, their_floats)) = (comparable(ray, ours), comparable(ray, theirs));
            let is_close = |(&a, &b): (&Vec4, &Vec4)| length(a - b) <= 1e-3 * (1.0 + length(a));
            if numbers != their_numbers || !floats.iter().zip(&their_floats).all(is_close) {
                problems
                    .push(format!("seed {seed}, ray {index}: {ray:?}\n  gives {ours:?}\n  but the driver {theirs:?}"));
            }
            kinds[ours.kind as usize] += 1;
            refusals += usize::from(ours.kind == 0 && ours.refused != 0);
        }
    }
    println!("{}: {kinds:?} misses, triangles and spheres; {refusals} misses after refusals", driver.name());
    assert!(problems.is_empty(), "{} rays differ:\n{}", problems.len(), problems[..problems.len().min(5)].join("\n"));
    assert!(kinds.into_iter().chain([refusals]).all(|count| count > scenes * RAYS / 50), "the rays miss too much");
}

fn blank_results() -> Buffer<query::Results> {
    Buffer::new(query::Results { results: vec![Default::default(); RAYS] })
}

#[test]
#[ignore = "needs lavapipe"]
fn ray_queries_find_the_same_hits() {
    compare(|driver, scene, rays, descriptors| {
        let (shader, groups) =
            (query::Shader { scene, rays: rays.clone(), results: blank_results() }, [RAYS as u32 / 64, 1, 1]);
        shader.dispatch(groups);
        let job = Job::new(driver, query::SPIRV, descriptors, &[]).unwrap();
        job.dispatch(groups).unwrap();
        [shader.results.to_bytes(), job.read(2).unwrap()]
    });
}

#[test]
#[ignore = "needs lavapipe"]
fn a_pipeline_runs_the_same_shaders() {
    compare(|driver, scene, rays, descriptors| {
        let record = |number: u32, shaders| Record { shaders, data: number.to_le_bytes().into() };
        let (results, size) = (blank_results(), [64, RAYS as u32 / 64, 1]);
        let mut ours = Pipeline::new(&launch::Shader { scene, rays: rays.cast(), results: results.cast() });
        let mut theirs = [vec![record(0, vec![(Stage::RAYGEN_KHR, launch::SPIRV)])], vec![], vec![], vec![]];
        for number in [100, 101] {
            ours = ours
                .miss(&miss::Shader { record: miss::Record { number } })
                .callable(&scale::Shader { record: scale::Record { number } });
            theirs[1].push(record(number, vec![(Stage::MISS_KHR, miss::SPIRV)]));
            theirs[3].push(record(number, vec![(Stage::CALLABLE_KHR, scale::SPIRV)]));
        }
        for number in 0..2 * GROUPS_OF_A_KIND {
            let mut group = HitGroup::new().closest_hit(&closest::Shader { record: closest::Record { number } });
            let mut shaders = vec![(Stage::CLOSEST_HIT_KHR, closest::SPIRV)];
            if number % 5 != 0 {
                group = group.any_hit(&choose::Shader { rays: rays.cast() });
                shaders.push((Stage::ANY_HIT_KHR, choose::SPIRV));
            }
            if number >= GROUPS_OF_A_KIND {
                group = group.intersection(&sphere::Shader {});
                shaders.push((Stage::INTERSECTION_KHR, sphere::SPIRV));
            }
            ours = ours.hit_group(group);
            theirs[2].push(record(number, shaders));
        }
        ours.trace(size);
        let job = Job::ray_tracing(driver, &theirs, descriptors).unwrap();
        job.trace(size).unwrap();
        [results.to_bytes(), job.read(2).unwrap()]
    });
}
