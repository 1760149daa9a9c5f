//! The `include_shader!` macro. Use it through `shader-runtime`.
//!
//! This crate deals with arguments, files and spans. All translation is in `spirv-to-rust`.

mod arguments;
mod debug_info;
mod expand;
mod files;
mod library;
mod spans;
mod stand_in;
mod strings;
mod syntax;
mod translated;

use proc_macro::TokenStream;
use quote::quote_spanned;
use syn::LitStr;

/// The error for a call of these macros that `include_shader!` didn't make.
const CALLED_DIRECTLY: &str = "use `shader_runtime::include_shader!`";

/// `translate!($crate hygiene ARGUMENTS)`: the work of `shader_runtime::include_shader!`.
#[doc(hidden)]
#[proc_macro]
pub fn translate(input: TokenStream) -> TokenStream {
    syn::parse(input).and_then(expand::expand).map_or_else(compile_error, Into::into)
}

/// Gives generated code the spans of a shader's source lines. Only the expansion of `translate!` calls it.
#[doc(hidden)]
#[proc_macro]
pub fn place(input: TokenStream) -> TokenStream {
    spans::respan(input).unwrap_or_else(compile_error)
}

/// `syn::Error::into_compile_error` would name `::core`, which a crate of the 2015 edition can't resolve.
fn compile_error(error: syn::Error) -> TokenStream {
    let message = LitStr::new(&error.to_string(), error.span());
    quote_spanned!(error.span()=> compile_error! { #message }).into()
}
