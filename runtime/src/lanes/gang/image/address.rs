//! From coordinates to texels.

use super::super::simd;
use super::super::value::{Lanes, Mask, Varied};
use super::{Color, Int, Levels, Real, real};
use crate::image::filter::Sampling;
use crate::image::{AddressMode, ImageDim};
use crate::math::{Vector3, abs, clamp, convert, equal, floor, greater_than_equal, less_than, min, modulo, round_even};

/// How far from the origin a coordinate may be, in texels.
const LIMIT: f32 = (1 << 30) as f32;

/// A sample's coordinates within its layer or cube face, and the number of the first texel of that.
#[inline(always)]
pub(super) fn in_layer(sampling: &Sampling, at: &Color, levels: &Levels) -> (Vector3<Real>, Int) {
    let shape = &sampling.view.shape;
    if shape.dim == ImageDim::Cube {
        let face = Face::of(at.xyz());
        let point = face.project(at.xyz());
        let coordinates = (point.xy() / point.z * real(0.5) + real(0.5)).extend(Real::zero());
        (coordinates, levels.first + (layer(at.w, shape.layers / 6) * 6 + face.number()) * levels.per_layer)
    } else if shape.arrayed {
        (at.xyz(), levels.first + layer(at[shape.dim.axes()], shape.layers) * levels.per_layer)
    } else {
        (at.xyz(), levels.first)
    }
}

/// The first of the two texels that a linear filter reads along an axis, and the weight of the second. The mask has the
/// lanes for which both are inside the level, and only there do the others mean anything. A cube's face
/// has no address modes.
#[inline(always)]
pub(super) fn axis_inside(
    sampling: &Sampling,
    axis: usize,
    coordinate: Real,
    size: u32,
    has_modes: bool,
) -> (Int, Real, Mask) {
    let Sampling { sampler, operands, unnormalized, .. } = *sampling;
    let scaled = coordinate * if unnormalized { 1.0 } else { size as f32 } - 0.5;
    let whole = floor(scaled);
    let (texel, last) = (Lanes::<i32>(simd::f32_to_i32(whole.0)) + operands.offset[axis], size - 1);
    // A coordinate beyond the limit gives a texel far outside, unless that is wrapped or has an offset.
    let repeats = has_modes && sampler.address[axis] == AddressMode::Repeat && size & last == 0;
    if repeats || operands.offset[axis] != 0 {
        let texel = if repeats { texel & last as i32 } else { texel };
        return (
            texel,
            scaled - whole,
            less_than(Lanes::<u32>(texel.0), Lanes::spread(&last)) & less_than(abs(scaled), real(LIMIT)),
        );
    }
    (texel, scaled - whole, less_than(Lanes::<u32>(texel.0), Lanes::spread(&last)))
}

/// The texel that a nearest filter reads along an axis, and the lanes for which that is right. Those are all if the address
/// mode is a quick one, and otherwise those inside the level.
#[inline(always)]
pub(super) fn axis_nearest(sampling: &Sampling, axis: usize, coordinate: Real, size: u32) -> (Int, Mask) {
    let ((texel, _), last) = (unwrapped(sampling, axis, coordinate, Int::spread(&(size as i32)), 0.0), size - 1);
    let texel = match sampling.sampler.address[axis] {
        AddressMode::ClampToEdge => clamp(texel, Int::zero(), Int::spread(&(last as i32))),
        AddressMode::Repeat if size & last == 0 => texel & last as i32,
        _ => texel,
    };
    (texel, less_than(Lanes::<u32>(texel.0), Lanes::spread(&size)))
}

/// The texel at or before a coordinate and the next, both wrapped (-1 is the border, or off a
/// cube's face), and the weight of the second.
#[inline(always)]
pub(super) fn axis(
    sampling: &Sampling,
    axis: usize,
    coordinate: Real,
    levels: &Levels,
    shift: f32,
) -> ([Int; 2], Real) {
    let (Sampling { view, sampler, .. }, size) = (sampling, levels.extent[axis]);
    let (texel, weight) = unwrapped(sampling, axis, coordinate, size, shift);
    let mode = if view.shape.dim == ImageDim::Cube { AddressMode::ClampToBorder } else { sampler.address[axis] };
    let power_of_two = view.shape.extent[axis].is_power_of_two();
    ([wrap(texel, size, mode, power_of_two), wrap(texel + 1, size, mode, power_of_two)], weight)
}

/// The texel at or before a coordinate, wherever it lies, and the fraction above it. NaN counts as zero.
#[inline(always)]
pub(super) fn unwrapped(sampling: &Sampling, axis: usize, coordinate: Real, size: Int, shift: f32) -> (Int, Real) {
    let scaled = if sampling.unnormalized { coordinate } else { coordinate * convert::<Real>(size) } - shift;
    let scaled = equal(scaled, scaled).choose(clamp(scaled, real(-LIMIT), real(LIMIT)), Real::zero());
    let whole = floor(scaled);
    (Lanes::<i32>(simd::f32_to_i32(whole.0)) + sampling.operands.offset[axis], scaled - whole)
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
pub(super) fn layer(coordinate: Real, layers: u32) -> Int {
    convert(clamp(round_even(coordinate), Real::zero(), real((layers - 1) as f32)))
}

/// The face of a cube that each lane's direction points at.
pub(super) struct Face {
    is_z: Mask,
    is_y: Mask,
    negative: Mask,
}

impl Face {
    #[inline(always)]
    pub(super) fn of(direction: Vector3<Real>) -> Self {
        let size = abs(direction);
        let is_z = greater_than_equal(size.z, size.x) & greater_than_equal(size.z, size.y);
        let is_y = !is_z & greater_than_equal(size.y, size.x);
        let major = is_z.choose(direction.z, is_y.choose(direction.y, direction.x));
        Self { is_z, is_y, negative: less_than(major, Real::zero()) }
    }

    #[inline(always)]
    pub(super) fn number(&self) -> Int {
        self.is_z.choose(Int::spread(&4), self.is_y.choose(Int::spread(&2), Int::zero()))
            + convert::<Int>(self.negative)
    }

    /// A vector's components along the face's s, t and major direction.
    #[inline(always)]
    pub(super) fn project(&self, v: Vector3<Real>) -> Vector3<Real> {
        let flipped = self.negative.choose(-v, v);
        let on_x = Vector3::new(-flipped.z, -v.y, flipped.x);
        let on_y = Vector3::new(v.x, flipped.z, flipped.y);
        self.is_z.choose(Vector3::new(flipped.x, -v.y, flipped.z), self.is_y.choose(on_y, on_x))
    }
}
