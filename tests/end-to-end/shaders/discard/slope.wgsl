@fragment
fn main(@builtin(position) at: vec4f) -> @location(0) f32 {
    if at.x < 1.0 {
        discard;
    }
    return dpdx(3.0 * at.x);
}
