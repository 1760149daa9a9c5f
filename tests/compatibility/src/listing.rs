//! The items that `spirv-to-rust --list` shows.

use crate::surface::Surface;

pub fn read(listing: &str, surface: &mut Surface) {
    for section in listing.split("\n\n") {
        let mut lines = section.lines();
        let title = lines.next().unwrap_or_default();
        if matches!(title, "left out" | "notes") {
            continue;
        }
        let owner = title.rsplit_once(", in ").map_or(title, |(_, module)| module);
        surface.add("the listing", owner);
        // What follows `//` describes the item, and no program depends on it.
        lines.filter_map(|line| line.split("  // ").next()).for_each(|item| surface.add(owner, item.trim()));
    }
}

#[cfg(test)]
mod tests {
    use crate::surface::breaks;

    const RELEASED: &str = "entry point main (fragment), in mod main\n  shader.light: Light  // uniform\n\n\
                            functions\n  fn width(r: Struct0) -> f32\n\nleft out\n  main: it is not supported\n";

    #[test]
    fn a_function_may_appear_but_no_type_may_be_renumbered() {
        assert!(breaks(super::read, RELEASED, &RELEASED.replace("\n\nleft out\n  main:", "\n  fn")).is_empty());
        let renumbered = breaks(super::read, RELEASED, &RELEASED.replace("Struct0", "Struct1"));
        assert_eq!(renumbered, ["functions has lost `fn width(r: Struct0) -> f32`"]);
    }
}
