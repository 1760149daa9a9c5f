//! A value for each lane: of a scalar, and of anything made of scalars.

use half::f16;

use super::simd::{self, Doubles, LANE_IDS, SetBits, Truths, WIDTH, Words};
use crate::check::index::{self, ArrayIndex};
use crate::check::{Site, current};
use crate::image::{Image, SampledImage, Sampler};
use crate::math::convert::Scalar;
use crate::math::scalar::inline_fns;
use crate::math::small_floats::{bf16, f8e4m3, f8e5m2};
use crate::math::vector::for_each_vector;
use crate::math::{Matrix2, Matrix3, Matrix4, Vector2, Vector3, Vector4};

/// A `T` for each lane.
#[derive(Clone, Copy)]
pub struct Lanes<T: Lane>(pub(super) T::Register);

/// Which lanes take part.
pub type Mask = Lanes<bool>;

/// A scalar type that a lane can hold. Every number of up to 32 bits takes a 32-bit lane, so that one mask
/// fits them all. A signed integer is sign-extended, and as a word `true` is all ones.
pub trait Lane: Scalar {
    type Register: Register;
    const SIGNED: bool;
    const IS_FLOAT: bool;
    fn to_lane_bits(self) -> u64;
}

macro_rules! lane {
    ($register:ident, $signed:literal, $float:literal, $value:ident => $bits:expr; $($scalar:ty),+) => {$(
        impl Lane for $scalar {
            type Register = $register;
            const SIGNED: bool = $signed;
            const IS_FLOAT: bool = $float;

            #[inline(always)]
            fn to_lane_bits(self) -> u64 {
                let $value = self;
                $bits
            }
        }
    )+};
}

lane!(Truths, false, false, value => if value { !0 } else { 0 }; bool);
lane!(Words, false, false, value => value.to_raw(); u8, u16, u32);
lane!(Words, false, true, value => value.to_raw(); f8e4m3, f8e5m2, bf16, f16, f32);
lane!(Words, true, false, value => value as u64; i8, i16, i32);
lane!(Doubles, false, false, value => value.to_raw(); u64);
lane!(Doubles, false, true, value => value.to_raw(); f64);
lane!(Doubles, true, false, value => value as u64; i64);

/// [`Truths`], [`Words`] or [`Doubles`].
pub trait Register: Copy {
    fn splat(bits: u64) -> Self;
    fn get(&self, lane: usize) -> u64;
    fn set(&mut self, lane: usize, bits: u64);
    fn select(mask: Truths, if_true: Self, if_false: Self) -> Self;
    /// The low and the high 32 bits of each lane.
    fn to_words(self) -> [Words; 2];
    fn from_words(words: [Words; 2]) -> Self;
}

impl Register for Truths {
    inline_fns! {
        fn splat(bits: u64) -> Self = simd::from_bits(bits as u32);
        fn get(&self, lane: usize) -> u64 = (simd::bits(*self) >> lane & 1).into();
        fn set(&mut self, lane: usize, bits: u64) -> () = *self = Self::select(simd::from_bits(1 << lane), Self::splat(bits), *self);
        fn select(mask: Truths, if_true: Self, if_false: Self) -> Self =
            simd::xor_truths(if_false, simd::and_truths(mask, simd::xor_truths(if_true, if_false)));
        fn to_words(self) -> [Words; 2] = [simd::truths_to_words(self); 2];
        fn from_words(words: [Words; 2]) -> Self = simd::words_to_truths(words[0]);
    }
}

impl Register for Words {
    inline_fns! {
        fn splat(bits: u64) -> Self = simd::splat(bits as u32);
        fn get(&self, lane: usize) -> u64 = self.as_array()[lane] as u64;
        fn set(&mut self, lane: usize, bits: u64) -> () = self.as_mut_array()[lane] = bits as u32;
        fn select(mask: Truths, if_true: Self, if_false: Self) -> Self = simd::select(mask, if_true, if_false);
        fn to_words(self) -> [Words; 2] = [self, self];
        fn from_words(words: [Words; 2]) -> Self = words[0];
    }
}

