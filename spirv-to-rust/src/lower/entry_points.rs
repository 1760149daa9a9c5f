//! Entry points and their execution modes.

use super::built_ins::{self, Patch};
use super::{Definition, Lowering};
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::ir::{EntryPoint, Interface, Stage, Type};
use crate::limits;
use crate::read::{Instruction, Spirv};
use rspirv::spirv::{ExecutionMode, ExecutionModel, Op};
use std::collections::BTreeSet;

pub struct Entry<'a> {
    inst: Instruction<'a>,
    pub name: String,
    pub stage: Stage,
    pub function: u32,
    interface: BTreeSet<u32>,
}

impl Entry<'_> {
    pub fn lists(&self, variable: u32) -> bool {
        self.interface.contains(&variable)
    }
}

pub fn read<'a>(spirv: &Spirv<'a>, has_rays: bool) -> Result<Vec<Entry<'a>>> {
    limits::ENTRY_POINTS.check(spirv.entry_points.len() as u64)?;
    let entry = |inst: &Instruction<'a>| {
        let stage = match ExecutionModel::from_u32(inst.word(0)?) {
            Some(ExecutionModel::Vertex) => Stage::Vertex,
            Some(ExecutionModel::TessellationControl) => Stage::TessellationControl,
            Some(ExecutionModel::TessellationEvaluation) => Stage::TessellationEvaluation,
            Some(ExecutionModel::Geometry) => Stage::Geometry,
            Some(ExecutionModel::Fragment) => Stage::Fragment,
            Some(ExecutionModel::GLCompute) => Stage::Compute,
            Some(ExecutionModel::TaskEXT) => Stage::Task,
            Some(ExecutionModel::MeshEXT) => Stage::Mesh,
            model => model.and_then(ray_stage).filter(|_| has_rays).unwrap_or(Stage::Other),
        };
        let (name, next) = inst.string(2)?;
        let name = name.chars().take(limits::NAME_LENGTH).collect();
        Ok(Entry {
            inst: *inst,
            name,
            stage,
            function: inst.word(1)?,
            interface: inst.rest(next).iter().copied().collect(),
        })
    };
    spirv.entry_points.iter().map(|inst| entry(inst).map_err(|error| inst.blame(error))).collect()
}

fn ray_stage(model: ExecutionModel) -> Option<Stage> {
    Some(match model {
        ExecutionModel::RayGenerationKHR => Stage::RayGeneration,
        ExecutionModel::IntersectionKHR => Stage::Intersection,
        ExecutionModel::AnyHitKHR => Stage::AnyHit,
        ExecutionModel::ClosestHitKHR => Stage::ClosestHit,
        ExecutionModel::MissKHR => Stage::Miss,
        ExecutionModel::CallableKHR => Stage::Callable,
        _ => return None,
    })
}

