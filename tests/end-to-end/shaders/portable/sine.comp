#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { float values[]; } data;
const float TAU = 6.2831853;

void main() {
    float phase = 3.0 * data.values[0];
    if (!BUG) phase = (fract(phase / TAU + 0.5) - 0.5) * TAU;
    data.values[1] = sin(phase);
}
