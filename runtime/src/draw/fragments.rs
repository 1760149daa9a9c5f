//! The fragment stage: from primitives to quads that are ready to be shaded, and from those to the targets.
//!
//! The framebuffer is cut into *bands* of rows. One thread draws all of a band's primitives in their order, so the
//! picture doesn't depend on the threads.

use std::ops::Range;

use super::assembly::Assembly;
use super::color::ColorTarget;
use super::depth_stencil::DepthStencil;
use super::ports::{BuiltIn, PortReader, PortWriter, Ports, word_count, word_of};
use super::setup::{Polygon, Setup};
use super::spans::{self, Rect};
use super::state::Draw;
use super::targets::{Framebuffer, QuadPixels};
use super::varyings::{Gradients, PerPixel, Side, Surface, Varyings, four};
use crate::check::current::{DrawnQuad, PrimitiveId};

/// It is even, so that no quad lies in two bands.
const BAND_ROWS: i64 = 32;

/// All that follows from a draw's state and its fragment shader.
pub(super) struct FragmentState<'a> {
    pub(super) framebuffer: Framebuffer,
    varyings: Varyings,
    depth_stencil: DepthStencil<'a>,
    colors: Vec<ColorTarget<'a>>,
    ports: &'static Ports,
    tests_early: bool,
    /// Words of the fragment shader's outputs.
    frag_depth: Option<usize>,
    sample_mask: Option<usize>,
    stencil_reference: Option<usize>,
    /// Words of the vertex shader's.
    layer: Option<usize>,
    viewport_index: Option<usize>,
}

impl<'a> FragmentState<'a> {
    /// `is_observed` says that a trace or an opt-in check should see hidden fragments too.
    pub(super) fn new(
        draw: &'a Draw,
        vertex_outputs: Side,
        (shader, ports): (&str, &'static Ports),
        is_observed: bool,
    ) -> Result<Self, String> {
        let [frag_depth, sample_mask, stencil_reference] =
            [BuiltIn::FragDepth, BuiltIn::SampleMask, BuiltIn::FragStencilRefEXT].map(|it| word_of(ports.outputs, it));
        let changes_tests = ports.may_discard || frag_depth.or(sample_mask).or(stencil_reference).is_some();
        Ok(Self {
            framebuffer: Framebuffer::of(draw)?,
            varyings: Varyings::link(vertex_outputs, (shader, ports.inputs))?,
            depth_stencil: DepthStencil::new(draw)?,
            colors: ColorTarget::all(draw, (shader, ports.outputs))?,
            ports,
            // As on a GPU, the tests also come first where nobody can tell.
            tests_early: ports.early_tests || !(changes_tests || ports.has_side_effects || is_observed),
            frag_depth,
            sample_mask,
            stencil_reference,
            layer: word_of(vertex_outputs.1, BuiltIn::Layer),
            viewport_index: word_of(vertex_outputs.1, BuiltIn::ViewportIndex),
        })
    }

    /// Takes the outputs of a quad that has been shaded.
    #[inline]
    fn merge(&self, Quad { pixels, depths, is_front, outputs, .. }: &mut Quad) {
        if let Some(word) = self.sample_mask {
            pixels.covered &= (0..4).map(|pixel| (outputs[word][pixel].to_bits() as u8 & 1) << pixel).sum::<u8>();
        }
        if !self.tests_early {
            if let Some(word) = self.frag_depth {
                *depths = four!(pixel => self.depth_stencil.clamp(outputs[word][pixel]));
            }
            self.depth_stencil.test(pixels, depths, *is_front, self.stencil_reference.map(|word| &outputs[word]));
        }
        let mut targets = &self.colors[..];
        while let [target, others @ ..] = targets {
            target.write(pixels, outputs);
            targets = others;
        }
    }
}

/// The fragments of one primitive in 2×2 pixels, on their way through the shader.
pub(crate) struct Quad {
    pub(crate) id: DrawnQuad,
    pixels: QuadPixels,
    depths: PerPixel,
    is_front: bool,
    /// Word by word.
    inputs: Box<[PerPixel]>,
    outputs: Box<[PerPixel]>,
}

impl Quad {
    #[inline(always)]
    pub(crate) fn reader(&self, pixel: usize) -> PortReader<'_> {
        PortReader { words: self.inputs.as_flattened(), at: pixel, step: 4, kept: &[] }
    }

