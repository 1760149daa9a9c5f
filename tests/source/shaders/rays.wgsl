enable wgpu_ray_query;

@group(0) @binding(0) var scene: acceleration_structure;
@group(0) @binding(1) var<storage, read_write> hits: array<vec4f>;

@compute @workgroup_size(3)
fn main(@builtin(local_invocation_index) index: u32) {
    var query: ray_query;
    rayQueryInitialize(&query, scene, RayDesc(RAY_FLAG_NONE, 0xffu, 0.0, 9.0, vec3f(f32(index) * 10.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0)));
    while rayQueryProceed(&query) {
        if rayQueryGetCandidateIntersection(&query).kind == RAY_QUERY_INTERSECTION_AABB {
            rayQueryGenerateIntersection(&query, 2.5);
        } else {
            rayQueryConfirmIntersection(&query);
        }
    }
    let hit = rayQueryGetCommittedIntersection(&query);
    hits[index] = vec4f(f32(hit.kind), hit.t, f32(hit.instance_custom_data), hit.barycentrics.y);
}
