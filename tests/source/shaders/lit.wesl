import package::colour::grade::{exposed, unused_by_the_root, scale};
import package::colour::curves;
import noise::hash::{Seed, seeded};

fn shade(x: f32) -> f32 {
    // A local variable with the name of an imported function doesn't hide that function.
    let toe = curves::toe(x);
    return exposed(toe) + curves::toe(toe) + max(toe, 0.0);
}

fn both_scales(x: f32) -> vec2f {
    return vec2(scale(x), curves::scale(x));
}

fn grain(seed: Seed) -> u32 {
    return seeded(seed);
}

@if(CLEARCOAT) {
    const LAYERS = 2;
    @if(!SHEEN) {
        const COATS = constants::COAT_COUNT;
    }
}
@elif(SHEEN)
const LAYERS = 3;
@else {
    const LAYERS = 1;
}

fn pick(table: array<f32, 2>, at: u32) -> f32 {
    @if(CLEARCOAT) {
        let bias = 1.0;
    } @else {
        let bias = 0.0;
    }
    if at == 7 {
        return 0.0;
    } else if table[at / 8] > 9.0 {
        return 9.0;
    }
    @if(!SHEEN)
    return curves::lookup(table, at) + bias;
    @else
    return 0.0;
}
