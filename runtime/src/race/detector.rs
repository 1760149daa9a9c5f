//! The race checks of the run that this thread is working on.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use super::resources::ResourceShadow;
use super::{Class, Clock, Conflict, Kind, MemoryScope, Semantics};
use crate::check::current::{self, Group};
use crate::check::{Check, Site, Source};

/// The group that runs at some position in the order of a run.
pub(crate) type GroupAt = Box<dyn Fn(u64) -> Group>;

pub(crate) struct Detector {
    pub(crate) clock: Clock,
    pub(super) watches_workgroup: bool,
    pub(crate) finds_uninitialized: bool,
    pub(crate) records_atomics: bool,
    buffers: Option<RefCell<ResourceShadow>>,
    images: Option<RefCell<ResourceShadow>>,
    /// For code from version 0.1.0, which doesn't say which buffers it writes.
    watches_every_buffer: Cell<bool>,
    group_at: GroupAt,
}

thread_local! {
    static CURRENT: RefCell<Option<Rc<Detector>>> = const { RefCell::new(None) };
    /// Whether `CURRENT` must hear of atomics on buffers and images. A plain flag is quicker to read.
    static HEEDS_ATOMICS: Cell<bool> = const { Cell::new(false) };
    /// Whether it has shadow memory for buffers or images.
    static WATCHES_RESOURCES: Cell<bool> = const { Cell::new(false) };
}

/// The checks on workgroup memory, buffers and images alike.
const ON_ALL_MEMORY: [Check; 3] = [Check::AtomicRace, Check::AtomicOrder, Check::MemorySemantics];

fn is_watched(class: Class, source: &Source) -> bool {
    source.is_on(class.race_check()) || ON_ALL_MEMORY.iter().any(|&check| source.is_on(check))
}

/// Whether a run must stay on one thread, since its groups share shadow memory.
pub(crate) fn spans_groups(source: &Source) -> bool {
    is_watched(Class::Buffer, source) || is_watched(Class::Image, source)
}

/// Puts the outer detector back when it is dropped.
pub(crate) struct Entered(Option<Rc<Detector>>);

impl Drop for Entered {
    fn drop(&mut self) {
        make_current(self.0.take());
    }
}

fn make_current(detector: Option<Rc<Detector>>) -> Option<Rc<Detector>> {
    HEEDS_ATOMICS.set(detector.as_ref().is_some_and(|detector| detector.clock.heeds_atomics()));
    WATCHES_RESOURCES.set(detector.as_ref().is_some_and(|it| it.buffers.is_some() || it.images.is_some()));
    CURRENT.replace(detector)
}

impl Detector {
    /// For groups of `invocations`, with the checks that are on now. `group_at` is `None` if the whole run is
    /// one invocation.
    pub(crate) fn new(source: &Source, invocations: u32, subgroup_size: u32, group_at: Option<GroupAt>) -> Self {
        let is_on = |check| group_at.is_some() && source.is_on(check);
        let (is_exact, records_atomics) = (is_on(Check::MemorySemantics), ON_ALL_MEMORY.into_iter().any(is_on));
        let shadow = |class| {
            let is_needed = group_at.is_some() && is_watched(class, source);
            is_needed.then(|| RefCell::new(ResourceShadow::new(class, !records_atomics)))
        };
        let (buffers, images) = (shadow(Class::Buffer), shadow(Class::Image));
        Self {
            clock: Clock::new(invocations, subgroup_size, is_exact, buffers.is_some() || images.is_some()),
            watches_workgroup: invocations > 1 && is_watched(Class::Workgroup, source),
            finds_uninitialized: source.is_on(Check::Uninitialized),
            records_atomics,
            buffers,
            images,
            watches_every_buffer: Cell::new(false),
            group_at: group_at.unwrap_or_else(|| Box::new(|_| Group::Alone)),
        }
    }

    /// For an invocation outside a run. Uninitialised reads are always tracked, since the options may change
    /// from call to call.
    pub(crate) fn alone(source: &Source) -> Self {
        Self { finds_uninitialized: true, ..Self::new(source, 1, 1, None) }
    }

