//! Sets WGSL's `override`s, by making each a `const` in the text. naga's own pass for them drops every function and
//! constant that no entry point uses.

use crate::error::{Error, ErrorKind, Result};
use crate::ir::{FloatKind, Scalar};
use crate::names::upper_case;
use crate::specialization::Specialization;
use crate::tokens::{Comments, declarations, end_of, replace_keeping_lines, start_of, text_of, tokens};

struct Override<'a> {
    /// As the text has it.
    name: &'a str,
    /// As the author wrote it.
    plain_name: String,
    id: Option<u16>,
    scalar: Scalar,
    value: Option<u64>,
}

/// `module` is what naga has made of `text`. No line moves.
pub fn set(text: &str, module: &naga::Module, given: &[Specialization]) -> Result<String> {
    let mut overrides: Vec<Override> =
        module.overrides.iter().filter_map(|(_, it)| Override::new(it, module)).collect();
    for given in given {
        let unknown = unknown(&given.constant, &overrides);
        let exact = overrides
            .iter()
            .position(|it| it.plain_name == given.constant || it.id.is_some_and(|id| Ok(id) == given.constant.parse()));
        let index = exact.or(overrides.iter().position(|it| upper_case(&it.plain_name) == given.constant));
        let found = &mut overrides[index.ok_or(unknown)?];
        let bits = given.bits(found.scalar)?;
        if *found.value.get_or_insert(bits) != bits {
            return Err(refuse(format!("the override `{}` is given twice", found.plain_name)));
        }
    }

    let (tokens, mut edits) = (tokens(text, Comments::Nested), Vec::new());
    for declaration in declarations(&tokens) {
        let named = declaration.windows(2).find(|pair| pair[0].text == "override");
        let Some(found) = named.and_then(|pair| overrides.iter().find(|it| it.name == pair[1].text)) else { continue };
        let (start, end) = (start_of(&declaration[0], text), end_of(&declaration[declaration.len() - 1], text));
        let initializer =
            declaration.splitn(2, |token| token.text == "=").nth(1).map(|rest| text_of(rest, text).to_string());
        let is_used = || tokens.iter().filter(|token| token.text == found.name).count() > 1;
        let constant = match found.value.map(|bits| found.literal(bits)).transpose()?.or(initializer) {
            Some(value) => format!(
                "const {}: {} = {value}",
                found.name,
                crate::names::type_name(crate::ir::Type::Scalar(found.scalar), &Default::default())
            ),
            None if is_used() => {
                let name = &found.plain_name;
                return Err(refuse(format!(
                    "the override `{name}` has no default: set it by `spec({name} = …)` or `--spec`"
                )));
            }
            None => String::new(),
        };
        edits.push((start..end, constant));
    }
    Ok(replace_keeping_lines(text, edits))
}

impl<'a> Override<'a> {
    fn new(declared: &'a naga::Override, module: &naga::Module) -> Option<Override<'a>> {
        let naga::Scalar { kind, width } = module.types[declared.ty].inner.scalar()?;
        let scalar = match (kind, width) {
            (naga::ScalarKind::Sint, _) => Scalar::Int(8 * width),
            (naga::ScalarKind::Uint, _) => Scalar::Uint(8 * width),
            (naga::ScalarKind::Bool, _) => Scalar::Bool,
            (_, 2) => Scalar::Float(FloatKind::F16),
            (_, 4) => Scalar::Float(FloatKind::F32),
            _ => Scalar::Float(FloatKind::F64),
        };
        let name = declared.name.as_deref()?;
        Some(Override { name, plain_name: super::unmangled(name), id: declared.id, scalar, value: None })
    }

    /// With the semicolon that ends the declaration.
    fn literal(&self, bits: u64) -> Result<String> {
        Ok(match self.scalar {
            Scalar::Bool => format!("{};", bits != 0),
            Scalar::Int(_) => format!("{};", self.scalar.sign_extend(bits)),
            Scalar::Uint(_) => format!("{bits};"),
            Scalar::Float(kind) if kind.decode(bits).is_finite() => format!("{:?};", kind.decode(bits)),
            Scalar::Float(_) => {
                return Err(refuse(format!("WGSL allows the override `{}` only a finite value", self.plain_name)));
            }
        })
    }
}

fn unknown(name: &str, overrides: &[Override]) -> Error {
    let known: Vec<&str> = overrides.iter().map(|it| &*it.plain_name).collect();
    let known = if known.is_empty() { "none".into() } else { known.join(", ") };
    refuse(format!("there is no override `{name}`; the shader has {known}"))
}

fn refuse(problem: String) -> Error {
    Error::new(ErrorKind::Option, problem)
}
