//! Vulkan's "Image Sample Operations": one chain of level, address, fetch, decode and filter.

use std::cell::Cell;

use super::address::{self, BORDER, pair, split, wrap};
use super::codec::{Numeric, UNORM8, Value};
use super::lod::LevelOfDetail;
use super::lookup::Operands;
use super::sampler::SamplerState;
use super::store::Level;
use super::view::View;
use super::{BorderColor, Filter, ImageDim, Reduction, cube};
use crate::direct;

pub(crate) type Color = [f32; 4];

/// `value / 255`. It is quicker than a division, and rounds the same for every whole number up to 255.
macro_rules! div_255 {
    ($value:expr) => {
        $value * 3.0 * const { 1.0 / 765.0 }
    };
}
#[cfg(feature = "lanes")]
pub(crate) use div_255;

/// One sample or gather in progress.
pub(crate) struct Sampling<'a> {
    pub(crate) view: &'a View,
    pub(crate) sampler: &'a SamplerState,
    pub(crate) operands: &'a Operands,
    /// Whether coordinates are in texels.
    pub(crate) unnormalized: bool,
    /// Whether every texel read so far was resident.
    pub(crate) resident: Cell<bool>,
}

/// A point in one level: the texel at or before it, and how far it is towards the next.
struct Point<'a> {
    level: &'a Level,
    layer: u32,
    texel: [i32; 3],
    fraction: [f32; 3],
}

/// What a filter finds at one texel position.
pub(crate) enum Tap {
    Texel(usize),
    Border,
    /// The three texels that meet at a cube's corner, the sampled face's first.
    Corner([usize; 3]),
}

