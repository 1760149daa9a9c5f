//! Meshes around the origin, whose triangles are counter-clockwise from outside.

use std::f32::consts::TAU;

use shader_runtime::prelude::*;

use crate::vert;

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<vert::Input>,
    pub indices: Vec<u32>,
}

impl Mesh {
    /// Adds a grid of squares. `point` gives the position and the normal for two numbers from 0 to 1.
    fn with_grid(mut self, [columns, rows]: [u32; 2], point: impl Fn(f32, f32) -> (Vec3, Vec3)) -> Self {
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let (at, above) = (self.vertices.len() as u32, self.vertices.len() as u32 + columns + 1);
            if row < rows && column < columns {
                self.indices.extend([at, at + 1, above, above, at + 1, above + 1]);
            }
            let (position, normal) = point(column as f32 / columns as f32, row as f32 / rows as f32);
            self.vertices.push(vert::Input { position, normal, ..Default::default() });
        }
        self
    }

    /// From -1 to 1.
    pub fn cube() -> Self {
        [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z].into_iter().fold(Self::default(), |mesh, normal| {
            let (right, up) = (normal.zxy(), cross(normal, normal.zxy()));
            mesh.with_grid([1, 1], |u, v| (normal + right * (2.0 * u - 1.0) + up * (2.0 * v - 1.0), normal))
        })
    }

    /// A ring of radius 1 around the z axis.
    pub fn torus() -> Self {
        Self::default().with_grid([48, 20], |u, v| {
            let centre = vec3(cos(u * TAU), sin(u * TAU), 0.0);
            let normal = centre * cos(v * TAU) + Vec3::Z * sin(v * TAU);
            (centre + normal * 0.35, normal)
        })
    }
}
