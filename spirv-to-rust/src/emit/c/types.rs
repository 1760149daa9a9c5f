//! The C spelling of types and of constant values. An array is a struct, so that it is a value.

use super::names::{Scope, short};
use super::{Emitter, cooperative};
use crate::ir::{FloatKind, Id, Scalar, Struct, Type};

/// The name of a number type.
pub fn number(ty: Type) -> String {
    match ty {
        Type::Scalar(Scalar::Bool) => "bool".into(),
        Type::Scalar(Scalar::Int(bits)) => format!("int{bits}_t"),
        Type::Scalar(Scalar::Uint(bits)) => format!("uint{bits}_t"),
        Type::F32 => "float".into(),
        Type::Scalar(Scalar::F64) => "double".into(),
        _ => format!("sr_{}", short(ty)),
    }
}

/// Whether this is a float that C lacks. The support header has a struct for it, and computes in a wider float.
pub fn is_emulated(ty: Type) -> bool {
    matches!(ty, Type::Scalar(scalar) if !scalar.is_primitive())
}

/// The initializer of the support header's `sr_type`.
pub fn description(ty: Type) -> String {
    let (scalar, rows, columns) = match ty {
        Type::Matrix { scalar, columns, rows } => (scalar, rows, columns),
        _ => ty.shape().map_or((Scalar::Bool, 0, 0), |(scalar, rows)| (scalar, rows, 1)),
    };
    let (number, bytes) = match scalar {
        Scalar::Bool => ("SR_BOOL", 1),
        Scalar::Int(bits) => ("SR_INT", bits / 8),
        Scalar::Uint(bits) => ("SR_UINT", bits / 8),
        // The header tells these apart by their size.
        Scalar::Float(kind @ (FloatKind::F16 | FloatKind::F32 | FloatKind::F64)) => ("SR_FLOAT", kind.bits() / 8),
        Scalar::Float(FloatKind::BF16) => ("SR_BFLOAT", 2),
        Scalar::Float(FloatKind::E4M3) => ("SR_E4M3", 1),
        Scalar::Float(FloatKind::E5M2) => ("SR_E5M2", 1),
    };
    format!("{{{number}, {bytes}, {rows}, {columns}}}")
}

/// A constant expression; for a float that C lacks, an initializer. A NaN loses its payload.
pub fn literal(scalar: Scalar, bits: u64) -> String {
    let signed = scalar.sign_extend(bits);
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::Int(width @ (32 | 64)) if signed == i64::MIN >> (64 - width) => format!("INT{width}_MIN"),
        Scalar::Int(64) => format!("INT64_C({signed})"),
        Scalar::Int(_) => signed.to_string(),
        Scalar::Uint(width) => {
            let is_mask =
                bits > 0xffff && !bits.is_multiple_of(1000) || bits >= 0xff && bits & bits.wrapping_add(1) == 0;
            let digits = if is_mask { format!("{bits:#x}") } else { bits.to_string() };
            match width {
                64 => format!("UINT64_C({digits})"),
                32 => digits + "u",
                _ => digits,
            }
        }
        Scalar::Float(kind @ (FloatKind::F32 | FloatKind::F64)) => {
            let value = kind.decode(bits);
            let sign = if signed < 0 { "-" } else { "" };
            let widened = if kind == FloatKind::F64 { "(double)" } else { "" };
            match kind {
                _ if value.is_nan() => format!("{sign}{widened}NAN"),
                _ if value.is_infinite() => format!("{sign}{widened}INFINITY"),
                FloatKind::F32 => format!("{:?}f", value as f32),
                _ => format!("{value:?}"),
            }
        }
        Scalar::Float(kind) => format!("{{{bits:#06x} /* {:?} */}}", kind.decode(bits) as f32),
    }
}

impl Emitter<'_> {
    /// The name of a type. The header defines it on first use.
    pub(super) fn ty(&mut self, ty: Type) -> String {
        match ty {
            Type::Void => return "void".into(),
            Type::Image => return "sr_image".into(),
            Type::Sampler => return "sr_sampler".into(),
            Type::SampledImage => return "sr_sampled_image".into(),
            Type::AccelerationStructure => return "sr_acceleration_structure".into(),
            Type::RayQuery => return "sr_ray_query".into(),
            Type::Buffer(_) => return "sr_buffer".into(),
            Type::Array(_) | Type::Struct(_) | Type::Cooperative(_) => {}
            _ => return number(ty),
        }
        if let Some(name) = self.names.types.get(&ty) {
            return name.clone();
        }
        let types = &self.module.types;
        let (wanted, members) = match ty {
            Type::Struct(id) => {
                let fields = types.structs[id].fields.iter().zip(self.field_names(id).to_vec());
                (
                    types.structs[id].name.clone(),
                    fields.map(|(field, name)| format!("{} {name};", self.ty(field.ty))).collect(),
                )
            }
            Type::Cooperative(matrix) => (
                cooperative::stem(matrix),
                vec![format!("{} at[{}];", number(Type::Scalar(matrix.scalar)), matrix.elements())],
            ),
            _ => {
                let (element, length) = types.elements(ty).expect("the type is an array");
                let name = self.ty(element);
                let stem = name.strip_prefix(&format!("{}_", self.prefix)).or(name.strip_prefix("sr_"));
                let stem = stem.map_or_else(|| short(element), str::to_owned);
                match length {
                    Some(length) => (format!("{stem}_x{length}"), vec![format!("{name} at[{}];", length.max(1))]),
                    None => (format!("{stem}_list"), vec![format!("{name} *items;"), "size_t count, capacity;".into()]),
                }
            }
        };
        let name = self.names.scope.claim(&format!("{}_{wanted}", self.prefix));
        self.define_struct(&name, members);
        self.names.types.insert(ty, name.clone());
        name
    }

    pub(super) fn define_struct(&mut self, name: &str, mut members: Vec<String>) {
        if members.is_empty() {
            members.push("char unused;".into());
        }
        let out = &mut self.parts.types;
        out.blank();
        out.open(format!("typedef struct {name} {{"));
        members.into_iter().for_each(|member| out.line(member));
        out.close(format!("}} {name};"));
    }

    pub(super) fn field_names(&mut self, id: Id<Struct>) -> &[String] {
        self.names.fields.entry(id).or_insert_with(|| {
            let mut scope = Scope::default();
            let fields = self.module.types.structs[id].fields.iter();
            fields.map(|field| scope.claim_field(&field.name, &self.prefix)).collect()
        })
    }

    /// What follows a value, for its part at `index`.
    pub(super) fn member(&mut self, of: Type, index: u32) -> String {
        match of {
            Type::Struct(id) => self.field_names(id)[index as usize].clone(),
            Type::Vector(..) => "xyzw"[index as usize..][..1].into(),
            _ => format!("at[{index}]"),
        }
    }
}
