//! Samplers: the state of a `VkSamplerCreateInfo`.

use std::fmt;

use super::Image;

/// How texels, or mip levels, are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// The nearest one.
    Nearest,
    /// Its neighbours too, weighted by distance.
    Linear,
}

/// What lies outside an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AddressMode {
    /// The image again.
    Repeat,
    /// The image again, mirrored every other time.
    MirroredRepeat,
    /// The nearest texel.
    ClampToEdge,
    /// The sampler's border colour.
    ClampToBorder,
    /// One mirror image, and then the nearest texel.
    MirrorClampToEdge,
}

/// The colour outside an image under [`AddressMode::ClampToBorder`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum BorderColor {
    /// (0, 0, 0, 0), as floats or as integers.
    TransparentBlack,
    /// (0, 0, 0, 1), as floats or as integers.
    OpaqueBlack,
    /// (1, 1, 1, 1), as floats or as integers.
    OpaqueWhite,
    /// A custom colour for a float format.
    Float([f32; 4]),
    /// A custom colour for an integer format.
    Integer([i64; 4]),
}

/// How a depth comparison tests the shader's reference against a texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CompareOp {
    /// Always 0.
    Never,
    /// reference < texel
    Less,
    /// reference == texel
    Equal,
    /// reference <= texel
    LessOrEqual,
    /// reference > texel
    Greater,
    /// reference != texel
    NotEqual,
    /// reference >= texel
    GreaterOrEqual,
    /// Always 1.
    Always,
}

impl CompareOp {
    #[inline(always)]
    pub(crate) fn holds(self, reference: f32, stored: f32) -> bool {
        match self {
            CompareOp::Never => false,
            CompareOp::Less => reference < stored,
            CompareOp::Equal => reference == stored,
            CompareOp::LessOrEqual => reference <= stored,
            CompareOp::Greater => reference > stored,
            CompareOp::NotEqual => reference != stored,
            CompareOp::GreaterOrEqual => reference >= stored,
            CompareOp::Always => true,
        }
    }
}

/// What a linear filter makes of its texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reduction {
    /// Their weighted average.
    WeightedAverage,
    /// The least of each component, among texels with any weight.
    Min,
    /// The greatest of each component, among texels with any weight.
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SamplerState {
    pub(crate) mag: Filter,
    pub(crate) min: Filter,
    pub(crate) mip: Filter,
    pub(crate) address: [AddressMode; 3],
    pub(crate) border: BorderColor,
    pub(crate) lod_bias: f32,
    pub(crate) min_lod: f32,
    pub(crate) max_lod: f32,
    pub(crate) compare: Option<CompareOp>,
    pub(crate) unnormalized: bool,
    pub(crate) reduction: Reduction,
    pub(crate) max_anisotropy: f32,
}

const NEAREST: SamplerState = SamplerState {
    mag: Filter::Nearest,
    min: Filter::Nearest,
    mip: Filter::Nearest,
    address: [AddressMode::Repeat; 3],
    border: BorderColor::TransparentBlack,
    lod_bias: 0.0,
    min_lod: 0.0,
    max_lod: 1000.0,
    compare: None,
    unnormalized: false,
    reduction: Reduction::WeightedAverage,
    max_anisotropy: 1.0,
};

/// How a shader filters an image. The default is unbound: start from a preset.
///
/// ```
/// # use shader_runtime::prelude::*;
/// let decal = Sampler::trilinear().address(AddressMode::ClampToBorder).anisotropy(8.0);
/// ```
#[derive(Clone, Default, PartialEq)]
#[must_use]
pub struct Sampler(pub(crate) Option<SamplerState>);

impl Sampler {
    /// The nearest texel of the nearest level, repeating.
    pub fn nearest() -> Sampler {
        Sampler(Some(NEAREST))
    }

    /// Linear filtering in the nearest level, repeating.
    pub fn linear() -> Sampler {
        Sampler::nearest().mag_filter(Filter::Linear).min_filter(Filter::Linear)
    }

