//! Loads and stores of cooperative matrices.
//!
//! For the checks, the invocation that holds an element accesses it, which is one of the choices that the memory
//! model allows ("Cooperative Matrix Memory Access").

use std::sync::atomic::AtomicU32;

use super::component::Component;
use super::replay::{self, Operation};
use super::shape::Shape;
use super::value::Value;
use crate::check::{Check, Site};
use crate::memory::access::{Access, Action, Memory};
use crate::memory::path::{Path, Place};
use crate::memory::words::{self, Sizes, Word, from_bits, to_bits};

/// How a matrix lies in memory: in *lines* of adjacent elements, which are its rows or its columns.
#[derive(Clone, Copy, Debug)]
pub struct Lines {
    are_columns: bool,
    /// From the start of one to the start of the next.
    stride_bytes: u64,
}

impl Lines {
    /// `stride` counts `unit`s of so many bytes.
    #[inline(always)]
    pub fn rows(stride: u32, unit: u32) -> Self {
        Self { are_columns: false, stride_bytes: stride as u64 * unit as u64 }
    }

    /// The same for a column-major matrix.
    #[inline(always)]
    pub fn columns(stride: u32, unit: u32) -> Self {
        Self { are_columns: true, ..Self::rows(stride, unit) }
    }
}

/// A matrix in memory. The path's last index is into the array that it lies in, whatever that array's type.
pub(super) struct Region<'a, M, T, const N: usize> {
    pub(super) memory: &'a M,
    pub(super) path: &'a Path<T, N>,
    pub(super) indices: [u32; N],
    pub(super) lines: Lines,
    pub(super) shape: Shape,
    pub(super) site: &'static Site,
}

impl<M: Memory, T: Component, const N: usize> Region<'_, M, T, N> {
    /// How many bytes the element at `position` lies after the first.
    #[inline(always)]
    fn distance(&self, position: usize) -> u64 {
        let (row, column) = (position / self.shape.columns, position % self.shape.columns);
        let (line, within) = if self.lines.are_columns { (column, row) } else { (row, column) };
        line as u64 * self.lines.stride_bytes + (within * T::BYTES) as u64
    }

    /// The indices of the array's element in which the matrix's element at `position` starts, and its offset there.
    #[inline(always)]
    fn locate(&self, position: usize) -> ([u32; N], u32) {
        let (mut indices, distance) = (self.indices, self.distance(position));
        let stride = u64::from(self.path.dims[N - 1].stride);
        indices[N - 1] = indices[N - 1].wrapping_add((distance / stride).min(1 << 31) as u32);
        (indices, (distance % stride) as u32)
    }

    /// VUID-RuntimeSpirv-OpCooperativeMatrixLoadKHR-08986.
    #[inline(always)]
    fn check_alignment(&self) {
        let line_bytes = T::BYTES * if self.lines.are_columns { self.shape.rows } else { self.shape.columns };
        let alignment = 1 << line_bytes.min(16).trailing_zeros();
        let start = self.memory.offset_of_start() + self.path.locate(self.indices);
        if (start | self.lines.stride_bytes) & (alignment - 1) != 0 {
            report_misaligned(&self.path.place(&{ self.indices }, self.site), start, self.lines, alignment);
        }
    }

    #[cold]
    fn perform(&self, (indices, offset): ([u32; N], u32), action: Action) -> T {
        let place = self.path.place(&indices, self.site);
        let place = Place { start: place.start.saturating_add(offset), ..place };
        from_bits(self.memory.perform(&Access { place, scalar_bytes: T::BYTES, count: 1, action }))
    }

    /// The constants are those of its shape, for loops of a known length.
    #[inline(always)]
    pub(super) fn load<const ROWS: usize, const COLUMNS: usize>(self) -> Value<T> {
        self.check_alignment();
        let Some((words, length)) = self.memory.unwatched_words() else { return self.load_share() };
        let (start, Lines { are_columns, stride_bytes }) = (self.path.locate(self.indices), self.lines);
        let (last, offset) = self.locate(self.shape.elements() - 1);
        let is_inside = words::fits::<T>(self.path.locate(last) + u64::from(offset), length);
        if !is_inside || !words::fits::<T>(start, length) || !stride_bytes.is_multiple_of(T::BYTES as u64) {
            return self.load_share();
        }
        let shape = self.shape.rows << 16 | self.shape.columns << 2 | usize::from(are_columns) << 1 | 1;
        let operation = [shape as u64, words.as_ptr().addr() as u64 + start, stride_bytes, 0];
        match replay::recall(operation) {
            Some(result) => result,
            None => load_whole::<T, ROWS, COLUMNS>(words, start as usize, self.lines, operation),
        }
    }

    /// The checked load.
    #[cold]
    #[inline(never)]
    fn load_share(self) -> Value<T> {
        let mut value = Value::splat(T::default());
        let elements = value.own_copy(self.shape);
        for position in self.shape.own_share().positions() {
            let (indices, offset) = self.locate(position);
            let loaded = self.memory.try_load(self.path.locate(indices) + u64::from(offset), self.site);
            elements[position] = loaded.unwrap_or_else(|| self.perform((indices, offset), Action::Load));
        }
        value
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn store(self, value: &Value<T>) {
        self.check_alignment();
        if self.lines.stride_bytes == 0 {
            let place = self.path.place(&self.indices, self.site);
            place.report(Check::Undefined, format_args!("the matrix at `{place}` is stored with a stride of 0"));
        }
        for position in self.shape.own_share().positions() {
            let ((indices, offset), element) = (self.locate(position), *value.get(position));
            if !self.memory.try_store(self.path.locate(indices) + u64::from(offset), element, self.site) {
                self.perform((indices, offset), Action::Store(to_bits(element)));
            }
        }
    }
}

