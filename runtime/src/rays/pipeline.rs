//! A ray-tracing pipeline with its shader binding table, and what a trace needs before it starts.

use std::rc::Rc;

use super::launch::{Group, Launch, MAX_CALLABLE_DEPTH, Table};
use super::shaders::{
    AnyHitShader, BoundShader, CallableShader, ClosestHitShader, IntersectionShader, MissShader, RayGenerationShader,
};
use crate::check::{Check, Options};
use crate::exec::worker::{Grid, Plan};

/// The deepest recursion that the usual devices allow (`maxRayRecursionDepth`).
const USUAL_RECURSION_DEPTH: u32 = 31;

/// However deep a test lets rays recurse, they get no more stack than this.
const MAX_STACK_BYTES: usize = 256 << 20;

/// The runtime's own frames between two shaders, in a debug build.
const CALL_BYTES: usize = 16 << 10;

/// The shaders that a hit runs. Each may be missing.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct HitGroup(Group<BoundShader>);

impl HitGroup {
    /// A group without any shader.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs for the closest hit of a ray.
    #[track_caller]
    pub fn closest_hit(self, shader: &impl ClosestHitShader) -> Self {
        Self(Group { closest_hit: Some(shader.bound()), ..self.0 })
    }

    /// Decides about each candidate that isn't opaque.
    #[track_caller]
    pub fn any_hit(self, shader: &impl AnyHitShader) -> Self {
        Self(Group { any_hit: Some(shader.bound()), ..self.0 })
    }

    /// Finds what a ray hits within a box.
    #[track_caller]
    pub fn intersection(self, shader: &impl IntersectionShader) -> Self {
        Self(Group { intersection: Some(shader.bound()), ..self.0 })
    }
}

/// A ray-tracing pipeline, and its shader binding table.
///
/// It takes a copy of each `Shader`, with what is bound to it and with its shader record. Miss shaders, hit groups
/// and callables are each numbered from 0, in the order in which they are given.
///
/// ```ignore
/// Pipeline::new(&camera)
///     .miss(&sky)
///     .hit_group(HitGroup::new().closest_hit(&surface).any_hit(&cutout))
///     .trace([64, 64, 1]);
/// ```
#[derive(Clone, Debug)]
#[must_use = "a pipeline does nothing until `trace`"]
pub struct Pipeline {
    table: Table<BoundShader>,
    max_recursion_depth: u32,
}

impl Pipeline {
    /// A pipeline that has only its ray generation shader.
    #[track_caller]
    pub fn new(shader: &impl RayGenerationShader) -> Self {
        let table = Table { generation: shader.bound(), misses: vec![], hit_groups: vec![], callables: vec![] };
        Self { table, max_recursion_depth: USUAL_RECURSION_DEPTH }
    }

    /// Adds a miss shader.
    #[track_caller]
    pub fn miss(mut self, shader: &impl MissShader) -> Self {
        self.table.misses.push(shader.bound());
        self
    }

    /// Adds a hit group.
    pub fn hit_group(mut self, group: HitGroup) -> Self {
        self.table.hit_groups.push(group.0);
        self
    }

    /// Adds a callable shader.
    #[track_caller]
    pub fn callable(mut self, shader: &impl CallableShader) -> Self {
        self.table.callables.push(shader.bound());
        self
    }

    /// Sets `maxPipelineRayRecursionDepth`: with 1, only the ray generation shader may trace rays. The default is
    /// 31. A ray past it is a [`Check::RayRecursion`] fault.
    pub fn max_recursion_depth(self, depth: u32) -> Self {
        Self { max_recursion_depth: depth, ..self }
    }

    /// Runs the ray generation shader for each launch id below `size`, as `vkCmdTraceRaysKHR` does.
    #[track_caller]
    pub fn trace(&self, size: [u32; 3]) {
        self.trace_with(size, &Options::current());
    }

    /// As [`trace`](Self::trace), with options. A place that they allow needs to be in only one of the shaders.
    #[track_caller]
    pub fn trace_with(&self, size: [u32; 3], options: &Options) {
        assert!(options.lanes != Some(true), "the options ask for lanes, but ray shaders have only scalar code");
        options.scope(|| {
            let (options, frame_bytes) = (&self.with_race_checks(Options::current()), self.stack_bytes());
            self.table.shaders().for_each(|shader| options.require_fit(shader.facts.info.source));
            let info = self.table.generation.facts.info;
            Plan { info, options, grid: Grid::Launch(size), min_subgroup_size: 1, frame_bytes }.execute(&|worker| {
                // One shader may read what another writes, so all say what they write before any is copied.
                self.table.shaders().for_each(|shader| shader.bindings.declare_resources());
                let launch =
                    Rc::new(Launch::new(&self.table, &worker.memory, size, self.max_recursion_depth, frame_bytes));
                let _current = launch.enter();
                worker.run(&|ids| launch.generate(ids), &mut |pending| pending.run());
            });
        });
    }

    /// A race may be between any two shaders, so a check for races that one of them has is on for all.
    fn with_race_checks(&self, options: Options) -> Options {
        let checks = [Check::BufferRace, Check::ImageRace, Check::AtomicRace, Check::MemorySemantics];
        checks.into_iter().fold(options, |options, check| {
            let is_on = self.table.shaders().any(|shader| options.is_on(check, shader.facts.info.source));
            if is_on { options.enable(check) } else { options }
        })
    }

    /// The stack for the deepest recursion that is allowed. Pages that are never touched cost nothing.
    fn stack_bytes(&self) -> usize {
        let largest = self.table.shaders().map(|shader| shader.facts.frame_bytes).max().unwrap_or(0);
        let callables = if self.table.callables.is_empty() { 0 } else { MAX_CALLABLE_DEPTH };
        // Beside the rays there are the ray generation shader, and an any-hit shader below an intersection shader.
        let with = |levels: u32| largest.saturating_add(CALL_BYTES).saturating_mul(levels.saturating_add(2) as usize);
        with(self.max_recursion_depth.saturating_add(callables)).min(MAX_STACK_BYTES.max(with(1)))
    }
}
