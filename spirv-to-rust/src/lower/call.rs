//! Functions and calls.
//!
//! A pointer to a local is passed by reference. A callee that is given any other pointer, or two
//! into one local, is lowered again for those targets, and takes only their indices. So is one that
//! entry points with different float modes share, for each of those.

use super::Lowering;
use super::builder::{Builder, Form, mismatch};
use super::entry_points::Entry;
use super::float_controls::FloatModes;
use super::pointer::Target;
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::ir::{self, Expr, Function, Id, Local, StmtKind, Type};
use crate::read::{self, Generator, Instruction};
use rspirv::spirv::{Op, StorageClass};
use std::collections::{BTreeSet, HashMap, VecDeque};

/// The functions that have been asked for.
#[derive(Default)]
pub struct Instances {
    /// From a function's id to its index in the module.
    indices: HashMap<u32, usize>,
    /// By that index and the printed form of the `Binding`.
    known: HashMap<(usize, String), Id<Function>>,
    pending: VecDeque<(Id<Function>, usize, Binding)>,
    /// By that index, the modes of the version that tests call.
    modes: Vec<FloatModes>,
}

/// What a callee is specialised on.
#[derive(Debug, Default)]
struct Binding {
    /// The first parameters, which stand for the caller's locals in `targets`.
    captured: Vec<Local>,
    /// The parameters that are known, by position.
    targets: Vec<(usize, Target)>,
    /// The caller's modes, unless they are the function's own.
    modes: Option<FloatModes>,
}

impl Instances {
    /// The version of the function `id` that is specialised on no pointer.
    pub fn plain(&self, id: u32) -> Option<Id<Function>> {
        self.known.get(&(*self.indices.get(&id)?, format!("{:?}", Binding::default()))).copied()
    }
}

fn calls<'a>(function: &'a read::Function) -> impl Iterator<Item = &'a Instruction<'a>> {
    function
        .blocks
        .iter()
        .flat_map(|block| &block.instructions)
        .filter(|inst| matches!(inst.op, Some(Op::FunctionCall | Op::CooperativeMatrixPerElementOpNV)))
}

