//! The level of detail, addressing and filtering.

use super::{Color, Int, LaneLookup, Levels, Real, codec, is_dense, load};
use crate::image::codec::Numeric;
use crate::image::filter::{Sampling, div_255};
use crate::image::lod::MAX_BIAS;
use crate::image::lookup::Lookup;
use crate::image::view::View;
use crate::image::{AddressMode, CompareOp, Filter, ImageDim, Reduction};
use crate::lanes::memory::load_2x2;
use crate::lanes::simd::{self, Words, splat};
use crate::lanes::value::{Lanes, Mask, Varied};
use crate::math::{
    Vec4, Vector2, Vector3, Vector4, abs, ceil, clamp, convert, dot, equal, floor, greater_than, greater_than_equal,
};
use crate::math::{less_than, less_than_equal, log2, max, min, modulo, round_even, sqrt, trunc};

/// How far from the origin a coordinate may be, in texels.
const LIMIT: f32 = (1 << 30) as f32;

#[inline(always)]
fn real(value: f32) -> Real {
    Real::spread(&value)
}

#[inline(always)]
fn lerp<T: Copy + std::ops::Add<Output = T> + std::ops::Sub<Output = T> + std::ops::Mul<Real, Output = T>>(
    a: T,
    b: T,
    weight: Real,
) -> T {
    a + (b - a) * weight
}

#[inline(always)]
pub(super) fn sample(lookup: &LaneLookup) -> Color {
    // The commonest case is a linear RGBA8 sample, mostly of the first level. It never falls back, so it is done
    // right here.
    if lookup.scalar.can_sample_colors()
        && let (Some(scalar), Some(at)) = (lookup.scalar.sampling(), &lookup.at)
        && (scalar.sampler.min, scalar.sampler.mag, scalar.sampler.max_anisotropy)
            == (Filter::Linear, Filter::Linear, 1.0)
        && let Some(table) = rgba8_table(&scalar, lookup)
    {
        if scalar.view.shape.levels == 1 || is_magnified(&scalar, lookup) {
            return bilinear_rgba8(
                &scalar,
                at,
                #[inline(always)]
                || Levels::of(scalar.view, 0),
                table,
            );
        } else if let Some(gradients) = &lookup.gradients {
            return simd::outlined(
                #[inline(always)]
                || trilinear_rgba8(&scalar, lookup, (at, gradients), table),
            );
        }
    }
    simd::outlined(
        #[inline(always)]
        || {
            with_scalar_fallback(
                lookup,
                |lookup| lookup.sample(),
                #[inline(always)]
                |sampling, at| sampling.sample(at),
            )
        },
    )
}

/// Vulkan: "Texel Gathering".
#[inline(always)]
pub(super) fn gather(lookup: &LaneLookup) -> Color {
    with_scalar_fallback(
        lookup,
        |lookup| lookup.gather(),
        #[inline(always)]
        |sampling, at| sampling.gather(at),
    )
}

/// The colours from `in_lanes`, and from `scalar` for the lanes that fall back.
#[inline(always)]
fn with_scalar_fallback(
    lookup: &LaneLookup,
    scalar: fn(&Lookup) -> Vec4,
    in_lanes: impl FnOnce(&mut LaneSampling, &Color) -> Color,
) -> Color {
    let (mut color, mut fallback) = (Color::zero(), lookup.active);
    lookup.active.lead();
    if let (Some(scalar), Some(at)) = (&lookup.scalar.sampling(), &lookup.at)
        && is_vectorizable(scalar)
        && codec::decodes(scalar.view)
        && (lookup.reference.is_none() || scalar.sampler.compare.is_some())
    {
        let mut sampling = LaneSampling { scalar, lookup, rgba8: rgba8_table(scalar, lookup), fallback: Mask::zero() };
        color = in_lanes(&mut sampling, at);
        // Only the scalar filter handles infinite texels. One in any component makes this sum infinite or NaN.
        fallback &= sampling.fallback | !less_than(abs(color.x + color.y + color.z + color.w), real(f32::INFINITY));
    }
    lookup.with_fallback(fallback, color, scalar)
}

