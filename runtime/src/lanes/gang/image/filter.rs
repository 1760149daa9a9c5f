//! Filtering within one level.

use super::super::memory::{load_2x2, load_texel_pairs};
use super::super::simd::{self, Words};
use super::super::value::{Lanes, Mask, Varied};
use super::address::{axis, axis_inside, in_layer, unwrapped};
use super::{Color, Int, LaneLookup, Levels, Real, codec, each_component, is_finite, lerp, load, real};
use crate::image::codec::{Codec, Numeric};
use crate::image::filter::{Sampling, Tap, cube_tap, div_255};
use crate::image::view::View;
use crate::image::{CompareOp, Filter, ImageDim};
use crate::math::{Vector2, Vector3, equal, greater_than, greater_than_equal, less_than, less_than_equal, max, min};

/// One sample or gather in progress.
pub(super) struct LaneSampling<'a> {
    pub(super) scalar: &'a Sampling<'a>,
    pub(super) lookup: &'a LaneLookup<'a>,
    pub(super) fallback: Mask,
}

/// The words of each of `N` texels, and for each texel the lanes in which it is the border instead.
pub(super) struct Texels<const N: usize> {
    words: [[Words; N]; 4],
    borders: Option<[Mask; N]>,
}

impl LaneSampling<'_> {
    #[inline(always)]
    pub(super) fn in_level(&mut self, at: &Color, levels: &Levels, filter: Filter) -> Color {
        match filter {
            Filter::Nearest => simd::outlined(
                #[inline(always)]
                || self.nearest(at, levels),
            ),
            Filter::Linear => simd::outlined(
                #[inline(always)]
                || self.linear(at, levels),
            ),
        }
    }

    #[inline(always)]
    fn nearest(&mut self, at: &Color, levels: &Levels) -> Color {
        let ((coordinates, first), dim) = (in_layer(self.scalar, at, levels), self.scalar.view.shape.dim);
        let (mut number, mut outside) = (Int::zero(), Int::zero());
        for along in (0..dim.axes()).rev() {
            let ([texel, _], _) = axis(self.scalar, along, coordinates[along], levels, 0.0);
            (number, outside) = (number * levels.extent[along] + texel, outside | texel);
        }
        let border = less_than(outside, Int::zero());
        if dim == ImageDim::Cube {
            self.fallback |= border;
        }
        self.color(first + number, border, self.wanted())
    }

    /// A texel's value after border replacement, depth comparison and the swizzle.
    #[inline(always)]
    pub(super) fn color(&self, number: Int, border: Mask, wanted: u8) -> Color {
        let codec = &self.scalar.view.codec;
        let texel = self.texel(codec, Lanes(border.choose(Int::zero(), number).0));
        let texel = Texels { borders: border.any().then_some([border]), ..texel };
        let mut color = Color::zero();
        for component in simd::SetBits(wanted.into()) {
            [color[component]] = self.component(codec, &texel, component, false);
        }
        self.swizzled(color)
    }

    #[inline(always)]
    pub(super) fn texel(&self, codec: &Codec, number: Lanes<u32>) -> Texels<1> {
        let [a, b, c, d] = load(self.scalar.view, codec, number);
        Texels { words: [[a], [b], [c], [d]], borders: None }
    }

    /// The components of a texel that must be computed, a bit for each.
    #[inline(always)]
    fn wanted(&self) -> u8 {
        self.lookup.wanted_of(self.scalar.view)
    }

    #[inline(always)]
    fn swizzled(&self, color: Color) -> Color {
        let [r, g, b, a] = codec::swizzled(self.scalar.view, [color.x.0, color.y.0, color.z.0, color.w.0]);
        Color::new(Lanes(r), Lanes(g), Lanes(b), Lanes(a))
    }

    /// One component of each texel, after border replacement and depth comparison. `in_bytes`, it is 255 times that.
    #[inline(always)]
    pub(super) fn component<const N: usize>(
        &self,
        codec: &Codec,
        texels: &Texels<N>,
        component: usize,
        in_bytes: bool,
    ) -> [Real; N] {
        let Sampling { sampler, operands, .. } = *self.scalar;
        let (decoded, scale) =
            (codec::decode(codec, &texels.words, component, in_bytes), if in_bytes { 255.0 } else { 1.0 });
        let mut values = [Real::zero(); N];
        for texel in 0..N {
            values[texel] = Lanes(decoded[texel]);
        }
        if let Some(borders) = &texels.borders {
            let replacement = self.scalar.border(sampler.border.floats(), [0.0, 0.0, 0.0, 1.0])[component];
            for texel in 0..N {
                borders[texel].assign(&mut values[texel], real(replacement * scale));
            }
        }
        // Bytes are compared only by the scalar code.
        if component == 0 && !codec.is_unorm8() && self.lookup.compares() {
            let mut reference = self.lookup.reference.unwrap_or(real(operands.reference));
            if let Numeric::Unorm = codec.numeric {
                reference = min(real(1.0), max(Real::zero(), reference));
            }
            for value in &mut values {
                *value = compare(sampler.compare, reference, *value).choose(real(1.0), Real::zero());
            }
        }
        values
    }

    /// The texels and the weights of a linear filter of a 2D level of this `extent`, unless a lane is at an edge. `first` is
    /// the number of the layer's first texel.
    #[inline(always)]
    pub(super) fn square_inside(
        &self,
        at: Vector2<Real>,
        [width, height, _]: [u32; 3],
        first: Int,
        has_modes: bool,
    ) -> Option<(Square, [Real; 2])> {
        let (x, alpha, x_inside) = axis_inside(self.scalar, 0, at.x, width, has_modes);
        let (y, beta, y_inside) = axis_inside(self.scalar, 1, at.y, height, has_modes);
        if (self.lookup.active & !(x_inside & y_inside)).any() {
            return None;
        }
        // The loads confine the numbers of the inactive lanes.
        let down = Int::spread(&(width as i32));
        Some((Square { number: first + y * down + x, down, right: None }, [alpha, beta]))
    }

    /// Likewise for a 3D image: the nearer four texels, and the weights.
    #[inline(always)]
    pub(super) fn cube_inside(&self, at: Vector3<Real>, extent: [u32; 3], first: Int) -> Option<(Square, [Real; 3])> {
        let [width, height, depth] = extent;
        let (z, gamma, z_inside) = axis_inside(self.scalar, 2, at.z, depth, true);
        let (square, [alpha, beta]) = self.square_inside(at.xy(), extent, first + z * (width * height) as i32, true)?;
        if (self.lookup.active & !z_inside).any() { None } else { Some((square, [alpha, beta, gamma])) }
    }

    /// The colour from the texels of [`Self::square_inside`] or [`Self::cube_inside`] of a view without a swizzle,
    /// unless a lane meets an infinite one.
    #[inline(always)]
    pub(super) fn blend_finite<const AXES: usize>(
        &self,
        codec: &Codec,
        square: &Square,
        [width, height, _]: [u32; 3],
        weights: [Real; AXES],
    ) -> Option<Color> {
        let (wanted, alpha, beta) = (self.lookup.wanted, weights[0], Some(weights[1]));
        let mut color = self.blend_square(codec, square, None, wanted, alpha, beta);
        if let Some(&gamma) = weights.get(2) {
            let farther = square.moved(Int::spread(&((width * height) as i32)));
            color = lerp(color, self.blend_square(codec, &farther, None, wanted, alpha, beta), gamma);
        }
        let is_infinite = codec.numeric == Numeric::Sfloat && (self.lookup.active & !is_finite(color)).any();
        if is_infinite { None } else { Some(normalized(codec, color)) }
    }

    /// A linear filter in one to three dimensions, anywhere.
    #[inline(always)]
    fn linear(&mut self, at: &Color, levels: &Levels) -> Color {
        let (view, [width, height, _], active) = (self.scalar.view, levels.extent, self.lookup.active);
        let ((at, first), axes) = (in_layer(self.scalar, at, levels), view.shape.dim.axes());
        // On an axis that the image lacks, the texel coordinate stays 0.
        let lacking = ([Int::zero(); 2], Real::zero());
        let ([left, right], alpha) = axis(self.scalar, 0, at.x, levels, 0.5);
        let ([top, bottom], beta) = if axes > 1 { axis(self.scalar, 1, at.y, levels, 0.5) } else { lacking };
        let ([near, far], gamma) = if axes > 2 { axis(self.scalar, 2, at.z, levels, 0.5) } else { lacking };
        let mut outside = active & less_than(left | right | top | bottom | near | far, Int::zero());
        let right = (active & !equal(right, left + 1)).any().then_some([right - left; 2]);
        let mut square = Square { number: first + top * width + left, down: (bottom - top) * width, right };
        if view.shape.dim == ImageDim::Cube && outside.any() {
            square = self.across_edges(square, at.xy(), levels, first, std::mem::replace(&mut outside, Mask::zero()));
        }
        let squares = [square.moved(near * height * width), square.moved(far * height * width)];
        if outside.any() || axes == 1 {
            let edges = [[left, left + right.map_or(Int::spread(&1), |[right, _]| right)], [top, bottom], [near, far]];
            return simd::outlined(
                #[inline(always)]
                move || self.blend_with_borders(&squares, &edges, [alpha, beta, gamma]),
            );
        }
        let color = codec::with_codec(
            view,
            #[inline(always)]
            |codec| {
                let (mut square, mut nearer) = (squares[0], None);
                loop {
                    let color = self.blend_square(codec, &square, None, self.wanted(), alpha, Some(beta));
                    match nearer {
                        Some(nearer) => break normalized(codec, lerp(nearer, color, gamma)),
                        None if axes == 2 => break normalized(codec, color),
                        None => (square, nearer) = (squares[1], Some(color)),
                    }
                }
            },
        );
        self.swizzled(color)
    }

    /// The square in a cube, with the texels of the next faces in the lanes that reach `outside` theirs. At a corner a lane
    /// falls back.
    #[inline(always)]
    fn across_edges(
        &mut self,
        square: Square,
        at: Vector2<Real>,
        levels: &Levels,
        first: Int,
        outside: Mask,
    ) -> Square {
        let (side, Square { number, down, .. }) = (levels.extent[0], square);
        let mut numbers = [number, number + 1, number + down, number + down + 1];
        let (left, top) = (unwrapped(self.scalar, 0, at.x, side, 0.5).0, unwrapped(self.scalar, 1, at.y, side, 0.5).0);
        for lane in simd::SetBits(outside.bits()) {
            let level = levels.of_lane(lane);
            let layer = ((first.lane(lane) as usize - level.first) / level.texels_per_layer) as u32;
            for (corner, number) in (0..).zip(&mut numbers) {
                let texel = [left.lane(lane).wrapping_add(corner % 2), top.lane(lane).wrapping_add(corner / 2)];
                match cube_tap(&level, layer, texel) {
                    Tap::Texel(texel) => number.set_lane(lane, texel as i32),
                    Tap::Corner(_) | Tap::Border => self.fallback.set_lane(lane, true),
                }
            }
        }
        let [top_left, top_right, bottom_left, bottom_right] = numbers;
        Square {
            number: top_left,
            down: bottom_left - top_left,
            right: Some([top_right - top_left, bottom_right - bottom_left]),
        }
    }

    /// The rest of [`Self::linear`] for the rare cases. `edges` has the texel coordinates on each axis.
    #[inline(always)]
    fn blend_with_borders(
        &self,
        squares: &[Square; 2],
        edges: &[[Int; 2]; 3],
        [alpha, beta, gamma]: [Real; 3],
    ) -> Color {
        let (codec, axes) = (&self.scalar.view.codec, self.scalar.view.shape.dim.axes());
        let mut color = Color::zero();
        for (slice, square) in squares.iter().enumerate().take(if axes == 3 { 2 } else { 1 }) {
            let mut borders = [Mask::zero(); 4];
            for (corner, border) in borders.iter_mut().enumerate() {
                *border = less_than(edges[0][corner % 2] | edges[1][corner / 2] | edges[2][slice], Int::zero());
            }
            // A pair that begins in the border can't be loaded as one.
            let square = Square { right: Some([edges[0][1] - edges[0][0]; 2]), ..*square };
            let blended =
                self.blend_square(codec, &square, Some(borders), self.wanted(), alpha, (axes > 1).then_some(beta));
            color = if slice == 0 { blended } else { lerp(color, blended, gamma) };
        }
        self.swizzled(normalized(codec, color))
    }

    /// Blends four texels, or without `beta` the upper two.
    #[inline(always)]
    fn blend_square(
        &self,
        codec: &Codec,
        square: &Square,
        borders: Option<[Mask; 4]>,
        wanted: u8,
        alpha: Real,
        beta: Option<Real>,
    ) -> Color {
        let texels = square.load(self.scalar.view, codec, borders);
        let mut color = Color::zero();
        each_component!(component => {
            if wanted >> component & 1 != 0 {
                let [a, b, c, d] = self.component(codec, &texels, component, codec.is_unorm8());
                let top = lerp(a, b, alpha);
                color[component] = if let Some(beta) = beta { lerp(top, lerp(c, d, alpha), beta) } else { top };
            }
        });
        color
    }
}

