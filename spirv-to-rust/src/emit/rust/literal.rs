//! Numbers, zeros and composites, which read the same in a function and in a constant.

use super::{Printer, call};
use crate::emit::code::{Code, code};
use crate::ir::{Expr, FloatKind, Op, Scalar, Type};
use crate::names;

impl Printer<'_> {
    /// A scalar. It gets a suffix unless the code around it says its type.
    pub fn literal(&self, scalar: Scalar, bits: u64, is_inferred: bool) -> String {
        let ty = self.ty(Type::Scalar(scalar));
        let digits = match scalar {
            Scalar::Bool => return (bits != 0).to_string(),
            Scalar::Int(_) => scalar.sign_extend(bits).to_string(),
            Scalar::Uint(_) if bits > 0xffff || bits >= 0xff && (bits + 1).is_power_of_two() => format!("{bits:#x}"),
            Scalar::Uint(_) => bits.to_string(),
            Scalar::Float(kind) => match (kind.decode(bits), kind) {
                (value, _) if value.is_nan() || value.is_infinite() && kind.bits() == 8 => {
                    return format!("{ty}::from_bits({bits:#x})");
                }
                (f64::INFINITY, _) => return format!("{ty}::INFINITY"),
                (f64::NEG_INFINITY, _) => return format!("{ty}::NEG_INFINITY"),
                (value, FloatKind::F16 | FloatKind::BF16) => {
                    return format!("{ty}::from_f32_const({:?})", value as f32);
                }
                (value, FloatKind::E4M3 | FloatKind::E5M2) => return format!("{ty}::from_f32({:?})", value as f32),
                (value, FloatKind::F32) => format!("{:?}", value as f32),
                (value, FloatKind::F64) => format!("{value:?}"),
            },
        };
        if is_inferred { digits } else { format!("{digits}_{ty}") }
    }

    /// A value of all zeros. If the type is `Copy`, it may stand in a constant.
    pub fn zero(&self, ty: Type, in_constant: bool) -> Code {
        let types = &self.module.types;
        match (ty, types.elements(ty)) {
            (Type::Scalar(scalar), _) => self.literal(scalar, 0, true).into(),
            (Type::Vector(scalar, _), _) => format!("{}::splat({})", self.ty(ty), self.literal(scalar, 0, true)).into(),
            (Type::Matrix { .. } | Type::Struct(_), _) if in_constant => {
                self.construct(ty, self.parts(ty).map(|part| self.zero(part, true)).collect())
            }
            (Type::Array(_), Some((_, None))) => format!("{}::new()", self.rt("Vec")).into(),
            (Type::Array(_), Some((element, Some(length)))) => {
                let zero = match element {
                    Type::Scalar(scalar) => self.literal(scalar, 0, false).into(),
                    _ => self.zero(element, in_constant),
                };
                match (types.is_boxed(ty), types.is_copy(element)) {
                    (true, _) => call(format!("rt::boxed::<_, {length}>"), vec![zero]),
                    (false, true) => code!["[", zero, format!("; {length}]")],
                    (false, false) => call(format!("rt::repeat::<_, {length}>"), vec![zero]),
                }
            }
            (Type::Buffer(_), _) => format!("{}::default()", self.rt("Buffer")).into(),
            _ => format!("{}()", self.function_of(ty, "default")).into(),
        }
    }

    /// The types of a composite's fields, elements, columns or components.
    pub(super) fn parts(&self, ty: Type) -> impl Iterator<Item = Type> {
        let types = &self.module.types;
        (0..types.part_count(ty).unwrap_or(0)).filter_map(move |index| types.part(ty, index))
    }

    /// The name of the function that makes a vector or a matrix from its parts.
    pub fn constructor(&self, ty: Type) -> String {
        names::type_name(ty, &self.module.types).to_lowercase()
    }

    pub fn construct(&self, ty: Type, parts: Vec<Code>) -> Code {
        let types = &self.module.types;
        match ty {
            Type::Struct(id) => {
                let fields = types.structs[id]
                    .fields
                    .iter()
                    .zip(parts)
                    .map(|(field, part)| code![format!("{}: ", field.name), part]);
                code![format!("{} ", self.ty(ty)), Code::list("{ ", fields.collect(), " }")]
            }
            Type::Array(_) if types.is_boxed(ty) => {
                call(format!("rt::boxed_from::<_, {}>", parts.len()), vec![code!["vec!", Code::list("[", parts, "]")]])
            }
            Type::Array(_) => Code::list("[", parts, "]"),
            _ => call(self.rt(&self.constructor(ty)), parts),
        }
    }

    /// A constant expression, where the code around it says its type.
    pub fn constant_value(&self, value: &Expr) -> Code {
        if let Some(table) = self.large_table(value) {
            return table;
        }
        match (&value.op, value.ty) {
            (&Op::Literal(bits), Type::Scalar(scalar)) => self.literal(scalar, bits, true).into(),
            (Op::Constant(id), _) if self.module.types.is_copy(value.ty) => self.constant(*id).into(),
            (Op::Constant(id), _) => format!("{}.clone()", self.constant(*id)).into(),
            (Op::Construct, Type::Vector(..)) if value.args.iter().all(|part| *part == value.args[0]) => {
                call(format!("{}::splat", self.ty(value.ty)), vec![self.constant_value(&value.args[0])])
            }
            (Op::Construct, _) => {
                self.construct(value.ty, value.args.iter().map(|part| self.constant_value(part)).collect())
            }
            (Op::Splat, _) => call(self.function_of(value.ty, "splat"), vec![self.constant_value(&value.args[0])]),
            (Op::Zero, _) => self.zero(value.ty, true),
            (other, _) => unreachable!("{other:?} is in no constant"),
        }
    }
}
