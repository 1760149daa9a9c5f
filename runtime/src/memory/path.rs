//! Access chains into memory: from the start of a block, through members and indices, to a scalar or vector.

use std::fmt;
use std::marker::PhantomData;

use crate::check::{Check, Site, report};
use crate::math::scalar::inline_fns;

/// The array that one index of a [`Path`] goes into.
#[derive(Clone, Copy, Debug)]
pub struct Dim {
    /// Zero for a runtime array, which ends where its memory does.
    pub(crate) length: u32,
    pub(crate) stride: u32,
    /// The greatest index that the length allows.
    pub(crate) last: u32,
}

impl Dim {
    pub const fn new(length: u32, stride: u32) -> Self {
        Self { length, stride, last: length.wrapping_sub(1) }
    }

    pub const fn unsized_(stride: u32) -> Self {
        Self::new(0, stride)
    }
}

/// A `T` in memory, picked by `N` indices.
#[derive(Debug)]
pub struct Path<T, const N: usize> {
    /// As in the source, with `[]` where each index goes.
    pub(crate) name: &'static str,
    pub(crate) offset: u32,
    pub(crate) dims: [Dim; N],
    /// Advice that is appended to the fault's message if the buffer is unbound.
    unbound_hint: &'static str,
    value: PhantomData<T>,
}

/// An offset that is past the end of any memory, yet far from overflowing.
const OUTSIDE: u64 = 1 << 62;

/// The indices of a [`Path`]: an array, or a tuple of up to two.
///
/// A debug build pays for each branch, each loop and each access to an array. So a tuple's offset is computed without
/// any.
pub trait Indices<const N: usize>: Copy {
    fn to_array(self) -> [u32; N];

    /// The byte offset. If an index is past its array's length, it is [`OUTSIDE`] or more.
    #[inline(always)]
    fn locate<T>(self, path: &Path<T, N>) -> u64 {
        path.locate(self.to_array())
    }
}

impl<const N: usize> Indices<N> for [u32; N] {
    inline_fns! { fn to_array(self) -> [u32; N] = self; }
}

macro_rules! tuples {
    ($($count:literal: $tuple:ty { $($position:tt $dim:ident)* })+) => {$(
        impl Indices<$count> for $tuple {
            inline_fns! { fn to_array(self) -> [u32; $count] = [$(self.$position),*]; }

            #[inline(always)]
            fn locate<T>(self, path: &Path<T, $count>) -> u64 {
                let Path { dims: [$($dim),*], .. } = path;
                (path.offset as u64)$(.wrapping_add((self.$position as u64).wrapping_mul($dim.stride as u64)))*
                    | ((false $(| (self.$position > $dim.last))*) as u64) << const { OUTSIDE.ilog2() }
            }
        }
    )+};
}

tuples!(0: () {} 1: (u32,) { 0 first } 2: (u32, u32) { 0 outer 1 inner });

impl<T, const N: usize> Path<T, N> {
    pub const fn new(name: &'static str, offset: u32, dims: [Dim; N]) -> Self {
        Self { name, offset, dims, unbound_hint: "", value: PhantomData }
    }

    pub const fn unbound_hint(mut self, hint: &'static str) -> Self {
        self.unbound_hint = hint;
        self
    }

    /// The byte offset, or one that no memory reaches if an index is past its array's length.
    #[inline(always)]
    pub(crate) fn locate(&self, indices: [u32; N]) -> u64 {
        let (mut offset, mut i) = (self.offset as u64, 0);
        while i < N {
            if indices[i] > self.dims[i].last {
                return OUTSIDE;
            }
            offset += indices[i] as u64 * self.dims[i].stride as u64;
            i += 1;
        }
        offset
    }

    pub(crate) fn place<'a>(&'a self, indices: &'a [u32; N], site: &'static Site) -> Place<'a> {
        Place { name: self.name, start: self.offset, dims: &self.dims, indices, site, unbound_hint: self.unbound_hint }
    }
}

/// A path with its indices, without type parameters. It displays as `lights[3].color`.
pub struct Place<'a> {
    pub(crate) name: &'a str,
    pub(crate) start: u32,
    pub(crate) dims: &'a [Dim],
    pub(crate) indices: &'a [u32],
    pub(crate) site: &'static Site,
    pub(crate) unbound_hint: &'static str,
}

impl Place<'_> {
    /// The name up to the first index.
    pub(crate) fn variable(&self) -> &str {
        self.name.split('[').next().unwrap_or_default()
    }

    pub(crate) fn report(&self, check: Check, message: fmt::Arguments) {
        report(check, self.variable(), message, self.site);
    }

    fn steps(&self) -> impl Iterator<Item = (Dim, u32)> {
        self.dims.iter().copied().zip(self.indices.iter().copied())
    }

    /// The byte offset with signed indices, as pointer arithmetic has them.
    pub(crate) fn displacement(&self) -> i64 {
        let step = |sum: i64, (dim, index): (Dim, u32)| sum.saturating_add(index as i32 as i64 * dim.stride as i64);
        self.steps().fold(self.start.into(), step)
    }

    fn index_outside(&self) -> Option<(Dim, u32)> {
        self.steps().find(|&(dim, index)| dim.length != 0 && index >= dim.length)
    }

    /// Whether each index is within its array's declared length. One that isn't is reported.
    pub(crate) fn check_indices(&self) -> bool {
        let outside = self.index_outside();
        if let Some((dim, index)) = outside {
            self.report_index(index, dim.length.into());
        }
        outside.is_none()
    }

    fn report_index(&self, index: u32, length: u64) {
        let index = index as i32;
        self.report(Check::Bounds, format_args!("the index is {index} but the length is {length}, at `{self}`"));
    }

    fn offset(&self) -> u128 {
        self.steps().fold(self.start as u128, |sum, (dim, index)| sum + index as u128 * dim.stride as u128)
    }

    /// The offset of this place, if its indices are in range and `size` bytes there fit in memory of `length`
    /// bytes.
    pub(crate) fn offset_within(&self, size: usize, length: usize) -> Option<usize> {
        let offset = self.offset();
        (self.index_outside().is_none() && offset + size as u128 <= length as u128).then_some(offset as usize)
    }

    /// Reports a place that has no [`Self::offset_within`].
    #[cold]
    pub(crate) fn report_outside(&self, size: usize, length: usize) {
        if !self.check_indices() {
            return;
        }
        let (offset, end) = (self.offset(), self.offset() + size as u128);
        match self.steps().find(|(dim, _)| dim.length == 0 && dim.stride != 0) {
            Some((dim, index)) => {
                let end_in_first = end - index as u128 * dim.stride as u128;
                let elements =
                    (length as u128).checked_sub(end_in_first).map_or(0, |room| room / dim.stride as u128 + 1);
                self.report_index(index, elements as u64);
            }
            None => {
                self.report(
                    Check::Bounds,
                    format_args!("`{self}` is at bytes {offset}..{end}, but there are {length}"),
                );
            }
        }
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = self.name.split("[]");
        let mut indices = self.indices.iter();
        f.write_str(parts.next().unwrap_or_default())?;
        parts.try_for_each(|part| match indices.next() {
            Some(&index) => write!(f, "[{}]{part}", index as i32),
            None => write!(f, "[]{part}"),
        })
    }
}
