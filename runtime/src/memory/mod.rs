//! Buffers and workgroup memory. Both are plain bytes, and every access to them is checked.

#[doc(hidden)]
pub(crate) mod access;
pub(crate) mod address;
mod atomic;
pub(crate) mod buffer;
#[doc(hidden)]
mod codec;
#[doc(hidden)]
pub(crate) mod device;
mod fast_path;
#[doc(hidden)]
mod host_layout;
#[doc(hidden)]
pub(crate) mod path;
pub(crate) mod storage;
pub(crate) mod words;
#[doc(hidden)]
pub(crate) mod workgroup;

#[doc(hidden)]
pub use atomic::{Atomic, AtomicValue};
pub use buffer::Buffer;
pub(crate) use codec::{Data, Layout, decode, encode};
pub(crate) use workgroup::{Workgroup, WorkgroupInfo};

/// What generated code calls.
pub(crate) mod support {
    // Imported as `_`, so that a shader's own type `Memory` can't shadow the trait and hide its methods.
    pub use super::access::Memory as _;
    pub use super::access::write_to_read_only;
    pub use super::address::read_only;
    pub use super::codec::{Block, Data, Element, Layout, Reader};
    pub use super::device::device;
    pub use super::host_layout::{LaidOut, StructLayout, assert_layout, size_of_field};
    pub use super::path::{Dim, Path};
    pub use super::workgroup::Workgroup;
    pub use super::{Atomic, Buffer};
    pub use crate::__data as data;
}
