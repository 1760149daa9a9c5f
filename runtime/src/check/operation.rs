//! What the checks of one arithmetic operation call, and what the device that `assert_portable` is trying makes
//! of its result (Vulkan, "Precision of Individual Operations").

use std::fmt;

use half::f16;

use super::device::{self, Error, Setting};
use super::{Check, Site, report};
use crate::math::convert::Components;
use crate::math::float_modes::{Binary, flush_to_zero};

/// Where an operation stands, and the variable that its result goes into.
pub struct Operation(pub Site, pub &'static str);

impl Operation {
    #[cold]
    pub fn report(&self, check: Check, message: fmt::Arguments) {
        report(check, self.1, message, &self.0);
    }

    #[inline]
    pub fn is_varied(&'static self) -> bool {
        device::varies(&self.0)
    }
}

pub fn device_fuses() -> bool {
    device::has(Setting::Fused)
}

/// What the table says of a format.
pub struct Format {
    /// The absolute errors of a sine and of a logarithm near 1, as powers of two.
    sine_error: i32,
    logarithm_error: i32,
    /// In ULP.
    exponential_error: f64,
    arctangent_error: f64,
}

pub trait Approximated: Binary {
    const FORMAT: Format;
}

impl Approximated for f16 {
    const FORMAT: Format =
        Format { sine_error: -7, logarithm_error: -7, exponential_error: 1.0, arctangent_error: 5.0 };
}

impl Approximated for f32 {
    const FORMAT: Format =
        Format { sine_error: -11, logarithm_error: -21, exponential_error: 3.0, arctangent_error: 4096.0 };
}

impl Approximated for f64 {
    /// Vulkan promises only single precision, but no device is that far off.
    const FORMAT: Format = f32::FORMAT;
}

/// `value`, with a zero of the same sign for each subnormal if the device flushes them.
pub fn flushed<T: Components<Scalar: Approximated>>(value: T) -> T {
    if device::has(Setting::Flushed) { flush_to_zero(value) } else { value }
}

/// A row of the table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Approximation {
    Quotient,
    Root,
    InverseRoot,
    UnitVector,
    Exponential,
    Logarithm,
    Power,
    Sine,
    Arctangent,
}

impl Approximation {
    /// `result`, moved as far as the table allows. `operand` is a quotient's divisor, and else the first operand.
    pub fn of<T: Components<Scalar: Approximated>>(self, result: T, operand: T) -> T {
        let side = device::setting(|setting| if let Setting::Precision(side) = setting { Some(side) } else { None });
        let Some(side) = side else { return result };
        T::from_fn(|i| self.moved(result.component(i), operand.component(i).into(), side))
    }

    fn moved<T: Approximated>(self, result: T, operand: f64, side: Error) -> T {
        // The runtime rounds an inverse root twice, which would use up most of its margin.
        let exact = if self == Approximation::InverseRoot { operand.sqrt().recip() } else { result.into() };
        let is_high = side == Error::High || side == Error::Mixed && result.to_raw().count_ones().is_multiple_of(2);
        let error = self.error::<T>(exact, operand);
        let moved = T::from_double(if is_high { exact + error } else { exact - error });
        match Into::<f64>::into(moved) {
            wide if !wide.is_finite() || error == 0.0 => result,
            wide if self == Approximation::Sine => T::from_double(wide.clamp(-1.0, 1.0)),
            // No error in ULP turns a subnormal's sign.
            wide if self != Approximation::Logarithm && wide * exact.signum() < 0.0 => result,
            _ => moved,
        }
    }

    /// The table's error, less that which the runtime's own result and the rounding of the sum may have.
    fn error<F: Approximated>(self, result: f64, operand: f64) -> f64 {
        let format = F::FORMAT;
        // At a power of two, the ULP is the smaller of its two gaps.
        let power_below = f64::from_bits(result.abs().next_down().to_bits() & f64::INFINITY.to_bits());
        let scale = if result == 0.0 { 0.0 } else { power_below.max(F::LEAST_NORMAL) };
        let ulp = scale * f64::from(1 - F::PRECISION).exp2();
        let own = 1.5 * ulp;
        let error = match self {
            // Devices multiply by the reciprocal, and that of a power of two is exact.
            Approximation::Quotient if operand.to_bits() << 12 == 0 => 0.0,
            Approximation::Quotient | Approximation::Root => 2.0 * ulp,
            Approximation::InverseRoot => 1.4 * ulp,
            Approximation::UnitVector => ulp,
            Approximation::Exponential => (format.exponential_error + 2.0 * operand.abs()) * ulp - own,
            Approximation::Power => (format.exponential_error + 2.0 * result.abs().log2().abs()) * ulp - own,
            Approximation::Logarithm if (0.5..=2.0).contains(&operand) => {
                f64::from(format.logarithm_error).exp2() * 0.99 - own
            }
            Approximation::Logarithm => ulp,
            // Beyond ±π nothing is promised. There the error grows with the angle, as a poor reduction's does.
            Approximation::Sine => {
                (f64::from(format.sine_error).exp2() * 0.99 * (operand.abs() / 32.0).max(1.0) - own).min(1.0)
            }
            Approximation::Arctangent => format.arctangent_error * ulp * 0.99 - own,
        };
        error.max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::Approximation::*;
    use super::Error;

    /// Vulkan's `ulp(x)`.
    fn ulp(exact: f64) -> f64 {
        let nearest = (exact as f32).abs();
        let gaps = [nearest - nearest.next_down(), nearest.next_up() - nearest].map(f64::from);
        if f64::from(nearest) < exact.abs() { gaps[1] } else { gaps[0] }
    }

    #[test]
    fn results_move_but_stay_within_the_table() {
        /// Our function, the exact one, and the bound for an operand and its exact result.
        type Case = (super::Approximation, fn(f32) -> f32, fn(f64) -> f64, fn(f64, f64) -> f64);
        let cases: [Case; 7] = [
            (Quotient, |x| 41.0 / x, |x| 41.0 / x, |_, exact| 2.5 * ulp(exact)),
            (InverseRoot, crate::math::inverse_sqrt, |x| 1.0 / x.sqrt(), |_, exact| 2.0 * ulp(exact)),
            (Exponential, crate::math::exp, f64::exp, |x, exact| (3.0 + 2.0 * x) * ulp(exact)),
            (Logarithm, crate::math::log2, f64::log2, |x, exact| {
                if (0.5..=2.0).contains(&x) { 0.5_f64.powi(21) } else { 3.0 * ulp(exact) }
            }),
            (Sine, crate::math::sin, f64::sin, |_, _| 0.5_f64.powi(11)),
            (Sine, crate::math::cos, f64::cos, |_, _| 0.5_f64.powi(11)),
            (Arctangent, crate::math::atan, f64::atan, |_, exact| 4096.0 * ulp(exact)),
        ];
        for (number, (kind, own, exact, bound)) in cases.into_iter().enumerate() {
            for x in (1..3000).map(|step| step as f32 / 997.0) {
                let moved = [Error::Low, Error::High].map(|side| f64::from(kind.moved(own(x), x.into(), side)));
                let exact = exact(x.into());
                assert!(
                    moved.iter().all(|moved| (moved - exact).abs() <= bound(x.into(), exact)),
                    "{number} at {x}: {moved:?}"
                );
                assert!(moved[0] < moved[1] || kind == Quotient && [1.0, 2.0].contains(&x), "{number} at {x}");
            }
        }
    }
}
