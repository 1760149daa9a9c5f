//! The options of a translation, and the pipeline that they steer.

use crate::cache::Cache;
use crate::compile::{self, Compiled, Language, Request, SourceOptions, Stage};
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::ir::{Check, Level};
use crate::specialization::{Specialization, SpecializedValue};
use crate::translation::{Inputs, Translation, with_deep_stack};
use crate::{Extension, files, limits, lower, passes, read};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// How many iterations `strict` allows a loop.
const STRICT_LOOP_LIMIT: u64 = 10_000_000;

/// Translates modules. Its methods are the options of `include_shader!`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Translator {
    specializations: Vec<Specialization>,
    source: SourceOptions,
    cache: Option<Cache>,
    extensions: BTreeSet<Extension>,
    instruments: passes::Instruments,
    pub(crate) lanes: bool,
    pub(crate) runtime_path: String,
    #[cfg(feature = "validate-ir")]
    validates_ir: bool,
}

impl Default for Translator {
    fn default() -> Self {
        Translator {
            specializations: Vec::new(),
            source: SourceOptions::default(),
            cache: None,
            extensions: BTreeSet::new(),
            instruments: passes::Instruments { loop_limit: STRICT_LOOP_LIMIT, ..Default::default() },
            lanes: false,
            runtime_path: "::shader_runtime".into(),
            #[cfg(feature = "validate-ir")]
            validates_ir: false,
        }
    }
}

impl Translator {
    /// A translator with the default checks and no other option.
    pub fn new() -> Translator {
        Translator::default()
    }

    /// Sets a specialization constant, given by its name or its SpecId, to a number or a `bool`.
    /// Every constant of that SpecId gets the value, as in a pipeline.
    pub fn spec(mut self, constant: impl Display, value: impl Display) -> Translator {
        self.specializations
            .push(Specialization { constant: constant.to_string(), value: SpecializedValue::Text(value.to_string()) });
        self
    }

    /// Sets a specialization constant to a bit pattern, as `VkSpecializationInfo` does.
    pub fn spec_bits(mut self, spec_id: u32, bits: u64) -> Translator {
        self.specializations
            .push(Specialization { constant: spec_id.to_string(), value: SpecializedValue::Bits(bits) });
        self
    }

    /// Defines a macro for the source's preprocessor. In WESL it is a constant of the package `constants`, and a
    /// feature that is on, unless the value is `false` or 0.
    pub fn define(mut self, name: impl Into<String>, value: impl Display) -> Translator {
        let name = name.into();
        self.source.defines.retain(|(earlier, _)| *earlier != name);
        self.source.defines.push((name, value.to_string()));
        self
    }

    /// Adds a folder in which includes and imports are looked for. In WESL it is `package::`.
    pub fn include(mut self, folder: impl Into<PathBuf>) -> Translator {
        self.source.includes.push(folder.into());
        self
    }

    /// Says in which folder a WESL package has its modules.
    pub fn package(mut self, name: impl Into<String>, folder: impl Into<PathBuf>) -> Translator {
        self.source.packages.push((name.into(), folder.into()));
        self
    }

    /// Names the entry point to compile.
    pub fn entry(mut self, name: impl Into<String>) -> Translator {
        self.source.entry = Some(name.into());
        self
    }

    /// Sets the stage to compile for, where neither the file's name nor its text says it.
    pub fn stage(mut self, stage: Stage) -> Translator {
        self.source.stage = Some(stage);
        self
    }

    /// Sets the source's language, where the file's extension doesn't say it.
    pub fn language(mut self, language: Language) -> Translator {
        self.source.language = Some(language);
        self
    }

    /// Keeps what compilers give in a folder, so that the same source isn't compiled twice.
    pub fn cache_folder(self, folder: impl Into<PathBuf>) -> Translator {
        self.cache(Cache::new(folder.into(), std::env::current_exe().ok()))
    }

    /// For the macro, whose code is not in the running program but in a library.
    #[doc(hidden)]
    pub fn cache(mut self, cache: Cache) -> Translator {
        self.cache = Some(cache);
        self
    }

    /// Gives fields to a kind of variable that otherwise gets none.
    pub fn enable(mut self, extension: Extension) -> Translator {
        self.extensions.insert(extension);
        self
    }

    /// Enables every [`Extension`], also those of later versions. So generated structs may gain fields then.
    pub fn enable_all(self) -> Translator {
        Extension::ALL.iter().copied().fold(self, Translator::enable)
    }

    /// Switches on a check that is off by default.
    pub fn check(mut self, check: Check) -> Translator {
        self.instruments.checks.insert(check);
        self
    }

    /// Switches on the checks for buffer races, uninitialized reads, texel ranges, undefined results and NaNs.
    /// Unless [`loop_limit`](Self::loop_limit) says otherwise, a loop may take ten million iterations.
    pub fn strict(self) -> Translator {
        self.all_of(Level::Strict)
    }

    /// Switches on [`strict`](Self::strict) and every other check, also those of later versions. It also lets
    /// `assert_portable` vary the shader's arithmetic.
    pub fn pedantic(mut self) -> Translator {
        self.instruments.is_pedantic = true;
        self.strict().all_of(Level::Pedantic)
    }

    fn all_of(self, level: Level) -> Translator {
        Check::ALL.iter().copied().filter(|check| check.level() == level).fold(self, Translator::check)
    }

