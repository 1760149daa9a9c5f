//! From indices to primitives (Vulkan, "Primitive Topologies").

/// How vertices make primitives: a `VkPrimitiveTopology`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topology {
    /// Each vertex is a square of `gl_PointSize`.
    PointList,
    /// Each two vertices are a line.
    LineList,
    /// Each vertex is joined to the next.
    LineStrip,
    /// Each three vertices are a triangle.
    #[default]
    TriangleList,
    /// Each vertex makes a triangle with the next two, and all are wound as the first is.
    TriangleStrip,
    /// The first vertex makes a triangle with each two neighbours among the others.
    TriangleFan,
}

/// The index that ends a strip or a fan, and starts the next.
pub(super) const RESTART: u32 = u32::MAX;

/// The most entries of the table that finds a vertex again. Beyond it, a vertex may be shaded twice.
const LARGEST_CACHE: usize = 1 << 24;

/// The primitives of one instance.
pub(super) struct Assembly {
    /// The indices that any primitive has, each once.
    pub(super) indices: Vec<u32>,
    /// Places in `indices`, of which the first provokes. A line or a point repeats its last.
    pub(super) primitives: Vec<[u32; 3]>,
}

impl Topology {
    /// How many vertices a primitive has.
    pub(super) fn corners(self) -> usize {
        match self {
            Self::PointList => 1,
            Self::LineList | Self::LineStrip => 2,
            Self::TriangleList | Self::TriangleStrip | Self::TriangleFan => 3,
        }
    }

    fn is_list(self) -> bool {
        matches!(self, Self::PointList | Self::LineList | Self::TriangleList)
    }

    /// The places of the vertices of primitive `i` in its list, strip or fan.
    fn primitive(self, i: usize) -> [usize; 3] {
        match self {
            Self::PointList => [i; 3],
            Self::LineList => [2 * i, 2 * i + 1, 2 * i + 1],
            Self::LineStrip => [i, i + 1, i + 1],
            Self::TriangleList => [3 * i, 3 * i + 1, 3 * i + 2],
            Self::TriangleStrip => [i, i + 1 + i % 2, i + 2 - i % 2],
            Self::TriangleFan => [i + 1, i + 2, 0],
        }
    }

    /// Vertices that complete no primitive are dropped.
    pub(super) fn assemble(self, indices: &[u32]) -> Assembly {
        // A restart wraps around to zero.
        let end = indices.iter().fold(0, |end: u32, index| end.max(index.wrapping_add(1))) as usize;
        let mut cache = vec![0_u32; end.min(LARGEST_CACHE).next_power_of_two()];
        let (mut used, mut primitives, mask) = (Vec::new(), Vec::new(), cache.len() - 1);
        let mut place_of = |index: u32| {
            let place = &mut cache[index as usize & mask];
            if used.get(*place as usize) != Some(&index) {
                *place = used.len() as u32;
                used.push(index);
            }
            *place
        };
        for run in indices.split(|&index| index == RESTART && !self.is_list()) {
            let count =
                if self.is_list() { run.len() / self.corners() } else { run.len().saturating_sub(self.corners() - 1) };
            let corners = (0..count).map(|i| self.primitive(i));
            primitives.extend(corners.map(|[a, b, c]| [place_of(run[a]), place_of(run[b]), place_of(run[c])]));
        }
        Assembly { indices: used, primitives }
    }
}
