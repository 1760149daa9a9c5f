//! Tables over 16 KiB, which are read from text on first use. The build script has their formulas.

use shader_runtime::prelude::*;

mod shader {
    shader_runtime::include_shader!(concat!(env!("OUT_DIR"), "/tables.wgsl"));
}

#[test]
fn a_constant_keeps_every_bit() {
    for (i, vector) in shader::VECTORS.iter().enumerate().skip(1) {
        let expected = [format!("{i}.1"), format!("-{i}e-40"), "-0.0".into()].map(|it| it.parse::<f32>().unwrap());
        assert_eq!([vector.x, vector.y, vector.z].map(f32::to_bits), expected.map(f32::to_bits));
    }
    assert!(shader::HALVES.iter().zip((0..1000).cycle()).all(|(half, i)| half.w.to_f32() == i as f32 + 0.5));
    assert!(shader::ROWS.as_flattened().iter().copied().eq(0..5000));
}

#[test]
fn variables_start_as_their_tables() {
    let mut invocation = shader::Shader::default().invocation();
    for i in [1, 3, 1099] {
        let x = i as f32;
        assert_eq!(invocation.matrix(i), mat2(vec2(x, x + 0.25), Vec2::splat(x + 0.5)));
        assert_eq!(shader::entry(i), shader::Entry { signed: -(i as i32), flag: i % 3 == 0, pair: [i, u32::MAX] });
    }
    assert_eq!(shader::entry(1200), shader::Entry::default());
}
