//! Test drivers: the C that runs a case, and the files through which it gets its inputs and gives its outputs.

use std::path::Path;

use spirv_to_rust::{CSource, EntryPoint, Translation};

use crate::case::{Address, Binding, ImageData, SamplerState};
use crate::driver::entry_point;
use crate::harness::verify_attachments;
use crate::{Case, Resources, Result};

/// One case, as C.
pub struct Driver<'a> {
    case: &'a Case,
    entry: EntryPoint,
    source: &'a CSource,
    /// What the entry point's names start with.
    prefix: String,
    resources: Resources<'a>,
    /// The name and the first contents of each buffer and image. A C variable has the same name.
    inputs: Vec<(String, Vec<u8>)>,
}

/// A program that runs the case whose number is its argument.
pub fn program(header: &str, drivers: &[Driver]) -> String {
    let mut text = format!("#include \"{header}.h\"\n#include \"driver.main.h\"\n");
    text += "int main(int count, char **arguments) {\nrequire(count >= 2, \"expected a case's number\");\n";
    for (number, driver) in drivers.iter().enumerate() {
        text += &format!("if (atoi(arguments[1]) == {number}) {{\n{}\n}}\n", driver.statements().join("\n"));
    }
    text + "}\n"
}

impl<'a> Driver<'a> {
    /// `source` is the C of `translation`.
    pub fn new(case: &'a Case, translation: &Translation, source: &'a CSource) -> Result<Self> {
        let entry_points = translation.entry_points();
        let entry = entry_point(&entry_points, case)?.clone();
        let own = if entry_points.len() > 1 { format!("_{}", entry.module) } else { String::new() };
        let prefix = format!("{}{own}", source.prefix());
        let resources = Resources::new(case, &entry.block_sizes)?;
        let mut inputs = vec![("push".into(), resources.push.clone())];
        for (index, (_, bound)) in resources.bindings.iter().enumerate() {
            inputs.push((format!("bound{index}"), bound.to_bytes()));
        }
        for (index, block) in case.heap.values().enumerate() {
            inputs.push((format!("heap{index}"), block.buffer.get(0)?));
        }
        Ok(Self { case, entry, source, prefix, resources, inputs })
    }

    pub(super) fn needs_library(&self) -> bool {
        self.case.bindings.iter().any(|binding| binding.buffer.is_none())
    }

    /// Writes the files that the program reads, in the folder that it runs in.
    pub fn write_inputs(&self, folder: &Path) -> Result {
        let write = |(name, bytes): &(String, _)| std::fs::write(folder.join(name), bytes);
        self.inputs.iter().try_for_each(write).map_err(|error| format!("can't write an input: {error}"))
    }

    /// What a benchmark's run has left: its first attachment, or the contents of set 0, binding 0.
    pub fn output(&self, folder: &Path) -> Vec<u8> {
        match self.case.bindings.iter().position(|binding| (binding.set, binding.binding) == (0, 0)) {
            Some(index) if self.case.compute.is_some() => read(folder, "bound", index),
            _ => read(folder, "location", 0),
        }
    }

    /// Compares what the program has left with what the case expects.
    pub fn verify(&self, folder: &Path) -> Result {
        let read = |name, number| read(folder, name, number);
        verify_attachments(self.case, &|location| {
            let words: Vec<_> = read("location", location as usize)
                .as_chunks()
                .0
                .iter()
                .map(|word| u32::from_le_bytes(*word))
                .collect();
            words.as_chunks().0.to_vec()
        })?;
        self.resources.verify_contents(&|index| read("bound", index), &|name| read("heap", self.heap_index(name)))
    }

    fn heap_index(&self, name: &str) -> usize {
        self.case.heap.keys().position(|key| key == name).expect("the resources have checked the names")
    }

    fn statements(&self) -> Vec<String> {
        let Self { case, prefix, .. } = self;
        let load = |(name, bytes): &(String, Vec<u8>)| format!("sr_buffer {name} = load(\"{name}\", {});", bytes.len());
        let mut lines: Vec<String> = self.inputs.iter().map(load).collect();
        let heap: String = (0..case.heap.len()).map(|index| format!("heap{index}, ")).collect();
        lines.push(format!(
            "sr_buffer heap[] = {{{heap}{{NULL, 0}}}}; sr_set_device_buffers(heap, {});",
            case.heap.len()
        ));
        lines.extend(self.put_addresses("push", &case.push_addresses));
        for (index, block) in case.heap.values().enumerate() {
            lines.extend(self.put_addresses(&format!("heap{index}"), &block.addresses));
        }

        lines.push(format!("static {prefix}_Shader shader; {prefix}_init_shader(&shader);"));
        lines.push(format!("check({prefix}_push_constants(&shader, push.data, push.size));"));
        let mut afterwards = vec![format!("{prefix}_release(&shader);")];
        for (index, binding) in case.bindings.iter().enumerate() {
            self.bind(&format!("bound{index}"), binding, &mut lines, &mut afterwards);
        }
        // C stops at a fault, so a translation with more checks is run with the default ones alone.
        let (size, opt_in) = (case.subgroup_size.unwrap_or(0), "~(SR_CHECK(SR_ASSERTION + 1) - 1)");
        lines.push(format!("sr_options options = {{.subgroup_size = {size}, .disable = {opt_in}}};"));
        if let Some([x, y, z]) = case.compute.as_ref().map(|compute| compute.workgroups) {
            lines.push(format!("RUN({prefix}_dispatch(&shader, {x}, {y}, {z}, &options));"));
        }
        lines.extend(self.render());
        lines.extend(afterwards);
        lines.extend(self.inputs.iter().map(|(name, _)| format!("save(\"{name}\", {name});")));
        lines
    }

