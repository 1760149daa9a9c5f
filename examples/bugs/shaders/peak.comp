#version 450
layout(local_size_x = 4) in;
layout(constant_id = 0) const bool FIXED = false;
layout(binding = 0) buffer Levels { float peak; float decibels[]; };
shared float tile[4];

void main() {
    uint me = gl_LocalInvocationIndex;
    bool isInside = me < decibels.length();
    tile[me] = isInside ? decibels[me] : FIXED ? -1e30 : 0.0;
    for (uint stride = 2; stride > 0; stride /= 2) {
        barrier();
        if (me < stride) tile[me] = max(tile[me], tile[me + stride]);
    }
    if (me == 0) peak = tile[0];
}
