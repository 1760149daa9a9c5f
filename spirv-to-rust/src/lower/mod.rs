//! From SPIR-V to the IR. Ids and types are checked here, so that what lowers also compiles.
//!
//! Declarations come first ([`types`], [`constants`], [`globals`]). Then each function is lowered
//! by a [`builder::Builder`], to which each family of instructions adds its methods.

mod advice;
mod alignment;
mod arithmetic;
mod atomic;
mod builder;
mod built_ins;
mod bytes;
mod call;
mod cfg;
mod composite;
mod constants;
mod control;
mod convert;
mod cooperative;
mod entry_points;
mod evaluate;
mod extended;
mod extensions;
mod float_controls;
mod globals;
mod group;
mod image;
mod implied_inputs;
mod layouts;
mod non_uniform;
mod pointer;
mod ports;
mod ray_variables;
mod rays;
mod rounding;
mod semantics;
mod source_names;
mod specialization;
mod stage;
mod storage_classes;
mod structs;
mod types;
mod untyped;
mod value_bytes;
mod workgroup_memory;
mod wrappers;

use crate::Extension;
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::ir::{Global, Id, ImageUse, Module, Path};
use crate::limits;
use crate::read::{Generator, Instruction, Spirv};
use crate::specialization::Specialization;
use builder::Value;
use rspirv::spirv::Op;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;
use types::SpvType;

pub fn lower(
    spirv: &Spirv,
    name: &str,
    specializations: &[Specialization],
    enabled: &BTreeSet<Extension>,
) -> Result<Module> {
    let mut lowering = Lowering {
        spirv,
        specializations: specialization::Specializations::new(spirv, specializations)?,
        extensions: extensions::Extensions::new(spirv, enabled),
        module: Module { name: name.into(), sources: spirv.sources.clone(), ..Module::default() },
        definitions: HashMap::new(),
        unknown: None,
        structs: structs::Structs::new(spirv),
        host_layouts: layouts::HostLayouts::default(),
        calls: call::Instances::default(),
        paths: HashMap::new(),
        image_uses: HashMap::new(),
        workgroup_size: None,
        mesh_payloads: HashMap::new(),
        non_uniform: non_uniform::ids(spirv),
        made_up_names: source_names::made_up(spirv),
        work: 0,
    };
    lowering.run().map_err(|error| error.placed(&spirv.sources))?;
    Ok(lowering.module)
}

/// What an id outside the functions stands for.
#[derive(Clone)]
enum Definition {
    Type(Rc<SpvType>),
    Value(Value),
    /// A global, with its pointer type.
    Variable(Id<Global>, Rc<SpvType>),
    /// It does no harm until something uses it, which then fails with this error.
    Unusable(Error),
}

struct Lowering<'a> {
    spirv: &'a Spirv<'a>,
    specializations: specialization::Specializations,
    extensions: extensions::Extensions,
    module: Module,
    definitions: HashMap<u32, Definition>,
    /// The error for the first declaration that the grammar lacks. If an id is undefined, that
    /// declaration may have been its definition, so this is the error to give.
    unknown: Option<Error>,
    structs: structs::Structs,
    host_layouts: layouts::HostLayouts,
    calls: call::Instances,
    paths: HashMap<Path, Id<Path>>,
    image_uses: HashMap<ImageUse, Id<ImageUse>>,
    /// The id and the value of a constant that is decorated as the built-in, which overrides the execution mode.
    workgroup_size: Option<(u32, [u32; 3])>,
    /// A payload is a task shader's output and a mesh shader's input, so it has a global for each. This
    /// maps the first to the second.
    mesh_payloads: HashMap<Id<Global>, Id<Global>>,
    non_uniform: HashSet<u32>,
    made_up_names: Vec<&'static str>,
    work: u64,
}

impl Lowering<'_> {
    fn run(&mut self) -> Result<()> {
        let entries = entry_points::read(self.spirv, self.extensions.has_rays())?;
        for inst in &self.spirv.declarations {
            self.declare(inst, &entries).map_err(|error| inst.blame(error))?;
        }
        self.place_workgroup_memory()?;
        self.lower_functions(&entries)?;
        self.add_interfaces(&entries)?;
        self.add_aliases()?;
        self.module.has_written_pointers = self.spirv.is_from_source && self.spirv.generator == Generator::Naga;
        self.module.preserves_subnormals = self.widths_with_subnormals();
        if !self.spirv.is_from_source {
            self.module.advice = advice::for_module(self.spirv);
        }
        Ok(())
    }

    fn declare(&mut self, inst: &Instruction, entries: &[entry_points::Entry]) -> Result<()> {
        let definition = match inst.op {
            Some(Op::TypeForwardPointer) => return self.declare_forward_pointer(inst),
            Some(Op::Variable | Op::UntypedVariableKHR) => self.declare_global(inst, entries),
            _ if inst.id == 0 => {
                ensure!(inst.op.is_none(), "the instruction is outside a function");
                self.unknown.get_or_insert(self.spirv.unsupported(inst));
                return Ok(());
            }
            _ if inst.ty == 0 => self.declare_type(inst).map(|ty| Definition::Type(Rc::new(ty))),
            _ => self.declare_constant(inst).map(Definition::Value),
        };
        let is_too_large = |error: &Error| error.kind() == ErrorKind::Limit && self.work <= self.expansion().most;
        let definition = definition
            .map_err(|error| if is_too_large(&error) { self.blame_constants(&[inst.id], error) } else { error });
        let definition = match definition {
            Err(error) if error.kind() == ErrorKind::Unsupported => {
                Definition::Unusable(self.name_sized_variable(inst, error))
            }
            other => other?,
        };
        let earlier = self.definitions.insert(inst.id, definition);
        let completes = matches!(&earlier, Some(Definition::Type(ty)) if ty.is_forward_pointer());
        ensure!(earlier.is_none() || completes && inst.op == Some(Op::TypePointer), "%{} is defined twice", inst.id);
        Ok(())
    }

    /// Names the variable in an error about a size that specialization constants decide.
    fn name_sized_variable(&self, inst: &Instruction, error: Error) -> Error {
        let is_variable = matches!(inst.op, Some(Op::Variable | Op::UntypedVariableKHR));
        let is_sized_by_constants = is_variable && !self.specializations.deciding(inst.type_operands()).is_empty();
        if is_sized_by_constants { error.about(self.spirv.annotations.name(inst.id)) } else { error }
    }

    fn definition(&self, id: u32) -> Result<&Definition> {
        match self.definitions.get(&id) {
            Some(Definition::Unusable(error)) => Err(error.clone()),
            Some(definition) => Ok(definition),
            None => Err(self.unknown.clone().unwrap_or_else(|| {
                Error::invalid(format_args!("%{id} is used before it is defined, or within its own definition"))
            })),
        }
    }

    fn ty(&self, id: u32) -> Result<Rc<SpvType>> {
        match self.definition(id)? {
            Definition::Type(ty) => Ok(ty.clone()),
            _ => Err(Error::invalid(format_args!("%{id} is not a type"))),
        }
    }

    /// Counts operations that are about to be made, and fails once a small module has expanded to too many.
    fn count_work(&mut self, operations: u64) -> Result<()> {
        self.work += operations;
        self.expansion().check(self.work)
    }

    fn expansion(&self) -> limits::Limit {
        limits::expansion(self.spirv.word_count)
    }
}
