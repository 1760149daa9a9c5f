//! The items of lanes code: a private module in each entry point's, and the varying structs.

use super::function::{self, FunctionPrinter};
use super::interface::frag_coord;
use super::{Printer, call};
use crate::emit::code::{Code, Writer, code};
use crate::ir::{
    BuiltIn, EntryPoint, Expr, Gang, Global, Interface, Module, Space, Stage, Struct, Type, numbered_ports, walk_exprs,
};

/// A field of a gang's `Input`, `Output` or `Private`.
struct Field<'a> {
    global: &'a Global,
    name: &'a str,
    is_varying: bool,
}

impl<'a> Printer<'a> {
    /// The lanes code of an interface, if it has any, and the module that holds its functions.
    pub(super) fn gang(&self, interface: &Interface) -> Option<(&'a Gang, &'a Module)> {
        let index = self.module.interfaces.iter().position(|other| std::ptr::eq(other, interface))?;
        self.lanes.and_then(|lanes| Some((lanes.gangs[index].as_ref()?, &lanes.module)))
    }

    /// The type, or one of it for each lane.
    pub fn ty_as(&self, ty: Type, is_varying: bool) -> String {
        match ty {
            _ if !is_varying => self.ty(ty),
            Type::BOOL => self.lanes_type("Mask"),
            _ => format!("{}<{}>", self.lanes_type("Varying"), self.ty(ty)),
        }
    }

    /// One of [`IMPORTED`], with a path if the shader has taken the name.
    pub(super) fn lanes_type(&self, name: &str) -> String {
        if self.types.contains(name) { format!("lanes::{name}") } else { name.into() }
    }

    /// Defines the varying version of each struct that lanes code uses.
    pub(super) fn varying_structs(&self, out: &mut Writer) {
        let Some(lanes) = self.lanes else { return };
        let (types, mut varying) = (&self.module.types, Vec::new());
        for gang in lanes.gangs.iter().flatten() {
            varying
                .extend(gang.globals.iter().filter(|(_, varies)| **varies).map(|(&id, _)| self.module.globals[id].ty));
            for function in gang.functions.iter().map(|&id| &lanes.module.functions[id]) {
                varying.extend(function.locals.values().filter(|local| local.is_varying).map(|local| local.ty));
                walk_exprs(&function.body, &mut |expr| varying.extend(expr.is_varying.then_some(expr.ty)));
            }
        }
        for id in types.structs_within(varying) {
            let Struct { name, fields, .. } = &types.structs[id];
            let fields = fields.iter().map(|field| format!("{}: {}", field.name, self.ty(field.ty)).into());
            let traits = if types.is_copy(Type::Struct(id)) { "Clone + Copy" } else { "Clone" };
            out.blank();
            out.line(code![
                format!("rt::lanes::varying!({name}: {traits} "),
                Code::list("{ ", fields.collect(), " }"),
                ");"
            ]);
        }
    }

    pub(super) fn gang_module(&self, out: &mut Writer, interface: &Interface, private: &str) {
        let (Some((gang, module)), Some(entry)) = (self.gang(interface), &interface.entry) else { return };
        let names = function::fields(interface);
        let fields = |space: Space| -> Vec<Field> {
            let field = |(&id, &is_varying)| Field { global: &self.module.globals[id], name: names[&id], is_varying };
            gang.globals.iter().map(field).filter(|field| field.global.space == space).collect()
        };
        let parts = [
            ("input", "Input", fields(Space::Input)),
            ("output", "Output", fields(Space::Output)),
            ("private", private, fields(Space::Private)),
        ];
        out.blank();
        out.line("/// Many invocations at once. Unoptimised, that would be slower than one at a time.");
        out.line("#[cfg(not(debug_assertions))]");
        if gang.has_avx512 {
            out.open("rt::lanes::for_each_instruction_set! {");
        }
        out.open("mod gang {");
        out.line("use super::*;");
        let imports = ["self", "LaneMemory as _", "Once as _", "Varied as _"].into_iter();
        let imports = imports.chain(IMPORTED.into_iter().filter(|name| !self.types.contains(name)));
        out.line(code!["use rt::lanes::", Code::list("{", imports.map(Code::from).collect(), "}"), ";"]);
        for (_, name, fields) in &parts {
            let fields = fields.iter().map(|it| format!("{}: {}", it.name, self.ty_as(it.global.ty, it.is_varying)));
            out.blank();
            out.line(code![format!("struct {name} "), braces(fields.map(Code::from).collect())]);
        }
        out.blank();
        out.open("struct Invocation<'a> {");
        parts.iter().for_each(|(field, name, _)| out.line(format!("{field}: {name},")));
        out.line("shader: &'a Shader,");
        if entry.stage == Stage::Compute {
            out.line(format!("workgroup: lanes::Shared<'a, {}>,", interface.workgroup.bytes));
        }
        out.line("state: lanes::State<'a>,");
        out.close("}");
        self.gang_start(out, interface, (entry, gang), &parts);
        out.blank();
        out.open("impl Invocation<'_> {");
        for &id in gang.functions.iter().rev() {
            FunctionPrinter::new(self, &module.functions[id], &names).within(module).print_in_lanes(out);
        }
        out.close("}");
        out.close("}");
        if gang.has_avx512 {
            out.close("}");
        }
    }

