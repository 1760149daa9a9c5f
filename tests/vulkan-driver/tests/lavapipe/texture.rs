//! A random image and view, for the runtime and for the driver.

use fastrand::Rng;
use shader_runtime::prelude::*;
use vulkan_driver::Texture;
use vulkan_driver::vk::{self, ImageAspectFlags as Aspect, ImageViewType as View};

use crate::{has_depth, is_integer};

pub struct RandomTexture {
    pub ours: Image,
    pub theirs: Texture,
    /// How far a driver's texel may be from ours.
    pub decoding_error: f32,
    /// What blending with weights of eight bits, and an approximate level of detail, may add.
    pub filtering_error: f32,
}

impl RandomTexture {
    pub fn new(format: Format, view: View, rng: &mut Rng) -> Self {
        let shape = random_shape(view, rng);
        let name = format.name();
        let image = if name.contains("FLOAT") && !name.contains("BLOCK") {
            // Random bytes would be NaNs, and depths out of range.
            let low = if has_depth(format) { 0.0 } else { -1.0 };
            Image::from_positions(shape, format, |_| [(); 4].map(|()| low + (1.0 - low) * rng.f32()))
        } else {
            let mut bytes = Image::new(shape, format).to_bytes();
            rng.fill(&mut bytes);
            Image::from_bytes(shape, format, &bytes)
        };

        let mut theirs = upload(&image, view);
        let first_level = if rng.u8(..4) == 0 { rng.u32(..shape.levels()) } else { 0 };
        let levels = if rng.u8(..4) == 0 { 1 } else { shape.levels() - first_level };
        let mut ours = image.levels(first_level..first_level + levels);
        let mut first_layer = 0;
        if matches!(view, View::TYPE_1D_ARRAY | View::TYPE_2D_ARRAY) {
            first_layer = rng.u32(..shape.layers());
            ours = ours.layers(first_layer..);
        }
        let aspect = match name {
            "S8_UINT" => Aspect::STENCIL,
            _ if has_depth(format) => Aspect::DEPTH,
            _ => Aspect::COLOR,
        };
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect).base_mip_level(first_level);
        theirs.range = Some(range.level_count(levels).base_array_layer(first_layer).layer_count(ours.shape().layers()));
        if aspect == Aspect::COLOR && rng.u8(..4) == 0 {
            use Swizzle::*;
            // In the order of `VkComponentSwizzle`, from 1.
            let picks = [(); 4].map(|()| rng.usize(..6));
            ours = ours.swizzled(picks.map(|pick| [Zero, One, R, G, B, A][pick]));
            let [r, g, b, a] = picks.map(|pick| vk::ComponentSwizzle::from_raw(pick as i32 + 1));
            theirs.swizzle = vk::ComponentMapping { r, g, b, a };
        }

        let spread = if is_integer(format) { 1.0 } else { spread(&ours) };
        let decoding_error = match name {
            _ if name.contains("BLOCK") && !name.contains("BC6H") => 0.02,
            _ if name.contains("SRGB") => 0.002,
            _ if name.contains("PACK16") => 1.0 / 255.0,
            _ => spread * 1e-6,
        };
        Self { ours, theirs, decoding_error, filtering_error: spread / 64.0 }
    }

    pub fn is_cube(&self) -> bool {
        matches!(self.theirs.view, View::CUBE | View::CUBE_ARRAY)
    }

    pub fn is_swizzled(&self) -> bool {
        self.theirs.swizzle.r != vk::ComponentSwizzle::IDENTITY
    }
}

/// The width of the range that holds all the texels and borders.
fn spread(image: &Image) -> f32 {
    let shape = image.shape();
    let (mut low, mut high) = (0.0_f32, 1.0_f32);
    Image::from_positions(shape, Format::R8Unorm, |at| {
        let texel: [f32; 4] = image.get(at);
        (low, high) = (texel.into_iter().fold(low, f32::min), texel.into_iter().fold(high, f32::max));
        texel
    });
    high - low
}

fn random_shape(view: View, rng: &mut Rng) -> Shape {
    let [width, height, depth] = [(); 3].map(|()| rng.u32(1..=12));
    let shape = match view {
        View::TYPE_1D => Shape::d1(width),
        View::TYPE_1D_ARRAY => Shape::d1(width).with_layers(rng.u32(1..4)),
        View::TYPE_2D => Shape::d2(width, height),
        View::TYPE_2D_ARRAY => Shape::d2(width, height).with_layers(rng.u32(1..4)),
        View::TYPE_3D => Shape::d3(width, height, depth),
        View::CUBE => Shape::cube(width),
        _ => Shape::cube(width).with_layers(6 * rng.u32(1..3)),
    };
    let full_chain = shape.extent(0).into_iter().max().unwrap_or(1).ilog2() + 1;
    shape.with_levels(if rng.bool() { full_chain } else { rng.u32(1..=full_chain) })
}

/// The same texels for the driver, which takes the depth of a combined format by itself.
pub fn upload(image: &Image, view: View) -> Texture {
    let (shape, format) = (image.shape(), image.format());
    let level = |level| {
        let bytes = image.levels(level..=level).to_bytes();
        match format {
            Format::D16UnormS8Uint => bytes.chunks(3).flat_map(|texel| &texel[..2]).copied().collect(),
            Format::D32SfloatS8Uint => bytes.chunks(5).flat_map(|texel| &texel[..4]).copied().collect(),
            _ => bytes,
        }
    };
    let levels = (0..shape.levels()).map(level).collect();
    let format = crate::to_vk(format);
    Texture { view, format, extent: shape.extent(0), layers: shape.layers(), levels, ..Texture::default() }
}