/// Whether every active lane of a 2D sample surely has a level of detail of at most zero. It avoids the
/// logarithm, and may answer `false` when in doubt.
#[inline(always)]
fn is_magnified(sampling: &Sampling, lookup: &LaneLookup) -> bool {
    let Sampling { view, sampler, operands, .. } = *sampling;
    let is_raised = operands.bias + sampler.lod_bias > 0.0 || operands.min_lod > 0.0 || sampler.min_lod > 0.0;
    if is_raised || operands.has_gradients || lookup.lod.is_some() || lookup.bias.is_some() || lookup.min_lod.is_some()
    {
        return false;
    }
    let Some([dx, dy]) = &lookup.gradients else { return operands.lod <= 0.0 };
    let size = Vector2::new(real(view.shape.extent[0] as f32), real(view.shape.extent[1] as f32));
    let (x, y) = (dx.xy() * size, dy.xy() * size);
    !(lookup.active & !(less_than_equal(dot(x, x), real(1.0)) & less_than_equal(dot(y, y), real(1.0)))).any()
}

#[inline(always)]
fn is_unorm(sampling: &Sampling) -> bool {
    sampling.view.codec.numeric == Numeric::Unorm
}

#[inline(always)]
fn is_vectorizable(sampling: &Sampling) -> bool {
    is_dense(sampling.view) && sampling.sampler.reduction == Reduction::WeightedAverage
}

/// The table that decodes red, green and blue, if [`bilinear_rgba8`] can do this sample's linear filtering.
#[inline(always)]
fn rgba8_table(sampling: &Sampling, lookup: &LaneLookup) -> Option<&'static [f32; 256]> {
    let Sampling { view, sampler, operands, unnormalized, .. } = *sampling;
    let has_border =
        sampler.address[0] == AddressMode::ClampToBorder || sampler.address[1] == AddressMode::ClampToBorder;
    let compares = lookup.reference.is_some() || operands.has_reference;
    let fits = view.shape.dim == ImageDim::D2 && !unnormalized && !has_border && !compares && is_vectorizable(sampling);
    view.derived.rgba8.filter(|_| fits)
}

struct LaneSampling<'a> {
    scalar: &'a Sampling<'a>,
    lookup: &'a LaneLookup<'a>,
    rgba8: Option<&'static [f32; 256]>,
    fallback: Mask,
}

