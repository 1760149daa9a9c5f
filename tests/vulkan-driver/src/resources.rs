use ash::vk;

use crate::{Error, Job, Placement};

/// What one binding holds at first.
pub enum Descriptor {
    /// A storage buffer.
    Storage(Vec<u8>),
    /// A uniform buffer.
    Uniform(Vec<u8>),
    /// A combined image and sampler.
    Sampled(Texture, SamplerInfo),
    /// A storage image.
    StorageImage(Texture),
    /// A sampled image without its sampler.
    Image(Texture),
    /// A sampler alone.
    Sampler(SamplerInfo),
    /// An acceleration structure of these instances.
    Scene(Vec<Placement>),
}

/// A sampler.
#[derive(Clone, Copy, Debug, Default)]
pub struct SamplerInfo {
    /// Its state, without a `p_next` chain.
    pub state: vk::SamplerCreateInfo<'static>,
    /// How it combines texels.
    pub reduction: vk::SamplerReductionMode,
}

/// An image and a view of it.
#[derive(Clone, Debug, Default)]
pub struct Texture {
    /// The view's type, which the image's follows.
    pub view: vk::ImageViewType,
    /// The format of both.
    pub format: vk::Format,
    /// The width, height and depth of the first level.
    pub extent: [u32; 3],
    /// The image's layers.
    pub layers: u32,
    /// Each level's tightly packed bytes, layer by layer.
    pub levels: Vec<Vec<u8>>,
    /// What the view sees, and of which aspect; `None` is all the colour.
    pub range: Option<vk::ImageSubresourceRange>,
    /// The view's swizzle.
    pub swizzle: vk::ComponentMapping,
}

/// A buffer that the host can read.
#[derive(Clone, Copy)]
pub(crate) struct HostBuffer {
    pub(crate) handle: vk::Buffer,
    mapped: *mut u8,
    length: usize,
}

impl HostBuffer {
    pub(crate) fn read(&self) -> Vec<u8> {
        unsafe { std::slice::from_raw_parts(self.mapped, self.length) }.to_vec()
    }
}

/// A descriptor on the device.
#[derive(Clone)]
pub(crate) struct Bound {
    pub(crate) kind: vk::DescriptorType,
    /// The buffer itself, or the one that an image is copied through.
    pub(crate) buffer: HostBuffer,
    pub(crate) image: Option<(vk::Image, Vec<vk::BufferImageCopy>)>,
    pub(crate) image_info: vk::DescriptorImageInfo,
    pub(crate) structure: Option<vk::AccelerationStructureKHR>,
}

