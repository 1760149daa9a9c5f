//! The operations of subgroups, quads and workgroups, with the names and results of `exec`'s.
//!
//! A vector is handled one component at a time. An operation among the invocations of one gang is done
//! within its registers. A wider one exchanges operands with other gangs, through the scheduler.

use super::folds::{combine, from_previous, prefix_folds};
use super::outline::inlined_if;
use super::scheduler::{Operand, OperandCell, OtherOperands};
use super::simd::{self, SetBits, WIDTH, Words, splat};
use super::state::State;
use super::value::{Components, Lane, Lanes, Mask, Register, Varied, first_lanes};
use crate::check::current;
use crate::exec::fold::{Fold, Foldable};
use crate::exec::group_ops::{ScanRange, WHOLE_GROUP};
use crate::exec::scheduler::{Scope, Step};
use crate::math::convert::Scalar;
use crate::math::scalar::inline_fns;
use crate::math::traits::{Compare, Number};
use crate::math::{Vector4, equal, less_than};

type Uint = Lanes<u32>;

/// Evaluates `$body` for each component of `$value`. For a scalar it is inlined, since the body may switch
/// stacks, after which every return from a call is mispredicted.
macro_rules! by_component {
    ($value:ident, |$component:ident| $body:expr) => {
        inlined_if(
            V::COUNT == 1,
            #[inline(always)]
            move || {
                let mut result = $value;
                for index in 0..V::COUNT {
                    let $component = $value.component(index);
                    result.set_component(index, $body);
                }
                result
            },
        )
    };
}

#[inline(always)]
fn uint(value: u32) -> Uint {
    Uint::spread(&value)
}

/// For each lane, the lane of `words` that `source` names, modulo their number.
#[inline(always)]
fn permuted<T: Lane>([low, high]: [Words; 2], source: Uint) -> Lanes<T> {
    Lanes(Register::from_words([simd::permute(low, source.0), simd::permute(high, source.0)]))
}

macro_rules! scans {
    ($($name:ident: $scope:ident, $range:expr;)+) => {$(
        #[inline(always)]
        pub fn $name<V: Components<Scalar: Foldable>>(&self, fold: Fold, value: V, active: Mask, step: &'static Step) -> V {
            self.scan(Scope::$scope, $range, fold, value, active, step)
        }
    )+};
}

/// Operations that read the lane whose number in the subgroup is `$source`.
macro_rules! shuffles {
    ($($name:ident(|$state:pat_param, $lane:pat_param $(, $operand:ident)+| $source:expr);)+) => {$(
        #[inline(always)]
        pub fn $name<V: Components>(&self, value: V, $($operand: Uint,)+ active: Mask, step: &'static Step) -> V {
            let ($state, $lane) = (self, self.lane_in_subgroup());
            self.read(Scope::Subgroup, value, $source, active, step)
        }
    )+};
}

macro_rules! derivatives {
    ($($name:ident: |$state:ident, $value:ident, $active:ident| $body:expr;)+) => {$(
        #[inline(always)]
        pub fn $name<V: Components + Number>(&self, $value: V, $active: Mask, _: &Step) -> V {
            let $state = self;
            $body
        }
    )+};
}

/// The bits of a lane's number that give its column and its row in the quad.
const X: u32 = 1;
const Y: u32 = 2;

