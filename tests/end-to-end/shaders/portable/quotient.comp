#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { float values[]; } data;

void main() {
    float columns = data.values[0];
    float frame = data.values[1] * 1.0;
    data.values[2] = floor((BUG ? frame : frame + 0.5) / columns);
}
