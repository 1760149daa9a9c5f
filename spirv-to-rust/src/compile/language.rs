//! The languages and stages, and how a file's name tells them.

use crate::error::{Error, ErrorKind, Result};
use std::path::Path;

/// A shading language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// Through glslang or glslc.
    Glsl,
    /// Through DXC, or else glslang.
    Hlsl,
    /// Through slangc.
    Slang,
    /// Through naga, with the feature `wgsl`.
    Wgsl,
    /// WGSL with imports and conditions, with the feature `wesl`.
    Wesl,
}

/// Each language with its extensions, of which the first is its name.
const LANGUAGES: [(Language, &[&str]); 5] = [
    (Language::Glsl, &["glsl"]),
    (Language::Hlsl, &["hlsl", "hlsli"]),
    (Language::Slang, &["slang", "slangh"]),
    (Language::Wgsl, &["wgsl"]),
    (Language::Wesl, &["wesl"]),
];

impl Language {
    /// The language that the macro and the tool call `name`, such as `glsl`.
    #[doc(hidden)]
    pub fn named(name: &str) -> Result<Language> {
        by_name("language", name, &LANGUAGES.map(|(language, extensions)| (language, extensions[0])))
    }

    /// A stage as the last extension, as in `water.frag`, means GLSL.
    pub(crate) fn of_file(path: &Path) -> Option<Language> {
        let last = extension(path);
        let named = LANGUAGES.iter().find(|(_, extensions)| extensions.contains(&&*last));
        named.map(|(language, _)| *language).or(Stage::with_extension(&last).map(|_| Language::Glsl))
    }
}

macro_rules! stages {
    ($($stage:ident $name:literal $extension:literal $in_slang:literal $in_dxc:literal;)+) => {
        /// The stage that source is compiled for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Stage {
            $(#[doc = concat!("`", $name, "`, or the extension `.", $extension, "`.")] $stage,)+
        }

        impl Stage {
            const NAMED: &[(Stage, &str)] = &[$((Stage::$stage, $name)),+];

            /// Its extension, which is also what glslang and glslc call it, and then the names that Slang and DXC use.
            pub(super) fn spellings(self) -> [&'static str; 3] {
                match self {
                    $(Stage::$stage => [$extension, $in_slang, $in_dxc],)+
                }
            }
        }
    };
}

stages! {
    Vertex "vertex" "vert" "vertex" "vs";
    TessellationControl "tessellation_control" "tesc" "hull" "hs";
    TessellationEvaluation "tessellation_evaluation" "tese" "domain" "ds";
    Geometry "geometry" "geom" "geometry" "gs";
    Fragment "fragment" "frag" "fragment" "ps";
    Compute "compute" "comp" "compute" "cs";
    Task "task" "task" "amplification" "as";
    Mesh "mesh" "mesh" "mesh" "ms";
    RayGeneration "ray_generation" "rgen" "raygeneration" "lib";
    Intersection "intersection" "rint" "intersection" "lib";
    AnyHit "any_hit" "rahit" "anyhit" "lib";
    ClosestHit "closest_hit" "rchit" "closesthit" "lib";
    Miss "miss" "rmiss" "miss" "lib";
    Callable "callable" "rcall" "callable" "lib";
}

impl Stage {
    /// The stage that the macro and the tool call `name`, such as `fragment`.
    #[doc(hidden)]
    pub fn named(name: &str) -> Result<Stage> {
        by_name("stage", name, Stage::NAMED)
    }

    /// From `water.frag` or `water.frag.glsl`.
    pub(super) fn of_file(path: &Path) -> Option<Stage> {
        [path, Path::new(path.file_stem()?)].into_iter().find_map(|name| Stage::with_extension(&extension(name)))
    }

    fn with_extension(extension: &str) -> Option<Stage> {
        Stage::NAMED.iter().map(|(stage, _)| *stage).find(|stage| stage.spellings()[0] == extension)
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn by_name<T: Copy>(kind: &str, name: &str, all: &[(T, &str)]) -> Result<T> {
    all.iter().find(|(_, known)| *known == name).map(|(found, _)| *found).ok_or_else(|| {
        let known: Vec<&str> = all.iter().map(|(_, known)| *known).collect();
        Error::new(ErrorKind::Option, format!("unknown {kind} `{name}`: the {kind}s are {}", known.join(", ")))
    })
}
