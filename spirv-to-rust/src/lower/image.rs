//! Image instructions (3.3.10).
//!
//! Projection, implicit derivatives and narrow types are spelled out here, so that the runtime's
//! images need only explicit `f32` and `i32` operands.

use super::builder::{Builder, Class, Form, mismatch};
use super::pointer::Target;
use super::types::{Kind, SpvType};
use crate::error::{Error, Result, ensure};
use crate::ir::{
    self, Binary, BuiltIn, Expr, GroupKind, ImageAction, ImageDim, ImageOp, ImageOperand, ImageShape, ImageUse, Scalar,
    StmtKind, Type,
};
use crate::read::Instruction;
use rspirv::spirv::{ImageOperands, Op};

/// How an instruction gets its texels.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Implicit,
    Explicit,
    Gather,
    Fetch,
    Read,
    Write,
}

const PROJECTS: u8 = 1;
const COMPARES: u8 = 2;
const SPARSE: u8 = 4;

fn access(op: Op) -> Option<(Access, u8)> {
    use Access::*;
    Some(match op {
        Op::ImageSampleImplicitLod => (Implicit, 0),
        Op::ImageSampleExplicitLod => (Explicit, 0),
        Op::ImageSampleDrefImplicitLod => (Implicit, COMPARES),
        Op::ImageSampleDrefExplicitLod => (Explicit, COMPARES),
        Op::ImageSampleProjImplicitLod => (Implicit, PROJECTS),
        Op::ImageSampleProjExplicitLod => (Explicit, PROJECTS),
        Op::ImageSampleProjDrefImplicitLod => (Implicit, PROJECTS | COMPARES),
        Op::ImageSampleProjDrefExplicitLod => (Explicit, PROJECTS | COMPARES),
        Op::ImageGather => (Gather, 0),
        Op::ImageDrefGather => (Gather, COMPARES),
        Op::ImageFetch => (Fetch, 0),
        Op::ImageRead => (Read, 0),
        Op::ImageWrite => (Write, 0),
        Op::ImageSparseSampleImplicitLod => (Implicit, SPARSE),
        Op::ImageSparseSampleExplicitLod => (Explicit, SPARSE),
        Op::ImageSparseSampleDrefImplicitLod => (Implicit, SPARSE | COMPARES),
        Op::ImageSparseSampleDrefExplicitLod => (Explicit, SPARSE | COMPARES),
        Op::ImageSparseGather => (Gather, SPARSE),
        Op::ImageSparseDrefGather => (Gather, SPARSE | COMPARES),
        Op::ImageSparseFetch => (Fetch, SPARSE),
        Op::ImageSparseRead => (Read, SPARSE),
        _ => return None,
    })
}

/// An image with the operands that have been gathered for it.
#[derive(Clone)]
struct Lookup {
    op: ImageOp,
    args: Vec<Expr>,
    shape: ImageShape,
}

impl Lookup {
    fn add(&mut self, operand: ImageOperand, values: impl IntoIterator<Item = Expr>) {
        self.op.operands.push(operand);
        self.args.extend(values);
    }

    fn finish(self, action: ImageAction, ty: Type) -> Expr {
        Expr::new(ir::Op::Image(Box::new(ImageOp { action, ..self.op })), self.args, ty)
    }

    /// How many coordinates place a point in one layer.
    fn axes(&self) -> u8 {
        match self.shape.dim {
            ImageDim::D1 | ImageDim::Buffer => 1,
            ImageDim::D2 | ImageDim::Rect | ImageDim::Subpass => 2,
            ImageDim::D3 | ImageDim::Cube => 3,
        }
    }
}

