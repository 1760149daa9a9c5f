//! C identifiers, strings and comments. Text from a module is untrusted, and stays inside them.

use std::collections::HashSet;
use std::fmt::Write;

use super::system_headers;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Scalar, Type};

/// The keywords of C and C++, and those macros and types of their headers that a name could meet.
const RESERVED: &str = "alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char16_t \
    char32_t char8_t class co_await co_return co_yield compl complex concept const const_cast consteval constexpr \
    constinit continue decltype default delete do double dynamic_cast else enum errno explicit export extern false \
    far float for friend goto i386 if imaginary inline int int16_t int32_t int64_t int8_t interface linux long \
    math_errhandling memcpy memset mutable namespace near new noexcept noreturn not not_eq nullptr operator or or_eq \
    private protected public register reinterpret_cast requires restrict return self short signed size_t sizeof \
    small static static_assert static_cast stderr stdin stdout struct switch template this thread_local throw \
    true try typedef typeid typename typeof typeof_unqual uint16_t uint32_t uint64_t uint8_t union unix unsigned \
    using virtual void volatile wchar_t while xor xor_eq \
    M_E M_PI FLT_EPSILON FLT_MAX FLT_MIN INT_MAX INT_MIN RAND_MAX SIZE_MAX";

/// A set of names in which each is handed out once.
#[derive(Default)]
pub struct Scope(HashSet<String>);

impl Scope {
    /// `wanted`, or the nearest name that is valid and free.
    pub fn claim(&mut self, wanted: &str) -> String {
        let base = identifier(wanted);
        let numbered = (2..).map(|number| format!("{}_{number}", base.trim_end_matches('_')));
        let name = std::iter::once(base.clone()).chain(numbered).find(|name| !self.0.contains(name));
        let name = name.expect("there is no end to numbers");
        self.0.insert(name.clone());
        name
    }

    /// Makes a name free again.
    pub fn release(&mut self, name: &str) {
        self.0.remove(name);
    }

    /// As `claim`, for a field. In C++ it must not have the name of a type.
    pub fn claim_field(&mut self, wanted: &str, prefix: &str) -> String {
        let name = identifier(wanted);
        let is_array_type = |rest: &str| {
            let last = rest.rsplit('_').next().unwrap_or_default();
            rest.starts_with('_') && (last == "list" || last.starts_with('x') || last.parse::<u32>().is_ok())
        };
        let is_type = name.starts_with("sr_") || name.strip_prefix(prefix).is_some_and(is_array_type);
        self.claim(&if is_type { name + "_" } else { name })
    }

    /// As `claim`, for a variable, which must hide none of the file's functions and types.
    pub fn claim_variable(&mut self, wanted: &str, prefix: &str) -> String {
        let name = identifier(wanted);
        let is_function = name.split_once('_').is_some_and(|(first, _)| first == "fn" || is_type_name(first));
        self.claim_field(&if is_function { format!("var_{name}") } else { name }, prefix)
    }
}

/// Only letters, digits and underscores, and no keyword.
pub fn identifier(name: &str) -> String {
    let mut name: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    // The implementation owns some names that start with an underscore.
    name.drain(..name.len() - name.trim_start_matches('_').len());
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name.insert(0, 'v');
    }
    if RESERVED.split(' ').any(|word| word == name) {
        name.push('_');
    }
    name
}

/// Whether the support header or the shader's private functions have names that start with `prefix`.
fn is_taken(prefix: &str) -> bool {
    let prefix = prefix.to_ascii_lowercase();
    let first_word = prefix.split('_').next().unwrap_or_default();
    matches!(first_word, "sr" | "fn") || prefix == "shader_runtime"
}

/// The prefix for a module's file name.
pub fn default_prefix(file_name: &str) -> String {
    let prefix = identifier(file_name.strip_suffix(".spv").unwrap_or(file_name));
    let prefix = prefix.trim_end_matches('_');
    if is_taken(prefix) || system_headers::is_needed(prefix) { format!("my_{prefix}") } else { prefix.into() }
}

