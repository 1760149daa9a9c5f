//! A ray, as `OpTraceRayKHR` and `OpRayQueryInitializeKHR` describe it.

use crate::check::{Check, Site, report};
use crate::math::Vec3;

/// The points `origin + t * direction`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Line {
    pub(crate) origin: [f32; 3],
    pub(crate) direction: [f32; 3],
}

/// SPIR-V's `Ray Flags`.
pub(crate) mod flags {
    pub(crate) const OPAQUE: u32 = 0x1;
    pub(crate) const NO_OPAQUE: u32 = 0x2;
    pub(crate) const TERMINATE_ON_FIRST_HIT: u32 = 0x4;
    pub(crate) const SKIP_CLOSEST_HIT_SHADER: u32 = 0x8;
    pub(crate) const CULL_BACK_FACING_TRIANGLES: u32 = 0x10;
    pub(crate) const CULL_FRONT_FACING_TRIANGLES: u32 = 0x20;
    pub(crate) const CULL_OPAQUE: u32 = 0x40;
    pub(crate) const CULL_NO_OPAQUE: u32 = 0x80;
    pub(crate) const SKIP_TRIANGLES: u32 = 0x100;
    pub(crate) const SKIP_AABBS: u32 = 0x200;

    /// In the order of their bits.
    pub(super) const NAMES: [&str; 10] = [
        "Opaque",
        "NoOpaque",
        "TerminateOnFirstHit",
        "SkipClosestHitShader",
        "CullBackFacingTriangles",
        "CullFrontFacingTriangles",
        "CullOpaque",
        "CullNoOpaque",
        "SkipTriangles",
        "SkipAABBs",
    ];

    /// A ray may have one flag of each set (VUID-RuntimeSpirv-OpTraceRayKHR-06552, -06892 and -06893).
    pub(super) const EXCLUSIVE: [u32; 3] = [
        SKIP_TRIANGLES | SKIP_AABBS,
        SKIP_TRIANGLES | CULL_BACK_FACING_TRIANGLES | CULL_FRONT_FACING_TRIANGLES,
        OPAQUE | NO_OPAQUE | CULL_OPAQUE | CULL_NO_OPAQUE,
    ];
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Ray {
    pub(crate) line: Line,
    pub(crate) tmin: f32,
    pub(crate) tmax: f32,
    pub(crate) flags: u32,
    pub(crate) cull_mask: u8,
}

impl Ray {
    /// Takes the operands in SPIR-V's order. Only the low 8 bits of the mask count.
    #[inline]
    pub(crate) fn new(flags: u32, cull_mask: u32, origin: Vec3, tmin: f32, direction: Vec3, tmax: f32) -> Ray {
        let line = Line { origin: origin.into(), direction: direction.into() };
        Ray { line, tmin, tmax, flags, cull_mask: cull_mask as u8 }
    }

    #[inline(always)]
    pub(crate) fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    /// Whether it has any point at all. One that hasn't hits nothing.
    #[inline]
    pub(super) fn has_points(&self) -> bool {
        is_finite(self.line.origin) && is_finite(self.line.direction) && self.tmin <= self.tmax
    }

    /// Reports a ray that Vulkan forbids (VUID-RuntimeSpirv-OpTraceRayKHR-06355 to -06358, and their twins for queries).
    #[inline]
    pub(crate) fn check(&self, structure: &str, site: &Site) {
        let conflict = |set: u32| (self.flags & set).count_ones() > 1;
        let [a, b, c] = flags::EXCLUSIVE;
        if !self.has_points() || self.tmin < 0.0 || conflict(a) || conflict(b) || conflict(c) {
            self.complain(structure, site);
        }
    }

    #[cold]
    fn complain(&self, structure: &str, site: &Site) {
        let Ray { line: Line { origin, direction }, tmin, tmax, .. } = *self;
        let not_finite = |name, [x, y, z]: [f32; 3]| format!("its {name} ({x:?}, {y:?}, {z:?}) is not finite");
        let problem = match flags::EXCLUSIVE.map(|set| self.flags & set).into_iter().find(|set| set.count_ones() > 1) {
            Some(conflict) => {
                let set = (0..).zip(flags::NAMES).filter(|(bit, _)| conflict >> bit & 1 != 0);
                format!("its flags {} exclude each other", Vec::from_iter(set.map(|(_, name)| name)).join(" and "))
            }
            None if !is_finite(origin) => not_finite("origin", origin),
            None if !is_finite(direction) => not_finite("direction", direction),
            None if tmin > tmax => format!("its tmin {tmin:?} is above its tmax {tmax:?}"),
            None => format!("its tmin is {tmin:?} and its tmax {tmax:?}, but neither may be negative or NaN"),
        };
        report(Check::InvalidRay, structure, format_args!("{problem}"), site);
    }
}

#[inline(always)]
pub(super) fn is_finite([x, y, z]: [f32; 3]) -> bool {
    x.is_finite() && y.is_finite() && z.is_finite()
}
