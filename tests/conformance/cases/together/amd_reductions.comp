#version 460
// AMD's reductions and exclusive scans: first by whole subgroups, then by the lanes that take a branch.
// An exclusive scan gives the first lane the operation's identity.
#extension GL_AMD_shader_ballot : require
layout(local_size_x = 16) in;
layout(set = 0, binding = 0) readonly buffer Source { uint words[16]; float numbers[16]; };
layout(set = 0, binding = 1) writeonly buffer Result { uvec4 rows[8][16]; };

#define WRITE(row, Form) \
    rows[row][lane] = uvec4(add##Form(u), floatBitsToUint(vec3(add##Form(f), min##Form(f), max##Form(f)))); \
    rows[row + 1][lane] = uvec4(min##Form(u), max##Form(u), min##Form(s), max##Form(s))

void main() {
    uint lane = gl_LocalInvocationIndex, u = words[lane];
    int s = int(u);
    float f = numbers[lane];
    WRITE(0, InvocationsAMD);
    WRITE(2, InvocationsExclusiveScanAMD);
    if (lane % 3u != 0u) {
        WRITE(4, InvocationsNonUniformAMD);
        WRITE(6, InvocationsExclusiveScanNonUniformAMD);
    }
}
