//! Declares the variables outside functions, with their decorations and initial values.

use super::builder::{Form, Value};
use super::built_ins::usual_input;
use super::entry_points::Entry;
use super::pointer::Target;
use super::ray_variables;
use super::types::{Kind, SpvType};
use super::{Definition, Lowering};
use crate::error::{Error, Result, ensure};
use crate::ir::{BuiltIn, Expr, Global, Op, RayRole, Space, Stage, StageOp, Type};
use crate::read::Instruction;
use rspirv::spirv::{Decoration, StorageClass};

impl Lowering<'_> {
    pub(super) fn declare_global(&mut self, inst: &Instruction, entries: &[Entry]) -> Result<Definition> {
        let (pointer, initializer) = self.variable_type(inst)?;
        let (class, pointee) = self.pointee(&pointer)?;
        if pointee.ty == Type::Void {
            return Ok(Definition::Unusable(void_variable()));
        }
        let decorations = self.spirv.annotations.of(inst.id);
        let built_in = decorations.get(Decoration::BuiltIn).map(|word| {
            BuiltIn::from_u32(word).ok_or_else(|| Error::unsupported(format_args!("built-in number {word}")))
        });
        let built_in = built_in.transpose()?;
        if built_in == Some(BuiltIn::HelperInvocation) {
            let flag = Expr::new(Op::Stage(StageOp::IsHelper, inst.at), vec![], Type::BOOL);
            return Ok(Definition::Value(Value { ty: pointer, form: Form::Pointer(Target::Place(flag)) }));
        }

        let space = self.space(inst.id, class, &pointee, entries)?;
        if !matches!(space, Space::Workgroup { .. }) {
            self.extensions.require(inst, &format!("a variable in storage class {class:?}"))?;
        }
        let lacks =
            |decoration| !decorations.has(decoration) && !self.all_members_have(pointee.unarrayed(), decoration);
        let number = |decoration| decorations.get(decoration);
        let mut global = Global {
            source_name: self.global_name(inst.id, space, &pointee, entries),
            module_name: self.spirv.annotations.name(inst.id).into(),
            binding: number(Decoration::Binding)
                .map(|binding| (number(Decoration::DescriptorSet).unwrap_or(0), binding)),
            location: number(Decoration::Location)
                .map(|location| (location, number(Decoration::Component).unwrap_or(0))),
            built_in,
            ray_role: ray_variables::role(class),
            readable: lacks(Decoration::NonReadable),
            writable: lacks(Decoration::NonWritable),
            relaxed: decorations.has(Decoration::RelaxedPrecision),
            ..Global::new(space, pointee.ty)
        };
        if let Kind::Image(shape) = pointee.innermost().kind {
            global.image = Some(shape);
        }
        self.set_type_and_layout(&mut global, class, &pointee)?;
        if entries.iter().any(|entry| entry.stage.is_ray()) {
            self.check_ray_built_in(&global, entries)?;
        }
        global.ports = match class {
            StorageClass::Input | StorageClass::Output => self.ports(inst.id, &pointee, global.ty),
            StorageClass::TileImageEXT => Err("is a tile image"),
            _ => Ok(Vec::new()),
        };
        global.initial = match initializer {
            Some(id) => Some(self.initializer(id, &global)?),
            None => usual_input(&global, &self.module.types),
        };
        let is_also_input = class == StorageClass::TaskPayloadWorkgroupEXT && space.is_output();
        let input = is_also_input.then(|| Global { space: Space::Input, layout: None, ..global.clone() });
        let id = self.module.globals.add(global);
        if let Some(input) = input.filter(|_| entries.iter().any(|entry| entry.stage == Stage::Mesh)) {
            self.mesh_payloads.insert(id, self.module.globals.add(input));
        }
        let is_incoming = self.module.globals[id].ray_role == Some(RayRole::Incoming);
        Ok(Definition::Variable(if is_incoming { self.output_of(id) } else { id }, pointer))
    }

    fn all_members_have(&self, ty: &SpvType, decoration: Decoration) -> bool {
        let Kind::Struct { members, .. } = &ty.kind else { return false };
        !members.is_empty()
            && (0..members.len()).all(|index| self.spirv.annotations.of_member(ty.id, index).has(decoration))
    }

    fn initializer(&mut self, id: u32, global: &Global) -> Result<Expr> {
        let Definition::Value(Value { form: Form::Expr(value), .. }) = self.definition(id)? else {
            return Err(Error::unsupported("a global that starts as a pointer to another"));
        };
        ensure!(value.ty == global.ty, "the initializer has another type than the variable");
        let is_zero = matches!(value.op, Op::Zero | Op::Literal(0));
        if matches!(global.space, Space::Workgroup { .. }) && !is_zero {
            return Err(Error::unsupported("workgroup memory that starts as other than zero"));
        }
        Ok(value.clone())
    }
}

/// SPIR-V lets a module declare a variable of type void, as long as nothing uses it.
pub fn void_variable() -> Error {
    Error::invalid("a variable of type void is used")
}
