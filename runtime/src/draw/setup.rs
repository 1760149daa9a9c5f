//! Turns each point, line and triangle into convex polygons on the grid (Vulkan, "Rasterization").

use super::clip::{ClipPoint, Clipper, GRID, LARGEST, Projected, snap};
use super::state::{Cull, Draw};
use super::vertices::Vertices;

/// What is linear in the framebuffer: the weights of a primitive's second and third vertex over w, 1 over w,
/// and the depth.
pub(super) type Linear = [f64; 4];

#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub(super) at: [i64; 2],
    pub(super) values: Linear,
}

impl Corner {
    #[inline(always)]
    fn new(vertex: &Projected, second: f64, third: f64) -> Self {
        let Projected { at, depth, inverse_w, .. } = *vertex;
        Self { at, values: [second * inverse_w, third * inverse_w, inverse_w, depth] }
    }

    fn moved(self, [right, down]: [i64; 2]) -> Self {
        Self { at: [self.at[0] + right, self.at[1] + down], ..self }
    }
}

/// A triangle, a piece of one that is clipped, the rectangle of a line, or the square of a point.
pub(super) struct Polygon {
    /// Counter-clockwise as the picture shows it. A triangle has its last point twice.
    pub(super) outline: [[i64; 2]; 4],
    /// Three points that aren't in line, which decide the values at all others.
    pub(super) corners: [Corner; 3],
    pub(super) is_front: bool,
    /// The unrounded centre of a point, and its size. Zeros for other primitives.
    pub(super) sprite: [f32; 3],
}

/// Twice the area, which is positive if the picture shows the three counter-clockwise.
#[inline(always)]
pub(super) fn area(a: &Corner, b: &Corner, c: &Corner) -> i64 {
    (c.at[0] - a.at[0]) * (b.at[1] - a.at[1]) - (b.at[0] - a.at[0]) * (c.at[1] - a.at[1])
}

pub(super) struct Setup<'a> {
    pub(super) draw: &'a Draw,
    pub(super) clipper: &'a Clipper,
    pub(super) vertices: &'a Vertices,
    /// The word of `gl_PointSize`.
    pub(super) point_size: Option<usize>,
}

impl Setup<'_> {
    /// Replaces `polygons` with what can be seen of the primitive with these vertices.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn polygons(&self, [a, b, c]: [usize; 3], polygons: &mut Vec<Polygon>) {
        polygons.clear();
        let (all, count) = (&self.vertices.projected[..], self.draw.topology.corners());
        let corners = match self.clipper.planes_through([&all[a], &all[b], &all[c]]) {
            None => return,
            Some(0) => [Corner::new(&all[a], 0.0, 0.0), Corner::new(&all[b], 1.0, 0.0), Corner::new(&all[c], 0.0, 1.0)],
            Some(planes) => return self.of_corners(&self.clipped([a, b, c], planes), a, polygons),
        };
        // Most primitives are whole triangles, for which this is unrolled.
        if count == 3 { self.fan(&corners, polygons) } else { self.of_corners(&corners, a, polygons) }
    }

    fn of_corners(&self, corners: &[Corner], first_vertex: usize, polygons: &mut Vec<Polygon>) {
        match (self.draw.topology.corners(), corners) {
            (_, []) => {}
            (1, _) => self.point(corners[0], self.vertices.outputs(first_vertex), polygons),
            (2, _) => self.line(corners[0], corners[1], polygons),
            _ => self.fan(corners, polygons),
        }
    }

    #[cold]
    fn clipped(&self, vertices: [usize; 3], planes: u64) -> Vec<Corner> {
        let outputs = vertices.map(|vertex| self.vertices.outputs(vertex));
        let corner =
            |ClipPoint { position, weights }| Corner::new(&self.clipper.project(&position), weights[1], weights[2]);
        self.clipper.clip(outputs, self.draw.topology.corners(), planes).into_iter().map(corner).collect()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fan(&self, corners: &[Corner], polygons: &mut Vec<Polygon>) {
        let (mut whole, mut last) = (0, 2);
        while last < corners.len() {
            whole += area(&corners[0], &corners[last - 1], &corners[last]);
            last += 1;
        }
        let is_front = (whole > 0) != self.draw.clockwise;
        if matches!((self.draw.cull, is_front), (Cull::FrontAndBack, _) | (Cull::Front, true) | (Cull::Back, false)) {
            return;
        }
        last = 2;
        while last < corners.len() {
            let (a, b, c) = (&corners[0], &corners[last - 1], &corners[last]);
            let (b, c) = if whole > 0 { (b, c) } else { (c, b) };
            // Rounding may have turned a sliver over.
            if area(a, b, c) > 0 {
                polygons.push(Polygon {
                    outline: [a.at, b.at, c.at, c.at],
                    corners: [*a, *b, *c],
                    is_front,
                    sprite: [0.0; 3],
                });
            }
            last += 1;
        }
    }

    /// A rectangle, as on a device with `strictLines`. Values change only along it.
    fn line(&self, start: Corner, end: Corner, polygons: &mut Vec<Polygon>) {
        let [right, down] = [end.at[0] - start.at[0], end.at[1] - start.at[1]];
        let scale = f64::from(self.draw.line_width) / 2.0 / ((right * right + down * down) as f64).sqrt();
        let [x, y] = [-down, right].map(|length| snap(length as f64 * scale));
        let outline =
            [start.moved([x, y]), end.moved([x, y]), end.moved([-x, -y]), start.moved([-x, -y])].map(|it| it.at);
        if [x, y] != [0, 0] {
            let corners = [start, end, start.moved([down, -right])];
            polygons.push(Polygon { outline, corners, is_front: true, sprite: [0.0; 3] });
        }
    }

    /// It is one pixel wide at least, and so if the shader doesn't say.
    fn point(&self, centre: Corner, outputs: &[f32], polygons: &mut Vec<Polygon>) {
        let size = self.point_size.map(|word| outputs[word]).filter(|&size| size > 1.0).unwrap_or(1.0).min(LARGEST);
        let side = snap(size.into());
        let (low, high) = (-side / 2, side - side / 2);
        let outline = [[low, low], [low, high], [high, high], [high, low]].map(|step| centre.moved(step).at);
        let [x, y] = [0, 1].map(|axis| self.clipper.coordinate(&self.clipper.position(outputs), axis) as f32);
        let corners = [centre, centre.moved([0, GRID]), centre.moved([GRID, 0])];
        polygons.push(Polygon { outline, corners, is_front: true, sprite: [x, y, size] });
    }
}
