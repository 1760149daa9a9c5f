//! Ray queries. C keeps each in a variable of its own, which it copies and abandons freely.

use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

use shader_runtime::foreign::scenes::{Scene, scene_in, scene_of};
use shader_runtime::generated::{Intersection, RayQuery, acceleration_structure_at};

use crate::abi::CQueryAction::{self, *};
use crate::abi::{CRay, CRayQuery, CSite, Status, Text};
use crate::scenes::borrowed;
use crate::status::guard_quietly;

const _: () = assert!(size_of::<RayQuery>() <= size_of::<[u64; 31]>() && align_of::<RayQuery>() <= align_of::<u64>());

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_query_initialize(
    query: &mut CRayQuery,
    structure: *const Scene,
    ray: &CRay,
    name: Text,
    site: &CSite,
) -> Status {
    guard_quietly(|| unsafe {
        let (mut own, CRay { flags, cull_mask, origin, tmin, direction, tmax }) = (RayQuery::default(), *ray);
        own.initialize(
            &borrowed(structure),
            flags,
            cull_mask,
            origin.into(),
            tmin,
            direction.into(),
            tmax,
            name.get(),
            site.get(),
        );
        // It is never dropped, so it must not count as an owner.
        scene_in(&own).into_iter().for_each(|scene| Arc::decrement_strong_count(Arc::as_ptr(scene)));
        query.state.as_mut_ptr().cast::<RayQuery>().write(own);
        query.is_set = true;
    })
}

/// Vectors and matrices lie in memory as C's do.
unsafe fn give<T>(room: *mut c_void, result: T) {
    unsafe { room.cast::<T>().write(result) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_query(
    query: &mut CRayQuery,
    action: CQueryAction,
    is_committed: bool,
    value: *mut c_void,
    name: Text,
    site: &CSite,
) -> Status {
    guard_quietly(|| unsafe {
        let query = if query.is_set { &mut *query.state.as_mut_ptr().cast() } else { &mut RayQuery::default() };
        let of = if is_committed { Intersection::Committed } else { Intersection::Candidate };
        let (name, site) = (name.get(), site.get());
        match action {
            SR_QUERY_PROCEED => give(value, query.proceed(name, site)),
            SR_QUERY_TERMINATE => query.terminate(name, site),
            SR_QUERY_CONFIRM_INTERSECTION => query.confirm_intersection(name, site),
            SR_QUERY_GENERATE_INTERSECTION => query.generate_intersection(value.cast::<f32>().read(), name, site),
            SR_QUERY_TMIN => give(value, query.tmin(name, site)),
            SR_QUERY_FLAGS => give(value, query.flags(name, site)),
            SR_QUERY_WORLD_RAY_ORIGIN => give(value, query.world_ray_origin(name, site)),
            SR_QUERY_WORLD_RAY_DIRECTION => give(value, query.world_ray_direction(name, site)),
            SR_QUERY_CANDIDATE_AABB_OPAQUE => give(value, query.candidate_aabb_opaque(name, site)),
            SR_QUERY_INTERSECTION_TYPE => give(value, query.intersection_type(of, name, site)),
            SR_QUERY_T => give(value, query.t(of, name, site)),
            SR_QUERY_INSTANCE_CUSTOM_INDEX => give(value, query.instance_custom_index(of, name, site)),
            SR_QUERY_INSTANCE_ID => give(value, query.instance_id(of, name, site)),
            SR_QUERY_INSTANCE_HIT_GROUP => give(value, query.instance_hit_group(of, name, site)),
            SR_QUERY_GEOMETRY_INDEX => give(value, query.geometry_index(of, name, site)),
            SR_QUERY_PRIMITIVE_INDEX => give(value, query.primitive_index(of, name, site)),
            SR_QUERY_OBJECT_RAY_ORIGIN => give(value, query.object_ray_origin(of, name, site)),
            SR_QUERY_OBJECT_RAY_DIRECTION => give(value, query.object_ray_direction(of, name, site)),
            SR_QUERY_OBJECT_TO_WORLD => give(value, query.object_to_world(of, name, site)),
            SR_QUERY_WORLD_TO_OBJECT => give(value, query.world_to_object(of, name, site)),
            SR_QUERY_BARYCENTRICS => give(value, query.barycentrics(of, name, site)),
            SR_QUERY_FRONT_FACE => give(value, query.front_face(of, name, site)),
            SR_QUERY_TRIANGLE_VERTEX_POSITIONS => give(value, query.triangle_vertex_positions(of, name, site)),
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_acceleration_structure_at(
    address: u64,
    structure: &mut *const Scene,
    name: Text,
    site: &CSite,
) -> Status {
    guard_quietly(|| {
        let scene = scene_of(acceleration_structure_at(address, name.get(), site.get()));
        *structure = scene.as_ref().map_or(ptr::null(), Arc::as_ptr);
    })
}
