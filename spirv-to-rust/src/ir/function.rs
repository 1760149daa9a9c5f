//! Functions and their variables.

use super::{Arena, Body, Effects, Expr, Global, Id, InLanes, Location, Module, Op, Outline, Type};
use std::collections::BTreeSet;

#[derive(Clone, Debug)]
pub struct Function {
    /// As the module has it, mangled; may be empty.
    pub source_name: String,
    /// The name in generated code, set by `names::assign`.
    pub name: String,
    /// Set on a private copy of another function. These words say what it is for, such as the variables
    /// that its calls pass pointers into, and its `name` is the original's followed by them. A function
    /// that the compiler made up is private too, and has no words.
    pub specialized: Option<String>,
    pub params: Vec<Id<Local>>,
    pub result: Type,
    pub locals: Arena<Local>,
    pub body: Body,
    pub at: Location,
    /// The line of its closing brace. Set by `passes::source_scopes`.
    pub last_line: Option<u32>,
    /// Why the function is left out, with an empty body. Its callers are left out too.
    pub left_out: Option<String>,
    /// Set by `passes::summarize`.
    pub summary: Summary,
    /// The most calls that can lie between it and an entry point or a test. Set by `passes::outline`.
    pub depth: u32,
    /// It is one operation with its checks, and no function of the shader: see `passes::instrument::operations`.
    pub is_operation: bool,
    pub lanes: Option<InLanes>,
}

#[derive(Clone, Debug)]
pub struct Local {
    /// The name in the source; empty for a temporary. `names::locals` gives the printed one.
    pub source_name: String,
    /// The first and the last line on which the source can name it. Set by `passes::source_scopes`.
    pub scope: Option<(u32, u32)>,
    pub ty: Type,
    /// A parameter whose changes the caller sees. No two of a call's overlap.
    pub by_ref: bool,
    /// Whether anything writes it after its declaration. Set by `passes::declare`.
    pub mutable: bool,
    /// A variable that the source declares, as opposed to a value, which is always defined.
    pub is_variable: bool,
    /// A variable that glslang made to pass one argument of one call.
    pub is_argument: bool,
    /// A scalar operand of an operation on cooperative matrices, which must be the same in all invocations.
    pub must_be_uniform: bool,
    /// Decorated with `RelaxedPrecision`.
    pub relaxed: bool,
    /// Its operation may not be fused with another, as `NoContraction` says.
    pub is_precise: bool,
    /// It says which parts of another local are undefined.
    pub is_shadow: bool,
    /// See `ir::lanes`.
    pub is_varying: bool,
}

impl Local {
    pub fn temporary(ty: Type) -> Local {
        Local {
            source_name: String::new(),
            scope: None,
            ty,
            by_ref: false,
            mutable: false,
            is_variable: false,
            is_argument: false,
            must_be_uniform: false,
            relaxed: false,
            is_precise: false,
            is_shadow: false,
            is_varying: false,
        }
    }
}

/// What a function does, its callees included.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub callees: BTreeSet<Id<Function>>,
    /// The globals that it uses itself, also through paths.
    pub globals: BTreeSet<Id<Global>>,
    /// Uses a global, workgroup memory or a `StageOp`, and so needs the invocation.
    pub is_method: bool,
    /// Of its operations, and of its assignments to globals.
    pub effects: Effects,
    /// Reaches a group operation.
    pub waits: bool,
    /// Reaches a group operation that [tracks iterations](super::GroupKind::tracks_iterations).
    pub tracks_iterations: bool,
    /// May end the invocation.
    pub terminates: bool,
}

impl Function {
    /// A function without a name, parameters, a result or statements.
    pub fn new(at: Location) -> Function {
        Function {
            source_name: String::new(),
            name: String::new(),
            specialized: None,
            params: Vec::new(),
            result: Type::Void,
            locals: Arena::default(),
            body: Vec::new(),
            at,
            last_line: None,
            left_out: None,
            summary: Summary::default(),
            depth: 0,
            is_operation: false,
            lanes: None,
        }
    }

    /// What a fault calls it: its name in the source, without the types that glslang appends.
    pub fn label(&self) -> &str {
        let name = self.source_name.split('(').next().unwrap_or_default().trim_start_matches('@');
        if Outline::is_name(name) { name } else { &self.name }
    }

    /// Whether its calls are noted, so that a fault can list them.
    pub fn is_traced(&self) -> bool {
        self.summary.effects.may_fault && !self.is_operation
    }

    pub fn leave_out(&mut self, reason: String) {
        self.body.clear();
        self.left_out.get_or_insert(reason);
    }

    /// Adds a temporary and gives the expression that names it.
    pub fn temporary(&mut self, ty: Type) -> Expr {
        Expr::new(Op::Local(self.locals.add(Local::temporary(ty))), vec![], ty)
    }

    pub fn local(&self, id: Id<Local>) -> Expr {
        Expr { is_varying: self.locals[id].is_varying, ..Expr::new(Op::Local(id), vec![], self.locals[id].ty) }
    }

    /// How the source would spell a place, for a fault's message. Empty for a temporary.
    pub fn describe(&self, place: &Expr, module: &Module) -> String {
        let whole = || self.describe(&place.args[0], module);
        match (&place.op, place.args.first().map(|whole| whole.ty)) {
            (Op::Local(id), _) => self.locals[*id].source_name.clone(),
            (Op::Global(id), _) => module.globals[*id].label(),
            (Op::Constant(id), _) => module.constants[*id].source_name.clone(),
            (Op::Part(index), Some(ty)) => whole() + &module.types.describe_part(ty, *index),
            (Op::Index { name, .. }, _) => format!("{name}[]"),
            (Op::ImageOf, _) => whole(),
            _ => String::new(),
        }
    }

    /// For each parameter, whether it is `by_ref`.
    pub fn by_ref(&self) -> impl Iterator<Item = bool> {
        self.params.iter().map(|&param| self.locals[param].by_ref)
    }
}
