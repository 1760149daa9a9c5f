//! The structs of one member that compilers wrap a value in. The IR has the value itself, as the source does.

use super::source_names::of_struct;
use crate::ir::{Layout, Type};
use crate::read::Generator;
use std::sync::Arc;

/// Why a compiler put a value in a struct of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrapper {
    /// To give it a layout or make it a block.
    Plain,
    /// As the only member of a `cbuffer`; the source knows it by the member's name.
    Named,
    /// To store a matrix as an array of its columns.
    Columns,
    /// Likewise, of its rows.
    Rows,
}

/// The kind of wrapper that a struct with one member is, if any.
pub fn recognize(name: &str, member: &str, member_is_struct: bool, generator: Generator) -> Option<Wrapper> {
    let clean = of_struct(name, generator);
    let family = clean.split('.').next().unwrap_or_default();
    let is_buffer = family.ends_with("StructuredBuffer") || family.ends_with("ByteAddressBuffer");
    let is_cbuffer = name
        .strip_prefix("type.")
        .or(name.strip_prefix("SLANG_ParameterGroup_"))
        .is_some_and(|rest| !rest.contains('.') && !rest.starts_with('$'));
    if name.starts_with("_MatrixStorage_") {
        Some(if name.contains("ColMajor") { Wrapper::Rows } else { Wrapper::Columns })
    } else if name.starts_with("_Array_")
        || member == "@data"
        || generator != Generator::Glslang && (is_buffer || member == "inner" && clean.ends_with("_block"))
        || generator == Generator::Naga && name.is_empty() && member.is_empty()
        || clean != name && clean.starts_with("mat") && member.is_empty()
    {
        Some(Wrapper::Plain)
    } else {
        (is_cbuffer && member_is_struct).then_some(Wrapper::Named)
    }
}

/// The type and the layout of what a wrapper stands for, if its member has the expected form.
pub fn unwrap(wrapper: Wrapper, ty: Type, layout: Option<&Arc<Layout>>) -> Option<(Type, Option<Arc<Layout>>)> {
    if matches!(wrapper, Wrapper::Plain | Wrapper::Named) {
        return Some((ty, layout.cloned()));
    }
    let Layout::Array { ref element, stride, length: Some(length @ 2..=4) } = **layout? else {
        return None;
    };
    let Layout::Plain(scalar, components @ 2..) = **element else { return None };
    let row_major = wrapper == Wrapper::Rows;
    let (columns, rows) = if row_major { (components, length as u8) } else { (length as u8, components) };
    let layout = Layout::Matrix { scalar, columns, rows, stride, row_major };
    scalar.is_float().then(|| (Type::Matrix { scalar, columns, rows }, Some(Arc::new(layout))))
}
