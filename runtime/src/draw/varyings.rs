//! A fragment shader's inputs: which output of the vertex shader feeds each, and its value across a primitive.

use super::clip::GRID;
use super::ports::{BuiltIn, Interpolation, Kind, Port, Role, listed, numbered, word_of, words_of};
use super::quad::{PerPixel, Quad, four};
use super::queue::{Queue, Row};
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

/// For each word of the inputs.
pub(super) struct Varyings(Box<[Feed]>);

/// A shader's name, and its inputs or its outputs.
pub(super) type Side<'a> = (&'a str, &'static [Port]);

impl Varyings {
    pub(super) fn link(
        (vertex_shader, outputs): Side,
        (fragment_shader, inputs): Side,
        is_point: bool,
    ) -> Result<Self, String> {
        let mut feeds = Vec::new();
        for (index, input) in inputs.iter().enumerate() {
            let unfed = |why| format!("the input {input} of {fragment_shader} isn't fed by {vertex_shader}{why}");
            let weights = |has_perspective| (0..3).map(move |vertex| Feed::Weight { vertex, has_perspective });
            match input.role {
                Role::Located { .. } => {
                    feeds.extend(interpolated(input, matching(input, outputs).map_err(unfed)?, is_point))
                }
                Role::BuiltIn(built_in @ (BuiltIn::ClipDistance | BuiltIn::CullDistance)) => {
                    let element = inputs[..index].iter().filter(|earlier| earlier.role == input.role).count();
                    let word = words_of(outputs, built_in).get(element).copied();
                    feeds.extend(interpolated(input, word.ok_or_else(|| unfed(String::new()))?, is_point));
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
        Ok(Self(feeds.into()))
    }

    /// Sets the inputs of the quads in the queue from the slot `first` on, which are all of one polygon.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn interpolate(&self, of: &Surface, queue: &mut Queue, first: usize, [second, third]: &mut [Row; 2]) {
        let (quads, gradients, [a, b, c]) = (&queue.quads[first..queue.count], of.gradients, of.outputs);
        let mut index = 0;
        while index < quads.len() && index < second.len() {
            [second[index], third[index]] = gradients.weights(&quads[index]);
            index += 1;
        }
        let pairs = quads.len().div_ceil(2);
        let (second, third) = (&second.as_chunks::<2>().0[..pairs], &third.as_chunks::<2>().0[..pairs]);
        let (mut feeds, mut rows) = (&*self.0, &mut *queue.inputs);
        while let ([feed, next_feeds @ ..], [row, next_rows @ ..]) = (feeds, rows) {
            (feeds, rows) = (next_feeds, next_rows);
            let Feed::Smooth(word) = *feed else {
                of.fill(*feed, quads, &mut row[first..]);
                continue;
            };
            let (row, mut pair) = (&mut row[first..].as_chunks_mut::<2>().0[..pairs], 0);
            let vertices = [a[word], b[word], c[word]];
            while pair < pairs {
                row[pair] = [
                    weighted(vertices, &second[pair][0], &third[pair][0]),
                    weighted(vertices, &second[pair][1], &third[pair][1]),
                ];
                pair += 1;
            }
        }
    }
}

/// As it works with differences, a value that all three vertices share stays exact.
#[inline(always)]
fn weighted([a, b, c]: [f32; 3], second: &PerPixel, third: &PerPixel) -> PerPixel {
    let (to_b, to_c) = (b - a, c - a);
    four!(pixel => a + (to_b * second[pixel] + to_c * third[pixel]))
}

/// The first word of the output that feeds `input` (Vulkan, "Interface Matching"), or why there is none.
fn matching(input: &Port, outputs: &'static [Port]) -> Result<usize, String> {
    let Some((word, output)) = numbered(outputs).find(|(_, output)| output.role == input.role) else {
        return Err(format!(", {}", listed(outputs)));
    };
    let (given, taken) = (output.ty, input.ty);
    // Since Vulkan 1.3, a vector may feed a shorter one.
    let is_long_enough = given.components == taken.components || (2..given.components).contains(&taken.components);
    match (given.kind, given.bits) == (taken.kind, taken.bits) && is_long_enough {
        true => Ok(word),
        false => Err(format!(", whose output {output} has another type")),
    }
}

fn interpolated(input: &Port, first: usize, is_point: bool) -> impl Iterator<Item = Feed> {
    (first..first + input.words()).map(move |word| match input.interpolation {
        Interpolation::OfVertex(vertex) => Feed::OfVertex { vertex, word },
        _ if is_point || input.ty.kind != Kind::Float || input.ty.bits > 32 => Feed::OfVertex { vertex: 0, word },
        Interpolation::Smooth => Feed::Smooth(word),
        Interpolation::NoPerspective => Feed::NoPerspective(word),
    })
}

/// What the inputs of a polygon's fragments are computed from.
#[derive(Clone, Copy)]
pub(super) struct Surface<'a> {
    pub(super) polygon: &'a Polygon,
    pub(super) gradients: &'a Gradients,
    pub(super) primitive: PrimitiveId,
    /// Those of the primitive's vertices, and the word of w among them.
    pub(super) outputs: [&'a [f32]; 3],
    pub(super) w: usize,
}

impl Surface<'_> {
    /// Sets one word of each quad's inputs.
    fn fill(&self, feed: Feed, mut quads: &[Quad], mut row: &mut [PerPixel]) {
        let Self { outputs: [a, b, c], gradients, polygon: &Polygon { is_front, sprite, .. }, .. } = *self;
        while let ([quad, next_quads @ ..], [values, next_values @ ..]) = (quads, row) {
            let interpolated = |vertices: [f32; 3], has_perspective: bool| {
                let times = |value: usize, w: f32| gradients.in_quad(quad, value).map(|over_w| over_w * w);
                let [second, third] =
                    if has_perspective { gradients.weights(quad) } else { [times(0, b[self.w]), times(1, c[self.w])] };
                weighted(vertices, &second, &third)
            };
            *values = match feed {
                Feed::Smooth(word) => interpolated([a[word], b[word], c[word]], true),
                Feed::NoPerspective(word) => interpolated([a[word], b[word], c[word]], false),
                Feed::Weight { vertex, has_perspective } => {
                    interpolated([0, 1, 2].map(|other| f32::from(other == vertex)), has_perspective)
                }
                Feed::OfVertex { vertex, word } => [self.outputs[vertex][word]; 4],
                Feed::InverseW => gradients.in_quad(quad, 2),
                Feed::Depth => gradients.in_quad(quad, 3),
                Feed::FrontFacing => [f32::from_bits(is_front.into()); 4],
                Feed::PointCoord { axis } if sprite[2] != 0.0 => four!(pixel => {
                    let centre = (quad.corner[axis] + (pixel as u32 >> axis & 1)) as f32 + 0.5;
                    0.5 + (centre - sprite[axis]) / sprite[2]
                }),
                Feed::PrimitiveId => [f32::from_bits(self.primitive.index); 4],
                Feed::PointCoord { .. } | Feed::Zero => [0.0; 4],
            };
            (quads, row) = (next_quads, next_values);
        }
    }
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

    /// One of the values in a quad.
    #[inline(always)]
    pub(super) fn in_quad(&self, quad: &Quad, value: usize) -> PerPixel {
        four!(pixel => quad.values[value] + self.within_quad[value][pixel])
    }

    /// The weights of the second and the third vertex in a quad, with perspective.
    #[inline(always)]
    fn weights(&self, quad: &Quad) -> [PerPixel; 2] {
        let (second, third, inverse_w) = (self.in_quad(quad, 0), self.in_quad(quad, 1), self.in_quad(quad, 2));
        let w = four!(pixel => 1.0 / inverse_w[pixel]);
        [four!(pixel => second[pixel] * w[pixel]), four!(pixel => third[pixel] * w[pixel])]
    }
}
