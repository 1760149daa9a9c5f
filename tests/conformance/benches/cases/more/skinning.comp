#version 450
// Moves each vertex by four bones: structs and matrices that are loaded from scattered places.
layout(local_size_x = 64) in;
struct Vertex { vec3 position; float blend; vec3 normal; float bones; };
struct Moved { vec4 position; vec4 normal; };
layout(binding = 0) writeonly buffer Out { Moved moved[]; };
layout(binding = 1) readonly buffer In { Vertex vertices[]; };
layout(binding = 2) readonly buffer Skeleton { mat4 bones[64]; };

void main() {
    Vertex vertex = vertices[gl_GlobalInvocationID.x];
    uint packed = uint(vertex.bones * 16777216.0);
    vec4 weights = vec4(vertex.blend, 1.0 - vertex.blend, 0.5, 0.25) / 1.75;
    mat4 skin = mat4(0.0);
    for (int i = 0; i < 4; i++) skin += bones[packed >> 6 * i & 63] * weights[i];
    moved[gl_GlobalInvocationID.x] = Moved(skin * vec4(vertex.position, 1.0), vec4(normalize(mat3(skin) * vertex.normal), 0.0));
}
