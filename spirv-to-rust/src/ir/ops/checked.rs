//! What the functions that stand for one checked operation are made of: see `passes::instrument::operations`.

use crate::ir::{Check, Function, Id, Location};

/// One place in the shader that calls such a function. The call passes its index in `Module::operations`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Operation {
    pub at: Location,
    pub function: Id<Function>,
    /// The variable that the result goes into. It may be empty.
    pub variable: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CheckedOp {
    /// As `Op::Report`, but the first operand is the index of the operation that faults.
    Report { check: Check, message: Box<str> },
    /// Whether `assert_portable` varies the operation with this index now. The other three have an effect only
    /// then, and in C never.
    IsVaried,
    /// Whether the device fuses a product with a sum, or else splits an `fma`.
    Fuses,
    /// `[floats]`, with zeros for subnormals if the device flushes them.
    Flush,
    /// `[result, the operand that its error depends on]`, as far off as the device has it.
    Approximate(Approximation),
}

/// A row of Vulkan's table "Precision of Individual Operations". Generated code spells these out, so they have
/// the runtime's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approximation {
    Quotient,
    Root,
    InverseRoot,
    UnitVector,
    Exponential,
    Logarithm,
    Power,
    Sine,
    Arctangent,
}
