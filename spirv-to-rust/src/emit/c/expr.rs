//! Expressions, and the one place that knows C's precedence.

use super::functions::takes_caller;
use super::names::{short, string};
use super::statics::semantics_bits;
use super::types::{is_emulated, literal, number};
use super::{Emitter, formulas, helpers};
use crate::emit::code::{Code, code};
use crate::ir::{Binary, CheckedOp, Expr, GroupScope, Op, Scalar, Type};

/// How tightly an expression binds. Compilers warn about mixing the operators of `Other` without
/// parentheses, so they share a level.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Conditional,
    Other(Binary),
    Comparison,
    Sum,
    Product,
    Unary,
    /// `*pointer`, whose code is only the pointer.
    Pointee,
    Postfix,
}

struct Printed(Code, Level);

impl Printed {
    fn bare(self) -> Code {
        if self.1 == Level::Pointee { code!("*", self.0) } else { self.0 }
    }

    /// In parentheses, unless `is_tight` accepts its level.
    fn operand(self, is_tight: impl Fn(Level) -> bool) -> Code {
        if is_tight(self.1) { self.bare() } else { code!("(", self.bare(), ")") }
    }

    fn unary_operand(self) -> Code {
        self.operand(|level| matches!(level, Level::Pointee | Level::Postfix))
    }

    fn member(self, name: impl Into<Code>) -> Printed {
        let start = match self.1 {
            Level::Pointee => code!(self.0, "->"),
            _ => code!(self.operand(|level| level == Level::Postfix), "."),
        };
        Printed(code!(start, name.into()), Level::Postfix)
    }
}

pub fn call(name: impl Into<Code>, args: Vec<Code>) -> Code {
    code!(name.into(), Code::strict_list("(", args, ")"))
}

fn postfix(code: impl Into<Code>) -> Printed {
    Printed(code.into(), Level::Postfix)
}

