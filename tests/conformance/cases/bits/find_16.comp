#version 460
// findLSB, findMSB; each result is widened to 32 bits.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 16) in;
layout(set = 0, binding = 0) readonly buffer Source { uint source[]; };
layout(set = 0, binding = 1) buffer Result { uint result[]; };
uint row = 0u;
uint get(uint k) { return source[k * 16u + gl_LocalInvocationIndex]; }
void put(uint v) { result[row++ * 16u + gl_LocalInvocationIndex] = v; }

void main() {
    {
        uint16_t v = uint16_t(get(0u));
        put(uint(findLSB(v)));
        put(uint(findMSB(v)));
    }
    {
        int16_t v = int16_t(get(1u));
        put(uint(findLSB(v)));
        put(uint(findMSB(v)));
    }
    {
        u16vec4 v = u16vec4(get(2u), get(3u), get(4u), get(5u));
        put(uint(findLSB(v).x)); put(uint(findLSB(v).y)); put(uint(findLSB(v).z)); put(uint(findLSB(v).w));
        put(uint(findMSB(v).x)); put(uint(findMSB(v).y)); put(uint(findMSB(v).z)); put(uint(findMSB(v).w));
    }
}
// glslang: -gVS --target-env vulkan1.1
