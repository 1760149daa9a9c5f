//! Finds the user's compiler, and knows the flags with which each keeps helpers, names and lines.

use super::staging::Staging;
use crate::compile::{Language, Stage};
use crate::error::{Error, ErrorKind, Result};
use crate::host;
use std::hash::Hash;
use std::path::PathBuf;

/// The file that a compiler is told to write.
pub const OUTPUT: &str = "module.spv";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Glslang,
    Glslc,
    Dxc,
    Slangc,
}

impl Kind {
    /// The environment variable that names it, and the names of its program.
    fn names(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Kind::Glslang => ("GLSLANG", &["glslang", "glslangValidator"]),
            Kind::Glslc => ("GLSLC", &["glslc"]),
            Kind::Dxc => ("DXC", &["dxc"]),
            Kind::Slangc => ("SLANGC", &["slangc"]),
        }
    }
}

/// The compilers of a language, the best first, and how to get one.
fn compilers_of(language: Language) -> (&'static [Kind], &'static str) {
    match language {
        Language::Glsl => (
            &[Kind::Glslang, Kind::Glslc],
            "GLSL needs glslang or glslc. Install the Vulkan SDK or a package such as `glslang-tools`",
        ),
        Language::Hlsl => {
            (&[Kind::Dxc, Kind::Glslang], "HLSL needs dxc or glslang. Install the Vulkan SDK, which has both")
        }
        Language::Slang => (&[Kind::Slangc], "Slang needs slangc. Install the Vulkan SDK or a release of Slang"),
        Language::Wgsl | Language::Wesl => (&[], ""),
    }
}

/// The environment variables that choose a language's compiler.
pub fn variables(language: Language) -> Vec<&'static str> {
    compilers_of(language).0.iter().map(|kind| kind.names().0).collect()
}

pub struct Job<'a> {
    pub language: Language,
    /// Only Slang can do without.
    pub stage: Option<Stage>,
    pub entry: Option<&'a str>,
    pub defines: &'a [(String, String)],
}

pub struct Compiler {
    kind: Kind,
    /// An absolute path.
    pub program: PathBuf,
}

impl Compiler {
    /// The one that a variable names, or else the first on the `PATH` or in the Vulkan SDK.
    pub fn find(language: Language) -> Result<Compiler> {
        let (kinds, remedy) = compilers_of(language);
        let missing = |problem: String| Error::new(ErrorKind::Compiler, problem);
        for &kind in kinds {
            let variable = kind.names().0;
            if let Some(named) = host::variable(variable).filter(|named| !named.is_empty()).map(PathBuf::from) {
                let problem = || missing(format!("{variable} is {}, but there is no such program", named.display()));
                return host::program(&named).map(|program| Compiler { kind, program }).ok_or_else(problem);
            }
        }
        let mut usual = kinds.iter().flat_map(|&kind| kind.names().1.iter().map(move |name| (kind, name)));
        usual.find_map(|(kind, name)| Some(Compiler { kind, program: host::program(name.as_ref())? })).ok_or_else(
            || {
                missing(format!(
                    "{remedy}, and put it on the PATH, or set {} to its path",
                    variables(language).join(" or ")
                ))
            },
        )
    }

    pub fn name(&self) -> &'static str {
        self.kind.names().1[0]
    }

    /// What changes when the compiler is upgraded. Asking for its version would cost a process on each build.
    pub fn identity(&self) -> impl Hash {
        (&self.program, host::stamp(&self.program))
    }

    /// No text of the user's starts an argument, so none can become a flag.
    pub fn arguments(&self, job: &Job, staging: &Staging) -> Vec<String> {
        let [stage, in_slang, in_dxc] = job.stage.map(Stage::spellings).unwrap_or_default();
        let entry = job.entry.unwrap_or("main");
        let flags = match self.kind {
            Kind::Glslang => {
                let own = match job.language {
                    Language::Hlsl => format!("-D -Od -e {entry}"),
                    _ => "--auto-map-locations".into(),
                };
                format!("-V --target-env vulkan1.2 --quiet -g --keep-uncalled --auto-map-bindings {own} -S {stage} -o")
            }
            Kind::Glslc => {
                let automatic = "-fauto-bind-uniforms -fauto-map-locations";
                format!("--target-env=vulkan1.2 -g -O0 {automatic} -x glsl -fshader-stage={stage} -o")
            }
            // Even at `-Od`, DXC inlines every function to make its output legal. `-fcgl` stops before that.
            Kind::Dxc => format!("-spirv -fspv-target-env=vulkan1.2 -fcgl -Vd -Zi -T {in_dxc}_6_6 -E {entry} -Fo"),
            Kind::Slangc => {
                let chosen = match (job.stage, job.entry) {
                    (Some(_), _) => format!("-entry {entry} -stage {in_slang} "),
                    (None, Some(_)) => format!("-entry {entry} "),
                    (None, None) => String::new(),
                };
                format!("{chosen}-target spirv -O0 -g2 -fvk-use-entrypoint-name -o")
            }
        };
        let defines = job.defines.iter().map(|(name, value)| format!("-D{name}={value}"));
        let includes = staging.include_folders().map(|folder| format!("-I{folder}"));
        let mut arguments: Vec<String> =
            flags.split(' ').chain([OUTPUT]).map(String::from).chain(defines).chain(includes).collect();
        let root = staging.names()[0].clone();
        // slangc gives `-entry` to the file before it, and tells a language by a lower-case extension.
        match self.kind {
            Kind::Slangc => drop(arguments.splice(..0, ["-lang".into(), "slang".into(), root])),
            _ => arguments.push(root),
        }
        arguments
    }
}
