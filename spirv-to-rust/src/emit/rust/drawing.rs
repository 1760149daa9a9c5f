//! What lets a draw run a vertex or a fragment shader: its ports, and the copies to and from them.

use super::{Fields, Printer, call, function, string};
use crate::emit::code::{Code, Writer, code};
use crate::ir::{Drawing, EntryPoint, Global, Id, Interface, Interpolation, Port, PortRole, Type};

impl Printer<'_> {
    pub(super) fn drawing(&self, out: &mut Writer, interface: &Interface) {
        let (Some(entry), Some(drawing)) = (&interface.entry, &interface.drawing) else { return };
        let stage = format!("rt::{}_shader!", entry.stage.name());
        out.blank();
        if let Some(reason) = &drawing.refusal {
            return out.line(code![call(stage, vec!["Shader".into(), "Invocation".into(), string(reason)]), ";"]);
        }
        let fields = function::fields(interface);
        out.open("impl rt::Connected for Invocation {");
        out.line(code!["const PORTS: &'static rt::Ports = &rt::Ports ", self.ports(entry, drawing, &fields), ";"]);
        for (signature, statement, ports) in [
            ("read_inputs(input: &mut Input, ports: &mut rt::PortReader)", "read(&mut input", &drawing.inputs),
            ("write_outputs(output: &Output, ports: &mut rt::PortWriter)", "write(output", &drawing.outputs),
        ] {
            out.blank();
            out.line("#[inline]");
            out.open(format!("fn {signature} {{"));
            for (id, port) in ports {
                out.line(format!("ports.{statement}.{}{});", fields[id], self.port_place(*id, port)));
            }
            out.close("}");
        }
        out.close("}");
        out.blank();
        let main = format!("Invocation::{}", self.module.functions[entry.function].name);
        let lanes =
            self.gang(interface).map_or("", |(gang, _)| if gang.has_avx512 { ", gang" } else { ", gang::start" });
        out.line(format!("{stage}(Shader, Invocation, {main}{lanes});"));
    }

    fn ports(&self, entry: &EntryPoint, drawing: &Drawing, fields: &Fields) -> Code {
        let list = |name: &str, ports: &[(Id<Global>, Port)]| {
            let ports = ports.iter().map(|(id, port)| self.port(*id, fields[id], port));
            code![format!("{name}: &"), Code::list("[", ports.collect(), "]")]
        };
        let flags = [
            ("has_side_effects", drawing.has_side_effects),
            ("may_discard", drawing.may_discard),
            ("early_tests", entry.early_tests),
            ("is_interlocked", entry.is_interlocked),
        ];
        let flags = flags.into_iter().filter(|(_, is_set)| *is_set).map(|(name, _)| format!("{name}: true").into());
        let facts = [list("inputs", &drawing.inputs), list("outputs", &drawing.outputs)].into_iter().chain(flags);
        Code::strict_list("{ ", facts.chain(["..rt::Ports::NONE".into()]).collect(), " }")
    }

    fn port(&self, id: Id<Global>, field: &str, port: &Port) -> Code {
        let path = self.port_path(id, port, |ty, index| self.module.types.describe_part(ty, index));
        let global = &self.module.globals[id];
        let in_source = match path.strip_prefix('.').filter(|_| global.is_anonymous_block()) {
            Some(member) => member.into(),
            None => global.label() + &path,
        };
        // A name that no language would allow tells a user less than the field's does.
        let is_plain = in_source.chars().all(|c| c.is_alphanumeric() || "_.[]".contains(c));
        let name = string(&if is_plain { in_source } else { format!("{field}{}", self.port_place(id, port)) });
        let (constructor, place, is_second_source) = match port.role {
            PortRole::BuiltIn(built_in) => ("built_in", format!("rt::BuiltIn::{built_in:?}"), false),
            PortRole::Located { location, component, is_second_source } => {
                ("at", format!("{location}, {component}"), is_second_source)
            }
        };
        let interpolation = match port.interpolation {
            Interpolation::Smooth => String::new(),
            Interpolation::NoPerspective => ".no_perspective()".into(),
            Interpolation::Flat => ".flat()".into(),
            Interpolation::OfVertex(vertex) => format!(".of_vertex({vertex})"),
        };
        let port = call(format!("rt::Port::{constructor}::<{}>", self.ty(port.ty)), vec![name, place.into()]);
        code![port, interpolation, if is_second_source { ".second_source()" } else { "" }]
    }

    /// The fields and indices that lead from a variable to one of its ports.
    pub(super) fn port_place(&self, id: Id<Global>, port: &Port) -> String {
        self.port_path(id, port, |ty, index| match ty {
            Type::Struct(id) => format!(".{}", self.module.types.structs[id].fields[index as usize].name),
            _ => format!("[{index}]"),
        })
    }

    /// The way from a variable to one of its ports, of which `step` spells each part.
    fn port_path(&self, id: Id<Global>, port: &Port, step: impl Fn(Type, u32) -> String) -> String {
        let (mut path, mut ty) = (String::new(), self.module.globals[id].ty);
        for &index in &port.path {
            path += &step(ty, index);
            ty = self.module.types.part(ty, index).unwrap_or(ty);
        }
        path
    }
}
