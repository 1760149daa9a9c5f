//! WGSL source goes straight into the macro, so this needs no tool but cargo.

use shader_runtime::prelude::*;
use shader_runtime::{ComputeShader, assert_layout};

mod histogram {
    shader_runtime::include_shader!("shaders/histogram.wgsl");
}
mod fixed {
    shader_runtime::include_shader!("shaders/histogram.wgsl", define(FIXED), spec(GROUP_SIZE = 2));
}

/// What the application uploads.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Settings {
    pixel_count: u32,
    padding: [u32; 3],
    tint: Vec3,
    brightest: f32,
}

fn bins_of(shader: &mut dyn ComputeShader, greys: &[f32]) -> Vec<u32> {
    let pixel_count = greys.len() as u32;
    let settings = Settings { pixel_count, padding: [0; 3], tint: Vec3::ONE, brightest: 1.0 };
    let pixels: Vec<Vec4> = greys.iter().copied().map(Vec4::splat).collect();
    let buffers: [Buffer<[u8]>; 3] =
        [Buffer::from_slice(&[settings]), Buffer::from_slice(&pixels), Buffer::zeroed(4 * histogram::BINS as usize)];
    for (buffer, binding) in buffers.iter().zip(0..) {
        shader.bind(0, binding, 0, buffer.into());
    }
    shader.dispatch([pixel_count.div_ceil(shader.local_size()[0]), 1, 1]);
    buffers[2].to_vec()
}

#[test]
fn an_imported_function_is_a_rust_function() {
    assert_close!(histogram::luminance(Vec3::Y), 0.7152);
}

#[test]
fn the_host_has_the_layout_of_the_shader() {
    assert_layout!(Settings, histogram::Settings, [pixel_count, tint, brightest]);
}

#[test]
fn a_bright_pixel_is_a_fault_at_the_line_of_the_imported_file() {
    let fault = catch(|| bins_of(&mut histogram::Shader::default(), &[0.1, 4.0])).unwrap_err();
    assert!(fault.to_string().starts_with("exposure.wgsl:19: index out of bounds"), "{fault}");
}

#[test]
fn the_fix_counts_it_in_the_last_bin() {
    assert_eq!(fixed::LOCAL_SIZE, [2, 1, 1]);
    assert_eq!(bins_of(&mut fixed::Shader::default(), &[0.1, 0.3, 4.0]), [1, 0, 1, 0, 0, 0, 0, 1]);
}
