//! Barriers, and the operations of subgroups, quads and workgroups.

use shader_runtime::generated::*;

use crate::abi::CNumber::*;
use crate::abi::{CExchange, CGroupAction, CStep, CType, Status};
use crate::status::guard;

#[unsafe(no_mangle)]
extern "C" fn sr_library_barrier(step: &CStep) -> Status {
    guard(|| barrier(step.get()))
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_progress(step: &CStep) -> Status {
    guard(|| progress(step.get()))
}

type Operation = unsafe extern "C" fn(&mut CExchange, &CStep) -> Status;

/// Each operation is a separate function with its own `guard`, and this one tail-calls it. After a switch
/// of stacks, every further frame to return through would cost a misprediction.
#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_wait(exchange: &mut CExchange, step: &CStep) -> Status {
    unsafe { operation(exchange.action, exchange.r#type)(exchange, step) }
}

fn operation(action: CGroupAction, ty: CType) -> Operation {
    use CGroupAction::*;
    // Each arm names the runtime's function, and how it is called with the value and the operands.
    macro_rules! dispatch {
        ($t:ty, |$own:pat_param, $fold:pat_param, $numbers:pat_param, $step:ident| $($action:ident => $result:expr,)+) => {
            match action {
                $($action => {
                    #[allow(unused_variables)]
                    unsafe extern "C" fn perform(exchange: &mut CExchange, step: &CStep) -> Status {
                        guard(|| {
                            let ($fold, $numbers, $step) = (exchange.fold.get(), exchange.numbers, step.get());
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
    macro_rules! on_values {
        ($t:ty) => {
            dispatch! { $t, |own, fold, [number, cluster], step|
                SR_SUBGROUP_ALL_EQUAL => subgroup_all_equal(own, step),
                SR_DRAW_ALL_EQUAL => draw_all_equal(own, step),
                SR_SUBGROUP_BROADCAST_FIRST => subgroup_broadcast_first(own, step),
                SR_SUBGROUP_SHUFFLE => subgroup_shuffle(own, number, step),
                SR_SUBGROUP_SHUFFLE_XOR => subgroup_shuffle_xor(own, number, step),
                SR_SUBGROUP_SHUFFLE_UP => subgroup_shuffle_up(own, number, step),
                SR_SUBGROUP_SHUFFLE_DOWN => subgroup_shuffle_down(own, number, step),
                SR_SUBGROUP_ROTATE => subgroup_rotate(own, number, cluster, step),
                SR_QUAD_BROADCAST => quad_broadcast(own, number, step),
                SR_QUAD_SWAP => quad_swap(own, number, step),
                SR_SUBGROUP_REDUCE => subgroup_reduce(fold, own, step),
                SR_SUBGROUP_INCLUSIVE => subgroup_inclusive(fold, own, step),
                SR_SUBGROUP_EXCLUSIVE => subgroup_exclusive(fold, own, step),
                SR_SUBGROUP_CLUSTERED => subgroup_clustered(fold, own, number, step),
                SR_WORKGROUP_REDUCE => workgroup_reduce(fold, own, step),
                SR_WORKGROUP_INCLUSIVE => workgroup_inclusive(fold, own, step),
                SR_WORKGROUP_EXCLUSIVE => workgroup_exclusive(fold, own, step),
                SR_WORKGROUP_BROADCAST => workgroup_broadcast(own, number, step),
            }
        };
    }
    macro_rules! derivative {
        ($t:ty) => {
            dispatch! { $t, |own, _, _, step|
                SR_DPDX => dpdx(own, step),
                SR_DPDY => dpdy(own, step),
                SR_FWIDTH => fwidth(own, step),
                SR_DPDX_COARSE => dpdx_coarse(own, step),
                SR_DPDY_COARSE => dpdy_coarse(own, step),
                SR_FWIDTH_COARSE => fwidth_coarse(own, step),
            }
        };
    }
    // C pads every value with zeros to four components, so one vector type serves all lengths. The
    // commonest scalars have their own, faster versions.
    match (action, ty.number, ty.bytes, ty.rows) {
        (
            SR_SUBGROUP_BARRIER | SR_SUBGROUP_ELECT | SR_SUBGROUP_ALL | SR_SUBGROUP_ANY | SR_SUBGROUP_BALLOT
            | SR_QUAD_ALL | SR_QUAD_ANY,
            ..,
        ) => {
            dispatch! { bool, |own, _, _, step|
                SR_SUBGROUP_BARRIER => subgroup_barrier(step),
                SR_SUBGROUP_ELECT => subgroup_elect(step),
                SR_SUBGROUP_ALL => subgroup_all(own, step),
                SR_SUBGROUP_ANY => subgroup_any(own, step),
                SR_SUBGROUP_BALLOT => subgroup_ballot(own, step),
                SR_QUAD_ALL => quad_all(own, step),
                SR_QUAD_ANY => quad_any(own, step),
            }
        }
        (SR_DPDX | SR_DPDY | SR_FWIDTH | SR_DPDX_COARSE | SR_DPDY_COARSE | SR_FWIDTH_COARSE, _, bytes, _) => {
            match bytes {
                2 => derivative!(F16Vec4),
                4 => derivative!(Vec4),
                _ => derivative!(DVec4),
            }
        }
        (_, SR_INT, 4, 1) => on_values!(i32),
        (_, SR_UINT, 4, 1) => on_values!(u32),
        (_, SR_FLOAT, 4, 1) => on_values!(f32),
        (_, SR_BOOL, ..) => on_values!(BVec4),
        (_, SR_INT, 1, _) => on_values!(I8Vec4),
        (_, SR_INT, 2, _) => on_values!(I16Vec4),
        (_, SR_INT, 4, _) => on_values!(IVec4),
        (_, SR_INT, ..) => on_values!(I64Vec4),
        (_, SR_UINT, 1, _) => on_values!(U8Vec4),
        (_, SR_UINT, 2, _) => on_values!(U16Vec4),
        (_, SR_UINT, 4, _) => on_values!(UVec4),
        (_, SR_UINT, ..) => on_values!(U64Vec4),
        (_, _, 2, _) => on_values!(F16Vec4),
        (_, _, 4, _) => on_values!(Vec4),
        _ => on_values!(DVec4),
    }
}

extern "C" fn refuse(exchange: &mut CExchange, _: &CStep) -> Status {
    guard(|| unreachable!("{:?} doesn't take this type", exchange.action))
}
