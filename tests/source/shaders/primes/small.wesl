const FACTOR = 3u;

// This package imports the one that imports it.
fn through_noise(seed: noise::hash::Seed) -> u32 { return seed.value; }
