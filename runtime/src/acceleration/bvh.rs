//! A bounding volume hierarchy, and a walk through it that can go on from one number.
//!
//! A library's own traversal can't serve: a ray query stops at each candidate and may be copied, and the test of a
//! box has to be conservative.

use super::bounds::{Bounds, Boxes, MARGIN, Slabs, WIDTH};
use super::clustering::{Clusters, Item};
use super::ray::Line;

/// A place for a child in the tree: the index of its node times [`WIDTH`], plus its lane. As a bookmark of a walk,
/// it is the last one that has been dealt with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot(u32);

impl Slot {
    /// The bookmarks before a walk, and after it.
    pub(super) const START: Slot = Slot(u32::MAX - 1);
    pub(super) const END: Slot = Slot(u32::MAX);
}

/// Marks a child that is a leaf, and not another node.
const LEAF: u32 = 1 << 31;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Node {
    boxes: Boxes,
    /// The index of a node, or the number of a leaf with [`LEAF`]. An unused lane has empty bounds.
    children: [u32; WIDTH],
    parent: Slot,
}

pub(super) struct Bvh {
    /// Each before its children. There is always a root.
    nodes: Vec<Node>,
    /// Where each leaf is.
    slots: Vec<Slot>,
}

impl Bvh {
    /// A tree with a leaf for each of the bounds that aren't empty, and the index of each leaf's. Leaves that are near
    /// each other have numbers that are.
    pub(super) fn new(bounds: impl ExactSizeIterator<Item = Bounds>) -> (Bvh, Vec<u32>) {
        let mut items = Vec::with_capacity(bounds.len());
        items.extend(
            bounds.zip(0..).filter(|(bounds, _)| !bounds.is_empty()).map(|(bounds, index)| Item { bounds, index }),
        );
        assert!(items.len() <= 1 << 29, "{} primitives are too many for an acceleration structure", items.len());
        const UNUSED: u32 = u32::MAX;
        let blank = Node { boxes: Boxes::new([Bounds::EMPTY; WIDTH]), children: [UNUSED; WIDTH], parent: Slot::END };
        let clusters = Clusters::of(&items);
        let Some(whole) = clusters.whole() else { return (Bvh { nodes: vec![blank], slots: Vec::new() }, Vec::new()) };
        let (mut nodes, mut leaves) = (Vec::<Node>::with_capacity(items.len() / 2), Vec::with_capacity(items.len()));
        let (mut slots, mut pending) = (Vec::with_capacity(items.len()), vec![(whole, Slot::END)]);
        while let Some((cluster, parent)) = pending.pop() {
            let (index, mut node) = (nodes.len(), Node { parent, ..blank });
            if parent != Slot::END {
                nodes[parent.0 as usize / WIDTH].children[parent.0 as usize % WIDTH] = index as u32;
            }
            for (lane, &part) in clusters.divide(cluster, &mut Default::default()).iter().enumerate() {
                let slot = Slot((index * WIDTH + lane) as u32);
                match clusters.item(part) {
                    Some(item) => {
                        node.children[lane] = leaves.len() as u32 | LEAF;
                        leaves.push(item);
                        slots.push(slot);
                    }
                    None => pending.push((part, slot)),
                }
            }
            nodes.push(node);
        }
        drop(clusters);
        // A loop of their own lets the processor wait for many of these scattered reads at once.
        let items: Vec<Item> = leaves.into_iter().map(|position| items[position as usize]).collect();
        for index in (0..nodes.len()).rev() {
            nodes[index].boxes = Boxes::new(nodes[index].children.map(|child| match child {
                UNUSED => Bounds::EMPTY,
                LEAF.. => items[(child - LEAF) as usize].bounds,
                _ => nodes[child as usize].boxes.union(),
            }));
        }
        (Bvh { nodes, slots }, items.iter().map(|item| item.index).collect())
    }

    pub(super) fn bounds(&self) -> Bounds {
        self.nodes[0].boxes.union()
    }

    #[inline(always)]
    pub(super) fn bookmark_after(&self, leaf: u32) -> Slot {
        self.slots[leaf as usize]
    }

