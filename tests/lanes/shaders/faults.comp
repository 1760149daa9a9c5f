#version 450
// Goes out of bounds in the way that `kind` picks, in the invocations from 21 on.
layout(local_size_x = 40) in;
layout(push_constant) uniform Params { uint kind; uint far; };
layout(binding = 0) buffer Data { uint words[]; };
shared uint tile[40];

const uint PRIMES[3] = uint[](2, 3, 5);

uint prime(uint index) {
    return PRIMES[index];
}

void main() {
    uint own = gl_LocalInvocationIndex, index = own < 21 ? 0 : far + own;
    uint local[3] = uint[](own, 1, 2);
    uint value = 7;
    switch (kind) {
    case 0: value = words[index]; break;
    case 1: words[own < 21 ? own : index] = 1; break;
    case 2: value = atomicAdd(words[index], 0) * 0; break;
    case 3: tile[own < 21 ? own : index] = 1; break;
    case 4: value = local[index]; break;
    case 5: local[index] = 9; break;
    case 6: if (own >= 21) value = words[far]; break;
    case 7: if (own >= 21) value = local[far]; break;
    case 8: if (own >= 21) value = prime(far); break;
    case 9:
        if (own < 32) barrier();
        else barrier();
    }
    words[40 + own] = value + local[0] + local[2];
}
