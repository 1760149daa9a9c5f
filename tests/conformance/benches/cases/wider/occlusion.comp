#version 450
// Ambient occlusion from a depth buffer: nearest samples on a spiral that each pixel turns.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, r32f) writeonly uniform image2D target;
layout(binding = 1) uniform sampler2D depths;

vec3 position(vec2 uv) {
    return vec3(uv * 2.0 - 1.0, 1.0) * (1.0 + textureLod(depths, uv, 0.0).r);
}

void main() {
    ivec2 id = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = (vec2(id) + 0.5) / 512.0;
    vec3 centre = position(uv);
    float turn = float((id.x * 5 + id.y * 3) & 15) * 0.3927, sum = 0.0;
    for (int i = 0; i < 12; i++) {
        float angle = turn + float(i) * 2.4;
        vec3 to = position(uv + round(vec2(cos(angle), sin(angle)) * float(i + 2)) / 512.0) - centre;
        sum += max(-to.z - 0.01, 0.0) / (dot(to, to) + 0.05);
    }
    imageStore(target, id, vec4(1.0 / (1.0 + sum)));
}
