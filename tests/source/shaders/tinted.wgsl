struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) color: vec4f,
}

// The half of clip space above its diagonal, counter-clockwise if y points up.
@vertex
fn vs(@builtin(vertex_index) index: u32, @location(0) tint: vec4f) -> Varyings {
    let corners = array(vec2f(-1.0, 1.0), vec2f(-1.0, -1.0), vec2f(1.0, 1.0));
    return Varyings(vec4f(corners[index], 0.0, 1.0), tint);
}

@fragment
fn fs(in: Varyings) -> @location(0) vec4f {
    return vec4f(in.color.xy, in.position.xy);
}
