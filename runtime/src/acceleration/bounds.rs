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
}

/// How many boxes are tested at once. Every processor has vectors of four floats.
pub(super) const WIDTH: usize = 4;

/// So many boxes, by corner, axis and lane.
#[derive(Clone, Copy)]
pub(super) struct Boxes([[[f32; WIDTH]; 3]; 2]);

impl Boxes {
    pub(super) fn new(boxes: [Bounds; WIDTH]) -> Boxes {
        Boxes([0, 1].map(|corner| [0, 1, 2].map(|axis| boxes.map(|bounds| bounds.0[corner][axis]))))
    }

    pub(super) fn union(&self) -> Bounds {
        let (low, high) = (
            |lanes: [f32; WIDTH]| lanes.into_iter().fold(f32::INFINITY, f32::min),
            |lanes: [f32; WIDTH]| lanes.into_iter().fold(f32::NEG_INFINITY, f32::max),
        );
        Bounds([self.0[0].map(low), self.0[1].map(high)])
    }
}

/// A line, prepared for tests against boxes.
pub(super) struct Slabs {
    origin: [f32; 3],
    reciprocal: [f32; 3],
    /// For each axis, the corner whose plane the line meets first.
    entry: [usize; 3],
}

/// Each distance is rounded three times. With this factor the test errs only towards a hit, so that it never
/// undoes the triangles' watertightness (Ize, "Robust BVH Ray Traversal", 2013).
pub(super) const MARGIN: f32 = 1.0 + 4.0 * f32::EPSILON;

impl Slabs {
    #[inline]
    pub(super) fn new(Line { origin, direction: [x, y, z] }: Line) -> Slabs {
        let entry = [x.is_sign_negative() as usize, y.is_sign_negative() as usize, z.is_sign_negative() as usize];
        Slabs { origin, reciprocal: [1.0 / x, 1.0 / y, 1.0 / z], entry }
    }

    /// Where the line enters each box, and a bit for each that it is inside of anywhere from `near` to `far`.
    #[inline(always)]
    pub(super) fn test(&self, boxes: &Boxes, near: f32, far: f32) -> ([f32; WIDTH], u32) {
        let (mut near, mut far) = ([near; WIDTH], [far; WIDTH]);
        // A debug build is much quicker without iterators.
        let mut axis = 0;
        while axis < 3 {
            let (entry, origin, reciprocal) = (self.entry[axis] & 1, self.origin[axis], self.reciprocal[axis]);
            let (first, last) = (&boxes.0[entry][axis], &boxes.0[entry ^ 1][axis]);
            let mut lane = 0;
            while lane < WIDTH {
                let (enters, leaves) = ((first[lane] - origin) * reciprocal, (last[lane] - origin) * reciprocal);
                // A line within one of the planes gives a NaN, which must narrow nothing.
                near[lane] = if enters > near[lane] { enters } else { near[lane] };
                far[lane] = if leaves < far[lane] { leaves } else { far[lane] };
                lane += 1;
            }
            axis += 1;
        }
        let hit = |lane: usize| ((near[lane] <= far[lane] * MARGIN) as u32) << lane;
        (near, hit(0) | hit(1) | hit(2) | hit(3))
    }
}
