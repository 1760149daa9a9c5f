//! What programs can rely on, and the rule for what may change in it.

use std::collections::BTreeSet;

/// Items as lines of text, each under the type or the module that has it.
#[derive(Default)]
pub struct Surface {
    items: BTreeSet<(String, String)>,
    /// The owners that can't gain an item, since a program may spell out all that they have.
    exhaustive: BTreeSet<String>,
}

impl Surface {
    pub fn add(&mut self, owner: &str, item: &str) {
        self.items.insert((owner.into(), item.into()));
    }

    pub fn make_exhaustive(&mut self, owner: &str) {
        self.exhaustive.insert(owner.into());
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Each way in which `later` breaks a program that was written against this surface.
    pub fn breaks(&self, later: &Surface) -> Vec<String> {
        let lost = self.items.difference(&later.items).map(|(owner, item)| format!("{owner} has lost `{item}`"));
        let gained = later.items.difference(&self.items).filter(|(owner, _)| self.exhaustive.contains(owner));
        lost.chain(gained.map(|(owner, item)| format!("{owner} has gained `{item}`"))).collect()
    }
}

/// The breaks between two texts, as `read` sees them.
#[cfg(test)]
pub fn breaks(read: impl Fn(&str, &mut Surface), released: &str, later: &str) -> Vec<String> {
    let [released, later] = [released, later].map(|text| {
        let mut surface = Surface::default();
        read(text, &mut surface);
        surface
    });
    released.breaks(&later)
}
