#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { float values[]; } data;

void main() {
    uint id = uint(data.values[0]);
    float carried = BUG ? uintBitsToFloat(id) : float(id);
    float chosen = carried * data.values[1];
    data.values[2] = BUG ? float(floatBitsToUint(chosen)) : chosen;
}
