//! Where a vertex shader's inputs come from (Vulkan, "Fixed-Function Vertex Processing").

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::assembly::RESTART;
use super::ports::{BuiltIn, Kind, Port, Role, numbered, word_count};
use crate::image::codec::Codec;
use crate::image::{Format, TexelKind, blocks};
use crate::math::convert::{Components, Scalar};
use crate::math::{Matrix2, Matrix3, Matrix4, Vector2, Vector3, Vector4};

/// The bytes of vertices or instances as an engine lays them out, and the attributes in each element.
///
/// ```
/// use shader_runtime::Format;
/// use shader_runtime::draw::VertexBuffer;
///
/// # let bytes = [0; 48];
/// let mesh = VertexBuffer::new(&bytes, 16)
///     .attribute(0, Format::R32G32B32Sfloat, 0)
///     .attribute(1, Format::R8G8B8A8Unorm, 12);
/// ```
#[derive(Clone)]
#[must_use]
pub struct VertexBuffer {
    bytes: Arc<[u8]>,
    stride: usize,
    is_per_instance: bool,
    /// The location, the format and the offset of each.
    attributes: Vec<(u32, Format, usize)>,
}

impl VertexBuffer {
    /// A copy of `bytes`, in which an element starts every `stride` bytes. There is one for each vertex.
    pub fn new(bytes: &[u8], stride: usize) -> Self {
        Self { bytes: bytes.into(), stride, is_per_instance: false, attributes: Vec::new() }
    }

    /// Feeds the input at `location` from `offset` in each element. A matrix has a location for each column.
    pub fn attribute(mut self, location: u32, format: Format, offset: usize) -> Self {
        self.attributes.push((location, format, offset));
        self
    }

    /// Makes it one element for each instance.
    pub fn per_instance(self) -> Self {
        Self { is_per_instance: true, ..self }
    }

    pub(super) fn of_values<T: Attribute>(location: u32, values: &[T]) -> Self {
        let mut bytes = Vec::new();
        values.iter().for_each(|value| value.append_to(&mut bytes));
        let column_bytes = Codec::of(T::FORMAT).bytes;
        (0..T::COLUMNS).fold(Self::new(&bytes, T::COLUMNS * column_bytes), |buffer, column| {
            buffer.attribute(location.saturating_add(column as u32), T::FORMAT, column * column_bytes)
        })
    }
}

impl fmt::Debug for VertexBuffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "VertexBuffer({} bytes, stride {}, {:?})", self.bytes.len(), self.stride, self.attributes)
    }
}

/// A value for [`Draw::per_instance`](super::Draw::per_instance): `f32`, `i32`, `u32`, their vectors, or a matrix.
pub trait Attribute {
    /// Of each column.
    #[doc(hidden)]
    const FORMAT: Format;
    #[doc(hidden)]
    const COLUMNS: usize = 1;
    #[doc(hidden)]
    fn append_to(&self, bytes: &mut Vec<u8>);
}

macro_rules! attributes {
    ($($ty:ty: $format:ident),+; $($matrix:ident $columns:literal),+) => {
        $(impl Attribute for $ty {
            const FORMAT: Format = Format::$format;

            #[inline]
            fn append_to(&self, bytes: &mut Vec<u8>) {
                (0..Self::COUNT).for_each(|index| bytes.extend((self.component(index).to_raw() as u32).to_le_bytes()));
            }
        })+
        $(impl<V: Attribute> Attribute for $matrix<V> {
            const FORMAT: Format = V::FORMAT;
            const COLUMNS: usize = $columns;

            fn append_to(&self, bytes: &mut Vec<u8>) {
                (0..$columns).for_each(|column| self[column].append_to(bytes));
            }
        })+
    };
}

attributes! {
    f32: R32Sfloat, Vector2<f32>: R32G32Sfloat, Vector3<f32>: R32G32B32Sfloat, Vector4<f32>: R32G32B32A32Sfloat,
    i32: R32Sint, Vector2<i32>: R32G32Sint, Vector3<i32>: R32G32B32Sint, Vector4<i32>: R32G32B32A32Sint,
    u32: R32Uint, Vector2<u32>: R32G32Uint, Vector3<u32>: R32G32B32Uint, Vector4<u32>: R32G32B32A32Uint;
    Matrix2 2, Matrix3 3, Matrix4 4
}

/// The vertices and instances that a draw runs.
pub(super) struct Reach {
    /// The highest vertex index, unless there is none.
    pub(super) last_vertex: Option<u32>,
    pub(super) base_vertex: u32,
    pub(super) instances: Range<u32>,
    /// How many typed vertices the test has given, if any.
    pub(super) typed: Option<usize>,
}

/// What the draw gives to one port.
enum Feed<'a> {
    VertexIndex,
    /// `gl_InstanceIndex` less this number.
    InstanceFrom(u32),
    Constant(u32),
    Attribute {
        buffer: &'a VertexBuffer,
        codec: Codec,
        offset: usize,
        components: Range<usize>,
    },
}

/// The inputs of a vertex shader, each connected to its source.
pub(super) struct Fetch<'a> {
    /// After the first word of the port that each feeds.
    feeds: Vec<(usize, Feed<'a>)>,
    /// For each word, whether its port has the typed vertex's value.
    pub(super) kept: Vec<bool>,
}

