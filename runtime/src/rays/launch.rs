//! One thread of a trace: its shaders, and how one of them starts another.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::entry::Entry;
use super::exchange::{Answer, Packed, ShaderCall};
use super::flight::Flight;
use super::shaders::{BoundShader, Facts, Started, Starter};
use crate::check::calls::Waiting;
use crate::check::current::{self, Group as Invocations};
use crate::check::{Check, Site, raise, report};
use crate::exec::ids::Ids;
use crate::memory::Workgroup;

/// Vulkan leaves the nesting of callables to the size of the pipeline's stack, whose default allows for two.
pub(super) const MAX_CALLABLE_DEPTH: u32 = 256;

/// A shader binding table.
#[derive(Clone, Debug)]
pub(super) struct Table<Shader> {
    pub(super) generation: Shader,
    pub(super) misses: Vec<Shader>,
    pub(super) hit_groups: Vec<Group<Shader>>,
    pub(super) callables: Vec<Shader>,
}

#[derive(Clone, Debug)]
pub(super) struct Group<Shader> {
    pub(super) closest_hit: Option<Shader>,
    pub(super) any_hit: Option<Shader>,
    pub(super) intersection: Option<Shader>,
}

impl<Shader> Default for Group<Shader> {
    fn default() -> Self {
        Self { closest_hit: None, any_hit: None, intersection: None }
    }
}

impl<Shader> Group<Shader> {
    pub(super) fn shaders(&self) -> impl Iterator<Item = &Shader> {
        [&self.closest_hit, &self.any_hit, &self.intersection].into_iter().flatten()
    }
}

impl<Shader> Table<Shader> {
    pub(super) fn shaders(&self) -> impl Iterator<Item = &Shader> {
        let in_groups = self.hit_groups.iter().flat_map(Group::shaders);
        [&self.generation].into_iter().chain(&self.misses).chain(in_groups).chain(&self.callables)
    }

    fn map<T>(&self, convert: impl Fn(&Shader) -> T + Copy) -> Table<T> {
        let group = |group: &Group<Shader>| Group {
            closest_hit: group.closest_hit.as_ref().map(convert),
            any_hit: group.any_hit.as_ref().map(convert),
            intersection: group.intersection.as_ref().map(convert),
        };
        Table {
            generation: convert(&self.generation),
            misses: self.misses.iter().map(convert).collect(),
            hit_groups: self.hit_groups.iter().map(group).collect(),
            callables: self.callables.iter().map(convert).collect(),
        }
    }
}

/// An entry of one of a table's lists. An index past its end is a fault, and then no shader runs.
pub(super) fn entry<'a, T>(list: &'a [T], index: u32, kind: &str, site: &Site) -> Option<&'a T> {
    list.get(index as usize).or_else(|| {
        report(Check::Bounds, "", format_args!("it needs {kind} {index}, but the pipeline has {}", list.len()), site);
        None
    })
}

/// A shader on this thread.
pub(super) struct Runner {
    pub(super) facts: &'static Facts,
    start: Starter,
}

pub(super) struct Launch {
    pub(super) table: Table<Runner>,
    size: [u32; 3],
    max_recursion_depth: u32,
    stack_bytes: usize,
    /// Those of the running ray generation shader, and the address at which its stack starts.
    generation: Cell<Option<(Ids, usize)>>,
    /// The rays that are under way, each traced by a shader of the one before.
    pub(super) flights: RefCell<Vec<Flight>>,
    callable_depth: Cell<u32>,
}

thread_local! {
    static CURRENT: RefCell<Option<Rc<Launch>>> = const { RefCell::new(None) };
}

/// Puts the outer launch back when it is dropped.
pub(super) struct Outer(Option<Rc<Launch>>);

