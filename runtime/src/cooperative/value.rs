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

/// The debugger scripts rely on the order of its fields.
#[derive(Clone, Default)]
#[repr(C)]
struct Elements<T> {
    /// Row by row.
    numbers: Vec<T>,
    /// Which of the numbers are sure to be right, for a debugger or a trace. It is empty if the value is whole.
    known: Vec<bool>,
    /// No other elements on this thread have had it, nor have these before their last change.
    serial: u64,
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

    pub fn new(numbers: Vec<T>) -> Self {
        let mut value = Self::default();
        value.change().numbers = numbers;
        value
    }

    /// Makes the elements its own, to change them.
    #[inline(always)]
    fn change(&mut self) -> &mut Elements<T> {
        let elements = Rc::make_mut(self.elements.get_or_insert_default());
        elements.serial = LAST_SERIAL.get() + 1;
        LAST_SERIAL.set(elements.serial);
        elements
    }

    /// Room for all elements of a new value. It must be whole, and its memory is used again if it has no other handle.
    #[inline(always)]
    pub(super) fn overwrite(&mut self, length: usize) -> &mut [T] {
        if self.elements.as_ref().is_none_or(|elements| Rc::strong_count(elements) > 1) {
            self.elements = Some(Rc::default());
        }
        let numbers = &mut self.change().numbers;
        if numbers.len() != length {
            numbers.resize(length, T::default());
        }
        numbers
    }

    /// All elements, to write those that the running invocation holds.
    pub(super) fn own_copy(&mut self, shape: Shape) -> &mut [T] {
        let fill = self.fill;
        let Elements { numbers, known, .. } = self.change();
        if known.is_empty() {
            numbers.resize(shape.elements(), fill);
            known.resize(shape.elements(), false);
            shape.own_share().positions().for_each(|position| known[position] = true);
        }
        numbers
    }

    #[inline(always)]
    pub(super) fn is_whole(&self) -> bool {
        self.elements.as_ref().is_none_or(|elements| elements.known.is_empty())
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
        T::widen(&elements.numbers[..sums.len()], sums);
    }

    /// All elements, row by row.
    pub fn to_vec(&self, shape: Shape) -> Vec<T> {
        self.elements.as_ref().map_or_else(|| vec![self.fill; shape.elements()], |elements| elements.numbers.clone())
    }

    /// The element, if it is sure to be right.
    pub(super) fn known(&self, position: usize) -> Option<&T> {
        let is_known = self.elements.as_ref().is_none_or(|elements| elements.known.get(position) != Some(&false));
        is_known.then(|| self.get(position))
    }

    /// Waits for the other invocations, and gives the value that has the elements which each of them holds.
    /// Unless it `needs_everyone`, it stays as it is where some are missing.
    pub fn gather(self, shape: Shape, step: &Step, needs_everyone: bool) -> Self {
        let own = current::index() as usize;
        T::with_shared(|shared| {
            let mut offers = shared.offers.borrow_mut();
            let length = offers.len().max(own + 1);
            offers.resize_with(length, || None);
            offers[own] = Some(Offer { value: self.clone(), is_gathered: false });
        });
        scheduler::take_part(shape.scope, step, Collective::Exchange, Bits::default(), |lanes| {
            if needs_everyone {
                shape.require_everyone(lanes, step);
            }
            if needs_everyone || lanes.first_inactive().is_none() {
                T::with_shared(|shared| self.merge(shape, lanes, &mut shared.offers.borrow_mut()[own - lanes.lane..]));
            }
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
        let holders = lanes.count();
        let offered = offers.iter_mut().take(holders).enumerate().filter(|(lane, _)| lanes.is_active(*lane));
        let offered = offered.filter_map(|(lane, offer)| Some((lane, offer.as_mut().filter(|it| fits(&it.value))?)));
        let offered: Vec<_> = offered.collect();
        let mut merged = self.clone();
        if !self.is_whole() || offered.iter().any(|(_, offer)| offer.value.identity() != self.identity()) {
            let mut numbers = self.to_vec(shape);
            for (lane, offer) in &offered {
                shape.share(*lane, holders).positions().for_each(|at| numbers[at] = *offer.value.get(at));
            }
            merged = Self::new(numbers);
        }
        offered.into_iter().for_each(|(_, offer)| *offer = Offer { value: merged.clone(), is_gathered: true });
    }
}
