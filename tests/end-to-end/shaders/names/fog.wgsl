struct Fog { color: vec3f, falloff: mat2x2f }

@group(0) @binding(0) var<uniform> fog: Fog;
@group(0) @binding(1) var<storage, read> densities: array<f32>;
@group(0) @binding(2) var<storage, read> turns: array<mat2x2f, 2>;
@group(0) @binding(3) var<storage, read_write> last: f32;

fn fadeOut(depth: f32, density: f32) -> f32 {
    return exp2(-depth * density);
}

@fragment
fn shade(@location(0) depth: f32) -> @location(0) vec4f {
    last = turns[1][1].x;
    return vec4f(fog.color, fadeOut(depth * fog.falloff[1].x, densities[1]));
}
