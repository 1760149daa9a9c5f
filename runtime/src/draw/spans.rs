//! Which pixels a convex polygon covers.
//!
//! A pixel is covered if its centre is inside, or on a left or a top edge. The arithmetic is exact, so of two
//! polygons that share an edge, just one has each pixel on it (Vulkan, "Basic Polygon Rasterization").

use super::clip::GRID;

/// Pixels, without those of `right` and `bottom`.
#[derive(Clone, Copy)]
pub(super) struct Rect {
    pub(super) left: i64,
    pub(super) top: i64,
    pub(super) right: i64,
    pub(super) bottom: i64,
}

#[inline(always)]
fn min(a: i64, b: i64) -> i64 {
    if a < b { a } else { b }
}

#[inline(always)]
fn max(a: i64, b: i64) -> i64 {
    if a > b { a } else { b }
}

/// The first row or column whose centre isn't before this coordinate on the grid.
#[inline(always)]
fn first_from(coordinate: i64) -> i64 {
    (coordinate + GRID / 2 - 1) >> const { GRID.ilog2() }
}

impl Rect {
    /// The pixels whose centres lie in the bounding box of these points on the grid.
    #[inline]
    pub(super) fn around(points: &[[i64; 2]]) -> Rect {
        let ([mut left, mut top], [mut right, mut bottom], mut rest) = (points[0], points[0], points);
        while let [[x, y], others @ ..] = rest {
            (left, top, right, bottom, rest) = (min(left, *x), min(top, *y), max(right, *x), max(bottom, *y), others);
        }
        Rect { left: first_from(left), top: first_from(top), right: first_from(right), bottom: first_from(bottom) }
    }

    #[inline]
    pub(super) fn within(self, other: &Rect) -> Rect {
        let (left, top) = (max(self.left, other.left), max(self.top, other.top));
        Rect { left, top, right: min(self.right, other.right), bottom: min(self.bottom, other.bottom) }
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }
}

/// The first column whose centre isn't left of an edge, row after row, as in Bresenham's algorithm.
#[derive(Clone, Copy)]
struct Edge {
    column: i64,
    remainder: i64,
    step: i64,
    step_remainder: i64,
    divisor: i64,
    /// Whether the polygon lies to its right.
    is_left: bool,
}

impl Edge {
    /// It bounds nothing. So it is with a level edge too, since the bounding box ends there.
    const NONE: Edge = Edge { column: i64::MIN, remainder: 0, step: 0, step_remainder: 0, divisor: 1, is_left: true };

    #[inline]
    fn new(from: [i64; 2], to: [i64; 2], row: i64) -> Edge {
        if from[1] == to[1] {
            return Edge::NONE;
        }
        let is_left = from[1] < to[1];
        let ([x, y], bottom) = if is_left { (from, to) } else { (to, from) };
        let (width, height) = (bottom[0] - x, bottom[1] - y);
        let divisor = GRID * height;
        let dividend = (x - GRID / 2) * height + (row * GRID + GRID / 2 - y) * width + divisor - 1;
        let (column, step) = (dividend.div_euclid(divisor), width.div_euclid(height));
        let (remainder, step_remainder) = (dividend - column * divisor, (width - step * height) * GRID);
        Edge { column, remainder, step, step_remainder, divisor, is_left }
    }

    /// Narrows the span of this row, and goes on to the next.
    #[inline(always)]
    fn narrow(&mut self, span: &mut [i64; 2]) {
        span[0] = max(span[0], if self.is_left { self.column } else { i64::MIN });
        span[1] = min(span[1], if self.is_left { i64::MAX } else { self.column });
        self.remainder += self.step_remainder;
        let carry = (self.remainder >= self.divisor) as i64;
        self.column += self.step + carry;
        self.remainder -= self.divisor & -carry;
    }
}

/// Visits each 2×2 quad that has covered pixels, with its top left pixel and a bit for each of those.
///
/// `outline` is counter-clockwise and has three or four points. `bounds` lie within its bounding box.
#[inline]
pub(super) fn for_each_quad(outline: &[[i64; 2]], bounds: &Rect, mut visit: impl FnMut([u32; 2], u8)) {
    let (mut top, count) = (bounds.top & !1, outline.len());
    let mut edges = [
        Edge::new(outline[0], outline[1], top),
        Edge::new(outline[1], outline[2], top),
        Edge::new(outline[count - 1], outline[0], top),
        Edge::new(outline[2], outline[count - 1], top),
    ];
    let mut span_of = |row: i64| {
        let mut span = [bounds.left, bounds.right];
        edges[0].narrow(&mut span);
        edges[1].narrow(&mut span);
        edges[2].narrow(&mut span);
        if count == 4 {
            edges[3].narrow(&mut span);
        }
        if span[0] < span[1] && row >= bounds.top && row < bounds.bottom { span } else { [i64::MAX, i64::MIN] }
    };
    while top < bounds.bottom {
        let (upper, lower) = (span_of(top), span_of(top + 1));
        let (mut left, end) = (min(upper[0], lower[0]) & !1, max(upper[1], lower[1]));
        while left < end {
            let covered = covers(&upper, left) | covers(&lower, left) << 2;
            if covered != 0 {
                visit([left as u32, top as u32], covered);
            }
            left += 2;
        }
        top += 2;
    }
}

/// A bit for each of the two columns from `left` on that are in the span.
#[inline(always)]
fn covers(&[start, end]: &[i64; 2], left: i64) -> u8 {
    ((left >= start) & (left < end)) as u8 | (((left + 1 >= start) & (left + 1 < end)) as u8) << 1
}
