//! Small functions for what C has no operator for, written on first use.
//!
//! The function for a vector calls the one for its scalar, and the function for an `f16` calls the
//! one for a `float`. All others are recipes of [`super::formulas`].

use super::formulas::{self, Recipe};
use super::names::short;
use super::notation::{self, Formula, local};
use super::types::{is_emulated, number};
use super::{Emitter, LocalName};
use crate::emit::code::{Code, code};
use crate::ir::{Binary, Builtin, Expr, FloatKind, Op, Scalar, Signature, Type};

const PARAMETERS: [&str; 4] = ["a", "b", "c", "d"];

/// A small helper is always inlined. Doing that to a large one would only slow the compiler.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Size {
    Small,
    Large,
}

enum Definition {
    Formula(Vec<&'static str>, Formula),
    /// The parameters, and C statements.
    Text(Vec<&'static str>, Vec<String>),
}

impl Emitter<'_> {
    /// Writes an inline function, unless it is there already, and gives its name.
    pub(super) fn define_helper(
        &mut self,
        size: Size,
        name: String,
        result: &str,
        parameters: &str,
        body: Vec<String>,
    ) -> String {
        let name = self.private_name(name);
        self.write_helper(size, &name, result, parameters, body.into_iter().map(Code::from).collect());
        name
    }

    /// A helper's name starts with a type, such as `vec3_`. If the user's prefix is that type's name,
    /// the helper gets another start, so that it can't clash with a public name.
    pub(super) fn private_name(&self, name: String) -> String {
        let is_public = name.strip_prefix(&self.prefix).is_some_and(|rest| rest.starts_with('_'));
        if is_public { format!("sr_own_{name}") } else { name }
    }

    fn write_helper(&mut self, size: Size, name: &str, result: &str, parameters: &str, body: Vec<Code>) {
        if self.names.helpers.insert(name.into()) {
            let out = &mut self.parts.helpers;
            out.blank();
            let start = if size == Size::Small { "SR_INLINE" } else { "SR_LARGE" };
            out.open(format!(
                "{start} {result}{}{name}({parameters}) {{",
                if result.ends_with('*') { "" } else { " " }
            ));
            body.into_iter().for_each(|statement| out.line(statement));
            out.close("}");
        }
    }

    /// The name of the function that takes the operands of `expr` and gives its value.
    pub(super) fn helper(&mut self, expr: &Expr) -> String {
        if let Some(name) = support_function(expr) {
            return name;
        }
        let name = self.private_name(helper_name(expr));
        if self.names.helpers.contains(&name) {
            return name;
        }
        let mut types: Vec<Type> = expr.args.iter().map(|arg| arg.ty).collect();
        if let Op::Builtin(builtin) = expr.op
            && let Signature::BitField(values) = builtin.properties().signature
        {
            types[values..].fill(Type::U64);
        }
        let (parameters, body) = match definition(&expr.op, &types, expr.ty) {
            Definition::Text(parameters, lines) => (parameters, lines.into_iter().map(Code::from).collect()),
            Definition::Formula(parameters, formula) => {
                let names: Vec<_> = parameters.iter().copied().chain(formula.steps.iter().map(|step| step.0)).collect();
                (parameters, self.with_locals(&names, |this| this.statements(&formula)))
            }
        };
        let parameters: Vec<_> =
            types.iter().zip(parameters).map(|(&ty, name)| format!("{} {name}", number(ty))).collect();
        let is_primitive = types.iter().chain([&expr.ty]).all(|ty| ty.scalar().is_some_and(Scalar::is_primitive));
        let size = if is_primitive { Size::Small } else { Size::Large };
        self.write_helper(size, &name, &number(expr.ty), &parameters.join(", "), body);
        name
    }

    fn statements(&mut self, formula: &Formula) -> Vec<Code> {
        let step =
            |(name, value): &(&str, Expr)| code!(number(value.ty), " ", *name, " = ", self.initializer(value), ";");
        let mut body: Vec<Code> = formula.steps.iter().map(step).collect();
        body.push(code!("return ", self.expr(&formula.result), ";"));
        body
    }

    /// Runs `print` in a function whose locals have these names.
    pub(super) fn with_locals<T>(&mut self, names: &[&str], print: impl FnOnce(&mut Self) -> T) -> T {
        let names = names.iter().map(|&name| LocalName { name: name.into(), is_pointer: false }).collect();
        let outer = std::mem::replace(&mut self.function.locals, names);
        let printed = print(self);
        self.function.locals = outer;
        printed
    }
}

/// The support header's function for `expr`, if it has one.
fn support_function(expr: &Expr) -> Option<String> {
    const BF16: Type = Type::Scalar(Scalar::Float(FloatKind::BF16));
    const F64: Type = Type::Scalar(Scalar::F64);
    Some(match (&expr.op, expr.args[0].ty, expr.ty) {
        (Op::Builtin(builtin), operand, result) => match (recipe(&expr.op, operand, result)?, operand) {
            (Recipe::Elementary, Type::F32) | (Recipe::Support, _) => format!("sr_{}", builtin.name()),
            _ => return None,
        },
        (Op::Convert, from, Type::F32) if is_emulated(from) => format!("sr_{}_to_f32", short(from)),
        (Op::Convert, Type::F32, to) if is_emulated(to) => format!("sr_f32_to_{}", short(to)),
        (Op::Convert, F64, to) if is_emulated(to) && to != BF16 => format!("sr_f64_to_{}", short(to)),
        (Op::Bitcast, Type::F32, Type::U32) => "sr_f32_bits".into(),
        (Op::Bitcast, Type::U32, Type::F32) => "sr_f32_from_bits".into(),
        _ => return None,
    })
}

fn operation(op: &Op) -> String {
    match op {
        Op::Builtin(builtin) => builtin.name().into(),
        Op::Swizzle(components) => components.iter().map(|&i| char::from(b"xyzw"[usize::from(i)])).collect(),
        Op::Binary(Binary::Div) => "over".into(),
        Op::Binary(Binary::Rem) => "rest".into(),
        Op::Binary(op) => format!("{op:?}").to_lowercase(),
        Op::Negate => "neg".into(),
        other => format!("{other:?}").to_lowercase(),
    }
}

/// `vec3_add`, `mat4_mul_vec4` or `f32_to_i32`.
fn helper_name(expr: &Expr) -> String {
    let (first, result) = (short(expr.args[0].ty), short(expr.ty));
    let operation =
        if expr.op == Op::Binary(Binary::Div) && expr.ty.is_float() { "div".into() } else { operation(&expr.op) };
    match expr.op {
        Op::Convert => format!("{first}_to_{result}"),
        Op::Bitcast => format!("{first}_as_{result}"),
        Op::Splat | Op::Builtin(Builtin::Select) => format!("{result}_{operation}"),
        Op::Binary(_) | Op::Builtin(Builtin::OuterProduct) if expr.args[1].ty != expr.args[0].ty => {
            format!("{first}_{operation}_{}", short(expr.args[1].ty))
        }
        _ => format!("{first}_{operation}"),
    }
}

/// The recipe for an operation whose first operand and result have these types.
fn recipe(op: &Op, operand: Type, result: Type) -> Option<Recipe> {
    let scalar = operand.scalar()?;
    let length = match operand {
        Type::Vector(_, length) | Type::Matrix { columns: length, .. } => length,
        _ => 1,
    };
    match op {
        Op::Builtin(builtin) => Some(formulas::of_builtin(*builtin, scalar, length)),
        Op::Binary(op) => formulas::wrapping(*op),
        Op::Negate => Some(formulas::NEGATION),
        Op::Convert => result.scalar().map(formulas::saturating_conversion),
        _ => None,
    }
}

fn definition(op: &Op, types: &[Type], ty: Type) -> Definition {
    let args: Vec<Expr> = types.iter().enumerate().map(|(index, &ty)| local(index, ty)).collect();
    let formula = |result| Definition::Formula(PARAMETERS[..types.len()].into(), Formula { steps: vec![], result });
    if let Some(result) = of_whole_values(op, &args, ty) {
        return formula(result);
    }
    let scalar = types[0].scalar().expect("operations are on numbers");
    let from_notation = |parameters: &'static str, text| {
        // The numbers in a formula are floats if either its operand or its result is.
        let numbers = ty.scalar().filter(|_| !scalar.is_float() && ty.is_float()).unwrap_or(scalar);
        let formula = notation::read(text, parameters.split(", ").zip(types.iter().copied()).collect(), numbers);
        Definition::Formula(parameters.split(", ").collect(), formula)
    };
    match recipe(op, types[0], ty) {
        Some(Recipe::Whole(parameters, text)) => from_notation(parameters, text),
        _ if *op == Op::Bitcast => {
            let lines = [&format!("{} value;", number(ty)), "memcpy(&value, &a, sizeof value);", "return value;"];
            Definition::Text(vec!["a"], lines.map(String::from).into())
        }
        _ if !matches!(ty, Type::Scalar(_)) => formula(part_by_part(op, &args, ty)),
        Some(Recipe::Component(parameters, text)) => from_notation(parameters, text),
        _ if is_emulated(types[0]) || is_emulated(ty) => formula(through_a_wider_float(op, args, ty)),
        Some(Recipe::Text(parameters, text)) => {
            let own = ty.scalar().filter(|_| *op == Op::Convert).unwrap_or(scalar);
            Definition::Text(parameters.split(", ").collect(), vec![format!("return {};", fill_in(text, own))])
        }
        Some(Recipe::Elementary) => {
            let parameters = &PARAMETERS[..types.len()];
            Definition::Text(parameters.into(), vec![format!("return {}({});", operation(op), parameters.join(", "))])
        }
        Some(Recipe::Support | Recipe::Structural) | None => unreachable!("C has no {op:?} for {scalar:?}"),
    }
}

