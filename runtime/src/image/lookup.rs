//! Image instructions as generated code spells them: `image.lookup(..).at(uv).lod(0.0).sample()`.

use std::cell::Cell;
use std::fmt;
use std::ops::Range;

use super::codec::Value;
use super::filter::Sampling;
use super::sampler::SamplerState;
use super::texel::{AtomicTexel, Coordinates};
use super::view::View;
use super::{Image, ImageDim, Position, SampledImage, Sampler, Texel, blocks};
use crate::check::{Check, Options, Site, report};
use crate::math::{IVec2, IVec4, Vec2, ivec4, vec2};
use crate::memory::Atomic;
use crate::race::{Class, Kind, detector};

/// The type of an image's components, as a shader sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[doc(hidden)]
pub enum TexelKind {
    Float,
    Int,
    Uint,
    Int64,
    Uint64,
}

impl fmt::Display for TexelKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            TexelKind::Float => "float",
            TexelKind::Int => "signed integer",
            TexelKind::Uint => "unsigned integer",
            TexelKind::Int64 => "signed 64-bit integer",
            TexelKind::Uint64 => "unsigned 64-bit integer",
        })
    }
}

/// What a shader declares about an image variable.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct ImageUse {
    name: &'static str,
    binding: Option<(u32, u32)>,
    pub(crate) dim: ImageDim,
    arrayed: bool,
    multisampled: bool,
    kind: TexelKind,
    pub(crate) signature: u32,
    /// Advice that is appended to the fault's message if no image is bound.
    unbound_hint: &'static str,
}

impl ImageUse {
    pub const fn new(
        name: &'static str,
        binding: Option<(u32, u32)>,
        dim: ImageDim,
        arrayed: bool,
        multisampled: bool,
        kind: TexelKind,
    ) -> Self {
        let signature = signature(dim, arrayed, multisampled, kind);
        Self { name, binding, dim, arrayed, multisampled, kind, signature, unbound_hint: "" }
    }

    pub const fn unbound_hint(self, unbound_hint: &'static str) -> Self {
        Self { unbound_hint, ..self }
    }
}

/// Packs all that an image and its variable must agree on, so that one comparison checks it.
pub(crate) const fn signature(dim: ImageDim, arrayed: bool, multisampled: bool, kind: TexelKind) -> u32 {
    let dim = match dim {
        ImageDim::Rect | ImageDim::Subpass => ImageDim::D2,
        _ => dim,
    };
    dim as u32 | (kind as u32) << 8 | (arrayed as u32) << 16 | (multisampled as u32) << 17
}

/// The operands of an image instruction, with zeros for those that it lacks. C fills it in as an `sr_operands`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[doc(hidden)]
pub struct Operands {
    pub at: [f32; 4],
    pub texel: [i32; 3],
    pub dx: [f32; 3],
    pub dy: [f32; 3],
    pub offset: [i32; 3],
    pub offsets: [[i32; 2]; 4],
    pub lod: f32,
    pub bias: f32,
    pub min_lod: f32,
    pub reference: f32,
    pub level: i32,
    pub sample: i32,
    pub component: i32,
    pub has_lod: bool,
    pub has_gradients: bool,
    pub has_reference: bool,
    pub has_offsets: bool,
}

impl Operands {
    pub(crate) const NONE: Operands = Operands {
        at: [0.0; 4],
        texel: [0; 3],
        dx: [0.0; 3],
        dy: [0.0; 3],
        offset: [0; 3],
        offsets: [[0; 2]; 4],
        lod: 0.0,
        bias: 0.0,
        min_lod: 0.0,
        reference: 0.0,
        level: 0,
        sample: 0,
        component: 0,
        has_lod: false,
        has_gradients: false,
        has_reference: false,
        has_offsets: false,
    };
}

/// A builder for one image instruction: setters give the operands, and `sample`, `fetch` or the like
/// performs it.
#[derive(Clone)]
#[repr(C)]
#[doc(hidden)]
pub struct Lookup<'a> {
    image: &'a Image,
    sampler: &'a Sampler,
    usage: &'a ImageUse,
    site: &'static Site,
    pub operands: Operands,
}

impl Image {
    /// The addresses by which the race checks know its texels.
    pub(crate) fn addresses(&self) -> Option<Range<usize>> {
        self.0.as_ref().map(|view| view.store.addresses())
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn lookup<'a>(&'a self, usage: &'a ImageUse, site: &'static Site) -> Lookup<'a> {
        Lookup { image: self, sampler: &Sampler(None), usage, site, operands: Operands::NONE }
    }
}