impl Job<'_> {
    pub(crate) fn upload(&mut self, descriptor: &Descriptor) -> Result<Bound, Error> {
        let (kind, bytes) = match descriptor {
            Descriptor::Storage(bytes) => (vk::DescriptorType::STORAGE_BUFFER, bytes),
            Descriptor::Uniform(bytes) => (vk::DescriptorType::UNIFORM_BUFFER, bytes),
            Descriptor::StorageImage(texture) => {
                return self.image(texture, vk::DescriptorType::STORAGE_IMAGE, vk::ImageUsageFlags::STORAGE);
            }
            Descriptor::Sampled(texture, sampler) => {
                let kind = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;
                let mut bound = self.image(texture, kind, vk::ImageUsageFlags::SAMPLED)?;
                bound.image_info.sampler = self.sampler(sampler)?;
                return Ok(bound);
            }
            Descriptor::Image(texture) => {
                return self.image(texture, vk::DescriptorType::SAMPLED_IMAGE, vk::ImageUsageFlags::SAMPLED);
            }
            Descriptor::Sampler(sampler) => {
                let image_info = vk::DescriptorImageInfo::default().sampler(self.sampler(sampler)?);
                return Ok(Bound { image_info, ..self.plain(vk::DescriptorType::SAMPLER, &[0])? });
            }
            Descriptor::Scene(instances) => {
                let structure = Some(self.scene(instances)?);
                return Ok(Bound { structure, ..self.plain(vk::DescriptorType::ACCELERATION_STRUCTURE_KHR, &[0])? });
            }
        };
        self.plain(kind, bytes)
    }

    fn plain(&mut self, kind: vk::DescriptorType, bytes: &[u8]) -> Result<Bound, Error> {
        Ok(Bound { kind, buffer: self.buffer(bytes)?, image: None, image_info: Default::default(), structure: None })
    }

    fn sampler(&mut self, sampler: &SamplerInfo) -> Result<vk::Sampler, Error> {
        let mut reduction = vk::SamplerReductionModeCreateInfo::default().reduction_mode(sampler.reduction);
        let made = unsafe { self.driver.device.create_sampler(&sampler.state.push_next(&mut reduction), None) };
        Ok(self.own(made?, ash::Device::destroy_sampler))
    }

    pub(crate) fn buffer(&mut self, bytes: &[u8]) -> Result<HostBuffer, Error> {
        use vk::BufferUsageFlags as Usage;
        let (driver, device) = (self.driver, &self.driver.device);
        let usage = Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let usage = usage | Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER;
        let for_rays = Usage::SHADER_DEVICE_ADDRESS
            | Usage::SHADER_BINDING_TABLE_KHR
            | Usage::ACCELERATION_STRUCTURE_STORAGE_KHR
            | Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
        let usage = if driver.has_rays() { usage | for_rays } else { usage };
        let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage);
        let handle = self.own(unsafe { device.create_buffer(&info, None) }?, ash::Device::destroy_buffer);
        let flags = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let memory = driver.allocate(unsafe { device.get_buffer_memory_requirements(handle) }, flags)?;
        self.own(memory, ash::Device::free_memory);
        unsafe {
            device.bind_buffer_memory(handle, memory, 0)?;
            let mapped = device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?.cast::<u8>();
            mapped.copy_from(bytes.as_ptr(), bytes.len());
            Ok(HostBuffer { handle, mapped, length: bytes.len() })
        }
    }

    /// The device address of a new buffer.
    pub(crate) fn address_of<T: Copy>(&mut self, items: &[T]) -> Result<u64, Error> {
        let buffer = self.buffer(unsafe { std::slice::from_raw_parts(items.as_ptr().cast(), size_of_val(items)) })?;
        Ok(unsafe {
            self.driver.device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(buffer.handle))
        })
    }

    pub(crate) fn image(
        &mut self,
        texture: &Texture,
        kind: vk::DescriptorType,
        usage: vk::ImageUsageFlags,
    ) -> Result<Bound, Error> {
        use vk::ImageViewType as View;
        let (driver, device) = (self.driver, &self.driver.device);
        let (image_type, flags) = match texture.view {
            View::TYPE_1D | View::TYPE_1D_ARRAY => (vk::ImageType::TYPE_1D, Default::default()),
            View::TYPE_3D => (vk::ImageType::TYPE_3D, Default::default()),
            View::CUBE | View::CUBE_ARRAY => (vk::ImageType::TYPE_2D, vk::ImageCreateFlags::CUBE_COMPATIBLE),
            _ => (vk::ImageType::TYPE_2D, Default::default()),
        };
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(image_type)
            .format(texture.format)
            .extent(texture.extent_of(0))
            .mip_levels(texture.levels.len() as u32)
            .array_layers(texture.layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        let image = self.own(unsafe { device.create_image(&info, None) }?, ash::Device::destroy_image);
        let memory = driver.allocate(unsafe { device.get_image_memory_requirements(image) }, Default::default())?;
        self.own(memory, ash::Device::free_memory);
        unsafe { device.bind_image_memory(image, memory, 0) }?;

        let aspect = texture.range.map_or(vk::ImageAspectFlags::COLOR, |range| range.aspect_mask);
        let whole = vk::ImageSubresourceRange::default()
            .aspect_mask(aspect)
            .level_count(vk::REMAINING_MIP_LEVELS)
            .layer_count(vk::REMAINING_ARRAY_LAYERS);
        let (buffer, copies) = (self.buffer(&texture.levels.concat())?, texture.copies(aspect));
        let general = vk::ImageLayout::GENERAL;
        self.submit(|commands| unsafe {
            let barrier = vk::ImageMemoryBarrier::default()
                .image(image)
                .subresource_range(whole)
                .new_layout(general)
                .dst_access_mask(vk::AccessFlags::TRANSFER_WRITE);
            let (from, to) = (vk::PipelineStageFlags::TOP_OF_PIPE, vk::PipelineStageFlags::TRANSFER);
            device.cmd_pipeline_barrier(commands, from, to, Default::default(), &[], &[], &[barrier]);
            device.cmd_copy_buffer_to_image(commands, buffer.handle, image, general, &copies);
        })?;

        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(texture.view)
            .format(texture.format)
            .components(texture.swizzle)
            .subresource_range(texture.range.unwrap_or(whole));
        let view = self.own(unsafe { device.create_image_view(&info, None) }?, ash::Device::destroy_image_view);
        let image_info = vk::DescriptorImageInfo::default().image_view(view).image_layout(general);
        Ok(Bound { kind, buffer, image: Some((image, copies)), image_info, structure: None })
    }
}

impl Texture {
    fn extent_of(&self, level: u32) -> vk::Extent3D {
        let [width, height, depth] = self.extent.map(|size| (size >> level).max(1));
        vk::Extent3D { width, height, depth }
    }

    fn copies(&self, aspect: vk::ImageAspectFlags) -> Vec<vk::BufferImageCopy> {
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(aspect).layer_count(self.layers);
        let mut offset = 0;
        let copy = |(level, bytes): (u32, &Vec<u8>)| {
            let copy = vk::BufferImageCopy::default().buffer_offset(offset).image_subresource(layers.mip_level(level));
            offset += bytes.len() as u64;
            copy.image_extent(self.extent_of(level))
        };
        (0..).zip(&self.levels).map(copy).collect()
    }
}
