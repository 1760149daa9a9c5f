#version 450
// Sorts each block of 512 keys in workgroup memory: many barriers, and little between them.
layout(local_size_x = 256) in;
layout(binding = 0) writeonly buffer Out { uint sorted[]; };
layout(binding = 1) readonly buffer In { uint keys[]; };

shared uint block[512];

void main() {
    uint own = gl_LocalInvocationID.x, first = gl_WorkGroupID.x * 512;
    block[own] = keys[first + own];
    block[own + 256] = keys[first + own + 256];
    for (uint size = 2; size <= 512; size *= 2) {
        for (uint stride = size / 2; stride > 0; stride /= 2) {
            barrier();
            uint low = 2 * own - (own & (stride - 1));
            uint a = block[low], b = block[low + stride];
            if ((a > b) == ((low & size) == 0)) {
                block[low] = b;
                block[low + stride] = a;
            }
        }
    }
    barrier();
    sorted[first + own] = block[own];
    sorted[first + own + 256] = block[own + 256];
}
