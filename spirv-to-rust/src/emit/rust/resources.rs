//! Operations on memory, images, other invocations and the pipeline, as calls of the runtime.

use super::expr::Precedence;
use super::function::FunctionPrinter;
use super::{call, string};
use crate::emit::code::{Code, code};
use crate::ir::{Expr, GroupOp, Id, ImageAction, ImageOp, Location, MemoryOp, Op, Path, Scalar, StageOp, Type};

impl FunctionPrinter<'_> {
    pub(super) fn resource_operation(&self, expr: &Expr) -> Code {
        let (printer, args) = (self.printer, &expr.args[..]);
        let values = || args.iter().map(|arg| self.value(arg).code);
        match &expr.op {
            Op::Memory { op, path, at } => self.memory(*op, "", *path, *at, args),
            Op::Workgroup => "self.workgroup".into(),
            Op::Device => call(self.rt("device"), vec![self.inferred(&args[0])]),
            Op::MemoryBarrier => call(self.rt("memory_barrier"), vec![]),
            Op::Image(image) => self.image(image, args, expr.ty),
            Op::Combine => self.value(&args[0]).method("sampled", vec![self.value(&args[1]).code]).code,
            Op::Group(group) => call(self.rt(group.name), self.group_arguments(group, args)),
            Op::Stage(op, at) => self.stage(*op, *at, args),
            Op::Report { check, variable, message, at } => {
                let text = call(
                    "format_args!",
                    [string(&message.replace("{}", "{:?}"))].into_iter().chain(values()).collect(),
                );
                call(
                    self.rt("report"),
                    vec![format!("{}::{check:?}", printer.rt("Check")).into(), string(variable), text, self.site(*at)],
                )
            }
            Op::WriteToReadOnly { variable, at } => {
                call(self.rt("write_to_read_only"), vec![string(variable), self.site(*at)])
            }
            Op::Print { format, at } => {
                let values = args.iter().map(|arg| self.value(arg).method("into", vec![]).code);
                call(
                    self.rt("debug_printf"),
                    vec![string(format), Code::list("&[", values.collect(), "]"), self.site(*at)],
                )
            }
            Op::Cover(line) => format!("{}.hit({line})", printer.coverage()).into(),
            Op::CancellationPoint => call(self.rt("cancellation_point"), vec![]),
            Op::LoopLimit(limit) => format!("{}({limit})", self.rt("loop_limit")).into(),
            other => unreachable!("{other:?} is printed as a value"),
        }
    }

    pub(super) fn group_arguments(&self, group: &GroupOp, args: &[Expr]) -> Vec<Code> {
        let fold = group.fold.map(|fold| format!("{}::{fold:?}", self.printer.rt("Fold")).into());
        let step = self.printer.step(group.step, &self.function.name).into();
        fold.into_iter().chain(args.iter().map(|arg| self.value(arg).code)).chain([step]).collect()
    }

    /// `suffix` picks a version of the runtime's method.
    pub(super) fn memory(&self, op: MemoryOp, suffix: &str, path: Id<Path>, at: Location, args: &[Expr]) -> Code {
        let (indices, operands) = args[1..].split_at(self.module.paths[path].dims.len());
        let indices = indices.iter().map(|index| self.inferred(&index.clone().convert(Scalar::U32)));
        let (name, setting) = match op {
            MemoryOp::Load => ("load", None),
            MemoryOp::Store => ("store", None),
            MemoryOp::Atomic(atomic) => ("atomic", Some(format!("{}::{atomic:?}", self.printer.rt("Atomic")))),
            MemoryOp::CompareExchange => ("compare_exchange", None),
            MemoryOp::ArrayLength { stride } => ("array_length", Some(stride.to_string())),
            MemoryOp::Address { .. } => ("address", None),
        };
        let mut list = vec![self.printer.path(path).into(), Code::list("[", indices.collect(), "]")];
        list.extend(setting.map(Code::from));
        list.extend(operands.iter().map(|operand| self.inferred(operand)));
        list.push(self.site(at));
        let access = self.base(&args[0]).method(&format!("{name}{suffix}"), list).code;
        if op == (MemoryOp::Address { read_only: true }) { call(self.rt("read_only"), vec![access]) } else { access }
    }

    fn image(&self, image: &ImageOp, args: &[Expr], ty: Type) -> Code {
        let start = call(".lookup", vec![self.printer.image_use(image.image).into(), self.site(image.at)]);
        let mut chain = self.base(&args[0]).at_least(Precedence::Postfix).sealed().chain("", start);
        let mut rest = args[1..].iter();
        for operand in &image.operands {
            let values = rest.by_ref().take(ImageOp::arity(operand));
            let values =
                values.map(|value| if value.ty.is_handle() { self.borrowed(value) } else { self.value(value).code });
            chain = chain.chain("", call(format!(".{operand}"), values.collect()));
        }
        let (name, setting) = match image.action {
            ImageAction::Texel(name) => (format!(".{name}::<{}>", self.printer.ty(ty)), None),
            ImageAction::Query(name) => (format!(".{name}"), None),
            ImageAction::Write => (".write".into(), None),
            ImageAction::Atomic(atomic) => {
                (".atomic".into(), Some(format!("{}::{atomic:?}", self.printer.rt("Atomic")).into()))
            }
            ImageAction::CompareExchange => (".compare_exchange".into(), None),
        };
        chain
            .chain("", call(name, setting.into_iter().chain(rest.map(|value| self.value(value).code)).collect()))
            .sealed()
    }

    fn stage(&self, op: StageOp, at: Location, args: &[Expr]) -> Code {
        let (name, more) = match op {
            StageOp::Discard => ("discard", vec![]),
            StageOp::Kill => ("kill", vec![]),
            StageOp::IsKilled => ("is_killed", vec![]),
            StageOp::Demote => ("demote", vec![]),
            StageOp::IsHelper => ("is_helper", vec![]),
            StageOp::IsTerminated => ("is_terminated", vec![]),
            StageOp::EmitVertex => ("emit_vertex", vec!["self.output.clone()".into(), self.site(at)]),
            StageOp::EndPrimitive => ("end_primitive", vec![]),
            StageOp::SetMeshOutputs => ("set_mesh_outputs", vec![self.site(at)]),
            StageOp::EmitMeshTasks => ("emit_mesh_tasks", vec![]),
        };
        code!["self.state.", call(name, args.iter().map(|arg| self.inferred(arg)).chain(more).collect())]
    }
}
