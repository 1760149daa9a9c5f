//! Keeps the functions, constants and structs that the root imports and doesn't use, so that tests can.
//!
//! The linker takes only what is used. So the root gets a function that mentions them, until it is linked.

use super::modules::Modules;
use crate::tokens::{Comments, declarations, tokens};
use wesl::ModulePath;
use wesl::syntax::{ImportContent, PathOrigin, TranslationUnit};
use wgsl_parse::SyntaxNode;

const USER: &str = "spirv_to_rust_user_of_imports";

/// Gives whether there is anything to keep.
pub fn add_user(root: &mut TranslationUnit, modules: &Modules) -> bool {
    let mut names = Vec::new();
    for import in &root.imports {
        collect(&import.content, import.path.as_ref().map(|path| modules.root.join_path(path)), modules, &mut names);
    }
    let uses: String = names.iter().map(|name| format!("_ = {name};")).collect();
    let user: TranslationUnit = format!("fn {USER}() {{ {uses} }}").parse().expect("the names are identifiers");
    root.global_declarations.extend(user.global_declarations);
    !names.is_empty()
}

pub fn remove_user(linked: &mut TranslationUnit) {
    linked.global_declarations.retain(|declaration| declaration.ident().is_none_or(|ident| *ident.name() != USER));
}

/// Without a `path`, the next name is that of a package.
fn collect(content: &ImportContent, path: Option<ModulePath>, modules: &Modules, names: &mut Vec<String>) {
    match content {
        ImportContent::Item(item) => {
            let text = path.and_then(|path| modules.decided_text(&path).ok()).unwrap_or_default();
            if declares(&text, &item.ident.name()) {
                names.push(item.rename.as_ref().unwrap_or(&item.ident).to_string());
            }
        }
        ImportContent::Collection(imports) => {
            for import in imports {
                let mut parts = import.path.iter().cloned();
                let start =
                    path.clone().or_else(|| Some(ModulePath::new(PathOrigin::Package(parts.next()?), Vec::new())));
                collect(&import.content, start.map(|start| start.join(parts)), modules, names);
            }
        }
    }
}

fn declares(text: &str, name: &str) -> bool {
    declarations(&tokens(text, Comments::Nested)).any(|declaration| {
        let keyword = declaration.iter().position(|token| matches!(token.text, "fn" | "const" | "struct"));
        keyword.is_some_and(|at| {
            declaration.get(at + 1).is_some_and(|token| token.text == name)
                && declaration[..at].iter().all(|token| token.text != "false")
        })
    })
}
