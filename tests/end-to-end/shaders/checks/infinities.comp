#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;

void main() {
    float lowest = BUG ? uintBitsToFloat(0xff800000u + data.values[0]) : -1e30;
    float peak = max(lowest, lowest);
    float weight = exp(lowest - peak);
    data.values[1] = floatBitsToUint(weight);
}
