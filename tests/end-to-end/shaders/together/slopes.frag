#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in float height;
layout(location = 0) out vec4 slopes;
layout(location = 1) out float width;
layout(binding = 0) buffer Counter { uint shaded; float weights[]; } counter;

void main() {
    if (height < 0.0) demote;
    slopes = vec4(dFdxFine(height), dFdyFine(height), dFdxCoarse(height), dFdyCoarse(height));
    width = fwidthFine(height) * counter.weights[uint(gl_FragCoord.x)];
    atomicAdd(counter.shaded, 1);
    if (height > 1000.0) discard;
    gl_FragDepth = gl_FragCoord.y;
}
