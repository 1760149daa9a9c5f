#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;

void main() {
    int x = int(data.values[0]), width = 5;
    int left = (BUG ? x - 1 : x + width - 1) % width;
    data.values[1] = left;
}