impl Lowering<'_> {
    pub(super) fn lower_functions(&mut self, entries: &[Entry]) -> Result<()> {
        let functions = &self.spirv.functions;
        for (index, function) in functions.iter().enumerate() {
            ensure!(
                self.calls.indices.insert(function.header.id, index).is_none(),
                "%{} is defined twice",
                function.header.id
            );
        }
        let (ranks, called) = self.rank_functions()?;
        for (index, function) in functions.iter().enumerate() {
            // No test could call the plain form of a function that takes a pointer into bytes.
            if !called[index] || !function.params.iter().any(|param| self.points_into_bytes(param)) {
                let purpose = self.spirv.internal.contains(&function.header.id).then(String::new);
                self.instance(index, Binding::default(), purpose);
            }
        }
        let reaching = self.reaching(entries, &ranks)?;
        let (modes, common): (Vec<_>, _) =
            (entries.iter().map(|entry| self.float_modes(entry.function)).collect(), self.common_float_modes());
        self.calls.modes = (reaching.iter())
            .map(|reaching| {
                // Where entry points differ, one without modes wins.
                let own = reaching.iter().map(|&entry| modes[entry]).min_by_key(|&it| it != FloatModes::default());
                own.or(common).unwrap_or_default()
            })
            .collect();
        let mut order = Vec::new();
        while let Some((id, index, binding)) = self.calls.pending.pop_front() {
            let specialized = self.module.functions[id].specialized.take();
            let reaching: Vec<_> = reaching[index].iter().map(|&entry| &entries[entry]).collect();
            let modes = binding.modes.unwrap_or(self.calls.modes[index]);
            let lowered = self.lower_function(&functions[index], binding, &reaching, modes)?;
            self.module.functions[id] = Function { specialized, ..lowered };
            order.push((ranks[index], id));
        }
        order.sort();
        self.module.callees_first = order.into_iter().map(|(_, id)| id).collect();
        Ok(())
    }

    /// Numbers the functions so that callees come first, and says which are called.
    fn rank_functions(&self) -> Result<(Vec<usize>, Vec<bool>)> {
        let functions = &self.spirv.functions;
        let (mut callers, mut waiting) = (vec![Vec::new(); functions.len()], vec![0; functions.len()]);
        for (index, function) in functions.iter().enumerate() {
            for inst in calls(function) {
                callers[self.callee(inst).map_err(|error| inst.blame(error))?].push(index);
                waiting[index] += 1;
            }
        }
        let mut ready: VecDeque<usize> = (0..functions.len()).filter(|&index| waiting[index] == 0).collect();
        let (mut ranks, mut next) = (vec![0; functions.len()], 0..);
        while let Some(index) = ready.pop_front() {
            ranks[index] = next.next().unwrap_or(0);
            for &caller in &callers[index] {
                waiting[caller] -= 1;
                ready.extend((waiting[caller] == 0).then_some(caller));
            }
        }
        if let Some(index) = (0..functions.len()).find(|&index| waiting[index] > 0 && !callers[index].is_empty()) {
            let header = &functions[index].header;
            let name = self.spirv.annotations.name(header.id);
            let problem =
                format_args!("function %{} `{name}` leads to recursion, which shaders may not use", header.id);
            return Err(Error::invalid(problem).at(header.at));
        }
        Ok((ranks, callers.iter().map(|callers| !callers.is_empty()).collect()))
    }

    /// For each function, the entry points that reach it, by their index.
    fn reaching(&self, entries: &[Entry], ranks: &[usize]) -> Result<Vec<BTreeSet<usize>>> {
        let mut reaching = vec![BTreeSet::new(); ranks.len()];
        for (number, entry) in entries.iter().enumerate() {
            if let Some(&index) = self.calls.indices.get(&entry.function) {
                reaching[index].insert(number);
            }
        }
        let mut callers_first: Vec<usize> = (0..ranks.len()).collect();
        callers_first.sort_by_key(|&index| std::cmp::Reverse(ranks[index]));
        for index in callers_first {
            let own = reaching[index].clone();
            for inst in calls(&self.spirv.functions[index]) {
                reaching[self.callee(inst)?].extend(&own);
            }
        }
        Ok(reaching)
    }

    fn callee(&self, call: &Instruction) -> Result<usize> {
        let index = self.calls.indices.get(&call.word(usize::from(call.op != Some(Op::FunctionCall)))?);
        index.copied().ok_or_else(|| Error::invalid("the callee is missing; the file may be truncated"))
    }

    fn points_into_bytes(&self, param: &Instruction) -> bool {
        use StorageClass::*;
        let class = self.ty(param.ty).ok().and_then(|ty| ty.class());
        matches!(class, Some(StorageBuffer | Uniform | Workgroup | TaskPayloadWorkgroupEXT))
            || self.is_untyped(param.ty) && class != Some(PhysicalStorageBuffer)
    }

    fn instance(&mut self, index: usize, binding: Binding, specialized: Option<String>) -> Id<Function> {
        *self.calls.known.entry((index, format!("{binding:?}"))).or_insert_with(|| {
            let id = self.module.functions.add(Function { specialized, ..Function::new(ir::Location::default()) });
            self.calls.pending.push_back((id, index, binding));
            id
        })
    }

    fn lower_function(
        &mut self,
        source: &read::Function,
        binding: Binding,
        reaching: &[&Entry],
        modes: FloatModes,
    ) -> Result<Function> {
        let spirv = self.spirv;
        let (stages, attributes) =
            (reaching.iter().map(|entry| entry.stage).collect(), self.reported_attributes(source, reaching));
        let mut builder = Builder { stages, attributes, modes, ..Builder::new(self, source.header.at) };
        builder.function.source_name = spirv.annotations.name(source.header.id).into();
        let lowered = builder.signature(source, binding).map_err(|error| source.header.blame(error));
        let lowered = lowered.and_then(|()| builder.lower_body(source));
        let mut function = builder.function;
        match lowered {
            Ok(()) => function.body = builder.prologue.into_iter().chain(builder.body).collect(),
            Err(error) if error.kind() == ErrorKind::Unsupported => {
                function.leave_out(error.at(builder.at).placed(&spirv.sources).to_string());
            }
            Err(error) => return Err(error),
        }
        Ok(function)
    }
}

