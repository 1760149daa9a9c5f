//! The pipeline of a fragment shader that shades every pixel of a target once.

use ash::vk;

use crate::resources::Bound;
use crate::{Error, Job, Texture};

const FORMAT: vk::Format = vk::Format::R32G32B32A32_SFLOAT;

/// Four floats a pixel, for the output at location 0.
pub(crate) struct Target {
    pub(crate) image: Bound,
    area: vk::Rect2D,
    pass: vk::RenderPass,
    framebuffer: vk::Framebuffer,
}

impl Job<'_> {
    pub(crate) fn target(&mut self, [width, height]: [u32; 2]) -> Result<Target, Error> {
        let (device, general) = (&self.driver.device, vk::ImageLayout::GENERAL);
        let blank = Texture {
            view: vk::ImageViewType::TYPE_2D,
            format: FORMAT,
            extent: [width, height, 1],
            layers: 1,
            levels: vec![vec![0; 16 * width as usize * height as usize]],
            ..Texture::default()
        };
        let image = self.image(&blank, vk::DescriptorType::INPUT_ATTACHMENT, vk::ImageUsageFlags::COLOR_ATTACHMENT)?;
        let attachments = [vk::AttachmentDescription::default()
            .format(FORMAT)
            .samples(vk::SampleCountFlags::TYPE_1)
            .initial_layout(general)
            .final_layout(general)];
        let colors = [vk::AttachmentReference { attachment: 0, layout: general }];
        let subpasses = [vk::SubpassDescription::default().color_attachments(&colors)];
        let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
        let pass = self.own(unsafe { device.create_render_pass(&info, None) }?, ash::Device::destroy_render_pass);
        let views = [image.image_info.image_view];
        let info = vk::FramebufferCreateInfo::default().render_pass(pass).attachments(&views).layers(1);
        let framebuffer = unsafe { device.create_framebuffer(&info.width(width).height(height), None) }?;
        let framebuffer = self.own(framebuffer, ash::Device::destroy_framebuffer);
        Ok(Target { image, area: vk::Extent2D { width, height }.into(), pass, framebuffer })
    }

    pub(crate) fn graphics_pipeline(
        &mut self,
        fragment: vk::PipelineShaderStageCreateInfo,
        target: &Target,
    ) -> Result<vk::Pipeline, Error> {
        let vertex = self.stage(include_bytes!("../shaders/cover.vert.spv"), vk::ShaderStageFlags::VERTEX)?;
        let (stages, no_inputs) = ([vertex.name(c"main"), fragment], Default::default());
        let triangles =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let vk::Extent2D { width, height } = target.area.extent;
        let viewports = [vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0)];
        let scissors = [target.area];
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let writes = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&no_inputs)
            .input_assembly_state(&triangles)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .layout(self.layout)
            .render_pass(target.pass);
        let pipelines = unsafe { self.driver.device.create_graphics_pipelines(Default::default(), &[info], None) };
        Ok(pipelines.map_err(|(_, error)| error)?[0])
    }

    /// Shades the target and waits for it.
    pub fn draw(&self) -> Result<(), Error> {
        let (device, target) = (&self.driver.device, self.target.as_ref().ok_or("the job has no target")?);
        let info = vk::RenderPassBeginInfo::default().render_pass(target.pass).framebuffer(target.framebuffer);
        self.submit(|commands| unsafe {
            device.cmd_begin_render_pass(commands, &info.render_area(target.area), vk::SubpassContents::INLINE);
            self.bind(commands, vk::PipelineBindPoint::GRAPHICS);
            device.cmd_draw(commands, 3, 1, 0, 0);
            device.cmd_end_render_pass(commands);
        })
    }

    /// The bytes of the target, row by row.
    pub fn read_target(&self) -> Result<Vec<u8>, Error> {
        self.download(&self.target.as_ref().ok_or("the job has no target")?.image)
    }
}
