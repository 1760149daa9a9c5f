//! Reads the declarations in the support headers, so that the tests need no C compiler.
//!
//! It knows only the C that those declarations use, and panics on a type or a value that is anything else.

/// The headers' text, without comments.
pub struct Headers(String);

pub struct Function<'a> {
    pub name: &'a str,
    pub parameters: &'a str,
    pub has_result: bool,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Field<'a> {
    pub offset: usize,
    pub name: &'a str,
    pub size: usize,
}

const POINTER: (usize, usize) = (size_of::<usize>(), align_of::<usize>());

pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

impl<'a> Function<'a> {
    pub fn parameter_names(&self) -> Vec<&'a str> {
        self.parameters.split(',').filter_map(|text| identifiers(text).last()).filter(|&name| name != "void").collect()
    }
}

impl Headers {
    pub fn new(text: &str) -> Self {
        Self(text.split("*/").map(|part| part.split_once("/*").map_or(part, |(code, _)| code)).collect())
    }

    /// The enumerators of each enum, with their values.
    pub fn enums(&self) -> impl Iterator<Item = Vec<(&str, u32)>> {
        self.0.split("enum ").skip(1).map(|rest| {
            let (body, mut next) = (rest.split(['{', '}']).nth(1).unwrap(), 0);
            let enumerators = body.split(',').filter(|text| !text.trim().is_empty()).map(|text| {
                let (name, value) = text.split_once('=').map_or((text, next), |(name, value)| (name, number(value)));
                next = value + 1;
                (name.trim(), value)
            });
            enumerators.collect()
        })
    }

    /// The functions that are declared without a body, which the library must therefore define.
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        // Only what stands outside all braces starts in the first column.
        let starts = self.0.match_indices('\n').map(|(at, _)| &self.0[at + 1..]);
        starts.filter(|rest| rest.starts_with(char::is_lowercase) && !rest.starts_with("typedef")).filter_map(|rest| {
            let declaration = rest[..=rest.find([';', '{'])?].strip_suffix(");")?;
            let (head, parameters) = declaration.split_once('(')?;
            let name = identifiers(head).last()?;
            Some(Function { name, parameters, has_result: head.strip_suffix(name)?.trim() != "void" })
        })
    }

    pub fn struct_body(&self, name: &str) -> Option<&str> {
        Some(self.0.split_once(&format!("typedef struct {name} {{"))?.1.split_once('}')?.0)
    }

    /// A struct's fields, size and alignment, by C's rule: each field is at the next multiple of its alignment.
    pub fn layout(&self, name: &str) -> (Vec<Field<'_>>, usize, usize) {
        let body = self.struct_body(name).unwrap_or_else(|| panic!("the headers have no struct {name}"));
        let (mut fields, mut end, mut struct_alignment) = (Vec::new(), 0_usize, 1);
        for declaration in body.split(';').map(str::trim).filter(|text| !text.is_empty()) {
            let declaration = declaration.trim_start_matches("const ");
            let (base, declarators) = declaration.split_once(' ').unwrap();
            // `(*name)(…)` and `(*name)[…]` are pointers, whatever follows.
            let declarators = declarators.split(')').next().unwrap();
            for declarator in declarators.split(',') {
                assert!(!declarator.contains(':'), "{name} has a bit field");
                let (element, alignment) =
                    if declarator.contains('*') { POINTER } else { self.size_and_alignment(base) };
                let mut words = identifiers(declarator);
                let (name, offset) = (words.next().unwrap(), end.next_multiple_of(alignment));
                let size = words.fold(element, |size, length| size * number(length) as usize);
                fields.push(Field { offset, name, size });
                (end, struct_alignment) = (offset + size, struct_alignment.max(alignment));
            }
        }
        (fields, end.next_multiple_of(struct_alignment), struct_alignment)
    }

    fn size_and_alignment(&self, name: &str) -> (usize, usize) {
        match name {
            "bool" | "uint8_t" => (1, 1),
            "float" | "int32_t" | "uint32_t" => (4, 4),
            "uint64_t" => (8, align_of::<u64>()),
            // A macro defines each, as three `uint32_t`s or `float`s.
            "sr_uvec3" | "sr_vec3" => (12, 4),
            "size_t" => POINTER,
            _ if self.0.contains(&format!("typedef struct {name}_object *{name};")) => POINTER,
            _ if self.0.contains(&format!("typedef enum {name} {{")) => (4, 4),
            _ => {
                let (_, size, alignment) = self.layout(name);
                (size, alignment)
            }
        }
    }
}

fn number(text: &str) -> u32 {
    text.trim().parse().unwrap_or_else(|_| panic!("`{text}` is not a decimal number"))
}
