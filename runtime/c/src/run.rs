//! Running C invocations together.

use std::panic;

use shader_runtime::Options;
use shader_runtime::foreign::{self, Groups, Host};
use shader_runtime::generated::{Ids, Workgroup};

use crate::abi::CGroup::*;
use crate::abi::Status::SR_OK;
use crate::abi::{CLaunch, Status};
use crate::status::{IS_OF_SCHEDULER, guard_quietly};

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
    // C from version 0.1.0 has a shorter struct. The header has already shared the rest of it.
    let base_workgroup = unsafe { (*launch.options).base_workgroup };
    let [x, y, _] = launch.size;
    let groups = match launch.group {
        SR_ALONE => Groups::Single,
        SR_WORKGROUP => Groups::Workgroups(launch.size),
        SR_PIXELS => Groups::Pixels([x, y]),
        SR_INDEXED => Groups::Indexed(x),
    };
    foreign::SWAP_STACK.set(launch.swap_stack);
    let status = guard_quietly(|| {
        let options = Options::current().subgroup_size(launch.subgroup_size).base_workgroup(base_workgroup);
        foreign::run(launch.info.get(), groups, options, launch);
    });
    IS_OF_SCHEDULER.set(true);
    status
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_demote(is_killed: bool) {
    foreign::demote(is_killed);
}
