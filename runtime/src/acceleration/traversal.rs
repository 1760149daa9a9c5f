//! One ray's way through a scene: culling, opacity and the closest hit.

use super::bvh::{Probe, Slot};
use super::ray::{Line, Ray, flags};
use super::structure::{Part, Scene};
use super::triangle::Shear;
use crate::check::device;
use crate::math::Vec3;

/// An intersection with a triangle, or with a box. That with a box has no `t` until a shader gives it one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Hit {
    pub(crate) part: Part,
    pub(crate) primitive: u32,
    pub(crate) t: f32,
    pub(crate) barycentrics: [f32; 2],
    pub(crate) is_triangle: bool,
    pub(crate) is_front: bool,
    pub(crate) is_opaque: bool,
}

impl Hit {
    /// The vertices of its triangle, in the object's space. A box has zeros.
    pub(crate) fn vertices(&self, scene: &Scene) -> [Vec3; 3] {
        let triangles = scene.geometry(self.part).primitives.triangles.as_ref();
        triangles.map_or_else(Default::default, |triangles| triangles[self.primitive as usize].map(Vec3::from))
    }
}

/// It owns nothing, so that C can keep one in a variable. Each call must be given the same scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Traversal {
    /// Its `tmax` is the `t` of the closest hit, once there is one.
    pub(crate) ray: Ray,
    pub(crate) closest: Option<Hit>,
    /// How the device departs from the usual order of candidates.
    variation: u64,
    /// Where the walk through the scene's parts goes on.
    top: Slot,
    visit: Visit,
}

/// The part that the ray is in.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Visit {
    part: Part,
    line: Line,
    /// Where the walk through its primitives goes on.
    next: Slot,
    is_opaque: bool,
    /// Whether the primitive at `next` has been offered once already.
    is_repeating: bool,
}

impl Visit {
    const NONE: Visit = Visit {
        part: Part { instance: 0, geometry: 0 },
        line: Line { origin: [0.0; 3], direction: [0.0; 3] },
        next: Slot::END,
        is_opaque: true,
        is_repeating: false,
    };
}

impl Traversal {
    #[inline]
    pub(crate) fn new(scene: &Scene, ray: Ray) -> Traversal {
        let variation = device::candidate_order();
        let top = if ray.has_points() { scene.bvh.start(&Probe::new(ray.line, variation)) } else { Slot::END };
        Traversal { ray, closest: None, variation, top, visit: Visit::NONE }
    }

    /// Goes on to the next candidate that a shader has to decide about: a box, or a triangle that isn't opaque.
    /// Opaque triangles on the way are committed.
    pub(crate) fn next_candidate(&mut self, scene: &Scene) -> Option<Hit> {
        loop {
            if self.visit.next != Slot::END
                && let Some(candidate) = self.search_part(scene)
            {
                return Some(candidate);
            }
            if self.top == Slot::END {
                return None;
            }
            self.enter_next_part(scene);
        }
    }

    /// Makes `hit` the closest so far.
    #[inline]
    pub(crate) fn commit(&mut self, hit: Hit) {
        (self.closest, self.ray.tmax) = (Some(hit), hit.t);
        if self.ray.has(flags::TERMINATE_ON_FIRST_HIT) {
            self.terminate();
        }
    }

    /// There will be no more candidates.
    #[inline]
    pub(crate) fn terminate(&mut self) {
        (self.top, self.visit.next) = (Slot::END, Slot::END);
    }

    /// Finds the next part that the ray's mask and flags don't cull as a whole.
    fn enter_next_part(&mut self, scene: &Scene) {
        let (ray, probe) = (&self.ray, Probe::new(self.ray.line, self.variation));
        while let Some(item) = scene.bvh.seek(&mut self.top, &probe, ray.tmin, ray.tmax) {
            self.top = scene.bvh.after(self.top, &probe);
            let part = scene.part(item);
            let (instance, geometry) = (scene.instance(part), scene.geometry(part));
            let is_opaque = ray.has(flags::OPAQUE)
                || !ray.has(flags::NO_OPAQUE) && instance.is_opaque.unwrap_or(geometry.is_opaque);
            let by_kind =
                if geometry.primitives.triangles.is_some() { flags::SKIP_TRIANGLES } else { flags::SKIP_AABBS };
            let by_opacity = if is_opaque { flags::CULL_OPAQUE } else { flags::CULL_NO_OPAQUE };
            if instance.mask & ray.cull_mask != 0 && !ray.has(by_kind | by_opacity) {
                let line = instance.object_line(ray.line);
                let next = geometry.primitives.bvh.start(&Probe::new(line, self.variation));
                self.visit = Visit { part, line, next, is_opaque, is_repeating: false };
                return;
            }
        }
    }

    fn search_part(&mut self, scene: &Scene) -> Option<Hit> {
        let Visit { part, line, is_opaque, .. } = self.visit;
        let (instance, geometry) = (scene.instance(part), scene.geometry(part));
        let (bvh, triangles) = (&geometry.primitives.bvh, geometry.primitives.triangles.as_deref());
        let (probe, shear) = (Probe::new(line, self.variation), Shear::new(line));
        let repeats = geometry.may_repeat && self.variation != 0;
        while let Some(primitive) = bvh.seek(&mut self.visit.next, &probe, self.ray.tmin, self.ray.tmax) {
            self.visit.is_repeating = repeats && !self.visit.is_repeating;
            if !self.visit.is_repeating {
                self.visit.next = bvh.after(self.visit.next, &probe);
            }
            let hit =
                Hit { part, primitive, t: 0.0, barycentrics: [0.0; 2], is_triangle: false, is_front: false, is_opaque };
            let Some(triangles) = triangles else { return Some(hit) };
            let Some(crossing) = shear.crossing(&triangles[primitive as usize], !is_opaque) else { continue };
            let is_front = crossing.is_front != instance.flips_facing;
            let by_face = if is_front { flags::CULL_FRONT_FACING_TRIANGLES } else { flags::CULL_BACK_FACING_TRIANGLES };
            let is_culled = instance.culls_faces && self.ray.has(by_face);
            if self.ray.tmin < crossing.t && crossing.t < self.ray.tmax && !is_culled {
                let hit =
                    Hit { t: crossing.t, barycentrics: crossing.barycentrics, is_triangle: true, is_front, ..hit };
                if !is_opaque {
                    return Some(hit);
                }
                self.commit(hit);
            }
        }
        None
    }
}
