//! The primitive operations on lanes of floats.

use half::f16;

use super::integers::{compare, instructions, lane_by_lane, scalar_number};
use super::simd::{self, splat};
use super::value::{Lanes, Mask, Register, Varied};
use crate::math::elementary::{Elementary, for_elementary_functions};
use crate::math::scalar::{derived_for_floats, inline_fns};
use crate::math::small_floats::{bf16, f8e4m3, f8e5m2};
use crate::math::traits::{Compare, Float, Number};

#[path = "../../math/elementary/kernels.rs"]
#[allow(clippy::duplicate_mod, reason = "it is compiled once for scalars and once for lanes")]
mod kernels;

/// The types and primitives that [`kernels`] uses, for lanes.
mod real {
    use super::*;

    pub type Real = Lanes<f32>;
    pub type Wide = Lanes<f64>;
    pub type Truth = Mask;

    #[inline(always)]
    pub fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
        std::hint::cold_path();
        simd::outlined(work)
    }

    inline_fns! {
        pub fn real(x: f32) -> Real = Real::spread(&x);
        pub fn wide(x: f64) -> Wide = Wide::spread(&x);
        pub fn widen(x: Real) -> Wide = Lanes(simd::f32_to_f64(x.0));
        pub fn narrow(x: Wide) -> Real = Lanes(simd::f64_to_f32(x.0));
        pub fn to_real(x: Lanes<i32>) -> Real = Lanes(simd::i32_to_f32(x.0));
        pub fn to_bits(x: Real) -> Lanes<i32> = Lanes(x.0);
        pub fn from_bits(x: Lanes<i32>) -> Real = Lanes(x.0);
        pub fn low_bits_to_exponent(x: Wide) -> Wide = Lanes(simd::shl_64(x.0, simd::splat_double(52)));
        pub fn sub_exact_product(x: Real, y: Real, factor: f32) -> Real = y.fma(real(-factor), x);
        pub fn any(truth: Truth) -> bool = truth.any();
        pub fn any_above(x: Real, limit: f32) -> bool = real(limit).less_than(x).any();
        pub fn map_scalar(x: Real, f: impl Fn(f32) -> f32) -> Real = x.map(f);
        pub fn is_integer_1_to_8(y: Real) -> Truth =
            real(0.0).less_than(y) & y.less_than_equal(real(8.0)) & y.trunc().equal(y);
    }

    #[inline(always)]
    pub fn integer_power(x: Real, count: Real) -> Real {
        let (mut product, mut done, one) = (widen(x), real(1.0), real(1.0));
        if count.equal(real(count.lane(0))).all() {
            let factor = product;
            for _ in 1..count.lane(0) as u32 {
                product *= factor;
            }
            return narrow(product);
        }
        while any(done.less_than(count)) {
            product *= widen(Real::select(done.less_than(count), x, one));
            done += one;
        }
        narrow(product)
    }
}

impl Lanes<f16> {
    inline_fns! {
        pub(super) fn to_f32(self) -> Lanes<f32> = Lanes(simd::f16_to_f32(self.0));
        pub(super) fn round_from_f32(value: Lanes<f32>) -> Self = Self(simd::f32_to_f16(value.0));
    }
}

compare!(f16: |a, b| a.to_f32().equal(b.to_f32()));
compare!(f32: |a, b| Lanes(simd::equal_f32(a.0, b.0)));
compare!(f64: |a, b| Lanes(simd::equal_f64(a.0, b.0)));
compare!(f8e4m3, f8e5m2, bf16: |a, b| a.zip(b, Compare::equal));

/// Methods of `f16` that are those of `f32`, rounded.
macro_rules! through_f32 {
    ($trait:ident: $($method:ident($($argument:ident),*))+) => {
        inline_fns! { $(fn $method(self $(, $argument: Self)*) -> Self = Self::round_from_f32($trait::$method(self.to_f32() $(, $argument.to_f32())*));)+ }
    };
}

/// The part of [`Number`] that touches only the sign bit.
macro_rules! signs {
    ($sign:expr) => {
        inline_fns! {
            fn neg(self) -> Self = Self(simd::xor(self.0, splat($sign)));
            fn abs(self) -> Self = Self(simd::and(self.0, splat(!$sign)));
        }
    };
}

impl Number for Lanes<f32> {
    scalar_number!();
    derived_for_floats!();
    signs!(1 << 31);
    instructions! {
        less_than(other) -> Mask = less_f32;
        less_than_equal(other) -> Mask = less_equal_f32;
        add(other) -> Self = add_f32;
        sub(other) -> Self = sub_f32;
        mul(other) -> Self = mul_f32;
        div(other) -> Self = div_f32;
        min(other) -> Self = min_f32;
        max(other) -> Self = max_f32;
    }
}

impl Number for Lanes<f16> {
    scalar_number!();
    derived_for_floats!();
    signs!(1 << 15);
    through_f32!(Number: add(other) sub(other) mul(other) div(other) min(other) max(other));

    inline_fns! {
        fn less_than(self, other: Self) -> Mask = self.to_f32().less_than(other.to_f32());
        fn less_than_equal(self, other: Self) -> Mask = self.to_f32().less_than_equal(other.to_f32());
    }
}

