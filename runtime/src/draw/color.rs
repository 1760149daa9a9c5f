//! Writing a fragment's outputs to the colour targets (Vulkan, "Fragment Output Interface").

use super::blend::{Blend, Operands};
use super::ports::{Kind, Role, listed, numbered, word_count};
use super::quad::{self, PerPixel, Quad, four};
use super::queue::{Queue, Row};
use super::state::{ColorState, Draw};
use super::targets::is_depth_or_stencil;
use super::tile::{Planes, Tile};
use super::varyings::Side;
use crate::image::codec::{Numeric, Value, to_unorm, to_unorm_fused};
use crate::image::srgb::SRGB_STEPS;
use crate::image::view::View;
use crate::image::{Image, TexelKind};

pub(super) struct ColorTarget<'a> {
    view: &'a View,
    /// The word of the outputs for each component. Where the shader has none, it is the spare word after them.
    source: [usize; 4],
    second_source: [usize; 4],
    blend: Option<Blend>,
    constant: [f32; 4],
    /// The plane of each word of the texels, and the bits that are written in it.
    planes: Box<[(usize, u32)]>,
}

impl<'a> ColorTarget<'a> {
    pub(super) fn all(draw: &'a Draw, shader: Side, planes: &mut Planes<'a>) -> Result<Vec<Self>, String> {
        let mut targets = Vec::new();
        for state @ ColorState { location, target, .. } in &draw.colors {
            let Some(view) = target.as_ref().map(Image::view) else {
                return Err(format!(
                    "the draw has a blend or a write mask for location {location}, but no target there"
                ));
            };
            let target = Self::new((state, view), draw.blend_constant, shader, planes);
            targets.push(target.map_err(|problem| {
                format!("the target at location {location}, which is in {}, {problem}", view.format)
            })?);
        }
        Ok(targets)
    }

