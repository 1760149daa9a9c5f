//! Binding by set and binding number, as an engine does.

mod resources;

use std::cell::{Cell, RefCell};

#[cfg(feature = "ray-tracing")]
use crate::acceleration::structure::AccelerationStructure;
use crate::image::{Image, SampledImage, Sampler};
use crate::memory::{Buffer, Data, Layout, decode};

/// What generated code calls.
pub(crate) mod support {
    pub use super::resources::{may_write, may_write_by_address, require_same_buffer};
    pub use super::{Resource, Slot, decode_push_constants};
}

/// The longest descriptor array that binding makes. A larger element number is surely a mistake.
const MAX_DESCRIPTORS: usize = 1 << 24;

/// What a shader's `bind` takes: a [`Buffer`], bytes, an [`Image`], a [`Sampler`], a
/// [`SampledImage`] or an acceleration structure, or a reference to one.
#[derive(Clone, Debug)]
pub struct Resource(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Buffer(Buffer<[u8]>),
    Image(Image),
    Sampler(Sampler),
    SampledImage(SampledImage),
    #[cfg(feature = "ray-tracing")]
    AccelerationStructure(AccelerationStructure),
}

macro_rules! resources {
    ($([$($generics:tt)*] $source:ty => $kind:ident($convert:expr);)+) => {$(
        impl<$($generics)*> From<&$source> for Resource {
            fn from(source: &$source) -> Self {
                Self(Kind::$kind($convert(source)))
            }
        }

        impl<$($generics)*> From<$source> for Resource {
            fn from(source: $source) -> Self {
                Self::from(&source)
            }
        }
    )+};
}

resources! {
    [T: ?Sized] Buffer<T> => Buffer(Buffer::cast);
    [] Vec<u8> => Buffer(Buffer::from_bytes);
    [const N: usize] [u8; N] => Buffer(Buffer::from_bytes);
    [] Image => Image(Image::clone);
    [] Sampler => Sampler(Sampler::clone);
    [] SampledImage => SampledImage(SampledImage::clone);
}

#[cfg(feature = "ray-tracing")]
resources! {
    [] AccelerationStructure => AccelerationStructure(AccelerationStructure::clone);
}

impl From<&[u8]> for Resource {
    fn from(bytes: &[u8]) -> Self {
        Self(Kind::Buffer(Buffer::from_bytes(bytes)))
    }
}

/// A field of a shader that holds a handle.
pub trait Descriptor {
    const KIND: &'static str;
    /// Sets itself from the parts of `resource` that fit, and returns whether any did.
    fn set_from(&mut self, resource: &Resource) -> bool;
}

impl<T: ?Sized> Descriptor for Buffer<T> {
    const KIND: &'static str = "a buffer";

    fn set_from(&mut self, resource: &Resource) -> bool {
        let Kind::Buffer(buffer) = &resource.0 else { return false };
        *self = buffer.cast();
        true
    }
}

impl Descriptor for Image {
    const KIND: &'static str = "an image";

    fn set_from(&mut self, resource: &Resource) -> bool {
        match &resource.0 {
            Kind::Image(image) => self.clone_from(image),
            Kind::SampledImage(both) => self.clone_from(both.image()),
            _ => return false,
        }
        true
    }
}

impl Descriptor for Sampler {
    const KIND: &'static str = "a sampler";

    fn set_from(&mut self, resource: &Resource) -> bool {
        match &resource.0 {
            Kind::Sampler(sampler) => self.clone_from(sampler),
            Kind::SampledImage(both) => self.clone_from(both.sampler()),
            _ => return false,
        }
        true
    }
}

impl Descriptor for SampledImage {
    const KIND: &'static str = "an image with a sampler";

    fn set_from(&mut self, resource: &Resource) -> bool {
        let (mut image, mut sampler) = (self.image().clone(), self.sampler().clone());
        let is_bound = image.set_from(resource) | sampler.set_from(resource);
        *self = image.sampled(sampler);
        is_bound
    }
}

#[cfg(feature = "ray-tracing")]
impl Descriptor for AccelerationStructure {
    const KIND: &'static str = "an acceleration structure";

    fn set_from(&mut self, resource: &Resource) -> bool {
        let Kind::AccelerationStructure(structure) = &resource.0 else { return false };
        self.clone_from(structure);
        true
    }
}

/// A field of a shader that holds an array of descriptors.
pub trait DescriptorArray {
    type Item;
    /// The elements, after making room for `index` if the array can grow.
    fn grow_to(&mut self, index: usize) -> &mut [Self::Item];
}

impl<T, const N: usize> DescriptorArray for [T; N] {
    type Item = T;

