//! What all compute shaders can do, whichever module they come from.

use crate::bind::Resource;
use crate::check::Options;
use crate::memory::Buffer;

/// The `Shader` of any compute entry point, so that a list of passes can be bound and dispatched in a loop.
///
/// ```ignore
/// let passes: [&mut dyn ComputeShader; 2] = [&mut count, &mut scatter];
/// for pass in passes {
///     pass.bind(0, 0, 0, (&keys).into());
///     pass.dispatch([1024 / pass.local_size()[0], 1, 1]);
/// }
/// ```
pub trait ComputeShader {
    /// The size of a workgroup in x, y and z.
    fn local_size(&self) -> [u32; 3];

    /// Fills every variable at a binding, and says whether there is any.
    fn bind(&mut self, set: u32, binding: u32, element: u32, resource: Resource) -> bool;

    /// Fills the push constants from their bytes.
    fn push_constants(&mut self, bytes: &[u8]);

    /// As [`dispatch`](Self::dispatch), with options.
    fn dispatch_with(&self, groups: [u32; 3], options: &Options);

    /// Runs so many workgroups in x, y and z.
    fn dispatch(&self, groups: [u32; 3]) {
        self.dispatch_with(groups, &Options::current());
    }

    /// Runs as many workgroups as the three `u32`s at a byte offset say. [`Buffer::cast`] gives the type.
    #[track_caller]
    fn dispatch_indirect(&self, counts: &Buffer<[u32]>, offset: usize) {
        self.dispatch(indirect_groups(counts, offset));
    }
}

/// Reads a `VkDispatchIndirectCommand`, under the rules of `vkCmdDispatchIndirect`.
#[track_caller]
#[doc(hidden)]
pub fn indirect_groups<T: ?Sized>(counts: &Buffer<T>, offset: usize) -> [u32; 3] {
    let bytes = counts.to_bytes();
    assert!(offset.is_multiple_of(4), "the offset of an indirect dispatch must be a multiple of 4, but is {offset}");
    let Some(&[x, y, z, ..]) = bytes.get(offset..).map(|rest| rest.as_chunks().0) else {
        panic!("an indirect dispatch reads 12 bytes at offset {offset}, but the buffer has {}", bytes.len());
    };
    [x, y, z].map(u32::from_le_bytes)
}

/// Implements [`ComputeShader`] by the methods that a generated `Shader` has of its own.
#[doc(hidden)]
#[macro_export]
macro_rules! __compute_shader {
    ($shader:ty, $invocation:ty) => {
        impl $crate::generated::ComputeShader for $shader {
            fn local_size(&self) -> [u32; 3] {
                <$invocation as $crate::generated::Program>::INFO.local_size
            }

            fn bind(
                &mut self,
                _set: u32,
                _binding: u32,
                _element: u32,
                _resource: $crate::generated::Resource,
            ) -> bool {
                <$shader>::bind(self, _set, _binding, _element, _resource)
            }

            fn push_constants(&mut self, _bytes: &[u8]) {
                <$shader>::push_constants(self, _bytes)
            }

            fn dispatch_with(&self, _groups: [u32; 3], _options: &$crate::generated::Options) {
                <$shader>::dispatch_with(self, _groups, _options)
            }
        }
    };
}