/// The operations that rearrange components, and the products of matrices.
fn of_whole_values(op: &Op, args: &[Expr], ty: Type) -> Option<Expr> {
    let (first, last) = (&args[0], &args[args.len() - 1]);
    let times = |left: &Expr, right: Expr, ty| Expr::new(Op::Binary(Binary::Mul), vec![left.clone(), right], ty);
    let parts = Expr::zero(ty).split().len();
    let part_type = Expr::zero(ty).split()[0].ty;
    let parts = match (op, first.ty, last.ty) {
        (Op::Splat, ..) => vec![first.clone(); parts],
        (Op::Extend, ..) => [first.split(), vec![last.clone()]].concat(),
        (Op::Swizzle(components), ..) => components.iter().map(|&i| first.clone().swizzle(&[i])).collect(),
        (Op::Builtin(Builtin::Transpose), ..) => {
            let row = |i| Expr::join(first.split().into_iter().map(|column| column.swizzle(&[i])).collect(), part_type);
            (0..parts as u8).map(row).collect()
        }
        (Op::Builtin(Builtin::OuterProduct), ..)
        | (Op::Binary(Binary::Mul), Type::Matrix { .. }, Type::Matrix { .. }) => {
            last.split().into_iter().map(|part| times(first, part, part_type)).collect()
        }
        (Op::Binary(Binary::Mul), Type::Matrix { .. }, Type::Vector(..)) => {
            let products =
                first.split().into_iter().zip(last.split()).map(|(column, factor)| times(&column, factor, ty));
            return products.reduce(|sum, product| sum.binary(Binary::Add, product));
        }
        (Op::Binary(Binary::Mul), Type::Vector(..), Type::Matrix { .. }) => last
            .split()
            .into_iter()
            .map(|column| Expr::builtin(Builtin::Dot, vec![first.clone(), column], part_type))
            .collect(),
        _ => return None,
    };
    Some(Expr::join(parts, ty))
}

