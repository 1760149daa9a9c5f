#version 460
// Every formula that the C target repeats. Each invocation has 16 words of input and 240 of output.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uint words[]; } data;

uint at;

void put(uint x) { data.words[at++] = x; }
void put(int x) { put(uint(x)); }
// The targets may differ in a NaN's payload.
void put(float x) { put(isnan(x) ? 1u : floatBitsToUint(x)); }
void put(uint64_t x) { put(uint(x) ^ uint(x >> 32)); }
void put(double x) { put(isnan(x) ? 1ul : doubleBitsToUint64(x)); }
void put(vec2 v) { put(v.x); put(v.y); }
void put(vec3 v) { put(v.xy); put(v.z); }
void put(vec4 v) { put(v.xy); put(v.zw); }
vec4 take() { at += 4; return uintBitsToFloat(uvec4(data.words[at - 4], data.words[at - 3], data.words[at - 2], data.words[at - 1])); }

void floats(float x, float y, float z) {
    put(vec4(sin(x), cos(x), tan(x), atan(x))); put(vec3(asin(x), acos(x), atan(x, y)));
    put(vec3(sinh(x), cosh(x), tanh(x))); put(vec3(asinh(x), acosh(x), atanh(x)));
    put(vec4(exp(x), exp2(x), log(x), log2(x))); put(vec3(pow(x, y), sqrt(x), inversesqrt(x)));
    put(vec4(floor(x), ceil(x), trunc(x), roundEven(x))); put(vec4(round(x), fract(x), sign(x), mod(x, y)));
    put(vec4(min(x, y), max(x, y), clamp(x, y, z), mix(x, y, z))); put(vec3(step(x, y), smoothstep(x, y, z), fma(x, y, z)));
    int exponent;
    float whole;
    put(vec4(radians(x), degrees(x), frexp(x, exponent), modf(x, whole))); put(exponent); put(whole);
    put(ldexp(x, floatBitsToInt(y) >> 22));
    put(int(x)); put(uint(x)); put(uint64_t(x)); put(uint64_t(int64_t(x))); put(int(int8_t(x))); put(uint(uint16_t(x)));
    put(double(x) / double(y) + 0.1lf); put(float(float16_t(double(x) * double(y))));
    float16_t a = float16_t(x), b = float16_t(y);
    put(vec4(a * b + a, a / b, fma(a, b, a), sqrt(a))); put(vec4(sin(a), pow(a, b), mix(a, b, a), fract(a)));
    put(vec4(smoothstep(a, b, float16_t(z)), mod(a, b), inversesqrt(a), length(f16vec2(a, b))));
}

void integers(uint x, uint y) {
    int a = int(x), b = int(y) >> (x & 31);
    put(a / b); put(a % b); put(x / uint(b)); put(x % uint(b)); put(a << b); put(a >> b); put(abs(a)); put(-a * b);
    put(findMSB(b)); put(findLSB(b)); put(bitCount(x)); put(bitfieldReverse(x));
    put(bitfieldExtract(a, b & 63, a & 63)); put(bitfieldInsert(x, y, b & 63, a & 63));
    int high, low;
    imulExtended(a, int(y), high, low); put(high);
    put(int(int8_t(a) / int8_t(b))); put(uint(uint16_t(x) * uint16_t(y))); put(int(int16_t(a) << b));
    uint64_t wide = uint64_t(x) << 32 | y;
    put(wide * wide); put(uint64_t(int64_t(wide) % b)); put(float(wide)); put(float(int64_t(wide))); put(float(float16_t(b)));
    put(unpackSnorm4x8(x)); put(unpackUnorm4x8(x)); put(unpackSnorm2x16(x)); put(unpackUnorm2x16(x)); put(unpackHalf2x16(x));
}

void geometry(mat4 m) {
    vec3 a = m[0].xyz, b = m[1].xyz;
    put(vec4(dot(m[0], m[1]), length(a), distance(a, b), determinant(m))); put(normalize(a)); put(cross(a, b));
    put(reflect(a, b)); put(refract(a, b, m[0].w)); put(faceforward(a, b, m[2].xyz));
    put(inverse(m)[1]); put(inverse(mat3(m))[2]); put(inverse(mat2(m))[0]); put(determinant(mat3(m)));
    put((m * m)[3]); put(m[2] * m); put(outerProduct(a, b)[1]);
    put(vec3(normalize(f16vec3(a)))); put(float(dot(f16vec3(a), f16vec3(b))));
    vec4 finite = mix(m[3], vec4(0), isnan(m[3]));
    put(packSnorm4x8(m[3])); put(packUnorm4x8(m[3])); put(packSnorm2x16(m[3].xy)); put(packUnorm2x16(m[3].zw)); put(packHalf2x16(finite.xy));
}

void main() {
    at = gl_GlobalInvocationID.x * 256;
    mat4 m = mat4(take(), take(), take(), take());
    floats(m[0].x, m[0].y, m[0].z);
    integers(floatBitsToUint(m[1].x), floatBitsToUint(m[1].y));
    geometry(m);
}
