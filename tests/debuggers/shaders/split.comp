#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 8) in;

void main() {
    uint me = gl_LocalInvocationIndex;
    if (me < 3) {
        barrier();
    } else if (me == 4) {
        me = subgroupAdd(me);
    } else if (me > 4) {
        barrier();
    }
}
