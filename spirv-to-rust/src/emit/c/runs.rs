//! The functions that run an entry point, on the support header's `sr_execute`.

use super::Emitter;
use super::bind::{Direction, Transfer, plus};
use super::functions::takes_caller;
use super::interface::Initializers;
use super::names::string;
use crate::emit::code::{Code, Writer, code};
use crate::ir::{EntryPoint, Function, Global, Id, Interface, Layout, Space, Stage, Type};

/// A way to run a stage. In its text `$` is the prefix, and `#` the invocations of a group.
struct Run {
    name: &'static str,
    about: &'static str,
    parameters: &'static str,
    /// Fields of `sr_run`.
    fields: &'static [&'static str],
}

const ONE: &[&str] = &[".group = SR_ALONE", ".size = {1}", ".inputs = input", ".outputs = output"];
const GROUPS: &[&str] = &[".group = SR_WORKGROUP", ".size = {x, y, z}", ".inputs = input", ".outputs = outputs"];
const ONE_IN_AND_OUT: &str = "const $_Input *input, $_Output *output";
const GROUPS_IN_AND_OUT: &str = "uint32_t x, uint32_t y, uint32_t z, const $_Input *input, $_Output *outputs";

fn runs_of(stage: Stage) -> &'static [Run] {
    match stage {
        Stage::Compute => &[Run {
            name: "dispatch",
            about: "Runs x by y by z workgroups.",
            parameters: "uint32_t x, uint32_t y, uint32_t z",
            fields: &[".group = SR_WORKGROUP", ".size = {x, y, z}"],
        }],
        Stage::Vertex
        | Stage::TessellationEvaluation
        | Stage::RayGeneration
        | Stage::Intersection
        | Stage::AnyHit
        | Stage::ClosestHit
        | Stage::Miss
        | Stage::Callable => {
            &[Run { name: "run", about: "Runs one invocation.", parameters: ONE_IN_AND_OUT, fields: ONE }]
        }
        Stage::Fragment => &[
            Run {
                name: "run",
                about: "Runs one pixel, whose derivatives are zero.",
                parameters: ONE_IN_AND_OUT,
                fields: ONE,
            },
            Run {
                name: "run_quad",
                about: "Runs the top left, top right, bottom left and bottom right pixels of a quad.",
                parameters: "const $_Input inputs[4], $_Output outputs[4]",
                fields: &[
                    ".group = SR_INDEXED",
                    ".size = {4}",
                    ".has_quads = true",
                    ".inputs = inputs",
                    ".input_step = sizeof *inputs",
                    ".outputs = outputs",
                ],
            },
            Run {
                name: "render",
                about: "Shades width by height pixels, row by row. `input_at` may be NULL; else it changes each one's default input.",
                parameters: "uint32_t width, uint32_t height, $_InputAt *input_at, void *context, $_Output *pixels",
                fields: &[
                    ".group = SR_PIXELS",
                    ".size = {width, height}",
                    ".has_quads = true",
                    ".inputs = input_at ? ($_Input[4]){0} : NULL",
                    ".input_step = sizeof($_Input)",
                    ".outputs = pixels",
                    ".callback = (void (*)(void))input_at",
                    ".context = context",
                ],
            },
        ],
        Stage::TessellationControl => &[Run {
            name: "run_patch",
            about: "Runs all the invocations of one patch.",
            parameters: ONE_IN_AND_OUT,
            fields: &[".group = SR_INDEXED", ".size = {#}", ".inputs = input", ".outputs = output"],
        }],
        Stage::Geometry => &[Run {
            name: "run",
            about: "Runs all the invocations on one primitive, and calls `emit` with each vertex.",
            parameters: "const $_Input *input, sr_emit *emit, void *context",
            fields: &[
                ".group = SR_INDEXED",
                ".size = {#}",
                ".inputs = input",
                ".callback = (void (*)(void))emit",
                ".context = context",
            ],
        }],
        Stage::Task | Stage::Mesh => &[Run {
            name: "dispatch",
            about: "Runs x by y by z workgroups, and gives an output for each; x runs fastest.",
            parameters: GROUPS_IN_AND_OUT,
            fields: GROUPS,
        }],
        Stage::Other => &[],
    }
}

