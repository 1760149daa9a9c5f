//! The hierarchy against a search of all triangles, and the triangle test where it is hardest.

use super::geometry::Geometry;
use super::instance::Instance;
use super::ray::{Ray, flags};
use super::structure::AccelerationStructure;
use super::traversal::Traversal;
use super::triangle::Shear;
use crate::check::device::{Device, Setting};
use crate::math::*;
use crate::scramble::scramble;

fn point(seed: u32) -> Vec3 {
    let bits = scramble(seed.into());
    vec3(f32::from(bits as u16), f32::from((bits >> 16) as u16), f32::from((bits >> 32) as u16)) / 32768.0 - 1.0
}

fn ray(flags: u32, origin: Vec3, direction: Vec3) -> Ray {
    Ray::new(flags, 0xff, origin, 0.0, direction, f32::INFINITY)
}

/// The primitives that a ray is offered if it commits none, and then the closest opaque one.
fn offered(structure: &AccelerationStructure, ray: Ray) -> (Vec<u32>, Option<u32>) {
    let (scene, mut traversal) = (structure.0.as_ref().unwrap(), Traversal::new(ray));
    let candidates = std::iter::from_fn(|| traversal.next_candidate(scene)).map(|hit| hit.primitive(scene)).collect();
    (candidates, traversal.closest.map(|hit| hit.primitive(scene)))
}

fn of_triangles(positions: &[Vec3], indices: &[u32]) -> AccelerationStructure {
    AccelerationStructure::new([Instance::new([Geometry::triangles(positions, indices)])])
}

#[test]
fn a_walk_meets_each_triangle_on_the_ray_once_in_every_order() {
    // Those of the second scene grow and lie inside each other, which makes the tree deep.
    for scale in [|_| 1.0, |index: u32| 1.1_f32.powi(index as i32 / 3)] {
        let positions: Vec<Vec3> = (0..900).map(|index| point(index) * scale(index)).collect();
        let structure = of_triangles(&positions, &Vec::from_iter(0..900));
        for order in 0..4 {
            let settings = Vec::from_iter((order > 0).then_some(Setting::CandidateOrder(order)));
            let walks = |seed| {
                [flags::NO_OPAQUE, 0].map(|flags| offered(&structure, ray(flags, point(seed) * 2.0, point(!seed))))
            };
            for (seed, [(mut all, _), (_, closest)]) in
                (1000..).zip(Device { settings, lines: None }.run(|| Vec::from_iter((1000..1040).map(walks))).0)
            {
                let shear = Shear::new(ray(0, point(seed) * 2.0, point(!seed)).line);
                let crossings = (0..).zip(positions.as_chunks::<3>().0).filter_map(|(index, corners)| {
                    Some((index, shear.crossing(&corners.map(Into::into), true).filter(|it| it.t > 0.0)?.t))
                });
                let crossings: Vec<(u32, f32)> = crossings.collect();
                all.sort_unstable();
                assert_eq!(all, Vec::from_iter(crossings.iter().map(|it| it.0)));
                assert_eq!(closest, crossings.iter().min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0));
            }
        }
    }
}

#[test]
fn a_ray_through_a_shared_edge_or_vertex_hits_exactly_one_triangle() {
    const SIDE: u32 = 8;
    let quad = |at: u32| [at, at + 1, at + SIDE, at + SIDE, at + 1, at + SIDE + 1];
    let indices: Vec<u32> = (0..SIDE * (SIDE - 1)).filter(|at| at % SIDE != SIDE - 1).flat_map(quad).collect();
    for (roughness, offset) in [(0.0, 0.0), (0.2, 0.0), (0.2, 3000.0)] {
        let position = |at: u32| vec3((at % SIDE) as f32, (at / SIDE) as f32, 0.0) + point(at) * roughness + offset;
        let structure = of_triangles(&Vec::from_iter((0..SIDE * SIDE).map(position)), &indices);
        for at in (SIDE..SIDE * (SIDE - 1)).filter(|at| !matches!(at % SIDE, 0 | 7)) {
            for target in
                [at, at + 1, at + SIDE, at + SIDE - 1].map(|other| mix(position(at), position(other), Vec3::splat(0.5)))
            {
                for direction in [Vec3::Z, -Vec3::Z, vec3(0.25, -0.5, 2.0), point(at) * 0.3 + Vec3::Z] {
                    let origin = target - direction * 4.0;
                    assert_eq!(
                        offered(&structure, ray(flags::NO_OPAQUE, origin, direction)).0.len(),
                        1,
                        "at {target:?}"
                    );
                    assert!(offered(&structure, ray(0, origin, direction)).1.is_some(), "at {target:?}");
                }
            }
        }
    }
}

#[test]
fn boxes_that_are_alike_flat_or_huge_are_all_found() {
    let same = vec![[Vec3::ZERO; 2]; 3000];
    let row = Vec::from_iter((0..3000).map(|at| [vec3(at as f32, 0.0, 0.0), vec3(at as f32 + 1.0, 1.0, 0.0)]));
    let huge = vec![[Vec3::splat(f32::MIN), Vec3::splat(f32::MAX)]; 9];
    for boxes in [same, row, huge, vec![]] {
        let structure = AccelerationStructure::new([Instance::new([Geometry::boxes(&boxes)])]);
        assert_eq!(offered(&structure, ray(0, -Vec3::X, Vec3::X)).0.len(), boxes.len());
    }
}