impl SampledImage {
    #[doc(hidden)]
    #[inline(always)]
    pub fn lookup<'a>(&'a self, usage: &'a ImageUse, site: &'static Site) -> Lookup<'a> {
        Lookup { image: &self.image, sampler: &self.sampler, usage, site, operands: Operands::NONE }
    }
}

/// Setters of scalar operands, each with the flag that says it is there.
macro_rules! setters {
    ($($name:ident($field:ident: $t:ty) $($flag:ident)?;)*) => {$(
        #[inline(always)]
        pub fn $name(&mut self, $field: $t) -> &mut Self {
            self.operands.$field = $field;
            $(self.operands.$flag = true;)?
            self
        }
    )*};
}

/// What a read gives where the image is unbound and that check is off.
const UNBOUND_TEXEL: Value = Value::Float([0.0; 4]);

impl<'a> Lookup<'a> {
    setters! {
        lod(lod: f32) has_lod;
        bias(bias: f32);
        min_lod(min_lod: f32);
        compare(reference: f32) has_reference;
        level(level: i32);
        sample_index(sample: i32);
        component(component: i32);
    }

    #[inline(always)]
    pub fn with(&mut self, sampler: &'a Sampler) -> &mut Self {
        self.sampler = sampler;
        self
    }

    #[inline(always)]
    pub fn at(&mut self, at: impl Coordinates<f32>) -> &mut Self {
        at.fill(&mut self.operands.at);
        self
    }

    #[inline(always)]
    pub fn texel(&mut self, texel: impl Coordinates<i32>) -> &mut Self {
        texel.fill(&mut self.operands.texel);
        self
    }

    #[inline(always)]
    pub fn grad<C: Coordinates<f32>>(&mut self, dx: C, dy: C) -> &mut Self {
        dx.fill(&mut self.operands.dx);
        dy.fill(&mut self.operands.dy);
        self.operands.has_gradients = true;
        self
    }

    #[inline(always)]
    pub fn offset(&mut self, offset: impl Coordinates<i32>) -> &mut Self {
        offset.fill(&mut self.operands.offset);
        self
    }

    pub fn offsets(&mut self, offsets: [IVec2; 4]) -> &mut Self {
        self.operands.offsets = offsets.map(|offset| [offset.x, offset.y]);
        self.operands.has_offsets = true;
        self
    }

    #[inline(always)]
    pub fn sample<T: Texel>(&self) -> T {
        T::from_value(self.sample_value())
    }

    #[inline(always)]
    pub fn gather<T: Texel>(&self) -> T {
        T::from_value(self.gather_value())
    }

    #[inline(always)]
    pub fn fetch<T: Texel>(&self) -> T {
        T::from_value(self.read_value())
    }

    #[inline(always)]
    pub fn read<T: Texel>(&self) -> T {
        T::from_value(self.read_value())
    }

    #[inline(always)]
    pub fn write<T: Texel>(&self, texel: T) {
        self.write_value(&texel.to_value());
    }

    pub fn sample_residency(&self) -> i32 {
        self.residency(Sampling::sample)
    }

    pub fn gather_residency(&self) -> i32 {
        self.residency(Sampling::gather)
    }

    pub fn fetch_residency(&self) -> i32 {
        let is_absent = |view: &View| Some(!view.store.is_resident(self.locate(view)?));
        self.view().and_then(is_absent).unwrap_or(false).into()
    }

    /// The extents that the dimension has, then the number of layers or cubes.
    #[inline]
    pub fn size(&self) -> IVec4 {
        let level = self.operands.level as usize;
        let view = match self.view_without_fault() {
            Some(view) if level < view.levels.len() => view,
            _ => {
                // Only the copy has its address taken, so the operands needn't be stored otherwise.
                self.clone().report_level();
                return IVec4::default();
            }
        };
        let layers = if self.usage.dim == ImageDim::Cube { view.shape.layers / 6 } else { view.shape.layers } as i32;
        let [width, height, depth] = view.levels[level].extent;
        match self.usage.dim.axes() {
            1 => ivec4(width as i32, layers, 0, 0),
            2 => ivec4(width as i32, height as i32, layers, 0),
            _ => ivec4(width as i32, height as i32, depth as i32, layers),
        }
    }