    fn put_addresses(&self, buffer: &str, addresses: &[Address]) -> Vec<String> {
        let put = |Address { offset, of, plus }: &Address| {
            format!("put_address({buffer}, {offset}, sr_device_address({}) + {plus}u);", self.heap_index(of))
        };
        addresses.iter().map(put).collect()
    }

    fn bind(&self, name: &str, binding: &Binding, lines: &mut Vec<String>, afterwards: &mut Vec<String>) {
        let slot = format!("&shader, {}, {}, {}", binding.set, binding.binding, binding.element);
        if binding.buffer.is_some() {
            lines.extend(self.put_addresses(name, &binding.addresses));
            return lines.push(format!("check({}_bind_buffer({slot}, {name}));", self.prefix));
        }
        lines.push(format!("sr_sampled_image {name}_is = {{NULL, NULL}};"));
        if let Some(image) = &binding.image {
            let create = format!("sr_image_create(&{}, {name}.data, {name}.size)", image_info(image));
            lines.push(format!("require(({name}_is.image = {create}), sr_message());"));
            afterwards.push(format!("check(sr_image_read({name}_is.image, {name}.data, {name}.size));"));
        }
        if let Some(state) = &binding.sampler {
            lines.push(format!(
                "require(({name}_is.sampler = sr_sampler_create(&{})), sr_message());",
                sampler_info(state)
            ));
        }
        lines.push(format!("check({}_bind_image({slot}, {name}_is.image, {name}_is.sampler));", self.prefix));
        afterwards.push(format!("sr_image_destroy({name}_is.image); sr_sampler_destroy({name}_is.sampler);"));
    }

    fn render(&self) -> Vec<String> {
        let Some(fragment) = &self.case.fragment else { return Vec::new() };
        let ([width, height], prefix) = (fragment.size, &self.prefix);
        let count = width * height;
        let mut lines = vec![
            format!("{prefix}_Output *pixels = zeros({count} * sizeof *pixels).data;"),
            format!("RUN({prefix}_render(&shader, {width}, {height}, NULL, NULL, pixels, &options));"),
        ];
        for location in fragment.outputs.iter().map(|output| output.location) {
            lines.push(format!("uint32_t (*location{location})[4] = zeros({count} * 16).data;"));
            for (_, first, field, scalar, components) in self.entry.outputs.iter().filter(|output| output.0 == location)
            {
                let (name, index) = field.split_at(field.find('[').unwrap_or(field.len()));
                let field =
                    format!("{}{}", self.source.output_name(&self.entry.module, name), index.replace('[', ".at["));
                for (channel, component) in (*first..).zip("xyzw".chars().take(*components as usize)) {
                    let member = if *components > 1 { format!(".{component}") } else { String::new() };
                    let value = channel_bits(scalar, &format!("pixels[i].{field}{member}"));
                    lines
                        .push(format!("for (int i = 0; i < {count}; i++) location{location}[i][{channel}] = {value};"));
                }
            }
            lines.push(format!("save(\"location{location}\", (sr_buffer){{location{location}, {count} * 16}});"));
        }
        lines.push("free(pixels);".into());
        lines
    }
}

/// A missing output counts as empty, and so differs from what is expected.
fn read(folder: &Path, name: &str, number: usize) -> Vec<u8> {
    std::fs::read(folder.join(format!("{name}{number}"))).unwrap_or_default()
}

fn channel_bits(scalar: &str, value: &str) -> String {
    match scalar {
        "f16" => format!("sr_f32_bits(sr_f16_to_f32({value}))"),
        "f32" | "f64" => format!("sr_f32_bits((float){value})"),
        _ => format!("(uint32_t){value}"),
    }
}

/// The header's constants are the case format's words in upper case.
fn constant(word: &str) -> String {
    format!("SR_{}", word.to_uppercase())
}

fn image_info(image: &ImageData) -> String {
    let ImageData { view, format, extent: [width, height, depth], layers, levels, .. } = image;
    let view = constant(&view.replace("buffer", "texel_buffer"));
    format!("(sr_image_info){{{view}, sr_format({format:?}), {width}, {height}, {depth}, {layers}, {levels}, 1}}")
}

fn sampler_info(state: &SamplerState) -> String {
    let border = state.border.as_ref().map(|word| word.trim_start_matches("float_").trim_start_matches("int_").into());
    let mut words = vec![
        ("mag_filter", state.mag.clone()),
        ("min_filter", state.min.clone()),
        ("mip_filter", state.mip.clone()),
        ("compare_op", state.compare.clone()),
        ("border_color", border),
    ];
    words.extend(
        ["address[0]", "address[1]", "address[2]"].into_iter().zip(state.address.iter().flatten().cloned().map(Some)),
    );
    let named: String =
        words.into_iter().filter_map(|(field, word)| Some(format!(".{field} = {}, ", constant(&word?)))).collect();
    format!(
        "(sr_sampler_info){{{named}.lod_bias = {:?}f, .min_lod = {:?}f, .max_lod = {:?}f, .compare = {}, .unnormalized = {}}}",
        state.lod_bias,
        state.min_lod,
        state.max_lod.unwrap_or(1000.0),
        state.compare.is_some(),
        state.unnormalized
    )
}