/// Normalized bytes are blended as numbers from 0 to 255, and divided once at the end.
#[inline(always)]
fn normalized(codec: &Codec, color: Color) -> Color {
    if codec.is_unorm8() {
        Color::new(div_255!(color.x), div_255!(color.y), div_255!(color.z), div_255!(color.w))
    } else {
        color
    }
}

/// The 2×2 texels of a linear filter, by the number of the top left one and the distances to its neighbours.
#[derive(Clone, Copy)]
pub(super) struct Square {
    number: Int,
    down: Int,
    /// From the left texel of each row. `None` if both are 1 in all active lanes.
    right: Option<[Int; 2]>,
}

impl Square {
    #[inline(always)]
    fn moved(self, by: Int) -> Self {
        Self { number: self.number + by, ..self }
    }

    #[inline(always)]
    pub(super) fn load(&self, view: &View, codec: &Codec, borders: Option<[Mask; 4]>) -> Texels<4> {
        let (store, number, down) = (&view.store.words, Lanes::<u32>(self.number.0), Lanes::<u32>(self.down.0));
        let mut words = [[simd::splat(0); 4]; 4];
        match (self.right, codec.bytes.div_ceil(4)) {
            (None, 1) => words[0] = load_2x2(store, number, down),
            (None, 2) => {
                let top = load_texel_pairs(store, number << 1);
                let bottom = load_texel_pairs(store, (number + down) << 1);
                (words[0], words[1]) = ([top[0], top[2], bottom[0], bottom[2]], [top[1], top[3], bottom[1], bottom[3]]);
            }
            (right, _) => {
                let ([upper, lower], below) = (right.unwrap_or([Int::spread(&1); 2]), self.number + self.down);
                for (corner, number) in [self.number, self.number + upper, below, below + lower].into_iter().enumerate()
                {
                    let texel = load(view, codec, Lanes(number.0));
                    each_component!(word => { words[word][corner] = texel[word] });
                }
            }
        }
        Texels { words, borders }
    }
}

#[inline(always)]
fn compare(operator: Option<CompareOp>, reference: Real, depth: Real) -> Mask {
    match operator {
        None | Some(CompareOp::Never) => Mask::zero(),
        Some(CompareOp::Less) => less_than(reference, depth),
        Some(CompareOp::Equal) => equal(reference, depth),
        Some(CompareOp::LessOrEqual) => less_than_equal(reference, depth),
        Some(CompareOp::Greater) => greater_than(reference, depth),
        Some(CompareOp::NotEqual) => !equal(reference, depth),
        Some(CompareOp::GreaterOrEqual) => greater_than_equal(reference, depth),
        Some(CompareOp::Always) => !Mask::zero(),
    }
}