/// The same operation on each component or column. A scalar operand serves them all.
fn part_by_part(op: &Op, args: &[Expr], ty: Type) -> Expr {
    let op = match (op, ty.scalar()) {
        (Op::Binary(op), Some(Scalar::Bool)) => &Op::Binary(op.short_circuiting().unwrap_or(*op)),
        _ => op,
    };
    let operands: Vec<Vec<Expr>> = args.iter().map(Expr::split).collect();
    let part = |(i, zero): (usize, Expr)| {
        Expr::new(op.clone(), operands.iter().map(|parts| parts[i.min(parts.len() - 1)].clone()).collect(), zero.ty)
    };
    Expr::join(Expr::zero(ty).split().into_iter().enumerate().map(part).collect(), ty)
}

fn through_a_wider_float(op: &Op, args: Vec<Expr>, ty: Type) -> Expr {
    use Builtin::*;
    // A `float` would round these twice.
    let wider = if matches!(op, Op::Builtin(Fma | Ldexp)) { Scalar::F64 } else { Scalar::F32 };
    let scalar = ty.scalar().expect("the result is a scalar");
    let mut args: Vec<Expr> =
        args.into_iter().map(|arg| if is_emulated(arg.ty) { arg.convert(wider) } else { arg }).collect();
    match op {
        Op::Convert => args.remove(0).convert(wider).convert(scalar),
        Op::Builtin(AddTowardZero | MulTowardZero | FmaTowardZero | LdexpTowardZero) => {
            Expr::new(op.clone(), args, Type::F32).apply(TruncateToF16).convert(scalar)
        }
        _ => Expr::new(op.clone(), args, if is_emulated(ty) { Type::Scalar(wider) } else { ty }).convert(scalar),
    }
}

/// The text of a [`Recipe::Text`] for one type.
fn fill_in(text: &str, scalar: Scalar) -> String {
    let (bits, is_signed) = (scalar.bits(), matches!(scalar, Scalar::Int(_)));
    text.replace("$T", &number(Type::Scalar(scalar)))
        .replace("$U", &format!("uint{bits}_t"))
        .replace("$W", &format!("uint{}_t", bits.max(32)))
        .replace("$N", &bits.to_string())
        .replace("$SIGNED", &is_signed.to_string())
        .replace("$MAX", &format!("{}INT{bits}_MAX", if is_signed { "" } else { "U" }))
        .replace("$LIMIT", &format!("0x1p{}f", bits - u8::from(is_signed)))
        .replace("$F", if scalar == Scalar::F32 { "f" } else { "" })
}
