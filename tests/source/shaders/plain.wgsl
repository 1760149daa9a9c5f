const LIMIT: u32 = 77u;
const ALSO_77: u32 = 77u;
const TINT = vec3f(0.5, 0.25, 1.0);
const MAX_TAPS = 16;
const HALF = 0.5;
const CORNER = vec2(1, -1);
const TOO_LARGE_FOR_I32 = 0xffffffff;
const WEIGHTS = array(0.25, 0.5, 0.25);
const TURN = mat2x2(0.0, 1.0, -1.0, 0.0);

override RADIUS = 1;
@id(7)
override gain: f32;
override SHARP: bool = false;
override WIDTH = 2 * RADIUS
    + 1;

var<workgroup> row: array<i32, WIDTH>;
@group(0) @binding(0) var<storage, read_write> sums: array<i32>;

fn next(state: ptr<function, u32>) -> u32 {
    *state = *state * 5u + 1u;
    return *state >> 1u;
}

fn once(seed: u32) -> u32 {
    var state = seed;
    return next(&state);
}

fn peek(state: ptr<function, u32>) -> u32 {
    return *state & TOO_LARGE_FOR_I32;
}

fn amplified(x: f32) -> f32 {
    return select(x, x * x, SHARP) * gain;
}

fn ratio(a: i32, b: i32) -> i32 {
    return a / b + frexp(f32(a)).exp;
}

@vertex
fn corner(@location(0) at: vec2f) -> @builtin(position) vec4f {
    return vec4(at, 0.0, 1.0);
}

@compute @workgroup_size(WIDTH)
fn sum(@builtin(local_invocation_index) me: u32) {
    row[me] += RADIUS;
    sums[me] = row[me];
}
