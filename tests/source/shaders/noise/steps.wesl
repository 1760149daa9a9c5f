fn step(seed: super::hash::Seed) -> u32 { return primes::small::through_noise(seed) + 1; }