/// How a parameter is passed, unless the function is specialised on it.
#[derive(PartialEq)]
enum Passing {
    Value(Type),
    /// A pointer to a handle, which nothing can write.
    Handle(Type),
    Reference(Type),
    Address,
}

impl Builder<'_, '_> {
    fn passing(&self, param: &Instruction) -> Result<Passing> {
        let ty = self.lowering.ty(param.ty)?;
        let pointee = || self.lowering.pointee(&ty).map(|(_, pointee)| pointee.ty);
        Ok(match ty.class() {
            None | Some(StorageClass::PhysicalStorageBuffer) => Passing::Value(ty.ty),
            _ if self.lowering.points_into_bytes(param) => Passing::Address,
            Some(StorageClass::UniformConstant) if !self.types().is_unsized(pointee()?) => Passing::Handle(pointee()?),
            _ => Passing::Reference(pointee()?),
        })
    }

    fn signature(&mut self, source: &read::Function, binding: Binding) -> Result<()> {
        for local in binding.captured {
            self.function.params.push(self.function.locals.add(local));
        }
        let mut targets: HashMap<usize, Target> = binding.targets.into_iter().collect();
        for (position, param) in source.params.iter().enumerate() {
            if let Some(target) = targets.remove(&position) {
                self.bind(param, Form::Pointer(target))?;
                continue;
            }
            let passing = self.passing(param)?;
            let local = match passing {
                Passing::Value(ty) | Passing::Handle(ty) | Passing::Reference(ty) => self.local_for(param, ty)?,
                Passing::Address => self.local_for(param, Type::U64)?,
            };
            self.function.locals[local].by_ref =
                matches!(passing, Passing::Reference(_)) && !self.lowering.spirv.copied_parameters.contains(&param.id);
            self.function.params.push(local);
            let local = self.function.local(local);
            let is_place = matches!(passing, Passing::Handle(_) | Passing::Reference(_));
            self.bind(param, if is_place { Form::Pointer(Target::Place(local)) } else { Form::Expr(local) })?;
        }
        let result = self.result_type(&source.header)?;
        if result != Type::Void {
            self.local_for(&source.header, result)?;
        }
        self.function.result = result;
        Ok(())
    }

    pub(super) fn call(&mut self, inst: &Instruction) -> Result<()> {
        let index = self.lowering.callee(inst)?;
        let callee = &self.lowering.spirv.functions[index];
        ensure!(callee.params.len() == inst.rest(1).len(), "the call has the wrong number of arguments");
        let forms = inst.rest(1).iter().map(|&id| Ok(self.value(id)?.form)).collect::<Result<Vec<_>>>()?;
        let local_root = |form: &Form| match form {
            Form::Pointer(Target::Place(place)) => place.root().as_local(),
            _ => None,
        };
        let mut uses: HashMap<Id<Local>, usize> = HashMap::new();
        forms.iter().filter_map(local_root).for_each(|root| *uses.entry(root).or_default() += 1);

        let (mut args, mut binding) = (Vec::new(), Binding::default());
        for (position, (param, form)) in callee.params.iter().zip(forms).enumerate() {
            let is_alone = local_root(&form).is_some_and(|root| uses[&root] == 1);
            match (self.passing(param)?, form) {
                (Passing::Value(ty), _) => args.push(self.operand_as(inst, position + 1, ty)?),
                (Passing::Address, Form::Expr(_)) => args.push(self.operand_as(inst, position + 1, Type::U64)?),
                (Passing::Handle(ty), Form::Pointer(Target::Place(place))) if place.ty == ty => args.push(place),
                (Passing::Reference(ty), Form::Pointer(Target::Place(place))) if is_alone && place.ty == ty => {
                    // glslang always passes a copy, which it calls `param`. So that name can't be the source's here.
                    let spirv = self.lowering.spirv;
                    if let Some(local) = place.as_local().filter(|_| spirv.generator == Generator::Glslang) {
                        self.function.locals[local].is_argument =
                            spirv.annotations.name(inst.word(position + 1)?) == "param";
                    }
                    self.note_write(&place);
                    args.push(place)
                }
                (_, Form::Pointer(target)) if self.lowering.is_untyped(param.ty) => {
                    binding.targets.push((position, target))
                }
                (_, Form::Pointer(target)) => {
                    let declared = self.lowering.pointee(&*self.lowering.ty(param.ty)?)?.1;
                    ensure!(
                        declared.ty == self.pointer(inst.word(position + 1)?)?.pointee.ty,
                        "an argument points at the wrong type"
                    );
                    binding.targets.push((position, target));
                }
                (Passing::Reference(_), _) => {
                    return Err(Error::unsupported("a variable pointer to a local or a private variable"));
                }
                _ => return Err(mismatch()),
            }
        }
        let call = self.call_of(index, binding, args)?;
        if call.ty == Type::Void {
            self.push(StmtKind::Eval(call));
            return Ok(());
        }
        let result = self.materialize(call);
        self.define_inline(inst, result)
    }