impl Register for Doubles {
    inline_fns! {
        fn splat(bits: u64) -> Self = simd::splat_double(bits);
        fn get(&self, lane: usize) -> u64 = self.as_array()[lane];
        fn set(&mut self, lane: usize, bits: u64) -> () = self.as_mut_array()[lane] = bits;
        fn select(mask: Truths, if_true: Self, if_false: Self) -> Self = simd::select_doubles(mask, if_true, if_false);
        fn to_words(self) -> [Words; 2] = simd::split_doubles(self);
        fn from_words(words: [Words; 2]) -> Self = simd::join_doubles(words);
    }
}

impl<T: Lane> Lanes<T> {
    /// Computes each lane separately, for operations without a SIMD instruction. It is out of line, so that
    /// each use compiles to just a call, and the compiler often vectorises the loop even so.
    #[inline(always)]
    pub(super) fn from_fn(value: impl Fn(usize) -> T) -> Self {
        simd::outlined(
            #[inline(always)]
            || {
                let mut lanes = Self::zero();
                for lane in 0..WIDTH {
                    lanes.set_lane(lane, value(lane));
                }
                lanes
            },
        )
    }

    #[inline(always)]
    pub(super) fn map<U: Lane>(self, f: impl Fn(T) -> U) -> Lanes<U> {
        Lanes::from_fn(move |lane| f(self.lane(lane)))
    }

    #[inline(always)]
    pub(super) fn zip<U: Lane, V: Lane>(self, other: Lanes<U>, f: impl Fn(T, U) -> V) -> Lanes<V> {
        Lanes::from_fn(move |lane| f(self.lane(lane), other.lane(lane)))
    }

    /// The low and the high words of its bits, extended with zeros as in memory.
    #[inline(always)]
    pub(super) fn to_words(self) -> [Words; 2] {
        let [low, high] = self.0.to_words();
        [if T::SIGNED && T::BITS < 32 { simd::and(low, simd::splat(!(!0 << (T::BITS % 32)))) } else { low }, high]
    }

    /// Bits beyond the type's width are dropped.
    #[inline(always)]
    pub(super) fn from_words([low, high]: [Words; 2]) -> Self {
        let unused_bits = 32_u32.saturating_sub(T::BITS);
        let low = if unused_bits == 0 {
            low
        } else if T::SIGNED {
            simd::shr_signed(simd::shl(low, simd::splat(unused_bits)), simd::splat(unused_bits))
        } else {
            simd::and(low, simd::splat(!0 >> unused_bits))
        };
        Self(T::Register::from_words([low, high]))
    }

    /// [`Self::from_words`] for a type of at most 32 bits.
    #[inline(always)]
    pub(super) fn wrap(words: Words) -> Self {
        Self::from_words([words, words])
    }
}

impl Lanes<u32> {
    /// The value that all lanes are known to have.
    #[inline(always)]
    pub fn shared(&self) -> u32 {
        self.lane(0)
    }

    /// Each lane's own number.
    #[inline(always)]
    pub(super) fn lane_ids() -> Self {
        Self(Words::from_array(LANE_IDS))
    }
}

impl Mask {
    inline_fns! {
        pub fn any(self) -> bool = simd::any(self.0);
        pub(super) fn all(self) -> bool = !(!self).any();
        pub(super) fn bits(self) -> u32 = simd::bits(self.0);
        pub(super) fn from_bits(bits: u32) -> Self = Self(simd::from_bits(bits));
        // All ones or all zeros in each lane.
        pub(super) fn as_words(self) -> Words = simd::truths_to_words(self.0);
    }

    /// `*place = value` in these lanes.
    #[inline(always)]
    pub fn assign<V: Varied>(self, place: &mut V, value: V) {
        place.blend(self, &value);
    }

    /// `if_true` in these lanes, and `if_false` in the others.
    #[inline(always)]
    pub fn choose<V: Varied>(self, if_true: V, mut if_false: V) -> V {
        if_false.blend(self, &if_true);
        if_false
    }

    /// What the first of these lanes has. There must be one.
    #[inline(always)]
    pub fn first<V: Varied>(self, value: V) -> V::Uniform {
        value.lane(self.bits().trailing_zeros() as usize % WIDTH)
    }

    /// Makes the first of these lanes the current invocation, so that a fault in the uniform code that
    /// follows names it.
    #[inline(always)]
    pub fn lead(self) {
        enter_first_lane(self.bits());
    }

