//! A bounding volume hierarchy, and a walk through it that can go on from one number.
//!
//! A library's own traversal can't serve: a ray query stops at each candidate and may be copied, and the test of a
//! box has to be conservative.

use super::bounds::{Bounds, Boxes, MARGIN, Slabs, WIDTH};
use super::clustering::Clusters;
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
}

impl Bvh {
    /// A tree with a leaf for each item whose bounds aren't empty, and the item of each leaf. Leaves that are near
    /// each other have numbers that are.
    pub(super) fn new(items: &[Bounds]) -> (Bvh, Vec<u32>) {
        assert!(items.len() <= 1 << 29, "{} primitives are too many for an acceleration structure", items.len());
        const UNUSED: u32 = u32::MAX;
        let blank = Node { boxes: Boxes::new([Bounds::EMPTY; WIDTH]), children: [UNUSED; WIDTH], parent: Slot::END };
        let clusters = Clusters::of(items);
        let Some(whole) = clusters.whole() else { return (Bvh { nodes: vec![blank] }, Vec::new()) };
        let (mut nodes, mut leaves) = (Vec::<Node>::with_capacity(items.len() / 2), Vec::with_capacity(items.len()));
        let mut pending = vec![(whole, Slot::END)];
        while let Some((cluster, parent)) = pending.pop() {
            let (index, mut node) = (nodes.len(), Node { parent, ..blank });
            if parent != Slot::END {
                nodes[parent.0 as usize / WIDTH].children[parent.0 as usize % WIDTH] = index as u32;
            }
            for (lane, &part) in clusters.divide(cluster, &mut Default::default()).iter().enumerate() {
                match clusters.item(part) {
                    Some(item) => {
                        node.children[lane] = leaves.len() as u32 | LEAF;
                        leaves.push(item);
                    }
                    None => pending.push((part, Slot((index * WIDTH + lane) as u32))),
                }
            }
            nodes.push(node);
        }
        drop(clusters);
        // A loop of their own lets the processor wait for many of these scattered reads at once.
        let bounds: Vec<Bounds> = leaves.iter().map(|&item| items[item as usize]).collect();
        for index in (0..nodes.len()).rev() {
            nodes[index].boxes = Boxes::new(nodes[index].children.map(|child| match child {
                UNUSED => Bounds::EMPTY,
                LEAF.. => bounds[(child - LEAF) as usize],
                _ => nodes[child as usize].boxes.union(),
            }));
        }
        (Bvh { nodes }, leaves)
    }

    pub(super) fn bounds(&self) -> Bounds {
        self.nodes[0].boxes.union()
    }

    /// The leaves that a line meets from `near` on, after those up to `bookmark`. With a `variation` of zero, the
    /// nearer of two siblings comes first, and each bit that is set turns some around.
    #[inline(always)]
    pub(super) fn walk(&self, line: Line, near: f32, variation: u32, bookmark: Slot) -> Walk<'_> {
        Walk { nodes: &self.nodes, slabs: Slabs::new(line), near, variation, above: bookmark, pending: [0; ROOM], count: 0 }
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
    /// The slots to visit, the last one first, each with its rank in the upper half.
    pending: [u64; ROOM],
    count: usize,
}

impl Walk<'_> {
    /// The next leaf that the line meets before `far`, which must never grow, and its slot.
    #[inline(always)]
    pub(super) fn next(&mut self, far: f32) -> Option<(u32, Slot)> {
        loop {
            let (node, after) = if self.count > 0 {
                self.count -= 1;
                let entry = self.pending[self.count % ROOM];
                if f32::from_bits(((entry >> 32) as u32 ^ self.variation) & !3) > far * MARGIN {
                    continue;
                }
                let slot = entry as u32;
                let child = self.nodes[slot as usize / WIDTH].children[slot as usize % WIDTH];
                if child >= LEAF {
                    return Some((child - LEAF, Slot(slot)));
                }
                if self.count + WIDTH > ROOM {
                    (self.above, self.count) = (Slot(slot), 0);
                }
                (child as usize, None)
            } else if self.above.0 == Slot::START.0 {
                self.above = Slot::END;
                (0, None)
            } else if self.above.0 == Slot::END.0 {
                return None;
            } else {
                let slot = self.above.0 as usize;
                self.above = self.nodes[slot / WIDTH].parent;
                (slot / WIDTH, Some(slot % WIDTH))
            };
            self.add_children(node, after, far);
        }
    }

    /// Adds those that the line meets, but only if they come after the lane `after`.
    #[inline(always)]
    fn add_children(&mut self, node: usize, after: Option<usize>, far: f32) {
        let (entries, mut hits) = self.slabs.test(&self.nodes[node].boxes, self.near, far);
        // The distance, rounded down to make room for the lane, which breaks ties.
        let (variation, first) = (self.variation, self.count);
        let rank = |lane: usize| (entries[lane % WIDTH].to_bits() & !3 | lane as u32) ^ variation;
        while hits != 0 {
            let lane = hits.trailing_zeros() as usize;
            hits &= hits - 1;
            if matches!(after, Some(after) if rank(lane) <= rank(after)) {
                continue;
            }
            let (entry, mut at) = ((rank(lane) as u64) << 32 | (node * WIDTH + lane) as u64, self.count);
            while at > first && self.pending[(at - 1) % ROOM] < entry {
                self.pending[at % ROOM] = self.pending[(at - 1) % ROOM];
                at -= 1;
            }
            self.pending[at % ROOM] = entry;
            self.count += 1;
        }
    }
}
