//! Generated names and types are API: these tests spell out those of each compiler's modules.

use shader_runtime::prelude::*;

mod awkward {
    shader_runtime::include_shader!("shaders/names/awkward.spv");
}
mod stripped {
    shader_runtime::include_shader!("shaders/names/stripped.frag.spv");
}
mod dxc {
    shader_runtime::include_shader!("shaders/names/dxc.spv");
}
mod slang {
    shader_runtime::include_shader!("shaders/names/boids.slang.spv");
}
mod rows {
    shader_runtime::include_shader!("shaders/names/rows.spv");
}
mod naga {
    shader_runtime::include_shader!("shaders/names/fog.wgsl.spv");
}
mod lets {
    shader_runtime::include_shader!("shaders/names/lets.wgsl.spv", strict);
}

#[test]
fn any_name_works() {
    let self_ = awkward::Shader_ { type_: 0.0, type_2: 2.0, field2: 0.0, x_u8_compile_error: 0.0 };
    assert_eq!(awkward::Shader { self_ }.run(awkward::Input { 光: 3.0 }).panic, 2.0);
    assert_eq!((awkward::max(1.0, 2.0), awkward::index(awkward::FN)), (1.0, 1.0));
    assert_eq!(awkward::Option::default().field0, awkward::Vec { größe: 0.0 });
    assert_eq!(catch(|| awkward::index(2)).unwrap_err().file(), "escape.vert");
}

#[test]
fn a_stripped_module_is_named_by_its_numbers() {
    let shader = stripped::Shader { set1_binding3: stripped::Set1Binding3 { field0: 2.0, field1: 4.0 } };
    let output = shader.run(stripped::Input { location2: 0.5, ..Default::default() });
    assert_eq!(output, Some(stripped::Output { location0: vec2(3.0, 0.5) }));
}

#[test]
fn dxc_wrappers_are_removed() {
    let particles = Buffer::new(vec![dxc::Particle { mass: 1.0 }, dxc::Particle { mass: 3.0 }]);
    let shader = dxc::Shader { ubo: dxc::Ubo { gravity: 10.0 }, particles };
    assert_eq!(shader.run(dxc::Input { particle0: 1 }), dxc::Output { weight0: 30.0 });
}

#[test]
fn slang_has_a_module_for_each_entry_point_and_the_rows_of_a_matrix_as_columns() {
    let boid = |asleep| slang::Boid { position: vec2(0.25, 0.5), asleep };
    let rows: Mat2x3 = [[0.0, 1.0, 0.0], [1.0, 0.0, 1.0]].into();
    let shader = slang::fly_boids::Shader {
        world: slang::World { move_: rows, speeds: [0.0, 1.125] },
        boids: Buffer::new(vec![boid(true), boid(false)]),
    };
    shader.dispatch([1, 1, 1]);
    assert_eq!(shader.boids.read(), [boid(true), slang::Boid { position: vec2(0.5, 0.375), ..boid(false) }]);

    let painted = slang::paint_boid::Shader::default().run(slang::paint_boid::Input { position: vec2(1.5, 2.25) });
    assert_eq!(painted.unwrap().result.xy(), slang::wrap(vec2(1.5, 2.25)));
}

#[test]
fn slangs_wrapper_of_a_matrix_is_that_matrix() {
    let mut matrix = Mat2x3::default();
    rows::set_column(&mut matrix, 2, vec2(1.0, 2.0));
    assert_eq!(matrix, [[0.0, 0.0, 1.0], [0.0, 0.0, 2.0]].into());
}

#[test]
fn naga_wrappers_are_removed() {
    let fog = naga::Fog { color: Vec3::splat(0.5), falloff: [[0.0, 0.0], [2.0, 0.0]].into() };
    let turns = Buffer::new([Mat2::default(), [[1.0, 2.0], [3.0, 4.0]].into()]);
    let shader = naga::Shader { fog, densities: Buffer::new(vec![0.0, 0.5]), turns, last: Buffer::new(0.0) };
    assert_eq!(shader.run(naga::Input { depth: 2.0 }).unwrap().location0, vec4(0.5, 0.5, 0.5, 0.25));
    assert_eq!((shader.last.read(), naga::fade_out(1.0, 3.0)), (3.0, 0.125));
}

#[test]
fn a_fault_in_wgsl_has_the_line_of_its_own_statement() {
    let fault = catch(|| lets::shade(vec3(-1.0, 1.0, 1.0))).unwrap_err();
    assert_eq!(fault.line(), Some(7), "{fault}");
    assert!(!fault.to_string().contains("bias"), "{fault}");
    assert_eq!(catch(|| lets::mixup(vec3(-0.25, 0.0, 0.0), 0.0)).unwrap_err().line(), Some(23));
}
