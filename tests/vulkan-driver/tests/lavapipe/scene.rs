//! Random vertices and states for scene.vert, each for the runtime and for the driver.

use fastrand::Rng;
use shader_runtime::draw::*;
use shader_runtime::prelude::*;
use vulkan_driver::{Color, Drawing, vk};

use crate::to_vk;

mod vert {
    shader_runtime::include_shader!("shaders/scene.vert.spv");
}

pub const SIZE: [u32; 2] = [45, 38];
const VERTICES: u32 = 24;
const INSTANCES: u32 = 5;

/// Where vertices lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Places {
    /// On the sub-pixel grid within the viewport, and often on the centres and corners of pixels.
    OnGrid,
    /// The same, all at one of a few depths in each primitive.
    Level,
    /// Anywhere, also behind the eye and outside the clip and cull distances.
    Anywhere,
}

pub struct Scene {
    pub ours: Draw,
    pub theirs: Drawing,
    pub colors: Vec<Image>,
    pub topology: Topology,
    pub places: Places,
}

fn bytes(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}

/// A choice, and its number in Vulkan, which is its place in the list.
pub fn numbered<T: Copy>(rng: &mut Rng, all: &[T]) -> (T, i32) {
    let index = rng.usize(..all.len());
    (all[index], index as i32)
}

impl Scene {
    pub fn new(rng: &mut Rng, topology: Topology, places: Places) -> Self {
        let mut theirs = Drawing::new(include_bytes!("../../shaders/scene.vert.spv"), SIZE, vk::Format::UNDEFINED, 0);
        theirs.colors.clear();
        theirs.assembly.topology = vk::PrimitiveTopology::from_raw(topology as i32);
        let mut scene = Scene { ours: Draw::new().topology(topology), theirs, colors: Vec::new(), topology, places };
        scene.rasterization(rng);
        scene.vertices(rng, places);
        scene.call(rng, places);
        scene
    }

    pub fn has_lines(&self) -> bool {
        matches!(self.topology, Topology::LineList | Topology::LineStrip)
    }

    pub fn change(&mut self, change: impl FnOnce(Draw) -> Draw) {
        self.ours = change(self.ours.clone());
    }

    fn rasterization(&mut self, rng: &mut Rng) {
        // With sides that are powers of two, the viewport transform is exact.
        let (corner, size) =
            ([rng.i8(-4..8), rng.i8(-4..8)].map(f32::from), [(); 2].map(|()| [32.0, 64.0][rng.usize(..2)]));
        let [min_depth, max_depth] = rng.choice([[0.0, 1.0], [0.0, 1.0], [1.0, 0.0], [0.25, 0.75]]).unwrap();
        self.change(|draw| draw.viewport(corner, size).depth_range(min_depth, max_depth));
        let ([x, y], [width, height]) = (corner, size);
        self.theirs.viewport = vk::Viewport { x, y, width, height, min_depth, max_depth };
        if rng.bool() {
            self.change(Draw::y_up);
            self.theirs.viewport = self.theirs.viewport.y(y + height).height(-height);
        }
        if rng.u8(..4) == 0 {
            let [x, y, width, height] = [rng.u32(..9), rng.u32(..9), rng.u32(10..36), rng.u32(10..30)];
            self.change(|draw| draw.scissor([x, y], [width, height]));
            self.theirs.scissor = vk::Rect2D {
                offset: vk::Offset2D { x: x as i32, y: y as i32 },
                extent: vk::Extent2D { width, height },
            };
        }
        let (cull, number) =
            if rng.bool() { (Cull::None, 0) } else { numbered(rng, &[Cull::None, Cull::Front, Cull::Back]) };
        let width = rng.choice([1.0, 1.0, 2.0, 3.5]).unwrap();
        self.change(|draw| draw.cull(cull).line_width(width));
        let state = self.theirs.rasterization.cull_mode(vk::CullModeFlags::from_raw(number as u32));
        self.theirs.rasterization = state.line_width(width);
        if rng.bool() {
            self.change(Draw::clockwise);
            self.theirs.rasterization.front_face = vk::FrontFace::CLOCKWISE;
        }
    }