impl<'a> Fetch<'a> {
    pub(super) fn new(
        buffers: &'a [VertexBuffer],
        shader: &str,
        inputs: &'static [Port],
        reach: &Reach,
    ) -> Result<Self, String> {
        if let (Some(last), Some(count)) = (reach.last_vertex, reach.typed)
            && last as usize >= count
        {
            let hint = if last == RESTART { ", and only a strip or a fan restarts" } else { "" };
            return Err(format!("the indices have {last}, but there are only {count} vertices{hint}"));
        }
        let mut fetch = Fetch { feeds: Vec::new(), kept: vec![false; word_count(inputs)] };
        for (word, port) in numbered(inputs) {
            let feed = match port.role {
                Role::BuiltIn(BuiltIn::InstanceIndex) => Some(Feed::InstanceFrom(0)),
                Role::BuiltIn(BuiltIn::InstanceId) => Some(Feed::InstanceFrom(reach.instances.start)),
                Role::BuiltIn(BuiltIn::BaseInstance) => Some(Feed::Constant(reach.instances.start)),
                Role::BuiltIn(BuiltIn::BaseVertex) => Some(Feed::Constant(reach.base_vertex)),
                Role::BuiltIn(_) => Some(Feed::VertexIndex),
                Role::Located { location, component, .. } => attribute(buffers, port, (location, component), reach)
                    .map_err(|problem| format!("the input {port} of {shader} {problem}"))?,
            };
            fetch.kept[word] = feed.is_none();
            fetch.feeds.extend(feed.map(|feed| (word, feed)));
        }
        Ok(fetch)
    }

    /// Sets the words of the ports that aren't kept.
    pub(super) fn fetch(&self, vertex: u32, instance: u32, words: &mut [f32]) {
        for (word, feed) in &self.feeds {
            words[*word] = f32::from_bits(match *feed {
                Feed::VertexIndex => vertex,
                Feed::InstanceFrom(first) => instance - first,
                Feed::Constant(value) => value,
                Feed::Attribute { buffer, ref codec, offset, ref components } => {
                    let start =
                        if buffer.is_per_instance { instance } else { vertex } as usize * buffer.stride + offset;
                    decode(codec, &buffer.bytes[start..start + codec.bytes], components.clone(), &mut words[*word..]);
                    continue;
                }
            });
        }
    }
}

/// The attribute that feeds a port, or `None` if the typed vertex does. An error ends a sentence about the port.
fn attribute<'a>(
    buffers: &'a [VertexBuffer],
    port: &Port,
    (location, component): (u32, u32),
    reach: &Reach,
) -> Result<Option<Feed<'a>>, String> {
    let mut all = buffers.iter().flat_map(|buffer| buffer.attributes.iter().map(move |attribute| (buffer, attribute)));
    let (buffer, &(_, format, offset)) = match all.rfind(|(_, attribute)| attribute.0 == location) {
        Some(found) => found,
        None if reach.typed.is_some() => return Ok(None),
        None => return Err("has no attribute in any vertex buffer".into()),
    };
    let codec = Codec::of(blocks::stored_format(format));
    let fits = match (codec.kind(), port.ty.kind) {
        (TexelKind::Float, Kind::Float) | (TexelKind::Int, Kind::Int) | (TexelKind::Uint, Kind::Uint) => {
            port.ty.bits <= 32
        }
        (TexelKind::Int64, Kind::Int) | (TexelKind::Uint64, Kind::Uint) => port.words() == 2 && port.ty.bits == 64,
        _ => false,
    };
    if !fits || blocks::layout(format).is_some() {
        return Err(format!("can't be read from its attribute, which is in {format}"));
    }
    let (what, last) = match buffer.is_per_instance {
        true => ("instance", reach.instances.clone().next_back()),
        false => ("vertex", reach.last_vertex),
    };
    let end = |last: u32| u128::from(last) * buffer.stride as u128 + offset as u128 + codec.bytes as u128;
    if let Some(last) = last.filter(|&last| end(last) > buffer.bytes.len() as u128) {
        let (end, length) = (end(last), buffer.bytes.len());
        return Err(format!("ends at byte {end} for {what} {last}, but its vertex buffer has only {length} bytes"));
    }
    let first = if port.ty.bits == 64 { 0 } else { component as usize };
    Ok(Some(Feed::Attribute { buffer, codec, offset, components: first..first + port.words() }))
}

/// A component that the format lacks is 0, and a fourth is 1 (Vulkan, "Vertex Input Extraction").
fn decode(codec: &Codec, bytes: &[u8], components: Range<usize>, words: &mut [f32]) {
    let texel = Codec::words(bytes);
    let values = match codec.kind() {
        TexelKind::Float => codec.decode_floats(&texel),
        TexelKind::Int | TexelKind::Uint => codec.decode_integers(&texel).map(|value| f32::from_bits(value as u32)),
        TexelKind::Int64 | TexelKind::Uint64 => texel.map(f32::from_bits),
    };
    words[..components.len()].copy_from_slice(&values[components]);
}
