#version 450
// The edit distance between two words of 24 letters, with a private row of the table.
layout(local_size_x = 64) in;
layout(std430, binding = 0) writeonly buffer Out { uint distances[]; };
layout(std430, binding = 1) readonly buffer In { uint letters[]; };

uint letter(uint word, uint at) {
    return bitfieldExtract(letters[(gl_GlobalInvocationID.x * 2 + word) * 4 + at / 8], int(at % 8 * 4), 2);
}

void main() {
    uint row[25];
    for (uint j = 0; j <= 24; j++) row[j] = j;
    for (uint i = 0; i < 24; i++) {
        uint diagonal = row[0]++, own = letter(0, i);
        for (uint j = 0; j < 24; j++) {
            uint changed = diagonal + uint(own != letter(1, j));
            diagonal = row[j + 1];
            row[j + 1] = min(changed, min(row[j], diagonal) + 1);
        }
    }
    distances[gl_GlobalInvocationID.x] = row[24];
}
