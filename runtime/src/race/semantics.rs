//! What a barrier orders (Vulkan memory model, "Memory Semantics" and "Scope").

/// The invocations for which a barrier orders memory. A queue family counts as the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MemoryScope {
    Subgroup,
    Workgroup,
    Device,
}

impl MemoryScope {
    pub(super) const ALL: [MemoryScope; 3] = [MemoryScope::Subgroup, MemoryScope::Workgroup, MemoryScope::Device];
}

/// A storage class, as far as barriers tell them apart. Shared outputs are workgroup memory here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Workgroup,
    Buffer,
    Image,
}

impl Class {
    pub(super) const ALL: [Class; 3] = [Class::Workgroup, Class::Buffer, Class::Image];
}

/// The memory semantics and the memory scope of a barrier.
#[derive(Clone, Copy, Debug)]
pub struct Semantics {
    pub(super) scope: MemoryScope,
    pub(super) acquires: bool,
    pub(super) releases: bool,
    /// A bit for each [`Class`].
    pub(super) classes: u8,
}

impl Semantics {
    /// Of a control barrier that orders no memory.
    pub const RELAXED: Self = Self { scope: MemoryScope::Subgroup, acquires: false, releases: false, classes: 0 };

    pub const fn acquire(scope: MemoryScope) -> Self {
        Self { scope, acquires: true, ..Self::RELAXED }
    }

    pub const fn release(scope: MemoryScope) -> Self {
        Self { scope, releases: true, ..Self::RELAXED }
    }

    pub const fn acquire_release(scope: MemoryScope) -> Self {
        Self { acquires: true, ..Self::release(scope) }
    }

    pub const fn workgroup_memory(self) -> Self {
        self.and(Class::Workgroup)
    }

    pub const fn buffers(self) -> Self {
        self.and(Class::Buffer)
    }

    pub const fn images(self) -> Self {
        self.and(Class::Image)
    }

    pub(crate) const fn of_all_memory(scope: MemoryScope) -> Self {
        Self::acquire_release(scope).workgroup_memory().buffers().images()
    }

    const fn and(self, class: Class) -> Self {
        Self { classes: self.classes | 1 << class as u8, ..self }
    }

    /// What remains for memory of one class.
    pub(super) fn for_class(self, class: Class) -> Self {
        if self.classes >> class as u8 & 1 == 1 { self } else { Self::RELAXED }
    }

    pub(super) fn releases_to(self, scope: MemoryScope) -> bool {
        self.releases && self.scope >= scope
    }
}
