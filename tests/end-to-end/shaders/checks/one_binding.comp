#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint values[]; } data;
layout(binding = 0) buffer Floats { float values[]; } floats;

void main() {
    floats.values[0] = 1.0;
    data.values[1] = 2;
}
