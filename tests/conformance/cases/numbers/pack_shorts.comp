#version 460
// Packing into 16 bits clamps and rounds, and puts x in the low half; unpacking -32768 gives -1.
layout(local_size_x = 8) in;
layout(set = 0, binding = 0) readonly buffer Source { vec2 pairs[8]; uint words[8]; };
layout(set = 0, binding = 1) writeonly buffer Result { uvec2 packed[8]; vec4 unpacked[8]; };

void main() {
    uint lane = gl_LocalInvocationIndex;
    packed[lane] = uvec2(packSnorm2x16(pairs[lane]), packUnorm2x16(pairs[lane]));
    unpacked[lane] = vec4(unpackSnorm2x16(words[lane]), unpackUnorm2x16(words[lane]));
}
