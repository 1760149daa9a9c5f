#version 450
layout(local_size_x_id = 0) in;
layout(push_constant) uniform Params { uint barriers; } params;
layout(binding = 0) buffer Data { uint total; } data;
shared uint last;

void main() {
    if (gl_LocalInvocationIndex == 0) last = gl_WorkGroupID.x;
    uint passed = 0;
    for (; passed < params.barriers; passed++) barrier();
    if (gl_LocalInvocationIndex == 1 && last == gl_WorkGroupID.x) data.total += passed;
}
