//! A ray-tracing pipeline that renders a floor, a block, a mirror and a procedural sphere, with shadows.

#![forbid(unsafe_code)]

use shader_runtime::prelude::*;
use shader_runtime::rays::{AccelerationStructure, Geometry, HitGroup, Instance, Pipeline};

mod camera {
    shader_runtime::include_shader!("shaders/camera.rgen.spv", enable(ray_tracing));
}
mod sky {
    shader_runtime::include_shader!("shaders/sky.rmiss.spv", enable(ray_tracing));
}
mod unblocked {
    shader_runtime::include_shader!("shaders/unblocked.rmiss.spv", enable(ray_tracing));
}
mod sphere {
    shader_runtime::include_shader!("shaders/sphere.rint.spv", enable(ray_tracing));
}
mod surface {
    shader_runtime::include_shader!("shaders/surface.rchit.spv", enable(ray_tracing));
}

/// The picture, in sRGB.
pub fn render([width, height]: [u32; 2]) -> Image {
    let scene = scene();
    let picture = Image::new([width, height], Format::R32G32B32A32Sfloat);
    let camera = camera::Camera { eye: vec3(1.5, 3.0, 8.5), target: vec3(0.0, 0.9, 0.0) };
    // Each hit group has the same closest-hit shader, with a material of its own as its shader record.
    let made_of = |color, gloss, checkers| {
        let material = surface::Material { color, gloss, checkers };
        HitGroup::new().closest_hit(&surface::Shader { scene: scene.clone(), material })
    };
    Pipeline::new(&camera::Shader { scene: scene.clone(), picture: picture.clone(), camera })
        .miss(&sky::Shader {})
        .miss(&unblocked::Shader {})
        .hit_group(made_of(Vec3::splat(0.8), 0.0, 0.6))
        .hit_group(made_of(vec3(0.1, 0.45, 0.2), 0.0, 0.0))
        .hit_group(made_of(vec3(0.1, 0.2, 0.25), 0.8, 0.0))
        .hit_group(made_of(vec3(0.8, 0.06, 0.04), 0.1, 0.0).intersection(&sphere::Shader {}))
        // A ray from the camera, three reflections, and a shadow ray.
        .max_recursion_depth(5)
        .trace_with([width, height, 1], &Options::new().threads(0));
    Image::from_fn([width, height], Format::R8G8B8A8Srgb, |x, y| picture.get::<Vec4>([x, y]))
}

/// The floor, the block, the mirror and the sphere, which use the hit groups in that order.
fn scene() -> AccelerationStructure {
    let corner = |index: u32| convert::<Vec3>(uvec3(index & 1, index >> 1 & 1, index >> 2)) * 2.0 - 1.0;
    let faces = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    let indices = faces.map(|[a, b, c, d]| [a, b, c, a, c, d]);
    let cube = Geometry::triangles(&Vec::from_iter((0..8).map(corner)), indices.as_flattened());
    let around_sphere = Geometry::boxes(&[[-Vec3::ONE, Vec3::ONE]]);
    let objects = [
        (&cube, placed(vec3(0.0, -0.1, 0.0), 0.0, vec3(7.0, 0.1, 6.0))),
        (&cube, placed(vec3(2.3, 0.6, 0.6), 0.5, Vec3::splat(0.6))),
        (&cube, placed(vec3(0.3, 1.5, -2.4), -0.12, vec3(3.6, 1.5, 0.05))),
        (&around_sphere, placed(vec3(-1.6, 1.0, 0.8), 0.0, Vec3::ONE)),
    ];
    AccelerationStructure::new(
        (0..).zip(objects).map(|(group, (geometry, transform))| {
            Instance::new([geometry.clone()]).transform(transform).hit_group(group)
        }),
    )
}

/// Scales, turns around the y axis, and moves.
fn placed(position: Vec3, angle: f32, scale: Vec3) -> Mat4 {
    let [x, z] = [vec3(cos(angle), 0.0, -sin(angle)) * scale.x, vec3(sin(angle), 0.0, cos(angle)) * scale.z];
    mat4(x.extend(0.0), Vec4::Y * scale.y, z.extend(0.0), position.extend(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_picture_is_the_golden_one() {
        assert_golden(&render([192, 96]), "golden/small.png", 1);
    }
}