impl Sampling<'_> {
    #[inline]
    pub(crate) fn detail(&self) -> LevelOfDetail {
        if self.unnormalized {
            return LevelOfDetail::BASE;
        }
        LevelOfDetail::new(self.view, self.sampler, self.operands)
    }

    #[inline]
    pub(crate) fn sample(&self) -> Value {
        let Sampling { view, sampler, .. } = *self;
        let at = &self.operands.at;
        // With one level and one filter, the level of detail decides nothing.
        if view.derived.is_float
            && view.shape.levels == 1
            && sampler.min as u8 == sampler.mag as u8
            && sampler.max_anisotropy == 1.0
        {
            // The commonest case skips the calls that lead to it, at each of which a debug build copies the colour.
            if let Filter::Linear = sampler.mag
                && let Some(color) = &self.bilinear_rgba8(at, 0)
            {
                return Value::Float(*color);
            }
            return Value::Float(self.in_level(at, 0, sampler.mag));
        }
        let detail = self.detail();
        if !view.derived.is_float {
            // Integers can't be blended, so every filter is the nearest one.
            return Value::Integer(self.integers(self.nearest(at, (detail.level + 0.5) as usize)));
        }
        if detail.taps > 1 {
            return Value::Float(self.anisotropic(&detail));
        }
        Value::Float(self.between_levels(at, &detail))
    }

    /// Vulkan: "Texel Gathering".
    pub(crate) fn gather(&self) -> Value {
        let operands = self.operands;
        let detail = if operands.has_lod || operands.has_gradients { self.detail() } else { LevelOfDetail::BASE };
        let point = self.point(&operands.at, (detail.level + 0.5) as usize, 0.5);
        let steps = if operands.has_offsets { operands.offsets } else { [[0, 1], [1, 1], [1, 0], [0, 0]] };
        let taps = steps.map(|[i, j]| self.tap(&point, [i, j, 0]));
        let component = (operands.component & 3) as usize;
        if self.view.derived.is_float {
            Value::Float(taps.map(|tap| self.color(tap)[component]))
        } else {
            Value::Integer(taps.map(|tap| self.integers(tap)[component]))
        }
    }

    /// Vulkan: "Texel Anisotropic Filtering".
    fn anisotropic(&self, detail: &LevelOfDetail) -> Color {
        let axis = if detail.along_y { self.operands.dy } else { self.operands.dx };
        let mut combined = [0.0; 4];
        for tap in 1..=detail.taps {
            let along = tap as f32 / (detail.taps + 1) as f32 - 0.5;
            let mut at = self.operands.at;
            for (coordinate, step) in at.iter_mut().zip(axis) {
                *coordinate += step * along;
            }
            let color = self.between_levels(&at, detail);
            combined = if tap == 1 { color } else { self.blend(&combined, &color, 1.0 / tap as f32) };
        }
        combined
    }

    #[inline]
    fn between_levels(&self, at: &[f32; 4], detail: &LevelOfDetail) -> Color {
        let filter = if detail.lod > 0.0 { self.sampler.min } else { self.sampler.mag };
        let level = detail.level as usize;
        let color = self.in_level(at, level, filter);
        let weight = detail.level - level as f32;
        if weight == 0.0 {
            return color;
        }
        self.blend(&color, &self.in_level(at, level + 1, filter), weight)
    }

    #[inline]
    fn in_level(&self, at: &[f32; 4], level: usize, filter: Filter) -> Color {
        if let Filter::Nearest = filter {
            return self.color(self.nearest(at, level));
        }
        if let Some(color) = self.bilinear_rgba8(at, level) {
            return color;
        }
        let point = self.point(at, level, 0.5);
        let [alpha, beta, gamma] = point.fraction;
        let scale = if self.blends_bytes() { 255.0 } else { 1.0 };
        let texel = |i, j, k| {
            let [r, g, b, a] = self.color(self.tap(&point, [i, j, k]));
            [r * scale, g * scale, b * scale, a * scale]
        };
        let row = |j, k| self.blend(&texel(0, j, k), &texel(1, j, k), alpha);
        let slice = |k| self.blend(&row(0, k), &row(1, k), beta);
        let [r, g, b, a] = match self.view.shape.dim.axes() {
            1 => row(0, 0),
            2 => slice(0),
            _ => self.blend(&slice(0), &slice(1), gamma),
        };
        if scale == 1.0 { [r, g, b, a] } else { [div_255!(r), div_255!(g), div_255!(b), div_255!(a)] }
    }

    /// Whether a linear filter blends the texels as numbers from 0 to 255, and divides by 255 once at the
    /// end. That spares the commonest formats a division for each texel.
    #[inline]
    fn blends_bytes(&self) -> bool {
        self.view.codec.is_unorm8() && matches!(self.sampler.reduction, Reduction::WeightedAverage)
    }

    fn nearest(&self, at: &[f32; 4], level: usize) -> Tap {
        let mut point = self.point(at, level, 0.0);
        if let ImageDim::Cube = self.view.shape.dim {
            point.texel = point.texel.map(|i| i.clamp(0, point.level.extent[0] as i32 - 1));
        }
        self.tap(&point, [0; 3])
    }

    /// The commonest filter, spelled out for speed. It gives the same bits as the general one.
    #[inline]
    #[allow(clippy::question_mark, reason = "in a debug build `?` is a call")]
    fn bilinear_rgba8(&self, at: &[f32; 4], level: usize) -> Option<Color> {
        let Sampling { view, sampler, operands, .. } = *self;
        let Some(table) = view.derived.rgba8 else { return None };
        let is_plain = matches!(view.shape.dim, ImageDim::D2) & matches!(sampler.reduction, Reduction::WeightedAverage);
        let store = &*view.store;
        if !is_plain | self.unnormalized | operands.has_reference | store.is_sparse() {
            return None;
        }
        let level = &view.levels[level];
        let (width, height) = (level.extent[0] as i32, level.extent[1] as i32);
        let (x, y) = (at[0] * width as f32 - 0.5, at[1] * height as f32 - 0.5);
        let (mut left, mut top) = (x as i32, y as i32);
        let (mut alpha, mut beta) = (x - left as f32, y - top as f32);
        let (mut right, mut bottom) = (left.wrapping_add(1), top.wrapping_add(1));
        let is_inside = (x >= 0.0) & (y >= 0.0) & ((right as u32) < width as u32) & ((bottom as u32) < height as u32);
        if !is_inside | (operands.offset[0] | operands.offset[1] != 0) {
            ((left, alpha), (top, beta)) = (split(x), split(y));
            (left, right) = pair(left.wrapping_add(operands.offset[0]), width, sampler.address[0]);
            (top, bottom) = pair(top.wrapping_add(operands.offset[1]), height, sampler.address[1]);
            if left | right | top | bottom == BORDER {
                return None;
            }
        }
        let mut first = level.first;
        if view.shape.arrayed {
            first += address::layer(at[2], view.shape.layers) as usize * level.texels_per_layer;
        }
        let words = &*store.words;
        let (top, bottom) = (first + (top * width) as usize, first + (bottom * width) as usize);
        let top_left = direct::load(&words[top + left as usize]);
        let top_right = direct::load(&words[top + right as usize]);
        let bottom_left = direct::load(&words[bottom + left as usize]);
        let bottom_right = direct::load(&words[bottom + right as usize]);
        // These are macros, since a debug build would store the operands of each inlined function.
        macro_rules! blend {
            ($shift:literal $(, $table:expr)?) => {{
                let (a, c) = (blend!(@top_left $shift $($table)?), blend!(@bottom_left $shift $($table)?));
                let top = a + (blend!(@top_right $shift $($table)?) - a) * alpha;
                top + (c + (blend!(@bottom_right $shift $($table)?) - c) * alpha - top) * beta
            }};
            (@$corner:ident $shift:literal) => { ($corner >> $shift & 0xff) as i32 as f32 };
            (@$corner:ident $shift:literal $table:expr) => { $table[($corner >> $shift & 0xff) as usize] };
        }
        macro_rules! color {
            ($($component:expr),+) => { direct::from_words($(direct::bits_of($component)),+) };
        }
        if let Numeric::Unorm = view.codec.numeric {
            return Some(color!(div_255!(blend!(0)), div_255!(blend!(8)), div_255!(blend!(16)), div_255!(blend!(24))));
        }
        Some(color!(blend!(0, table), blend!(8, table), blend!(16, table), blend!(24, UNORM8)))
    }

    /// Scales coordinates to a level, moves them back by `shift` texels, and selects the layer.
    fn point(&self, at: &[f32; 4], level: usize, shift: f32) -> Point<'_> {
        let shape = &self.view.shape;
        let level = &self.view.levels[level];
        let axes = shape.dim.axes();
        let mut point = Point { level, layer: 0, texel: [0; 3], fraction: [0.0; 3] };
        let mut coordinates = [at[0], at[1], at[2]];
        if let ImageDim::Cube = shape.dim {
            let face = cube::face(coordinates);
            coordinates = cube::coordinates(face, coordinates);
            point.layer = 6 * address::layer(at[3], shape.layers / 6) + face as u32;
        } else if shape.arrayed {
            point.layer = address::layer(at[axes], shape.layers);
        }
        let mut axis = 0;
        while axis < axes {
            let scale = if self.unnormalized { 1.0 } else { level.extent[axis] as f32 };
            let (texel, fraction) = split(coordinates[axis] * scale - shift);
            point.texel[axis] = texel.wrapping_add(self.operands.offset[axis]);
            point.fraction[axis] = fraction;
            axis += 1;
        }
        point
    }

    /// What lies `step` texels from `point`.
    #[inline]
    fn tap(&self, point: &Point, step: [i32; 3]) -> Tap {
        let Point { level, layer, texel, .. } = *point;
        let (i, j) = (texel[0].wrapping_add(step[0]), texel[1].wrapping_add(step[1]));
        if let ImageDim::Cube = self.view.shape.dim {
            return cube_tap(level, layer, [i, j]);
        }
        let [width, height, depth] = level.extent;
        let [u, v, w] = self.sampler.address;
        let i = wrap(i, width as i32, u);
        let j = wrap(j, height as i32, v);
        let k = wrap(texel[2].wrapping_add(step[2]), depth as i32, w);
        if i | j | k == BORDER {
            return Tap::Border;
        }
        let in_layer = (k as u32 * height + j as u32) * width + i as u32;
        Tap::Texel(level.first + layer as usize * level.texels_per_layer + in_layer as usize)
    }

    /// A tap's value after border replacement, depth comparison, conversion to RGBA and the swizzle.
    #[inline]
    fn color(&self, tap: Tap) -> Color {
        let mut color = match tap {
            Tap::Texel(texel) => self.view.codec.decode_floats(&self.words(texel)),
            Tap::Border => self.border(self.sampler.border.floats(), [0.0, 0.0, 0.0, 1.0]),
            Tap::Corner(texels) => {
                let [a, b, c] = texels.map(|texel| self.color(Tap::Texel(texel)));
                return self.blend(&self.blend(&a, &b, 0.5), &c, 1.0 / 3.0);
            }
        };
        if self.operands.has_reference {
            color[0] = if self.compare(color[0]) { 1.0 } else { 0.0 };
        }
        self.view.swizzled(color, 0.0, 1.0)
    }

    fn integers(&self, tap: Tap) -> [i64; 4] {
        let integers = match tap {
            Tap::Texel(texel) | Tap::Corner([texel, ..]) => self.view.codec.decode_integers(&self.words(texel)),
            Tap::Border => self.border(self.sampler.border.integers(), [0, 0, 0, 1]),
        };
        self.view.swizzled(integers, 0, 1)
    }

    #[inline]
    fn words(&self, texel: usize) -> [u32; 4] {
        if self.view.store.is_resident(texel) {
            return self.view.store.load(texel);
        }
        self.resident.set(false);
        [0; 4]
    }

    /// The border colour in the components that the format has, and `missing` in the others.
    pub(crate) fn border<T: Copy>(&self, border: [T; 4], missing: [T; 4]) -> [T; 4] {
        [0, 1, 2, 3].map(|i| if self.view.codec.has(i) { border[i] } else { missing[i] })
    }

    /// Vulkan: "Depth Compare Operation".
    fn compare(&self, depth: f32) -> bool {
        let mut reference = self.operands.reference;
        if let Numeric::Unorm = self.view.codec.numeric {
            reference = reference.clamp(0.0, 1.0);
        }
        matches!(self.sampler.compare, Some(compare) if compare.holds(reference, depth))
    }

    /// Combines two colours, of which the second has `weight`.
    #[inline]
    fn blend(&self, a: &Color, b: &Color, weight: f32) -> Color {
        let combine = match self.sampler.reduction {
            Reduction::WeightedAverage => {
                return [
                    weighted(a[0], b[0], weight),
                    weighted(a[1], b[1], weight),
                    weighted(a[2], b[2], weight),
                    weighted(a[3], b[3], weight),
                ];
            }
            _ if weight == 0.0 => return *a,
            Reduction::Min => crate::math::nmin::<f32>,
            Reduction::Max => crate::math::nmax::<f32>,
        };
        [0, 1, 2, 3].map(|i| combine(a[i], b[i]))
    }
}

