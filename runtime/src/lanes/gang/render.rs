//! `render`: a gang is a tile of 4×4 or 8×4 pixels, in which each four consecutive lanes are a quad.

use std::sync::Mutex;

use super::scheduler::{GangHandle, Scheduler};
use super::simd::{self, WIDTH};
use super::state::State;
use super::tile::{LANE_OFFSETS, Pixels, StartTile, TILE_WIDTH, Tile};
use super::value::{Mask, first_lanes};
use crate::check::Options;
use crate::check::current::{self, Group, TILE_HEIGHT};
use crate::exec::fragment::{self, Frame};
use crate::exec::ids::Ids as ScalarIds;
use crate::exec::program::Program;
use crate::lanes::launch::{gang_stack, in_parallel, on_own_stack, use_lanes};

/// Shades every pixel of a target in lanes, or else as `exec` does.
#[track_caller]
pub fn render<P: Program>(
    shader: &P::Shader,
    main: impl Fn(&mut P) + Sync,
    start: StartTile<P>,
    size: [u32; 2],
    input_at: impl Fn(u32, u32) -> P::Input + Sync,
    options: &Options,
) -> Frame<P::Output> {
    let (true, Some(start)) = (use_lanes(start.is_some(), P::INFO, options), start) else {
        return fragment::render(shader, main, size, input_at, options);
    };
    options.require_fit(P::INFO.source);
    let (width, subgroup_size) = (size[0] as usize, options.chosen_subgroup_size().max(4));
    let mut pixels = fragment::blank_pixels(size);
    let bands: Vec<_> = pixels.chunks_mut((width * TILE_HEIGHT as usize).max(1)).map(Mutex::new).collect();
    in_parallel(bands.len() as u64, options, &|jobs| {
        on_own_stack(gang_stack::<P>(WIDTH), &|| {
            let (scheduler, ids) = (Scheduler::new(1, 4), ScalarIds::alone([4, 1, 1], subgroup_size));
            let handle = GangHandle::new(&scheduler, 0);
            let mut inputs: [P::Input; WIDTH] = Default::default();
            jobs.for_each(|band| {
                let top = band as u32 * TILE_HEIGHT;
                let mut band = bands[band as usize].lock().expect("only one thread takes a band");
                simd::outlined(
                    #[inline(always)]
                    || {
                        for left in (0..size[0]).step_by(TILE_WIDTH) {
                            let (present, helpers) = fill_tile::<P>(&mut inputs, [left, top], size, ids, &input_at);
                            let _tile = current::enter(Group::Tile([left, top]));
                            let mut state = State::new(&handle, false, 4, subgroup_size);
                            state.demote(Mask::from_bits(helpers));
                            let pixels = Pixels::Rendered { corner: [left, top], band: &mut band, width };
                            let (active, inputs, height) = (Mask::from_bits(present), &inputs, size[1]);
                            simd::call(start, Tile { shader, state, active, inputs, pixels, height });
                        }
                    },
                );
            });
        });
    });
    drop(bands);
    Frame::new(size, pixels)
}

/// Sets the inputs of the tile at `corner`. Returns a mask of the lanes that run, and one of the helper
/// invocations among them, which lie outside the target and only complete a quad.
#[inline(always)]
fn fill_tile<P: Program>(
    inputs: &mut [P::Input; WIDTH],
    corner: [u32; 2],
    [width, height]: [u32; 2],
    ids: ScalarIds,
    input_at: &impl Fn(u32, u32) -> P::Input,
) -> (u32, u32) {
    let mut fill = |lane: usize| {
        inputs[lane] = input_at(corner[0] + LANE_OFFSETS[0][lane], corner[1] + LANE_OFFSETS[1][lane]);
        let index = lane as u32 % 4;
        P::built_ins(&mut inputs[lane], &ScalarIds { index, local: [index, 0, 0], ..ids });
    };
    let (columns, rows) = (width - corner[0], height - corner[1]);
    if columns as usize >= TILE_WIDTH && rows >= TILE_HEIGHT {
        (0..WIDTH).for_each(fill);
        return (first_lanes(WIDTH), 0);
    }
    let (mut present, mut helpers) = (0, 0);
    for (lane, (x, y)) in LANE_OFFSETS[0].into_iter().zip(LANE_OFFSETS[1]).enumerate() {
        let is_helper = x >= columns || y >= rows;
        if !is_helper || P::INFO.together && x & !1 < columns && y & !1 < rows {
            fill(lane);
            present |= 1 << lane;
            helpers |= u32::from(is_helper) << lane;
        }
    }
    (present, helpers)
}
