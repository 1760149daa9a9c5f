//! SPIR-V's types, and the IR type that each stands for.

use super::wrappers::Wrapper;
use super::{Definition, Lowering, layouts};
use crate::error::{Error, Result, ensure};
use crate::ir::{FloatKind, ImageDim, ImageShape, Layout, Scalar, Type};
use crate::limits;
use crate::read::Instruction;
use rspirv::spirv::{Decoration, Dim, FPEncoding, Op, StorageClass};
use std::rc::Rc;
use std::sync::Arc;

pub struct SpvType {
    pub id: u32,
    pub ty: Type,
    pub kind: Kind,
    /// As declared, or else tightly packed. It has the shape of `ty`. Handles have none.
    pub layout: Option<Arc<Layout>>,
    pub depth: u64,
    /// How many members it has at any depth, counting an array's element once.
    pub parts: u64,
}

pub enum Kind {
    Plain,
    /// A vector, a matrix of either kind or an array, with the type of its elements.
    Sequence(Rc<SpvType>),
    Struct {
        members: Vec<Member>,
        wrapper: Option<Wrapper>,
    },
    /// `pointee` is an id, since it may be declared later.
    Pointer {
        class: StorageClass,
        pointee: u32,
    },
    UntypedPointer(StorageClass),
    /// An image or a sampled image.
    Image(ImageShape),
    /// An attachment of SPV_EXT_shader_tile_image. Its value is the pixel's colour.
    Attachment,
    Function,
}

pub struct Member {
    pub ty: Rc<SpvType>,
    pub offset: u32,
    /// The type's layout, with this member's matrix decorations.
    pub layout: Option<Arc<Layout>>,
    /// Its field in the IR's struct, and its column there if a compiler split that matrix.
    pub field: u32,
    pub column: Option<u32>,
}

impl SpvType {
    /// A type without parts, or a vector or a matrix.
    pub fn new(id: u32, ty: Type, kind: Kind) -> SpvType {
        SpvType { id, ty, kind, layout: layouts::packed(ty).map(Arc::new), depth: 0, parts: 1 }
    }

    pub fn layout_in_memory(&self) -> Result<Arc<Layout>> {
        self.layout.clone().ok_or_else(|| Error::unsupported("an image, a sampler or another opaque value in memory"))
    }

    /// The storage class of a pointer.
    pub fn class(&self) -> Option<StorageClass> {
        match self.kind {
            Kind::Pointer { class, .. } | Kind::UntypedPointer(class) => Some(class),
            _ => None,
        }
    }

    pub fn is_forward_pointer(&self) -> bool {
        matches!(self.kind, Kind::Pointer { pointee: 0, .. })
    }

    pub fn wrapper(&self) -> Option<Wrapper> {
        match self.kind {
            Kind::Struct { wrapper, .. } => wrapper,
            _ => None,
        }
    }

    /// Empty unless this is a struct.
    pub fn members(&self) -> &[Member] {
        if let Kind::Struct { members, .. } = &self.kind { members } else { &[] }
    }

    /// The type of the member or the element at `index`.
    pub fn part(&self, index: u32) -> Result<&Rc<SpvType>> {
        match &self.kind {
            Kind::Sequence(element) => Some(element),
            Kind::Struct { members, .. } => members.get(index as usize).map(|member| &member.ty),
            _ => None,
        }
        .ok_or_else(|| Error::invalid(format_args!("type %{} has no part {index}", self.id)))
    }

    /// The element type if this is an array, and else the type itself.
    pub fn unarrayed(self: &Rc<Self>) -> &Rc<SpvType> {
        match (&self.kind, self.ty) {
            (Kind::Sequence(element), Type::Array(_)) => element,
            _ => self,
        }
    }

    /// The type inside all arrays.
    pub fn innermost(&self) -> &SpvType {
        match (&self.kind, self.ty) {
            (Kind::Sequence(element), Type::Array(_)) => element.innermost(),
            _ => self,
        }
    }
}

