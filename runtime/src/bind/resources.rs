//! What generated code says of a shader's resources before a run.

use std::ops::Range;

use crate::check::{Check, Site, report};
use crate::image::{Image, SampledImage};
use crate::memory::{Buffer, device};
use crate::race::{Class, detector};

/// A field of a shader that holds a buffer or an image, or an array of them.
pub trait Handles {
    /// Adds the memory of each, or `None` for one that is unbound.
    fn list(&self, memory: &mut Vec<Option<Memory>>);
}

#[derive(PartialEq)]
pub struct Memory(Class, Range<usize>);

impl<T: ?Sized> Handles for Buffer<T> {
    fn list(&self, memory: &mut Vec<Option<Memory>>) {
        memory.push(self.storage.as_ref().map(|storage| Memory(Class::Buffer, storage.addresses())));
    }
}

impl Handles for Image {
    fn list(&self, memory: &mut Vec<Option<Memory>>) {
        memory.push(self.addresses().map(|addresses| Memory(Class::Image, addresses)));
    }
}

impl Handles for SampledImage {
    fn list(&self, memory: &mut Vec<Option<Memory>>) {
        self.image().list(memory);
    }
}

macro_rules! arrays {
    ($([$($length:tt)*] $array:ty;)+) => {$(
        impl<T: Handles, $($length)*> Handles for $array {
            fn list(&self, memory: &mut Vec<Option<Memory>>) {
                self.iter().for_each(|element| element.list(memory));
            }
        }
    )+};
}

arrays! {
    [] Vec<T>;
    [const N: usize] [T; N];
    [const N: usize] Box<[T; N]>;
}

fn memory_of(handles: &dyn Handles) -> Vec<Option<Memory>> {
    let mut memory = Vec::new();
    handles.list(&mut memory);
    memory
}

/// Has the race checks watch these.
pub fn may_write(handles: &dyn Handles) {
    if detector::watches_resources() {
        memory_of(handles).into_iter().flatten().for_each(|Memory(class, addresses)| detector::watch(class, addresses));
    }
}

/// Has them watch every buffer that has a device address.
pub fn may_write_by_address() {
    device::watch_all();
}

/// Faults unless two variables, each given with its name, have the same buffers. A device has one descriptor
/// for both.
pub fn require_same_buffer(first: (&str, &dyn Handles), second: (&str, &dyn Handles), site: &Site) {
    if memory_of(first.1).into_iter().zip(memory_of(second.1)).any(|pair| matches!(pair, (Some(a), Some(b)) if a != b))
    {
        let message = format_args!("it shares its set and binding with `{}`, but has another buffer", first.0);
        report(Check::BindingConflict, second.0, message, site);
    }
}
