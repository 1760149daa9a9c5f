// What the ray query and the pipeline share. Nothing that they write depends on the order of candidates.

struct Ray {
    vec3 origin;
    float tmin;
    vec3 direction;
    float tmax;
    uint flags, mask, offset, stride;
};

struct Result {
    // 0 for a miss, 1 for a triangle and 2 for a sphere.
    uint kind;
    uint instance, customIndex, geometry, primitive, isFront;
    // The instance's hit group, or in a pipeline the shader record.
    uint record;
    // A sum over the hits that were turned down.
    uint refused;
    // t, and two barycentrics.
    vec4 place;
    vec4 objectOrigin, objectDirection, toWorld, toObject;
};

// A ray with this offset turns every hit down.
const uint REFUSES_ALL = 3u;
const vec4 PROBE = vec4(0.5, -1.0, 2.0, 1.0);

uint fingerprint(int instance, int geometry, int primitive) {
    return uint(instance * 7919 + geometry * 613 + primitive + 1) * 2654435761u >> 12;
}

// Box number n is the cube around the sphere that this gives.
vec4 sphere(int primitive) {
    return vec4(vec3(primitive % 3, primitive / 3 % 3, primitive / 9) - 1.0, 0.25 + 0.0625 * float(primitive % 5));
}

// Where a ray enters and leaves it. Both are negative if it misses.
vec2 crossings(int primitive, vec3 origin, vec3 direction) {
    vec4 ball = sphere(primitive);
    float a = dot(direction, direction), middle = dot(ball.xyz - origin, direction) / a;
    vec3 nearest = origin + middle * direction - ball.xyz;
    float square = (ball.w * ball.w - dot(nearest, nearest)) / a;
    return square < 1e-3 ? vec2(-1.0) : middle + vec2(-1.0, 1.0) * sqrt(square);
}
