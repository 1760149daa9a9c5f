use shader_runtime::assert_portable;

use super::*;

const NO_OPAQUE: u32 = 0x2;
const CULL_BACK: u32 = 0x10;
const CULL_FRONT: u32 = 0x20;

fn in_scene<const N: usize>(instances: [Instance; N]) -> pedantic_query::Invocation {
    pedantic_query::Shader { scene: scene(instances), ..Default::default() }.invocation()
}

#[test]
fn the_closest_of_opaque_confirmed_and_generated_hits_is_committed() {
    let scene = scene([
        wall(5.0),
        wall(4.0),
        wall(6.0).force_no_opaque(),
        moved(triangle().opaque(false), 10.0, 3.0),
        moved(cube(), 20.0, 0.0),
        moved(triangle(), 20.0, 3.5),
    ]);
    let shader = pedantic_query::Shader { scene, depths: Buffer::zeroed(16), ..Default::default() };
    assert_portable(|| {
        shader.dispatch([4, 1, 1]);
        assert_eq!(shader.depths.read().depths, [4.0, 3.0, 2.5, -1.0]);
    });
}

#[test]
fn a_query_tells_all_about_its_ray_and_its_hit() {
    let third = Geometry::triangles(&CORNERS, &[0, 0, 0, 1, 1, 1, 0, 1, 2]);
    let transform = mat4(Vec4::X * 2.0, Vec4::Y, Vec4::Z * 4.0, vec4(1.0, 0.0, 8.0, 1.0));
    let instance = Instance::new([cube().opaque(false), third]).transform(transform).custom_index(7).hit_group(5);
    let (origin, direction) = (vec3(1.0, 0.0, 2.0), vec3(0.0, 0.0, 2.0));
    let expected = pedantic_query::Sighting {
        tmin: 0.5,
        t: 3.0,
        flags: 0x80,
        record: 5,
        custom_index: 7,
        geometry: 1,
        primitive: 2,
        origin,
        direction,
        object_origin: vec3(0.0, 0.0, -1.5),
        object_direction: vec3(0.0, 0.0, 0.5),
        to_world: mat4x3(Vec3::X * 2.0, Vec3::Y, Vec3::Z * 4.0, vec3(1.0, 0.0, 8.0)),
        to_object: mat4x3(Vec3::X * 0.5, Vec3::Y, Vec3::Z * 0.25, vec3(-0.5, 0.0, -2.0)),
        weights: vec2(0.25, 0.5),
        is_front: true,
        has_opaque_box: true,
    };
    assert_eq!(in_scene([instance, Instance::new([cube()])]).look(origin, direction), expected);
}

#[test]
fn a_triangle_must_lie_strictly_within_the_ray() {
    let depths =
        [(1.0, 3.0), (2.0, 3.0), (1.0, 2.0)].map(|(tmin, tmax)| in_scene([wall(2.0)]).depth(Vec3::ZERO, tmin, tmax, 0));
    assert_eq!(depths, [2.0, -1.0, -1.0]);
}

#[test]
fn facing_is_decided_in_the_objects_space() {
    let mirrored = Instance::new([triangle()]).transform(mat4(-Vec4::X, Vec4::Y, Vec4::Z, Vec4::Z + Vec4::W));
    let instances = [mirrored, wall(2.0).flip_facing(), wall(3.0).facing_cull_disable(), wall(4.0).mask(0x2)];
    let mut invocation = in_scene(instances);
    assert_eq!(invocation.offered(Vec3::ZERO, NO_OPAQUE | CULL_BACK, 0xff), 134);
    assert_eq!(invocation.offered(Vec3::ZERO, NO_OPAQUE | CULL_FRONT, 0xff), 23);
    assert_eq!(invocation.offered(Vec3::ZERO, NO_OPAQUE, 0x2fd), 123);
}

#[test]
fn a_candidate_has_its_vertices_and_the_query_can_end_there() {
    let larger = Geometry::triangles(&CORNERS.map(|corner| corner * 2.0), &[0, 1, 2]);
    assert_eq!(in_scene([moved(larger, 0.0, 2.0), wall(1.0)]).first_candidate(), CORNERS);
}

