//! Finds the file of each module that the linker asks for.

use super::{conditions, lines, unused_imports};
use crate::compile::{SourceOptions, read_source};
use crate::error::Result;
use crate::host;
use crate::sources::normalized;
use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use wesl::syntax::{PathOrigin, TranslationUnit};
use wesl::{Diagnostic, ModulePath, ResolveError, Resolver};

/// The package that has each define as a constant, as in Bevy and in the wesl crate's own resolver.
pub const CONSTANTS: &str = "constants";
/// The linker names a package by the chain of those that imported it. Only a recursion makes one this long.
const LONGEST_CHAIN: usize = 32;

pub struct Modules<'a> {
    options: &'a SourceOptions,
    /// Where `package::` is looked for.
    own_folders: Vec<PathBuf>,
    pub root: ModulePath,
    /// The files that have been read, the root's first. A file's index is its number in the markers of lines.
    pub files: RefCell<Vec<PathBuf>>,
    numbers: RefCell<HashMap<ModulePath, usize>>,
    keeps_unused_imports: bool,
    /// Whether the root got unused imports, and is more than a list of them.
    pub may_do_without_unused_imports: Cell<bool>,
}

impl<'a> Modules<'a> {
    /// A root outside the include folders and the packages stands for itself, with `package::` beside it too.
    pub fn new(root: &Path, options: &'a SourceOptions, keeps_unused_imports: bool) -> Modules<'a> {
        let (root, mut own_folders) = (normalized(root), options.includes.clone());
        own_folders.extend(root.parent().map(PathBuf::from));
        let own = |folder| (PathOrigin::Absolute, folder);
        let packages = options.packages.iter().map(|(name, folder)| (PathOrigin::Package(name.clone()), folder));
        let mut homes = options.includes.iter().map(own).chain(packages).chain(own_folders.last().map(own));
        let path = homes.find_map(|(origin, folder)| {
            let inside = root.strip_prefix(normalized(folder)).ok()?.with_extension("");
            Some(ModulePath::new(origin, inside.iter().map(|part| part.to_string_lossy().into()).collect()))
        });
        let path = path.expect("a file lies in its own folder");
        let numbers = RefCell::new(HashMap::from([(path.clone(), 0)]));
        Modules {
            options,
            own_folders,
            root: path,
            files: RefCell::new(vec![root]),
            numbers,
            keeps_unused_imports,
            may_do_without_unused_imports: Cell::new(false),
        }
    }

    /// The number of the module's file, if it has been read.
    pub fn number(&self, path: &ModulePath) -> Option<usize> {
        self.numbers.borrow().get(path).copied()
    }

    /// The module's text, with its conditions decided.
    pub fn decided_text(&self, path: &ModulePath) -> Result<String, ResolveError> {
        let is_on = |feature: &str| {
            self.options.defines.iter().any(|(name, value)| name == feature && !matches!(&**value, "0" | "false"))
        };
        Ok(conditions::decide(&self.resolve_source(path)?, &is_on))
    }

    /// Gives the file its number. The error says where it was looked for.
    fn find(&self, path: &ModulePath) -> Result<usize, String> {
        if let Some(known) = self.number(path) {
            return Ok(known);
        }
        let folders: Vec<&PathBuf> = match package(path) {
            None => self.own_folders.iter().collect(),
            Some(name) => self.options.packages.iter().filter(|(it, _)| it == name).map(|(_, folder)| folder).collect(),
        };
        if let (Some(name), []) = (package(path), &folders[..]) {
            return Err(format!("give its folder by `package({name} = \"…\")` or `--package`"));
        }
        let inside = if path.components.is_empty() { "package".into() } else { path.components.join("/") };
        let in_folder =
            |folder: &&PathBuf| ["wesl", "wgsl"].map(|extension| folder.join(format!("{inside}.{extension}")));
        let file = folders.iter().flat_map(in_folder).find(|file| host::is_file(file)).ok_or_else(|| {
            let folders: Vec<_> = folders.iter().map(|folder| normalized(folder).display().to_string()).collect();
            format!("there is no {inside}.wesl or .wgsl in {}", folders.join(" or "))
        })?;
        let (file, mut files) = (normalized(&file), self.files.borrow_mut());
        let number = files.iter().position(|known| *known == file).unwrap_or_else(|| {
            files.push(file);
            files.len() - 1
        });
        self.numbers.borrow_mut().insert(path.clone(), number);
        Ok(number)
    }
}

/// The module's own package, without the chain of importers that the linker puts before it.
pub fn package(path: &ModulePath) -> Option<&str> {
    let PathOrigin::Package(chain) = &path.origin else { return None };
    chain.rsplit('/').next()
}

impl Resolver for Modules<'_> {
    fn resolve_source(&self, path: &ModulePath) -> Result<Cow<'_, str>, ResolveError> {
        let missing = |reason: String| ResolveError::ModuleNotFound(path.clone(), reason);
        if matches!(&path.origin, PathOrigin::Package(chain) if chain.matches('/').count() > LONGEST_CHAIN) {
            return Err(missing("the packages import each other without end".into()));
        }
        match self.find(path) {
            Ok(number) => {
                read_source(&self.files.borrow()[number]).map(Cow::Owned).map_err(|error| missing(error.to_string()))
            }
            Err(_) if package(path) == Some(CONSTANTS) && path.components.is_empty() => {
                Ok(self.options.defines.iter().map(|(name, value)| format!("const {name} = {value};\n")).collect())
            }
            Err(reason) => Err(missing(reason)),
        }
    }

    fn resolve_module(&self, path: &ModulePath) -> Result<TranslationUnit, ResolveError> {
        let text = self.decided_text(path)?;
        let parsed = text.parse::<TranslationUnit>();
        let mut module = parsed.map_err(|error| Diagnostic::from(error).with_module_path(path.clone(), None))?;
        self.number(path).into_iter().for_each(|file| lines::mark(&mut module, &text, file));
        if self.keeps_unused_imports && *path == self.root {
            let has_own_items = !module.global_declarations.is_empty();
            self.may_do_without_unused_imports.set(unused_imports::add_user(&mut module, self) && has_own_items);
        }
        Ok(module)
    }
}
