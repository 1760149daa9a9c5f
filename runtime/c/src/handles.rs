//! The images and samplers that a C program makes. Numbers have the values of Vulkan's enums.

use std::ffi::{CStr, c_char};
use std::slice;

use shader_runtime::{Format, Image, Sampler, Shape, Swizzle};

use crate::abi::CImageType::*;
use crate::abi::*;
use crate::status::guard_quietly;

/// A new handle, or null if `make` panics.
pub fn handle<T>(make: impl FnOnce() -> T) -> Option<Box<T>> {
    let mut made = None;
    guard_quietly(|| made = Some(Box::new(make())));
    made
}

pub fn non_null<'a, T>(pointer: Option<&'a T>, what: &str) -> &'a T {
    pointer.unwrap_or_else(|| panic!("the {what} is NULL"))
}

fn variant<T: CEnum>(value: u32, what: &str) -> T {
    T::from_value(value).unwrap_or_else(|| panic!("{value} is no supported {what}"))
}

fn image_type(value: u32) -> CImageType {
    CImageType::from_value(value).unwrap_or_else(|| panic!("{value} is no image type"))
}

/// In `VkBorderColor`, each float colour is followed by the same one for integers.
fn border_color(value: u32) -> CBorderColor {
    CBorderColor::from_value(value & !1).unwrap_or_else(|| panic!("{value} is no supported border colour"))
}

fn format(value: u32) -> Format {
    Format::from_vk(value).unwrap_or_else(|| panic!("{value} is no supported VkFormat"))
}

impl CImageInfo {
    fn shape(&self) -> Shape {
        let [width, height, depth] = [self.width, self.height.max(1), self.depth.max(1)];
        let ty = image_type(self.r#type);
        let shape = match ty {
            SR_1D | SR_1D_ARRAY => Shape::d1(width),
            SR_2D | SR_2D_ARRAY => Shape::d2(width, height),
            SR_3D => Shape::d3(width, height, depth),
            SR_CUBE | SR_CUBE_ARRAY => Shape::cube(width),
            SR_TEXEL_BUFFER => Shape::buffer(width),
        };
        let layers = if self.layers == 0 { shape.layers() } else { self.layers };
        let shape =
            if matches!(ty, SR_1D_ARRAY | SR_2D_ARRAY | SR_CUBE_ARRAY) { shape.with_layers(layers) } else { shape };
        let is_square_by_default = self.height == 0 && matches!(ty, SR_CUBE | SR_CUBE_ARRAY);
        assert!(
            (is_square_by_default || shape.extent(0) == [width.max(1), height, depth]) && shape.layers() == layers,
            "a {shape} can't have an extent of {width}x{height}x{depth} and {layers} layers"
        );
        shape.with_levels(self.levels.max(1)).with_samples(self.samples.max(1))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_image_create(
    info: Option<&CImageInfo>,
    bytes: *const u8,
    size: usize,
) -> Option<Box<Image>> {
    handle(|| {
        let info = non_null(info, "image's description");
        match bytes.is_null() {
            true => Image::new(info.shape(), format(info.format)),
            false => {
                Image::from_bytes(info.shape(), format(info.format), unsafe { slice::from_raw_parts(bytes, size) })
            }
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_image_view(image: Option<&Image>, info: Option<&CViewInfo>) -> Option<Box<Image>> {
    handle(|| {
        let (image, info) = (non_null(image, "image"), non_null(info, "view's description"));
        let range = |first: u32, count, all| first..if count == 0 { all } else { first.saturating_add(count) };
        let view = image.levels(range(info.first_level, info.levels, image.shape().levels()));
        let layers = range(info.first_layer, info.layers, image.shape().layers());
        let mut view = match image_type(info.r#type) {
            SR_1D | SR_2D | SR_3D | SR_TEXEL_BUFFER => view.layer(layers.start),
            SR_1D_ARRAY | SR_2D_ARRAY => view.layers(layers),
            SR_CUBE => view.layers(layers).cube(),
            SR_CUBE_ARRAY => view.layers(layers).cube_array(),
        };
        if info.format != 0 && format(info.format) != view.format() {
            view = view.cast(format(info.format));
        }
        if info.stencil {
            view = view.stencil();
        }
        let identity = [Swizzle::R, Swizzle::G, Swizzle::B, Swizzle::A];
        let source = |i: usize| variant::<CSwizzle>(info.swizzle[i], "swizzle").get().unwrap_or(identity[i]);
        view.swizzled([0, 1, 2, 3].map(source))
    })
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_image_with_mips(image: Option<&Image>) -> Option<Box<Image>> {
    handle(|| non_null(image, "image").with_mips())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_image_read(image: Option<&Image>, bytes: *mut u8, size: usize) -> Status {
    guard_quietly(|| {
        let (texels, room) = (non_null(image, "image").to_bytes(), if bytes.is_null() { 0 } else { size });
        assert!(texels.len() == room, "the image has {} bytes, but there is room for {room}", texels.len());
        unsafe { bytes.copy_from(texels.as_ptr(), room) };
    })
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_image_set_resident(image: Option<&Image>, resident: bool) -> Status {
    guard_quietly(|| non_null(image, "image").set_resident(resident))
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_sampler_create(info: Option<&CSamplerInfo>) -> Option<Box<Sampler>> {
    handle(|| {
        let info = non_null(info, "sampler's description");
        let filter = |value| variant::<CFilter>(value, "filter").get();
        let mut sampler = Sampler::nearest()
            .mag_filter(filter(info.mag_filter))
            .min_filter(filter(info.min_filter))
            .mip_filter(filter(info.mip_filter))
            .address_uvw(info.address.map(|mode| variant::<CAddressMode>(mode, "address mode").get()))
            .border(border_color(info.border_color).get())
            .lod_bias(info.lod_bias)
            .lod_range(info.min_lod, info.max_lod)
            .anisotropy(if info.max_anisotropy == 0.0 { 1.0 } else { info.max_anisotropy })
            .reduction(variant::<CReduction>(info.reduction, "reduction").get());
        if info.compare {
            sampler = sampler.compare(variant::<CCompareOp>(info.compare_op, "compare operator").get());
        }
        if info.unnormalized { sampler.unnormalized() } else { sampler }
    })
}

#[unsafe(no_mangle)]
extern "C" fn sr_image_destroy(_image: Option<Box<Image>>) {}

#[unsafe(no_mangle)]
extern "C" fn sr_sampler_destroy(_sampler: Option<Box<Sampler>>) {}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_format(name: *const c_char) -> u32 {
    let name = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) });
    name.and_then(|name| Format::from_name(name.to_str().ok()?)).map_or(0, Format::to_vk)
}
