//! A case on a Vulkan driver, for this benchmark and for the example `record`.

use std::collections::{HashMap, HashSet};
use std::fmt::Debug;

use conformance::Case;
use conformance::case::{Binding, ImageData, SamplerState};
use rspirv::binary::{Consumer, ParseAction, ParseState, parse_bytes};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass};
use shader_runtime::Format;
use vulkan_driver::{Descriptor, Driver, Error, Job, Program, SamplerInfo, Texture, vk};

/// The first CPU driver that the loader finds.
pub fn cpu_driver() -> Result<Driver, Error> {
    Ok(Driver::all()?.into_iter().find(Driver::is_cpu).ok_or("there is no CPU Vulkan driver")?)
}

/// `lavapipe 22.3.6` for `llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)`.
pub fn short_name(driver: &Driver) -> String {
    let device = driver.name().split([' ', ',']).next().unwrap_or_default().replace("llvmpipe", "lavapipe");
    let version = driver.name().split_once("Mesa ").and_then(|(_, rest)| rest.split(' ').next());
    format!("{device} {}", version.unwrap_or_default())
}

/// The case's pipeline. Its descriptors are in the order of the case's bindings.
pub fn job<'a>(driver: &'a Driver, case: &Case) -> Result<Job<'a>, Error> {
    if !case.heap.is_empty() {
        return Err("device addresses can't be given to a driver".into());
    }
    let spirv = std::fs::read(&case.shader)?;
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
    Job::with_slots(driver, program, &descriptors, &slots)
}

/// Dispatches or draws, as the case says.
pub fn run(job: &Job, case: &Case) -> Result<(), Error> {
    case.compute.as_ref().map_or_else(|| job.draw(), |compute| job.dispatch(compute.workgroups))
}

/// The instructions before the first function. rspirv's own loader refuses some valid ones, such as `OpExecutionModeId`.
struct Preamble(Vec<Instruction>);

impl Consumer for Preamble {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        if instruction.class.opcode == Op::Function {
            return ParseAction::Stop;
        }
        self.0.push(instruction);
        ParseAction::Continue
    }
}

/// The set and the binding of each storage buffer and storage image.
fn storage_bindings(spirv: &[u8]) -> Result<HashSet<[u32; 2]>, Error> {
    let mut module = Preamble(Vec::new());
    parse_bytes(spirv, &mut module).or_else(|state| match state {
        ParseState::ConsumerStopRequested => Ok(()),
        other => Err(other.to_string()),
    })?;
    let (mut storage, mut places) = (HashSet::new(), HashMap::<u32, [u32; 2]>::new());
    for annotation in &module.0 {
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
    for item in &module.0 {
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

/// The value of a Vulkan enumeration that has this name, ignoring case and a prefix `TYPE_`.
fn named<T: Debug>(name: &str, from_raw: fn(i32) -> T) -> Result<T, Error> {
    let is_named = |value: &T| format!("{value:?}").trim_start_matches("TYPE_").eq_ignore_ascii_case(name);
    Ok((0..200).map(from_raw).find(is_named).ok_or(format!("`{name}` can't be given to a driver"))?)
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
