// Two entry points, and blocks that Slang wraps in types of its own.
// slangc: -g2 -O0
struct Boid { float2 position; bool asleep; };
struct World { float2x3 move; float speeds[2]; };

ConstantBuffer<World> world;
RWStructuredBuffer<Boid> boids;

float2 wrap(float2 position) {
    float2 inside = frac(position);
    return inside;
}

[shader("compute")]
[numthreads(2, 1, 1)]
void flyBoids(uint3 id : SV_DispatchThreadID) {
    Boid boid = boids[id.x];
    if (!boid.asleep)
        boids[id.x].position = wrap(mul(world.move, float3(boid.position, world.speeds[id.x])));
}

[shader("fragment")]
float4 paintBoid(float2 position : POSITION) : SV_Target {
    return float4(wrap(position), 0.0, 1.0);
}
