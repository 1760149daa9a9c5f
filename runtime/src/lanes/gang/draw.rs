//! The fragments of a draw: a gang has quads of any primitives.

use super::scheduler::{GangHandle, Scheduler};
use super::simd::{self, WIDTH};
use super::state::State;
use super::tile::{Pixels, QUADS, StartTile, Tile};
use super::value::{Mask, first_lanes};
use crate::check::Options;
use crate::check::current::{self, Group};
use crate::draw::fragments::Fragments;
use crate::draw::queue::Queue;
use crate::draw::shaders;
use crate::draw::support::Connected;
use crate::exec::ids::Ids as ScalarIds;
use crate::lanes::launch::{draw_bands, gang_stack, in_parallel, on_own_stack, use_lanes};

/// Shades the fragments of a draw in lanes, or else in scalar code.
pub fn shade_fragments<P: Connected>(
    shader: &P::Shader,
    main: impl Fn(&mut P) + Sync,
    start: StartTile<P>,
    fragments: &Fragments,
    options: &Options,
) {
    let (true, Some(start)) = (use_lanes(start.is_some(), P::INFO, options), start) else {
        return shaders::shade_fragments(shader, main, fragments, options);
    };
    options.require_fit(P::INFO.source);
    let (height, subgroup_size) = (fragments.height(), options.chosen_subgroup_size().max(4));
    in_parallel(fragments.bands(), options, &|jobs| {
        on_own_stack(gang_stack::<P>(WIDTH), &|| {
            let (scheduler, ids) = (Scheduler::new(1, 4), ScalarIds::alone([4, 1, 1], subgroup_size));
            let handle = GangHandle::new(&scheduler, 0);
            let mut inputs: [P::Input; WIDTH] = Default::default();
            for (input, index) in inputs.iter_mut().zip((0..4).cycle()) {
                P::built_ins(input, &ScalarIds { index, local: [index, 0, 0], ..ids });
            }
            let mut shade = |queue: &mut Queue| {
                simd::outlined(
                    #[inline(always)]
                    || {
                        for slot in (0..queue.count).step_by(QUADS) {
                            let ids = queue.ids.as_chunks::<QUADS>().0[slot / QUADS];
                            current::move_to(Group::DrawnGang(std::array::from_fn(|quad| ids[quad % QUADS])));
                            let in_use = first_lanes(4 * (queue.count - slot).min(QUADS));
                            let covered = ids.iter().rfold(0, |bits, id| bits << 4 | u32::from(id.covered)) & in_use;
                            let present = if P::INFO.together { in_use } else { covered };
                            let mut state = State::new(&handle, false, 4, subgroup_size);
                            state.demote(Mask::from_bits(present & !covered));
                            let (active, pixels) = (Mask::from_bits(present), Pixels::Drawn(queue, slot));
                            simd::call(start, Tile { shader, state, active, inputs: &inputs, pixels, height });
                        }
                    },
                );
            };
            let _gangs = current::enter(Group::Alone);
            draw_bands(fragments, jobs, &mut shade);
        });
    });
}
