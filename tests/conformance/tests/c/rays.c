/* Ray queries, and the ray stages alone. */

#include <assert.h>
#include <stdio.h>

#include "cutout.h"
#include "library.h"
#include "mirror.h"
#include "queries.h"
#include "slabs.h"
#include "surface.h"

static const sr_vec3 corners[] = {{-1, -1, 0}, {-1, 3, 0}, {1, -1, 0}}, origin = {0, 0, 0};

/* A triangle that isn't opaque at x = 0 and z = 4, and a box at x = 10. */
static sr_acceleration_structure make_scene(void) {
    static const uint32_t indices[] = {0, 1, 2};
    static const sr_vec3 box[] = {{9, -1, 2}, {11, 1, 4}};
    static const float moved[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 4};
    sr_geometry geometries[] = {sr_geometry_triangles(corners, 3, indices, 3, 0), sr_geometry_boxes(box, 1, SR_GEOMETRY_OPAQUE)};
    sr_instance instances[] = {
        {.geometries = geometries, .geometry_count = 1, .transform = moved, .custom_index = 5, .mask = 0xff, .flags = SR_FLIP_FACING},
        {.geometries = geometries + 1, .geometry_count = 1, .mask = 0xff},
    };
    sr_acceleration_structure scene = sr_acceleration_structure_create(instances, 2);

    assert(!sr_geometry_triangles(corners, 2, indices, 3, 0) && strstr(sr_message(), "there are 2 positions"));
    instances[0].flags = 16;
    assert(!sr_acceleration_structure_create(instances, 2) && strstr(sr_message(), "0x10 is no supported flag"));
    sr_geometry_destroy(geometries[0]);
    sr_geometry_destroy(geometries[1]);
    return scene;
}

static void ray_queries(sr_acceleration_structure scene) {
    float depths[3] = {0};
    queries_Shader shader = {.depths = {depths, sizeof depths}};
    assert(queries_dispatch(&shader, 3, 1, 1, NULL) == SR_UNBOUND);
    assert(queries_bind_acceleration_structure(&shader, 0, 2, 0, scene) == SR_INVALID);
    assert(queries_bind_acceleration_structure(&shader, 0, 0, 0, scene) == SR_OK);
    assert(queries_bind_acceleration_structure(&shader, 0, 1, 1, scene) == SR_OK);
    assert(queries_dispatch(&shader, 3, 1, 1, NULL) == SR_OK && depths[0] == 4 && depths[1] == 2.5f && depths[2] == -1);

    queries_Invocation self;
    queries_init_invocation(&self, &shader);
    uint64_t address = sr_acceleration_structure_address(scene);
    assert(queries_depth_at(&self, address, (sr_uvec2){(uint32_t)address, (uint32_t)(address >> 32)}) == 44);
    assert(queries_depth_in(&self, 1) == 4 && queries_first_candidate(&self).at[1].y == 3);
    assert(queries_offered(&self, origin, 0x10, 0xff) == 0 && queries_offered(&self, origin, 0x20, 0xff) == 1);
    assert(sr_helper_status() == SR_OK);
    queries_misuse(&self, 5);
    assert(sr_helper_status() == SR_RAY_QUERY_STATE);
    queries_depth(&self, origin, 3, 1, 0);
    assert(sr_helper_status() == SR_INVALID_RAY);
    printf("%s", sr_message());

    sr_vec4 pixels[2] = {{0, 0, 0, 0}};
    assert(library_inlined_dispatch(&(library_inlined_Shader){scene, {pixels, sizeof pixels}}, 2, 1, 1, NULL) == SR_OK);
    assert(pixels[0].x == 4 && pixels[0].y == 5 && pixels[0].z == 4 && pixels[1].w == 2);
}

static void getters(void) {
    static const uint32_t indices[] = {0, 0, 0, 0, 1, 2};
    static const float stretched[] = {2, 0, 0, 1, 0, 1, 0, 0, 0, 0, 4, 8};
    sr_geometry geometry = sr_geometry_triangles(corners, 3, indices, 6, SR_GEOMETRY_OPAQUE);
    queries_Shader shader = {.scene = sr_acceleration_structure_create(&(sr_instance){&geometry, 1, stretched, 7, 0xff, 5, 0}, 1)};
    queries_Invocation self;
    queries_init_invocation(&self, &shader);
    queries_Sighting it = queries_look(&self, (sr_vec3){1, 0, 2}, (sr_vec3){0, 0, 2});
    assert(it.tmin == 0.5f && it.t == 3 && it.flags == 0x80 && it.record == 5 && it.custom_index == 7 && it.geometry == 0 && it.primitive == 1);
    assert(it.origin.x == 1 && it.direction.x == 0 && it.object_origin.z == -1.5f && it.object_direction.z == 0.5f);
    assert(it.to_world.at[3].z == 8 && it.to_object.at[3].z == -2 && it.weights.x == 0.25f && it.is_front);
    sr_geometry_destroy(geometry);
    sr_acceleration_structure_destroy(shader.scene);
}

static void hit_shaders(void) {
    float materials[] = {7};
    surface_Input hit = {.payload.bounces = 2, .weights = {0, 0.5f}, .gl_ray_tmax = 3};
    surface_Output shaded;
    assert(surface_run(&(surface_Shader){{materials, sizeof materials}}, &hit, &shaded, NULL) == SR_OK);
    assert(shaded.payload.color.x == 3 && shaded.payload.color.y == 0.5f && shaded.payload.color.z == 7 && shaded.payload.bounces == 2);

    cutout_Output decided;
    assert(cutout_run(&(cutout_Shader){{2, 0}}, &(cutout_Input){.gl_ray_tmax = 1}, &decided, NULL) == SR_OK);
    assert(decided.is_ignored && !decided.is_terminated && decided.payload.bounces == 1);

    float depths[] = {5, 3, 4};
    int32_t accepted = 0;
    slabs_Output reported;
    slabs_Shader slabs = {.log = {&accepted, sizeof accepted}, .slabs = {depths, sizeof depths}};
    assert(slabs_run(&slabs, NULL, &reported, NULL) == SR_OK && accepted == 112);
    assert(reported.is_reported && reported.hit_t == 3 && reported.hit_kind == 40 && reported.place.y == 1);

    mirror_Output bounced;
    mirror_Input bounce = {.gl_world_ray_direction = {0, 0, 1}, .gl_instance_custom_index = 6};
    assert(mirror_run(&(mirror_Shader){.mirror = {2}}, &bounce, &bounced, NULL) == SR_BOUNDS);
    assert(mirror_run(&(mirror_Shader){.mirror = {1}}, &bounce, &bounced, NULL) == SR_OK && bounced.payload.color.x == 6);
}

int main(void) {
    sr_acceleration_structure scene = make_scene();
    ray_queries(scene);
    getters();
    hit_shaders();
    sr_acceleration_structure_destroy(scene);
    return 0;
}
