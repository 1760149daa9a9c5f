//! Cooperative matrices, for a test that calls a shader's function which takes or gives one.
//!
//! ```
//! use shader_runtime::cooperative::{CooperativeMatrix, UseA};
//!
//! let matrix = CooperativeMatrix::<f32, 2, 4, UseA>::from_fn(|row, column| (4 * row + column) as f32);
//! assert_eq!(matrix.to_rows()[1], [4.0, 5.0, 6.0, 7.0]);
//! ```

// On a device, each invocation has only the elements that it *holds* (`shape`). Here each has a handle to all of
// them (`value`), so that a product needs no exchange, and the first invocation to reach an operation does it for
// its whole subgroup (`replay`).

#[doc(hidden)]
pub(crate) mod component;
#[doc(hidden)]
pub(crate) mod product;
mod replay;
#[doc(hidden)]
pub(crate) mod shape;
mod simd;
#[doc(hidden)]
mod transfer;
#[doc(hidden)]
pub(crate) mod value;

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use crate::check::index::{ArrayIndex, index};
use crate::check::{Options, Site};
use crate::exec::scheduler::{Scope, Step};
use crate::math::close::{self, Compared, Floats};
use crate::memory::access::Memory;
use crate::memory::path::Path;
use component::Component;
use product::Product;
use shape::{Shape, Use};
use transfer::{Lines, Region};
use value::Value;

/// GLSL's `coopmat`: `ROWS` by `COLUMNS` numbers, with a use `U` and a scope `S`.
///
/// Outside a dispatch, the one invocation holds every element.
#[expect(dead_code, reason = "the debugger scripts read its shape")]
pub struct CooperativeMatrix<T, const ROWS: usize, const COLUMNS: usize, U = UseAccumulator, S = SubgroupScope> {
    value: Value<T>,
    kind: PhantomData<(U, S)>,
    /// These take no room. lldb leaves the numbers out of a type's name, but it knows the sizes of these arrays.
    rows: [[u8; ROWS]; 0],
    columns: [[u8; COLUMNS]; 0],
}

mod marker {
    pub trait Marker<T> {
        const VALUE: T;
    }
}
use marker::Marker;

macro_rules! markers {
    ($($(#[$doc:meta])* $name:ident: $kind:ident::$value:ident;)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub enum $name {}

        impl Marker<$kind> for $name {
            const VALUE: $kind = $kind::$value;
        }
    )+};
}

markers! {
    /// The use as the left factor of a product.
    UseA: Use::A;
    /// The use as the right factor.
    UseB: Use::B;
    /// The use as what a product is added to, and as the result.
    UseAccumulator: Use::Accumulator;
    /// A subgroup shares the matrix.
    SubgroupScope: Scope::Subgroup;
    /// A workgroup shares the matrix.
    WorkgroupScope: Scope::Workgroup;
}

impl<T: Component, const ROWS: usize, const COLUMNS: usize, U: Marker<Use>, S: Marker<Scope>>
    CooperativeMatrix<T, ROWS, COLUMNS, U, S>
{
    const SHAPE: Shape = Shape { rows: ROWS, columns: COLUMNS, usage: U::VALUE, scope: S::VALUE };

    #[inline(always)]
    const fn of(value: Value<T>) -> Self {
        Self { value, kind: PhantomData, rows: [], columns: [] }
    }

    /// The matrix with `value` in every element.
    #[inline]
    pub const fn splat(value: T) -> Self {
        Self::of(Value::splat(value))
    }

    /// The matrix with `element(row, column)` at each place.
    pub fn from_fn(mut element: impl FnMut(usize, usize) -> T) -> Self {
        Self::of(Value::new((0..ROWS * COLUMNS).map(|at| element(at / COLUMNS, at % COLUMNS)).collect()))
    }

    /// Its elements, row by row.
    pub fn to_rows(&self) -> Vec<[T; COLUMNS]> {
        self.value.to_vec(Self::SHAPE).as_chunks().0.to_vec()
    }
}

/// What generated code calls.
#[doc(hidden)]
impl<T: Component, const ROWS: usize, const COLUMNS: usize, U: Marker<Use>, S: Marker<Scope>>
    CooperativeMatrix<T, ROWS, COLUMNS, U, S>
{
    /// How many elements the running invocation holds.
    pub fn length() -> u32 {
        Self::SHAPE.own_share().length() as u32
    }

    /// Where one of those lies among all elements, row by row.
    pub fn position(index: u32) -> u32 {
        Self::SHAPE.own_share().position(index as usize) as u32
    }

    /// Gives the elements that the running invocation holds, and perhaps others: see [`Self::complete`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn load<const N: usize>(
        memory: &impl Memory,
        path: &Path<T, N>,
        indices: [u32; N],
        lines: Lines,
        site: &'static Site,
    ) -> Self {
        Self::of(Region { memory, path, indices, lines, shape: Self::SHAPE, site }.load::<ROWS, COLUMNS>())
    }

    /// Writes the elements that the running invocation holds.
    #[inline]
    pub fn store<const N: usize>(
        &self,
        memory: &impl Memory,
        path: &Path<T, N>,
        indices: [u32; N],
        lines: Lines,
        site: &'static Site,
    ) {
        Region { memory, path, indices, lines, shape: Self::SHAPE, site }.store(&self.value);
    }

    /// Waits for the other invocations of its scope.
    pub fn meet(step: &Step) {
        Self::SHAPE.meet(step);
    }

    /// The whole matrix, from the elements that each invocation holds.
    #[inline(never)]
    pub fn gather(self, step: &Step) -> Self {
        Self::of(self.value.gather(Self::SHAPE, step, true))
    }

    /// As [`Self::gather`] after a load, which either gave every invocation the whole matrix or none.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn complete(self, step: &Step) -> Self {
        if self.value.is_whole() && !shape::is_checked(step) { self } else { self.gather(step) }
    }

    /// As [`Self::gather`], for a debugger or a trace. It is no fault if some invocations are missing.
    pub fn show(self, step: &Step) -> Self {
        Self::of(self.value.gather(Self::SHAPE, step, false))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn mul_add<const INNER: usize>(
        a: &CooperativeMatrix<impl Component, ROWS, INNER, UseA, S>,
        b: &CooperativeMatrix<impl Component, INNER, COLUMNS, UseB, S>,
        c: &CooperativeMatrix<impl Component, ROWS, COLUMNS, U, S>,
        step: &Step,
    ) -> Self {
        Self::of(Product { shape: || (Self::SHAPE, INNER), saturates: false, step }.of(&a.value, &b.value, &c.value))
    }

    pub fn saturating_mul_add<const INNER: usize>(
        a: &CooperativeMatrix<impl Component, ROWS, INNER, UseA, S>,
        b: &CooperativeMatrix<impl Component, INNER, COLUMNS, UseB, S>,
        c: &CooperativeMatrix<impl Component, ROWS, COLUMNS, U, S>,
        step: &Step,
    ) -> Self {
        Self::of(Product { shape: || (Self::SHAPE, INNER), saturates: true, step }.of(&a.value, &b.value, &c.value))
    }
}

