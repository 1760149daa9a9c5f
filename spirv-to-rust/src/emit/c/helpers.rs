//! Small functions for what C has no operator for, written on first use.
//!
//! A vector's function calls its scalar's, and an `f16`'s calls the `float`'s. What is left is a
//! row of [`super::formulas`].

use super::names::short;
use super::notation::{self, Formula, local};
use super::types::number;
use super::{Emitter, LocalName, formulas};
use crate::emit::code::{Code, code};
use crate::ir::{Binary, Expr, Op, Scalar, Type};

pub const F16: Type = Type::Scalar(Scalar::Float(16));
const F64: Type = Type::Scalar(Scalar::Float(64));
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

    /// Helpers are named after types, and so may a prefix be: then they keep out of its way.
    pub(super) fn private_name(&self, name: String) -> String {
        let is_public = name.strip_prefix(&self.prefix).is_some_and(|rest| rest.starts_with('_'));
        if is_public { format!("sr_own_{name}") } else { name }
    }

    fn write_helper(&mut self, size: Size, name: &str, result: &str, parameters: &str, body: Vec<Code>) {
        if self.helper_names.insert(name.into()) {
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
        if self.helper_names.contains(&name) {
            return name;
        }
        let mut types: Vec<Type> = expr.args.iter().map(|arg| arg.ty).collect();
        if matches!(expr.op, Op::Builtin("bit_field_extract" | "bit_field_insert")) {
            types.iter_mut().rev().take(2).for_each(|ty| *ty = Type::U64);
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
        let converts_halves = types.iter().chain([&expr.ty]).any(|ty| ty.scalar() == F16.scalar());
        let size = if converts_halves { Size::Large } else { Size::Small };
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
        let outer = std::mem::replace(&mut self.locals, names);
        let printed = print(self);
        self.locals = outer;
        printed
    }
}

/// The support header's function for `expr`, if it has one.
fn support_function(expr: &Expr) -> Option<String> {
    Some(match (&expr.op, expr.args[0].ty, expr.ty) {
        (Op::Builtin(name), Type::F32, _) if formulas::ELEMENTARY.contains(name) => format!("sr_{name}"),
        (Op::Builtin(name), ..) if name.contains("ballot") => format!("sr_{name}"),
        (Op::Convert, F16, Type::F32) => "sr_f16_to_f32".into(),
        (Op::Convert, Type::F32, F16) => "sr_f32_to_f16".into(),
        (Op::Convert, F64, F16) => "sr_f64_to_f16".into(),
        (Op::Bitcast, Type::F32, Type::U32) => "sr_f32_bits".into(),
        (Op::Bitcast, Type::U32, Type::F32) => "sr_f32_from_bits".into(),
        _ => return None,
    })
}

fn operation(op: &Op) -> String {
    match op {
        Op::Builtin(name) => name.to_string(),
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
        Op::Splat | Op::Builtin("select") => format!("{result}_{operation}"),
        Op::Binary(_) | Op::Builtin("outer_product") if expr.args[1].ty != expr.args[0].ty => {
            format!("{first}_{operation}_{}", short(expr.args[1].ty))
        }
        _ => format!("{first}_{operation}"),
    }
}

fn definition(op: &Op, types: &[Type], ty: Type) -> Definition {
    let args: Vec<Expr> = types.iter().enumerate().map(|(index, &ty)| local(index, ty)).collect();
    let formula = |result| Definition::Formula(PARAMETERS[..types.len()].into(), Formula { steps: vec![], result });
    if let Some(result) = of_whole_values(op, &args, ty) {
        return formula(result);
    }
    let name = operation(op);
    let length = match types[0] {
        Type::Vector(_, length) | Type::Matrix { columns: length, .. } => length,
        _ => 1,
    };
    let scalar = types[0].scalar().expect("operations are on numbers");
    let from_table = |table, name: &str, scalar| {
        let (parameters, text) = formulas::find(table, name)?;
        let formula = notation::read(text, parameters.iter().copied().zip(types.iter().copied()).collect(), scalar);
        Some(Definition::Formula(parameters, formula))
    };
    let numbers = if name.starts_with("unpack") { Scalar::F32 } else { scalar };
    let whole = [format!("{name}{length}"), name.clone()]
        .into_iter()
        .find_map(|name| from_table(formulas::WHOLE, &name, numbers));
    if let Some(definition) = whole {
        return definition;
    } else if *op == Op::Bitcast {
        let lines = [&format!("{} value;", number(ty)), "memcpy(&value, &a, sizeof value);", "return value;"];
        return Definition::Text(vec!["a"], lines.map(String::from).into());
    } else if !matches!(ty, Type::Scalar(_)) {
        return formula(part_by_part(op, &args, ty));
    }
    let row = from_table(formulas::COMPONENTWISE, &name, scalar);
    let row = row.or_else(|| from_table(formulas::FLOAT, &name, scalar).filter(|_| scalar.is_float()));
    match row {
        Some(definition) => definition,
        None if types[0] == F16 || ty == F16 => formula(through_a_wider_float(op, args, ty)),
        None => primitive(op, &name, scalar, ty),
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
        (Op::Builtin("transpose"), ..) => {
            let row = |i| Expr::join(first.split().into_iter().map(|column| column.swizzle(&[i])).collect(), part_type);
            (0..parts as u8).map(row).collect()
        }
        (Op::Builtin("outer_product"), ..) | (Op::Binary(Binary::Mul), Type::Matrix { .. }, Type::Matrix { .. }) => {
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
            .map(|column| Expr::builtin("dot", vec![first.clone(), column], part_type))
            .collect(),
        _ => return None,
    };
    Some(Expr::join(parts, ty))
}

/// The same operation on each component or column. A scalar operand serves them all.
fn part_by_part(op: &Op, args: &[Expr], ty: Type) -> Expr {
    let operands: Vec<Vec<Expr>> = args.iter().map(Expr::split).collect();
    let part = |(i, zero): (usize, Expr)| {
        Expr::new(op.clone(), operands.iter().map(|parts| parts[i.min(parts.len() - 1)].clone()).collect(), zero.ty)
    };
    Expr::join(Expr::zero(ty).split().into_iter().enumerate().map(part).collect(), ty)
}

fn through_a_wider_float(op: &Op, args: Vec<Expr>, ty: Type) -> Expr {
    // A `float` would round these twice.
    let wider = if matches!(op, Op::Builtin("fma" | "ldexp")) { Scalar::Float(64) } else { Scalar::F32 };
    let scalar = ty.scalar().expect("the result is a scalar");
    let mut args: Vec<Expr> =
        args.into_iter().map(|arg| if arg.ty == F16 { arg.convert(wider) } else { arg }).collect();
    match op {
        Op::Convert => args.remove(0).convert(wider).convert(scalar),
        _ => Expr::new(op.clone(), args, if ty == F16 { Type::Scalar(wider) } else { ty }).convert(scalar),
    }
}

/// An operation on an integer, a `float` or a `double` that is written in C.
fn primitive(op: &Op, name: &str, scalar: Scalar, ty: Type) -> Definition {
    let elementary;
    let (parameters, text) = match scalar {
        _ if *op == Op::Convert => (vec!["x"], saturating_conversion(ty)),
        Scalar::Float(_) if formulas::ELEMENTARY.contains(&name) => {
            let parameters = if matches!(name, "atan2" | "pow") { vec!["a", "b"] } else { vec!["a"] };
            elementary = format!("{name}({})", parameters.join(", "));
            (parameters, &*elementary)
        }
        _ => {
            let tables: &[_] = match scalar {
                Scalar::Float(_) => &[formulas::NATIVE_FLOAT],
                Scalar::Int(_) => &[formulas::INTEGER, formulas::SIGNED],
                _ => &[formulas::INTEGER, formulas::UNSIGNED],
            };
            let row = tables.iter().find_map(|table| formulas::find(table, name));
            row.unwrap_or_else(|| unreachable!("the C target has no `{name}` for {scalar:?}"))
        }
    };
    let own = if *op == Op::Convert { ty.scalar().unwrap_or(scalar) } else { scalar };
    let (bits, is_signed) = (own.bits(), matches!(own, Scalar::Int(_)));
    let text = text
        .replace("$T", &number(Type::Scalar(own)))
        .replace("$U", &format!("uint{bits}_t"))
        .replace("$W", &format!("uint{}_t", bits.max(32)))
        .replace("$N", &bits.to_string())
        .replace("$SIGNED", &is_signed.to_string())
        .replace("$MAX", &format!("{}INT{bits}_MAX", if is_signed { "" } else { "U" }))
        .replace("$LIMIT", &format!("0x1p{}f", bits - u8::from(is_signed)))
        .replace("$F", if bits == 32 { "f" } else { "" });
    Definition::Text(parameters, vec![format!("return {text};")])
}

/// From a float to the integer type `to`. NaN gives zero.
fn saturating_conversion(to: Type) -> &'static str {
    match to {
        Type::Scalar(Scalar::Int(_)) => "x >= $LIMIT ? $MAX : x >= -$LIMIT ? ($T)x : x < 0 ? -$MAX - 1 : 0",
        _ => "x >= $LIMIT ? $MAX : x > 0 ? ($T)x : 0",
    }
}
