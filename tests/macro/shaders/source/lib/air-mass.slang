float density(uint layer) {
    float layers[2] = { 1.0, 0.25 };
    return layers[layer];
}

void thin(inout float density, float by = 2.0) {
    density /= by;
}
