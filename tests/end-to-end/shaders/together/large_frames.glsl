// Over four megabytes of arrays: one large one, and many that are each small enough for the stack.
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint values[]; } data;
uint large[524288];

#define LEVEL(name, inner) uint name(uint i) { uint w[4000], x[4000], y[4000], z[4000]; \
    w[i] = i; x[i] = w[i]; y[i] = x[i]; z[i] = y[i]; uint below = inner; return z[i] + below; }

#define EIGHT(name, inner) LEVEL(name##1, inner) LEVEL(name##2, name##1(i)) LEVEL(name##3, name##2(i)) \
    LEVEL(name##4, name##3(i)) LEVEL(name##5, name##4(i)) LEVEL(name##6, name##5(i)) LEVEL(name##7, name##6(i)) \
    LEVEL(name, name##7(i))

EIGHT(a, innermost())
EIGHT(b, a(i))
EIGHT(c, b(i))
EIGHT(d, c(i))
EIGHT(e, d(i))

void main() {
    uint id = gl_LocalInvocationIndex;
    large[524287 - id] = e(id);
    data.values[id] = large[524287 - id];
}
