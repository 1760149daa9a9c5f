//! Where values lie in bytes.

use super::{Id, Scalar, Type};
use std::sync::Arc;

/// The shape of a value in memory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    /// A scalar, or the given number of components side by side. A `bool` is a `u32`.
    Plain(Scalar, u8),
    /// `stride` lies between columns, or between rows if `row_major`.
    Matrix {
        scalar: Scalar,
        columns: u8,
        rows: u8,
        stride: u32,
        row_major: bool,
    },
    Array {
        element: Arc<Layout>,
        stride: u32,
        length: Option<u32>,
    },
    /// Each field with its offset.
    Struct(Vec<(u32, Arc<Layout>)>),
}

impl Layout {
    /// The end of the last byte that holds data. An array without a length counts as empty.
    pub fn size(&self) -> u64 {
        let span = |count: u32, stride: u32, last: u64| match count {
            0 => 0,
            _ => (u64::from(count - 1) * u64::from(stride)).saturating_add(last),
        };
        match *self {
            Layout::Plain(scalar, components) => u64::from(scalar.bytes() * u32::from(components)),
            Layout::Matrix { scalar, columns, rows, stride, row_major } => {
                let (lines, length) = if row_major { (rows, columns) } else { (columns, rows) };
                span(lines.into(), stride, Layout::Plain(scalar, length).size())
            }
            Layout::Array { ref element, stride, length } => span(length.unwrap_or(0), stride, element.size()),
            Layout::Struct(ref fields) => {
                fields.iter().map(|(offset, field)| field.size().saturating_add((*offset).into())).max().unwrap_or(0)
            }
        }
    }

    /// The size with the padding after the last element of an array or the last column of a matrix.
    pub fn padded_size(&self) -> u64 {
        match *self {
            Layout::Plain(..) => self.size(),
            Layout::Matrix { columns, rows, stride, row_major, .. } => {
                u64::from(if row_major { rows } else { columns }) * u64::from(stride)
            }
            Layout::Array { stride, length, .. } => u64::from(length.unwrap_or(0)) * u64::from(stride),
            Layout::Struct(ref fields) => {
                fields.iter().map(|(offset, field)| field.padded_size() + u64::from(*offset)).max().unwrap_or(0)
            }
        }
    }

    /// The size in bytes of the largest scalar inside.
    pub fn alignment(&self) -> u32 {
        match self {
            Layout::Plain(scalar, _) | Layout::Matrix { scalar, .. } => scalar.bytes(),
            Layout::Array { element, .. } => element.alignment(),
            Layout::Struct(fields) => fields.iter().map(|(_, field)| field.alignment()).max().unwrap_or(1),
        }
    }

    /// The size in bytes of the smallest scalar inside.
    pub fn granule(&self) -> u32 {
        match self {
            Layout::Plain(scalar, _) | Layout::Matrix { scalar, .. } => scalar.bytes(),
            Layout::Array { element, .. } => element.granule(),
            Layout::Struct(fields) => fields.iter().map(|(_, field)| field.granule()).min().unwrap_or(4),
        }
    }
}

/// One way in which a struct lies in bytes.
#[derive(Clone, Debug)]
pub struct StructLayout {
    pub layout: Arc<Layout>,
    /// The distance between elements, where the struct is the element of an array.
    pub stride: Option<u32>,
    /// Whether a storage buffer has it so.
    #[cfg_attr(not(feature = "c"), expect(dead_code, reason = "only C has structs with a layout"))]
    pub is_in_buffer: bool,
}

impl StructLayout {
    /// The size with all the padding that may follow the last field. std140 aligns a struct as a vector of four.
    pub fn padded_size(&self) -> u64 {
        let alignment = 4 * u64::from(self.layout.alignment().max(4));
        self.stride.map_or(self.layout.padded_size().next_multiple_of(alignment), u64::from)
    }
}

/// The way to a scalar or a vector in bytes: `offset + Σ index × stride`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    /// As in the source, with `[]` for each of `dims`: `lights[].color`.
    pub name: String,
    pub offset: u32,
    pub dims: Vec<Dim>,
    /// What lies there, never a `bool`; `Void` where only the position matters.
    pub ty: Type,
    /// The variable that the path starts in, unless it starts at an address.
    pub variable: Option<Id<super::Global>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dim {
    /// `None`: only the end of the memory bounds the index.
    pub length: Option<u32>,
    pub stride: u32,
}
