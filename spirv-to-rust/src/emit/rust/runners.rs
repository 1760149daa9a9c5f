//! The methods of `Shader` that run the entry point, which differ by stage.

use super::{Printer, call};
use crate::emit::code::{Code, Writer, code};
use crate::ir::{EntryPoint, Gang, Stage};

/// It only reads the number of workgroups, for a plain dispatch.
const INDIRECT: &str = "indirect_groups";

/// A method `name`, and a second one, `name_with`, that takes `Options`.
struct Runner {
    name: &'static str,
    doc: &'static str,
    params: Vec<(&'static str, String)>,
    result: String,
    /// The runtime's function that does the work.
    runtime: &'static str,
}

impl Printer<'_> {
    fn runners_of(&self, stage: Stage) -> Vec<Runner> {
        let (input, groups) = (("input", "Input".to_string()), ("groups", "[u32; 3]".to_string()));
        let runner = |name, runtime, params: &[(&'static str, String)], result: &str, doc| Runner {
            name,
            doc,
            params: params.into(),
            result: result.into(),
            runtime,
        };
        let list = |item| format!("{}<{}<Output>>", self.rt("Vec"), self.rt(item));
        let fragment = format!("{}<Output>", self.rt("Option"));
        match stage {
            Stage::RayGeneration
            | Stage::Intersection
            | Stage::AnyHit
            | Stage::ClosestHit
            | Stage::Miss
            | Stage::Callable => {
                vec![runner("run", "run", &[input], "Output", "Runs one invocation, outside any pipeline.")]
            }
            Stage::Vertex | Stage::TessellationEvaluation | Stage::Other => {
                vec![runner("run", "run", &[input], "Output", "Runs one invocation.")]
            }
            Stage::TessellationControl => {
                vec![runner("run", "run_patch", &[input], "Output", "Runs all the invocations of one patch.")]
            }
            Stage::Geometry => vec![runner(
                "run",
                "run_geometry",
                &[input],
                &list("Strip"),
                "Runs one primitive, and gives the strips that it emits.",
            )],
            Stage::Compute => {
                let counts =
                    [("counts", format!("&{}<impl ?rt::Sized>", self.rt("Buffer"))), ("offset", "usize".into())];
                let indirect = "Runs as many workgroups as the three `u32`s at a byte offset in `counts` say.";
                vec![
                    runner("dispatch", "dispatch", &[groups], "", "Runs so many workgroups in x, y and z."),
                    runner("dispatch_indirect", INDIRECT, &counts, "", indirect),
                ]
            }
            Stage::Task => vec![runner(
                "dispatch",
                "dispatch_task",
                &[groups, input],
                &list("Task"),
                "Runs workgroups, and gives what each one launches.",
            )],
            Stage::Mesh => vec![runner(
                "dispatch",
                "dispatch_mesh",
                &[groups, input],
                &list("Mesh"),
                "Runs workgroups, and gives each one's mesh.",
            )],
            Stage::Fragment => {
                let pixels = [
                    ("size", "[u32; 2]".into()),
                    ("input_at", format!("impl {}(u32, u32) -> Input + {}", self.rt("Fn"), self.rt("Sync"))),
                ];
                let frame = format!("{}<Output>", self.rt("Frame"));
                vec![
                    runner(
                        "run",
                        "run_fragment",
                        &[input],
                        &fragment,
                        "Shades one fragment, with derivatives of zero. `None` is a discard.",
                    ),
                    runner(
                        "run_quad",
                        "run_quad",
                        &[("inputs", "[Input; 4]".into())],
                        &format!("[{fragment}; 4]"),
                        "Shades a 2×2 quad, row by row, with real derivatives.",
                    ),
                    runner(
                        "render",
                        "render",
                        &pixels,
                        &frame,
                        "Shades every pixel of a target, each with the input that `input_at(x, y)` gives.",
                    ),
                ]
            }
        }
    }

    pub(super) fn runners(&self, out: &mut Writer, entry: &EntryPoint, gang: Option<&Gang>) {
        let main = &self.module.functions[entry.function];
        let options = self.rt("Options");
        for runner in self.runners_of(entry.stage) {
            let names = || runner.params.iter().map(|(name, _)| Code::from(*name));
            let with_current = call(
                format!("self.{}_with", runner.name),
                names().chain([format!("&{options}::current()").into()]).collect(),
            );
            let mut start = vec!["self".into(), format!("Invocation::{}", main.name).into()];
            let could_have_lanes = self.lanes.is_some() && matches!(runner.runtime, "dispatch" | "render");
            let passed = if could_have_lanes && gang.is_none() { "rt::without_lanes(options)" } else { "options" };
            let (function, end) = match gang.filter(|_| could_have_lanes) {
                Some(Gang { has_avx512: true, .. }) => {
                    start.push("gang".into());
                    (format!("rt::lanes::with_widest!({}", runner.runtime), ")")
                }
                Some(_) => {
                    start.push("rt::lanes::if_optimized!(gang::start)".into());
                    (format!("rt::lanes::{}", runner.runtime), "")
                }
                None => (format!("rt::{}", runner.runtime), ""),
            };
            let run = match runner.runtime {
                INDIRECT => call("self.dispatch_with", vec![call(function, names().collect()), "options".into()]),
                _ => code![call(function, start.into_iter().chain(names()).chain([passed.into()]).collect()), end],
            };
            let variants = [
                (runner.doc.to_string(), "", None, with_current),
                (
                    format!("As [`Shader::{}`], with options.", runner.name),
                    "_with",
                    Some(format!("options: &{options}")),
                    run,
                ),
            ];
            for (doc, suffix, extra, body) in variants {
                let params = runner.params.iter().map(|(name, ty)| format!("{name}: {ty}"));
                let params = ["&self".into()].into_iter().chain(params).chain(extra).map(Code::from).collect();
                let result = if runner.result.is_empty() { String::new() } else { format!(" -> {}", runner.result) };
                let signature = code![call(format!("fn {}{suffix}", runner.name), params), result];
                out.blank();
                out.line(format!("/// {doc}"));
                if let Some(reason) = &main.left_out {
                    self.left_out_function(out, signature, reason);
                    continue;
                }
                out.open(code!["pub ", signature, " {"]);
                out.line(body);
                out.close("}");
            }
        }
    }
}
