#version 460
// The first word picks a mistake. The other words are zero.
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 2, local_size_y = 2) in;

struct Light { vec2 color; uint flags[2]; };
layout(binding = 0) buffer Data { uint mistake; int zero; Light lights[]; } data;
layout(binding = 1) buffer Missing { uint words[]; } missing;
layout(binding = 2) buffer Many { uint word; } many[];
layout(binding = 3) uniform sampler2D picture;
layout(buffer_reference) buffer Far { uint words[]; };
shared uint tile[2][3];

void main() {
    if (gl_LocalInvocationIndex != 3) return;
    int zero = data.zero;
    float none = float(zero), result = 0.0;
    switch (data.mistake) {
    case 1: result = data.lights[zero + 1].color.y; break;
    case 2: result = data.lights[zero - 1].color.x; break;
    case 3: result = data.lights[zero].flags[zero + 2]; break;
    case 4: result = missing.words.length(); break;
    case 5: missing.words[zero] = 1; break;
    case 6: result = many[zero].word; break;
    case 7: result = textureLod(picture, vec2(none), 0.0).x; break;
    case 8: result = Far(uvec2(zero)).words[1]; break;
    case 9: tile[1][zero + 3] = 1; break;
    case 10: result = tile[zero][1]; break;
    case 11: { vec3 v = vec3(none); result = v[zero - 1]; } break;
    case 12: result = -7 / zero; break;
    case 13: result = 5u << (zero + 40); break;
    case 14: result = sqrt(none - 0.1); break;
    case 15: result = normalize(vec3(none)).x; break;
    case 16: result = inverse(mat2(1e-7, none + 1e20, 0.0, 0.0))[0].x; break;
    case 17: result = float16_t(none + 70000.0); break;
    case 18: result = (float16_t(none) + 0.1hf) / float16_t(none); break;
    case 19: result = float(int(double(zero) + 1e100lf / 3.0lf)); break;
    case 20: for (uint i = 1; i != 0; i += 2) result += 1.0; break;
    }
    data.lights[0].color.x = result;
}
