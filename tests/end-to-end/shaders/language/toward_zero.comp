#version 460
// Arithmetic in a helper, under RoundingModeRTZ.
#extension GL_EXT_spirv_intrinsics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
spirv_execution_mode(capabilities = [4468], 4463, 32);
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { float data[]; };

float[10] results(float x, float y, float z) {
    uint bits = floatBitsToUint(x);
    return float[](x + y, x - y, x * y, fma(x, y, z), dot(vec2(x, z), vec2(y, 1.0)), (mat2(x) * y)[1].y,
        ldexp(x, int(bits % 64) - 32), float(bits), float(int64_t(bits) * -0x10001l), float(double(x) * double(y)));
}

void main() {
    uint row = 16 * gl_GlobalInvocationID.x;
    float all[10] = results(data[row], data[row + 1], data[row + 2]);
    for (uint i = 0; i < 10; i++) data[row + 4 + i] = all[i];
}
