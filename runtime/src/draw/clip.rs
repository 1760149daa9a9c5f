//! From clip space to the framebuffer (Vulkan, "Fixed-Function Vertex Post-Processing").
//!
//! As on a GPU, primitives are cut only at a *guard band* far outside the viewport. The rasteriser keeps to the
//! viewport by itself, so the edges of a primitive that reaches past it stay exact.

use super::ports::{BuiltIn, Port, word_of, words_of};
use super::state::Draw;
use crate::image::codec::SHIFTER;

/// Vertices lie on a grid of so many steps to a pixel: 8 `subPixelPrecisionBits`, as on desktop GPUs.
pub(super) const GRID: i64 = 256;

/// How far from the origin a viewport may reach, in pixels. It is also the widest target, point and line.
pub(super) const LARGEST: f32 = 65536.0;

/// How far the guard band is from the centre of the viewport, in pixels. Products of two coordinates on the grid
/// then fit an `i64`.
const GUARD_BAND: f64 = 524_288.0;

/// The bit of a vertex that has a NaN or an infinity in its position. The other bits are the planes'.
const NOT_FINITE: u64 = 1 << 63;

/// A half-space.
#[derive(Clone, Copy)]
enum Plane {
    /// `sign * position[axis] <= reach * w`
    Side { axis: usize, sign: f64, reach: f64 },
    /// The vertex shader's output at this word isn't negative.
    Distance(usize),
}

/// A vertex in the framebuffer.
#[derive(Clone, Copy, Default)]
pub(super) struct Projected {
    /// On the grid.
    pub(super) at: [i64; 2],
    pub(super) depth: f64,
    pub(super) inverse_w: f64,
    /// A bit for each plane that it lies outside of. The rest means nothing if one of those cuts.
    pub(super) outside: u64,
}

/// A point of a primitive, in clip space.
#[derive(Clone, Copy)]
pub(super) struct ClipPoint {
    pub(super) position: [f64; 4],
    /// Of the primitive's three vertices.
    pub(super) weights: [f64; 3],
}

pub(super) struct Clipper {
    planes: Vec<Plane>,
    /// The bits of the planes that cut primitives. The others are cull distances.
    cutting: u64,
    /// The first word of the position among a vertex's outputs.
    position: usize,
    /// The viewport transform, of x, y and z.
    scale: [f64; 3],
    offset: [f64; 3],
}

