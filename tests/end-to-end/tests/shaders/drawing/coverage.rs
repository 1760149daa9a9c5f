//! Which pixels get a fragment.

use fastrand::Rng;
use shader_runtime::draw::{Cull, Draw, Topology};
use shader_runtime::prelude::*;

use super::{FRAG, VERT, at, counts, cover, floats, vert};

/// The top left half of clip space, counter-clockwise if y points down.
const HALF: [[f32; 4]; 3] = [[-1.0, -1.0, 0.0, 1.0], [-1.0, 1.0, 0.0, 1.0], [1.0, -1.0, 0.0, 1.0]];

#[test]
fn winding_is_as_the_picture_shows_it() {
    let half = |state: fn(Draw) -> Draw| counts([3, 3], |pass| state(pass).draw(VERT, FRAG, &at(HALF)));
    assert_eq!(half(|pass| pass.cull(Cull::Back)), ["110", "100", "000"]);
    assert_eq!(half(|pass| pass.cull(Cull::Back).clockwise()), ["000"; 3]);
    assert_eq!(half(|pass| pass.cull(Cull::FrontAndBack)), ["000"; 3]);
    assert_eq!(half(|pass| pass.cull(Cull::Back).y_up()), ["000"; 3]);
    assert_eq!(half(|pass| pass.cull(Cull::Front).y_up()), ["000", "100", "110"]);
    assert_eq!(half(|pass| pass.viewport([0.0, 3.0], [3.0, -3.0])), ["000", "100", "110"]);
}

#[test]
fn a_centre_on_a_top_or_left_edge_is_inside() {
    let corners = at([[-0.75, -0.75], [-0.75, 0.25], [0.25, -0.75], [0.25, 0.25]].map(|[x, y]| [x, y, 0.0, 1.0]));
    let square = counts([4, 4], |pass| pass.topology(Topology::TriangleStrip).draw(VERT, FRAG, &corners));
    assert_eq!(square, ["1100", "1100", "0000", "0000"]);
}

#[test]
fn a_viewport_and_a_scissor_both_bound_a_triangle() {
    let bounded = |pass: Draw| pass.viewport([1.0, -1.0], [3.0, 4.0]).scissor([0, 1], [3, u32::MAX]);
    let covered = counts([5, 4], |pass| bounded(pass).draw(VERT, FRAG, &cover(0.0, Vec4::splat(1.0))));
    assert_eq!(covered, ["00000", "01100", "01100", "00000"]);
}

#[test]
fn the_largest_index_restarts_a_strip() {
    let row = at([-1.0, -0.5, 0.5, 1.0].map(|x| [x, 0.0, 0.0, 1.0]));
    let lines = |indices: &[u32]| {
        counts([4, 1], |pass| pass.topology(Topology::LineStrip).draw_indexed(VERT, FRAG, &row, indices))
    };
    assert_eq!(lines(&[0, 1, 2, 3]), ["1111"]);
    assert_eq!(lines(&[0, 1, u32::MAX, 1, u32::MAX, 2, 3]), ["1001"]);
}

/// An octahedron around the eye, whose faces are cut in four twice. Some of them always pass behind the eye.
fn sky(rng: &mut Rng) -> (Vec<vert::Input>, Vec<u32>) {
    let mut points = vec![Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z];
    let mut faces: Vec<_> = (0..8).map(|face| [0, 1, 2].map(|axis| axis + 3 * (face >> axis & 1))).collect();
    for _ in 0..2 {
        let mut middle = |a: usize, b: usize| {
            let point = points[a] + points[b];
            points.iter().position(|&known| known == point).unwrap_or_else(|| (points.push(point), points.len() - 1).1)
        };
        let split = |&[a, b, c]: &[usize; 3]| {
            let (ab, bc, ca) = (middle(a, b), middle(b, c), middle(c, a));
            [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
        };
        faces = faces.iter().flat_map(split).collect();
    }
    let axes = [(); 3].map(|()| Vec3::from([(); 3].map(|()| rng.f32() * 2.0 - 1.0)));
    let vertex = |&point: &Vec3| {
        let [x, y, w] = axes.map(|axis| dot(axis, point));
        at([[x, y, 0.5 * w, w]])[0]
    };
    (points.iter().map(vertex).collect(), faces.concat().into_iter().map(|index| index as u32).collect())
}

#[test]
fn a_closed_mesh_around_the_eye_covers_each_pixel_once() {
    for seed in 0..40 {
        let (vertices, indices) = sky(&mut Rng::with_seed(seed));
        let covered = counts([37, 35], |pass| pass.draw_indexed(VERT, FRAG, &vertices, &indices));
        assert!(covered.iter().all(|row| *row == "1".repeat(37)), "seed {seed}: {covered:#?}");
    }
}

#[test]
fn a_huge_triangle_covers_all_and_one_that_is_not_finite_nothing() {
    for size in [1e3, 1e9, 1e30, f32::MAX] {
        let huge = at([[-size, -size, 0.0, 1.0], [0.0, size, 0.0, 1.0], [size, -size, 0.0, 1.0]]);
        assert_eq!(counts([3, 2], |pass| pass.draw(VERT, FRAG, &huge)), ["111"; 2], "{size}");
    }
    for (bad, component) in
        [f32::NAN, f32::INFINITY, f32::NEG_INFINITY].into_iter().flat_map(|bad| (0..4).map(move |at| (bad, at)))
    {
        let mut vertices = [at(HALF), at(HALF)].concat();
        vertices[1].position[component] = bad;
        assert_eq!(counts([3, 2], |pass| pass.draw(VERT, FRAG, &vertices)), ["110", "100"], "{bad} in {component}");
    }
}

#[test]
fn no_position_gets_past_the_scissor() {
    let extremes = [0.0, 1e-42, 1e-30, 0.3, 1.0, 1.0, 1.0, 7e4, 1e12, f32::MAX, f32::INFINITY, f32::NAN];
    for (seed, topology) in (0..).zip([Topology::TriangleFan, Topology::LineStrip, Topology::PointList]) {
        let mut rng = Rng::with_seed(seed);
        let mut number = || rng.choice(extremes).unwrap() * if rng.u8(..3) == 0 { -1.0 } else { 1.0 };
        let (vertices, target) = (at([(); 3000].map(|()| [(); 4].map(|()| number()))), floats([7, 7]));
        Draw::new()
            .color(0, &target)
            .scissor([1, 1], [5, 5])
            .topology(topology)
            .depth_clamp()
            .draw(VERT, FRAG, &vertices);
        let drawn: Vec<_> = super::pixels(&target).filter(|&pixel| target.get::<Vec4>(pixel) != Vec4::ZERO).collect();
        assert!(
            !drawn.is_empty() && drawn.as_flattened().iter().all(|at| (1..6).contains(at)),
            "{topology:?}: {drawn:?}"
        );
    }
}
