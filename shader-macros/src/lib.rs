//! The `include_shader!` macro. Use it through `shader-runtime`.
//!
//! This crate deals with arguments, files and spans. All translation is in `spirv-to-rust`.

mod arguments;
mod expand;
mod place;
mod stand_in;
mod strings;
mod tokens;

use proc_macro::TokenStream;

/// `translate!($crate hygiene ARGUMENTS)`: the work of `shader_runtime::include_shader!`.
#[doc(hidden)]
#[proc_macro]
pub fn translate(input: TokenStream) -> TokenStream {
    expand::expand(input).unwrap_or_else(tokens::Error::into_tokens)
}

/// Gives generated code the positions of a shader's source. Only `translate!` calls it.
#[doc(hidden)]
#[proc_macro]
pub fn place(input: TokenStream) -> TokenStream {
    place::place_input(input).unwrap_or_else(tokens::Error::into_tokens)
}
