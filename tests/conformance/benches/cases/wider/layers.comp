#version 450
// A convolution of 3x3 over sixteen channels, as in a neural network.
layout(local_size_x = 16, local_size_y = 16) in;
layout(std430, binding = 0) writeonly buffer Out { float outputs[]; };
layout(std430, binding = 1) readonly buffer In { float inputs[]; };
layout(std430, binding = 2) readonly buffer Weights { float weights[]; };

void main() {
    uvec3 id = gl_GlobalInvocationID;
    float sum = 0.0;
    for (uint channel = 0; channel < 16; channel++)
        for (uint y = 0; y < 3; y++)
            for (uint x = 0; x < 3; x++)
                sum += inputs[(channel * 66 + id.y + y) * 66 + id.x + x]
                    * weights[((id.z * 16 + channel) * 3 + y) * 3 + x];
    outputs[(id.z * 64 + id.y) * 64 + id.x] = max(sum, 0.0);
}
