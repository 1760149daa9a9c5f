//! Ray queries (SPV_KHR_ray_query).
//!
//! Each method is one instruction. Its last two parameters are for a fault: the variable's name, and the site.
//! An instruction in a state for which the extension leaves it undefined is a [`Check::RayQueryState`] fault,
//! and then does nothing or gives zero.

use std::fmt;
use std::sync::Arc;

use super::instance::Instance;
use super::ray::{Line, Ray};
use super::structure::{AccelerationStructure, Scene};
use super::traversal::{Hit, Traversal};
use crate::check::{Check, Site, report};
use crate::math::{Mat4x3, Vec2, Vec3};

/// A shader's `rayQueryEXT`, `RayQuery` or `ray_query`. A test only needs one to call a helper that takes it.
#[derive(Clone, Default)]
pub struct RayQuery(pub(crate) Option<Query>);

#[derive(Clone)]
pub(crate) struct Query {
    pub(crate) scene: Arc<Scene>,
    traversal: Traversal,
    candidate: Option<Hit>,
    /// Whether `proceed` has returned false.
    is_complete: bool,
}

/// Which of a query's two intersections an instruction reads.
#[doc(hidden)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intersection {
    Candidate,
    Committed,
}

const UNINITIALIZED: &str = "the query has not been initialized";

#[cold]
fn misuse<T>(action: &str, problem: &str, name: &str, site: &Site) -> Option<T> {
    report(Check::RayQueryState, name, format_args!("it {action}, but {problem}"), site);
    None
}

impl Query {
    /// An intersection, or else why there is none.
    #[inline]
    fn hit(&self, of: Intersection) -> Result<Hit, &'static str> {
        match of {
            Intersection::Committed => self.traversal.closest.ok_or("no hit is committed"),
            Intersection::Candidate if self.is_complete => Err("there is no candidate after the traversal has ended"),
            Intersection::Candidate => self.candidate.ok_or("there is no candidate before the query has proceeded"),
        }
    }
}

/// Why an instruction that needs a triangle, or else a box, can't use `hit`.
fn of_kind(hit: Hit, needs_triangle: bool) -> Result<Hit, &'static str> {
    match (hit.is_triangle, needs_triangle) {
        (false, true) => Err("the intersection is with a box"),
        (true, false) => Err("the intersection is with a triangle"),
        _ => Ok(hit),
    }
}

/// Defines the instructions that read an intersection of any kind, or only one with a triangle.
macro_rules! getters {
    ($($getter:ident($what:literal, $needs_triangle:literal) -> $ty:ty = |$query:pat_param, $hit:ident| $value:expr;)+) => {$(
        #[inline]
        pub fn $getter(&self, of: Intersection, name: &str, site: &Site) -> $ty {
            let found = self.find(of, $needs_triangle.then_some(true), concat!("reads ", $what), name, site);
            found.map_or_else(Default::default, |($query, $hit)| $value)
        }
    )+};
}

#[doc(hidden)]
impl RayQuery {
    /// `name` is that of the structure.
    #[expect(clippy::too_many_arguments, reason = "they are the instruction's operands")]
    #[inline]
    pub fn initialize(
        &mut self,
        structure: &AccelerationStructure,
        flags: u32,
        cull_mask: u32,
        origin: Vec3,
        tmin: f32,
        direction: Vec3,
        tmax: f32,
        name: &str,
        site: &Site,
    ) {
        let (scene, ray) = (structure.scene(name, site), Ray::new(flags, cull_mask, origin, tmin, direction, tmax));
        ray.check(name, site);
        let traversal = Traversal::new(ray);
        self.0 = Some(Query { scene: scene.clone(), traversal, candidate: None, is_complete: false });
    }

    #[inline]
    pub fn proceed(&mut self, name: &str, site: &Site) -> bool {
        let Some(query) = self.under_way("proceeds", name, site) else { return false };
        query.candidate = query.traversal.next_candidate(&query.scene);
        query.is_complete = query.candidate.is_none();
        !query.is_complete
    }

    pub fn terminate(&mut self, name: &str, site: &Site) {
        if let Some(query) = self.under_way("terminates", name, site) {
            query.traversal.terminate();
        }
    }

    pub fn confirm_intersection(&mut self, name: &str, site: &Site) {
        let found = self.find(Intersection::Candidate, Some(true), "confirms the candidate", name, site);
        if let (Some(hit), Some(query)) = (found.map(|(_, hit)| hit), &mut self.0) {
            query.traversal.commit(hit);
        }
    }

    pub fn generate_intersection(&mut self, t: f32, name: &str, site: &Site) {
        let found = self.find(Intersection::Candidate, Some(false), "generates a hit", name, site);
        let (Some(hit), Some(query)) = (found.map(|(_, hit)| hit), &mut self.0) else { return };
        let Ray { tmin, tmax, .. } = query.traversal.ray;
        if (tmin..=tmax).contains(&t) {
            return query.traversal.commit(Hit { t, ..hit });
        }
        // VUID-RuntimeSpirv-OpRayQueryGenerateIntersectionKHR-06353
        let end = if query.traversal.closest.is_some() { "the committed hit at" } else { "tmax" };
        let message =
            format_args!("it generates a hit at {t:?}, which is not between tmin {tmin:?} and {end} {tmax:?}");
        report(Check::RayQueryState, name, message, site);
    }

    pub fn tmin(&self, name: &str, site: &Site) -> f32 {
        self.ray("reads tmin", name, site).tmin
    }

