//! Elements of the shader's own arrays, at an index for each lane.
//!
//! A short array is visited whole, with a blend for each element. That has no branch to mispredict, and lets the array
//! stay in registers. In a longer one each lane's value is moved on its own.

use super::outline::inlined_if;
use super::simd::{self, FEW_ELEMENTS, SetBits, WIDTH, Words};
use super::value::{Lane, Lanes, Mask, Uniform, Varied};
use crate::check::Site;
use crate::check::index::{ArrayIndex, index};
use crate::math::traits::{Compare, Number};

/// Which element each lane picks. In nested arrays the elements are numbered through, with the last index running
/// fastest.
#[derive(Clone, Copy)]
pub struct Elements {
    /// Below `count` in every lane.
    at: Lanes<u32>,
    count: usize,
    active: Mask,
}

/// What [`Elements::set`] does to one element.
pub enum Change<'a, V> {
    InLanes(Mask, &'a V),
    InLane(usize, &'a V),
}

impl<V: Varied> Change<'_, V> {
    #[inline(always)]
    pub fn apply(self, element: &mut V) {
        match self {
            Self::InLanes(mask, value) => element.blend(mask, value),
            Self::InLane(lane, value) => element.set_lane(lane, value.lane(lane)),
        }
    }
}

impl Mask {
    /// Checks the index of each of these lanes, as the scalar `index` does.
    #[inline(always)]
    pub fn elements<I>(self, at: Lanes<I>, length: usize, variable: &str, site: &Site) -> Elements
    where
        I: Lane<Register = Words> + ArrayIndex,
    {
        Elements { at: Lanes::zero(), count: 1, active: self }.then(at, length, variable, site)
    }
}

#[cold]
#[inline(never)]
fn check_by_lane<I: Lane + ArrayIndex>(outside: Mask, at: Lanes<I>, length: usize, variable: &str, site: &Site) {
    outside.for_each(|lane| _ = index(at.lane(lane), length, variable, site));
}

impl Elements {
    /// Adds an index into the arrays that these elements have.
    #[inline(always)]
    pub fn then<I>(self, at: Lanes<I>, length: usize, variable: &str, site: &Site) -> Self
    where
        I: Lane<Register = Words> + ArrayIndex,
    {
        let (unsigned, last) = (Lanes::<u32>(at.0), Lanes::spread(&(length as u32 - 1)));
        let outside = self.active & last.less_than(unsigned);
        if outside.any() {
            check_by_lane(outside, at, length, variable, site);
        }
        let clamped = if I::SIGNED { Lanes(simd::max_signed(at.0, simd::splat(0))) } else { unsigned }.min(last);
        Self { at: self.at * length as u32 + clamped, count: self.count * length, ..self }
    }

    #[inline(always)]
    fn lanes_at(&self, element: usize) -> Mask {
        self.at.equal(Lanes::spread(&(element as u32)))
    }

    /// From an array that has values of its own for each lane.
    #[inline(always)]
    pub fn get<'a, V: Varied + 'a>(self, element: impl Fn(usize) -> &'a V) -> V {
        self.read(
            #[inline(always)]
            |at| element(at).clone(),
            #[inline(always)]
            |at, lane| element(at).lane(lane),
        )
    }

    /// From an array that all lanes share.
    #[inline(always)]
    pub fn look_up<T: Uniform>(self, element: impl Fn(usize) -> T) -> T::Varying {
        self.read(
            #[inline(always)]
            |at| T::Varying::spread(&element(at)),
            #[inline(always)]
            |at, _| element(at),
        )
    }

    #[inline(always)]
    fn read<V: Varied>(self, whole: impl Fn(usize) -> V, in_lane: impl Fn(usize, usize) -> V::Uniform) -> V {
        if self.count <= FEW_ELEMENTS {
            let mut value = whole(0);
            for at in 1..self.count {
                value.blend(self.lanes_at(at), &whole(at));
            }
            return value;
        }
        inlined_if(
            size_of::<V>() == size_of::<Words>(),
            #[inline(always)]
            move || {
                let first = self.active.first(self.at) as usize;
                if !(self.active & !self.lanes_at(first)).any() {
                    return whole(first);
                }
                let mut value = V::zero();
                for lane in 0..WIDTH {
                    value.set_lane(lane, in_lane(self.at.lane(lane) as usize, lane));
                }
                value
            },
        )
    }

    /// `change` gets the number of an element, and must apply its second argument to that.
    #[inline(always)]
    pub fn set<V: Varied>(self, value: V, mut change: impl FnMut(usize, Change<V>)) {
        if self.count <= FEW_ELEMENTS {
            for at in 0..self.count {
                change(at, Change::InLanes(self.active & self.lanes_at(at), &value));
            }
            return;
        }
        // The inactive lanes repeat the work of an active one, which is quicker than a loop of unknown length.
        let Some(first) = SetBits(self.active.bits()).next() else { return };
        let lanes = self.active.choose(Lanes::lane_ids(), Lanes::spread(&(first as u32)));
        inlined_if(
            size_of::<V>() == size_of::<Words>(),
            #[inline(always)]
            move || {
                for &lane in lanes.0.as_array() {
                    let lane = lane as usize % WIDTH;
                    change(self.at.lane(lane) as usize, Change::InLane(lane, &value));
                }
            },
        );
    }
}
