//! The checks, and what they need to know of a module.

use crate::error::{Error, ErrorKind, Result};
use std::collections::{BTreeMap, BTreeSet};

/// What switches a check on, besides its own name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Default,
    Strict,
    Pedantic,
}

macro_rules! checks {
    ($($(#[$doc:meta])+ $variant:ident: $name:literal, $level:ident;)+) => {
        /// A kind of mistake that a shader can make. The runtime's type of this name describes each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Check {
            $($(#[$doc])+ $variant,)+
        }

        impl Check {
            pub(crate) const ALL: &[Check] = &[$(Check::$variant),+];

            /// Its name for the macro and the tool, such as `buffer_race`.
            #[doc(hidden)]
            pub const fn name(self) -> &'static str {
                match self {
                    $(Check::$variant => $name,)+
                }
            }

            pub(crate) const fn level(self) -> Level {
                match self {
                    $(Check::$variant => Level::$level,)+
                }
            }
        }
    };
}

checks! {
    /// `OpUnreachable` is reached. On by default.
    Unreachable: "unreachable", Default;
    /// An assumption is false, or the shader breaks or aborts. On by default.
    Assertion: "assertion", Default;
    /// Invocations race on a storage buffer.
    BufferRace: "buffer_race", Strict;
    /// Local or workgroup memory is read before it is written.
    Uninitialized: "uninitialized", Strict;
    /// A texel outside its image is read or written.
    TexelRange: "texel_range", Strict;
    /// An operation's result is undefined for its operands.
    Undefined: "undefined", Strict;
    /// An operation makes a NaN or an infinity from finite operands.
    Nan: "nan", Strict;
    /// A loop runs for too many iterations.
    LoopLimit: "loop_limit", Strict;
    /// A device address is bad, or less aligned than its access says. On by default.
    DeviceAddress: "device_address", Default;
    /// An index is out of bounds. On by default.
    Bounds: "bounds", Default;
    /// A resource isn't bound. On by default.
    Unbound: "unbound", Default;
    /// A read-only buffer is written. On by default.
    ReadOnly: "read_only", Default;
    /// Invocations race on workgroup memory. On by default.
    WorkgroupRace: "workgroup_race", Default;
    /// Invocations wait at different barriers. On by default.
    BarrierDivergence: "barrier_divergence", Default;
    /// An atomic races with a plain access.
    AtomicRace: "atomic_race", Pedantic;
    /// An atomic load or store lacks a barrier.
    AtomicOrder: "atomic_order", Pedantic;
    /// Invocations race on a texel.
    ImageRace: "image_race", Pedantic;
    /// A barrier doesn't cover the memory that is handed over.
    MemorySemantics: "memory_semantics", Pedantic;
    /// Some invocations never reach a barrier, or do so in another iteration.
    NonUniformBarrier: "non_uniform_barrier", Pedantic;
    /// A value from an inactive lane is used.
    InactiveLane: "inactive_lane", Pedantic;
    /// A derivative lacks a part of its quad.
    DivergentDerivative: "divergent_derivative", Pedantic;
    /// The index of a descriptor isn't uniform, and lacks `NonUniform`.
    NonUniformIndex: "non_uniform_index", Pedantic;
    /// An output or a private global is used before it is written, or an output is left unwritten.
    UninitializedGlobal: "uninitialized_global", Pedantic;
    /// A variable of a loop's body is used before this iteration has written it.
    UninitializedInLoop: "uninitialized_in_loop", Pedantic;
    /// An operation makes a NaN from an infinity.
    NanFromInfinity: "nan_from_infinity", Pedantic;
    /// An integer remainder has a negative operand.
    NegativeRemainder: "negative_remainder", Pedantic;
    /// Variables at one binding have different buffers.
    BindingConflict: "binding_conflict", Pedantic;
    /// Not all invocations reach an operation on a cooperative matrix, or not with the same operands.
    NonUniformMatrix: "non_uniform_matrix", Pedantic;
    /// A ray isn't finite, has a bad tmin or has flags that exclude each other, or a hit kind is above 127.
    InvalidRay: "invalid_ray", Pedantic;
    /// A ray query is read or changed in the wrong state.
    RayQueryState: "ray_query_state", Pedantic;
    /// A hit group doesn't fit the geometry, or its shaders disagree about the hit attributes.
    HitGroupMismatch: "hit_group_mismatch", Pedantic;
    /// Two shaders of a pipeline disagree about a payload. On by default.
    RayPayload: "ray_payload", Default;
}

impl Check {
    /// The check with this [`name`](Self::name).
    #[doc(hidden)]
    pub fn named(name: &str) -> Result<Check> {
        Check::among(name, "checks", |_| true)
    }

    /// The same, among those that [`Translator::check`](crate::Translator::check) is for.
    #[doc(hidden)]
    pub fn opt_in_named(name: &str) -> Result<Check> {
        Check::among(name, "opt-in checks", |check| check.level() != Level::Default && check != Check::LoopLimit)
    }

    /// Whether only a ray-tracing pipeline has its faults, and so C never does.
    #[cfg(feature = "c")]
    pub(crate) fn is_of_pipelines(self) -> bool {
        matches!(self, Check::HitGroupMismatch | Check::RayPayload)
    }

    fn among(name: &str, what: &str, is_listed: fn(Check) -> bool) -> Result<Check> {
        let listed = || Check::ALL.iter().copied().filter(|&check| is_listed(check));
        listed().find(|check| check.name() == name).ok_or_else(|| {
            let names: Vec<_> = listed().map(|check| format!("`{}`", check.name())).collect();
            let name = crate::text::printable(name);
            Error::new(ErrorKind::Option, format!("unknown check `{name}`: the {what} are {}", names.join(", ")))
        })
    }
}

/// What the runtime's checks are told of one operation, besides where it stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SiteFacts {
    /// A bit for each component of a read whose value can't matter. With all four, the read never faults.
    pub discarded: u8,
    /// An index into a uniform buffer, which robust buffer access covers.
    pub is_in_buffer: bool,
    /// An atomic load or store that hands nothing over.
    pub needs_barrier: bool,
}

impl SiteFacts {
    pub const ALL_DISCARDED: u8 = 0b1111;

    /// Words for a name, such as `without zw`.
    pub fn describe_discarded(self) -> String {
        let components = "xyzw".chars().enumerate().filter(|(index, _)| self.discarded >> index & 1 == 1);
        match self.discarded {
            SiteFacts::ALL_DISCARDED => "unchecked".into(),
            _ => format!("without {}", String::from_iter(components.map(|(_, name)| name))),
        }
    }
}

/// The *places* that a module has, at which a fault can be allowed: lines, variables and functions.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// Of its functions, variables and fields.
    pub names: BTreeSet<String>,
    /// For each source file, the first and the last line of each run of lines that have code.
    pub lines: BTreeMap<u32, Vec<(u32, u32)>>,
    /// What the translation allows.
    pub allowed: Vec<(Check, String)>,
    /// Whether `assert_portable` can vary its arithmetic.
    pub varies_arithmetic: bool,
}

impl Outline {
    /// Whether a shading language could have this name, perhaps with the path of its module or its type.
    pub fn is_name(text: &str) -> bool {
        !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_$.:".contains(c))
    }
}
