const BINS = 8;

@group(0) @binding(2) var<storage, read_write> bins: array<atomic<u32>, BINS>;

fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

// The bug: the brightest value itself lands one past the last bin.
fn bin_of(brightness: f32, brightest: f32) -> u32 {
    let share = saturate(brightness / brightest);
    @if(FIXED)
    return min(u32(share * BINS), BINS - 1);
    @else
    return u32(share * BINS);
}

fn count(bin: u32) {
    atomicAdd(&bins[bin], 1u);
}
