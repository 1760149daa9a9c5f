//! The IR as text, for people and for the tests of passes.
//!
//! ```text
//! fn scale(x: f32, sum: &f32) -> f32 {    // `sum` is passed by reference
//!     var y: f32;                         // a variable that has no `let` yet
//!     %3: f32 = x * @gain;                // a temporary, and a global
//!     L1: loop {
//!         if %3 > 1.0 { exit L1; }
//!         y = call other(convert<f32>(load<u32>("cells[]", @cells, 0u)));
//!     }
//!     return y;
//! }
//! ```
//!
//! An operation shows its type in `<…>` unless that is void or the type of its first operand.

use crate::ir::{
    Expr, Function, Id, LaneOp, Local, MemoryOp, Module, Op, Scalar, Stmt, StmtKind, Type, Types, walk_exprs,
    walk_stmts,
};
use crate::names::{snake_case, type_name};
use std::collections::{BTreeSet, HashMap};

pub fn module(module: &Module) -> String {
    let types = &module.types;
    let structs = types.structs.iter().map(|(id, item)| {
        let field =
            |(index, field): (u32, &crate::ir::Field)| format!("{}: {}", item.field_label(index), ty(field.ty, types));
        let fields: Vec<_> = (0..).zip(&item.fields).map(field).collect();
        format!("struct {} {{ {} }}\n", ty(Type::Struct(id), types), fields.join(", "))
    });
    let outside = Function::new(Default::default());
    let constants = module.constants.iter().map(|(id, constant)| {
        let value = Printer::new(&outside, module).expr(&constant.value);
        format!("const ${}: {} = {value};\n", id.index(), ty(constant.value.ty, types))
    });
    let globals = module.globals.values().map(|global| {
        format!("{} @{}: {};\n", format!("{:?}", global.space).to_lowercase(), global.label(), ty(global.ty, types))
    });
    let functions = module.functions.values().map(|it| format!("\n{}", function(it, module)));
    structs.chain(constants).chain(globals).chain(functions).collect()
}

pub fn function(function: &Function, module: &Module) -> String {
    let mut printer = Printer::new(function, module);
    printer.function();
    printer.text
}

pub fn ty(ty: Type, types: &Types) -> String {
    match ty {
        Type::Array(id) => match types.arrays[id].length {
            Some(length) => format!("[{}; {length}]", self::ty(types.arrays[id].element, types)),
            None => format!("[{}]", self::ty(types.arrays[id].element, types)),
        },
        Type::Struct(id) if types.structs[id].source_name.is_empty() => format!("Struct{}", id.index()),
        Type::Struct(id) => types.structs[id].source_name.clone(),
        _ => type_name(ty, types),
    }
}

fn function_name(function: &Function) -> String {
    let name = function.source_name.split('(').next().unwrap_or_default();
    let name = if name.is_empty() { format!("at_word_{}", function.at.word) } else { name.into() };
    let copy = function.specialized.iter().map(|purpose| snake_case(purpose));
    [name].into_iter().chain(copy).chain(function.lanes.map(|_| "lanes".into())).collect::<Vec<_>>().join("_")
}

/// The name of an enum's variant in snake case, without its fields.
fn variant(value: impl std::fmt::Debug) -> String {
    snake_case(format!("{value:?}").split(['(', ' ']).next().unwrap_or_default())
}

struct Printer<'a> {
    function: &'a Function,
    module: &'a Module,
    /// How many locals have each name.
    name_counts: HashMap<&'a str, usize>,
    /// The locals whose type has been shown.
    introduced: BTreeSet<Id<Local>>,
    text: String,
    depth: usize,
}

