/* The stages before the rasteriser, options and refusals, with many shaders in one program. */

#include <assert.h>

#include "control.h"
#include "covered.h"
#include "edges.h"
#include "geometry.h"
#include "mesh.h"
#include "task.h"
#include "vertex.h"

static void a_vertex_takes_push_constants(void) {
    vertex_Shader shader;
    vertex_init_shader(&shader);
    float turn[4] = {0.0f, 1.0f, -1.0f, 0.0f};
    assert(vertex_push_constants(&shader, turn, 12) == SR_INVALID);
    assert(strcmp(sr_message(), "can't set the push constants: `view` takes 16 bytes, but 12 were given") == 0);
    assert(vertex_push_constants(&shader, turn, sizeof turn) == SR_OK);
    vertex_Output output;
    assert(vertex_run(&shader, &(vertex_Input){.corner = {1.0f, -2.0f}, .gl_vertex_index = 5}, &output, NULL) == SR_OK);
    sr_vec4 position = output.gl_per_vertex.gl_position;
    assert(position.x == 2.0f && position.y == 1.0f && position.z == 5.0f);
}

static void a_patch_shares_its_outputs(void) {
    control_Input input = {.gl_patch_vertices_in = 3, .gl_primitive_id = 10, .weight = {{1.0f, 2.0f, 4.0f}}};
    control_Output output;
    assert(control_run_patch(&(control_Shader){0}, &input, &output, NULL) == SR_OK);
    assert(output.total == 14.0f && output.doubled.at[1] == 4.0f && output.gl_tess_level_inner.at[0] == 12.0f);
}

static void note_vertex(void *context, uint32_t invocation, uint32_t stream, bool starts_strip, const void *output) {
    int number = ((const geometry_Output *)output)->number;
    assert(stream == 0 && number / 10 == (int)invocation);
    strcat(context, starts_strip ? " " : "");
    strcat(context, (char[]){(char)('0' + number % 10), 0});
}

static void a_geometry_shader_emits_strips(void) {
    char strips[32] = "";
    assert(geometry_run(&(geometry_Shader){0}, &(geometry_Input){.count = {{3}}}, note_vertex, strips, NULL) == SR_OK);
    assert(strcmp(strips, " 01 2 01 2") == 0);
    assert(geometry_run(&(geometry_Shader){0}, &(geometry_Input){.count = {{5}}}, NULL, NULL, NULL) == SR_BOUNDS);
    assert(strstr(sr_message(), "the shader emits more than its 4 vertices"));
}

static void a_task_feeds_meshes(void) {
    task_Output tasks[2];
    assert(task_dispatch(&(task_Shader){0}, 2, 1, 1, NULL, tasks, NULL) == SR_OK);
    assert(tasks[1].mesh_workgroups.x == 2 && tasks[1].payload.heights.at[3] == 7.0f);
    mesh_Input input;
    mesh_init_input(&input);
    memcpy(&input.payload, &tasks[1].payload, sizeof input.payload);
    mesh_Output meshes[2];
    assert(mesh_dispatch(&(mesh_Shader){0}, 2, 1, 1, &input, meshes, NULL) == SR_OK);
    assert(meshes[1].vertex_count == 4 && meshes[1].primitive_count == 2 && meshes[1].height.at[2] == 6.0f);
    assert(meshes[1].gl_mesh_vertices_ext.at[3].gl_position.y == 1.0f);
    assert(meshes[1].gl_mesh_primitives_ext.at[1].gl_cull_primitive_ext);
}

static void only_real_pixels_fault(void) {
    edges_Output pixels[4];
    assert(edges_render(&(edges_Shader){0}, 3, 1, NULL, NULL, pixels, NULL) == SR_OK && pixels[0].slope == 3.0f);
    assert(edges_render(&(edges_Shader){0}, 4, 1, NULL, NULL, pixels, NULL) == SR_BOUNDS);
    assert(strstr(sr_message(), "in pixel (3, 0)"));
    edges_Input quad[4] = {{.gl_frag_coord = {1.5f, 0, 0, 1}}, {.gl_frag_coord = {2.5f, 0, 0, 1}}};
    assert(edges_run_quad(&(edges_Shader){0}, quad, pixels, NULL) == SR_OK && pixels[1].slope == 5.0f);
}

static void options_and_bindings_are_checked(void) {
    uint32_t words[3] = {0};
    covered_Shader shader;
    covered_init_shader(&shader);
    assert(covered_bind_buffer(&shader, 0, 1, 0, (sr_buffer){words, sizeof words}) == SR_NO_SUCH_BINDING);
    assert(covered_bind_buffer(&shader, 0, 0, 1, (sr_buffer){words, sizeof words}) == SR_INVALID);
    assert(covered_dispatch(&shader, 1, 1, 1, &(sr_options){.subgroup_size = 3}) == SR_INVALID);
    assert(covered_dispatch(&shader, 1, 1, 1, &(sr_options){.enable = SR_CHECK(SR_NAN)}) == SR_INVALID);
    assert(covered_bind_buffer(&shader, 0, 0, 0, (sr_buffer){words, sizeof words}) == SR_OK);
    assert(covered_dispatch(&shader, 1, 1, 1, &(sr_options){.disable = SR_CHECK(SR_BOUNDS)}) == SR_OK);
    assert(words[0] == 1 && words[2] == 1);
    assert(strcmp(covered_coverage[0].file, "covered.comp") == 0 && covered_coverage[0].count == 4);
    assert(covered_dispatch(&shader, 1, 1, 1, NULL) == SR_BOUNDS);
}

static void bad_images_are_refused(void) {
    sr_image_info info = {.type = SR_2D, .format = sr_format("R8_UNORM"), .width = 2, .height = 2};
    assert(!sr_image_create(&info, "abc", 3) && strstr(sr_message(), "takes 4 bytes, but got 3"));
    assert(!sr_sampler_create(&(sr_sampler_info){.mag_filter = 7}) && strstr(sr_message(), "7 is no supported filter"));
    sr_image image = sr_image_create(&info, (uint8_t[]){0, 10, 20, 50}, 4), chain = sr_image_with_mips(image);
    sr_image last = sr_image_view(chain, &(sr_view_info){.type = SR_2D, .first_level = 1});
    sr_image_destroy(image);
    sr_image_destroy(chain);
    uint8_t average;
    assert(sr_image_read(last, &average, 1) == SR_OK && average == 20);
    sr_image_destroy(last);
}

int main(void) {
    a_vertex_takes_push_constants();
    a_patch_shares_its_outputs();
    a_geometry_shader_emits_strips();
    a_task_feeds_meshes();
    only_real_pixels_fault();
    options_and_bindings_are_checked();
    bad_images_are_refused();
}
