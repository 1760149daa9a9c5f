//! Sampling, reading and writing images for all lanes at once.
//!
//! Each step does the same operations as its counterpart in `crate::image`, so that the bits are the same.
//! A lane that meets anything unusual (a cube's corner, an infinite texel, a rare format) falls back to the
//! scalar code. A mask named `fallback` has those lanes.

mod address;
mod codec;
mod detail;
mod filter;
mod quick;
mod sample;
mod texels;

use std::ops::{Add, Mul, Sub};

use super::memory::gather_words;
use super::simd::{self, Words};
use super::value::{Components, Lanes, Mask, Uniform, Varied, Varying};
use crate::image::codec::Codec;
use crate::image::lookup::Lookup;
use crate::image::store::Level;
use crate::image::view::View;
use crate::lanes::lookup::ActiveLanes;
use crate::math::Vector4;
use crate::math::scalar::inline_fns;
use crate::math::traits::Number;

type Real = Lanes<f32>;
type Int = Lanes<i32>;
type Color = Vector4<Real>;

const ALL_COMPONENTS: u8 = 0b1111;

/// A loop over the four components that is unrolled for sure, so that a constant codec leaves nothing to decide.
macro_rules! each_component {
    ($component:ident => $body:block) => {
        each_component!($component => $body, 0 1 2 3)
    };
    ($component:ident => $body:block, $($index:literal)+) => {
        $({ let $component: usize = $index; $body })+
    };
}
use each_component;

#[inline(always)]
fn real(value: f32) -> Real {
    Real::spread(&value)
}

/// An infinity or a NaN in any component makes their sum one.
#[inline(always)]
fn is_finite(color: Color) -> Mask {
    (color.x + color.y + (color.z + color.w)).abs().less_than(real(f32::INFINITY))
}

#[inline(always)]
fn lerp<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Real, Output = T>>(a: T, b: T, weight: Real) -> T {
    a + (b - a) * weight
}

/// A builder for an image instruction in lanes. `scalar` has the uniform operands, and the setters give the
/// varying ones.
#[derive(Clone, Copy)]
pub struct LaneLookup<'a> {
    scalar: &'a Lookup<'a>,
    active: Mask,
    /// A bit for each component of the result that the shader uses.
    wanted: u8,
    at: Option<Color>,
    gradients: Option<[Color; 2]>,
    lod: Option<Real>,
    bias: Option<Real>,
    min_lod: Option<Real>,
    reference: Option<Real>,
    texel: Option<Vector4<Int>>,
    level: Option<Int>,
}

impl ActiveLanes for Mask {
    type Lookup<'a> = LaneLookup<'a>;

    #[inline(always)]
    fn look_up<'a>(self, scalar: &'a Lookup<'a>) -> LaneLookup<'a> {
        LaneLookup {
            scalar,
            active: self,
            wanted: ALL_COMPONENTS,
            at: None,
            gradients: None,
            lod: None,
            bias: None,
            min_lod: None,
            reference: None,
            texel: None,
            level: None,
        }
    }
}

#[inline(always)]
fn padded<V: Components>(value: V) -> Vector4<Lanes<V::Scalar>> {
    let mut padded = Vector4::zero();
    for index in 0..V::COUNT {
        padded[index] = value.component(index);
    }
    padded
}

macro_rules! setters {
    ($($name:ident($($argument:ident: $type:ty),+) => $field:ident = $value:expr;)+) => {
        inline_fns! { $(pub fn $name(&mut self, $($argument: $type),+) -> &mut Self = { self.$field = Some($value); self };)+ }
    };
}

