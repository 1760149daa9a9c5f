//! The entry points of the graphics stages, with their built-ins.

use shader_runtime::prelude::*;

mod vertex {
    shader_runtime::include_shader!("shaders/stages/quad.vert.spv");
}
mod control {
    shader_runtime::include_shader!("shaders/stages/midpoints.tesc.spv", strict);
}
mod evaluation {
    shader_runtime::include_shader!("shaders/stages/blend.tese.spv");
}
mod geometry {
    shader_runtime::include_shader!("shaders/stages/dashes.geom.spv");
}
mod task {
    shader_runtime::include_shader!("shaders/stages/fan.task.spv", strict);
}
mod mesh {
    shader_runtime::include_shader!("shaders/stages/fan.mesh.spv", strict);
}
mod copy {
    shader_runtime::include_shader!("shaders/stages/copy.tesc.spv");
}
mod origin {
    shader_runtime::include_shader!("shaders/stages/origin.frag.spv");
}
mod flat {
    shader_runtime::include_shader!("shaders/stages/flat.frag.spv");
}

#[test]
fn a_vertex_maps_inputs_to_outputs() {
    let shader = vertex::Shader { view: vertex::View { turn: [[0.0, 1.0], [-1.0, 0.0]].into() } };
    let out = shader.run(vertex::Input {
        corner: vec2(1.0, -1.0),
        gl_vertex_index: 12,
        gl_base_vertex: 10,
        gl_instance_index: 7,
        gl_base_instance: 4,
        gl_draw_id: 5,
        gl_view_index: 1,
    });
    assert_eq!(out.uv, vec2(1.0, 0.0));
    assert_eq!(out.gl_per_vertex.gl_position, vec4(1.0, 1.0, 2.0, 1.0));
    assert_eq!(out.gl_per_vertex.gl_point_size, 3.0);
    assert_eq!(out.gl_per_vertex.gl_clip_distance, [0.0, 51.0]);
}

#[test]
fn a_patch_shares_its_outputs_across_a_barrier() {
    let mut input = control::Input { gl_patch_vertices_in: 3, gl_primitive_id: 10, ..Default::default() };
    for (i, weight) in [1.0, 2.0, 4.0].into_iter().enumerate() {
        input.weight[i] = weight;
        input.gl_in[i].gl_position = Vec4::splat(weight);
    }
    let out = control::Shader::default().run_with(input, &Options::new().shuffle(1));
    assert_eq!((out.doubled, out.total), ([2.0, 4.0, 8.0], 14.0));
    assert_eq!(out.gl_out.map(|vertex| vertex.gl_position.x), [1.5, 3.0, 2.5]);
    assert_eq!((out.gl_tess_level_outer, out.gl_tess_level_inner), ([10.0, 11.0, 12.0, 0.0], [12.0, 0.0]));
}

#[test]
fn an_evaluation_shader_sees_the_whole_patch() {
    let mut input = evaluation::Input {
        gl_tess_coord: vec3(0.5, 0.25, 0.25),
        gl_tess_level_outer: [1.0, 2.0, 3.0, 0.0],
        gl_tess_level_inner: [4.0, 0.0],
        gl_patch_vertices_in: 3,
        gl_primitive_id: 9,
        total: 16.0,
        ..Default::default()
    };
    input.doubled[2] = 8.0;
    (0..3).for_each(|i| input.gl_in[i].gl_position[i] = 4.0);
    let out = evaluation::Shader::default().run(input);
    assert_eq!(out.gl_per_vertex.gl_position, vec4(2.0, 1.0, 1.0, 0.0));
    assert_eq!(out.facts, vec4(0.5, 6.0, 3.0, 9.0));
}

#[test]
fn a_geometry_shader_gives_its_strips() {
    let run = |count| {
        let mut input = geometry::Input { count: [count], gl_primitive_id_in: 6, ..Default::default() };
        input.gl_in[0].gl_position = Vec4::splat(100.0);
        geometry::Shader::default().run(input)
    };
    let strips = run(3);
    let numbers = |strip: &shader_runtime::Strip<geometry::Output>| strip.vertices.iter().map(|v| v.number).collect();
    assert_eq!(strips.iter().map(numbers).collect::<Vec<Vec<_>>>(), [vec![0, 1], vec![2], vec![10, 11], vec![12]]);
    let last = &strips[3].vertices[0];
    assert_eq!((strips[3].invocation, last.gl_layer, last.gl_primitive_id), (1, 1, 6));
    assert_eq!(last.gl_per_vertex.gl_position, Vec4::splat(102.0));

    assert_eq!(catch(|| run(5)).unwrap_err().message(), "the shader emits more than its 4 vertices");
}

#[test]
fn a_task_hands_its_payload_to_meshes() {
    let tasks = task::Shader::default().dispatch([2, 1, 1], task::Input::default());
    assert_eq!(tasks.iter().map(|task| task.mesh_workgroups).collect::<Vec<_>>(), [[1, 1, 1], [2, 1, 1]]);

    let payload = mesh::Payload { heights: tasks[1].output.payload.heights };
    let meshes =
        mesh::Shader::default().dispatch(tasks[1].mesh_workgroups, mesh::Input { payload, ..Default::default() });
    let [_, second] = &meshes[..] else { panic!("expected two meshes, not {}", meshes.len()) };
    assert_eq!((second.workgroup, second.vertex_count, second.primitive_count), ([1, 0, 0], 4, 2));
    assert_eq!(second.output.height[..4], [4.0, 5.0, 6.0, 7.0]);
    assert_eq!(second.output.gl_mesh_vertices_ext[3].gl_position, vec4(3.0, 1.0, 0.0, 1.0));
    assert_eq!(second.output.gl_primitive_triangle_indices_ext[..2], [uvec3(0, 1, 2), uvec3(0, 2, 3)]);
    assert_eq!(second.output.gl_mesh_primitives_ext.map(|it| it.gl_cull_primitive_ext), [false, true, false, false]);
}

#[test]
fn no_built_in_starts_with_an_impossible_value() {
    assert_eq!(copy::Shader::default().run(Default::default()).share, 1.0 / 3.0);
    let input = evaluation::Input::default();
    assert_eq!((input.gl_patch_vertices_in, input.gl_tess_coord), (3, vec3(1.0, 0.0, 0.0)));
    assert_eq!(input.gl_tess_level_inner, [1.0; 2]);
}

#[test]
fn opengl_counts_whole_pixels_from_the_bottom() {
    let frame = origin::Shader::default().render([2, 4], |_, _| Default::default());
    let facts = |x, y| frame.pixel(x, y).unwrap().facts;
    assert_eq!([facts(0, 0), facts(1, 3)], [vec3(0.0, 3.0, 1.0), vec3(1.0, 0.0, 1.0)]);
}

#[test]
fn an_offset_does_not_move_a_flat_input() {
    let frame = flat::Shader::default().render([2, 2], |x, _| flat::Input { id: x as f32, ramp: x as f32 });
    assert_eq!(frame.pixel(0, 0).unwrap().moved, vec2(0.0, 0.25));
}