impl Builder<'_, '_> {
    pub(super) fn image(&mut self, op: Op, inst: &Instruction) -> Result<bool> {
        match op {
            Op::SampledImage => {
                let (image, sampler) = (self.plain_image(inst.word(0)?)?, self.operand_as(inst, 1, Type::Sampler)?);
                ensure!(self.result_type(inst)? == Type::SampledImage, "the result is no sampled image");
                self.bind(inst, Form::Combined(image, sampler))?;
            }
            Op::Image => {
                let image = self.plain_image(inst.word(0)?)?;
                ensure!(self.result_type(inst)? == Type::Image, "the result is no image");
                self.bind(inst, Form::Expr(image))?;
            }
            Op::ImageTexelPointer => {
                let (image, ty) = (self.load_through(inst.word(0)?)?, self.pointer(inst.word(0)?)?.pointee);
                let mut lookup = self.lookup_in(image, &ty)?;
                self.add_texel(&mut lookup, inst.word(1)?)?;
                if lookup.shape.multisampled {
                    lookup.add(ImageOperand::SampleIndex, [self.components(inst.word(2)?, Scalar::I32, 1)?]);
                }
                self.bind(inst, Form::Pointer(Target::Texel(lookup.op, lookup.args)))?;
            }
            Op::ImageSparseTexelsResident => {
                let code = self.operand_as(inst, 0, Type::I32)?;
                self.define(inst, code.compare(Binary::Eq, Expr::zero(Type::I32)))?;
            }
            Op::ImageQuerySize
            | Op::ImageQuerySizeLod
            | Op::ImageQueryLevels
            | Op::ImageQuerySamples
            | Op::ImageQueryLod => {
                self.query(op, inst)?;
            }
            _ => {
                let Some((access, flags)) = access(op) else { return Ok(false) };
                self.texel_instruction(inst, access, flags)?;
            }
        }
        Ok(true)
    }

    /// The image `id`, without the sampler that it may have.
    fn plain_image(&mut self, id: u32) -> Result<Expr> {
        match self.value(id)?.form {
            Form::Combined(image, _) | Form::Expr(image @ Expr { ty: Type::Image, .. }) => Ok(image),
            Form::Expr(both @ Expr { ty: Type::SampledImage, .. }) => {
                Ok(Expr::new(ir::Op::ImageOf, vec![both], Type::Image))
            }
            _ => Err(mismatch()),
        }
    }

    fn lookup(&mut self, id: u32, needs_sampler: bool) -> Result<Lookup> {
        let value = self.value(id)?;
        ensure!(!needs_sampler || value.ty.ty == Type::SampledImage, "the image has no sampler");
        match value.form {
            Form::Combined(image, sampler) => {
                let mut lookup = self.lookup_in(image, &value.ty)?;
                lookup.add(ImageOperand::Sampler, [sampler]);
                Ok(lookup)
            }
            Form::Expr(image) => self.lookup_in(image, &value.ty),
            Form::Pointer(_) => Err(mismatch()),
        }
    }

    fn lookup_in(&mut self, image: Expr, ty: &SpvType) -> Result<Lookup> {
        let (&Kind::Image(shape), Type::Image | Type::SampledImage) = (&ty.kind, image.ty) else {
            return Err(mismatch());
        };
        let whole = if image.op == ir::Op::ImageOf { &image.args[0] } else { &image };
        let variable = if let ir::Op::Global(id) = whole.root().op { Some(id) } else { None };
        let binding = variable.and_then(|id| self.lowering.module.globals[id].binding);
        let declared = ImageUse { name: self.describe(&image), variable, binding, shape };
        let id = self.lowering.image_use(declared);
        let op = ImageOp { image: id, operands: vec![], action: ImageAction::Write, at: self.at };
        Ok(Lookup { op, args: vec![image], shape })
    }

    /// The first `count` components of the number or vector `id`, as `scalar`s.
    fn components(&mut self, id: u32, scalar: Scalar, count: u8) -> Result<Expr> {
        let value = self.expr(id)?;
        let class = if scalar.is_float() { Class::Float } else { Class::Integer };
        ensure!(class.of(value.ty)?.shape().is_some_and(|shape| shape.1 >= count), "an operand has too few components");
        Ok(value.first_components(count).convert(scalar))
    }

    fn add_texel(&mut self, lookup: &mut Lookup, id: u32) -> Result<()> {
        // The faces of all cubes are counted along the third axis.
        let count = (lookup.axes() + u8::from(lookup.shape.arrayed)).min(3);
        let mut texel = self.components(id, Scalar::I32, count)?;
        if lookup.shape.dim == ImageDim::Subpass {
            let pixel = self.lowering.implied_input("", Some(BuiltIn::FragCoord), Type::Vector(Scalar::F32, 4));
            texel = pixel.first_components(2).convert(Scalar::I32).binary(Binary::Add, texel.first_components(2));
        }
        lookup.add(ImageOperand::Texel, [texel]);
        Ok(())
    }

    fn add_implicit_gradients(&mut self, lookup: &mut Lookup, at: &Expr) {
        let at = at.clone().first_components(lookup.axes());
        let gradients = [GroupKind::DpdxCoarse, GroupKind::DpdyCoarse].map(|kind| {
            let derivative = self.group_operation(kind, None, vec![at.clone()], at.ty);
            self.materialize(derivative)
        });
        lookup.add(ImageOperand::Gradients, gradients);
    }

