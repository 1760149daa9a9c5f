// slangc: -O0 -g2
RWStructuredBuffer<float> values;

[noinline]
float ease(float t) {
    float squared = t * t;
    return squared * (3.0 - 2.0 * t);
}

[shader("compute")]
[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float t = float(id.x) / 4.0;
    float eased = ease(t);
    values[id.x] = eased;
}
