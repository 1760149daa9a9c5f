//! One invocation's handle to the elements of a cooperative matrix.
//!
//! The elements that it holds are always right. The others are right if the value is *whole*, which it stops being
//! when the invocation writes an element, until the invocations gather it.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use super::shape::Shape;
use crate::check::current;
use crate::exec::scheduler::{self, Collective, LaneValues, Step};
use crate::math::convert::Scalar;
use crate::memory::words::Bits;

#[derive(Clone)]
struct Elements<T> {
    /// Row by row.
    values: Vec<T>,
    is_whole: bool,
}

#[derive(Clone)]
pub struct Value<T> {
    /// `None` if every element is `fill`.
    elements: Option<Rc<Elements<T>>>,
    fill: T,
}

/// A [`Value`] of any type.
#[derive(Clone, Default)]
pub(super) struct AnyValue {
    elements: Option<Rc<dyn Any>>,
    fill: u64,
}

impl AnyValue {
    /// Whether it is another handle to the same elements.
    #[inline(always)]
    pub(super) fn is<T: Scalar>(&self, value: &Value<T>) -> bool {
        match (&self.elements, &value.elements) {
            (Some(own), Some(other)) => std::ptr::addr_eq(Rc::as_ptr(own), Rc::as_ptr(other)),
            (own, other) => own.is_none() && other.is_none() && self.fill == value.fill.to_raw(),
        }
    }

    /// `None` if it is of another type.
    #[inline(always)]
    pub(super) fn typed<T: Scalar>(&self) -> Option<Value<T>> {
        let elements = match &self.elements {
            Some(elements) => Some(elements.clone().downcast().ok()?),
            None => None,
        };
        Some(Value { elements, fill: T::from_raw(self.fill) })
    }
}

/// What an invocation has brought to a gathering, and then what it takes from it.
#[derive(Default)]
struct Offer {
    value: AnyValue,
    is_gathered: bool,
}

thread_local! {
    /// By the invocation's index in its group.
    static OFFERS: RefCell<Vec<Offer>> = const { RefCell::new(Vec::new()) };
}

impl<T: Scalar> Value<T> {
    #[inline(always)]
    pub(super) const fn splat(fill: T) -> Self {
        Self { elements: None, fill }
    }

    #[inline]
    pub(super) fn whole(values: Vec<T>) -> Self {
        Self { elements: Some(Rc::new(Elements { values, is_whole: true })), fill: T::default() }
    }

    /// A value of which only the running invocation's own elements are right.
    pub fn partial(values: Vec<T>) -> Self {
        Self { elements: Some(Rc::new(Elements { values, is_whole: false })), fill: T::default() }
    }

    #[inline(always)]
    pub(super) fn erased(&self) -> AnyValue {
        AnyValue { elements: self.elements.clone().map(|elements| elements as _), fill: self.fill.to_raw() }
    }

    #[inline(always)]
    pub(super) fn is_whole(&self) -> bool {
        self.elements.as_ref().is_none_or(|elements| elements.is_whole)
    }

    #[inline(always)]
    pub(super) fn get(&self, position: usize) -> &T {
        self.elements.as_ref().map_or(&self.fill, |elements| &elements.values[position])
    }

    /// Calls `then` with all elements.
    #[inline]
    pub(super) fn with_slice<R>(&self, count: usize, then: impl FnOnce(&[T]) -> R) -> R {
        match &self.elements {
            Some(elements) => then(&elements.values),
            None => then(&vec![self.fill; count]),
        }
    }

    /// All elements, row by row.
    pub fn to_vec(&self, shape: Shape) -> Vec<T> {
        self.with_slice(shape.elements(), <[T]>::to_vec)
    }

    /// The elements that are sure to be right.
    pub(super) fn known(&self, shape: Shape) -> Vec<Option<T>> {
        let mut known: Vec<_> = self.to_vec(shape).into_iter().map(|it| self.is_whole().then_some(it)).collect();
        shape.own_share().positions().for_each(|position| known[position] = Some(*self.get(position)));
        known
    }

    /// All elements, to write those that the running invocation holds.
    #[inline]
    pub(super) fn own_copy(&mut self, shape: Shape) -> &mut [T] {
        let filled = || Rc::new(Elements { values: vec![self.fill; shape.elements()], is_whole: false });
        let elements = Rc::make_mut(self.elements.get_or_insert_with(filled));
        elements.is_whole = false;
        &mut elements.values
    }

    /// Waits for the other invocations, and gives the value that has the elements which each of them holds.
    pub fn gather(self, shape: Shape, step: &Step, needs_everyone: bool) -> Self {
        let own = current::index() as usize;
        OFFERS.with_borrow_mut(|offers| {
            offers.resize_with(offers.len().max(own + 1), Offer::default);
            offers[own] = Offer { value: self.erased(), is_gathered: false };
        });
        scheduler::take_part(shape.scope, step, Collective::Exchange, Bits::default(), &|lanes| {
            if needs_everyone {
                shape.require_everyone(lanes, step);
            }
            OFFERS.with_borrow_mut(|offers| self.merge(shape, lanes, &mut offers[own - lanes.lane..]));
            Bits::default()
        });
        OFFERS.with_borrow_mut(|offers| std::mem::take(&mut offers[own])).value.typed().unwrap_or(self)
    }

    /// The first invocation to go on does it for all that are active. `offers` start with that of lane 0.
    fn merge(&self, shape: Shape, lanes: &LaneValues, offers: &mut [Offer]) {
        if offers[lanes.lane].is_gathered {
            return;
        }
        let active = || (0..lanes.values.len()).filter(|&lane| lanes.get(lane).is_some());
        let mut merged = self.clone();
        if !self.is_whole() || active().any(|lane| !offers[lane].value.is(self)) {
            let (mut values, is_whole) = (self.to_vec(shape), active().count() == lanes.values.len());
            for (lane, offer) in active().filter_map(|lane| Some((lane, offers[lane].value.typed::<T>()?))) {
                // After divergent barriers, which a test may allow, matrices of other shapes can meet.
                if offer.elements.as_ref().is_none_or(|elements| elements.values.len() == values.len()) {
                    shape.share(lane, lanes.values.len()).positions().for_each(|at| values[at] = *offer.get(at));
                }
            }
            merged.elements = Some(Rc::new(Elements { values, is_whole }));
        }
        active().for_each(|lane| offers[lane] = Offer { value: merged.erased(), is_gathered: true });
    }
}
