//! The options of a translation, and the pipeline that they steer.

use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Check, Level};
use crate::lower::{self, Specialization, SpecializedValue};
use crate::translation::Translation;
use crate::{Extension, limits, passes, read};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::Read;
use std::path::{Path, PathBuf};

/// How many iterations `strict` allows a loop.
const STRICT_LOOP_LIMIT: u64 = 10_000_000;

/// Translates modules. Its methods are the options of `include_shader!`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Translator {
    specializations: Vec<Specialization>,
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

    /// Reads a `.spv` file and translates it.
    pub fn translate_file(&self, path: impl AsRef<Path>) -> Result<Translation> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        // One byte past the limit is enough to refuse the file.
        let read =
            std::fs::File::open(path).and_then(|file| file.take(limits::MODULE_BYTES.most + 1).read_to_end(&mut bytes));
        read.map_err(|error| Error::new(ErrorKind::Io, format!("can't read {}: {error}", path.display())))?;
        let folder = std::path::absolute(path).ok().and_then(|path| Some(path.parent()?.into()));
        self.run(&path.file_name().unwrap_or_default().to_string_lossy(), &bytes, folder)
    }

    /// Translates a module's bytes. Messages and docs call it `name`.
    pub fn translate(&self, name: &str, bytes: &[u8]) -> Result<Translation> {
        self.run(name, bytes, None)
    }

    fn run(&self, name: &str, bytes: &[u8], folder: Option<PathBuf>) -> Result<Translation> {
        let pipeline = || {
            let words = read::words(bytes)?;
            let mut module = lower::lower(&read::parse(&words)?, name, &self.specializations, &self.extensions)?;
            module.folder = folder;
            #[cfg(feature = "validate-ir")]
            {
                module.is_validated = self.validates_ir;
            }
            passes::prepare(&mut module, &self.instruments)?;
            Ok(Translation::new(module, self))
        };
        crate::translation::with_deep_stack(pipeline).map_err(|error: Error| error.in_file(name))
    }
}