    #[cold]
    fn report_level(&self) {
        if let Some(View { shape, .. }) = self.view() {
            self.report(Check::TexelRange, format_args!("level {} is outside a {shape}", self.operands.level));
        }
    }

    pub fn levels(&self) -> i32 {
        self.view().map_or(0, |view| view.shape.levels as i32)
    }

    pub fn samples(&self) -> i32 {
        self.view().map_or(0, |view| view.shape.samples as i32)
    }

    /// The level that a sample would read, and the level of detail before it is clamped.
    pub fn query_lod(&self) -> Vec2 {
        let detail = self.sampling().map(|sampling| sampling.detail());
        detail.map_or(Vec2::default(), |detail| vec2(detail.level, detail.unclamped))
    }

    pub fn atomic<T: AtomicTexel>(&self, operation: Atomic, operand: T) -> T {
        T::from_raw(self.update(operation, &|old| T::from_raw(old).apply(operation, operand).to_raw()))
    }

    pub fn compare_exchange<T: AtomicTexel>(&self, expected: T, value: T) -> T {
        // The checks only ask whether an atomic reads and writes, so `Xor` can stand in.
        T::from_raw(self.update(Atomic::Xor, &|old| if old == expected.to_raw() { value.to_raw() } else { old }))
    }

    fn sample_value(&self) -> Value {
        // Taking the `Sampling` out of an `Option` would be a slow copy in a debug build.
        match self.view_and_sampler() {
            Some((view, sampler)) => self.sampling_of(view, sampler).sample(),
            None => UNBOUND_TEXEL,
        }
    }

    fn gather_value(&self) -> Value {
        self.sampling().map_or(UNBOUND_TEXEL, |sampling| sampling.gather())
    }

    fn read_value(&self) -> Value {
        let Some(view) = self.view() else { return UNBOUND_TEXEL };
        let texel = self.locate(view);
        if detector::watches_resources()
            && let (Some(texel), 0) = (texel, self.site.discarded)
        {
            self.track(view, texel, Kind::Read);
        }
        view.read(texel)
    }

    fn write_value(&self, value: &Value) {
        let Some(view) = self.view() else { return };
        if blocks::layout(view.format).is_some() {
            self.report_mismatch(format_args!("is written, which {} doesn't allow", view.format));
        } else if let Some(texel) = self.locate(view) {
            if detector::watches_resources() {
                self.track(view, texel, Kind::of_write(view.would_change(texel, value)));
            }
            view.write(texel, value);
        }
    }

    fn update(&self, atomic: Atomic, change: &dyn Fn(u64) -> u64) -> u64 {
        let Some(view) = self.view() else { return 0 };
        if !view.codec.is_one_word() || blocks::layout(view.format).is_some() {
            let format = view.format;
            self.report_mismatch(format_args!("needs an R32 or R64 format for atomics, but has {format}"));
            return 0;
        }
        let Some(texel) = self.locate(view).filter(|&texel| view.store.is_resident(texel)) else { return 0 };
        let old = view.store.update(texel, change);
        if detector::heeds_atomics() {
            self.track(view, texel, atomic.kind(change(old) != old, self.site));
        }
        old
    }

    /// Tells the race checks of an access.
    fn track(&self, view: &View, texel: usize, kind: Kind) {
        detector::access(Class::Image, (view.store.addresses().start + 4 * texel, 4), kind, self.site, &|conflict| {
            let coordinates = &self.operands.texel[..(view.shape.dim.axes() + usize::from(view.shape.arrayed)).min(3)];
            conflict.report(self.usage.name, &format_args!("{}{coordinates:?}", self.usage.name));
        });
    }

    fn residency<'s>(&'s self, operation: fn(&Sampling<'s>) -> Value) -> i32 {
        let Some(sampling) = self.sampling() else { return 0 };
        operation(&sampling);
        (!sampling.resident.get()).into()
    }

