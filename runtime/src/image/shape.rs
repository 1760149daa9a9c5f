//! An image's dimension and size, and positions in it.

use std::fmt;

use super::ImageError;

/// The dimension of an image, or of a shader's image variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[doc(hidden)]
pub enum ImageDim {
    D1,
    D2,
    D3,
    Cube,
    /// A 2D image that the shader samples in texel units.
    Rect,
    Buffer,
    /// A 2D image that the shader reads at its own pixel.
    Subpass,
}

impl ImageDim {
    /// How many of x, y and z address a texel inside one layer.
    #[inline(always)]
    pub(crate) const fn axes(self) -> usize {
        match self {
            ImageDim::D1 | ImageDim::Buffer => 1,
            ImageDim::D3 => 3,
            _ => 2,
        }
    }

    pub(crate) fn describe(self, arrayed: bool, multisampled: bool) -> String {
        let name = match self {
            ImageDim::D1 => "1D",
            ImageDim::D2 | ImageDim::Rect | ImageDim::Subpass => "2D",
            ImageDim::D3 => "3D",
            ImageDim::Cube => "cube",
            ImageDim::Buffer => "buffer",
        };
        let samples = if multisampled { "multisampled " } else { "" };
        format!("{samples}{name}{} image", if arrayed { " array" } else { "" })
    }
}

/// The dimension and size of an image. An array of one, two or three extents converts to it.
///
/// ```
/// # use shader_runtime::prelude::*;
/// let cascades = Shape::d2(512, 512).with_layers(4);
/// let sky = Shape::cube(64).with_levels(7);
/// assert_eq!((cascades.layers(), sky.layers()), (4, 6));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub(crate) dim: ImageDim,
    pub(crate) arrayed: bool,
    pub(crate) extent: [u32; 3],
    pub(crate) layers: u32,
    pub(crate) levels: u32,
    pub(crate) samples: u32,
}

/// Texels are numbered with 32 bits, and addressed with `i32` coordinates.
const MAX_TEXELS: u128 = 1 << 30;

impl Shape {
    fn new(dim: ImageDim, extent: [u32; 3]) -> Shape {
        let layers = if dim == ImageDim::Cube { 6 } else { 1 };
        Shape { dim, arrayed: false, extent, layers, levels: 1, samples: 1 }
    }

    /// A 1D image.
    pub fn d1(width: u32) -> Shape {
        Shape::new(ImageDim::D1, [width, 1, 1])
    }

    /// A 2D image. It also serves a shader's rectangle textures and subpass inputs.
    pub fn d2(width: u32, height: u32) -> Shape {
        Shape::new(ImageDim::D2, [width, height, 1])
    }

    /// A 3D image.
    pub fn d3(width: u32, height: u32, depth: u32) -> Shape {
        Shape::new(ImageDim::D3, [width, height, depth])
    }

    /// A cube. Its six layers are the faces +X, -X, +Y, -Y, +Z and -Z.
    pub fn cube(side: u32) -> Shape {
        Shape::new(ImageDim::Cube, [side, side, 1])
    }

    /// A texel buffer.
    pub fn buffer(texels: u32) -> Shape {
        Shape::new(ImageDim::Buffer, [texels, 1, 1])
    }

    /// An array of `layers` layers, even of one. As in Vulkan, each face of a cube counts.
    #[must_use]
    pub fn with_layers(self, layers: u32) -> Shape {
        Shape { arrayed: true, layers, ..self }
    }

    /// The same shape with `levels` mip levels.
    #[must_use]
    pub fn with_levels(self, levels: u32) -> Shape {
        Shape { levels, ..self }
    }

    /// The same shape with `samples` samples in each texel.
    #[must_use]
    pub fn with_samples(self, samples: u32) -> Shape {
        Shape { samples, ..self }
    }

    /// The width, height and depth of a level.
    pub fn extent(&self, level: u32) -> [u32; 3] {
        self.extent.map(|size| size.checked_shr(level).unwrap_or(0).max(1))
    }

    /// The number of layers, or of cube faces.
    pub fn layers(&self) -> u32 {
        self.layers
    }

