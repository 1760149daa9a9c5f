//! Other views of an image's texels, and their residency.

use std::ops::{Bound, Range, RangeBounds};

use super::codec::Codec;
use super::handle::or_panic;
use super::view::{IDENTITY, View};
use super::{Format, Image, ImageDim, Position, Swizzle, blocks};

impl Image {
    /// A view of some mip levels.
    #[must_use]
    #[track_caller]
    pub fn levels(&self, levels: impl RangeBounds<u32>) -> Image {
        let mut view = self.view().clone();
        let range = within(levels, view.shape.levels, "levels");
        view.levels = view.levels[range.start as usize..range.end as usize].into();
        view.shape.extent = view.levels[0].extent;
        view.shape.levels = range.end - range.start;
        Image::from_view(view)
    }

    /// An array view of some layers. Those of a cube become a 2D array.
    #[must_use]
    #[track_caller]
    pub fn layers(&self, layers: impl RangeBounds<u32>) -> Image {
        let range = within(layers, self.shape().layers, "layers");
        self.layer_view(range, true)
    }

    /// A view of one layer or cube face, which is not an array.
    #[must_use]
    #[track_caller]
    pub fn layer(&self, layer: u32) -> Image {
        self.layer_view(within(layer..=layer, self.shape().layers, "layers"), false)
    }

    /// A view of six square layers as a cube.
    #[must_use]
    #[track_caller]
    pub fn cube(&self) -> Image {
        let layers = self.shape().layers;
        assert!(layers == 6, "a cube takes six layers, but the image has {layers}");
        self.cube_view(false)
    }

    /// A view of square layers as an array of cubes, six to each.
    #[must_use]
    #[track_caller]
    pub fn cube_array(&self) -> Image {
        self.cube_view(true)
    }

    /// A view whose red, green, blue and alpha are read from these components of this one.
    #[must_use]
    #[track_caller]
    pub fn swizzled(&self, swizzle: [Swizzle; 4]) -> Image {
        let mut view = self.view().clone();
        let [r, g, b, a] = view.swizzle.unwrap_or(IDENTITY);
        let sources = [r, g, b, a, Swizzle::Zero, Swizzle::One];
        let swizzle = swizzle.map(|source| sources[source as usize]);
        view.swizzle = (swizzle != IDENTITY).then_some(swizzle);
        Image::from_view(view)
    }

    /// A view of the stencil in a depth and stencil format, whose first view is of the depth.
    #[must_use]
    #[track_caller]
    pub fn stencil(&self) -> Image {
        let view = self.view().clone();
        let Some(codec) = Codec::of_stencil(view.format) else { panic!("{} has no stencil", view.format) };
        Image::from_view(View { codec, ..view })
    }

    /// A view of the same bytes in another uncompressed format of the same texel size.
    #[must_use]
    #[track_caller]
    pub fn cast(&self, format: Format) -> Image {
        let view = self.view().clone();
        let is_plain = |format| blocks::layout(format).is_none();
        assert!(
            is_plain(format) && is_plain(view.format) && Codec::of(format).bytes == view.codec.bytes,
            "{} can't be viewed as {format}: both must be uncompressed, with one texel size",
            view.format
        );
        Image::from_view(View { format, codec: Codec::of(format), ..view })
    }

    /// Binds or unbinds the memory of all this view's texels, as of a sparse image. For one level,
    /// call it on [`levels`](Self::levels).
    ///
    /// A texel that is not resident reads as zero, drops writes, and shows in residency codes.
    #[track_caller]
    pub fn set_resident(&self, resident: bool) {
        let view = self.view();
        for level in &view.levels {
            for texel in 0..level.texels_per_layer * view.shape.layers as usize {
                view.store.set_resident(level.first + texel, resident);
            }
        }
    }

    /// [`set_resident`](Self::set_resident) for a box of texels in the level and layer of `corner`.
    #[track_caller]
    pub fn set_region_resident<const N: usize>(&self, corner: impl Into<Position>, extent: [u32; N], resident: bool) {
        const { assert!(N <= 3, "a region has at most three extents") };
        let (view, corner) = (self.view(), corner.into());
        let [width, height, depth] = [0, 1, 2].map(|axis| extent.get(axis).copied().unwrap_or(1));
        let at = |x, y, z, sample| Position {
            x: corner.x.saturating_add(x),
            y: corner.y.saturating_add(y),
            z: corner.z.saturating_add(z),
            sample,
            ..corner
        };
        if extent.contains(&0) {
            return;
        }
        or_panic(view.locate(at(width - 1, height - 1, depth - 1, 0)));
        let region = super::Shape::d3(width, height, depth).with_samples(view.shape.samples);
        region.for_each_position(0, &mut |step| {
            let texel = or_panic(view.locate(at(step.x, step.y, step.z, step.sample)));
            view.store.set_resident(texel, resident);
        });
    }

    #[track_caller]
    fn layer_view(&self, layers: Range<u32>, arrayed: bool) -> Image {
        let mut view = self.view().clone();
        for level in &mut view.levels {
            level.first += layers.start as usize * level.texels_per_layer;
        }
        if view.shape.dim == ImageDim::Cube {
            view.shape.dim = ImageDim::D2;
        }
        (view.shape.layers, view.shape.arrayed) = (layers.end - layers.start, arrayed);
        or_panic(view.shape.validate());
        Image::from_view(view)
    }

    #[track_caller]
    fn cube_view(&self, arrayed: bool) -> Image {
        let mut view = self.view().clone();
        assert!(view.shape.dim.axes() == 2, "a {} can't be viewed as a cube", view.shape);
        (view.shape.dim, view.shape.arrayed) = (ImageDim::Cube, arrayed);
        or_panic(view.shape.validate());
        Image::from_view(view)
    }
}

#[track_caller]
fn within(range: impl RangeBounds<u32>, count: u32, what: &str) -> Range<u32> {
    let start = match range.start_bound() {
        Bound::Included(&start) => u64::from(start),
        Bound::Excluded(&start) => u64::from(start) + 1,
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&end) => u64::from(end) + 1,
        Bound::Excluded(&end) => end.into(),
        Bound::Unbounded => count.into(),
    };
    assert!(start < end && end <= count.into(), "a view can't have {what} {start}..{end} of an image with {count}");
    start as u32..end as u32
}
