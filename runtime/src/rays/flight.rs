//! One ray of a pipeline: which shader it runs next, and what becomes of each candidate (Vulkan, "Ray Traversal").

use std::sync::Arc;

use super::exchange::{Packed, ShaderCall};
use super::launch::{Callee, Group, Launch, Runner, entry};
use crate::acceleration::ray::{Ray, flags};
use crate::acceleration::structure::Scene;
use crate::acceleration::traversal::{Hit, Traversal};
use crate::check::{Check, Site, report};

/// `HitKindFrontFacingTriangleKHR` and `HitKindBackFacingTriangleKHR`.
const FRONT_FACING: u32 = 0xfe;
const BACK_FACING: u32 = 0xff;
/// The structures that can take a triangle's attributes. Many shaders declare a third weight, and don't read it.
const BARYCENTRICS: [&str; 4] = ["Vec2", "{ f32, f32 }", "[f32; 2]", "Vec3"];

/// The operands of `OpTraceRayKHR` that pick shaders.
pub(super) struct Indices {
    pub(super) offset: u32,
    pub(super) stride: u32,
    pub(super) miss: u32,
}

/// A hit, with what an intersection shader has said of it.
pub(super) struct Candidate {
    hit: Hit,
    kind: u32,
    attributes: Option<Packed>,
}

impl Candidate {
    fn of_triangle(hit: Hit) -> Self {
        Self { hit, kind: if hit.is_front { FRONT_FACING } else { BACK_FACING }, attributes: None }
    }
}

pub(super) struct Flight {
    scene: Arc<Scene>,
    traversal: Traversal,
    indices: Indices,
    pub(super) payload: Packed,
    /// The box whose intersection shader is running, and its hit group.
    visited_box: Option<(Hit, usize)>,
    /// What the running any-hit shader decides about.
    undecided: Option<Candidate>,
    /// The last hit that was accepted from an intersection shader.
    reported: Option<Candidate>,
    /// Whether the closest-hit or the miss shader has had its turn.
    is_shaded: bool,
}

impl Flight {
    pub(super) fn new(scene: Arc<Scene>, ray: Ray, indices: Indices, payload: Packed) -> Self {
        let traversal = Traversal::new(ray);
        let (visited_box, undecided, reported, is_shaded) = Default::default();
        Self { scene, traversal, indices, payload, visited_box, undecided, reported, is_shaded }
    }

    /// Goes on until a shader has to run. `None` is the end of the ray.
    pub(super) fn next_shader(&mut self, launch: &Launch, site: &'static Site) -> Option<Callee> {
        self.visited_box = None;
        while let Some(hit) = self.traversal.next_candidate(&self.scene) {
            let group = self.hit_group(launch, hit, site);
            if hit.is_triangle {
                match self.offer(Candidate::of_triangle(hit), group.map(|(_, group)| group), launch, site) {
                    None => continue,
                    any_hit => return any_hit,
                }
            }
            if let Some((index, Group { intersection: Some(shader), .. })) = group {
                self.visited_box = Some((hit, index));
                let call = ShaderCall { ray: self.traversal.ray, hit: Some((&self.scene, hit)), ..launch.call() };
                return Some(launch.start(shader, call, &self.payload, site));
            }
        }
        if std::mem::replace(&mut self.is_shaded, true) { None } else { self.shade(launch, site) }
    }

    /// `OpReportIntersectionKHR`, of a `t` that is within the ray. It gives the any-hit shader that decides, and
    /// without one the hit is accepted.
    pub(super) fn report(
        &mut self,
        (t, kind): (f32, u32),
        attributes: Option<Packed>,
        launch: &Launch,
        site: &'static Site,
    ) -> Option<Callee> {
        let (hit, group) = self.visited_box.expect("only an intersection shader reports hits");
        let candidate = Candidate { hit: Hit { t, ..hit }, kind, attributes };
        self.offer(candidate, Some(&launch.table.hit_groups[group]), launch, site)
    }

    /// Whether the search for hits is over.
    pub(super) fn has_ended(&self) -> bool {
        self.traversal.has_ended()
    }

    /// Takes the outputs of a shader that has run, and says whether it has accepted a hit.
    pub(super) fn finish(&mut self, callee: Callee) -> bool {
        let answer = callee.finish(&mut self.payload);
        let (is_ignored, is_terminated) = (answer.is_ignored, answer.is_terminated);
        let Some(candidate) = self.undecided.take().filter(|_| !is_ignored) else { return false };
        self.accept(candidate, is_terminated);
        true
    }

