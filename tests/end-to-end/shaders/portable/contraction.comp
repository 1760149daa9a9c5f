#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { float values[]; } data;

void main() {
    float a = 0.1 * float(gl_NumWorkGroups.x), b = 0.1 * float(gl_NumWorkGroups.y);
    const float ROUNDED = 0.010000001;
    precise float exact = a * a - ROUNDED;
    data.values[0] = BUG ? b * b - ROUNDED : exact;
}
