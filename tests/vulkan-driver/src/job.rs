use std::collections::BTreeMap;
use std::ffi::CString;
use std::io::Cursor;

use ash::vk;

use crate::render::{Drawing, Target};
use crate::resources::Bound;
use crate::{Descriptor, Driver, Error};

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>);

/// A shader, and all that it is run with but its descriptors.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    /// The module.
    pub spirv: &'a [u8],
    /// The entry point's name.
    pub entry: &'a str,
    /// The SpecId and the bits of 32-bit specialization constants.
    pub constants: &'a [(u32, u32)],
    /// At most 128 bytes.
    pub push_constants: &'a [u8],
    /// For a fragment shader, the width and the height of its target.
    pub target: Option<[u32; 2]>,
}

/// The set, the binding and the array element of a descriptor.
pub type Slot = [u32; 3];

pub(crate) fn in_order(descriptors: &[Descriptor]) -> Vec<Slot> {
    (0..descriptors.len() as u32).map(|binding| [0, binding, 0]).collect()
}

/// A pipeline with its descriptors, ready to be run any number of times.
pub struct Job<'a> {
    pub(crate) driver: &'a Driver,
    pub(crate) cleanups: Vec<Box<dyn FnOnce() + 'a>>,
    commands: vk::CommandBuffer,
    bindings: Vec<Bound>,
    push_constants: Vec<u8>,
    pub(crate) layout: vk::PipelineLayout,
    pub(crate) pipeline: vk::Pipeline,
    sets: Vec<vk::DescriptorSet>,
    pub(crate) target: Option<Target>,
    /// The four parts of a shader binding table.
    pub(crate) regions: [vk::StridedDeviceAddressRegionKHR; 4],
}

impl<'a> Job<'a> {
    /// Compiles the compute shader `main` of a module. Descriptor `i` is binding `i` of set 0.
    pub fn new(
        driver: &'a Driver,
        spirv: &[u8],
        descriptors: &[Descriptor],
        push_constants: &[u8],
    ) -> Result<Self, Error> {
        let program = Program { spirv, entry: "main", constants: &[], push_constants, target: None };
        Self::with_slots(driver, program, descriptors, &in_order(descriptors))
    }

    /// Compiles any program. Descriptor `i` goes to slot `i`.
    pub fn with_slots(
        driver: &'a Driver,
        program: Program,
        descriptors: &[Descriptor],
        slots: &[Slot],
    ) -> Result<Self, Error> {
        Self::build(driver, program, descriptors, slots, program.target.map(Drawing::covering))
    }

    /// Compiles a draw with the fragment shader `main` of a module. Descriptor `i` is binding `i` of set 0.
    pub fn drawing(
        driver: &'a Driver,
        drawing: Drawing,
        spirv: &[u8],
        descriptors: &[Descriptor],
    ) -> Result<Self, Error> {
        let program = Program { spirv, entry: "main", constants: &[], push_constants: &[], target: None };
        Self::build(driver, program, descriptors, &in_order(descriptors), Some(drawing))
    }

    fn build(
        driver: &'a Driver,
        program: Program,
        descriptors: &[Descriptor],
        slots: &[Slot],
        drawing: Option<Drawing>,
    ) -> Result<Self, Error> {
        let mut job = Self::without_pipeline(driver, descriptors, slots, program.push_constants)?;
        job.compile(program, drawing)?;
        Ok(job)
    }

