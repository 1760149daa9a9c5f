//! Loads and stores of cooperative matrices.
//!
//! For the checks, the invocation that holds an element accesses it, which is one of the choices that the memory
//! model allows ("Cooperative Matrix Memory Access").

use std::sync::atomic::AtomicU32;

use super::replay::{self, Operation};
use super::shape::Shape;
use super::value::Value;
use crate::check::Site;
use crate::math::convert::{Components, Scalar};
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

impl<M: Memory, T: Scalar + Components, const N: usize> Region<'_, M, T, N> {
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

    #[cold]
    fn perform(&self, (indices, offset): ([u32; N], u32), action: Action) -> T {
        let place = self.path.place(&indices, self.site);
        let place = Place { start: place.start.saturating_add(offset), ..place };
        from_bits(self.memory.perform(&Access { place, scalar_bytes: T::BYTES, count: 1, action }))
    }

    #[inline(always)]
    pub(super) fn load(self) -> Value<T> {
        let Some((words, length)) = self.memory.unwatched_words() else { return self.load_share() };
        let (start, Lines { are_columns, stride_bytes }) = (self.path.locate(self.indices), self.lines);
        let address = words.as_ptr().addr().wrapping_add(start as usize);
        let key = [address, stride_bytes as usize, self.shape.rows, self.shape.columns, are_columns.into()];
        let (last, offset) = self.locate(self.shape.elements() - 1);
        let is_inside = words::fits::<T>(self.path.locate(last) + u64::from(offset), length);
        if !is_inside || !words::fits::<T>(start, length) || !stride_bytes.is_multiple_of(T::BYTES as u64) {
            return self.load_share();
        }
        replay::recall(|noted| matches!(noted, Operation::Load(noted) if *noted == key))
            .unwrap_or_else(|| load_whole(words, start as usize, self.lines, self.shape, key))
    }

    /// The checked load.
    #[inline(never)]
    fn load_share(self) -> Value<T> {
        let mut values = vec![T::default(); self.shape.elements()];
        for position in self.shape.own_share().positions() {
            let (indices, offset) = self.locate(position);
            let loaded = self.memory.try_load(self.path.locate(indices) + u64::from(offset), self.site);
            values[position] = loaded.unwrap_or_else(|| self.perform((indices, offset), Action::Load));
        }
        Value::partial(values)
    }

    #[inline]
    pub(super) fn store(self, value: &Value<T>) {
        for position in self.shape.own_share().positions() {
            let ((indices, offset), element) = (self.locate(position), *value.get(position));
            if !self.memory.try_store(self.path.locate(indices) + u64::from(offset), element, self.site) {
                self.perform((indices, offset), Action::Store(to_bits(element)));
            }
        }
    }
}

/// Reads a matrix that is aligned and in bounds, and notes it for the other invocations.
#[inline(never)]
fn load_whole<T: Scalar + Components>(
    words: &[AtomicU32],
    start: usize,
    lines: Lines,
    Shape { rows, columns, .. }: Shape,
    key: [usize; 5],
) -> Value<T> {
    let mut values = vec![T::default(); rows * columns];
    for (number, line) in values.chunks_exact_mut(if lines.are_columns { rows } else { columns }).enumerate() {
        read_line(words, start + number * lines.stride_bytes as usize, line);
    }
    if lines.are_columns {
        let mut by_rows = Vec::with_capacity(values.len());
        (0..rows).for_each(|row| by_rows.extend(values[row..].iter().step_by(rows)));
        values = by_rows;
    }
    let value = Value::whole(values);
    replay::note(Operation::Load(key), &value);
    value
}

#[inline(always)]
fn read_line<T: Scalar + Components>(words: &[AtomicU32], start: usize, line: &mut [T]) {
    if T::BYTES > 4 || !(start | size_of_val(line)).is_multiple_of(4) {
        return line.iter_mut().enumerate().for_each(|(at, it)| *it = words::read(words, start + at * T::BYTES));
    }
    for (elements, word) in line.chunks_exact_mut(4 / T::BYTES).zip(&words[start / 4..]) {
        let word = u64::from(word.get());
        elements.iter_mut().enumerate().for_each(|(at, it)| *it = T::from_raw(word >> (8 * T::BYTES * at)));
    }
}
