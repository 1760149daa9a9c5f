//! Which invocation this thread is running, for reports.

use std::cell::Cell;
use std::fmt;

/// One invocation of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InvocationId {
    /// An invocation of a compute, task or mesh shader.
    #[non_exhaustive]
    Compute {
        /// `gl_WorkGroupID`.
        workgroup: [u32; 3],
        /// `gl_LocalInvocationID`.
        local: [u32; 3],
        /// `gl_GlobalInvocationID`.
        global: [u32; 3],
    },
    /// The pixel at this column and row of a render or a draw.
    Pixel([u32; 2]),
    /// An invocation of a quad, a patch or a geometry shader, by its index.
    Index(u32),
    /// A vertex of a draw.
    #[non_exhaustive]
    Vertex {
        /// `gl_VertexIndex`.
        index: u32,
        /// `gl_InstanceIndex`.
        instance: u32,
    },
    /// The ray generation shader with this `gl_LaunchIDEXT`, or a shader that it has led to.
    Launch([u32; 3]),
}

/// One point, line or triangle of a draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PrimitiveId {
    /// `gl_PrimitiveID`, which starts at 0 in each instance.
    pub index: u32,
    /// `gl_InstanceIndex`.
    pub instance: u32,
}

/// The last coordinate of a vertex's position, which tells it from the pixels of its draw.
pub(crate) const VERTEX_PLANE: u32 = 1;

impl InvocationId {
    /// What a trace and a debugger's focus call it: its pixel, its vertex or its global invocation id.
    fn position(self) -> [u32; 3] {
        match self {
            Self::Compute { global, .. } | Self::Launch(global) => global,
            Self::Pixel([x, y]) => [x, y, 0],
            Self::Index(index) => [index, 0, 0],
            Self::Vertex { index, instance } => [index, instance, VERTEX_PLANE],
        }
    }
}

impl fmt::Display for InvocationId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let triple = |[x, y, z]: [u32; 3]| (x, y, z);
        match *self {
            Self::Compute { workgroup, local, global } => write!(
                f,
                "invocation {:?} of workgroup {:?}, global {:?}",
                triple(local),
                triple(workgroup),
                triple(global)
            ),
            Self::Pixel([x, y]) => write!(f, "pixel ({x}, {y})"),
            Self::Index(index) => write!(f, "invocation {index}"),
            Self::Vertex { index, instance } => write!(f, "vertex {index} of instance {instance}"),
            Self::Launch(id) => write!(f, "launch id {:?}", triple(id)),
        }
    }
}

/// What a report calls an invocation. In a draw, a pixel may have a fragment of several primitives.
pub(crate) fn name(invocation: InvocationId, primitive: Option<PrimitiveId>) -> impl fmt::Display {
    fmt::from_fn(move |f| match primitive {
        Some(PrimitiveId { index, instance }) => write!(f, "{invocation} of primitive {index}, instance {instance}"),
        None => write!(f, "{invocation}"),
    })
}

/// The fragments of one primitive in a 2×2 quad.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct DrawnQuad {
    /// Its top left pixel.
    pub(crate) corner: [u32; 2],
    pub(crate) primitive: PrimitiveId,
    /// A bit for each pixel that has a fragment, row by row. The others run as helper invocations, if at all.
    pub(crate) covered: u8,
    /// Whether the fragments of a pixel take turns in a critical section.
    pub(crate) is_interlocked: bool,
}

/// The invocations that are scheduled together, such as a workgroup or a quad. Each has an *index* in its
/// group, which also decides its subgroup and lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    /// A function or an entry point that is called on its own.
    Alone,
    /// With `quads`, each four consecutive indices are a 2×2 square of local ids, for derivatives.
    Workgroup { id: [u32; 3], size: [u32; 3], quads: bool },
    /// A 2×2 quad of a render, by its top left pixel.
    Quad([u32; 2]),
    /// The quads of a render in lanes, by their top left pixel.
    #[cfg(feature = "lanes")]
    Tile([u32; 2]),
    /// Invocations that have only an index: those of `run_quad`, of a patch or of a geometry shader.
    Indexed,
    /// A vertex of a draw, which runs on its own.
    Vertex { index: u32, instance: u32 },
    /// One launch id of a ray-tracing pipeline, whose shaders call each other.
    #[cfg(feature = "ray-tracing")]
    Launch([u32; 3]),
    /// A quad of a draw.
    Drawn(DrawnQuad),
    /// The quads of a draw in lanes, which may lie anywhere. A narrow gang has only the first four.
    #[cfg(feature = "lanes")]
    DrawnGang([DrawnQuad; 8]),
}

