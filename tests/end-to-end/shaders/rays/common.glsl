struct Payload {
    vec3 color;
    int bounces;
    bool hasHit;
};

const vec3 FORWARD = vec3(0.0, 0.0, 1.0);
