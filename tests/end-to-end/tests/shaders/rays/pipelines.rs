use shader_runtime::rays::{HitGroup, Pipeline};
use shader_runtime::{assert_portable, trace};

use super::*;

const TERMINATE_ON_FIRST_HIT: u32 = 0x4;
const SKIP_CLOSEST_HIT_SHADER: u32 = 0x8;

fn looking_at<const N: usize>(instances: [Instance; N]) -> camera::Shader {
    camera::Shader { scene: scene(instances), pixels: Buffer::zeroed(32), ray: Default::default() }
}

fn sky_of(tint: f32) -> sky::Shader {
    sky::Shader { sky: sky::Sky { tint: Vec3::splat(tint) } }
}

fn painted(material: f32) -> HitGroup {
    HitGroup::new()
        .closest_hit(&surface::Shader { materials: Buffer::new(surface::Materials { materials: vec![material] }) })
}

fn cutting(group: HitGroup, nearest: f32, enough: f32) -> HitGroup {
    group.any_hit(&cutout::Shader { cutout: cutout::Cutout { nearest, enough } })
}

fn mirrors(limit: i32) -> (camera::Shader, Pipeline) {
    let camera = looking_at([wall(1.0).custom_index(1), wall(-1.0).custom_index(2)]);
    let mirror = mirror::Shader { scene: camera.scene.clone(), mirror: mirror::Mirror { limit } };
    let pipeline = Pipeline::new(&camera).hit_group(HitGroup::new().closest_hit(&mirror));
    (camera, pipeline)
}

/// The pixels of a ray from the origin and of one from x = 10.
fn pixels(camera: &camera::Shader, groups: impl IntoIterator<Item = HitGroup>) -> [Vec4; 2] {
    let pipeline = Pipeline::new(camera).miss(&sky_of(0.5)).miss(&sky_of(0.75));
    groups.into_iter().fold(pipeline, Pipeline::hit_group).trace([2, 1, 1]);
    camera.pixels.read().pixels.try_into().unwrap()
}

#[test]
fn the_instance_the_geometry_and_the_ray_pick_the_shaders() {
    let elsewhere = Geometry::triangles(&CORNERS.map(|corner| corner - 5.0), &[0, 1, 2]);
    let instance =
        Instance::new([elsewhere, triangle()]).transform(mat4(Vec4::X, Vec4::Y, Vec4::Z, vec4(0.0, 0.0, 2.0, 1.0)));
    // The upper bits of each number don't count.
    let ray = camera::Ray { flags: 0, offset: 0x12, stride: 0x13, miss: 0x1_0001 };
    let camera = camera::Shader { ray, ..looking_at([instance.hit_group(1)]) };
    assert_eq!(
        pixels(&camera, (0..8).map(|group| painted(group as f32))),
        [vec4(2.0, 1.5, 6.0, 0.0), Vec3::splat(0.75).extend(0.0)]
    );
}

#[test]
fn an_index_past_a_table_is_out_of_bounds() {
    let message = |camera: camera::Shader| {
        let fault = catch(|| pixels(&camera, [painted(1.0)])).unwrap_err();
        assert_eq!((fault.check(), fault.file(), fault.line()), (Check::Bounds, "camera.rgen", Some(12)));
        fault.message().to_owned()
    };
    assert_eq!(message(looking_at([wall(1.0).hit_group(1)])), "it needs hit group 1, but the pipeline has 1");
    let ray = camera::Ray { miss: 2, ..Default::default() };
    assert_eq!(message(camera::Shader { ray, ..looking_at([]) }), "it needs miss shader 2, but the pipeline has 2");
    let fault = catch(|| Pipeline::new(&numbers::Shader { numbers: Buffer::zeroed(4) }).trace([1; 3])).unwrap_err();
    assert_eq!(fault.message(), "it needs callable 0, but the pipeline has 0");

    // A shadow ray needs no hit group.
    let ray = camera::Ray { flags: SKIP_CLOSEST_HIT_SHADER, ..Default::default() };
    assert_eq!(pixels(&camera::Shader { ray, ..looking_at([wall(1.0)]) }, [])[0], Vec4::ZERO);
}

