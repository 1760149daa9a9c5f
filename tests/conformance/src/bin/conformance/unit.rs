//! What is translated and compiled once: a module with one set of specialization constants.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use conformance::case::find_files;
pub use conformance::driver::entry_point;
use conformance::{Case, Result};
use spirv_to_rust::{Translation, Translator};

use crate::report::Report;

pub struct Unit {
    /// Unique in the run.
    pub id: usize,
    pub module: PathBuf,
    pub spec: BTreeMap<u32, u64>,
    /// If there are no cases, the module only has to translate whole and compile.
    pub cases: Vec<(PathBuf, Case)>,
}

/// The units for everything under `paths`. Case files that can't be read fail at once.
pub fn collect(paths: &[PathBuf], report: &Report) -> Result<Vec<Unit>> {
    let (mut cases, mut modules) = (BTreeSet::new(), BTreeSet::new());
    for path in paths {
        let find =
            |extension| find_files(path, extension).map_err(|error| format!("can't read {}: {error}", path.display()));
        let (found_cases, found_modules) = (find("json")?, find("spv")?);
        if found_cases.is_empty() && found_modules.is_empty() {
            return Err(format!("{} holds no case and no module", path.display()));
        }
        cases.extend(found_cases);
        modules.extend(found_modules);
    }

    let identity = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for path in cases {
        match Case::load(&path) {
            Ok(case) => groups.entry((identity(&case.shader), case.spec.clone())).or_default().push((path, case)),
            Err(problem) => report.add(&path, &Err(problem)),
        }
    }
    let named: BTreeSet<_> = groups.keys().map(|(module, _)| module.clone()).collect();
    let bare = modules.into_iter().filter(|module| !named.contains(&identity(module)));
    let units = groups.into_iter().chain(bare.map(|module| ((module, BTreeMap::new()), Vec::new())));
    Ok(units.enumerate().map(|(id, ((module, spec), cases))| Unit { id, module, spec, cases }).collect())
}

impl Unit {
    /// Translates the module with `translator`'s options, every extension and the unit's constants.
    pub fn translate(&self, translator: Translator) -> Result<Translation> {
        let translator = self
            .spec
            .iter()
            .fold(translator.enable_all().validate_ir(), |translator, (&id, &bits)| translator.spec_bits(id, bits));
        let translation = catch_unwind(AssertUnwindSafe(|| translator.translate_file(&self.module)))
            .map_err(|_| "the translator panicked")?
            .map_err(|error| error.to_string())?;
        match translation.left_out().first() {
            Some(first) if self.cases.is_empty() => Err(format!("left out: {first}")),
            _ => Ok(translation),
        }
    }
}
