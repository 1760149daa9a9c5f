//! The shaders of a draw, and running them in scalar code.

use std::cell::RefCell;

use super::fragments::Fragments;
use super::ports::{Connected, Ports};
use super::quad::four;
use super::vertices::VertexWork;
use crate::check::current::Group;
use crate::check::{Options, Source};
use crate::exec::fragment::{QuadRunner, quad_plan};
use crate::exec::program::{Invoker, Program};
use crate::exec::stages::plan;
use crate::exec::worker::Grid;
use crate::threads::jobs::{distribute, on_new_threads};

/// What a draw knows of a shader before it runs.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Stage {
    pub(super) source: &'static Source,
    /// Or else why nothing can be drawn with it.
    pub(super) ports: Result<&'static Ports, &'static str>,
}

impl Stage {
    pub const fn of<P: Connected>() -> Self {
        Self { source: P::INFO.source, ports: Ok(P::PORTS) }
    }

    pub const fn refused<P: Program>(reason: &'static str) -> Self {
        Self { source: P::INFO.source, ports: Err(reason) }
    }
}

/// The `Shader` of any vertex entry point.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a vertex shader",
    label = "a draw starts with the `Shader` of a vertex entry point",
    note = "`Draw` has no tessellation, geometry, task or mesh stage: test such a shader alone, with its `run` or `dispatch`"
)]
pub trait VertexShader {
    /// The inputs of one vertex.
    type Input;
    #[doc(hidden)]
    const STAGE: Stage;
    /// A vertex past the end of `typed` starts with the default inputs.
    #[doc(hidden)]
    fn shade_vertices(&self, _typed: &[Self::Input], _work: &VertexWork, _options: &Options) {}
}

/// The `Shader` of any fragment entry point, or [`DepthOnly`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a fragment shader",
    label = "a draw ends with the `Shader` of a fragment entry point, or with `DepthOnly`",
    note = "`Draw` has no tessellation, geometry, task or mesh stage: test such a shader alone, with its `run` or `dispatch`"
)]
pub trait FragmentShader {
    #[doc(hidden)]
    const STAGE: Stage;
    #[doc(hidden)]
    fn shade_fragments(&self, _fragments: &Fragments, _options: &Options) {}
}

/// Stands for the fragment shader in a draw that has none, and so only writes depth and stencil.
#[derive(Clone, Copy, Debug, Default)]
pub struct DepthOnly;

impl FragmentShader for DepthOnly {
    const STAGE: Stage = Stage { source: &Source::new("`DepthOnly`", &[]), ports: Ok(&Ports::NONE) };

    fn shade_fragments(&self, fragments: &Fragments, options: &Options) {
        distribute(fragments.bands(), options.scalar_threads(), on_new_threads, &|jobs| {
            let mut scratch = fragments.scratch();
            jobs.for_each(|band| fragments.draw_band(band, &mut scratch, &mut |_| {}));
        });
    }
}

/// Implements [`VertexShader`], given the entry point's function or the reason why it can't be drawn with.
#[doc(hidden)]
#[macro_export]
macro_rules! __vertex_shader {
    ($shader:ty, $invocation:ty, $reason:literal $(,)?) => {
        impl $crate::generated::VertexShader for $shader {
            type Input = <$invocation as $crate::generated::Program>::Input;
            const STAGE: $crate::generated::Stage = $crate::generated::Stage::refused::<$invocation>($reason);
        }
    };
    ($shader:ty, $invocation:ty, $main:path) => {
        impl $crate::generated::VertexShader for $shader {
            type Input = <$invocation as $crate::generated::Program>::Input;
            const STAGE: $crate::generated::Stage = $crate::generated::Stage::of::<$invocation>();

            // Being inline, it is compiled only in a crate that draws.
            #[inline]
            fn shade_vertices(
                &self,
                _typed: &[Self::Input],
                _work: &$crate::generated::VertexWork,
                _options: &$crate::generated::Options,
            ) {
                $crate::generated::shade_vertices(self, $main, _typed, _work, _options)
            }
        }
    };
}