#[cold]
fn report_misaligned(place: &Place, start: u64, Lines { stride_bytes, .. }: Lines, alignment: u64) {
    let problem = match start % alignment {
        0 => format!("has a stride of {stride_bytes} bytes, which is no multiple of {alignment}"),
        excess => format!("starts {excess} bytes past a multiple of {alignment}"),
    };
    place.report(Check::DeviceAddress, format_args!("the matrix at `{place}` is misaligned: it {problem}"));
}

/// Reads a matrix that is aligned and in bounds, and notes it for the other invocations.
#[inline(never)]
fn load_whole<T: Component, const ROWS: usize, const COLUMNS: usize>(
    words: &[AtomicU32],
    start: usize,
    lines: Lines,
    operation: Operation,
) -> Value<T> {
    let start_of = |line: usize| start + line * lines.stride_bytes as usize;
    replay::perform(operation, ROWS * COLUMNS, |elements| {
        let rows = &mut elements.as_chunks_mut::<COLUMNS>().0[..ROWS];
        if !lines.are_columns {
            return rows.iter_mut().enumerate().for_each(|(at, row)| read_line(words, start_of(at), row));
        }
        let mut column = [T::default(); ROWS];
        for at in 0..COLUMNS {
            read_line(words, start_of(at), &mut column);
            rows.iter_mut().zip(&column).for_each(|(row, element)| row[at] = *element);
        }
    })
}

#[inline(always)]
fn read_line<T: Component>(words: &[AtomicU32], start: usize, line: &mut [T]) {
    if T::BYTES > 4 || !(start | size_of_val(line)).is_multiple_of(4) {
        return line.iter_mut().enumerate().for_each(|(at, it)| *it = words::read(words, start + at * T::BYTES));
    }
    let words = &words[start / 4..][..size_of_val(line) / 4];
    for (elements, word) in line.chunks_exact_mut(4 / T::BYTES).zip(words) {
        let word = u64::from(word.get());
        elements.iter_mut().enumerate().for_each(|(at, it)| *it = T::from_raw(word >> (8 * T::BYTES * at)));
    }
}
