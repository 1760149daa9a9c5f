//! Writing a fragment's outputs to the colour targets (Vulkan, "Fragment Output Interface").

use super::blend::{Blend, Operands};
use super::ports::{Kind, Role, listed, numbered, word_count};
use super::state::Draw;
use super::targets::{QuadPixels, is_depth_or_stencil};
use super::varyings::{PerPixel, Side, four};
use crate::image::TexelKind;
use crate::image::codec::{Numeric, Value, Words};
use crate::image::view::View;

pub(super) struct ColorTarget<'a> {
    view: &'a View,
    /// The texel of pixel 0.
    first: usize,
    /// The word of the outputs for each component. Where the shader has none, it is the spare word after them.
    source: [usize; 4],
    second_source: [usize; 4],
    blend: Option<Blend>,
    constant: [f32; 4],
    /// The bits of a texel that are written.
    mask: Words,
}

impl<'a> ColorTarget<'a> {
    pub(super) fn all(draw: &'a Draw, shader: Side) -> Result<Vec<Self>, String> {
        if let Some(location) =
            draw.blends.keys().chain(draw.write_masks.keys()).find(|it| !draw.colors.contains_key(it))
        {
            return Err(format!("the draw has a blend or a write mask for location {location}, but no target there"));
        }
        let targets = draw.colors.iter().map(|(&location, image)| {
            let format = image.format();
            Self::new(draw, location, image.view(), shader)
                .map_err(|problem| format!("the target at location {location}, which is in {format}, {problem}"))
        });
        targets.collect()
    }

    /// An error ends a sentence about the target.
    fn new(draw: &Draw, location: u32, view: &'a View, (shader, outputs): Side) -> Result<Self, String> {
        let (codec, blend, spare) = (&view.codec, draw.blends.get(&location).copied(), word_count(outputs));
        if is_depth_or_stencil(view) {
            return Err("can't hold colours: give it to `depth` or `stencil`".into());
        } else if blend.is_some() && codec.kind() != TexelKind::Float {
            return Err("has integers, which can't be blended".into());
        }
        let mut sources = [[spare; 4]; 2];
        for (word, port) in numbered(outputs).filter(|(_, port)| port.location() == Some(location)) {
            let Role::Located { component, is_second_source, .. } = port.role else { continue };
            let kinds = [(TexelKind::Float, Kind::Float), (TexelKind::Int, Kind::Int), (TexelKind::Uint, Kind::Uint)];
            if !kinds.contains(&(codec.kind(), port.ty.kind)) || port.ty.bits > 32 {
                return Err(format!("has {} texels, which don't fit the output {port} of {shader}", codec.kind()));
            }
            for index in 0..port.ty.components {
                sources[usize::from(is_second_source)][component as usize + index] = word + index;
            }
        }
        let write_mask = draw.write_masks.get(&location).copied().unwrap_or([true; 4]);
        if codec.numeric == Numeric::SharedExponent && write_mask[..3].contains(&!write_mask[0]) {
            return Err("has one exponent for red, green and blue, so its write mask needs all or none of them".into());
        }
        // Vulkan would write an undefined value for an output that is missing.
        for written in (0..4).filter(|&component| write_mask[component] && codec.has(component)) {
            let mut read = [(written, false)].into_iter().chain(blend.iter().flat_map(|it| it.outputs_read(written)));
            if let Some((component, is_second)) =
                read.find(|&(component, is_second)| sources[usize::from(is_second)][component] == spare)
            {
                let name = ["red", "green", "blue", "alpha"][component];
                let (needed, advice) = match (is_second, component == written) {
                    (true, _) => (format!("a second source's {name} for its blend"), ""),
                    (_, false) => (format!("{name} for its blend"), ""),
                    (_, true) => (name.into(), "; `write_mask` leaves a component as it is"),
                };
                return Err(format!("needs {needed}, but the outputs of {shader} are {}{advice}", listed(outputs)));
            }
        }
        let ([source, second_source], mask) = (sources, codec.mask(write_mask));
        Ok(Self {
            view,
            first: view.levels[0].first,
            source,
            second_source,
            blend,
            constant: draw.blend_constant,
            mask,
        })
    }

    #[inline]
    pub(super) fn write(&self, pixels: &QuadPixels, outputs: &[PerPixel]) {
        let (View { store, codec, derived, .. }, mut pixel) = (self.view, 0);
        while pixel < 4 {
            if pixels.covered >> pixel & 1 != 0 {
                let (texel, color) = (self.first + pixels.numbers[pixel], four!(i => outputs[self.source[i]][pixel]));
                let value = match &self.blend {
                    None if derived.is_float => Value::Float(color),
                    None if codec.numeric == Numeric::Sint => {
                        Value::Integer(four!(i => (color[i].to_bits() as i32).into()))
                    }
                    None => Value::Integer(four!(i => color[i].to_bits().into())),
                    Some(blend) => {
                        let second = four!(i => outputs[self.second_source[i]][pixel]);
                        Value::Float(self.blended(blend, color, second, texel))
                    }
                };
                let mut words = [0; 4];
                codec.encode(&value, &mut words);
                store.store_bits(texel, &words, &self.mask);
            }
            pixel += 1;
        }
    }

    fn blended(&self, blend: &Blend, source: [f32; 4], second_source: [f32; 4], texel: usize) -> [f32; 4] {
        let codec = &self.view.codec;
        // In a normalized format, sources and factors are first clamped to its range.
        let clamp = |value: f32| match codec.numeric {
            Numeric::Unorm | Numeric::Srgb | Numeric::Snorm if value.is_nan() => 0.0,
            Numeric::Unorm | Numeric::Srgb => value.clamp(0.0, 1.0),
            Numeric::Snorm => value.clamp(-1.0, 1.0),
            _ => value,
        };
        let operands = Operands {
            source: four!(i => clamp(source[i])),
            second_source: four!(i => clamp(second_source[i])),
            destination: codec.decode_floats(&self.view.store.load(texel)),
            constant: four!(i => clamp(self.constant[i])),
        };
        blend.apply(&operands, clamp)
    }
}
