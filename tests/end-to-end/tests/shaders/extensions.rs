//! Extensions that few modules use, and those that cost only the functions that use them.

use shader_runtime::prelude::*;

mod rare {
    shader_runtime::include_shader!("shaders/extensions/rare.spv");
}
mod tile {
    shader_runtime::include_shader!("shaders/extensions/tile.frag.spv");
}
mod payload {
    shader_runtime::include_shader!("shaders/extensions/payload.spv");
}
mod shadow {
    shader_runtime::include_shader!("shaders/extensions/shadow.rgen.spv");
}
mod numbered {
    shader_runtime::include_shader!("shaders/extensions/numbered.comp.spv");
}
mod lit {
    shader_runtime::include_shader!("shaders/extensions/lit.frag.spv");
}
mod hit {
    shader_runtime::include_shader!("shaders/extensions/hit.rchit.spv");
}
mod hit_enabled {
    shader_runtime::include_shader!("shaders/extensions/hit.rchit.spv", enable(ray_tracing));
}

#[test]
fn fma_rounds_once() {
    assert_eq!(rare::fused(1.0 + 2f32.powi(-12)), Vec2::splat(2f32.powi(-11) + 2f32.powi(-24)));
}

#[test]
fn constant_data_is_an_array_and_an_abort_is_a_fault() {
    assert_eq!([0, 1, 2, 3, 4, 5].map(rare::letter), *b"hello\0");
    assert_eq!(catch(rare::give_up).unwrap_err().check(), Check::Assertion);
}

#[test]
fn the_older_subgroup_instructions_see_a_built_in_of_a_block() {
    let shader = rare::Shader { results: Buffer::zeroed(64) };
    shader.dispatch([1, 1, 1]);
    assert_eq!(shader.results.read().field0, [uvec4(0b11, 2, 0, 0b101); 4]);
}

#[test]
fn tile_images_are_inputs() {
    let input =
        tile::Input { below: Vec4::splat(4.0), attachment_depth: 0.5, attachment_stencil: 1, ..Default::default() };
    assert_eq!(tile::Shader::default().run(input).unwrap().color, vec4(3.5, 3.5, 3.0, 3.0));
}

#[test]
fn one_payload_is_a_tasks_output_and_a_meshs_input() {
    let tasks = payload::main_task::Shader::default().dispatch([1, 1, 1], Default::default());
    let input = payload::main_mesh::Input { points: tasks[0].output.points };
    assert_eq!(payload::main_mesh::Shader::default().dispatch([1, 1, 1], input)[0].vertex_count, 5);
}

#[test]
fn the_helpers_of_a_ray_tracing_shader_run() {
    let shader = shadow::Shader { camera: shadow::Camera { eye: vec3(0.0, 0.0, 1.0) } };
    assert_eq!(shader.invocation().aim(shadow::to_screen(uvec2(0, 1), uvec2(2, 2))), vec3(-0.5, 0.5, -1.0));
}

/// Each literal and pattern here is exhaustive, so it stops compiling if its struct gains a field.
#[test]
fn without_enable_a_module_has_the_released_items() {
    assert_eq!(numbered::function2(numbered::Struct0 { field0: 1.0, field1: 3.0 }), 2.0);
    assert_eq!(
        lit::Shader { light: lit::Light { toward: vec3(1.0, 0.0, 0.0) } }.invocation().facing(vec3(1.0, 0.0, 0.0)),
        1.0
    );
    let (hit::Input {}, hit::Private {}) = Default::default();
}

#[test]
fn enable_adds_the_fields_of_an_extension() {
    let mut invocation = hit_enabled::Shader::default().invocation();
    invocation.input = hit_enabled::Input { weights: vec2(0.25, 0.5) };
    assert_eq!(invocation.first_weight(), 0.25);
}
