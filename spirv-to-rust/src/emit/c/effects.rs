//! The operations that leave an invocation's own variables: images, groups, stages and reports.

use super::Emitter;
use super::expr::call;
use super::helpers::Size;
use super::names::{short, string, words};
use super::statics::status;
use super::types::{description, number};
use crate::emit::code::{Code, code};
use crate::ir::{Expr, GroupOp, ImageAction, ImageOp, Location, Op, StageOp, Type};

impl Emitter<'_> {
    pub(super) fn effect(&mut self, expr: &Expr) -> Code {
        let args = &expr.args;
        match &expr.op {
            Op::Memory { op, path, at } => self.memory(expr, *op, *path, *at),
            Op::MemoryBarrier => "sr_memory_barrier()".into(),
            Op::Image(op) => self.image(expr, op),
            Op::Group(op) => self.group(expr, op),
            Op::Stage(op, at) => self.stage(*op, args, *at),
            Op::Report { check, variable, message, at } => {
                let check = status(*check).expect("passes report only checks that C has");
                let texts = [check.into(), string(variable).into(), string(message).into()];
                call("sr_report", texts.into_iter().chain([self.values(args), self.site(*at).into()]).collect())
            }
            Op::WriteToReadOnly { variable, at } => {
                call("sr_write_to_read_only", vec![string(variable).into(), self.site(*at).into()])
            }
            Op::Print { format, at } => {
                let count = args.len().to_string().into();
                call("sr_debug_printf", vec![string(format).into(), self.values(args), count, self.site(*at).into()])
            }
            Op::Cover(index) => format!("sr_cover(&{}[{index}])", self.coverage_name).into(),
            Op::LoopLimit(limit) => format!("sr_loop_limit(UINT64_C({limit}))").into(),
            other => unreachable!("{other:?} is not a value"),
        }
    }

    /// Whether this operation itself, apart from its operands, needs a frame to jump to.
    pub(super) fn may_fault(&self, expr: &Expr) -> bool {
        match &expr.op {
            Op::Call(id) => self.faulting.contains(id),
            Op::Stage(op, _) => matches!(op, StageOp::EmitVertex | StageOp::SetMeshOutputs),
            Op::Index { .. } | Op::Memory { .. } | Op::Image(_) | Op::Group(_) => true,
            Op::Report { .. } | Op::WriteToReadOnly { .. } | Op::Print { .. } => true,
            _ => false,
        }
    }

    /// An array of `sr_value`.
    fn values(&mut self, values: &[Expr]) -> Code {
        let value = |value: &Expr| {
            let body = vec![format!("return sr_value_of((sr_type){}, &value);", description(value.ty))];
            let name = format!("{}_value", short(value.ty));
            call(
                self.define_helper(Size::Large, name, "sr_value", &format!("{} value", number(value.ty)), body),
                vec![self.expr(value)],
            )
        };
        match values {
            [] => "NULL".into(),
            _ => code!("(sr_value[])", Code::list("{", values.iter().map(value).collect(), "}")),
        }
    }

    fn stage(&mut self, op: StageOp, args: &[Expr], at: Location) -> Code {
        let entry = self.interface.and_then(|interface| interface.entry.as_ref());
        let (vertices, primitives, points) = entry.map_or((u32::MAX, u32::MAX, false), |entry| {
            (entry.max_vertices, entry.max_primitives, entry.point_output)
        });
        let (name, more) = match op {
            StageOp::IsHelper => return "self->state.is_helper".into(),
            StageOp::IsTerminated => return "self->state.is_terminated".into(),
            StageOp::IsKilled => return "self->state.is_killed".into(),
            StageOp::Discard => ("sr_discard", vec![]),
            StageOp::Kill => ("sr_kill", vec![]),
            StageOp::Demote => ("sr_demote", vec![]),
            StageOp::EmitVertex => (
                "sr_emit_vertex",
                vec!["&self->output".into(), format!("{vertices}u"), points.to_string(), self.site(at)],
            ),
            StageOp::EndPrimitive => ("sr_end_primitive", vec![]),
            StageOp::SetMeshOutputs => {
                ("sr_set_mesh_outputs", vec![format!("{vertices}u"), format!("{primitives}u"), self.site(at)])
            }
            StageOp::EmitMeshTasks => ("sr_emit_mesh_tasks", vec![]),
        };
        let args = [vec!["&self->state".into()], self.exprs(args), more.into_iter().map(Code::from).collect()];
        call(name, args.concat())
    }

    fn group(&mut self, expr: &Expr, op: &GroupOp) -> Code {
        self.needs_library = true;
        let step = Code::from(self.step(op.step));
        if expr.ty == Type::Void {
            return call(format!("sr_{}", op.name), vec![step]);
        }
        let ty = expr.args.first().map_or(Type::BOOL, |value| value.ty);
        let mut name = format!("{}_{}", short(ty), op.name);
        let mut fields = format!(".action = SR_{}, .type = {}", op.name.to_uppercase(), description(ty));
        if let Some(fold) = op.fold.map(|fold| format!("{fold:?}")) {
            name += &format!("_{}", fold.to_lowercase());
            fields += &format!(", .fold = SR_FOLD_{}", fold.to_uppercase());
        }
        let names = &["value", "number", "cluster"][..expr.args.len()];
        if let [_, numbers @ ..] = names
            && !numbers.is_empty()
        {
            fields += &format!(", .numbers = {{{}}}", numbers.join(", "));
        }
        let parameters: String =
            expr.args.iter().zip(names).map(|(arg, name)| format!("{} {name}, ", number(arg.ty))).collect();
        let mut body = vec![format!("sr_exchange exchange = {{{fields}}};")];
        body.extend(names.first().map(|_| "memcpy(exchange.value, &value, sizeof value);".into()));
        body.push("sr_wait(&exchange, step);".into());
        body.extend(copy_out(expr.ty, "exchange.value"));
        let name = self.define_helper(Size::Large, name, &number(expr.ty), &(parameters + "sr_step *step"), body);
        call(name, self.exprs(&expr.args).into_iter().chain([step]).collect())
    }

    /// A call of a function that is made for this combination of operands.
    fn image(&mut self, expr: &Expr, op: &ImageOp) -> Code {
        self.needs_library = true;
        let (handle, mut rest) = (expr.args[0].ty, expr.args[1..].iter());
        let mut parameters = vec![format!("{} texture", self.ty(handle)), "sr_image_use *use".into()];
        let mut body = Vec::new();
        for &operand in &op.operands {
            let names: &[&str] = if operand == "grad" { &["dx", "dy"] } else { &[operand] };
            for (name, arg) in names.iter().zip(&mut rest) {
                parameters.push(format!("{} {name}", self.ty(arg.ty)));
                body.push(match (operand, arg.ty) {
                    ("with", _) => "lookup.texture.sampler = with;".into(),
                    (_, Type::Scalar(_)) if !matches!(operand, "at" | "texel" | "grad" | "offset") => {
                        format!("lookup.operands.{name} = {name};")
                    }
                    _ => format!("memcpy(lookup.operands.{name}, &{name}, sizeof {name});"),
                });
            }
            if matches!(operand, "lod" | "grad" | "compare" | "offsets") {
                body.push(format!("lookup.operands.has_{operand} = true;"));
            }
        }
        let mut ty = expr.ty;
        for (index, arg) in rest.enumerate() {
            ty = arg.ty;
            parameters.push(format!("{} value{index}", number(ty)));
            body.push(format!("memcpy(&lookup.values[{index}], &value{index}, sizeof value{index});"));
        }
        parameters.push("sr_site *site".into());

        let (action, atomic) = match op.action {
            ImageAction::Texel(name) | ImageAction::Query(name) => (name, String::new()),
            ImageAction::Write => ("write", String::new()),
            ImageAction::Atomic(atomic) => ("atomic", format!("{atomic:?}")),
            ImageAction::CompareExchange => ("compare_exchange", String::new()),
        };
        let texture = if handle == Type::Image { "(sr_sampled_image){texture, NULL}" } else { "texture" };
        let atomic_name = if atomic.is_empty() { "0".into() } else { format!("SR_ATOMIC_{}", atomic.to_uppercase()) };
        let what = format!("SR_IMAGE_{}, {atomic_name}, (sr_type){}", action.to_uppercase(), description(ty));
        body.splice(
            ..0,
            ["sr_lookup lookup;".into(), format!("sr_begin_lookup(&lookup, {texture}, use, site, {what});")],
        );
        body.push("sr_look_up(&lookup);".into());
        body.extend(copy_out(expr.ty, "lookup.values"));

        let telling = op.operands.iter().filter(|operand| !matches!(**operand, "at" | "texel" | "with"));
        let wanted =
            words(&format!("{} {action} {atomic} {}", short(ty), telling.copied().collect::<Vec<_>>().join(" ")));
        let (result, parameters) = (self.ty(expr.ty), parameters.join(", "));
        let name = self.shared_name(format!("{result} {parameters} {body:?}"), &wanted).0;
        let name = self.define_helper(Size::Large, name, &result, &parameters, body);
        let mut args = self.exprs(&expr.args);
        args.insert(1, self.image_use(op.image).into());
        args.push(self.site(op.at).into());
        call(name, args)
    }
}

/// Statements that return the bytes at `from` as a `ty`.
pub fn copy_out(ty: Type, from: &str) -> Vec<String> {
    match ty {
        Type::Void => vec![],
        _ => vec![
            format!("{} result;", number(ty)),
            format!("memcpy(&result, {from}, sizeof result);"),
            "return result;".into(),
        ],
    }
}
