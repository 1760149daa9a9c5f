// slangc: -O0 -g2
struct Args { uint bias; float2 scale; };
RWStructuredBuffer<uint> cells;
ConstantBuffer<Args> args;
groupshared uint tile[4];
[vk::constant_id(0)] const uint STEP = 3;

[noinline]
uint neighbour(uint me) {
    uint next = (me + 1) % 4;
    GroupMemoryBarrierWithGroupSync();
    return tile[next];
}

[shader("compute")]
[numthreads(4, 1, 1)]
void main(uint3 id : SV_GroupThreadID) {
    uint me = id.x;
    uint sum = 0;
    tile[me] = cells[me] + args.bias;
    GroupMemoryBarrierWithGroupSync();
    for (uint i = 0; i < STEP; i++) {
        sum = neighbour(me);
    }
    cells[me] = sum;
}