impl Drop for Outer {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

/// Some address in the caller's frame.
#[inline(always)]
fn stack_position() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

impl Launch {
    pub(super) fn new(
        table: &Table<BoundShader>,
        memory: &Workgroup,
        size: [u32; 3],
        max_recursion_depth: u32,
        stack_bytes: usize,
    ) -> Self {
        let table = table.map(|shader| Runner { facts: shader.facts, start: shader.bindings.starter(memory) });
        let (generation, flights, callable_depth) = Default::default();
        Self { table, size, max_recursion_depth, stack_bytes, generation, flights, callable_depth }
    }

    pub(super) fn enter(self: &Rc<Self>) -> Outer {
        Outer(CURRENT.replace(Some(self.clone())))
    }

    /// `None` for a shader that runs alone.
    pub(super) fn current() -> Option<Rc<Self>> {
        CURRENT.with_borrow(Clone::clone)
    }

    /// Runs the ray generation shader for the current launch id.
    pub(super) fn generate(&self, ids: &Ids) {
        self.generation.set(Some((*ids, stack_position())));
        (self.table.generation.start)(&self.call(), ids).entry().run();
    }

    /// The inputs that all stages have.
    pub(super) fn call(&self) -> ShaderCall<'static> {
        let Invocations::Launch(launch_id) = current::group() else { unreachable!("only a pipeline has a launch") };
        ShaderCall { launch_id, launch_size: self.size, ..ShaderCall::default() }
    }

    pub(super) fn begin_flight(&self, flight: Flight, site: &Site) {
        let (depth, limit) = (self.flights.borrow().len() + 1, self.max_recursion_depth);
        if depth > limit as usize {
            let message =
                format_args!("the ray would be at depth {depth}, but the pipeline's `max_recursion_depth` is {limit}");
            raise(Check::RayRecursion, "", message, site);
        }
        self.flights.borrow_mut().push(flight);
    }

    pub(super) fn begin_callable(&self, site: &Site) {
        if self.callable_depth.replace(self.callable_depth.get() + 1) == MAX_CALLABLE_DEPTH {
            raise(
                Check::RayRecursion,
                "",
                format_args!("callables are nested {MAX_CALLABLE_DEPTH} deep already"),
                site,
            );
        }
    }

    pub(super) fn end_callable(&self) {
        self.callable_depth.set(self.callable_depth.get() - 1);
    }

    /// Makes an invocation of `shader`, which the instruction at `site` calls.
    pub(super) fn start(&self, shader: &Runner, call: ShaderCall, payload: &Packed, site: &'static Site) -> Callee {
        let (ids, stack_start) = self.generation.get().expect("the ray generation shader is running");
        if stack_start.abs_diff(stack_position()).saturating_add(shader.facts.frame_bytes) > self.stack_bytes {
            let message = format_args!("the shaders have used up their stack of {} MiB", self.stack_bytes >> 20);
            raise(Check::RayRecursion, "", message, site);
        }
        let sent = payload.variable;
        if let Some(own) = shader.facts.payload.filter(|own| own.structure != sent.structure) {
            let (name, file) = (own.name, shader.facts.info.source.name);
            let message = format_args!(
                "{} has it as `{}`, but {file} has `{name}` as `{}`",
                payload.file, sent.structure, own.structure
            );
            report(Check::RayPayload, sent.name, message, site);
        }
        let invocation = (shader.start)(&ShaderCall { payload: &payload.bytes, ..call }, &ids);
        Callee { invocation, _caller: Waiting::at(site) }
    }
}

/// An invocation that another waits for.
pub(super) struct Callee {
    invocation: Box<dyn Started>,
    _caller: Waiting,
}

impl Callee {
    pub(super) fn entry(&mut self) -> Entry<'_> {
        self.invocation.entry()
    }

    /// Takes the outputs of the invocation, which has run.
    pub(super) fn finish(self, payload: &mut Packed) -> Answer<'_> {
        let mut answer = Answer { payload: &mut payload.bytes, is_ignored: false, is_terminated: false };
        self.invocation.answer(&mut answer);
        answer
    }
}
