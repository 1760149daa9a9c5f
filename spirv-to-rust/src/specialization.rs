//! A value that the user gives to a specialization constant, or to WGSL's `override`.

use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Scalar, Type, Types};
use crate::names;

/// A value for the specialization constant with this name or SpecId.
#[derive(Clone, Debug, Hash)]
pub struct Specialization {
    pub constant: String,
    pub value: SpecializedValue,
}

#[derive(Clone, Debug, Hash)]
pub enum SpecializedValue {
    Text(String),
    Bits(u64),
}

impl Specialization {
    pub fn bits(&self, scalar: Scalar) -> Result<u64> {
        let text = match &self.value {
            SpecializedValue::Bits(bits) if scalar == Scalar::Bool => return Ok((*bits != 0).into()),
            SpecializedValue::Bits(bits) => return Ok(scalar.truncate(*bits)),
            SpecializedValue::Text(text) => text.replace(['_', ' '], ""),
        };
        // A literal may have the suffix of the constant's own type.
        let suffix = names::type_name(Type::Scalar(scalar), &Types::default());
        let text = text.strip_suffix(&suffix).unwrap_or(&text);
        let (expected, bits) = match scalar {
            Scalar::Bool => ("`true` or `false`".into(), text.parse::<bool>().ok().map(u64::from)),
            // Through f64, a 32-bit float would be rounded twice.
            Scalar::F32 => ("a number".into(), text.parse::<f32>().ok().map(|value| value.to_bits().into())),
            Scalar::Float(kind) => ("a number".into(), text.parse().ok().map(|value| kind.encode(value))),
            Scalar::Int(bits) | Scalar::Uint(bits) => {
                let least = if scalar == Scalar::Int(bits) { -(1i128 << (bits - 1)) } else { 0 };
                let most = least + ((1 << bits) - 1);
                let value = match text.split_once("0x") {
                    Some((sign @ ("" | "-"), digits)) => i128::from_str_radix(&format!("{sign}{digits}"), 16),
                    _ => text.parse(),
                };
                let value = value.ok().filter(|value| (least..=most).contains(value));
                (format!("an integer from {least} to {most}"), value.map(|value| scalar.truncate(value as u64)))
            }
        };
        let message = || format!("the specialization constant `{}` takes {expected}, not `{text}`", self.constant);
        bits.ok_or_else(|| Error::new(ErrorKind::Option, message()))
    }
}
