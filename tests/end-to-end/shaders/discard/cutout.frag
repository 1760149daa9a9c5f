#version 450
// The top left pixel is discarded in the way that `mode` picks, and the others sample afterwards.
layout(binding = 0) uniform sampler2D levels;
layout(binding = 1) buffer Counter { uint survivors; } counter;
layout(push_constant) uniform Push { int mode; } push;
layout(location = 0) out float level;

void cut(bool is_out) {
    if (is_out) discard;
}

int count_down(int from) {
    int steps = 0;
    for (; from != 0; from -= 2) steps++;
    return steps;
}

void main() {
    bool is_out = gl_FragCoord.x < 1.0 && gl_FragCoord.y < 1.0;
    switch (push.mode) {
    case 0:
        if (is_out) discard;
        break;
    case 1:
        cut(is_out);
        break;
    case 2:
        // For the discarded pixel, the discard is the only way out.
        for (int i = 0; is_out || i < 3; i++) cut(is_out && i == 1);
        break;
    case 3:
        // A pixel that went on would count for ever.
        cut(is_out);
        level = float(count_down(is_out ? 1 : 4));
        break;
    case 4:
        while (true) cut(true);
    }
    atomicAdd(counter.survivors, 1);
    level = texture(levels, gl_FragCoord.xy / 2.0).r;
}
