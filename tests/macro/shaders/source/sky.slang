import lib.air_mass;

RWStructuredBuffer<float> depths;

[shader("compute")]
[numthreads(2, 1, 1)]
void integrate(uint3 id : SV_DispatchThreadID) {
    depths[id.x] = density(id.x);
}
