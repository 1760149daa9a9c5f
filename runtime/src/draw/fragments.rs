//! The fragment stage: from primitives to quads that are ready to be shaded.
//!
//! Each layer of the framebuffer is cut into *bands* of rows. One thread draws all of a band's primitives in their
//! order, so the picture doesn't depend on the threads.

use std::ops::Range;

use super::assembly::Assembly;
use super::batch::Batch;
use super::coverage::{self, CoveredQuad, Rect};
use super::fragment_state::FragmentState;
use super::ports::word_count;
use super::quad::{Quad, four};
use super::setup::{Polygon, Setup};
use super::tile::{Tile, TileQuads};
use super::varyings::{Differences, Gradients, Surface};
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

/// Runs the fragment shader on a batch.
pub(crate) type Shade<'a, const QUADS: usize> = &'a mut dyn FnMut(&mut Batch<QUADS>);

/// The memory that a thread draws its bands in.
pub(crate) struct Scratch<const QUADS: usize> {
    batch: Batch<QUADS>,
    tile: Tile,
    polygons: Vec<Polygon>,
    covered: Vec<CoveredQuad>,
    smooth: Box<[Differences]>,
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

    pub(crate) fn scratch<const QUADS: usize>(&self) -> Scratch<QUADS> {
        let [inputs, outputs] = [self.state.ports.inputs, self.state.ports.outputs].map(word_count);
        let (batch, smooth) = (Batch::new(inputs, outputs), vec![Differences::default(); inputs].into());
        Scratch { batch, tile: Tile::default(), polygons: Vec::new(), covered: Vec::new(), smooth }
    }

    /// Draws one band, and has `shade` run the fragment shader on one quad at a time.
    pub(super) fn draw_band(&self, band: u64, scratch: &mut Scratch<1>, shade: Shade<1>) {
        self.draw_band_inlined(band, scratch, shade);
    }

    /// The same for any number of quads. An optimised build inlines all its work, so that lanes can compile it for
    /// their instructions.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn draw_band_inlined<const QUADS: usize>(
        &self,
        band: u64,
        scratch: &mut Scratch<QUADS>,
        shade: Shade<QUADS>,
    ) {
        let (Band { layer, bounds, primitives }, state) = (&self.bands[band as usize], self.state);
        let Scratch { batch, tile, polygons, covered, smooth } = scratch;
        let quads = &mut tile.load(&state.planes, *layer, bounds);
        covered.resize(covered.len().max(quads.count()), CoveredQuad::default());
        for &id in primitives {
            let vertices @ [a, b, c] = self.vertices_of(id);
            let outputs =
                [self.setup.vertices.outputs(a), self.setup.vertices.outputs(b), self.setup.vertices.outputs(c)];
            self.setup.polygons(vertices, polygons);
            for polygon @ &Polygon { is_front, sprite, .. } in &*polygons {
                let (bounds, mut gradients) = (Rect::around(&polygon.outline).within(bounds), Gradients::of(polygon));
                gradients.at_origin[3] += state.depth_stencil.bias(polygon, &gradients);
                let covered = coverage::quads_of(
                    &polygon.outline,
                    &bounds,
                    covered,
                    #[inline(always)]
                    |corner| gradients.at(corner),
                );
                if !covered.is_empty() {
                    state.varyings.prepare(outputs, smooth);
                    let w = [self.setup.clipper.w(outputs[1]), self.setup.clipper.w(outputs[2])];
                    let surface = Surface { outputs, smooth, w, primitive: id, is_front, sprite };
                    self.draw_quads((&gradients, &surface), covered, batch, quads, shade);
                }
            }
        }
        if batch.count > 0 {
            shade(batch);
            state.merge(batch, quads);
        }
        tile.store(&state.planes, *layer, bounds);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn draw_quads<const QUADS: usize>(
        &self,
        (gradients, surface): (&Gradients, &Surface),
        mut quads: &[CoveredQuad],
        batch: &mut Batch<QUADS>,
        tile: &mut TileQuads,
        shade: Shade<QUADS>,
    ) {
        let state @ FragmentState { depth_stencil, varyings, ports, .. } = self.state;
        while let &[CoveredQuad { corner, covered, ref values }, ref others @ ..] = quads {
            quads = others;
            let values = gradients.in_quad(values);
            let depths = four!(pixel => depth_stencil.clamp(values[3][pixel]));
            let mut quad = Quad { depths, number: tile.number(corner), covered, is_front: surface.is_front };
            if state.tests_early {
                depth_stencil.test(tile, &mut quad, None);
            }
            if quad.covered != 0 {
                let (primitive, is_interlocked) = (surface.primitive, ports.is_interlocked);
                let slot = batch.add(DrawnQuad { corner, primitive, covered: quad.covered, is_interlocked }, quad);
                varyings.interpolate(surface, (corner, &values), &mut batch.inputs, slot);
            }
            // In a critical section, the fragments of a pixel must take turns.
            if batch.count == QUADS || ports.is_interlocked && quads.is_empty() && batch.count > 0 {
                shade(batch);
                state.merge(batch, tile);
            }
        }
    }
}
