//! The names in generated code. They are API: `docs/names.md` gives the rules, and they never change.

mod case;
mod items;
mod locals;
mod scope;

pub use case::{snake_case, upper_case};
pub use items::{assign, of_constant, type_name};
pub use locals::{locals, locals_as_in_source};
pub use scope::Scope;
