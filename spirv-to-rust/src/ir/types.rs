//! The types of values. Where a value lies in bytes is not part of its type: see [`Layout`].

use super::{Arena, CooperativeMatrix, FloatKind, Id, Layout};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    /// Each integer holds its width in bits.
    Int(u8),
    Uint(u8),
    Float(FloatKind),
}

impl Scalar {
    pub const I32: Scalar = Scalar::Int(32);
    pub const U32: Scalar = Scalar::Uint(32);
    pub const F16: Scalar = Scalar::Float(FloatKind::F16);
    pub const F32: Scalar = Scalar::Float(FloatKind::F32);
    pub const F64: Scalar = Scalar::Float(FloatKind::F64);

    /// The width in memory, where a `bool` is a `u32`.
    pub fn bits(self) -> u8 {
        match self {
            Scalar::Bool => 32,
            Scalar::Int(bits) | Scalar::Uint(bits) => bits,
            Scalar::Float(kind) => kind.bits(),
        }
    }

    pub fn bytes(self) -> u32 {
        u32::from(self.bits() / 8)
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Scalar::Int(_) | Scalar::Uint(_))
    }

    pub fn is_float(self) -> bool {
        matches!(self, Scalar::Float(_))
    }

    /// Whether Rust and C have the type built in, with literals, operators and casts.
    pub fn is_primitive(self) -> bool {
        match self {
            Scalar::Bool | Scalar::Int(_) | Scalar::Uint(_) => true,
            Scalar::Float(kind) => kind.is_primitive(),
        }
    }

    /// Keeps the bits of `value` that fit this width.
    pub fn truncate(self, value: u64) -> u64 {
        value & (u64::MAX >> (64 - self.bits()))
    }

    /// Reads the low bits of `value` as a signed number of this width.
    pub fn sign_extend(self, value: u64) -> i64 {
        let spare = 64 - self.bits();
        ((value << spare) as i64) >> spare
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Scalar(Scalar),
    /// Two to four components.
    Vector(Scalar, u8),
    Matrix {
        scalar: Scalar,
        columns: u8,
        rows: u8,
    },
    Cooperative(CooperativeMatrix),
    Array(Id<Array>),
    Struct(Id<Struct>),
    Image,
    Sampler,
    SampledImage,
    AccelerationStructure,
    /// It is copied as a value, though SPIR-V only points to one.
    RayQuery,
    /// A handle to bytes. Only globals, and arrays that are globals, have this type.
    Buffer(Id<Buffer>),
}

impl Type {
    pub const BOOL: Type = Type::Scalar(Scalar::Bool);
    pub const I32: Type = Type::Scalar(Scalar::I32);
    pub const U32: Type = Type::Scalar(Scalar::U32);
    pub const F32: Type = Type::Scalar(Scalar::F32);
    /// Also the type of a device address.
    pub const U64: Type = Type::Scalar(Scalar::Uint(64));
    /// The transform of an instance in an acceleration structure.
    pub const AFFINE: Type = Type::Matrix { scalar: Scalar::F32, columns: 4, rows: 3 };
    /// A bit for each invocation of a subgroup.
    pub const BALLOT: Type = Type::Vector(Scalar::U32, 4);

    /// A vector, or for one component a scalar.
    pub fn of(scalar: Scalar, components: u8) -> Type {
        if components == 1 { Type::Scalar(scalar) } else { Type::Vector(scalar, components) }
    }

    /// The component type and count of a scalar or a vector.
    pub fn shape(self) -> Option<(Scalar, u8)> {
        match self {
            Type::Scalar(scalar) => Some((scalar, 1)),
            Type::Vector(scalar, components) => Some((scalar, components)),
            _ => None,
        }
    }