/// Exact where `weight` is zero or the two values are equal.
#[inline(always)]
pub(crate) fn lerp(a: f32, b: f32, weight: f32) -> f32 {
    a + (b - a) * weight
}

/// [`lerp`], but an infinite texel gives infinity where it has weight, and nothing where it has none.
#[inline(always)]
fn weighted(a: f32, b: f32, weight: f32) -> f32 {
    let result = lerp(a, b, weight);
    if result.is_finite() {
        result
    } else if weight == 0.0 {
        a
    } else {
        a * (1.0 - weight) + b * weight
    }
}

/// Cubes ignore address modes: past an edge lies the next face.
pub(crate) fn cube_tap(level: &Level, layer: u32, [i, j]: [i32; 2]) -> Tap {
    let side = level.extent[0] as i32;
    let (face, first_face) = (layer as usize % 6, layer as usize / 6 * 6);
    let number = |(face, [i, j]): (usize, [i32; 2])| {
        level.first + (first_face + face) * level.texels_per_layer + (j * side + i) as usize
    };
    let (inner_i, inner_j) = (i.clamp(0, side - 1), j.clamp(0, side - 1));
    let own = number((face, [inner_i, inner_j]));
    let beside = || number(cube::across_edge(face, [i.clamp(-1, side), inner_j], side));
    let above_or_below = || number(cube::across_edge(face, [inner_i, j.clamp(-1, side)], side));
    match (i == inner_i, j == inner_j) {
        (true, true) => Tap::Texel(own),
        (false, true) => Tap::Texel(beside()),
        (true, false) => Tap::Texel(above_or_below()),
        (false, false) => Tap::Corner([own, beside(), above_or_below()]),
    }
}

impl BorderColor {
    pub(crate) fn floats(self) -> [f32; 4] {
        match self {
            BorderColor::Float(color) => color,
            _ => self.integers().map(|component| component as f32),
        }
    }

    fn integers(self) -> [i64; 4] {
        match self {
            BorderColor::TransparentBlack => [0; 4],
            BorderColor::OpaqueBlack => [0, 0, 0, 1],
            BorderColor::OpaqueWhite => [1; 4],
            BorderColor::Float(color) => color.map(|component| component as i64),
            BorderColor::Integer(color) => color,
        }
    }
}
