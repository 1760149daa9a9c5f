//! An entry point's `Shader`, `Input`, `Output` and `Invocation`, and the functions that set them up.

use super::Emitter;
use super::expr::call;
use super::names::{Scope, comment};
use crate::emit::code::{Code, Writer, code};
use crate::ir::{BuiltIn, Global, Id, Interface, Op, Space, Stage};

/// The struct that holds a global, and its field of `Invocation`. Workgroup memory has none.
fn holder(space: Space) -> Option<(&'static str, &'static str)> {
    match space {
        Space::Input => Some(("Input", "input.")),
        Space::Output | Space::SharedOutput { .. } => Some(("Output", "output.")),
        Space::Private => Some(("Private", "private_.")),
        Space::Shadow => Some(("Shadows", "shadows.")),
        Space::Workgroup { .. } => None,
        _ => Some(("Shader", "shader->")),
    }
}

/// The fields that a stage's `Output` has besides the shader's own.
fn results(stage: Option<Stage>) -> &'static [(&'static str, &'static str)] {
    match stage {
        Some(Stage::Fragment) => &[("bool", "discarded")],
        Some(Stage::Task) => &[("sr_uvec3", "mesh_workgroups")],
        Some(Stage::Mesh) => &[("uint32_t", "vertex_count"), ("uint32_t", "primitive_count")],
        _ => &[],
    }
}

/// The names of an interface's functions that its runs call.
pub struct Initializers {
    pub init_input: String,
    /// Sets up an `Invocation`.
    pub start: String,
}

impl<'m> Emitter<'m> {
    pub(super) fn global(&self, id: Id<Global>) -> String {
        let (_, holder) = holder(self.module.globals[id].space).expect("workgroup memory is reached through paths");
        format!("self->{holder}{}", self.interface.fields[&id])
    }

    /// The current interface's globals in one struct, with the names of their fields.
    pub(super) fn fields_of(&self, name: &str) -> Vec<(Id<Global>, &'m Global, String)> {
        let globals = self
            .interface
            .ir
            .iter()
            .flat_map(|interface| &interface.globals)
            .map(|&(id, _)| (id, &self.module.globals[id]));
        let own = globals.filter(|(_, global)| holder(global.space).is_some_and(|holder| holder.0 == name));
        own.map(|(id, global)| (id, global, self.interface.fields[&id].clone())).collect()
    }

    pub(super) fn write_interface(&mut self, index: usize) {
        let interface = &self.module.interfaces[index];
        self.interface.ir = Some(interface);
        self.structs(interface);
        self.parts.declarations.blank();
        let initializers = self.initializers(interface);
        let names = |id| interface.globals.iter().find(|global| global.0 == id).map_or("", |global| &global.1);
        let bound = self
            .fields_of("Shader")
            .into_iter()
            .map(|(id, global, field)| (global, format!("shader->{field}"), names(id)));
        self.binding_functions(&bound.collect::<Vec<_>>());

        // The runs come first in the header, and get the first choice of names.
        let entry = interface.entry.as_ref();
        let run_names = entry.map(|entry| self.claim_run_names(entry.stage)).unwrap_or_default();
        let declarations = std::mem::take(&mut self.parts.declarations);
        for &id in self.module.callees_first.iter().filter(|id| interface.methods.contains(id)) {
            let is_entry = entry.is_some_and(|entry| entry.function == id);
            self.function(id, self.module.functions[id].specialized.is_none() && !is_entry);
        }
        let methods = std::mem::replace(&mut self.parts.declarations, declarations);
        if let Some(entry) = entry {
            self.runs(index, entry, &initializers, run_names);
        }
        self.parts.declarations.blank();
        self.parts.declarations.append(methods);
    }

    fn structs(&mut self, interface: &'m Interface) {
        let prefix = self.interface.prefix.clone();
        self.interface.fields.clear();
        let has_shadows = interface.has_shadows(self.module);
        for name in ["Shader", "Input", "Output", "Private"].into_iter().chain(has_shadows.then_some("Shadows")) {
            let mut scope = Scope::default();
            let results = results(interface.entry.as_ref().map(|entry| entry.stage).filter(|_| name == "Output"));
            let last: Vec<_> = results.iter().map(|(ty, name)| format!("{ty} {};", scope.claim(name))).collect();
            let mut members = Vec::new();
            for (id, wanted) in &interface.globals {
                let global = &self.module.globals[*id];
                if holder(global.space).is_some_and(|holder| holder.0 == name) {
                    let field = scope.claim_field(wanted, &self.prefix);
                    if let Some(entry) = interface.entry.as_ref().filter(|_| name == "Output") {
                        self.names.outputs.insert((entry.name.clone(), wanted.clone()), field.clone());
                    }
                    members.push(format!("{} {field};{}", self.ty(global.ty), place_in_pipeline(global)));
                    self.interface.fields.insert(*id, field);
                }
            }
            self.define_struct(&format!("{prefix}_{name}"), [members, last].concat());
        }
        let mut members = vec![
            format!("{prefix}_Input input;"),
            format!("{prefix}_Output output;"),
            format!("{prefix}_Private private_;"),
            format!("const {prefix}_Shader *shader;"),
            "sr_state state;".into(),
        ];
        if has_shadows {
            members.insert(3, format!("{prefix}_Shadows shadows;"));
        }
        if interface.workgroup.bytes > 0 {
            members.push("sr_workgroup workgroup;".into());
            members.push(format!("uint32_t own_workgroup[{}];", interface.workgroup.bytes.div_ceil(4)));
        }
        self.define_struct(&format!("{prefix}_Invocation"), members);
    }

