//! A case's inputs as the runtime's buffers, images and samplers.

use std::collections::BTreeMap;

use shader_runtime::Resource;
use shader_runtime::prelude::*;

use crate::case::{Address, Binding, Bytes, Expected, ImageData, Range, SamplerState, ValueKind};
use crate::{Case, Result, compare};

/// The declared size of a uniform block at a set and binding, or of the push constants.
pub type BlockSize = (Option<(u32, u32)>, usize);

/// What is bound at one descriptor.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Bound {
    Buffer(Buffer<[u8]>),
    Image(Image),
    Sampler(Sampler),
    SampledImage(SampledImage),
}

impl Bound {
    /// The contents now.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Buffer(buffer) => buffer.to_bytes(),
            Self::Image(image) => image.to_bytes(),
            Self::SampledImage(both) => both.image().to_bytes(),
            Self::Sampler(_) => Vec::new(),
        }
    }
}

impl From<&Bound> for Resource {
    fn from(bound: &Bound) -> Self {
        match bound {
            Bound::Buffer(buffer) => buffer.into(),
            Bound::Image(image) => image.into(),
            Bound::Sampler(sampler) => sampler.into(),
            Bound::SampledImage(both) => both.into(),
        }
    }
}

/// Everything that a case gives its shader.
pub struct Resources<'a> {
    case: &'a Case,
    heap: BTreeMap<&'a str, Buffer<[u8]>>,
    /// Each of the case's bindings, with what was made for it.
    pub bindings: Vec<(&'a Binding, Bound)>,
    /// The push constants.
    pub push: Vec<u8>,
}

impl<'a> Resources<'a> {
    /// Drivers let a block's unused end be left out, so short ones are padded to `block_sizes`.
    pub fn new(case: &'a Case, block_sizes: &[BlockSize]) -> Result<Self> {
        let mut resources = Self { case, heap: BTreeMap::new(), bindings: Vec::new(), push: Vec::new() };
        for (name, block) in &case.heap {
            resources.heap.insert(name, Buffer::zeroed(block.buffer.get(0)?.len()));
        }
        for (name, block) in &case.heap {
            resources.heap[name.as_str()].write_bytes(0, &resources.patched(block.buffer.get(0)?, &block.addresses)?);
        }
        let padded = |mut bytes: Vec<u8>, block| {
            let sizes = block_sizes.iter().filter(|size| size.0 == block).map(|size| size.1);
            bytes.resize(sizes.fold(bytes.len(), usize::max), 0);
            bytes
        };
        for binding in &case.bindings {
            let image = binding.image.as_ref().map(|data| image(data, binding.binding)).transpose()?;
            let bound = match (&binding.buffer, image, binding.sampler.as_ref().map(sampler).transpose()?) {
                (Some(bytes), None, None) => {
                    let bytes = resources.patched(bytes.get(binding.binding)?, &binding.addresses)?;
                    Bound::Buffer(Buffer::from_bytes(padded(bytes, Some((binding.set, binding.binding)))))
                }
                (None, Some(image), None) => Bound::Image(image),
                (None, None, Some(sampler)) => Bound::Sampler(sampler),
                (None, Some(image), Some(sampler)) => Bound::SampledImage(image.sampled(sampler)),
                _ => return Err(format!("{} needs a buffer, or else an image, a sampler or both", describe(binding))),
            };
            resources.bindings.push((binding, bound));
        }
        let push = case.push.as_ref().map_or(Ok(Vec::new()), |bytes| bytes.get(0))?;
        resources.push = padded(resources.patched(push, &case.push_addresses)?, None);
        Ok(resources)
    }

    fn patched(&self, mut bytes: Vec<u8>, addresses: &[Address]) -> Result<Vec<u8>> {
        for Address { offset, of, plus } in addresses {
            let block = self.heap.get(of.as_str()).ok_or(format!("there is no heap block `{of}`"))?;
            let slot = bytes.get_mut(*offset..offset + 8).ok_or(format!("the address at byte {offset} doesn't fit"))?;
            slot.copy_from_slice(&block.device_address().wrapping_add(*plus).to_le_bytes());
        }
        Ok(bytes)
    }

    /// Calls a shader's `bind` for each descriptor. A case may give more than its shader uses.
    pub fn bind(&self, mut bind: impl FnMut(u32, u32, u32, Resource) -> bool) {
        for (binding, bound) in &self.bindings {
            bind(binding.set, binding.binding, binding.element, bound.into());
        }
    }

    /// The options that the case asks for.
    pub fn options(&self) -> Options {
        self.case.subgroup_size.map_or_else(Options::new, |size| Options::new().subgroup_size(size))
    }

