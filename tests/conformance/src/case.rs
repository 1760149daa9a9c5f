//! The JSON format of a case, which docs/cases.md describes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::Result;

/// One run of a module.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// The module. [`Case::load`] resolves it against the case's folder.
    pub shader: PathBuf,
    /// The entry point's name.
    #[serde(default = "main")]
    pub entry: String,
    /// A dispatch.
    pub compute: Option<Compute>,
    /// A render, instead.
    pub fragment: Option<Fragment>,
    /// Given where the result depends on it.
    pub subgroup_size: Option<u32>,
    /// Bit patterns by SpecId.
    #[serde(default)]
    pub spec: BTreeMap<u32, u64>,
    /// The push constants.
    pub push: Option<Bytes>,
    /// Device addresses to write into them.
    #[serde(default)]
    pub push_addresses: Vec<Address>,
    /// The descriptors.
    #[serde(default)]
    pub bindings: Vec<Binding>,
    /// Buffers that only addresses reach, by name.
    #[serde(default)]
    pub heap: BTreeMap<String, HeapBlock>,
    /// The drivers and other sources of the expected outputs.
    #[serde(default)]
    pub oracles: Vec<String>,
}

fn main() -> String {
    "main".into()
}

/// The size of a dispatch.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Compute {
    /// The number of workgroups in each dimension.
    pub workgroups: [u32; 3],
}

/// A target of which every pixel is shaded once.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fragment {
    /// The width and the height.
    pub size: [u32; 2],
    /// The outputs to compare.
    #[serde(default)]
    pub outputs: Vec<Attachment>,
}

/// Four 32-bit values for each pixel, row by row. A discarded pixel stays zero.
#[derive(Clone, Debug, Deserialize)]
pub struct Attachment {
    /// The output's `Location`.
    pub location: u32,
    /// What it holds afterwards.
    pub expect: Option<Expected>,
}

/// One descriptor.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Binding {
    /// The descriptor set.
    pub set: u32,
    /// The binding in the set.
    pub binding: u32,
    /// The element in a descriptor array.
    #[serde(default)]
    pub element: u32,
    /// A uniform or storage buffer.
    pub buffer: Option<Bytes>,
    /// Device addresses to write into the buffer.
    #[serde(default)]
    pub addresses: Vec<Address>,
    /// An image, alone or with the sampler.
    pub image: Option<ImageData>,
    /// A sampler, alone or with the image.
    pub sampler: Option<SamplerState>,
    /// The contents afterwards. Without it, they must not change.
    pub expect: Option<Expected>,
}

/// A buffer that is bound nowhere.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HeapBlock {
    /// Its contents at first.
    pub buffer: Bytes,
    /// Device addresses to write into it.
    #[serde(default)]
    pub addresses: Vec<Address>,
    /// The contents afterwards. Without it, they must not change.
    pub expect: Option<Expected>,
}

/// Eight bytes that point into a heap block. They are never compared.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Address {
    /// Their offset in the buffer that contains them.
    pub offset: usize,
    /// The heap block's name.
    pub of: String,
    /// The offset in that block.
    #[serde(default)]
    pub plus: u64,
}

/// An image and its texels.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ImageData {
    /// `1d`, `1d_array`, `2d`, `2d_array`, `3d`, `cube`, `cube_array` or `buffer`.
    pub view: String,
    /// A `VkFormat` without its prefix.
    pub format: String,
    /// The size of the first level.
    pub extent: [u32; 3],
    /// The number of layers, in which each face of a cube counts as one.
    pub layers: u32,
    /// Mip levels.
    pub levels: u32,
    /// Level by level, then layer by layer, tightly packed.
    pub data: Bytes,
}

/// A sampler, in the words of `VkSamplerCreateInfo`: lower case and without prefixes.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[allow(missing_docs)]
pub struct SamplerState {
    pub mag: Option<String>,
    pub min: Option<String>,
    pub mip: Option<String>,
    pub address: Option<[String; 3]>,
    pub lod_bias: f32,
    pub min_lod: f32,
    pub max_lod: Option<f32>,
    pub compare: Option<String>,
    pub border: Option<String>,
    pub unnormalized: bool,
}

/// Bytes that must match exactly, except in the ranges.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expected {
    /// The whole contents.
    pub bytes: Bytes,
    /// Where values may differ a little, or altogether.
    #[serde(default)]
    pub ranges: Vec<Range>,
}

/// Values that pass within `abs + rel × |expected|`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Range {
    /// In bytes.
    pub offset: usize,
    /// In values.
    pub count: usize,
    /// What a value is.
    #[serde(rename = "as")]
    pub kind: ValueKind,
    /// The absolute tolerance.
    #[serde(default)]
    pub abs: f64,
    /// The relative tolerance.
    #[serde(default)]
    pub rel: f64,
}

/// The type of the values in a [`Range`]. `Skip` is a byte that the specification leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum ValueKind {
    F16,
    F32,
    F64,
    U8,
    U16,
    Skip,
}

/// Bytes, or for a benchmark a recipe for them.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Bytes {
    /// Two hexadecimal digits for each.
    Hex(String),
    /// 32-bit words that depend on their index and binding.
    Recipe {
        /// What kind of words.
        fill: Fill,
        /// How many.
        words: u32,
    },
}

/// The words of a recipe.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fill {
    /// Zeros.
    Zero,
    /// Hashes.
    Bits,
    /// Floats from 0 up to 1.
    Unit,
    /// Pairs of half floats from ½ up to 1.
    Halves,
}

impl Bytes {
    /// The bytes of the resource at `binding`, which only a recipe depends on.
    pub fn get(&self, binding: u32) -> Result<Vec<u8>> {
        match self {
            Self::Hex(text) => {
                let byte = |at| text.get(at..at + 2).and_then(|pair| u8::from_str_radix(pair, 16).ok());
                (0..text.len()).step_by(2).map(|at| byte(at).ok_or(format!("bad hexadecimal at digit {at}"))).collect()
            }
            Self::Recipe { fill, words } => {
                let word = |index: u32| fill.word(index.wrapping_add(binding << 28));
                Ok((0..*words).flat_map(|index| word(index).to_le_bytes()).collect())
            }
        }
    }
}

impl Fill {
    fn word(self, seed: u32) -> u32 {
        let mut hash = seed.wrapping_mul(2_654_435_761);
        hash = (hash ^ hash >> 15).wrapping_mul(2_246_822_519);
        hash ^= hash >> 13;
        match self {
            Self::Zero => 0,
            Self::Bits => hash,
            Self::Unit => ((hash >> 8) as f32 / 16_777_216.0).to_bits(),
            Self::Halves => hash & 0x03ff_03ff | 0x3800_3800,
        }
    }
}

impl Case {
    /// Reads a case file.
    pub fn load(path: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(path).map_err(|error| format!("can't read the case: {error}"))?;
        let mut case: Self = serde_json::from_str(&text).map_err(|error| format!("not a case: {error}"))?;
        if case.compute.is_some() == case.fragment.is_some() {
            return Err("not a case: it needs either `compute` or `fragment`".into());
        }
        case.shader = path.with_file_name(&case.shader);
        Ok(case)
    }
}

/// The files with this extension at or under `path`, in order.
pub fn find_files(path: &Path, extension: &str) -> std::io::Result<Vec<PathBuf>> {
    if !path.metadata()?.is_dir() {
        return Ok(path.extension().filter(|found| *found == extension).map(|_| path.into()).into_iter().collect());
    }
    let mut files = Vec::new();
    for entry in path.read_dir()? {
        files.extend(find_files(&entry?.path(), extension)?);
    }
    files.sort();
    Ok(files)
}
