fn toe(x: f32) -> f32 { return x * x; }

fn scale(x: f32) -> f32 { return 3.0 * x; }

fn lookup(table: array<f32, 2>, at: u32) -> f32 {
    var found = 0.0;
    for (var i = 0; i < 1; i++) {
        found = table[at];
    }
    return found;
}
