//! The names of what is imported: its own, with its module's in front only on a clash.
//!
//! In the linked text each keeps an ending, or else it could hide a built-in function, or a local variable could hide it.

use super::modules::{CONSTANTS, Modules};
use crate::compile::wgsl::MANGLED;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use wesl::syntax::TranslationUnit;
use wesl::{Mangler, ModulePath};
use wgsl_parse::SyntaxNode;

/// Notes what each name stands for while the linker runs, since only its result tells which names clash.
pub struct Names<'a> {
    modules: &'a Modules<'a>,
    /// The number of the file, if there is one, and the name there.
    origins: RefCell<HashMap<String, (Option<usize>, String)>>,
}

impl Mangler for Names<'_> {
    /// A module that two packages import is loaded twice. Its items get the same names both times.
    fn mangle(&self, path: &ModulePath, item: &str) -> String {
        let file = self.modules.number(path);
        if file == Some(0) {
            return item.into();
        }
        let mangled = format!("{item}{MANGLED}{}", file.unwrap_or(0));
        self.origins.borrow_mut().insert(mangled.clone(), (file, item.into()));
        mangled
    }
}

impl<'a> Names<'a> {
    pub fn new(modules: &'a Modules<'a>) -> Names<'a> {
        Names { modules, origins: RefCell::default() }
    }

    /// Drops the second copies, and tells apart the items that have one name.
    pub fn settle(self, linked: &mut TranslationUnit) {
        let (origins, files) = (self.origins.into_inner(), self.modules.files.borrow());
        let mut owners: HashMap<String, HashSet<Option<usize>>> = HashMap::new();
        let idents: Vec<_> = linked.global_declarations.iter().filter_map(|declaration| declaration.ident()).collect();
        for name in idents.iter().map(ToString::to_string) {
            let (file, plain) = origins.get(&name).cloned().unwrap_or((Some(0), name));
            owners.entry(plain).or_default().insert(file);
        }
        for mut ident in idents {
            let name = ident.to_string();
            let Some((file, _)) = origins.get(&name).filter(|(_, plain)| owners[plain].len() > 1) else { continue };
            let module =
                file.and_then(|file| files[file].file_stem()).map_or(CONSTANTS.into(), |stem| stem.to_string_lossy());
            ident.rename(format!("{module}_{name}"));
        }
        let mut seen = HashSet::new();
        linked.global_declarations.retain(|declaration| {
            let place = declaration.attributes().first().map(ToString::to_string);
            declaration.ident().is_none_or(|ident| seen.insert((ident.to_string(), place)))
        });
    }
}
