//! `render`: a gang is a tile of 4×4 pixels, in which each four consecutive lanes are a quad.

use std::sync::Mutex;

use super::run::{gang_stack_bytes, in_parallel, on_own_stack, use_lanes};
use super::scheduler::{GangHandle, Scheduler};
use super::simd::{self, WIDTH, Words};
use super::state::State;
use super::value::{Lanes, Mask, Uniform, Varied, Varying, splat, zero};
use crate::check::Options;
use crate::check::current::{self, Group, TILE};
use crate::exec::fragment::{self, Frame};
use crate::exec::ids::{Ids as ScalarIds, Window};
use crate::exec::program::Program;
use crate::math::{Vec4, Vector4, convert, equal};

/// The column of each lane in its tile, and the row.
pub(super) const LANE_OFFSETS: [[u32; WIDTH]; 2] = {
    let (mut places, mut lane) = ([[0; WIDTH]; 2], 0);
    while lane < WIDTH {
        [places[0][lane], places[1][lane]] = current::offset_in_tile(lane as u32);
        lane += 1;
    }
    places
};

// The generated function that shades a tile. It is `unsafe` only because `vectorized!` gives it
// `#[target_feature]`.
pub(super) type StartTile<P> = Option<unsafe fn(Tile<P>)>;

/// What generated code needs to shade four quads. In a render they are a tile of 4×4 pixels.
pub struct Tile<'a, P: Program> {
    pub shader: &'a P::Shader,
    pub state: State<'a>,
    pub active: Mask,
    /// Each lane's input, with every built-in set except `FragCoord`.
    pub(super) inputs: &'a [P::Input; WIDTH],
    /// The rows that get the outputs, from the tile's first column on, and how long each is.
    pub(super) outputs: &'a mut [Option<P::Output>],
    pub(super) width: usize,
    /// The top left pixel of each quad.
    pub(super) corners: [[u32; 2]; 4],
    /// Of the target.
    pub(super) height: u32,
}

impl<P: Program> Tile<'_, P> {
    /// One input of every pixel.
    #[inline(always)]
    pub fn input<T: Uniform>(&self, field: impl Fn(&P::Input) -> T) -> Varying<T> {
        let mut values = zero::<T>();
        for (lane, input) in self.inputs.iter().enumerate() {
            values.set_lane(lane, field(input));
        }
        values
    }

    #[inline(always)]
    pub fn frag_coord(&self, given: Varying<Vec4>) -> Varying<Vec4> {
        self.frag_coord_in(Window::VULKAN, given)
    }

    /// As the scalar `Ids::frag_coord_in`.
    #[inline(always)]
    pub fn frag_coord_in(&self, window: Window, given: Varying<Vec4>) -> Varying<Vec4> {
        let ([left, top], down) = window.axes(self.height);
        let pixel = |axis: usize| std::array::from_fn(|lane| self.corners[lane / 4][axis] + (lane as u32 >> axis & 1));
        let (x, y) = (Lanes::<u32>(Words::from_array(pixel(0))), Lanes::<u32>(Words::from_array(pixel(1))));
        let w = equal(given.w, splat(0.0_f32)).choose(splat(1.0_f32), given.w);
        Vector4::new(convert::<Lanes<f32>>(x) + left, convert::<Lanes<f32>>(y) * down + top, given.z, w)
    }

    /// Stores the outputs of the pixels that survived.
    #[inline(always)]
    pub fn finish(&mut self, survivors: Mask, output: impl Fn(usize) -> P::Output) {
        let survivors = survivors.bits();
        for (lane, (x, y)) in LANE_OFFSETS[0].into_iter().zip(LANE_OFFSETS[1]).enumerate() {
            if survivors >> lane & 1 != 0 {
                self.outputs[y as usize * self.width + x as usize] = Some(output(lane));
            }
        }
    }
}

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
    let bands: Vec<_> = pixels.chunks_mut((width * TILE as usize).max(1)).map(Mutex::new).collect();
    in_parallel(bands.len() as u64, options, &|jobs| {
        on_own_stack(gang_stack_bytes::<P>(), &|| {
            let (scheduler, ids) = (Scheduler::new(1, 4), ScalarIds::alone([4, 1, 1], subgroup_size));
            let handle = GangHandle::new(&scheduler, 0);
            let mut inputs: [P::Input; WIDTH] = Default::default();
            jobs.for_each(|band| {
                let top = band as u32 * TILE;
                let mut band = bands[band as usize].lock().expect("only one thread takes a band");
                simd::outlined(
                    #[inline(always)]
                    || {
                        for left in (0..size[0]).step_by(TILE as usize) {
                            let (present, helpers) = fill_tile::<P>(&mut inputs, [left, top], size, ids, &input_at);
                            let _tile = current::enter(Group::Tile([left, top]));
                            let mut state = State::new(&handle, false, 4, subgroup_size);
                            state.demote(Mask::from_bits(helpers));
                            let (active, outputs) = (Mask::from_bits(present), &mut band[left as usize..]);
                            let corners = [[left, top], [left + 2, top], [left, top + 2], [left + 2, top + 2]];
                            let (inputs, height) = (&inputs, size[1]);
                            simd::call(start, Tile { shader, state, active, inputs, outputs, width, corners, height });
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
    if columns >= TILE && rows >= TILE {
        (0..WIDTH).for_each(fill);
        return (!(!0 << WIDTH), 0);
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
