struct Varyings {
    @location(0) limit: f32,
}

@fragment
fn main(in: Varyings) -> @location(0) f32 {
    var sum = in.limit;
    for (var i = 0.0; i < in.limit; i += 1.0) {
        sum += i;
    }
    return sum;
}
