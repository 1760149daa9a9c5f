//! Ray-tracing pipelines, with their shader binding tables.

use ash::vk::{self, RayTracingShaderGroupTypeKHR as GroupType, ShaderStageFlags as Stage};

use crate::job::in_order;
use crate::{Descriptor, Driver, Error, Job};

/// Vulkan fixes the size of a group's handle.
const HANDLE_BYTES: usize = 32;
const STRIDE: usize = 64;

/// One entry of a shader binding table.
#[derive(Clone)]
pub struct Record {
    /// The modules of a hit group's shaders, or else that of the one shader. Each has a `main`.
    pub shaders: Vec<(Stage, &'static [u8])>,
    /// Its shader record, of at most 32 bytes.
    pub data: Vec<u8>,
}

/// The ray generation shader, the miss shaders, the hit groups and the callables.
pub type RayShaders = [Vec<Record>; 4];

impl<'a> Job<'a> {
    /// Compiles a pipeline in which rays don't recurse. Descriptor `i` is binding `i` of set 0.
    pub fn ray_tracing(driver: &'a Driver, table: &RayShaders, descriptors: &[Descriptor]) -> Result<Self, Error> {
        let mut job = Self::without_pipeline(driver, descriptors, &in_order(descriptors), &[])?;
        let (functions, mut stages) = (&driver.rays()?.pipelines, Vec::new());
        let groups =
            table.iter().flatten().map(|record| job.group(record, &mut stages)).collect::<Result<Vec<_>, _>>()?;
        let info = vk::RayTracingPipelineCreateInfoKHR::default().stages(&stages).groups(&groups).layout(job.layout);
        let info = info.max_pipeline_ray_recursion_depth(1);
        let made =
            unsafe { functions.create_ray_tracing_pipelines(Default::default(), Default::default(), &[info], None) };
        job.pipeline = job.own(made.map_err(|(_, error)| error)?[0], ash::Device::destroy_pipeline);

        let (count, bytes) = (groups.len() as u32, groups.len() * HANDLE_BYTES);
        let handles = unsafe { functions.get_ray_tracing_shader_group_handles(job.pipeline, 0, count, bytes) }?;
        let mut handles = handles.chunks(HANDLE_BYTES);
        for (index, records) in table.iter().enumerate().filter(|(_, records)| !records.is_empty()) {
            let entry =
                |(record, handle): (&Record, &[u8])| [handle, &record.data, &[0; STRIDE]].concat()[..STRIDE].to_vec();
            let bytes: Vec<u8> = records.iter().zip(&mut handles).flat_map(entry).collect();
            let (device_address, size) = (job.address_of(&bytes)?, bytes.len() as u64);
            job.regions[index] = vk::StridedDeviceAddressRegionKHR { device_address, stride: STRIDE as u64, size };
        }
        Ok(job)
    }

    fn group(
        &mut self,
        record: &Record,
        stages: &mut Vec<vk::PipelineShaderStageCreateInfo<'static>>,
    ) -> Result<vk::RayTracingShaderGroupCreateInfoKHR<'static>, Error> {
        let first = stages.len();
        for &(stage, spirv) in &record.shaders {
            stages.push(self.stage(spirv, stage)?.name(c"main"));
        }
        let find = |wanted: Stage| {
            record.shaders.iter().position(|(stage, _)| wanted.contains(*stage)).map(|at| (first + at) as u32)
        };
        let (general, intersection) =
            (find(Stage::RAYGEN_KHR | Stage::MISS_KHR | Stage::CALLABLE_KHR), find(Stage::INTERSECTION_KHR));
        let ty = match (general, intersection) {
            (Some(_), _) => GroupType::GENERAL,
            (_, Some(_)) => GroupType::PROCEDURAL_HIT_GROUP,
            _ => GroupType::TRIANGLES_HIT_GROUP,
        };
        Ok(vk::RayTracingShaderGroupCreateInfoKHR::default()
            .ty(ty)
            .general_shader(general.unwrap_or(vk::SHADER_UNUSED_KHR))
            .intersection_shader(intersection.unwrap_or(vk::SHADER_UNUSED_KHR))
            .closest_hit_shader(find(Stage::CLOSEST_HIT_KHR).unwrap_or(vk::SHADER_UNUSED_KHR))
            .any_hit_shader(find(Stage::ANY_HIT_KHR).unwrap_or(vk::SHADER_UNUSED_KHR)))
    }

    /// Runs the ray generation shader, and waits for it.
    pub fn trace(&self, [x, y, z]: [u32; 3]) -> Result<(), Error> {
        let (functions, [generation, misses, hit_groups, callables]) = (&self.driver.rays()?.pipelines, &self.regions);
        self.submit(|commands| unsafe {
            self.bind(commands, vk::PipelineBindPoint::RAY_TRACING_KHR);
            functions.cmd_trace_rays(commands, generation, misses, hit_groups, callables, x, y, z);
        })
    }
}
