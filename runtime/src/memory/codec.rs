//! Plain Rust values to and from the bytes of a block.
//!
//! A generated struct doesn't have its block's offsets and padding, since several blocks may lay out one
//! struct differently. So the layout is a separate [`Layout`], which is walked together with the value.

use half::f16;

use super::words::Sizes;
use crate::check::index::boxed_from;
use crate::math::convert::{Components, Scalar};
use crate::math::small_floats::{bf16, f8e4m3, f8e5m2};
use crate::math::{Matrix2, Matrix3, Matrix4, Vector2, Vector3, Vector4};

/// Where the parts of a value lie, relative to its start.
#[derive(Debug)]
pub enum Layout {
    /// A scalar or a vector.
    Plain,
    Matrix {
        stride: u32,
        row_major: bool,
    },
    Array {
        stride: u32,
        element: &'static Layout,
    },
    /// The offset and layout of each field.
    Struct(&'static [(u32, Layout)]),
}

impl Layout {
    /// Fills the fields of a struct that starts at `start`.
    pub fn decode_fields(&self, fields: &mut [&mut dyn Data], reader: &mut Reader, start: usize) {
        for (field, (offset, layout)) in fields.iter_mut().zip(self.fields()) {
            field.decode(reader, start + *offset as usize, layout);
        }
    }

    pub fn encode_fields(&self, fields: &[&dyn Data], bytes: &mut Vec<u8>, start: usize) {
        for (field, (offset, layout)) in fields.iter().zip(self.fields()) {
            field.encode(bytes, start + *offset as usize, layout);
        }
    }

    fn fields(&self) -> &[(u32, Layout)] {
        let Layout::Struct(fields) = self else { self.mismatch("a struct") };
        fields
    }

    fn array(&self) -> (usize, &Layout) {
        let Layout::Array { stride, element } = self else { self.mismatch("an array") };
        (*stride as usize, element)
    }

    /// The distances between a matrix's columns and between its rows.
    fn matrix(&self, scalar_bytes: usize) -> (usize, usize) {
        let Layout::Matrix { stride, row_major } = *self else { self.mismatch("a matrix") };
        if row_major { (scalar_bytes, stride as usize) } else { (stride as usize, scalar_bytes) }
    }

    fn mismatch(&self, value: &str) -> ! {
        unreachable!("generated code gave {value} the layout {self:?}")
    }
}

/// Bytes that are being decoded. Past their end it gives zeros, and notes how many it needed.
pub struct Reader<'a> {
    bytes: &'a [u8],
    needed: usize,
}

/// A value that can be part of a uniform or storage block.
pub trait Data {
    /// A value to decode into. `Default` won't do, since long arrays lack it.
    fn blank() -> Self
    where
        Self: Sized;
    fn decode(&mut self, reader: &mut Reader, offset: usize, layout: &Layout);
    /// `bytes` grows as needed.
    fn encode(&self, bytes: &mut Vec<u8>, offset: usize, layout: &Layout);
}

/// Overwrites `value`. The error is the number of bytes that there should have been.
pub(crate) fn decode(value: &mut dyn Data, bytes: &[u8], layout: &Layout) -> Result<(), usize> {
    let mut reader = Reader { bytes, needed: 0 };
    value.decode(&mut reader, 0, layout);
    if reader.needed <= bytes.len() { Ok(()) } else { Err(reader.needed) }
}

pub(crate) fn encode(value: &dyn Data, layout: &Layout) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.encode(&mut bytes, 0, layout);
    bytes
}

/// Implements [`Data`] for a struct with these fields. A struct may have thousands, so they are passed as
/// one slice, which compiles faster than a statement for each.
#[doc(hidden)]
#[macro_export]
macro_rules! __data {
    ($name:ty { $($field:ident),* $(,)? }) => {
        impl $crate::generated::Data for $name {
            fn blank() -> Self {
                ::std::default::Default::default()
            }

            fn decode(&mut self, _reader: &mut $crate::generated::Reader, _start: usize, _layout: &$crate::generated::Layout) {
                let _fields: &mut [&mut dyn $crate::generated::Data] = &mut [$(&mut self.$field),*];
                _layout.decode_fields(_fields, _reader, _start);
            }

            fn encode(&self, _bytes: &mut ::std::vec::Vec<u8>, _start: usize, _layout: &$crate::generated::Layout) {
                _layout.encode_fields(&[$(&self.$field),*], _bytes, _start);
            }
        }
    };
}

