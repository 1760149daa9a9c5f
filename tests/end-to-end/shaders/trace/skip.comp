#version 450
layout(binding = 0) buffer Data { int total; };

void main() {
    for (int i = 0; i < 2; i++) {
        if (i == 0) {
            continue;
        }
        total = i;
    }
}
