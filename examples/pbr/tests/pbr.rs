//! Unit tests of a shader, from one helper to the whole entry point.

use shader_runtime::prelude::*;
use std::f32::consts::PI;

mod pbr {
    shader_runtime::include_shader!("shaders/pbr.frag.spv");
}

#[test]
fn the_distribution_peaks_at_the_normal() {
    assert_close!(pbr::d_ggx(1.0, 0.5), 16.0 / PI);
    assert!(pbr::d_ggx(0.9, 0.5) < pbr::d_ggx(1.0, 0.5));
}

#[test]
fn the_projected_microfacets_cover_the_surface_once() {
    let steps = 10_000;
    for roughness in [0.4, 0.7, 1.0] {
        let cosines = (0..steps).map(|step| (step as f32 + 0.5) / steps as f32);
        let sum: f32 = cosines.map(|cosine| pbr::d_ggx(cosine, roughness) * cosine).sum();
        assert_close!(sum * 2.0 * PI / steps as f32, 1.0, abs = 1e-3);
    }
}

#[test]
fn a_metal_reflects_its_own_colour() {
    let mut shader = pbr::Shader::default();
    shader.material.metallic = 1.0;
    let gold = vec3(1.0, 0.77, 0.34);
    assert_close!(shader.invocation().f_schlick(1.0, gold), gold);
}

fn rough_surface(albedo: Vec4) -> pbr::Shader {
    pbr::Shader {
        material: pbr::Material { roughness: 1.0, metallic: 0.0, alpha_cutoff: 0.5 },
        light: pbr::Light { direction: vec3(0.0, 0.0, 1.0), color: Vec3::splat(PI), ambient: Vec3::splat(0.0) },
        albedo: Image::solid([1, 1], Format::R32G32B32A32Sfloat, albedo).sampled(Sampler::trilinear()),
    }
}

const FACING: pbr::Input = pbr::Input { in_normal: vec3(0.0, 0.0, 1.0), in_uv: vec2(0.5, 0.5) };

#[test]
fn a_rough_surface_is_mostly_diffuse() {
    let output = rough_surface(vec4(0.5, 0.25, 0.0, 1.0)).run(FACING).unwrap();
    // 96% of the albedo, and a quarter of the 4% that is mirrored.
    assert_close!(output.out_color, vec4(0.49, 0.25, 0.01, 1.0));
}

#[test]
fn a_transparent_fragment_is_discarded() {
    assert_eq!(rough_surface(vec4(1.0, 1.0, 1.0, 0.25)).run(FACING), None);
}
