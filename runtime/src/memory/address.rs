//! The bits of a device address or a variable pointer. The upper half is a *handle*, a number that
//! identifies a buffer, and the lower half is a byte offset in that buffer.

pub(super) const READ_ONLY: u64 = 1 << 62;
/// The handle that stands for the current workgroup's memory.
pub(super) const WORKGROUP_HANDLE: u32 = (1 << 30) - 2;
pub(super) const WORKGROUP_ADDRESS: u64 = (WORKGROUP_HANDLE as u64) << 32;

/// `address` plus `bytes`. The distance is clamped, so that the sum can't reach another buffer's handle.
pub(super) fn add_offset(address: u64, bytes: i64) -> u64 {
    address.wrapping_add_signed(bytes.clamp(-(1 << 32), 1 << 32))
}

/// Marks an address so that a write through it faults.
#[inline(always)]
pub fn read_only(address: u64) -> u64 {
    address | READ_ONLY
}

/// The handle and the offset.
pub(crate) fn split(address: u64) -> (u32, usize) {
    (((address & !READ_ONLY) >> 32) as u32, address as u32 as usize)
}
