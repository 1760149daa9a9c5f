//! Axis-aligned boxes, and whether a ray passes through one.

use super::ray::Line;

/// The lowest corner and the highest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds(pub(super) [[f32; 3]; 2]);

impl Bounds {
    /// No ray hits it, and a union ignores it.
    pub(super) const EMPTY: Bounds = Bounds([[f32::INFINITY; 3], [f32::NEG_INFINITY; 3]]);

    pub(super) fn around(points: impl IntoIterator<Item = [f32; 3]>) -> Bounds {
        points.into_iter().fold(Bounds::EMPTY, |bounds, point| bounds.union(Bounds([point; 2])))
    }

    pub(super) fn union(self, other: Bounds) -> Bounds {
        let ([a, b], [c, d]) = (self.0, other.0);
        Bounds([[a[0].min(c[0]), a[1].min(c[1]), a[2].min(c[2])], [b[0].max(d[0]), b[1].max(d[1]), b[2].max(d[2])]])
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0[0][0] > self.0[1][0]
    }

    pub(super) fn corners(self) -> impl Iterator<Item = [f32; 3]> {
        (0..8).map(move |corner: usize| [0, 1, 2].map(|axis| self.0[corner >> axis & 1][axis]))
    }

    pub(super) fn center(&self, axis: usize) -> f32 {
        self.0[0][axis].midpoint(self.0[1][axis])
    }
}

/// A line, prepared for tests against boxes.
pub(super) struct Slabs {
    origin: [f32; 3],
    reciprocal: [f32; 3],
    /// For each axis, the corner whose plane the line meets first.
    pub(super) entry: [usize; 3],
}

/// Each distance is rounded three times. With this factor the test errs only towards a hit, so that it never
/// undoes the triangles' watertightness (Ize, "Robust BVH Ray Traversal", 2013).
const MARGIN: f32 = 1.0 + 4.0 * f32::EPSILON;

impl Slabs {
    #[inline]
    pub(super) fn new(Line { origin, direction: [x, y, z] }: Line) -> Slabs {
        let entry = [x.is_sign_negative() as usize, y.is_sign_negative() as usize, z.is_sign_negative() as usize];
        Slabs { origin, reciprocal: [1.0 / x, 1.0 / y, 1.0 / z], entry }
    }

    /// Whether the line is inside `bounds` anywhere from `near` to `far`.
    #[inline(always)]
    pub(super) fn hits(&self, bounds: &Bounds, mut near: f32, mut far: f32) -> bool {
        let mut axis = 0;
        while axis < 3 {
            let entry = self.entry[axis] & 1;
            let enters = (bounds.0[entry][axis] - self.origin[axis]) * self.reciprocal[axis];
            let leaves = (bounds.0[entry ^ 1][axis] - self.origin[axis]) * self.reciprocal[axis];
            // A line within one of the planes gives a NaN, which must narrow nothing.
            near = if enters > near { enters } else { near };
            far = if leaves < far { leaves } else { far };
            axis += 1;
        }
        near <= far * MARGIN
    }
}