/// An index into the elements that the running invocation holds, with what a fault needs.
#[doc(hidden)]
#[derive(Debug)]
pub struct Held<'a, I>(pub I, pub &'a str, pub &'a Site);

impl<I: ArrayIndex> Held<'_, I> {
    /// Its place among all elements. An invocation that holds none still has an element 0, as on every device.
    fn position(self, shape: Shape) -> usize {
        let share = shape.own_share();
        share.position(index(self.0, share.length().max(1), self.1, self.2))
    }
}

#[doc(hidden)]
impl<T: Component, const ROWS: usize, const COLUMNS: usize, U: Marker<Use>, S: Marker<Scope>, I: ArrayIndex>
    Index<Held<'_, I>> for CooperativeMatrix<T, ROWS, COLUMNS, U, S>
{
    type Output = T;

    fn index(&self, held: Held<I>) -> &T {
        self.value.get(held.position(Self::SHAPE))
    }
}

#[doc(hidden)]
impl<T: Component, const ROWS: usize, const COLUMNS: usize, U: Marker<Use>, S: Marker<Scope>, I: ArrayIndex>
    IndexMut<Held<'_, I>> for CooperativeMatrix<T, ROWS, COLUMNS, U, S>
{
    fn index_mut(&mut self, held: Held<I>) -> &mut T {
        &mut self.value.own_copy(Self::SHAPE)[held.position(Self::SHAPE)]
    }
}

/// Implements a trait for every kind of matrix.
macro_rules! implement {
    ($($trait:path { $($items:tt)* })+) => {$(
        impl<T: Component, const ROWS: usize, const COLUMNS: usize, U: Marker<Use>, S: Marker<Scope>> $trait
            for CooperativeMatrix<T, ROWS, COLUMNS, U, S>
        {
            $($items)*
        }
    )+};
}

implement! {
    Clone {
        #[inline]
        fn clone(&self) -> Self {
            Self::of(self.value.clone())
        }
    }

    Default {
        #[inline]
        fn default() -> Self {
            Self::splat(T::default())
        }
    }

    PartialEq {
        fn eq(&self, other: &Self) -> bool {
            self.to_rows() == other.to_rows()
        }
    }

    fmt::Debug {
        /// A list of rows, with `?` for an element that another invocation may have changed.
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            let element = |position| fmt::from_fn(move |f| match self.value.known(position) {
                Some(element) => fmt::Debug::fmt(element, f),
                None => f.write_str("?"),
            });
            let elements: Vec<_> = (0..ROWS * COLUMNS).map(element).collect();
            f.debug_list().entries(elements.chunks(COLUMNS)).finish()
        }
    }

    Compared {
        fn shape(&self) -> close::Shape {
            self.to_rows().shape()
        }
    }
}

impl<T: Component + Floats<T>, const ROWS: usize, const COLUMNS: usize, U: Marker<Use>, S: Marker<Scope>> Floats<T>
    for CooperativeMatrix<T, ROWS, COLUMNS, U, S>
{
}

/// The options for an entry point that has matrices, and so lacks the lanes that the macro has asked for.
#[doc(hidden)]
#[track_caller]
pub fn without_lanes(options: &Options) -> &Options {
    assert!(options.lanes != Some(true), "the options ask for lanes, but only scalar code has cooperative matrices");
    options
}

/// What generated code calls.
pub(crate) mod support {
    pub use super::transfer::Lines;
    pub use super::{CooperativeMatrix, Held, UseA, UseAccumulator, UseB, WorkgroupScope, without_lanes};
}