    fn texel_instruction(&mut self, inst: &Instruction, access: Access, flags: u8) -> Result<()> {
        let filters = matches!(access, Access::Implicit | Access::Explicit | Access::Gather);
        let mut lookup = self.lookup(inst.word(0)?, filters)?;
        let has_third = flags & COMPARES != 0 || matches!(access, Access::Gather | Access::Write);
        let optional = inst.skip(if has_third { 3 } else { 2 });
        let given =
            optional.operands.first().map_or(ImageOperands::NONE, |&mask| ImageOperands::from_bits_retain(mask));
        if filters {
            let at = self.add_coordinates(&mut lookup, inst, flags)?;
            if access == Access::Implicit || access == Access::Gather && given.contains(ImageOperands::BIAS) {
                self.add_implicit_gradients(&mut lookup, &at);
            }
        } else {
            self.add_texel(&mut lookup, inst.word(1)?)?;
        }
        if access == Access::Gather && flags & COMPARES == 0 {
            lookup.add(ImageOperand::Component, [self.components(inst.word(2)?, Scalar::I32, 1)?]);
        }
        self.add_optional_operands(&mut lookup, given, &optional.skip(1), filters)?;

        let texel = lookup.shape.texel;
        let (action, residency) = match access {
            Access::Implicit | Access::Explicit => (ImageAction::Sample, ImageAction::SampleResidency),
            Access::Gather => (ImageAction::Gather, ImageAction::GatherResidency),
            Access::Fetch => (ImageAction::Fetch, ImageAction::FetchResidency),
            Access::Read => (ImageAction::Read, ImageAction::FetchResidency),
            Access::Write => return self.write_texel(lookup, inst.word(2)?),
        };
        let result = self.lowering.ty(inst.ty)?;
        let wanted = if flags & SPARSE != 0 { result.part(1)?.ty } else { result.ty };
        let (scalar, count) =
            wanted.shape().filter(|(scalar, _)| scalar.is_float() == texel.is_float()).ok_or_else(mismatch)?;
        let value = lookup.clone().finish(action, Type::Vector(texel, 4));
        let mut value = value.first_components(count).convert(scalar);
        if flags & SPARSE != 0 {
            value = self.construct(&result, vec![lookup.finish(residency, Type::I32), value])?;
        }
        self.define(inst, value)
    }

    /// Adds the coordinates and the depth reference, and gives the coordinates.
    fn add_coordinates(&mut self, lookup: &mut Lookup, inst: &Instruction, flags: u8) -> Result<Expr> {
        let count = lookup.axes() + u8::from(lookup.shape.arrayed);
        let mut at = self.components(inst.word(1)?, Scalar::F32, count)?;
        let mut reference =
            if flags & COMPARES != 0 { Some(self.components(inst.word(2)?, Scalar::F32, 1)?) } else { None };
        if flags & PROJECTS != 0 {
            ensure!(count < 4, "a cube array is projected");
            let q = self.components(inst.word(1)?, Scalar::F32, count + 1)?.swizzle(&[count]);
            let q = self.materialize(q);
            at = self.materialize(at.binary(Binary::Div, q.clone()));
            reference = reference.map(|reference| reference.binary(Binary::Div, q));
        }
        lookup.add(ImageOperand::Coordinates, [at.clone()]);
        if let Some(reference) = reference {
            lookup.add(ImageOperand::DepthReference, [reference]);
        }
        Ok(at)
    }

