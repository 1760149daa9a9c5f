import primes::small::FACTOR;

struct Seed { value: u32 }

fn seeded(seed: Seed) -> u32 { return package::steps::step(seed) * FACTOR; }
