//! The watertight test of a ray against a triangle (Woop, Benthin and Wald, "Watertight Ray/Triangle
//! Intersection", 2013).
//!
//! Vertices are sheared so that the ray runs along an axis. Each vertex lands in one place whichever triangle it
//! belongs to, and the side of each edge is then decided exactly. So no ray slips between neighbours.

use super::ray::Line;
use crate::math::fma;

pub(super) type Triangle = [[f32; 3]; 3];

/// A line, prepared for tests against triangles.
pub(super) struct Shear {
    /// The axes in cyclic order, with that along which the line runs fastest last.
    axes: [usize; 3],
    origin: [f64; 3],
    factors: [f64; 3],
}

pub(super) struct Crossing {
    pub(super) t: f32,
    /// The weights of the second vertex and of the third.
    pub(super) barycentrics: [f32; 2],
    /// Whether the line runs against `cross(b - a, c - a)`.
    pub(super) is_front: bool,
}

impl Shear {
    #[inline]
    pub(super) fn new(Line { origin, direction }: Line) -> Shear {
        let [x, y, z] = [direction[0].abs(), direction[1].abs(), direction[2].abs()];
        let axes = match () {
            () if x > y && x > z => [1, 2, 0],
            () if y > z => [2, 0, 1],
            () => [0, 1, 2],
        };
        let [x, y, z] = permuted(direction, axes);
        Shear { axes, origin: permuted(origin, axes), factors: [x / z, y / z, 1.0 / z] }
    }

    /// Where the line is at (0, 0), and the third coordinate is its parameter.
    #[inline(always)]
    fn apply(&self, vertex: [f32; 3]) -> [f64; 3] {
        let [x, y, z] = permuted(vertex, self.axes);
        let (x, y, z) = (x - self.origin[0], y - self.origin[1], z - self.origin[2]);
        [x - self.factors[0] * z, y - self.factors[1] * z, self.factors[2] * z]
    }

    /// A line through an edge or a vertex crosses every triangle that has it. With `breaks_ties` it crosses just
    /// one of those that surround the point, for a shader that could count them.
    #[inline(always)]
    pub(super) fn crossing(&self, triangle: &Triangle, breaks_ties: bool) -> Option<Crossing> {
        let (a, b, c) = (self.apply(triangle[0]), self.apply(triangle[1]), self.apply(triangle[2]));
        let (u, v, w) = (area(b, c), area(c, a), area(a, b));
        let sum = u + v + w;
        let is_inside = |area: f64, from, to| match area == 0.0 {
            true => !breaks_ties || is_nudged_left(from, to) == (sum > 0.0),
            false => (area > 0.0) == (sum > 0.0),
        };
        (sum != 0.0 && is_inside(u, b, c) && is_inside(v, c, a) && is_inside(w, a, b)).then(|| Crossing {
            t: ((u * a[2] + v * b[2] + w * c[2]) / sum) as f32,
            barycentrics: [(v / sum).abs() as f32, (w / sum).abs() as f32],
            is_front: (sum < 0.0) == (self.factors[2] > 0.0),
        })
    }
}

#[inline(always)]
fn permuted(vector: [f32; 3], axes: [usize; 3]) -> [f64; 3] {
    [vector[axes[0]] as f64, vector[axes[1]] as f64, vector[axes[2]] as f64]
}

/// Twice the signed area between the line and an edge. Its sign is exact: rounding keeps the order of two products
/// unless it makes them equal, and then their errors decide.
#[inline(always)]
fn area(from: [f64; 3], to: [f64; 3]) -> f64 {
    let (left, right) = (from[0] * to[1], from[1] * to[0]);
    if left == right { fma(from[0], to[1], -left) - fma(from[1], to[0], -right) } else { left - right }
}

/// Whether an area of zero would be positive if the line moved a little along x, and far less along y.
fn is_nudged_left(from: [f64; 3], to: [f64; 3]) -> bool {
    if from[1] == to[1] { to[0] > from[0] } else { from[1] > to[1] }
}
