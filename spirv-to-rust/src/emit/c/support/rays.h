/* Ray queries, which the static library runs, and the ray stages, which run alone. */

typedef enum sr_query_action {
    SR_QUERY_PROCEED, SR_QUERY_TERMINATE, SR_QUERY_CONFIRM_INTERSECTION, SR_QUERY_GENERATE_INTERSECTION,
    SR_QUERY_TMIN, SR_QUERY_FLAGS, SR_QUERY_WORLD_RAY_ORIGIN, SR_QUERY_WORLD_RAY_DIRECTION,
    SR_QUERY_CANDIDATE_AABB_OPAQUE, SR_QUERY_INTERSECTION_TYPE, SR_QUERY_T, SR_QUERY_INSTANCE_CUSTOM_INDEX,
    SR_QUERY_INSTANCE_ID, SR_QUERY_INSTANCE_HIT_GROUP, SR_QUERY_GEOMETRY_INDEX, SR_QUERY_PRIMITIVE_INDEX,
    SR_QUERY_OBJECT_RAY_ORIGIN, SR_QUERY_OBJECT_RAY_DIRECTION, SR_QUERY_OBJECT_TO_WORLD, SR_QUERY_WORLD_TO_OBJECT,
    SR_QUERY_BARYCENTRICS, SR_QUERY_FRONT_FACE, SR_QUERY_TRIANGLE_VERTEX_POSITIONS
} sr_query_action;

typedef struct sr_ray {
    uint32_t flags, cull_mask;
    sr_vec3 origin;
    float tmin;
    sr_vec3 direction;
    float tmax;
} sr_ray;

sr_status sr_library_query_initialize(sr_ray_query *query, sr_acceleration_structure structure, const sr_ray *ray, const char *name, sr_site *site);
/* `value` has room for the result. That of SR_QUERY_GENERATE_INTERSECTION holds its operand. */
sr_status sr_library_query(sr_ray_query *query, sr_query_action action, bool is_committed, void *value, const char *name, sr_site *site);
sr_status sr_library_acceleration_structure_at(uint64_t address, sr_acceleration_structure *structure, const char *name, sr_site *site);

SR_COLD void sr_call_shaders(const char *action, const sr_site *site) {
    SR_REPORT(SR_BOUNDS, "", site, "it %s, but runs outside a pipeline, so there is no shader to call", action);
}

SR_FUNCTION void sr_end(sr_state *state) { state->is_terminated = true; }

#ifdef SR_USE_LIBRARY

SR_INLINE void sr_check_ray_status(sr_status status) {
    if (!sr_goes_on(status)) sr_library_failed(status);
}

#endif
