#version 450
// Narrow and wide types, structs, matrices, device addresses and atomics.
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 16, local_size_y = 3) in;
struct Item { mat2 turn; f16vec2 half_pair; int16_t small; uint8_t tiny; double wide; };
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(push_constant) uniform Params { Words words; };
layout(binding = 0) buffer Items { Item items[]; };
layout(binding = 1) buffer Counts { uint total; uint bins[4]; };
shared uint largest;

void advance(inout Item item, uint word) {
    item.turn = mat2(cos(word), sin(word), 1.0, 2.0) * inverse(mat2(1.0 + float(word % 5)));
    item.half_pair[word % 2] = float16_t(word % 100) / 3.0hf;
    item.small = int16_t(word) >> 3s;
    if (word % 3 == 0) return;
    item.tiny = uint8_t(bitfieldExtract(word, int(word % 9), 8));
    item.wide = double(uint64_t(word) * 5ul) / 7.0;
}

void main() {
    uint own = gl_GlobalInvocationID.y * 32 + gl_GlobalInvocationID.x, word = words.at[own] + words.at[96];
    if (gl_LocalInvocationIndex == 0) largest = 0;
    barrier();
    Item item = items[own];
    advance(item, word);
    items[own] = item;
    atomicMax(largest, word);
    atomicAdd(total, word % 10);
    atomicOr(bins[word % 4], 1u << (own % 32));
    barrier();
    words.at[own] = largest - word;
}
