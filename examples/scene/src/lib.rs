//! A lit, textured, mipmapped scene, drawn by a fragment shader on the CPU.

use shader_runtime::prelude::*;

/// The shader.
pub mod shader {
    shader_runtime::include_shader!("shaders/scene.frag.spv");
}

/// Renders the scene.
pub fn render([width, height]: [u32; 2]) -> Image {
    let shader = shader::Shader {
        scene: shader::Scene {
            eye: vec3(0.0, 1.7, 6.0),
            target: vec3(0.0, 0.8, 0.0),
            sun: normalize(vec3(-0.7, 0.6, 0.35)),
            balls: [vec4(0.0, 1.0, 0.0, 1.0), vec4(-2.0, 0.6, 1.0, 0.6), vec4(2.1, 0.7, 0.7, 0.7)],
            tints: [Vec3::splat(0.0), vec3(0.9, 0.12, 0.05), vec3(0.05, 0.4, 0.8)],
            gloss: vec3(0.85, 0.05, 0.08),
        },
        tiles: tiles().with_mips().sampled(Sampler::trilinear().anisotropy(8.0)),
        stripes: stripes().with_mips().sampled(Sampler::trilinear()),
        sky: sky().with_mips().sampled(Sampler::trilinear()),
    };
    let size = vec2(width as f32, height as f32);
    let frame = shader.render([width, height], |x, y| shader::Input {
        screen: (vec2(x as f32, y as f32) * 2.0 + 1.0 - size) * vec2(1.0, -1.0) / size.y,
    });
    frame.image(Format::R8G8B8A8Srgb, |output| output.color)
}

/// Two light and two dark tiles, with joints between them.
fn tiles() -> Image {
    Image::from_fn([128, 128], Format::R8G8B8A8Srgb, |x, y| match (x % 64 < 2 || y % 64 < 2, (x / 64 + y / 64) % 2) {
        (true, _) => vec3(0.04, 0.035, 0.03),
        (false, 0) => vec3(0.8, 0.72, 0.58),
        (false, _) => vec3(0.3, 0.13, 0.08),
    })
}

fn stripes() -> Image {
    Image::from_fn([1, 32], Format::R8G8B8A8Unorm, |_, y| Vec3::splat(if y < 20 { 1.0 } else { 0.25 }))
}

/// Pale at the horizon and below it, and blue above.
fn sky() -> Image {
    const SIDE: u32 = 32;
    Image::from_positions(Shape::cube(SIDE), Format::R16G16B16A16Sfloat, |at| {
        let on_face = (vec2(at.x as f32, at.y as f32) * 2.0 + 1.0) / SIDE as f32 - 1.0;
        let up = [-on_face.y, -on_face.y, 1.0, -1.0, -on_face.y, -on_face.y][at.layer as usize];
        let height = (up / length(on_face.extend(1.0))).max(0.0);
        let (zenith, horizon) = (vec3(0.08, 0.25, 0.85), vec3(1.1, 1.15, 1.2));
        zenith + (horizon - zenith) * exp(-6.0 * height)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_stops_at_the_near_side_of_a_ball() {
        assert_close!(shader::hit_ball(vec3(0.0, 0.0, 5.0), vec3(0.0, 0.0, -1.0), vec4(0.0, 0.0, 1.0, 1.5)), 2.5);
    }

    #[test]
    fn the_picture_is_the_golden_one() {
        assert_golden(&render([64, 32]), "golden/small.png", 1);
    }
}
