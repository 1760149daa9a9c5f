//! Compiles a library of functions that has no entry point, by giving it a `main` that calls them all.
//!
//! Only glslang can keep a function that nothing calls. Even there the calls are worth making, since they show which
//! parameters are `in` and which are `out`.

use crate::compile::{Language, Stage};
use crate::read::Spirv;
use crate::tokens::{Token, declarations, end_of, split_outside_brackets};
use rspirv::spirv::{ExecutionModel, Op};
use std::collections::{HashMap, HashSet};

/// What only a parameter may be.
const QUALIFIERS: [&str; 11] = [
    "in",
    "out",
    "inout",
    "const",
    "uniform",
    "no_diff",
    "nointerpolation",
    "noperspective",
    "linear",
    "centroid",
    "sample",
];
/// Parts of the names of resource types, of which there can be no local variable.
const RESOURCES: [&str; 8] =
    ["sampler", "texture", "image", "subpass", "buffer", "accelerationstructure", "stream", "patch"];
/// How the variables of `main` begin.
const ARGUMENT: &str = "spirv_to_rust_";

/// The ray stages, each with words that the later ones lack.
const RAY_STAGES: [(Stage, &[&str]); 4] = [
    (Stage::Intersection, &["reportIntersectionEXT", "ReportHit"]),
    (Stage::AnyHit, &["ignoreIntersectionEXT", "terminateRayEXT", "IgnoreHit", "AcceptHitAndEndSearch"]),
    (Stage::Callable, &["callableDataInEXT"]),
    (Stage::ClosestHit, &["rayPayloadEXT", "rayPayloadInEXT", "hitAttributeEXT", "callableDataEXT", "shaderRecordEXT"]),
];
/// How the built-ins of the ray stages begin. A closest-hit shader has them all.
const RAY_BUILT_INS: [&str; 9] = [
    "gl_Launch",
    "gl_Hit",
    "gl_World",
    "gl_Object",
    "gl_RayTm",
    "gl_IncomingRayFlags",
    "gl_InstanceCustomIndex",
    "gl_GeometryIndex",
    "gl_CullMask",
];

/// The stage whose variables and functions the files use.
pub fn likely_stage(files: &[Vec<Token>]) -> Stage {
    let uses =
        |starts: &[&str]| files.iter().flatten().any(|token| starts.iter().any(|start| token.text.starts_with(start)));
    let is = |words: &[&str]| files.iter().flatten().any(|token| words.contains(&token.text));
    let in_workgroups =
        ["gl_LocalInvocation", "gl_GlobalInvocation", "gl_WorkGroup", "gl_NumWorkGroups", "gl_NumSubgroups"];
    if is(&["shared", "groupshared", "barrier", "gl_SubgroupID"])
        || uses(&in_workgroups)
        || uses(&["local_size_", "GroupMemoryBarrier"])
    {
        Stage::Compute
    } else if is(&["gl_Position", "gl_VertexIndex", "gl_InstanceIndex"]) {
        Stage::Vertex
    } else if let Some(&(stage, _)) = RAY_STAGES.iter().find(|(_, words)| is(words)) {
        stage
    } else if uses(&RAY_BUILT_INS) {
        Stage::ClosestHit
    } else {
        Stage::Fragment
    }
}

/// The texts to try in turn: with the calls, and without. Macros can hide what a parameter is, so that a call doesn't
/// compile. And an error in the second is surely the author's.
pub fn variants(texts: &[String], tokens: &[Vec<Token>], language: Language, stage: Stage) -> Vec<Vec<String>> {
    let mut calls = Vec::new();
    let pairs = tokens.iter().flat_map(|tokens| tokens.windows(2));
    let structs: HashSet<&str> = pairs.filter(|pair| pair[0].text == "struct").map(|pair| pair[1].text).collect();
    let marked = texts
        .iter()
        .zip(tokens)
        .map(|(text, tokens)| mark_functions(text, tokens, language, &structs, &mut calls))
        .collect();
    let attribute = if language != Language::Glsl && stage == Stage::Compute { "[numthreads(1, 1, 1)] " } else { "" };
    let with_main = |mut texts: Vec<String>, body: &str| {
        texts[0] += &format!("\n\n{attribute}void main() {{\n{body}}}\n");
        texts
    };
    vec![with_main(marked, &calls.concat()), with_main(texts.into(), "")]
}

/// Defines a macro after each function, so that `main` calls only those that the preprocessor keeps.
fn mark_functions(
    text: &str,
    tokens: &[Token],
    language: Language,
    structs: &HashSet<&str>,
    calls: &mut Vec<String>,
) -> String {
    let (mut marked, mut copied) = (String::new(), 0);
    for declaration in declarations(&without_directives(text, tokens)) {
        let (Some(call), Some(last)) = (call(declaration, structs), declaration.last()) else { continue };
        let (name, end) = (format!("SPIRV_TO_RUST_HAS_{}", calls.len()), end_of(last, text));
        marked += &format!("{}\n#define {name}\n{}", &text[copied..end], line_directive(last.at.0, language));
        calls.push(format!("#ifdef {name}\n{call}\n#endif\n"));
        copied = end;
    }
    marked + &text[copied..]
}