/// Likewise for [`FragmentShader`]. A last argument starts the shader's lanes code, or is its module if that is
/// compiled for each instruction set.
#[doc(hidden)]
#[macro_export]
macro_rules! __fragment_shader {
    ($shader:ty, $invocation:ty, $reason:literal $(,)?) => {
        impl $crate::generated::FragmentShader for $shader {
            const STAGE: $crate::generated::Stage = $crate::generated::Stage::refused::<$invocation>($reason);
        }
    };
    ($shader:ty, $invocation:ty, $main:path) => {
        $crate::__fragment_shader!(@ $shader, $invocation, |_shader, _fragments, _options| {
            $crate::generated::shade_fragments(_shader, $main, _fragments, _options)
        });
    };
    ($shader:ty, $invocation:ty, $main:path, $gang:ident) => {
        $crate::__fragment_shader!(@ $shader, $invocation, |_shader, _fragments, _options| {
            $crate::generated::lanes::with_widest!(shade_fragments(_shader, $main, $gang, _fragments, _options))
        });
    };
    ($shader:ty, $invocation:ty, $main:path, $start:path) => {
        $crate::__fragment_shader!(@ $shader, $invocation, |_shader, _fragments, _options| {
            let start = $crate::generated::lanes::if_optimized!($start as _);
            $crate::generated::lanes::shade_fragments(_shader, $main, start, _fragments, _options)
        });
    };
    (@ $shader:ty, $invocation:ty, |$this:ident, $fragments:ident, $options:ident| $shade:block) => {
        impl $crate::generated::FragmentShader for $shader {
            const STAGE: $crate::generated::Stage = $crate::generated::Stage::of::<$invocation>();

            #[inline]
            fn shade_fragments(&self, $fragments: &$crate::generated::Fragments, $options: &$crate::generated::Options) {
                let $this = self;
                $shade
            }
        }
    };
}

#[doc(hidden)]
pub fn shade_vertices<P: Connected>(
    shader: &P::Shader,
    main: impl Fn(&mut P) + Sync,
    typed: &[P::Input],
    work: &VertexWork,
    options: &Options,
) {
    let seed = options.chosen_shuffle();
    plan::<P>(Grid::Drawn { jobs: work.jobs(), invocations: 1, height: 1 }, options).execute(&|worker| {
        let invoker = Invoker::new(shader, &worker.memory, &main);
        let (input, output) = (RefCell::new(P::Input::default()), RefCell::new(P::Output::default()));
        worker.draw(&|ids| *output.borrow_mut() = invoker.run(input.take(), ids, false).0, &mut |job, run| {
            work.run_job(job, seed, &mut |index, group, inputs, outputs| {
                let mut own = typed.get(index as usize).cloned().unwrap_or_default();
                P::read_inputs(&mut own, inputs);
                input.replace(own);
                run(group);
                P::write_outputs(&output.borrow(), outputs);
            });
        });
    });
}

#[doc(hidden)]
pub fn shade_fragments<P: Connected>(
    shader: &P::Shader,
    main: impl Fn(&mut P) + Sync,
    fragments: &Fragments,
    options: &Options,
) {
    options.refuse_lanes(P::INFO.source);
    let grid = Grid::Drawn { jobs: fragments.bands(), invocations: 4, height: fragments.height() };
    quad_plan::<P>(grid, options).execute(&|worker| {
        let quad = QuadRunner::new(Invoker::new(shader, &worker.memory, &main));
        let mut scratch = fragments.scratch();
        worker.draw(&|ids| quad.invoke(ids), &mut |band, run| {
            fragments.draw_band(band, &mut scratch, &mut |queue| {
                for slot in 0..queue.count {
                    let id = queue.ids[slot];
                    four!(pixel => {
                        let is_helper = id.covered >> pixel & 1 == 0;
                        if !is_helper || P::INFO.together {
                            let mut input = P::Input::default();
                            P::read_inputs(&mut input, &mut queue.reader(0, 4 * slot + pixel));
                            quad.inputs[pixel].set(Some((input, is_helper)));
                        }
                    });
                    run(Group::Drawn(id));
                    four!(pixel => match quad.outputs[pixel].take() {
                        Some(output) => P::write_outputs(&output, &mut queue.writer(0, 4 * slot + pixel)),
                        None => queue.keep(slot, !(1 << pixel)),
                    });
                }
            });
        });
    });
}
