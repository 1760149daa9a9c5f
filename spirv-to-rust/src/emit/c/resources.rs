//! Operations on images, other invocations and the pipeline, and reports, as calls of the support header.

use super::Emitter;
use super::expr::call;
use super::helpers::Size;
use super::names::{short, string, words};
use super::statics::status;
use super::types::{description, number};
use crate::emit::code::{Code, code};
use crate::ir::{Check, Expr, GroupOp, ImageAction, ImageOp, ImageOperand, Location, StageOp, Type};

impl Emitter<'_> {
    pub(super) fn report(&mut self, check: Check, variable: &str, message: &str, at: Location, args: &[Expr]) -> Code {
        let texts = [status(check).into(), string(variable).into(), string(message).into()];
        call("sr_report", texts.into_iter().chain([self.values(args), self.site(at).into()]).collect())
    }

    pub(super) fn report_operation(&mut self, check: Check, message: &str, args: &[Expr]) -> Code {
        let operation = code![self.operations(), "[", self.expr(&args[0]), "]"];
        let texts = [status(check).into(), code![operation.clone(), ".variable"], string(message).into()];
        call("sr_report", texts.into_iter().chain([self.values(&args[1..]), code!["&", operation, ".site"]]).collect())
    }

    pub(super) fn debug_printf(&mut self, format: &str, at: Location, args: &[Expr]) -> Code {
        let count = args.len().to_string().into();
        call("sr_debug_printf", vec![string(format).into(), self.values(args), count, self.site(at).into()])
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

    pub(super) fn stage(&mut self, op: StageOp, args: &[Expr], at: Location) -> Code {
        let entry = self.interface.ir.and_then(|interface| interface.entry.as_ref());
        let (vertices, primitives, points) = entry.map_or((u32::MAX, u32::MAX, false), |entry| {
            (entry.max_vertices, entry.max_primitives, entry.point_output)
        });
        let more = match op {
            StageOp::IsHelper | StageOp::IsTerminated | StageOp::IsKilled => {
                return format!("self->state.{}", op.name()).into();
            }
            StageOp::Discard
            | StageOp::Kill
            | StageOp::Demote
            | StageOp::End
            | StageOp::EndPrimitive
            | StageOp::EmitMeshTasks => {
                vec![]
            }
            StageOp::EmitVertex => {
                vec!["&self->output".into(), format!("{vertices}u"), points.to_string(), self.site(at)]
            }
            StageOp::SetMeshOutputs => vec![format!("{vertices}u"), format!("{primitives}u"), self.site(at)],
        };
        let args = [vec!["&self->state".into()], self.exprs(args), more.into_iter().map(Code::from).collect()];
        call(format!("sr_{}", op.name()), args.concat())
    }

    pub(super) fn group(&mut self, expr: &Expr, op: &GroupOp) -> Code {
        let step = Code::from(self.step(op.step));
        if expr.ty == Type::Void {
            return call(format!("sr_{}", op.kind.name()), vec![step]);
        }
        let ty = expr.args.first().map_or(Type::BOOL, |value| value.ty);
        let mut name = format!("{}_{}", short(ty), op.kind.name());
        let mut fields = format!(".action = SR_{}, .type = {}", op.kind.name().to_uppercase(), description(ty));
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
    pub(super) fn image(&mut self, expr: &Expr, op: &ImageOp) -> Code {
        let (handle, mut rest) = (expr.args[0].ty, expr.args[1..].iter());
        let mut parameters = vec![format!("{} texture", self.ty(handle)), "sr_image_use *use".into()];
        let mut body = Vec::new();
        for &operand in &op.operands {
            let (name, (field, has_flag)) = (operand.name(), field_for(operand));
            let names: &[&str] = if operand == ImageOperand::Gradients { &["dx", "dy"] } else { &[name] };
            for (name, arg) in names.iter().zip(&mut rest) {
                parameters.push(format!("{} {name}", self.ty(arg.ty)));
                body.push(match field {
                    Field::Sampler => format!("lookup.texture.sampler = {name};"),
                    Field::Scalar => format!("lookup.operands.{name} = {name};"),
                    Field::Array => format!("memcpy(lookup.operands.{name}, &{name}, sizeof {name});"),
                });
            }
            body.extend(has_flag.then(|| format!("lookup.operands.has_{name} = true;")));
        }
        let mut ty = expr.ty;
        for (index, arg) in rest.enumerate() {
            ty = arg.ty;
            parameters.push(format!("{} value{index}", number(ty)));
            body.push(format!("memcpy(&lookup.values[{index}], &value{index}, sizeof value{index});"));
        }
        parameters.push("sr_site *site".into());

        let action = op.action.properties().name;
        let atomic = if let ImageAction::Atomic(atomic) = op.action { format!("{atomic:?}") } else { String::new() };
        let texture = if handle == Type::Image { "(sr_sampled_image){texture, NULL}" } else { "texture" };
        let atomic_name = if atomic.is_empty() { "0".into() } else { format!("SR_ATOMIC_{}", atomic.to_uppercase()) };
        let what = format!("SR_IMAGE_{}, {atomic_name}, (sr_type){}", action.to_uppercase(), description(ty));
        body.splice(
            ..0,
            ["sr_lookup lookup;".into(), format!("sr_begin_lookup(&lookup, {texture}, use, site, {what});")],
        );
        body.push("sr_look_up(&lookup);".into());
        body.extend(copy_out(expr.ty, "lookup.values"));

        // Nearly every lookup has these, so they would only make the name longer.
        let usual = [ImageOperand::Coordinates, ImageOperand::Texel, ImageOperand::Sampler];
        let others: Vec<_> = op.operands.iter().filter(|it| !usual.contains(it)).map(|it| it.name()).collect();
        let wanted = words(&format!("{} {action} {atomic} {}", short(ty), others.join(" ")));
        let (result, parameters) = (self.ty(expr.ty), parameters.join(", "));
        let name = self.shared_name(format!("{result} {parameters} {body:?}"), &wanted).0;
        let name = self.define_helper(Size::Large, name, &result, &parameters, body);
        let mut args = self.exprs(&expr.args);
        args.insert(1, self.image_use(op.image).into());
        args.push(self.site(op.at).into());
        call(name, args)
    }
}

/// The kind of field in which an `sr_lookup` takes an operand.
#[derive(Clone, Copy)]
enum Field {
    Sampler,
    Scalar,
    Array,
}

/// The operand's field, and whether a flag `has_NAME` goes with it.
fn field_for(operand: ImageOperand) -> (Field, bool) {
    use ImageOperand::*;
    match operand {
        Sampler => (Field::Sampler, false),
        Coordinates | Texel | Offset => (Field::Array, false),
        Gradients | Offsets => (Field::Array, true),
        Lod | DepthReference => (Field::Scalar, true),
        Level | Bias | MinLod | SampleIndex | Component => (Field::Scalar, false),
        ActiveLanes | Wanted => unreachable!("C has no lanes"),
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
