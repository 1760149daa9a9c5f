//! Acceleration structures.

use ash::vk;

use crate::{Error, Job};

/// What a geometry is made of.
#[derive(Clone, Debug)]
pub enum Primitives {
    /// Positions, and three indices for each triangle.
    Triangles(Vec<[f32; 3]>, Vec<u32>),
    /// The lowest corner and the highest of each box.
    Boxes(Vec<[[f32; 3]; 2]>),
}

/// An instance, with a bottom-level structure of its own.
#[derive(Clone, Debug)]
pub struct Placement {
    /// They are all of one kind.
    pub geometries: Vec<(Primitives, vk::GeometryFlagsKHR)>,
    /// Row by row.
    pub transform: [[f32; 4]; 3],
    /// 24 bits.
    pub custom_index: u32,
    /// Which rays see it.
    pub mask: u8,
    /// 24 bits.
    pub hit_group: u32,
    /// Its culling, facing and opacity.
    pub flags: vk::GeometryInstanceFlagsKHR,
}

/// A geometry on the device, and how many primitives it has.
type Uploaded = (vk::AccelerationStructureGeometryKHR<'static>, u32);

fn uploaded(
    kind: vk::GeometryTypeKHR,
    data: vk::AccelerationStructureGeometryDataKHR<'static>,
    count: usize,
) -> Uploaded {
    (vk::AccelerationStructureGeometryKHR::default().geometry_type(kind).geometry(data), count as u32)
}

impl Job<'_> {
    pub(crate) fn scene(&mut self, placements: &[Placement]) -> Result<vk::AccelerationStructureKHR, Error> {
        let instances = placements.iter().map(|placement| self.instance(placement)).collect::<Result<Vec<_>, _>>()?;
        let data = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(self.input(&instances)?);
        let data = vk::AccelerationStructureGeometryDataKHR { instances: data };
        self.structure(
            vk::AccelerationStructureTypeKHR::TOP_LEVEL,
            vec![uploaded(vk::GeometryTypeKHR::INSTANCES, data, instances.len())],
        )
    }

    fn input<T: Copy>(&mut self, items: &[T]) -> Result<vk::DeviceOrHostAddressConstKHR, Error> {
        Ok(vk::DeviceOrHostAddressConstKHR { device_address: self.address_of(items)? })
    }

    fn instance(&mut self, placement: &Placement) -> Result<vk::AccelerationStructureInstanceKHR, Error> {
        let geometries = placement.geometries.iter().map(|(primitives, flags)| {
            self.geometry(primitives).map(|(geometry, count)| (geometry.flags(*flags), count))
        });
        let geometries = geometries.collect::<Result<_, _>>()?;
        let bottom = self.structure(vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL, geometries)?;
        let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(bottom);
        let device_handle = unsafe { self.driver.rays()?.structures.get_acceleration_structure_device_address(&info) };
        Ok(vk::AccelerationStructureInstanceKHR {
            transform: vk::TransformMatrixKHR { matrix: placement.transform.as_flattened().try_into()? },
            instance_custom_index_and_mask: vk::Packed24_8::new(placement.custom_index, placement.mask),
            instance_shader_binding_table_record_offset_and_flags: vk::Packed24_8::new(
                placement.hit_group,
                placement.flags.as_raw() as u8,
            ),
            acceleration_structure_reference: vk::AccelerationStructureReferenceKHR { device_handle },
        })
    }

    fn geometry(&mut self, primitives: &Primitives) -> Result<Uploaded, Error> {
        Ok(match primitives {
            Primitives::Triangles(positions, indices) => {
                let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                    .vertex_format(vk::Format::R32G32B32_SFLOAT)
                    .vertex_data(self.input(positions)?)
                    .vertex_stride(12)
                    .max_vertex(positions.len() as u32 - 1)
                    .index_type(vk::IndexType::UINT32)
                    .index_data(self.input(indices)?);
                uploaded(
                    vk::GeometryTypeKHR::TRIANGLES,
                    vk::AccelerationStructureGeometryDataKHR { triangles },
                    indices.len() / 3,
                )
            }
            Primitives::Boxes(boxes) => {
                let aabbs =
                    vk::AccelerationStructureGeometryAabbsDataKHR::default().data(self.input(boxes)?).stride(24);
                uploaded(vk::GeometryTypeKHR::AABBS, vk::AccelerationStructureGeometryDataKHR { aabbs }, boxes.len())
            }
        })
    }

    fn structure(
        &mut self,
        level: vk::AccelerationStructureTypeKHR,
        contents: Vec<Uploaded>,
    ) -> Result<vk::AccelerationStructureKHR, Error> {
        let functions = &self.driver.rays()?.structures;
        let (geometries, counts): (Vec<_>, Vec<_>) = contents.into_iter().unzip();
        let build = vk::AccelerationStructureBuildGeometryInfoKHR::default()
            .ty(level)
            .flags(vk::BuildAccelerationStructureFlagsKHR::PREFER_FAST_TRACE)
            .geometries(&geometries);
        let (mut sizes, on_device) = (Default::default(), vk::AccelerationStructureBuildTypeKHR::DEVICE);
        unsafe { functions.get_acceleration_structure_build_sizes(on_device, &build, &counts, &mut sizes) };
        let storage = self.buffer(&vec![0; sizes.acceleration_structure_size as usize])?;
        let info = vk::AccelerationStructureCreateInfoKHR::default()
            .buffer(storage.handle)
            .size(sizes.acceleration_structure_size)
            .ty(level);
        let structure = unsafe { functions.create_acceleration_structure(&info, None) }?;
        self.cleanups.push(Box::new(move || unsafe { functions.destroy_acceleration_structure(structure, None) }));
        // No device asks for more than an alignment of 256.
        let scratch = self.address_of(&vec![0_u8; sizes.build_scratch_size as usize + 256])?.next_multiple_of(256);
        let build = build
            .dst_acceleration_structure(structure)
            .scratch_data(vk::DeviceOrHostAddressKHR { device_address: scratch });
        let ranges = Vec::from_iter(
            counts.iter().map(|&count| vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count)),
        );
        self.submit(|commands| unsafe { functions.cmd_build_acceleration_structures(commands, &[build], &[&ranges]) })?;
        Ok(structure)
    }
}
