//! The static data of generated C. The runtime's form of each item is made on first use, and kept
//! in the item for as long as the program runs.

use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use shader_runtime::Check;
use shader_runtime::generated::{ImageUse, Info, MemoryScope, Outline, Semantics, Site, Source, Step, TexelKind};

use crate::abi::CNumber::{SR_INT, SR_UINT};
use crate::abi::CSemantics::{self, *};
use crate::abi::{CAllowed, CEnum, CImageUse, COutline, CProgramInfo, CSite, CSiteDetails, CSource, CStep, Status};

/// Set by a call that the support header of version 0.1.0 never makes, and that later ones make first.
pub static HAS_LATER_HEADER: AtomicBool = AtomicBool::new(false);

/// The last field of a struct of C's, which version 0.1.0 lacks. `known` is the rest.
unsafe fn last_field<Known, Field: Copy>(known: &Known) -> Option<Field> {
    let address = ptr::from_ref(known).addr() + size_of::<Known>();
    HAS_LATER_HEADER.load(Relaxed).then(|| unsafe { ptr::with_exposed_provenance::<Field>(address).read() })
}

/// The checks in a mask of `SR_CHECK`s.
pub fn checks(mask: u32) -> impl Iterator<Item = Check> {
    Status::ALL.iter().filter_map(move |status| status.get().filter(|_| mask >> status.value() & 1 == 1))
}

/// The entries of a list that make sense. The header refuses a run with any other.
pub unsafe fn allowed(list: *const CAllowed, count: usize) -> impl Iterator<Item = (Check, &'static str)> {
    let entries = (0..count).map_while(move |index| unsafe { list.as_ref().map(|_| &*list.add(index)) });
    let entries = entries.filter(|entry| !entry.place.is_null());
    entries.filter_map(|entry| Some((Status::from_value(entry.check)?.get()?, entry.place.get())))
}

pub fn semantics(bits: u32) -> Semantics {
    let has = |bit: CSemantics| bits & bit.value() != 0;
    let scope = match (has(SR_DEVICE_SCOPE), has(SR_WORKGROUP_SCOPE)) {
        (true, _) => MemoryScope::Device,
        (_, true) => MemoryScope::Workgroup,
        _ => MemoryScope::Subgroup,
    };
    let order = match (has(SR_ACQUIRE), has(SR_RELEASE)) {
        (true, true) => Semantics::acquire_release(scope),
        (true, false) => Semantics::acquire(scope),
        (false, true) => Semantics::release(scope),
        (false, false) => Semantics::RELAXED,
    };
    let classes: [(_, fn(_) -> _); 3] = [
        (SR_WORKGROUP_MEMORY, Semantics::workgroup_memory),
        (SR_BUFFERS, Semantics::buffers),
        (SR_IMAGES, Semantics::images),
    ];
    classes.into_iter().filter(|(bit, _)| has(*bit)).fold(order, |semantics, (_, add)| add(semantics))
}

impl CSource {
    fn get(&self) -> &'static Source {
        self.cache.get(|| {
            let source = Source::new(self.name.get(), &checks(self.checks).collect::<Vec<_>>());
            let Some(Some(outline)) = (unsafe { last_field::<_, Option<&COutline>>(self) }) else { return source };
            let allowed = Vec::leak(unsafe { allowed(outline.allowed, outline.allowed_count) }.collect());
            // C itself looks for the places that a run allows.
            source.part_of(Box::leak(Box::new(Outline { names: &[], lines: &[], allowed, varies_arithmetic: false })))
        })
    }
}

/// Each site that the runtime has been given, with the address of C's.
static SITES: Mutex<Vec<(Site, usize)>> = Mutex::new(Vec::new());

impl CSite {
    #[inline(always)]
    pub fn get(&self) -> &'static Site {
        self.cache.get(|| self.convert())
    }

    fn convert(&self) -> Site {
        let mut site = match self.function.is_null() {
            true => Site::line(self.source.get(), self.position),
            false => Site::word(self.source.get(), self.function.get(), self.position),
        };
        if let Some(details) = unsafe { last_field::<_, CSiteDetails>(self) }.filter(|it| !it.function.is_null()) {
            site = site.within(details.function.get(), details.depth).discarding(details.discarded);
            site = if details.needs_barrier { site.needing_barrier() } else { site };
        }
        SITES.lock().unwrap_or_else(PoisonError::into_inner).push((site, ptr::from_ref(self).expose_provenance()));
        site
    }

    /// The one that `site` was made from, or an equal one.
    pub fn of(site: &Site) -> *const CSite {
        let sites = SITES.lock().unwrap_or_else(PoisonError::into_inner);
        sites
            .iter()
            .rfind(|(known, _)| known == site)
            .map_or(ptr::null(), |&(_, own)| ptr::with_exposed_provenance(own))
    }
}

impl CStep {
    #[inline(always)]
    pub fn get(&self) -> &'static Step {
        self.cache.get(|| {
            let bits = unsafe { last_field::<_, u64>(self) }.unwrap_or(0);
            Step::new(self.depth, self.order, self.site.get()).with(semantics(bits as u32))
        })
    }
}

impl CImageUse {
    #[inline(always)]
    pub fn get(&self) -> &'static ImageUse {
        self.cache.get(|| {
            let kind = match (self.texel.number, self.texel.bytes) {
                (SR_INT, 8) => TexelKind::Int64,
                (SR_UINT, 8) => TexelKind::Uint64,
                (SR_INT, _) => TexelKind::Int,
                (SR_UINT, _) => TexelKind::Uint,
                _ => TexelKind::Float,
            };
            let binding = self.has_binding.then_some((self.set, self.binding));
            ImageUse::new(self.name.get(), binding, self.dim.get(), self.arrayed, self.multisampled, kind)
        })
    }
}

impl CProgramInfo {
    /// The fields about outputs stay empty, since the C code handles outputs itself.
    pub fn get(&self) -> &'static Info {
        let range = |index| <(u32, u32)>::from(unsafe { *self.initialized.add(index) });
        self.cache.get(|| Info {
            name: self.name.get(),
            source: self.source.get(),
            local_size: self.local_size,
            together: self.together,
            subgroup_barriers: self.subgroup_barriers,
            derivative_quads: self.derivative_quads,
            stack_bytes: self.stack_bytes,
            workgroup_bytes: self.workgroup_bytes,
            workgroup_granule: self.workgroup_granule,
            workgroup_initialized: Vec::leak((0..self.initialized_count).map(range).collect()),
            shared_output: None,
            max_vertices: 0,
            max_primitives: 0,
            point_output: false,
        })
    }
}
