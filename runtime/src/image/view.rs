//! An image view: some levels and layers of a [`Store`], one aspect, and a swizzle.

use std::sync::Arc;

use super::codec::{Codec, Value, Words};
#[cfg(feature = "lanes")]
use super::common::Common;
use super::store::{Level, Store};
use super::{Format, Position, Shape, TexelKind};

/// Where one component of a view comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Swizzle {
    /// The texel's red.
    R,
    /// The texel's green.
    G,
    /// The texel's blue.
    B,
    /// The texel's alpha.
    A,
    /// The constant 0.
    Zero,
    /// The constant 1.
    One,
}

pub(crate) const IDENTITY: [Swizzle; 4] = [Swizzle::R, Swizzle::G, Swizzle::B, Swizzle::A];

#[derive(Clone)]
pub(crate) struct View {
    pub(crate) store: Arc<Store>,
    pub(crate) format: Format,
    pub(crate) shape: Shape,
    pub(crate) levels: Box<[Level]>,
    pub(crate) codec: Codec,
    pub(crate) swizzle: Option<[Swizzle; 4]>,
    /// What [`View::refresh`] derives from the fields above, because every lookup needs it.
    pub(crate) derived: Derived,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Derived {
    /// Equals the signature of each `ImageUse` that the view fits.
    pub(crate) signature: u32,
    pub(crate) is_float: bool,
    /// The table that decodes red, green and blue, if texels are RGBA8 and there is no swizzle.
    pub(crate) rgba8: Option<&'static [f32; 256]>,
    /// `None` also if there is a swizzle.
    #[cfg(feature = "lanes")]
    pub(crate) common: Option<Common>,
    /// The same, but only of a 2D or 3D view without samples, whose words an `i32` can number.
    #[cfg(feature = "lanes")]
    pub(crate) plain: Option<Common>,
}

impl View {
    pub(crate) fn refresh(&mut self) {
        let Shape { dim, arrayed, samples, .. } = self.shape;
        #[cfg(feature = "lanes")]
        let common = Common::of(&self.codec).filter(|_| self.swizzle.is_none());
        self.derived = Derived {
            signature: super::lookup::signature(dim, arrayed, samples > 1, self.codec.kind()),
            is_float: self.codec.kind() == TexelKind::Float,
            rgba8: self.codec.rgba8_table().filter(|_| self.swizzle.is_none()),
            #[cfg(feature = "lanes")]
            common,
            #[cfg(feature = "lanes")]
            plain: common.filter(|_| {
                matches!((dim, samples), (super::ImageDim::D2 | super::ImageDim::D3, 1))
                    && self.store.words.len() <= i32::MAX as usize
            }),
        };
    }

    /// The number of the texel at `at`, if it is inside the view.
    #[inline]
    pub(crate) fn texel_at(&self, at: &Position) -> Option<usize> {
        let level = self.levels.get(at.level as usize)?;
        let [width, height, depth] = level.extent;
        let Shape { layers, samples, .. } = self.shape;
        if at.x >= width || at.y >= height || at.z >= depth || at.layer >= layers || at.sample >= samples {
            return None;
        }
        let in_layer = ((at.z * height + at.y) * width + at.x) * samples + at.sample;
        Some(level.first + at.layer as usize * level.texels_per_layer + in_layer as usize)
    }

    /// A texel's bits. One that is missing or not resident has only zeros, as under
    /// `robustImageAccess2` and `residencyNonResidentStrict`.
    #[inline]
    pub(crate) fn words(&self, texel: Option<usize>) -> Words {
        match texel {
            Some(texel) if self.store.is_resident(texel) => self.store.load(texel),
            _ => [0; 4],
        }
    }

    pub(crate) fn read(&self, texel: Option<usize>) -> Value {
        let words = self.words(texel);
        if self.derived.is_float {
            Value::Float(self.swizzled(self.codec.decode_floats(&words), 0.0, 1.0))
        } else {
            Value::Integer(self.swizzled(self.codec.decode_integers(&words), 0, 1))
        }
    }

    /// Writes the view's aspect of a texel. The swizzle applies only to reads.
    pub(crate) fn write(&self, texel: usize, value: &Value) {
        if self.store.is_resident(texel) {
            let mut words = self.store.load(texel);
            self.codec.encode(value, &mut words);
            self.store.store(texel, &words);
        }
    }

    /// Whether [`Self::write`] would change the texel.
    pub(crate) fn would_change(&self, texel: usize, value: &Value) -> bool {
        let old = self.store.load(texel);
        let mut new = old;
        self.codec.encode(value, &mut new);
        new != old
    }

    #[inline(always)]
    pub(crate) fn swizzled<T: Copy>(&self, texel: [T; 4], zero: T, one: T) -> [T; 4] {
        let Some(swizzle) = self.swizzle else { return texel };
        let sources = [texel[0], texel[1], texel[2], texel[3], zero, one];
        swizzle.map(|source| sources[source as usize])
    }
}

impl PartialEq for View {
    fn eq(&self, other: &View) -> bool {
        Arc::ptr_eq(&self.store, &other.store)
            && (self.format, self.shape, self.codec) == (other.format, other.shape, other.codec)
            && (&self.levels, self.swizzle) == (&other.levels, other.swizzle)
    }
}