/// A prefix that the user chose is never changed, since a build system relies on the files' names.
pub fn checked_prefix(prefix: &str) -> Result<String> {
    let problem = match prefix {
        _ if identifier(prefix) != prefix => "it must be a C identifier that starts with a letter and is no keyword",
        _ if is_taken(prefix) => "generated code has names of its own that start with it",
        _ if system_headers::is_needed(prefix) => "its header would hide the C library's header of that name",
        _ => return Ok(prefix.into()),
    };
    Err(Error::new(ErrorKind::Option, format!("`{prefix}` can't be the prefix: {problem}")))
}

/// The words of a name such as `lights[].color`, in lower case with underscores between.
pub fn words(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let joined = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
    if joined.is_empty() { "unnamed".into() } else { joined.chars().take(48).collect() }
}

/// Whether helper functions may start with this word.
fn is_type_name(word: &str) -> bool {
    let stem = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == 'x');
    match &word[stem.len()..] {
        _ if matches!(word, "bf16" | "f8e4m3" | "f8e5m2") => true,
        "" => matches!(word, "bool" | "void"),
        "8" | "16" | "32" | "64" => matches!(stem, "i" | "u" | "f"),
        _ => stem.ends_with("vec") || stem.ends_with("mat"),
    }
}

/// `f32`, `u8vec3` or `dmat2x3`: how a number type starts the names of its helper functions.
pub fn short(ty: Type) -> String {
    let Some(scalar) = ty.scalar() else { return "void".into() };
    let own = match scalar {
        Scalar::Bool => "bool".into(),
        Scalar::Int(bits) => format!("i{bits}"),
        Scalar::Uint(bits) => format!("u{bits}"),
        Scalar::Float(kind) => kind.name().into(),
    };
    let start = match scalar {
        Scalar::F32 => "",
        Scalar::F64 => "d",
        Scalar::Bool | Scalar::I32 | Scalar::U32 => &own[..1],
        _ => &own,
    };
    match ty {
        Type::Vector(_, count) => format!("{start}vec{count}"),
        Type::Matrix { columns, rows, .. } if columns == rows => format!("{start}mat{columns}"),
        Type::Matrix { columns, rows, .. } => format!("{start}mat{columns}x{rows}"),
        _ => own,
    }
}

/// A string literal. A question mark is escaped too, because of trigraphs.
pub fn string(text: &str) -> String {
    let mut literal = String::from('"');
    for byte in text.bytes() {
        let _ = match byte {
            b'"' | b'\\' | b'?' => write!(literal, "\\{}", byte as char),
            b'\n' => write!(literal, "\\n"),
            b' '..=b'~' => write!(literal, "{}", byte as char),
            _ => write!(literal, "\\{byte:03o}"),
        };
    }
    literal + "\""
}

/// A comment on one line.
pub fn comment(text: &str) -> String {
    let text = crate::text::printable(text).replace('*', "\u{2217}").replace('\\', "/").replace("??", "? ?");
    format!("/* {} */", text.replace("??", "? ?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_inside_its_token() {
        assert_eq!(string("a\"\\??/\n\0é1"), r#""a\"\\\?\?/\n\000\303\2511""#);
        assert_eq!(comment("*/ x /* ???/\n"), "/* ∗/ x /∗ ? ? ?/\u{fffd} */");
        assert_eq!(["struct", "__a;b", "2d", ""].map(identifier), ["struct_", "a_b", "v2d", "v"]);
    }

    #[test]
    fn variables_hide_no_function() {
        let mut scope = Scope::default();
        let names =
            ["uv", "uv", "vec3_add", "sr_index", "sky_f32_x4", "f0_x"].map(|name| scope.claim_variable(name, "sky"));
        assert_eq!(names, ["uv", "uv_2", "var_vec3_add", "sr_index_", "sky_f32_x4_", "f0_x"]);
    }
}
