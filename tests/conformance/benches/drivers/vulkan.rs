//! A case on a Vulkan driver.

use std::collections::{HashMap, HashSet};
use std::fmt::Debug;

use conformance::case::{Binding, ImageData, SamplerState};
use conformance::{Case, bench};
use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, Op, StorageClass};
use shader_runtime::Format;
use vulkan_driver::{Descriptor, Error, Job, Program, SamplerInfo, Texture, vk};

/// The argument with which this program is a contestant.
pub const VARIANT: &str = "--on-driver";

pub fn serve(case: &Case) -> Result<(), Error> {
    if !case.heap.is_empty() {
        return Err("this benchmark gives drivers no device addresses".into());
    }
    let (driver, spirv) = (crate::search::own_driver()?, std::fs::read(&case.shader)?);
    let storage = storage_bindings(&spirv)?;
    let describe = |binding: &Binding| descriptor(binding, storage.contains(&[binding.set, binding.binding]));
    let descriptors: Vec<_> = case.bindings.iter().map(describe).collect::<Result<_, _>>()?;
    let slots: Vec<_> = case.bindings.iter().map(|it| [it.set, it.binding, it.element]).collect();
    let program = Program {
        spirv: &spirv,
        entry: &case.entry,
        constants: &case.spec.iter().map(|(&id, &bits)| (id, bits as u32)).collect::<Vec<_>>(),
        push_constants: &case.push.as_ref().map_or(Ok(Vec::new()), |bytes| bytes.get(0))?,
        target: case.fragment.as_ref().map(|fragment| fragment.size),
    };
    let job = Job::with_slots(&driver, program, &descriptors, &slots)?;
    let run = || case.compute.as_ref().map_or_else(|| job.draw(), |compute| job.dispatch(compute.workgroups));
    let output = || match case.compute {
        Some(_) => job.read(slots.iter().position(|slot| *slot == [0; 3]).ok_or("nothing is at binding 0")?),
        None => job.read_target(),
    };
    Ok(bench::serve(|| run().map_err(|error| error.to_string()), |()| output().map_err(|error| error.to_string()))?)
}

/// The set and the binding of each storage buffer and storage image.
fn storage_bindings(spirv: &[u8]) -> Result<HashSet<[u32; 2]>, Error> {
    let module = rspirv::dr::load_bytes(spirv).map_err(|error| error.to_string())?;
    let (mut storage, mut places) = (HashSet::new(), HashMap::<u32, [u32; 2]>::new());
    for annotation in &module.annotations {
        match annotation.operands[..] {
            [Operand::IdRef(id), Operand::Decoration(Decoration::BufferBlock)] => storage.extend([id]),
            [
                Operand::IdRef(id),
                Operand::Decoration(kind @ (Decoration::DescriptorSet | Decoration::Binding)),
                Operand::LiteralBit32(number),
            ] => {
                places.entry(id).or_default()[usize::from(kind == Decoration::Binding)] = number;
            }
            _ => {}
        }
    }
    // A type comes before the arrays, pointers and variables of it.
    for item in &module.types_global_values {
        let is_storage = item.class.opcode == Op::TypeImage && item.operands[5] == Operand::LiteralBit32(2)
            || item.operands.contains(&Operand::StorageClass(StorageClass::StorageBuffer))
            || item
                .operands
                .iter()
                .filter_map(Operand::id_ref_any)
                .chain(item.result_type)
                .any(|id| storage.contains(&id));
        storage.extend(item.result_id.filter(|_| is_storage));
    }
    Ok(places.into_iter().filter(|(id, _)| storage.contains(id)).map(|(_, place)| place).collect())
}

fn descriptor(binding: &Binding, is_storage: bool) -> Result<Descriptor, Error> {
    let image = binding.image.as_ref().map(|image| texture(image, binding.binding)).transpose()?;
    Ok(match (&binding.buffer, image, binding.sampler.as_ref().map(sampler).transpose()?) {
        (Some(bytes), ..) if is_storage => Descriptor::Storage(bytes.get(binding.binding)?),
        (Some(bytes), ..) => Descriptor::Uniform(bytes.get(binding.binding)?),
        (_, Some(image), Some(sampler)) => Descriptor::Sampled(image, sampler),
        (_, Some(image), None) if is_storage => Descriptor::StorageImage(image),
        (_, Some(image), None) => Descriptor::Image(image),
        (_, None, sampler) => Descriptor::Sampler(sampler.ok_or("a binding is empty")?),
    })
}

/// The value of a Vulkan enumeration that has this name, but for case and a prefix `TYPE_`.
fn named<T: Debug>(name: &str, from_raw: fn(i32) -> T) -> Result<T, Error> {
    let is_named = |value: &T| format!("{value:?}").trim_start_matches("TYPE_").eq_ignore_ascii_case(name);
    Ok((0..200).map(from_raw).find(is_named).ok_or(format!("this benchmark gives drivers no `{name}`"))?)
}

fn texture(image: &ImageData, binding: u32) -> Result<Texture, Error> {
    let format = Format::from_name(&image.format).ok_or("the format is unknown")?;
    let bytes = image.data.get(binding)?;
    let mut rest = &bytes[..];
    let level = |level: u32| {
        let extent = image.extent.map(|size| (size >> level).max(1));
        let size = shader_runtime::Image::new(shader_runtime::Shape::d3(extent[0], extent[1], extent[2]), format)
            .to_bytes()
            .len();
        rest.split_off(..size * image.layers as usize).map(<[u8]>::to_vec).ok_or("the image's data is too short")
    };
    Ok(Texture {
        view: named(&image.view, vk::ImageViewType::from_raw)?,
        format: named(&image.format, vk::Format::from_raw)?,
        extent: image.extent,
        layers: image.layers,
        levels: (0..image.levels).map(level).collect::<Result<_, _>>()?,
        ..Texture::default()
    })
}

fn sampler(state: &SamplerState) -> Result<SamplerInfo, Error> {
    let or = |word: &Option<String>, default: &str| word.clone().unwrap_or(default.into());
    let address = |axis: usize| {
        named(state.address.as_ref().map_or("repeat", |modes| &modes[axis]), vk::SamplerAddressMode::from_raw)
    };
    let state = vk::SamplerCreateInfo::default()
        .mag_filter(named(&or(&state.mag, "nearest"), vk::Filter::from_raw)?)
        .min_filter(named(&or(&state.min, "nearest"), vk::Filter::from_raw)?)
        .mipmap_mode(named(&or(&state.mip, "nearest"), vk::SamplerMipmapMode::from_raw)?)
        .address_mode_u(address(0)?)
        .address_mode_v(address(1)?)
        .address_mode_w(address(2)?)
        .mip_lod_bias(state.lod_bias)
        .min_lod(state.min_lod)
        .max_lod(state.max_lod.unwrap_or(1000.0))
        .compare_enable(state.compare.is_some())
        .compare_op(named(&or(&state.compare, "never"), vk::CompareOp::from_raw)?)
        .border_color(named(&or(&state.border, "float_transparent_black"), vk::BorderColor::from_raw)?)
        .unnormalized_coordinates(state.unnormalized);
    Ok(SamplerInfo { state, ..SamplerInfo::default() })
}
