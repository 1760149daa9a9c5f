//! The public API of a crate. Unlike cargo-semver-checks, this also sees a type that changes in a signature.

use std::path::Path;

use crate::Result;
use crate::surface::Surface;

pub fn read(rustdoc_json: &Path) -> Result<Surface> {
    let api = public_api::Builder::from_rustdoc_json(rustdoc_json).omit_blanket_impls(true).build()?;
    let mut surface = Surface::default();
    read_lines(&api.to_string(), &mut surface);
    Ok(surface)
}

/// `api` has an item on each line, with its whole path.
fn read_lines(api: &str, surface: &mut Surface) {
    let mut hidden_owner = String::new();
    for item in api.lines() {
        // Public types implement the hidden traits of lanes, which only generated code names. That is guarded by
        // compiling what the released tool writes.
        let is_member = item.split(' ').nth(2).is_some_and(|path| without_rest(path).starts_with(&hidden_owner));
        if item.starts_with("impl") && item.contains(" shader_runtime::lanes::") {
            hidden_owner = without_rest(item.rsplit_once(" for ").map_or("", |(_, owner)| owner)).to_owned();
            continue;
        } else if !hidden_owner.is_empty() && item.starts_with("pub ") && is_member {
            continue;
        }
        hidden_owner.clear();
        // A function that becomes `const` breaks nobody.
        let words: Vec<&str> = item.split(' ').collect();
        match words[..] {
            ["pub", "const", "fn", ..] => surface.add("the crate", &item.replacen("const ", "", 1)),
            // Tests match every variant, and spell out every field, unless `#[non_exhaustive]` comes first.
            ["pub", "struct" | "enum", path, ..] if !item.contains("(_") => surface.make_exhaustive(without_rest(path)),
            _ => {}
        }
        match words[..] {
            ["pub", member, ..] | ["#[non_exhaustive]", "pub", member, ..] if member.contains("::") => {
                surface.add(without_rest(member).rsplit_once("::").map_or("", |(owner, _)| owner), item)
            }
            _ => surface.add("the crate", item),
        }
    }
}

/// A path without the generics, the fields or the colon after it.
fn without_rest(path: &str) -> &str {
    path.split(['<', '(']).next().unwrap_or_default().trim_end_matches(':')
}

#[cfg(test)]
mod tests {
    use crate::surface::breaks;

    const RELEASED: &str = "pub enum c::Filter\npub c::Filter::Linear\n\
                            #[non_exhaustive] pub enum c::Check\npub c::Check::Nan\npub fn c::size() -> u32\n";

    #[test]
    fn only_a_non_exhaustive_type_may_grow() {
        let with = |item: &str| breaks(super::read_lines, RELEASED, &format!("{RELEASED}{item}"));
        assert!(with("pub c::Check::Race\npub fn c::Filter::name(self)").is_empty());
        assert_eq!(with("pub c::Filter::Cubic"), ["c::Filter has gained `pub c::Filter::Cubic`"]);
    }

    #[test]
    fn only_the_traits_of_lanes_may_change() {
        let hidden = "impl shader_runtime::lanes::Uniform for c::Image\npub fn c::Image::lane()\n";
        let released = format!("{hidden}impl c::Image\npub fn c::Image::size()\n");
        assert_eq!(
            breaks(super::read_lines, &released, "impl c::Image"),
            ["the crate has lost `pub fn c::Image::size()`"]
        );
    }

    #[test]
    fn a_signature_keeps_its_types() {
        assert!(breaks(super::read_lines, RELEASED, &RELEASED.replace("pub fn", "pub const fn")).is_empty());
        let widened = breaks(super::read_lines, RELEASED, &RELEASED.replace("u32", "u64"));
        assert_eq!(widened, ["the crate has lost `pub fn c::size() -> u32`"]);
    }
}
