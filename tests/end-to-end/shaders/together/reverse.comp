#version 450
// Reverses each 1024 values, with barriers in a callee and in a loop's condition.
layout(local_size_x = 16, local_size_y = 8, local_size_z = 8) in;
layout(binding = 0) buffer Data { uint values[]; } data;
shared uint tile[1024];

bool synchronized(bool result) {
    barrier();
    return result;
}

void main() {
    uint at = gl_WorkGroupID.x * 1024 + gl_LocalInvocationIndex;
    uint value = data.values[at];
    for (int round = 0; synchronized(round < 3); round++) {
        tile[gl_LocalInvocationIndex] = value;
        barrier();
        value = tile[1023 - gl_LocalInvocationIndex];
    }
    data.values[at] = value;
}