#[test]
fn helper_invocations_trace_too() {
    let frame = shadow::Shader { scene: scene([wall(1.0)]) }.render([1, 1], |_, _| Default::default());
    assert_eq!(frame.pixel(0, 0).unwrap().light, 0.25);
}

#[test]
fn a_test_that_depends_on_the_order_of_candidates_is_not_portable() {
    let test = || assert_eq!(in_scene([wall(1.0), wall(2.0)]).offered(Vec3::ZERO, NO_OPAQUE, 0xff), 12);
    let message = panic_of(|| assert_portable(test));
    assert!(
        message.contains("if rays meet their candidates in another order") && message.contains("candidate_order=1"),
        "{message}"
    );

    let counts = |geometry: Geometry| {
        assert_portable(|| {
            assert_eq!(in_scene([moved(geometry.clone(), 0.0, 1.0)]).offered(Vec3::ZERO, NO_OPAQUE, 0xff), 1)
        })
    };
    counts(triangle());
    assert!(panic_of(|| counts(triangle().no_duplicate_any_hit(false))).contains("left: 11"));
}

#[test]
fn pedantic_reports_a_ray_that_vulkan_forbids() {
    let nan = f32::NAN;
    for (x, tmin, tmax, flags, expected) in [
        (nan, 0.0, 9.0, 0, "its origin (NaN, 0.0, 0.0) is not finite"),
        (0.0, 3.0, 1.0, 0, "its tmin 3.0 is above its tmax 1.0"),
        (0.0, 0.0, nan, 0, "neither may be negative or NaN"),
        (0.0, -1.0, 1.0, 0, "neither may be negative or NaN"),
        (0.0, 0.0, 9.0, 0x41, "its flags Opaque and CullOpaque exclude each other"),
        (0.0, 0.0, 9.0, 0x110, "its flags CullBackFacingTriangles and SkipTriangles exclude each other"),
        (0.0, 0.0, 9.0, 0x300, "its flags SkipTriangles and SkipAABBs exclude each other"),
    ] {
        let fault = catch(|| in_scene([wall(2.0)]).depth(vec3(x, 0.0, 0.0), tmin, tmax, flags)).unwrap_err();
        assert!(
            fault.check() == Check::InvalidRay && fault.line() == Some(37) && fault.message().contains(expected),
            "{fault}"
        );
        let unchecked = query::Shader { scene: scene([wall(2.0)]), ..Default::default() };
        assert_eq!(unchecked.invocation().depth(vec3(x, 0.0, 0.0), tmin, tmax, flags), -1.0);
    }
    assert_eq!(in_scene([wall(2.0)]).depth(Vec3::ZERO, 0.0, f32::INFINITY, 0), 2.0);
}

#[test]
fn pedantic_reports_a_query_in_the_wrong_state() {
    let messages = [
        "it proceeds, but the query has not been initialized",
        "it reads the primitive, but there is no candidate before the query has proceeded",
        "it confirms the candidate, but the intersection is with a box",
        "it generates a hit at 200.0, which is not between tmin 0.0 and tmax 100.0",
        "it reads barycentrics, but the intersection is with a box",
        "it proceeds, but the traversal has ended already",
        "it reads the instance, but there is no candidate after the traversal has ended",
        "it reads t, but no hit is committed",
    ];
    let unchecked = query::Shader { scene: scene([Instance::new([cube()])]), ..Default::default() };
    for (how, expected) in (0..).zip(messages) {
        let fault = catch(|| in_scene([Instance::new([cube()])]).misuse(how)).unwrap_err();
        assert_eq!((fault.check(), fault.variable(), fault.message()), (Check::RayQueryState, Some("query"), expected));
        assert_eq!(unchecked.invocation().misuse(how), if how == 7 { 100.0 } else { 0.0 });
    }
    assert_eq!(in_scene([Instance::new([cube()])]).misuse(8), 0.0);
}

#[test]
fn slang_passes_a_query_to_a_function() {
    let scene = scene([wall(4.0).force_no_opaque().custom_index(5), moved(cube(), 10.0, -0.5)]);
    let shader = library::inlined::Shader { scene, pixels: Buffer::zeroed(48) };
    shader.dispatch([3, 1, 1]);
    assert_eq!(shader.pixels.read(), [vec4(4.0, 5.0, 4.0, 1.0), vec4(2.5, 0.0, -0.5, 2.0), Vec4::ZERO]);
}
