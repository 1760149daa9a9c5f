#ifndef BRDF
#define BRDF
struct TextureInfo { float scale; };

float doubled(float x, TextureInfo info) {
    x *= 2.0;
    return x * info.scale;
}

#ifdef NEVER
float absent(Unknown x) { return 0.0; }
#endif

void split(float x, out float whole, inout float parts[2]) { whole = floor(x); parts[1] += fract(x); }

float pick(float values[2], int at) {
    return values[at];
}
#endif
