#version 450
// glslang: -g --keep-uncalled
#extension GL_EXT_shader_explicit_arithmetic_types : require
int quotient(int a, int b) { return a / b; }
uvec2 remainders(uvec2 a, uint b) { return a % b; }
uint shifted(uint a, uint count) { return a << count; }
uint8_t shifted_byte(uint8_t a, int count) { return a >> count; }
uint field(uint a, int offset, int count) { return bitfieldExtract(a, offset, count); }
float power(float base, float exponent) { return pow(base, exponent); }
float root(float x) { return sqrt(x); }
float logarithm(float x) { return log2(x); }
float angle(float cosine) { return acos(cosine); }
float bearing(float y, float x) { return atan(y, x); }
float clamped(float low, float high) { return clamp(0.5, low, high); }
float eased(float low, float high) { return smoothstep(low, high, 0.5); }
float scaled(int exponent) { return ldexp(0.25, exponent); }
int whole(float x) { return int(x); }
uvec2 naturals(vec2 x) { return uvec2(x); }
vec3 direction(vec3 v) { return normalize(v); }
mat2 undone(mat2 m) { return inverse(m); }

float falloff(float distance) {
    float squared = distance * distance;
    float light = 1.0 / squared;
    return 2.0 * light;
}
mat2 twice(mat2 m) { return m * m; }
float16_t halved(float x) { return float16_t(x); }

void main() {}
