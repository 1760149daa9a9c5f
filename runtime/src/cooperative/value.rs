//! One invocation's handle to the elements of a cooperative matrix.
//!
//! The elements that it holds are always right. The others are right if the value is *whole*, which it stops being
//! when the invocation writes an element, until the invocations gather it.

use std::cell::Cell;
use std::rc::Rc;

use super::component::{Component, Sum};
use super::shape::Shape;
use crate::check::current;
use crate::exec::scheduler::{self, Collective, LaneValues, Step};
use crate::memory::words::Bits;

#[derive(Clone, Default)]
pub struct Value<T> {
    /// `None` if every element is `fill`.
    elements: Option<Rc<Elements<T>>>,
    fill: T,
}

#[derive(Clone, Default)]
struct Elements<T> {
    /// Row by row.
    numbers: Vec<T>,
    /// No other elements on this thread have had it, nor have these before their last change.
    serial: u64,
    is_whole: bool,
}

/// What an invocation has brought to a gathering, and then what it takes from it.
pub struct Offer<T> {
    value: Value<T>,
    is_gathered: bool,
}

thread_local! {
    static LAST_SERIAL: Cell<u64> = const { Cell::new(0) };
}

impl<T: Component> Value<T> {
    #[inline(always)]
    pub(super) const fn splat(fill: T) -> Self {
        Self { elements: None, fill }
    }

    /// Unless it `is_whole`, only the running invocation's own `numbers` are right.
    pub fn new(numbers: Vec<T>, is_whole: bool) -> Self {
        let mut value = Self::default();
        *value.change(is_whole) = numbers;
        value
    }

    /// Makes the elements its own, to change them.
    #[inline(always)]
    fn change(&mut self, is_whole: bool) -> &mut Vec<T> {
        let elements = Rc::make_mut(self.elements.get_or_insert_default());
        LAST_SERIAL.set(LAST_SERIAL.get() + 1);
        (elements.serial, elements.is_whole) = (LAST_SERIAL.get(), is_whole);
        &mut elements.numbers
    }

    /// Room for all elements of a new value, which is that of the old one unless it has other handles.
    #[inline(always)]
    pub(super) fn overwrite(&mut self, length: usize) -> &mut [T] {
        self.elements.take_if(|elements| Rc::strong_count(elements) > 1);
        let numbers = self.change(true);
        if numbers.len() != length {
            numbers.resize(length, T::default());
        }
        numbers
    }

    /// All elements, to write those that the running invocation holds.
    #[inline]
    pub(super) fn own_copy(&mut self, shape: Shape) -> &mut [T] {
        let fill = self.fill;
        let numbers = self.change(false);
        numbers.resize(shape.elements(), fill);
        numbers
    }

    #[inline(always)]
    pub(super) fn is_whole(&self) -> bool {
        self.elements.as_ref().is_none_or(|elements| elements.is_whole)
    }

    /// Values of one type that agree in this have the same elements.
    #[inline(always)]
    pub(super) fn identity(&self) -> (bool, u64) {
        match &self.elements {
            Some(elements) => (false, elements.serial),
            None => (true, self.fill.to_raw()),
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, position: usize) -> &T {
        self.elements.as_ref().map_or(&self.fill, |elements| &elements.numbers[position])
    }

    /// Converts all elements into as many `sums`.
    #[inline(always)]
    pub(super) fn widen<S: Sum>(&self, sums: &mut [S]) {
        let Some(elements) = &self.elements else {
            T::widen(&[self.fill], &mut sums[..1]);
            return sums.fill(sums[0]);
        };
        T::widen(&elements.numbers, sums);
    }

    /// All elements, row by row.
    pub fn to_vec(&self, shape: Shape) -> Vec<T> {
        self.elements.as_ref().map_or_else(|| vec![self.fill; shape.elements()], |elements| elements.numbers.clone())
    }

    /// The elements that are sure to be right.
    pub(super) fn known(&self, shape: Shape) -> Vec<Option<T>> {
        let mut known: Vec<_> = self.to_vec(shape).into_iter().map(|it| self.is_whole().then_some(it)).collect();
        shape.own_share().positions().for_each(|position| known[position] = Some(*self.get(position)));
        known
    }

    /// Waits for the other invocations, and gives the value that has the elements which each of them holds.
    pub fn gather(self, shape: Shape, step: &Step, needs_everyone: bool) -> Self {
        let own = current::index() as usize;
        T::with_shared(|shared| {
            let mut offers = shared.offers.borrow_mut();
            let length = offers.len().max(own + 1);
            offers.resize_with(length, || None);
            offers[own] = Some(Offer { value: self.clone(), is_gathered: false });
        });
        scheduler::take_part(shape.scope, step, Collective::Exchange, Bits::default(), &|lanes| {
            if needs_everyone {
                shape.require_everyone(lanes, step);
            }
            T::with_shared(|shared| self.merge(shape, lanes, &mut shared.offers.borrow_mut()[own - lanes.lane..]));
            Bits::default()
        });
        T::with_shared(|shared| shared.offers.borrow_mut()[own].take()).map_or(self, |offer| offer.value)
    }

    /// The first invocation to go on does it for all that are active. `offers` start with that of lane 0.
    fn merge(&self, shape: Shape, lanes: &LaneValues, offers: &mut [Option<Offer<T>>]) {
        if offers[lanes.lane].as_ref().is_none_or(|offer| offer.is_gathered) {
            return;
        }
        // After divergent barriers, which a test may allow, an active invocation may have offered another matrix.
        let fits = |value: &Self| value.elements.as_ref().is_none_or(|it| it.numbers.len() == shape.elements());
        let holders = lanes.values.len();
        let offered = offers.iter_mut().take(holders).enumerate().filter(|(lane, _)| lanes.get(*lane).is_some());
        let offered = offered.filter_map(|(lane, offer)| Some((lane, offer.as_mut().filter(|it| fits(&it.value))?)));
        let offered: Vec<_> = offered.collect();
        let mut merged = self.clone();
        if !self.is_whole() || offered.iter().any(|(_, offer)| offer.value.identity() != self.identity()) {
            let mut numbers = self.to_vec(shape);
            for (lane, offer) in &offered {
                shape.share(*lane, holders).positions().for_each(|at| numbers[at] = *offer.value.get(at));
            }
            merged = Self::new(numbers, offered.len() == holders);
        }
        offered.into_iter().for_each(|(_, offer)| *offer = Offer { value: merged.clone(), is_gathered: true });
    }
}
