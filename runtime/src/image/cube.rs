//! Cube maps (Vulkan: "Cube Map Face Selection and Transformations", "Cube Map Edge Handling").

/// For each face, the axis and sign of s, of t and of the major direction.
const FACES: [[(usize, i8); 3]; 6] = [
    [(2, -1), (1, -1), (0, 1)],
    [(2, 1), (1, -1), (0, -1)],
    [(0, 1), (2, 1), (1, 1)],
    [(0, 1), (2, -1), (1, -1)],
    [(0, 1), (1, -1), (2, 1)],
    [(0, -1), (1, -1), (2, -1)],
];

/// The face that a direction points at. In a tie z wins over y, and y over x.
pub(crate) fn face([x, y, z]: [f32; 3]) -> usize {
    if z.abs() >= x.abs() && z.abs() >= y.abs() {
        4 + usize::from(z < 0.0)
    } else if y.abs() >= x.abs() {
        2 + usize::from(y < 0.0)
    } else {
        usize::from(x < 0.0)
    }
}

/// A vector's components along a face's s, t and major direction.
fn on_face(face: usize, vector: [f32; 3]) -> [f32; 3] {
    let [s, t, major] = FACES[face];
    [vector[s.0] * s.1 as f32, vector[t.0] * t.1 as f32, vector[major.0] * major.1 as f32]
}

/// The normalized coordinates of a direction on its face.
pub(crate) fn coordinates(face: usize, direction: [f32; 3]) -> [f32; 3] {
    let [s, t, major] = on_face(face, direction);
    [0.5 * (s / major) + 0.5, 0.5 * (t / major) + 0.5, 0.0]
}

/// The derivative of [`coordinates`], given that of the direction.
pub(crate) fn derivative(direction: [f32; 3], change: [f32; 3]) -> [f32; 3] {
    let face = face(direction);
    let [s, t, major] = on_face(face, direction);
    let [ds, dt, dmajor] = on_face(face, change);
    [0.5 * (ds - s / major * dmajor) / major, 0.5 * (dt - t / major * dmajor) / major, 0.0]
}

/// The face and texel that adjoin `texel`, which lies one step over exactly one edge of `face`.
pub(crate) fn across_edge(face: usize, texel: [i32; 2], side: i32) -> (usize, [i32; 2]) {
    // In half texels from the cube's centre, faces lie at ±side and texel centres within ±(side - 1).
    let [s, t] = texel.map(|i| 2 * i + 1 - side);
    let mut point = [0; 3];
    for ((axis, sign), along) in FACES[face].into_iter().zip([s, t, side - 1]) {
        point[axis] = i32::from(sign) * along;
    }
    let beyond = if s.abs() > side { FACES[face][0].0 } else { FACES[face][1].0 };
    let next = 2 * beyond + usize::from(point[beyond] < 0);
    let [s, t, _] = FACES[next].map(|(axis, sign)| (point[axis] * i32::from(sign) + side - 1) / 2);
    (next, [s, t])
}
