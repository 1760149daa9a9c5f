//! Expressions. Only this file knows Rust's precedence.

use super::function::{FunctionPrinter, is_shared};
use super::{call, string};
use crate::emit::code::{Code, code};
use crate::ir::{Binary, Builtin, Expr, Function, GroupScope, LaneOp, Location, MemoryOp, Op, Scalar, Signature, Type};

/// From the loosest to the tightest. A cast is put lowest so that it gets parentheses beside any
/// operator: `a as u32 < b` doesn't parse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    /// An `if`, or a struct literal.
    Braces,
    Cast,
    OrElse,
    AndThen,
    Comparison,
    /// Bitwise operators and shifts, whose order few readers know.
    Bits,
    Sum,
    Product,
    Prefix,
    Postfix,
}
use Precedence::*;

pub struct Printed {
    pub code: Code,
    pub precedence: Precedence,
}

impl Printed {
    pub fn new(code: impl Into<Code>, precedence: Precedence) -> Printed {
        Printed { code: code.into(), precedence }
    }

    /// The code, in parentheses if it binds less tightly than `needed`.
    pub fn at_least(self, needed: Precedence) -> Code {
        if self.precedence < needed { code!["(", self.code, ")"] } else { self.code }
    }

    pub fn method(self, name: &str, args: Vec<Code>) -> Printed {
        Printed::new(code![self.at_least(Postfix), call(format!(".{name}"), args)], Postfix)
    }

    /// `self op right`, for an operator of Rust's.
    pub fn infix(self, op: Binary, right: Printed) -> Printed {
        let (precedence, left_needs, right_needs) = match op {
            Binary::OrElse => (OrElse, OrElse, AndThen),
            Binary::AndThen => (AndThen, AndThen, Comparison),
            _ if op.is_comparison() => (Comparison, Sum, Sum),
            Binary::Add | Binary::Sub => (Sum, Sum, Product),
            Binary::Mul | Binary::Div | Binary::Rem => (Product, Product, Prefix),
            _ => (Bits, Prefix, Prefix),
        };
        let left =
            if self.precedence == precedence { self.at_least(left_needs) } else { self.at_least(left_needs).sealed() };
        Printed::new(left.chain(" ", code![format!("{} ", op.symbol()), right.at_least(right_needs)]), precedence)
    }
}

/// The method that stands for an operator on a scalar integer, where Rust's own may overflow.
pub fn wrapping(op: Binary, ty: Type) -> Option<&'static str> {
    match op {
        _ if !matches!(ty, Type::Scalar(scalar) if scalar.is_integer()) => None,
        Binary::Add => Some("wrapping_add"),
        Binary::Sub => Some("wrapping_sub"),
        Binary::Mul => Some("wrapping_mul"),
        _ => None,
    }
}