    #[inline(always)]
    pub(crate) fn writer(&mut self, pixel: usize) -> PortWriter<'_> {
        PortWriter { words: self.outputs.as_flattened_mut(), at: pixel, step: 4 }
    }

    #[inline(always)]
    pub(crate) fn discard(&mut self, pixel: usize) {
        self.pixels.covered &= !(1 << pixel);
    }
}

/// Runs the fragment shader on some quads, and gives each pixel its outputs or discards it.
pub(crate) type ShadeQuads<'a> = &'a mut dyn FnMut(&mut [Quad]);

/// Quads that wait until there are enough to shade.
struct Batch<'a> {
    state: &'a FragmentState<'a>,
    quads: &'a mut [Quad],
    count: usize,
    shade: ShadeQuads<'a>,
}

impl Batch<'_> {
    /// A place for the quad. A pixel's fragment is merged before its next is shaded, which may read the result.
    #[inline(always)]
    fn add(&mut self, id: DrawnQuad) -> &mut Quad {
        let overlaps = |Quad { id: other, .. }: &Quad| other.corner == id.corner && other.covered & id.covered != 0;
        if self.count == self.quads.len() || self.count > 0 && self.quads[..self.count].iter().any(overlaps) {
            self.flush();
        }
        self.count += 1;
        self.quads[self.count - 1].id = id;
        &mut self.quads[self.count - 1]
    }

    fn flush(&mut self) {
        let mut quads = &mut self.quads[..self.count];
        (self.shade)(quads);
        while let [quad, others @ ..] = quads {
            self.state.merge(quad);
            quads = others;
        }
        self.count = 0;
    }
}

/// The primitives of some instances, whose vertices have been shaded.
#[doc(hidden)]
pub struct Fragments<'a> {
    state: &'a FragmentState<'a>,
    setup: Setup<'a>,
    assembly: &'a Assembly,
    first_instance: u32,
    /// The primitives that may have pixels in each band.
    bands: Vec<Vec<PrimitiveId>>,
}

impl<'a> Fragments<'a> {
    pub(super) fn new(
        state: &'a FragmentState<'a>,
        setup: Setup<'a>,
        assembly: &'a Assembly,
        instances: Range<u32>,
    ) -> Result<Self, String> {
        let mut bands = vec![Vec::new(); state.framebuffer.size[1].div_ceil(BAND_ROWS as u32) as usize];
        let fragments = Fragments { state, setup, assembly, first_instance: instances.start, bands: Vec::new() };
        for instance in instances {
            for index in 0..assembly.primitives.len() as u32 {
                let (id, mut is_seen) = (PrimitiveId { index, instance }, false);
                fragments.setup.polygons(fragments.vertices_of(id), &mut |polygon| {
                    let bounds = Rect::around(polygon.outline).within(&state.framebuffer.bounds);
                    if bounds.is_empty() {
                        return;
                    }
                    is_seen = true;
                    for band in
                        &mut bands[(bounds.top / BAND_ROWS) as usize..=((bounds.bottom - 1) / BAND_ROWS) as usize]
                    {
                        if band.last() != Some(&id) {
                            band.push(id);
                        }
                    }
                });
                if is_seen {
                    fragments.check_destination(id)?;
                }
            }
        }
        Ok(Fragments { bands, ..fragments })
    }

    #[inline(always)]
    fn vertices_of(&self, PrimitiveId { index, instance }: PrimitiveId) -> [usize; 3] {
        let first = (instance - self.first_instance) as usize * self.assembly.indices.len();
        let [a, b, c] = self.assembly.primitives[index as usize];
        [first + a as usize, first + b as usize, first + c as usize]
    }

