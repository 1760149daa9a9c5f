//! The shader's functions. Each is static, so that the compiler may inline it, and has a public
//! wrapper that catches its faults.

use super::expr::call;
use super::names::{Scope, comment, string};
use super::stmt::BodyWriter;
use super::{Emitter, LocalName};
use crate::emit::code::{Code, Writer, code};
use crate::ir::{Function, Id, Type};

/// A parameter's type, which ends in a space or a star, and its name.
type Parameter = (String, String);

fn declarations(parameters: &[Parameter]) -> Vec<Code> {
    let each = parameters.iter().map(|(ty, name)| code!(ty, name));
    if parameters.is_empty() { vec!["void".into()] } else { each.collect() }
}

/// Whether its last parameter is the site of the call, for a fault to list.
pub fn takes_caller(function: &Function) -> bool {
    function.is_traced() && function.depth > 0
}

impl Emitter<'_> {
    /// Writes a function, after those that it calls. A method takes the current interface's invocation.
    pub(super) fn function(&mut self, id: Id<Function>, is_public: bool) {
        let function = &self.module.functions[id];
        let owner = if function.summary.is_method { &self.interface.prefix } else { &self.prefix };
        let public = is_public.then(|| self.names.scope.claim(&format!("{owner}_{}", function.name)));
        if let Some(reason) = &function.left_out {
            if let Some(public) = public {
                self.parts.declarations.line(format!("SR_LEFT_OUT({}) void {public}(void *, ...);", string(reason)));
            }
            return;
        }
        let name = self.names.scope.claim(&format!("fn_{}", function.name));
        self.names.bodies.insert(id, name.clone());
        self.function.ir = Some(function);
        let wanted = crate::names::locals(function, &|_| false).into_iter().zip(function.locals.values());
        self.function.locals = wanted.map(|(name, local)| LocalName { name, is_pointer: local.by_ref }).collect();

        let mut scope = Scope::default();
        let mut parameters = Vec::new();
        if function.summary.is_method {
            parameters.push((format!("{}_Invocation *", self.interface.prefix), "self".into()));
        }
        for &parameter in &function.params {
            let ty = self.ty(function.locals[parameter].ty);
            let local = &mut self.function.locals[parameter.index()];
            local.name = scope.claim_variable(&local.name, &self.prefix);
            parameters.push((ty + if local.is_pointer { " *" } else { " " }, local.name.clone()));
        }
        let result = self.ty(function.result);
        let mut out = Writer::default();
        out.locate(Some(function.at));
        let caller = takes_caller(function).then(|| ("const sr_site *".into(), "sr_caller".into()));
        let all: Vec<_> = parameters.iter().cloned().chain(caller).collect();
        // It is on the line of the head, so that it adds no stop to a debugger's steps.
        let start = if takes_caller(function) { format!(" SR_CALLED({});", function.depth) } else { String::new() };
        out.open(call(format!("static inline {result} {name}"), declarations(&all)).flat() + " {" + &start);
        let mut writer = BodyWriter::new(self, out, scope, &self.plan.frames[id.index()]);
        writer.body(&function.body);
        let mut out = writer.out;
        out.close("}");
        self.parts.functions.blank();
        self.parts.functions.append(out);

        if let Some(public) = public {
            self.public_wrapper(id, &public, &result, &parameters);
        }
    }

    fn public_wrapper(&mut self, id: Id<Function>, name: &str, result: &str, parameters: &[Parameter]) {
        let function = &self.module.functions[id];
        let (body, has_result) = (self.names.bodies[&id].clone(), function.result != Type::Void);
        let head = call(format!("{result} {name}"), declarations(parameters));
        let mut about = match function.at.source_line() {
            Some(_) => format!("{}.", function.at.describe(&self.module.sources)),
            None => String::new(),
        };
        if function.summary.effects.may_fault {
            about += " It may fault: see sr_helper_status.";
        }
        if !about.is_empty() {
            self.parts.declarations.line(comment(about.trim_start()));
        }
        self.parts.declarations.line(code!(head.clone(), ";"));

        let values = |from: &'static str| parameters.iter().map(move |(_, name)| code!(from, name));
        let arguments = |from| values(from).chain(takes_caller(function).then(|| "NULL".into())).collect();
        let source = self.source(None);
        if !function.summary.effects.may_fault {
            let out = &mut self.parts.interface;
            out.blank();
            out.open(code!(head, " {"));
            let zero = if has_result { format!(" ({result}){{0}}") } else { String::new() };
            out.line(format!("if (sr_lacks_checks({source})) return{zero};"));
            out.line(code!(if has_result { "return " } else { "" }, call(body, arguments("")), ";"));
            return out.close("}");
        }
        let catcher = self.names.scope.claim(&format!("{body}_call"));
        let has_workgroup =
            function.summary.is_method && self.interface.ir.is_some_and(|interface| interface.workgroup.bytes > 0);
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
        let values = if parameters.is_empty() { vec!["0".into()] } else { values("").collect() };
        out.line(code!(format!("struct {catcher} sr_call = "), Code::list("{", values, "}"), ";"));
        out.line(format!("sr_call_helper({catcher}, &sr_call, {source});"));
        if has_result {
            out.line("return sr_call.sr_result;");
        }
        out.close("}");
    }
}
