//! Checked indexing of the shader's own arrays, and ways to build large ones.

use super::{Check, Site, raise, report};

/// An integer that indexes an array.
pub trait ArrayIndex: Copy {
    /// The value, widened without loss.
    fn widen(self) -> i64;
}

impl ArrayIndex for i32 {
    #[inline(always)]
    fn widen(self) -> i64 {
        self as i64
    }
}

impl ArrayIndex for u32 {
    #[inline(always)]
    fn widen(self) -> i64 {
        self as i64
    }
}

/// `at` as an index below `length`: clamped, if it is outside and the check is off.
#[inline(always)]
pub fn index<I: ArrayIndex>(at: I, length: usize, variable: &str, site: &Site) -> usize {
    let at = at.widen();
    if (at as u64) < length as u64 {
        return at as usize;
    }
    out_of_bounds(at, length, variable, site);
    // Clamping here, not in the cold function, lets the optimiser drop Rust's own bounds check.
    if at < 0 { 0 } else { length.saturating_sub(1) }
}

#[cold]
#[inline(never)]
fn out_of_bounds(at: i64, length: usize, variable: &str, site: &Site) {
    let message = format_args!("the index is {at} but the length is {length}");
    if length == 0 {
        raise(Check::Bounds, variable, message, site);
    }
    report(Check::Bounds, variable, message, site);
}

/// An element of a descriptor array whose length the host decides.
#[inline]
pub fn element<'a, T, I: ArrayIndex>(list: &'a [T], at: I, variable: &str, site: &Site) -> &'a T {
    let at = at.widen();
    match list.get(at as usize) {
        Some(descriptor) => descriptor,
        None => &list[missing_element(at, list.len(), variable, site)],
    }
}

/// Reports a missing descriptor, and picks the one that stands in for it if the check is off.
#[cold]
fn missing_element(at: i64, length: usize, variable: &str, site: &Site) -> usize {
    let message = format_args!("the index is {at} but {length} descriptors are bound");
    if length == 0 {
        raise(Check::Unbound, variable, message, site);
    }
    report(Check::Unbound, variable, message, site);
    at.clamp(0, length as i64 - 1) as usize
}

/// `N` clones of `value`, built on the heap.
pub fn boxed<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    boxed_from(vec![value; N])
}

/// The `N` elements as a boxed array.
pub fn boxed_from<T, const N: usize>(elements: Vec<T>) -> Box<[T; N]> {
    let length = elements.len();
    elements.try_into().unwrap_or_else(|_| panic!("expected {N} elements, but there are {length}"))
}

/// `N` clones of `value`.
#[inline]
pub fn repeat<T: Clone, const N: usize>(value: T) -> [T; N] {
    std::array::from_fn(|_| value.clone())
}
