//! Contestants made of generated Rust.

use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use spirv_to_rust::Translator;

use super::Benchmark;
use crate::Result;
use crate::driver::{self, entry_point};
use crate::process::Scratch;
use crate::rustc::{Profile, Rustc};

/// Builds a program for each benchmark. Threads can share it.
pub struct RustBuilder<'a> {
    rustc: Rustc,
    scratch: &'a Scratch,
}

/// A shader that has been built, with some variants of the options to run it with.
pub struct RustProgram(PathBuf);

impl<'a> RustBuilder<'a> {
    /// Builds the runtime with `features`, such as `shader-runtime/lanes`.
    pub fn new(features: &str, profile: Profile, scratch: &'a Scratch) -> Result<Self> {
        Ok(Self { rustc: Rustc::new(features, profile)?, scratch })
    }

    /// Each variant is a name, and a Rust expression that changes `options`: `options.threads(1)`.
    pub fn build(
        &self,
        benchmark: &Benchmark,
        translator: Translator,
        variants: &[(&str, &str)],
    ) -> Result<RustProgram> {
        static BUILT: AtomicUsize = AtomicUsize::new(0);
        let (case, name) = (&benchmark.case, format!("{}-{}", benchmark.name, BUILT.fetch_add(1, Relaxed)));
        let translator = case.spec.iter().fold(translator, |translator, (&id, &bits)| translator.spec_bits(id, bits));
        let translation = translator.translate_file(&case.shader).map_err(|error| error.to_string())?;
        let shader = self.scratch.write(&format!("{name}-shader.rs"), &translation.rust())?;
        let entry_points = translation.entry_points();
        let entry = entry_point(&entry_points, case)?;

        let (prepare, run) = (driver::prepare(entry), driver::run(case));
        let arms: String = variants.iter().map(|(name, options)| format!("{name:?} => {options},")).collect();
        let output = match &case.fragment {
            None => "|()| conformance::bench::compute_output(&resources)".into(),
            Some(_) => format!(
                "|frame| Ok(conformance::harness::attachment(&frame, 0, {}).into_iter().flatten().flat_map(u32::to_le_bytes).collect())",
                driver::put_channels(entry)
            ),
        };
        let main = format!(
            "#[path = {shader:?}] mod shader;
            fn main() -> std::process::ExitCode {{
                conformance::bench::contestant(|variant, case| {{
                    {prepare}
                    let options = match variant {{ {arms} _ => return Err(format!(\"there is no variant {{variant}}\")) }};
                    conformance::bench::serve(|| Ok({run}), {output})
                }})
            }}\n"
        );
        let program = self.scratch.0.join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
        match self.rustc.compile(&self.scratch.write(&format!("{name}.rs"), &main)?, &program).pop() {
            Some(diagnostic) => Err(diagnostic.summary),
            None => Ok(RustProgram(program)),
        }
    }
}

impl RustProgram {
    /// The contestant that runs with the named variant.
    pub fn contestant(&self, variant: &str) -> Command {
        let mut command = Command::new(&self.0);
        command.arg(variant);
        command
    }
}