    fn grow_to(&mut self, _: usize) -> &mut [T] {
        self
    }
}

impl<T, const N: usize> DescriptorArray for Box<[T; N]> {
    type Item = T;

    fn grow_to(&mut self, _: usize) -> &mut [T] {
        &mut **self
    }
}

impl<T: Default> DescriptorArray for Vec<T> {
    type Item = T;

    fn grow_to(&mut self, index: usize) -> &mut [T] {
        assert!(
            index < MAX_DESCRIPTORS,
            "can't bind element {index}: an array holds at most {MAX_DESCRIPTORS} descriptors"
        );
        self.resize_with(self.len().max(index + 1), T::default);
        self
    }
}

/// One call of `bind`, which generated code applies to each variable at that set and binding. Variables of
/// different kinds may share a binding, so a mismatch panics only on drop, if no variable took the
/// resource.
#[doc(hidden)]
pub struct Slot {
    set: u32,
    binding: u32,
    element: u32,
    resource: Resource,
    /// Whether the next variable to fill is an array element that [`Self::element`] returned.
    is_in_array: Cell<bool>,
    was_bound: Cell<bool>,
    error: RefCell<Option<String>>,
}

#[doc(hidden)]
impl Slot {
    pub fn new(set: u32, binding: u32, element: u32, resource: Resource) -> Self {
        let (is_in_array, was_bound, error) = Default::default();
        Self { set, binding, element, resource, is_in_array, was_bound, error }
    }

    pub fn element<'a, A: DescriptorArray>(&self, array: &'a mut A, name: &str) -> &'a mut A::Item {
        self.is_in_array.set(true);
        let elements = array.grow_to(self.element as usize);
        let length = elements.len();
        match elements.get_mut(self.element as usize) {
            Some(element) => element,
            None => self.fail(&format!("`{name}` has {length} elements, so there is no element {}", self.element)),
        }
    }

    pub fn fill<D: Descriptor>(&self, descriptor: &mut D, name: &str) {
        if self.accepts_element(name) {
            self.record_outcome(descriptor.set_from(&self.resource), name, D::KIND);
        }
    }

    /// Fills a uniform block with a copy of the resource's bytes.
    pub fn decode(&self, block: &mut (impl Data + Clone), layout: &Layout, name: &str) {
        if !self.accepts_element(name) {
            return;
        }
        if let Kind::Buffer(buffer) = &self.resource.0
            && let Err(problem) = decode_whole(block, layout, &buffer.to_bytes(), name)
        {
            self.fail(&problem);
        }
        self.record_outcome(matches!(self.resource.0, Kind::Buffer(_)), name, "a uniform block");
    }

    /// Whether the element number suits the next variable: one that isn't an array has only element 0.
    fn accepts_element(&self, name: &str) -> bool {
        let is_element = self.is_in_array.take() || self.element == 0;
        if !is_element {
            self.error.replace(Some(format!("`{name}` is no array, so there is no element {}", self.element)));
        }
        is_element
    }

    fn record_outcome(&self, was_bound: bool, name: &str, kind: &str) {
        if was_bound {
            return self.was_bound.set(true);
        }
        let given = match self.resource.0 {
            Kind::Buffer(_) => Buffer::<[u8]>::KIND,
            Kind::Image(_) => Image::KIND,
            Kind::Sampler(_) => Sampler::KIND,
            Kind::SampledImage(_) => SampledImage::KIND,
            #[cfg(feature = "ray-tracing")]
            Kind::AccelerationStructure(_) => AccelerationStructure::KIND,
        };
        self.error.replace(Some(format!("`{name}` is {kind}, but the resource is {given}")));
    }

    fn fail(&self, problem: &str) -> ! {
        panic!("can't bind set {}, binding {}: {problem}", self.set, self.binding)
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        if let Some(problem) = self.error.take()
            && !self.was_bound.get()
            && !std::thread::panicking()
        {
            self.fail(&problem);
        }
    }
}

/// Overwrites all of `block`, or none of it if the bytes are too few.
fn decode_whole(block: &mut (impl Data + Clone), layout: &Layout, bytes: &[u8], name: &str) -> Result<(), String> {
    let mut decoded = block.clone();
    decode(&mut decoded, bytes, layout)
        .map_err(|needed| format!("`{name}` takes {needed} bytes, but {} were given", bytes.len()))?;
    *block = decoded;
    Ok(())
}

#[track_caller]
#[doc(hidden)]
pub fn decode_push_constants(block: &mut (impl Data + Clone), layout: &Layout, bytes: &[u8], name: &str) {
    if let Err(problem) = decode_whole(block, layout, bytes, name) {
        panic!("can't set the push constants: {problem}");
    }
}
