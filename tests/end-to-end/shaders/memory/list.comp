#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// Replaces each value of a linked list by the sum so far.

layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; int value; };
layout(push_constant) uniform List { Node head; } list;

void main() {
    int sum = 0;
    for (Node node = list.head; uint64_t(node) != 0; node = node.next) {
        sum += node.value;
        node.value = sum;
    }
}