impl LaneSampling<'_> {
    #[inline(always)]
    fn has_varying_detail(&self) -> bool {
        let LaneLookup { gradients, lod, bias, min_lod, .. } = self.lookup;
        (gradients.is_some() || lod.is_some() || bias.is_some() || min_lod.is_some()) && !self.scalar.unnormalized
    }

    #[inline(always)]
    fn sample(&mut self, at: &Color) -> Color {
        let Sampling { view, sampler, .. } = *self.scalar;
        if self.has_varying_detail() {
            return self.with_varying_detail(self.lookup, at);
        }
        let detail = self.scalar.detail();
        let filter = if detail.lod > 0.0 { sampler.min } else { sampler.mag };
        let (level, weight) = (detail.level as usize, detail.level - detail.level as usize as f32);
        let color = self.in_level(at, &Levels::of(view, level), filter);
        if weight == 0.0 {
            color
        } else {
            lerp(color, self.in_level(at, &Levels::of(view, level + 1), filter), real(weight))
        }
    }

    #[inline(always)]
    fn gather(&mut self, at: &Color) -> Color {
        let Sampling { view, operands, .. } = *self.scalar;
        let has_detail = self.has_varying_detail() || operands.has_lod || operands.has_gradients;
        if has_detail || operands.has_offsets || view.shape.dim != ImageDim::D2 {
            self.fallback = self.lookup.active;
            return Color::zero();
        }
        let levels = Levels::of(view, 0);
        let ([left, right], _) = axis(self.scalar, 0, at.x, &levels, 0.5);
        let ([top, bottom], _) = axis(self.scalar, 1, at.y, &levels, 0.5);
        let (first, mut gathered) = (first_in_layer(view, at.z, &levels), Color::zero());
        for (index, [i, j]) in [[left, bottom], [right, bottom], [right, top], [left, top]].into_iter().enumerate() {
            let color = self.color(first + j * levels.extent[0] + i, less_than(i | j, Int::zero()));
            gathered[index] = color[(operands.component & 3) as usize];
        }
        gathered
    }

    #[inline(always)]
    fn with_varying_detail(&mut self, lookup: &LaneLookup, at: &Color) -> Color {
        let Sampling { sampler, operands, .. } = *self.scalar;
        let mut base = lookup.lod.unwrap_or(real(operands.lod));
        let (mut taps, mut axis) = (real(1.0), Color::zero());
        if let Some([dx, dy]) = &lookup.gradients {
            let (x, y) = (squared_scale(self.scalar, at, dx), squared_scale(self.scalar, at, dy));
            let mut long = sqrt(less_than_equal(x, y).choose(y, x));
            if sampler.max_anisotropy != 1.0 {
                let along_y = less_than_equal(sqrt(x), sqrt(y));
                let short = sqrt(along_y.choose(x, y));
                let ratio =
                    greater_than(long, Real::zero()).choose(min(long / short, real(sampler.max_anisotropy)), real(1.0));
                (taps, axis, long) = (ceil(ratio), along_y.choose(*dy, *dx), long / ratio);
            }
            base = log2(long);
        }
        let (level, weight, minified) = choose_levels(self.scalar, lookup, base);

        let several = greater_than(taps, real(1.0));
        let (mut combined, mut tap) = (Color::zero(), 1.0);
        loop {
            let mut moved = *at;
            if several.any() {
                several.assign(&mut moved, (at.xyz() + axis.xyz() * (real(tap) / (taps + 1.0) - 0.5)).extend(at.w));
            }
            let mut color = self.filtered(&moved, level, minified);
            let between = !equal(weight, Real::zero());
            if (self.lookup.active & between).any() {
                let next = self.filtered(&moved, between.choose(level + 1, level), minified);
                color = between.choose(lerp(color, next, weight), color);
            }
            combined = if tap == 1.0 {
                color
            } else {
                less_than_equal(real(tap), taps).choose(lerp(combined, color, real(1.0 / tap)), combined)
            };
            tap += 1.0;
            if !(self.lookup.active & less_than_equal(real(tap), taps)).any() {
                return combined;
            }
        }
    }

    /// Samples one level, with the minification or magnification filter as each lane needs.
    #[inline(always)]
    fn filtered(&mut self, at: &Color, level: Lanes<u32>, minified: Mask) -> Color {
        let Sampling { view, sampler, .. } = *self.scalar;
        let levels = Levels::new(view, level, self.lookup.active);
        if sampler.min == sampler.mag || !(self.lookup.active & !minified).any() {
            self.in_level(at, &levels, sampler.min)
        } else if !(self.lookup.active & minified).any() {
            self.in_level(at, &levels, sampler.mag)
        } else {
            minified.choose(self.in_level(at, &levels, sampler.min), self.in_level(at, &levels, sampler.mag))
        }
    }

    #[inline(always)]
    fn in_level(&mut self, at: &Color, levels: &Levels, filter: Filter) -> Color {
        match (self.rgba8, filter) {
            (Some(table), Filter::Linear) => simd::outlined(
                #[inline(always)]
                || {
                    bilinear_rgba8(
                        self.scalar,
                        at,
                        #[inline(always)]
                        || *levels,
                        table,
                    )
                },
            ),
            _ => simd::outlined(
                #[inline(always)]
                || self.any_filter(at, levels, filter),
            ),
        }
    }

    #[inline(always)]
    fn any_filter(&mut self, at: &Color, levels: &Levels, filter: Filter) -> Color {
        let shape = &self.scalar.view.shape;
        let (axes, is_cube, linear) = (shape.dim.axes(), shape.dim == ImageDim::Cube, filter == Filter::Linear);
        let (mut coordinates, mut first) = (at.xyz(), levels.first);
        if is_cube {
            let face = Face::of(at.xyz());
            let point = face.project(at.xyz());
            coordinates = (point.xy() / point.z * real(0.5) + real(0.5)).extend(Real::zero());
            first += (layer(at.w, shape.layers / 6) * 6 + face.number()) * levels.per_layer;
        } else if shape.arrayed {
            first += layer(at[axes], shape.layers) * levels.per_layer;
        }
        let (mut texels, mut fractions) = ([[Int::zero(); 2]; 3], [Real::zero(); 3]);
        for axis in 0..axes {
            (texels[axis], fractions[axis]) =
                self::axis(self.scalar, axis, coordinates[axis], levels, if linear { 0.5 } else { 0.0 });
            if is_cube {
                self.fallback |= less_than(texels[axis][0] | texels[axis][usize::from(linear)], Int::zero());
            }
        }
        // On an axis that the image lacks, the texel coordinate stays 0.
        let blends_bytes = linear && self.scalar.blends_bytes();
        let (mut colors, scale) = ([Color::zero(); 8], real(if blends_bytes { 255.0 } else { 1.0 }));
        let mut count = if linear { 1 << axes } else { 1 };
        for (corner, color) in colors.iter_mut().enumerate().take(count) {
            let (i, j, k) = (texels[0][corner & 1], texels[1][corner >> 1 & 1], texels[2][corner >> 2]);
            let border = less_than(i | j | k, Int::zero());
            let number = first + (k * levels.extent[1] + j) * levels.extent[0] + i;
            *color = self.color(number, border) * scale;
        }
        for fraction in fractions {
            count /= 2;
            for pair in 0..count {
                colors[pair] = lerp(colors[2 * pair], colors[2 * pair + 1], fraction);
            }
        }
        if blends_bytes { colors[0].map(div_255) } else { colors[0] }
    }

    /// A texel's value after border replacement, depth comparison and the swizzle.
    #[inline(always)]
    fn color(&self, number: Int, border: Mask) -> Color {
        let Sampling { view, sampler, operands, .. } = *self.scalar;
        let [r, g, b, a] = codec::decode(view, &load(view, Lanes(border.choose(Int::zero(), number).0)));
        let mut color: Color = Vector4::new(Lanes(r), Lanes(g), Lanes(b), Lanes(a));
        if border.any() {
            let replacement = self.scalar.border(sampler.border.floats(), [0.0, 0.0, 0.0, 1.0]);
            border.assign(&mut color, Color::spread(&replacement.into()));
        }
        if self.lookup.reference.is_some() || operands.has_reference {
            let mut reference = self.lookup.reference.unwrap_or(real(operands.reference));
            if let Numeric::Unorm = view.codec.numeric {
                reference = min(real(1.0), max(Real::zero(), reference));
            }
            color.x = compare(sampler.compare, reference, color.x).choose(real(1.0), Real::zero());
        }
        let [r, g, b, a] = codec::swizzled(view, [color.x.0, color.y.0, color.z.0, color.w.0]);
        Vector4::new(Lanes(r), Lanes(g), Lanes(b), Lanes(a))
    }
}

