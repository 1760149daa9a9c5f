//! Calls a shader's helpers, shades one fragment, and draws a sphere in the terminal.

use shader_runtime::prelude::*;

mod pbr {
    shader_runtime::include_shader!("shaders/pbr.frag.spv");
}

fn main() {
    for roughness in [0.25, 0.5, 1.0] {
        println!("D_GGX(1.0, {roughness:.2}) = {}", pbr::d_ggx(1.0, roughness));
    }

    let shader = pbr::Shader {
        material: pbr::Material { roughness: 0.4, metallic: 0.0, alpha_cutoff: 0.5 },
        light: pbr::Light { direction: vec3(-0.48, 0.6, 0.64), color: Vec3::splat(3.0), ambient: Vec3::splat(0.03) },
        albedo: Image::solid([1, 1], Format::R8G8B8A8Srgb, vec4(0.8, 0.3, 0.1, 1.0)).sampled(Sampler::trilinear()),
    };
    println!("F_Schlick(0.1, white) = {:?}", shader.invocation().f_schlick(0.1, Vec3::splat(1.0)));
    println!(
        "main(normal = +z) = {:?}\n",
        shader.run(pbr::Input { in_normal: vec3(0.0, 0.0, 1.0), ..Default::default() })
    );

    let [width, height] = [40, 20];
    let position = |x, y| vec2((x as f32 + 0.5) / width as f32, 1.0 - (y as f32 + 0.5) / height as f32) * 2.0 - 1.0;
    let frame = shader.render([width, height], |x, y| {
        let p = position(x, y);
        pbr::Input { in_normal: p.extend(sqrt(max(1.0 - dot(p, p), 0.0))), in_uv: p }
    });
    for y in 0..height {
        let character = |x| match frame.pixel(x, y) {
            Some(pixel) if length(position(x, y)) < 1.0 => b".:-=+*#%@"[(min(pixel.out_color.x, 1.0) * 8.0) as usize],
            _ => b' ',
        };
        println!("{}", (0..width).map(character).map(char::from).collect::<String>().trim_end());
    }
}
