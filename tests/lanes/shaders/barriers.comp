#version 450
// Lanes of one gang that miss a barrier.
layout(local_size_x = 24) in;
layout(push_constant) uniform Params { uint kind; uint split; } params;
layout(binding = 0) buffer Data { uint words[]; };

void main() {
    uint id = gl_LocalInvocationIndex;
    if (params.kind == 0) {
        if (id < params.split) barrier();
    } else if (params.kind == 1) {
        barrier();
        if (id >= params.split) return;
    } else {
        for (uint i = 0; i < 2; i++)
            if (id < params.split == (i == 0)) barrier();
    }
    barrier();
    words[gl_GlobalInvocationID.x] = id;
}
