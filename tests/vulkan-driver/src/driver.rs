use std::ffi::CStr;
use std::rc::Rc;

use ash::vk;

use crate::Error;

struct Instance {
    handle: ash::Instance,
    _library: ash::Entry,
}

impl Drop for Instance {
    fn drop(&mut self) {
        unsafe { self.handle.destroy_instance(None) }
    }
}

/// The functions of the extensions for rays.
pub(crate) struct RayFunctions {
    pub(crate) structures: ash::khr::acceleration_structure::Device,
    pub(crate) pipelines: ash::khr::ray_tracing_pipeline::Device,
}

const RAY_EXTENSIONS: [&CStr; 4] = [
    vk::KHR_ACCELERATION_STRUCTURE_NAME,
    vk::KHR_DEFERRED_HOST_OPERATIONS_NAME,
    vk::KHR_RAY_QUERY_NAME,
    vk::KHR_RAY_TRACING_PIPELINE_NAME,
];

/// A device with a queue for compute and graphics, and every core feature that it has but robust access.
pub struct Driver {
    instance: Rc<Instance>,
    physical: vk::PhysicalDevice,
    name: String,
    has_cooperative_matrices: bool,
    rays: Option<RayFunctions>,
    pub(crate) device: ash::Device,
    pub(crate) family: u32,
}

impl Driver {
    /// Every device with Vulkan 1.2 or later.
    pub fn all() -> Result<Vec<Driver>, Error> {
        let library = unsafe { ash::Entry::load() }?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        let instance =
            Rc::new(Instance { handle: unsafe { library.create_instance(&info, None) }?, _library: library });
        let devices = unsafe { instance.handle.enumerate_physical_devices() }?;
        devices.into_iter().filter_map(|physical| Driver::open(&instance, physical).transpose()).collect()
    }

    /// Mesa's CPU driver.
    pub fn lavapipe() -> Result<Driver, Error> {
        let found = Driver::all()?.into_iter().find(|driver| driver.name.starts_with("llvmpipe"));
        Ok(found.ok_or("lavapipe is not installed (conda-forge: mesa-lavapipe)")?)
    }

    /// The device's name and the driver's version.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it runs shaders on the processor.
    pub fn is_cpu(&self) -> bool {
        let properties = unsafe { self.instance.handle.get_physical_device_properties(self.physical) };
        properties.device_type == vk::PhysicalDeviceType::CPU
    }

    /// Whether it has VK_KHR_cooperative_matrix, which is then enabled.
    pub fn has_cooperative_matrices(&self) -> bool {
        self.has_cooperative_matrices
    }

    /// Whether it has ray queries and ray-tracing pipelines, which are then enabled.
    pub fn has_rays(&self) -> bool {
        self.rays.is_some()
    }

    pub(crate) fn rays(&self) -> Result<&RayFunctions, Error> {
        Ok(self.rays.as_ref().ok_or_else(|| format!("{} has no rays (conda-forge: mesa-lavapipe)", self.name))?)
    }

    /// What the driver can do with images of `format`.
    pub fn format_features(&self, format: vk::Format) -> vk::FormatFeatureFlags {
        unsafe { self.instance.handle.get_physical_device_format_properties(self.physical, format) }
            .optimal_tiling_features
    }

    pub(crate) fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory, Error> {
        let memory = unsafe { self.instance.handle.get_physical_device_memory_properties(self.physical) };
        let fits = |&index: &u32| {
            needs.memory_type_bits >> index & 1 == 1
                && memory.memory_types[index as usize].property_flags.contains(flags)
        };
        let index = (0..memory.memory_type_count).find(fits).ok_or("the driver has no suitable memory")?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        let mut addressed = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = if self.has_rays() { info.push_next(&mut addressed) } else { info };
        Ok(unsafe { self.device.allocate_memory(&info, None) }?)
    }

    fn open(instance: &Rc<Instance>, physical: vk::PhysicalDevice) -> Result<Option<Driver>, Error> {
        let vulkan = &instance.handle;
        let families = unsafe { vulkan.get_physical_device_queue_family_properties(physical) };
        let family = families
            .iter()
            .position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE | vk::QueueFlags::GRAPHICS));
        let properties = unsafe { vulkan.get_physical_device_properties(physical) };
        let Some(family) = family.filter(|_| properties.api_version >= vk::API_VERSION_1_2) else { return Ok(None) };

        let mut about = vk::PhysicalDeviceDriverProperties::default();
        let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut about);
        unsafe { vulkan.get_physical_device_properties2(physical, &mut chain) };
        let [device_name, version] =
            [properties.device_name_as_c_str()?, about.driver_info_as_c_str()?].map(CStr::to_string_lossy);

        let mut of_1_1 = vk::PhysicalDeviceVulkan11Features::default();
        let mut of_1_2 = vk::PhysicalDeviceVulkan12Features::default();
        let mut features = vk::PhysicalDeviceFeatures2::default().push_next(&mut of_1_1).push_next(&mut of_1_2);
        let mut of_matrices = vk::PhysicalDeviceCooperativeMatrixFeaturesKHR::default();
        let mut extensions = Vec::new();
        let offered = unsafe { vulkan.enumerate_device_extension_properties(physical) }?;
        let has = |name| offered.iter().any(|it| it.extension_name_as_c_str() == Ok(name));
        let (has_cooperative_matrices, has_rays) =
            (has(vk::KHR_COOPERATIVE_MATRIX_NAME), RAY_EXTENSIONS.into_iter().all(has));
        let mut of_structures = vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default();
        let mut of_queries = vk::PhysicalDeviceRayQueryFeaturesKHR::default();
        let mut of_pipelines = vk::PhysicalDeviceRayTracingPipelineFeaturesKHR::default();
        if has_rays {
            extensions.extend(RAY_EXTENSIONS.map(CStr::as_ptr));
            features = features.push_next(&mut of_structures).push_next(&mut of_queries).push_next(&mut of_pipelines);
        }
        if has_cooperative_matrices {
            extensions.push(vk::KHR_COOPERATIVE_MATRIX_NAME.as_ptr());
            features = features.push_next(&mut of_matrices);
        }
        unsafe { vulkan.get_physical_device_features2(physical, &mut features) };
        features.features.robust_buffer_access = vk::FALSE;

        let family = family as u32;
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        let info = info.push_next(&mut features);
        let device = unsafe { vulkan.create_device(physical, &info, None) }?;
        Ok(Some(Driver {
            instance: instance.clone(),
            physical,
            name: format!("{device_name}, {version}"),
            has_cooperative_matrices,
            rays: has_rays.then(|| RayFunctions {
                structures: ash::khr::acceleration_structure::Device::new(vulkan, &device),
                pipelines: ash::khr::ray_tracing_pipeline::Device::new(vulkan, &device),
            }),
            device,
            family,
        }))
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        unsafe { self.device.destroy_device(None) }
    }
}