    /// Compares every buffer and image with what the case expects after the run.
    pub fn verify(&self) -> Result {
        self.verify_contents(&|index| self.bindings[index].1.to_bytes(), &|name| self.heap[name].to_bytes())
    }

    /// Like [`verify`](Self::verify), for a run in another process. The closures give the contents of
    /// a binding by its index and of a heap block by its name.
    pub fn verify_contents(&self, bound: &dyn Fn(usize) -> Vec<u8>, heap: &dyn Fn(&str) -> Vec<u8>) -> Result {
        for (index, binding) in self.case.bindings.iter().enumerate() {
            if let Some(initial) = binding.buffer.as_ref().or(binding.image.as_ref().map(|image| &image.data)) {
                verify(bound(index), initial, binding.expect.as_ref(), &binding.addresses)
                    .map_err(|problem| format!("{}, {problem}", describe(binding)))?;
            }
        }
        for (name, block) in &self.case.heap {
            verify(heap(name), &block.buffer, block.expect.as_ref(), &block.addresses)
                .map_err(|problem| format!("heap block `{name}`, {problem}"))?;
        }
        Ok(())
    }
}

fn describe(binding: &Binding) -> String {
    let element = if binding.element == 0 { String::new() } else { format!(", element {}", binding.element) };
    format!("set {}, binding {}{element}", binding.set, binding.binding)
}

fn verify(mut actual: Vec<u8>, initial: &Bytes, expected: Option<&Expected>, addresses: &[Address]) -> Result {
    if let Bytes::Recipe { .. } = initial {
        return Err("a benchmark's recipe has no expected output to compare with".into());
    }
    actual.truncate(initial.get(0)?.len());
    let skip =
        |address: &Address| Range { offset: address.offset, count: 8, kind: ValueKind::Skip, abs: 0.0, rel: 0.0 };
    let mut ranges: Vec<_> = addresses.iter().map(skip).collect();
    ranges.extend(expected.iter().flat_map(|expected| expected.ranges.iter().cloned()));
    compare(&actual, &expected.map_or(initial, |expected| &expected.bytes).get(0)?, &ranges)
}

fn image(data: &ImageData, binding: u32) -> Result<Image> {
    let [width, height, depth] = data.extent;
    let shape = match data.view.trim_end_matches("_array") {
        "1d" => Shape::d1(width),
        "2d" => Shape::d2(width, height),
        "3d" => Shape::d3(width, height, depth),
        "cube" => Shape::cube(width),
        "buffer" => Shape::buffer(width),
        other => return Err(format!("unknown view `{other}`")),
    };
    let shape = if data.view.ends_with("_array") { shape.with_layers(data.layers) } else { shape };
    let format = Format::from_name(&data.format).ok_or(format!("unknown format `{}`", data.format))?;
    Image::try_from_bytes(shape.with_levels(data.levels), format, &data.data.get(binding)?)
        .map_err(|error| error.to_string())
}

/// The choice whose name is `word`, ignoring case and underscores.
fn named<T: std::fmt::Debug>(word: &str, choices: impl IntoIterator<Item = T>) -> Result<T> {
    let is_named = |choice: &T| format!("{choice:?}").eq_ignore_ascii_case(&word.replace('_', ""));
    choices.into_iter().find(is_named).ok_or(format!("unknown sampler setting `{word}`"))
}

fn sampler(state: &SamplerState) -> Result<Sampler> {
    use {AddressMode::*, BorderColor::*, CompareOp::*};
    let filter = |word: &Option<String>| named(word.as_deref().unwrap_or("nearest"), [Filter::Nearest, Filter::Linear]);
    let mut sampler = Sampler::nearest()
        .mag_filter(filter(&state.mag)?)
        .min_filter(filter(&state.min)?)
        .mip_filter(filter(&state.mip)?)
        .lod_bias(state.lod_bias)
        .lod_range(state.min_lod, state.max_lod.unwrap_or(1000.0));
    if let Some([u, v, w]) = &state.address {
        let mode = |word| named(word, [Repeat, MirroredRepeat, ClampToEdge, ClampToBorder, MirrorClampToEdge]);
        sampler = sampler.address_uvw([mode(u)?, mode(v)?, mode(w)?]);
    }
    if let Some(word) = &state.compare {
        sampler =
            sampler.compare(named(word, [Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always])?);
    }
    if let Some(word) = &state.border {
        let color = word.trim_start_matches("float_").trim_start_matches("int_");
        sampler = sampler.border(named(color, [TransparentBlack, OpaqueBlack, OpaqueWhite])?);
    }
    Ok(if state.unnormalized { sampler.unnormalized() } else { sampler })
}