#[inline(always)]
fn squared_scale(sampling: &Sampling, at: &Color, step: &Color) -> Real {
    let shape = &sampling.view.shape;
    let mut step = step.xyz();
    if let ImageDim::Cube = shape.dim {
        let face = Face::of(at.xyz());
        let (point, change) = (face.project(at.xyz()), face.project(step));
        step = ((change.xy() - point.xy() / point.z * change.z) * real(0.5) / point.z).extend(Real::zero());
    }
    let [width, height, depth] = shape.extent;
    let scaled = step * Vector3::new(real(width as f32), real(height as f32), real(depth as f32));
    dot(scaled, scaled)
}

/// For a level of detail before its bias: the first level, the weight of the next, and the lanes that minify.
#[inline(always)]
fn choose_levels(sampling: &Sampling, lookup: &LaneLookup, base: Real) -> (Lanes<u32>, Real, Mask) {
    let Sampling { view, sampler, operands, .. } = *sampling;
    let bias = clamp(lookup.bias.unwrap_or(real(operands.bias)) + sampler.lod_bias, real(-MAX_BIAS), real(MAX_BIAS));
    let least = max(lookup.min_lod.unwrap_or(real(operands.min_lod)), real(sampler.min_lod));
    let lod = clamp(base + bias, least, real(sampler.max_lod));
    let level = clamp(lod, Real::zero(), real((view.shape.levels - 1) as f32));
    let (mut below, mut weight) = (trunc(level), level - trunc(level));
    if let Filter::Nearest = sampler.mip {
        (below, weight) = (greater_than(weight, real(0.5)).choose(below + 1.0, below), Real::zero());
    }
    (Lanes(simd::f32_to_i32(below.0)), weight, greater_than(lod, Real::zero()))
}

