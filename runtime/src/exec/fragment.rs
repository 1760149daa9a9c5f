//! Running fragment shaders: one pixel, one quad, or a whole target.

use std::cell::Cell;
use std::fmt;

use super::ids::Ids;
use super::program::{Invoker, Program};
use super::stages::{plan, run_single};
use super::worker::{Grid, Plan};
use crate::check::Options;
use crate::check::current::{self, Group};
use crate::image::{Format, Image, Texel};
use crate::threads::Results;

/// How many pixels a thread finishes before it takes the frame's lock.
const PIXELS_PER_BATCH: usize = 256;

/// The outputs of every pixel of a render.
#[derive(Clone, PartialEq)]
pub struct Frame<Output> {
    size: [u32; 2],
    pixels: Vec<Option<Output>>,
}

impl<Output> Frame<Output> {
    /// `pixels` goes row by row from the top.
    pub(crate) fn new(size: [u32; 2], pixels: Vec<Option<Output>>) -> Self {
        Self { size, pixels }
    }

    /// The width and the height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The outputs at column `x` of row `y`, counted from the top left. `None` is a discard.
    ///
    /// # Panics
    ///
    /// If the pixel is outside the frame.
    #[track_caller]
    pub fn pixel(&self, x: u32, y: u32) -> Option<&Output> {
        let [width, height] = self.size;
        assert!(x < width && y < height, "pixel ({x}, {y}) is outside the frame of {width}×{height}");
        self.pixels[y as usize * width as usize + x as usize].as_ref()
    }

    /// Every pixel, row by row from the top. `None` is a discard.
    pub fn pixels(&self) -> impl ExactSizeIterator<Item = Option<&Output>> {
        self.pixels.iter().map(Option::as_ref)
    }

    /// One output as an image, to compare, save or sample in the next pass. Discarded pixels are zero.
    ///
    /// # Panics
    ///
    /// If the frame is empty, or texels of `format` can't be written.
    #[track_caller]
    pub fn image<T: Texel>(&self, format: Format, output: impl Fn(&Output) -> T) -> Image {
        let image = Image::new(self.size, format);
        for y in 0..self.size[1] {
            for x in 0..self.size[0] {
                if let Some(pixel) = self.pixel(x, y) {
                    image.set([x, y], output(pixel));
                }
            }
        }
        image
    }
}

impl<Output> fmt::Debug for Frame<Output> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Frame({}×{})", self.size[0], self.size[1])
    }
}

/// A plan whose subgroups have at least four invocations, since derivatives need a whole quad in one.
pub(crate) fn quad_plan<P: Program>(grid: Grid, options: &Options) -> Plan<'_> {
    Plan { min_subgroup_size: 4, ..plan::<P>(grid, options) }
}

/// Runs one pixel, whose derivatives are zero. `None` is a discard.
#[track_caller]
#[doc(hidden)]
pub fn run_fragment<P: Program>(
    shader: &P::Shader,
    main: impl Fn(&mut P) + Sync,
    input: P::Input,
    options: &Options,
) -> Option<P::Output> {
    let (output, is_discarded) = run_single(shader, main, input, options);
    (!is_discarded).then_some(output)
}

/// Runs the top left, top right, bottom left and bottom right pixels of a quad.
#[track_caller]
#[doc(hidden)]
pub fn run_quad<P: Program>(
    shader: &P::Shader,
    main: impl Fn(&mut P) + Sync,
    inputs: [P::Input; 4],
    options: &Options,
) -> [Option<P::Output>; 4] {
    let outputs = Results::new([const { None }; 4]);
    quad_plan::<P>(Grid::Indexed(4), options).execute(&|worker| {
        let invoker = Invoker::new(shader, &worker.memory, &main);
        let invoke = |ids: &Ids| {
            let (output, state) = invoker.run(inputs[ids.index as usize].clone(), ids, false);
            outputs.change(|outputs| outputs[ids.index as usize] = (!state.is_discarded()).then_some(output));
        };
        worker.run(&invoke, &mut |pending| pending.run());
    });
    outputs.finish()
}

/// A place for each pixel of a quad.
type Slots<T> = [Cell<Option<T>>; 4];

/// Runs the invocations of one quad after another.
pub(crate) struct QuadRunner<P: Program, Main> {
    invoker: Invoker<P, Main>,
    /// For each pixel that is to run, its input and whether it is a helper invocation.
    pub(crate) inputs: Slots<(P::Input, bool)>,
    /// Those of the pixels that have survived.
    pub(crate) outputs: Slots<P::Output>,
}

impl<P: Program, Main: Fn(&mut P)> QuadRunner<P, Main> {
    pub(crate) fn new(invoker: Invoker<P, Main>) -> Self {
        Self { invoker, inputs: Default::default(), outputs: Default::default() }
    }

    #[inline(always)]
    pub(crate) fn invoke(&self, ids: &Ids) {
        let Some((input, is_helper)) = self.inputs[ids.index as usize].take() else { return };
        if is_helper {
            current::mark_helper(ids.index);
        }
        let (output, state) = self.invoker.run(input, ids, is_helper);
        self.outputs[ids.index as usize].set((!is_helper && !state.is_discarded()).then_some(output));
    }
}

#[track_caller]
pub(crate) fn blank_pixels<Output>([width, height]: [u32; 2]) -> Vec<Option<Output>> {
    let mut pixels = Vec::new();
    let count = (width as usize).saturating_mul(height as usize);
    assert!(pixels.try_reserve_exact(count).is_ok(), "there isn't enough memory for a frame of {width}×{height}");
    pixels.resize_with(count, || None);
    pixels
}

/// Shades every pixel of a target once. Where the size is odd and the shader needs its neighbours,
/// helper invocations fill the quads, so `input_at` is also asked about the next column and row.
#[track_caller]
#[doc(hidden)]
pub fn render<P: Program>(
    shader: &P::Shader,
    main: impl Fn(&mut P) + Sync,
    size: [u32; 2],
    input_at: impl Fn(u32, u32) -> P::Input + Sync,
    options: &Options,
) -> Frame<P::Output> {
    let [width, height] = size;
    options.refuse_lanes(P::INFO.source);
    let pixels = Results::new(blank_pixels(size));

    quad_plan::<P>(Grid::Quads(size), options).execute(&|worker| {
        let runner = QuadRunner::new(Invoker::new(shader, &worker.memory, &main));
        let QuadRunner { inputs, outputs, .. } = &runner;
        let mut finished = Vec::new();
        let deliver = |finished: &mut Vec<(usize, P::Output)>| {
            pixels.change(|pixels| finished.drain(..).for_each(|(at, output)| pixels[at] = Some(output)));
        };
        worker.run(&|ids| runner.invoke(ids), &mut |pending| {
            let Group::Quad([left, top]) = pending.group else { unreachable!("a render's groups are quads") };
            let quad = [[left, top], [left + 1, top], [left, top + 1], [left + 1, top + 1]];
            for (input, [x, y]) in inputs.iter().zip(quad) {
                let is_helper = x >= width || y >= height;
                input.set((!is_helper || P::INFO.together).then(|| (input_at(x, y), is_helper)));
            }
            pending.run();
            for (output, [x, y]) in outputs.iter().zip(quad) {
                finished.extend(output.take().map(|output| (y as usize * width as usize + x as usize, output)));
            }
            if finished.len() >= PIXELS_PER_BATCH {
                deliver(&mut finished);
            }
        });
        deliver(&mut finished);
    });
    Frame::new(size, pixels.finish())
}
