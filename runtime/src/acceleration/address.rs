//! The device addresses of acceleration structures.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock, Weak};

use super::structure::{AccelerationStructure, Scene};
use crate::check::{Check, Site, report};

static SCENES: RwLock<BTreeMap<u64, Weak<Scene>>> = RwLock::new(BTreeMap::new());

/// No address is given out twice, and none is that of a buffer, which lacks the top bit.
static NEXT: AtomicU64 = AtomicU64::new(1 << 63 | ALIGNMENT);
const ALIGNMENT: u64 = 256;

/// A scene's entry in the table, until this is dropped.
pub(super) struct Address(u64);

impl Address {
    pub(super) fn of(scene: &Arc<Scene>) -> Address {
        let number = NEXT.fetch_add(ALIGNMENT, Relaxed);
        SCENES.write().unwrap_or_else(PoisonError::into_inner).insert(number, Arc::downgrade(scene));
        Address(number)
    }

    pub(super) fn number(&self) -> u64 {
        self.0
    }
}

impl Drop for Address {
    fn drop(&mut self) {
        SCENES.write().unwrap_or_else(PoisonError::into_inner).remove(&self.0);
    }
}

/// `OpConvertUToAccelerationStructureKHR`. A bad address is a fault, and then gives an empty structure.
pub fn acceleration_structure_at(address: u64, name: &str, site: &Site) -> AccelerationStructure {
    let scene = SCENES.read().unwrap_or_else(PoisonError::into_inner).get(&address).and_then(Weak::upgrade);
    if scene.is_some() {
        return AccelerationStructure(scene);
    }
    let was_given_out = address >> 63 == 1 && address < NEXT.load(Relaxed) && address.is_multiple_of(ALIGNMENT);
    let problem = if was_given_out { "was dropped" } else { "doesn't exist" };
    report(Check::DeviceAddress, name, format_args!("the acceleration structure at {address:#x} {problem}"), site);
    AccelerationStructure::empty().clone()
}