#[test]
fn an_any_hit_shader_ignores_accepts_or_terminates() {
    let camera = looking_at([1.0, 2.0, 3.0].map(|z| wall(z).force_no_opaque()));
    assert_eq!(pixels(&camera, [cutting(painted(7.0), 1.5, 9.0)])[0], vec4(2.0, 1.5, 7.0, 2.0));
    assert_eq!(pixels(&camera, [cutting(painted(7.0), 9.0, 9.0)])[0], vec4(0.5, 0.5, 0.5, 3.0));
    assert_eq!(pixels(&looking_at([wall(1.0)]), [cutting(painted(7.0), 9.0, 9.0)])[0], vec4(1.0, 1.5, 7.0, 0.0));
    assert_portable(|| assert_eq!(pixels(&camera, [cutting(painted(7.0), 1.5, 9.0)])[0].x, 2.0));
    // A ray that is terminated keeps whichever hit came first.
    let message =
        panic_of(|| assert_portable(|| assert_eq!(pixels(&camera, [cutting(painted(7.0), 0.0, 0.0)])[0].x, 1.0)));
    assert!(message.contains("left: 3.0"), "{message}");
}

#[test]
fn a_hit_has_the_attributes_of_its_own_report() {
    let run = |flags, nearest, enough| {
        let slabs = slabs::Shader {
            log: Buffer::zeroed(4),
            slabs: Buffer::new(slabs::Slabs { depths: vec![3.5, 3.0, 2.5, 3.25] }),
        };
        let camera = camera::Shader {
            ray: camera::Ray { flags, ..Default::default() },
            ..looking_at([Instance::new([cube().opaque(false)])])
        };
        (pixels(&camera, [cutting(painted(7.0), nearest, enough).intersection(&slabs)])[0], slabs.log.read().accepted)
    };
    assert_eq!(run(0, 2.75, 9.0), (vec4(3.0, 1.0, 7.0, 3.0), 1122));
    assert_eq!(run(0, 9.0, 9.0), (vec4(0.5, 0.5, 0.5, 4.0), 2222));
    // The end of the search is that of the intersection shader too.
    assert_eq!(run(0, 0.0, 0.0), (vec4(3.5, 0.0, 7.0, 1.0), 0));
    assert_eq!(run(TERMINATE_ON_FIRST_HIT, 0.0, 9.0), (vec4(3.5, 0.0, 7.0, 1.0), 0));
}

#[test]
fn built_ins_outlast_a_nested_trace() {
    let (camera, pipeline) = mirrors(4);
    pipeline.max_recursion_depth(4).trace([1; 3]);
    assert_eq!(camera.pixels.read().pixels[0], vec4(2121.0, 0.0, 0.0, 4.0));
}

#[test]
fn recursion_past_the_limit_is_a_fault() {
    let fault = catch(|| mirrors(4).1.max_recursion_depth(3).trace([1; 3])).unwrap_err();
    assert_eq!((fault.check(), fault.file(), fault.callers().len()), (Check::RayRecursion, "mirror.rchit", 4));
    assert!(fault.to_string().contains("called from mirror.rchit:13, in `main`, 2 times"), "{fault}");

    mirrors(31).1.trace([1; 3]);
    mirrors(2000).1.max_recursion_depth(2000).trace([1; 3]);
    let endless = mirrors(i32::MAX).1;
    assert!(
        catch(|| endless.trace_with([1; 3], &Options::new().unchecked()))
            .unwrap_err()
            .message()
            .contains("at depth 32")
    );
    assert!(
        catch(|| endless.max_recursion_depth(u32::MAX).trace([1; 3]))
            .unwrap_err()
            .message()
            .contains("used up their stack")
    );
}

#[test]
fn callables_call_callables() {
    let with = |numbers: Vec<i32>| numbers::Shader { numbers: Buffer::new(numbers::Numbers { numbers }) };
    let pipeline = |shader: &numbers::Shader| Pipeline::new(shader).callable(&factorial::Shader {});
    let shader = with(vec![0, 1, 2, 3, 4, 5, 6, 7]);
    pipeline(&shader).trace_with([2, 2, 2], &Options::new().threads(3).shuffle(1));
    assert_eq!(shader.numbers.read().numbers, [1, 1, 2, 6, 24, 120, 720, 5040]);
    assert_eq!(catch(|| pipeline(&with(vec![-1])).trace([1; 3])).unwrap_err().check(), Check::RayRecursion);

    let race = catch(|| pipeline(&with(vec![3])).trace_with([1, 2, 1], &Options::new().enable(Check::BufferRace)))
        .unwrap_err();
    assert!(race.check() == Check::BufferRace && race.message().contains("launch id (0, 0, 0)"), "{race}");
}