    /// Linear filtering in and between levels, repeating.
    pub fn trilinear() -> Sampler {
        Sampler::linear().mip_filter(Filter::Linear)
    }

    /// Percentage-closer filtering: a linear filter over comparisons, clamped to the edge.
    pub fn shadow(compare: CompareOp) -> Sampler {
        Sampler::linear().address(AddressMode::ClampToEdge).compare(compare)
    }

    fn changed(self, change: impl FnOnce(&mut SamplerState)) -> Sampler {
        let mut state = self.0.unwrap_or(NEAREST);
        change(&mut state);
        Sampler(Some(state))
    }

    /// Sets the filter for a level of detail of zero or less.
    pub fn mag_filter(self, filter: Filter) -> Sampler {
        self.changed(|state| state.mag = filter)
    }

    /// Sets the filter for a level of detail above zero.
    pub fn min_filter(self, filter: Filter) -> Sampler {
        self.changed(|state| state.min = filter)
    }

    /// Sets the filter between mip levels.
    pub fn mip_filter(self, filter: Filter) -> Sampler {
        self.changed(|state| state.mip = filter)
    }

    /// Sets the address mode of all three axes.
    pub fn address(self, mode: AddressMode) -> Sampler {
        self.address_uvw([mode; 3])
    }

    /// Sets the address mode of each axis.
    pub fn address_uvw(self, modes: [AddressMode; 3]) -> Sampler {
        self.changed(|state| state.address = modes)
    }

    /// Sets the border colour, which is transparent black at first.
    pub fn border(self, color: BorderColor) -> Sampler {
        self.changed(|state| state.border = color)
    }

    /// Sets the bias that is added to every level of detail.
    pub fn lod_bias(self, bias: f32) -> Sampler {
        self.changed(|state| state.lod_bias = bias)
    }

    /// Clamps the level of detail.
    ///
    /// # Panics
    /// Unless `min <= max`.
    #[track_caller]
    pub fn lod_range(self, min: f32, max: f32) -> Sampler {
        assert!(min <= max, "a sampler's least level of detail, {min}, is above its greatest, {max}");
        self.changed(|state| (state.min_lod, state.max_lod) = (min, max))
    }

    /// Sets the operator of depth comparisons.
    pub fn compare(self, compare: CompareOp) -> Sampler {
        self.changed(|state| state.compare = Some(compare))
    }

    /// Takes coordinates in texels, and samples only the first level.
    pub fn unnormalized(self) -> Sampler {
        self.changed(|state| state.unnormalized = true)
    }

    /// Sets what a linear filter makes of its texels.
    pub fn reduction(self, reduction: Reduction) -> Sampler {
        self.changed(|state| state.reduction = reduction)
    }

    /// Allows up to `max` samples along a pixel's longer axis.
    ///
    /// # Panics
    /// Unless `max` is from 1 to 16.
    #[track_caller]
    pub fn anisotropy(self, max: f32) -> Sampler {
        assert!((1.0..=16.0).contains(&max), "a sampler's anisotropy is from 1 to 16, not {max}");
        self.changed(|state| state.max_anisotropy = max)
    }
}

impl fmt::Debug for Sampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(state) => state.fmt(f),
            None => f.write_str("Sampler(unbound)"),
        }
    }
}

/// An image with its sampler, such as GLSL's `sampler2D`. The default is unbound.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SampledImage {
    pub(crate) image: Image,
    pub(crate) sampler: Sampler,
}

impl SampledImage {
    /// The image.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// The sampler.
    pub fn sampler(&self) -> &Sampler {
        &self.sampler
    }
}

impl Image {
    /// This image, to be read through `sampler`.
    pub fn sampled(&self, sampler: Sampler) -> SampledImage {
        SampledImage { image: self.clone(), sampler }
    }
}

/// For a shader that only fetches texels or asks for sizes, and so needs no sampler.
impl From<Image> for SampledImage {
    fn from(image: Image) -> SampledImage {
        SampledImage { image, sampler: Sampler::default() }
    }
}
