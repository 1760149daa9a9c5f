//! A vertex and a fragment shader together. tests/vulkan-driver compares random scenes with a driver.

mod coverage;
mod inputs;
mod mistakes;
mod targets;
mod tools;

use shader_runtime::draw::Draw;
use shader_runtime::prelude::*;

mod vert {
    shader_runtime::include_shader!("shaders/drawing/plain.vert.spv");
}
mod frag {
    shader_runtime::include_shader!("shaders/drawing/plain.frag.spv");
}

const VERT: &vert::Shader = &vert::Shader {};
const FRAG: &frag::Shader = &frag::Shader {};

/// Vertices of the value 1 at these positions.
fn at<const N: usize>(positions: [[f32; 4]; N]) -> [vert::Input; N] {
    positions.map(|position| vert::Input { position: position.into(), value: Vec4::splat(1.0) })
}

/// A triangle that covers the viewport at one depth, counter-clockwise.
fn cover(depth: f32, value: Vec4) -> [vert::Input; 3] {
    [[-1.0, -1.0], [-1.0, 3.0], [3.0, -1.0]].map(|[x, y]| vert::Input { position: vec4(x, y, depth, 1.0), value })
}

fn floats(size: [u32; 2]) -> Image {
    Image::new(size, Format::R32G32B32A32Sfloat)
}

fn pixels(image: &Image) -> impl Iterator<Item = [u32; 2]> + use<> {
    let [width, height, _] = image.shape().extent(0);
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}

/// How many fragments each pixel gets, as a digit, row by row.
fn counts(size: [u32; 2], draw: impl FnOnce(Draw)) -> Vec<String> {
    let target = Image::new(size, Format::R32Sfloat);
    draw(Draw::new().color(0, &target).blend(0, shader_runtime::draw::Blend::additive()));
    (0..size[1]).map(|y| (0..size[0]).map(|x| target.get::<f32>([x, y]).to_string()).collect()).collect()
}
