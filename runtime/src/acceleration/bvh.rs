//! A bounding volume hierarchy, and a walk through it whose whole state is one number.
//!
//! `obvhs` decides the shape of the tree. Its own traversal can't serve: a ray query stops at each candidate and
//! may be copied, and the test of a box has to be conservative.

use obvhs::aabb::Aabb;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};

use super::bounds::{Bounds, Slabs};
use super::ray::Line;

/// A place for a child in the tree: twice the index of its [`Pair`], plus its side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot(u32);

impl Slot {
    /// Where every walk ends.
    pub(super) const END: Slot = Slot(u32::MAX);
}

/// Marks a child that is an item, and not another pair.
const LEAF: u32 = 1 << 31;

/// Two siblings, in one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Pair {
    bounds: [Bounds; 2],
    /// The index of a pair, or that of an item with [`LEAF`].
    children: [u32; 2],
    parent: Slot,
    /// The bit of [`Probe::order`] that says which child comes first. Modulo 3, it is the axis along which
    /// child 1 lies beyond child 0.
    order_bit: u32,
}

/// A line, prepared for a walk.
pub(super) struct Probe {
    slabs: Slabs,
    order: u64,
}

impl Probe {
    /// With a `variation` of zero, the nearer child comes first. Each bit that is set turns some pairs around.
    #[inline]
    pub(super) fn new(line: Line, variation: u64) -> Probe {
        const EACH_THIRD_BIT: u64 = 0x1249_2492_4924_9249;
        let slabs = Slabs::new(line);
        let signs = (slabs.entry[0] | slabs.entry[1] << 1 | slabs.entry[2] << 2) as u64;
        Probe { slabs, order: (signs * EACH_THIRD_BIT) ^ variation }
    }

    #[inline(always)]
    fn first_side(&self, pair: &Pair) -> u32 {
        (self.order >> pair.order_bit) as u32 & 1
    }
}

pub(super) struct Bvh {
    /// Each before its children. There is always a root.
    pairs: Vec<Pair>,
}

impl Bvh {
    /// A tree with a leaf for each item whose bounds aren't empty.
    pub(super) fn new(items: &[Bounds]) -> Bvh {
        assert!(items.len() < LEAF as usize, "{} primitives are too many for an acceleration structure", items.len());
        let present: Vec<u32> = (0..items.len() as u32).filter(|&item| !items[item as usize].is_empty()).collect();
        let blank = Pair { bounds: [Bounds::EMPTY; 2], children: [LEAF; 2], parent: Slot::END, order_bit: 0 };
        let mut bvh = Bvh { pairs: Vec::with_capacity(present.len()) };
        if present.len() < 2 {
            bvh.pairs.push(blank);
            if let Some(&item) = present.first() {
                (bvh.pairs[0].children[0], bvh.pairs[0].bounds[0]) = (item | LEAF, items[item as usize]);
            }
            return bvh;
        }
        let proxies: Vec<Aabb> = present.iter().map(|&item| proxy(items[item as usize], item)).collect();
        let mut builder = PlocBuilder::with_capacity(proxies.len());
        let nodes = builder.build(PlocSearchDistance::Low, &proxies, present, SortPrecision::U64, 0).nodes;
        let mut pending = vec![(nodes[0], Slot::END)];
        while let Some((node, slot)) = pending.pop() {
            let index = bvh.pairs.len() as u32;
            if slot != Slot::END {
                let child = if node.is_leaf() { node.first_index | LEAF } else { index };
                bvh.pairs[slot.0 as usize / 2].children[slot.0 as usize % 2] = child;
            }
            if !node.is_leaf() {
                let [a, b] = [0, 1].map(|side| nodes[node.first_index as usize + side]);
                let (axis, is_ascending) = separation(a.aabb(), b.aabb());
                let [low, high] = if is_ascending { [a, b] } else { [b, a] };
                bvh.pairs.push(Pair { parent: slot, order_bit: axis + 3 * (hash(index) % 21), ..blank });
                pending.extend([(high, Slot(2 * index + 1)), (low, Slot(2 * index))]);
            }
        }
        bvh.fit(items);
        bvh
    }

