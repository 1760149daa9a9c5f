//! The state of a draw, as a test builds it.

use super::assembly::Topology;
use super::blend::Blend;
use super::stencil::Stencil;
use super::vertex_input::{Attribute, VertexBuffer};
use crate::check::Options;
use crate::image::{CompareOp, Image};
use crate::math::Vec4;

/// Which triangles are dropped: a `VkCullModeFlags`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cull {
    /// None.
    #[default]
    None,
    /// Those that face the viewer.
    Front,
    /// Those that face away.
    Back,
    /// All. Lines and points are still drawn.
    FrontAndBack,
}

/// What a draw has been told about one location of the fragment shader's outputs.
#[derive(Clone, Debug)]
pub(super) struct ColorState {
    pub(super) location: u32,
    pub(super) target: Option<Image>,
    pub(super) blend: Option<Blend>,
    pub(super) write_mask: [bool; 4],
}

/// The targets and the fixed state of a graphics pipeline. It draws with any vertex and fragment shader.
///
/// Targets are ordinary images and are never cleared, so draws add up and one pass samples another's. The
/// defaults are Vulkan's: a triangle list, the whole target as the viewport, y down, depth from 0 to 1,
/// counter-clockwise in front, no culling and no blending.
///
/// ```
/// use shader_runtime::draw::{Blend, Cull, Draw};
/// use shader_runtime::prelude::*;
///
/// let color = Image::new([256, 192], Format::R8G8B8A8Srgb);
/// let depth = Image::solid([256, 192], Format::D32Sfloat, 1.0_f32);
/// let pass = Draw::new().color(0, &color).depth(&depth, CompareOp::Less).cull(Cull::Back).blend(0, Blend::alpha());
/// // pass.draw(&vert, &frag, &vertices);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Draw {
    pub(super) colors: Vec<ColorState>,
    pub(super) blend_constant: [f32; 4],
    pub(super) depth: Option<(Image, CompareOp)>,
    pub(super) depth_write: bool,
    pub(super) depth_range: [f32; 2],
    pub(super) depth_clamp: bool,
    pub(super) constant_bias: f32,
    pub(super) slope_bias: f32,
    pub(super) bias_clamp: f32,
    pub(super) stencil: Option<(Image, Stencil)>,
    pub(super) back_stencil: Option<Stencil>,
    /// The corner and the size of each.
    pub(super) viewport: Option<[[f32; 2]; 2]>,
    pub(super) scissor: Option<[[u32; 2]; 2]>,
    pub(super) y_up: bool,
    pub(super) clockwise: bool,
    pub(super) cull: Cull,
    pub(super) topology: Topology,
    pub(super) line_width: f32,
    pub(super) first_instance: u32,
    pub(super) instances: u32,
    pub(super) vertex_buffers: Vec<VertexBuffer>,
    pub(super) options: Option<Options>,
}

impl Default for Draw {
    fn default() -> Self {
        Self::new()
    }
}

impl Draw {
    /// The default state, without any target.
    pub fn new() -> Self {
        Self {
            colors: Vec::new(),
            blend_constant: [0.0; 4],
            depth: None,
            depth_write: true,
            depth_range: [0.0, 1.0],
            depth_clamp: false,
            constant_bias: 0.0,
            slope_bias: 0.0,
            bias_clamp: 0.0,
            stencil: None,
            back_stencil: None,
            viewport: None,
            scissor: None,
            y_up: false,
            clockwise: false,
            cull: Cull::None,
            topology: Topology::TriangleList,
            line_width: 1.0,
            first_instance: 0,
            instances: 1,
            vertex_buffers: Vec::new(),
            options: None,
        }
    }

    fn color_state(&mut self, location: u32) -> &mut ColorState {
        match self.colors.iter().position(|color| color.location == location) {
            Some(known) => &mut self.colors[known],
            None => self.colors.push_mut(ColorState { location, target: None, blend: None, write_mask: [true; 4] }),
        }
    }

    /// Writes the fragment shader's output at `location` to the first level of `target`.
    ///
    /// [`Image::levels`] and [`Image::layer`] pick another level or a layer. Among the layers of a view, or the
    /// slices of a 3D image, `gl_Layer` picks.
    pub fn color(mut self, location: u32, target: &Image) -> Self {
        self.color_state(location).target = Some(target.clone());
        self
    }

    /// Combines the output at `location` with what its target holds.
    pub fn blend(mut self, location: u32, blend: Blend) -> Self {
        self.color_state(location).blend = Some(blend);
        self
    }

