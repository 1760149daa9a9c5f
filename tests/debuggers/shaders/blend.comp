#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 4) in;
layout(constant_id = 0) const uint STEP = 3;
struct Light { vec3 baseColor; float16_t range; int8_t mode; mat2 turn; };
layout(push_constant) uniform Args { uint bias; vec2 scale; } args;
layout(binding = 0) buffer Data { uint cells[]; };
layout(binding = 1, row_major) buffer Scene { Light lights[2]; } scene;
layout(binding = 2) uniform sampler2D ramp;
layout(binding = 3) buffer Spare { uint unused; } spares[2];
shared uint tile[4];
shared Light brightest;
vec3 drift = vec3(1.0, 2.0, 3.0);

void neighbour(uint me, out uint found) {
    uint type = (me + 1) % 4;
    barrier();
    found = tile[type];
}

void main() {
    uint me = gl_LocalInvocationIndex;
    uint sum;
    tile[me] = cells[me] + args.bias;
    if (me == 3) brightest = scene.lights[1];
    barrier();
    for (uint i = 0; i < STEP; i++) {
        neighbour(me, sum);
        drift.x += float(sum);
    }
    cells[me] = sum;
}
