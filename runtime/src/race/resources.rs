//! Shadow memory for the buffers and images that a run may write, which all its groups share.
//!
//! An access takes 8 bytes, and each slot of the histories is a separate array that is made, a page at a time,
//! when it is first needed. So a word that is only written costs 8 bytes, and one that several invocations
//! read as well costs 24.

use std::ops::Range;

use super::history::{ALL_SLOTS, Conflict, Event, Judge, Kind};
use super::sites::{SITE_BITS, Sites};
use super::{Class, Clock};
use crate::check::Site;

const PAGE_BYTES: usize = 4096;

const KIND_BITS: u32 = 4;
/// A workgroup has at most 8,192 invocations.
const INVOCATION_BITS: u32 = 13;
const TIME_SHIFT: u32 = SITE_BITS + KIND_BITS + INVOCATION_BITS;

fn pack(event: &Event, site: u16) -> u64 {
    assert!(event.time >> (64 - TIME_SHIFT) == 0, "this run has too many barriers and atomics for the race check");
    ((event.time << INVOCATION_BITS | u64::from(event.invocation)) << KIND_BITS | event.kind as u64) << SITE_BITS
        | u64::from(site)
}

#[inline(always)]
fn unpack(bits: u64, sites: &Sites) -> Event {
    Event {
        time: bits >> TIME_SHIFT,
        invocation: (bits >> (SITE_BITS + KIND_BITS)) as u32 % (1 << INVOCATION_BITS),
        kind: Kind::ALL[(bits >> SITE_BITS) as usize % (1 << KIND_BITS)],
        site: sites.site(bits as usize % (1 << SITE_BITS)),
    }
}

struct Page {
    /// A granule is a word, until a smaller scalar is accessed.
    granule_shift: u32,
    /// For each slot, an access for each granule, or nothing yet.
    slots: [Vec<u64>; ALL_SLOTS],
    /// The slots from this one on are empty.
    used: usize,
}

impl Page {
    #[cold]
    fn refine(&mut self, granule_shift: u32) {
        let parts = 1 << (self.granule_shift - granule_shift);
        for slot in &mut self.slots {
            *slot = slot.iter().flat_map(|&bits| std::iter::repeat_n(bits, parts)).collect();
        }
        self.granule_shift = granule_shift;
    }
}

/// The addresses of one buffer or image.
struct Region {
    addresses: Range<usize>,
    pages: Vec<Option<Box<Page>>>,
}

pub(super) struct ResourceShadow {
    /// Sorted, and apart from each other.
    regions: Vec<Region>,
    judge: Judge,
    sites: Sites,
}

impl ResourceShadow {
    /// `is_plain` says that only the class's own race check is on.
    pub(super) fn new(class: Class, is_plain: bool) -> Self {
        Self { regions: Vec::new(), judge: Judge::new(class), sites: Sites::new(is_plain.then(|| class.race_check())) }
    }

    /// From now on, accesses to these addresses are recorded. Regions that overlap, as C's buffers may, become
    /// one, and so must be given before any access.
    pub(super) fn watch(&mut self, mut addresses: Range<usize>) {
        let first = self.regions.partition_point(|region| region.addresses.end <= addresses.start);
        let end = self.regions.partition_point(|region| region.addresses.start < addresses.end).max(first);
        for Region { addresses: other, .. } in &self.regions[first..end] {
            if other.start <= addresses.start && addresses.end <= other.end {
                return;
            }
            addresses = addresses.start.min(other.start)..addresses.end.max(other.end);
        }
        self.regions.splice(first..end, [Region { addresses, pages: Vec::new() }]);
    }

    #[inline]
    fn region_of(&self, address: usize) -> Option<usize> {
        let index = self.regions.partition_point(|region| region.addresses.end <= address);
        self.regions.get(index).filter(|region| region.addresses.start <= address).map(|_| index)
    }

    pub(super) fn is_watched(&self, address: usize) -> bool {
        self.region_of(address).is_some()
    }

    /// Records an access to one scalar, if its address is watched, and gives each conflict to `found`.
    pub(super) fn access(
        &mut self,
        clock: &Clock,
        (address, size): (usize, usize),
        kind: Kind,
        site: &'static Site,
        found: &mut dyn FnMut(Conflict) -> bool,
    ) {
        let entry = self.sites.entry(site);
        let Some(region) = self.region_of(address).filter(|_| !entry.is_exempt) else { return };
        let Region { addresses, pages } = &mut self.regions[region];
        let (event, mut offset) = (clock.event(kind, site), address - addresses.start);
        let (end, granule_shift) = (offset + size, (offset | size | 4).trailing_zeros());
        while offset < end {
            if pages.len() <= offset / PAGE_BYTES {
                pages.resize_with(offset / PAGE_BYTES + 1, || None);
            }
            let empty = || Box::new(Page { granule_shift, slots: Default::default(), used: 0 });
            let page = &mut **pages[offset / PAGE_BYTES].get_or_insert_with(empty);
            if granule_shift < page.granule_shift {
                page.refine(granule_shift);
            }
            let (granule, mut history, mut slot) =
                ((offset % PAGE_BYTES) >> page.granule_shift, [Event::NONE; ALL_SLOTS], 0);
            while slot < page.used {
                if let Some(&bits) = page.slots[slot].get(granule) {
                    history[slot] = unpack(bits, &self.sites);
                }
                slot += 1;
            }
            self.judge.examine(clock, addresses.start + offset, &history[..page.used], &event, found);
            if let Some(slot) = self.judge.slot_for(clock, &history, &event) {
                if page.slots[slot].is_empty() {
                    page.slots[slot] = vec![0; PAGE_BYTES >> page.granule_shift];
                    page.used = page.used.max(slot + 1);
                }
                page.slots[slot][granule] = pack(&event, entry.number);
            }
            offset += 1 << page.granule_shift;
        }
    }
}