impl State<'_> {
    inline_fns! {
        fn width_of(&self, scope: Scope) -> usize = if scope == Scope::Subgroup { self.subgroup_width as usize } else { WHOLE_GROUP };
        fn lane_in_subgroup(&self) -> Uint = (Uint::lane_ids() + (self.handle.gang * WIDTH) as u32) & (self.subgroup_width - 1);

        pub fn subgroup_all(&self, condition: Mask, active: Mask, step: &'static Step) -> Mask = self.subgroup_reduce(Fold::And, condition, active, step);
        pub fn subgroup_any(&self, condition: Mask, active: Mask, step: &'static Step) -> Mask = self.subgroup_reduce(Fold::Or, condition, active, step);
        pub fn quad_all(&self, condition: Mask, active: Mask, step: &'static Step) -> Mask = self.subgroup_clustered(Fold::And, condition, uint(4), active, step);
        pub fn quad_any(&self, condition: Mask, active: Mask, step: &'static Step) -> Mask = self.subgroup_clustered(Fold::Or, condition, uint(4), active, step);

        fn first_active(&self, active: Mask, step: &'static Step) -> Uint = self.subgroup_reduce(Fold::Min, self.lane_in_subgroup(), active, step);
        pub fn subgroup_elect(&self, active: Mask, step: &'static Step) -> Mask = equal(self.first_active(active, step), self.lane_in_subgroup());
    }

    scans! {
        subgroup_reduce: Subgroup, ScanRange::Cluster(WHOLE_GROUP);
        subgroup_inclusive: Subgroup, ScanRange::Inclusive;
        subgroup_exclusive: Subgroup, ScanRange::Exclusive;
        workgroup_reduce: Workgroup, ScanRange::Cluster(WHOLE_GROUP);
        workgroup_inclusive: Workgroup, ScanRange::Inclusive;
        workgroup_exclusive: Workgroup, ScanRange::Exclusive;
    }

    shuffles! {
        subgroup_shuffle(|_, _, source| source);
        subgroup_shuffle_xor(|_, lane, mask| lane ^ mask);
        subgroup_shuffle_up(|_, lane, delta| lane - delta.min(uint(1 << 30)));
        subgroup_shuffle_down(|_, lane, delta| lane + delta.min(uint(1 << 30)));
        subgroup_rotate(|state, lane, delta, cluster| {
            let mask = equal(cluster, uint(0)).choose(uint(state.subgroup_size), cluster) - 1;
            lane & !mask | (lane + delta) & mask
        });
    }

    derivatives! {
        dpdx: |state, value, active| state.difference(value, X, X, active);
        dpdy: |state, value, active| state.difference(value, Y, Y, active);
        dpdx_coarse: |state, value, active| state.difference(value, X, X | Y, active);
        dpdy_coarse: |state, value, active| state.difference(value, Y, X | Y, active);
        fwidth: |state, value, active| state.difference(value, X, X, active).abs().add(state.difference(value, Y, Y, active).abs());
        fwidth_coarse: |state, value, active|
            state.difference(value, X, X | Y, active).abs().add(state.difference(value, Y, X | Y, active).abs());
    }

    #[inline(always)]
    pub fn quad_broadcast<V: Components>(&self, value: V, source: Uint, active: Mask, step: &'static Step) -> V {
        self.quad().subgroup_shuffle(value, source, active, step)
    }

    #[inline(always)]
    pub fn quad_swap<V: Components>(&self, value: V, direction: Uint, active: Mask, step: &'static Step) -> V {
        self.quad().subgroup_shuffle_xor(value, direction.rem_by(3) + 1, active, step)
    }

    #[inline(always)]
    fn exchange(&self, scope: Scope, operand: Operand, step: &'static Step) -> OtherOperands<'_> {
        if self.has_fibers { self.handle.exchange(scope, operand, step) } else { [&[], &[]] }
    }

    /// A copy of the state whose subgroups are quads, so that its operations wait for no other gang.
    #[inline(always)]
    fn quad(mut self) -> Self {
        self.subgroup_width = Ord::min(self.subgroup_width, 4);
        self
    }

    /// SPIR-V requires `size` to be a constant, so it is read from any active lane.
    #[inline(always)]
    pub fn subgroup_clustered<V: Components<Scalar: Foldable>>(
        &self,
        fold: Fold,
        value: V,
        size: Uint,
        active: Mask,
        step: &'static Step,
    ) -> V {
        let cluster = Ord::min(active.first(size) as usize, WHOLE_GROUP).next_power_of_two();
        self.scan(Scope::Subgroup, ScanRange::Cluster(cluster), fold, value, active, step)
    }

    #[inline(always)]
    pub fn subgroup_broadcast_first<V: Components>(&self, value: V, active: Mask, step: &'static Step) -> V {
        self.read(Scope::Subgroup, value, self.first_active(active, step), active, step)
    }

    #[inline(always)]
    pub fn subgroup_all_equal<V: Components>(&self, value: V, active: Mask, step: &'static Step) -> Mask
    where
        Lanes<V::Scalar>: Compare<Bool = Mask>,
    {
        let first = self.subgroup_broadcast_first(value, active, step);
        let mut same = active;
        for index in 0..V::COUNT {
            same &= value.component(index).equal(first.component(index));
        }
        self.subgroup_all(same, active, step)
    }

    #[inline(always)]
    pub fn subgroup_ballot(&self, condition: Mask, active: Mask, step: &'static Step) -> Vector4<Uint> {
        let (bits, mut ballot) = ((condition & active).bits(), Vector4::<Uint>::zero());
        if self.subgroup_width as usize <= WIDTH {
            ballot.x = Uint::wrap(simd::shr(splat(bits), (Uint::lane_ids() & !(self.subgroup_width - 1)).0))
                & first_lanes(self.subgroup_width as usize);
            return ballot;
        }
        let mut words = [0; 4];
        let [before, after] = self.exchange(Scope::Subgroup, Operand { words: [splat(0); 2], active: bits }, step);
        let others = |operands: &'_ [OperandCell], index: usize| operands[index].get().active;
        for gang in 0..before.len() + 1 + after.len() {
            let bits = match gang.checked_sub(before.len()) {
                None => others(before, gang),
                Some(0) => bits,
                Some(beyond) => others(after, beyond - 1),
            };
            words[gang * WIDTH / 32 % 4] |= bits << (gang * WIDTH % 32);
        }
        Varied::spread(&Vector4::from(words))
    }

    #[inline(always)]
    pub fn workgroup_broadcast<V: Components>(
        &self,
        value: V,
        local_index: Uint,
        active: Mask,
        step: &'static Step,
    ) -> V {
        let source = local_index.map(|index| current::group().index_from_local_index(index).unwrap_or(!0));
        self.read(Scope::Workgroup, value, source, active, step)
    }

    /// The difference along `axis`. It starts from the lane whose number is this one's with the bits of
    /// `origin` cleared.
    #[inline(always)]
    fn difference<V: Components + Number>(&self, value: V, axis: u32, origin: u32, active: Mask) -> V {
        let sources = [Uint::lane_ids() & !origin, Uint::lane_ids() & !origin | axis];
        let mut both = active;
        let mut ends = [value; 2];
        for (end, source) in ends.iter_mut().zip(sources) {
            let present = Mask::wrap(simd::permute_within_eight(active.as_words(), source.0));
            both &= present;
            for index in 0..V::COUNT {
                let [low, high] = value.component(index).0.to_words();
                let moved = [simd::permute_within_eight(low, source.0), simd::permute_within_eight(high, source.0)];
                end.set_component(index, Lanes(Register::from_words(moved)));
            }
        }
        both.choose(ends[1].sub(ends[0]), V::zero())
    }

    /// The value of the invocation with the number `source` in `scope`, or zero if it isn't active.
    #[inline(always)]
    fn read<V: Components>(&self, scope: Scope, value: V, source: Uint, active: Mask, step: &'static Step) -> V {
        let width = self.width_of(scope) as u32;
        by_component!(value, |component| {
            let words = active.choose(component, Lanes::zero()).0.to_words();
            let mut result = Lanes::zero();
            if width as usize <= WIDTH {
                let lane = (Uint::lane_ids() & !(width - 1)) + source;
                less_than(source, uint(width)).assign(&mut result, permuted(words, lane));
            } else {
                let [before, after] = self.exchange(scope, Operand { words, active: active.bits() }, step);
                let (gangs, own) = (source >> WIDTH.ilog2(), before.len() as u32);
                equal(gangs, uint(own)).assign(&mut result, permuted(words, source));
                for (first, operands) in [(0, before), (own + 1, after)] {
                    for (gang, operand) in (first..).zip(operands) {
                        let wanted = equal(gangs, uint(gang));
                        if operand.get().active != 0 && wanted.any() {
                            wanted.assign(&mut result, permuted(operand.get().words, source));
                        }
                    }
                }
            }
            result
        })
    }

    #[inline(always)]
    fn scan<V: Components<Scalar: Foldable>>(
        &self,
        scope: Scope,
        range: ScanRange,
        fold: Fold,
        value: V,
        active: Mask,
        step: &'static Step,
    ) -> V {
        let cluster =
            Ord::min(if let ScanRange::Cluster(size) = range { size } else { WHOLE_GROUP }, self.width_of(scope));
        let is_prefix = !matches!(range, ScanRange::Cluster(_));
        let posts_totals = is_prefix && scope == Scope::Subgroup && V::COUNT == 1 && self.has_fibers;
        let scan = Scan { state: self, scope, range, cluster, fold, step, posts_totals };
        by_component!(value, |component| {
            if V::Scalar::IS_FLOAT || V::Scalar::BITS > 32 {
                scan.serial_scan(component, active)
            } else {
                scan.parallel_scan(component, active)
            }
        })
    }
}

#[derive(Clone, Copy)]
struct Scan<'a> {
    state: &'a State<'a>,
    scope: Scope,
    range: ScanRange,
    /// How many invocations are folded together, a power of two.
    cluster: usize,
    fold: Fold,
    step: &'static Step,
    /// Whether the scan needs only one total from each earlier gang, and so may avoid waiting: see
    /// `try_post_total`.
    posts_totals: bool,
}

impl Scan<'_> {
    /// Exchanges operands, and returns those of the other gangs in this one's cluster.
    #[inline(always)]
    fn others(&self, words: [Words; 2], active: Mask) -> OtherOperands<'_> {
        if self.cluster <= WIDTH {
            return [&[], &[]];
        }
        let [before, after] = self.state.exchange(self.scope, Operand { words, active: active.bits() }, self.step);
        if let ScanRange::Cluster(..WHOLE_GROUP) = self.range {
            let (gangs, own) = (self.cluster / WIDTH, before.len() % (self.cluster / WIDTH));
            return [&before[before.len() - own..], &after[..Ord::min(gangs - 1 - own, after.len())]];
        }
        [before, after]
    }

    /// A scan in logarithmically many steps, for integers and truth values, whose folds are associative.
    #[inline(always)]
    fn parallel_scan<T: Lane + Foldable>(&self, value: Lanes<T>, active: Mask) -> Lanes<T> {
        let identity = splat(T::identity(self.fold).to_lane_bits() as u32);
        let last = Ord::min(self.cluster, WIDTH) as u32 - 1;
        let (fold, values) = (self.fold, Words::select(active.0, value.0.to_words()[0], identity));
        // The usual case passes a constant, so that the compiler can fold most of its masks away.
        let sums = if self.cluster >= WIDTH {
            prefix_folds::<T>(fold, values, WIDTH as u32 - 1, identity)
        } else {
            prefix_folds::<T>(fold, values, last, identity)
        };
        let handle = self.state.handle;
        let has_posted = self.posts_totals && handle.try_post_total(sums.get(WIDTH - 1) as u32, self.step);
        let [before, after] = if has_posted { [&[][..]; 2] } else { self.others([sums; 2], active) };
        let (mut result, after) = match self.range {
            ScanRange::Cluster(_) => (simd::permute(sums, (Uint::lane_ids() | last).0), after),
            ScanRange::Inclusive => (sums, &[][..]),
            ScanRange::Exclusive => (from_previous(sums, last, identity), &[][..]),
        };
        if self.posts_totals {
            for total in handle.posted_totals(self.step) {
                result = combine::<T>(self.fold, result, splat(total));
            }
        }
        for operands in [before, after] {
            for operand in operands {
                if operand.get().active != 0 {
                    result = combine::<T>(self.fold, result, splat(operand.get().words[0].get(WIDTH - 1) as u32));
                }
            }
        }
        Lanes(Register::from_words([result; 2]))
    }

    /// A scan from the lowest lane to the highest, so that floats round as in scalar code.
    #[inline(always)]
    fn serial_scan<T: Lane + Foldable>(&self, value: Lanes<T>, active: Mask) -> Lanes<T> {
        let others = self.others(value.0.to_words(), active);
        let scan = *self;
        simd::outlined(
            #[inline(always)]
            move || scan.fold_serially(value, active, others),
        )
    }

    #[inline(always)]
    fn fold_serially<T: Lane + Foldable>(
        &self,
        value: Lanes<T>,
        active: Mask,
        [before, after]: OtherOperands<'_>,
    ) -> Lanes<T> {
        let with = |sum: Option<T>, next: T| Some(sum.map_or(next, |sum| sum.fold(self.fold, next)));
        let with_operands = |sum: Option<T>, operands: &[OperandCell]| {
            operands.iter().map(OperandCell::get).fold(sum, |sum, Operand { words: [low, high], active }| {
                SetBits(active).fold(sum, |sum, lane| with(sum, T::from_raw(low.get(lane) | high.get(lane) << 32)))
            })
        };
        let (width, bits, mut result) = (Ord::min(self.cluster, WIDTH), active.bits(), value);
        for first in (0..WIDTH).step_by(width) {
            let lanes = SetBits(bits & first_lanes(width) << first);
            let mut sum = with_operands(None, before);
            for lane in lanes {
                let exclusive = sum;
                sum = with(sum, value.lane(lane));
                let own = if let ScanRange::Exclusive = self.range { exclusive } else { sum };
                result.set_lane(lane, own.unwrap_or(T::identity(self.fold)));
            }
            if let (ScanRange::Cluster(_), Some(total)) = (self.range, sum) {
                Mask::from_bits(lanes.0)
                    .assign(&mut result, Lanes::spread(&with_operands(sum, after).unwrap_or(total)));
            }
        }
        result
    }
}
