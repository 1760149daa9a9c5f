//! Giving C's accesses to the race checks.

use std::slice;

use shader_runtime::foreign::{self, Access, Action};
use shader_runtime::generated::{Atomic, Image, fence, may_write, memory_barrier};

use crate::abi::CAccessKind::*;
use crate::abi::{CAccess, CBuffer, CSite, CWorkgroup, Status};
use crate::statics;
use crate::status::guard;

/// Gives `track` each scalar of an access to `bytes`, with its distance from there.
unsafe fn each_scalar(access: &CAccess, bytes: *const u8, track: impl Fn(&Access, usize)) -> Status {
    let (site, path, size) = (access.site.get(), access.path, access.path.scalar_bytes as usize);
    let indices = unsafe { slice::from_raw_parts(access.indices, path.dimension_count as usize) };
    let action = match access.kind {
        SR_LOAD => Action::Read,
        SR_STORE => Action::Write,
        // The race checks treat every read-modify-write alike.
        SR_UPDATE => Action::Atomic(Atomic::Xor),
        SR_REPLACE => Action::Atomic(Atomic::Exchange),
        SR_OBSERVE => Action::Atomic(Atomic::Load),
    };
    guard(|| {
        for at in (0..path.scalars as usize).filter(|&scalar| !site.discards(scalar)).map(|scalar| scalar * size) {
            let scalar = |start: *const u8| unsafe { slice::from_raw_parts(start.add(at), size) };
            let changes = if access.stored.is_null() {
                access.kind != SR_OBSERVE
            } else {
                scalar(bytes) != scalar(access.stored)
            };
            track(&Access { action, changes, size, name: path.name.get(), indices, site }, at);
        }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_track(workgroup: &CWorkgroup, access: &CAccess, offset: usize) -> Status {
    let memory = unsafe { &*workgroup.tracker };
    unsafe {
        each_scalar(access, workgroup.bytes.data.add(offset), |it, at| it.track_in_workgroup(memory, offset + at))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_track_buffer(access: &CAccess, bytes: *const u8) -> Status {
    unsafe { each_scalar(access, bytes, |scalar, at| scalar.track_in_buffer(bytes.addr() + at)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_admit_load(workgroup: &CWorkgroup, offset: usize, size: usize, site: &CSite) -> bool {
    let memory = unsafe { &*workgroup.tracker };
    let (part, count) = if (offset | size) & 3 == 0 { (4, size / 4) } else { (size, 1) };
    let is_admitted = memory.try_track_read(offset, part, count, site.get());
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
    unsafe { &*workgroup.tracker }.try_track_write(offset, size, changes, site.get())
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_may_write(buffer: &CBuffer) {
    foreign::may_write(buffer.data.addr()..buffer.data.addr().saturating_add(buffer.size));
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_may_write_image(image: Option<&Image>) {
    image.into_iter().for_each(|image| may_write(image));
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_fence(semantics: u32) {
    fence(statics::semantics(semantics));
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_memory_barrier() {
    memory_barrier();
}
