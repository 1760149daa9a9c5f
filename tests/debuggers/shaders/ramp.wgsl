@group(0) @binding(0) var<storage, read_write> values: array<f32>;

fn ease(t: f32) -> f32 {
    let squared = t * t;
    return squared * (3.0 - 2.0 * t);
}

@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    var t = f32(id.x) / 4.0;
    let eased = ease(t);
    values[id.x] = eased;
}
