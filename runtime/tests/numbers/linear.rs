//! Vectors, matrices and geometry.

use shader_runtime::prelude::*;

fn sample() -> Mat4 {
    [[2.0, 1.0, 0.0, 3.0], [1.0, -3.0, 2.0, 1.0], [0.0, 4.0, 1.0, -2.0], [5.0, 1.0, 2.0, 2.0]].into()
}

#[test]
fn products_follow_the_shapes() {
    let m = mat2x3(vec3(1.0, 2.0, 3.0), vec3(4.0, 5.0, 6.0));
    assert_eq!(m * vec2(1.0, 10.0), vec3(41.0, 52.0, 63.0));
    assert_eq!(vec3(1.0, 0.0, 10.0) * m, vec2(31.0, 64.0));
    assert_eq!(transpose(m) * m, mat2(vec2(14.0, 32.0), vec2(32.0, 77.0)));
    assert_eq!(outer_product(m[0], vec2(1.0, 2.0)), mat2x3(m[0], 2.0 * m[0]));
    assert_eq!(<[[f32; 3]; 2]>::from(m * 2.0 - m), [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
}

#[test]
fn inverses_invert() {
    let m4 = sample();
    let m3 = mat3(m4[0].xyz(), m4[1].xyz(), m4[2].xyz());
    let m2 = mat2(m4[0].xz(), m4[1].xz());
    assert_close!(m4 * inverse(m4), Mat4::identity());
    assert_close!(m3 * inverse(m3), Mat3::identity());
    assert_close!(m2 * inverse(m2), Mat2::identity());
    assert_eq!((determinant(m2), determinant(m3), determinant(m4)), (4.0, -23.0, 101.0));
}

#[test]
fn light_bends_and_bounces() {
    let (incident, up) = (normalize(vec2(1.0, -1.0)), vec2(0.0, 1.0));
    assert_close!(reflect(incident, up), normalize(vec2(1.0, 1.0)));
    assert_close!(refract(incident, up, 0.5).x, incident.x * 0.5);
    assert_eq!(refract(incident, up, 1.5), Vec2::splat(0.0));
    assert_eq!(face_forward(up, -incident, up), -up);
    assert_eq!(cross(vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0)), vec3(0.0, 0.0, 1.0));
    assert_eq!((length(-1e30_f32), normalize(-3.0), distance(vec2(3.0, 5.0), up)), (1e30, -1.0, 5.0));
}

#[cfg(feature = "glam033")]
#[test]
fn the_glam_that_bevy_uses_agrees() {
    let v = vec4(1.0, 2.0, 3.0, 4.0);
    assert_eq!(Vec4::from(glam033::Mat4::from(sample()) * glam033::Vec4::from(v)), sample() * v);
}

#[cfg(feature = "glam034")]
#[test]
fn glam_agrees() {
    let v = vec4(1.0, 2.0, 3.0, 4.0);
    assert_eq!(Vec4::from(glam::Mat4::from(sample()) * glam::Vec4::from(v)), sample() * v);
    assert_eq!(Mat4::from(glam::Mat4::from(sample())), sample());
    assert_eq!(glam::U8Vec2::from(u8vec2(1, 2)), glam::u8vec2(1, 2));
}

#[cfg(feature = "mint")]
#[test]
fn mint_keeps_columns() {
    let m = mat2x3(vec3(1.0, 2.0, 3.0), vec3(4.0, 5.0, 6.0));
    let theirs = mint::ColumnMatrix3x2::from(m);
    assert_eq!((Vec3::from(theirs.y), Mat2x3::from(theirs)), (m[1], m));
}
