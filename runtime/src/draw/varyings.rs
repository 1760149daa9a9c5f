//! A fragment shader's inputs: which output of the vertex shader feeds each, and its value across a primitive.

use super::clip::GRID;
use super::ports::{BuiltIn, Interpolation, Kind, Port, Role, listed, numbered, word_of, words_of};
use super::quad::{PerPixel, four};
use super::setup::{Linear, Polygon, area};
use crate::check::current::PrimitiveId;

/// Where one word of a fragment's inputs comes from. A `usize` alone is a word of the vertices' outputs.
#[derive(Clone, Copy)]
enum Feed {
    Smooth(usize),
    NoPerspective(usize),
    OfVertex { vertex: usize, word: usize },
    Weight { vertex: usize, has_perspective: bool },
    Depth,
    InverseW,
    FrontFacing,
    PointCoord { axis: usize },
    PrimitiveId,
    Zero,
}

pub(super) struct Varyings {
    /// For each word of the inputs, the word of the outputs if it is smooth, as most are. For the others it is 0.
    smooth: Box<[usize]>,
    /// Those others, which are set afterwards.
    others: Box<[(usize, Feed)]>,
}

/// A shader's name, and its inputs or its outputs.
pub(super) type Side<'a> = (&'a str, &'static [Port]);

impl Varyings {
    pub(super) fn link((vertex_shader, outputs): Side, (fragment_shader, inputs): Side) -> Result<Self, String> {
        let mut feeds = Vec::new();
        for (index, input) in inputs.iter().enumerate() {
            let unfed = |why| format!("the input {input} of {fragment_shader} isn't fed by {vertex_shader}{why}");
            let weights = |has_perspective| (0..3).map(move |vertex| Feed::Weight { vertex, has_perspective });
            match input.role {
                Role::Located { .. } => feeds.extend(interpolated(input, matching(input, outputs).map_err(unfed)?)),
                Role::BuiltIn(built_in @ (BuiltIn::ClipDistance | BuiltIn::CullDistance)) => {
                    let element = inputs[..index].iter().filter(|earlier| earlier.role == input.role).count();
                    let word = words_of(outputs, built_in).get(element).copied();
                    feeds.extend(interpolated(input, word.ok_or_else(|| unfed(String::new()))?));
                }
                // x and y are set where `render` sets them.
                Role::BuiltIn(BuiltIn::FragCoord) => {
                    feeds.extend([Feed::Zero, Feed::Zero, Feed::Depth, Feed::InverseW])
                }
                Role::BuiltIn(BuiltIn::FrontFacing) => feeds.push(Feed::FrontFacing),
                Role::BuiltIn(BuiltIn::PointCoord) => feeds.extend([0, 1].map(|axis| Feed::PointCoord { axis })),
                Role::BuiltIn(BuiltIn::PrimitiveId) => feeds.push(Feed::PrimitiveId),
                Role::BuiltIn(BuiltIn::BaryCoordKHR) => feeds.extend(weights(true)),
                Role::BuiltIn(BuiltIn::BaryCoordNoPerspKHR) => feeds.extend(weights(false)),
                Role::BuiltIn(passed_on) => feeds
                    .push(word_of(outputs, passed_on).map_or(Feed::Zero, |word| Feed::OfVertex { vertex: 0, word })),
            }
        }
        let smooth = feeds.iter().map(|feed| if let Feed::Smooth(word) = *feed { word } else { 0 }).collect();
        let others = feeds.into_iter().enumerate().filter(|(_, feed)| !matches!(feed, Feed::Smooth(_))).collect();
        Ok(Self { smooth, others })
    }

    /// Finds [`Surface::smooth`], given the outputs of a primitive's vertices.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn prepare(&self, [a, b, c]: [&[f32]; 3], smooth: &mut [Differences]) {
        let mut index = 0;
        while index < smooth.len() {
            let word = self.smooth[index];
            smooth[index] = differences(a[word], b[word], c[word]);
            index += 1;
        }
    }

    /// Sets each word of the inputs in one `slot`, for the quad at `corner`. It has these `values` of [`Linear`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn interpolate<const QUADS: usize>(
        &self,
        of: &Surface,
        (corner, [second, third, inverse_w, depth]): ([u32; 2], &[PerPixel; 4]),
        inputs: &mut [[PerPixel; QUADS]],
        slot: usize,
    ) {
        let w = four!(pixel => 1.0 / inverse_w[pixel]);
        let weights = [four!(pixel => second[pixel] * w[pixel]), four!(pixel => third[pixel] * w[pixel])];
        let (mut words, mut smooth, mut others) = (&mut *inputs, of.smooth, &*self.others);
        while let ([word, next_words @ ..], [differences, next_smooth @ ..]) = (words, smooth) {
            (word[slot], words, smooth) = (weighted(differences, &weights), next_words, next_smooth);
        }
        while let [(input, feed), rest @ ..] = others {
            let linear = || [four!(pixel => second[pixel] * of.w[0]), four!(pixel => third[pixel] * of.w[1])];
            let of_word = |word: usize| differences(of.outputs[0][word], of.outputs[1][word], of.outputs[2][word]);
            inputs[*input][slot] = match *feed {
                Feed::Smooth(word) => weighted(&of_word(word), &weights),
                Feed::NoPerspective(word) => weighted(&of_word(word), &linear()),
                Feed::OfVertex { vertex, word } => [of.outputs[vertex][word]; 4],
                Feed::Weight { vertex, has_perspective } => {
                    let [a, b, c] = [0, 1, 2].map(|other| f32::from(other == vertex));
                    weighted(&differences(a, b, c), &if has_perspective { weights } else { linear() })
                }
                Feed::Depth => *depth,
                Feed::InverseW => *inverse_w,
                Feed::FrontFacing => [f32::from_bits(of.is_front.into()); 4],
                Feed::PointCoord { axis } if of.sprite[2] != 0.0 => four!(pixel => {
                    let centre = (corner[axis] + (pixel as u32 >> axis & 1)) as f32 + 0.5;
                    0.5 + (centre - of.sprite[axis]) / of.sprite[2]
                }),
                Feed::PrimitiveId => [f32::from_bits(of.primitive.index); 4],
                Feed::PointCoord { .. } | Feed::Zero => [0.0; 4],
            };
            others = rest;
        }
    }
}

