//! `Shader`, `Input`, `Output` and `Invocation`, once for each entry point.

use super::data::FieldItem;
use super::function::{self, FunctionPrinter};
use super::{Printer, call, string};
use crate::emit::code::{Code, Writer, code};
use crate::emit::listing;
use crate::ir::{BuiltIn, EntryPoint, Interface, LOCAL_SIZE, Space, Stage, Type};
use crate::names::Scope;
use crate::text::code_span;
use std::collections::BTreeMap;

impl Printer<'_> {
    pub(super) fn interfaces(&self, out: &mut Writer) {
        let mut types = Scope::default();
        self.types.iter().for_each(|name| drop(types.claim(name)));
        let private = types.claim("Private");
        for interface in &self.module.interfaces {
            let Some(entry) = &interface.entry else { return self.interface(out, interface, &private) };
            out.blank();
            let local_size = self.module.local_size_constant(entry);
            if self.module.interfaces.len() == 1 {
                let size = local_size.map_or(String::new(), |_| format!("{LOCAL_SIZE}, "));
                out.line(format!(
                    "pub use self::{}::{{Input, Invocation, {size}Output, {private}, Shader}};",
                    entry.name
                ));
                out.blank();
            }
            out.line(format!(
                "/// The {} entry point {}.",
                entry.stage.name().replace('_', " "),
                code_span(&entry.source_name)
            ));
            out.open(format!("pub mod {} {{", entry.name));
            out.line("use super::*;");
            if let Some(size) = local_size {
                out.blank();
                out.line("/// The size of a workgroup in x, y and z.");
                out.line(format!("pub const {LOCAL_SIZE}: [u32; 3] = {size:?};"));
            }
            self.interface(out, interface, &private);
            out.close("}");
        }
    }

    fn interface(&self, out: &mut Writer, interface: &Interface, private: &str) {
        let fields = |belongs: fn(Space) -> bool| -> Vec<FieldItem> {
            let globals = interface.globals.iter().map(|(id, name)| (*id, &self.module.globals[*id], name));
            let items = globals.filter(|(_, global, _)| belongs(global.space)).map(|(id, global, name)| FieldItem {
                doc: listing::describe(global, self.module, code_span) + ".",
                name,
                ty: global.ty,
                initial: interface.initial(id, self.module),
            });
            items.collect()
        };
        let all_copy = |fields: &[FieldItem]| fields.iter().all(|field| self.module.types.is_copy(field.ty));
        let (inputs, outputs) = (fields(|space| space == Space::Input), fields(Space::is_output));
        self.plain_struct(out, "All that the host binds.", "Shader", &fields(Space::is_bound), false);
        self.plain_struct(out, "The stage's inputs.", "Input", &inputs, all_copy(&inputs));
        self.plain_struct(out, "The stage's outputs.", "Output", &outputs, all_copy(&outputs));
        if !outputs.is_empty() {
            self.comparison(out, "Output", &outputs);
        }
        let stage = interface.entry.as_ref().map(|entry| entry.stage);
        if matches!(stage, Some(Stage::TessellationControl | Stage::Task | Stage::Mesh)) {
            self.codec(out, "Output", &fields(|space| matches!(space, Space::SharedOutput { .. })));
        }
        self.plain_struct(
            out,
            "The globals that each invocation has its own of.",
            private,
            &fields(|space| space == Space::Private),
            false,
        );

        let shadows = fields(|space| space == Space::Shadow);
        if !shadows.is_empty() {
            out.blank();
            out.open("mod shadows {");
            out.line("use super::*;");
            self.plain_struct(out, "1 in each part of a global that nothing has written.", "Shadows", &shadows, false);
            out.close("}");
        }

        out.blank();
        out.open("impl Shader {");
        out.line("/// One invocation on a snapshot of what is bound, for calling the shader's functions.");
        out.open("pub fn invocation(&self) -> Invocation {");
        out.line("rt::invocation(self)");
        out.close("}");
        if let Some(entry) = &interface.entry {
            self.runners(out, entry, self.gang(interface).map(|(gang, _)| gang));
        }
        self.bind(out, interface);
        self.push_constants(out, interface);
        out.close("}");
        let can_run = |entry: &EntryPoint| self.module.functions[entry.function].left_out.is_none();
        if stage == Some(Stage::Compute) && interface.entry.as_ref().is_some_and(can_run) {
            out.blank();
            out.line("compute_shader!(Shader, Invocation);");
        }
        self.invocation(out, interface, private);
        self.program(out, interface, private);
        self.drawing(out, interface);
        self.ray_stage(out, interface);
        self.gang_module(out, interface, private);
    }

    fn bind(&self, out: &mut Writer, interface: &Interface) {
        let mut slots: BTreeMap<(u32, u32), Vec<Code>> = BTreeMap::new();
        for (id, name) in &interface.globals {
            let global = &self.module.globals[*id];
            let (is_array, layout) = match (global.space, &global.layout) {
                (Space::Handle, _) => (matches!(global.ty, Type::Array(_)), None),
                (Space::Uniform { arrayed }, Some(layout)) => (arrayed, Some(code!["&", self.layout(layout)])),
                _ => continue,
            };
            let field = format!("&mut self.{name}").into();
            let target = if is_array { call("slot.element", vec![field, string(name)]) } else { field };
            let method = if layout.is_some() { "slot.decode" } else { "slot.fill" };
            let fill = call(method, [target].into_iter().chain(layout).chain([string(name)]).collect());
            if let Some(binding) = global.binding {
                slots.entry(binding).or_default().push(fill);
            }
        }
        out.blank();
        out.line("/// Fills every variable at a binding, and says whether there is any. A uniform block gets a copy");
        out.line("/// of the bytes, so bind it again after they change.");
        let resource = format!("resource: impl {}<{}>", self.rt("Into"), self.rt("Resource"));
        let params = ["&mut self", "set: u32", "binding: u32", "element: u32", &resource].map(Code::from);
        out.open(code![call("pub fn bind", params.into()), " -> bool {"]);
        if slots.is_empty() {
            out.line("false");
            return out.close("}");
        }
        out.line(format!("let slot = {}::new(set, binding, element, resource.into());", self.rt("Slot")));
        out.open("match (set, binding) {");
        for (binding, fills) in slots {
            if let [fill] = &fills[..] {
                out.line(code![format!("{binding:?} => "), fill.clone(), ","]);
                continue;
            }
            out.open(format!("{binding:?} => {{"));
            fills.into_iter().for_each(|fill| out.line(code![fill, ";"]));
            out.close("}");
        }
        out.line("_ => return false,");
        out.close("}");
        out.line("true");
        out.close("}");
    }

    fn push_constants(&self, out: &mut Writer, interface: &Interface) {
        out.blank();
        out.line("/// Fills the push constants from their bytes.");
        out.open("pub fn push_constants(&mut self, bytes: impl rt::AsRef<[u8]>) {");
        for (id, name) in &interface.globals {
            if let (Space::PushConstant, Some(layout)) =
                (self.module.globals[*id].space, &self.module.globals[*id].layout)
            {
                let args = vec![
                    format!("&mut self.{name}").into(),
                    code!["&", self.layout(layout)],
                    "bytes.as_ref()".into(),
                    string(name),
                ];
                out.line(code![call("rt::decode_push_constants", args), ";"]);
            }
        }
        out.close("}");
    }

    fn invocation(&self, out: &mut Writer, interface: &Interface, private: &str) {
        out.blank();
        out.line("/// One invocation. The functions that use globals are its methods.");
        out.open("pub struct Invocation {");
        out.line("pub input: Input,");
        out.line("pub output: Output,");
        out.line(format!("pub private: {private},"));
        if interface.has_shadows(self.module) {
            out.line("shadows: shadows::Shadows,");
        }
        out.line(format!("shader: {}<Shader>,", self.rt("Rc")));
        out.line(format!("workgroup: {},", self.rt("Workgroup")));
        out.line(format!("state: {}<Output>,", self.rt("State")));
        out.close("}");
        out.blank();
        out.open("impl Invocation {");
        if interface.entry.as_ref().is_none_or(|entry| entry.stage == Stage::Fragment) {
            out.line("/// Whether the fragment has been discarded or demoted.");
            out.open("pub fn is_discarded(&self) -> bool {");
            out.line("self.state.is_discarded()");
            out.close("}");
        }
        let fields = function::fields(interface);
        for (id, function) in self.module.functions.iter() {
            // Whether a function that is left out would be a method isn't known, so it is both.
            let is_stub = function.left_out.is_some() && function.specialized.is_none();
            if is_stub || interface.methods.binary_search(&id).is_ok() {
                FunctionPrinter::new(self, function, &fields).print(out, true);
            }
        }
        out.close("}");
    }

    fn program(&self, out: &mut Writer, interface: &Interface, private: &str) {
        out.blank();
        out.open(format!("impl {} for Invocation {{", self.rt("Program")));
        ["Shader", "Input", "Output"].iter().for_each(|name| out.line(format!("type {name} = {name};")));
        out.line(code![format!("const INFO: &'static {0} = &{0} ", self.rt("Info")), self.info(interface), ";"]);
        if interface.has_quads {
            out.line("const MIN_SUBGROUP_SIZE: u32 = 4;");
        }
        if let Some((gang, _)) = self.gang(interface) {
            out.line(format!("const LANE_OPERATIONS: usize = {};", gang.cost));
        }
        out.blank();
        out.line("#[inline]");
        let params = [
            format!("shader: {}<Shader>", self.rt("Rc")),
            format!("workgroup: {}", self.rt("Workgroup")),
            "input: Input".into(),
            format!("state: {}<Output>", self.rt("State")),
        ];
        out.open(code![call("fn new", params.map(Code::from).into()), " -> Self {"]);
        let fields = [
            "input",
            "output: Output::default()",
            &format!("private: {private}::default()"),
            "shader",
            "workgroup",
            "state",
        ];
        let shadows = interface.has_shadows(self.module).then_some("shadows: shadows::Shadows::default()");
        out.line(code!["Self ", Code::list("{ ", fields.into_iter().chain(shadows).map(Code::from).collect(), " }")]);
        out.close("}");
        out.blank();
        out.line("#[inline]");
        out.open(format!("fn built_ins(input: &mut Input, ids: &{}) {{", self.rt("Ids")));
        for (id, name) in &interface.globals {
            let global = &self.module.globals[*id];
            if let Some((method, _)) = global.scheduler_id() {
                out.line(format!("input.{name} = ids.{method}();"));
            } else if (global.space, global.built_in) == (Space::Input, Some(BuiltIn::FragCoord)) {
                let given = format!("input.{name}").into();
                out.line(code![format!("input.{name} = ids."), frag_coord(interface.entry.as_ref(), given), ";"]);
            }
        }
        out.close("}");
        out.blank();
        out.line("#[inline]");
        out.open(format!("fn finish(self) -> (Output, {}<Output>) {{", self.rt("State")));
        out.line("(self.output, self.state)");
        out.close("}");
        if interface.entry.as_ref().is_some_and(|entry| entry.stage == Stage::Compute) {
            self.restart(out, interface, private);
        }
        self.declare_resources(out, interface);
        out.close("}");
    }

    /// For a compute shader, which has no outputs.
    fn restart(&self, out: &mut Writer, interface: &Interface, private: &str) {
        out.blank();
        out.line("#[inline]");
        out.open(format!("fn restart(&mut self, ids: &{}) -> bool {{", self.rt("Ids")));
        out.line(format!("<Self as {}>::built_ins(&mut self.input, ids);", self.rt("Program")));
        out.line(format!("self.private = {private}::default();"));
        if interface.has_shadows(self.module) {
            out.line("self.shadows = shadows::Shadows::default();");
        }
        out.line("self.state.restart();");
        out.line("true");
        out.close("}");
    }

    fn declare_resources(&self, out: &mut Writer, interface: &Interface) {
        let (resources, fields) = (&interface.resources, function::fields(interface));
        out.blank();
        out.open("fn declare_resources(shader: &Shader) {");
        resources.written.iter().for_each(|id| out.line(format!("rt::may_write(&shader.{});", fields[id])));
        if resources.writes_by_address {
            out.line("rt::may_write_by_address();");
        }
        for (pair, entry) in resources.sharing_a_binding.iter().flat_map(|pair| Some((pair, interface.entry.as_ref()?)))
        {
            let main = &self.module.functions[entry.function];
            let [first, second] = pair.map(|id| {
                let parts = vec![string(&self.module.globals[id].label()), format!("&shader.{}", fields[&id]).into()];
                Code::list("(", parts, ")")
            });
            out.line(code![call("rt::require_same_buffer", vec![first, second, self.site(main.at, main).into()]), ";"]);
        }
        out.close("}");
    }

    fn info(&self, interface: &Interface) -> Code {
        let (entry, memory) = (interface.entry.as_ref(), &interface.workgroup);
        let function = entry.map(|entry| &self.module.functions[entry.function]);
        let number = |get: fn(&EntryPoint) -> u32| entry.map_or(0, get);
        let facts = [
            format!("source: {}", self.file(function.map(|function| function.at).unwrap_or_default())),
            format!("local_size: {:?}", entry.map_or([1; 3], |entry| entry.local_size)),
            format!("together: {}", function.is_some_and(|function| function.summary.waits)),
            format!("subgroup_barriers: {}", interface.subgroup_barriers),
            format!("derivative_quads: {}", entry.is_some_and(|entry| entry.derivative_quads)),
            format!("stack_bytes: {}", interface.stack_bytes.min(u32::MAX.into())),
            format!("workgroup_bytes: {}", memory.bytes),
            format!("workgroup_granule: {}", memory.granule),
            format!("workgroup_initialized: &{:?}", memory.initialized),
            format!("max_vertices: {}", number(|entry| entry.max_vertices)),
            format!("max_primitives: {}", number(|entry| entry.max_primitives)),
            format!("point_output: {}", entry.is_some_and(|entry| entry.point_output)),
        ];
        let name = code!["name: ", string(entry.map_or("", |entry| &entry.source_name))];
        let shared =
            memory.shared_output.as_ref().map_or("None".into(), |layout| code!["Some(&", self.layout(layout), ")"]);
        Code::list(
            "{ ",
            [name].into_iter().chain(facts.map(Code::from)).chain([code!["shared_output: ", shared]]).collect(),
            " }",
        )
    }
}

/// The call of the runtime's method that sets `FragCoord`, without its receiver.
pub(super) fn frag_coord(entry: Option<&EntryPoint>, given: Code) -> Code {
    match entry.map(|entry| (entry.origin_lower_left, entry.pixel_center_integer)) {
        None | Some((false, false)) => call("frag_coord", vec![given]),
        Some((origin_lower_left, pixel_center_integer)) => {
            let modes = [
                format!("origin_lower_left: {origin_lower_left}"),
                format!("pixel_center_integer: {pixel_center_integer}"),
            ];
            call(
                "frag_coord_in",
                vec![code!["rt::Window ", Code::list("{ ", modes.map(Code::from).into(), " }")], given],
            )
        }
    }
}