    /// The operands follow in the order of their bits (3.2.14).
    fn add_optional_operands(
        &mut self,
        lookup: &mut Lookup,
        given: ImageOperands,
        ids: &Instruction,
        filters: bool,
    ) -> Result<()> {
        let mut taken = 0..;
        let mut next = || ids.word(taken.next().unwrap_or(0));
        let (axes, float, int) = (lookup.axes(), Scalar::F32, Scalar::I32);
        for bit in (0..32).map(|bit| ImageOperands::from_bits_retain(1 << bit)).filter(|&bit| given.contains(bit)) {
            match bit {
                ImageOperands::BIAS => lookup.add(ImageOperand::Bias, [self.components(next()?, float, 1)?]),
                ImageOperands::LOD if filters => lookup.add(ImageOperand::Lod, [self.components(next()?, float, 1)?]),
                ImageOperands::LOD => lookup.add(ImageOperand::Level, [self.components(next()?, int, 1)?]),
                ImageOperands::GRAD => lookup.add(
                    ImageOperand::Gradients,
                    [self.components(next()?, float, axes)?, self.components(next()?, float, axes)?],
                ),
                ImageOperands::CONST_OFFSET | ImageOperands::OFFSET => {
                    lookup.add(ImageOperand::Offset, [self.components(next()?, int, axes)?])
                }
                ImageOperands::CONST_OFFSETS | ImageOperands::OFFSETS => {
                    let (offsets, ty) =
                        (self.expr(next()?)?, self.lowering.module.types.array(Type::Vector(int, 2), Some(4)));
                    lookup.add(ImageOperand::Offsets, [self.coerce(offsets, ty)?]);
                }
                ImageOperands::SAMPLE => lookup.add(ImageOperand::SampleIndex, [self.components(next()?, int, 1)?]),
                ImageOperands::MIN_LOD => lookup.add(ImageOperand::MinLod, [self.components(next()?, float, 1)?]),
                // Every write is visible at once, and the format already says how a texel extends.
                ImageOperands::MAKE_TEXEL_AVAILABLE | ImageOperands::MAKE_TEXEL_VISIBLE => drop(next()?),
                ImageOperands::NON_PRIVATE_TEXEL | ImageOperands::VOLATILE_TEXEL | ImageOperands::NONTEMPORAL => {}
                ImageOperands::SIGN_EXTEND | ImageOperands::ZERO_EXTEND => {
                    self.override_sign(lookup, bit == ImageOperands::SIGN_EXTEND)
                }
                _ => return Err(Error::unsupported(format_args!("the image operand {:#x}", bit.bits()))),
            }
        }
        Ok(())
    }

    /// `SignExtend` and `ZeroExtend` decide an access's signedness, whatever the image's type says.
    fn override_sign(&mut self, lookup: &mut Lookup, signed: bool) {
        let (Scalar::Int(bits) | Scalar::Uint(bits)) = lookup.shape.texel else { return };
        lookup.shape.texel = if signed { Scalar::Int(bits) } else { Scalar::Uint(bits) };
        let declared = ImageUse { shape: lookup.shape, ..self.lowering.module.image_uses[lookup.op.image].clone() };
        lookup.op.image = self.lowering.image_use(declared);
    }

    fn write_texel(&mut self, mut lookup: Lookup, id: u32) -> Result<()> {
        let (texel, given) = (lookup.shape.texel, self.expr(id)?.ty.shape().ok_or_else(mismatch)?.1);
        let mut value = self.components(id, texel, given)?;
        if given < 4 {
            let mut components = value.split();
            components.resize(4, Expr::literal(texel, 0));
            value = Expr::join(components, Type::Vector(texel, 4));
        }
        lookup.args.push(value);
        self.push(StmtKind::Eval(lookup.finish(ImageAction::Write, Type::Void)));
        Ok(())
    }

    fn query(&mut self, op: Op, inst: &Instruction) -> Result<()> {
        let mut lookup = self.lookup(inst.word(0)?, op == Op::ImageQueryLod)?;
        let (action, ty) = match op {
            Op::ImageQueryLevels => (ImageAction::Levels, Type::I32),
            Op::ImageQuerySamples => (ImageAction::Samples, Type::I32),
            Op::ImageQueryLod => {
                let at = self.components(inst.word(1)?, Scalar::F32, lookup.axes())?;
                lookup.add(ImageOperand::Coordinates, [at.clone()]);
                self.add_implicit_gradients(&mut lookup, &at);
                (ImageAction::QueryLod, Type::Vector(Scalar::F32, 2))
            }
            _ => {
                if op == Op::ImageQuerySizeLod {
                    lookup.add(ImageOperand::Level, [self.components(inst.word(1)?, Scalar::I32, 1)?]);
                }
                (ImageAction::Size, Type::Vector(Scalar::I32, 4))
            }
        };
        let fits = |&(_, count): &(Scalar, u8)| ty.shape().is_some_and(|shape| count <= shape.1);
        let (scalar, count) = self.result_type(inst)?.shape().filter(fits).ok_or_else(mismatch)?;
        self.define(inst, lookup.finish(action, ty).first_components(count).convert(scalar))
    }
}

impl super::Lowering<'_> {
    fn image_use(&mut self, declared: ImageUse) -> ir::Id<ImageUse> {
        *self.image_uses.entry(declared).or_insert_with_key(|declared| self.module.image_uses.add(declared.clone()))
    }
}
