//! One ray's way through a scene: culling, opacity and the closest hit.

use super::bvh::Slot;
use super::ray::{Line, Ray, flags};
use super::structure::{Part, Scene};
use super::triangle::Shear;
use crate::check::device;
use crate::math::Vec3;

/// An intersection with a triangle, or with a box. That with a box has no `t` until a shader gives it one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Hit {
    pub(crate) part: Part,
    pub(crate) leaf: u32,
    pub(crate) t: f32,
    pub(crate) barycentrics: [f32; 2],
    pub(crate) is_triangle: bool,
    pub(crate) is_front: bool,
    pub(crate) is_opaque: bool,
}

impl Hit {
    pub(crate) fn primitive(&self, scene: &Scene) -> u32 {
        scene.geometry(self.part).primitives.indices[self.leaf as usize]
    }

    /// The vertices of its triangle, in the object's space. A box has zeros.
    pub(crate) fn vertices(&self, scene: &Scene) -> [Vec3; 3] {
        let triangles = scene.geometry(self.part).primitives.triangles.as_ref();
        triangles.map_or_else(Default::default, |triangles| triangles[self.leaf as usize].map(Vec3::from))
    }
}

/// It owns nothing, so that C can keep one in a variable. Each call must be given the same scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Traversal {
    /// Its `tmax` is the `t` of the closest hit, once there is one.
    pub(crate) ray: Ray,
    pub(crate) closest: Option<Hit>,
    /// How the device departs from the usual order of candidates.
    variation: u32,
    /// The bookmark of the walk through the scene's parts.
    top: Slot,
    visit: Visit,
}

/// The part that the ray is in.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Visit {
    part: Part,
    line: Line,
    /// That of the walk through its primitives.
    bookmark: Slot,
    is_opaque: bool,
    /// Whether the primitive after `bookmark` has been offered once already.
    is_repeating: bool,
}

impl Visit {
    const NONE: Visit = Visit {
        part: Part { instance: 0, geometry: 0 },
        line: Line { origin: [0.0; 3], direction: [0.0; 3] },
        bookmark: Slot::END,
        is_opaque: true,
        is_repeating: false,
    };
}

impl Traversal {
    #[inline]
    pub(crate) fn new(ray: Ray) -> Traversal {
        let top = if ray.has_points() { Slot::START } else { Slot::END };
        Traversal { ray, closest: None, variation: device::candidate_order(), top, visit: Visit::NONE }
    }

    /// Goes on to the next candidate that a shader has to decide about: a box, or a triangle that isn't opaque.
    /// Opaque triangles on the way are committed.
    pub(crate) fn next_candidate(&mut self, scene: &Scene) -> Option<Hit> {
        if let Some(candidate) = self.search_part(scene) {
            return Some(candidate);
        }
        let mut walk = scene.bvh.walk(self.ray.line, self.ray.tmin, self.variation, self.top);
        while !self.has_ended() {
            let Some(leaf) = walk.next(self.ray.tmax) else { break };
            self.top = scene.bvh.bookmark_after(leaf);
            self.enter(scene.part(leaf), scene);
            if let Some(candidate) = self.search_part(scene) {
                return Some(candidate);
            }
        }
        self.terminate();
        None
    }

    /// Makes `hit` the closest so far.
    #[inline]
    pub(crate) fn commit(&mut self, hit: Hit) {
        (self.closest, self.ray.tmax) = (Some(hit), hit.t);
        if self.ray.has(flags::TERMINATE_ON_FIRST_HIT) {
            self.terminate();
        }
    }

    #[inline(always)]
    pub(crate) fn has_ended(&self) -> bool {
        self.top == Slot::END
    }

    /// There will be no more candidates.
    #[inline]
    pub(crate) fn terminate(&mut self) {
        (self.top, self.visit.bookmark) = (Slot::END, Slot::END);
    }

    /// Starts the visit of a part, unless the ray's mask or its flags cull all of it.
    #[inline]
    fn enter(&mut self, part: Part, scene: &Scene) {
        let (ray, instance, geometry) = (&self.ray, scene.instance(part), scene.geometry(part));
        let is_opaque =
            ray.has(flags::OPAQUE) || !ray.has(flags::NO_OPAQUE) && instance.is_opaque.unwrap_or(geometry.is_opaque);
        let by_kind = if geometry.primitives.triangles.is_some() { flags::SKIP_TRIANGLES } else { flags::SKIP_AABBS };
        let by_opacity = if is_opaque { flags::CULL_OPAQUE } else { flags::CULL_NO_OPAQUE };
        if instance.mask & ray.cull_mask != 0 && !ray.has(by_kind | by_opacity) {
            let line = instance.object_line(ray.line);
            self.visit = Visit { part, line, bookmark: Slot::START, is_opaque, is_repeating: false };
        }
    }

    fn search_part(&mut self, scene: &Scene) -> Option<Hit> {
        let Visit { part, line, is_opaque, bookmark, .. } = self.visit;
        if bookmark == Slot::END {
            return None;
        }
        let (instance, geometry) = (scene.instance(part), scene.geometry(part));
        let (triangles, shear) = (geometry.primitives.triangles.as_deref(), Shear::new(line));
        let mut walk = geometry.primitives.bvh.walk(line, self.ray.tmin, self.variation, bookmark);
        while let Some(leaf) = walk.next(self.ray.tmax) {
            let mut hit =
                Hit { part, leaf, t: 0.0, barycentrics: [0.0; 2], is_triangle: false, is_front: false, is_opaque };
            if let Some(triangles) = triangles {
                let Some(crossing) = shear.crossing(&triangles[leaf as usize], !is_opaque) else { continue };
                let is_front = crossing.is_front != instance.flips_facing;
                let by_face =
                    if is_front { flags::CULL_FRONT_FACING_TRIANGLES } else { flags::CULL_BACK_FACING_TRIANGLES };
                let is_within = self.ray.tmin < crossing.t && crossing.t < self.ray.tmax;
                if !is_within || instance.culls_faces && self.ray.has(by_face) {
                    continue;
                }
                hit = Hit { t: crossing.t, barycentrics: crossing.barycentrics, is_triangle: true, is_front, ..hit };
            }
            if hit.is_triangle && is_opaque {
                self.commit(hit);
                if self.visit.bookmark == Slot::END {
                    break;
                }
                continue;
            }
            // To offer a candidate twice, the bookmark stays where it is the first time.
            self.visit.is_repeating = geometry.may_repeat && self.variation != 0 && !self.visit.is_repeating;
            if !self.visit.is_repeating {
                self.visit.bookmark = geometry.primitives.bvh.bookmark_after(leaf);
            }
            return Some(hit);
        }
        self.visit.bookmark = Slot::END;
        None
    }
}
