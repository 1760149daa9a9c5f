#version 450
// A binary search for each invocation's key, in a list whose upper bits ascend.
layout(local_size_x = 256) in;
layout(std430, binding = 0) writeonly buffer Out { uint places[]; };
layout(std430, binding = 1) readonly buffer In { uint list[]; };

void main() {
    uint key = gl_GlobalInvocationID.x * 2654435761u, low = 0, high = list.length();
    while (low < high) {
        uint middle = (low + high) / 2;
        if ((middle << 16 | list[middle] >> 16) < key) low = middle + 1; else high = middle;
    }
    places[gl_GlobalInvocationID.x] = low;
}
