//! Barriers, and the operations of subgroups, quads and workgroups.

use shader_runtime::generated::*;

use crate::statics::{BOOL, Bytes, CStep, FLOAT, INT, Type, UINT};
use crate::status::{Status, guard};

/// `sr_group_action`.
#[derive(Clone, Copy, Debug)]
#[repr(u32)]
#[expect(dead_code, reason = "C makes the values")]
enum Action {
    SubgroupBarrier,
    SubgroupElect,
    SubgroupAll,
    SubgroupAny,
    SubgroupBallot,
    QuadAll,
    QuadAny,
    SubgroupAllEqual,
    SubgroupBroadcastFirst,
    SubgroupShuffle,
    SubgroupShuffleXor,
    SubgroupShuffleUp,
    SubgroupShuffleDown,
    SubgroupRotate,
    QuadBroadcast,
    QuadSwap,
    SubgroupReduce,
    SubgroupInclusive,
    SubgroupExclusive,
    SubgroupClustered,
    WorkgroupReduce,
    WorkgroupInclusive,
    WorkgroupExclusive,
    WorkgroupBroadcast,
    Dpdx,
    Dpdy,
    Fwidth,
    DpdxCoarse,
    DpdyCoarse,
    FwidthCoarse,
}

/// In the order of `sr_fold`.
const FOLDS: [Fold; 7] = [Fold::Add, Fold::Mul, Fold::Min, Fold::Max, Fold::And, Fold::Or, Fold::Xor];

#[repr(C)]
struct Exchange {
    action: Action,
    fold: u32,
    ty: Type,
    numbers: [u32; 2],
    value: Bytes,
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_barrier(step: &CStep) -> Status {
    guard(|| barrier(step.get()))
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_progress(step: &CStep) -> Status {
    guard(|| progress(step.get()))
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_memory_barrier() {
    memory_barrier();
}

type Operation = unsafe extern "C" fn(&mut Exchange, &CStep) -> Status;

/// Each operation is a function of its own with its guard, which this one jumps to. After a switch of
/// stacks, every frame more to return through would be a mispredicted branch.
#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_wait(exchange: &mut Exchange, step: &CStep) -> Status {
    unsafe { operation(exchange.action, exchange.ty)(exchange, step) }
}

fn operation(action: Action, ty: Type) -> Operation {
    use Action::*;
    // Each arm names the runtime's function, and how it is called with the value and the operands.
    macro_rules! dispatch {
        ($t:ty, |$own:pat_param, $fold:pat_param, $numbers:pat_param, $step:ident| $($action:ident => $result:expr,)+) => {
            match action {
                $($action => {
                    #[allow(unused_variables)]
                    unsafe extern "C" fn perform(exchange: &mut Exchange, step: &CStep) -> Status {
                        guard(|| {
                            let ($fold, $numbers, $step) = (FOLDS[exchange.fold as usize], exchange.numbers, step.get());
                            let $own = unsafe { exchange.value.read::<$t>(0) };
                            unsafe { exchange.value.write($result) }
                        })
                    }
                    perform
                })+
                _ => refuse,
            }
        };
    }
    macro_rules! shared {
        ($t:ty) => {
            dispatch! { $t, |own, fold, [number, cluster], step|
                SubgroupAllEqual => subgroup_all_equal(own, step),
                SubgroupBroadcastFirst => subgroup_broadcast_first(own, step),
                SubgroupShuffle => subgroup_shuffle(own, number, step),
                SubgroupShuffleXor => subgroup_shuffle_xor(own, number, step),
                SubgroupShuffleUp => subgroup_shuffle_up(own, number, step),
                SubgroupShuffleDown => subgroup_shuffle_down(own, number, step),
                SubgroupRotate => subgroup_rotate(own, number, cluster, step),
                QuadBroadcast => quad_broadcast(own, number, step),
                QuadSwap => quad_swap(own, number, step),
                SubgroupReduce => subgroup_reduce(fold, own, step),
                SubgroupInclusive => subgroup_inclusive(fold, own, step),
                SubgroupExclusive => subgroup_exclusive(fold, own, step),
                SubgroupClustered => subgroup_clustered(fold, own, number, step),
                WorkgroupReduce => workgroup_reduce(fold, own, step),
                WorkgroupInclusive => workgroup_inclusive(fold, own, step),
                WorkgroupExclusive => workgroup_exclusive(fold, own, step),
                WorkgroupBroadcast => workgroup_broadcast(own, number, step),
            }
        };
    }
    macro_rules! derivative {
        ($t:ty) => {
            dispatch! { $t, |own, _, _, step|
                Dpdx => dpdx(own, step),
                Dpdy => dpdy(own, step),
                Fwidth => fwidth(own, step),
                DpdxCoarse => dpdx_coarse(own, step),
                DpdyCoarse => dpdy_coarse(own, step),
                FwidthCoarse => fwidth_coarse(own, step),
            }
        };
    }
    // Zeros pad every value to four components. The commonest scalars go without them.
    match (action, ty.number, ty.bytes, ty.rows) {
        (SubgroupBarrier | SubgroupElect | SubgroupAll | SubgroupAny | SubgroupBallot | QuadAll | QuadAny, ..) => {
            dispatch! { bool, |own, _, _, step|
                SubgroupBarrier => subgroup_barrier(step),
                SubgroupElect => subgroup_elect(step),
                SubgroupAll => subgroup_all(own, step),
                SubgroupAny => subgroup_any(own, step),
                SubgroupBallot => subgroup_ballot(own, step),
                QuadAll => quad_all(own, step),
                QuadAny => quad_any(own, step),
            }
        }
        (Dpdx | Dpdy | Fwidth | DpdxCoarse | DpdyCoarse | FwidthCoarse, _, bytes, _) => match bytes {
            2 => derivative!(F16Vec4),
            4 => derivative!(Vec4),
            _ => derivative!(DVec4),
        },
        (_, INT, 4, 1) => shared!(i32),
        (_, UINT, 4, 1) => shared!(u32),
        (_, FLOAT, 4, 1) => shared!(f32),
        (_, BOOL, ..) => shared!(BVec4),
        (_, INT, 1, _) => shared!(I8Vec4),
        (_, INT, 2, _) => shared!(I16Vec4),
        (_, INT, 4, _) => shared!(IVec4),
        (_, INT, ..) => shared!(I64Vec4),
        (_, UINT, 1, _) => shared!(U8Vec4),
        (_, UINT, 2, _) => shared!(U16Vec4),
        (_, UINT, 4, _) => shared!(UVec4),
        (_, UINT, ..) => shared!(U64Vec4),
        (_, _, 2, _) => shared!(F16Vec4),
        (_, _, 4, _) => shared!(Vec4),
        _ => shared!(DVec4),
    }
}

extern "C" fn refuse(exchange: &mut Exchange, _: &CStep) -> Status {
    guard(|| unreachable!("{:?} doesn't take this type", exchange.action))
}