impl Reader<'_> {
    fn scalar(&mut self, offset: usize, size: usize) -> u64 {
        self.needed = self.needed.max(offset + size);
        let mut raw = [0; 8];
        if let Some(bytes) = self.bytes.get(offset..offset + size) {
            raw[..size].copy_from_slice(bytes);
        }
        u64::from_le_bytes(raw)
    }

    /// A scalar or vector whose components lie `step` bytes apart.
    fn components<T: Components>(&mut self, offset: usize, step: usize) -> T {
        T::from_fn(|i| T::Scalar::from_raw(self.scalar(offset + i * step, T::SCALAR_BYTES)))
    }
}

fn grow(bytes: &mut Vec<u8>, length: usize) {
    if bytes.len() < length {
        bytes.resize(length, 0);
    }
}

fn put_scalar(bytes: &mut Vec<u8>, offset: usize, size: usize, raw: u64) {
    grow(bytes, offset + size);
    bytes[offset..offset + size].copy_from_slice(&raw.to_le_bytes()[..size]);
}

fn put_components<T: Components>(bytes: &mut Vec<u8>, offset: usize, step: usize, value: T) {
    for i in 0..T::COUNT {
        put_scalar(bytes, offset + i * step, T::SCALAR_BYTES, value.component(i).to_raw());
    }
}

macro_rules! plain {
    ($([$($generics:tt)*] $plain:ty),+) => {$(
        impl<$($generics)*> Data for $plain {
            fn blank() -> Self {
                Self::default()
            }

            #[inline]
            fn decode(&mut self, reader: &mut Reader, offset: usize, _: &Layout) {
                *self = reader.components(offset, Self::SCALAR_BYTES);
            }

            #[inline]
            fn encode(&self, bytes: &mut Vec<u8>, offset: usize, _: &Layout) {
                put_components(bytes, offset, Self::SCALAR_BYTES, *self);
            }
        }

        impl<$($generics)*> Element for $plain {
            const LAYOUT: Layout = Layout::Plain;
            const STRIDE: u32 = (Self::SCALAR_BYTES * Self::COUNT.next_power_of_two()) as u32;
        }

        impl<$($generics)*> Block for $plain {
            const LAYOUT: Layout = Layout::Plain;
        }
    )+};
}
plain!([] bool, [] i8, [] u8, [] i16, [] u16, [] i32, [] u32, [] i64, [] u64, [] f16, [] f32, [] f64);
plain!([] bf16, [] f8e4m3, [] f8e5m2);
plain!([T: Scalar] Vector2<T>, [T: Scalar] Vector3<T>, [T: Scalar] Vector4<T>);

macro_rules! matrices {
    ($($matrix:ident $columns:literal),+) => {$(
        impl<V: Components> Data for $matrix<V> {
            fn blank() -> Self {
                Self::default()
            }

            fn decode(&mut self, reader: &mut Reader, offset: usize, layout: &Layout) {
                let (column_step, row_step) = layout.matrix(V::SCALAR_BYTES);
                for column in 0..$columns {
                    self[column] = reader.components(offset + column * column_step, row_step);
                }
            }

            fn encode(&self, bytes: &mut Vec<u8>, offset: usize, layout: &Layout) {
                let (column_step, row_step) = layout.matrix(V::SCALAR_BYTES);
                for column in 0..$columns {
                    put_components(bytes, offset + column * column_step, row_step, self[column]);
                }
            }
        }

        impl<V: Components + Element> Element for $matrix<V> {
            const LAYOUT: Layout = Layout::Matrix { stride: V::STRIDE, row_major: false };
            const STRIDE: u32 = V::STRIDE * $columns;
        }

        impl<V: Components + Element> Block for $matrix<V> {
            const LAYOUT: Layout = <Self as Element>::LAYOUT;
        }
    )+};
}
matrices!(Matrix2 2, Matrix3 3, Matrix4 4);

fn decode_elements<T: Data>(elements: &mut [T], reader: &mut Reader, offset: usize, layout: &Layout) {
    let (stride, layout) = layout.array();
    for (i, element) in elements.iter_mut().enumerate() {
        element.decode(reader, offset + i * stride, layout);
    }
}

