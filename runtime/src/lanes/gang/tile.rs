//! How the lanes code of a fragment shader gets its inputs and gives its outputs. Each four lanes are a quad.

use std::array::from_fn;

use super::simd::{WIDTH, Words};
use super::state::State;
use super::value::{Components, Lanes, Mask, Uniform, Varied, Varying, first_lanes, splat, zero};
use crate::check::current;
use crate::draw::ports::PortValue;
use crate::draw::queue::Queue;
use crate::exec::ids::Window;
use crate::exec::program::Program;
use crate::math::{Vec4, Vector4, convert, equal};

pub(super) const QUADS: usize = WIDTH / 4;
pub(super) const TILE_WIDTH: usize = WIDTH / current::TILE_HEIGHT as usize;

/// The column of each lane in its tile, and the row.
pub(super) const LANE_OFFSETS: [[u32; WIDTH]; 2] = {
    let (mut places, mut lane) = ([[0; WIDTH]; 2], 0);
    while lane < WIDTH {
        [places[0][lane], places[1][lane]] = current::offset_in_tile(lane as u32);
        lane += 1;
    }
    places
};

/// The inverse: the lane at each place of the tile.
const LANES_IN_ROWS: [[usize; TILE_WIDTH]; 4] = {
    let (mut rows, mut lane) = ([[0; TILE_WIDTH]; 4], 0);
    while lane < WIDTH {
        rows[LANE_OFFSETS[1][lane] as usize][LANE_OFFSETS[0][lane] as usize] = lane;
        lane += 1;
    }
    rows
};

// The generated function that shades a tile. It is `unsafe` only because `vectorized!` gives it
// `#[target_feature]`.
pub(super) type StartTile<P> = Option<unsafe fn(Tile<P>)>;

/// What generated code needs to shade the quads of a gang.
pub struct Tile<'a, P: Program> {
    pub shader: &'a P::Shader,
    pub state: State<'a>,
    pub active: Mask,
    /// Each lane's input, with every built-in set except `FragCoord`. In a draw, the ports are still missing.
    pub(super) inputs: &'a [P::Input; WIDTH],
    pub(super) pixels: Pixels<'a, P::Output>,
    /// Of the target.
    pub(super) height: u32,
}

pub(super) enum Pixels<'a, Output> {
    /// A tile, with its top left pixel and the rows of the frame that they lie in.
    Rendered { corner: [u32; 2], band: &'a mut [Option<Output>], width: usize },
    /// The quads in the slots of a queue, from this one on.
    Drawn(&'a mut Queue, usize),
}

impl<P: Program> Tile<'_, P> {
    /// One input of every pixel, as far as it isn't a port of a draw.
    #[inline(always)]
    pub fn input<T: Uniform>(&self, field: impl Fn(&P::Input) -> T) -> Varying<T> {
        if let Pixels::Drawn(..) = self.pixels { splat(field(&self.inputs[0])) } else { self.id(field) }
    }

    /// An input that differs from lane to lane in a draw too.
    #[inline(always)]
    pub fn id<T: Uniform>(&self, field: impl Fn(&P::Input) -> T) -> Varying<T> {
        let mut values = zero::<T>();
        for (lane, input) in self.inputs.iter().enumerate() {
            values.set_lane(lane, field(input));
        }
        values
    }

    /// In a draw, sets the port that starts at `word`.
    #[inline(always)]
    pub fn read_port<V: Components<Uniform: PortValue>>(&self, word: usize, port: &mut V) {
        let Pixels::Drawn(ref queue, slot) = self.pixels else { return };
        if V::Uniform::TYPE.is_as_in_words() {
            for index in 0..V::COUNT {
                let words = bytemuck::cast(queue.inputs[word + index].as_chunks::<QUADS>().0[slot / QUADS]);
                port.set_component(index, Lanes::wrap(Words::from_array(words)));
            }
        } else {
            (0..WIDTH).for_each(|lane| port.set_lane(lane, PortValue::read(&mut queue.reader(word, 4 * slot + lane))));
        }
    }

    #[inline(always)]
    pub fn write_port<V: Components<Uniform: PortValue>>(&mut self, word: usize, port: V) {
        let Pixels::Drawn(ref mut queue, slot) = self.pixels else { return };
        if V::Uniform::TYPE.is_as_in_words() {
            for index in 0..V::COUNT {
                queue.outputs[word + index].as_chunks_mut::<QUADS>().0[slot / QUADS] =
                    bytemuck::cast(*port.component(index).to_words()[0].as_array());
            }
        } else {
            (0..WIDTH).for_each(|lane| queue.writer(word, 4 * slot + lane).write(port.lane(lane)));
        }
    }

    #[inline(always)]
    pub fn frag_coord(&self, given: Varying<Vec4>) -> Varying<Vec4> {
        self.frag_coord_in(Window::VULKAN, given)
    }

    /// As the scalar `Ids::frag_coord_in`.
    #[inline(always)]
    pub fn frag_coord_in(&self, window: Window, given: Varying<Vec4>) -> Varying<Vec4> {
        let ([left, top], down) = window.axes(self.height);
        let (x, y) = (self.coordinates(0), self.coordinates(1));
        let w = equal(given.w, splat(0.0_f32)).choose(splat(1.0_f32), given.w);
        Vector4::new(convert::<Lanes<f32>>(x) + left, convert::<Lanes<f32>>(y) * down + top, given.z, w)
    }

    #[inline(always)]
    fn coordinates(&self, axis: usize) -> Lanes<u32> {
        match &self.pixels {
            Pixels::Rendered { corner, .. } => Lanes::<u32>(Words::from_array(LANE_OFFSETS[axis])) + corner[axis],
            Pixels::Drawn(queue, slot) => Lanes(Words::from_array(from_fn(|lane| {
                queue.ids[slot + lane / 4].corner[axis] + (lane as u32 >> axis & 1)
            }))),
        }
    }

    /// Keeps the outputs of the pixels that survived. A draw has them already, from its ports.
    #[inline(always)]
    pub fn finish(&mut self, survivors: Mask, output: impl Fn(usize) -> P::Output) {
        let survivors = survivors.bits();
        match &mut self.pixels {
            Pixels::Drawn(queue, slot) => {
                (0..QUADS).for_each(|quad| queue.keep(*slot + quad, (survivors >> (4 * quad)) as u8))
            }
            Pixels::Rendered { corner, band, width } if survivors == first_lanes(WIDTH) => {
                for (y, lanes) in LANES_IN_ROWS.iter().enumerate() {
                    let row = &mut band[y * *width + corner[0] as usize..][..lanes.len()];
                    for x in 0..lanes.len() {
                        row[x] = Some(output(lanes[x]));
                    }
                }
            }
            Pixels::Rendered { corner, band, width } => {
                for (lane, (x, y)) in LANE_OFFSETS[0].into_iter().zip(LANE_OFFSETS[1]).enumerate() {
                    if survivors >> lane & 1 != 0 {
                        band[y as usize * *width + corner[0] as usize + x as usize] = Some(output(lane));
                    }
                }
            }
        }
    }
}
