//! Any bytes, through the reader, the passes and every emitter.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

fuzz_target!(|module: &[u8]| {
    // The header's fifth word is reserved, so it is free to choose the options.
    let _ = mutants::translate(module, module.get(16).copied().unwrap_or(0).into());
});

fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    let mut mutant = mutants::mutate(&data[..size], seed.into());
    if seed % 4 == 0 || mutant.len() > room.min(data.len()) {
        return fuzzer_mutate(data, size, room);
    }
    if let Some(options) = mutant.get_mut(16) {
        *options = (seed >> 8) as u8;
    }
    data[..mutant.len()].copy_from_slice(&mutant);
    mutant.len()
});