/// [`LaneSampling::with_varying_detail`] for when each level takes one [`bilinear_rgba8`].
#[inline(always)]
fn trilinear_rgba8(
    sampling: &Sampling,
    lookup: &LaneLookup,
    (at, [dx, dy]): (&Color, &[Color; 2]),
    table: &[f32; 256],
) -> Color {
    let (x, y) = (squared_scale(sampling, at, dx), squared_scale(sampling, at, dy));
    let (mut level, weight, _) = choose_levels(sampling, lookup, log2(sqrt(less_than_equal(x, y).choose(y, x))));
    let (between, mut first) = (!equal(weight, Real::zero()), None);
    loop {
        let color = bilinear_rgba8(
            sampling,
            at,
            #[inline(always)]
            || Levels::new(sampling.view, level, lookup.active),
            table,
        );
        match first {
            Some(first) => return between.choose(lerp(first, color, weight), first),
            None if !(lookup.active & between).any() => return color,
            None => (first, level) = (Some(color), between.choose(level + 1, level)),
        }
    }
}

/// The texel at or before a coordinate and the next, both wrapped (-1 is the border, or off a
/// cube's face), and the weight of the second.
#[inline(always)]
fn axis(sampling: &Sampling, axis: usize, coordinate: Real, levels: &Levels, shift: f32) -> ([Int; 2], Real) {
    let Sampling { view, sampler, operands, unnormalized, .. } = *sampling;
    let size = levels.extent[axis];
    let scaled = if unnormalized { coordinate } else { coordinate * convert::<Real>(size) } - shift;
    let scaled = equal(scaled, scaled).choose(clamp(scaled, real(-LIMIT), real(LIMIT)), Real::zero());
    let whole = floor(scaled);
    let texel = Lanes::<i32>(simd::f32_to_i32(whole.0)) + operands.offset[axis];
    let mode = if view.shape.dim == ImageDim::Cube { AddressMode::ClampToBorder } else { sampler.address[axis] };
    let power_of_two = view.shape.extent[axis].is_power_of_two();
    ([wrap(texel, size, mode, power_of_two), wrap(texel + 1, size, mode, power_of_two)], scaled - whole)
}

/// The number of the first texel of the layer that a coordinate picks.
#[inline(always)]
fn first_in_layer(view: &View, coordinate: Real, levels: &Levels) -> Int {
    if view.shape.arrayed {
        levels.first + layer(coordinate, view.shape.layers) * levels.per_layer
    } else {
        levels.first
    }
}

/// The commonest filter, spelled out for speed. The levels come from a closure that the slow path calls
/// again, so that the fast path needn't spill them to memory.
#[inline(always)]
fn bilinear_rgba8(sampling: &Sampling, at: &Color, find_levels: impl Fn() -> Levels, table: &[f32; 256]) -> Color {
    let levels = &find_levels();
    let Sampling { view, sampler, operands, .. } = *sampling;
    let (words, first, width) = (&*view.store.words, first_in_layer(view, at.z, levels), levels.extent[0]);
    let (mut texels, mut fractions, mut reach, mut inside) =
        ([Int::zero(); 2], [Real::zero(); 2], Real::zero(), !Mask::zero());
    for axis in 0..2 {
        let (size, repeats) = (levels.extent[axis], sampler.address[axis] == AddressMode::Repeat);
        let scaled = at[axis] * convert::<Real>(size) - 0.5;
        texels[axis] = Lanes::<i32>(simd::f32_to_i32(floor(scaled).0)) + operands.offset[axis];
        if repeats && view.shape.extent[axis].is_power_of_two() {
            texels[axis] &= size - 1;
        }
        fractions[axis] = scaled - floor(scaled);
        reach += abs(scaled);
        inside &= less_than(Lanes::<u32>(texels[axis].0), Lanes((size - 1).0));
    }
    let [alpha, beta] = fractions;
    if !(inside & less_than(reach, real(LIMIT))).all() {
        return simd::outlined(
            #[inline(always)]
            move || bilinear_at_edges(sampling, at, &find_levels(), table),
        );
    }
    let [a, b, c, d] = load_2x2(words, Lanes((first + texels[1] * width + texels[0]).0), Lanes(width.0));
    if is_unorm(sampling) {
        return bilinear_bytes(&[a, b, c, d], None, alpha, beta);
    }
    simd::outlined(
        #[inline(always)]
        move || bilinear_bytes(&[a, b, c, d], Some(table), alpha, beta),
    )
}

