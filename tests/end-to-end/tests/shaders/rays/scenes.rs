use super::*;

fn depth_in(instance: Instance) -> f32 {
    query::Shader { scene: scene([instance]), ..Default::default() }.invocation().depth(Vec3::ZERO, 0.0, 100.0, 0)
}

#[test]
fn a_scene_that_vulkan_forbids_is_refused() {
    let refusals = [
        (panic_of(|| Geometry::triangles(&CORNERS, &[0, 1])), "2 indices don't make whole triangles"),
        (
            panic_of(|| Geometry::triangles(&CORNERS, &[0, 1, 2, 0, 1, 3])),
            "triangle 1 has the index 3, but there are 3 positions",
        ),
        (panic_of(|| Geometry::triangles(&[Vec3::splat(f32::INFINITY)], &[0; 3])), "triangle 0 is not finite"),
        (panic_of(|| Geometry::boxes(&[[Vec3::ONE, Vec3::ZERO]])), "its lowest corner must come first"),
        (panic_of(|| wall(1.0).transform(mat4(Vec4::X, Vec4::X, Vec4::Z, Vec4::W))), "must have an inverse"),
        (panic_of(|| wall(1.0).transform(mat4(Vec4::X + Vec4::W, Vec4::Y, Vec4::Z, Vec4::W))), "is it transposed?"),
        (panic_of(|| wall(1.0).custom_index(1 << 24)), "has 24 bits"),
    ];
    for (message, expected) in refusals {
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn inactive_and_empty_geometry_is_missed() {
    let [a, b, c] = CORNERS.map(|corner| corner + Vec3::Z);
    assert_eq!(depth_in(Instance::new([Geometry::triangles(&[a, b, c], &[0, 1, 2])])), 1.0);
    assert_eq!(depth_in(Instance::new([Geometry::triangles(&[a, b, vec3(f32::NAN, 0.0, 1.0)], &[0, 1, 2])])), -1.0);
    assert_eq!(depth_in(Instance::new([Geometry::triangles(&[a, b, c], &[0, 1, 1])])), -1.0);
    assert_eq!(depth_in(Instance::new([Geometry::triangles(&[], &[]), Geometry::boxes(&[])])), -1.0);
    assert_eq!(depth_in(Instance::new([])), -1.0);
}

#[test]
fn a_structure_is_bound_by_its_binding_and_must_be() {
    let mut shader = query::Shader::default();
    let fault = catch(|| shader.invocation().depth_in(1)).unwrap_err();
    assert_eq!((fault.check(), fault.variable()), (Check::Unbound, Some("others[]")));
    assert!(shader.bind(0, 1, 1, scene([wall(3.0)])));
    assert_eq!(shader.invocation().depth_in(1), 3.0);
    assert!(
        panic_of(|| shader.bind(0, 0, 0, [0; 4]))
            .contains("`scene` is an acceleration structure, but the resource is a buffer")
    );
}

#[test]
fn an_address_is_good_while_its_structure_lives() {
    let (near, far, shader) = (scene([wall(3.0)]), scene([wall(7.0)]), query::Shader::default());
    let (address, halves) = (near.device_address(), bitcast::<UVec2>(far.device_address()));
    assert_eq!(shader.invocation().depth_at(address, halves), 37.0);
    drop(near);
    let fault = catch(|| shader.invocation().depth_at(address, halves)).unwrap_err();
    assert!(fault.check() == Check::DeviceAddress && fault.message().ends_with("was dropped"), "{fault}");
}
