#version 450
layout(constant_id = 0) const bool BUG = false;
layout(location = 0) out float list[2];

void main() {
    float made[2];
    made[0] = 1.0;
    if (!BUG) made[1] = 2.0;
    list = made;
}
