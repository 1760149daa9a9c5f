//! Graphics pipelines, with their targets and their one draw call.

use ash::vk;

use crate::resources::Bound;
use crate::{Error, Job, Texture};

/// All of a draw but its fragment shader and its descriptors.
#[derive(Clone, Default)]
pub struct Drawing {
    /// The module of the vertex shader `main`.
    pub vertex: &'static [u8],
    /// The width and the height of the targets.
    pub size: [u32; 2],
    /// The targets, by location.
    pub colors: Vec<Color>,
    /// The format of the depth and stencil target, and what it is cleared to before each draw.
    pub depth_stencil: Option<(vk::Format, vk::ClearDepthStencilValue)>,
    /// The viewport.
    pub viewport: vk::Viewport,
    /// The scissor.
    pub scissor: vk::Rect2D,
    /// The topology, and primitive restart.
    pub assembly: vk::PipelineInputAssemblyStateCreateInfo<'static>,
    /// Culling, depth bias and the like.
    pub rasterization: vk::PipelineRasterizationStateCreateInfo<'static>,
    /// The depth and stencil tests.
    pub tests: vk::PipelineDepthStencilStateCreateInfo<'static>,
    /// For the constant blend factors.
    pub blend_constant: [f32; 4],
    /// The vertex buffers, whose bindings count from 0.
    pub buffers: Vec<(vk::VertexInputBindingDescription, Vec<u8>)>,
    /// The attributes in them.
    pub attributes: Vec<vk::VertexInputAttributeDescription>,
    /// The indices, if the call has any.
    pub indices: Option<Vec<u32>>,
    /// The call. Without indices, its count and its offset are of vertices.
    pub call: vk::DrawIndexedIndirectCommand,
}

/// A colour target.
#[derive(Clone)]
pub struct Color {
    /// Its format.
    pub format: vk::Format,
    /// What it holds at first.
    pub bytes: Vec<u8>,
    /// Its blend and its write mask.
    pub blend: vk::PipelineColorBlendAttachmentState,
}

impl Drawing {
    /// A list of triangles with the default state, to one target of zeros that has `texel_bytes` in each pixel.
    pub fn new(
        vertex: &'static [u8],
        size @ [width, height]: [u32; 2],
        format: vk::Format,
        texel_bytes: usize,
    ) -> Self {
        let blend = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
        Self {
            vertex,
            size,
            colors: vec![Color { format, bytes: vec![0; texel_bytes * width as usize * height as usize], blend }],
            viewport: vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0),
            scissor: vk::Extent2D { width, height }.into(),
            assembly: vk::PipelineInputAssemblyStateCreateInfo::default()
                .topology(vk::PrimitiveTopology::TRIANGLE_LIST),
            rasterization: vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0),
            call: vk::DrawIndexedIndirectCommand::default().index_count(3).instance_count(1),
            ..Self::default()
        }
    }

    /// It shades every pixel once, into four floats.
    pub(crate) fn covering(size: [u32; 2]) -> Self {
        Self::new(include_bytes!("../shaders/cover.vert.spv"), size, vk::Format::R32G32B32A32_SFLOAT, 16)
    }
}

/// A [`Drawing`] on the device.
pub(crate) struct Target {
    drawing: Drawing,
    /// The colours, and then the depth and stencil.
    images: Vec<Bound>,
    pass: vk::RenderPass,
    framebuffer: vk::Framebuffer,
    buffers: Vec<vk::Buffer>,
    indices: Option<vk::Buffer>,
}