impl Group {
    /// `gl_LocalInvocationID` of the invocation at `index`.
    pub(crate) fn local_id(self, index: u32) -> [u32; 3] {
        match self {
            Group::Workgroup { size, quads: false, .. } => unflatten(index, size),
            Group::Workgroup { size, quads: true, .. } => {
                let [x, y, z] = unflatten(index / 4, [size[0] / 2, size[1] / 2, size[2]]);
                [2 * x + index % 2, 2 * y + index / 2 % 2, z]
            }
            _ => [index, 0, 0],
        }
    }

    /// `gl_LocalInvocationIndex` of the invocation at `index`.
    pub(crate) fn local_index(self, index: u32) -> u32 {
        let Group::Workgroup { size, .. } = self else { return index };
        let [x, y, z] = self.local_id(index);
        (z * size[1] + y) * size[0] + x
    }

    /// The inverse of [`Self::local_index`].
    pub(crate) fn index_from_local_index(self, local_index: u32) -> Option<u32> {
        match self {
            Group::Workgroup { size, quads: true, .. } => {
                (0..size.iter().product()).find(|&index| self.local_index(index) == local_index)
            }
            _ => Some(local_index),
        }
    }

    pub(crate) fn invocation_id(self, index: u32) -> Option<InvocationId> {
        match self {
            Group::Alone => None,
            Group::Workgroup { id, size, .. } => {
                let local = self.local_id(index);
                let global = [0, 1, 2].map(|i| id[i].wrapping_mul(size[i]).wrapping_add(local[i]));
                Some(InvocationId::Compute { workgroup: id, local, global })
            }
            Group::Quad([x, y]) => Some(InvocationId::Pixel([x + index % 2, y + index / 2])),
            #[cfg(feature = "lanes")]
            Group::Tile([x, y]) => {
                Some(InvocationId::Pixel([x + offset_in_tile(index)[0], y + offset_in_tile(index)[1]]))
            }
            Group::Indexed => Some(InvocationId::Index(index)),
            Group::Vertex { index, instance } => Some(InvocationId::Vertex { index, instance }),
            #[cfg(feature = "ray-tracing")]
            Group::Launch(id) => Some(InvocationId::Launch(id)),
            _ => Group::Quad(self.drawn_quad(index)?.corner).invocation_id(index % 4),
        }
    }

    /// The quad of the invocation at `index`, if that is a fragment of a draw.
    fn drawn_quad(self, index: u32) -> Option<DrawnQuad> {
        let quads = match &self {
            Group::Drawn(quad) => std::slice::from_ref(quad),
            #[cfg(feature = "lanes")]
            Group::DrawnGang(quads) => quads,
            _ => &[],
        };
        quads.get(index as usize / 4).copied()
    }

    /// What a report calls the invocation at `index`.
    pub(crate) fn name_of(self, index: u32) -> Option<impl fmt::Display> {
        Some(name(self.invocation_id(index)?, self.drawn_quad(index).map(|quad| quad.primitive)))
    }
}

/// Of a [`Group::Tile`], which is 4 or 8 pixels wide.
#[cfg(feature = "lanes")]
pub(crate) const TILE_HEIGHT: u32 = 4;

/// The column and the row, within its tile, of the invocation at `index`. Each four consecutive ones are a
/// quad.
#[cfg(feature = "lanes")]
#[inline(always)]
pub(crate) const fn offset_in_tile(index: u32) -> [u32; 2] {
    [index & 1 | index >> 1 & 2 | index >> 2 & 4, index >> 1 & 1 | index >> 2 & 2]
}

/// The position of the `index`th cell of a grid in which x runs fastest.
#[inline]
pub(crate) fn unflatten(index: u32, size: [u32; 3]) -> [u32; 3] {
    if index < size[0] {
        return [index, 0, 0];
    }
    let row = index / size[0];
    [index % size[0], row % size[1], row / size[1]]
}

