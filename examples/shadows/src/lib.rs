//! A scene with shadows, in two passes: its depths as the sun sees them, and then its picture.

mod meshes;

use meshes::Mesh;
use shader_runtime::draw::{Cull, DepthOnly, Draw, FragmentShader};
use shader_runtime::prelude::*;

mod vert {
    shader_runtime::include_shader!("shaders/mesh.vert.spv");
}
mod frag {
    shader_runtime::include_shader!("shaders/lit.frag.spv");
}

/// Draws the scene.
pub fn draw(size @ [width, height]: [u32; 2]) -> Image {
    let (eye, to_sun) = (vec3(1.0, 3.6, 7.5), normalize(vec3(-0.7, 0.75, 0.35)));
    let world_to_map = orthographic(6.5, 20.0) * looking(to_sun * 10.0, Vec3::ZERO);
    let world_to_clip = perspective(2.9, width as f32 / height as f32) * looking(eye, vec3(0.0, 0.5, 0.0));

    let shadow_map = Image::solid([width; 2], Format::D16Unorm, 1.0_f32);
    let from_the_sun = Draw::new().depth(&shadow_map, CompareOp::Less).depth_bias(4.0, 2.5);
    draw_objects(from_the_sun, world_to_map, &DepthOnly);

    let lit = frag::Shader {
        light: frag::Light { world_to_map, to_sun, eye },
        shadow_map: shadow_map.sampled(Sampler::shadow(CompareOp::LessOrEqual)),
    };
    let color = Image::solid(size, Format::R8G8B8A8Srgb, vec3(0.35, 0.5, 0.75));
    let depth = Image::solid(size, Format::D32Sfloat, 1.0_f32);
    draw_objects(Draw::new().color(0, &color).depth(&depth, CompareOp::Less), world_to_clip, &lit);
    color
}

fn draw_objects(pass: Draw, world_to_clip: Mat4, frag: &impl FragmentShader) {
    let cubes = [
        (placed(vec3(0.0, -0.1, 0.0), 0.0, vec3(4.6, 0.1, 3.2)), vec3(0.7, 0.68, 0.62)),
        (placed(vec3(-2.7, 1.1, -0.6), 0.3, vec3(0.35, 1.1, 0.35)), vec3(0.1, 0.35, 0.7)),
        (placed(vec3(2.4, 0.55, -0.3), 0.6, Vec3::splat(0.55)), vec3(0.85, 0.55, 0.08)),
    ];
    let rings = [(placed(vec3(-0.4, 1.2, 0.2), -0.5, Vec3::splat(0.89)), vec3(0.8, 0.1, 0.06))];

    let (pass, vert) = (pass.y_up().cull(Cull::Back), vert::Shader { view: vert::View { world_to_clip } });
    for (mesh, objects) in [(Mesh::cube(), &cubes[..]), (Mesh::torus(), &rings)] {
        let (transforms, colors): (Vec<Mat4>, Vec<Vec3>) = objects.iter().copied().unzip();
        let instanced =
            pass.clone().instances(objects.len() as u32).per_instance(2, &transforms).per_instance(6, &colors);
        instanced.draw_indexed(&vert, frag, &mesh.vertices, &mesh.indices);
    }
}

/// Scales, turns around the y axis, and moves.
fn placed(position: Vec3, angle: f32, scale: Vec3) -> Mat4 {
    let (right, front) = (vec4(cos(angle), 0.0, -sin(angle), 0.0), vec4(sin(angle), 0.0, cos(angle), 0.0));
    mat4(right * scale.x, Vec4::Y * scale.y, front * scale.z, position.extend(1.0))
}

/// To a space in which x is right, y is up, and z is the distance in front of the eye.
fn looking(eye: Vec3, target: Vec3) -> Mat4 {
    let forward = normalize(target - eye);
    let right = normalize(cross(forward, Vec3::Y));
    let [x, y, z] = [right, cross(right, forward), forward].map(|axis| axis.extend(-dot(axis, eye)));
    transpose(mat4(x, y, z, Vec4::W))
}

/// The near plane is at 1, and the far one at infinity.
fn perspective(zoom: f32, aspect: f32) -> Mat4 {
    mat4(Vec4::X * (zoom / aspect), Vec4::Y * zoom, Vec4::Z + Vec4::W, -Vec4::Z)
}

fn orthographic(radius: f32, far: f32) -> Mat4 {
    mat4(Vec4::X / radius, Vec4::Y / radius, Vec4::Z / far, Vec4::W)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_picture_is_the_golden_one() {
        assert_golden(&draw([192, 96]), "golden/small.png", 1);
    }
}