impl Job<'_> {
    pub(crate) fn target(&mut self, drawing: Drawing) -> Result<Target, Error> {
        use vk::{AttachmentLoadOp as Load, ImageAspectFlags as Aspect, ImageUsageFlags as Usage};
        let (device, layout, [width, height]) = (&self.driver.device, vk::ImageLayout::GENERAL, drawing.size);
        let colors = drawing
            .colors
            .iter()
            .map(|it| (it.format, it.bytes.clone(), Aspect::COLOR, Usage::COLOR_ATTACHMENT, Load::LOAD));
        let blank = || vec![0; 4 * width as usize * height as usize];
        let depth = drawing
            .depth_stencil
            .map(|(format, _)| (format, blank(), Aspect::DEPTH, Usage::DEPTH_STENCIL_ATTACHMENT, Load::CLEAR));
        let (mut images, mut attachments) = (Vec::new(), Vec::new());
        for (format, bytes, aspect, usage, load) in colors.chain(depth) {
            let range = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
            let (view, extent, levels) = (vk::ImageViewType::TYPE_2D, [width, height, 1], vec![bytes]);
            let texture = Texture { view, format, extent, layers: 1, levels, range: Some(range), ..Texture::default() };
            images.push(self.image(&texture, vk::DescriptorType::INPUT_ATTACHMENT, usage)?);
            let attachment = vk::AttachmentDescription::default().format(format).samples(vk::SampleCountFlags::TYPE_1);
            attachments
                .push(attachment.load_op(load).stencil_load_op(load).initial_layout(layout).final_layout(layout));
        }
        let references: Vec<_> =
            (0..images.len() as u32).map(|attachment| vk::AttachmentReference { attachment, layout }).collect();
        let (colors, depth) = references.split_at(drawing.colors.len());
        let subpass = vk::SubpassDescription::default().color_attachments(colors);
        let subpasses = [depth.iter().fold(subpass, vk::SubpassDescription::depth_stencil_attachment)];
        let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
        let pass = self.own(unsafe { device.create_render_pass(&info, None) }?, ash::Device::destroy_render_pass);
        let views: Vec<_> = images.iter().map(|image| image.image_info.image_view).collect();
        let info = vk::FramebufferCreateInfo::default().render_pass(pass).attachments(&views).layers(1);
        let framebuffer = unsafe { device.create_framebuffer(&info.width(width).height(height), None) }?;
        let framebuffer = self.own(framebuffer, ash::Device::destroy_framebuffer);

        let mut upload = |bytes: &[u8]| self.buffer(bytes).map(|buffer| buffer.handle);
        let buffers = drawing.buffers.iter().map(|(_, bytes)| upload(bytes)).collect::<Result<_, _>>()?;
        let indices =
            drawing.indices.as_ref().map(|all| upload(&Vec::from_iter(all.iter().flat_map(|it| it.to_le_bytes()))));
        Ok(Target { images, pass, framebuffer, buffers, indices: indices.transpose()?, drawing })
    }

    pub(crate) fn graphics_pipeline(
        &mut self,
        fragment: vk::PipelineShaderStageCreateInfo,
        Target { drawing, pass, .. }: &Target,
    ) -> Result<vk::Pipeline, Error> {
        let stages = [self.stage(drawing.vertex, vk::ShaderStageFlags::VERTEX)?.name(c"main"), fragment];
        let bindings: Vec<_> = drawing.buffers.iter().map(|(binding, _)| *binding).collect();
        let inputs = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&drawing.attributes);
        let (viewports, scissors) = ([drawing.viewport], [drawing.scissor]);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let blends: Vec<_> = drawing.colors.iter().map(|color| color.blend).collect();
        let blend = vk::PipelineColorBlendStateCreateInfo::default()
            .attachments(&blends)
            .blend_constants(drawing.blend_constant);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&inputs)
            .input_assembly_state(&drawing.assembly)
            .viewport_state(&viewport)
            .rasterization_state(&drawing.rasterization)
            .multisample_state(&samples)
            .depth_stencil_state(&drawing.tests)
            .color_blend_state(&blend)
            .layout(self.layout)
            .render_pass(*pass);
        let pipelines = unsafe { self.driver.device.create_graphics_pipelines(Default::default(), &[info], None) };
        Ok(pipelines.map_err(|(_, error)| error)?[0])
    }

    fn drawn(&self) -> Result<&Target, Error> {
        Ok(self.target.as_ref().ok_or("the job has no target")?)
    }

    /// Draws, and waits for it.
    pub fn draw(&self) -> Result<(), Error> {
        let (device, target @ Target { drawing, .. }) = (&self.driver.device, self.drawn()?);
        let depth_stencil = drawing.depth_stencil.unwrap_or_default().1;
        let (clears, [width, height]) = (vec![vk::ClearValue { depth_stencil }; target.images.len()], drawing.size);
        let info = vk::RenderPassBeginInfo::default().render_pass(target.pass).framebuffer(target.framebuffer);
        let info = info.render_area(vk::Extent2D { width, height }.into()).clear_values(&clears);
        let vk::DrawIndexedIndirectCommand { index_count, instance_count, vertex_offset, first_instance, .. } =
            drawing.call;
        self.submit(|commands| unsafe {
            device.cmd_begin_render_pass(commands, &info, vk::SubpassContents::INLINE);
            self.bind(commands, vk::PipelineBindPoint::GRAPHICS);
            for (binding, &buffer) in (0..).zip(&target.buffers) {
                device.cmd_bind_vertex_buffers(commands, binding, &[buffer], &[0]);
            }
            if let Some(indices) = target.indices {
                device.cmd_bind_index_buffer(commands, indices, 0, vk::IndexType::UINT32);
                device.cmd_draw_indexed(commands, index_count, instance_count, 0, vertex_offset, first_instance);
            } else {
                device.cmd_draw(commands, index_count, instance_count, vertex_offset as u32, first_instance);
            }
            device.cmd_end_render_pass(commands);
        })
    }

    /// The bytes of the target at a location, row by row.
    pub fn read_target(&self, location: usize) -> Result<Vec<u8>, Error> {
        self.download(&self.drawn()?.images[location])
    }

    /// Four bytes for each pixel, of which the depths or the stencil values take the first.
    pub fn read_depth_stencil(&self, aspect: vk::ImageAspectFlags) -> Result<Vec<u8>, Error> {
        let target = self.drawn()?;
        let mut bound = target.images.get(target.drawing.colors.len()).ok_or("the job has no depth target")?.clone();
        bound
            .image
            .iter_mut()
            .flat_map(|(_, copies)| copies)
            .for_each(|copy| copy.image_subresource.aspect_mask = aspect);
        self.download(&bound)
    }
}
