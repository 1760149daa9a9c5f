#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
layout(binding = 1) buffer Extra { uint bonus; } extra;

void main() {
    if (BUG) data.values[0] = extra.bonus;
}
