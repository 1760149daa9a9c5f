#version 450
layout(constant_id = 0) const int OFFSET = 0;
layout(constant_id = 1) const float GAIN = 0.0;
layout(constant_id = 2) const bool type = false;

float answer() {
    return type ? OFFSET + GAIN : 0.0;
}

void main() {
    answer();
}