#[test]
fn a_fault_names_its_line_the_launch_id_and_the_trace() {
    let fault =
        catch(|| pixels(&looking_at([moved(triangle(), 10.0, 1.0).custom_index(4)]), [painted(1.0)])).unwrap_err();
    assert_eq!(
        (fault.file(), fault.line(), fault.invocation()),
        ("surface.rchit", Some(12), Some(InvocationId::Launch([1, 0, 0])))
    );
    let callers = Vec::from_iter(fault.callers().iter().map(ToString::to_string));
    assert_eq!(callers, ["surface.rchit:16, in `main`", "camera.rgen:12, in `shoot`", "camera.rgen:17, in `main`"]);
    assert!(fault.to_string().contains("in launch id (1, 0, 0)"), "{fault}");
}

#[test]
fn payloads_that_differ_are_both_named() {
    let camera = looking_at([]);
    let pipeline = Pipeline::new(&camera).miss(&narrow::Shader {});
    let fault = catch(|| pipeline.trace([1; 3])).unwrap_err();
    assert_eq!((fault.check(), fault.variable()), (Check::RayPayload, Some("payload")));
    assert_eq!(fault.message(), "camera.rgen has it as `{ Vec3, i32, bool }`, but narrow.rmiss has `shade` as `Vec2`");
    pipeline.trace_with([1; 3], &Options::new().allow(Check::RayPayload, "payload"));
    assert_eq!(camera.pixels.read().pixels[0], vec4(8.0, 9.0, 0.0, 0.0));
}

#[test]
fn pedantic_reports_a_hit_group_that_does_not_fit() {
    let with_normal = || painted(1.0).intersection(&normal::Shader {});
    for (instance, group, expected) in [
        (
            wall(1.0),
            with_normal(),
            "the ray meets a triangle of instance 0, but hit group 0 has an intersection shader",
        ),
        (
            Instance::new([cube()]),
            painted(1.0),
            "the ray meets a box of instance 0, but hit group 0 has no intersection shader",
        ),
        (
            Instance::new([cube()]),
            with_normal(),
            "normal.rint reports it as `Vec3`, but surface.rchit has `weights` as `Vec2`",
        ),
        (
            wall(1.0),
            HitGroup::new().closest_hit(&partial::Shader {}),
            "a triangle's attributes are a `Vec2`, but partial.rchit has them as `IVec2`",
        ),
    ] {
        let camera = pedantic_camera::Shader {
            scene: scene([instance.clone()]),
            pixels: Buffer::zeroed(16),
            ray: Default::default(),
        };
        let fault = catch(|| Pipeline::new(&camera).hit_group(group.clone()).trace([1; 3])).unwrap_err();
        assert_eq!((fault.check(), fault.message()), (Check::HitGroupMismatch, expected));
        assert_ne!(pixels(&looking_at([instance]), [group])[0], Vec4::ZERO);
    }
}

#[test]
fn a_trace_follows_one_launch_id_through_its_shaders() {
    let camera = pedantic_camera::Shader { scene: scene([]), pixels: Buffer::zeroed(32), ray: Default::default() };
    let listing = trace([1, 0, 0], || Pipeline::new(&camera).miss(&sky_of(0.5)).trace([2, 1, 1]));
    assert!(listing.fault().is_none(), "{listing}");
    assert_eq!(listing.to_string().matches("payload.color = (0.5, 0.5, 0.5)").count(), 1, "{listing}");
}

#[test]
fn shaders_of_two_languages_meet_by_structure() {
    let scene = scene([Instance::new([cube().opaque(false)]), moved(cube().opaque(false), 10.0, 0.0).custom_index(9)]);
    let camera = library::generate::Shader { scene, pixels: Buffer::zeroed(32) };
    let group = HitGroup::new().intersection(&library::intersect::Shader {}).any_hit(&library::choose::Shader {});
    Pipeline::new(&camera).miss(&sky_of(0.5)).hit_group(group.closest_hit(&library::hit::Shader {})).trace([2, 1, 1]);
    assert_eq!(camera.pixels.read(), [vec4(2.5, 0.75, 7.0, 1.0), vec4(0.5, 0.5, 0.5, 1.0)]);
}