    pub fn flags(&self, name: &str, site: &Site) -> u32 {
        self.ray("reads the flags", name, site).flags
    }

    pub fn world_ray_origin(&self, name: &str, site: &Site) -> Vec3 {
        self.ray("reads the origin", name, site).line.origin.into()
    }

    pub fn world_ray_direction(&self, name: &str, site: &Site) -> Vec3 {
        self.ray("reads the direction", name, site).line.direction.into()
    }

    pub fn candidate_aabb_opaque(&self, name: &str, site: &Site) -> bool {
        let found = self.find(Intersection::Candidate, Some(false), "reads the opacity of a box", name, site);
        found.is_some_and(|(_, hit)| hit.is_opaque)
    }

    /// A candidate is a triangle (0) or a box (1). What is committed is nothing (0), a triangle (1) or a
    /// generated hit (2).
    #[inline]
    pub fn intersection_type(&self, of: Intersection, name: &str, site: &Site) -> u32 {
        let is_committed = of == Intersection::Committed;
        if is_committed && self.0.as_ref().is_some_and(|query| query.traversal.closest.is_none()) {
            return 0;
        }
        let found = self.find(of, None, "reads the type of an intersection", name, site);
        found.map_or(0, |(_, hit)| u32::from(is_committed) + u32::from(!hit.is_triangle))
    }

    /// Until a hit is committed, the committed `t` is the ray's tmax. A shader has to read that before it generates
    /// a hit, so it is only a fault where there is no candidate either.
    #[inline]
    pub fn t(&self, of: Intersection, name: &str, site: &Site) -> f32 {
        if of == Intersection::Candidate {
            return self.find(of, Some(true), "reads t", name, site).map_or(0.0, |(_, hit)| hit.t);
        }
        if self.0.as_ref().is_none_or(|query| query.candidate.is_none()) {
            self.find(of, None, "reads t", name, site);
        }
        self.0.as_ref().map_or(0.0, |query| query.traversal.ray.tmax)
    }

    getters! {
        instance_custom_index("the custom index", false) -> u32 = |query, hit| instance(query, hit).custom_index;
        instance_id("the instance", false) -> u32 = |_, hit| hit.part.instance;
        instance_hit_group("the record offset", false) -> u32 = |query, hit| instance(query, hit).hit_group;
        geometry_index("the geometry", false) -> u32 = |_, hit| hit.part.geometry;
        primitive_index("the primitive", false) -> u32 = |query, hit| hit.primitive(&query.scene);
        object_ray_origin("the object's ray", false) -> Vec3 = |query, hit| object_line(query, hit).origin.into();
        object_ray_direction("the object's ray", false) -> Vec3 = |query, hit| object_line(query, hit).direction.into();
        object_to_world("a transform", false) -> Mat4x3 = |query, hit| instance(query, hit).object_to_world.to_matrix();
        world_to_object("a transform", false) -> Mat4x3 = |query, hit| instance(query, hit).world_to_object.to_matrix();
        barycentrics("barycentrics", true) -> Vec2 = |_, hit| hit.barycentrics.into();
        front_face("the facing", true) -> bool = |_, hit| hit.is_front;
        triangle_vertex_positions("vertices", true) -> [Vec3; 3] = |query, hit| hit.vertices(&query.scene);
    }

    fn ray(&self, action: &str, name: &str, site: &Site) -> Ray {
        let ray = self.0.as_ref().map(|query| query.traversal.ray);
        ray.or_else(|| misuse(action, UNINITIALIZED, name, site)).unwrap_or_default()
    }

    #[inline]
    fn under_way(&mut self, action: &str, name: &str, site: &Site) -> Option<&mut Query> {
        match &mut self.0 {
            None => misuse(action, UNINITIALIZED, name, site),
            Some(query) if query.is_complete => misuse(action, "the traversal has ended already", name, site),
            Some(query) => Some(query),
        }
    }

    /// `needs_triangle` is `None` if either kind of intersection will do.
    #[inline]
    fn find(
        &self,
        of: Intersection,
        needs_triangle: Option<bool>,
        action: &str,
        name: &str,
        site: &Site,
    ) -> Option<(&Query, Hit)> {
        let Some(query) = &self.0 else { return misuse(action, UNINITIALIZED, name, site) };
        match query.hit(of).and_then(|hit| of_kind(hit, needs_triangle.unwrap_or(hit.is_triangle))) {
            Ok(hit) => Some((query, hit)),
            Err(problem) => misuse(action, problem, name, site),
        }
    }
}

fn instance(query: &Query, hit: Hit) -> &Instance {
    query.scene.instance(hit.part)
}

fn object_line(query: &Query, hit: Hit) -> Line {
    instance(query, hit).object_line(query.traversal.ray.line)
}

impl PartialEq for RayQuery {
    fn eq(&self, other: &Self) -> bool {
        let state = |it: &Query| (Arc::as_ptr(&it.scene), it.traversal, it.candidate, it.is_complete);
        self.0.as_ref().map(state) == other.0.as_ref().map(state)
    }
}

impl fmt::Debug for RayQuery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Query { traversal, candidate, .. }) = &self.0 else { return f.write_str("RayQuery(uninitialized)") };
        let mut fields = f.debug_struct("RayQuery");
        fields
            .field("ray", &traversal.ray)
            .field("candidate", candidate)
            .field("committed", &traversal.closest)
            .finish()
    }
}
