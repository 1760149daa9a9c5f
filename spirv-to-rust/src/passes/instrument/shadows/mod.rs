//! Follows values that are undefined, and finds their uses.
//!
//! A local that may hold such a value gets a *shadow* of its own type, with 1 in each scalar that
//! is undefined. Copying an undefined value is no fault, and copies its shadow: compilers load a whole
//! vector to take two components, and copy `out` arguments back whether or not they were written.
//! Any other use of a scalar, a vector or a matrix is checked.
//!
//! Signatures are API. So a call that must pass shadows goes to a private *variant* of the callee,
//! which has a parameter for the shadow of each parameter and of a struct or array result.
//!
//! The pass runs once for each [`Origin`] that is checked.

mod globals;
mod inactive_lanes;
mod loop_variables;
mod parts;
mod survey;
mod track;

use crate::ir::{Builtin, Check, Expr, Function, Global, Id, Module, Op, Type};
use std::collections::{BTreeMap, HashMap, HashSet};

/// Where undefined values come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A subgroup operation that reads an inactive lane. Arithmetic passes such a value on: see [`inactive_lanes`].
    InactiveLane,
    /// A local variable that nothing has written.
    Local,
    /// The same within one iteration, for a variable that is declared in a loop.
    LoopVariable,
    /// An output or a private global that nothing has written.
    Global,
}

impl Origin {
    pub const ALL: [Origin; 4] = [Origin::InactiveLane, Origin::Local, Origin::LoopVariable, Origin::Global];

    pub fn check(self) -> Check {
        match self {
            Origin::InactiveLane => Check::InactiveLane,
            Origin::Local => Check::Uninitialized,
            Origin::LoopVariable => Check::UninitializedInLoop,
            Origin::Global => Check::UninitializedGlobal,
        }
    }

    /// What is wrong with such a value, which the message calls `it`.
    fn problem(self, it: &str) -> String {
        match self {
            Origin::InactiveLane => {
                format!("a subgroup operation has read {it} from a lane that is inactive or missing")
            }
            Origin::Local | Origin::Global => format!("nothing has written {it}"),
            Origin::LoopVariable => format!("nothing has written {it} in this iteration of the loop"),
        }
    }

    /// The last word of a variant's name.
    fn word(self) -> &'static str {
        match self {
            Origin::InactiveLane => "inactive",
            Origin::Local | Origin::Global => "unset",
            Origin::LoopVariable => "stale",
        }
    }
}

/// What the pass knows of the whole module.
struct Context {
    origin: Origin,
    /// For each function that is called with shadows, its variant that takes them.
    variants: HashMap<Id<Function>, Id<Function>>,
    /// The shadow of each global that has one.
    globals: BTreeMap<Id<Global>, Id<Global>>,
    /// The functions whose results and references may be undefined, whatever they are given.
    producers: HashSet<Id<Function>>,
}

pub fn run(module: &mut Module, origin: Origin) {
    let mut context = Context {
        origin,
        variants: HashMap::new(),
        globals: if origin == Origin::Global { globals::add_shadows(module) } else { BTreeMap::new() },
        producers: if origin == Origin::InactiveLane { inactive_lanes::producers(module) } else { HashSet::new() },
    };
    // Callers first, so that a function is still untouched when its variant is made.
    let mut callers_first = Vec::new();
    for id in module.callees_first.clone().into_iter().rev() {
        for (id, has_shadow_params) in [(id, false)].into_iter().chain(context.variants.get(&id).map(|&it| (it, true)))
        {
            callers_first.push(id);
            let mut function = std::mem::replace(&mut module.functions[id], Function::new(Default::default()));
            track::add(&mut function, has_shadow_params, module, &mut context);
            module.functions[id] = function;
        }
    }
    module.callees_first = callers_first.into_iter().rev().collect();
    globals::check_outputs(module, &context.globals);
}

impl Context {
    fn variant_of(&mut self, id: Id<Function>, module: &mut Module) -> Id<Function> {
        *self.variants.entry(id).or_insert_with(|| {
            let original = &module.functions[id];
            let specialized = format!("{} {}", original.specialized.as_deref().unwrap_or("maybe"), self.origin.word());
            module.functions.add(Function { specialized: Some(specialized), ..original.clone() })
        })
    }

    /// Whether a result of this type may leave a function undefined. Of a struct or an array, the other parts
    /// may be all that is used.
    fn returns_shadow(&self, ty: Type, module: &Module) -> bool {
        is_aggregate(ty, module) || self.origin == Origin::InactiveLane && is_data(ty, module)
    }

    /// Whether an undefined operand makes the result undefined, and is no use.
    fn passes_on(&self, operation: &Expr, position: usize) -> bool {
        copies(&operation.op, position)
            || self.origin == Origin::InactiveLane && inactive_lanes::passes_on(operation, position)
    }

    /// Visits the innermost expressions from which `value` may get undefined parts.
    fn sources<'a>(&self, value: &'a Expr, visit: &mut dyn FnMut(&'a Expr)) {
        let passed: Vec<_> = (0..value.args.len()).filter(|&position| self.passes_on(value, position)).collect();
        if passed.is_empty() || matches!(value.op, Op::Group(_)) {
            visit(value);
        }
        passed.into_iter().for_each(|position| self.sources(&value.args[position], visit));
    }
}

/// Whether values of the type can have a shadow.
fn is_data(ty: Type, module: &Module) -> bool {
    ty != Type::Void && !module.types.has_handle(ty)
}

fn is_aggregate(ty: Type, module: &Module) -> bool {
    matches!(ty, Type::Struct(_) | Type::Array(_)) && is_data(ty, module)
}

/// Whether the operation only moves this operand, or parts of it, into its result.
#[deny(clippy::wildcard_enum_match_arm)]
fn copies(op: &Op, position: usize) -> bool {
    match op {
        Op::Part(_) | Op::Swizzle(_) | Op::Construct | Op::Splat | Op::Extend => true,
        Op::Index { .. } => position == 0,
        Op::Select | Op::Conditional | Op::Builtin(Builtin::Select) => position > 0,
        Op::Literal(_) | Op::Zero | Op::Constant(_) | Op::Local(_) | Op::Global(_) | Op::LoopLimit(_) => false,
        Op::Negate | Op::Not | Op::Binary(_) | Op::Convert | Op::Bitcast | Op::Builtin(_) | Op::Call(..) => false,
        Op::Memory { .. } | Op::Workgroup | Op::Device | Op::MemoryBarrier(_) | Op::Group(_) | Op::Stage(..) => false,
        Op::Image(_) | Op::Combine | Op::ImageOf | Op::CancellationPoint | Op::Lanes(_) => false,
        Op::Report { .. } | Op::WriteToReadOnly { .. } | Op::Print { .. } | Op::Cover(_) | Op::Checked(_) => false,
        Op::Trace(..) | Op::Ray(_) => false,
    }
}
