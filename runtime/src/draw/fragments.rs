//! The fragment stage: from primitives to quads that are ready to be shaded.
//!
//! Each layer of the framebuffer is cut into *bands* of rows. One thread draws all of a band's primitives in their
//! order, so the picture doesn't depend on the threads.

use std::ops::Range;

use super::assembly::Assembly;
use super::coverage::{self, Rect};
use super::fragment_state::FragmentState;
use super::ports::word_count;
use super::quad::{Quad, four};
use super::queue::{self, Queue, Row};
use super::setup::{Polygon, Setup};
use super::tile::Tile;
use super::varyings::{Gradients, Surface};
use crate::check::current::{DrawnQuad, PrimitiveId};

/// It is even, so that no quad lies in two bands.
const BAND_ROWS: i64 = 32;

struct Band {
    layer: usize,
    /// The pixels that its primitives may cover.
    bounds: Rect,
    primitives: Vec<PrimitiveId>,
}

/// The primitives of some instances, whose vertices have been shaded.
#[doc(hidden)]
pub struct Fragments<'a> {
    state: &'a FragmentState<'a>,
    setup: Setup<'a>,
    assembly: &'a Assembly,
    first_instance: u32,
    /// Those that have any primitives.
    bands: Vec<Band>,
}

/// Runs the fragment shader on all the quads of a queue.
pub(crate) type Shade<'a> = &'a mut dyn FnMut(&mut Queue);

/// The memory that a thread draws its bands in.
pub(crate) struct Scratch {
    tile: Tile,
    polygons: Vec<Polygon>,
    /// Those of one polygon.
    quads: Vec<Quad>,
    queue: Box<Queue>,
    weights: Box<[Row; 2]>,
}

impl<'a> Fragments<'a> {
    pub(super) fn new(
        state: &'a FragmentState<'a>,
        setup: Setup<'a>,
        assembly: &'a Assembly,
        instances: Range<u32>,
    ) -> Result<Self, String> {
        let fragments = Fragments { state, setup, assembly, first_instance: instances.start, bands: Vec::new() };
        let per_layer = state.framebuffer.size[1].div_ceil(BAND_ROWS as u32) as usize;
        let (mut bands, mut polygons) = (Vec::<Option<Band>>::new(), Vec::new());
        for instance in instances {
            for index in 0..assembly.primitives.len() as u32 {
                let id = PrimitiveId { index, instance };
                fragments.setup.polygons(fragments.vertices_of(id), &mut polygons);
                for polygon in &polygons {
                    let whole = Rect::around(&polygon.outline).within(&state.framebuffer.bounds);
                    if whole.is_empty() {
                        continue;
                    }
                    let layer = fragments.layer_of(id)?;
                    if bands.len() <= layer * per_layer {
                        bands.resize_with((layer + 1) * per_layer, || None);
                    }
                    for number in whole.top / BAND_ROWS..(whole.bottom - 1) / BAND_ROWS + 1 {
                        let bounds =
                            Rect { top: number * BAND_ROWS, bottom: (number + 1) * BAND_ROWS, ..whole }.within(&whole);
                        let band = &mut bands[layer * per_layer + number as usize];
                        let band = band.get_or_insert_with(|| Band { layer, bounds, primitives: Vec::new() });
                        band.bounds = band.bounds.joined(&bounds);
                        if band.primitives.last() != Some(&id) {
                            band.primitives.push(id);
                        }
                    }
                }
            }
        }
        Ok(Fragments { bands: bands.into_iter().flatten().collect(), ..fragments })
    }

    #[inline(always)]
    fn vertices_of(&self, PrimitiveId { index, instance }: PrimitiveId) -> [usize; 3] {
        let first = (instance - self.first_instance) as usize * self.assembly.indices.len();
        let [a, b, c] = self.assembly.primitives[index as usize];
        [first + a as usize, first + b as usize, first + c as usize]
    }

    /// The primitive's first vertex picks it, and also the viewport.
    #[inline]
    fn layer_of(&self, id @ PrimitiveId { index, instance }: PrimitiveId) -> Result<usize, String> {
        let FragmentState { layer, viewport_index, ref framebuffer, .. } = *self.state;
        let output = |word: usize| self.setup.vertices.outputs(self.vertices_of(id)[0])[word].to_bits();
        let (what, number, count) = match (layer.map_or(0, output), viewport_index.map_or(0, output)) {
            (layer, _) if layer >= framebuffer.layers => ("layer", layer, framebuffer.layers),
            (_, viewport @ 1..) => ("viewport", viewport, 1),
            (layer, _) => return Ok(layer as usize),
        };
        let number = number.cast_signed();
        Err(format!("primitive {index} of instance {instance} goes to {what} {number}, but the draw has only {count}"))
    }

