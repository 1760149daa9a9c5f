//! Acceleration structures, ray queries, the ray stages alone, and pipelines. Every ray starts at z = 0, and goes
//! along z.

mod alone;
mod pipelines;
mod queries;
mod scenes;

use shader_runtime::prelude::*;
use shader_runtime::rays::{AccelerationStructure, Geometry, Instance};

use crate::panic_of;

macro_rules! shaders {
    ($($name:ident: $file:literal $(, $option:ident)*;)+) => {$(
        mod $name {
            shader_runtime::include_shader!($file, enable(ray_tracing) $(, $option)*);
        }
    )+};
}

shaders! {
    query: "shaders/rays/queries.comp.spv";
    pedantic_query: "shaders/rays/queries.comp.spv", pedantic;
    shadow: "shaders/rays/shadow.frag.spv";
    camera: "shaders/rays/camera.rgen.spv";
    pedantic_camera: "shaders/rays/camera.rgen.spv", pedantic, trace;
    sky: "shaders/rays/sky.rmiss.spv", pedantic, trace;
    narrow: "shaders/rays/narrow.rmiss.spv";
    surface: "shaders/rays/surface.rchit.spv";
    partial: "shaders/rays/partial.rchit.spv", pedantic;
    mirror: "shaders/rays/mirror.rchit.spv";
    cutout: "shaders/rays/cutout.rahit.spv";
    slabs: "shaders/rays/slabs.rint.spv", pedantic;
    normal: "shaders/rays/normal.rint.spv";
    factorial: "shaders/rays/factorial.rcall.spv";
    numbers: "shaders/rays/numbers.rgen.spv";
    library: "shaders/rays/library.slang.spv", pedantic;
}

/// Rays from the origin meet its front, with the weights 0.25 and 0.5.
const CORNERS: [Vec3; 3] = [vec3(-1.0, -1.0, 0.0), vec3(-1.0, 3.0, 0.0), vec3(1.0, -1.0, 0.0)];

fn moved(geometry: Geometry, x: f32, z: f32) -> Instance {
    Instance::new([geometry]).transform(mat4(Vec4::X, Vec4::Y, Vec4::Z, vec4(x, 0.0, z, 1.0)))
}

fn triangle() -> Geometry {
    Geometry::triangles(&CORNERS, &[0, 1, 2])
}

/// It reaches from 2 to 4 in z.
fn cube() -> Geometry {
    Geometry::boxes(&[[vec3(-1.0, -1.0, 2.0), vec3(1.0, 1.0, 4.0)]])
}

fn wall(z: f32) -> Instance {
    moved(triangle(), 0.0, z)
}

fn scene<const N: usize>(instances: [Instance; N]) -> AccelerationStructure {
    AccelerationStructure::new(instances)
}