    fn vertices(&mut self, rng: &mut Rng, places: Places) {
        let vk::Viewport { width, height, .. } = self.theirs.viewport;
        let formats =
            [Format::R32G32B32A32Sfloat, Format::R16G16B16A16Sfloat, Format::R8G8B8A8Unorm, Format::R16G16Snorm];
        let format = rng.choice(formats).unwrap();
        let (stride, mut level) = (44 + 4 * rng.usize(..3), 0.0);
        let mut vertices = Vec::new();
        for index in 0..VERTICES {
            // Instances are shifted by up to an eighth of the viewport.
            let mut on_grid = |side: f32| {
                let steps = side.abs() as i32 * rng.choice([1, 1, 128]).unwrap();
                rng.i32(-steps * 3 / 4..=steps * 3 / 4) as f32 / steps as f32
            };
            let (x, y) = (on_grid(width), on_grid(height));
            level = if index % 3 == 0 { f32::from(rng.u8(1..4)) / 4.0 } else { level };
            let (z, w) =
                (if places == Places::Level { level } else { rng.f32() }, rng.choice([0.5, 1.0, 2.0, 4.0]).unwrap());
            let mut floats = [x * w, y * w, z * w, w, f32::from(rng.u8(4..40)) / 4.0, 1.0, 1.0];
            if places == Places::Anywhere {
                let mut within = |low: f32, high: f32| low + rng.f32() * (high - low);
                let [x, y, z, w] = [within(-2.0, 2.0), within(-2.0, 2.0), within(-0.4, 1.6), within(-0.5, 3.0)];
                floats = [x, y, z, w, floats[4], within(-0.3, 1.0), within(-0.6, 1.0)];
            }
            let color = Vec4::from([(); 4].map(|()| rng.f32() * 1.5 - 0.25));
            vertices.extend([bytes(&floats), Image::solid([1, 1], format, color).to_bytes()].concat());
            vertices.resize((index as usize + 1) * stride, 0);
        }
        let shift = |_| vec2(f32::from(rng.i8(-8..=8)), f32::from(rng.i8(-8..=8))) / 32.0;
        let shifts: Vec<_> = (0..INSTANCES).map(shift).collect();

        let attributes = [(0, Format::R32G32B32A32Sfloat, 0), (1, format, 28), (2, Format::R32G32B32Sfloat, 16)];
        let buffer =
            attributes.iter().fold(VertexBuffer::new(&vertices, stride), |all, it| all.attribute(it.0, it.1, it.2));
        self.change(|draw| draw.vertex_buffer(buffer).per_instance(3, &shifts));
        let attribute = |binding, (location, format, offset): (u32, Format, usize)| {
            vk::VertexInputAttributeDescription { location, binding, format: to_vk(format), offset: offset as u32 }
        };
        self.theirs.attributes = attributes.map(|it| attribute(0, it)).into();
        self.theirs.attributes.push(attribute(1, (3, Format::R32G32Sfloat, 0)));
        let binding = vk::VertexInputBindingDescription::default();
        let shifts = shifts.iter().flat_map(|shift| bytes(&[shift.x, shift.y])).collect();
        self.theirs.buffers = vec![
            (binding.stride(stride as u32), vertices),
            (binding.binding(1).stride(8).input_rate(vk::VertexInputRate::INSTANCE), shifts),
        ];
    }

    fn call(&mut self, rng: &mut Rng, places: Places) {
        let (first, count, offset) = (rng.u32(..3), rng.u32(1..=3), 3 * rng.u32(..3));
        self.change(|draw| draw.first_instance(first).instances(count));
        let call = self.theirs.call.first_instance(first).instance_count(count).vertex_offset(offset as i32);
        self.theirs.call = call.index_count(rng.u32(9..=VERTICES - offset));
        if places != Places::Level && rng.bool() {
            let restarts =
                matches!(self.topology, Topology::LineStrip | Topology::TriangleStrip | Topology::TriangleFan);
            let index = |_| if restarts && rng.u8(..6) == 0 { u32::MAX } else { rng.u32(..VERTICES - offset) };
            self.theirs.indices = Some((0..self.theirs.call.index_count).map(index).collect());
            self.theirs.assembly.primitive_restart_enable = restarts.into();
        }
    }

    /// Adds a target at the next location.
    pub fn color(&mut self, image: Image, blend: vk::PipelineColorBlendAttachmentState) {
        let location = self.colors.len() as u32;
        self.change(|draw| draw.color(location, &image));
        self.theirs.colors.push(Color { format: to_vk(image.format()), bytes: image.to_bytes(), blend });
        self.colors.push(image);
    }

    pub fn draw_ours(&self, fragment: &impl FragmentShader) {
        let (vertex, vk::DrawIndexedIndirectCommand { index_count, vertex_offset, .. }) =
            (vert::Shader {}, self.theirs.call);
        match &self.theirs.indices {
            Some(indices) => self.ours.draw_buffers_indexed(&vertex, fragment, indices, vertex_offset),
            None => self.ours.draw_buffers(&vertex, fragment, vertex_offset as u32..vertex_offset as u32 + index_count),
        }
    }
}
