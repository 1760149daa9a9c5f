#version 450
// glslang: -g --keep-uncalled

int firstMultiple(int of, int above) {
    for (int row = 0; row < 10; row++) {
        for (int column = 0; column < 10; column++) {
            int value = row * 10 + column;
            if (value <= above) continue;
            if (value % of == 0) return value;
        }
    }
    return -1;
}

int fallThrough(int selector) {
    int trace = 0;
    switch (selector) {
    case 0: trace = trace * 10 + 1;
    default: trace = trace * 10 + 2;
    case 1: trace = trace * 10 + 3; break;
    case -2:
    case 2: trace = trace * 10 + 4;
    }
    return trace;
}

uint collatzSteps(uint n) {
    uint steps = 0;
    do {
        steps++;
        switch (n & 1u) {
        case 0u: n /= 2u; continue;
        }
        n = 3u * n + 1u;
    } while (n != 1u);
    return steps;
}

bool count(inout int calls, bool result) {
    calls++;
    return result;
}

int shortCircuit(bool a, bool b) {
    int calls = 0;
    bool result = count(calls, a) && count(calls, b) || count(calls, false);
    return calls * 10 + int(result);
}

int leftToRight(int x) {
    int pair[2] = int[2](0, 0);
    int at = 0;
    pair[at++] = x++ * 10 + x;
    pair[at] = at++ + (x += 5) + x;
    return pair[0] * 100 + pair[1];
}

void divide(int a, int b, out int quotient, out int rest) {
    quotient = a / b;
    a -= quotient * b;
    rest = a;
}

float twice(float x) { return x * 2.0; }
vec2 twice(vec2 x) { return x * 2.0; }

// With a caller, the parameters that only it would see become values.
void main() {
    int quotient, rest;
    divide(leftToRight(1), int(collatzSteps(6u)), quotient, rest);
    twice(float(quotient + rest));
}