    /// Allows the faults of `check` at one place: a line, such as `"sort.comp:48"`, or a variable or a function
    /// by its name in the source. The translation fails if the shader has no such place.
    pub fn allow(mut self, check: Check, place: impl Into<String>) -> Translator {
        self.instruments.allowed.push((check, place.into()));
        self
    }

    /// Makes it a fault for a loop to take more iterations than this.
    pub fn loop_limit(mut self, iterations: u64) -> Translator {
        self.instruments.loop_limit = iterations;
        self.check(Check::LoopLimit)
    }

    /// Evaluates what is decorated with `RelaxedPrecision` (`mediump`) at 16 bits, as phones do.
    pub fn relaxed_precision(mut self, on: bool) -> Translator {
        self.instruments.relaxed_precision = on;
        self
    }

    /// Counts how often each line of the shader's source runs.
    pub fn coverage(mut self, on: bool) -> Translator {
        self.instruments.coverage = on;
        self
    }

    /// Lets `shader_runtime::trace` list what one invocation does. It is for Rust only, and leaves lanes out.
    pub fn trace(mut self, on: bool) -> Translator {
        self.instruments.trace = on;
        self
    }

    /// For the macro, which gives the code the lines of the shader's source.
    #[doc(hidden)]
    pub fn step_through_source(mut self, on: bool) -> Translator {
        self.instruments.steps_through_source = on;
        self
    }

    /// For the project's own tests: panics if a pass leaves invalid IR. The feature alone doesn't, since
    /// a build of the whole workspace turns it on for the tool too.
    #[cfg(feature = "validate-ir")]
    #[doc(hidden)]
    pub fn validate_ir(mut self) -> Translator {
        self.validates_ir = true;
        self
    }

    /// Makes `dispatch` and `render` run many invocations at once. The generated code then needs
    /// the runtime's `lanes` feature.
    pub fn lanes(mut self, on: bool) -> Translator {
        self.lanes = on;
        self
    }

    /// Sets the path under which generated Rust finds the runtime, if that isn't `::shader_runtime`.
    pub fn runtime_path(mut self, path: impl Into<String>) -> Translator {
        self.runtime_path = path.into();
        self
    }

    /// Reads a file and translates it: a SPIR-V module, or source, whose extension tells its language.
    pub fn translate_file(&self, path: impl AsRef<Path>) -> Result<Translation> {
        let bytes = files::read_at_most(path.as_ref(), limits::MODULE_BYTES)?;
        let path = std::path::absolute(&path).unwrap_or(path.as_ref().into());
        let (name, folder) = (path.file_name().unwrap_or_default().to_string_lossy(), path.parent());
        match self.source.language.or(Language::of_file(&path)).filter(|_| !read::has_magic_number(&bytes)) {
            Some(language) => self.run(&name, folder, || compile::compile(&path, language, &self.request())),
            None => self.run(&name, folder, || self.module(bytes, vec![path.clone()])),
        }
    }

    /// Translates a module's bytes. Messages and docs call it `name`.
    pub fn translate(&self, name: &str, bytes: &[u8]) -> Result<Translation> {
        self.run(name, None, || self.module(bytes.into(), Vec::new()))
    }

    /// Translates the WGSL that a preprocessor of your own has made. Errors, faults and coverage name the files and
    /// lines that `map` gives, and `name` for the lines before its first.
    #[cfg(feature = "wgsl")]
    pub fn translate_wgsl(&self, name: &str, wgsl: &str, map: &crate::SourceMap) -> Result<Translation> {
        let text = crate::sources::plain_text(wgsl.as_bytes());
        self.run(name, Some(".".as_ref()), || compile::wgsl::compile(name.as_ref(), text, map, &self.request()))
    }

    fn request(&self) -> Request<'_> {
        Request { options: &self.source, specializations: &self.specializations, cache: self.cache.as_ref() }
    }

    /// A module that needs no compiler.
    fn module(&self, bytes: Vec<u8>, dependencies: Vec<PathBuf>) -> Result<Compiled> {
        if self.source != SourceOptions::default() && read::has_magic_number(&bytes) {
            let options = "`define`, `include`, `package`, `entry`, `stage` and `language`";
            return Err(Error::new(
                ErrorKind::Option,
                format!("{options} are for source, and this is compiled already"),
            ));
        }
        Ok(Compiled { bytes, dependencies, specializations: self.specializations.clone(), ..Compiled::default() })
    }

    fn run(
        &self,
        name: &str,
        folder: Option<&Path>,
        compile: impl FnOnce() -> Result<Compiled> + Send,
    ) -> Result<Translation> {
        let pipeline = || {
            let compiled = compile()?;
            let words = read::words(&compiled.bytes)?;
            let mut spirv = read::parse(&words)?;
            spirv.is_from_source = compiled.restore.is_some();
            compiled.restore.iter().for_each(|restore| restore(&mut spirv));
            read::glsl::correct_lines(&mut spirv);
            ensure!(
                spirv.is_from_source || !spirv.functions.is_empty(),
                "the file is truncated or empty: it has no function"
            );
            let mut module = lower::lower(&spirv, name, &compiled.specializations, &self.extensions)?;
            module.folder = folder.map(PathBuf::from);
            #[cfg(feature = "validate-ir")]
            {
                module.is_validated = self.validates_ir;
            }
            passes::prepare(&mut module, &self.instruments)?;
            let inputs =
                Inputs { files: compiled.dependencies, variables: compiled.variables, is_source: spirv.is_from_source };
            Ok(Translation::new(module, inputs, self))
        };
        with_deep_stack(pipeline).map_err(|error: Error| error.in_file(name))
    }
}
