const SCALE = 4.0;

fn shade(c: vec3f) -> vec3f {
    let bias = 0.25;
    let low = min(c.x, c.y);
    var out = c;
    out = sqrt(out / bias);
    let gap = select(0.5, low * low, low < 0.1);
    let rest = out - gap;
    return rest * rest;
}

fn mixup(c: vec3f, k: f32) -> vec3f {
    var v = c;
    let weight = dot(c, vec3f(k));
    v = v * 2.0 + weight;
    let same = weight; let halved = v / (SCALE * 0.5);
    for (var i = 0; i < 2; i++) {
        let spread =
            halved - same;
        v += spread * spread;
    }
    return sqrt(v - weight);
}

fn turned(c: vec3f) -> vec2f {
    let inside = c.x > 0.0 && (c.y > 0.0 || c.z > 0.0);
    let turn = mat2x2f(c.x, c.y, -c.y, c.x);
    return select(c.xy, turn * c.yz, inside);
}
