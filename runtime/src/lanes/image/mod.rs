//! Sampling, reading and writing images for all lanes at once.
//!
//! Each step does the same operations as its counterpart in `crate::image`, so that the bits are the same.
//! A lane that meets anything unusual (a cube's edge, an infinite texel, a rare format) falls back to the
//! scalar code. A mask named `fallback` has those lanes.

mod codec;
mod sample;

use super::memory::{gather_words, scatter_words};
use super::simd::{self, Words};
use super::value::{Components, Lane, Lanes, Mask, Uniform, Varied, Varying};
use crate::image::lookup::Lookup;
use crate::image::view::View;
use crate::image::{ImageDim, Texel};
use crate::math::convert::Components as Value;
use crate::math::scalar::inline_fns;
use crate::math::traits::Number;
use crate::math::{UVec4, Vector4};

type Real = Lanes<f32>;
type Int = Lanes<i32>;
type Color = Vector4<Real>;

/// A builder for an image instruction in lanes. `scalar` has the uniform operands, and the setters give the
/// varying ones.
pub struct LaneLookup<'a> {
    scalar: &'a Lookup<'a>,
    active: Mask,
    at: Option<Color>,
    gradients: Option<[Color; 2]>,
    lod: Option<Real>,
    bias: Option<Real>,
    min_lod: Option<Real>,
    reference: Option<Real>,
    texel: Option<Vector4<Int>>,
    level: Option<Int>,
}

impl<'a> Lookup<'a> {
    #[inline(always)]
    pub fn lanes(&'a self, active: Mask) -> LaneLookup<'a> {
        LaneLookup {
            scalar: self,
            active,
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

    /// For images of floats.
    #[inline(always)]
    pub fn gather<T: Uniform<Varying = Color>>(&self) -> Varying<T> {
        self.gathered()
    }

    // These two are neither generic nor inlined, so they are compiled once, with the runtime.
    #[inline(never)]
    fn sampled(&self) -> Color {
        simd::outlined(
            #[inline(always)]
            || sample::sample(self),
        )
    }

    #[inline(never)]
    fn gathered(&self) -> Color {
        simd::outlined(
            #[inline(always)]
            || sample::gather(self),
        )
    }

    #[inline(always)]
    pub fn fetch<T: Texel + Value<Scalar: Lane<Register = Words>>>(&self) -> Vector4<Lanes<T::Scalar>>
    where
        Vector4<T::Scalar>: Texel,
    {
        self.texels()
    }

    #[inline(always)]
    pub fn read<T: Texel + Value<Scalar: Lane<Register = Words>>>(&self) -> Vector4<Lanes<T::Scalar>>
    where
        Vector4<T::Scalar>: Texel,
    {
        self.texels()
    }

    #[inline(always)]
    fn texels<T: Lane<Register = Words>>(&self) -> Vector4<Lanes<T>>
    where
        Vector4<T>: Texel,
    {
        let texel = self.read_bits(|lookup| lookup.read::<Vector4<T>>().map(|component| component.to_raw() as u32));
        Vector4::new(Lanes(texel.x.0), Lanes(texel.y.0), Lanes(texel.z.0), Lanes(texel.w.0))
    }

    #[inline(never)]
    fn read_bits(&self, scalar: fn(&Lookup) -> UVec4) -> Varying<UVec4> {
        simd::outlined(
            #[inline(always)]
            || {
                let (mut texel, mut fallback) = (Varying::<UVec4>::zero(), self.active);
                if let Some((view, number, inside)) = self.locate()
                    && codec::decodes(view)
                {
                    let [x, y, z, w] = codec::swizzled(view, codec::decode(view, &load(view, number)));
                    (texel, fallback) = (Vector4::new(Lanes(x), Lanes(y), Lanes(z), Lanes(w)), self.active & !inside);
                }
                self.with_fallback(fallback, texel, scalar)
            },
        )
    }

    /// `T` has 32 bits.
    #[inline(always)]
    pub fn write<T: Lane<Register = Words>>(&self, texel: Vector4<Lanes<T>>)
    where
        Vector4<T>: Texel,
    {
        let bits = Vector4::new(Lanes(texel.x.0), Lanes(texel.y.0), Lanes(texel.z.0), Lanes(texel.w.0));
        self.write_bits(&bits, |lookup, bits| lookup.write(bits.map(|bits| T::from_raw(bits.into()))));
    }

    #[inline(never)]
    fn write_bits(&self, texel: &Varying<UVec4>, scalar: fn(&Lookup, UVec4)) {
        simd::outlined(
            #[inline(always)]
            || {
                let mut fallback = self.active;
                if let Some((view, number, inside)) = self.locate()
                    && let Some(words) = codec::encode(view, [texel.x.0, texel.y.0, texel.z.0, texel.w.0])
                {
                    match view.store.words_per_texel {
                        1 => scatter_words(&view.store.words, number, self.active & inside, &[words[0]]),
                        count => scatter_words(
                            &view.store.words,
                            number * count as u32,
                            self.active & inside,
                            &words[..count],
                        ),
                    }
                    fallback &= !inside;
                }
                for lane in fallback.each() {
                    scalar(&self.of_lane(lane), texel.lane(lane));
                }
            },
        )
    }

    /// The number of each lane's texel (0 outside the image), and which lanes are inside.
    #[inline(always)]
    fn locate(&self) -> Option<(&View, Lanes<u32>, Mask)> {
        self.active.lead();
        let view = self.scalar.view().filter(|view| is_dense(view) && view.shape.samples == 1)?;
        let (operands, texel) = (&self.scalar.operands, self.texel.as_ref()?);
        let unsigned = |value: Int| Lanes::<u32>(value.0);
        let [x, y, z] = [texel.x + operands.offset[0], texel.y + operands.offset[1], texel.z + operands.offset[2]];
        let (y, z, layer) = match view.shape.dim {
            ImageDim::D1 | ImageDim::Buffer => (Int::zero(), Int::zero(), texel.y),
            ImageDim::D3 => (y, z, Int::zero()),
            _ => (y, Int::zero(), texel.z),
        };
        let level = unsigned(self.level.unwrap_or(Int::spread(&operands.level)));
        let last_level = Lanes::spread(&(view.shape.levels - 1));
        let Levels { extent: [width, height, depth], first, per_layer } =
            Levels::new(view, level.min(last_level), self.active);
        let inside = level.less_than_equal(last_level)
            & unsigned(x).less_than(unsigned(width))
            & unsigned(y).less_than(unsigned(height))
            & unsigned(z).less_than(unsigned(depth))
            & unsigned(layer).less_than(Lanes::spread(&view.shape.layers));
        let number = first + layer * per_layer + (z * height + y) * width + x;
        (operands.sample == 0).then_some((view, inside.choose(unsigned(number), Lanes::zero()), inside))
    }
}

/// Whether every texel is resident, and an `i32` can index all the image's words.
#[inline(always)]
fn is_dense(view: &View) -> bool {
    !view.store.is_sparse() && view.store.words.len() <= i32::MAX as usize
}

#[inline(always)]
fn load(view: &View, number: Lanes<u32>) -> [Words; 4] {
    match view.store.words_per_texel {
        1 => gather_words(&view.store.words, number, 1),
        count => gather_words(&view.store.words, number * count as u32, count),
    }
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
