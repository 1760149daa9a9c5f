//! What fits a test to the host's code: layouts, passes, and other crates' types.

use shader_runtime::prelude::*;
use shader_runtime::{ComputeShader, assert_layout};

mod passes {
    shader_runtime::include_shader!("shaders/passes.wgsl");
}
mod layouts {
    shader_runtime::include_shader!("shaders/layouts.comp.spv");
}

fn panic_of(test: impl FnOnce() + std::panic::UnwindSafe) -> String {
    *std::panic::catch_unwind(test).unwrap_err().downcast().unwrap()
}

/// What `assert_layout!` says of a `repr(C)` struct with these fields, of which it is told the listed ones.
macro_rules! verdict {
    ($shader:ty, [$($listed:ident),*], $($field:ident: $ty:ty),*) => {{
        #[repr(C)]
        struct Host { $($field: $ty),* }
        let outcome = std::panic::catch_unwind(|| assert_layout!(Host, $shader, [$($listed),*]));
        outcome.err().map_or(String::new(), |message| {
            message.downcast::<String>().unwrap().split_once("`: ").unwrap().1.to_string()
        })
    }};
}

#[test]
fn a_field_of_the_host_may_cover_the_padding_after_it() {
    let exact = verdict!(passes::Config, [size, tint, weights, turn],
        size: u32, gap: [u32; 3], tint: Vec3, other_gap: u32, weights: [Vec4; 2], turn: Mat3x4);
    let covering = verdict!(passes::Config, [size, tint, weights, turn], size: UVec4, tint: Vec4, weights: [f32; 8], turn: [f32; 12]);
    assert_eq!((&*exact, &*covering), ("", ""));
}

#[test]
fn the_first_field_that_differs_is_named() {
    assert_eq!(
        verdict!(passes::Config, [size, tint, weights], size: u32, tint: Vec3, weights: [Vec4; 2]),
        "`tint` is at offset 4, but the shader has it at 16"
    );
    assert_eq!(
        verdict!(passes::Config, [size, tint, weights, turn], size: UVec4, tint: Vec4, weights: [Vec4; 2], turn: Mat3),
        "`turn` has 36 bytes, but in the shader it has 44, or up to 48 with the padding after it"
    );
    assert_eq!(
        verdict!(passes::Particle, [position, hits], position: Vec4, hits: u32),
        "`position` has 16 bytes, but in the shader it has 12"
    );
    assert_eq!(verdict!(passes::Unused, [a, b], a: f32, b: Vec2), "`b` is at offset 4, but the shader has it at 8");
}

#[test]
fn the_size_of_the_whole_counts_too() {
    assert_eq!(
        verdict!(passes::Particle, [position, hits, speed], position: Vec3, hits: u32, speed: f32),
        "it has 20 bytes, but the shader's array has an element every 32"
    );
    assert_eq!(verdict!(passes::Particle, [position, hits, speed], position: Vec3, hits: u32, speed: Vec4), "");
    assert_eq!(verdict!(passes::Config, [size], size: u32), "it has 4 bytes, but the shader's has 108");
}

#[test]
fn one_of_several_layouts_must_match() {
    assert_eq!(verdict!(layouts::Kernel, [taps, scale], taps: [f32; 2], scale: f32), "");
    assert_eq!(verdict!(layouts::Kernel, [taps, scale], taps: [Vec4; 2], scale: f32), "");
    assert_eq!(
        verdict!(layouts::Kernel, [taps, scale], taps: [f32; 2], scale: f64),
        "`scale` has 8 bytes, but in the shader it has 4 (in the nearest of its 2 layouts)"
    );
}

fn particles(count: usize) -> Buffer<[passes::Particle]> {
    Buffer::new(vec![passes::Particle { position: Vec3::ZERO, hits: 0, speed: 0.1 }; count])
}

#[test]
fn passes_are_bound_and_dispatched_in_a_loop() {
    let (particles, counts) = (particles(4), Buffer::<[u32]>::zeroed(16));
    let (mut plan, mut advance) = (passes::plan::Shader::default(), passes::advance::Shader::default());
    for pass in [&mut plan as &mut dyn ComputeShader, &mut advance] {
        pass.bind(0, 1, 0, (&particles).into());
        pass.bind(0, 2, 0, (&counts).into());
        pass.dispatch([1, 1, 1]);
    }
    advance.dispatch_indirect(&plan.counts, 4);
    ComputeShader::dispatch_indirect(&advance, &counts, 4);
    assert_eq!(particles.read().iter().map(|particle| particle.hits).collect::<Vec<_>>(), [3, 3, 2, 2]);
    assert_eq!((plan.local_size(), advance.local_size()), ([1, 1, 1], passes::advance::LOCAL_SIZE));
}

#[test]
fn an_indirect_dispatch_keeps_to_vulkans_rules() {
    let at =
        |offset| panic_of(move || passes::plan::Shader::default().dispatch_indirect(&Buffer::new([0_u32; 4]), offset));
    assert_eq!(at(2), "the offset of an indirect dispatch must be a multiple of 4, but is 2");
    assert_eq!(at(8), "an indirect dispatch reads 12 bytes at offset 8, but the buffer has 16");
    assert!(at(usize::MAX - 3).ends_with("but the buffer has 16"));
}

#[test]
fn structs_are_close_field_by_field() {
    let particle = passes::Particle { position: vec3(0.1 + 0.2, 0.0, 1.0), hits: 1, speed: 2.0 };
    assert_close!(particle, passes::Particle { position: vec3(0.3, 1e-9, 1.0), ..particle });
    assert_close!(Some(vec![particle]), Some([passes::Particle { speed: 2.1, ..particle }]), abs = 0.2);
    let message = panic_of(|| {
        assert_close!([particle], [passes::Particle { position: vec3(0.3, 0.5, 1.0), hits: 2, speed: 2.0 }])
    });
    assert!(
        message.contains("[0].position[1] is 0.0 instead of 0.5") && message.ends_with("[0].hits is 1 instead of 2"),
        "{message}"
    );
    assert!(panic_of(|| assert_close!(None::<passes::Particle>, Some(particle))).ends_with("None instead of a struct"));
}

#[test]
fn vectors_and_matrices_have_constants_and_are_plain_bytes() {
    assert_eq!((Mat3::IDENTITY, DMat2x4::ZERO), (Mat3::identity(), DMat2x4::default()));
    assert_eq!(
        [UVec4::X, UVec4::W, UVec4::ONE, UVec4::ZERO],
        [uvec4(1, 0, 0, 0), uvec4(0, 0, 0, 1), UVec4::splat(1), UVec4::splat(0)]
    );
    let buffer = Buffer::<[f32]>::from_slice(&[Mat2::IDENTITY]);
    assert_eq!((buffer.read(), buffer.to_vec::<Vec2>()), (vec![1.0, 0.0, 0.0, 1.0], vec![Vec2::X, Vec2::Y]));
    assert_eq!(bytemuck::cast::<_, [u16; 2]>(F16Vec2::Y), [0, 0x3c00]);
    let uneven = panic_of(|| drop(Buffer::<[u8]>::zeroed(16).to_vec::<[u32; 3]>()));
    assert_eq!(uneven, "a buffer of 16 bytes is no whole number of `[u32; 3]`, which has 12");
}