    /// An error ends a sentence about the target.
    fn new(
        (&ColorState { location, blend, write_mask, .. }, view): (&ColorState, &'a View),
        constant: [f32; 4],
        (shader, outputs): Side,
        planes: &mut Planes<'a>,
    ) -> Result<Self, String> {
        let (codec, spare) = (&view.codec, word_count(outputs));
        if is_depth_or_stencil(view) {
            return Err("can't hold colours: give it to `depth` or `stencil`".into());
        } else if blend.is_some() && codec.kind() != TexelKind::Float {
            return Err("has integers, which can't be blended".into());
        }
        let (mut sources, is_written) = ([[spare; 4]; 2], write_mask.contains(&true));
        if is_written && !outputs.iter().any(|port| port.location() == Some(location)) {
            return Err(format!("has no output of {shader}, {}", listed(outputs)));
        }
        for (word, port) in numbered(outputs).filter(|(_, port)| is_written && port.location() == Some(location)) {
            let Role::Located { component, is_second_source, .. } = port.role else { continue };
            let kinds = [(TexelKind::Float, Kind::Float), (TexelKind::Int, Kind::Int), (TexelKind::Uint, Kind::Uint)];
            if !kinds.contains(&(codec.kind(), port.ty.kind)) || port.ty.bits > 32 {
                return Err(format!("has {} texels, which don't fit the output {port} of {shader}", codec.kind()));
            }
            for index in 0..port.ty.components {
                sources[usize::from(is_second_source)][component as usize + index] = word + index;
            }
        }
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
                return Err(format!("needs {needed} from {shader}, {}{advice}", listed(outputs)));
            }
        }
        let ([source, second_source], mask) = (sources, codec.mask(write_mask));
        let planes = (0..view.store.words_per_texel).map(|word| (planes.add(view, word, true), mask[word])).collect();
        Ok(Self { view, source, second_source, blend, constant, planes })
    }

    /// Writes the outputs of the quads in the queue. `FUSED` says that fused multiply-adds are quick.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn write<const FUSED: bool>(&self, tile: &mut Tile, queue: &Queue) {
        let (quads, outputs) = (&queue.quads[..queue.count], &*queue.outputs);
        let colors = four!(component => &outputs[self.source[component]]);
        if let (None, Numeric::Unorm | Numeric::Srgb, &[(plane, mask)]) =
            (&self.blend, self.view.codec.numeric, &*self.planes)
        {
            let (texels, plane, mut slot) = (self.normalized::<FUSED>(colors, quads.len()), tile.plane(plane), 0);
            while slot < quads.len() {
                let Quad { number, covered, .. } = quads[slot];
                quad::replace(&mut plane[number as usize], &texels[slot], quad::to_masks(covered), mask);
                slot += 1;
            }
            return;
        }
        for (slot, quad) in quads.iter().enumerate() {
            let second_source = four!(component => outputs[self.second_source[component]][slot]);
            self.write_any(tile, quad, &four!(component => colors[component][slot]), &second_source);
        }
    }

    /// The texels of so many quads in the commonest formats, which are one word.
    #[inline(always)]
    fn normalized<const FUSED: bool>(&self, colors: [&Row; 4], count: usize) -> Row<u32> {
        let (codec, mut row) = (&self.view.codec, [[0; 4]; _]);
        for (component, field) in codec.fields.into_iter().enumerate().filter(|(_, field)| field.bits != 0) {
            let (texels, values) =
                (&mut row.as_flattened_mut()[..4 * count], &colors[component].as_flattened()[..4 * count]);
            let (most, mut pixel) = (field.mask(), 0);
            if codec.numeric == Numeric::Srgb && component < 3 {
                let srgb = &*SRGB_STEPS;
                while pixel < 4 * count {
                    texels[pixel] |= srgb.encode(values[pixel]) << field.offset;
                    pixel += 1;
                }
            } else {
                while pixel < 4 * count {
                    let bits = if FUSED { to_unorm_fused(values[pixel], most) } else { to_unorm(values[pixel], most) };
                    texels[pixel] |= bits << field.offset;
                    pixel += 1;
                }
            }
        }
        row
    }

    /// Blends and writes in any format.
    fn write_any(&self, tile: &mut Tile, quad: &Quad, color: &[PerPixel; 4], second_source: &[PerPixel; 4]) {
        let (codec, mut words) = (&self.view.codec, [[0; 4]; 4]);
        for (word, &(plane, _)) in words.iter_mut().zip(&self.planes) {
            *word = tile.plane(plane)[quad.number as usize];
        }
        for pixel in (0..4).filter(|pixel| quad.covered >> pixel & 1 != 0) {
            let (color, mut texel) = (four!(component => color[component][pixel]), four!(word => words[word][pixel]));
            let value = match (&self.blend, codec.numeric) {
                (Some(blend), _) => {
                    let second_source = four!(component => second_source[component][pixel]);
                    Value::Float(self.blended(blend, color, second_source, codec.decode_floats(&texel)))
                }
                (_, Numeric::Sint) => Value::Integer(color.map(|word| word.to_bits().cast_signed().into())),
                (_, Numeric::Uint) => Value::Integer(color.map(|word| word.to_bits().into())),
                _ => Value::Float(color),
            };
            codec.encode(&value, &mut texel);
            four!(word => words[word][pixel] = texel[word]);
        }
        for (word, &(plane, mask)) in words.iter().zip(&self.planes) {
            quad::replace(&mut tile.plane(plane)[quad.number as usize], word, quad::to_masks(quad.covered), mask);
        }
    }

    fn blended(&self, blend: &Blend, source: [f32; 4], second_source: [f32; 4], destination: [f32; 4]) -> [f32; 4] {
        // In a normalized format, sources and factors are first clamped to its range.
        let clamp = |value: f32| match self.view.codec.numeric {
            Numeric::Unorm | Numeric::Srgb | Numeric::Snorm if value.is_nan() => 0.0,
            Numeric::Unorm | Numeric::Srgb => value.clamp(0.0, 1.0),
            Numeric::Snorm => value.clamp(-1.0, 1.0),
            _ => value,
        };
        let operands = Operands {
            source: four!(component => clamp(source[component])),
            second_source: four!(component => clamp(second_source[component])),
            constant: four!(component => clamp(self.constant[component])),
            destination,
        };
        blend.apply(&operands, clamp)
    }
}
