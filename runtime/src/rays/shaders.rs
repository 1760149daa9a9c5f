//! The shaders of a pipeline: what generated code implements for them, and how their types are hidden.

use std::fmt;
use std::sync::Arc;

use super::entry::Entry;
use super::exchange::{Answer, RayData, ShaderCall};
use crate::exec::Info;
use crate::exec::ids::Ids;
use crate::exec::program::{Invoker, Program, frame_bytes};
use crate::memory::Workgroup;

macro_rules! stages {
    ($($name:ident: $stage:literal, $message:literal;)+) => {$(
        #[doc = concat!("The `Shader` of any ", $stage, " entry point.")]
        #[diagnostic::on_unimplemented(
            message = $message,
            note = "a ray shader needs the option `enable(ray_tracing)` in its include_shader!"
        )]
        pub trait $name {
            #[doc(hidden)]
            fn bound(&self) -> BoundShader;
        }
    )+};
}

stages! {
    RayGenerationShader: "ray generation", "`{Self}` is not a ray generation shader";
    IntersectionShader: "intersection", "`{Self}` is not an intersection shader";
    AnyHitShader: "any-hit", "`{Self}` is not an any-hit shader";
    ClosestHitShader: "closest-hit", "`{Self}` is not a closest-hit shader";
    MissShader: "miss", "`{Self}` is not a miss shader";
    CallableShader: "callable", "`{Self}` is not a callable shader";
}

/// Implements one of those traits. A last argument says why the entry point was left out.
#[doc(hidden)]
#[macro_export]
macro_rules! __ray_shader {
    ($stage:ident, $shader:ty, $invocation:ty $(,)?) => {
        impl $crate::generated::$stage for $shader {
            // Being inline, it is compiled only in a crate that makes a pipeline.
            #[inline]
            fn bound(&self) -> $crate::generated::BoundShader {
                $crate::generated::BoundShader::new::<$invocation>(self)
            }
        }
    };
    ($stage:ident, $shader:ty, $invocation:ty, $reason:literal $(,)?) => {
        impl $crate::generated::$stage for $shader {
            #[track_caller]
            fn bound(&self) -> $crate::generated::BoundShader {
                ::core::panic!("{}", $reason)
            }
        }
    };
}

/// The `Invocation` of a ray stage.
#[doc(hidden)]
pub trait RayProgram: Program + 'static {
    const MAIN: fn(&mut Self);
    /// The incoming payload or callable data, if the shader uses it.
    const PAYLOAD: Option<&'static RayData> = None;
    /// Likewise the attributes that a hit shader is given.
    const ATTRIBUTES: Option<&'static RayData> = None;

    fn read_call(input: &mut Self::Input, call: &ShaderCall);

    fn write_answer(output: &Self::Output, answer: &mut Answer);
}

/// What a pipeline knows of a shader before it runs.
pub(super) struct Facts {
    pub(super) info: &'static Info,
    pub(super) frame_bytes: usize,
    pub(super) payload: Option<&'static RayData>,
    pub(super) attributes: Option<&'static RayData>,
}

/// A copy of a `Shader`, with all that is bound to it.
#[derive(Clone)]
pub struct BoundShader {
    pub(super) facts: &'static Facts,
    pub(super) bindings: Arc<dyn Bindings>,
}

#[doc(hidden)]
impl BoundShader {
    pub fn new<P: RayProgram>(shader: &P::Shader) -> Self {
        let facts = &const {
            Facts { info: P::INFO, frame_bytes: frame_bytes::<P>(), payload: P::PAYLOAD, attributes: P::ATTRIBUTES }
        };
        Self { facts, bindings: Arc::new(Typed::<P>(shader.clone())) }
    }
}

impl fmt::Debug for BoundShader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` of {}", self.facts.info.name, self.facts.info.source.name)
    }
}

/// Makes invocations of one shader, on one thread.
pub(super) type Starter = Box<dyn Fn(&ShaderCall, &Ids) -> Box<dyn Started>>;

pub(super) trait Bindings: Send + Sync {
    fn declare_resources(&self);
    fn starter(&self, memory: &Workgroup) -> Starter;
}

struct Typed<P: Program>(P::Shader);

impl<P: RayProgram> Bindings for Typed<P> {
    fn declare_resources(&self) {
        P::declare_resources(&self.0);
    }

    fn starter(&self, memory: &Workgroup) -> Starter {
        let invoker = Invoker::new(&self.0, memory, P::MAIN);
        Box::new(move |call, ids| {
            let mut input = P::Input::default();
            P::read_call(&mut input, call);
            Box::new(invoker.start(input, ids, false))
        })
    }
}

pub(super) trait Started {
    fn entry(&mut self) -> Entry<'_>;
    fn answer(self: Box<Self>, answer: &mut Answer);
}

impl<P: RayProgram> Started for P {
    fn entry(&mut self) -> Entry<'_> {
        Entry::new(P::MAIN, self)
    }

    fn answer(self: Box<Self>, answer: &mut Answer) {
        P::write_answer(&self.finish().0, answer);
    }
}
