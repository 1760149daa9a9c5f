#version 450
layout(constant_id = 0) const uint SCALE = 1;

uint answer() {
    return 1 * SCALE;
}

void main() {
    answer();
}
