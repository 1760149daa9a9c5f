//! Operations on memory, images, other invocations and the pipeline, as calls of the runtime.

use super::expr::Precedence;
use super::function::FunctionPrinter;
use super::{call, string};
use crate::emit::code::{Code, code};
use crate::ir::{
    Check, CheckedOp, Expr, GroupOp, Id, ImageAction, ImageOp, Location, MemoryOp, Path, Scalar, StageEffect, StageOp,
    TraceEvent, Type,
};

impl FunctionPrinter<'_> {
    pub(super) fn report(&self, check: Check, variable: &str, message: &str, at: Location, args: &[Expr]) -> Code {
        call(self.rt("report"), vec![self.check(check), string(variable), self.message(message, args), self.site(at)])
    }

    fn check(&self, check: Check) -> Code {
        format!("{}::{check:?}", self.printer.rt("Check")).into()
    }

    fn message(&self, message: &str, args: &[Expr]) -> Code {
        let values = args.iter().map(|arg| self.value(arg).code);
        call("format_args!", [string(&message.replace("{}", "{:?}"))].into_iter().chain(values).collect())
    }

    /// It has no `format_args!`, whose own variables a debugger would list.
    pub(super) fn trace(&self, event: &TraceEvent, at: Location, args: &[Expr]) -> Code {
        let operands = || Code::list("&[", args.iter().map(|arg| self.borrowed(arg)).collect(), "]");
        let method = match event {
            TraceEvent::Reach => ".reach()".into(),
            TraceEvent::Enter => ".enter()".into(),
            TraceEvent::Leave => ".leave()".into(),
            TraceEvent::Assign { place, value } => call(".assign", vec![string(place), string(value), operands()]),
            TraceEvent::Return { value } => call(".returns", vec![string(value), operands()]),
        };
        code![self.printer.traced_line(at), method]
    }

    pub(super) fn checked(&self, op: &CheckedOp, args: &[Expr]) -> Code {
        let operation = || code![self.printer.operations(), "[", self.value(&args[0]).code, " as usize]"];
        let values = args.iter().map(|arg| self.value(arg).code);
        match op {
            CheckedOp::Report { check, message } => {
                code![operation(), call(".report", vec![self.check(*check), self.message(message, &args[1..])])]
            }
            CheckedOp::IsVaried => code![operation(), ".is_varied()"],
            CheckedOp::Fuses => "rt::device_fuses()".into(),
            CheckedOp::Flush => call("rt::flushed", values.collect()),
            CheckedOp::Approximate(kind) => call(format!("rt::Approximation::{kind:?}.of"), values.collect()),
        }
    }

    pub(super) fn debug_printf(&self, format: &str, at: Location, args: &[Expr]) -> Code {
        let values = args.iter().map(|arg| self.value(arg).method("into", vec![]).code);
        call(self.rt("debug_printf"), vec![string(format), Code::list("&[", values.collect(), "]"), self.site(at)])
    }

    pub(super) fn group_arguments(&self, group: &GroupOp, args: &[Expr]) -> Vec<Code> {
        let fold = group.fold.map(|fold| format!("{}::{fold:?}", self.printer.rt("Fold")).into());
        let step = self.printer.step(group.step, self.function).into();
        fold.into_iter().chain(args.iter().map(|arg| self.value(arg).code)).chain([step]).collect()
    }

    /// The first two arguments of an access, and the operands of `Op::Memory` that follow its indices.
    pub(super) fn path_and_indices<'e>(&self, path: Id<Path>, args: &'e [Expr]) -> (Vec<Code>, &'e [Expr]) {
        let (indices, operands) = args[1..].split_at(self.module.paths[path].dims.len());
        let indices = indices.iter().map(|index| self.inferred(&index.clone().convert(Scalar::U32)));
        (vec![self.printer.path(path).into(), Code::list("[", indices.collect(), "]")], operands)
    }

    /// `suffix` picks a version of the runtime's method.
    pub(super) fn memory(&self, op: MemoryOp, suffix: &str, path: Id<Path>, at: Location, args: &[Expr]) -> Code {
        let (mut list, operands) = self.path_and_indices(path, args);
        let is_plain = suffix.is_empty() && matches!(op, MemoryOp::Load | MemoryOp::Store | MemoryOp::Atomic(_));
        let indices = &args[1..args.len() - operands.len()];
        // A debug build passes these in registers, and an array through memory.
        if self.module.is_stepped_as_source && is_plain && self.function.lanes.is_none() && indices.len() <= 2 {
            let indices = indices.iter().map(|index| code![self.inferred(&index.clone().convert(Scalar::U32)), ","]);
            list[1] = code!["(", Code::join(indices.collect()), ")"];
        }
        let (name, setting) = match op {
            MemoryOp::Load => ("load", None),
            MemoryOp::Store => ("store", None),
            MemoryOp::Atomic(atomic) => ("atomic", Some(format!("{}::{atomic:?}", self.printer.rt("Atomic")))),
            MemoryOp::CompareExchange => ("compare_exchange", None),
            MemoryOp::ArrayLength { stride } => ("array_length", Some(stride.to_string())),
            MemoryOp::Address { .. } => ("address", None),
            MemoryOp::LoadMatrix(_) | MemoryOp::StoreMatrix(_) => unreachable!("these are functions of the matrix"),
        };
        list.extend(setting.map(Code::from));
        list.extend(operands.iter().map(|operand| self.inferred(operand)));
        list.push(self.site(at));
        let access = self.base(&args[0]).method(&format!("{name}{suffix}"), list).code;
        if op == (MemoryOp::Address { read_only: true }) { call(self.rt("read_only"), vec![access]) } else { access }
    }

    pub(super) fn image(&self, image: &ImageOp, suffix: &str, args: &[Expr], ty: Type) -> Code {
        let start = call(".lookup", vec![self.printer.image_use(image.image).into(), self.site(image.at)]);
        let mut chain = self.base(&args[0]).at_least(Precedence::Postfix).sealed().chain("", start);
        let mut rest = args[1..].iter();
        for operand in &image.operands {
            let values = rest.by_ref().take(operand.properties().arity);
            let values =
                values.map(|value| if value.ty.is_handle() { self.borrowed(value) } else { self.value(value).code });
            chain = chain.chain("", call(format!(".{}", operand.name()), values.collect()));
        }
        let action = image.action.properties();
        let texel = if action.gives_texel { format!("::<{}>", self.printer.ty(ty)) } else { String::new() };
        let name = format!(".{}{suffix}{texel}", action.name);
        let setting = match image.action {
            ImageAction::Atomic(atomic) => Some(format!("{}::{atomic:?}", self.printer.rt("Atomic")).into()),
            _ => None,
        };
        chain
            .chain("", call(name, setting.into_iter().chain(rest.map(|value| self.value(value).code)).collect()))
            .sealed()
    }

    pub(super) fn stage(&self, op: StageOp, at: Location, args: &[Expr]) -> Code {
        let mut more = Vec::from_iter((op == StageOp::EmitVertex).then(|| "self.output.clone()".into()));
        more.extend((op.properties().effect == StageEffect::ChangesOrFaults).then(|| self.site(at)));
        code!["self.state.", call(op.name(), args.iter().map(|arg| self.inferred(arg)).chain(more).collect())]
    }
}
