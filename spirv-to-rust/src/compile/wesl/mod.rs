//! WESL, which the wesl crate links into WGSL.

mod conditions;
mod errors;
mod lines;
mod modules;
mod names;
mod unused_imports;

use super::{Compiled, Request, wgsl};
use crate::error::Result;
use modules::Modules;
use names::Names;
use std::path::Path;
use wesl::CompileOptions;

/// The result has all that the file declares, what it imports by name, and what those use.
///
/// Real libraries import functions that work only under other conditions, and then don't call them. So if the unused
/// imports don't compile, they are left out.
pub fn compile(path: &Path, request: &Request) -> Result<Compiled> {
    let modules = Modules::new(path, request.options, true);
    link(path, &modules, request).or_else(|error| match modules.may_do_without_unused_imports.get() {
        true => link(path, &Modules::new(path, request.options, false), request),
        false => Err(error),
    })
}

fn link(path: &Path, modules: &Modules, request: &Request) -> Result<Compiled> {
    // naga validates the result, and says more about what it finds.
    let options = CompileOptions { keep_root: true, validate: false, ..CompileOptions::default() };
    let names = Names::new(modules);
    let result = wesl::compile(&modules.root, modules, &names, &options);
    let mut linked = result.map_err(|error| errors::explain(error, modules))?.syntax;
    unused_imports::remove_user(&mut linked);
    names.settle(&mut linked);
    let files = modules.files.take();
    let (text, map) = lines::extract(&linked.to_string(), &files);
    Ok(Compiled { dependencies: files, ..wgsl::compile(path, text, &map, request)? })
}