thread_local! {
    static GROUP: Cell<Group> = const { Cell::new(Group::Alone) };
    static INDEX: Cell<u32> = const { Cell::new(0) };
    /// A bit for each index of the group, set if that invocation is a helper invocation.
    static HELPERS: Cell<u32> = const { Cell::new(0) };
    /// The same for the helpers that `OpKill` has made, which a device may have ended instead.
    static KILLED: Cell<u32> = const { Cell::new(0) };
}

/// Makes a group the current one until it is dropped.
pub(crate) struct Entered(Group, u32, u32, u32);

#[inline]
pub(crate) fn enter(group: Group) -> Entered {
    Entered(GROUP.replace(group), INDEX.replace(0), HELPERS.replace(0), KILLED.replace(0))
}

/// A cheaper [`enter`] that restores nothing. It needs an enclosing [`Entered`].
#[cfg(feature = "lanes")]
#[inline(always)]
pub(crate) fn move_to(group: Group) {
    GROUP.set(group);
    HELPERS.set(0);
}

impl Drop for Entered {
    #[inline]
    fn drop(&mut self) {
        GROUP.set(self.0);
        INDEX.set(self.1);
        HELPERS.set(self.2);
        KILLED.set(self.3);
    }
}

#[inline]
pub(crate) fn set_index(index: u32) {
    INDEX.set(index);
}

pub(crate) fn mark_helper(index: u32) {
    mark_helpers(1_u32.unbounded_shl(index));
}

/// `indices` has a bit for each.
#[inline]
pub(crate) fn mark_helpers(indices: u32) {
    HELPERS.set(HELPERS.get() | indices);
}

/// Notes that the running invocation goes on only as a helper, after `OpKill`.
pub(crate) fn mark_killed() {
    KILLED.set(KILLED.get() | 1_u32.unbounded_shl(index()));
}

#[inline]
pub(crate) fn has_killed() -> bool {
    KILLED.get() != 0
}

pub(crate) fn is_killed(index: u32) -> bool {
    KILLED.get().unbounded_shr(index) & 1 != 0
}

/// A bit for each index of the group, set if that invocation is a helper invocation.
#[cfg(feature = "lanes")]
#[inline]
pub(crate) fn helpers() -> u32 {
    HELPERS.get()
}

pub(crate) fn is_helper() -> bool {
    HELPERS.get().unbounded_shr(index()) & 1 != 0
}

#[inline]
pub(crate) fn index() -> u32 {
    INDEX.get()
}

/// The place of [`index`], for code that uses it too often to look it up each time.
pub(crate) fn index_cell() -> crate::direct::Local<Cell<u32>> {
    crate::direct::Local::of(&INDEX)
}

/// The running invocation's lane and the size of its subgroup, where the options ask for subgroups of `size`.
pub(crate) fn lane_and_subgroup_size(size: u32) -> (u32, u32) {
    match group() {
        #[cfg(feature = "lanes")]
        Group::Tile(_) | Group::DrawnGang(_) => (index() % 4, size.max(4)),
        _ => (index() % size, size),
    }
}

pub(crate) fn group() -> Group {
    GROUP.get()
}

/// What a report calls an invocation of the current group.
pub(crate) fn name_of(index: u32) -> String {
    group().name_of(index).map_or_else(|| InvocationId::Index(index).to_string(), |name| name.to_string())
}

pub(crate) fn invocation() -> Option<InvocationId> {
    group().invocation_id(index())
}

pub(crate) fn primitive() -> Option<PrimitiveId> {
    group().drawn_quad(index()).map(|quad| quad.primitive)
}

/// Whether the running invocation is the one that a trace or a debugger's focus means. One that runs alone is at
/// all zeros. A draw's helper invocations are nowhere, since their pixels belong to other primitives.
pub(crate) fn is_at(position: [u32; 3]) -> bool {
    invocation().map_or([0; 3], InvocationId::position) == position
        && group().drawn_quad(index()).is_none_or(|quad| quad.covered >> (index() % 4) & 1 != 0)
}

/// Whether a critical section orders the running invocation after the one at `earlier_index` of `earlier`.
pub(crate) fn is_interlocked_with(earlier: Group, earlier_index: u32) -> bool {
    group().drawn_quad(index()).is_some_and(|quad| quad.is_interlocked)
        && earlier.invocation_id(earlier_index) == invocation()
}
