#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool BUG = false;
layout(binding = 0) buffer Data { uint values[]; } data;
shared uint flag;

void main() {
    flag = BUG ? gl_LocalInvocationIndex : 5;
    data.values[gl_LocalInvocationIndex] = flag;
}
