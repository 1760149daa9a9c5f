//! What a shader's C header declares, with the API part of `shader_runtime.h`.
//!
//! A struct may gain fields at its end and an enum may gain constants, since C's initializers and
//! switches needn't name them all. So each field is read with its position, and each constant with
//! its value.

use crate::surface::Surface;

pub const PREFIX: &str = "shader";

/// What the headers declare only because generated code needs it.
const INTERNAL: [&str; 5] = ["sr_thread", "sr_workgroup", "sr_state", "sr_library_", "SR_EXPLAINED"];

fn is_public(name: &str) -> bool {
    let lower_case = name.to_lowercase();
    ["sr", PREFIX].iter().any(|prefix| lower_case.starts_with(&format!("{prefix}_")))
        && !INTERNAL.iter().any(|internal| name.starts_with(internal))
}

/// `declarations` is from clang's `-ast-print`, which indents all that is inside one. `macros` is from `-dM`.
pub fn read(declarations: &str, macros: &str, surface: &mut Surface) {
    let lines: Vec<&str> = declarations.lines().collect();
    for declaration in lines.chunk_by(|_, next| next.starts_with([' ', '}'])) {
        let head = declaration[0].trim_end_matches([' ', '{', ';']);
        let members = declaration[1..].iter().filter(|line| line.starts_with(' ')).map(|line| line.trim());
        if head.split(' ').any(|word| word == "enum") {
            read_enum(members, surface);
        } else if let Some(name) = head.strip_prefix("typedef struct ").filter(|_| declaration.len() > 1) {
            let public = members.enumerate().filter(|(_, field)| is_public(name) && !is_internal_field(field));
            public.for_each(|(position, field)| surface.add(name, &format!("{field} at {position}")));
        } else if declared_name(head).is_some_and(is_public) && !head.contains("...") {
            // A function with `...` is one that was left out, so no program calls it.
            surface.add("the C header", head.trim_start_matches("static inline "));
        }
    }
    for definition in macros.lines().filter_map(|line| line.strip_prefix("#define ")) {
        definition
            .split([' ', '('])
            .take(1)
            .filter(|name| is_public(name))
            .for_each(|name| surface.add("C's macros", name));
    }
}

fn is_internal_field(field: &str) -> bool {
    INTERNAL.iter().any(|internal| field.starts_with(internal)) || field.contains("own_workgroup")
}

/// The last word before a list of parameters, or else before the end.
fn declared_name(head: &str) -> Option<&str> {
    let before_parameters = head.rsplit_once('(').map_or(head, |(before, _)| before);
    before_parameters.split([' ', '*', '(', ')']).rfind(|word| !word.is_empty())
}

fn read_enum<'a>(constants: impl Iterator<Item = &'a str>, surface: &mut Surface) {
    let (mut base, mut distance) = ("0", 0);
    for constant in constants.map(|constant| constant.trim_end_matches(',')) {
        let name = match constant.split_once(" = ") {
            Some((name, value)) => {
                (base, distance) = (value, 0);
                name
            }
            None => constant,
        };
        if is_public(name) {
            surface.add("C's enums", &format!("{name} = {base} + {distance}"));
        }
        distance += 1;
    }
}

#[cfg(test)]
mod tests {
    use crate::surface::breaks;

    const RELEASED: &str = "typedef enum sr_status {\n    SR_OK,\n    SR_BOUNDS\n} sr_status;\n\
                            typedef struct sr_buffer {\n    void *data;\n} sr_buffer;\n\
                            static inline const char *sr_message(void) {\n    return 0;\n}\n";

    fn after(from: &str, to: &str) -> Vec<String> {
        breaks(|text, surface| super::read(text, "", surface), RELEASED, &RELEASED.replace(from, to))
    }

    #[test]
    fn fields_and_constants_are_added_only_at_the_end() {
        assert!(after("SR_BOUNDS", "SR_BOUNDS,\n    SR_NEW").is_empty());
        assert!(after("data;", "data;\n    size_t size;").is_empty());
        assert_eq!(after("SR_OK,", "SR_OK,\n    SR_NEW,"), ["C's enums has lost `SR_BOUNDS = 0 + 1`"]);
        assert_eq!(after("void *data;", "size_t size;\n    void *data;"), ["sr_buffer has lost `void *data; at 0`"]);
    }

    #[test]
    fn a_function_keeps_its_signature_but_not_its_body() {
        assert!(after("return 0", "return 1").is_empty());
        assert_eq!(after("(void)", "(int code)"), ["the C header has lost `const char *sr_message(void)`"]);
    }
}