    /// Checks an array index that is the same in all these lanes, as the scalar `index` does.
    #[inline(always)]
    pub fn index(self, at: impl ArrayIndex, length: usize, variable: &str, site: &Site) -> usize {
        if at.widen() as u64 >= length as u64 {
            std::hint::cold_path();
            self.lead();
        }
        index::index(at, length, variable, site)
    }

    /// Calls `action` for each of these lanes, as the current invocation.
    #[inline(always)]
    pub fn for_each(self, mut action: impl FnMut(usize)) {
        for lane in self.each() {
            action(lane);
        }
    }

    /// Calls `value` for each of these lanes, as the current invocation, and gathers the results. The other
    /// lanes are zero.
    #[inline(always)]
    pub fn collect<T: Uniform>(self, mut value: impl FnMut(usize) -> T) -> Varying<T> {
        let mut values = zero::<T>();
        for lane in self.each() {
            values.set_lane(lane, value(lane));
        }
        values
    }

    /// Iterates over the numbers of these lanes, and makes each the current invocation in turn.
    #[inline(always)]
    pub fn each(self) -> EachLane {
        EachLane { lanes: SetBits(self.bits()), outer: current::index() }
    }
}

/// The bits of the first `count` lanes.
#[inline(always)]
pub(super) const fn first_lanes(count: usize) -> u32 {
    !u32::MAX.unbounded_shl(count as u32)
}

/// Makes the first of `lanes` the current invocation. Helper invocations raise no faults, so any other lane
/// is preferred.
#[inline(always)]
pub(super) fn enter_first_lane(lanes: u32) {
    let real = lanes & !current::helpers();
    enter_lane(if real == 0 { lanes } else { real }.trailing_zeros() as usize % WIDTH);
}

/// The index of an invocation is that of its gang's first, plus its lane.
#[inline(always)]
fn enter_lane(lane: usize) {
    current::set_index(current::index() & !(WIDTH as u32 - 1) | lane as u32);
}

/// See [`Mask::each`].
pub struct EachLane {
    lanes: SetBits,
    outer: u32,
}

impl Iterator for EachLane {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = self.lanes.next();
        match lane {
            Some(lane) => enter_lane(lane),
            None => current::set_index(self.outer),
        }
        lane
    }
}

/// A type of which each lane can have a value.
pub trait Uniform: Sized {
    type Varying: Varied<Uniform = Self>;
}

/// A `T` for each lane, stored scalar by scalar.
pub type Varying<T> = <T as Uniform>::Varying;

/// A value for each lane: the `Varying` of some [`Uniform`] type.
pub trait Varied: Clone {
    type Uniform;
    fn zero() -> Self;
    /// Broadcasts `value` to every lane.
    fn spread(value: &Self::Uniform) -> Self;
    fn lane(&self, lane: usize) -> Self::Uniform;
    fn set_lane(&mut self, lane: usize, value: Self::Uniform);
    fn blend(&mut self, mask: Mask, value: &Self);
}

/// `value` in every lane.
#[inline(always)]
pub fn splat<T: Uniform>(value: T) -> Varying<T> {
    Varied::spread(&value)
}

/// All zeros in every lane.
#[inline(always)]
pub fn zero<T: Uniform>() -> Varying<T> {
    Varied::zero()
}

impl<T: Lane> Uniform for T {
    type Varying = Lanes<T>;
}

impl<T: Lane> Varied for Lanes<T> {
    type Uniform = T;

    inline_fns! {
        fn zero() -> Self = Self(T::Register::splat(0));
        fn spread(value: &T) -> Self = Self(T::Register::splat(value.to_lane_bits()));
        fn lane(&self, lane: usize) -> T = T::from_raw(self.0.get(lane));
        fn set_lane(&mut self, lane: usize, value: T) -> () = self.0.set(lane, value.to_lane_bits());
        fn blend(&mut self, mask: Mask, value: &Self) -> () = self.0 = T::Register::select(mask.0, value.0, self.0);
    }
}