    pub(crate) fn without_pipeline(
        driver: &'a Driver,
        descriptors: &[Descriptor],
        slots: &[Slot],
        push_constants: &[u8],
    ) -> Result<Self, Error> {
        let device = &driver.device;
        let mut job = Job {
            driver,
            cleanups: Vec::new(),
            commands: Default::default(),
            bindings: Vec::new(),
            push_constants: push_constants.into(),
            layout: Default::default(),
            pipeline: Default::default(),
            sets: Vec::new(),
            target: None,
            regions: Default::default(),
        };
        let info = vk::CommandPoolCreateInfo::default()
            .queue_family_index(driver.family)
            .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
        let pool = job.own(unsafe { device.create_command_pool(&info, None) }?, ash::Device::destroy_command_pool);
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        job.commands = unsafe { device.allocate_command_buffers(&info) }?[0];
        job.bindings = descriptors.iter().map(|descriptor| job.upload(descriptor)).collect::<Result<_, _>>()?;
        let sets = 0..slots.iter().map(|[set, ..]| set + 1).max().unwrap_or(0);
        let set_layouts: Vec<_> = sets.map(|set| job.describe(set, slots)).collect::<Result<_, _>>()?;
        // Every device has 128 bytes of push constants.
        let ranges = [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::ALL).size(128)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts).push_constant_ranges(&ranges);
        job.layout =
            job.own(unsafe { device.create_pipeline_layout(&info, None) }?, ash::Device::destroy_pipeline_layout);
        Ok(job)
    }

    /// Runs the shader and waits for it. A driver may finish compiling during the first dispatch.
    pub fn dispatch(&self, [x, y, z]: [u32; 3]) -> Result<(), Error> {
        self.submit(|commands| unsafe {
            self.bind(commands, vk::PipelineBindPoint::COMPUTE);
            self.driver.device.cmd_dispatch(commands, x, y, z);
        })
    }

    pub(crate) fn bind(&self, commands: vk::CommandBuffer, point: vk::PipelineBindPoint) {
        let device = &self.driver.device;
        unsafe {
            device.cmd_bind_pipeline(commands, point, self.pipeline);
            for (index, &set) in (0..).zip(&self.sets) {
                device.cmd_bind_descriptor_sets(commands, point, self.layout, index, &[set], &[]);
            }
            if !self.push_constants.is_empty() {
                device.cmd_push_constants(commands, self.layout, vk::ShaderStageFlags::ALL, 0, &self.push_constants);
            }
        }
    }

    /// The bytes of the descriptor with this index: a buffer, or all the levels of an image.
    pub fn read(&self, descriptor: usize) -> Result<Vec<u8>, Error> {
        self.download(&self.bindings[descriptor])
    }

    pub(crate) fn download(&self, Bound { buffer, image, .. }: &Bound) -> Result<Vec<u8>, Error> {
        if let Some((image, copies)) = image {
            let (device, general) = (&self.driver.device, vk::ImageLayout::GENERAL);
            self.submit(|commands| unsafe {
                device.cmd_copy_image_to_buffer(commands, *image, general, buffer.handle, copies);
            })?;
        }
        Ok(buffer.read())
    }

    /// Destroys `handle` when the job is dropped.
    pub(crate) fn own<T: Copy + 'a>(&mut self, handle: T, destroy: Destroy<T>) -> T {
        let device = &self.driver.device;
        self.cleanups.push(Box::new(move || unsafe { destroy(device, handle, None) }));
        handle
    }

    /// Runs some commands to their end, with their writes visible to all that follows.
    pub(crate) fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result<(), Error> {
        use vk::{AccessFlags as Access, PipelineStageFlags as Stage};
        let device = &self.driver.device;
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE);
        let (from, to) = (Stage::ALL_COMMANDS, Stage::ALL_COMMANDS | Stage::HOST);
        unsafe {
            device.begin_command_buffer(self.commands, &Default::default())?;
            record(self.commands);
            device.cmd_pipeline_barrier(self.commands, from, to, Default::default(), &[barrier], &[], &[]);
            device.end_command_buffer(self.commands)?;
            let queue = device.get_device_queue(self.driver.family, 0);
            device.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&[self.commands])],
                Default::default(),
            )?;
            Ok(device.queue_wait_idle(queue)?)
        }
    }

    /// Makes and fills a descriptor set.
    fn describe(&mut self, set: u32, slots: &[Slot]) -> Result<vk::DescriptorSetLayout, Error> {
        let device = &self.driver.device;
        let members: Vec<usize> = (0..slots.len()).filter(|&index| slots[index][0] == set).collect();
        let mut entries = BTreeMap::new();
        for &index in &members {
            let [_, binding, element] = slots[index];
            let entry =
                vk::DescriptorSetLayoutBinding::default().binding(binding).stage_flags(vk::ShaderStageFlags::ALL);
            let entry = entries.entry(binding).or_insert(entry.descriptor_type(self.bindings[index].kind));
            entry.descriptor_count = entry.descriptor_count.max(element + 1);
        }
        let entries: Vec<_> = entries.into_values().collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries);
        let layouts = [unsafe { device.create_descriptor_set_layout(&info, None) }?];
        self.own(layouts[0], ash::Device::destroy_descriptor_set_layout);
        let size = |entry: &vk::DescriptorSetLayoutBinding| vk::DescriptorPoolSize {
            ty: entry.descriptor_type,
            descriptor_count: entry.descriptor_count,
        };
        let sizes: Vec<_> = entries.iter().map(size).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool =
            self.own(unsafe { device.create_descriptor_pool(&info, None) }?, ash::Device::destroy_descriptor_pool);
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        let set = unsafe { device.allocate_descriptor_sets(&info) }?[0];
        self.sets.push(set);

        for ([_, binding, element], bound) in members.into_iter().map(|index| (slots[index], &self.bindings[index])) {
            let buffers = [vk::DescriptorBufferInfo::default().buffer(bound.buffer.handle).range(vk::WHOLE_SIZE)];
            let images = [bound.image_info];
            let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding).dst_array_element(element);
            // The kind says which of the two counts.
            let write = write.descriptor_type(bound.kind).image_info(&images).buffer_info(&buffers);
            let mut structures = vk::WriteDescriptorSetAccelerationStructureKHR::default()
                .acceleration_structures(bound.structure.as_slice());
            let write = if bound.structure.is_some() { write.push_next(&mut structures) } else { write };
            unsafe { device.update_descriptor_sets(&[write], &[]) };
        }
        Ok(layouts[0])
    }

    pub(crate) fn stage(
        &mut self,
        spirv: &[u8],
        stage: vk::ShaderStageFlags,
    ) -> Result<vk::PipelineShaderStageCreateInfo<'static>, Error> {
        let words = ash::util::read_spv(&mut Cursor::new(spirv))?;
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        let module = unsafe { self.driver.device.create_shader_module(&info, None) }?;
        let module = self.own(module, ash::Device::destroy_shader_module);
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module))
    }

    fn compile(&mut self, program: Program, drawing: Option<Drawing>) -> Result<(), Error> {
        let device = &self.driver.device;
        let entry = |(&(constant_id, _), index): (_, u32)| vk::SpecializationMapEntry {
            constant_id,
            offset: 4 * index,
            size: 4,
        };
        let entries: Vec<_> = program.constants.iter().zip(0..).map(entry).collect();
        let data: Vec<_> = program.constants.iter().flat_map(|(_, bits)| bits.to_ne_bytes()).collect();
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
        let name = CString::new(program.entry)?;
        let stage =
            self.stage(program.spirv, vk::ShaderStageFlags::COMPUTE)?.name(&name).specialization_info(&constants);
        let pipeline = if let Some(drawing) = drawing {
            let target = self.target(drawing)?;
            let pipeline = self.graphics_pipeline(stage.stage(vk::ShaderStageFlags::FRAGMENT), &target)?;
            self.target = Some(target);
            pipeline
        } else {
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.layout);
            unsafe { device.create_compute_pipelines(Default::default(), &[info], None) }.map_err(|(_, error)| error)?
                [0]
        };
        self.pipeline = self.own(pipeline, ash::Device::destroy_pipeline);
        Ok(())
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        self.cleanups.drain(..).rev().for_each(|cleanup| cleanup());
    }
}