impl FunctionPrinter<'_> {
    /// A value where the code around it says its type.
    pub fn inferred(&self, expr: &Expr) -> Code {
        self.value_in(expr, true).code
    }

    /// A value whose own code says its type.
    pub fn value(&self, expr: &Expr) -> Printed {
        self.value_in(expr, false)
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    pub fn value_in(&self, expr: &Expr, is_inferred: bool) -> Printed {
        if let Some(printed) = self.value_in_lanes(expr) {
            return printed;
        }
        let (ty, args) = (expr.ty, &expr.args[..]);
        let postfix = |code: Code| Printed::new(code, Postfix);
        match &expr.op {
            &Op::Literal(bits) => {
                let scalar = ty.scalar().expect("a literal is a scalar");
                let has_sign = scalar.is_primitive() && matches!(scalar, Scalar::Int(_) | Scalar::Float(_));
                let precedence = if has_sign && scalar.sign_extend(bits) < 0 { Prefix } else { Postfix };
                Printed::new(self.printer.literal(scalar, bits, is_inferred), precedence)
            }
            Op::Zero => postfix(self.printer.zero(ty, false)),
            Op::Constant(_) | Op::Local(_) | Op::Global(_) | Op::Part(_) | Op::Index { .. } | Op::ImageOf => {
                if self.module.types.is_copy(ty) { self.place(expr) } else { self.base(expr).method("clone", vec![]) }
            }
            Op::Swizzle(components) => {
                let name: String = components.iter().map(|&index| COMPONENTS[usize::from(index)]).collect();
                self.base(&args[0]).method(&name, vec![])
            }
            Op::Construct => self.construct(expr, is_inferred),
            Op::Splat => postfix(call(self.printer.function_of(ty, "splat"), vec![self.inferred(&args[0])])),
            Op::Extend => self.base(&args[0]).method("extend", vec![self.inferred(&args[1])]),
            Op::Negate if matches!(ty, Type::Scalar(scalar) if scalar.is_integer()) => {
                self.value(&args[0]).method("wrapping_neg", vec![])
            }
            Op::Negate => Printed::new(code!["-", self.value(&args[0]).at_least(Postfix)], Prefix),
            Op::Not => Printed::new(code!["!", self.value(&args[0]).at_least(Postfix)], Prefix),
            Op::Binary(op) => self.binary(*op, &args[0], &args[1]),
            Op::Select | Op::Conditional => {
                let [a, b] = [1, 2].map(|arm| self.value_in(&args[arm], is_inferred || arm == 2).code);
                Printed::new(Code::choice(self.condition(&args[0]), a, b), Braces)
            }
            Op::Convert => self.convert(&args[0], ty),
            Op::Bitcast => postfix(call(
                format!("{}::<{}>", self.rt("bitcast"), self.printer.ty(ty)),
                vec![self.value(&args[0]).code],
            )),
            Op::Builtin(builtin) => postfix(call(self.rt(builtin.name()), self.generic_arguments(*builtin, args))),
            Op::Call(callee, at) => self.call(&self.module.functions[*callee], args, *at),
            &Op::Memory { op: MemoryOp::LoadMatrix(lines) | MemoryOp::StoreMatrix(lines), path, at } => {
                let (place, operands) = self.path_and_indices(path, args);
                postfix(self.matrix_access(expr, lines, place, operands, self.site(at)))
            }
            Op::Memory { op, path, at } => postfix(self.memory(*op, "", *path, *at, args)),
            Op::Workgroup => postfix("self.workgroup".into()),
            Op::Device => postfix(call(self.rt("device"), vec![self.inferred(&args[0])])),
            Op::MemoryBarrier(semantics) => {
                postfix(call(self.rt("fence"), vec![self.printer.semantics(*semantics).into()]))
            }
            Op::Image(image) => postfix(self.image(image, "", args, ty)),
            Op::Combine => self.value(&args[0]).method("sampled", vec![self.value(&args[1]).code]),
            Op::Group(group) if group.kind.properties().scope == GroupScope::Matrix => {
                postfix(self.matrix_operation(group, args, ty))
            }
            Op::Group(group) => postfix(call(self.rt(group.kind.name()), self.group_arguments(group, args))),
            Op::Stage(op, at) => postfix(self.stage(*op, *at, args)),
            Op::Ray(op) => postfix(self.ray(op, args)),
            Op::Report { check, variable, message, at } => postfix(self.report(*check, variable, message, *at, args)),
            Op::Checked(op) => postfix(self.checked(op, args)),
            Op::WriteToReadOnly { variable, at } => {
                postfix(call(self.rt("write_to_read_only"), vec![string(variable), self.site(*at)]))
            }
            Op::Print { format, at } => postfix(self.debug_printf(format, *at, args)),
            Op::Cover(line) => postfix(format!("{}.hit({line})", self.printer.coverage()).into()),
            Op::Trace(event, at) => postfix(self.trace(event, *at, args)),
            Op::LoopLimit(limit) => postfix(format!("{}({limit})", self.rt("loop_limit")).into()),
            Op::CancellationPoint => postfix(call(self.rt("cancellation_point"), vec![])),
            Op::Lanes(op) => self.lane_operation(*op, expr),
        }
    }

    /// An expression that stands before a `{`.
    pub fn condition(&self, expr: &Expr) -> Code {
        self.value(expr).at_least(Cast)
    }

    /// The expression without a copy: what can be assigned to or borrowed.
    pub fn place(&self, expr: &Expr) -> Printed {
        let base = self.base(expr);
        if self.is_behind_reference(expr) { Printed::new(code!["*", base.code], Prefix) } else { base }
    }

    /// `&expr`.
    pub fn borrowed(&self, expr: &Expr) -> Code {
        let base = self.base(expr);
        if self.is_behind_reference(expr) { base.code } else { code!["&", base.at_least(Prefix)] }
    }

    fn is_behind_reference(&self, expr: &Expr) -> bool {
        match expr.op {
            Op::Local(local) => self.is_reference(local),
            Op::Index { .. } => {
                self.module.types.part_count(expr.args[0].ty).is_none() && expr.cooperative_whole().is_none()
            }
            Op::ImageOf => true,
            _ => false,
        }
    }

    /// The expression or a reference to it: what can stand before a `.` or a `[`.
    pub fn base(&self, expr: &Expr) -> Printed {
        let whole = || self.base(&expr.args[0]).at_least(Postfix);
        let code = match (&expr.op, expr.args.first().map(|whole| whole.ty)) {
            (Op::Constant(id), _) => self.printer.constant(*id).into(),
            (Op::Local(id), _) => self.names[id.index()].clone().into(),
            (Op::Global(id), _) => self.global(*id).into(),
            (Op::ImageOf, _) => code![whole(), ".image()"],
            (&Op::Part(index), Some(Type::Struct(id))) => {
                code![whole(), format!(".{}", self.module.types.structs[id].fields[index as usize].name)]
            }
            (&Op::Part(index), Some(Type::Vector(..))) => code![whole(), format!(".{}", COMPONENTS[index as usize])],
            (Op::Part(index), _) => code![whole(), format!("[{index}]")],
            (Op::Index { .. }, Some(ty)) if let Op::Lanes(LaneOp::PickedIndex { stride, wraps }) = expr.args[1].op => {
                let steps = if stride == 1 { String::new() } else { format!(" / {stride}") };
                let length = self.module.types.part_count(ty).filter(|_| wraps);
                code![
                    whole(),
                    format!("[at{steps}{}]", length.map(|length| format!(" % {length}")).unwrap_or_default())
                ]
            }
            (Op::Index { name, at }, Some(ty)) => {
                let (index, name, site) = (self.value(&expr.args[1]).code, string(name), self.site(*at));
                match self.module.types.part_count(ty) {
                    Some(length) => {
                        let check = match expr.args.get(2) {
                            Some(mask) => code![self.value(mask).code, ".index"],
                            None => self.rt("index").into(),
                        };
                        code![whole(), "[", call(check, vec![index, length.to_string().into(), name, site]), "]"]
                    }
                    None if expr.cooperative_whole().is_some() => {
                        code![whole(), "[", call(self.rt("Held"), vec![index, name, site]), "]"]
                    }
                    None => call(self.rt("element"), vec![self.borrowed(&expr.args[0]), index, name, site]),
                }
            }
            _ => return self.value(expr),
        };
        Printed::new(code, Postfix)
    }

    fn construct(&self, expr: &Expr, is_inferred: bool) -> Printed {
        if let Some(table) = self.printer.large_table(expr) {
            return Printed::new(table, Postfix);
        }
        // Only an array's type doesn't say that of its parts.
        let is_array = matches!(expr.ty, Type::Array(_));
        let parts = expr
            .args
            .iter()
            .enumerate()
            .map(|(index, part)| self.value_in(part, !is_array || is_inferred || index > 0).code);
        match expr.ty {
            // A literal is written straight into its place, where a function's result would be copied.
            Type::Vector(..) if self.module.has_split_vectors => {
                let fields = COMPONENTS.iter().zip(parts).map(|(name, part)| code![format!("{name}: "), part]);
                Printed::new(code![self.printer.ty(expr.ty), Code::list(" { ", fields.collect(), " }")], Braces)
            }
            Type::Vector(..) if expr.args.iter().all(|part| part.as_literal().is_some() && *part == expr.args[0]) => {
                Printed::new(self.printer.constant_value(expr), Postfix)
            }
            Type::Vector(..) | Type::Matrix { .. } => {
                Printed::new(call(self.rt(&self.printer.constructor(expr.ty)), parts.collect()), Postfix)
            }
            _ => {
                Printed::new(self.printer.construct(expr.ty, parts.collect()), if is_array { Postfix } else { Braces })
            }
        }
    }

    fn binary(&self, op: Binary, left: &Expr, right: &Expr) -> Printed {
        if let Some(method) = wrapping(op, left.ty).filter(|_| left.ty == right.ty) {
            return self.value(left).method(method, vec![self.inferred(right)]);
        }
        let is_shift = matches!(op, Binary::Shl | Binary::Shr);
        let is_inferred = left.as_literal().is_some() && right.as_literal().is_none() && !is_shift;
        // A literal without a suffix leaves its type open, and rustc revisits every open type after each
        // statement. That is too slow in a very long function.
        let may_infer = !self.has_many_locals;
        self.value_in(left, is_inferred && may_infer).infix(op, self.value_in(right, may_infer))
    }

    fn convert(&self, operand: &Expr, to: Type) -> Printed {
        let is_primitive = |ty| matches!(ty, Type::Scalar(scalar) if scalar.is_primitive());
        let (value, ty) = (self.value(operand), self.printer.ty(to));
        if is_primitive(operand.ty) && is_primitive(to) {
            let needed = if value.precedence == Cast { Cast } else { Prefix };
            return Printed::new(code![value.at_least(needed), format!(" as {ty}")], Cast);
        }
        Printed::new(call(format!("{}::<{ty}>", self.rt("convert")), vec![value.code]), Postfix)
    }

    /// The arguments of a generic function. A literal needs no suffix if another argument fixes its type.
    fn generic_arguments(&self, builtin: Builtin, args: &[Expr]) -> Vec<Code> {
        // A bit field's offset and count each have a type of their own.
        let alike =
            if let Signature::BitField(values) = builtin.properties().signature { &args[..values] } else { args };
        let is_inferred = |index: usize, arg: &Expr| match (arg.as_literal(), alike.get(index)) {
            (None, _) => false,
            (Some(bits), None) => bits < 0x80,
            _ => alike
                .iter()
                .enumerate()
                .any(|(at, other)| other.ty == arg.ty && (at < index || other.as_literal().is_none())),
        };
        args.iter().enumerate().map(|(index, arg)| self.value_in(arg, is_inferred(index, arg)).code).collect()
    }

    fn call(&self, callee: &Function, args: &[Expr], at: Location) -> Printed {
        let args = args.iter().zip(&callee.params).map(|(arg, &param)| match &callee.locals[param] {
            param if param.by_ref && self.is_behind_reference(arg) => self.base(arg).code,
            param if param.by_ref => code!["&mut ", self.base(arg).code],
            // A method borrows the whole invocation, and with it the handles that are bound.
            param
                if is_shared(param)
                    && callee.summary.is_method
                    && arg.any(&|part| matches!(part.op, Op::Global(_))) =>
            {
                code!["&", self.value(arg).at_least(Prefix)]
            }
            param if is_shared(param) => self.borrowed(arg),
            _ => self.inferred(arg),
        });
        let plain = call(self.callee(callee), args.collect());
        if !callee.is_traced() {
            return Printed::new(plain, Postfix);
        }
        Printed::new(call(self.rt("called_at"), vec![self.site(at)]), Postfix).method("returns", vec![plain])
    }
}

const COMPONENTS: [char; 4] = ['x', 'y', 'z', 'w'];
