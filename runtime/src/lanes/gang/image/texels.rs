//! Reading and writing texels by their integer coordinates.

use super::super::memory::scatter_words;
use super::super::simd::{self, Words};
use super::super::value::{Lane, Lanes, Mask, Varied, Varying};
use super::{Int, LaneLookup, Levels, codec, each_component, is_dense, load};
use crate::image::codec::Codec;
use crate::image::common::Common;
use crate::image::lookup::Lookup;
use crate::image::view::View;
use crate::image::{Texel, blocks};
use crate::math::convert::Components as Value;
use crate::math::traits::Number;
use crate::math::{UVec4, Vector4, equal};

impl LaneLookup<'_> {
    /// [`Self::fetch`] with the commonest cases in line, which is quicker but is compiled at each use.
    #[inline(always)]
    pub fn fetch_inlined<T: Texel + Value<Scalar: Lane<Register = Words>>>(&self) -> Vector4<Lanes<T::Scalar>>
    where
        Vector4<T::Scalar>: Texel,
    {
        self.read_inlined::<T>()
    }

    /// Likewise for [`Self::read`].
    #[inline(always)]
    pub fn read_inlined<T: Texel + Value<Scalar: Lane<Register = Words>>>(&self) -> Vector4<Lanes<T::Scalar>>
    where
        Vector4<T::Scalar>: Texel,
    {
        if let Some(words) = self.read_plain::<T::Scalar>() {
            return from_words(words);
        }
        // Only the copies have their addresses taken, so nothing is stored on the way to the quick case.
        let texel = LaneLookup { scalar: &self.scalar.clone(), ..*self }.read::<T>();
        Vector4::new(texel.x, texel.y, texel.z, texel.w)
    }

    /// The view, its codec and the number of each texel, if all lie inside one level of a plain image.
    #[inline(always)]
    fn locate_plain(&self) -> Option<(&View, Common, Lanes<u32>)> {
        let (view, texel, operands) = (self.scalar.view_without_fault()?, self.texel.as_ref()?, &self.scalar.operands);
        let (common, level) = (view.derived.plain?, view.levels.get(operands.level as usize)?);
        let (x, y) = (unsigned(texel.x + operands.offset[0]), unsigned(texel.y + operands.offset[1]));
        let [width, height, depth] = level.extent;
        let (mut row, mut inside) = (y, x.less_than(Lanes::spread(&width)) & y.less_than(Lanes::spread(&height)));
        if self.scalar.has_slices() {
            let z = unsigned(texel.z + if view.shape.arrayed { 0 } else { operands.offset[2] });
            inside &= z.less_than(Lanes::spread(&(depth * view.shape.layers)));
            row += z * height;
        } else {
            inside &= equal(texel.z, Int::zero());
        }
        if self.level.is_some() | (operands.sample != 0) | view.store.is_sparse() | (self.active & !inside).any() {
            return None;
        }
        // The loads confine the numbers of the inactive lanes, and the stores don't use them.
        Some((view, common, row * width + (x + level.first as u32)))
    }

    #[inline(always)]
    fn read_plain<T: Lane>(&self) -> Option<[Words; 4]> {
        let (view, common, number) = self.locate_plain()?;
        macro_rules! one_of {
            ($($name:ident)+) => {
                match common {
                    $(Common::$name => Some(decoded(view, &const { Common::$name.codec() }, number, self.wanted)),)+
                    _ => None,
                }
            };
        }
        if T::IS_FLOAT {
            one_of!(Unorm8x4 Float16x4 Float32 Float32x4)
        } else if T::SIGNED {
            one_of!(Sint32)
        } else {
            one_of!(Uint32)
        }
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
        from_words(to_words(&texel))
    }

    #[inline(never)]
    fn read_bits(&self, scalar: fn(&Lookup) -> UVec4) -> Varying<UVec4> {
        let Some(common) = self.plain_codec() else { return self.read_anywhere(scalar) };
        codec::with_constant(
            common,
            #[inline(always)]
            move |codec| match self.locate_plain() {
                Some((view, _, number)) => from_words(decoded(view, codec, number, self.wanted)),
                None => self.read_anywhere(scalar),
            },
        )
    }

    #[inline(never)]
    fn read_anywhere(&self, scalar: fn(&Lookup) -> UVec4) -> Varying<UVec4> {
        simd::outlined(
            #[inline(always)]
            || {
                let (mut texel, mut fallback) = (Varying::<UVec4>::zero(), self.active);
                if let Some((view, number, inside)) = self.locate()
                    && codec::decodes(view)
                {
                    texel = from_words(codec::swizzled(view, decoded(view, &view.codec, number, self.wanted_of(view))));
                    fallback &= !inside;
                }
                self.with_fallback(fallback, texel, scalar)
            },
        )
    }

    #[inline(always)]
    fn plain_codec(&self) -> Option<Common> {
        self.scalar.view_without_fault()?.derived.plain
    }

    /// `T` has 32 bits.
    #[inline(always)]
    pub fn write<T: Lane<Register = Words>>(&self, texel: Vector4<Lanes<T>>)
    where
        Vector4<T>: Texel,
    {
        let bits = from_words(to_words(&texel));
        self.write_bits(&bits, |lookup, bits| lookup.write(bits.map(|bits| T::from_raw(bits.into()))));
    }

    #[inline(never)]
    fn write_bits(&self, texel: &Varying<UVec4>, scalar: fn(&Lookup, UVec4)) {
        let Some(common) = self.plain_codec() else {
            return self.write_anywhere(texel, scalar);
        };
        codec::with_constant(
            common,
            #[inline(always)]
            move |codec| match self.locate_plain() {
                Some((view, _, number)) if store(view, codec, number, self.active, texel) => {}
                _ => self.write_anywhere(texel, scalar),
            },
        );
    }

    #[inline(never)]
    fn write_anywhere(&self, texel: &Varying<UVec4>, scalar: fn(&Lookup, UVec4)) {
        simd::outlined(
            #[inline(always)]
            || {
                let mut fallback = self.active;
                if let Some((view, number, inside)) = self.locate()
                    && store(view, &view.codec, number, self.active & inside, texel)
                {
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
        let view = self.scalar.view_without_fault().filter(|view| is_dense(view) && view.shape.samples == 1)?;
        let (operands, texel, shape) = (&self.scalar.operands, self.texel.as_ref()?, &view.shape);
        let (levels, mut inside) = match self.level {
            None if (operands.level as u32) < shape.levels => {
                (Levels::of(view, operands.level as usize), !Mask::zero())
            }
            None => return None,
            Some(level) => {
                let (level, last) = (unsigned(level), Lanes::spread(&(shape.levels - 1)));
                (Levels::new(view, level.min(last), self.active), level.less_than_equal(last))
            }
        };
        let (mut number, mut stride) = (levels.first, Int::spread(&1));
        for axis in 0..3 {
            if axis == shape.dim.axes() {
                break;
            }
            let coordinate = texel[axis] + operands.offset[axis];
            inside &= unsigned(coordinate).less_than(unsigned(levels.extent[axis]));
            (number, stride) = (number + coordinate * stride, stride * levels.extent[axis]);
        }
        if shape.dim.axes() < 3 {
            let layer = if shape.dim.axes() == 1 { texel.y } else { texel.z };
            inside &= unsigned(layer).less_than(Lanes::spread(&shape.layers));
            number += layer * levels.per_layer;
        }
        (operands.sample == 0).then_some((view, inside.choose(unsigned(number), Lanes::zero()), inside))
    }
}

#[inline(always)]
fn to_words<T: Lane<Register = Words>>(texel: &Vector4<Lanes<T>>) -> [Words; 4] {
    [texel.x.0, texel.y.0, texel.z.0, texel.w.0]
}

#[inline(always)]
fn from_words<T: Lane<Register = Words>>([x, y, z, w]: [Words; 4]) -> Vector4<Lanes<T>> {
    Vector4::new(Lanes(x), Lanes(y), Lanes(z), Lanes(w))
}

#[inline(always)]
fn unsigned(value: Int) -> Lanes<u32> {
    Lanes(value.0)
}

/// The `wanted` components of the texels with these numbers.
#[inline(always)]
fn decoded(view: &View, codec: &Codec, number: Lanes<u32>, wanted: u8) -> [Words; 4] {
    let ([a, b, c, d], mut decoded) = (load(view, codec, number), [simd::splat(0); 4]);
    each_component!(component => {
        if wanted >> component & 1 != 0 {
            [decoded[component]] = codec::decode(codec, &[[a], [b], [c], [d]], component, false);
        }
    });
    decoded
}

/// Writes the texels with these numbers, unless lanes can't encode the format.
#[inline(always)]
fn store(view: &View, codec: &Codec, number: Lanes<u32>, lanes: Mask, texel: &Varying<UVec4>) -> bool {
    let encoded = codec::encode(codec, to_words(texel));
    let (Some(words), None) = (encoded, blocks::layout(view.format)) else { return false };
    let count = codec.bytes.div_ceil(4);
    scatter_words(&view.store.words, number * count as u32, lanes, &words[..count]);
    true
}
