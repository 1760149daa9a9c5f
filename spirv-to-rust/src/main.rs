//! The command-line tool.

use clap::{CommandFactory, Parser, ValueEnum};
use spirv_to_rust::{Check, Error, ErrorKind, Extension, Stage, Translation, Translator};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Translates a shader to source code that runs on the CPU.
///
/// The exit status is 1 if the input is refused, and 2 if the call is wrong.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// A SPIR-V module, or source: .wgsl, .wesl, .glsl, .frag and the other stages, .hlsl or .slang
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The language to write
    #[arg(long, value_name = "LANGUAGE", default_value = "rust")]
    emit: Language,
    /// Where to write: for Rust a file, or else standard output; for C a folder
    #[arg(short, long, value_name = "OUT", required_if_eq("emit", "c"))]
    output: Option<PathBuf>,
    /// For C: the start of every public name, and the files' name [default: from IN]
    #[arg(long, value_name = "NAME")]
    prefix: Option<String>,
    /// Show the entry points, bindings and function signatures instead
    #[arg(long, conflicts_with = "output")]
    list: bool,
    /// Write a rule for Make or Ninja that lists the files that the output was made from
    #[arg(long, value_name = "FILE", requires = "output")]
    depfile: Option<PathBuf>,
    /// For source: define a macro, or switch on a feature of WESL [default value: 1]
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// For source: look for includes and imports in this folder
    #[arg(short = 'I', long, value_name = "FOLDER")]
    include: Vec<PathBuf>,
    /// For WESL: the folder of a package
    #[arg(long, value_name = "NAME=FOLDER", value_parser = name_and_value)]
    package: Vec<(String, String)>,
    /// For source: the entry point
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// For source: the stage, such as fragment or compute
    #[arg(long, value_parser = Stage::named)]
    stage: Option<Stage>,
    /// For source with another extension: glsl, hlsl, slang, wgsl or wesl
    #[arg(long, value_parser = spirv_to_rust::Language::named)]
    language: Option<spirv_to_rust::Language>,
    /// Set a specialization constant, by name or SpecId
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    spec: Vec<(String, String)>,
    /// Give fields to more kinds of variable: ray_tracing, cooperative_matrix, bfloat16, float8, untyped_pointers or all
    #[arg(long, value_name = "EXTENSION", value_delimiter = ',', value_parser = Extension::named)]
    enable: Vec<std::vec::Vec<Extension>>,
    /// Switch on checks that are off by default, such as nan or buffer_race
    #[arg(long, value_name = "CHECK", value_delimiter = ',', value_parser = Check::opt_in_named)]
    checks: Vec<Check>,
    /// Switch on buffer_race, uninitialized, texel_range, undefined, nan and a loop limit
    #[arg(long)]
    strict: bool,
    /// Switch on every check
    #[arg(long)]
    pedantic: bool,
    /// Allow a check's faults at a line (FILE:LINE), a variable or a function
    #[arg(long, value_name = "CHECK=PLACE", value_parser = check_and_place)]
    allow: Vec<(Check, String)>,
    /// Fault when a loop takes more iterations than this
    #[arg(long, value_name = "N")]
    loop_limit: Option<u64>,
    /// Evaluate RelaxedPrecision (mediump) at 16 bits
    #[arg(long)]
    relaxed_precision: bool,
    /// Count how often each line of the source runs
    #[arg(long)]
    coverage: bool,
    /// Let `shader_runtime::trace` list what one invocation does
    #[arg(long)]
    trace: bool,
    /// Run many invocations at once; needs the runtime's `lanes` feature
    #[arg(long)]
    lanes: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Language {
    Rust,
    C,
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.trim().into(), value.into())).ok_or("expected NAME=VALUE")
}

fn check_and_place(text: &str) -> Result<(Check, String), String> {
    let (check, place) = text.split_once('=').ok_or("expected CHECK=PLACE, such as workgroup_race=sort.comp:48")?;
    Ok((Check::named(check).map_err(|error| error.to_string())?, place.into()))
}

fn translator(arguments: &Arguments) -> Translator {
    let mut translator = Translator::new()
        .relaxed_precision(arguments.relaxed_precision)
        .coverage(arguments.coverage)
        .trace(arguments.trace)
        .lanes(arguments.lanes);
    for (name, value) in &arguments.spec {
        translator = translator.spec(name, value);
    }
    for define in &arguments.define {
        let (name, value) = define.split_once('=').unwrap_or((define, "1"));
        translator = translator.define(name, value);
    }
    for (name, folder) in &arguments.package {
        translator = translator.package(name, folder);
    }
    translator = arguments.include.iter().fold(translator, Translator::include);
    translator = arguments.entry.iter().fold(translator, Translator::entry);
    translator = arguments.stage.into_iter().fold(translator, Translator::stage);
    translator = arguments.language.into_iter().fold(translator, Translator::language);
    translator = arguments.enable.iter().flatten().copied().fold(translator, Translator::enable);
    translator = arguments.checks.iter().copied().fold(translator, Translator::check);
    for (check, place) in &arguments.allow {
        translator = translator.allow(*check, place);
    }
    if let Some(iterations) = arguments.loop_limit {
        translator = translator.loop_limit(iterations);
    }
    match (arguments.pedantic, arguments.strict) {
        (true, _) => translator.pedantic(),
        (_, true) => translator.strict(),
        _ => translator,
    }
}

/// Gives what is to be printed.
fn run(arguments: &Arguments) -> Result<String, Error> {
    let translation = translator(arguments).translate_file(&arguments.input)?;
    for warning in translation.warnings() {
        eprintln!("warning: {warning}");
    }
    if arguments.list {
        return Ok(translation.list());
    }
    for function in translation.left_out() {
        eprintln!("warning: left out {function}");
    }
    let Some(output) = &arguments.output else { return Ok(translation.rust()) };
    let target = write(&translation, output, arguments)?;
    arguments.depfile.iter().try_for_each(|path| translation.write_depfile(path, &target))?;
    Ok(String::new())
}

/// Gives the target of the depfile: the file that is to be compiled.
fn write(translation: &Translation, output: &Path, arguments: &Arguments) -> Result<PathBuf, Error> {
    if arguments.emit == Language::Rust {
        return translation.write_rust(output).map(|()| output.into());
    }
    let source = translation.c(arguments.prefix.as_deref())?;
    source.write(output)?;
    Ok(output.join(format!("{}.c", source.prefix())))
}

/// What is wrong with the call as a whole, if anything.
fn conflict(arguments: &Arguments) -> Option<&'static str> {
    let is_input =
        |path: &PathBuf| path.canonicalize().is_ok_and(|path| Some(path) == arguments.input.canonicalize().ok());
    match arguments.emit {
        _ if arguments.output.iter().chain(&arguments.depfile).any(is_input) => Some("the output is the input"),
        _ if arguments.depfile.is_some() && arguments.depfile == arguments.output => Some("the depfile is the output"),
        Language::Rust => arguments.prefix.as_ref().map(|_| "--prefix needs --emit c"),
        Language::C => arguments.lanes.then_some("--lanes needs --emit rust"),
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    if let Some(problem) = conflict(&arguments) {
        Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, problem).exit();
    }
    match run(&arguments).map(|text| std::io::stdout().write_all(text.as_bytes())) {
        // A reader such as `head` may stop early.
        Ok(Err(error)) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            eprintln!("error: can't write to standard output: {error}");
            ExitCode::FAILURE
        }
        Ok(_) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(if error.kind() == ErrorKind::Option { 2 } else { 1 })
        }
    }
}
