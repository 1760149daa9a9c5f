//! The built-in inputs that say which invocation is running.

use crate::direct;
use crate::math::{UVec3, UVec4, Vec4, uvec4, vec4};

/// The position of an invocation in its run, from which its built-in inputs are computed.
#[derive(Clone, Copy, Debug)]
pub struct Ids {
    /// Its index in the group, which decides its subgroup and lane.
    pub(crate) index: u32,
    pub(crate) local: [u32; 3],
    pub(crate) size: [u32; 3],
    pub(crate) workgroup: [u32; 3],
    pub(crate) workgroups: [u32; 3],
    pub(crate) subgroup_size: u32,
    /// The top left pixel of its quad, in a render or a draw.
    pub(crate) quad: Option<[u32; 2]>,
    /// How many rows the target has.
    pub(crate) height: u32,
}

/// The execution modes with which OpenGL departs from Vulkan's `FragCoord`.
#[derive(Clone, Copy)]
pub struct Window {
    pub origin_lower_left: bool,
    pub pixel_center_integer: bool,
}

impl Window {
    pub(crate) const VULKAN: Window = Window { origin_lower_left: false, pixel_center_integer: false };

    /// The coordinates of the centre of the top left pixel, and the step in y to the row below.
    #[inline(always)]
    pub(crate) fn axes(self, height: u32) -> ([f32; 2], f32) {
        let center = if self.pixel_center_integer { 0.0 } else { 0.5 };
        if self.origin_lower_left { ([center, (height - 1) as f32 + center], -1.0) } else { ([center; 2], 1.0) }
    }
}

impl Ids {
    /// The only invocation of the only group.
    pub(crate) fn alone(size: [u32; 3], subgroup_size: u32) -> Self {
        Self {
            index: 0,
            local: [0; 3],
            size,
            workgroup: [0; 3],
            workgroups: [1; 3],
            subgroup_size,
            quad: None,
            height: 1,
        }
    }

    #[inline]
    pub fn global_invocation_id(&self) -> UVec3 {
        let Self { workgroup: group, size, local, .. } = self;
        direct::from_words(
            group[0].wrapping_mul(size[0]).wrapping_add(local[0]),
            group[1].wrapping_mul(size[1]).wrapping_add(local[1]),
            group[2].wrapping_mul(size[2]).wrapping_add(local[2]),
            0,
        )
    }

    #[inline]
    pub fn local_invocation_id(&self) -> UVec3 {
        direct::from_words(self.local[0], self.local[1], self.local[2], 0)
    }

    #[inline]
    pub fn workgroup_id(&self) -> UVec3 {
        direct::from_words(self.workgroup[0], self.workgroup[1], self.workgroup[2], 0)
    }

    #[inline]
    pub fn num_workgroups(&self) -> UVec3 {
        direct::from_words(self.workgroups[0], self.workgroups[1], self.workgroups[2], 0)
    }

    #[inline]
    pub fn local_invocation_index(&self) -> u32 {
        (self.local[2] * self.size[1] + self.local[1]) * self.size[0] + self.local[0]
    }

    #[inline]
    pub fn invocation_id(&self) -> u32 {
        self.index
    }

    #[inline]
    pub fn subgroup_size(&self) -> u32 {
        self.subgroup_size
    }

    #[inline]
    pub fn subgroup_id(&self) -> u32 {
        self.index >> self.subgroup_size.trailing_zeros()
    }

    #[inline]
    pub fn num_subgroups(&self) -> u32 {
        (self.size[0] * self.size[1] * self.size[2] + self.subgroup_size - 1) >> self.subgroup_size.trailing_zeros()
    }

    #[inline]
    pub fn subgroup_local_invocation_id(&self) -> u32 {
        self.index & (self.subgroup_size - 1)
    }

    fn lanes(&self, first: u32, end: u32) -> UVec4 {
        to_vector(below(end) & !below(first))
    }

    pub fn subgroup_eq_mask(&self) -> UVec4 {
        self.lanes(self.subgroup_local_invocation_id(), self.subgroup_local_invocation_id() + 1)
    }

    pub fn subgroup_ge_mask(&self) -> UVec4 {
        self.lanes(self.subgroup_local_invocation_id(), self.subgroup_size)
    }

    pub fn subgroup_gt_mask(&self) -> UVec4 {
        self.lanes(self.subgroup_local_invocation_id() + 1, self.subgroup_size)
    }

    pub fn subgroup_le_mask(&self) -> UVec4 {
        self.lanes(0, self.subgroup_local_invocation_id() + 1)
    }

    pub fn subgroup_lt_mask(&self) -> UVec4 {
        self.lanes(0, self.subgroup_local_invocation_id())
    }

    #[inline]
    pub fn frag_coord(&self, given: Vec4) -> Vec4 {
        self.frag_coord_in(Window::VULKAN, given)
    }

    /// `FragCoord`. In a render or a draw it is the pixel's centre, with the z and w of `given`, and elsewhere just
    /// `given`. A rasteriser never gives a w of 0, so that is taken as not set by the test, and becomes 1.
    #[inline(always)]
    pub fn frag_coord_in(&self, window: Window, given: Vec4) -> Vec4 {
        let Some([x, y]) = self.quad else { return given };
        let w = if given.w == 0.0 { 1.0 } else { given.w };
        let ([left, top], down) = window.axes(self.height);
        vec4((x + self.index % 2) as f32 + left, (y + self.index / 2) as f32 * down + top, given.z, w)
    }
}

fn to_vector(bits: u128) -> UVec4 {
    uvec4(bits as u32, (bits >> 32) as u32, (bits >> 64) as u32, (bits >> 96) as u32)
}

/// A mask of the lanes below `lane`.
pub(super) fn below(lane: u32) -> u128 {
    !u128::MAX.unbounded_shl(lane)
}