    /// The number of mip levels.
    pub fn levels(&self) -> u32 {
        self.levels
    }

    /// The number of samples in each texel.
    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// The length of a full mip chain.
    pub(crate) fn max_levels(&self) -> u32 {
        match self.dim {
            _ if self.samples > 1 => 1,
            ImageDim::Buffer => 1,
            _ => 32 - (self.extent[0] | self.extent[1] | self.extent[2]).leading_zeros(),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), ImageError> {
        let factors = self.extent.into_iter().chain([self.layers, self.samples]);
        let texels = factors.fold(1u128, |product, factor| product.saturating_mul(factor.into()));
        let reason = if texels == 0 || self.levels == 0 {
            "it has no texels".into()
        } else if texels > MAX_TEXELS {
            format!("it has more than {MAX_TEXELS} texels")
        } else if self.arrayed && matches!(self.dim, ImageDim::D3 | ImageDim::Buffer) {
            "only 1D, 2D and cube images have layers".into()
        } else if self.dim == ImageDim::Cube && self.extent[0] != self.extent[1] {
            "a cube's faces are square".into()
        } else if self.dim == ImageDim::Cube && !self.layers.is_multiple_of(6) {
            "each cube takes six layers".into()
        } else if self.samples > 1 && self.dim != ImageDim::D2 {
            "only 2D images are multisampled".into()
        } else if !self.samples.is_power_of_two() || self.samples > 64 {
            "the number of samples is a power of two, up to 64".into()
        } else if self.levels > self.max_levels() {
            format!("its mip chain ends after level {}", self.max_levels() - 1)
        } else {
            return Ok(());
        };
        Err(ImageError::new(format!("a {self} is impossible: {reason}")))
    }

    /// Calls `visit` for each texel of a level, in the order of their bytes.
    pub(crate) fn for_each_position(&self, level: u32, visit: &mut dyn FnMut(Position)) {
        let [width, height, depth] = self.extent(level);
        for layer in 0..self.layers {
            for z in 0..depth {
                for y in 0..height {
                    for x in 0..width {
                        for sample in 0..self.samples {
                            visit(Position { x, y, z, layer, level, sample });
                        }
                    }
                }
            }
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let extent = self.extent.map(|size| size.to_string())[..self.dim.axes()].join("x");
        write!(f, "{} of {extent}", self.dim.describe(self.arrayed, self.samples > 1))?;
        let counts = [
            (self.arrayed, self.layers, "layer"),
            (self.levels != 1, self.levels, "level"),
            (self.samples != 1, self.samples, "sample"),
        ];
        let mut joint = "with";
        for (_, count, noun) in counts.into_iter().filter(|count| count.0) {
            write!(f, " {joint} {count} {noun}{}", if count == 1 { "" } else { "s" })?;
            joint = "and";
        }
        Ok(())
    }
}

impl From<[u32; 1]> for Shape {
    fn from([width]: [u32; 1]) -> Shape {
        Shape::d1(width)
    }
}

impl From<[u32; 2]> for Shape {
    fn from([width, height]: [u32; 2]) -> Shape {
        Shape::d2(width, height)
    }
}

impl From<[u32; 3]> for Shape {
    fn from([width, height, depth]: [u32; 3]) -> Shape {
        Shape::d3(width, height, depth)
    }
}

/// Where a texel is. An array of one, two or three coordinates converts to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Position {
    /// The column.
    pub x: u32,
    /// The row, from the top.
    pub y: u32,
    /// The slice of a 3D image.
    pub z: u32,
    /// The array layer. In a cube it is six times the cube's index, plus the face.
    pub layer: u32,
    /// The mip level.
    pub level: u32,
    /// The sample of a multisampled image.
    pub sample: u32,
}

impl From<[u32; 1]> for Position {
    fn from([x]: [u32; 1]) -> Position {
        Position::from([x, 0, 0])
    }
}

impl From<[u32; 2]> for Position {
    fn from([x, y]: [u32; 2]) -> Position {
        Position::from([x, y, 0])
    }
}

impl From<[u32; 3]> for Position {
    fn from([x, y, z]: [u32; 3]) -> Position {
        Position { x, y, z, ..Position::default() }
    }
}
