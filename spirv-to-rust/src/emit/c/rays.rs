//! Ray queries, as calls of the static library. C has no pipelines, so a shader can call no other.

use super::Emitter;
use super::expr::call;
use super::helpers::Size;
use super::names::string;
use crate::emit::code::{Code, code};
use crate::ir::{Expr, RayAction, RayKind, RayOp, Type};

impl Emitter<'_> {
    pub(super) fn ray(&mut self, expr: &Expr, op: &RayOp) -> Code {
        let mut args = match (op.kind(), &expr.args[..]) {
            (RayKind::AsksPipeline, _) => return "false".into(),
            (RayKind::CallsShaders, _) => return self.shader_call(expr, op),
            (RayKind::LooksUp, operands) => self.exprs(operands),
            (_, [query, operands @ ..]) if query.is_place() => {
                [vec![self.address(query)], self.exprs(operands)].concat()
            }
            // Only a query that is read can be any other value.
            (_, query) => vec![code!["(sr_ray_query[])", Code::list("{", self.exprs(query), "}")]],
        };
        args.extend((op.kind() == RayKind::ReadsIntersection).then(|| op.is_committed.to_string().into()));
        args.extend([string(&op.name).into(), self.site(op.at).into()]);
        call(self.ray_helper(op, expr.ty), args)
    }

    fn ray_helper(&mut self, op: &RayOp, ty: Type) -> String {
        let (name, result) = (op.action.name(), self.ty(ty));
        let query = |is_committed: &str, value: &str| {
            format!("query(query, SR_QUERY_{}, {is_committed}, {value}", name.to_uppercase())
        };
        let (parameters, library) = match (op.action, op.kind()) {
            (RayAction::StructureAt, _) => ("uint64_t address", "acceleration_structure_at(address, &result".into()),
            (RayAction::Initialize, _) => (
                "sr_ray_query *query, sr_acceleration_structure structure, uint32_t flags, uint32_t cull_mask, \
                 sr_vec3 origin, float tmin, sr_vec3 direction, float tmax",
                "query_initialize(query, structure, &(sr_ray){flags, cull_mask, origin, tmin, direction, tmax}".into(),
            ),
            (RayAction::GenerateIntersection, _) => ("sr_ray_query *query, float t", query("false", "&t")),
            (_, RayKind::ReadsIntersection) => {
                ("sr_ray_query *query, bool is_committed", query("is_committed", "&result"))
            }
            _ => ("sr_ray_query *query", query("false", if ty == Type::Void { "NULL" } else { "&result" })),
        };
        let mut body = vec![format!("sr_check_ray_status(sr_library_{library}, name, site));")];
        if ty != Type::Void {
            body.splice(..0, [format!("{result} result;"), "memset(&result, 0, sizeof result);".into()]);
            body.push("return result;".into());
        }
        let name = if op.action == RayAction::StructureAt { name.into() } else { format!("ray_query_{name}") };
        self.define_helper(Size::Large, name, &result, &format!("{parameters}, const char *name, sr_site *site"), body)
    }

    /// A hit that is reported is accepted. The other two calls are faults, and leave their data as it is.
    fn shader_call(&mut self, expr: &Expr, op: &RayOp) -> Code {
        let operands = expr.args.iter().filter(|arg| arg.as_literal().is_none());
        let mut parts: Vec<Code> = operands.map(|arg| code!["(void)(", self.expr(arg), ")"]).collect();
        match op.data.filter(|_| op.action != RayAction::ReportIntersection) {
            Some(data) => {
                let action = if op.action == RayAction::TraceRay { "traces a ray" } else { "executes a callable" };
                parts.push(call("sr_call_shaders", vec![string(action).into(), self.site(op.at).into()]));
                parts.push(self.global(data).into());
            }
            None => parts.push("true".into()),
        }
        Code::strict_list("(", parts, ")")
    }
}
