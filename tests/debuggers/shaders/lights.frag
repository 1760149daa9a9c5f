#version 450
layout(location = 0) out float color;

void split(float x, out float whole) {
    whole = floor(x);
}

void main() {
    float sum = 0.0;
    for (int i = 0; i < 2; i++) sum += 0.25;
    for (int i = 5; i < 6; i++) {
        float NdotL = dFdx(sum) + dFdy(sum) + 0.75;
        float N;
        split(sum + 2.0, N);
        sum += N * NdotL;
    }
    color = sum;
}