    /// The image, unless it is unbound or doesn't fit the variable.
    #[inline(always)]
    pub(crate) fn view(&self) -> Option<&'a View> {
        match self.view_without_fault() {
            None => {
                self.report_image();
                None
            }
            view => view,
        }
    }

    /// [`Self::view`] without its fault.
    #[inline(always)]
    pub(crate) fn view_without_fault(&self) -> Option<&'a View> {
        match &self.image.0 {
            Some(view) if view.derived.signature == self.usage.signature => Some(view),
            _ => None,
        }
    }

    /// Whether the variable has three coordinates, as a 3D image and an array of 2D ones do.
    #[cfg(feature = "lanes")]
    #[inline(always)]
    pub(crate) fn has_slices(&self) -> bool {
        self.usage.arrayed || self.usage.dim == ImageDim::D3
    }

    /// [`Self::sampling`] without its faults. It doesn't ask for a compare operator.
    #[cfg(feature = "lanes")]
    #[inline(always)]
    pub(crate) fn sampling_without_fault(&self) -> Option<Sampling<'_>> {
        Some(self.sampling_of(self.view_without_fault()?, self.sampler.0.as_ref()?))
    }

    #[inline(always)]
    pub(crate) fn sampling(&self) -> Option<Sampling<'_>> {
        self.view_and_sampler().map(|(view, sampler)| self.sampling_of(view, sampler))
    }

    #[inline(always)]
    #[allow(clippy::question_mark, reason = "in a debug build `?` is a call")]
    fn view_and_sampler(&self) -> Option<(&View, &SamplerState)> {
        let Some(view) = self.view() else { return None };
        let Some(sampler) = &self.sampler.0 else {
            self.report_mismatch(format_args!("is sampled, but no sampler is bound"));
            return None;
        };
        if self.operands.has_reference && sampler.compare.is_none() {
            self.report_mismatch(format_args!("needs a sampler with a compare operator, but has one without"));
            return None;
        }
        Some((view, sampler))
    }

    #[inline(always)]
    fn sampling_of<'s>(&'s self, view: &'s View, sampler: &'s SamplerState) -> Sampling<'s> {
        let unnormalized = sampler.unnormalized || matches!(self.usage.dim, ImageDim::Rect);
        Sampling { view, sampler, operands: &self.operands, unnormalized, resident: Cell::new(true) }
    }

    /// The texel at the integer coordinates (Vulkan: "Integer Texel Coordinate Validation").
    #[inline]
    fn locate(&self, view: &View) -> Option<usize> {
        let Operands { texel: [s, t, r], offset, level, sample, .. } = self.operands;
        let x = s.wrapping_add(offset[0]);
        let (y, z) = (t.wrapping_add(offset[1]), r.wrapping_add(offset[2]));
        let (y, z, layer) = match view.shape.dim {
            ImageDim::D1 | ImageDim::Buffer => (0, 0, t),
            ImageDim::D3 => (y, z, 0),
            _ => (y, 0, r),
        };
        let texel = view.texel_at(&Position {
            x: x as u32,
            y: y as u32,
            z: z as u32,
            layer: layer as u32,
            level: level as u32,
            sample: sample as u32,
        });
        if texel.is_none() {
            self.report_range(view, [x, y, z], layer);
        }
        texel
    }

    #[cold]
    fn report_range(&self, view: &View, texel: [i32; 3], layer: i32) {
        if !self.site.is_on(Check::TexelRange) || view.shape.dim == ImageDim::Buffer && Options::has_robust_buffers() {
            return;
        }
        let mut place = format!("texel {:?}", &texel[..view.shape.dim.axes()]);
        let Operands { level, sample, .. } = self.operands;
        for (name, index) in [("layer", layer), ("level", level), ("sample", sample)] {
            if index != 0 {
                place += &format!(" of {name} {index}");
            }
        }
        self.report(Check::TexelRange, format_args!("{place} is outside a {}", view.shape));
    }

    #[cold]
    fn report_image(&self) {
        let ImageUse { dim, arrayed, multisampled, kind, .. } = *self.usage;
        let needed = dim.describe(arrayed, multisampled);
        let bound = match &self.image.0 {
            Some(view) => format!("a {} in {}", view.shape, view.format),
            None => format!("no image{}", self.usage.unbound_hint),
        };
        self.report_mismatch(format_args!("needs a {needed} with {kind} texels, but has {bound}"));
    }

    #[cold]
    fn report_mismatch(&self, problem: fmt::Arguments) {
        let subject = match self.usage.binding {
            Some((set, binding)) => format!("set {set}, binding {binding}"),
            None => "it".into(),
        };
        self.report(Check::Unbound, format_args!("{subject} {problem}"));
    }

    fn report(&self, check: Check, message: fmt::Arguments) {
        report(check, self.usage.name, message, self.site);
    }
}