impl Emitter<'_> {
    pub(super) fn claim_run_names(&mut self, stage: Stage) -> Vec<String> {
        runs_of(stage)
            .iter()
            .map(|run| self.names.scope.claim(&format!("{}_{}", self.interface.prefix, run.name)))
            .collect()
    }

    pub(super) fn runs(&mut self, index: usize, entry: &EntryPoint, initializers: &Initializers, names: Vec<String>) {
        let interface = &self.module.interfaces[index];
        if let Some(reason) = &self.module.functions[entry.function].left_out {
            for name in names {
                self.parts
                    .declarations
                    .line(format!("SR_LEFT_OUT({}) sr_status {name}(const void *, ...);", string(reason)));
            }
            return;
        } else if names.is_empty() {
            return;
        }
        let prefix = self.interface.prefix.clone();
        if entry.stage == Stage::Fragment {
            self.parts.types.blank();
            self.parts.types.line(format!(
                "typedef void {prefix}_InputAt(void *context, uint32_t x, uint32_t y, {prefix}_Input *input);"
            ));
        }
        let program = self.program(interface, entry, initializers, self.plan.static_invocations[index]);
        let filled = |text: &str| text.replace('$', &prefix).replace('#', &entry.local_size[0].to_string());
        for (run, name) in runs_of(entry.stage).iter().zip(names) {
            let start = [format!(".program = &{program}"), ".shader = shader".into()];
            let quads = (interface.has_quads && entry.stage != Stage::Fragment).then(|| ".has_quads = true".into());
            let fields = start.into_iter().chain(run.fields.iter().map(|field| filled(field))).chain(quads);
            let fields = fields.map(Code::from);
            let mut out = Writer::default();
            out.line(code!("sr_run run = ", Code::list("{", fields.collect(), "}"), ";"));
            out.line("return sr_execute(&run, options);");
            let parameters = filled(&format!("const $_Shader *shader, {}, const sr_options *options", run.parameters));
            self.declare_and_write(run.about, &format!("sr_status {name}"), &parameters, out);
        }
    }

    /// Writes the `sr_program`, and gives its name.
    fn program(
        &mut self,
        interface: &Interface,
        entry: &EntryPoint,
        initializers: &Initializers,
        is_static: bool,
    ) -> String {
        let main = &self.module.functions[entry.function];
        let invoke = self.invoke(interface, entry, &initializers.start, is_static);
        let (begin_group, end_group) =
            (self.begin_group(interface, entry, &initializers.init_input), self.end_group(interface, entry));
        let take_turns = (!main.summary.waits).then(|| {
            let mut out = Writer::default();
            out.line(format!("sr_take_turns(run, {invoke});"));
            self.private_function("void", "take_turns", "void *run", out)
        });

        let declare_resources = self.declare_resources(interface, main);

        let memory = &interface.workgroup;
        let shared = memory.shared_output.iter().map(|layout| (0, layout.size() as u32));
        let ranges: Vec<_> = shared
            .chain(memory.initialized.iter().copied())
            .map(|(offset, length)| format!("{{{offset}, {length}}}"))
            .collect();
        let list =
            if ranges.is_empty() { "NULL".into() } else { format!("(const uint32_t[][2]){{{}}}", ranges.join(", ")) };
        let [x, y, z] = entry.local_size;
        let info = [
            string(&entry.source_name),
            self.source(None),
            format!("{{{x}, {y}, {z}}}"),
            memory.bytes.to_string(),
            memory.granule.to_string(),
            list,
            ranges.len().to_string(),
            format!(
                "{} + sizeof({}_Invocation)",
                self.plan.frames[entry.function.index()].stack_bytes.min(1 << 31),
                self.interface.prefix
            ),
            main.summary.waits.to_string(),
            interface.subgroup_barriers.to_string(),
            entry.derivative_quads.to_string(),
        ];
        let [info_name, name] = ["INFO", "PROGRAM"].map(|name| self.names.scope.claim(name));
        let functions = [Some(info_name.clone()), Some(invoke), begin_group, end_group, take_turns, declare_resources];
        let functions = functions.map(|function| Code::from(function.unwrap_or("NULL".into())));
        let out = &mut self.parts.interface;
        out.blank();
        out.line(code!(
            "static sr_program_info ",
            info_name,
            "[] = ",
            Code::list("{{", info.map(Code::from).into(), "}}"),
            ";"
        ));
        out.line(code!("static const sr_program ", &name, " = ", Code::list("{", functions.into(), "}"), ";"));
        name
    }

    fn declare_resources(&mut self, interface: &Interface, main: &Function) -> Option<String> {
        let (resources, watches_buffers) = (&interface.resources, self.plan.buffer_granule.is_some());
        let mut lines = Vec::new();
        for &id in &resources.written {
            match self.module.types.unarrayed(self.module.globals[id].ty) {
                Type::Buffer(_) if watches_buffers => {
                    lines.push(format!("sr_may_write_buffers({});", self.handles(id)))
                }
                Type::Image if self.plan.watches_images => {
                    lines.push(format!("sr_may_write_images({});", self.handles(id)))
                }
                _ => {}
            }
        }
        if resources.writes_by_address && watches_buffers {
            lines.push("sr_may_write_buffers(sr_thread.device_buffers, sr_thread.device_buffer_count);".into());
        }
        for pair in &resources.sharing_a_binding {
            let [first, second] =
                pair.map(|id| format!("{}, {}", string(&self.module.globals[id].label()), self.handles(id)));
            lines.push(format!("sr_require_same_buffers({first}, {second}, {});", self.site_in(main.at, main)));
        }
        lines.first()?;
        let mut out = Writer::default();
        out.line(format!("const {}_Shader *shader = run->shader;", self.interface.prefix));
        lines.into_iter().for_each(|line| out.line(line));
        Some(self.private_function("void", "declare_resources", "sr_run *run", out))
    }

    /// A pointer to a variable's handles, and their number.
    fn handles(&self, id: Id<Global>) -> String {
        let field = format!("shader->{}", self.interface.fields[&id]);
        match self.module.types.elements(self.module.globals[id].ty) {
            None => format!("&{field}, 1"),
            Some((_, Some(length))) => format!("{field}.at, {length}"),
            Some((_, None)) => format!("{field}.items, {field}.count"),
        }
    }

    fn invoke(&mut self, interface: &Interface, entry: &EntryPoint, start: &str, is_static: bool) -> String {
        let prefix = &self.interface.prefix;
        let mut out = Writer::default();
        out.line(format!("{}{prefix}_Invocation self[1];", if is_static { "static SR_THREAD_LOCAL " } else { "" }));
        out.line(format!("{start}(self, run->shader, run->inputs ? sr_input(run, ids) : NULL, ids);"));
        if entry.stage != Stage::Compute {
            out.line("self->state = sr_state_in(run, ids);");
        } else {
            out.line("self->state = (sr_state){0};");
        }
        if interface.workgroup.bytes > 0 {
            out.line("self->workgroup = run->workgroup;");
        }
        let main = &self.module.functions[entry.function];
        let args = [main.summary.is_method.then_some("self"), takes_caller(main).then_some("NULL")];
        out.line(format!(
            "{}({});",
            self.names.bodies[&entry.function],
            Vec::from_iter(args.into_iter().flatten()).join(", ")
        ));
        let outputs = format!("(({prefix}_Output *)run->outputs)");
        match entry.stage {
            Stage::Compute | Stage::Geometry => {}
            Stage::Fragment => {
                out.line(format!(
                    "if (self->state.is_discarded) self->output = ({prefix}_Output){{.discarded = true}};"
                ));
                out.line(format!("if (run->outputs && !sr_is_padding(run, ids->index)) {outputs}[sr_fragment_index(run, ids)] = self->output;"));
            }
            _ => out.line(format!("if (run->outputs && ids->index == 0) {outputs}[run->number] = self->output;")),
        }
        self.private_function("void", "invoke", "sr_run *run, const sr_ids *ids", out)
    }

    /// Copies the outputs that a workgroup shares between its memory and `output`.
    fn transfer_shared_outputs(&mut self, out: &mut Writer, layout: &Layout, direction: Direction) {
        let Layout::Struct(layouts) = layout else { return };
        out.line("unsigned char *bytes = run->workgroup.bytes.data;");
        for ((_, global, field), (offset, layout)) in self.fields_of("Output").into_iter().zip(layouts) {
            if matches!(global.space, Space::SharedOutput { .. })
                && (direction == Direction::FromBytes || global.initial.is_some())
            {
                let whole = Transfer::whole(format!("output->{field}"), global.ty, layout);
                self.transfer(out, direction, Transfer { offset: plus((*offset).into()), ..whole });
            }
        }
    }

    fn begin_group(&mut self, interface: &Interface, entry: &EntryPoint, init_input: &str) -> Option<String> {
        let prefix = self.interface.prefix.clone();
        let mut out = Writer::default();
        if entry.stage == Stage::Fragment {
            let mut ask = Writer::default();
            ask.line("const sr_run *run = context;");
            ask.open("for (uint32_t i = 0; i < 4; i++) {");
            if !self.module.functions[entry.function].summary.waits {
                ask.line("if (sr_is_padding(run, i)) continue;");
            }
            ask.line(format!("{prefix}_Input *input = ({prefix}_Input *)run->inputs + i;"));
            ask.line(format!("{init_input}(input);"));
            ask.line("uint32_t x = run->ids.workgroup_id.x + i % 2, y = run->ids.workgroup_id.y + i / 2;");
            ask.line(format!("(({prefix}_InputAt *)run->callback)(run->context, x, y, input);"));
            ask.close("}");
            let ask = self.private_function("void", "ask_for_inputs", "void *context", ask);
            out.line(format!("if (run->callback) sr_call_back(run, {ask}, run);"));
        } else {
            let has_initial = self.fields_of("Output").iter().any(|(_, global, _)| global.initial.is_some());
            let layout = interface.workgroup.shared_output.as_ref().filter(|_| has_initial)?;
            out.line(format!("{prefix}_Output output[1] = {{0}};"));
            self.assign_initial_values(&mut out, "Output", "output->");
            self.transfer_shared_outputs(&mut out, layout, Direction::ToBytes);
        }
        Some(self.private_function("void", "begin_group", "sr_run *run", out))
    }

    fn end_group(&mut self, interface: &Interface, entry: &EntryPoint) -> Option<String> {
        let counts: &[&str] = match entry.stage {
            Stage::TessellationControl => &[],
            Stage::Task => &["output->mesh_workgroups = run->counts;"],
            Stage::Mesh => &["output->vertex_count = run->counts.x;", "output->primitive_count = run->counts.y;"],
            _ => return None,
        };
        let mut out = Writer::default();
        out.line("if (!run->outputs) return;");
        out.line(format!("{0}_Output *output = ({0}_Output *)run->outputs + run->number;", self.interface.prefix));
        counts.iter().for_each(|&line| out.line(line));
        if let Some(layout) = &interface.workgroup.shared_output {
            self.transfer_shared_outputs(&mut out, layout, Direction::FromBytes);
        }
        Some(self.private_function("void", "end_group", "sr_run *run", out))
    }
}