    fn offer(
        &mut self,
        candidate: Candidate,
        group: Option<&Group<Runner>>,
        launch: &Launch,
        site: &'static Site,
    ) -> Option<Callee> {
        let Some(shader) = group.and_then(|group| group.any_hit.as_ref()).filter(|_| !candidate.hit.is_opaque) else {
            self.accept(candidate, false);
            return None;
        };
        let callee = self.start_hit_shader(shader, &candidate, launch, site);
        self.undecided = Some(candidate);
        Some(callee)
    }

    fn accept(&mut self, candidate: Candidate, is_last: bool) {
        self.traversal.commit(candidate.hit);
        self.reported = Some(candidate).filter(|candidate| !candidate.hit.is_triangle);
        if is_last {
            self.traversal.terminate();
        }
    }

    /// The closest-hit shader or the miss shader.
    fn shade(&mut self, launch: &Launch, site: &'static Site) -> Option<Callee> {
        let ray = self.traversal.ray;
        let Some(hit) = self.traversal.closest else {
            let shader = entry(&launch.table.misses, self.indices.miss & 0xffff, "miss shader", site)?;
            return Some(launch.start(shader, ShaderCall { ray, ..launch.call() }, &self.payload, site));
        };
        if ray.has(flags::SKIP_CLOSEST_HIT_SHADER) {
            return None;
        }
        let shader = self.hit_group(launch, hit, site)?.1.closest_hit.as_ref()?;
        let closest = self.reported.take().filter(|_| !hit.is_triangle).unwrap_or(Candidate::of_triangle(hit));
        Some(self.start_hit_shader(shader, &closest, launch, site))
    }

    /// Vulkan, "Indexing Rules". Only 4 bits of the offset and of the stride count.
    fn hit_group<'a>(&self, launch: &'a Launch, hit: Hit, site: &Site) -> Option<(usize, &'a Group<Runner>)> {
        let (first, offset, stride) =
            (self.scene.instance(hit.part).hit_group, self.indices.offset & 15, self.indices.stride & 15);
        let index = (first + offset).saturating_add(hit.part.geometry.saturating_mul(stride));
        let group = entry(&launch.table.hit_groups, index, "hit group", site)?;
        // VUID-vkCmdTraceRaysKHR-pHitShaderBindingTable-03696 and -03697
        if group.intersection.is_some() == hit.is_triangle && group.shaders().next().is_some() {
            let (met, has) = if hit.is_triangle { ("a triangle", "an") } else { ("a box", "no") };
            let instance = hit.part.instance;
            let message = format_args!(
                "the ray meets {met} of instance {instance}, but hit group {index} has {has} intersection shader"
            );
            report(Check::HitGroupMismatch, "", message, site);
        }
        Some((index as usize, group))
    }

    fn start_hit_shader(&self, shader: &Runner, candidate: &Candidate, launch: &Launch, site: &'static Site) -> Callee {
        let Candidate { hit, kind, attributes } = candidate;
        if let (Some(Packed { variable: sent, file, .. }), Some(own)) = (attributes, shader.facts.attributes)
            && sent.structure != own.structure
        {
            let (name, other) = (own.name, shader.facts.info.source.name);
            let message = format_args!(
                "{file} reports it as `{}`, but {other} has `{name}` as `{}`",
                sent.structure, own.structure
            );
            report(Check::HitGroupMismatch, sent.name, message, site);
        }
        if let Some(own) =
            shader.facts.attributes.filter(|own| hit.is_triangle && !BARYCENTRICS.contains(&own.structure))
        {
            let (file, structure) = (shader.facts.info.source.name, own.structure);
            let message = format_args!("a triangle's attributes are a `Vec2`, but {file} has them as `{structure}`");
            report(Check::HitGroupMismatch, own.name, message, site);
        }
        let barycentrics = hit.barycentrics.map(f32::to_le_bytes);
        let call = ShaderCall {
            ray: Ray { tmax: hit.t, ..self.traversal.ray },
            hit: Some((&self.scene, *hit)),
            hit_kind: *kind,
            attributes: attributes.as_ref().map_or(barycentrics.as_flattened(), |packed| &packed.bytes),
            ..launch.call()
        };
        launch.start(shader, call, &self.payload, site)
    }
}
