//! The commonest layouts of texels. Lanes have code of their own for each, in which the layout is a constant.

use super::codec::{Codec, Field, Numeric};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Common {
    Unorm8,
    Unorm8x2,
    Unorm8x4,
    Srgb8x4,
    Float16,
    Float16x2,
    Float16x4,
    Float32,
    Float32x2,
    Float32x4,
    Uint32,
    Sint32,
}

impl Common {
    pub(crate) fn of(codec: &Codec) -> Option<Self> {
        use Common::*;
        [
            Unorm8, Unorm8x2, Unorm8x4, Srgb8x4, Float16, Float16x2, Float16x4, Float32, Float32x2, Float32x4, Uint32,
            Sint32,
        ]
        .into_iter()
        .find(|it| it.codec() == *codec)
    }

    pub(crate) const fn codec(self) -> Codec {
        let (numeric, bits, count) = match self {
            Self::Unorm8 => (Numeric::Unorm, 8, 1),
            Self::Unorm8x2 => (Numeric::Unorm, 8, 2),
            Self::Unorm8x4 => (Numeric::Unorm, 8, 4),
            Self::Srgb8x4 => (Numeric::Srgb, 8, 4),
            Self::Float16 => (Numeric::Sfloat, 16, 1),
            Self::Float16x2 => (Numeric::Sfloat, 16, 2),
            Self::Float16x4 => (Numeric::Sfloat, 16, 4),
            Self::Float32 => (Numeric::Sfloat, 32, 1),
            Self::Float32x2 => (Numeric::Sfloat, 32, 2),
            Self::Float32x4 => (Numeric::Sfloat, 32, 4),
            Self::Uint32 => (Numeric::Uint, 32, 1),
            Self::Sint32 => (Numeric::Sint, 32, 1),
        };
        let (mut fields, mut component) = ([Field { offset: 0, bits: 0 }; 4], 0);
        while component < count {
            fields[component as usize] = Field { offset: component * bits, bits };
            component += 1;
        }
        Codec { fields, numeric, bytes: (count * bits / 8) as usize }
    }
}