/// Makes `line` the number of the next line. Before version 3.00, GLSL takes it for the directive's own.
pub fn line_directive(line: u32, language: Language) -> String {
    format!("#line {line}{}\n", if language == Language::Glsl { " - (__VERSION__ < 300)" } else { "" })
}

fn without_directives<'a>(text: &str, tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let is_directive = text.lines().scan(false, |is_continued, line| {
        let is_directive = *is_continued || line.trim_start().starts_with('#');
        *is_continued = is_directive && line.ends_with('\\');
        Some(is_directive)
    });
    let is_directive: Vec<bool> = is_directive.collect();
    tokens.iter().filter(|token| !is_directive[token.at.0 as usize - 1]).copied().collect()
}

/// A block that calls the function, if this is the definition of one that is neither generic nor takes a resource.
fn call(declaration: &[Token], structs: &HashSet<&str>) -> Option<String> {
    let head = &declaration[..declaration.iter().position(|token| token.text == "{")?];
    let close = head
        .iter()
        .rposition(|token| token.text == ")")
        .filter(|close| head.get(close + 1).is_none_or(|it| it.text == ":"))?;
    let mut depth = 0;
    let open = head[..=close].iter().rposition(|token| {
        depth += i32::from(token.text == ")") - i32::from(token.text == "(");
        depth == 0
    })?;
    let [.., result, name] = &head[..open] else { return None };
    let is_generic = head.iter().any(|token| matches!(token.text, "template" | "__generic" | "operator"));
    if !name.is_name() || !(result.is_name() || matches!(result.text, "]" | ">")) || is_generic {
        return None;
    }
    let parameters =
        split_outside_brackets(&head[open + 1..close]).filter(|it| !matches!(it, [] | [Token { text: "void", .. }]));
    let variables: Vec<String> =
        parameters.enumerate().map(|(index, tokens)| variable(tokens, index, structs)).collect::<Option<_>>()?;
    let arguments: Vec<String> = (0..variables.len()).map(argument).collect();
    Some(format!("{{ {} {}({}); }}", variables.concat(), name.text, arguments.join(", ")))
}

fn argument(index: usize) -> String {
    format!("{ARGUMENT}{index}")
}

/// Declares a variable like the parameter.
fn variable(parameter: &[Token], index: usize, structs: &HashSet<&str>) -> Option<String> {
    let declared = parameter.split(|token| matches!(token.text, ":" | "=")).next()?;
    let declared = &declared[declared.iter().position(|token| !QUALIFIERS.contains(&token.text))?..];
    let is_name = |&at: &usize| declared[at].is_name() && declared.get(at + 1).is_none_or(|next| next.text == "[");
    let name = (1..declared.len()).find(is_name)?;
    let is_resource = |token: &Token| {
        !structs.contains(token.text) && RESOURCES.iter().any(|part| token.text.to_ascii_lowercase().contains(part))
    };
    let words =
        declared.iter().enumerate().map(|(at, token)| if at == name { argument(index) } else { token.text.into() });
    (!declared[..name].iter().any(is_resource)).then(|| words.collect::<Vec<_>>().join(" ") + "; ")
}

/// Takes `main` out again, after noting which parameters it only copies values into.
pub fn remove_main(module: &mut Spirv) {
    // For HLSL, glslang and DXC put the body in a function of its own.
    let is_main = |id: u32| {
        matches!(module.annotations.name(id), "@main(" | "src.main")
            || module.entry_points.iter().any(|entry| entry.operands.get(1) == Some(&id))
    };
    let (mains, others): (Vec<_>, Vec<_>) =
        std::mem::take(&mut module.functions).into_iter().partition(|it| is_main(it.header.id));
    let with_op = |op| {
        let instructions = mains.iter().flat_map(|main| &main.blocks).flat_map(|block| &block.instructions);
        instructions.filter(move |inst| inst.op == Some(op)).filter_map(|inst| inst.operands.split_first())
    };
    let [stored, loaded] =
        [Op::Store, Op::Load].map(|op| with_op(op).map(|(&pointer, _)| pointer).collect::<HashSet<u32>>());
    let params: HashMap<u32, _> = others.iter().map(|function| (function.header.id, &function.params)).collect();
    for (callee, arguments) in with_op(Op::FunctionCall) {
        let passed = params.get(callee).into_iter().copied().flatten().zip(arguments);
        let copied = passed.filter(|(_, argument)| stored.contains(argument) && !loaded.contains(argument));
        module.copied_parameters.extend(copied.map(|(param, _)| param.id));
    }
    module.functions = others;
    // glslang makes every ray query a global, also those that `main` has passed.
    module.declarations.retain(|inst| !module.annotations.name(inst.id).starts_with(ARGUMENT));
    let model = module.entry_points.drain(..).find_map(|entry| entry.operands.first().copied());
    module.model_of_header = model.and_then(ExecutionModel::from_u32);
    module.execution_modes.clear();
}
