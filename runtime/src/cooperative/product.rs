//! `OpCooperativeMatrixMulAddKHR`, whose order and precision are the device's choice.
//!
//! Here the products are summed in the order of their index, `c` is added last, and the result is rounded once. The
//! sums are `f32`s for a float result, `f64`s for an `f64`, and exact for integers.

use half::f16;
use half::slice::HalfFloatSliceExt;

use super::replay::{self, Operation};
use super::shape::{self, Shape};
use super::value::Value;
use crate::check::device::{self, Setting};
use crate::check::{Check, Site, report};
use crate::exec::scheduler::Step;
use crate::math::close::Compared;
use crate::math::convert::{Components, Convert, FromNumber, Scalar};
use crate::math::small_floats::{bf16, f8e4m3, f8e5m2};

/// What products are summed in.
pub trait Sum: FromNumber + Default {
    /// `self + a * b`.
    fn plus_product(self, a: Self, b: Self) -> Self;
    fn to_f64(self) -> f64;
}

macro_rules! float_sums {
    ($($float:ty)+) => {$(
        impl Sum for $float {
            #[inline(always)]
            fn plus_product(self, a: Self, b: Self) -> Self {
                self + a * b
            }

            fn to_f64(self) -> f64 {
                self.convert()
            }
        }
    )+};
}
float_sums!(f32 f64);

impl Sum for i128 {
    #[inline(always)]
    fn plus_product(self, a: Self, b: Self) -> Self {
        self.wrapping_add(a.wrapping_mul(b))
    }

    fn to_f64(self) -> f64 {
        self as f64
    }
}

/// A number that a matrix can be made of.
pub trait Component: Scalar + Components + Compared {
    type Sum: Sum;

    fn widen<S: Sum>(values: &[Self]) -> Vec<S>;

    /// The sum as a result. If it `saturates`, it is `None` where `product` alone doesn't fit.
    fn narrow(product: Self::Sum, addend: Self::Sum, saturates: bool) -> Option<Self>;
}

macro_rules! floats {
    ($($float:ty: $sum:ty, $values:ident => $singly:expr;)+) => {$(
        impl Component for $float {
            type Sum = $sum;

            #[inline]
            fn widen<S: Sum>($values: &[Self]) -> Vec<S> {
                $singly.map(Convert::convert).collect()
            }

            #[inline(always)]
            fn narrow(product: $sum, addend: $sum, _: bool) -> Option<Self> {
                Some((product + addend).convert())
            }
        }
    )+};
}

floats! {
    f8e4m3: f32, values => values.iter().copied();
    f8e5m2: f32, values => values.iter().copied();
    bf16: f32, values => values.iter().copied();
    f16: f32, values => values.to_f32_vec().into_iter();
    f32: f32, values => values.iter().copied();
    f64: f64, values => values.iter().copied();
}