impl LaneLookup<'_> {
    setters! {
        at(at: impl Components<Scalar = f32>) => at = padded(at);
        grad(dx: impl Components<Scalar = f32>, dy: impl Components<Scalar = f32>) => gradients = [padded(dx), padded(dy)];
        lod(lod: Real) => lod = lod;
        bias(bias: Real) => bias = bias;
        min_lod(min_lod: Real) => min_lod = min_lod;
        compare(reference: Real) => reference = reference;
        texel(texel: impl Components<Scalar = i32>) => texel = padded(texel);
        level(level: Int) => level = level;
    }

    /// Lets the result's other components have any value.
    #[inline(always)]
    pub fn wanted(&mut self, components: u8) -> &mut Self {
        self.wanted = components;
        self
    }

    /// The components of a texel that the wanted ones may come from.
    #[inline(always)]
    fn wanted_of(&self, view: &View) -> u8 {
        if view.swizzle.is_some() { ALL_COMPONENTS } else { self.wanted }
    }

    #[inline(always)]
    fn compares(&self) -> bool {
        self.reference.is_some() || self.scalar.operands.has_reference
    }

    /// The scalar instruction of one lane.
    pub(super) fn of_lane(&self, lane: usize) -> Lookup<'_> {
        let mut lookup = self.scalar.clone();
        _ = self.at.as_ref().map(|at| _ = lookup.at(at.lane(lane)));
        _ = self.gradients.as_ref().map(|[dx, dy]| _ = lookup.grad(dx.lane(lane), dy.lane(lane)));
        _ = self.lod.as_ref().map(|lod| _ = lookup.lod(lod.lane(lane)));
        _ = self.bias.as_ref().map(|bias| _ = lookup.bias(bias.lane(lane)));
        _ = self.min_lod.as_ref().map(|min_lod| _ = lookup.min_lod(min_lod.lane(lane)));
        _ = self.reference.as_ref().map(|reference| _ = lookup.compare(reference.lane(lane)));
        _ = self.texel.as_ref().map(|texel| _ = lookup.texel(texel.lane(lane)));
        _ = self.level.as_ref().map(|level| _ = lookup.level(level.lane(lane)));
        lookup
    }

    /// `result`, with the lanes in `fallback` recomputed by the scalar `action`.
    #[inline(always)]
    fn with_fallback<T: Uniform>(&self, fallback: Mask, result: T::Varying, action: fn(&Lookup) -> T) -> T::Varying {
        if !fallback.any() {
            return result;
        }
        // Only the copy has its address taken, so `result` can stay in registers on the fast path.
        let mut copy = result.clone();
        self.run_fallback(fallback, &mut copy, action);
        copy
    }

    #[cold]
    #[inline(never)]
    fn run_fallback<T: Uniform>(&self, fallback: Mask, result: &mut T::Varying, action: fn(&Lookup) -> T) {
        for lane in fallback.each() {
            result.set_lane(lane, action(&self.of_lane(lane)));
        }
    }

    /// For images of floats.
    #[inline(always)]
    pub fn sample<T: Uniform<Varying = Color>>(&self) -> Varying<T> {
        self.sampled()
    }

    /// [`Self::sample`] with the commonest case in line, which is quicker but is compiled at each use.
    #[inline(always)]
    pub fn sample_inlined<T: Uniform<Varying = Color>>(&self) -> Varying<T> {
        if let Some(color) = quick::sample_of_plain_bytes(self) {
            return color;
        }
        // Only the copies have their addresses taken, so nothing is stored on the way to the quick case.
        let color = LaneLookup { scalar: &self.scalar.clone(), ..*self }.sampled();
        Color::new(color.x, color.y, color.z, color.w)
    }

    /// For images of floats.
    #[inline(always)]
    pub fn gather<T: Uniform<Varying = Color>>(&self) -> Varying<T> {
        self.gathered()
    }

    // These two are neither generic nor inlined, so they are compiled once, with the runtime.
    #[inline(never)]
    fn sampled(&self) -> Color {
        sample::sample(self)
    }

    #[inline(never)]
    fn gathered(&self) -> Color {
        sample::gather(self)
    }
}

/// Whether every texel is resident, and an `i32` can index all the image's words.
#[inline(always)]
fn is_dense(view: &View) -> bool {
    !view.store.is_sparse() && view.store.words.len() <= i32::MAX as usize
}

#[inline(always)]
fn load(view: &View, codec: &Codec, number: Lanes<u32>) -> [Words; 4] {
    let count = codec.bytes.div_ceil(4);
    gather_words(&view.store.words, number * count as u32, count)
}

/// The size of each lane's mip level, and where it lies in the store.
#[derive(Clone, Copy)]
struct Levels {
    extent: [Int; 3],
    first: Int,
    per_layer: Int,
}

impl Levels {
    #[inline(always)]
    fn of(view: &View, level: usize) -> Self {
        let level = &view.levels[level];
        let [width, height, depth] = level.extent;
        Self {
            extent: [Int::spread(&(width as i32)), Int::spread(&(height as i32)), Int::spread(&(depth as i32))],
            first: Int::spread(&(level.first as i32)),
            per_layer: Int::spread(&(level.texels_per_layer as i32)),
        }
    }

    #[inline(always)]
    fn of_lane(&self, lane: usize) -> Level {
        Level {
            extent: self.extent.each_ref().map(|size| size.lane(lane) as u32),
            first: self.first.lane(lane) as usize,
            texels_per_layer: self.per_layer.lane(lane) as usize,
        }
    }

    /// Every active lane's level must exist. The other lanes get one that does.
    #[inline(always)]
    fn new(view: &View, level: Lanes<u32>, active: Mask) -> Self {
        use crate::math::traits::Compare;

        let first = active.first(level);
        let mut levels = Self::of(view, first as usize);
        let mut rest = (active & !level.equal(Lanes::spread(&first))).bits();
        while let Some(lane) = simd::SetBits(rest).next() {
            let here = level.equal(Lanes::spread(&level.lane(lane)));
            let Self { extent, first, per_layer } = Self::of(view, level.lane(lane) as usize);
            here.assign(&mut levels.extent, extent);
            here.assign(&mut levels.first, first);
            here.assign(&mut levels.per_layer, per_layer);
            rest &= !here.bits();
        }
        levels
    }
}
