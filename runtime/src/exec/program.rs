//! The trait that generated code implements for an entry point, and starting its invocations.

use std::rc::Rc;

use super::ids::Ids;
use super::info::Info;
use super::state::State;
use crate::check::Options;
use crate::memory::{Workgroup, device};
use crate::race::detector;

/// An entry point's `Invocation`.
pub trait Program: Sized {
    type Shader: Clone + Send + Sync;
    type Input: Clone + Default + Send + Sync;
    type Output: Clone + Default + Send + Sync;
    const INFO: &'static Info;
    /// It is 4 if the entry point works on quads, as in `VkPhysicalDeviceSubgroupProperties`.
    const MIN_SUBGROUP_SIZE: u32 = 1;
    /// About how many operations its lanes code has, after inlining.
    const LANE_OPERATIONS: usize = 0;

    fn new(shader: Rc<Self::Shader>, workgroup: Workgroup, input: Self::Input, state: State<Self::Output>) -> Self;
    fn built_ins(input: &mut Self::Input, ids: &Ids);
    fn finish(self) -> (Self::Output, State<Self::Output>);

    /// Makes a compute invocation that has ended into the one with these ids, which is quicker than making a new one.
    /// Other stages and code from version 0.1.0 have this default, which says that it can't.
    #[inline(always)]
    fn restart(&mut self, _: &Ids) -> bool {
        false
    }

    /// Says which resources a run may write, and checks those that share a binding. Code from version 0.1.0
    /// has this default.
    fn declare_resources(_: &Self::Shader) {
        detector::watch_every_buffer();
        device::watch_all();
    }
}

/// An invocation outside any run, with a copy of `shader`, on which a test calls the shader's functions.
pub fn invocation<P: Program>(shader: &P::Shader) -> P {
    let mut input = P::Input::default();
    P::built_ins(
        &mut input,
        &Ids::alone(P::INFO.local_size, Options::with_current(|options| options.chosen_subgroup_size())),
    );
    P::new(Rc::new(shader.clone()), Workgroup::alone(&P::INFO.workgroup()), input, State::alone(P::INFO))
}

/// Makes and runs invocations, on one thread.
pub(crate) struct Invoker<P: Program, Main> {
    shader: Rc<P::Shader>,
    memory: Workgroup,
    main: Main,
}

impl<P: Program, Main: Fn(&mut P)> Invoker<P, Main> {
    pub(crate) fn new(shader: &P::Shader, memory: &Workgroup, main: Main) -> Self {
        // It comes first, since the copy of a buffer that is watched has no fast path.
        P::declare_resources(shader);
        Self { shader: Rc::new(shader.clone()), memory: memory.clone(), main }
    }

    #[inline(always)]
    pub(crate) fn start(&self, mut input: P::Input, ids: &Ids, is_helper: bool) -> P {
        P::built_ins(&mut input, ids);
        P::new(self.shader.clone(), self.memory.clone(), input, State::new(P::INFO, is_helper))
    }

    #[inline(always)]
    pub(crate) fn run(&self, input: P::Input, ids: &Ids, is_helper: bool) -> (P::Output, State<P::Output>) {
        let mut invocation = self.start(input, ids, is_helper);
        (self.main)(&mut invocation);
        invocation.finish()
    }
}

impl<P: Program, Main: Fn(&mut P)> Invoker<P, &Main> {
    /// Runs an invocation whose inputs are all built in. It takes the place of the `last`.
    #[inline(always)]
    pub(crate) fn run_after(&self, last: &mut Option<P>, ids: &Ids) {
        let has_restarted = if let Some(invocation) = last { invocation.restart(ids) } else { false };
        if !has_restarted {
            *last = Some(self.start(P::Input::default(), ids, false));
        }
        if let Some(invocation) = last {
            // A call through the reference would not be inlined, and its return would be mispredicted after a barrier.
            (*self.main)(invocation);
        }
    }
}

/// The stack that an invocation of `P` needs. The estimate is doubled since an overflow can't be
/// caught, and a debug build copies the invocation's own data from frame to frame.
pub(crate) const fn frame_bytes<P: Program>() -> usize {
    P::INFO.stack_bytes.saturating_mul(2).saturating_add(12 * size_of::<P>() + 8 * size_of::<P::Shader>())
}
