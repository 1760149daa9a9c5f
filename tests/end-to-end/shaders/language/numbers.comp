#version 450
// glslang: -g --keep-uncalled
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_integer_dot_product : require

i8vec2 wrapBytes(i8vec2 a) { return a * int8_t(2) + int8_t(1); }
uint64_t wrapLong(uint64_t a) { return a * a; }
float16_t addTwice(float16_t a, float16_t b) { return a + b + b; }
ivec3 divideAndShift(int a, int b) { return ivec3(a / b, a % b, a >> b); }
uvec2 toIntegers(float x) { return uvec2(int(x), uint(x)); }
int16_t field(int16_t bits, int offset, int count) { return int16_t(bitfieldExtract(bits, offset, count)); }
vec2 transform(mat3x2 m, vec3 v) { return m * v; }
vec3 transformRow(vec2 v, mat3x2 m) { return v * m; }
vec2 unpackSigned(uint bits) { return unpackSnorm2x16(bits); }

ivec3 dots(i8vec4 a, u8vec4 b, int start) {
    return ivec3(dotEXT(a, a), dotEXT(a, b), dotAccSatEXT(a, a, start));
}

uvec4 wide(uint a, uint b) {
    uvec4 parts;
    parts.x = uaddCarry(a, b, parts.y);
    umulExtended(a, b, parts.w, parts.z);
    return parts;
}

dvec2 split(double x) {
    int exponent;
    double significand = frexp(x, exponent);
    return dvec2(significand, exponent);
}

void main() {}
