//! GLSL, HLSL and Slang, through the user's own compiler.
//!
//! The compiler never sees the user's files, but clean copies of them. Compilers disagree about byte order marks and
//! Latin-1, and Slang lets such a letter at the end of a comment swallow the next line. The copies are also all that
//! the result depends on, so they key the cache.

mod compiler;
mod header;
mod includes;
mod process;
mod staging;

use super::{Compiled, Language, Request, SourceOptions, Stage};
use crate::cache;
use crate::error::{Error, ErrorKind, Result};
use crate::read::{Generator, Spirv};
use crate::tokens::{Comments, Token, tokens};
use compiler::{Compiler, Job};
use rspirv::spirv::{Op, StorageClass};
use staging::Staging;
use std::collections::HashSet;
use std::path::Path;

pub fn compile(path: &Path, text: String, language: Language, request: &Request) -> Result<Compiled> {
    let options = request.options;
    let compiler = Compiler::find(language)?;
    let staging =
        Staging::new(includes::with_all_included(path, text, language, options)?, &options.includes, language);
    let texts = staging.texts();
    let tokens: Vec<Vec<Token>> = texts.iter().map(|text| tokens(text, Comments::Flat)).collect();
    let stage = options.stage.or(Stage::of_file(path)).or(declared_stage(&tokens[0]));

    let is_header = options.entry.is_none() && !tokens.iter().any(|tokens| has_entry_point(tokens, language));
    let mut job = Job { language, stage, entry: options.entry.as_deref(), defines: &options.defines };
    let mut attempts = vec![texts.clone()];
    if is_header {
        let stage = stage.unwrap_or_else(|| header::likely_stage(&tokens));
        (job.stage, job.entry) = (Some(stage), Some("main"));
        attempts = header::variants(&texts, &tokens, language, stage);
    } else {
        job.stage = stage_of_entry_point(&job, &tokens, options)?;
    }
    if language == Language::Glsl {
        attempts.iter_mut().for_each(|texts| texts[0] = with_glsl_preamble(&texts[0], &tokens[0]));
    }

    let arguments = compiler.arguments(&job, &staging);
    let bytes = cache::compiled(request.cache, (compiler.identity(), &arguments, staging.names(), &attempts), || {
        let run = |texts: &Vec<String>| process::run(&compiler, &arguments, &staging, texts);
        attempts[1..].iter().fold(run(&attempts[0]), |result, texts| result.or_else(|_| run(texts)))
    })?;
    let dependencies = staging.files.iter().map(|file| file.path.clone()).collect();
    let restore = Box::new(move |module: &mut Spirv| {
        staging.restore_files(module);
        if is_header {
            header::remove_main(module);
        }
        if language == Language::Hlsl && module.generator == Generator::Glslang {
            name_cbuffers_as_dxc_does(module);
        }
    });
    let (variables, specializations) = (compiler::variables(language), request.specializations.into());
    Ok(Compiled { bytes, dependencies, variables, specializations, restore: Some(restore) })
}

fn has_entry_point(tokens: &[Token], language: Language) -> bool {
    is_applied(tokens, "main") || language == Language::Slang && marks_entry_points(tokens)
}

/// Whether Slang finds entry points by their attributes.
fn marks_entry_points(tokens: &[Token]) -> bool {
    is_applied(tokens, "shader") || is_applied(tokens, "numthreads")
}

/// Whether `name(` occurs.
fn is_applied(tokens: &[Token], name: &str) -> bool {
    tokens.windows(2).any(|pair| pair[0].text == name && pair[1].text == "(")
}

/// The stage of glslc's `#pragma shader_stage(fragment)`.
fn declared_stage(tokens: &[Token]) -> Option<Stage> {
    let pragma = tokens.windows(4).find(|it| (it[0].text, it[1].text) == ("pragma", "shader_stage"))?;
    let name =
        pragma[3].text.replace("tesscontrol", "tessellation_control").replace("tesseval", "tessellation_evaluation");
    Stage::named(&name).ok()
}

/// `None` leaves it to Slang, which reads it from each entry point's attributes.
fn stage_of_entry_point(job: &Job, tokens: &[Vec<Token>], options: &SourceOptions) -> Result<Option<Stage>> {
    if job.language == Language::Slang && tokens.iter().any(|tokens| marks_entry_points(tokens)) && job.entry.is_none()
    {
        return Ok(None);
    }
    let entry = options.entry.as_deref().unwrap_or("main");
    let declarations = tokens.iter().flat_map(|tokens| crate::tokens::declarations(tokens));
    let mut heads = declarations.filter_map(|tokens| tokens.split(|token| token.text == "{").next());
    match (job.stage, heads.find(|head| is_applied(head, entry) && marks_entry_points(head))) {
        (Some(stage), _) => Ok(Some(stage)),
        (None, Some(head)) if !is_applied(head, "shader") && !is_applied(head, "outputtopology") => {
            Ok(Some(Stage::Compute))
        }
        (None, Some(_)) if job.language == Language::Slang => Ok(None),
        (None, _) => Err(Error::new(
            ErrorKind::Option,
            format!("nothing says which stage `{entry}` is for: add `stage = fragment`, `--stage compute` or the like"),
        )),
    }
}

/// Adds what glslc and engines give to each shader: `#include`, and a `#version` if it has none. No line moves.
fn with_glsl_preamble(text: &str, tokens: &[Token]) -> String {
    let (version, lines_before) = match tokens {
        [hash, word, ..] if (hash.text, word.text) == ("#", "version") => ("", word.at.0),
        _ => ("#version 460", 0),
    };
    let (before, after) = text.split_at(text.split_inclusive('\n').take(lines_before as usize).map(str::len).sum());
    let line = header::line_directive(lines_before + 1, Language::Glsl);
    format!("{version}{before}\n#extension GL_GOOGLE_include_directive : enable\n{line}{after}")
}

/// Lowering then unwraps a `cbuffer` that holds one struct. It is the block of a uniform without a name.
fn name_cbuffers_as_dxc_does(module: &mut Spirv) {
    let is_uniform = |op, inst: &&crate::read::Instruction| {
        inst.op == Some(op) && inst.operands.first() == Some(&(StorageClass::Uniform as u32))
    };
    let variables = module.declarations.iter().filter(|inst| is_uniform(Op::Variable, inst));
    let pointers: HashSet<u32> =
        variables.filter(|it| module.annotations.name(it.id).is_empty()).map(|it| it.ty).collect();
    let pointers =
        module.declarations.iter().filter(|inst| is_uniform(Op::TypePointer, inst) && pointers.contains(&inst.id));
    let blocks: HashSet<u32> = pointers.filter_map(|pointer| pointer.operands.get(1).copied()).collect();
    module.annotations.rename(|id, name| {
        if blocks.contains(&id) {
            name.insert_str(0, "type.");
        }
    });
}
