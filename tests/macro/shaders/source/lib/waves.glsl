#ifndef WAVES
#define WAVES 2
#endif

float wave(int which) {
    float heights[WAVES];
    for (int i = 0; i < WAVES; i++) heights[i] = float(i);
    return heights[which];
}
