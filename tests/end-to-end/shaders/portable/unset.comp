#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { float values[]; } data;
shared float total;

void main() {
    if (!BUG) total = 0.0;
    total += 2.0;
    data.values[0] = total;
}