    /// Assigns the initial values of one struct's fields, which are zero until then.
    pub(super) fn assign_initial_values(&mut self, out: &mut Writer, name: &str, start: &str) {
        for (id, _, field) in self.fields_of(name) {
            let initial = self.interface.ir.and_then(|interface| interface.initial(id, self.module));
            if let Some(value) = initial.filter(|value| !matches!(value.op, Op::Zero | Op::Literal(0))) {
                out.line(code!(start, field, " = ", self.expr(value), ";"));
            }
        }
    }

    fn initializers(&mut self, interface: &Interface) -> Initializers {
        let prefix = self.interface.prefix.clone();
        let [_, init_input] = [
            ("Shader", "shader", "Starts a shader with nothing bound."),
            ("Input", "input", "Sets an input to its defaults: zeros, but for such as a front face."),
        ]
        .map(|(name, variable, about)| {
            let mut out = Writer::default();
            out.line(format!("memset({variable}, 0, sizeof *{variable});"));
            self.assign_initial_values(&mut out, name, &format!("{variable}->"));
            self.public_function(
                about,
                "void",
                &format!("init_{variable}"),
                &format!("{prefix}_{name} *{variable}"),
                out,
            )
        });

        let mut out = Writer::default();
        out.line(format!("memset(self, 0, offsetof({prefix}_Invocation, shader));"));
        out.line("self->shader = shader;");
        out.line("if (input) self->input = *input;");
        let mut defaults = Writer::default();
        self.assign_initial_values(&mut defaults, "Input", "if (!input) self->input.");
        out.append(defaults);
        self.assign_initial_values(&mut out, "Output", "self->output.");
        self.assign_initial_values(&mut out, "Private", "self->private_.");
        for (_, global, field) in self.fields_of("Input") {
            if let Some((id, _)) = global.scheduler_id() {
                out.line(format!("self->input.{field} = sr_{id}(ids);"));
            } else if global.built_in == Some(BuiltIn::FragCoord) {
                let modes = interface.entry.as_ref().map(|entry| (entry.origin_lower_left, entry.pixel_center_integer));
                out.line(match modes.unwrap_or_default() {
                    (false, false) => format!("self->input.{field} = sr_frag_coord(ids, self->input.{field});"),
                    (lower_left, integer) => {
                        format!(
                            "self->input.{field} = sr_frag_coord_in(ids, {lower_left}, {integer}, self->input.{field});"
                        )
                    }
                });
            }
        }
        let both = format!("{prefix}_Invocation *self, const {prefix}_Shader *shader");
        let start = self.private_function(
            "void",
            "start",
            &format!("{both}, const {prefix}_Input *input, const sr_ids *ids"),
            out,
        );

        let [x, y, z] = interface.entry.as_ref().map_or([1; 3], |entry| entry.local_size);
        let mut out = Writer::default();
        out.line(format!("sr_ids ids = sr_ids_alone((sr_uvec3){{{x}, {y}, {z}}});"));
        out.line("memset(self, 0, sizeof *self);");
        out.line(format!("{start}(self, shader, NULL, &ids);"));
        let about = "Starts an invocation on its own, for calling helpers. It keeps a pointer to the shader.";
        self.public_function(about, "void", "init_invocation", &both, out);
        Initializers { init_input, start }
    }

    pub(super) fn private_function(&mut self, result: &str, name: &str, parameters: &str, body: Writer) -> String {
        let name = self.names.scope.claim(&format!("{}_{name}_here", self.interface.prefix));
        self.write_function(head(&format!("static inline {result} {name}"), parameters), body);
        name
    }

    pub(super) fn public_function(
        &mut self,
        about: &str,
        result: &str,
        name: &str,
        parameters: &str,
        body: Writer,
    ) -> String {
        let name = self.names.scope.claim(&format!("{}_{name}", self.interface.prefix));
        self.declare_and_write(about, &format!("{result} {name}"), parameters, body);
        name
    }

    pub(super) fn declare_and_write(&mut self, about: &str, start: &str, parameters: &str, body: Writer) {
        self.parts.declarations.line(comment(about));
        self.parts.declarations.line(code!(head(start, parameters), ";"));
        self.write_function(head(start, parameters), body);
    }

    fn write_function(&mut self, head: Code, body: Writer) {
        let out = &mut self.parts.interface;
        out.blank();
        out.open(code!(head, " {"));
        out.append(body);
        out.close("}");
    }
}

fn head(start: &str, parameters: &str) -> Code {
    call(start, parameters.split(", ").map(Code::from).collect())
}

/// A comment with the global's binding or location.
fn place_in_pipeline(global: &Global) -> String {
    match (global.binding, global.location) {
        (Some((set, binding)), _) => format!(" /* set {set}, binding {binding} */"),
        (_, Some((location, 0))) => format!(" /* location {location} */"),
        (_, Some((location, component))) => format!(" /* location {location}, component {component} */"),
        _ => String::new(),
    }
}
