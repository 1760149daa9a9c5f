#version 450
// A path tracer of spheres: structs, inout parameters, a table of materials, and much divergence.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) writeonly buffer Out { vec4 pixels[]; };
layout(binding = 1) readonly buffer In { vec4 spheres[16]; };

struct Ray { vec3 origin; vec3 direction; };
struct Hit { float distance; vec3 normal; int material; };

const vec3 ALBEDO[4] = vec3[](vec3(0.8, 0.3, 0.3), vec3(0.3, 0.8, 0.3), vec3(0.9), vec3(0.3, 0.3, 0.8));

float random(inout uint state) {
    state = state * 747796405u + 2891336453u;
    uint word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
    return float(((word >> 22) ^ word) >> 8) / 16777216.0;
}

bool trace(Ray ray, out Hit hit) {
    hit = Hit(1e9, vec3(0.0), 0);
    for (int i = 0; i < 16; i++) {
        vec3 offset = ray.origin - (spheres[i].xyz * 4.0 - 2.0);
        float radius = 0.3 + 0.4 * spheres[i].w, along = dot(offset, ray.direction);
        float room = along * along - dot(offset, offset) + radius * radius;
        if (room < 0.0) continue;
        float distance = -along - sqrt(room);
        if (distance > 0.01 && distance < hit.distance) {
            hit = Hit(distance, (offset + ray.direction * distance) / radius, i % 4);
        }
    }
    return hit.distance < 1e9;
}

vec3 radiance(Ray ray, inout uint state) {
    vec3 carried = vec3(1.0);
    for (int bounce = 0; bounce < 4; bounce++) {
        Hit hit;
        if (!trace(ray, hit)) return carried * (0.6 + 0.4 * ray.direction.y);
        ray.origin += ray.direction * hit.distance;
        carried *= ALBEDO[hit.material];
        if (hit.material == 2) {
            ray.direction = reflect(ray.direction, hit.normal);
        } else {
            float z = random(state) * 2.0 - 1.0, angle = random(state) * 6.2831853;
            ray.direction = normalize(hit.normal * 1.01 + vec3(sqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z));
        }
    }
    return vec3(0.0);
}

void main() {
    uint index = gl_GlobalInvocationID.y * 512 + gl_GlobalInvocationID.x, state = index;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 2; i++) {
        vec2 screen = (vec2(gl_GlobalInvocationID.xy) + vec2(random(state), random(state))) / 256.0 - 1.0;
        sum += radiance(Ray(vec3(0.0, 0.0, 5.0), normalize(vec3(screen, -2.0))), state);
    }
    pixels[index] = vec4(sum / 2.0, 1.0);
}
