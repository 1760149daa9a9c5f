//! Ray queries, the calls of other shaders, and what lets a pipeline run a ray stage.

use super::function::{self, FunctionPrinter};
use super::{Printer, call, string};
use crate::emit::code::{Code, Writer, code};
use crate::ir::{
    Decision, Expr, Interface, RayAction, RayInterface, RayKind, RayOp, RayRole, Scalar, Space, Type, Types,
    ray_built_in,
};
use crate::names::type_name;
use crate::text::printable;

/// A type without its names, by which two shaders' payloads are compared. A struct with one member stands for
/// that member, since HLSL has to wrap what GLSL needn't.
pub fn structure(ty: Type, types: &Types) -> String {
    match ty {
        Type::Struct(id) => match &types.structs[id].fields[..] {
            [only] => structure(only.ty, types),
            fields => format!("{{ {} }}", Vec::from_iter(fields.iter().map(|it| structure(it.ty, types))).join(", ")),
        },
        Type::Array(id) => {
            format!("[{}; {}]", structure(types.arrays[id].element, types), types.arrays[id].length.unwrap_or(0))
        }
        _ => type_name(ty, types),
    }
}

impl FunctionPrinter<'_> {
    pub(super) fn ray(&self, op: &RayOp, args: &[Expr]) -> Code {
        let operand = |arg: &Expr| if arg.ty.is_handle() { self.borrowed(arg) } else { self.inferred(arg) };
        let operands = |args: &[Expr]| args.iter().map(operand).collect::<Vec<_>>();
        let function = format!("rt::{}", op.action.name());
        let for_fault = || vec![string(&op.name), self.site(op.at)];
        match op.kind() {
            RayKind::ChangesQuery | RayKind::ReadsQuery => {
                self.base(&args[0]).method(op.action.name(), [operands(&args[1..]), for_fault()].concat()).code
            }
            RayKind::ReadsIntersection => {
                let which = if op.is_committed { "Committed" } else { "Candidate" };
                let which = format!("{}::{which}", self.printer.rt("Intersection")).into();
                self.base(&args[0]).method(op.action.name(), [vec![which], for_fault()].concat()).code
            }
            RayKind::LooksUp => call(function, [operands(args), for_fault()].concat()),
            RayKind::AsksPipeline => call(function, vec![]),
            RayKind::CallsShaders => {
                let data =
                    op.data.map(|id| Code::from(format!("(&{}, {})", self.global(id), self.printer.ray_data(id))));
                let last = match (op.action, data) {
                    (RayAction::TraceRay, Some(data)) => [vec![data], for_fault()].concat(),
                    (RayAction::ExecuteCallable, Some(data)) => vec![data, self.site(op.at)],
                    (_, data) => vec![
                        data.map_or("rt::Option::None".into(), |data| call("rt::Option::Some", vec![data])),
                        self.site(op.at),
                    ],
                };
                call("rt::call_shaders!", vec![call(function, [operands(args), last].concat())])
            }
        }
    }
}

impl Printer<'_> {
    pub(super) fn ray_stage(&self, out: &mut Writer, interface: &Interface) {
        let (Some(entry), Some(rays)) = (&interface.entry, &interface.rays) else { return };
        let main = &self.module.functions[entry.function];
        let mut arguments = vec![format!("{:?}Shader", entry.stage).into(), "Shader".into(), "Invocation".into()];
        if let Some(reason) = &main.left_out {
            arguments.push(string(&printable(&format!("{} can't be in a pipeline: {reason}", self.module.name))));
        } else {
            self.ray_program(out, interface, rays, &main.name);
        }
        out.blank();
        out.line(code![call("rt::ray_shader!", arguments), ";"]);
    }

    fn ray_program(&self, out: &mut Writer, interface: &Interface, rays: &RayInterface, main: &str) {
        let fields = function::fields(interface);
        let given = [("payload", rays.payload.map(|(input, _)| input)), ("attributes", rays.attributes)];
        let given = || given.into_iter().filter_map(|(kind, id)| Some((kind, id?)));
        out.blank();
        out.open("impl rt::RayProgram for Invocation {");
        out.line(format!("const MAIN: fn(&mut Self) = Invocation::{main};"));
        for (kind, id) in given() {
            let (name, value) = (kind.to_uppercase(), self.ray_data(id));
            out.line(format!("const {name}: rt::Option<&'static rt::RayData> = rt::Option::Some({value});"));
        }
        out.blank();
        out.line("#[inline]");
        out.open("fn read_call(input: &mut Input, call: &rt::ShaderCall) {");
        for (global, name) in interface.globals.iter().map(|(id, name)| (&self.module.globals[*id], name)) {
            if let Some((method, _)) = global.built_in.filter(|_| global.space == Space::Input).and_then(ray_built_in) {
                out.line(match global.ty.scalar() {
                    Some(Scalar::I32) => format!("input.{name} = rt::convert(call.{method}());"),
                    _ => format!("input.{name} = call.{method}();"),
                });
            }
        }
        for (kind, id) in given() {
            out.line(format!("call.read_{kind}(&mut input.{}, {});", fields[&id], self.ray_data(id)));
        }
        out.close("}");
        out.blank();
        out.line("#[inline]");
        out.open("fn write_answer(output: &Output, answer: &mut rt::Answer) {");
        if let Some((input, output)) = rays.payload {
            out.line(format!("answer.write_payload(&output.{}, {});", fields[&output], self.ray_data(input)));
        }
        for (id, name) in &interface.globals {
            if let Some(RayRole::Decision(decision)) = self.module.globals[*id].ray_role
                && Decision::OF_ANY_HIT.contains(&decision)
            {
                out.line(format!("answer.{} = output.{name};", decision.properties().0));
            }
        }
        out.close("}");
        out.close("}");
    }
}