    /// An integer output of the primitive's first vertex. Without such a `word`, it is zero.
    #[inline(always)]
    fn provoked(&self, id: PrimitiveId, word: Option<usize>) -> u32 {
        let Some(word) = word else { return 0 };
        self.setup.vertices.outputs(self.vertices_of(id)[0])[word].to_bits()
    }

    #[inline]
    fn check_destination(&self, id @ PrimitiveId { index, instance }: PrimitiveId) -> Result<(), String> {
        let FragmentState { layer, viewport_index, ref framebuffer, .. } = *self.state;
        let (what, number, count) = match (self.provoked(id, layer), self.provoked(id, viewport_index)) {
            (layer, _) if layer >= framebuffer.layers => ("layer", layer, framebuffer.layers),
            (_, viewport @ 1..) => ("viewport", viewport, 1),
            _ => return Ok(()),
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

    /// Draws one band, and hands `shade` at most so many quads at once.
    pub(crate) fn draw_band(&self, band: u64, quads_at_once: usize, shade: ShadeQuads) {
        let state = self.state;
        let blank = |_| Quad {
            id: DrawnQuad::default(),
            pixels: QuadPixels::default(),
            depths: [0.0; 4],
            is_front: true,
            inputs: vec![[0.0; 4]; state.varyings.words()].into(),
            // A target takes the components that it doesn't write from a spare word.
            outputs: vec![[0.0; 4]; word_count(state.ports.outputs) + 1].into(),
        };
        let mut quads: Vec<_> = (0..quads_at_once).map(blank).collect();
        let mut batch = Batch { state, quads: &mut quads, count: 0, shade };
        let (top, bounds) = (band as i64 * BAND_ROWS, &state.framebuffer.bounds);
        let bounds = Rect { top, bottom: top + BAND_ROWS, ..*bounds }.within(bounds);
        for &id in &self.bands[band as usize] {
            self.setup.polygons(self.vertices_of(id), &mut |polygon| self.rasterize(id, polygon, &bounds, &mut batch));
        }
        if batch.count > 0 {
            batch.flush();
        }
    }

    fn rasterize(&self, primitive: PrimitiveId, polygon: &Polygon, bounds: &Rect, batch: &mut Batch) {
        let bounds = Rect::around(polygon.outline).within(bounds);
        if bounds.is_empty() {
            return;
        }
        let (FragmentState { depth_stencil, framebuffer, .. }, Setup { vertices, clipper, .. }) =
            (self.state, &self.setup);
        let mut gradients = Gradients::of(polygon);
        gradients.at_origin[3] += depth_stencil.bias(polygon, &gradients);
        let ([a, b, c], &Polygon { is_front, sprite, .. }) = (self.vertices_of(primitive), polygon);
        let outputs = [vertices.outputs(a), vertices.outputs(b), vertices.outputs(c)];
        let w = [clipper.position(outputs[1])[3] as f32, clipper.position(outputs[2])[3] as f32];
        let surface = Surface { outputs, w, primitive: primitive.index, is_front, sprite };
        let (width, height) = (framebuffer.size[0] as usize, framebuffer.size[1] as usize);
        let layer_start = self.provoked(primitive, self.state.layer) as usize * width * height;

        spans::for_each_quad(polygon.outline, &bounds, |corner, covered| {
            let first = layer_start + corner[1] as usize * width + corner[0] as usize;
            let mut pixels = QuadPixels { numbers: [first, first + 1, first + width, first + width + 1], covered };
            let values = gradients.in_quad(corner);
            let depths = four!(pixel => depth_stencil.clamp(values[3][pixel]));
            if self.state.tests_early {
                depth_stencil.test(&mut pixels, &depths, is_front, None);
            }
            if pixels.covered != 0 {
                let is_interlocked = self.state.ports.is_interlocked;
                let quad = batch.add(DrawnQuad { corner, primitive, covered: pixels.covered, is_interlocked });
                (quad.pixels, quad.depths, quad.is_front) = (pixels, depths, is_front);
                self.state.varyings.interpolate(&surface, corner, &values, &mut quad.inputs);
            }
        });
    }
}