macro_rules! integers {
    ($($integer:ty)+) => {$(
        impl Component for $integer {
            type Sum = i128;

            fn widen<S: Sum>(values: &[Self]) -> Vec<S> {
                values.iter().copied().map(Convert::convert).collect()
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

/// `a * b + c`, where the result has this `shape` and `a` has `inner` columns. The operands must be whole.
#[inline(always)]
pub(super) fn mul_add<D: Component>(
    (a, b, c): (&Value<impl Component>, &Value<impl Component>, &Value<impl Component>),
    shape: Shape,
    inner: usize,
    saturates: bool,
    step: &Step,
) -> Value<D> {
    prepare(shape, step);
    let is_same = |noted: &Operation| {
        matches!(noted, Operation::MulAdd(order, [x, y, z]) if *order == step.order && x.is(a) && y.is(b) && z.is(c))
    };
    let result = replay::recall(is_same).unwrap_or_else(|| mul_add_first((a, b, c), shape, inner, saturates, step));
    replay::limit_lead(step);
    result
}

/// What must happen before the operands are looked at.
#[inline(always)]
pub fn prepare(shape: Shape, step: &Step) {
    if shape::is_checked(step) {
        shape.meet(step);
    }
}

#[inline(never)]
fn mul_add_first<D: Component, A: Component, B: Component, C: Component>(
    (a, b, c): (&Value<A>, &Value<B>, &Value<C>),
    Shape { rows, columns, .. }: Shape,
    inner: usize,
    saturates: bool,
    step: &Step,
) -> Value<D> {
    let operands = Operands {
        a: a.with_slice(rows * inner, A::widen),
        b: b.with_slice(inner * columns, B::widen),
        c: c.with_slice(rows * columns, C::widen),
        columns,
    };
    let result = Value::whole(operands.mul_add(saturates, step));
    replay::note(Operation::MulAdd(step.order, [a.erased(), b.erased(), c.erased()]), &result);
    result
}

/// The elements of each, row by row.
pub struct Operands<S> {
    pub a: Vec<S>,
    pub b: Vec<S>,
    pub c: Vec<S>,
    /// Of `b` and `c`.
    pub columns: usize,
}

impl<S: Sum> Operands<S> {
    pub fn mul_add<D: Component<Sum = S>>(mut self, saturates: bool, step: &Step) -> Vec<D> {
        let site = step.site;
        if site.source.outline.is_some_and(|outline| outline.varies_arithmetic) && device::varies(site) {
            self.vary_order();
        }
        let products = self.products();
        let results = products.iter().zip(&self.c).map(|(&product, &addend)| D::narrow(product, addend, saturates));
        let results: Vec<D> = results.map(|result| result.unwrap_or_else(|| overflowed(site))).collect();
        if site.source.checks & Check::bits(&[Check::Nan, Check::NanFromInfinity]) != 0 {
            self.check_finite(&D::widen(&results), site);
        }
        results
    }

    fn inner(&self) -> usize {
        self.b.len() / self.columns
    }

    /// A device whose precision is off sums from the last product to the first.
    fn vary_order(&mut self) {
        if device::setting(|setting| matches!(setting, Setting::Precision(_)).then_some(())).is_some() {
            let inner = self.inner();
            self.a.chunks_exact_mut(inner).for_each(<[S]>::reverse);
            self.b = self.b.rchunks_exact(self.columns).flatten().copied().collect();
        }
    }

    fn products(&self) -> Vec<S> {
        match self.columns {
            columns if columns.is_multiple_of(16) => self.products_by::<16>(),
            columns if columns.is_multiple_of(8) => self.products_by::<8>(),
            _ => self.products_by::<1>(),
        }
    }

    /// `a * b`, with `WIDTH` sums at a time, which stay in SIMD registers. The loops are plain for a debug build.
    fn products_by<const WIDTH: usize>(&self) -> Vec<S> {
        let (b, blocks) = (self.b.as_chunks::<WIDTH>().0, self.columns / WIDTH);
        let mut products = Vec::with_capacity(self.c.len());
        for row in self.a.chunks_exact(self.inner()) {
            for block in 0..blocks {
                let (mut sums, mut k) = ([S::default(); WIDTH], 0);
                while k < row.len() {
                    let (factor, line, mut i) = (row[k], &b[k * blocks + block], 0);
                    while i < WIDTH {
                        sums[i] = sums[i].plus_product(factor, line[i]);
                        i += 1;
                    }
                    k += 1;
                }
                products.extend_from_slice(&sums);
            }
        }
        products
    }

    fn check_finite(&self, results: &[f64], site: &Site) {
        for (position, result) in results.iter().enumerate().filter(|(_, result)| !result.is_finite()) {
            let (row, column) = (position / self.columns, position % self.columns);
            let factors = self.a[row * self.inner()..][..self.inner()].iter();
            let terms = factors.chain(self.b[column..].iter().step_by(self.columns)).chain([&self.c[position]]);
            let terms = terms.map(|term| term.to_f64());
            let check = match terms.clone().all(f64::is_finite) {
                true => Check::Nan,
                false if result.is_nan() && !terms.clone().any(f64::is_nan) => Check::NanFromInfinity,
                false => continue,
            };
            report(check, "", format_args!("the matrix product gives {result} in row {row}, column {column}"), site);
        }
    }
}

#[cold]
fn overflowed<D: Default>(site: &Site) -> D {
    let message = format_args!("a saturating matrix product overflows its result's type before the accumulator is added");
    report(Check::Undefined, "", message, site);
    D::default()
}