impl Emitter<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> Code {
        self.print(expr, false).bare()
    }

    pub(super) fn exprs(&mut self, exprs: &[Expr]) -> Vec<Code> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    /// An expression that can be assigned to.
    pub(super) fn place(&mut self, place: &Expr) -> Code {
        self.print(place, true).bare()
    }

    pub(super) fn address(&mut self, place: &Expr) -> Code {
        match self.print(place, true) {
            Printed(pointer, Level::Pointee) => pointer,
            place => code!("&", place.unary_operand()),
        }
    }

    /// What follows `=` in a declaration: braces in place of compound literals.
    pub(super) fn initializer(&mut self, expr: &Expr) -> Code {
        match (&expr.op, expr.ty) {
            (&Op::Literal(bits), Type::Scalar(scalar)) => literal(scalar, bits).into(),
            (Op::Zero, Type::Image | Type::Sampler | Type::AccelerationStructure) => "NULL".into(),
            (Op::Zero | Op::Construct, _) if expr.args.is_empty() => "{0}".into(),
            (Op::Construct, ty) => {
                let parts = expr.args.iter().map(|part| self.initializer(part)).collect();
                match ty {
                    Type::Vector(..) | Type::Struct(_) => Code::list("{", parts, "}"),
                    _ => Code::list("{{", parts, "}}"),
                }
            }
            _ => self.expr(expr),
        }
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn print(&mut self, expr: &Expr, is_place: bool) -> Printed {
        let Expr { op, args, ty, .. } = expr;
        match op {
            &Op::Literal(bits) if !is_emulated(*ty) => self.literal(*ty, bits),
            Op::Literal(_) | Op::Zero | Op::Construct => postfix(code!("(", self.ty(*ty), ")", self.initializer(expr))),
            Op::Constant(id) => postfix(&self.names.constants[id.index()]),
            Op::Local(id) => {
                let local = &self.function.locals[id.index()];
                Printed(Code::from(&local.name), if local.is_pointer { Level::Pointee } else { Level::Postfix })
            }
            Op::Global(id) => postfix(self.global(*id)),
            Op::Part(index) => {
                let member = self.member(args[0].ty, *index);
                self.print(&args[0], is_place).member(member)
            }
            Op::Index { name, at } => {
                let checked = [self.expr(&args[1]), string(name).into(), self.site(*at).into()];
                self.index(&args[0], checked, is_place)
            }
            Op::Binary(op) if args.iter().all(|arg| is_native(*op, arg.ty)) => self.binary(*op, &args[0], &args[1]),
            Op::Negate if matches!(ty, Type::Scalar(Scalar::Float(kind)) if kind.is_primitive()) => {
                self.unary("-", &args[0])
            }
            Op::Not if *ty == Type::BOOL => self.unary("!", &args[0]),
            Op::Not if matches!(ty, Type::Scalar(scalar) if scalar.bits() >= 32) => self.unary("~", &args[0]),
            Op::Not if matches!(ty, Type::Scalar(_)) => self.unary(&format!("({})~", number(*ty)), &args[0]),
            Op::Convert if is_cast(args[0].ty, *ty) => self.unary(&format!("({})", number(*ty)), &args[0]),
            Op::Select | Op::Conditional => {
                let [condition, if_true, if_false] = [0, 1, 2].map(|i| self.print(&args[i], false));
                let [condition, if_true] =
                    [condition, if_true].map(|part| part.operand(|level| level != Level::Conditional));
                Printed(
                    condition.chain(" ", code!("? ", if_true)).chain(" ", code!(": ", if_false.bare())).sealed(),
                    Level::Conditional,
                )
            }
            Op::Call(id, at) => {
                let callee = &self.module.functions[*id];
                let receiver = callee.summary.is_method.then(|| Code::from("self"));
                let caller = takes_caller(callee).then(|| self.site(*at).into());
                let pass = |(arg, by_ref)| if by_ref { self.address(arg) } else { self.expr(arg) };
                let args =
                    receiver.into_iter().chain(args.iter().zip(callee.by_ref()).map(pass)).chain(caller).collect();
                postfix(call(&self.names.bodies[id], args))
            }
            Op::Combine => postfix(code!("(sr_sampled_image)", Code::list("{", self.exprs(args), "}"))),
            Op::ImageOf => self.print(&args[0], false).member("image"),
            Op::Splat if ty.shape().is_none() => postfix(call(self.splat_helper(*ty), self.exprs(args))),
            Op::Swizzle(_)
            | Op::Splat
            | Op::Extend
            | Op::Negate
            | Op::Not
            | Op::Binary(_)
            | Op::Convert
            | Op::Bitcast
            | Op::Builtin(_) => postfix(call(self.helper(expr), self.exprs(args))),
            Op::Memory { op, path, at } => postfix(self.memory(expr, *op, *path, *at)),
            Op::MemoryBarrier(semantics) => postfix(format!("sr_fence({})", semantics_bits(*semantics))),
            Op::Image(op) => postfix(self.image(expr, op)),
            Op::Group(op) if op.kind.properties().scope == GroupScope::Matrix => {
                postfix(self.matrix_operation(expr, op))
            }
            Op::Group(op) => postfix(self.group(expr, op)),
            Op::Stage(op, at) => postfix(self.stage(*op, args, *at)),
            Op::Ray(op) => postfix(self.ray(expr, op)),
            Op::Report { check, variable, message, at } => postfix(self.report(*check, variable, message, *at, args)),
            Op::Checked(CheckedOp::Report { check, message }) => postfix(self.report_operation(*check, message, args)),
            Op::Checked(CheckedOp::IsVaried | CheckedOp::Fuses) => postfix("false"),
            Op::Checked(CheckedOp::Flush | CheckedOp::Approximate(_)) => self.print(&args[0], false),
            Op::WriteToReadOnly { variable, at } => {
                postfix(call("sr_write_to_read_only", vec![string(variable).into(), self.site(*at).into()]))
            }
            Op::Print { format, at } => postfix(self.debug_printf(format, *at, args)),
            Op::Cover(index) => postfix(format!("sr_cover(&{}[{index}])", self.names.coverage)),
            Op::LoopLimit(limit) => postfix(format!("sr_loop_limit(UINT64_C({limit}))")),
            Op::Workgroup | Op::Device => unreachable!("memory is printed with its access"),
            Op::CancellationPoint | Op::Lanes(_) | Op::Trace(..) => unreachable!("C has no threads, lanes or trace"),
        }
    }

    fn literal(&mut self, ty: Type, bits: u64) -> Printed {
        let scalar = ty.scalar().expect("a literal is a scalar");
        if matches!(scalar, Scalar::Float(kind) if kind.decode(bits).is_nan()) {
            return self.print(&Expr::literal(Scalar::Uint(scalar.bits()), bits).bitcast(ty), false);
        }
        let is_negative = !matches!(scalar, Scalar::Uint(_)) && scalar.sign_extend(bits) < 0;
        Printed(literal(scalar, bits).into(), if is_negative { Level::Unary } else { Level::Postfix })
    }

    fn index(&mut self, whole: &Expr, [index, name, site]: [Code; 3], is_place: bool) -> Printed {
        if let Type::Cooperative(_) = whole.ty {
            let position = call(self.held_helper(whole.ty), vec![index, name, site]);
            return self.print(whole, is_place).member(code!("at[", position, "]"));
        }
        let (element, length) = self.module.types.elements(whole.ty).expect("only a sequence is indexed");
        let Some(length) = length else {
            let function = self.list_element_helper(whole.ty, element);
            return Printed(call(function, vec![self.expr(whole), index, name, site]), Level::Pointee);
        };
        let index = call("sr_index", vec![index, length.to_string().into(), name, site]);
        match whole.ty {
            Type::Vector(..) if is_place => {
                Printed(call(self.component_helper(whole.ty, true), vec![self.address(whole), index]), Level::Pointee)
            }
            Type::Vector(..) => postfix(call(self.component_helper(whole.ty, false), vec![self.expr(whole), index])),
            _ => self.print(whole, is_place).member(code!("at[", index, "]")),
        }
    }

    fn unary(&mut self, operator: &str, operand: &Expr) -> Printed {
        Printed(code!(operator, self.print(operand, false).unary_operand()), Level::Unary)
    }

    fn binary(&mut self, op: Binary, left: &Expr, right: &Expr) -> Printed {
        use Binary::*;
        // `^` would make an `int` of two `bool`s.
        let op = if op == Xor && left.ty == Type::BOOL { Ne } else { op };
        let level = match op {
            Mul | Div | Rem => Level::Product,
            Add | Sub => Level::Sum,
            _ if op.is_comparison() => Level::Comparison,
            _ => Level::Other(op),
        };
        let is_tighter = |inner: Level| match inner {
            Level::Postfix | Level::Pointee => true,
            // `!a == b` draws a warning.
            Level::Unary => left.ty != Type::BOOL || matches!(op, AndThen | OrElse),
            Level::Product => matches!(level, Level::Sum | Level::Comparison),
            Level::Sum => level == Level::Comparison,
            Level::Comparison => matches!(op, AndThen | OrElse),
            Level::Other(_) | Level::Conditional => false,
        };
        let left = self.print(left, false);
        let continues = left.1 == level && level != Level::Comparison;
        let left = if continues { left.0 } else { left.operand(is_tighter).sealed() };
        Printed(left.chain(" ", code!(op.symbol(), " ", self.print(right, false).operand(is_tighter))), level)
    }

    /// The function that gives a pointer to an element of a list.
    fn list_element_helper(&mut self, list: Type, element: Type) -> String {
        let (list, item) = (self.ty(list), self.ty(element));
        let check = if self.module.types.has_handle(element) { "sr_element" } else { "sr_index" };
        self.define_helper(
            helpers::Size::Small,
            format!("{list}_at"),
            &format!("{item} *"),
            &format!("{list} list, int64_t index, const char *name, sr_site *site"),
            vec![format!("return &list.items[{check}(index, list.count, name, site)];")],
        )
    }

    /// The function that gives a vector's component, or a pointer to it.
    fn component_helper(&mut self, vector: Type, as_pointer: bool) -> String {
        let (scalar, count) = vector.shape().expect("the type is a vector");
        let (name, star, take) = if as_pointer { ("at", "*", "&v->") } else { ("get", "", "v.") };
        let choices = "xyzw".chars().take(count.into()).enumerate().map(|(i, field)| {
            if i + 1 == count.into() { format!("{take}{field}") } else { format!("i == {i} ? {take}{field} : ") }
        });
        self.define_helper(
            helpers::Size::Small,
            format!("{}_{name}", short(vector)),
            format!("{} {star}", number(Type::Scalar(scalar))).trim_end(),
            &format!("{} {star}v, size_t i", number(vector)),
            vec![format!("return {};", choices.collect::<String>())],
        )
    }
}

/// Whether C's operator on this type is defined for all values, and gives a value of the type.
pub fn is_native(op: Binary, ty: Type) -> bool {
    match ty {
        Type::Scalar(Scalar::Int(_) | Scalar::Uint(8 | 16)) => formulas::wrapping(op).is_none(),
        Type::Scalar(scalar) => scalar.is_primitive(),
        _ => false,
    }
}

/// Whether a C cast converts as Rust's `as` does.
fn is_cast(from: Type, to: Type) -> bool {
    let saturates = from.is_float() && to.is_integer();
    matches!(to, Type::Scalar(_)) && !(saturates || is_emulated(from) || is_emulated(to))
}
