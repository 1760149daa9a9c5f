//! Making a mip chain.

use super::codec::Value;
use super::view::View;
use super::{Image, Position, blocks};

impl Image {
    /// A copy of the first level with a full mip chain below it.
    ///
    /// Each texel is the average, in linear light, of the area that it covers in the level above.
    /// Integers and stencils are not averaged: the first of those texels stands for all. A
    /// compressed image comes back uncompressed.
    #[must_use]
    #[track_caller]
    pub fn with_mips(&self) -> Image {
        let source = self.view();
        let shape = source.shape.with_levels(source.shape.max_levels());
        let format = blocks::stored_format(source.format);
        let image = Image::new(shape, format);
        let view = image.view();
        for texel in 0..view.levels[0].texels_per_layer * shape.layers as usize {
            view.store.store(texel, &source.words(Some(source.levels[0].first + texel)));
        }
        for level in 1..shape.levels {
            shape.for_each_position(level, &mut |at| reduce(view, at));
        }
        let (codec, swizzle) = (source.codec, source.swizzle);
        Image::from_view(View { codec, swizzle, ..view.clone() })
    }
}

/// Fills the texel at `at` from the level above.
fn reduce(view: &View, at: Position) {
    let (above, own) = (view.shape.extent(at.level - 1), view.shape.extent(at.level));
    let cover = |axis: usize, texel| footprint(texel, own[axis], above[axis]);
    let number = |at| view.texel_at(&at).expect("a level covers the next one");
    let codec = &view.codec;
    let mut first = None;
    let mut sum = [0.0; 4];
    for (z, z_weight) in cover(2, at.z) {
        for (y, y_weight) in cover(1, at.y) {
            for (x, x_weight) in cover(0, at.x) {
                let words = view.store.load(number(Position { x, y, z, level: at.level - 1, ..at }));
                first = first.or(Some(words));
                if view.derived.is_float {
                    for (sum, value) in sum.iter_mut().zip(codec.decode_floats(&words)) {
                        *sum += f64::from(value) * (x_weight * y_weight * z_weight);
                    }
                }
            }
        }
    }
    let mut words = first.unwrap_or_default();
    if view.derived.is_float {
        codec.encode(&Value::Float(sum.map(|sum| sum as f32)), &mut words);
    }
    view.store.store(number(at), &words);
}

/// Along one axis, the texels of the level above that `texel` covers, each with its weight. `own` and
/// `above` are the two levels' sizes.
fn footprint(texel: u32, own: u32, above: u32) -> impl Iterator<Item = (u32, f64)> {
    // Positions are scaled so that both levels are `own * above` long, which keeps them whole numbers.
    let (own, above) = (u64::from(own), u64::from(above));
    let (start, end) = (u64::from(texel) * above, u64::from(texel + 1) * above);
    (start / own..end.div_ceil(own)).map(move |source| {
        let overlap = end.min((source + 1) * own) - start.max(source * own);
        (source as u32, overlap as f64 / above as f64)
    })
}
