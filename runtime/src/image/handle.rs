//! Making images, and reading and writing their texels from the host.

use std::fmt;
use std::sync::Arc;

use super::blocks::{self, BLOCK};
use super::codec::{Codec, Value};
use super::store::Store;
use super::view::View;
use super::{Format, ImageError, Position, Shape, Texel};

/// A shared handle to texels: a `VkImageView`. The default is unbound.
///
/// Clones and views share the texels, so a test reads what a shader wrote through its own clone.
/// Two images are equal if they are the same view of the same texels.
///
/// ```
/// # use shader_runtime::prelude::*;
/// let checker = Image::from_fn([4, 4], Format::R8G8B8A8Unorm, |x, y| {
///     Vec4::splat(((x + y) % 2) as f32)
/// });
/// assert_eq!(checker.get::<Vec4>([1, 0]), Vec4::splat(1.0));
/// ```
///
/// # Panics
/// Methods panic, and say why, on an impossible shape, a position outside the image, a texel of
/// the wrong kind for the format, or an unbound image.
#[derive(Clone, Default, PartialEq)]
pub struct Image(pub(crate) Option<Arc<View>>);

#[track_caller]
pub(super) fn or_panic<T>(result: Result<T, ImageError>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

impl Image {
    /// An image whose bytes are all zero.
    #[track_caller]
    pub fn new(shape: impl Into<Shape>, format: Format) -> Image {
        or_panic(Image::try_new(shape, format))
    }

    /// [`new`](Self::new), with an error in place of a panic.
    pub fn try_new(shape: impl Into<Shape>, format: Format) -> Result<Image, ImageError> {
        let shape = shape.into();
        if blocks::layout(format).is_some() {
            shape.validate()?;
            return Image::decode(shape, format, &vec![0; byte_length(&shape, format)]);
        }
        View::new(shape, format).map(Image::from_view)
    }

    /// An image of one colour.
    #[track_caller]
    pub fn solid(shape: impl Into<Shape>, format: Format, color: impl Texel) -> Image {
        let image = Image::from_view(or_panic(View::new(shape.into(), format)));
        image.fill(color);
        image
    }

    /// An image whose texel in column `x` and row `y` is `texel(x, y)`.
    #[track_caller]
    pub fn from_fn<T: Texel>(shape: impl Into<Shape>, format: Format, mut texel: impl FnMut(u32, u32) -> T) -> Image {
        Image::from_positions(shape, format, |at| texel(at.x, at.y))
    }

    /// An image whose texels depend on their slice, layer, level or sample too.
    #[track_caller]
    pub fn from_positions<T: Texel>(
        shape: impl Into<Shape>,
        format: Format,
        mut texel: impl FnMut(Position) -> T,
    ) -> Image {
        or_panic(Image::from_values(shape.into(), format, &mut |at| texel(at).to_value()))
    }

    /// An image from tightly packed bytes: level by level, and in each level layer by layer.
    #[track_caller]
    pub fn from_bytes(shape: impl Into<Shape>, format: Format, bytes: &[u8]) -> Image {
        or_panic(Image::try_from_bytes(shape, format, bytes))
    }

    /// [`from_bytes`](Self::from_bytes), with an error in place of a panic.
    pub fn try_from_bytes(shape: impl Into<Shape>, format: Format, bytes: &[u8]) -> Result<Image, ImageError> {
        Image::decode(shape.into(), format, bytes)
    }

    /// An image whose mip levels are copies of `levels`, from the largest down.
    #[track_caller]
    pub fn from_levels(levels: &[Image]) -> Image {
        assert!(!levels.is_empty(), "an image needs at least one level");
        let format = levels[0].format();
        let shape = levels[0].shape().with_levels(levels.len() as u32);
        let mut bytes = Vec::new();
        for (index, level) in (0..).zip(levels) {
            let needed = Shape { extent: shape.extent(index), levels: 1, ..shape };
            assert!(
                (level.shape(), level.format()) == (needed, format),
                "level {index} must be a {needed} in {format}, but is a {} in {}",
                level.shape(),
                level.format()
            );
            bytes.extend(level.to_bytes());
        }
        Image::from_bytes(shape, format, &bytes)
    }

    /// Its dimension and size.
    #[track_caller]
    pub fn shape(&self) -> Shape {
        self.view().shape
    }

    /// Its format.
    #[track_caller]
    pub fn format(&self) -> Format {
        self.view().format
    }

    /// The texel at a position, as a shader would fetch it.
    #[track_caller]
    pub fn get<T: Texel>(&self, at: impl Into<Position>) -> T {
        let view = self.view();
        let value = view.read(Some(or_panic(view.locate(at.into()))));
        let texel = T::from_value(value);
        or_panic(view.check_kind(&texel.to_value()));
        texel
    }

    /// Writes the texel at a position, as a shader would store it.
    #[track_caller]
    pub fn set(&self, at: impl Into<Position>, texel: impl Texel) {
        or_panic(self.view().set(at.into(), &texel.to_value()));
    }

    /// Sets every texel of this view, as a render pass clears its targets.
    #[track_caller]
    pub fn fill(&self, texel: impl Texel) {
        or_panic(self.view().fill(&texel.to_value()));
    }

    /// The bytes of this view's levels and layers, as [`from_bytes`](Self::from_bytes) takes them.
    #[track_caller]
    pub fn to_bytes(&self) -> Vec<u8> {
        let view = self.view();
        let mut bytes = Vec::with_capacity(byte_length(&view.shape, view.format));
        for level in &view.levels {
            let texels = level.first..level.first + level.texels_per_layer * view.shape.layers as usize;
            if blocks::layout(view.format).is_some() {
                let starts = texels.step_by(level.texels_per_layer);
                bytes.extend(starts.flat_map(|first| &view.store.blocks[&first]));
                continue;
            }
            for texel in texels {
                let words = view.store.load(texel).map(u32::to_le_bytes);
                bytes.extend_from_slice(&words.as_flattened()[..view.codec.bytes]);
            }
        }
        bytes
    }

    #[track_caller]
    pub(crate) fn view(&self) -> &View {
        self.0.as_deref().expect("the image is unbound")
    }

    pub(super) fn from_view(mut view: View) -> Image {
        view.refresh();
        Image(Some(Arc::new(view)))
    }

    pub(super) fn from_values(
        shape: Shape,
        format: Format,
        value: &mut dyn FnMut(Position) -> Value,
    ) -> Result<Image, ImageError> {
        let image = Image::from_view(View::new(shape, format)?);
        let mut result = Ok(());
        for level in 0..shape.levels {
            shape.for_each_position(level, &mut |at| {
                if result.is_ok() {
                    result = image.view().set(at, &value(at));
                }
            });
        }
        result.map(|()| image)
    }

    fn decode(shape: Shape, format: Format, bytes: &[u8]) -> Result<Image, ImageError> {
        shape.validate()?;
        let (needed, given) = (byte_length(&shape, format), bytes.len());
        if needed != given {
            let message = format!("a {shape} in {format} takes {needed} bytes, but got {given}");
            return Err(ImageError::new(message));
        }
        let mut view = View::new(shape, format)?;
        if blocks::layout(format).is_some() {
            view.decompress(bytes)?;
        } else {
            for (texel, bytes) in bytes.chunks_exact(view.codec.bytes).enumerate() {
                view.store.store(texel, &Codec::words(bytes));
            }
        }
        Ok(Image::from_view(view))
    }
}

/// The tightly packed size of one layer of a level.
fn layer_bytes(extent: [u32; 3], format: Format) -> usize {
    let [width, height, depth] = extent.map(|size| size as usize);
    match blocks::layout(format) {
        Some((bytes, _)) => width.div_ceil(BLOCK) * height.div_ceil(BLOCK) * depth * bytes,
        None => width * height * depth * Codec::of(format).bytes,
    }
}

fn byte_length(shape: &Shape, format: Format) -> usize {
    let chain: usize = (0..shape.levels).map(|level| layer_bytes(shape.extent(level), format)).sum();
    chain * (shape.layers * shape.samples) as usize
}

impl View {
    fn new(shape: Shape, format: Format) -> Result<View, ImageError> {
        if shape.samples > 1 && blocks::layout(format).is_some() {
            return Err(ImageError::new(format!("{format} can't be multisampled")));
        }
        let (store, levels) = Store::new(&shape, format)?;
        let codec = Codec::of(blocks::stored_format(format));
        let (store, derived) = (Arc::new(store), Default::default());
        Ok(View { store, format, shape, levels, codec, swizzle: None, derived })
    }

    fn decompress(&mut self, mut bytes: &[u8]) -> Result<(), ImageError> {
        let store = Arc::get_mut(&mut self.store).expect("a new store is not shared yet");
        let block_bytes = layer_bytes([1; 3], self.format);
        for level in &self.levels {
            let [width, height, _] = level.extent.map(|size| size as usize);
            let (columns, rows) = (width.div_ceil(BLOCK), height.div_ceil(BLOCK));
            for layer in 0..self.shape.layers as usize {
                let first = level.first + layer * level.texels_per_layer;
                let (own, rest) = bytes.split_at(layer_bytes(level.extent, self.format));
                bytes = rest;
                store.blocks.insert(first, own.into());
                for (index, block) in own.chunks_exact(block_bytes).enumerate() {
                    let (left, top) = (index % columns * BLOCK, index / columns % rows * BLOCK);
                    let slice = first + index / (columns * rows) * width * height;
                    for (i, [low, high]) in blocks::decode(self.format, block)?.into_iter().enumerate() {
                        let (x, y) = (left + i % BLOCK, top + i / BLOCK);
                        if x < width && y < height {
                            store.store(slice + y * width + x, &[low, high, 0, 0]);
                        }
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn locate(&self, at: Position) -> Result<usize, ImageError> {
        let outside = || ImageError::new(format!("{at:?} is outside a {}", self.shape));
        self.texel_at(&at).ok_or_else(outside)
    }

    fn check_kind(&self, value: &Value) -> Result<(), ImageError> {
        let given = match value {
            Value::Float(_) if !self.derived.is_float => "floats",
            Value::Integer(_) if self.derived.is_float => "integers",
            _ => return Ok(()),
        };
        let (format, kind) = (self.format, self.codec.kind());
        Err(ImageError::new(format!("{format} has {kind} texels, not {given}")))
    }

    fn check_writable(&self, value: &Value) -> Result<(), ImageError> {
        if blocks::layout(self.format).is_some() {
            let format = self.format;
            return Err(ImageError::new(format!("an image in {format} can only be made from bytes")));
        }
        self.check_kind(value)
    }

    fn set(&self, at: Position, value: &Value) -> Result<(), ImageError> {
        self.check_writable(value)?;
        self.write(self.locate(at)?, value);
        Ok(())
    }

    fn fill(&self, value: &Value) -> Result<(), ImageError> {
        self.check_writable(value)?;
        let (mut words, mask) = ([0; 4], self.codec.mask([true; 4]));
        self.codec.encode(value, &mut words);
        for level in &self.levels {
            let texels = level.first..level.first + level.texels_per_layer * self.shape.layers as usize;
            self.store.fill(texels, &words, &mask);
        }
        Ok(())
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(view) => write!(f, "Image({} in {})", view.shape, view.format),
            None => f.write_str("Image(unbound)"),
        }
    }
}
