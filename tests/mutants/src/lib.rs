//! Damages modules an instruction at a time, which gets much further into the translator than
//! damage to bytes does. The seeded test, the fuzzer and the program of this package share it.

use fastrand::Rng;
use spirv_to_rust::{Error, Translation, Translator};
use std::path::{Path, PathBuf};

const HEADER_WORDS: usize = 5;
const EDGES: [u32; 10] = [0, 1, 2, 3, 8, 16, 64, 0xffff, 0x7fff_ffff, 0xffff_ffff];

/// The module with one to three faults. The same seed gives the same faults.
pub fn mutate(module: &[u8], seed: u64) -> Vec<u8> {
    let mut rng = Rng::with_seed(seed);
    let words: Vec<u32> = module.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let Some((header, mut rest)) = words.split_at_checked(HEADER_WORDS).filter(|(_, rest)| !rest.is_empty()) else {
        return module.into();
    };
    let mut instructions = Vec::new();
    while let Some(first) = rest.first() {
        let (instruction, next) = rest.split_at((*first as usize >> 16).clamp(1, rest.len()));
        instructions.push(instruction.to_vec());
        rest = next;
    }
    for _ in 0..rng.usize(1..=3) {
        damage(&mut instructions, header[3], &mut rng);
    }
    header.iter().chain(instructions.iter().flatten()).flat_map(|word| word.to_le_bytes()).collect()
}

fn damage(instructions: &mut Vec<Vec<u32>>, id_bound: u32, rng: &mut Rng) {
    let (at, other) = (rng.usize(..instructions.len()), rng.usize(..instructions.len()));
    let (first, position) = (instructions[at][0], rng.usize(..instructions[at].len()).max(1));
    let old = instructions[at].get(position).copied().unwrap_or(0);
    let with_opcode = |opcode: u32| first & 0xffff_0000 | opcode & 0xffff;
    let (position, word) = match rng.u32(..12) {
        0 if instructions.len() > 1 => return drop(instructions.remove(at)),
        1 => return instructions.insert(other, instructions[at].clone()),
        2 => return instructions.swap(at, other),
        3 => (0, with_opcode(first.wrapping_add_signed(rng.i32(-6..=6)))),
        4 => (0, with_opcode(instructions[other][0])),
        5 => (position, EDGES[rng.usize(..EDGES.len())]),
        6 => (position, old ^ 1 << rng.u32(..32)),
        7 => (position, rng.u32(..=id_bound)),
        8 => (position, old.wrapping_add_signed(rng.i32(-3..=3))),
        // What another instruction of the kind has there is the likeliest to be accepted.
        _ => {
            let alike: Vec<_> = instructions.iter().filter(|instruction| instruction[0] == first).collect();
            (position, alike[rng.usize(..alike.len())].get(position).copied().unwrap_or(old))
        }
    };
    if let Some(slot) = instructions[at].get_mut(position) {
        *slot = word;
    }
}

/// Translates the module, with its IR validated, and prints it for every target.
/// Three bits of `variant` choose the options.
pub fn translate(module: &[u8], variant: u64) -> Result<Translation, Error> {
    let translator = match variant % 4 {
        0 => Translator::new().strict().coverage(true).relaxed_precision(true),
        1 => Translator::new().lanes(true),
        2 => Translator::new().step_through_source(true),
        _ => Translator::new().pedantic(),
    };
    let translator = if variant & 4 == 0 { translator.enable_all() } else { translator }.validate_ir();
    let translation = translator.translate("mutant.spv", module)?;
    std::hint::black_box((translation.rust(), translation.list(), translation.debugger_description()));
    std::hint::black_box(translation.c(None)?);
    // C has no trace, so that takes a translation of its own. Like coverage, it needs lines.
    if variant.is_multiple_of(4) {
        std::hint::black_box(translator.trace(true).translate("mutant.spv", module)?.rust());
    }
    Ok(translation)
}

/// Every `.spv` at or under `path`, in order, but for those in build folders.
pub fn find_modules(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if !path.metadata()?.is_dir() {
        return Ok(path
            .extension()
            .is_some_and(|extension| extension == "spv")
            .then(|| path.into())
            .into_iter()
            .collect());
    }
    let mut found = Vec::new();
    for entry in path.read_dir()? {
        let entry = entry?;
        if entry.file_name() != "target" {
            found.extend(find_modules(&entry.path())?);
        }
    }
    found.sort();
    Ok(found)
}