    /// The colour of the `Constant` blend factors. It is zero by default.
    pub fn blend_constant(mut self, color: Vec4) -> Self {
        self.blend_constant = color.into();
        self
    }

    /// Says which of red, green, blue and alpha are written in the target at `location`.
    pub fn write_mask(mut self, location: u32, components: [bool; 4]) -> Self {
        self.color_state(location).write_mask = components;
        self
    }

    /// Keeps a fragment only if its depth compares so with that in `target`, which it then replaces.
    pub fn depth(mut self, target: &Image, compare: CompareOp) -> Self {
        self.depth = Some((target.clone(), compare));
        self
    }

    /// With `false`, the depth is only tested.
    pub fn depth_write(mut self, write: bool) -> Self {
        self.depth_write = write;
        self
    }

    /// The depths of the near and the far plane, each from 0 to 1.
    pub fn depth_range(mut self, near: f32, far: f32) -> Self {
        self.depth_range = [near, far];
        self
    }

    /// Clamps depths to their range, in place of clipping at the near and the far plane.
    pub fn depth_clamp(mut self) -> Self {
        self.depth_clamp = true;
        self
    }

    /// Adds to the depth of each triangle: `constant` times the least step of the target's format, and `slope`
    /// times the most by which the depth changes from one pixel to the next.
    pub fn depth_bias(mut self, constant: f32, slope: f32) -> Self {
        (self.constant_bias, self.slope_bias) = (constant, slope);
        self
    }

    /// The most that the bias may be, or if it is negative the least. Zero is no limit.
    pub fn depth_bias_clamp(mut self, limit: f32) -> Self {
        self.bias_clamp = limit;
        self
    }

    /// Tests and changes the stencil of `target`, which may be the depth's too.
    pub fn stencil(mut self, target: &Image, stencil: Stencil) -> Self {
        self.stencil = Some((target.clone(), stencil));
        self
    }

    /// Gives the triangles that face away a stencil test of their own.
    pub fn back_stencil(mut self, stencil: Stencil) -> Self {
        self.back_stencil = Some(stencil);
        self
    }

    /// The rectangle of pixels that clip space maps to. A negative height flips y, as in Vulkan.
    ///
    /// A draw without any target needs one.
    pub fn viewport(mut self, corner: [f32; 2], size: [f32; 2]) -> Self {
        self.viewport = Some([corner, size]);
        self
    }

    /// Draws only in this rectangle of pixels.
    pub fn scissor(mut self, corner: [u32; 2], size: [u32; 2]) -> Self {
        self.scissor = Some([corner, size]);
        self
    }

    /// Has y point up in clip space, as in WebGPU and Direct3D. Winding is still as the picture shows it, and
    /// `gl_FragCoord.y` still counts from the top.
    pub fn y_up(mut self) -> Self {
        self.y_up = true;
        self
    }

    /// Makes the triangles that the picture shows clockwise those that face the viewer.
    pub fn clockwise(mut self) -> Self {
        self.clockwise = true;
        self
    }

    /// Drops triangles by the way that they face.
    pub fn cull(mut self, cull: Cull) -> Self {
        self.cull = cull;
        self
    }

    /// How vertices make primitives. In a strip or a fan, the index `u32::MAX` starts a new one.
    pub fn topology(mut self, topology: Topology) -> Self {
        self.topology = topology;
        self
    }

    /// The width of lines in pixels. It is 1 by default.
    pub fn line_width(mut self, width: f32) -> Self {
        self.line_width = width;
        self
    }

    /// Draws everything so many times, each with the next `gl_InstanceIndex`.
    pub fn instances(mut self, count: u32) -> Self {
        self.instances = count;
        self
    }

    /// The `gl_InstanceIndex` of the first instance.
    pub fn first_instance(mut self, index: u32) -> Self {
        self.first_instance = index;
        self
    }

    /// Feeds the vertex shader's input at `location` with the value at `gl_InstanceIndex`.
    pub fn per_instance<T: Attribute>(self, location: u32, values: &[T]) -> Self {
        self.vertex_buffer(VertexBuffer::of_values(location, values).per_instance())
    }

    /// Feeds the vertex shader's inputs at the buffer's locations, in place of typed vertices and earlier buffers.
    pub fn vertex_buffer(mut self, buffer: VertexBuffer) -> Self {
        self.vertex_buffers.push(buffer);
        self
    }

    /// Runs both shaders with these options, and not with the thread's [current](Options::current) ones.
    pub fn options(mut self, options: &Options) -> Self {
        self.options = Some(options.clone());
        self
    }
}
