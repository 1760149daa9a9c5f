//! The numbers that a cooperative matrix can be made of, and those that its products are summed in.

use std::cell::{Cell, RefCell};

use half::f16;

use super::replay::Note;
use super::value::Offer;
use crate::math::close::Compared;
use crate::math::convert::{Components, Convert, FromNumber, Scalar};
use crate::math::small_floats::{bf16, f8e4m3, f8e5m2};

/// What products are summed in.
pub trait Sum: FromNumber + Default + 'static {
    /// Swaps the thread's room for a product's operands and sums, which saves allocating it each time.
    fn swap_scratch(scratch: Vec<Self>) -> Vec<Self>;

    /// `self + a * b`.
    fn plus_product(self, a: Self, b: Self) -> Self;

    fn to_f64(self) -> f64;

    #[inline(always)]
    fn from_halves(halves: &[f16], sums: &mut [Self]) {
        convert_each(halves, sums);
    }
}

macro_rules! sums {
    ($($sum:ty: |$own:ident, $a:ident, $b:ident| $plus_product:expr, { $($more:item)* })+) => {$(
        impl Sum for $sum {
            #[inline]
            fn swap_scratch(scratch: Vec<Self>) -> Vec<Self> {
                thread_local!(static SCRATCH: Cell<Vec<$sum>> = const { Cell::new(Vec::new()) });
                SCRATCH.replace(scratch)
            }

            #[inline(always)]
            fn plus_product(self, $a: Self, $b: Self) -> Self {
                let $own = self;
                $plus_product
            }

            fn to_f64(self) -> f64 {
                self as _
            }

            $($more)*
        }
    )+};
}

sums! {
    i128: |sum, a, b| sum.wrapping_add(a.wrapping_mul(b)), {}
    f64: |sum, a, b| sum + a * b, {}
    f32: |sum, a, b| sum + a * b, {
        #[inline(always)]
        fn from_halves(halves: &[f16], sums: &mut [f32]) {
            super::simd::widen(halves, sums);
        }
    }
}

#[inline(always)]
fn convert_each<T: Convert<S>, S>(values: &[T], sums: &mut [S]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum = value.convert());
}

/// A number that a matrix can be made of.
pub trait Component: Scalar + Components + Compared + Shares {
    type Sum: Sum;

    /// Converts `values` into as many `sums`.
    fn widen<S: Sum>(values: &[Self], sums: &mut [S]);

    /// The sum as a result. If it `saturates`, it is `None` where `product` alone doesn't fit.
    fn narrow(product: Self::Sum, addend: Self::Sum, saturates: bool) -> Option<Self>;
}

macro_rules! floats {
    ($($float:ty: $sum:ty, $widen:expr;)+) => {$(
        impl Component for $float {
            type Sum = $sum;

            #[inline(always)]
            fn widen<S: Sum>(values: &[Self], sums: &mut [S]) {
                $widen(values, sums);
            }

            #[inline(always)]
            fn narrow(product: $sum, addend: $sum, _: bool) -> Option<Self> {
                Some((product + addend).convert())
            }
        }
    )+};
}

floats! {
    f8e4m3: f32, convert_each;
    f8e5m2: f32, convert_each;
    bf16: f32, convert_each;
    f16: f32, Sum::from_halves;
    f32: f32, convert_each;
    f64: f64, convert_each;
}

macro_rules! integers {
    ($($integer:ty)+) => {$(
        impl Component for $integer {
            type Sum = i128;

            fn widen<S: Sum>(values: &[Self], sums: &mut [S]) {
                convert_each(values, sums);
            }

            #[inline(always)]
            fn narrow(product: i128, addend: i128, saturates: bool) -> Option<Self> {
                let sum = product.wrapping_add(addend);
                if !saturates {
                    return Some(sum as Self);
                }
                Self::try_from(product).ok().map(|_| sum.clamp(Self::MIN.into(), Self::MAX.into()) as Self)
            }
        }
    )+};
}
integers!(i8 u8 i16 u16 i32 u32 i64 u64);

/// What the invocations on one thread pass each other, for matrices of one component type.
pub struct Shared<T> {
    /// By the operation's number in its round.
    pub(super) notes: RefCell<Vec<Note<T>>>,
    /// By the invocation's index in its group.
    pub(super) offers: RefCell<Vec<Option<Offer<T>>>>,
}

/// Stands in for a generic thread-local, which Rust lacks.
pub trait Shares: Sized {
    fn with_shared<R>(work: impl FnOnce(&Shared<Self>) -> R) -> R;
}

macro_rules! shares {
    ($($component:ty)+) => {$(
        const _: () = {
            thread_local! {
                static SHARED: Shared<$component> =
                    const { Shared { notes: RefCell::new(Vec::new()), offers: RefCell::new(Vec::new()) } };
            }

            impl Shares for $component {
                #[inline(always)]
                fn with_shared<R>(work: impl FnOnce(&Shared<Self>) -> R) -> R {
                    // `with` is not marked for inlining.
                    SHARED.try_with(work).expect("no shader runs while its thread ends")
                }
            }
        };
    )+};
}
shares!(i8 u8 i16 u16 i32 u32 i64 u64 f8e4m3 f8e5m2 bf16 f16 f32 f64);
