//! Which boxes belong together. `obvhs` decides that, as a binary tree.

use obvhs::aabb::Aabb;
use obvhs::bvh2::node::Bvh2Node;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};

use super::bounds::{Bounds, WIDTH};
use crate::scramble::scramble;

pub(super) struct Clusters(Vec<Bvh2Node>);

/// An item, or several.
#[derive(Clone, Copy, Default)]
pub(super) struct Cluster(usize);

impl Clusters {
    /// Leaves out the items whose bounds are empty.
    pub(super) fn of(items: &[Bounds]) -> Clusters {
        let present: Vec<u32> = (0..items.len() as u32).filter(|&item| !items[item as usize].is_empty()).collect();
        let proxies: Vec<Aabb> = present.iter().map(|&item| proxy(items[item as usize], item)).collect();
        let mut builder = PlocBuilder::with_capacity(proxies.len());
        Clusters(builder.build(PlocSearchDistance::Low, &proxies, present, SortPrecision::U64, 0).nodes)
    }

    pub(super) fn whole(&self) -> Option<Cluster> {
        self.0.first().map(|_| Cluster(0))
    }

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

/// What the builder sees of an item. Its areas must not overflow, and it takes quadratic time for boxes that are
/// all alike or evenly spaced, since it merges only those that are each other's best partner. So each box is
/// moved a little.
fn proxy(bounds: Bounds, item: u32) -> Aabb {
    const LIMIT: f32 = 1e15;
    let [low, high] = bounds.0.map(|corner| corner.map(|coordinate| coordinate.clamp(-LIMIT, LIMIT)));
    let size = (0..3).map(|axis| high[axis] - low[axis]).fold(1.0 / LIMIT, f32::max);
    let random = scramble(item.into());
    let shift = [0, 1, 2].map(|axis| {
        let reach = (size / 64.0).max(low[axis].abs() * 16.0 * f32::EPSILON);
        reach * f32::from((random >> (16 * axis)) as u16) / 65536.0
    });
    let [low, high] = [low, high].map(|corner| [0, 1, 2].map(|axis| corner[axis] + shift[axis]));
    Aabb::new(low.into(), high.into())
}
