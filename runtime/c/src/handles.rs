//! The images and samplers that a C program makes. Numbers have the values of Vulkan's enums.

use std::ffi::{CStr, c_char};
use std::slice;

use shader_runtime::{AddressMode, BorderColor, CompareOp, Filter, Format, Image, Reduction, Sampler, Shape, Swizzle};

use crate::status::{Status, guard_quietly};

const D1: u32 = 0;
const D2: u32 = 1;
const D3: u32 = 2;
const CUBE: u32 = 3;
const D1_ARRAY: u32 = 4;
const D2_ARRAY: u32 = 5;
const CUBE_ARRAY: u32 = 6;
const TEXEL_BUFFER: u32 = 7;

#[repr(C)]
struct ImageInfo {
    ty: u32,
    format: u32,
    extent: [u32; 3],
    layers: u32,
    levels: u32,
    samples: u32,
}

#[repr(C)]
struct ViewInfo {
    ty: u32,
    format: u32,
    first_level: u32,
    levels: u32,
    first_layer: u32,
    layers: u32,
    swizzle: [u32; 4],
    stencil: bool,
}

#[repr(C)]
struct SamplerInfo {
    filters: [u32; 3],
    address: [u32; 3],
    lod_bias: f32,
    min_lod: f32,
    max_lod: f32,
    max_anisotropy: f32,
    compare_op: u32,
    border_color: u32,
    reduction: u32,
    compare: bool,
    unnormalized: bool,
}

/// A new handle, or null if `make` panics.
fn handle<T>(make: impl FnOnce() -> T) -> Option<Box<T>> {
    let mut made = None;
    guard_quietly(|| made = Some(Box::new(make())));
    made
}

fn given<'a, T>(pointer: Option<&'a T>, what: &str) -> &'a T {
    pointer.unwrap_or_else(|| panic!("the {what} is NULL"))
}

fn nth<T: Copy>(choices: &[T], value: u32, what: &str) -> T {
    *choices.get(value as usize).unwrap_or_else(|| panic!("{value} is no supported {what}"))
}

fn format(value: u32) -> Format {
    Format::from_vk(value).unwrap_or_else(|| panic!("{value} is no supported VkFormat"))
}

impl ImageInfo {
    fn shape(&self) -> Shape {
        let [width, height, depth] = [self.extent[0], self.extent[1].max(1), self.extent[2].max(1)];
        let shape = match self.ty {
            D1 | D1_ARRAY => Shape::d1(width),
            D2 | D2_ARRAY => Shape::d2(width, height),
            D3 => Shape::d3(width, height, depth),
            CUBE | CUBE_ARRAY => Shape::cube(width),
            TEXEL_BUFFER => Shape::buffer(width),
            other => panic!("{other} is no image type"),
        };
        let layers = if self.layers == 0 { shape.layers() } else { self.layers };
        let shape = if matches!(self.ty, D1_ARRAY | D2_ARRAY | CUBE_ARRAY) { shape.with_layers(layers) } else { shape };
        let is_square_by_default = self.extent[1] == 0 && matches!(self.ty, CUBE | CUBE_ARRAY);
        assert!(
            (is_square_by_default || shape.extent(0) == [width.max(1), height, depth]) && shape.layers() == layers,
            "a {shape} can't have an extent of {width}x{height}x{depth} and {layers} layers"
        );
        shape.with_levels(self.levels.max(1)).with_samples(self.samples.max(1))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_image_create(
    info: Option<&ImageInfo>,
    bytes: *const u8,
    size: usize,
) -> Option<Box<Image>> {
    handle(|| {
        let info = given(info, "image's description");
        match bytes.is_null() {
            true => Image::new(info.shape(), format(info.format)),
            false => {
                Image::from_bytes(info.shape(), format(info.format), unsafe { slice::from_raw_parts(bytes, size) })
            }
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_image_view(image: Option<&Image>, info: Option<&ViewInfo>) -> Option<Box<Image>> {
    handle(|| {
        let (image, info) = (given(image, "image"), given(info, "view's description"));
        let range = |first: u32, count, all| first..if count == 0 { all } else { first.saturating_add(count) };
        let view = image.levels(range(info.first_level, info.levels, image.shape().levels()));
        let layers = range(info.first_layer, info.layers, image.shape().layers());
        let mut view = match info.ty {
            D1 | D2 | D3 | TEXEL_BUFFER => view.layer(layers.start),
            D1_ARRAY | D2_ARRAY => view.layers(layers),
            CUBE => view.layers(layers).cube(),
            CUBE_ARRAY => view.layers(layers).cube_array(),
            other => panic!("{other} is no image type"),
        };
        if info.format != 0 && format(info.format) != view.format() {
            view = view.cast(format(info.format));
        }
        if info.stencil {
            view = view.stencil();
        }
        use Swizzle::*;
        let source = |i: usize| nth(&[[R, G, B, A][i], Zero, One, R, G, B, A], info.swizzle[i], "swizzle");
        view.swizzled([0, 1, 2, 3].map(source))
    })
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_image_with_mips(image: Option<&Image>) -> Option<Box<Image>> {
    handle(|| given(image, "image").with_mips())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_image_read(image: Option<&Image>, out: *mut u8, size: usize) -> Status {
    guard_quietly(|| {
        let (bytes, room) = (given(image, "image").to_bytes(), if out.is_null() { 0 } else { size });
        assert!(bytes.len() == room, "the image has {} bytes, but there is room for {room}", bytes.len());
        unsafe { out.copy_from(bytes.as_ptr(), room) };
    })
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_image_set_resident(image: Option<&Image>, resident: bool) -> Status {
    guard_quietly(|| given(image, "image").set_resident(resident))
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_sampler_create(info: Option<&SamplerInfo>) -> Option<Box<Sampler>> {
    use {AddressMode::*, BorderColor::*, CompareOp::*};
    handle(|| {
        let info = given(info, "sampler's description");
        let [mag, min, mip] = info.filters.map(|filter| nth(&[Filter::Nearest, Filter::Linear], filter, "filter"));
        let modes = [Repeat, MirroredRepeat, ClampToEdge, ClampToBorder, MirrorClampToEdge];
        // Each colour has a float and an integer name.
        let borders = [TransparentBlack, OpaqueBlack, OpaqueWhite].map(|color| [color; 2]);
        let mut sampler = Sampler::nearest()
            .mag_filter(mag)
            .min_filter(min)
            .mip_filter(mip)
            .address_uvw(info.address.map(|mode| nth(&modes, mode, "address mode")))
            .border(nth(borders.as_flattened(), info.border_color, "border colour"))
            .lod_bias(info.lod_bias)
            .lod_range(info.min_lod, info.max_lod)
            .anisotropy(if info.max_anisotropy == 0.0 { 1.0 } else { info.max_anisotropy })
            .reduction(nth(&[Reduction::WeightedAverage, Reduction::Min, Reduction::Max], info.reduction, "reduction"));
        if info.compare {
            let operators = [Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always];
            sampler = sampler.compare(nth(&operators, info.compare_op, "compare operator"));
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
