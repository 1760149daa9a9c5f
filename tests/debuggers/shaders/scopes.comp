#version 450
layout(local_size_x = 4) in;
layout(push_constant) uniform Limits { int count; };
layout(binding = 0) buffer Data { int total; };

int pick(int kind) {
    if (kind == 0) {
        return 10;
    }
    return kind;
}

void main() {
    int me = int(gl_LocalInvocationIndex);
    for (int count = 0; count < 2; count++) {
        int me = pick(count);
        atomicAdd(total, me);
    }
    if (me == count) {
        atomicAdd(total, me);
    }
}
