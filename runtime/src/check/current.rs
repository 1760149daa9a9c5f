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
    /// The pixel at this column and row of a render.
    Pixel([u32; 2]),
    /// An invocation of a quad, a patch or a geometry shader, by its index.
    Index(u32),
}

impl InvocationId {
    /// What a trace and a debugger's focus call it: its pixel, or its global invocation id.
    fn position(self) -> [u32; 3] {
        match self {
            Self::Compute { global, .. } => global,
            Self::Pixel([x, y]) => [x, y, 0],
            Self::Index(index) => [index, 0, 0],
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
        }
    }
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
    /// Four quads of a render in lanes, by their top left pixel.
    #[cfg(feature = "lanes")]
    Tile([u32; 2]),
    /// Invocations that have only an index: those of `run_quad`, of a patch or of a geometry shader.
    Indexed,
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
        }
    }
}

/// The width and the height of a [`Group::Tile`].
#[cfg(feature = "lanes")]
pub(crate) const TILE: u32 = 4;

/// The column and the row, within its tile, of the invocation at `index`. Each four consecutive ones are a
/// quad.
#[cfg(feature = "lanes")]
#[inline(always)]
pub(crate) const fn offset_in_tile(index: u32) -> [u32; 2] {
    [index & 1 | index >> 1 & 2, index >> 1 & 1 | index >> 2 & 2]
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

pub(crate) fn enter(group: Group) -> Entered {
    Entered(GROUP.replace(group), INDEX.replace(0), HELPERS.replace(0), KILLED.replace(0))
}

/// A cheaper [`enter`] that restores nothing. It needs an enclosing [`Entered`], and a group without helper
/// invocations.
#[cfg(feature = "lanes")]
#[inline(always)]
pub(crate) fn move_to(group: Group) {
    GROUP.set(group);
}

impl Drop for Entered {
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
    HELPERS.set(HELPERS.get() | 1_u32.unbounded_shl(index));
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

/// The running invocation's lane and the size of its subgroup, where the options ask for subgroups of `size`.
pub(crate) fn lane_and_subgroup_size(size: u32) -> (u32, u32) {
    match group() {
        #[cfg(feature = "lanes")]
        Group::Tile(_) => (index() % 4, size.max(4)),
        _ => (index() % size, size),
    }
}

pub(crate) fn group() -> Group {
    GROUP.get()
}

/// What a report calls an invocation of the current group.
pub(crate) fn name_of(index: u32) -> impl fmt::Display {
    group().invocation_id(index).unwrap_or(InvocationId::Index(index))
}

pub(crate) fn invocation() -> Option<InvocationId> {
    group().invocation_id(index())
}

/// The running invocation's pixel or global invocation id, which is all zeros if it runs alone.
pub(crate) fn position() -> [u32; 3] {
    invocation().map_or([0; 3], InvocationId::position)
}
