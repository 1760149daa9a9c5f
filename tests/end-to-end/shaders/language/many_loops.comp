#version 450
layout(binding = 0) buffer Result { uint result; };

#define ROUND \
    for (uint i = 0; i < n; i++) { if (i % 2 == 1) continue; sum += i; } \
    left = n; do { sum += 100; } while (--left > 0); \
    while (true) { if (left++ == n) break; sum += 3; }
#define FOUR_ROUNDS ROUND ROUND ROUND ROUND

uint total(uint n) {
    uint sum = 0, left;
    FOUR_ROUNDS
    FOUR_ROUNDS
    FOUR_ROUNDS
    for (;; sum++) if (sum % 64 == 0) return sum;
}

void main() { result = total(result); }