macro_rules! generic {
    ($name:ident $length:literal $fields:tt) => {
        impl<T: Uniform> Uniform for $name<T> {
            type Varying = $name<T::Varying>;
        }
        crate::__varying!(@varied self [V: Varied] $name, $name<V::Uniform> => $name<V> $fields);
    };
}

for_each_vector!(generic);
generic!(Matrix2 2 { x_axis y_axis });
generic!(Matrix3 3 { x_axis y_axis z_axis });
generic!(Matrix4 4 { x_axis y_axis z_axis w_axis });

/// The methods of [`Varied`] that arrays share with boxed ones.
macro_rules! by_element {
    () => {
        #[inline(always)]
        fn spread(value: &Self::Uniform) -> Self {
            let mut all = Self::zero();
            for (element, value) in all.iter_mut().zip(value.iter()) {
                *element = V::spread(value);
            }
            all
        }

        fn set_lane(&mut self, lane: usize, value: Self::Uniform) {
            for (element, value) in self.iter_mut().zip(value.iter()) {
                element.set_lane(lane, value.clone());
            }
        }

        #[inline(always)]
        fn blend(&mut self, mask: Mask, value: &Self) {
            for (element, value) in self.iter_mut().zip(value.iter()) {
                element.blend(mask, value);
            }
        }
    };
}

impl<T: Uniform + Clone, const N: usize> Uniform for [T; N] {
    type Varying = [T::Varying; N];
}

impl<V: Varied<Uniform: Clone>, const N: usize> Varied for [V; N] {
    type Uniform = [V::Uniform; N];
    by_element!();

    inline_fns! {
        fn zero() -> Self = index::repeat(V::zero());
        fn lane(&self, lane: usize) -> Self::Uniform = std::array::from_fn(|index| self[index].lane(lane));
    }
}

impl<T: Uniform + Clone, const N: usize> Uniform for Box<[T; N]> {
    type Varying = Box<[T::Varying; N]>;
}

impl<V: Varied<Uniform: Clone>, const N: usize> Varied for Box<[V; N]> {
    type Uniform = Box<[V::Uniform; N]>;
    by_element!();

    fn zero() -> Self {
        index::boxed(V::zero())
    }

    fn lane(&self, lane: usize) -> Self::Uniform {
        index::boxed_from(self.iter().map(|element| element.lane(lane)).collect())
    }
}

/// An image or a sampler for each lane.
#[derive(Clone)]
pub struct Handles<T>([T; WIDTH]);

macro_rules! handles {
    ($($handle:ty),+) => {$(
        impl Uniform for $handle {
            type Varying = Handles<Self>;
        }
    )+};
}

handles!(Image, Sampler, SampledImage);

impl<T: Clone + Default> Varied for Handles<T> {
    type Uniform = T;

    fn zero() -> Self {
        Self(Default::default())
    }

    fn spread(value: &T) -> Self {
        Self(index::repeat(value.clone()))
    }

    fn lane(&self, lane: usize) -> T {
        self.0[lane].clone()
    }

    fn set_lane(&mut self, lane: usize, value: T) {
        self.0[lane] = value;
    }

    fn blend(&mut self, mask: Mask, value: &Self) {
        SetBits(mask.bits()).for_each(|lane| self.0[lane] = value.lane(lane));
    }
}

/// A varying scalar or vector, as a list of varying scalars.
pub trait Components: Copy + Varied {
    type Scalar: Lane;
    const COUNT: usize;
    fn component(&self, index: usize) -> Lanes<Self::Scalar>;
    fn set_component(&mut self, index: usize, value: Lanes<Self::Scalar>);
}

impl<T: Lane> Components for Lanes<T> {
    type Scalar = T;
    const COUNT: usize = 1;

    inline_fns! {
        fn component(&self, _: usize) -> Self = *self;
        fn set_component(&mut self, _: usize, value: Self) -> () = *self = value;
    }
}

macro_rules! components {
    ($vector:ident $length:literal $fields:tt) => {
        impl<T: Lane> Components for $vector<Lanes<T>> {
            type Scalar = T;
            const COUNT: usize = $length;

            inline_fns! {
                fn component(&self, index: usize) -> Lanes<T> = self[index];
                fn set_component(&mut self, index: usize, value: Lanes<T>) -> () = self[index] = value;
            }
        }
    };
}

for_each_vector!(components);
