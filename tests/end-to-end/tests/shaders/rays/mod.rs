//! Acceleration structures, ray queries, the ray stages alone, and pipelines. Every ray starts at z = 0, and goes
//! along z.

mod alone;
mod pipelines;
mod queries;
mod scenes;

use shader_runtime::prelude::*;
use shader_runtime::rays::{AccelerationStructure, Geometry, Instance};

macro_rules! shaders {
    ($($name:ident: $file:literal $(, $option:ident)*;)+) => {$(
        mod $name {
            shader_runtime::include_shader!(concat!("shaders/rays/", $file, ".spv"), enable(ray_tracing) $(, $option)*);
        }
    )+};
}

shaders! {
    query: "queries.comp";
    pedantic_query: "queries.comp", pedantic;
    shadow: "shadow.frag";
    camera: "camera.rgen";
    pedantic_camera: "camera.rgen", pedantic, trace;
    sky: "sky.rmiss", pedantic, trace;
    narrow: "narrow.rmiss";
    surface: "surface.rchit";
    mirror: "mirror.rchit";
    cutout: "cutout.rahit";
    slabs: "slabs.rint", pedantic;
    normal: "normal.rint";
    factorial: "factorial.rcall";
    numbers: "numbers.rgen";
    library: "library.slang", pedantic;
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

fn panic_of<T>(body: impl FnOnce() -> T) -> String {
    let payload = std::panic::catch_unwind(std::panic::AssertUnwindSafe(body)).err().expect("it panics");
    payload
        .downcast::<String>()
        .map(|text| *text)
        .unwrap_or_else(|payload| payload.downcast::<&str>().unwrap().to_string())
}
