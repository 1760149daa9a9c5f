#version 450
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Copies one struct from std140 to std430 and to scalar layout.

struct Item {
    vec3 position;
    float weights[2];
    mat2 turn;
    bool visible;
};

layout(std140, row_major, binding = 0) uniform Source { Item item; } source;
layout(std430, binding = 1) buffer Padded { Item item; } padded;
layout(scalar, binding = 2) buffer Tight { uint8_t count; int16_t last; Item items[]; } tight;

void main() {
    Item item = source.item;
    padded.item = item;
    tight.items[tight.items.length() - 1] = padded.item;
    tight.count = uint8_t(tight.items.length());
    tight.last = int16_t(-source.item.turn[1].x);
}
