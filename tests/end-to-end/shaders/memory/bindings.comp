#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const float scale = 1.0;
layout(constant_id = 2) const bool negate = false;

layout(push_constant) uniform Push { layout(offset = 8) float bias; } push;
layout(binding = 0) readonly buffer Term { float value; } terms[];
layout(set = 1, binding = 0) buffer Floats { float floats[gl_WorkGroupSize.x]; };
layout(set = 1, binding = 0) buffer Bits { uint bits[]; };
layout(binding = 1) uniform Table { vec4 entries[4096]; } table;

void main() {
    uint at = gl_LocalInvocationIndex;
    floats[at] = terms[nonuniformEXT(at)].value * scale + push.bias + table.entries[4095].w;
    if (negate) bits[at] ^= 0x80000000u;
}
