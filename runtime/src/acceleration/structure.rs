//! The top level: all instances of a scene.

use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

use super::address::Address;
use super::bvh::Bvh;
use super::geometry::Geometry;
use super::instance::Instance;
use crate::check::{Check, Site, report};

/// A scene that rays are traced through: a top-level acceleration structure.
///
/// It is a handle, so clones share one scene, which never changes. The default is unbound.
#[derive(Clone, Default)]
pub struct AccelerationStructure(pub(crate) Option<Arc<Scene>>);

#[doc(hidden)]
pub struct Scene {
    instances: Vec<Instance>,
    /// The leaves of `bvh`.
    parts: Vec<Part>,
    pub(super) bvh: Bvh,
    address: OnceLock<Address>,
}

/// One geometry of one instance, by their indices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Part {
    pub(crate) instance: u32,
    pub(crate) geometry: u32,
}

impl AccelerationStructure {
    /// An instance's position in the list is its `gl_InstanceID`.
    pub fn new(instances: impl IntoIterator<Item = Instance>) -> Self {
        Self(Some(Arc::new(Scene::new(instances.into_iter().collect()))))
    }

    /// What `vkGetAccelerationStructureDeviceAddressKHR` gives, for a shader that makes a structure of a number.
    /// It is good for as long as a clone of this handle lives. That of an unbound handle is 0.
    pub fn device_address(&self) -> u64 {
        self.0.as_ref().map_or(0, |scene| scene.address.get_or_init(|| Address::of(scene)).number())
    }

    /// A structure in which every ray misses.
    pub(super) fn empty() -> &'static Self {
        static EMPTY: LazyLock<AccelerationStructure> = LazyLock::new(|| AccelerationStructure::new([]));
        &EMPTY
    }

    /// The scene for a ray. An unbound structure is a fault, and then empty.
    #[inline]
    pub(crate) fn scene(&self, name: &str, site: &Site) -> &Arc<Scene> {
        self.0.as_ref().unwrap_or_else(|| {
            report(Check::Unbound, name, format_args!("no acceleration structure is bound to it"), site);
            Self::empty().scene(name, site)
        })
    }
}

impl Scene {
    fn new(instances: Vec<Instance>) -> Scene {
        let (mut parts, mut bounds) = (Vec::new(), Vec::new());
        for (index, instance) in (0..).zip(&instances) {
            parts.extend((0..instance.geometries.len() as u32).map(|geometry| Part { instance: index, geometry }));
            bounds.extend(instance.geometries.iter().map(|geometry| instance.world_bounds(geometry)));
        }
        let (bvh, leaves) = Bvh::new(bounds.into_iter());
        let parts = leaves.into_iter().map(|index| parts[index as usize]).collect();
        Scene { instances, parts, bvh, address: OnceLock::new() }
    }

    #[inline(always)]
    pub(super) fn part(&self, leaf: u32) -> Part {
        self.parts[leaf as usize]
    }

    #[inline(always)]
    pub(crate) fn instance(&self, part: Part) -> &Instance {
        &self.instances[part.instance as usize]
    }

    #[inline(always)]
    pub(super) fn geometry(&self, part: Part) -> &Geometry {
        &self.instance(part).geometries[part.geometry as usize]
    }
}

/// Two handles are equal if they share a scene.
impl PartialEq for AccelerationStructure {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

impl fmt::Debug for AccelerationStructure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(scene) => f.debug_struct("AccelerationStructure").field("instances", &scene.instances.len()).finish(),
            None => f.write_str("AccelerationStructure(unbound)"),
        }
    }
}
