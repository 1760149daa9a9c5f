#version 460
// A prefix sum of 128 values by 64 invocations, going up and down a tree.
layout(local_size_x = 16, local_size_y = 2, local_size_z = 2) in;
layout(set = 0, binding = 0) buffer Data { uvec2 data[]; };
shared uint tree[128];
void main() {
    uint i = gl_LocalInvocationIndex, gap = 1u;
    tree[2u * i] = data[i].x; tree[2u * i + 1u] = data[i].y;
    for (; gap < 128u; gap *= 2u) {
        memoryBarrierShared(); barrier();
        uint right = (i + 1u) * gap * 2u - 1u;
        if (right < 128u) tree[right] += tree[right - gap];
    }
    if (i == 0u) tree[127] = 0u;
    do {
        gap /= 2u;
        barrier();
        uint right = (i + 1u) * gap * 2u - 1u;
        if (right >= 128u) continue;
        uint left = tree[right - gap];
        tree[right - gap] = tree[right];
        tree[right] += left;
    } while (gap > 1u);
    barrier();
    data[i] = uvec2(tree[2u * i], tree[2u * i + 1u]);
}
// glslang: -gVS --target-env vulkan1.1
