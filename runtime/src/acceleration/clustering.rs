//! Which boxes belong together. `obvhs` decides that, as a binary tree.

use obvhs::Boundable;
use obvhs::aabb::Aabb;
use obvhs::bvh2::node::Bvh2Node;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};

use super::bounds::{Bounds, WIDTH};
use crate::scramble::scramble;

/// What a leaf stands for.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub(super) bounds: Bounds,
    pub(super) index: u32,
}

pub(super) struct Clusters(Vec<Bvh2Node>);

/// An item, or several.
#[derive(Clone, Copy, Default)]
pub(super) struct Cluster(usize);

impl Clusters {
    pub(super) fn of(items: &[Item]) -> Clusters {
        let positions = (0..items.len() as u32).collect();
        Clusters(PlocBuilder::new().build(PlocSearchDistance::VeryLow, items, positions, SortPrecision::U64, 0).nodes)
    }

    pub(super) fn whole(&self) -> Option<Cluster> {
        self.0.first().map(|_| Cluster(0))
    }

    /// The position of its item, if it has just one.
    pub(super) fn item(&self, cluster: Cluster) -> Option<u32> {
        self.0[cluster.0].is_leaf().then_some(self.0[cluster.0].first_index)
    }

    /// Divides a cluster into as many as there is room for, each time halving the largest.
    pub(super) fn divide<'a>(&self, cluster: Cluster, parts: &'a mut [Cluster; WIDTH]) -> &'a [Cluster] {
        parts[0] = cluster;
        for count in 1..WIDTH {
            let area = |part: &Cluster| self.0[part.0].aabb().half_area();
            let divisible = parts[..count].iter_mut().filter(|part| self.item(**part).is_none());
            let Some(largest) = divisible.max_by(|a, b| area(a).total_cmp(&area(b))) else { return &parts[..count] };
            let first = self.0[largest.0].first_index as usize;
            *largest = Cluster(first);
            parts[count] = Cluster(first + 1);
        }
        parts
    }
}

impl Boundable for Item {
    /// What the builder sees. Its areas must not overflow, and it takes quadratic time for boxes that are all alike
    /// or evenly spaced, since it merges only those that are each other's best partner. So each box is moved a little.
    fn aabb(&self) -> Aabb {
        const LIMIT: f32 = 1e15;
        let [low, high] = self.bounds.0.map(|corner| corner.map(|coordinate| coordinate.clamp(-LIMIT, LIMIT)));
        let mut aabb = Aabb::new(low.into(), high.into());
        let least = aabb.diagonal().max_element().max(1.0 / LIMIT) / 64.0;
        let random = scramble(self.index.into());
        for (axis, start) in low.into_iter().enumerate() {
            let reach = least.max(start.abs() * 16.0 * f32::EPSILON);
            let shift = reach * f32::from((random >> (16 * axis)) as u16) / 65536.0;
            aabb.min[axis] += shift;
            aabb.max[axis] += shift;
        }
        aabb
    }
}