fn encode_elements<T: Data>(elements: &[T], bytes: &mut Vec<u8>, offset: usize, layout: &Layout) {
    let (stride, layout) = layout.array();
    // The last element's padding is included, or else the shader's `length()` would be one too small.
    grow(bytes, offset + elements.len() * stride);
    for (i, element) in elements.iter().enumerate() {
        element.encode(bytes, offset + i * stride, layout);
    }
}

impl<T: Data, const N: usize> Data for [T; N] {
    fn blank() -> Self {
        std::array::from_fn(|_| T::blank())
    }

    fn decode(&mut self, reader: &mut Reader, offset: usize, layout: &Layout) {
        decode_elements(self, reader, offset, layout);
    }

    fn encode(&self, bytes: &mut Vec<u8>, offset: usize, layout: &Layout) {
        encode_elements(self, bytes, offset, layout);
    }
}

impl<T: Data, const N: usize> Data for Box<[T; N]> {
    fn blank() -> Self {
        boxed_from((0..N).map(|_| T::blank()).collect())
    }

    fn decode(&mut self, reader: &mut Reader, offset: usize, layout: &Layout) {
        decode_elements(&mut **self, reader, offset, layout);
    }

    fn encode(&self, bytes: &mut Vec<u8>, offset: usize, layout: &Layout) {
        encode_elements(&**self, bytes, offset, layout);
    }
}

/// A runtime array.
impl<T: Data> Data for Vec<T> {
    fn blank() -> Self {
        Vec::new()
    }

    fn decode(&mut self, reader: &mut Reader, offset: usize, layout: &Layout) {
        let length = reader.bytes.len().saturating_sub(offset).checked_div(layout.array().0).unwrap_or(0);
        self.resize_with(length, T::blank);
        decode_elements(self, reader, offset, layout);
    }

    fn encode(&self, bytes: &mut Vec<u8>, offset: usize, layout: &Layout) {
        encode_elements(self, bytes, offset, layout);
    }
}

/// All that a buffer holds: the struct of a storage block, or a bare value as std430 lays it out.
pub trait Block: Data + Sized {
    const LAYOUT: Layout;
}

impl<T: Element, const N: usize> Block for [T; N] {
    const LAYOUT: Layout = Layout::Array { stride: T::STRIDE, element: &T::LAYOUT };
}

impl<T: Element, const N: usize> Block for Box<[T; N]> {
    const LAYOUT: Layout = <[T; N]>::LAYOUT;
}

/// An element of a buffer that is one array.
pub trait Element: Data + Sized {
    const LAYOUT: Layout;
    const STRIDE: u32;
}

/// What a buffer can be read as: a [`Block`], or a slice of [`Element`]s.
pub trait View {
    type Contents;
    fn to_bytes(contents: &Self::Contents) -> Vec<u8>;
    fn blank() -> Self::Contents;
    /// The error is the number of bytes that there should have been.
    fn decode(contents: &mut Self::Contents, bytes: &[u8]) -> Result<(), usize>;
}

/// The inverse of [`View::Contents`], which lets `Buffer::new` infer its type from either side.
pub trait Contents {
    type View: ?Sized;
}

impl<T: Block> Contents for T {
    type View = T;
}

impl<T: Element> Contents for Vec<T> {
    type View = [T];
}

impl<T: Block> View for T {
    type Contents = T;

    fn to_bytes(contents: &T) -> Vec<u8> {
        encode(contents, &T::LAYOUT)
    }

    fn blank() -> T {
        Data::blank()
    }

    fn decode(contents: &mut T, bytes: &[u8]) -> Result<(), usize> {
        decode(contents, bytes, &T::LAYOUT)
    }
}

impl<T: Element> View for [T] {
    type Contents = Vec<T>;

    fn to_bytes(contents: &Vec<T>) -> Vec<u8> {
        encode(contents, &Layout::Array { stride: T::STRIDE, element: const { &T::LAYOUT } })
    }

    fn blank() -> Vec<T> {
        Vec::new()
    }

    fn decode(contents: &mut Vec<T>, bytes: &[u8]) -> Result<(), usize> {
        decode(contents, bytes, &Layout::Array { stride: T::STRIDE, element: const { &T::LAYOUT } })
    }
}
