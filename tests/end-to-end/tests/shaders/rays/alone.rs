use super::*;

#[test]
fn a_payload_goes_in_and_comes_out() {
    let payload = sky::Payload { color: Vec3::ZERO, bounces: 3, has_hit: true };
    let shader = sky::Shader { sky: sky::Sky { tint: vec3(1.0, 2.0, 3.0) } };
    let output = shader.run(sky::Input { payload, gl_world_ray_direction: vec3(0.0, 0.0, 2.0) });
    assert_eq!(output.payload, sky::Payload { color: vec3(2.0, 4.0, 6.0), ..payload });
}

#[test]
fn a_hit_shader_takes_attributes_and_built_ins() {
    let shader = surface::Shader { materials: Buffer::new(surface::Materials { materials: vec![0.0, 7.0] }) };
    let input =
        surface::Input { weights: vec2(0.0, 0.5), gl_ray_tmax: 3.0, gl_instance_custom_index: 1, ..Default::default() };
    assert_eq!(shader.run(input).payload.color, vec3(3.0, 0.5, 7.0));
}

#[test]
fn an_any_hit_shader_says_what_it_has_decided() {
    let shader = cutout::Shader { cutout: cutout::Cutout { nearest: 2.0, enough: 0.5 } };
    let decide = |shader: &cutout::Shader, t| {
        let output = shader.run(cutout::Input { gl_ray_tmax: t, ..Default::default() });
        (output.is_ignored, output.is_terminated, output.payload.bounces)
    };
    assert_eq!([1.0, 3.0].map(|t| decide(&shader, t)), [(true, false, 1), (false, true, 1)]);
    assert_eq!(
        decide(&cutout::Shader { cutout: cutout::Cutout { nearest: 0.0, enough: 9.0 } }, 1.0),
        (false, false, 1)
    );
}

#[test]
fn an_intersection_shader_gives_its_closest_report_within_the_ray() {
    let with = |depths: &[f32]| slabs::Shader {
        log: Buffer::zeroed(4),
        slabs: Buffer::new(slabs::Slabs { depths: depths.into() }),
    };
    let shader = with(&[5.0, 3.0, 4.0, 0.5]);
    let output = shader.run(slabs::Input { gl_ray_tmin: 1.0, ..Default::default() });
    assert_eq!(output, slabs::Output { is_reported: true, hit_t: 3.0, hit_kind: 40, place: vec2(0.0, 1.0) });
    assert_eq!(shader.log.read().accepted, 1122);
    assert!(!shader.run(slabs::Input { gl_ray_tmax: 0.25, ..Default::default() }).is_reported);

    let fault = catch(|| with(&[1.0; 5]).run(Default::default())).unwrap_err();
    assert_eq!((fault.check(), fault.message()), (Check::InvalidRay, "its hit kind is 160, but 127 is the highest"));
}

#[test]
fn a_shader_that_runs_alone_can_call_no_other() {
    let shader = factorial::Shader {};
    assert_eq!(shader.run(factorial::Input { number: 0 }).number, 1);
    let fault = catch(|| shader.run(factorial::Input { number: 5 })).unwrap_err();
    assert!(fault.check() == Check::Bounds && fault.message().contains("outside a `Pipeline`"), "{fault}");
    let allowed = Options::new().allow(Check::Bounds, fault.place().unwrap());
    assert_eq!(shader.run_with(factorial::Input { number: 5 }, &allowed).number, 20);
}

#[test]
fn a_payload_may_be_written_in_part() {
    let gl_object_to_world = Mat4x3::new(Vec3::X, Vec3::Y, Vec3::Z, vec3(1.0, 2.0, 3.0));
    let input = partial::Input { gl_object_to_world, cell: ivec2(4, 5), ..Default::default() };
    assert_eq!(partial::Shader {}.run(input).payload.color, vec3(3.0, 4.0, 5.0));
}

#[test]
fn each_entry_point_has_the_defaults_of_its_stage() {
    assert_eq!(library::intersect::Input::default().gl_ray_tmax, f32::INFINITY);
    assert_eq!(library::hit::Input::default().gl_ray_tmax, 0.0);
}
