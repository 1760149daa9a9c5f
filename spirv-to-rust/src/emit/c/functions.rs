//! The shader's functions. Each is static, so that the compiler may inline it, and has a public
//! twin that catches its faults.

use super::expr::call;
use super::names::{Scope, comment, string};
use super::stmt::{BodyWriter, LARGEST_ON_STACK};
use super::{Emitter, LocalName};
use crate::emit::code::{Code, Writer, code};
use crate::ir::{Function, Id, Op, Type, walk_exprs};

/// A parameter's type, which ends in a space or a star, and its name.
type Parameter = (String, String);

fn declarations(parameters: &[Parameter]) -> Vec<Code> {
    let each = parameters.iter().map(|(ty, name)| code!(ty, name));
    if parameters.is_empty() { vec!["void".into()] } else { each.collect() }
}

impl Emitter<'_> {
    /// Writes a function, after those that it calls. A method takes the current interface's invocation.
    pub(super) fn function(&mut self, id: Id<Function>, is_public: bool) {
        let function = &self.module.functions[id];
        let owner = if function.summary.is_method { &self.interface_prefix } else { &self.prefix };
        let public = is_public.then(|| self.file_scope.claim(&format!("{owner}_{}", function.name)));
        if let Some(reason) = &function.left_out {
            if let Some(public) = public {
                self.parts.declarations.line(format!("SR_LEFT_OUT({}) void {public}(void *, ...);", string(reason)));
            }
            return;
        }
        let name = self.file_scope.claim(&format!("fn_{}", function.name));
        self.body_names.insert(id, name.clone());
        self.function_name = function.name.clone();
        let wanted = crate::names::locals(function, &|_| false).into_iter().zip(function.locals.values());
        self.locals = wanted.map(|(name, local)| LocalName { name, is_pointer: local.by_ref }).collect();

        let mut scope = Scope::default();
        let mut parameters = Vec::new();
        if function.summary.is_method {
            parameters.push((format!("{}_Invocation *", self.interface_prefix), "self".into()));
        }
        for &parameter in &function.params {
            let ty = self.ty(function.locals[parameter].ty);
            let local = &mut self.locals[parameter.index()];
            local.name = scope.claim_variable(&local.name, &self.prefix);
            parameters.push((ty + if local.is_pointer { " *" } else { " " }, local.name.clone()));
        }
        let result = self.ty(function.result);
        let mut out = Writer::default();
        out.locate(Some(function.at));
        out.open(call(format!("static inline {result} {name}"), declarations(&parameters)).flat() + " {");
        let mut writer = BodyWriter::new(self, out, scope, !function.summary.waits);
        writer.body(&function.body);
        let mut out = writer.out;
        out.close("}");
        self.parts.functions.blank();
        self.parts.functions.append(out);

        if let Some(public) = public {
            self.public_twin(id, &public, &result, &parameters);
        }
    }

    fn public_twin(&mut self, id: Id<Function>, name: &str, result: &str, parameters: &[Parameter]) {
        let function = &self.module.functions[id];
        let (body, has_result) = (self.body_names[&id].clone(), function.result != Type::Void);
        let head = call(format!("{result} {name}"), declarations(parameters));
        let mut about = match function.at.source_line() {
            Some(_) => format!("{}.", function.at.describe(&self.module.sources)),
            None => String::new(),
        };
        if self.faulting.contains(&id) {
            about += " It may fault: see sr_helper_status.";
        }
        if !about.is_empty() {
            self.parts.declarations.line(comment(about.trim_start()));
        }
        self.parts.declarations.line(code!(head.clone(), ";"));

        let arguments = |from: &str| parameters.iter().map(|(_, name)| code!(from, name)).collect();
        let source = self.source(None);
        if !self.faulting.contains(&id) {
            let out = &mut self.parts.interface;
            out.blank();
            out.open(code!(head, " {"));
            let zero = if has_result { format!(" ({result}){{0}}") } else { String::new() };
            out.line(format!("if (sr_lacks_checks({source})) return{zero};"));
            out.line(code!(if has_result { "return " } else { "" }, call(body, arguments("")), ";"));
            return out.close("}");
        }
        let catcher = self.file_scope.claim(&format!("{body}_call"));
        let has_workgroup =
            function.summary.is_method && self.interface.is_some_and(|interface| interface.workgroup.bytes > 0);
        let out = &mut self.parts.interface;
        let fields: String = parameters.iter().map(|(ty, name)| format!("{ty}{name}; ")).collect();
        out.blank();
        out.line(format!("struct {catcher} {{ {fields}{} sr_result; }};", if has_result { result } else { "char" }));
        out.open(format!("static void {catcher}(void *context) {{"));
        out.line(format!("struct {catcher} *call = context;"));
        out.line(code!(if has_result { "call->sr_result = " } else { "" }, call(body, arguments("call->")), ";"));
        out.close("}");
        out.open(code!(head, " {"));
        if has_workgroup {
            out.line("self->workgroup.bytes = (sr_buffer){self->own_workgroup, sizeof self->own_workgroup};");
        }
        let values = if parameters.is_empty() { vec!["0".into()] } else { arguments("") };
        out.line(code!(format!("struct {catcher} sr_call = "), Code::list("{", values, "}"), ";"));
        out.line(format!("sr_call_helper({catcher}, &sr_call, {source});"));
        if has_result {
            out.line("return sr_call.sr_result;");
        }
        out.close("}");
    }

    /// For each function, a generous estimate of the stack that a call needs without optimisation.
    pub(super) fn stack_estimates(&self) -> Vec<u64> {
        const PER_VALUE: u64 = 64;
        let (functions, types) = (&self.module.functions, &self.module.types);
        let mut estimates = vec![0; functions.len()];
        for &id in &self.module.callees_first {
            let function = &functions[id];
            let sizes = function.locals.values().map(|local| types.bytes(local.ty));
            let on_stack = sizes.filter(|&bytes| bytes <= LARGEST_ON_STACK || function.summary.waits);
            let mut bytes = on_stack.fold(0_u64, |sum, bytes| sum.saturating_add(bytes + PER_VALUE));
            walk_exprs(&function.body, &mut |expr| {
                // An inlined helper brings variables of its own, and an argument is copied.
                let copies = if matches!(expr.op, Op::Call(_)) { &expr.args[..] } else { &[] };
                let own = if expr.is_place() { 0 } else { 4 * types.bytes(expr.ty) + 8 * PER_VALUE };
                bytes = bytes.saturating_add(own + copies.iter().map(|arg| 2 * types.bytes(arg.ty)).sum::<u64>());
            });
            let deepest = function.summary.callees.iter().map(|callee| estimates[callee.index()]).max();
            estimates[id.index()] = bytes.saturating_add(deepest.unwrap_or(0));
        }
        estimates
    }
}
