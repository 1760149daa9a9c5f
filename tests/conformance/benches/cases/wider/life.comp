#version 450
// One generation of the game of life, on a torus.
layout(local_size_x = 16, local_size_y = 16) in;
layout(std430, binding = 0) writeonly buffer Out { uint next[]; };
layout(std430, binding = 1) readonly buffer In { uint cells[]; };

uint alive(int x, int y) {
    int size = int(gl_NumWorkGroups.x) * 16;
    return cells[(y + size) % size * size + (x + size) % size] & 1;
}

void main() {
    ivec2 id = ivec2(gl_GlobalInvocationID.xy);
    uint around = 0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            if (x != 0 || y != 0) around += alive(id.x + x, id.y + y);
    next[id.y * 1024 + id.x] = uint(around == 3 || around == 2 && alive(id.x, id.y) == 1);
}
