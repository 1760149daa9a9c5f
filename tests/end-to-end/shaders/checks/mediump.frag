#version 310 es
// glslang: -g --keep-uncalled
precision mediump float;
layout(location = 0) in highp float time;
layout(location = 0) out float shown;

float square(float x) { return x * x; }
highp float square_highp(highp float x) { return x * x; }
float advance(float position, float step) { return position + step; }
float magnitude(vec2 v) { return length(v); }
vec2 turned(mat2 m, vec2 v) { return m * v; }
mediump int product(mediump int a, mediump int b) { return a * b; }
lowp int bits(highp int x) { return bitCount(x); }

void main() {
    shown = time;
}
