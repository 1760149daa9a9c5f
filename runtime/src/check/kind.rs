//! The list of checks.

use std::fmt;

/// A kind of mistake that a shader can make. [`Options`](super::Options) switches each one.
///
/// Where a check is off, the shader goes on as its variant describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Check {
    /// An index or a buffer access out of bounds. On by default. When off, an index into a
    /// variable is clamped, a read past a buffer gives zero and a write is dropped.
    Bounds,
    /// The use of a resource that isn't bound, or doesn't fit its declaration. On by default.
    /// When off, reads give zero and writes are dropped.
    Unbound,
    /// A device address that is null, dangling, or outside its buffer, or a cooperative matrix that is
    /// misaligned. On by default. When off, reads outside give zero and writes there are dropped.
    DeviceAddress,
    /// A write to a buffer that is declared read-only. On by default.
    ReadOnly,
    /// Reaching `OpUnreachable`. On by default.
    Unreachable,
    /// Two invocations access workgroup memory, one of them writes, and no barrier stands
    /// between. On by default.
    WorkgroupRace,
    /// Invocations of one workgroup wait at different barriers. On by default. When off, the
    /// barriers count as one.
    BarrierDivergence,
    /// `DebugBreak`, or `OpAssumeTrueKHR` of a false condition. On by default.
    Assertion,
    /// A race on a storage buffer within one dispatch. Opt-in.
    BufferRace,
    /// A read of a local variable or of workgroup memory that was never written. Opt-in. When
    /// off, the read gives zero. Local variables need the macro option `checks(uninitialized)`.
    Uninitialized,
    /// A texel outside its image. Opt-in. When off, a read gives zero and a write is dropped.
    TexelRange,
    /// An operation whose result the specification leaves undefined, such as a division by zero.
    /// Opt-in, with the macro option `checks(undefined)`.
    Undefined,
    /// The first operation that makes a NaN or an infinity from finite operands. Opt-in, with the
    /// macro option `checks(nan)`.
    Nan,
    /// A loop that runs longer than a limit. Opt-in, with the macro option `loop_limit = N`.
    LoopLimit,
    /// An atomic and a plain access to the same memory that nothing orders. This check and those
    /// up to `HitGroupMismatch` are part of the macro option `pedantic`.
    AtomicRace,
    /// An atomic load or store that hands nothing over, and that no barrier orders against a write by
    /// another invocation of the workgroup.
    AtomicOrder,
    /// A race on a texel within one run.
    ImageRace,
    /// Accesses are ordered only by barriers or atomics whose semantics or scope don't cover their memory.
    MemorySemantics,
    /// Some invocations of a workgroup never reach a barrier, or reach it in another iteration of a loop.
    NonUniformBarrier,
    /// The use of a value that came from an inactive lane, or from outside the subgroup. When off, that
    /// value is zero.
    InactiveLane,
    /// A derivative or an implicit level of detail for which a part of the quad is missing. When off, a
    /// difference to a missing pixel is zero.
    DivergentDerivative,
    /// An index into an array of descriptors that differs between invocations, and lacks `NonUniform`.
    NonUniformIndex,
    /// The use of an output or a private global that was never written, or an output that is left
    /// unwritten. When off, they are zero.
    UninitializedGlobal,
    /// The use of a variable that is declared in a loop, and wasn't written in this iteration. When off, it
    /// keeps its value.
    UninitializedInLoop,
    /// An operation that makes a NaN from an infinity, such as `inf - inf` or `0.0 * inf`.
    NanFromInfinity,
    /// An integer remainder with a negative operand, which is undefined without `maintenance8`.
    NegativeRemainder,
    /// Variables that share a set and a binding are bound to different buffers.
    BindingConflict,
    /// An operation on a cooperative matrix that not all invocations of its scope reach together, or not with the
    /// same pointer, stride or scalar. When off, each invocation does it for the elements that it holds.
    NonUniformMatrix,
    /// A ray that Vulkan forbids: one that isn't finite, whose tmin is negative or above its tmax, or whose flags
    /// exclude each other. Also a hit kind above 127. When off, a ray without any point misses.
    InvalidRay,
    /// A ray query that is read or changed in a state that doesn't allow it. When off, a read gives zero and a change
    /// is dropped.
    RayQueryState,
    /// A hit group that has an intersection shader for triangles or none for boxes, or whose shaders disagree about the
    /// hit attributes. When off, a box without an intersection shader is missed.
    HitGroupMismatch,
    /// A payload or callable data whose structure differs between two shaders of a pipeline. On by
    /// default. When off, the shaders share their bytes, and what is missing is zero.
    RayPayload,
    /// Rays or callables that are nested deeper than the pipeline allows. It can't be switched off.
    RayRecursion,
}