    pub(crate) fn enter(self: &Rc<Self>) -> Entered {
        Entered(make_current(Some(self.clone())))
    }

    /// Whether any access is ever compared with another.
    fn is_needed(&self) -> bool {
        self.watches_workgroup || self.buffers.is_some() || self.images.is_some()
    }

    pub(crate) fn begin_group(&self) {
        self.clock.begin_group();
    }

    /// A control barrier of the whole group.
    pub(crate) fn barrier(&self, semantics: Semantics) {
        self.clock.barrier(semantics);
        HEEDS_ATOMICS.set(self.clock.heeds_atomics());
    }

    pub(crate) fn subgroup_barrier(&self, subgroup: usize, semantics: Semantics) {
        if self.is_needed() {
            self.clock.subgroup_barrier(subgroup, semantics);
            HEEDS_ATOMICS.set(self.clock.heeds_atomics());
        }
    }

    fn shadow(&self, class: Class) -> Option<&RefCell<ResourceShadow>> {
        if class == Class::Image { self.images.as_ref() } else { self.buffers.as_ref() }
    }
}

#[inline]
fn with_current<T>(then: impl FnOnce(&Detector) -> Option<T>) -> Option<T> {
    CURRENT.with_borrow(|detector| then(detector.as_ref()?))
}

/// `OpMemoryBarrier`, and the acquire or the release of an atomic.
pub fn fence(semantics: Semantics) {
    std::sync::atomic::fence(std::sync::atomic::Ordering::AcqRel);
    CURRENT.with_borrow(|detector| {
        if let Some(detector) = detector
            && detector.is_needed()
        {
            detector.clock.fence(semantics);
            HEEDS_ATOMICS.set(true);
        }
    });
}

/// The memory barrier of code from version 0.1.0, which gives no semantics.
pub fn memory_barrier() {
    fence(Semantics::of_all_memory(MemoryScope::Device));
}

/// Whether an atomic on a buffer or an image must be given to [`access`].
#[inline(always)]
pub(crate) fn heeds_atomics() -> bool {
    HEEDS_ATOMICS.get()
}

/// Whether any plain access to a buffer or an image may have to be.
#[inline(always)]
pub(crate) fn watches_resources() -> bool {
    WATCHES_RESOURCES.get()
}

/// Says that the run may write to these addresses. Other memory can't race, and has no shadow.
pub(crate) fn watch(class: Class, addresses: Range<usize>) {
    with_current(|detector| detector.shadow(class).map(|shadow| shadow.borrow_mut().watch(addresses)));
}

/// Says that it may write to any buffer that [`is_watching`] is asked about.
pub(crate) fn watch_every_buffer() {
    with_current(|detector| Some(detector.watches_every_buffer.replace(true)));
}

/// Whether the accesses to a buffer must be given to [`access`].
pub(crate) fn is_watching(buffer: Range<usize>) -> bool {
    let look_up = |detector: &Detector| {
        let mut shadow = detector.buffers.as_ref()?.borrow_mut();
        if detector.watches_every_buffer.get() {
            shadow.watch(buffer.clone());
        }
        Some(shadow.is_watched(buffer.start))
    };
    watches_resources() && with_current(look_up) == Some(true)
}

/// Records an access to a scalar of a buffer, or to a texel, and gives each conflict to `report`.
pub(crate) fn access(class: Class, bytes: (usize, usize), kind: Kind, site: &'static Site, report: &dyn Fn(Conflict)) {
    if current::is_helper() {
        return;
    }
    with_current(|detector| {
        let clock = &detector.clock;
        if let Some(shadow) = detector.shadow(class).filter(|_| detector.records_atomics || !kind.is_atomic()) {
            shadow.borrow_mut().access(clock, bytes, kind, site, &mut |mut conflict| {
                let group = (detector.group_at)(clock.group_of(&conflict.earlier));
                if !current::is_interlocked_with(group, conflict.earlier.invocation) {
                    conflict.group = Some(group);
                    report(conflict);
                }
                true
            });
        }
        kind.is_atomic().then(|| clock.atomic(class, bytes.0, kind.is_atomic_write()))
    });
}
