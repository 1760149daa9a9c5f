//! Running C invocations together, and checking their workgroup memory for races.

use std::ffi::c_void;
use std::{panic, ptr, slice};

use shader_runtime::foreign::{self, AccessKind, Groups, Host, SwapStack};
use shader_runtime::generated::{Atomic, Ids, Workgroup};

use crate::statics::{CInfo, CSite, Text};
use crate::status::{self, OK, Status, guard, guard_quietly};

#[repr(C)]
struct COptions {
    subgroup_size: u32,
    base_workgroup: [u32; 3],
    enable: u32,
    disable: u32,
    loop_limit: u64,
}

/// `sr_workgroup`. An entry of `settled` follows the bytes for each of their words.
#[repr(C)]
struct CWorkgroup {
    bytes: *mut u8,
    size: usize,
    settled: *mut u32,
    epoch: *const u32,
    tracker: *const Workgroup,
}

#[repr(C)]
struct Launch {
    info: &'static CInfo,
    group: u32,
    size: [u32; 3],
    options: *const COptions,
    subgroup_size: u32,
    workgroup: *mut CWorkgroup,
    context: *mut c_void,
    begin_group: unsafe extern "C" fn(*mut c_void, u64),
    invoke: unsafe extern "C" fn(*mut c_void, u32, &[u32; 3]) -> Status,
    end_group: unsafe extern "C" fn(*mut c_void),
    swap_stack: Option<SwapStack>,
}

// A foreign run stays on its thread.
unsafe impl Sync for Launch {}

/// Ends a run of which C already knows the fault.
struct Faulted;

impl Host for Launch {
    fn start(&self, memory: &Workgroup) {
        let workgroup = unsafe { &mut *self.workgroup };
        if memory.epoch().get() != 0 && workgroup.size != 0 {
            workgroup.settled = unsafe { workgroup.bytes.add(workgroup.size) }.cast();
            (workgroup.epoch, workgroup.tracker) = (memory.epoch().as_ptr(), memory);
        }
    }

    fn begin_group(&self, number: u64) {
        unsafe { (self.begin_group)(self.context, number) }
    }

    #[inline(always)]
    fn invoke(&self, ids: &Ids) {
        if unsafe { (self.invoke)(self.context, ids.invocation_id(), &ids.local_invocation_id().into()) } != OK {
            panic::resume_unwind(Box::new(Faulted));
        }
    }

    fn end_group(&self) {
        unsafe { (self.end_group)(self.context) }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_run(launch: &Launch) -> Status {
    let COptions { base_workgroup, enable, disable, .. } = unsafe { launch.options.read() };
    let [x, y, _] = launch.size;
    // In the order of `sr_group`.
    let groups = [Groups::Single, Groups::Workgroups(launch.size), Groups::Pixels([x, y]), Groups::Indexed(x)];
    foreign::SWAP_STACK.set(launch.swap_stack);
    guard_quietly(|| {
        let options =
            status::options(enable, disable).subgroup_size(launch.subgroup_size).base_workgroup(base_workgroup);
        foreign::run(launch.info.get(), groups[launch.group as usize], options, launch);
    })
}

#[repr(C)]
struct CPath {
    name: Text,
    offset: u32,
    scalar_bytes: u32,
    scalars: u32,
    dimension_count: u32,
    dimensions: *const c_void,
}

/// `sr_access_kind`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
#[expect(dead_code, reason = "C makes the values")]
enum Kind {
    Load,
    Store,
    Update,
    Replace,
    Observe,
}

#[repr(C)]
struct CAccess {
    kind: Kind,
    path: &'static CPath,
    indices: *const u32,
    site: &'static CSite,
    stored: *const u8,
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
                Kind::Load => AccessKind::Read,
                Kind::Store => AccessKind::Write {
                    changes: unsafe { differ(workgroup.bytes.add(at), access.stored.add(at - offset), size) },
                },
                Kind::Update => AccessKind::Atomic(Atomic::Xor),
                Kind::Replace => AccessKind::Atomic(Atomic::Exchange),
                Kind::Observe => AccessKind::Atomic(Atomic::Load),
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