impl Lowering<'_> {
    pub(super) fn add_interfaces(&mut self, entries: &[Entry]) -> Result<()> {
        for entry in entries {
            let interface = self.interface(entry).map_err(|error| entry.inst.blame(error))?;
            self.module.interfaces.push(interface);
        }
        if entries.is_empty() {
            let interface = self.ray_stage_of_header().map(|stage| self.ray_interface(stage, Vec::new()));
            self.module.interfaces.push(interface.unwrap_or_default());
        }
        Ok(())
    }

    pub(super) fn ray_stage_of_header(&self) -> Option<Stage> {
        self.spirv.model_of_header.and_then(ray_stage).filter(|_| self.extensions.has_rays())
    }

    fn interface(&mut self, entry: &Entry) -> Result<Interface> {
        let id = self.calls.plain(entry.function);
        let id =
            id.ok_or_else(|| Error::invalid("the entry point's function is missing; the file may be truncated"))?;
        let mut point = EntryPoint::new(entry.name.clone(), entry.stage, id);
        let mut patch = Patch::default();
        let applied = self.apply_modes(entry, &mut point, &mut patch);
        let function = &mut self.module.functions[id];
        ensure!(function.params.is_empty() && function.result == Type::Void, "an entry point takes or gives a value");
        if function.source_name.is_empty() {
            function.source_name = entry.name.clone();
        }
        match applied {
            Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::Limit) => {
                function.leave_out(error.placed(&self.spirv.sources).to_string())
            }
            other => other?,
        }

        let variable = |id| match self.definitions.get(id) {
            Some(Definition::Variable(global, _)) => {
                Some(*self.mesh_payloads.get(global).filter(|_| entry.stage == Stage::Mesh).unwrap_or(global))
            }
            _ => None,
        };
        let declared: Vec<_> = entry.interface.iter().filter_map(variable).collect();
        if entry.stage.is_ray() {
            return Ok(Interface { entry: Some(point), ..self.ray_interface(entry.stage, declared) });
        }
        for &id in &declared {
            let global = &mut self.module.globals[id];
            global.initial = built_ins::input_of_entry_point(global, &point, patch).or(global.initial.take());
        }
        Ok(Interface { entry: Some(point), declared, ..Interface::default() })
    }

    fn apply_modes(&self, entry: &Entry, point: &mut EntryPoint, patch: &mut Patch) -> Result<()> {
        if entry.stage == Stage::Other {
            let word = entry.inst.word(0)?;
            let model = ExecutionModel::from_u32(word);
            let stage = format!("the stage {}", model.map_or(word.to_string(), |model| format!("{model:?}")));
            if model.and_then(ray_stage).is_some() {
                self.extensions.require_rays(&stage)?;
            }
            return Err(Error::unsupported(stage));
        }
        let has_workgroups = matches!(entry.stage, Stage::Compute | Stage::Task | Stage::Mesh);
        // `size_ids` are the constants that the size comes from.
        let (mut size, mut size_ids) = ([1; 3], Vec::new());
        for inst in self.spirv.execution_modes.iter().filter(|inst| inst.operands.first() == Some(&entry.function)) {
            let number = |index: usize| match inst.op {
                Some(Op::ExecutionModeId) => {
                    Ok(self.constant_integer(inst.word(index + 2)?)?.clamp(0, u32::MAX.into()) as u32)
                }
                _ => inst.word(index + 2),
            };
            match (ExecutionMode::from_u32(inst.word(1)?), entry.stage) {
                (Some(ExecutionMode::LocalSize | ExecutionMode::LocalSizeId), _) if has_workgroups => {
                    size = [number(0)?, number(1)?, number(2)?];
                    size_ids = if inst.op == Some(Op::ExecutionModeId) { inst.rest(2).into() } else { vec![] };
                }
                (Some(ExecutionMode::OutputVertices), Stage::TessellationControl) => {
                    (size[0], patch.vertices) = (number(0)?, Some(number(0)?))
                }
                (Some(ExecutionMode::OutputVertices), Stage::TessellationEvaluation) => {
                    patch.vertices = Some(number(0)?)
                }
                (Some(ExecutionMode::Isolines), _) => patch.corners = Some(2),
                (Some(ExecutionMode::Triangles), _) => patch.corners = Some(3),
                (Some(ExecutionMode::Quads), _) => patch.corners = Some(4),
                (Some(ExecutionMode::Invocations), Stage::Geometry) => size[0] = number(0)?,
                (Some(ExecutionMode::OriginLowerLeft), Stage::Fragment) => point.origin_lower_left = true,
                (Some(ExecutionMode::PixelCenterInteger), Stage::Fragment) => point.pixel_center_integer = true,
                (Some(ExecutionMode::EarlyFragmentTests), Stage::Fragment) => point.early_tests = true,
                (
                    Some(
                        ExecutionMode::PixelInterlockOrderedEXT
                        | ExecutionMode::PixelInterlockUnorderedEXT
                        | ExecutionMode::SampleInterlockOrderedEXT
                        | ExecutionMode::SampleInterlockUnorderedEXT
                        | ExecutionMode::ShadingRateInterlockOrderedEXT
                        | ExecutionMode::ShadingRateInterlockUnorderedEXT,
                    ),
                    Stage::Fragment,
                ) => point.is_interlocked = true,
                (Some(ExecutionMode::OutputVertices), _) => point.max_vertices = number(0)?,
                (Some(ExecutionMode::OutputPrimitivesEXT), _) => point.max_primitives = number(0)?,
                (Some(ExecutionMode::OutputPoints), _) => point.point_output = true,
                (Some(ExecutionMode::DerivativeGroupQuadsKHR), _) => point.derivative_quads = true,
                _ => {}
            }
        }
        if let Some((id, constant)) = self.workgroup_size.filter(|_| has_workgroups) {
            (size, size_ids) = (constant, vec![id]);
        }
        point.declared_size = has_workgroups.then_some(size);
        check_size(size).map_err(|error| self.blame_constants(&size_ids, error))?;
        point.local_size = size;
        Ok(())
    }
}

fn check_size(size: [u32; 3]) -> Result<()> {
    ensure!(!size.contains(&0), "the workgroup size is {size:?}");
    limits::WORKGROUP_SIZE.check(size.iter().fold(1u64, |count, &size| count.saturating_mul(size.into())))
}
