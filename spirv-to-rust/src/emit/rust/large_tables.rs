//! Constant arrays that live on the heap, as rows of text that the runtime reads.
//!
//! As an expression, each element is a call whose result stays live to the end, and rustc's time for that grows
//! with the square of the length. A row of text is one token.

use super::{Printer, call};
use crate::emit::code::{Code, code};
use crate::ir::{Constant, Expr, FloatKind, Id, Op, Scalar, Type};
use std::collections::HashSet;

const ROW_WIDTH: usize = 80;
/// A table with more bytes for each node of its expression repeats large parts. Those are named, not spelled out.
const MOST_BYTES_PER_NODE: u64 = 64;

impl Printer<'_> {
    /// `None` unless the value is such an array.
    pub(super) fn large_table(&self, value: &Expr) -> Option<Code> {
        let types = &self.module.types;
        let is_plain = !types.has_handle(value.ty) && !types.has_cooperative(value.ty);
        if value.op != Op::Construct || !types.is_boxed(value.ty) || !is_plain {
            return None;
        }
        if types.bytes(value.ty) > MOST_BYTES_PER_NODE * self.constant_nodes(value, &mut HashSet::new())? {
            return None;
        }
        let mut numbers = Vec::new();
        self.flatten(value, &mut numbers);
        let has_nan =
            numbers.iter().any(|&(scalar, bits)| matches!(scalar, Scalar::Float(kind) if kind.decode(bits).is_nan()));
        let mut rows: Vec<String> = Vec::new();
        for word in numbers.into_iter().map(|(scalar, bits)| word(scalar, bits, has_nan)) {
            match rows.last_mut().filter(|row| row.len() + word.len() < ROW_WIDTH) {
                Some(row) => row.extend([" ", &word]),
                None => rows.push(word),
            }
        }
        let rows = Code::list("(&[", rows.iter().map(|row| format!("\"{row}\"").into()).collect(), "])");
        Some(code!["rt::Numbers::new", rows, self.array_method(value.ty, has_nan)])
    }

    /// The size of the expression, with each constant that it names once. `None` if it isn't constant.
    fn constant_nodes(&self, value: &Expr, seen: &mut HashSet<Id<Constant>>) -> Option<u64> {
        match value.op {
            Op::Constant(id) if seen.insert(id) => self.constant_nodes(&self.module.constants[id].value, seen),
            Op::Literal(_) | Op::Zero | Op::Constant(_) => Some(1),
            Op::Construct | Op::Splat => {
                value.args.iter().try_fold(1, |sum, part| Some(sum + self.constant_nodes(part, seen)?))
            }
            _ => None,
        }
    }

    /// Appends the scalars of a constant, in the order of its parts.
    fn flatten(&self, value: &Expr, out: &mut Vec<(Scalar, u64)>) {
        match (&value.op, value.ty) {
            (&Op::Literal(bits), Type::Scalar(scalar)) => out.push((scalar, bits)),
            (&Op::Constant(id), _) => self.flatten(&self.module.constants[id].value, out),
            (Op::Construct, _) => value.args.iter().for_each(|part| self.flatten(part, out)),
            (Op::Splat, _) => self.parts(value.ty).for_each(|_| self.flatten(&value.args[0], out)),
            (Op::Zero, _) => self.parts(value.ty).for_each(|part| self.flatten(&Expr::zero(part), out)),
            (other, _) => unreachable!("{other:?} is in no constant"),
        }
    }

    /// What takes one value from `numbers`. Rust evaluates operands and fields in the order that they are written.
    fn reader(&self, ty: Type, has_nan: bool) -> Code {
        match ty {
            Type::Scalar(scalar) if is_in_bits(scalar, has_nan) => {
                format!("{}::from_bits(numbers.read())", self.ty(ty)).into()
            }
            Type::Scalar(_) => "numbers.read()".into(),
            Type::Array(_) => code!["numbers", self.array_method(ty, has_nan)],
            _ => self.construct(ty, self.parts(ty).map(|part| self.reader(part, has_nan)).collect()),
        }
    }

    fn array_method(&self, ty: Type, has_nan: bool) -> Code {
        let types = &self.module.types;
        let Some((element, Some(length))) = types.elements(ty) else { unreachable!("a constant array has a length") };
        let method = if types.is_boxed(ty) { "boxed" } else { "array" };
        let name = format!(".{method}::<{}, {length}>", self.ty(element));
        call(name, vec![code!["|numbers| ", self.reader(element, has_nan)]])
    }
}

/// Decimals would lose the sign and the payload of a NaN, and small floats aren't parsed.
fn is_in_bits(scalar: Scalar, has_nan: bool) -> bool {
    scalar.is_float() && (has_nan || !scalar.is_primitive())
}

fn word(scalar: Scalar, bits: u64, has_nan: bool) -> String {
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::Int(_) => scalar.sign_extend(bits).to_string(),
        Scalar::Float(FloatKind::F32) if !is_in_bits(scalar, has_nan) => format!("{:?}", f32::from_bits(bits as u32)),
        Scalar::Float(FloatKind::F64) if !is_in_bits(scalar, has_nan) => format!("{:?}", f64::from_bits(bits)),
        Scalar::Uint(_) | Scalar::Float(_) => bits.to_string(),
    }
}
