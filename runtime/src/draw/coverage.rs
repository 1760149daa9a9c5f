//! Which pixels a convex polygon covers.
//!
//! A pixel is covered if its centre is inside, or on a left or a top edge. The arithmetic is exact, so of two
//! polygons that share an edge, just one has each pixel on it (Vulkan, "Basic Polygon Rasterization").

use super::clip::GRID;
use crate::image::codec::SHIFTER;

/// Pixels, without those of `right` and `bottom`.
#[derive(Clone, Copy)]
pub(super) struct Rect {
    pub(super) left: i64,
    pub(super) top: i64,
    pub(super) right: i64,
    pub(super) bottom: i64,
}

/// Unlike the library's, these cost nothing in a debug build.
macro_rules! min {
    ($a:expr, $b:expr) => {{
        let (a, b) = ($a, $b);
        if a < b { a } else { b }
    }};
}

macro_rules! max {
    ($a:expr, $b:expr) => {{
        let (a, b) = ($a, $b);
        if a > b { a } else { b }
    }};
}

/// The first row or column whose centre isn't before this coordinate on the grid.
#[inline(always)]
fn first_from(coordinate: i64) -> i64 {
    (coordinate + GRID / 2 - 1) >> const { GRID.ilog2() }
}

impl Rect {
    /// The pixels whose centres lie in the bounding box of these points on the grid.
    #[inline]
    pub(super) fn around([a, b, c, d]: &[[i64; 2]; 4]) -> Rect {
        let (left, right) = (min!(min!(a[0], b[0]), min!(c[0], d[0])), max!(max!(a[0], b[0]), max!(c[0], d[0])));
        let (top, bottom) = (min!(min!(a[1], b[1]), min!(c[1], d[1])), max!(max!(a[1], b[1]), max!(c[1], d[1])));
        Rect { left: first_from(left), top: first_from(top), right: first_from(right), bottom: first_from(bottom) }
    }

    #[inline]
    pub(super) fn within(self, other: &Rect) -> Rect {
        let (left, top) = (max!(self.left, other.left), max!(self.top, other.top));
        Rect { left, top, right: min!(self.right, other.right), bottom: min!(self.bottom, other.bottom) }
    }

    #[inline]
    pub(super) fn joined(&self, other: &Rect) -> Rect {
        let (left, top) = (min!(self.left, other.left), min!(self.top, other.top));
        Rect { left, top, right: max!(self.right, other.right), bottom: max!(self.bottom, other.bottom) }
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }
}

/// An edge, row after row. `dividend / height`, rounded up, is the first column whose centre isn't left of it.
///
/// All three are integers below 2⁵², and rounding their quotient to a double never crosses an integer.
#[derive(Clone, Copy)]
struct Edge {
    dividend: f64,
    width: f64,
    height: f64,
}

impl Edge {
    /// It lies far to one side.
    const fn beyond(side: f64) -> Edge {
        Edge { dividend: side * f64::MAX, width: 0.0, height: 1.0 }
    }

    /// `height` is positive, and so `width` is how far it goes right on the way down.
    #[inline(always)]
    fn new([x, y]: [i64; 2], width: i64, height: i64, row: i64) -> Edge {
        let on_grid = (x - GRID / 2) * height + (row * GRID + GRID / 2 - y) * width;
        Edge {
            dividend: ((on_grid + GRID - 1) >> const { GRID.ilog2() }) as f64,
            width: width as f64,
            height: height as f64,
        }
    }

    /// Where it is in this row. Then it goes on to the next.
    #[inline(always)]
    fn next(&mut self) -> f64 {
        let column = self.dividend / self.height;
        self.dividend += self.width;
        column
    }
}

/// Visits each 2×2 quad that has covered pixels, with its top left pixel and a bit for each of those.
///
/// `outline` is counter-clockwise, and `bounds` lie within its bounding box.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn for_each_quad(outline: &[[i64; 2]; 4], bounds: &Rect, mut visit: impl FnMut([u32; 2], u8)) {
    let mut top = bounds.top & !1;
    // Each side has two edges at most. Level ones go to a spare place, since the bounding box ends there anyway.
    let mut edges = [Edge::beyond(-1.0), Edge::beyond(-1.0), Edge::beyond(1.0), Edge::beyond(1.0), Edge::beyond(0.0)];
    let (mut places, mut index) = ([0, 2, 4], 0);
    while index < 4 {
        let (from, to) = (outline[index], outline[(index + 1) % 4]);
        let (width, height) = (to[0] - from[0], to[1] - from[1]);
        let (side, sign) = ((height < 0) as usize + 2 * (height == 0) as usize, height >> 63 | 1);
        edges[places[side]] = Edge::new(from, width * sign, height * sign, top);
        places[side] ^= (height != 0) as usize;
        index += 1;
    }
    let [mut a, mut b, mut c, mut d, _] = edges;
    let (least, most) = (bounds.left as f64, bounds.right as f64);
    while top < bounds.bottom && least < most {
        let mut span =
            || [rounded_up(max!(max!(a.next(), b.next()), least)), rounded_up(min!(min!(c.next(), d.next()), most))];
        let (upper, lower) = (span(), span());
        let rows = [if top < bounds.top { 0 } else { !0 }, if top + 1 == bounds.bottom { 0 } else { !0 }];
        let (mut left, end) = (min!(upper[0], lower[0]) & !1, max!(upper[1], lower[1]));
        while left < end {
            let (upper, lower) = (covers(upper, left) & rows[0], covers(lower, left) & rows[1]);
            let mut rest = upper | lower;
            while rest != 0 {
                let column = rest.trailing_zeros() & !1;
                let covered = (upper >> column & 3 | (lower >> column & 3) << 2) as u8;
                visit([left as u32 + column, top as u32], covered);
                rest &= !(3 << column);
            }
            left += COLUMNS_AT_ONCE;
        }
        top += 2;
    }
}

/// For a number within ±2⁵¹. It needs no library call.
#[inline(always)]
fn rounded_up(number: f64) -> i64 {
    let nearest = number + SHIFTER;
    nearest.to_bits() as i64 - const { SHIFTER.to_bits() as i64 } + (nearest - SHIFTER < number) as i64
}

const COLUMNS_AT_ONCE: i64 = 32;

/// A bit for each of the columns from `left` on that is in the span.
#[inline(always)]
fn covers([start, end]: [i64; 2], left: i64) -> u64 {
    let from = |column: i64| !0_u64 << min!(max!(column - left, 0), COLUMNS_AT_ONCE);
    from(start) & !from(end)
}
