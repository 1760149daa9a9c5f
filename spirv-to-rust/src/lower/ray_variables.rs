//! The variables of the ray stages (SPV_KHR_ray_tracing), and those that their runs need besides.

use super::built_ins::input_of_ray_stage;
use super::entry_points::Entry;
use super::{Definition, Lowering};
use crate::error::{Error, Result, ensure};
use crate::ir::{
    BuiltIn, Decision, Expr, Global, Id, Interface, Op, RayInterface, RayRole, Scalar, Space, Stage, Type, ray_built_in,
};
use crate::read::Function;
use rspirv::spirv::StorageClass;

pub fn role(class: StorageClass) -> Option<RayRole> {
    Some(match class {
        StorageClass::RayPayloadKHR | StorageClass::CallableDataKHR => RayRole::Outgoing,
        StorageClass::IncomingRayPayloadKHR | StorageClass::IncomingCallableDataKHR => RayRole::Incoming,
        StorageClass::HitAttributeKHR => RayRole::Attributes,
        StorageClass::ShaderRecordBufferKHR => RayRole::Record,
        _ => return None,
    })
}

impl Lowering<'_> {
    pub(super) fn require_rays(&mut self, subject: &str) -> Result<()> {
        self.extensions.require_rays(subject)?;
        self.module.has_rays = true;
        Ok(())
    }

    /// Refuses an input that a pipeline couldn't set.
    pub(super) fn check_ray_built_in(&self, global: &Global, entries: &[Entry]) -> Result<()> {
        let types = &self.module.types;
        if let (Space::Input, Type::Struct(id), None) = (global.space, global.ty, global.ray_role)
            && types.structs[id].fields.iter().any(|field| field.built_in.and_then(ray_built_in).is_some())
            && entries.iter().all(|entry| entry.stage.is_ray())
        {
            return Err(Error::unsupported("a ray stage's built-in as the member of a block"));
        }
        let Some(built_in) = global.built_in.filter(|_| global.space == Space::Input) else { return Ok(()) };
        let Some((_, expected)) = ray_built_in(built_in) else {
            let name = format!("{built_in:?}");
            let is_vendors =
                name.starts_with("Hit") || matches!(built_in, BuiltIn::ClusterIDNV | BuiltIn::CurrentRayTimeNV);
            return if is_vendors { Err(Error::unsupported(format_args!("the built-in {name}"))) } else { Ok(()) };
        };
        let fits = match built_in {
            BuiltIn::HitTriangleVertexPositionsKHR => {
                matches!(global.ty, Type::Array(_)) && types.elements(global.ty) == Some((expected, Some(3)))
            }
            _ => global.ty == expected || expected.is_integer() && global.ty == expected.with_scalar(Scalar::I32),
        };
        ensure!(fits, "a built-in has the wrong type");
        Ok(())
    }

    pub(super) fn ray_interface(&mut self, stage: Stage, mut declared: Vec<Id<Global>>) -> Interface {
        self.module.has_rays = true;
        declared.extend(self.implied_ray_variables(stage));
        let globals = self.module.globals.iter();
        let defaults = globals.filter_map(|(id, global)| Some((id, input_of_ray_stage(global, stage)?))).collect();
        Interface { declared, rays: Some(RayInterface { defaults, ..RayInterface::default() }), ..Interface::default() }
    }

    /// The variables that every entry point of a stage has, whether or not the module declares them.
    fn implied_ray_variables(&mut self, stage: Stage) -> Vec<Id<Global>> {
        let places = match stage {
            Stage::AnyHit => Decision::OF_ANY_HIT.map(|it| self.decision(it)).into(),
            Stage::Intersection => {
                [&self.ray_interval()[..], &Decision::OF_INTERSECTION.map(|it| self.decision(it))].concat()
            }
            _ => vec![],
        };
        places.into_iter().filter_map(|place| if let Op::Global(id) = place.op { Some(id) } else { None }).collect()
    }

    /// The places of the ray's tmin and tmax.
    pub(super) fn ray_interval(&mut self) -> [Expr; 2] {
        [BuiltIn::RayTminKHR, BuiltIn::RayTmaxKHR].map(|built_in| self.implied_input("", Some(built_in), Type::F32))
    }

    pub(super) fn decision(&mut self, decision: Decision) -> Expr {
        let (name, ty, _) = decision.properties();
        let id = self.output_with(
            RayRole::Decision(decision),
            Global { source_name: name.into(), ..Global::new(Space::Output, ty) },
        );
        self.module.place_of(id)
    }

    pub(super) fn output_of(&mut self, input: Id<Global>) -> Id<Global> {
        let global = &self.module.globals[input];
        let output = Global { source_name: global.label(), space: Space::Output, ..global.clone() };
        self.output_with(RayRole::OutputOf(input), output)
    }

    /// The one output with this role, which is `output` unless there is one already. It needs no write.
    fn output_with(&mut self, role: RayRole, output: Global) -> Id<Global> {
        let known = self.module.globals.iter().find(|(_, global)| global.ray_role == Some(role)).map(|(id, _)| id);
        let initial = Some(Expr::zero(output.ty));
        known.unwrap_or_else(|| self.module.globals.add(Global { ray_role: Some(role), initial, ..output }))
    }

    /// The variables that may be the attributes of a hit that `function` reports. Vulkan allows an entry point
    /// one, but Slang declares one for each type that is reported.
    pub(super) fn reported_attributes(&self, function: &Function, reaching: &[&Entry]) -> Vec<Id<Global>> {
        let mut stages = reaching.iter().map(|entry| entry.stage).chain(self.ray_stage_of_header());
        if !stages.any(|stage| stage == Stage::Intersection) {
            return Vec::new();
        }
        let attributes = |id: u32| match self.definitions.get(&id)? {
            &Definition::Variable(global, _) if self.module.globals[global].ray_role == Some(RayRole::Attributes) => {
                Some((id, global))
            }
            _ => None,
        };
        let mut found: Vec<_> = self.spirv.declarations.iter().filter_map(|inst| attributes(inst.id)).collect();
        found.retain(|&(id, _)| self.spirv.entry_points.len() <= 1 || reaching.iter().any(|entry| entry.lists(id)));
        let instructions = || function.blocks.iter().flat_map(|block| &block.instructions);
        let is_used_here = |(id, _): &(u32, _)| instructions().any(|inst| inst.operands.first() == Some(id));
        if found.iter().any(is_used_here) {
            found.retain(is_used_here);
        }
        found.into_iter().map(|(_, global)| global).collect()
    }
}