    /// Sets all bounds from those of the items.
    fn fit(&mut self, items: &[Bounds]) {
        for index in (0..self.pairs.len()).rev() {
            self.pairs[index].bounds = self.pairs[index].children.map(|child| match child & LEAF {
                0 => self.pairs[child as usize].bounds[0].union(self.pairs[child as usize].bounds[1]),
                _ => items[(child & !LEAF) as usize],
            });
        }
    }

    pub(super) fn bounds(&self) -> Bounds {
        self.pairs[0].bounds[0].union(self.pairs[0].bounds[1])
    }

    /// Where a walk starts.
    #[inline]
    pub(super) fn start(&self, probe: &Probe) -> Slot {
        Slot(probe.first_side(&self.pairs[0]))
    }

    /// Moves `slot` on to the first leaf, from there on, that the line meets between `near` and `far`, and gives
    /// its item.
    #[inline(always)]
    pub(super) fn seek(&self, slot: &mut Slot, probe: &Probe, near: f32, far: f32) -> Option<u32> {
        let (pairs, mut at) = (&*self.pairs, *slot);
        while at.0 != Slot::END.0 {
            let (pair, side) = (&pairs[at.0 as usize / 2], at.0 as usize % 2);
            let child = pair.children[side];
            if !probe.slabs.hits(&pair.bounds[side], near, far) {
                at = after(pairs, at, probe);
            } else if child & LEAF == 0 {
                at = Slot(2 * child + probe.first_side(&pairs[child as usize]));
            } else {
                *slot = at;
                return Some(child & !LEAF);
            }
        }
        *slot = at;
        None
    }

    /// Where the walk goes on once it is done with `slot`.
    #[inline(always)]
    pub(super) fn after(&self, slot: Slot, probe: &Probe) -> Slot {
        after(&self.pairs, slot, probe)
    }
}

#[inline(always)]
fn after(pairs: &[Pair], mut slot: Slot, probe: &Probe) -> Slot {
    while slot.0 != Slot::END.0 {
        let pair = &pairs[slot.0 as usize / 2];
        if slot.0 % 2 == probe.first_side(pair) {
            return Slot(slot.0 ^ 1);
        }
        slot = pair.parent;
    }
    slot
}

/// The axis along which two boxes lie furthest apart, and whether `b` comes after `a` there.
fn separation(a: &Aabb, b: &Aabb) -> (u32, bool) {
    let distance = b.center() - a.center();
    let axis = distance.abs().max_position();
    (axis as u32, distance[axis] >= 0.0)
}

/// What the builder sees of an item. Its areas must not overflow, and it takes quadratic time for boxes that are
/// all alike or evenly spaced, since it merges only those that are each other's best partner. So each box is
/// moved a little.
fn proxy(bounds: Bounds, item: u32) -> Aabb {
    const LIMIT: f32 = 1e15;
    let [low, high] = bounds.0.map(|corner| corner.map(|coordinate| coordinate.clamp(-LIMIT, LIMIT)));
    let size = (0..3).map(|axis| high[axis] - low[axis]).fold(1.0 / LIMIT, f32::max);
    let shift = [0, 1, 2].map(|axis| {
        let reach = (size / 64.0).max(bounds.center(axis).abs().min(LIMIT) * 16.0 * f32::EPSILON);
        reach * (hash(item.wrapping_mul(3).wrapping_add(axis as u32)) as f32 / u32::MAX as f32)
    });
    let [low, high] = [low, high].map(|corner| [0, 1, 2].map(|axis| corner[axis] + shift[axis]));
    Aabb::new(low.into(), high.into())
}

fn hash(number: u32) -> u32 {
    crate::scramble::scramble(number.into()) as u32
}
