#version 460
// Three balls on a tiled floor, under a sky. Each pixel traces a few rays.

layout(binding = 0) uniform Scene {
    vec3 eye;
    vec3 target;
    vec3 sun;
    vec4 balls[3]; // centre and radius
    vec3 tints[3];
    vec3 gloss;    // of each ball
} scene;
layout(binding = 1) uniform sampler2D tiles;
layout(binding = 2) uniform sampler2D stripes;
layout(binding = 3) uniform samplerCube sky;

// From -1 to 1 upwards, and wider across.
layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 color;

const float FAR = 1e4;
const vec3 SUNLIGHT = vec3(1.0, 0.88, 0.7) * 1.5;

// How far a ray goes to a ball; FAR if it misses.
float hitBall(vec3 from, vec3 ray, vec4 ball) {
    vec3 away = from - ball.xyz;
    float along = -dot(away, ray);
    float inside = ball.w * ball.w - dot(away, away) + along * along;
    return inside > 0.0 && along > 0.0 ? along - sqrt(inside) : FAR;
}

// Sun and sky on a surface, with soft shadows from the balls that it isn't part of.
vec3 light(vec3 point, vec3 normal, int own) {
    float sunny = max(dot(normal, scene.sun), 0.0), open = 1.0;
    for (int i = 0; i < 3; i++) {
        if (i == own) continue;
        vec3 toBall = scene.balls[i].xyz - point;
        float radius = scene.balls[i].w, along = max(dot(toBall, scene.sun), 0.0);
        sunny *= smoothstep(-0.06, 0.06, (length(toBall - along * scene.sun) - radius) / (along + 0.01));
        open *= 1.0 - max(dot(normal, normalize(toBall)), 0.0) * radius * radius / dot(toBall, toBall);
    }
    return SUNLIGHT * sunny + 0.45 * open * textureLod(sky, normal, 5.0).rgb;
}

// The floor or the sky. Both are sampled before the choice, so that derivatives are defined.
vec3 backdrop(vec3 from, vec3 ray) {
    float reach = from.y / max(-ray.y, 1e-4);
    vec3 point = from + reach * ray;
    vec3 ground = texture(tiles, point.xz * 0.5).rgb * light(point, vec3(0, 1, 0), -1);
    return mix(textureLod(sky, ray, 0.0).rgb, ground, exp(-0.02 * reach));
}

vec3 trace(vec2 at) {
    vec3 ahead = normalize(scene.target - scene.eye), right = normalize(cross(ahead, vec3(0, 1, 0)));
    vec3 ray = normalize(2.4 * ahead + at.x * right + at.y * cross(right, ahead));
    int nearest = 0;
    float reach = FAR;
    for (int i = 0; i < 3; i++) {
        float own = hitBall(scene.eye, ray, scene.balls[i]);
        if (own < reach) { reach = own; nearest = i; }
    }
    vec3 behind = backdrop(scene.eye, ray);

    vec3 point = scene.eye + min(reach, 8.0) * ray, normal = normalize(point - scene.balls[nearest].xyz);
    vec3 bounce = reflect(ray, normal);
    vec3 mirrored = backdrop(point, bounce) + SUNLIGHT * 4.0 * pow(max(dot(bounce, scene.sun), 0.0), 300.0);
    vec3 paint = scene.tints[nearest] * texture(stripes, vec2(0.5, 2.0 * dot(normal, vec3(0.4, 0.9, 0.2)))).rgb;
    float fresnel = mix(scene.gloss[nearest], 1.0, pow(1.0 - max(dot(normal, -ray), 0.0), 5.0));
    return reach < FAR ? mix(paint * light(point, normal, nearest), mirrored, fresnel) : behind;
}

void main() {
    // Four rays on a rotated grid smooth the edges.
    vec2 across = dFdx(screen), down = dFdy(screen);
    vec2 a = 0.125 * across + 0.375 * down, b = 0.375 * across - 0.125 * down;
    vec3 sum = trace(screen + a) + trace(screen - a) + trace(screen + b) + trace(screen - b);
    color = vec4(1.0 - exp(-0.35 * sum), 1.0);
}
