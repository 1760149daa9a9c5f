//! The structs of generated Rust, whose fields `--list` doesn't show.

use crate::surface::Surface;

pub fn read(code: &str, surface: &mut Surface) {
    let (mut module, mut derived, mut open_struct) = ("", "", None);
    for line in code.lines().map(str::trim) {
        if let Some(name) = line.strip_prefix("pub mod ") {
            module = name.trim_end_matches([' ', '{']);
        } else if let Some(traits) = line.strip_prefix("#[derive(") {
            derived = traits.trim_end_matches(")]");
        } else if let Some(name) = line.strip_prefix("pub struct ") {
            let owner = format!("the struct {module}::{}", name.trim_end_matches([' ', '{', '}']));
            surface.add("generated Rust", &owner);
            surface.make_exhaustive(&owner);
            for name in std::mem::take(&mut derived).split(", ") {
                surface.add(&format!("the traits of {owner}"), name);
            }
            open_struct = line.ends_with('{').then_some(owner);
        } else if let Some((path, name)) = line.strip_prefix("impl ").and_then(|rest| rest.split_once(" for ")) {
            let owner = format!("the traits of the struct {module}::{}", name.trim_end_matches([' ', '{', '}']));
            surface.add(&owner, path.rsplit("::").next().unwrap_or(path));
        } else if line == "}" {
            open_struct = None;
        } else if let Some((owner, field)) = open_struct.as_ref().zip(line.strip_prefix("pub ")) {
            surface.add(owner, field.trim_end_matches(','));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::surface::breaks;

    const RELEASED: &str = "pub mod main {\n#[derive(Clone, Copy)]\npub struct Shader {\npub light: Light,\n}\n}";

    #[test]
    fn a_struct_gains_no_field_and_loses_no_trait() {
        let grown = breaks(super::read, RELEASED, &RELEASED.replace("Light,", "Light,\npub world: Scene,"));
        assert_eq!(grown, ["the struct main::Shader has gained `world: Scene`"]);
        let not_copied = breaks(super::read, RELEASED, &RELEASED.replace(", Copy", ""));
        assert_eq!(not_copied, ["the traits of the struct main::Shader has lost `Copy`"]);
    }

    #[test]
    fn a_derived_trait_may_be_written_out() {
        let written_out =
            RELEASED.replace(", Copy", "").replace("}\n}", "}\nimpl ::core::marker::Copy for Shader {}\n}");
        assert_eq!(breaks(super::read, RELEASED, &written_out), [""; 0]);
    }
}