/// [`bilinear_rgba8`] for when some texels lie outside the image and must be wrapped.
#[inline(always)]
fn bilinear_at_edges(sampling: &Sampling, at: &Color, levels: &Levels, table: &[f32; 256]) -> Color {
    let ([left, right], alpha) = axis(sampling, 0, at.x, levels, 0.5);
    let ([top, bottom], beta) = axis(sampling, 1, at.y, levels, 0.5);
    let first = first_in_layer(sampling.view, at.z, levels);
    let (top, bottom) = (first + top * levels.extent[0], first + bottom * levels.extent[0]);
    let mut corners = [(top + left).0, (top + right).0, (bottom + left).0, (bottom + right).0];
    for corner in &mut corners {
        *corner = simd::gather(&sampling.view.store.words, *corner);
    }
    bilinear_bytes(&corners, Some(table).filter(|_| !is_unorm(sampling)), alpha, beta)
}

/// Without a table, all four bytes are plain `unorm`s.
#[inline(always)]
fn bilinear_bytes(corners: &[Words; 4], table: Option<&[f32; 256]>, alpha: Real, beta: Real) -> Color {
    Vector4::new(
        bilinear_byte(corners, 0, table, alpha, beta),
        bilinear_byte(corners, 8, table, alpha, beta),
        bilinear_byte(corners, 16, table, alpha, beta),
        bilinear_byte(corners, 24, table, alpha, beta),
    )
}

#[inline(always)]
fn bilinear_byte(corners: &[Words; 4], shift: u32, table: Option<&[f32; 256]>, alpha: Real, beta: Real) -> Real {
    let mut values = [Real::zero(); 4];
    for (value, &corner) in values.iter_mut().zip(corners) {
        let byte = simd::and(simd::shr(corner, splat(shift)), splat(0xff));
        *value = match table {
            None => Lanes(simd::i32_to_f32(byte)),
            Some(table) if shift < 24 => codec::look_up(table, byte),
            Some(_) => codec::unorm8(byte),
        };
    }
    let blended = lerp(lerp(values[0], values[1], alpha), lerp(values[2], values[3], alpha), beta);
    if table.is_none() { div_255(blended) } else { blended }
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

#[inline(always)]
fn wrap(i: Int, size: Int, mode: AddressMode, power_of_two: bool) -> Int {
    match mode {
        AddressMode::ClampToEdge => clamp(i, Int::zero(), size - 1),
        AddressMode::Repeat if power_of_two => i & (size - 1),
        _ if less_than(Lanes::<u32>(i.0), Lanes(size.0)).all() => i,
        _ => simd::outlined(
            #[inline(always)]
            move || wrap_outside(i, size, mode),
        ),
    }
}

#[inline(always)]
fn wrap_outside(i: Int, size: Int, mode: AddressMode) -> Int {
    let mirrored = i ^ (i >> 31);
    match mode {
        AddressMode::Repeat => modulo(i, size),
        AddressMode::MirroredRepeat => {
            let within_two = modulo(mirrored, size + size);
            min(within_two, size + size - 1 - within_two)
        }
        AddressMode::MirrorClampToEdge => min(mirrored, size - 1),
        _ => less_than(Lanes::<u32>(i.0), Lanes(size.0)).choose(i, Int::spread(&-1)),
    }
}

#[inline(always)]
fn layer(coordinate: Real, layers: u32) -> Int {
    convert(clamp(round_even(coordinate), Real::zero(), real((layers - 1) as f32)))
}

/// The face of a cube that each lane's direction points at.
struct Face {
    is_z: Mask,
    is_y: Mask,
    negative: Mask,
}

impl Face {
    #[inline(always)]
    fn of(direction: Vector3<Real>) -> Self {
        let size = abs(direction);
        let is_z = greater_than_equal(size.z, size.x) & greater_than_equal(size.z, size.y);
        let is_y = !is_z & greater_than_equal(size.y, size.x);
        let major = is_z.choose(direction.z, is_y.choose(direction.y, direction.x));
        Self { is_z, is_y, negative: less_than(major, Real::zero()) }
    }

    #[inline(always)]
    fn number(&self) -> Int {
        self.is_z.choose(Int::spread(&4), self.is_y.choose(Int::spread(&2), Int::zero()))
            + convert::<Int>(self.negative)
    }

    /// A vector's components along the face's s, t and major direction.
    #[inline(always)]
    fn project(&self, v: Vector3<Real>) -> Vector3<Real> {
        let flipped = self.negative.choose(-v, v);
        let on_x = Vector3::new(-flipped.z, -v.y, flipped.x);
        let on_y = Vector3::new(v.x, flipped.z, flipped.y);
        self.is_z.choose(Vector3::new(flipped.x, -v.y, flipped.z), self.is_y.choose(on_y, on_x))
    }
}