    /// The function that the runtime calls.
    fn gang_start(
        &self,
        out: &mut Writer,
        interface: &Interface,
        (entry, gang): (&EntryPoint, &Gang),
        parts: &[(&str, &str, Vec<Field>); 3],
    ) {
        let (shared, head) = match entry.stage {
            Stage::Compute => (
                &["shader: gang.shader", "workgroup: gang.workgroup.sized()", "state: gang.state"][..],
                "gangs: lanes::Gangs",
            ),
            _ => (&["shader: gang.shader", "state: gang.state"][..], "mut gang: lanes::Tile"),
        };
        let own = parts.iter().map(|(field, name, fields)| {
            let values = fields.iter().map(|it| code![format!("{}: ", it.name), self.first_value(it, entry)]);
            code![format!("{field}: {name} "), braces(values.collect())]
        });
        let fields = own.chain(shared.iter().map(|&field| field.into()));
        out.blank();
        out.open("self::lanes::vectorized! {");
        out.open(format!("pub fn start({head}<super::Invocation>) {{"));
        if entry.stage == Stage::Compute {
            out.open("for gang in gangs {");
        }
        out.line(code!["let mut invocation = Invocation ", braces(fields.collect()), ";"]);
        let names = function::fields(interface);
        let drawing = interface.drawing.iter();
        for (word, id, port) in drawing.clone().flat_map(|drawing| numbered_ports(&drawing.inputs)) {
            if gang.globals.contains_key(&id) {
                out.line(format!(
                    "gang.read_port({word}, &mut invocation.input.{}{});",
                    names[&id],
                    self.port_place(id, port)
                ));
            }
        }
        let is_frag_coord =
            |field: &&Field| (entry.stage, field.global.built_in) == (Stage::Fragment, Some(BuiltIn::FragCoord));
        for place in parts[0].2.iter().filter(is_frag_coord).map(|field| format!("invocation.input.{}", field.name)) {
            out.line(code![format!("{place} = gang."), frag_coord(Some(entry), place.into()), ";"]);
        }
        out.line(format!("invocation.{}(gang.active);", self.module.functions[entry.function].name));
        for (word, id, port) in drawing.flat_map(|drawing| numbered_ports(&drawing.outputs)) {
            let place = format!("{}{}", names[&id], self.port_place(id, port));
            out.line(match gang.globals.contains_key(&id) {
                true => format!("gang.write_port({word}, invocation.output.{place});"),
                false => format!("gang.write_port({word}, lanes::splat(super::Output::default().{place}));"),
            });
        }
        if entry.stage == Stage::Compute {
            out.close("}");
        } else {
            let outputs =
                parts[1].2.iter().map(|Field { name, .. }| format!("{name}: invocation.output.{name}.lane(lane)"));
            let outputs = outputs.chain(["..super::Output::default()".into()]).map(Code::from).collect();
            let output = code!["|lane| super::Output ", Code::strict_list("{ ", outputs, " }")];
            out.line(code![
                call("gang.finish", vec!["gang.active & !invocation.state.is_discarded()".into(), output]),
                ";"
            ]);
        }
        out.close("}");
        out.close("}");
    }

    fn first_value(&self, field: &Field, entry: &EntryPoint) -> Code {
        let Field { global, name, is_varying } = *field;
        if (entry.stage, global.space) == (Stage::Fragment, Space::Input) {
            let method = if global.scheduler_id().is_some() { "id" } else { "input" };
            return format!("gang.{method}(|input| input.{name}.clone())").into();
        }
        let ty = self.ty(global.ty);
        match (global.scheduler_id(), &global.initial, is_varying) {
            (Some((id, _)), ..) => format!("gang.ids.{id}()").into(),
            (_, None, true) => format!("lanes::zero::<{ty}>()").into(),
            (_, Some(value), true) => call(format!("lanes::splat::<{ty}>"), vec![self.constant_value(value)]),
            (_, value, false) => self.constant_value(value.as_ref().unwrap_or(&Expr::zero(global.ty))),
        }
    }
}

/// The types of the runtime's lanes that generated code names most.
const IMPORTED: [&str; 2] = ["Mask", "Varying"];

fn braces(items: Vec<Code>) -> Code {
    if items.is_empty() { "{}".into() } else { Code::list("{ ", items, " }") }
}
