//! Four bugs that a desktop GPU hides. Each shader has a constant `FIXED` that mends it.

use shader_runtime::{assert_portable, prelude::*};

/// Each invocation reads what its neighbour wrote, with no barrier between. That gives the right
/// picture wherever the two happen to run in lockstep. The check is on by default.
#[test]
fn a_missing_barrier() {
    mod broken {
        shader_runtime::include_shader!("shaders/blur.comp.spv");
    }
    mod fixed {
        shader_runtime::include_shader!("shaders/blur.comp.spv", spec(FIXED = true));
    }
    let row = || Buffer::new((0..64).map(|x| x as f32).collect::<Vec<_>>());

    let fault = catch(|| broken::Shader { row: row().cast() }.dispatch([1, 1, 1])).unwrap_err();
    assert_eq!((fault.check(), fault.variable(), fault.line()), (Check::WorkgroupRace, Some("tile"), Some(11)));

    let shader = fixed::Shader { row: row().cast() };
    shader.dispatch([1, 1, 1]);
    assert_eq!(shader.row.read().texels[..3], [0.0, 0.5, 1.5]);
}

/// At the centre of a perfect mirror's highlight, GGX is 0 / 0. On screen that is one black pixel,
/// until bloom spreads it. `checks(nan)` stops at the division.
#[test]
fn a_nan_at_roughness_zero() {
    mod broken {
        shader_runtime::include_shader!("shaders/specular.frag.spv", checks(nan));
    }
    mod fixed {
        shader_runtime::include_shader!("shaders/specular.frag.spv", checks(nan), spec(FIXED = true));
    }

    let fault = catch(|| broken::d_ggx(1.0, 0.0)).unwrap_err();
    assert_eq!(fault.summary(), "specular.frag:10: NaN or infinity in `D`: `0.0 / 0.0` gives NaN");

    let mirror = fixed::Shader { material: fixed::Material { roughness: 0.0 } };
    assert!(mirror.run(fixed::Input { ndot_h: 1.0 }).unwrap().highlight > 1000.0);
}

/// A range of 300 fits `mediump`, but the square inside `length` doesn't. Desktop GPUs ignore
/// `mediump`, so only phones turn the scene to fog. `relaxed_precision` computes as they do.
#[test]
fn a_mediump_overflow() {
    mod desktop {
        shader_runtime::include_shader!("shaders/fog.frag.spv");
    }
    mod phone {
        shader_runtime::include_shader!("shaders/fog.frag.spv", relaxed_precision);
    }
    mod fixed {
        shader_runtime::include_shader!("shaders/fog.frag.spv", relaxed_precision, checks(nan), spec(FIXED = true));
    }
    let to_camera = vec3(0.0, 0.0, 300.0);

    assert_close!(desktop::Shader::default().run(desktop::Input { to_camera }).unwrap().fog, 0.3);
    assert_close!(phone::Shader::default().run(phone::Input { to_camera }).unwrap().fog, 1.0);
    assert_close!(fixed::Shader::default().run(fixed::Input { to_camera }).unwrap().fog, 0.3, abs = 1e-3);
}

/// A GPU multiplies by a rounded reciprocal, so 21 / 7 may be 2.9999998, and the sprite comes from the
/// wrong row. No operation is at fault, so no check finds it. Only trying other devices does.
#[test]
fn the_floor_of_a_quotient() {
    mod broken {
        shader_runtime::include_shader!("shaders/sprite.frag.spv", pedantic);
    }
    mod fixed {
        shader_runtime::include_shader!("shaders/sprite.frag.spv", pedantic, spec(FIXED = true));
    }
    let test = || assert_eq!(broken::sheet_cell(21.0, 7.0), vec2(0.0, 3.0));

    test();
    let report = std::panic::catch_unwind(|| assert_portable(test)).unwrap_err();
    assert!(report.downcast::<String>().unwrap().contains("at sprite.frag:7"));

    assert_portable(|| assert_eq!(fixed::sheet_cell(21.0, 7.0), vec2(0.0, 3.0)));
}
