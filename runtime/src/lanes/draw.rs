//! The fragments of a draw: a gang is four quads, of any primitives.

use super::render::{LANE_OFFSETS, StartTile, Tile};
use super::run::{gang_stack_bytes, in_parallel, on_own_stack, use_lanes};
use super::scheduler::{GangHandle, Scheduler};
use super::simd::{self, SetBits, WIDTH};
use super::state::State;
use super::value::Mask;
use crate::check::Options;
use crate::check::current::{self, Group, TILE};
use crate::draw::fragments::{Fragments, Quad};
use crate::draw::shaders;
use crate::draw::support::Connected;
use crate::exec::ids::Ids as ScalarIds;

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
        on_own_stack(gang_stack_bytes::<P>(), &|| {
            let (scheduler, ids) = (Scheduler::new(1, 4), ScalarIds::alone([4, 1, 1], subgroup_size));
            let handle = GangHandle::new(&scheduler, 0);
            let mut inputs: [P::Input; WIDTH] = Default::default();
            for (input, index) in inputs.iter_mut().zip((0..4).cycle()) {
                P::built_ins(input, &ScalarIds { index, local: [index, 0, 0], ..ids });
            }
            let mut outputs: [Option<P::Output>; WIDTH] = Default::default();
            let mut shade = |quads: &mut [Quad]| {
                let (mut names, mut covered) = ([quads[0].id; 4], 0);
                for (index, quad) in quads.iter().enumerate() {
                    (0..4).for_each(|pixel| P::read_inputs(&mut inputs[4 * index + pixel], &mut quad.reader(pixel)));
                    (names[index], covered) = (quad.id, covered | u32::from(quad.id.covered) << (4 * index));
                }
                let present = if P::INFO.together { !(!0 << (4 * quads.len())) } else { covered };
                let _gang = current::enter(Group::DrawnGang(names));
                simd::outlined(
                    #[inline(always)]
                    || {
                        let mut state = State::new(&handle, false, 4, subgroup_size);
                        state.demote(Mask::from_bits(present & !covered));
                        let (active, corners) = (Mask::from_bits(present), names.map(|quad| quad.corner));
                        let (inputs, outputs, width) = (&inputs, &mut outputs[..], TILE as usize);
                        simd::call(start, Tile { shader, state, active, inputs, outputs, width, corners, height });
                    },
                );
                for lane in SetBits(covered) {
                    match outputs[(LANE_OFFSETS[1][lane] * TILE + LANE_OFFSETS[0][lane]) as usize].take() {
                        Some(output) => P::write_outputs(&output, &mut quads[lane / 4].writer(lane % 4)),
                        None => quads[lane / 4].discard(lane % 4),
                    }
                }
            };
            jobs.for_each(|band| fragments.draw_band(band, WIDTH / 4, &mut shade));
        });
    });
}
