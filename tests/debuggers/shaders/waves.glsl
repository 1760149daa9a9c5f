float wave(vec2 position, float frequency) {
    float phase = dot(position, vec2(frequency));
    float height = 0.5 * phase;
    return height;
}
