#version 450
// Light that the air scatters once: a march along the view, and from each point one towards the sun.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) writeonly uniform image2D target;

float to_space(vec3 at, vec3 direction) {
    float along = dot(at, direction);
    return sqrt(along * along - dot(at, at) + 66.0 * 66.0) - along;
}

float density(vec3 at) {
    return exp(60.0 - length(at));
}

void main() {
    vec2 angles = vec2(gl_GlobalInvocationID.xy) / vec2(41.0, 170.0);
    vec3 view = vec3(cos(angles.x) * cos(angles.y), sin(angles.y), sin(angles.x) * cos(angles.y));
    vec3 at = vec3(0, 60.1, 0), sun = vec3(0.8, 0.6, 0), sum = vec3(0);
    float stride = to_space(at, view) / 16.0, depth = 0.0;
    for (int i = 0; i < 16; i++) {
        at += view * stride;
        float here = density(at) * stride, sun_stride = to_space(at * 0.999, sun) / 6.0, sun_depth = 0.0;
        for (int j = 0; j < 6; j++) sun_depth += density(at + sun * sun_stride * (float(j) + 0.5)) * sun_stride;
        depth += here;
        sum += here * exp(-vec3(0.05, 0.13, 0.3) * (depth + sun_depth));
    }
    imageStore(target, ivec2(gl_GlobalInvocationID.xy), vec4(sum * (1.0 + pow(abs(dot(view, sun)), 2.0)), 1));
}
