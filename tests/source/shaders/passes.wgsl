struct Config {
    size: u32,
    tint: vec3f,
    weights: array<vec4f, 2>,
    turn: mat3x3f,
}

struct Particle {
    position: vec3f,
    hits: u32,
    speed: f32,
}

struct Unused {
    a: f32,
    b: vec2f,
}

@group(0) @binding(0) var<uniform> config: Config;
@group(0) @binding(1) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(2) var<storage, read_write> counts: array<u32, 4>;

@compute @workgroup_size(1)
fn plan() {
    counts = array(9, arrayLength(&particles) / 2, 1, 1);
}

@compute @workgroup_size(2)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    particles[id.x].position += config.tint * particles[id.x].speed;
    particles[id.x].hits++;
}