impl Lowering<'_> {
    pub(super) fn declare_forward_pointer(&mut self, inst: &Instruction) -> Result<()> {
        let id = inst.word(0)?;
        let ty = SpvType::new(id, Type::U64, Kind::Pointer { class: storage_class(inst.word(1)?)?, pointee: 0 });
        self.definitions.entry(id).or_insert(Definition::Type(Rc::new(ty)));
        Ok(())
    }

    pub(super) fn declare_type(&mut self, inst: &Instruction) -> Result<SpvType> {
        let new = |ty, kind| SpvType::new(inst.id, ty, kind);
        if let Some(scalar) = scalar_type(inst) {
            return Ok(new(Type::Scalar(scalar?), Kind::Plain));
        }
        let ty = match inst.op.ok_or_else(|| self.spirv.unsupported(inst))? {
            Op::TypeVoid => new(Type::Void, Kind::Plain),
            Op::TypeVector | Op::TypeMatrix => {
                let (element, count) = (self.ty(inst.word(0)?)?, inst.word(1)?);
                let ty = match (inst.op, element.ty, &element.kind, count) {
                    (Some(Op::TypeVector), Type::Scalar(scalar), Kind::Plain, 2..=4) => {
                        Type::Vector(scalar, count as u8)
                    }
                    (Some(Op::TypeVector), Type::Scalar(_), Kind::Plain, 1 | 5..) => {
                        return Err(Error::unsupported(format_args!(
                            "a long vector (SPV_EXT_long_vector) of {count} components"
                        )));
                    }
                    (Some(Op::TypeMatrix), column, ..) if column.is_small_float() => {
                        return Err(Error::unsupported("OpTypeMatrix of bfloat16 or 8-bit floats"));
                    }
                    (Some(Op::TypeMatrix), Type::Vector(scalar @ Scalar::Float(_), rows), _, 2..=4) => {
                        Type::Matrix { scalar, columns: count as u8, rows }
                    }
                    _ => return Err(Error::invalid("the component type or count is impossible")),
                };
                new(ty, Kind::Sequence(element))
            }
            Op::TypeArray | Op::TypeRuntimeArray => self.declare_array(inst)?,
            Op::TypeCooperativeMatrixKHR => self.declare_cooperative(inst)?,
            Op::TypeStruct => self.declare_struct(inst)?,
            Op::TypePointer => {
                // Only a forward pointer may stand before its pointee, and so no type contains itself.
                let pointee = self.ty(inst.word(1)?)?.id;
                new(Type::U64, Kind::Pointer { class: storage_class(inst.word(0)?)?, pointee })
            }
            Op::TypeUntypedPointerKHR => new(Type::U64, Kind::UntypedPointer(storage_class(inst.word(0)?)?)),
            Op::TypeFunction => new(Type::Void, Kind::Function),
            Op::TypeSampler => new(Type::Sampler, Kind::Plain),
            Op::TypeImage => self.declare_image(inst)?,
            Op::TypeSampledImage => match self.ty(inst.word(0)?)?.kind {
                Kind::Image(shape) => new(Type::SampledImage, Kind::Image(shape)),
                _ => return Err(Error::invalid("the operand is not an image type")),
            },
            op @ (Op::TypeAccelerationStructureKHR | Op::TypeRayQueryKHR) => {
                self.require_rays(&inst.name())?;
                new(if op == Op::TypeRayQueryKHR { Type::RayQuery } else { Type::AccelerationStructure }, Kind::Plain)
            }
            _ => return Err(Error::unsupported(inst.name())),
        };
        limits::STRUCT_BYTES.check(self.module.types.unboxed_bytes(ty.ty))?;
        limits::TYPE_DEPTH.check(ty.depth)?;
        limits::TYPE_PARTS.check(ty.parts)?;
        limits::TYPE_BYTES.check(self.module.types.bytes(ty.ty))?;
        limits::TYPE_BYTES.check(ty.layout.as_ref().map_or(0, |layout| layout.size()))?;
        Ok(ty)
    }

    pub(super) fn pointee(&self, pointer: &SpvType) -> Result<(StorageClass, Rc<SpvType>)> {
        match pointer.kind {
            // The member of a struct may still have the forward declaration as its type.
            Kind::Pointer { class, pointee: 0 } => match self.ty(pointer.id)?.kind {
                Kind::Pointer { pointee, .. } => Ok((class, self.ty(pointee)?)),
                _ => Err(Error::invalid("a forward pointer is never defined")),
            },
            Kind::Pointer { class, pointee } => Ok((class, self.ty(pointee)?)),
            _ => Err(Error::invalid(format_args!("type %{} is not a typed pointer", pointer.id))),
        }
    }

    fn declare_image(&mut self, inst: &Instruction) -> Result<SpvType> {
        let texel = match self.ty(inst.word(0)?)?.ty {
            Type::Scalar(Scalar::F16 | Scalar::F32) => Scalar::F32,
            Type::Scalar(Scalar::Int(bits)) => Scalar::Int(bits.max(32)),
            Type::Scalar(Scalar::Uint(bits)) => Scalar::Uint(bits.max(32)),
            _ => return Err(Error::unsupported("an image whose texels are not f16, f32 or integers")),
        };
        let dim = match Dim::from_u32(inst.word(1)?).ok_or_else(|| Error::invalid("the dimension is unknown"))? {
            Dim::Dim1D => ImageDim::D1,
            Dim::Dim2D => ImageDim::D2,
            Dim::Dim3D => ImageDim::D3,
            Dim::DimCube => ImageDim::Cube,
            Dim::DimRect => ImageDim::Rect,
            Dim::DimBuffer => ImageDim::Buffer,
            Dim::DimSubpassData => ImageDim::Subpass,
            Dim::DimTileImageDataEXT => return Ok(SpvType::new(inst.id, Type::Vector(texel, 4), Kind::Attachment)),
        };
        let shape = ImageShape { dim, arrayed: inst.word(3)? != 0, multisampled: inst.word(4)? != 0, texel };
        Ok(SpvType::new(inst.id, Type::Image, Kind::Image(shape)))
    }

    fn declare_array(&mut self, inst: &Instruction) -> Result<SpvType> {
        let element = self.ty(inst.word(0)?)?;
        ensure!(element.ty != Type::Void, "the elements have no type");
        let length = match inst.op {
            Some(Op::TypeArray) => {
                let length = self.constant_integer(inst.word(1)?)?;
                if length <= 0 {
                    let error = Error::invalid(format_args!("an array has the length {length}"));
                    return Err(self.blame_constants(inst.rest(1), error));
                }
                limits::TYPE_BYTES.check(self.module.types.bytes(element.ty).saturating_mul(length as u64))?;
                Some(length as u32)
            }
            _ => None,
        };
        let declared = self.spirv.annotations.of(inst.id).get(Decoration::ArrayStride);
        ensure!(declared != Some(0), "an array has a stride of 0");
        Ok(SpvType {
            id: inst.id,
            ty: self.module.types.array(element.ty, length),
            layout: element.layout.clone().map(|element| {
                let stride = declared.unwrap_or_else(|| layouts::packed_stride(&element));
                Arc::new(Layout::Array { element, stride, length })
            }),
            depth: element.depth + 1,
            parts: element.parts + 1,
            kind: Kind::Sequence(element),
        })
    }
}