    /// The component type of a scalar, a vector or a matrix.
    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix { scalar, .. } => Some(scalar),
            _ => None,
        }
    }

    /// The same shape with another component type.
    pub fn with_scalar(self, scalar: Scalar) -> Type {
        match self {
            Type::Scalar(_) => Type::Scalar(scalar),
            Type::Vector(_, components) => Type::Vector(scalar, components),
            Type::Matrix { columns, rows, .. } => Type::Matrix { scalar, columns, rows },
            other => other,
        }
    }

    pub fn is_float(self) -> bool {
        self.scalar().is_some_and(Scalar::is_float)
    }

    pub fn is_integer(self) -> bool {
        self.scalar().is_some_and(Scalar::is_integer)
    }

    /// Whether it is made of [small floats](FloatKind::BF16).
    pub fn is_small_float(self) -> bool {
        matches!(self.scalar(), Some(Scalar::Float(kind)) if kind.is_small())
    }

    pub fn is_handle(self) -> bool {
        matches!(self, Type::Image | Type::Sampler | Type::SampledImage | Type::AccelerationStructure | Type::Buffer(_))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Array {
    pub element: Type,
    /// `None` for the end of a buffer and for an array of descriptors whose length the host picks.
    pub length: Option<u32>,
    facts: Facts,
}

#[derive(Clone, Debug)]
pub struct Struct {
    /// The name in the source; may be empty.
    pub source_name: String,
    /// The name in generated code, set by `names::assign`.
    pub name: String,
    pub fields: Vec<Field>,
    /// The compiler made it up, so it is no part of the API.
    pub is_private: bool,
    facts: Facts,
}

impl Struct {
    /// What messages call a field: its name in the source, or else its position.
    pub fn field_label(&self, index: u32) -> String {
        let field = &self.fields[index as usize];
        match field.built_in {
            _ if field.source_name.chars().any(char::is_alphanumeric) => field.source_name.clone(),
            Some(built_in) => super::built_in_label(built_in),
            None => format!("field{index}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub source_name: String,
    pub name: String,
    pub ty: Type,
    pub built_in: Option<super::BuiltIn>,
}

/// How the host sees a storage buffer.
#[derive(Clone, Debug)]
pub struct Buffer {
    /// The host finds the layout from this type alone. So in one module a struct has at most two layouts:
    /// one as a buffer's content, and one as an element of that. Any other content is in std430.
    pub content: Type,
    pub layout: Arc<Layout>,
}

/// Facts about a type that are cached, since finding them takes a walk of all its parts.
#[derive(Clone, Copy, Debug, Default)]
struct Facts {
    bytes: u64,
    /// Without the arrays that live on the heap.
    unboxed_bytes: u64,
    owns_heap: bool,
    has_handle: bool,
    has_cooperative: bool,
    has_rays: bool,
    is_unsized: bool,
}

/// Arrays above this size live on the heap, since a test's stack is small.
const BOXED_ABOVE: u64 = 16 * 1024;

/// A struct or an array comes after all the types that it contains.
#[derive(Clone, Debug, Default)]
pub struct Types {
    pub arrays: Arena<Array>,
    pub structs: Arena<Struct>,
    pub buffers: Arena<Buffer>,
    interned_arrays: HashMap<(Type, Option<u32>), Id<Array>>,
}

impl Types {
    pub fn array(&mut self, element: Type, length: Option<u32>) -> Type {
        let mut facts = self.facts(element);
        facts.bytes = facts.bytes.saturating_mul(length.unwrap_or(0).into());
        facts.unboxed_bytes = if facts.bytes > BOXED_ABOVE { 0 } else { facts.bytes };
        facts.is_unsized |= length.is_none();
        facts.owns_heap |= length.is_none() || facts.bytes > BOXED_ABOVE;
        let add = || self.arrays.add(Array { element, length, facts });
        Type::Array(*self.interned_arrays.entry((element, length)).or_insert_with(add))
    }

    pub fn add_struct(&mut self, source_name: String, fields: Vec<Field>) -> Id<Struct> {
        let mut facts = Facts::default();
        for field in &fields {
            let field = self.facts(field.ty);
            facts.bytes = facts.bytes.saturating_add(field.bytes);
            facts.unboxed_bytes = facts.unboxed_bytes.saturating_add(field.unboxed_bytes);
            facts.owns_heap |= field.owns_heap;
            facts.has_handle |= field.has_handle;
            facts.has_cooperative |= field.has_cooperative;
            facts.has_rays |= field.has_rays;
            facts.is_unsized |= field.is_unsized;
        }
        // An empty struct counts too, so that the size bounds the work of visiting each part.
        facts.bytes = facts.bytes.max(1);
        self.structs.add(Struct { source_name, name: String::new(), fields, is_private: false, facts })
    }

    fn facts(&self, ty: Type) -> Facts {
        let plain = |scalar: Scalar, count: u8| {
            let bytes = u64::from(scalar.bytes()) * u64::from(count);
            Facts { bytes, unboxed_bytes: bytes, ..Facts::default() }
        };
        match ty {
            Type::Void => Facts::default(),
            Type::Scalar(scalar) => plain(scalar, 1),
            Type::Vector(scalar, components) => plain(scalar, components),
            Type::Matrix { scalar, columns, rows } => plain(scalar, columns * rows),
            Type::Cooperative(matrix) => {
                let bytes = u64::from(matrix.scalar.bytes()) * u64::from(matrix.elements());
                Facts { bytes, unboxed_bytes: 16, owns_heap: true, has_cooperative: true, ..Facts::default() }
            }
            Type::Array(id) => self.arrays[id].facts,
            Type::Struct(id) => self.structs[id].facts,
            Type::RayQuery => Facts { bytes: 256, unboxed_bytes: 256, ..self.facts(Type::AccelerationStructure) },
            Type::AccelerationStructure => Facts { has_rays: true, ..self.facts(Type::Image) },
            Type::Image | Type::Sampler | Type::SampledImage | Type::Buffer(_) => {
                Facts { bytes: 16, unboxed_bytes: 16, owns_heap: true, has_handle: true, ..Facts::default() }
            }
        }
    }

    /// The size of a value without padding.
    pub fn bytes(&self, ty: Type) -> u64 {
        self.facts(ty).bytes
    }

    /// How much of a value lies on the stack.
    pub fn unboxed_bytes(&self, ty: Type) -> u64 {
        self.facts(ty).unboxed_bytes
    }

    pub fn is_copy(&self, ty: Type) -> bool {
        !self.facts(ty).owns_heap
    }

    pub fn has_handle(&self, ty: Type) -> bool {
        self.facts(ty).has_handle
    }

    pub fn has_cooperative(&self, ty: Type) -> bool {
        self.facts(ty).has_cooperative
    }

    /// Whether it holds an acceleration structure or a ray query.
    pub fn has_rays(&self, ty: Type) -> bool {
        self.facts(ty).has_rays
    }

    pub fn is_unsized(&self, ty: Type) -> bool {
        self.facts(ty).is_unsized
    }

    pub fn is_boxed(&self, ty: Type) -> bool {
        matches!(ty, Type::Array(id) if self.arrays[id].length.is_some()) && self.bytes(ty) > BOXED_ABOVE
    }

    /// The element type and the length of a vector, a matrix (its columns) or an array. That of a cooperative
    /// matrix is only known at run time.
    pub fn elements(&self, ty: Type) -> Option<(Type, Option<u32>)> {
        match ty {
            Type::Vector(scalar, components) => Some((Type::Scalar(scalar), Some(components.into()))),
            Type::Matrix { scalar, columns, rows } => Some((Type::Vector(scalar, rows), Some(columns.into()))),
            Type::Cooperative(matrix) => Some((Type::Scalar(matrix.scalar), None)),
            Type::Array(id) => Some((self.arrays[id].element, self.arrays[id].length)),
            _ => None,
        }
    }

    /// The element type of an array, and else the type itself.
    pub fn unarrayed(&self, ty: Type) -> Type {
        if let Type::Array(id) = ty { self.arrays[id].element } else { ty }
    }

    /// The structs among these types, and inside them at any depth.
    pub fn structs_within(&self, mut pending: Vec<Type>) -> BTreeSet<Id<Struct>> {
        let mut found = BTreeSet::new();
        while let Some(ty) = pending.pop() {
            match ty {
                Type::Array(id) => pending.push(self.arrays[id].element),
                Type::Struct(id) if found.insert(id) => {
                    pending.extend(self.structs[id].fields.iter().map(|field| field.ty))
                }
                _ => {}
            }
        }
        found
    }

    /// How many fields or elements a sized composite has.
    pub fn part_count(&self, ty: Type) -> Option<u32> {
        match ty {
            Type::Struct(id) => Some(self.structs[id].fields.len() as u32),
            _ => self.elements(ty)?.1,
        }
    }

    /// How the source picks a part of a `ty`: `.color`, `.x` or `[2]`.
    pub fn describe_part(&self, ty: Type, index: u32) -> String {
        match ty {
            Type::Struct(id) => format!(".{}", self.structs[id].field_label(index)),
            Type::Vector(..) => [".x", ".y", ".z", ".w"][index as usize].into(),
            _ => format!("[{index}]"),
        }
    }

    /// The type of a field or an element, if there is one at `index`.
    pub fn part(&self, ty: Type, index: u32) -> Option<Type> {
        match ty {
            Type::Struct(id) => self.structs[id].fields.get(index as usize).map(|field| field.ty),
            _ => self.elements(ty).filter(|(_, length)| Some(index) < *length).map(|(element, _)| element),
        }
    }
}
