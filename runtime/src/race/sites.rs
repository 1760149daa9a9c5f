//! The sites that have accessed some memory, each with a small number.

use std::collections::HashMap;

use crate::check::{Check, Site, allow};

/// A site's number fits in this many bits. Those beyond get 0, and a report then lacks their line.
pub(super) const SITE_BITS: u32 = 15;

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    address: usize,
    pub(super) number: u16,
    /// Its races are allowed, by its line or its function. Its accesses are then not recorded, since they would
    /// push out others whose races aren't.
    pub(super) is_exempt: bool,
}

pub(super) struct Sites {
    /// The only check that the accesses are recorded for, if there is just one.
    only_check: Option<Check>,
    sites: Vec<Option<&'static Site>>,
    by_address: HashMap<usize, Entry>,
    /// In front of `by_address`, since hashing is slow in a debug build.
    recent: [Entry; 32],
}

impl Sites {
    pub(super) fn new(only_check: Option<Check>) -> Self {
        Self { only_check, sites: vec![None], by_address: HashMap::new(), recent: Default::default() }
    }

    #[inline]
    pub(super) fn entry(&mut self, site: &'static Site) -> Entry {
        let address = site as *const Site as usize;
        let slot = address / size_of::<Site>() % 32;
        if self.recent[slot].address != address {
            self.recent[slot] = *self.by_address.entry(address).or_insert_with(|| {
                let number = if self.sites.len() >> SITE_BITS == 0 { self.sites.len() as u16 } else { 0 };
                self.sites.push(Some(site));
                let is_exempt = self.only_check.is_some_and(|check| allow::is_allowed(check, "", site));
                Entry { address, number, is_exempt }
            });
        }
        self.recent[slot]
    }

    #[inline(always)]
    pub(super) fn site(&self, number: usize) -> Option<&'static Site> {
        self.sites[number]
    }
}
