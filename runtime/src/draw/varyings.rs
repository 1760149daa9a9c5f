//! A fragment shader's inputs: which output of the vertex shader feeds each, and its value across a primitive.

use super::clip::GRID;
use super::ports::{BuiltIn, Interpolation, Kind, Port, Role, listed, numbered, word_of, words_of};
use super::setup::{Linear, Polygon, area};

/// A value for each pixel of a quad, row by row.
pub(super) type PerPixel = [f32; 4];

/// An array of the expression's values, for each of four numbers. Unlike a closure, it costs nothing in a debug build.
macro_rules! four {
    ($index:ident => $value:expr) => {
        four!(@ $index, $value, 0 1 2 3)
    };
    (@ $index:ident, $value:expr, $($number:literal)+) => {
        [$({
            let $index: usize = $number;
            $value
        }),+]
    };
}
pub(super) use four;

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

pub(super) struct Varyings(Box<[Feed]>);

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
        Ok(Self(feeds.into()))
    }

    pub(super) fn words(&self) -> usize {
        self.0.len()
    }

    /// Sets each word of the inputs of the quad at `corner`, which has these `values` of [`Linear`].
    #[inline]
    pub(super) fn interpolate(&self, of: &Surface, corner: [u32; 2], values: &[PerPixel; 4], inputs: &mut [PerPixel]) {
        let ([second, third, inverse_w, depth], [a, b, c], feeds) = (values, of.outputs, &*self.0);
        let w = four!(pixel => 1.0 / inverse_w[pixel]);
        let smooth = [four!(pixel => second[pixel] * w[pixel]), four!(pixel => third[pixel] * w[pixel])];
        let linear = || [four!(pixel => second[pixel] * of.w[0]), four!(pixel => third[pixel] * of.w[1])];
        let mut index = 0;
        while index < feeds.len() {
            inputs[index] = match feeds[index] {
                Feed::Smooth(word) => weighted(a[word], b[word], c[word], &smooth),
                Feed::NoPerspective(word) => weighted(a[word], b[word], c[word], &linear()),
                Feed::OfVertex { vertex, word } => [of.outputs[vertex][word]; 4],
                Feed::Weight { vertex, has_perspective } => {
                    let [a, b, c] = [0, 1, 2].map(|other| f32::from(other == vertex));
                    weighted(a, b, c, &if has_perspective { smooth } else { linear() })
                }
                Feed::Depth => *depth,
                Feed::InverseW => *inverse_w,
                Feed::FrontFacing => [f32::from_bits(of.is_front.into()); 4],
                Feed::PointCoord { axis } if of.sprite[2] != 0.0 => four!(pixel => {
                    let centre = (corner[axis] + (pixel as u32 >> axis & 1)) as f32 + 0.5;
                    0.5 + (centre - of.sprite[axis]) / of.sprite[2]
                }),
                Feed::PrimitiveId => [f32::from_bits(of.primitive); 4],
                Feed::PointCoord { .. } | Feed::Zero => [0.0; 4],
            };
            index += 1;
        }
    }
}

/// As it works with differences, a value that all three vertices share stays exact.
#[inline(always)]
fn weighted(a: f32, b: f32, c: f32, [second, third]: &[PerPixel; 2]) -> PerPixel {
    let (to_b, to_c) = (b - a, c - a);
    four!(pixel => a + (to_b * second[pixel] + to_c * third[pixel]))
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
    /// Of its second and third vertex.
    pub(super) w: [f32; 2],
    pub(super) primitive: u32,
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
}

impl Gradients {
    #[inline]
    pub(super) fn of(polygon: &Polygon) -> Self {
        let [a, b, c] = polygon.corners;
        let scale = GRID as f64 / area(a, b, c) as f64;
        let [b_right, b_down] = [(b.at[0] - a.at[0]) as f64 * scale, (b.at[1] - a.at[1]) as f64 * scale];
        let [c_right, c_down] = [(c.at[0] - a.at[0]) as f64 * scale, (c.at[1] - a.at[1]) as f64 * scale];
        let (to_b, to_c) = (four!(i => b.values[i] - a.values[i]), four!(i => c.values[i] - a.values[i]));
        Self {
            origin: [a.at[0] as f64 / GRID as f64 - 0.5, a.at[1] as f64 / GRID as f64 - 0.5],
            at_origin: a.values,
            right: four!(i => to_c[i] * b_down - to_b[i] * c_down),
            down: four!(i => to_b[i] * c_right - to_c[i] * b_right),
        }
    }

    /// Each of the values in the quad at this corner. They are rounded only at the end, since the terms of a long,
    /// thin triangle nearly cancel.
    #[inline(always)]
    pub(super) fn in_quad(&self, [x, y]: [u32; 2]) -> [PerPixel; 4] {
        let (columns, rows) = (x as f64 - self.origin[0], y as f64 - self.origin[1]);
        four!(i => {
            let (right, down) = (self.right[i], self.down[i]);
            let first = self.at_origin[i] + (right * columns + down * rows);
            [first as f32, (first + right) as f32, (first + down) as f32, (first + right + down) as f32]
        })
    }
}
