#version 450
// glslang: -g --keep-uncalled
struct Hit { bool found; float distance; };

float swizzled(bool all) {
    vec3 v;
    v.x = 1.0;
    v.y = 2.0;
    return all ? dot(v, v) : dot(v.xy, v.xy);
}

uint indexed(int at) {
    uint table[8];
    for (int i = 0; i < 7; i++) table[i] = i;
    return table[at];
}

void find(bool found, out float result) {
    if (found) result = 4.0;
}

float through_parameter(bool found, bool used) {
    float answer;
    find(found, answer);
    return used ? answer + 1.0 : 0.0;
}

Hit trace(bool found) {
    Hit hit;
    hit.found = found;
    if (found) hit.distance = 3.0;
    return hit;
}

float through_result(bool found, bool careful) {
    Hit nearest = trace(found);
    if (careful && !nearest.found) return -1.0;
    return nearest.distance;
}

float column(int at) {
    mat2 m;
    m[0] = vec2(1.0);
    return length(m[at]);
}

void main() {}
