#version 450
layout(location = 1) flat in ivec4 counts;
layout(location = 0) out vec3 color;

void main() {
    color = vec3(counts);
}