/// The first vertex's value, and how the others differ from it. So a value that all three share stays exact.
pub(super) type Differences = [PerPixel; 3];

#[inline(always)]
fn differences(a: f32, b: f32, c: f32) -> Differences {
    [[a; 4], [b - a; 4], [c - a; 4]]
}

#[inline(always)]
fn weighted([first, to_second, to_third]: &Differences, [second, third]: &[PerPixel; 2]) -> PerPixel {
    four!(pixel => first[pixel] + (to_second[pixel] * second[pixel] + to_third[pixel] * third[pixel]))
}

/// The first word of the output that feeds `input` (Vulkan, "Interface Matching"), or why there is none.
fn matching(input: &Port, outputs: &'static [Port]) -> Result<usize, String> {
    let Some((word, output)) = numbered(outputs).find(|(_, output)| output.role == input.role) else {
        return Err(format!(", whose outputs are {}", listed(outputs)));
    };
    let (given, taken) = (output.ty, input.ty);
    // Since Vulkan 1.3, a vector may feed a shorter one.
    let is_long_enough = given.components == taken.components || (2..given.components).contains(&taken.components);
    match (given.kind, given.bits) == (taken.kind, taken.bits) && is_long_enough {
        true => Ok(word),
        false => Err(format!(", whose output {output} has another type")),
    }
}

fn interpolated(input: &Port, first: usize) -> impl Iterator<Item = Feed> {
    (first..first + input.words()).map(|word| match input.interpolation {
        Interpolation::OfVertex(vertex) => Feed::OfVertex { vertex, word },
        _ if input.ty.kind != Kind::Float || input.ty.bits > 32 => Feed::OfVertex { vertex: 0, word },
        Interpolation::Smooth => Feed::Smooth(word),
        Interpolation::NoPerspective => Feed::NoPerspective(word),
    })
}

/// What the inputs of a polygon's fragments are computed from.
pub(super) struct Surface<'a> {
    /// Those of the primitive's vertices.
    pub(super) outputs: [&'a [f32]; 3],
    /// For each word of the inputs that is smooth.
    pub(super) smooth: &'a [Differences],
    /// Of its second and third vertex.
    pub(super) w: [f32; 2],
    pub(super) primitive: PrimitiveId,
    pub(super) is_front: bool,
    pub(super) sprite: [f32; 3],
}

/// The [`Linear`] values across a polygon.
pub(super) struct Gradients {
    /// The column and the row whose centre would be the polygon's first corner.
    origin: [f64; 2],
    pub(super) at_origin: Linear,
    /// From one pixel to the next.
    pub(super) right: Linear,
    pub(super) down: Linear,
    /// Of each value, from the first pixel of a quad to each.
    within_quad: [PerPixel; 4],
}

impl Gradients {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn of(polygon: &Polygon) -> Self {
        let [a, b, c] = &polygon.corners;
        let scale = GRID as f64 / area(a, b, c) as f64;
        let [b_right, b_down] = [(b.at[0] - a.at[0]) as f64 * scale, (b.at[1] - a.at[1]) as f64 * scale];
        let [c_right, c_down] = [(c.at[0] - a.at[0]) as f64 * scale, (c.at[1] - a.at[1]) as f64 * scale];
        let (to_b, to_c) = (four!(i => b.values[i] - a.values[i]), four!(i => c.values[i] - a.values[i]));
        let right = four!(i => to_c[i] * b_down - to_b[i] * c_down);
        let down = four!(i => to_b[i] * c_right - to_c[i] * b_right);
        Self {
            origin: [a.at[0] as f64 / GRID as f64 - 0.5, a.at[1] as f64 / GRID as f64 - 0.5],
            at_origin: a.values,
            right,
            down,
            within_quad: four!(i => [0.0, right[i] as f32, down[i] as f32, (right[i] + down[i]) as f32]),
        }
    }

    /// The values at a pixel. The way there takes doubles, since the terms of a long, thin triangle nearly cancel.
    #[inline(always)]
    pub(super) fn at(&self, [x, y]: [u32; 2]) -> [f32; 4] {
        let (columns, rows) = (x as f64 - self.origin[0], y as f64 - self.origin[1]);
        four!(i => (self.at_origin[i] + (self.right[i] * columns + self.down[i] * rows)) as f32)
    }

    /// Each of the values in a quad, given those at its first pixel.
    #[inline(always)]
    pub(super) fn in_quad(&self, first: &[f32; 4]) -> [PerPixel; 4] {
        four!(i => four!(pixel => first[i] + self.within_quad[i][pixel]))
    }
}