    /// A call of the function that `inst` applies to each element of a matrix.
    pub(super) fn call_for_element(&mut self, inst: &Instruction, values: Vec<Expr>) -> Result<Expr> {
        let index = self.lowering.callee(inst)?;
        let params = &self.lowering.spirv.functions[index].params;
        ensure!(params.len() == values.len(), "the call has the wrong number of arguments");
        let mut args = Vec::new();
        for (param, value) in params.iter().zip(values) {
            let Passing::Value(ty) = self.passing(param)? else {
                return Err(Error::unsupported("a pointer among the operands of OpCooperativeMatrixPerElementOpNV"));
            };
            let value = self.coerce(value, ty)?;
            args.push(self.materialize(value));
        }
        let call = self.call_of(index, Binding::default(), args)?;
        ensure!(call.ty != Type::Void, "the function gives no element");
        Ok(self.materialize(call))
    }

    fn call_of(&mut self, index: usize, mut binding: Binding, mut args: Vec<Expr>) -> Result<Expr> {
        binding.modes = Some(self.modes).filter(|&modes| modes != self.lowering.calls.modes[index]);
        let specialized = (!binding.targets.is_empty()).then(|| self.name_targets(&binding));
        let specialized = specialized.or(binding.modes.map(|_| "in other modes".into()));
        args.splice(0..0, self.capture(&mut binding));
        let id = self.lowering.instance(index, binding, specialized);
        Ok(Expr::new(ir::Op::Call(id, self.at), args, self.result_type(&self.lowering.spirv.functions[index].header)?))
    }

    fn name_targets(&self, binding: &Binding) -> String {
        let names = binding.targets.iter().map(|(_, target)| match target {
            Target::Place(place) if place.root().as_local().is_some() => "aliased".into(),
            Target::Place(place) => self.describe(place.root()),
            Target::Bytes(bytes) | Target::InValue(bytes) => {
                bytes.name.split(['.', '[']).next().unwrap_or_default().into()
            }
            Target::Texel(..) => "texel".into(),
        });
        let mut names: Vec<String> = names.take(3).collect();
        names.dedup();
        names.join(" ")
    }

    /// Replaces the locals in the targets by parameters, and gives the arguments for those.
    fn capture(&self, binding: &mut Binding) -> Vec<Expr> {
        let mut args: Vec<Expr> = Vec::new();
        for (_, target) in &mut binding.targets {
            let (root, exprs): (_, Vec<&mut Expr>) = match target {
                Target::Place(place) => (place.root().as_local(), vec![place]),
                Target::Bytes(bytes) | Target::InValue(bytes) => {
                    (None, bytes.indices.iter_mut().chain([&mut bytes.memory]).collect())
                }
                Target::Texel(_, args) => (None, args.iter_mut().collect()),
            };
            for expr in exprs {
                expr.rewrite(&mut |expr| {
                    let Some(id) = expr.as_local() else { return };
                    let position = args.iter().position(|arg| arg == expr).unwrap_or_else(|| {
                        let by_ref = root == Some(id);
                        let source_name = if by_ref { "shared" } else { "at" }.into();
                        binding.captured.push(Local { source_name, by_ref, ..Local::temporary(expr.ty) });
                        args.push(expr.clone());
                        args.len() - 1
                    });
                    expr.op = ir::Op::Local(Id::new(position));
                });
            }
        }
        args
    }
}