impl Check {
    pub(crate) const DEFAULTS: [Check; 10] = [
        Check::Bounds,
        Check::Unbound,
        Check::DeviceAddress,
        Check::ReadOnly,
        Check::Unreachable,
        Check::WorkgroupRace,
        Check::BarrierDivergence,
        Check::Assertion,
        Check::RayPayload,
        Check::RayRecursion,
    ];

    pub(crate) const STRICT: [Check; 5] =
        [Check::BufferRace, Check::Uninitialized, Check::TexelRange, Check::Undefined, Check::Nan];

    /// What `pedantic` adds to `strict`.
    pub(crate) const PEDANTIC: [Check; 17] = [
        Check::AtomicRace,
        Check::AtomicOrder,
        Check::ImageRace,
        Check::MemorySemantics,
        Check::NonUniformBarrier,
        Check::InactiveLane,
        Check::DivergentDerivative,
        Check::NonUniformIndex,
        Check::UninitializedGlobal,
        Check::UninitializedInLoop,
        Check::NanFromInfinity,
        Check::NegativeRemainder,
        Check::BindingConflict,
        Check::NonUniformMatrix,
        Check::InvalidRay,
        Check::RayQueryState,
        Check::HitGroupMismatch,
    ];

    pub(crate) const fn bit(self) -> u64 {
        1 << self as u32
    }

    pub(crate) const fn bits(checks: &[Check]) -> u64 {
        let (mut bits, mut i) = (0, 0);
        while i < checks.len() {
            bits |= checks[i].bit();
            i += 1;
        }
        bits
    }

    /// The word that joins the check's name to a variable's in a report.
    pub(crate) fn preposition(self) -> &'static str {
        match self {
            Check::Unbound | Check::ReadOnly | Check::RayQueryState | Check::RayPayload => "",
            Check::WorkgroupRace | Check::BufferRace | Check::ImageRace | Check::AtomicRace => " on",
            Check::AtomicOrder | Check::BindingConflict => " on",
            Check::MemorySemantics => " for",
            Check::NonUniformIndex | Check::InvalidRay => " into",
            Check::Uninitialized | Check::UninitializedGlobal | Check::UninitializedInLoop => " of",
            _ => " in",
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Check::Bounds => "index out of bounds",
            Check::Unbound => "unbound resource",
            Check::DeviceAddress => "bad device address",
            Check::ReadOnly => "write to read-only memory",
            Check::Unreachable => "unreachable code",
            Check::WorkgroupRace => "workgroup memory race",
            Check::BarrierDivergence => "divergent barrier",
            Check::Assertion => "failed assertion",
            Check::BufferRace => "buffer race",
            Check::Uninitialized => "uninitialized read",
            Check::TexelRange => "texel out of range",
            Check::Undefined => "undefined result",
            Check::Nan => "NaN or infinity",
            Check::LoopLimit => "loop limit exceeded",
            Check::AtomicRace => "race with an atomic",
            Check::AtomicOrder => "unordered atomics",
            Check::ImageRace => "image race",
            Check::MemorySemantics => "missing memory barrier",
            Check::NonUniformBarrier => "non-uniform barrier",
            Check::InactiveLane => "value from an inactive lane",
            Check::DivergentDerivative => "divergent derivative",
            Check::NonUniformIndex => "non-uniform index",
            Check::UninitializedGlobal => "uninitialized use",
            Check::UninitializedInLoop => "stale read",
            Check::NanFromInfinity => "NaN from an infinity",
            Check::NegativeRemainder => "remainder of a negative number",
            Check::BindingConflict => "conflicting bindings",
            Check::NonUniformMatrix => "non-uniform matrix operation",
            Check::InvalidRay => "invalid ray",
            Check::RayQueryState => "misused ray query",
            Check::HitGroupMismatch => "mismatched hit group",
            Check::RayPayload => "mismatched payload",
            Check::RayRecursion => "recursion limit exceeded",
        })
    }
}
