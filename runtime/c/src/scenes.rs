//! The geometries and acceleration structures that a C program makes.

use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::{ptr, slice};

use shader_runtime::foreign::scenes::{Scene, scene_of, structure_of};
use shader_runtime::math::{Vec3, mat4, vec4};
use shader_runtime::rays::{AccelerationStructure, Geometry, Instance};

use crate::abi::CGeometryFlag::*;
use crate::abi::CInstanceFlag::*;
use crate::abi::{CEnum, CInstance};
use crate::handles::{handle, non_null};

/// The structure behind a handle, which stays C's.
pub unsafe fn borrowed(structure: *const Scene) -> ManuallyDrop<AccelerationStructure> {
    ManuallyDrop::new(structure_of((!structure.is_null()).then(|| unsafe { Arc::from_raw(structure) })))
}

unsafe fn list<'a, T>(items: *const T, count: usize, what: &str) -> &'a [T] {
    if count == 0 { &[] } else { unsafe { slice::from_raw_parts(non_null(items.as_ref(), what), count) } }
}

/// Whether `flags` has a flag. It panics if it has any that is no `T`.
fn flags_in<T: CEnum>(flags: u32, what: &str) -> impl Fn(T) -> bool + use<T> {
    let unknown = T::ALL.iter().fold(flags, |rest, flag| rest & !flag.value());
    assert!(unknown == 0, "{unknown:#x} is no supported flag of {what}");
    move |flag| flags & flag.value() != 0
}

fn with_flags(geometry: Geometry, flags: u32) -> Geometry {
    let has = flags_in(flags, "a geometry");
    geometry.opaque(has(SR_GEOMETRY_OPAQUE)).no_duplicate_any_hit(has(SR_GEOMETRY_NO_DUPLICATE_ANY_HIT))
}

impl CInstance {
    unsafe fn get(&self) -> Instance {
        let geometries = unsafe { list(self.geometries, self.geometry_count, "list of geometries") };
        let geometries =
            geometries.iter().map(|it| non_null(unsafe { it.cast::<Geometry>().as_ref() }, "geometry").clone());
        let mask = u8::try_from(self.mask)
            .unwrap_or_else(|_| panic!("an instance's mask has 8 bits, so it can't be {}", self.mask));
        let mut instance =
            Instance::new(geometries).custom_index(self.custom_index).mask(mask).hit_group(self.hit_group);
        if let Some([x, y, z]) = unsafe { self.transform.as_ref() } {
            let column = |i: usize| vec4(x[i], y[i], z[i], f32::from(i == 3));
            instance = instance.transform(mat4(column(0), column(1), column(2), column(3)));
        }
        let has = flags_in(self.flags, "an instance");
        assert!(!has(SR_FORCE_OPAQUE) || !has(SR_FORCE_NO_OPAQUE), "an instance is forced to be both opaque and not");
        let setters: [(_, fn(_) -> _); 4] = [
            (SR_FACING_CULL_DISABLE, Instance::facing_cull_disable),
            (SR_FLIP_FACING, Instance::flip_facing),
            (SR_FORCE_OPAQUE, Instance::force_opaque),
            (SR_FORCE_NO_OPAQUE, Instance::force_no_opaque),
        ];
        setters.into_iter().filter(|(flag, _)| has(*flag)).fold(instance, |instance, (_, set)| set(instance))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_geometry_triangles(
    positions: *const [f32; 3],
    position_count: usize,
    indices: *const u32,
    index_count: usize,
    flags: u32,
) -> Option<Box<Geometry>> {
    handle(|| {
        let positions = unsafe { list(positions, position_count, "list of positions") };
        let positions: Vec<Vec3> = positions.iter().copied().map(Into::into).collect();
        with_flags(Geometry::triangles(&positions, unsafe { list(indices, index_count, "list of indices") }), flags)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_geometry_boxes(
    corners: *const [[f32; 3]; 2],
    box_count: usize,
    flags: u32,
) -> Option<Box<Geometry>> {
    handle(|| {
        let boxes = unsafe { list(corners, box_count, "list of corners") };
        with_flags(Geometry::boxes(&Vec::from_iter(boxes.iter().map(|corners| corners.map(Into::into)))), flags)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_acceleration_structure_create(
    instances: *const CInstance,
    count: usize,
) -> *const Scene {
    let made = handle(|| unsafe {
        AccelerationStructure::new(list(instances, count, "list of instances").iter().map(|it| it.get()))
    });
    made.and_then(|structure| scene_of(*structure)).map_or(ptr::null(), Arc::into_raw)
}

#[unsafe(no_mangle)]
extern "C" fn sr_geometry_destroy(_geometry: Option<Box<Geometry>>) {}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_acceleration_structure_destroy(structure: *const Scene) {
    drop(ManuallyDrop::into_inner(unsafe { borrowed(structure) }));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_acceleration_structure_address(structure: *const Scene) -> u64 {
    unsafe { borrowed(structure) }.device_address()
}
