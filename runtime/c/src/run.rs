//! Running C invocations together, and checking their workgroup memory for races.

use std::{panic, ptr, slice};

use shader_runtime::foreign::{self, AccessKind, Groups, Host};
use shader_runtime::generated::{Atomic, Ids, Workgroup};

use crate::abi::CAccessKind::*;
use crate::abi::CGroup::*;
use crate::abi::Status::SR_OK;
use crate::abi::{CAccess, CLaunch, COptions, CSite, CWorkgroup, Status};
use crate::status::{self, guard, guard_quietly};

// `Host` needs it, but `foreign::run` uses only the calling thread.
unsafe impl Sync for CLaunch {}

/// The panic payload that ends a run after an invocation has faulted. C already has the message.
struct Faulted;

impl Host for CLaunch {
    fn start(&self, memory: &Workgroup) {
        let workgroup = unsafe { &mut *self.workgroup };
        if memory.epoch().get() != 0 && workgroup.bytes.size != 0 {
            workgroup.settled = unsafe { workgroup.bytes.data.add(workgroup.bytes.size) }.cast();
            (workgroup.epoch, workgroup.tracker) = (memory.epoch().as_ptr(), memory);
        }
    }

    fn begin_group(&self, number: u64) {
        unsafe { (self.begin_group)(self.context, number) }
    }

    #[inline(always)]
    fn invoke(&self, ids: &Ids) {
        if unsafe { (self.invoke)(self.context, ids.invocation_id(), &ids.local_invocation_id().into()) } != SR_OK {
            panic::resume_unwind(Box::new(Faulted));
        }
    }

    fn end_group(&self) {
        unsafe { (self.end_group)(self.context) }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_run(launch: &CLaunch) -> Status {
    let COptions { base_workgroup, enable, disable, .. } = unsafe { launch.options.read() };
    let [x, y, _] = launch.size;
    let groups = match launch.group {
        SR_ALONE => Groups::Single,
        SR_WORKGROUP => Groups::Workgroups(launch.size),
        SR_PIXELS => Groups::Pixels([x, y]),
        SR_INDEXED => Groups::Indexed(x),
    };
    foreign::SWAP_STACK.set(launch.swap_stack);
    guard_quietly(|| {
        let options =
            status::options(enable, disable).subgroup_size(launch.subgroup_size).base_workgroup(base_workgroup);
        foreign::run(launch.info.get(), groups, options, launch);
    })
}

/// Whether the scalars of `size` bytes at `a` and `b` differ.
#[inline(always)]
unsafe fn differ(a: *const u8, b: *const u8, size: usize) -> bool {
    match size {
        4 => unsafe { ptr::read_unaligned(a.cast::<u32>()) != ptr::read_unaligned(b.cast()) },
        _ => unsafe { slice::from_raw_parts(a, size) != slice::from_raw_parts(b, size) },
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_track(workgroup: &CWorkgroup, access: &CAccess, offset: usize) -> Status {
    let (memory, site, path) = (unsafe { &*workgroup.tracker }, access.site.get(), access.path);
    let (size, count) = (path.scalar_bytes as usize, path.scalars as usize);
    guard(|| {
        for at in (0..count).map(|scalar| offset + scalar * size) {
            let kind = match access.kind {
                SR_LOAD => AccessKind::Read,
                SR_STORE => AccessKind::Write {
                    changes: unsafe { differ(workgroup.bytes.data.add(at), access.stored.add(at - offset), size) },
                },
                // The race check treats every read-modify-write alike.
                SR_UPDATE => AccessKind::Atomic(Atomic::Xor),
                SR_REPLACE => AccessKind::Atomic(Atomic::Exchange),
                SR_OBSERVE => AccessKind::Atomic(Atomic::Load),
            };
            if !memory.try_track(kind, at, size, site) {
                let indices = unsafe { slice::from_raw_parts(access.indices, path.dimension_count as usize) };
                foreign::check_access(memory, kind, at, size, (path.name.get(), indices), site);
            }
        }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_admit_load(workgroup: &CWorkgroup, offset: usize, size: usize, site: &CSite) -> bool {
    let memory = unsafe { &*workgroup.tracker };
    let is_admitted = memory.try_track(AccessKind::Read, offset, size, site.get());
    for word in (offset / 4..(offset + size).div_ceil(4)).filter(|&word| memory.is_settled(word)) {
        unsafe { workgroup.settled.add(word).write(memory.epoch().get()) };
    }
    is_admitted
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_admit_store(
    workgroup: &CWorkgroup,
    offset: usize,
    size: usize,
    changes: bool,
    site: &CSite,
) -> bool {
    unsafe { &*workgroup.tracker }.try_track(AccessKind::Write { changes }, offset, size, site.get())
}