impl Number for Lanes<f64> {
    scalar_number!();
    derived_for_floats!();
    inline_fns! {
        fn neg(self) -> Self = Self(simd::xor_64(self.0, simd::splat_double(1 << 63)));
        fn abs(self) -> Self = Self(simd::and_64(self.0, simd::splat_double(!0 >> 1)));
    }
    instructions! {
        less_than(other) -> Mask = less_f64;
        less_than_equal(other) -> Mask = less_equal_f64;
        add(other) -> Self = add_f64;
        sub(other) -> Self = sub_f64;
        mul(other) -> Self = mul_f64;
        div(other) -> Self = div_f64;
        min(other) -> Self = min_f64;
        max(other) -> Self = max_f64;
    }
}

/// The part of [`Float`] that all widths share.
macro_rules! any_float {
    ($scalar:ty) => {
        type Exponent = Lanes<i32>;

        inline_fns! {
            fn constant(value: f64) -> Self = Self::spread(&<$scalar>::constant(value));
            fn select_all(condition: Mask, if_true: Self, if_false: Self) -> Self = Self::select(condition, if_true, if_false);
            fn length(self) -> Self = self.abs();
        }

        lane_by_lane!(Float: ldexp(other: Lanes<i32>) -> Self; frexp_exponent() -> Lanes<i32>; frexp_significand() -> Self;);
    };
}

macro_rules! fma_by_lane {
    () => {
        inline_fns! {
            fn fma(self, factor: Self, addend: Self) -> Self =
                Self::from_fn(move |lane| self.lane(lane).fma(factor.lane(lane), addend.lane(lane)));
        }
    };
}

impl Float for Lanes<f32> {
    any_float!(f32);
    inline_fns! { fn copysign(self, sign: Self) -> Self = Self(simd::or(self.abs().0, simd::and(sign.0, splat(1 << 31)))); }
    instructions! {
        fma(factor, addend) -> Self = fma_f32;
        floor() -> Self = floor_f32;
        ceil() -> Self = ceil_f32;
        trunc() -> Self = trunc_f32;
        round_even() -> Self = round_f32;
        sqrt() -> Self = sqrt_f32;
    }
}

impl Float for Lanes<f16> {
    any_float!(f16);
    fma_by_lane!();
    through_f32!(Float: copysign(sign) floor() ceil() trunc() round_even() sqrt());
}

impl Float for Lanes<f64> {
    any_float!(f64);
    fma_by_lane!();
    lane_by_lane!(Float: copysign(other: Self) -> Self; floor() -> Self; ceil() -> Self; trunc() -> Self; round_even() -> Self;);
    instructions! { sqrt() -> Self = sqrt_f64; }
}

macro_rules! elementary {
    ([$($unary:ident $_unary:ident),+] [$($binary:ident $_binary:ident),+]) => {
        // These are never inlined, so that they are compiled once, with the runtime, and not at each use.
        impl Elementary for Lanes<f32> {
            $(#[inline(never)] fn $unary(self) -> Self { simd::outlined(#[inline(always)] || kernels::$unary(self)) })+
            $(#[inline(never)] fn $binary(self, other: Self) -> Self {
                simd::outlined(#[inline(always)] || kernels::$binary(self, other))
            })+
        }

        impl Elementary for Lanes<f16> {
            through_f32!(Elementary: $($unary())+ $($binary(other))+);
        }

        impl Elementary for Lanes<f64> {
            lane_by_lane!(Elementary: $($unary() -> Self;)+ $($binary(other: Self) -> Self;)+);
        }
    };
}

for_elementary_functions!(elementary);

/// Inlined versions of the commonest functions. They run faster, but are compiled at each use.
pub mod inlined {
    use super::super::value::Components;
    use super::real::{Real, Wide, integer_power, is_integer_1_to_8};
    use super::{Compare, Elementary, Varied, kernels, simd};

    macro_rules! inlined {
        ($($name:ident)+) => {$(
            #[inline(always)]
            pub fn $name<V: Components<Scalar = f32>>(mut value: V) -> V {
                for index in 0..V::COUNT {
                    value.set_component(index, kernels::$name(value.component(index)));
                }
                value
            }
        )+};
    }

    inlined!(sin cos exp exp2 log log2);

    /// Only a small whole exponent that all lanes share is in line. It is usually a constant.
    #[inline(always)]
    pub fn pow<V: Components<Scalar = f32>>(mut x: V, y: V) -> V {
        let (mut is_any_small, mut is_shared) = (false, true);
        for index in 0..V::COUNT {
            let (y, is_small) = (y.component(index), is_integer_1_to_8(y.component(index)));
            is_any_small |= is_small.any();
            is_shared &= (is_small & y.equal(Real::spread(&y.lane(0)))).all();
        }
        if V::COUNT > 1 && !is_any_small {
            return powers_in_stages(x, y);
        }
        for index in 0..V::COUNT {
            let (base, y) = (x.component(index), y.component(index));
            x.set_component(index, if is_shared { integer_power(base, y) } else { Elementary::pow(base, y) });
        }
        x
    }

    /// A power is one long chain of dependent operations. Half of one is short enough that the processor overlaps it
    /// with the next component's.
    #[inline(always)]
    fn powers_in_stages<V: Components<Scalar = f32>>(mut x: V, y: V) -> V {
        simd::outlined(
            #[inline(always)]
            move || {
                let mut logarithms = [Wide::zero(); 4];
                for (index, logarithm) in logarithms.iter_mut().enumerate().take(V::COUNT) {
                    *logarithm = kernels::logarithm_of_power(x.component(index), y.component(index));
                }
                for (index, &logarithm) in logarithms.iter().enumerate().take(V::COUNT) {
                    x.set_component(
                        index,
                        kernels::power_from_logarithm(x.component(index), y.component(index), logarithm),
                    );
                }
                x
            },
        )
    }
}
