//! `OpCooperativeMatrixMulAddKHR`, whose order and precision are the device's choice.
//!
//! Here the products are summed in the order of their index, `c` is added last, and the result is rounded once. The
//! sums are `f32`s for a float result, `f64`s for an `f64`, and exact for integers.

use super::component::{Component, Sum};
use super::replay::{self, Operation};
use super::shape::{self, Shape};
use super::simd;
use super::value::Value;
use crate::check::device::{self, Setting};
use crate::check::{Check, Site, report};
use crate::exec::scheduler::Step;

/// `a * b + c`, apart from its operands.
#[derive(Clone, Copy)]
pub struct Product<'a, F> {
    /// Gives the result's shape, and the number of columns of `a` and of rows of `b`. As a closure's type it reaches
    /// the loops as constants.
    pub shape: F,
    pub saturates: bool,
    pub step: &'a Step,
}

impl<F: Fn() -> (Shape, usize) + Copy> Product<'_, F> {
    /// What must happen before the operands are looked at.
    #[inline(always)]
    pub fn prepare(self) {
        if shape::is_checked(self.step) {
            (self.shape)().0.meet(self.step);
        }
    }

    /// The operands must be whole.
    #[inline(always)]
    pub(super) fn of<D: Component>(
        self,
        a: &Value<impl Component>,
        b: &Value<impl Component>,
        c: &Value<impl Component>,
    ) -> Value<D> {
        self.prepare();
        let [(is_a_splat, of_a), (is_b_splat, of_b), (is_c_splat, of_c)] = [a.identity(), b.identity(), c.identity()];
        let splats = (is_a_splat as u64) << 1 | (is_b_splat as u64) << 2 | (is_c_splat as u64) << 3;
        let operation = [(self.step.order as u64) << 4 | splats, of_a, of_b, of_c];
        let result = match replay::recall(operation) {
            Some(result) => result,
            None => self.perform(operation, a, b, c),
        };
        replay::limit_lead(self.step);
        result
    }

    #[inline(never)]
    fn perform<D: Component>(
        self,
        operation: Operation,
        a: &Value<impl Component>,
        b: &Value<impl Component>,
        c: &Value<impl Component>,
    ) -> Value<D> {
        replay::perform(operation, (self.shape)().0.elements(), |results| {
            self.compute(
                results,
                #[inline(always)]
                |[of_a, of_b, of_c]| (a.widen(of_a), b.widen(of_b), c.widen(of_c)).0,
            )
        })
    }

    /// `widen` must fill in the elements of `a`, `b` and `c`, row by row.
    #[inline(always)]
    pub fn compute<D: Component>(self, results: &mut [D], widen: impl FnOnce([&mut [D::Sum]; 3])) {
        let (mut scratch, site) = (D::Sum::swap_scratch(Vec::new()), self.step.site);
        simd::vectorized(
            #[inline(always)]
            || {
                let (Shape { rows, columns, .. }, inner) = (self.shape)();
                let length = (rows + columns) * inner + 2 * rows * columns;
                if scratch.len() < length {
                    scratch.resize(length, Default::default());
                }
                let (a, rest) = scratch[..length].split_at_mut(rows * inner);
                let (b, rest) = rest.split_at_mut(inner * columns);
                let (c, products) = rest.split_at_mut(rows * columns);
                widen([a, b, c]);
                if site.source.outline.is_some_and(|outline| outline.varies_arithmetic) && device::varies(site) {
                    self.vary_order(a, b);
                }
                match (rows % 4, columns % 16) {
                    (0, 0) => self.multiply::<_, 4, 16>(a, b, products),
                    (0, 8) => self.multiply::<_, 4, 8>(a, b, products),
                    _ => self.multiply::<_, 1, 1>(a, b, products),
                }
                for (result, (&sum, &addend)) in results[..rows * columns].iter_mut().zip(products.iter().zip(&*c)) {
                    *result = D::narrow(sum, addend, self.saturates).unwrap_or_else(|| overflowed(site));
                }
                if site.source.checks & const { Check::bits(&[Check::Nan, Check::NanFromInfinity]) } != 0 {
                    D::widen(results, products);
                    self.check_finite([a, b, c], products);
                }
            },
        );
        D::Sum::swap_scratch(scratch);
    }

    /// A device whose precision is off sums from the last product to the first.
    #[cold]
    fn vary_order<S>(self, a: &mut [S], b: &mut [S]) {
        if device::setting(|setting| matches!(setting, Setting::Precision(_)).then_some(())).is_some() {
            let (shape, inner) = (self.shape)();
            a.chunks_exact_mut(inner).for_each(<[S]>::reverse);
            b.reverse();
            b.chunks_exact_mut(shape.columns).for_each(<[S]>::reverse);
        }
    }

    /// `a * b`, with `HEIGHT` by `WIDTH` sums at a time, which stay in SIMD registers. The inner loops are plain, for the
    /// sake of a debug build.
    #[inline(always)]
    fn multiply<S: Sum, const HEIGHT: usize, const WIDTH: usize>(self, a: &[S], b: &[S], products: &mut [S]) {
        let (b, products) = (b.as_chunks::<WIDTH>().0, products.as_chunks_mut::<WIDTH>().0);
        let (shape, inner) = (self.shape)();
        let blocks = shape.columns / WIDTH;
        for top in (0..shape.rows / HEIGHT).map(|band| band * HEIGHT) {
            let rows: [&[S]; HEIGHT] = std::array::from_fn(|row| &a[(top + row) * inner..][..inner]);
            for block in 0..blocks {
                let mut sums = [[S::default(); WIDTH]; HEIGHT];
                for k in 0..inner {
                    let (line, mut row) = (b[k * blocks + block], 0);
                    while row < HEIGHT {
                        let (factor, mut i) = (rows[row][k], 0);
                        while i < WIDTH {
                            sums[row][i] = sums[row][i].plus_product(factor, line[i]);
                            i += 1;
                        }
                        row += 1;
                    }
                }
                (0..HEIGHT).for_each(|row| products[(top + row) * blocks + block] = sums[row]);
            }
        }
    }

    #[inline(never)]
    fn check_finite<S: Sum>(self, [a, b, c]: [&[S]; 3], results: &[S]) {
        let (Shape { columns, .. }, inner) = (self.shape)();
        for (position, result) in results.iter().map(|it| it.to_f64()).enumerate().filter(|(_, it)| !it.is_finite()) {
            let (row, column) = (position / columns, position % columns);
            let factors = a[row * inner..][..inner].iter().chain(b[column..].iter().step_by(columns));
            let terms = factors.chain([&c[position]]).map(|term| term.to_f64());
            let check = match terms.clone().all(f64::is_finite) {
                true => Check::Nan,
                false if result.is_nan() && !terms.clone().any(f64::is_nan) => Check::NanFromInfinity,
                false => continue,
            };
            let message = format_args!("the matrix product gives {result} in row {row}, column {column}");
            report(check, "", message, self.step.site);
        }
    }
}

#[cold]
fn overflowed<D: Default>(site: &Site) -> D {
    let message =
        format_args!("a saturating matrix product overflows its result's type before the accumulator is added");
    report(Check::Undefined, "", message, site);
    D::default()
}
