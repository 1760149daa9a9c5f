fn exposed(x: f32) -> f32 { return max(x, 1.0); }

// Only this module sees it. Others get the built-in function.
fn max(a: f32, b: f32) -> f32 { return 10.0 * a + b; }

fn scale(x: f32) -> f32 { return 2.0 * x; }

fn unused_by_the_root() -> i32 { return 5; }