/// `None` if the instruction declares no scalar type.
pub fn scalar_type(inst: &Instruction) -> Option<Result<Scalar>> {
    Some(match (inst.op?, inst.operands) {
        (Op::TypeBool, _) => Ok(Scalar::Bool),
        (Op::TypeInt, &[bits @ (8 | 16 | 32 | 64), 0, ..]) => Ok(Scalar::Uint(bits as u8)),
        (Op::TypeInt, &[bits @ (8 | 16 | 32 | 64), _, ..]) => Ok(Scalar::Int(bits as u8)),
        (Op::TypeInt, [bits, _, ..]) => Err(Error::unsupported(format_args!("an integer of {bits} bits"))),
        (Op::TypeFloat, [16]) => Ok(Scalar::F16),
        (Op::TypeFloat, [32]) => Ok(Scalar::F32),
        (Op::TypeFloat, [64]) => Ok(Scalar::F64),
        (Op::TypeFloat, &[bits, encoding, ..]) => match (bits, FPEncoding::from_u32(encoding)) {
            (16, Some(FPEncoding::BFloat16KHR)) => Ok(Scalar::Float(FloatKind::BF16)),
            (8, Some(FPEncoding::Float8E4M3EXT)) => Ok(Scalar::Float(FloatKind::E4M3)),
            (8, Some(FPEncoding::Float8E5M2EXT)) => Ok(Scalar::Float(FloatKind::E5M2)),
            (4 | 6 | 8, None) => {
                Err(Error::unsupported(format_args!("a float of {bits} bits from SPV_EXT_ocp_microscaling_types")))
            }
            _ => Err(Error::unsupported(format_args!("a float of {bits} bits with the encoding {encoding}"))),
        },
        (Op::TypeFloat, [bits]) => Err(Error::unsupported(format_args!("a float of {bits} bits"))),
        (Op::TypeInt | Op::TypeFloat, _) => Err(Error::invalid("an operand is missing")),
        _ => return None,
    })
}

fn storage_class(word: u32) -> Result<StorageClass> {
    StorageClass::from_u32(word).ok_or_else(|| Error::unsupported(format_args!("storage class {word}")))
}