impl Clipper {
    pub(super) fn new(
        draw: &Draw,
        [corner, size]: [[f32; 2]; 2],
        shader: &str,
        outputs: &'static [Port],
    ) -> Result<Self, String> {
        let position = word_of(outputs, BuiltIn::Position).ok_or_else(|| format!("{shader} writes no position"))?;
        let [near, far] = draw.depth_range.map(f64::from);
        if ![near, far].iter().all(|depth| (0.0..=1.0).contains(depth)) {
            return Err(format!("the depth range must lie within 0 and 1, but is {:?}", draw.depth_range));
        }
        let half = size.map(|length| f64::from(length) / 2.0);
        let mut clipper = Clipper {
            planes: Vec::new(),
            cutting: 0,
            position,
            scale: [half[0], if draw.y_up { -half[1] } else { half[1] }, far - near],
            offset: [f64::from(corner[0]) + half[0], f64::from(corner[1]) + half[1], near],
        };
        for (axis, sign) in [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)] {
            clipper.add(Plane::Side { axis, sign, reach: GUARD_BAND / half[axis].abs() }, true);
        }
        if !draw.depth_clamp {
            clipper.add(Plane::Side { axis: 2, sign: -1.0, reach: 0.0 }, true);
            clipper.add(Plane::Side { axis: 2, sign: 1.0, reach: 1.0 }, true);
        }
        for built_in in [BuiltIn::ClipDistance, BuiltIn::CullDistance] {
            for word in words_of(outputs, built_in) {
                if 1 << clipper.planes.len() == NOT_FINITE {
                    return Err(format!("{shader} has more clip and cull distances than any device"));
                }
                clipper.add(Plane::Distance(word), built_in == BuiltIn::ClipDistance);
            }
        }
        Ok(clipper)
    }

    fn add(&mut self, plane: Plane, cuts: bool) {
        self.cutting |= u64::from(cuts) << self.planes.len();
        self.planes.push(plane);
    }

    pub(super) fn position(&self, outputs: &[f32]) -> [f64; 4] {
        let at = self.position;
        [outputs[at] as f64, outputs[at + 1] as f64, outputs[at + 2] as f64, outputs[at + 3] as f64]
    }

    /// The word of w among a vertex's outputs.
    pub(super) fn w(&self) -> usize {
        self.position + 3
    }

    /// Places a vertex, given its outputs.
    #[inline]
    pub(super) fn project_vertex(&self, outputs: &[f32]) -> Projected {
        let position @ [x, y, z, w] = self.position(outputs);
        let (planes, mut projected, mut index) = (&self.planes[..], self.project(&position), 0);
        while index < planes.len() {
            let distance = planes[index].distance(&position, |word| outputs[word] as f64);
            projected.outside |= ((distance < 0.0) as u64) << index;
            index += 1;
        }
        // Within all planes, w is zero only at the eye, from where a primitive is seen edge on.
        if !(x + y + z + w).is_finite() || w <= 0.0 && projected.outside & self.cutting == 0 {
            projected.outside = NOT_FINITE;
        }
        projected
    }

    /// The unrounded x or y in the framebuffer.
    #[inline(always)]
    pub(super) fn coordinate(&self, position: &[f64; 4], axis: usize) -> f64 {
        position[axis] * (1.0 / position[3]) * self.scale[axis] + self.offset[axis]
    }

    #[inline]
    pub(super) fn project(&self, position: &[f64; 4]) -> Projected {
        let at = [snap(self.coordinate(position, 0)), snap(self.coordinate(position, 1))];
        Projected { at, depth: self.coordinate(position, 2), inverse_w: 1.0 / position[3], outside: 0 }
    }

    /// The planes that cut a primitive with these vertices, or `None` if nothing of it can be seen.
    #[inline(always)]
    pub(super) fn planes_through(&self, [a, b, c]: [&Projected; 3]) -> Option<u64> {
        let crossed = a.outside | b.outside | c.outside;
        if a.outside & b.outside & c.outside != 0 || crossed & NOT_FINITE != 0 {
            return None;
        }
        Some(crossed & self.cutting)
    }

    /// What `planes` leave of a line or a triangle, given the outputs of its vertices (Sutherland and Hodgman).
    pub(super) fn clip(&self, vertices: [&[f32]; 3], corners: usize, planes: u64) -> Vec<ClipPoint> {
        let corner = |corner| ClipPoint {
            position: self.position(vertices[corner]),
            weights: [0, 1, 2].map(|other| f64::from(other == corner)),
        };
        let mut points: Vec<_> = (0..corners).map(corner).collect();
        for (_, &plane) in self.planes.iter().enumerate().filter(|(index, _)| planes >> index & 1 != 0) {
            let distance = |ClipPoint { position, weights }: &ClipPoint| {
                plane.distance(position, |word| {
                    (0..3).map(|corner| weights[corner] * f64::from(vertices[corner][word])).sum()
                })
            };
            let whole = std::mem::take(&mut points);
            for (index, point) in whole.iter().enumerate() {
                let next = &whole[(index + 1) % whole.len()];
                let ends = [(point, distance(point)), (next, distance(next))];
                let is_edge = corners == 3 || index == 0;
                points.extend((ends[0].1 >= 0.0).then_some(point));
                match (ends[0].1 >= 0.0, ends[1].1 >= 0.0) {
                    (true, false) if is_edge => points.push(plane.crossing(ends[0], ends[1])),
                    (false, true) if is_edge => points.push(plane.crossing(ends[1], ends[0])),
                    _ => {}
                }
            }
        }
        let is_sound = |point: &ClipPoint| point.position[3] > 0.0 && point.position.iter().sum::<f64>().is_finite();
        if points.len() >= corners && points.iter().all(is_sound) { points } else { Vec::new() }
    }
}

impl Plane {
    /// It is negative outside. `output` gives a word of the vertex shader's outputs at that position.
    #[inline(always)]
    fn distance(self, position: &[f64; 4], output: impl Fn(usize) -> f64) -> f64 {
        match self {
            Plane::Side { axis, sign, reach } => reach * position[3] - sign * position[axis],
            Plane::Distance(word) => output(word),
        }
    }

    /// It always goes from the inside out, so that two triangles cut the edge that they share at one point.
    fn crossing(self, (inner, inside): (&ClipPoint, f64), (outer, outside): (&ClipPoint, f64)) -> ClipPoint {
        let [of_inner, of_outer] = [-outside, inside].map(|distance| distance / (inside - outside));
        let mix = |inner: f64, outer: f64| if inner == outer { inner } else { inner * of_inner + outer * of_outer };
        let mut position: [f64; 4] = std::array::from_fn(|axis| mix(inner.position[axis], outer.position[axis]));
        // Between huge coordinates, rounding would leave the point far from the plane.
        if let Plane::Side { axis, sign, reach } = self {
            position[axis] = sign * reach * position[3];
        }
        ClipPoint { position, weights: std::array::from_fn(|corner| mix(inner.weights[corner], outer.weights[corner])) }
    }
}

/// The nearest point of the grid, to a length or a coordinate in pixels. It stays near the guard band, whatever
/// rounding has done.
#[inline(always)]
pub(super) fn snap(pixels: f64) -> i64 {
    (pixels.clamp(-2.0 * GUARD_BAND, 2.0 * GUARD_BAND) * GRID as f64 + SHIFTER - SHIFTER) as i64
}
