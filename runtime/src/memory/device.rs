//! Finding and accessing the memory that a device address or a variable pointer points at.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock, Weak};

use super::access::{Access, Memory};
use super::address::{READ_ONLY, WORKGROUP_HANDLE, add_offset, split};
use super::path::Place;
use super::storage::Storage;
use super::words::Bits;
use super::workgroup;
use crate::check::Check;
use crate::race::{Class, detector};

/// The live buffers that have an address. Handles are even and never reused, so an address that overruns
/// its buffer, or outlives it, never points into another.
struct Registry {
    buffers: BTreeMap<u32, Weak<Storage>>,
    last_handle: u32,
}

static REGISTRY: RwLock<Registry> = RwLock::new(Registry { buffers: BTreeMap::new(), last_handle: 0 });

/// The address of the first byte of `storage`.
pub(super) fn register(storage: &Arc<Storage>) -> u64 {
    let handle = storage.handle.get_or_init(|| {
        let mut registry = REGISTRY.write().unwrap_or_else(PoisonError::into_inner);
        let handle = registry.last_handle + 2;
        assert!(handle < WORKGROUP_HANDLE, "this process has used up all device addresses");
        registry.last_handle = handle;
        registry.buffers.insert(handle, Arc::downgrade(storage));
        handle
    });
    u64::from(*handle) << 32
}

/// Has the race checks watch every buffer that an address can lead to.
pub(crate) fn watch_all() {
    if !detector::watches_resources() {
        return;
    }
    let registry = REGISTRY.read().unwrap_or_else(PoisonError::into_inner);
    let buffers: Vec<_> = registry.buffers.values().filter_map(Weak::upgrade).collect();
    // Dropping the last handle to one of them takes the lock.
    drop(registry);
    buffers.iter().for_each(|storage| detector::watch(Class::Buffer, storage.addresses()));
}

pub(super) fn unregister(handle: u32) {
    REGISTRY.write().unwrap_or_else(PoisonError::into_inner).buffers.remove(&handle);
}

const CACHE_SLOTS: usize = 32;

thread_local! {
    /// Recently used buffers, by handle. It is empty outside a run, so that it keeps no buffer alive.
    static CACHE: RefCell<Vec<Option<Arc<Storage>>>> = const { RefCell::new(Vec::new()) };
}

/// Caches this thread's look-ups of handles until it is dropped, so that they avoid the registry's lock.
pub(crate) struct HandleCache(Vec<Option<Arc<Storage>>>);

impl HandleCache {
    pub(crate) fn enter() -> Self {
        Self(CACHE.replace(vec![None; CACHE_SLOTS]))
    }
}

impl Drop for HandleCache {
    fn drop(&mut self) {
        CACHE.set(std::mem::take(&mut self.0));
    }
}

/// Calls `then` with the live buffer that has `handle`, if there is one.
pub(crate) fn with_storage<T>(handle: u32, then: impl FnOnce(Option<&Storage>) -> T) -> T {
    let look_up = || REGISTRY.read().unwrap_or_else(PoisonError::into_inner).buffers.get(&handle)?.upgrade();
    CACHE.with_borrow_mut(|cache| match cache.get_mut(handle as usize / 2 % CACHE_SLOTS) {
        Some(slot) => {
            if slot.as_ref().is_none_or(|storage| storage.handle.get() != Some(&handle)) {
                *slot = look_up();
            }
            then(slot.as_deref())
        }
        None => then(look_up().as_deref()),
    })
}

/// The memory that an address points at.
#[derive(Clone, Copy)]
pub struct Device(u64);

#[inline(always)]
pub fn device(address: u64) -> Device {
    Device(address)
}

impl Device {
    fn report_bad_address(self, place: &Place, address: u64) {
        let (handle, offset) = split(address);
        let last_handle = REGISTRY.read().unwrap_or_else(PoisonError::into_inner).last_handle;
        let problem = if self.0 & !READ_ONLY == 0 {
            "is reached through a null address".to_owned()
        } else if handle == 0 || handle > last_handle {
            format!("is at {address:#x}, which is in no buffer")
        } else if handle % 2 == 0 {
            format!("is at {address:#x}, in a buffer that has been dropped")
        } else if offset >= 1 << 31 {
            format!("is at {address:#x}, {} bytes before the start of a buffer", (offset as u32).wrapping_neg())
        } else {
            format!("is at {address:#x}, far past the end of a buffer")
        };
        place.report(Check::DeviceAddress, format_args!("`{place}` {problem}"));
    }
}

/// Whether the access may go ahead at `offset` of memory of `length` bytes.
fn check_range(access: &Access, offset: usize, length: usize) -> bool {
    let (place, end, alignment) = (&access.place, offset as u64 + access.bytes() as u64, access.scalar_bytes);
    if end > length as u64 {
        place.report(
            Check::DeviceAddress,
            format_args!("`{place}` is at bytes {offset}..{end} of a buffer of {length}"),
        );
        return false;
    }
    if offset & (alignment - 1) != 0 {
        let message = format_args!("`{place}` is at byte {offset} of its buffer, which is no multiple of {alignment}");
        place.report(Check::DeviceAddress, message);
    }
    true
}

impl Memory for Device {
    fn perform(&self, access: &Access) -> Bits {
        let place = &access.place;
        if !place.check_indices() {
            return Bits::default();
        }
        if self.0 & READ_ONLY != 0 && access.writes() {
            place.report(Check::ReadOnly, format_args!("`{place}` points into a read-only buffer"));
        }
        let address = add_offset(self.0, place.displacement());
        let (handle, offset) = split(address);
        let performed = if handle == WORKGROUP_HANDLE {
            workgroup::current_workgroup()
                .map(|memory| check_range(access, offset, memory.byte_len()).then(|| memory.perform_at(offset, access)))
        } else {
            with_storage(handle, |storage| {
                storage.map(|storage| {
                    check_range(access, offset, storage.length).then(|| storage.perform_at(offset, access))
                })
            })
        };
        if performed.is_none() {
            self.report_bad_address(place, address);
        }
        performed.flatten().unwrap_or_default()
    }

    fn address_of_start(&self, _: &Place) -> u64 {
        self.0
    }

    fn offset_of_start(&self) -> u64 {
        split(self.0).1 as u64
    }

    fn byte_length(&self, place: &Place) -> u64 {
        let (handle, offset) = split(self.0);
        let length = with_storage(handle, |storage| storage.map(|storage| storage.length));
        if length.is_none() {
            self.report_bad_address(place, self.0);
        }
        length.unwrap_or(0).saturating_sub(offset) as u64
    }
}
