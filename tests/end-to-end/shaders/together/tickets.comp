#version 450
// Records the order in which invocations run.
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint next; uint ids[]; } data;

void main() {
    data.ids[atomicAdd(data.next, 1)] = gl_GlobalInvocationID.x;
}
