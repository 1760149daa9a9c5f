//! A random sampler that is valid for an image, for the runtime and for the driver.

use fastrand::Rng;
use shader_runtime::prelude::*;
use vulkan_driver::SamplerInfo;
use vulkan_driver::vk::{self, FormatFeatureFlags as Features};

use crate::texture::RandomTexture;

pub struct RandomSampler {
    pub ours: Sampler,
    pub theirs: SamplerInfo,
    /// Whether a result may be a weighted sum of texels.
    pub blends: bool,
}

/// One of `choices`, which are in the order of Vulkan's enum, and its number there.
fn pick<T: Copy>(choices: &[T], rng: &mut Rng) -> (T, i32) {
    let index = rng.usize(..choices.len());
    (choices[index], index as i32)
}

impl RandomSampler {
    pub fn new(features: Features, texture: &RandomTexture, compares: bool, rng: &mut Rng) -> Self {
        use {AddressMode::*, BorderColor::*, CompareOp::*};
        let is_integer = crate::is_integer(texture.ours.format());
        let can_blend = features.contains(Features::SAMPLED_IMAGE_FILTER_LINEAR) && !is_integer;
        let filters = if can_blend { &[Filter::Nearest, Filter::Linear][..] } else { &[Filter::Nearest] };
        let [mag, min, mip] = [(); 3].map(|()| pick(filters, rng));
        let modes = [Repeat, MirroredRepeat, ClampToEdge, ClampToBorder, MirrorClampToEdge];
        let [u, v, w] = [(); 3].map(|()| pick(&modes, rng));
        // Under a swizzle, Vulkan leaves opaque black undefined.
        let border =
            pick(&[TransparentBlack, OpaqueBlack, OpaqueWhite][..if texture.is_swizzled() { 1 } else { 3 }], rng);
        let compare = pick(&[Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always], rng);
        let can_reduce = features.contains(Features::SAMPLED_IMAGE_FILTER_MINMAX) && !compares && !texture.is_cube();
        // lavapipe takes a weighted average between levels, and where the two filters differ.
        let can_reduce = can_reduce && mip.0 == Filter::Nearest && mag == min;
        let reductions = [Reduction::WeightedAverage, Reduction::Min, Reduction::Max];
        let reduction = pick(&reductions[..if can_reduce && rng.u8(..3) == 0 { 3 } else { 1 }], rng);
        // With the queries' levels, no level of detail is near a whole or a half level.
        let bias = if rng.bool() { f32::from(rng.i8(-4..=4)) / 4.0 } else { 0.0 };
        let min_lod = if rng.u8(..4) == 0 { f32::from(rng.u8(..3)) / 2.0 + 0.25 } else { 0.0 };
        let max_lod = if rng.u8(..4) == 0 { 1.25 + f32::from(rng.u8(..3)) / 2.0 } else { 1000.0 };

        let ours = Sampler::nearest().mag_filter(mag.0).min_filter(min.0).mip_filter(mip.0);
        let ours = ours.address_uvw([u.0, v.0, w.0]).border(border.0).reduction(reduction.0);
        let ours = ours.lod_bias(bias).lod_range(min_lod, max_lod);
        let state = vk::SamplerCreateInfo {
            mag_filter: vk::Filter::from_raw(mag.1),
            min_filter: vk::Filter::from_raw(min.1),
            mipmap_mode: vk::SamplerMipmapMode::from_raw(mip.1),
            address_mode_u: vk::SamplerAddressMode::from_raw(u.1),
            address_mode_v: vk::SamplerAddressMode::from_raw(v.1),
            address_mode_w: vk::SamplerAddressMode::from_raw(w.1),
            border_color: vk::BorderColor::from_raw(2 * border.1 + i32::from(is_integer)),
            compare_enable: compares.into(),
            compare_op: vk::CompareOp::from_raw(compare.1),
            mip_lod_bias: bias,
            min_lod,
            max_lod,
            ..Default::default()
        };
        Self {
            ours: if compares { ours.compare(compare.0) } else { ours },
            theirs: SamplerInfo { state, reduction: vk::SamplerReductionMode::from_raw(reduction.1) },
            blends: [mag.0, min.0, mip.0].contains(&Filter::Linear),
        }
    }
}