    pub(crate) fn bands(&self) -> u64 {
        self.bands.len() as u64
    }

    pub(crate) fn height(&self) -> u32 {
        self.state.framebuffer.size[1]
    }

    pub(crate) fn scratch(&self) -> Scratch {
        let queue = Queue::new(word_count(self.state.ports.inputs), word_count(self.state.ports.outputs)).into();
        Scratch {
            tile: Tile::default(),
            polygons: Vec::new(),
            quads: Vec::new(),
            queue,
            weights: [Queue::BLANK_ROW; 2].into(),
        }
    }

    pub(super) fn draw_band(&self, band: u64, scratch: &mut Scratch, shade: Shade) {
        self.draw_band_inlined::<false>(band, scratch, shade);
    }

    /// An optimised build inlines most of its work, so that lanes can compile it for their instructions. `FUSED` says
    /// that those have a fused multiply-add.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn draw_band_inlined<const FUSED: bool>(&self, band: u64, scratch: &mut Scratch, shade: Shade) {
        let (Band { layer, bounds, primitives }, state) = (&self.bands[band as usize], self.state);
        let (Scratch { tile, polygons, quads, queue, weights }, Setup { vertices, clipper, .. }) =
            (scratch, &self.setup);
        tile.load(&state.planes, *layer, bounds);
        quads.resize(quads.len().max(tile.count()), Quad::default());
        for &primitive in primitives {
            let [a, b, c] = self.vertices_of(primitive);
            let outputs = [vertices.outputs(a), vertices.outputs(b), vertices.outputs(c)];
            self.setup.polygons([a, b, c], polygons);
            for polygon in &*polygons {
                let gradients = &mut Gradients::of(polygon);
                gradients.at_origin[3] += state.depth_stencil.bias(polygon, gradients);
                let surface = Surface { polygon, gradients, primitive, outputs, w: clipper.w() };
                let mut quads = self.rasterize(&surface, bounds, tile, quads);
                while !quads.is_empty() {
                    let first = queue.count;
                    quads = self.enqueue(primitive, quads, queue);
                    state.varyings.interpolate(&surface, queue, first, weights);
                    // In a critical section the fragments of a pixel take turns, so they mustn't share a gang.
                    if queue.count == queue::LENGTH || state.ports.is_interlocked {
                        shade(queue);
                        state.merge::<FUSED>(queue, tile);
                    }
                }
            }
        }
        shade(queue);
        state.merge::<FUSED>(queue, tile);
        tile.store(&state.planes, *layer, bounds);
    }

    /// Fills the start of `quads` with those of a polygon, after the early tests, and gives that start.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn rasterize<'q>(&self, surface: &Surface, bounds: &Rect, tile: &mut Tile, quads: &'q mut [Quad]) -> &'q [Quad] {
        let (Surface { polygon: &Polygon { ref outline, is_front, .. }, gradients, .. }, mut count) = (*surface, 0);
        let depth_stencil = &self.state.depth_stencil;
        coverage::for_each_quad(
            outline,
            &Rect::around(outline).within(bounds),
            #[inline(always)]
            |corner, covered| {
                let (quad, number) = (&mut quads[count], tile.number(corner));
                *quad = Quad { values: gradients.at(corner), corner, number, covered, is_front, ..*quad };
                let depths = gradients.in_quad(quad, 3);
                quad.depths = four!(pixel => depth_stencil.clamp(depths[pixel]));
                count += 1;
            },
        );
        if self.state.tests_early {
            depth_stencil.test(tile, &mut quads[..count], None);
        }
        &quads[..count]
    }

    /// Adds the quads that have fragments until the queue is full, and gives the rest.
    #[inline(always)]
    fn enqueue<'q>(&self, primitive: PrimitiveId, mut quads: &'q [Quad], queue: &mut Queue) -> &'q [Quad] {
        let (mut slot, is_interlocked) = (queue.count, self.state.ports.is_interlocked);
        while let ([quad @ Quad { corner, covered, .. }, others @ ..], ..queue::LENGTH) = (quads, slot) {
            queue.ids[slot] = DrawnQuad { corner: *corner, primitive, covered: *covered, is_interlocked };
            (queue.quads[slot], slot, quads) = (*quad, slot + (*covered != 0) as usize, others);
        }
        queue.count = slot;
        quads
    }
}