    /// The leaves that a line meets from `near` on, after those up to `bookmark`. With a `variation` of zero, the
    /// nearer of two siblings comes first, and each bit that is set turns some around.
    #[inline(always)]
    pub(super) fn walk(&self, line: Line, near: f32, variation: u32, bookmark: Slot) -> Walk<'_> {
        Walk {
            nodes: &self.nodes,
            slabs: Slabs::new(line),
            near,
            variation,
            above: bookmark,
            pending: [0; ROOM],
            count: 0,
        }
    }
}

const ROOM: usize = 32;

/// The order of a node's children depends only on the line. So `pending` is just a cache: what comes after any
/// slot can be found again by way of the parents.
pub(super) struct Walk<'a> {
    nodes: &'a [Node],
    slabs: Slabs,
    near: f32,
    variation: u32,
    /// The bookmark for when `pending` is empty.
    above: Slot,
    /// The children to visit, the last one first, each with its rank in the upper half.
    pending: [u64; ROOM],
    count: usize,
}

impl Walk<'_> {
    /// The next leaf that the line meets before `far`, which must never grow.
    #[inline(always)]
    pub(super) fn next(&mut self, far: f32) -> Option<u32> {
        loop {
            let mut next = if self.count > 0 {
                self.count -= 1;
                let entry = self.pending[self.count % ROOM];
                if f32::from_bits(((entry >> 32) as u32 ^ self.variation) & !3) > far * MARGIN {
                    continue;
                }
                Some(entry as u32)
            } else if self.above.0 == Slot::START.0 {
                self.above = Slot::END;
                Some(0)
            } else if self.above.0 == Slot::END.0 {
                return None;
            } else {
                let (node, lane) = (&self.nodes[self.above.0 as usize / WIDTH], self.above.0 as usize % WIDTH);
                self.above = node.parent;
                self.first_child(node, Some(lane), far)
            };
            while let Some(child) = next {
                if child >= LEAF {
                    return Some(child - LEAF);
                }
                let node = &self.nodes[child as usize];
                if self.count + WIDTH > ROOM {
                    (self.above, self.count) = (node.parent, 0);
                }
                next = self.first_child(node, None, far);
            }
        }
    }

    /// The first of the children that the line meets, after the one in the lane `after`. The others become pending.
    #[inline(always)]
    fn first_child(&mut self, node: &Node, after: Option<usize>, far: f32) -> Option<u32> {
        let (entries, hits) = self.slabs.test(&node.boxes, self.near, far);
        // With a branch for each lane, the processor can guess the next node before the test is done.
        match (hits, after) {
            (0, _) => return None,
            (1, None) => return Some(node.children[0]),
            (2, None) => return Some(node.children[1]),
            (4, None) => return Some(node.children[2]),
            (8, None) => return Some(node.children[3]),
            _ => {}
        }
        // The distance, rounded down to make room for the lane, which breaks ties.
        let (variation, start) = (self.variation, self.count);
        let rank = |lane: usize| (entries[lane % WIDTH].to_bits() & !3 | lane as u32) ^ variation;
        let (mut first, mut lane) = (None, 0);
        while lane < WIDTH {
            if hits >> lane & 1 != 0 && !matches!(after, Some(after) if rank(lane) <= rank(after)) {
                let entry = (rank(lane) as u64) << 32 | node.children[lane] as u64;
                match first {
                    None => first = Some(entry),
                    Some(earlier) if earlier < entry => self.postpone(entry, start),
                    Some(later) => {
                        first = Some(entry);
                        self.postpone(later, self.count);
                    }
                }
            }
            lane += 1;
        }
        first.map(|entry| entry as u32)
    }

    /// Sorts an entry into those of `pending` from `start` on.
    #[inline(always)]
    fn postpone(&mut self, entry: u64, start: usize) {
        let mut at = self.count;
        while at > start && self.pending[(at - 1) % ROOM] < entry {
            self.pending[at % ROOM] = self.pending[(at - 1) % ROOM];
            at -= 1;
        }
        self.pending[at % ROOM] = entry;
        self.count += 1;
    }
}
