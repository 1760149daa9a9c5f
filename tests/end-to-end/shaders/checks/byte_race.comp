#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
shared uint8_t bytes[8];

void main() {
    uint id = gl_LocalInvocationIndex;
    bytes[BUG ? id / 2 : id] = uint8_t(id);
}
