// Counts how many pixels have each brightness, as auto-exposure does.
import package::exposure::{BINS, bin_of, count, luminance};

struct Settings {
    pixel_count: u32,
    tint: vec3f,
    brightest: f32,
}

override GROUP_SIZE = 64u;

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var<storage> pixels: array<vec4f>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < settings.pixel_count {
        let brightness = luminance(pixels[id.x].rgb * settings.tint);
        count(bin_of(brightness, settings.brightest));
    }
}