impl<'a> Printer<'a> {
    fn new(function: &'a Function, module: &'a Module) -> Printer<'a> {
        let mut name_counts = HashMap::new();
        function.locals.values().for_each(|local| *name_counts.entry(&*local.source_name).or_default() += 1);
        Printer { function, module, name_counts, introduced: BTreeSet::new(), text: String::new(), depth: 0 }
    }

    fn line(&mut self, text: &str) {
        self.text += &format!("{}{text}\n", "    ".repeat(self.depth));
    }

    fn ty(&self, of: Type) -> String {
        ty(of, &self.module.types)
    }

    fn local(&self, id: Id<Local>) -> String {
        match self.function.locals.values().nth(id.index()).map_or("", |local| &local.source_name) {
            name if !name.is_empty() && self.name_counts[name] == 1 => name.into(),
            name => format!("{name}%{}", id.index()),
        }
    }

    /// `name: type`.
    fn introduce(&mut self, id: Id<Local>) -> String {
        self.introduced.insert(id);
        let local = &self.function.locals[id];
        let (by_ref, varying) = (if local.by_ref { "&" } else { "" }, if local.is_varying { "varying " } else { "" });
        format!("{}: {by_ref}{varying}{}", self.local(id), self.ty(local.ty))
    }

    fn function(&mut self) {
        let function = self.function;
        let params: Vec<_> = function.params.iter().map(|&id| self.introduce(id)).collect();
        let varying = if function.lanes.is_some_and(|lanes| lanes.result_varies) { "varying " } else { "" };
        let result = match function.result {
            Type::Void => String::new(),
            result => format!(" -> {varying}{}", self.ty(result)),
        };
        self.line(&format!("fn {}({}){result} {{", function_name(function), params.join(", ")));
        self.depth += 1;
        function.left_out.iter().for_each(|reason| self.line(&format!("// Left out: {reason}")));
        let mut undeclared = BTreeSet::new();
        walk_exprs(&function.body, &mut |expr| undeclared.extend(expr.as_local()));
        walk_stmts(&function.body, &mut |stmt| {
            if let StmtKind::Let(local, _) = stmt.kind {
                undeclared.remove(&local);
                self.introduced.insert(local);
            }
        });
        for id in undeclared.into_iter().filter(|id| function.locals[*id].is_variable) {
            let declaration = self.introduce(id);
            self.line(&format!("var {declaration};"));
        }
        function.body.iter().for_each(|stmt| self.stmt(stmt));
        self.depth -= 1;
        self.line("}");
    }

    /// `head`, and then the body one level deeper. The caller closes it.
    fn nested(&mut self, head: &str, body: &[Stmt]) {
        self.line(head);
        self.depth += 1;
        body.iter().for_each(|stmt| self.stmt(stmt));
        self.depth -= 1;
    }

    fn stmt(&mut self, stmt: &Stmt) {
        let source = stmt.at.source_line().map_or(String::new(), |(_, line)| format!("  // line {line}"));
        let simple = match &stmt.kind {
            StmtKind::Let(local, value) => format!("let {} = {}", self.introduce(*local), self.expr(value)),
            StmtKind::Assign(place, value) => match place.as_local().filter(|id| !self.introduced.contains(id)) {
                Some(local) => format!("{} = {}", self.introduce(local), self.expr(value)),
                None => format!("{} = {}", self.expr(place), self.expr(value)),
            },
            StmtKind::Eval(value) => self.expr(value),
            StmtKind::Exit(label) => format!("exit L{}", label.0),
            StmtKind::Continue(label) => format!("continue L{}", label.0),
            StmtKind::Return(None) => "return".into(),
            StmtKind::Return(Some(value)) => format!("return {}", self.expr(value)),
            StmtKind::If { condition, then, otherwise } => {
                self.nested(&format!("if {} {{{source}", self.expr(condition)), then);
                if !otherwise.is_empty() {
                    self.nested("} else {", otherwise);
                }
                return self.line("}");
            }
            StmtKind::Switch { selector, cases, default } => {
                self.line(&format!("switch {} {{{source}", self.expr(selector)));
                cases.iter().for_each(|case| self.nested(&format!("case {:?}:", case.values), &case.body));
                self.nested("default:", default);
                return self.line("}");
            }
            StmtKind::Loop { label, condition, body } => {
                let head = condition.as_ref().map_or("loop".into(), |it| format!("while {}", self.expr(it)));
                self.nested(&format!("L{}: {head} {{{source}", label.0), body);
                return self.line("}");
            }
            StmtKind::Block { label, body } => {
                self.nested(&format!("L{}: {{", label.0), body);
                return self.line("}");
            }
        };
        self.line(&format!("{simple};{source}"));
    }

    /// Every operator inside another gets parentheses, so that no precedence has to be known.
    fn operand(&self, expr: &Expr) -> String {
        let is_infix = matches!(expr.op, Op::Binary(_) | Op::Conditional);
        if is_infix { format!("({})", self.expr(expr)) } else { self.expr(expr) }
    }

    fn expr(&self, expr: &Expr) -> String {
        // The validator shows invalid expressions too, which may lack an operand.
        let operand = |index: usize| expr.args.get(index).map_or("?".into(), |arg| self.operand(arg));
        let mut settings = Vec::new();
        let name = match &expr.op {
            Op::Literal(bits) => return self.literal(*bits, expr.ty),
            Op::Constant(id) => return format!("${}", id.index()),
            Op::Local(id) => return self.local(*id),
            Op::Global(id) => return format!("@{}", self.module.globals[*id].label()),
            Op::Part(index) => match expr.args.first().map(|whole| whole.ty) {
                Some(whole @ Type::Struct(id)) if self.module.types.part(whole, *index).is_some() => {
                    return format!("{}.{}", operand(0), self.module.types.structs[id].field_label(*index));
                }
                _ => return format!("{}.{index}", operand(0)),
            },
            Op::Index { .. } => return format!("{}[{}]", operand(0), self.list(expr.args.get(1..), vec![])),
            Op::Swizzle(components) => {
                return format!(
                    "{}.{}",
                    operand(0),
                    String::from_iter(components.iter().flat_map(|&it| "xyzw".chars().nth(it.into())))
                );
            }
            Op::Negate => return format!("-{}", operand(0)),
            Op::Not => return format!("!{}", operand(0)),
            Op::Binary(op) => return format!("{} {} {}", operand(0), op.symbol(), operand(1)),
            Op::Conditional => return format!("{} ? {} : {}", operand(0), operand(1), operand(2)),
            Op::Call(id, _) => {
                return format!(
                    "call {}({})",
                    function_name(&self.module.functions[*id]),
                    self.list(Some(&expr.args), vec![])
                );
            }
            Op::Builtin(builtin) | Op::Lanes(LaneOp::Builtin(builtin)) => builtin.name().into(),
            Op::Memory { op, path, .. } | Op::Lanes(LaneOp::Access { op, path, .. }) => {
                settings.push(format!("{:?}", self.module.paths[*path].name));
                if let MemoryOp::Atomic(atomic) = op { format!("atomic_{}", variant(atomic)) } else { variant(op) }
            }
            Op::Image(image) => {
                settings.push(format!("{:?}", image.operands));
                format!("image_{}", snake_case(&format!("{:?}", image.action)))
            }
            Op::Group(group) => {
                settings.extend(
                    (group.step.order != 0).then(|| format!("step {} at depth {}", group.step.order, group.step.depth)),
                );
                settings.extend(group.fold.map(variant));
                group.kind.name().into()
            }
            Op::Stage(op, _) => op.name().into(),
            Op::Ray(op) => op.action.name().into(),
            Op::Report { check, variable, .. } => {
                settings.extend([variant(check), format!("{variable:?}")]);
                "report".into()
            }
            Op::Checked(op) => variant(op),
            Op::Cover(line) => return format!("cover({line})"),
            Op::Trace(event, _) => variant(event),
            Op::Lanes(op) => variant(op),
            op => variant(op),
        };
        let is_implied = expr.ty == Type::Void || expr.args.first().is_some_and(|first| first.ty == expr.ty);
        let ty = if is_implied { String::new() } else { format!("<{}>", self.ty(expr.ty)) };
        format!("{name}{ty}({})", self.list(Some(&expr.args), settings))
    }

    fn list(&self, args: Option<&[Expr]>, mut items: Vec<String>) -> String {
        items.extend(args.into_iter().flatten().map(|arg| self.expr(arg)));
        items.join(", ")
    }

    fn literal(&self, bits: u64, ty: Type) -> String {
        let digits = match ty {
            Type::BOOL => return (bits != 0).to_string(),
            Type::F32 => return format!("{:?}", f32::from_bits(bits as u32)),
            Type::U32 => return format!("{bits}u"),
            Type::Scalar(Scalar::Float(kind)) => format!("{:?}", kind.decode(bits)),
            Type::Scalar(scalar @ Scalar::Int(_)) => scalar.sign_extend(bits).to_string(),
            _ => bits.to_string(),
        };
        if ty == Type::I32 { digits } else { format!("{digits}_{}", self.ty(ty)) }
    }
}

/// One expression of a function.
pub fn expr(expr: &Expr, function: &Function, module: &Module) -> String {
    Printer::new(function, module).expr(expr)
}
