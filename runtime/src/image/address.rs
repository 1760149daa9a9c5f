//! From coordinates to texels (Vulkan: "Unnormalized Texel Coordinate Operations", "Wrapping
//! Operation").

use super::AddressMode;

/// What [`wrap`] returns for a border texel.
pub(crate) const BORDER: i32 = -1;

/// The floor of a coordinate in texels, and the fraction above it. NaN counts as zero.
#[inline(always)]
#[allow(clippy::manual_range_contains, reason = "in a debug build that is a call")]
pub(crate) fn split(coordinate: f32) -> (i32, f32) {
    // Floats this large have no fraction, and the limit leaves room in an `i32` for the next texel.
    const LIMIT: f32 = (1 << 30) as f32;
    if !((coordinate >= -LIMIT) & (coordinate <= LIMIT)) {
        return (if coordinate.is_nan() { 0 } else { LIMIT.copysign(coordinate) as i32 }, 0.0);
    }
    let truncated = coordinate as i32;
    let floor = truncated.wrapping_sub((truncated as f32 > coordinate) as i32);
    (floor, coordinate - floor as f32)
}

/// The texel in `0..size` that `i` stands for, or [`BORDER`].
#[inline(always)]
pub(crate) fn wrap(i: i32, size: i32, mode: AddressMode) -> i32 {
    if (i as u32) < size as u32 { i } else { wrap_outside(i, size, mode) }
}

/// [`wrap`] of `i` and of the next.
#[inline(always)]
pub(crate) fn pair(i: i32, size: i32, mode: AddressMode) -> (i32, i32) {
    let next = i.wrapping_add(1);
    (wrap(i, size, mode), wrap(next, size, mode))
}

fn wrap_outside(i: i32, size: i32, mode: AddressMode) -> i32 {
    let mirrored = if i < 0 { !i } else { i };
    match mode {
        AddressMode::Repeat => i.rem_euclid(size),
        AddressMode::MirroredRepeat if mirrored / size % 2 == 0 => mirrored % size,
        AddressMode::MirroredRepeat => size - 1 - mirrored % size,
        AddressMode::ClampToEdge => i.clamp(0, size - 1),
        AddressMode::ClampToBorder => BORDER,
        AddressMode::MirrorClampToEdge => mirrored.min(size - 1),
    }
}

/// The layer that an array coordinate selects.
pub(crate) fn layer(coordinate: f32, layers: u32) -> u32 {
    (coordinate.round_ties_even() as u32).min(layers - 1)
}
